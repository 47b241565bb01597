//! The ghost that the player races: a replay of their choice, or else their best, or else the map's own.

use super::Stage;
use super::background::Job;
use super::camera::{Subject, tick_share};
use super::config::{Config, Order};
use super::notices::{Notices, Tone};
use super::records::Standings;
use super::session::Session;
use super::tick::Clock;
use super::viewer::Viewer;
use crate::files::Result;
use crate::game::Level;
use crate::runs::{Course, Ghost, format_time, shipped_replay};
use crate::settings::Action;
use bevy::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

/// A longer run's line keeps only some of its ticks.
const MOST_LINE_POINTS: usize = 10_000;

pub(super) fn plugin(app: &mut App) {
    let systems = (follow_orders, choose, advance).chain().before(Stage::Camera);
    app.init_resource::<Rival>().add_systems(Update, systems.run_if(resource_exists::<Session>));
}

/// A ghost made ready to show.
pub struct Route {
    pub ghost: Ghost,
    /// Whose it is.
    pub(super) title: String,
    /// Points with their speed, in stretches between teleports.
    pub(super) line: Vec<Vec<(Vec3, f32)>>,
}

impl Route {
    pub(super) fn new(ghost: Ghost, title: &str) -> Arc<Self> {
        let run = ghost.frames.get(ghost.clock_start as usize..).unwrap_or_default();
        let every = run.len().div_ceil(MOST_LINE_POINTS).max(1);
        let stretches = run.chunk_by(|frame, next| !frame.teleports_to(next)).map(|frames| {
            let speed = |pair: &[crate::runs::Frame]| {
                (pair[1].origin - pair[0].origin).truncate().length() / ghost.tick_interval as f32
            };
            frames.windows(2).step_by(every).map(|pair| (pair[1].origin, speed(pair))).collect()
        });
        Arc::new(Self { line: stretches.collect(), title: title.to_owned(), ghost })
    }

    pub(super) fn is_on(&self, level: &Level) -> bool {
        level.map().name.eq_ignore_ascii_case(&self.ghost.map)
    }

    pub(super) fn at(&self, seconds: f64) -> Subject {
        let (frame, velocity) = self.ghost.at(seconds);
        let (origin, eye_height, view, buttons) = (frame.origin, frame.eye_height, frame.view, frame.buttons);
        Subject { origin, eye_height, view, velocity, buttons, is_moving: true }
    }
}

#[derive(Clone, PartialEq)]
enum Source {
    Chosen(PathBuf),
    Best(PathBuf),
    Shipped { track: u32 },
}

#[derive(Resource, Default)]
pub struct Rival {
    pub route: Option<Arc<Route>>,
    /// Where the ghost is this frame, if it is to be seen.
    pub(super) now: Option<Subject>,
    chosen: Option<PathBuf>,
    /// What the route was, or is being, loaded from, and for which level.
    source: Option<(u32, Source)>,
    /// What the choice depended on, so that it is made again only when one of them changes.
    grounds: Option<(u32, Course, usize, crate::runs::RecordKey)>,
    loading: Job<Option<Arc<Route>>>,
}

fn follow_orders(mut orders: MessageReader<Order>, mut rival: ResMut<Rival>) {
    for order in orders.read() {
        match &**order {
            Action::Race(file) => (rival.chosen, rival.grounds) = (file.as_ref().map(PathBuf::from), None),
            Action::Map(_) => rival.chosen = None,
            _ => {}
        }
    }
}

fn load(source: &Source, level: &Level) -> Result<Option<Arc<Route>>> {
    Ok(match source {
        Source::Chosen(path) => {
            Some(Route::new(Ghost::load(path)?, &path.file_stem().unwrap_or_default().to_string_lossy()))
        }
        Source::Best(path) => Some(Route::new(Ghost::load(path)?, "Your best")),
        Source::Shipped { track } => shipped_replay(level, *track).map(|replay| Route::new(replay.ghost(), "The bot")),
    })
}

fn choose(mut rival: ResMut<Rival>, session: Res<Session>, standings: Res<Standings>, mut notices: ResMut<Notices>) {
    let (timer, key) = (session.simulation().timer(), session.attempt.key());
    // A run that began at a later stage races that stage's best.
    let course = Course { track: timer.track, stage: (!timer.complete).then_some(timer.stage) };
    let count = standings.store.all().len();
    let is_current =
        |(serial, of, records, under): &_| (*serial, *of, *records, under) == (session.serial, course, count, key);
    if !rival.grounds.as_ref().is_some_and(is_current) {
        rival.grounds = Some((session.serial, course, count, key.clone()));
        let best = standings.store.best(key, course).and_then(|best| best.replay.clone()).map(Source::Best);
        let source =
            rival.chosen.clone().map(Source::Chosen).or(best).unwrap_or(Source::Shipped { track: course.track });
        if rival.source.replace((session.serial, source.clone())) != Some((session.serial, source.clone())) {
            let level = session.level().clone();
            (rival.route, rival.loading) = (None, Job::start(move || load(&source, &level)));
        }
    }
    match rival.loading.take() {
        Some(Ok(route)) => {
            if let Some(route) = &route {
                let time = route.ghost.seconds.map(format_time).unwrap_or_default();
                let is_astray = rival.chosen.is_some() && !route.is_on(session.level());
                let warning = if is_astray { ", which is not this map" } else { "" };
                let text = format!("Ghost: {}, {time} on {}{warning}", route.title, route.ghost.map);
                if rival.chosen.is_some() { notices.show(text) } else { notices.print(Tone::Plain, &text) }
            }
            rival.route = route;
        }
        Some(Err(error)) => {
            notices.error(&error);
            if rival.chosen.take().is_some() {
                rival.grounds = None;
            }
        }
        None => {}
    }
}

fn advance(
    mut rival: ResMut<Rival>,
    (session, config, viewer): (Res<Session>, Res<Config>, Option<Res<Viewer>>),
    (clock, fixed): (Res<Clock>, Res<Time<Fixed>>),
) {
    let simulation = session.simulation();
    let timer = simulation.timer();
    let is_racing = config.cl_ghost && viewer.is_none() && timer.is_running();
    rival.now =
        rival.route.as_ref().filter(|route| is_racing && route.ghost.course.track == timer.track).and_then(|route| {
            let seconds = match route.ghost.course.stage {
                Some(stage) => simulation.stage_seconds().filter(|_| stage == timer.stage)?,
                None => Some(simulation.run_seconds()).filter(|_| timer.complete)?,
            };
            // The player is drawn part of a tick behind the clock, and so must the ghost be.
            Some(route.at(seconds - f64::from(1.0 - tick_share(&clock, &fixed)) * fixed.timestep().as_secs_f64()))
        });
}
