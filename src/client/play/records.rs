//! The player's records while the game runs: saving each finish, and setting each split against the best.

use super::session::{Relocated, Session};
use super::tick::Finished;
use crate::client::platform::background::Saver;
use crate::client::platform::synth::{Cue, Soundtrack};
use crate::client::schedule::AfterTick;
use crate::client::shell::notices::{LineKind, Notices};
use crate::client::words::{difference, practice_reason};
use crate::game::{Event, Split};
use crate::runs::{Course, Outcome, format_time};
use crate::store::RecordStore;
use bevy::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, take_saved_records)
        .add_systems(FixedUpdate, (announce, save).chain().in_set(AfterTick))
        .add_observer(|_: On<Relocated>, mut records: ResMut<Records>| records.latest = None);
}

/// What the HUD shows of a stage, checkpoint or finish just reached.
pub(crate) struct SplitBanner {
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
pub struct Records {
    /// A copy that the main thread can read without waiting for the disk.
    pub store: RecordStore,
    pub(crate) latest: Option<SplitBanner>,
    /// The store that the saver adds to, and a copy of it after the last save.
    saved: Arc<Mutex<RecordStore>>,
    fresh: Arc<Mutex<Option<RecordStore>>>,
}

impl Records {
    pub(crate) fn new(store: RecordStore) -> Self {
        Self { saved: Arc::new(Mutex::new(store.clone())), store, latest: None, fresh: Arc::default() }
    }

    pub(crate) fn best(&self, session: &Session, track: u32, stage: Option<u32>) -> Option<&Outcome> {
        self.store.best(session.attempt.key(), Course { track, stage }).map(|record| &record.outcome)
    }

    fn passing(&self, session: &Session, name: &str, split: Split, of: fn(&Outcome) -> &[Split]) -> SplitBanner {
        let best = self.best(session, split.track, None).filter(|_| session.simulation().timer().complete);
        let best = best.and_then(|best| of(best).iter().find(|best| best.number == split.number)).copied();
        let title = format!("{name} {}", split.number);
        SplitBanner { title, split, best, remark: None, is_finish: false, is_best: false, at: Instant::now() }
    }

    fn finish(&self, session: &Session, split: Split, complete: bool) -> SplitBanner {
        let best = self.best(session, split.track, None).filter(|_| complete);
        let best = best.map(|best| Split { seconds: best.seconds, speed: best.speed, ..split });
        let skipped = (!complete).then_some("not every stage was run");
        let remark = session.attempt.practice().map(practice_reason).or(skipped).map(|why| format!("No record: {why}"));
        let is_best = remark.is_none() && best.is_none_or(|best| split.seconds < best.seconds);
        let title = if is_best { "New best" } else { "Finished" }.into();
        SplitBanner { title, split, best, remark, is_finish: true, is_best, at: Instant::now() }
    }

    fn stage_remark(&self, session: &Session, stage: Split) -> String {
        let against = match self.best(session, stage.track, Some(stage.number)) {
            Some(best) => format!(" ({})", difference(stage.seconds - best.seconds, 3)),
            None => String::new(),
        };
        format!("Stage {} took {}{against}", stage.number, format_time(stage.seconds))
    }
}

fn take_saved_records(mut records: ResMut<Records>) {
    let fresh = records.fresh.try_lock().ok().and_then(|mut fresh| fresh.take());
    if let Some(store) = fresh {
        records.store = store;
    }
}

fn announce(session: Res<Session>, mut records: ResMut<Records>, mut notices: ResMut<Notices>, sound: Res<Soundtrack>) {
    let mut stage_remark = None;
    for event in session.simulation().events() {
        let mut banner = match *event {
            Event::StageFinished(stage) => {
                stage_remark = Some(records.stage_remark(&session, stage));
                continue;
            }
            Event::Stage(split) if split.seconds > 0.0 => records.passing(&session, "Stage", split, |run| &run.stages),
            Event::Checkpoint(split) => records.passing(&session, "Checkpoint", split, |run| &run.checkpoints),
            Event::Finish { split, complete } => records.finish(&session, split, complete),
            _ => continue,
        };
        banner.remark = [stage_remark.take(), banner.remark].into_iter().flatten().reduce(|a, b| a + "\n" + &b);
        let behind = banner.best.map(|best| banner.split.seconds - best.seconds);
        let ahead = behind.is_none_or(|behind| behind <= 0.0);
        sound.cue(if banner.is_finish { Cue::Finish { best: banner.is_best } } else { Cue::Split { ahead } });
        let behind = behind.map(|behind| format!(" ({})", difference(behind, 3))).unwrap_or_default();
        notices.print(LineKind::Plain, &format!("{}: {}{behind}", banner.title, format_time(banner.split.seconds)));
        banner.remark.iter().for_each(|remark| notices.print(LineKind::Plain, remark));
        records.latest = Some(banner);
    }
}

fn save(mut finished: ResMut<Finished>, records: Res<Records>, saver: Res<Saver>) {
    for run in finished.0.drain(..) {
        let (saved, fresh) = (records.saved.clone(), records.fresh.clone());
        saver.save("your run was", move || {
            let mut store = saved.lock().unwrap_or_else(PoisonError::into_inner);
            let added = store.add(&run);
            *fresh.lock().unwrap_or_else(PoisonError::into_inner) = Some(store.clone());
            added
        });
    }
}
