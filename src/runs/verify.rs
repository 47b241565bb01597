//! Simulating a replay again, to see whether it is what it says it is, and whether it is ranked.

use super::ranking::{Unranked, as_todays_preset, why_unranked};
use super::{Outcome, PHYSICS_REVISION, RecordKey, Recorder, Replay};
use crate::files::Result;
use crate::game::{Level, Simulation, Split};
use crate::map::Map;
use crate::settings::Rules;
use std::cmp::Ordering;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("the map is not the one that it was recorded on")]
    Map,
    #[error("its zones are not those of this copy of the map")]
    Zones,
    #[error("its inputs were changed after it was saved")]
    Inputs,
    #[error("its inputs leave its recorded path at tick {0}: the inputs or the settings differ")]
    Path(usize),
    #[error("its time was changed: it claims {claimed} s, and the run takes {}", .actual.map_or("no finish".into(), |actual| format!("{actual} s")))]
    Time { claimed: f64, actual: Option<f64> },
    #[error("it was set under older rules (physics revision {0}, now {PHYSICS_REVISION}), and goes otherwise today")]
    OlderRules(u32),
    #[error("it was set under a later release's rules (physics revision {0}, here {PHYSICS_REVISION})")]
    LaterRules(u32),
}

impl Fault {
    /// What was changed, in a word.
    pub fn subject(&self) -> &'static str {
        match self {
            Self::Map | Self::Zones => "map",
            Self::Inputs | Self::Path(_) => "inputs",
            Self::Time { .. } => "time",
            Self::OlderRules(_) | Self::LaterRules(_) => "rules",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub fault: Option<Fault>,
    /// The last finish of the replay's course that the simulation reached.
    pub outcome: Option<Outcome>,
    pub ticks: usize,
    /// The times that it competes with on the level that it was simulated on.
    pub key: RecordKey,
    /// `None` for a ranked run.
    pub unranked: Option<Unranked>,
    /// If it holds, the run as it was simulated here, with nothing of the file in it but the inputs and the start.
    pub recorded: Option<Replay>,
}

/// Simulates a replay on the verifier's own level, and says whether it holds and whether it is ranked.
pub fn verify(replay: &Replay, level: Arc<Level>) -> Result<Verdict> {
    let header = &replay.header;
    let zones = level.with_shapes(&header.zones);
    let fault = if hex::encode(level.digest_with(&zones)) != header.map_digest {
        Fault::Map
    // Older releases left some zones out, so only the simulation can tell whether those matter.
    } else if header.physics >= PHYSICS_REVISION && !level.is_timed_as_with(&zones) {
        Fault::Zones
    } else {
        return verify_on_any_version(replay, &level);
    };
    Ok(Verdict::rejected(replay, fault, RecordKey::new(&level, header.rules()?)))
}

/// As [`verify`] on `map`. A run that holds only with the zones and starting name that it brings is valid, but not ranked.
pub(crate) fn verify_with_its_own_zones_too(replay: &Replay, map: Map) -> Result<Verdict> {
    let header = &replay.header;
    let brings_its_own = header.zones != map.zones || !header.has_the_starting_name_of(&map) || !map.cvars.is_empty();
    let spare = brings_its_own.then(|| map.clone());
    let verdict = verify(replay, Level::new(map))?;
    let Some(spare) = spare.filter(|_| verdict.fault.is_some()) else { return Ok(verdict) };
    let as_recorded = verify(replay, header.level_from(spare))?;
    Ok(if as_recorded.fault.is_none() { Verdict { unranked: verdict.unranked, ..as_recorded } } else { as_recorded })
}

/// As [`verify`], whichever version of the map the replay names: only its path and time have to come out the same.
pub(crate) fn verify_on_any_version(replay: &Replay, level: &Arc<Level>) -> Result<Verdict> {
    let rules = replay.header.rules()?;
    let is_old = replay.header.physics < PHYSICS_REVISION;
    let preset = is_old.then(|| as_todays_preset(level, rules)).flatten().filter(|preset| *preset != rules);
    let under_the_preset = preset.map(|preset| judge(replay, level, preset)).filter(|verdict| verdict.fault.is_none());
    Ok(under_the_preset.unwrap_or_else(|| judge(replay, level, rules)))
}

fn judge(replay: &Replay, level: &Arc<Level>, rules: Rules) -> Verdict {
    let (header, key) = (&replay.header, RecordKey::new(level, rules));
    let blame = |fault| match header.physics.cmp(&PHYSICS_REVISION) {
        Ordering::Less => Fault::OlderRules(header.physics),
        Ordering::Equal => fault,
        Ordering::Greater => Fault::LaterRules(header.physics),
    };
    if !replay.inputs_are_intact() {
        return Verdict::rejected(replay, Fault::Inputs, key);
    }
    let mut recorded = match simulate(replay, level, rules) {
        Ok(recorded) => recorded,
        Err(tick) => return Verdict::rejected(replay, blame(Fault::Path(tick)), key),
    };
    recorded.header.by_bot = header.by_bot;
    let outcome = recorded.header.outcome.clone();
    if let Some(claimed) = &header.outcome
        && !outcome.as_ref().is_some_and(|actual| agree(replay, level, claimed, actual))
    {
        let fault = Fault::Time { claimed: claimed.seconds, actual: outcome.as_ref().map(|actual| actual.seconds) };
        let fault = if outcome.is_none() { blame(fault) } else { fault };
        return Verdict { outcome, ..Verdict::rejected(replay, fault, key) };
    }
    let unranked = why_unranked(header, level, rules, &key).or(outcome.is_none().then_some(Unranked::Unfinished));
    Verdict { fault: None, outcome, ticks: replay.commands.len(), key, unranked, recorded: Some(recorded) }
}

/// Gives the run as it goes here, or the tick at which it leaves the replay's path.
fn simulate(replay: &Replay, level: &Arc<Level>, rules: Rules) -> std::result::Result<Replay, usize> {
    let start = replay.header.start();
    let mut recorder = Recorder::new(level, rules, start);
    let mut simulation = Simulation::starting(level.clone(), rules, start);
    let first_frame = replay.commands.len().saturating_sub(replay.frames.len());
    let claimed_stage = replay.header.outcome.as_ref().and_then(|outcome| outcome.course.stage);
    let mut outcome = None;
    for (index, &command) in replay.commands.iter().enumerate() {
        simulation.step(command);
        recorder.record(command, &simulation);
        if index.checked_sub(first_frame).is_some_and(|frame| replay.frames[frame].origin != simulation.player().origin)
        {
            return Err(index + 1);
        }
        let mut outcomes = simulation.events().iter().filter_map(|event| recorder.outcome_of(event));
        outcome = outcomes.find(|outcome| outcome.course.stage == claimed_stage).or(outcome);
    }
    Ok(recorder.replay(outcome))
}

/// Checkpoints are compared only if the level has the replay's own, and speeds only if they were measured as today.
fn agree(replay: &Replay, level: &Level, claimed: &Outcome, actual: &Outcome) -> bool {
    let has_speeds = replay.header.physics >= PHYSICS_REVISION;
    let same_splits = |claimed: &[Split], actual: &[Split]| {
        let compared = |split: &Split| Split { speed: if has_speeds { split.speed } else { 0.0 }, ..*split };
        claimed.iter().map(compared).eq(actual.iter().map(compared))
    };
    (claimed.course, claimed.seconds) == (actual.course, actual.seconds)
        && (!has_speeds || claimed.speed == actual.speed)
        && same_splits(&claimed.stages, &actual.stages)
        && (!replay.header.is_for(level) || same_splits(&claimed.checkpoints, &actual.checkpoints))
}

impl Verdict {
    fn rejected(replay: &Replay, fault: Fault, key: RecordKey) -> Self {
        let unranked = Some(Unranked::DoesNotHold(fault.clone()));
        Self { fault: Some(fault), outcome: None, ticks: replay.commands.len(), key, unranked, recorded: None }
    }
}
