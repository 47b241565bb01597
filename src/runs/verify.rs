//! Simulating a replay again, to see whether it is what it says it is, and whether it is ranked.

use super::ranking::{Unranked, why_unranked};
use super::{Header, Outcome, PHYSICS_REVISION, RecordKey, Recorder, Replay};
use crate::files::Result;
use crate::game::{Level, Simulation};
use crate::map::Map;
use crate::settings::Rules;
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("the map is not the one that it was recorded on")]
    Map,
    #[error("its zones are not those of this copy of the map")]
    Zones,
    #[error("it was run with other solid props: one copy of the map had CS:S's stock models, and the other had not")]
    Props,
    #[error("its inputs were changed after it was saved")]
    Inputs,
    #[error("its inputs leave its recorded path at tick {0}: the inputs or the settings differ")]
    Path(usize),
    #[error("its time was changed: it claims {claimed} s, and the run takes {}", .actual.map_or("no finish".into(), |actual| format!("{actual} s")))]
    Time { claimed: f64, actual: Option<f64> },
    #[error(
        "it was set under older rules (physics revision {0}, now {PHYSICS_REVISION}) or on another version of the map, and goes otherwise today"
    )]
    OlderRules(u32),
    #[error("it was set under a later release's rules (physics revision {0}, here {PHYSICS_REVISION})")]
    LaterRules(u32),
}

