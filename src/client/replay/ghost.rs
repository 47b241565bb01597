//! The ghost that the player races: a run of their choice, or else their best, or else the bot's.

use super::bot::{Bot, BotSet};
use super::ghost_run::{GhostRun, open_replay};
use super::school::is_school;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::camera::Surfer;
use crate::client::play::records::{Records, YOUR_BEST};
use crate::client::play::session::{LevelChanged, MapClosing, Session};
use crate::client::play::targets::{Finish, RacedTimes, Targets};
use crate::client::play::tick::{Clock, tick_share};
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::screen::Activity;
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Result;
use crate::game::Level;
use crate::runs::{Course, format_time};
use bevy::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

pub(super) fn plugin(app: &mut App) {
    let systems = (choose, advance).chain().after(BotSet).before(FrameSet::Camera);
    app.init_resource::<RacedGhost>()
        .add_observer(|_: On<MapClosing>, mut raced: ResMut<RacedGhost>| raced.chosen = None)
        .add_observer(forget_loaded_run)
        .add_systems(Update, systems.in_set(InAMap));
}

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
            (Self::File(path, _), Self::File(other_path, _)) => path == other_path,
            (Self::Loaded(run), Self::Loaded(other_run)) => Arc::ptr_eq(run, other_run),
            _ => false,
        }
    }
}

impl RunSource {
    /// May read a file, so it is for a task.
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
    /// What `run` was, or is being, loaded from.
    source: Option<RunSource>,
    loading: Task,
}

impl RacedGhost {
    /// Races a run, or without one the player's best again.
    pub(crate) fn race(&mut self, source: Option<RunSource>, bot: &mut Bot) {
        self.chosen = source;
        bot.is_chosen = false;
    }

    pub(crate) fn is_chosen(&self) -> bool {
        self.chosen.is_some()
    }

    /// The ghost, and the player's time on the clock that it runs by, while the two race.
    pub(crate) fn race_clock(&self, session: &Session) -> Option<(&Arc<GhostRun>, f64)> {
        let simulation = session.simulation();
        let timer = simulation.timer();
        let run = self.run.as_ref()?;
        if !timer.is_running() || run.ghost.course.track != timer.track {
            return None;
        }
        match run.ghost.course.stage {
            Some(stage) if stage == timer.stage => Some((run, simulation.stage_seconds()?)),
            None if timer.complete => Some((run, simulation.run_seconds())),
            _ => None,
        }
    }

    fn unload(&mut self, targets: &mut Targets) {
        self.run = None;
        self.source = None;
        self.loading = Task::default();
        targets.raced = None;
    }
}

pub(crate) fn race(
    In(file): In<Option<String>>,
    mut raced: ResMut<RacedGhost>,
    mut bot: ResMut<Bot>,
    folder: Res<DataFolder>,
) {
    let source = file.map(|file| RunSource::of_file(file.into(), &folder));
    raced.race(source, &mut bot);
}

/// A run's splits depend on the level's zones, so it is loaded again.
fn forget_loaded_run(_: On<LevelChanged>, mut raced: ResMut<RacedGhost>, mut targets: ResMut<Targets>) {
    raced.unload(&mut targets);
}

fn choose(
    mut raced: ResMut<RacedGhost>,
    mut targets: ResMut<Targets>,
    session: Res<Session>,
    records: Res<Records>,
    bot: Res<Bot>,
    tasks: Res<Tasks>,
) {
    let bots_run = bot.run.clone().map(RunSource::Loaded);
    let wanted = if bot.is_chosen && bots_run.is_some() {
        bots_run
    } else if raced.chosen.is_some() {
        raced.chosen.clone()
    } else if is_school(&session) {
        None
    } else {
        RunSource::of_best(session.course(), &session, &records).or(bots_run)
    };
    if raced.source == wanted {
        return;
    }
    raced.unload(&mut targets);
    raced.source = wanted.clone();
    if let Some(source) = wanted {
        let level = session.level().clone();
        raced.loading = tasks.start(move |_| Ok(load(&source, &level)), take_loaded);
    }
}

fn load(source: &RunSource, level: &Level) -> Result<(Arc<GhostRun>, RacedTimes)> {
    let run = source.load()?;
    let speed_at = |seconds: f64| run.at(seconds).velocity.truncate().length();
    let finish = run.ghost.seconds.map(|seconds| {
        let speed = run.outcome().map_or(speed_at(seconds), |outcome| outcome.speed);
        Finish { seconds, speed }
    });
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
    In(loaded): In<Result<(Arc<GhostRun>, RacedTimes)>>,
    mut raced: ResMut<RacedGhost>,
    mut targets: ResMut<Targets>,
    mut notices: ResMut<Notices>,
    session: Res<Session>,
) {
    let (run, times) = match loaded {
        Ok(loaded) => loaded,
        Err(error) => {
            raced.chosen = None;
            return notices.error(&error);
        }
    };
    let time = run.ghost.seconds.map_or("unfinished".into(), format_time);
    let text = format!("Ghost: {}, {time} on {}", run.title, run.ghost.map);
    if !raced.is_chosen() {
        notices.print(LineKind::Plain, &text);
    } else if run.is_on(session.level()) {
        notices.show(text);
    } else {
        notices.show(format!("{text}, which is not this map"));
    }
    raced.run = Some(run);
    targets.raced = Some(times);
}

fn advance(
    mut raced: ResMut<RacedGhost>,
    session: Res<Session>,
    config: Res<Config>,
    activity: Res<State<Activity>>,
    clock: Res<Clock>,
    fixed: Res<Time<Fixed>>,
) {
    if !config.cl_ghost || *activity != Activity::Surfing {
        raced.now = None;
        return;
    }
    // The player is drawn part of a tick behind the clock, and so must the ghost be.
    let lag = f64::from(1.0 - tick_share(&clock, &fixed)) * fixed.timestep().as_secs_f64();
    raced.now = raced.race_clock(&session).map(|(run, seconds)| run.at(seconds - lag));
}
