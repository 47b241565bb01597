//! The ghost that the player races: a run of their choice, or else their best, or else the bot's.

use super::bot::{Bot, BotSet};
use super::ghost_run::{GhostRun, open_replay};
use crate::client::platform::background::Job;
use crate::client::platform::data_folder::DataFolder;
use crate::client::play::camera::Surfer;
use crate::client::play::records::{Records, YOUR_BEST};
use crate::client::play::session::Session;
use crate::client::play::targets::{RacedTimes, Targets};
use crate::client::play::tick::{Clock, tick_share};
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::screen::Activity;
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Result;
use crate::game::Level;
use crate::runs::{Course, RecordKey, format_time};
use bevy::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

pub(super) fn plugin(app: &mut App) {
    let systems = (choose, take_loaded, advance).chain().in_set(GhostSet).after(BotSet).before(FrameSet::Camera);
    app.init_resource::<RacedGhost>().add_systems(Update, systems.in_set(InAMap));
}

/// The systems that choose and move the ghost.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct GhostSet;

/// Where a run to race or to compare with comes from.
#[derive(Clone)]
pub(crate) enum RunSource {
    /// With what to call it, if not after its file.
    File(PathBuf, Option<String>),
    Loaded(Arc<GhostRun>),
}

impl PartialEq for RunSource {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(a, _), Self::File(b, _)) => a == b,
            (Self::Loaded(a), Self::Loaded(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl RunSource {
    /// May read a file, so it is for a job.
    pub fn load(&self) -> Result<Arc<GhostRun>> {
        match self {
            Self::File(path, Some(title)) => GhostRun::open(path, title),
            Self::File(path, None) => open_replay(path),
            Self::Loaded(run) => Ok(run.clone()),
        }
    }

    /// A file, which is named as the player's own if the game recorded it.
    pub fn of_file(path: PathBuf, folder: &DataFolder) -> Self {
        let title = folder.holds_own_run(&path).then(|| "Your run".into());
        Self::File(path, title)
    }

    /// The replay of the player's best on a course, under the rules in force.
    pub fn of_best(course: Course, session: &Session, records: &Records) -> Option<Self> {
        let path = records.store.best(session.attempt.key(), course)?.replay.clone()?;
        Some(Self::File(path, Some(YOUR_BEST.into())))
    }
}

#[derive(Resource, Default)]
pub struct RacedGhost {
    pub run: Option<Arc<GhostRun>>,
    /// Where the ghost is this frame, if it is to be seen.
    pub(crate) now: Option<Surfer>,
    chosen: Option<RunSource>,
    /// The player's best, and what it was looked up for, so that the records are searched only when that changes.
    best: Option<RunSource>,
    best_for: Option<(Course, usize, RecordKey)>,
    /// What `run` was, or is being, loaded from, and for which loading of a level.
    source: Option<(u32, RunSource)>,
    loading: Job<(Arc<GhostRun>, RacedTimes)>,
}

impl RacedGhost {
    /// Races a run, or without one the player's best again.
    pub(crate) fn race(&mut self, source: Option<RunSource>, bot: &mut Bot) {
        (self.chosen, bot.is_chosen) = (source, false);
    }

    pub(crate) fn is_chosen(&self) -> bool {
        self.chosen.is_some()
    }

    /// The ghost, and the player's time on the clock that it runs by, while the two race.
    pub(crate) fn race_clock(&self, session: &Session) -> Option<(&Arc<GhostRun>, f64)> {
        let (simulation, timer) = (session.simulation(), session.simulation().timer());
        let run = self.run.as_ref().filter(|run| timer.is_running() && run.ghost.course.track == timer.track)?;
        let seconds = match run.ghost.course.stage {
            Some(stage) => simulation.stage_seconds().filter(|_| stage == timer.stage)?,
            None => Some(simulation.run_seconds()).filter(|_| timer.complete)?,
        };
        Some((run, seconds))
    }
}

pub(crate) fn race(
    In(file): In<Option<String>>,
    mut raced: ResMut<RacedGhost>,
    mut bot: ResMut<Bot>,
    folder: Res<DataFolder>,
) {
    raced.race(file.map(|file| RunSource::of_file(file.into(), &folder)), &mut bot);
}

fn choose(
    mut raced: ResMut<RacedGhost>,
    mut targets: ResMut<Targets>,
    (session, records, bot): (Res<Session>, Res<Records>, Res<Bot>),
) {
    let (course, revision, key) = (session.course(), records.revision, session.attempt.key());
    if raced.best_for.as_ref().is_none_or(|(of, known, under)| (*of, *known, under) != (course, revision, key)) {
        (raced.best, raced.best_for) =
            (RunSource::of_best(course, &session, &records), Some((course, revision, key.clone())));
    }
    let bots = bot.run.clone().map(RunSource::Loaded);
    let wanted =
        bots.as_ref().filter(|_| bot.is_chosen).or(raced.chosen.as_ref()).or(raced.best.as_ref()).or(bots.as_ref());
    if raced.source.as_ref().map(|(load, source)| (*load, source)) != wanted.map(|source| (session.load_number, source))
    {
        let (wanted, level) = (wanted.cloned(), session.level().clone());
        raced.loading = wanted.clone().map_or_else(Job::default, |source| Job::start(move || load(&source, &level)));
        (raced.run, raced.source, targets.raced) = (None, wanted.map(|source| (session.load_number, source)), None);
    }
}

fn load(source: &RunSource, level: &Level) -> Result<(Arc<GhostRun>, RacedTimes)> {
    let run = source.load()?;
    let speed_at = |seconds: f64| run.at(seconds).velocity.truncate().length();
    let finish =
        run.ghost.seconds.map(|seconds| (seconds, run.outcome().map_or(speed_at(seconds), |outcome| outcome.speed)));
    // The start zone's limit cuts the speed at the end of the tick on which the clock starts.
    let start_speed = speed_at(run.ghost.tick_interval);
    let times = RacedTimes {
        title: run.title.clone(),
        course: run.ghost.course,
        splits: run.splits(level),
        finish,
        start_speed,
    };
    Ok((run, times))
}

fn take_loaded(
    mut raced: ResMut<RacedGhost>,
    mut targets: ResMut<Targets>,
    mut notices: ResMut<Notices>,
    session: Res<Session>,
) {
    match raced.loading.take() {
        Some(Ok((run, times))) => {
            let time = run.ghost.seconds.map_or("unfinished".into(), format_time);
            let warning = if raced.is_chosen() && !run.is_on(session.level()) { ", which is not this map" } else { "" };
            let text = format!("Ghost: {}, {time} on {}{warning}", run.title, run.ghost.map);
            if raced.is_chosen() {
                notices.show(text)
            } else {
                notices.print(LineKind::Plain, &text)
            }
            (raced.run, targets.raced) = (Some(run), Some(times));
        }
        Some(Err(error)) => {
            notices.error(&error);
            raced.chosen = None;
        }
        None => {}
    }
}

fn advance(
    mut raced: ResMut<RacedGhost>,
    (session, config, activity): (Res<Session>, Res<Config>, Res<State<Activity>>),
    (clock, fixed): (Res<Clock>, Res<Time<Fixed>>),
) {
    // The player is drawn part of a tick behind the clock, and so must the ghost be.
    let lag = f64::from(1.0 - tick_share(&clock, &fixed)) * fixed.timestep().as_secs_f64();
    let race = raced.race_clock(&session).filter(|_| config.cl_ghost && *activity == Activity::Surfing);
    raced.now = race.map(|(run, seconds)| run.at(seconds - lag));
}