impl Fault {
    /// What was changed, in a word.
    pub fn subject(&self) -> &'static str {
        match self {
            Self::Map | Self::Zones | Self::Props => "map",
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
    /// If it holds and finishes, the ticks that its clock ran for, stage by stage.
    pub timed_ticks: Vec<Range<usize>>,
}

/// Says whether a replay was recorded on the verifier's own course, whether it holds there, and whether it is ranked.
pub fn verify(replay: &Replay, level: Arc<Level>) -> Result<Verdict> {
    let header = &replay.header;
    if header.can_be_compared_with(&level)
        && let Some(fault) = difference_of_course(header, &level)
    {
        return Ok(Verdict::rejected(replay, fault, RecordKey::new(&level, header.rules()?)));
    }
    let verdict = carry_over(replay, &level)?;
    if let (Some(claimed), Some(actual)) = (&header.outcome, &verdict.outcome)
        && verdict.fault.is_none()
        && header.is_for(&level)
        && !splits_agree(claimed, actual, header.zones == level.map().zones)
    {
        let fault = Fault::Time { claimed: claimed.seconds, actual: Some(actual.seconds) };
        return Ok(Verdict { outcome: verdict.outcome, ..Verdict::rejected(replay, fault, verdict.key) });
    }
    Ok(verdict)
}

/// As [`verify`] on `map`. A run that holds only with the zones, cvars and starting name that it brings is valid, but
/// not ranked.
pub(crate) fn verify_with_its_own_zones_too(replay: &Replay, map: Map) -> Result<Verdict> {
    let header = &replay.header;
    let level = Level::new(map.clone());
    let brought = what_it_brings(header, level.map());
    let on_this_course = verify(replay, level)?;
    if on_this_course.fault.is_none() {
        return Ok(on_this_course);
    }
    let Some(brought) = brought else { return Ok(on_this_course) };
    let mut as_recorded = verify(replay, header.level_from(map))?;
    if as_recorded.fault.is_none() {
        as_recorded.unranked = Some(brought);
    }
    Ok(as_recorded)
}

/// The first thing that a replay would lay over `map`, as a reason not to rank it.
fn what_it_brings(header: &Header, map: &Map) -> Option<Unranked> {
    if header.brings_zones && header.zones != map.zones {
        Some(Unranked::DoesNotHold(Fault::Zones))
    } else if !header.has_the_starting_name_of(map) {
        Some(Unranked::StartingName)
    } else if header.map_cvars != map.cvars {
        Some(Unranked::MapCvars)
    } else {
        None
    }
}

/// Simulates a replay on `level`, whichever course and physics it was set on. It still holds if its inputs give the
/// same path and the same time. The game's records and the server's boards both carry their times over by this.
pub fn carry_over(replay: &Replay, level: &Arc<Level>) -> Result<Verdict> {
    let header = &replay.header;
    let rules = header.rules()?;
    let key = RecordKey::new(level, rules);
    if !replay.inputs_are_intact() {
        return Ok(Verdict::rejected(replay, Fault::Inputs, key));
    }
    let Simulated { recorded, timed_ticks } = match simulate(replay, level, rules) {
        Ok(simulated) => simulated,
        Err(tick) => return Ok(Verdict::rejected(replay, blame(Fault::Path(tick), header, level), key)),
    };
    let outcome = recorded.header.outcome.clone();
    if let Some(claimed) = &header.outcome
        && !outcome.as_ref().is_some_and(|actual| actual.course == claimed.course && actual.seconds == claimed.seconds)
    {
        let fault = Fault::Time { claimed: claimed.seconds, actual: outcome.as_ref().map(|actual| actual.seconds) };
        return Ok(Verdict { outcome, ..Verdict::rejected(replay, blame(fault, header, level), key) });
    }
    let mut unranked = why_unranked(header, level, rules, &key);
    if unranked.is_none() && outcome.is_none() {
        unranked = Some(Unranked::Unfinished);
    }
    Ok(Verdict {
        fault: None,
        outcome,
        ticks: replay.commands.len(),
        key,
        unranked,
        recorded: Some(recorded),
        timed_ticks,
    })
}

/// If the physics or the course have changed, they are why a run goes otherwise, and the replay is not to blame.
fn blame(fault: Fault, header: &Header, level: &Level) -> Fault {
    let kept_its_path_to_a_finish = matches!(fault, Fault::Time { actual: Some(_), .. });
    match header.physics.cmp(&PHYSICS_REVISION) {
        Ordering::Less if !kept_its_path_to_a_finish => Fault::OlderRules(header.physics),
        Ordering::Greater if !kept_its_path_to_a_finish => Fault::LaterRules(header.physics),
        _ => difference_of_course(header, level).unwrap_or(fault),
    }
}

/// How the course that a replay was recorded on differs from `level`, as far as its header can tell.
fn difference_of_course(header: &Header, level: &Level) -> Option<Fault> {
    if header.is_for(level) {
        None
    } else if header.brings_other_zones_to(level.map()) {
        Some(Fault::Zones)
    } else if header.physics != PHYSICS_REVISION {
        None
    } else if !header.has_the_props_of(level.map()) {
        Some(Fault::Props)
    } else {
        Some(Fault::Map)
    }
}

struct Simulated {
    recorded: Replay,
    timed_ticks: Vec<Range<usize>>,
}

/// Gives the run as it goes here, or the tick at which it leaves the replay's path.
fn simulate(replay: &Replay, level: &Arc<Level>, rules: Rules) -> std::result::Result<Simulated, usize> {
    let start = replay.header.start();
    let mut recorder = Recorder::with_room_for(replay.commands.len(), level, rules, start);
    if replay.header.by_bot {
        recorder.mark_as_bots();
    }
    let mut simulation = Simulation::starting(level.clone(), rules, start);
    let first_frame = replay.commands.len().saturating_sub(replay.frames.len());
    let claimed_stage = replay.header.outcome.as_ref().and_then(|outcome| outcome.course.stage);
    let mut outcome = None;
    let mut timed_ticks = Vec::new();
    for (index, &command) in replay.commands.iter().enumerate() {
        let outcomes = recorder.step(&mut simulation, command);
        if index >= first_frame && replay.frames[index - first_frame].origin != simulation.player().origin {
            return Err(index + 1);
        }
        if let Some(finished) = outcomes.into_iter().find(|outcome| outcome.course.stage == claimed_stage) {
            timed_ticks = recorder.timed_ticks(&finished);
            outcome = Some(finished);
        }
    }
    Ok(Simulated { recorded: recorder.into_replay(outcome), timed_ticks })
}

/// Checkpoints are no part of a course, so they are compared only if the level has the replay's own.
fn splits_agree(claimed: &Outcome, actual: &Outcome, has_its_checkpoints: bool) -> bool {
    claimed.speed == actual.speed
        && claimed.stages == actual.stages
        && (!has_its_checkpoints || claimed.checkpoints == actual.checkpoints)
}

impl Verdict {
    fn rejected(replay: &Replay, fault: Fault, key: RecordKey) -> Self {
        let unranked = Some(Unranked::DoesNotHold(fault.clone()));
        Self {
            fault: Some(fault),
            outcome: None,
            ticks: replay.commands.len(),
            key,
            unranked,
            recorded: None,
            timed_ticks: Vec::new(),
        }
    }
}
