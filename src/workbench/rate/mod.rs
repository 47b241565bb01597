//! How hard a map is for a person, estimated by simulated riders.
//!
//! The bot finds a line. Riders of each skill follow it a section at a time, and those who fall are replaced by copies of
//! those who did not. So a late section is tried as often as the first, and even a tiny share of finishers is measured.

mod line;
mod rider;

pub use line::Point;

use super::solve::{map_stages, solve_stages};
use super::{Guidance, Job, SolveOptions, format_place};
use crate::collision::Vec3;
use crate::files::{Error, Result};
use crate::game::{Level, Placement, Random, Simulation};
use crate::runs::Course;
use crate::settings::Rules;
use line::{Flight, Line};
use rayon::prelude::*;
use rider::{Fate, Rider, Skill};
use std::collections::BTreeMap;
use std::sync::Arc;

pub const SKILLS: [Skill; 4] = [
    Skill { name: "beginner", aim_noise: 9.0, delay: 0.30, turn_rate: 100.0 },
    Skill { name: "casual", aim_noise: 5.0, delay: 0.22, turn_rate: 160.0 },
    Skill { name: "practised", aim_noise: 2.5, delay: 0.16, turn_rate: 240.0 },
    Skill { name: "expert", aim_noise: 1.0, delay: 0.10, turn_rate: 400.0 },
];
/// Tries out each of at most `MOST_LINES` lines.
const SCOUT: Skill = SKILLS[1];
const MOST_LINES: u64 = 6;
/// Tries the gaps.
const FAULTLESS: Skill = Skill { name: "faultless", aim_noise: 0.0, delay: 0.03, turn_rate: 480.0 };
/// The line is first sought with this share of `sv_air_max_wishspeed`, so that it asks for no perfect strafes.
const WEAK_STRAFE: f32 = 0.4;
/// The work that a second of `--seconds` stands for: ticks of the bot's, and ticks of the line ridden.
const BOT_TICKS_A_SECOND: f32 = 400_000.0;
const RIDDEN_TICKS_A_SECOND: f32 = 6_000.0;
const RIDERS: (usize, usize) = (12, 256);
/// A place is a hard spot if at least this share of riders falls there, over all skills.
const HARD_SPOT_SHARE: f32 = 0.02;
/// Falls from within this long a stretch of the line are at one spot.
const SPOT_SECONDS: f32 = 1.5;

pub struct Rating {
    /// Above 0. Higher is harder.
    pub difficulty: f32,
    /// How many riders of each skill took each section.
    pub riders: usize,
    pub skills: Vec<SkillResult>,
    /// The worst first.
    pub hard_spots: Vec<HardSpot>,
    pub gaps: Vec<Gap>,
    pub line: Vec<Point>,
    pub tick_interval: f32,
}

pub struct SkillResult {
    pub skill: Skill,
    /// The share that finishes without a fall.
    pub finished: f32,
    /// The share still riding at the end of each section, with the point of the line there.
    pub survivors: Vec<(usize, f32)>,
    /// By stage, minus the logarithm of the share that gets through it.
    hazards: BTreeMap<u32, f32>,
    /// Where each fallen rider last had a foothold, and the point of the line then.
    falls: Vec<(Vec3, usize)>,
}

pub struct HardSpot {
    pub position: Vec3,
    pub stage: u32,
    /// On the line's clock.
    pub seconds: f32,
    /// The share of the riders who come to it that fall, over all skills.
    pub share: f32,
}

pub struct Gap {
    pub from: Vec3,
    pub to: Vec3,
    pub stage: u32,
    pub seconds: f32,
    /// Horizontal speeds at the take-off: the line's, and the least with which a faultless rider gets over.
    pub speed: f32,
    pub least_speed: f32,
}

