//! Simulates each run again on the server's own map. Long runs wait in a lane of their own, and hold up no short one.

use super::database::ProvedRun;
use super::maps::Maps;
use super::refusal::{Answer, Refusal};
use super::served_map::ServedMap;
use crate::board::protocol::Board;
use crate::files::{Error, limits};
use crate::game::Level;
use crate::runs::{Fingerprint, PHYSICS_REVISION, Replay, carry_over, unranked_by_header};
use axum::body::Bytes;
use std::sync::Arc;
use tokio::sync::{Semaphore, SemaphorePermit};

/// A run is long past this: five minutes at CS:S's tick rate.
const LONG_TICKS: usize = 20_000;
/// A person's five-minute replay is smaller than this.
const LONG_BYTES: usize = 1 << 20;
const SHORT_RUNS_WAITING: usize = 256;
const LONG_RUNS_WAITING: usize = 16;

pub struct Judge {
    short: Lane,
    long: Lane,
}

/// A queue of runs, with workers of its own.
struct Lane {
    /// One permit for each run that is waiting or being simulated.
    queue_slots: Semaphore,
    /// One permit for each run that is being simulated.
    workers: Arc<Semaphore>,
}

impl Lane {
    fn new(queue_slots: usize, workers: usize) -> Self {
        Self { queue_slots: Semaphore::new(queue_slots), workers: Arc::new(Semaphore::new(workers)) }
    }

    fn take_queue_slot(&self) -> Answer<SemaphorePermit<'_>> {
        self.queue_slots.try_acquire().map_err(|_| Refusal::Busy("too many runs are waiting"))
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
        let worker = self.workers.clone().acquire_owned().await;
        let work = move || {
            // The permit is held until the work ends, even if the caller hangs up.
            let _worker = worker;
            work()
        };
        Ok(tokio::task::spawn_blocking(work).await?)
    }
}

impl Judge {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { short: Lane::new(SHORT_RUNS_WAITING, cores), long: Lane::new(LONG_RUNS_WAITING, cores.div_ceil(2)) }
    }

    fn lane_for(&self, ticks: usize, bytes: usize) -> &Lane {
        if ticks > LONG_TICKS || bytes > LONG_BYTES { &self.long } else { &self.short }
    }

    /// Does other work on replays of so many bytes, in turn with the runs that are simulated.
    pub async fn work_on<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Answer<T> {
        let lane = self.lane_for(0, bytes);
        let _queue_slot = lane.take_queue_slot()?;
        lane.run(work).await
    }

    /// Refuses what the header alone rules out, then waits for a worker and simulates the run. Gives its map too.
    pub async fn prove(&self, maps: &Maps, bytes: Bytes) -> Answer<(ProvedRun, Arc<ServedMap>)> {
        let header = Replay::header_of(&bytes).map_err(invalid)?;
        if header.ticks > limits::SUBMITTED_TICKS {
            return Err(Refusal::TooLong);
        }
        if header.by_bot {
            return Err(bot_refusal());
        }
        let map = &maps.find(&header.map)?;
        let lane = self.lane_for(header.ticks, bytes.len());
        let _queue_slot = lane.take_queue_slot()?;
        let name = map.name.clone();
        let level = maps.level(map).await?;
        if let Some(reason) = unranked_by_header(&header, &level).map_err(invalid)? {
            return Err(Refusal::Unranked(reason.to_string()));
        }
        let run = match lane.run(move || prove(&name, &level, &bytes)).await? {
            Ok(run) => run,
            Err(Refusal::Invalid(reason)) if header.physics < PHYSICS_REVISION => {
                let reason = format!("{reason}. This server has a later release of the game: update yours");
                return Err(Refusal::Invalid(reason));
            }
            Err(refusal) => return Err(refusal),
        };
        // Everyone has the bot's runs of the shipped maps, so they are refused even with `by_bot` taken off.
        let outline = maps.outline(map).await?;
        if run.fingerprint.copies(&outline.bot_phrases) {
            return Err(bot_refusal());
        }
        Ok((ProvedRun { tier: outline.tier_of(&run.board), ..run }, map.clone()))
    }
}

fn bot_refusal() -> Refusal {
    Refusal::Unranked("it is the bot's, from `wishdir solve`".to_owned())
}

fn invalid(error: Error) -> Refusal {
    Refusal::Invalid(error.in_one_line())
}

/// A run counts if it holds on the server's course, whichever course it was set on. The caller gives it its tier.
pub fn prove(map: &str, level: &Arc<Level>, bytes: &[u8]) -> Answer<ProvedRun> {
    let sent = Replay::from_bytes(bytes).map_err(invalid)?;
    let verdict = carry_over(&sent, level).map_err(invalid)?;
    if let Some(fault) = verdict.fault {
        return Err(Refusal::Invalid(fault.to_string()));
    }
    if let Some(reason) = verdict.unranked {
        return Err(Refusal::Unranked(reason.to_string()));
    }
    let (outcome, mut recorded) = match (verdict.outcome, verdict.recorded) {
        (Some(outcome), Some(recorded)) if outcome.seconds > 0.0 => (outcome, recorded),
        _ => return Err(Refusal::Unranked("it takes no time".to_owned())),
    };
    recorded.header.map_path = None;
    // A replay that is already just as the server would write it need not be packed again.
    let is_the_same = Replay::has_todays_version(bytes)
        && recorded.frames == sent.frames
        && recorded.header == sent.header.without_inputs_digest();
    Ok(ProvedRun {
        board: Board::empty(map, &verdict.key, outcome.course),
        tier: 0,
        seconds: outcome.seconds,
        fingerprint: Fingerprint::of(map, &recorded.commands, &verdict.timed_ticks),
        replay: if is_the_same { bytes.to_vec() } else { recorded.to_bytes() },
    })
}

#[cfg(test)]
mod tests {
    use super::{Judge, LONG_BYTES, LONG_TICKS};

    #[test]
    fn long_runs_that_fill_their_lane_hold_up_no_short_one() {
        let judge = Judge::new();
        for lane in [judge.lane_for(LONG_TICKS + 1, 0), judge.lane_for(0, LONG_BYTES + 1)] {
            lane.queue_slots.forget_permits(usize::MAX);
            lane.workers.forget_permits(usize::MAX);
        }
        let short = judge.lane_for(LONG_TICKS, LONG_BYTES);
        assert!(short.queue_slots.available_permits() > 0);
        assert!(short.workers.available_permits() > 0);
    }
}
