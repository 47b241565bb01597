//! Has the bot find the line that the riders will follow.

use super::line::Line;
use super::skill::SCOUT;
use super::survival::{FEWEST_RIDERS, send_riders};
use crate::collision::Vec3;
use crate::files::{Error, Result};
use crate::game::{Level, Random, Simulation};
use crate::runs::{Course, Replay};
use crate::settings::Rules;
use crate::workbench::solve::{map_stages, solve_stages};
use crate::workbench::{Guidance, Job, SolveOptions, format_place};
use std::sync::Arc;

const MOST_LINES: u64 = 6;
/// The line is first sought with this share of `sv_air_max_wishspeed`, so that it asks for no perfect strafes.
const WEAK_STRAFE: f32 = 0.4;
/// The ticks that the bot may simulate for each second of `--seconds`.
const BOT_TICKS_A_SECOND: f32 = 400_000.0;

/// A line that a few riders have tried.
struct Candidate {
    line: Line,
    /// The sum of its stages' hazards. It is 0 if nobody fell.
    hazard: f32,
}

/// People learn the line that suits them, and the bot's first may scrape an edge. So it finds several, a few riders try
/// each, and the one on which they fare best is kept.
pub fn find_line(level: &Arc<Level>, rules: Rules, course: Course, seconds: f32, seed: u64, job: &Job) -> Result<Line> {
    let stages = map_stages(level, rules, course, job)?;
    let weak_wishspeed = level.rules_at_start(rules).movement.air_max_wishspeed * WEAK_STRAFE;
    let mut bot_rules = rules;
    bot_rules.set("sv_air_max_wishspeed", &weak_wishspeed.to_string())?;

    let tick_budget = (seconds * BOT_TICKS_A_SECOND) as u64;
    let mut ticks_spent = 0;
    let mut easiest: Option<Candidate> = None;
    let mut stuck_at = Vec3::ZERO;
    for attempt in 0..MOST_LINES {
        // A map may need perfect strafes, so the first search leaves half of the work for one with them.
        let tick_limit = if attempt == 0 { tick_budget / 2 } else { tick_budget.saturating_sub(ticks_spent) };
        let options = SolveOptions {
            course,
            seed: seed.wrapping_add(attempt),
            time_limit: None,
            tick_limit: Some(tick_limit),
            ..Default::default()
        };
        let guidance = Guidance { draws_weights: easiest.is_some(), ..Guidance::default() };
        let solution = solve_stages(level, bot_rules, &stages, &options, &guidance, &job.part())?;
        ticks_spent += solution.ticks_simulated;
        stuck_at = solution.last_foothold;

        let has_finished = solution.replay.header.outcome.is_some();
        if has_finished {
            let line = line_of(level, &solution.replay, bot_rules, rules, course);
            let scouts = send_riders(&line, SCOUT, FEWEST_RIDERS, &mut Random::new(seed), job, |_| {});
            let hazard = scouts.total_hazard();
            if easiest.as_ref().is_none_or(|easiest| hazard < easiest.hazard) {
                easiest = Some(Candidate { line, hazard });
            }
        } else if easiest.is_none() {
            bot_rules = rules;
        }

        let nobody_fell = easiest.as_ref().is_some_and(|easiest| easiest.hazard == 0.0);
        if ticks_spent >= tick_budget || job.is_stopped() || nobody_fell {
            break;
        }
    }

    let Some(easiest) = easiest else {
        let message = format!("the bot found no line for the riders: it got as far as {}", format_place(stuck_at));
        return Err(
            Error::new(message).hint("give it longer with --seconds, or rate one stage with --stage".to_owned())
        );
    };
    Ok(easiest.line)
}

/// The line of a run that the bot made under `bot_rules`, for riders who play by `rider_rules`.
fn line_of(level: &Arc<Level>, replay: &Replay, bot_rules: Rules, rider_rules: Rules, course: Course) -> Line {
    let simulation = Simulation::starting(level.clone(), bot_rules, replay.header.start());
    let bot_rules = level.rules_at_start(bot_rules);
    let rider_rules = level.rules_at_start(rider_rules);
    let mut line = Line::new(simulation, &replay.commands, &bot_rules, &rider_rules);
    line.only_stage = course.stage;
    line
}
