//! `wishdir solve`: has the bot search for a run.

use super::Context;
use super::ends::EndOptions;
use super::options::{MapOptions, check_writable, vector};
use super::output;
use super::progress::with_progress;
use crate::collision::Vec3;
use crate::files::Error;
use crate::map::Track;
use crate::runs::{Course, Ghost, Outcome, Replay, format_time};
use crate::workbench::{Guidance, Skill, Solution, SolveOptions, format_place, solve_with};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    ends: EndOptions,
    /// Where to save the run
    #[arg(long, value_name = "REPLAY")]
    out: PathBuf,
    /// Start from this run: keep its inputs for as long as they work, and search near its line
    #[arg(long, value_name = "REPLAY")]
    from: Option<PathBuf>,
    /// Pass through this place; may be repeated, in the order of the run
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    via: Vec<Vec3>,
    #[command(flatten)]
    bot: BotOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The bot")]
pub struct BotOptions {
    /// Run only this stage
    #[arg(long, value_name = "N")]
    stage: Option<u32>,
    /// Run this bonus, and not the main track
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    bonus: u32,
    /// Give up after this long [default: 60, or no limit with --work]
    #[arg(long, value_name = "S", value_parser = positive, allow_hyphen_values = true)]
    seconds: Option<f32>,
    /// Give up after this many million ticks; unlike --seconds, it gives the same result on any machine
    #[arg(long, value_name = "MILLIONS", value_parser = positive, allow_hyphen_values = true)]
    work: Option<f32>,
    /// The seed of the search, and of the map's own randomness
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The fastest that the bot turns, in degrees a second
    #[arg(long, value_name = "DEGREES", default_value_t = SolveOptions::TURN_RATE, value_parser = positive, allow_hyphen_values = true)]
    turn_rate: f32,
    /// After the first run, look for faster ones until the limit or Ctrl-C
    #[arg(long)]
    improve: bool,
    /// Ride as a person would: beginner, casual, practised or expert [default: perfect]
    #[arg(long, value_name = "NAME", value_parser = skill)]
    skill: Option<SkillChoice>,
}

/// `None` is the perfect rider.
#[derive(Clone, Copy)]
struct SkillChoice(Option<Skill>);

fn skill(name: &str) -> Result<SkillChoice, String> {
    match Skill::named(name) {
        Some(skill) => Ok(SkillChoice(Some(skill))),
        None if name.eq_ignore_ascii_case("perfect") => Ok(SkillChoice(None)),
        None => Err(format!("expected {} or perfect", Skill::ALL.map(|skill| skill.name).join(", "))),
    }
}

pub(super) fn positive(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|number| *number > 0.0 && *number <= 1e6)
        .ok_or("expected a number above 0, and at most 1000000".to_owned())
}

impl BotOptions {
    pub fn options(&self) -> SolveOptions {
        let default_limit = if self.work.is_some() { None } else { SolveOptions::default().time_limit };
        SolveOptions {
            course: Course { track: Track(self.bonus), stage: self.stage },
            seed: self.seed,
            turn_rate: self.turn_rate,
            time_limit: self.seconds.map(Duration::from_secs_f32).or(default_limit),
            tick_limit: self.work.map(|millions| (f64::from(millions) * 1e6) as u64),
            improve: self.improve,
            skill: self.skill.and_then(|choice| choice.0),
        }
    }
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    let level = arguments.ends.load(&arguments.map, context)?;
    check_writable(&arguments.out, &level.map().sources)?;
    let rules = context.settings.rules();
    let options = arguments.bot.options();
    let guidance = guidance(&arguments)?;
    let (solution, _) = with_progress("searching", |job| solve_with(&level, rules, &options, &guidance, job));
    let solution = solution.map_err(|error| error.in_file(&arguments.map.map))?;
    let searched = format!("{:.1} million ticks searched", solution.ticks_simulated as f64 / 1e6);
    let Some(outcome) = &solution.replay.header.outcome else {
        // A failure never replaces a run that an earlier search found.
        let partial = arguments.out.with_extension("partial.replay");
        solution.replay.save(&partial)?;
        let hint = format!("its best try is in {}, which --from takes up again", partial.display());
        return Err(Error::new(solution.how_far_it_got()).hint(hint).into());
    };
    solution.replay.save(&arguments.out)?;
    output::print(|out| {
        writeln!(out, "finished in {} ({searched}): {}", format_time(outcome.seconds), arguments.out.display())?;
        describe(out, outcome, &solution)
    })
}

/// Any replay gives a line to keep near. One of Wishdir's own also gives its inputs.
fn guidance(arguments: &Arguments) -> Result<Guidance, Error> {
    let mut guidance = Guidance { waypoints: arguments.via.clone(), ..Guidance::default() };
    if let Some(path) = &arguments.from {
        guidance.line = Ghost::load(path)?.frames.iter().map(|frame| frame.origin).collect();
        guidance.inputs = Replay::load(path).ok().map(|replay| (replay.header.start(), replay.commands));
    }
    Ok(guidance)
}

fn describe(out: &mut impl Write, outcome: &Outcome, solution: &Solution) -> io::Result<()> {
    let stages = outcome.stages.iter().map(|split| ("stage", split));
    let mut splits: Vec<_> = stages.chain(outcome.checkpoints.iter().map(|split| ("checkpoint", split))).collect();
    splits.sort_by(|(_, first), (_, second)| first.seconds.total_cmp(&second.seconds));
    for (kind, split) in splits {
        writeln!(out, "  {kind} {} at {}, {:.0} u/s", split.number, format_time(split.seconds), split.speed)?;
    }
    for number in &solution.skipped.checkpoints {
        writeln!(out, "skipped checkpoint {number}")?;
    }
    let is_staged = !outcome.stages.is_empty();
    for ramp in &solution.skipped.ramps {
        let stage = if is_staged { format!(" in stage {}", ramp.stage) } else { String::new() };
        let what = if ramp.is_a_part { "a part of the ramp" } else { "the ramp" };
        writeln!(out, "skipped {what} at {} (brush {}){stage}", format_place(ramp.position), ramp.brush)?;
    }
    Ok(())
}
