//! The open map's records while the game runs: saving each finish, and carrying older bests over.

use super::session::{LevelChanged, Session};
use super::tick::Finished;
use crate::client::platform::saver::Saver;
use crate::client::schedule::AfterTick;
use crate::client::shell::notices::Notices;
use crate::files::Error;
use crate::game::Event;
use crate::runs::{Course, FinishedRun, Outcome};
use crate::store::{Record, RecordStore};
use bevy::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) const YOUR_BEST: &str = "Your best";

pub(super) fn plugin(app: &mut App) {
    app.add_message::<NewBest>()
        .add_observer(carry_over)
        .add_systems(FixedUpdate, (look_for_other_games_records, save_finishes.in_set(SaveRuns)).in_set(AfterTick));
}

/// Hands finished runs to the store. What reads the records as they were before a finish runs before it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct SaveRuns;

/// A run or a stage that counts has beaten every record of its course.
#[derive(Message)]
pub struct NewBest(pub FinishedRun);

/// Exists while a map is open.
#[derive(Resource)]
pub struct Records {
    /// A copy that the main thread can read without waiting for the disk.
    pub store: RecordStore,
    /// The store that the saver changes.
    on_disk: Arc<Mutex<RecordStore>>,
}

/// The store after the saver has changed it.
struct Changed {
    /// Which one was changed. The player may have opened another map since.
    on_disk: Arc<Mutex<RecordStore>>,
    copy: RecordStore,
    faults: Vec<Error>,
}

impl Records {
    pub(crate) fn new(store: RecordStore) -> Self {
        Self { on_disk: Arc::new(Mutex::new(store.clone())), store }
    }

    /// The best under the rules in force.
    pub(crate) fn best(&self, session: &Session, course: Course) -> Option<&Outcome> {
        self.store.best(session.attempt.key(), course).map(Record::outcome)
    }

    /// Brings `store` up to date with the disk, once the saves that wait are done.
    fn refresh(&self, saver: &Saver) {
        self.change(saver, |_| Vec::new());
    }

    /// Reads what other copies of the game have saved, and then makes `change`, both on the saver's thread. `store`
    /// follows once that is done, and what went wrong is shown.
    fn change(&self, saver: &Saver, change: impl FnOnce(&mut RecordStore) -> Vec<Error> + Send + 'static) {
        let on_disk = self.on_disk.clone();
        let save = move || {
            let mut store = on_disk.lock().unwrap_or_else(PoisonError::into_inner);
            // A file that cannot be read was reported when the map opened.
            store.refresh();
            let faults = change(&mut store);
            let copy = store.clone();
            drop(store);
            Ok(Changed { on_disk, copy, faults })
        };
        saver.save_then("your records were not saved", save, take_changed_store);
    }
}

fn take_changed_store(In(changed): In<Changed>, mut records: ResMut<Records>, mut notices: ResMut<Notices>) {
    for fault in &changed.faults {
        notices.error(fault);
    }
    if Arc::ptr_eq(&changed.on_disk, &records.on_disk) {
        records.store = changed.copy;
    }
}

/// As a run starts, so that its finish can tell a new best without reading the disk.
fn look_for_other_games_records(session: Res<Session>, records: Res<Records>, saver: Res<Saver>) {
    if session.simulation().events().contains(&Event::Start) {
        records.refresh(&saver);
    }
}

fn save_finishes(
    mut finished: ResMut<Finished>,
    records: Res<Records>,
    saver: Res<Saver>,
    mut bests: MessageWriter<NewBest>,
) {
    for run in finished.0.drain(..) {
        if records.store.is_new_best(&run.key, run.outcome.course, run.outcome.seconds) {
            bests.write(NewBest(run.clone()));
        }
        let on_disk = records.on_disk.clone();
        saver.save("your run was not saved", move || {
            let mut store = on_disk.lock().unwrap_or_else(PoisonError::into_inner);
            // Another copy of the game may have set a faster time, which decides whether this one keeps its replay.
            store.refresh();
            store.add(&run)
        });
        records.refresh(&saver);
    }
}

/// Lets the bests from another course or earlier physics compete, if their replays still hold.
fn carry_over(_: On<LevelChanged>, session: Res<Session>, records: Res<Records>, saver: Res<Saver>) {
    let level = session.level().clone();
    records.change(&saver, move |store| store.carry_over(&level));
}
