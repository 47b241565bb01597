//! The ghost that the player races: a replay of their choice, or else their best, or else the map's own.

use super::ghost_run::GhostRun;
use crate::client::platform::background::Job;
use crate::client::play::camera::Surfer;
use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::play::tick::{Clock, tick_share};
use crate::client::schedule::FrameSet;
use crate::client::screen::Activity;
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use crate::files::Result;
use crate::game::Level;
use crate::runs::{Course, Ghost, format_time, shipped_replay};
use bevy::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

pub(super) fn plugin(app: &mut App) {
    let systems = (choose, advance).chain().before(FrameSet::Camera);
    app.init_resource::<RacedGhost>().add_systems(Update, systems.run_if(resource_exists::<Session>));
}

#[derive(Clone, PartialEq)]
enum Source {
    Chosen(PathBuf),
    Best(PathBuf),
    Shipped { track: u32 },
}

#[derive(Resource, Default)]
pub struct RacedGhost {
    pub run: Option<Arc<GhostRun>>,
    /// Where the ghost is this frame, if it is to be seen.
    pub(crate) now: Option<Surfer>,
    chosen: Option<PathBuf>,
    /// What the run was, or is being, loaded from, and for which level.
    source: Option<(u32, Source)>,
    /// What the choice depended on, so that it is made again only when one of them changes.
    chosen_for: Option<(u32, Course, usize, crate::runs::RecordKey)>,
    loading: Job<Option<Arc<GhostRun>>>,
}

impl RacedGhost {
    /// Races a replay file, or without one the player's best again.
    pub(crate) fn choose_file(&mut self, file: Option<PathBuf>) {
        (self.chosen, self.chosen_for) = (file, None);
    }
}

pub(crate) fn race(In(file): In<Option<String>>, mut raced: ResMut<RacedGhost>) {
    raced.choose_file(file.map(PathBuf::from));
}

fn load(source: &Source, level: &Level) -> Result<Option<Arc<GhostRun>>> {
    Ok(match source {
        Source::Chosen(path) => {
            Some(GhostRun::new(Ghost::load(path)?, &path.file_stem().unwrap_or_default().to_string_lossy()))
        }
        Source::Best(path) => Some(GhostRun::new(Ghost::load(path)?, "Your best")),
        Source::Shipped { track } => {
            shipped_replay(level, *track).map(|replay| GhostRun::new(replay.ghost(), "The bot"))
        }
    })
}

fn choose(mut raced: ResMut<RacedGhost>, session: Res<Session>, records: Res<Records>, mut notices: ResMut<Notices>) {
    let (timer, key) = (session.simulation().timer(), session.attempt.key());
    // A run that began at a later stage races that stage's best.
    let course = Course { track: timer.track, stage: (!timer.complete).then_some(timer.stage) };
    let count = records.store.all().len();
    let is_current =
        |(load, of, known, under): &_| (*load, *of, *known, under) == (session.load_number, course, count, key);
    if !raced.chosen_for.as_ref().is_some_and(is_current) {
        raced.chosen_for = Some((session.load_number, course, count, key.clone()));
        let best = records.store.best(key, course).and_then(|best| best.replay.clone()).map(Source::Best);
        let source =
            raced.chosen.clone().map(Source::Chosen).or(best).unwrap_or(Source::Shipped { track: course.track });
        if raced.source.replace((session.load_number, source.clone())) != Some((session.load_number, source.clone())) {
            let level = session.level().clone();
            (raced.run, raced.loading) = (None, Job::start(move || load(&source, &level)));
        }
    }
    match raced.loading.take() {
        Some(Ok(run)) => {
            if let Some(run) = &run {
                let time = run.ghost.seconds.map(format_time).unwrap_or_default();
                let is_elsewhere = raced.chosen.is_some() && !run.is_on(session.level());
                let warning = if is_elsewhere { ", which is not this map" } else { "" };
                let text = format!("Ghost: {}, {time} on {}{warning}", run.title, run.ghost.map);
                if raced.chosen.is_some() { notices.show(text) } else { notices.print(LineKind::Plain, &text) }
            }
            raced.run = run;
        }
        Some(Err(error)) => {
            notices.error(&error);
            if raced.chosen.take().is_some() {
                raced.chosen_for = None;
            }
        }
        None => {}
    }
}

fn advance(
    mut raced: ResMut<RacedGhost>,
    (session, config, activity): (Res<Session>, Res<Config>, Res<State<Activity>>),
    (clock, fixed): (Res<Clock>, Res<Time<Fixed>>),
) {
    let simulation = session.simulation();
    let timer = simulation.timer();
    let is_racing = config.cl_ghost && *activity == Activity::Surfing && timer.is_running();
    raced.now = raced.run.as_ref().filter(|run| is_racing && run.ghost.course.track == timer.track).and_then(|run| {
        let seconds = match run.ghost.course.stage {
            Some(stage) => simulation.stage_seconds().filter(|_| stage == timer.stage)?,
            None => Some(simulation.run_seconds()).filter(|_| timer.complete)?,
        };
        // The player is drawn part of a tick behind the clock, and so must the ghost be.
        Some(run.at(seconds - f64::from(1.0 - tick_share(&clock, &fixed)) * fixed.timestep().as_secs_f64()))
    });
}