/// `seconds` sets the amount of work, so that the result is the same on any machine.
pub fn rate(level: &Arc<Level>, rules: Rules, course: Course, seconds: f32, seed: u64, job: &Job) -> Result<Rating> {
    let line = find_line(level, rules, course, seconds, seed, job)?;
    let riders = (seconds * RIDDEN_TICKS_A_SECOND) as usize / (line.points.len() * SKILLS.len());
    let riders = riders.clamp(RIDERS.0, RIDERS.1);
    let mut random = Random::new(seed);
    let mut skills = Vec::new();
    for (done, skill) in SKILLS.into_iter().enumerate() {
        let report = |share: f32| job.report((done as f32 + share) / SKILLS.len() as f32);
        skills.push(send_riders(&line, skill, riders, &mut random, job, report));
    }
    if job.is_stopped() {
        return Err(Error::new("the riders were stopped before they were through, so there is no rating"));
    }
    // A fall costs only the stage, so a map is as hard as its hardest.
    let worst_stage = |result: &SkillResult| result.hazards.values().copied().fold(0.0, f32::max);
    Ok(Rating {
        difficulty: 1.0 + skills.iter().map(|result| libm::log1pf(worst_stage(result))).sum::<f32>(),
        riders,
        hard_spots: hard_spots(&line, &skills, riders),
        gaps: line.flights.par_iter().map(|flight| gap(&line, flight)).collect(),
        skills,
        tick_interval: line.tick_interval,
        line: line.points,
    })
}

/// People learn the line that suits them, and the bot's first may scrape an edge. So it finds several, a few riders try
/// each, and the one on which they fare best is kept.
fn find_line(level: &Arc<Level>, rules: Rules, course: Course, seconds: f32, seed: u64, job: &Job) -> Result<Line> {
    let stages = map_stages(level, rules, course, job)?;
    let weak_wishspeed = level.rules_at_start(rules).movement.air_max_wishspeed * WEAK_STRAFE;
    let mut own_rules = rules;
    own_rules.set("sv_air_max_wishspeed", &weak_wishspeed.to_string())?;
    let budget = (seconds * BOT_TICKS_A_SECOND) as u64;
    let (mut best, mut spent, mut stuck_at) = (None::<(f32, Line)>, 0, Vec3::ZERO);
    for attempt in 0..MOST_LINES {
        // A map may need perfect strafes, so the first search leaves half of the work for one with them.
        let tick_limit = Some(if attempt == 0 { budget / 2 } else { budget.saturating_sub(spent) });
        let options = SolveOptions {
            course,
            seed: seed.wrapping_add(attempt),
            time_limit: None,
            tick_limit,
            ..Default::default()
        };
        let guidance = Guidance { draws_weights: best.is_some(), ..Guidance::default() };
        let solution = solve_stages(level, own_rules, &stages, &options, &guidance, &job.part())?;
        (spent, stuck_at) = (spent + solution.ticks_simulated, solution.last_foothold);
        if solution.replay.header.outcome.is_some() {
            let simulation = Simulation::starting(level.clone(), own_rules, solution.replay.header.start());
            let [own_rules, rules] = [own_rules, rules].map(|rules| level.rules_at_start(rules));
            let line = Line {
                only_stage: course.stage,
                ..Line::new(simulation, &solution.replay.commands, &own_rules, &rules)
            };
            let scouts = send_riders(&line, SCOUT, RIDERS.0, &mut Random::new(seed), job, |_| {});
            let hazard: f32 = scouts.hazards.values().sum();
            best = best.filter(|(least, _)| *least <= hazard).or(Some((hazard, line)));
        } else if best.is_none() {
            own_rules = rules;
        }
        if spent >= budget || job.is_stopped() || best.as_ref().is_some_and(|(hazard, _)| *hazard == 0.0) {
            break;
        }
    }
    best.map(|(_, line)| line).ok_or_else(|| {
        Error::new(format!("the bot found no line for the riders: it got as far as {}", format_place(stuck_at)))
            .hint("give it longer with --seconds, or rate one stage with --stage".to_owned())
    })
}

