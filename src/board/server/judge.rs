//! Simulates each run again on the server's own map. Long runs wait in a lane of their own, and hold up no short one.

use super::database::ProvedRun;
use super::maps::Maps;
use super::refusal::{Answer, Refusal};
use crate::board::protocol::Board;
use crate::files::{Error, limits};
use crate::game::Level;
use crate::runs::{Fingerprint, PHYSICS_REVISION, Replay, carry_over, unranked_by_header};
use axum::body::Bytes;
use std::sync::Arc;
use tokio::sync::Semaphore;

/// Five minutes at CS:S's tick rate, and the bytes that so long a run by a person stays within.
const LONG_TICKS: usize = 20_000;
const LONG_BYTES: usize = 1 << 20;
const SHORT_RUNS_WAITING: usize = 256;
const LONG_RUNS_WAITING: usize = 16;

pub struct Judge {
    short: Lane,
    long: Lane,
}

struct Lane {
    places: Semaphore,
    workers: Arc<Semaphore>,
}

impl Judge {
    pub fn new() -> Self {
        let lane = |places, workers| Lane { places: Semaphore::new(places), workers: Semaphore::new(workers).into() };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { short: lane(SHORT_RUNS_WAITING, cores), long: lane(LONG_RUNS_WAITING, cores.div_ceil(2)) }
    }

    pub async fn prove(&self, maps: &Maps, bytes: Bytes) -> Answer<ProvedRun> {
        let header = Replay::header_of(&bytes).map_err(invalid)?;
        if header.ticks > limits::SUBMITTED_TICKS {
            return Err(Refusal::TooLong);
        }
        if header.by_bot {
            return Err(the_bots());
        }
        let map = maps.find(&header.map)?;
        let lane = if header.ticks > LONG_TICKS || bytes.len() > LONG_BYTES { &self.long } else { &self.short };
        let _place = lane.places.try_acquire().map_err(|_| Refusal::Busy("too many runs are waiting"))?;
        let (name, level) = (map.name.clone(), maps.level(map).await?);
        if let Some(reason) = unranked_by_header(&header, &level).map_err(invalid)? {
            return Err(Refusal::Unranked(reason.to_string()));
        }
        let turn = lane.workers.clone().acquire_owned().await;
        let simulate = move || {
            // The work keeps its turn even if the caller hangs up.
            let _turn = turn;
            prove(&name, &level, &bytes)
        };
        let run = tokio::task::spawn_blocking(simulate).await?.map_err(|refusal| match refusal {
            Refusal::Invalid(reason) if header.physics < PHYSICS_REVISION => {
                Refusal::Invalid(format!("{reason}. This server has a later release of the game: update yours"))
            }
            refusal => refusal,
        })?;
        // Everyone has the bot's runs of the shipped maps, so they are known without the mark too.
        if run.fingerprint.copies(&maps.outline(map).await?.bots_phrases) {
            return Err(the_bots());
        }
        Ok(run)
    }
}

fn the_bots() -> Refusal {
    Refusal::Unranked("it is the bot's, from `wishdir solve`".to_owned())
}

fn invalid(error: Error) -> Refusal {
    Refusal::Invalid(error.in_one_line())
}

/// A run counts if it holds on the server's course, whichever course it was set on.
pub fn prove(map: &str, level: &Arc<Level>, bytes: &[u8]) -> Answer<ProvedRun> {
    let sent = Replay::from_bytes(bytes).map_err(invalid)?;
    let verdict = carry_over(&sent, level).map_err(invalid)?;
    match (verdict.fault, verdict.unranked) {
        (Some(fault), _) => return Err(Refusal::Invalid(fault.to_string())),
        (None, Some(reason)) => return Err(Refusal::Unranked(reason.to_string())),
        (None, None) => {}
    }
    let finished = verdict.outcome.zip(verdict.recorded).filter(|(outcome, _)| outcome.seconds > 0.0);
    let (outcome, mut recorded) = finished.ok_or_else(|| Refusal::Unranked("it takes no time".to_owned()))?;
    recorded.header.map_path = None;
    // A replay that is already just as the server would write it need not be packed again.
    let is_the_same = Replay::has_todays_version(bytes)
        && recorded.frames == sent.frames
        && recorded.header == sent.header.without_inputs_digest();
    Ok(ProvedRun {
        board: Board::empty(map, &verdict.key, outcome.course),
        seconds: outcome.seconds,
        fingerprint: Fingerprint::of(map, &recorded.commands, &verdict.timed_ticks),
        replay: if is_the_same { bytes.to_vec() } else { recorded.to_bytes() },
    })
}
