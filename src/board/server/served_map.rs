//! One map of a server's, and what is kept of it while it is not loaded.

use crate::board::protocol::Board;
use crate::files::{Error, Result};
use crate::game::Level;
use crate::map::{self, LoadOptions, Map, MapEntry};
use crate::runs::{Course, Fingerprint, Medal, PERFECT_SKILL, RecordKey, carry_over, shipped_run};
use crate::settings::Rules;
use crate::workbench::generate::CourseName;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Weak};
use std::time::SystemTime;
use tokio::sync::{Mutex, OnceCell};

pub struct ServedMap {
    pub name: String,
    pub source: Source,
    /// Locked during a load, so that callers who come meanwhile share it.
    pub(super) level: Mutex<Weak<Level>>,
    pub(super) outline: OnceCell<Outline>,
    /// Of its file, in hex.
    pub(super) sha256: OnceCell<String>,
    /// Has the next listing treat it as changed, although its file has not.
    pub(super) is_outdated: AtomicBool,
}

#[derive(Clone, PartialEq)]
pub enum Source {
    /// With its length and the time of its last change, so that a changed file is another source.
    File(PathBuf, Option<(u64, SystemTime)>),
    Shipped,
    /// It gets a file with its first run.
    Generated(CourseName),
}

impl Source {
    pub fn of(entry: &MapEntry) -> Self {
        let stamp_of = |path: &Path| path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
        entry.path.as_ref().map_or(Self::Shipped, |path| Self::File(path.clone(), stamp_of(path)))
    }
}

impl ServedMap {
    pub fn new(name: String, source: Source) -> Arc<Self> {
        Arc::new(Self {
            name,
            source,
            level: Mutex::default(),
            outline: OnceCell::new(),
            sha256: OnceCell::new(),
            is_outdated: AtomicBool::new(false),
        })
    }

    pub(super) fn load(&self, options: &LoadOptions) -> Result<Map> {
        match &self.source {
            Source::File(path, _) => map::load(path, options),
            Source::Shipped => map::load(self.name.as_ref(), options),
            Source::Generated(course) => {
                let folder = tempfile::tempdir().map_err(|cause| Error::io("write", &std::env::temp_dir(), &cause))?;
                course.store_in(folder.path())?;
                map::load(&folder.path().join(format!("{course}.ron")), options)
            }
        }
    }
}

/// What a page needs of a map, which is kept when the map itself is not.
pub struct Outline {
    /// The map's key under the default rules.
    pub key: RecordKey,
    pub courses: Vec<Course>,
    pub counted: CountedBoard,
    /// The sorted fingerprint phrases of the bot's replays that ship with this map.
    pub bot_phrases: Vec<i64>,
}

impl Outline {
    pub(super) fn of(name: &str, level: &Arc<Level>) -> Self {
        let mut bot_phrases = Vec::new();
        let skills = || Medal::ALL.map(Medal::skill).into_iter().chain([PERFECT_SKILL]);
        for replay in
            level.tracks().flat_map(|track| skills().filter_map(move |skill| shipped_run(level, track, skill)))
        {
            if let Ok(verdict) = carry_over(&replay, level) {
                let fingerprint = Fingerprint::of(level.name(), &replay.commands, &verdict.timed_ticks);
                bot_phrases.extend(fingerprint.phrases());
            }
        }
        bot_phrases.sort_unstable();
        let key = RecordKey::new(level, Rules::default());
        Self { counted: CountedBoard::of(name, level, &key), key, courses: Course::all_of(level), bot_phrases }
    }

    /// The tier by which a board of the map gives points, or 0 if it gives none.
    pub fn tier_of(&self, board: &Board) -> u32 {
        if board.id == self.counted.id { self.counted.tier } else { 0 }
    }
}

/// The one board of a map that gives points: that of its main track under the default rules.
pub struct CountedBoard {
    pub id: String,
    pub tier: u32,
}

impl CountedBoard {
    fn of(name: &str, level: &Level, key: &RecordKey) -> Self {
        // Anyone can make up any number of courses, and be the only one on each.
        let is_made_up = CourseName::parse(name).is_some_and(|course| !course.is_of_a_day());
        let tier = if is_made_up { 0 } else { level.map().tier.unwrap_or(1).max(1) };
        Self { id: Board::empty(name, key, Course::default()).id, tier: tier.into() }
    }
}