fn send_riders(
    line: &Line,
    skill: Skill,
    count: usize,
    random: &mut Random,
    job: &Job,
    report: impl Fn(f32),
) -> SkillResult {
    let mut result =
        SkillResult { skill, finished: 1.0, survivors: Vec::new(), hazards: BTreeMap::new(), falls: Vec::new() };
    let mut survivors: Vec<Rider> = Vec::new();
    for (number, section) in line.sections.iter().enumerate().take_while(|_| !job.is_stopped()) {
        if survivors.is_empty() {
            survivors.push(Rider::new(section, skill));
        }
        let end = line.sections.get(number + 1).map_or(usize::MAX, |next| next.index);
        let mut riders: Vec<Rider> = survivors.iter().cycle().take(count).cloned().collect();
        riders.iter_mut().for_each(|rider| rider.random = Random::new(random.bits()));
        riders.par_iter_mut().for_each(|rider| rider.ride_to(line, end));
        result.falls.extend(riders.extract_if(.., |rider| rider.fate == Fate::Fallen).map(|rider| rider.last_foothold));
        // Where nobody gets through, the true share is unknown but below one rider's.
        let share = (riders.len() as f32).max(0.5) / count as f32;
        result.finished *= riders.len() as f32 / count as f32;
        result.survivors.push((end.min(line.points.len() - 1), result.finished));
        *result.hazards.entry(line.points[section.index].stage).or_default() -= libm::logf(share);
        survivors = riders;
        report((number + 1) as f32 / line.sections.len() as f32);
    }
    result
}

fn hard_spots(line: &Line, skills: &[SkillResult], riders: usize) -> Vec<HardSpot> {
    let mut falls: Vec<(Vec3, usize)> = skills.iter().flat_map(|result| result.falls.iter().copied()).collect();
    falls.sort_by_key(|&(_, index)| index);
    let span = line.ticks(SPOT_SECONDS);
    let mut spots = Vec::new();
    // Takes out the stretch with most falls, again and again.
    loop {
        let end_of = |first: usize| falls.partition_point(|fall| fall.1 <= falls[first].1 + span);
        let Some(stretch) = (0..falls.len()).map(|first| first..end_of(first)).max_by_key(|it| it.len()) else { break };
        let share = (stretch.len() as f32 / (riders * skills.len()) as f32).min(1.0);
        if share < HARD_SPOT_SHARE {
            break;
        }
        let (position, index) = falls[stretch.start.midpoint(stretch.end)];
        spots.push(HardSpot {
            position,
            stage: line.points[index].stage,
            seconds: index as f32 * line.tick_interval,
            share,
        });
        falls.drain(stretch);
    }
    spots
}

fn gap(line: &Line, flight: &Flight) -> Gap {
    const HALVINGS: usize = 6;
    /// A rider is over the gap once they have a foothold beyond its middle, and have ridden on for this long.
    const RIDE_ON_SECONDS: f32 = 0.75;
    let (from, to) = (line.points[flight.take_off.index], line.points[flight.landing]);
    let gets_over = |share: f32| {
        let mut rider = Rider::new(&flight.take_off, FAULTLESS);
        rider.simulation.place(Placement { origin: from.origin, view: rider.simulation.view() }, from.velocity * share);
        let beyond = flight.landing + line.ticks(RIDE_ON_SECONDS);
        rider.ride_to(line, beyond);
        let has_landed = rider.last_foothold.1 > flight.take_off.index.midpoint(flight.landing);
        let was_teleported = line.ahead(flight.take_off.index, beyond - flight.take_off.index).len()
            + flight.take_off.index
            <= rider.index;
        rider.fate == Fate::Finished || rider.fate == Fate::Riding && (has_landed || was_teleported)
    };
    let (mut fails, mut works) = (0.0_f32, 1.0);
    for _ in 0..HALVINGS {
        let middle = fails.midpoint(works);
        *(if gets_over(middle) { &mut works } else { &mut fails }) = middle;
    }
    let (speed, seconds) = (from.velocity.truncate().length(), flight.take_off.index as f32 * line.tick_interval);
    Gap { from: from.origin, to: to.origin, stage: from.stage, seconds, speed, least_speed: speed * works }
}
