//! The player's records while the game runs: saving each finish, and setting each split against the best.

use super::background::Saver;
use super::notices::{Notices, Tone};
use super::session::{Relocated, Session};
use super::sound::{Cue, Soundtrack};
use super::tick::{AfterTick, Finished};
use super::words::{difference, practice_reason};
use crate::game::{Event, Split};
use crate::runs::{Course, Outcome, format_time};
use crate::store::RecordStore;
use bevy::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, take_saved_records)
        .add_systems(FixedUpdate, (announce, save).chain().in_set(AfterTick))
        .add_observer(|_: On<Relocated>, mut standings: ResMut<Standings>| standings.latest = None);
}

/// A stage, checkpoint or finish just reached.
pub(super) struct Milestone {
    pub title: String,
    pub split: Split,
    /// The same moment of the best run.
    pub best: Option<Split>,
    pub remark: Option<String>,
    pub is_finish: bool,
    pub is_best: bool,
    pub at: Instant,
}

#[derive(Resource)]
pub struct Standings {
    /// A copy that the main thread can read without waiting for the disk.
    pub store: RecordStore,
    pub(super) latest: Option<Milestone>,
    /// The store that the saver adds to, and a copy of it after the last save.
    saved: Arc<Mutex<RecordStore>>,
    fresh: Arc<Mutex<Option<RecordStore>>>,
}

impl Standings {
    pub(super) fn new(store: RecordStore) -> Self {
        Self { saved: Arc::new(Mutex::new(store.clone())), store, latest: None, fresh: Arc::default() }
    }

    pub(super) fn best(&self, session: &Session, track: u32, stage: Option<u32>) -> Option<&Outcome> {
        self.store.best(session.attempt.key(), Course { track, stage }).map(|record| &record.outcome)
    }

    fn passing(&self, session: &Session, name: &str, split: Split, of: fn(&Outcome) -> &[Split]) -> Milestone {
        let best = self.best(session, split.track, None).filter(|_| session.simulation().timer().complete);
        let best = best.and_then(|best| of(best).iter().find(|best| best.number == split.number)).copied();
        let title = format!("{name} {}", split.number);
        Milestone { title, split, best, remark: None, is_finish: false, is_best: false, at: Instant::now() }
    }

    fn finish(&self, session: &Session, split: Split, complete: bool) -> Milestone {
        let best = self.best(session, split.track, None).filter(|_| complete);
        let best = best.map(|best| Split { seconds: best.seconds, speed: best.speed, ..split });
        let skipped = (!complete).then_some("not every stage was run");
        let remark = session.attempt.practice().map(practice_reason).or(skipped).map(|why| format!("No record: {why}"));
        let is_best = remark.is_none() && best.is_none_or(|best| split.seconds < best.seconds);
        let title = if is_best { "New best" } else { "Finished" }.into();
        Milestone { title, split, best, remark, is_finish: true, is_best, at: Instant::now() }
    }

    fn stage_remark(&self, session: &Session, stage: Split) -> String {
        let against = match self.best(session, stage.track, Some(stage.number)) {
            Some(best) => format!(" ({})", difference(stage.seconds - best.seconds, 3)),
            None => String::new(),
        };
        format!("Stage {} took {}{against}", stage.number, format_time(stage.seconds))
    }
}

fn take_saved_records(mut standings: ResMut<Standings>) {
    let fresh = standings.fresh.try_lock().ok().and_then(|mut fresh| fresh.take());
    if let Some(store) = fresh {
        standings.store = store;
    }
}

fn announce(
    session: Res<Session>,
    mut standings: ResMut<Standings>,
    mut notices: ResMut<Notices>,
    sound: Res<Soundtrack>,
) {
    let mut stage_remark = None;
    for event in session.simulation().events() {
        let mut milestone = match *event {
            Event::StageFinished(stage) => {
                stage_remark = Some(standings.stage_remark(&session, stage));
                continue;
            }
            Event::Stage(split) if split.seconds > 0.0 => {
                standings.passing(&session, "Stage", split, |run| &run.stages)
            }
            Event::Checkpoint(split) => standings.passing(&session, "Checkpoint", split, |run| &run.checkpoints),
            Event::Finish { split, complete } => standings.finish(&session, split, complete),
            _ => continue,
        };
        milestone.remark = [stage_remark.take(), milestone.remark].into_iter().flatten().reduce(|a, b| a + "\n" + &b);
        let behind = milestone.best.map(|best| milestone.split.seconds - best.seconds);
        let ahead = behind.is_none_or(|behind| behind <= 0.0);
        sound.cue(if milestone.is_finish { Cue::Finish { best: milestone.is_best } } else { Cue::Split { ahead } });
        let behind = behind.map(|behind| format!(" ({})", difference(behind, 3))).unwrap_or_default();
        notices.print(Tone::Plain, &format!("{}: {}{behind}", milestone.title, format_time(milestone.split.seconds)));
        milestone.remark.iter().for_each(|remark| notices.print(Tone::Plain, remark));
        standings.latest = Some(milestone);
    }
}

fn save(mut finished: ResMut<Finished>, standings: Res<Standings>, saver: Res<Saver>) {
    for run in finished.0.drain(..) {
        let (saved, fresh) = (standings.saved.clone(), standings.fresh.clone());
        saver.save("your run was", move || {
            let mut store = saved.lock().unwrap_or_else(PoisonError::into_inner);
            let added = store.add(&run);
            *fresh.lock().unwrap_or_else(PoisonError::into_inner) = Some(store.clone());
            added
        });
    }
}
