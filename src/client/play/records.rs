//! The player's records while the game runs: saving each finish.

use super::session::Session;
use super::tick::Finished;
use crate::client::platform::background::Saver;
use crate::client::platform::data_folder::DataFolder;
use crate::client::schedule::AfterTick;
use crate::files::Result;
use crate::game::{Level, Split};
use crate::map::{self, SHIPPED_MAPS};
use crate::runs::{Course, FinishedRun, Outcome};
use crate::store::{Record, RecordStore};
use bevy::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<NewBest>()
        .add_systems(Startup, carry_over_shipped_maps)
        .add_systems(PreUpdate, (take_saved_records, carry_over_open_map.run_if(resource_exists::<Session>)))
        .add_systems(FixedUpdate, save.in_set(SaveRuns).in_set(AfterTick));
}

/// Hands finished runs to the store. What reads the records as they were before a finish runs before it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct SaveRuns;

const OLDER_RECORDS: &str = "the check of your older records was";
pub(crate) const YOUR_BEST: &str = "Your best";

/// A run or a stage that counts has beaten every record of its course.
#[derive(Message)]
pub struct NewBest(pub FinishedRun);

#[derive(Resource)]
pub struct Records {
    /// A copy that the main thread can read without waiting for the disk.
    pub store: RecordStore,
    /// Counts the changes of `store`.
    pub(crate) revision: usize,
    /// The store that the saver adds to, and a copy of it after the last save.
    saved: Arc<Mutex<RecordStore>>,
    fresh: Arc<Mutex<Option<RecordStore>>>,
}

impl Records {
    pub(crate) fn new(store: RecordStore) -> Self {
        Self { saved: Arc::new(Mutex::new(store.clone())), store, revision: 0, fresh: Arc::default() }
    }

    /// Changes the store on the saver's thread. `store` follows once that is done.
    fn change(
        &self,
        saver: &Saver,
        what: &'static str,
        change: impl FnOnce(&mut RecordStore) -> Result<()> + Send + 'static,
    ) {
        let (saved, fresh) = (self.saved.clone(), self.fresh.clone());
        saver.save(what, move || {
            let mut store = saved.lock().unwrap_or_else(PoisonError::into_inner);
            let changed = change(&mut store);
            *fresh.lock().unwrap_or_else(PoisonError::into_inner) = Some(store.clone());
            changed
        });
    }

    pub(crate) fn best(&self, session: &Session, track: u32, stage: Option<u32>) -> Option<&Outcome> {
        self.store.best(session.attempt.key(), Course { track, stage }).map(Record::outcome)
    }

    /// Whether a time beats every record, with those that another copy of the game has saved since they were read.
    pub(super) fn is_new_best(&mut self, session: &Session, split: Split) -> bool {
        let beats_all =
            |records: &Self| records.best(session, split.track, None).is_none_or(|best| split.seconds < best.seconds);
        // The disk is read only for a time that may be a best, which is rare enough to spend part of a frame on.
        beats_all(self) && {
            self.store.refresh(&session.level().map().name);
            beats_all(self)
        }
    }
}

fn take_saved_records(mut records: ResMut<Records>) {
    let fresh = records.fresh.try_lock().ok().and_then(|mut fresh| fresh.take());
    if let Some(store) = fresh {
        (records.store, records.revision) = (store, records.revision + 1);
    }
}

fn save(mut finished: ResMut<Finished>, records: Res<Records>, saver: Res<Saver>, mut bests: MessageWriter<NewBest>) {
    for run in finished.0.drain(..) {
        if records
            .store
            .best(&run.key, run.outcome.course)
            .is_none_or(|best| run.outcome.seconds < best.outcome().seconds)
        {
            bests.write(NewBest(run.clone()));
        }
        records.change(&saver, "your run was", move |store| {
            // Another copy of the game may have set a faster time, which decides whether this one keeps its replay.
            store.refresh(&run.replay.header.map);
            store.add(&run)
        });
    }
}

/// Lets the open map's bests from another course or earlier physics compete, if their replays still hold.
fn carry_over_open_map(session: Res<Session>, records: Res<Records>, saver: Res<Saver>, mut done_for: Local<u32>) {
    if std::mem::replace(&mut *done_for, session.load_number) != session.load_number {
        let level = session.level().clone();
        records.change(&saver, OLDER_RECORDS, move |store| store.carry_over(&level).pop().map_or(Ok(()), Err));
    }
}

/// The same for the shipped maps, whose bests the map list shows before they are opened.
fn carry_over_shipped_maps(records: Res<Records>, saver: Res<Saver>, folder: Res<DataFolder>) {
    let has_older =
        |name: &&str| records.store.all().iter().any(|record| record.map == *name && record.awaits_todays_physics());
    for name in SHIPPED_MAPS.iter().map(|(name, _)| *name).filter(has_older) {
        let options = folder.with_player_files(default());
        records.change(&saver, OLDER_RECORDS, move |store| {
            store.carry_over(&Level::new(map::load(name.as_ref(), &options)?)).pop().map_or(Ok(()), Err)
        });
    }
}
