//! The riders' runs as replays, for ghosts and medals.

use super::rate;
use crate::files::{Error, Job, Result};
use crate::game::{Level, Start};
use crate::runs::{Course, Replay};
use crate::settings::Rules;
use crate::workbench::solve::record_run;
use std::sync::Arc;

const SECONDS_OF_WORK: f32 = 45.0;

/// The usual run of each skill that finishes, with the skill's name. An error if none does.
pub fn runs_by_skill(
    level: &Arc<Level>,
    rules: Rules,
    course: Course,
    job: &Job,
) -> Result<Vec<(&'static str, Replay)>> {
    let rating = rate(level, rules, course, SECONDS_OF_WORK, 0, job)?;
    let start = Start { track: course.track, stage: course.stage.unwrap_or(1), seed: rating.seed, ..Start::default() };
    let mut runs = Vec::new();
    for result in rating.skills {
        let Some(run) = result.run else { continue };
        runs.push((result.skill.name, record_run(level, rules, start, &run.commands, Some(course), |_| {})));
    }
    runs.retain(|(_, replay)| replay.header.outcome.is_some());
    if runs.is_empty() { Err(Error::new("no simulated rider finished")) } else { Ok(runs) }
}
