//! The review of a run: where it lost time to another, with a way to watch or practise each place.

use super::ghost::{GhostSet, RacedGhost, RunSource};
use super::ghost_run::GhostRun;
use super::playback::Playback;
use crate::client::platform::background::Job;
use crate::client::play::positions::PracticeFile;
use crate::client::play::practice::Teleporter;
use crate::client::play::recent::RunEnded;
use crate::client::play::session::{Relocated, Session};
use crate::client::schedule::{AfterTick, InAMap};
use crate::client::shell::commands::Order;
use crate::client::shell::config::Config;
use crate::client::shell::notices::Notices;
use crate::files::Result;
use crate::game::{Event, Level};
use crate::runs::{Comparison, compare};
use crate::settings::Action;
use bevy::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

/// The finish's own banner is seen for this long before the page opens.
const SECONDS_BEFORE_OPENING: f32 = 1.5;
/// Watching or practising a place begins this long before it.
const LEAD_SECONDS: f64 = 1.5;

pub(super) fn plugin(app: &mut App) {
    // A new best becomes the ghost, so the one that was raced is taken first.
    let systems = (review_ended_run.before(GhostSet), take_result).in_set(InAMap);
    app.init_resource::<Review>()
        .add_systems(Update, systems)
        .add_systems(FixedUpdate, open_after_the_finish.in_set(AfterTick))
        .add_observer(|_: On<Relocated>, mut review: ResMut<Review>| review.opens_in = None);
}

#[derive(Resource, Default)]
pub struct Review {
    pub reviewed: Option<Reviewed>,
    working: Job<Reviewed>,
    /// The seconds of game time until the page opens by itself.
    opens_in: Option<f32>,
}

pub struct Reviewed {
    pub mine: Playback,
    pub against: Option<Against>,
}

/// The other run, and how the two compare or why they do not.
pub type Against = (Arc<GhostRun>, Result<Comparison>);

impl Review {
    /// Reviews one run against another in the background. `Page::Review` shows the result.
    pub(crate) fn compare(&mut self, mine: RunSource, theirs: Option<RunSource>, level: &Arc<Level>) {
        let level = level.clone();
        self.reviewed = None;
        self.working = Job::start(move || {
            let (mine, theirs) = (mine.load()?, theirs.as_ref().map(RunSource::load).transpose()?);
            let comparison = theirs.as_ref().map(|theirs| compare(&mine.ghost, &theirs.ghost, Some(&level)));
            Ok(Reviewed { mine: Playback::new(mine, &level), against: theirs.zip(comparison) })
        });
    }

    pub(crate) fn is_working(&self) -> bool {
        self.working.is_running()
    }
}

/// The time from which to watch or practise a place of a run: a little earlier, but not from before a teleport.
pub(crate) fn lead_up_to(run: &GhostRun, seconds: f64) -> f64 {
    let (from, to) = (run.frame_at(seconds - LEAD_SECONDS) as usize, run.frame_at(seconds).ceil() as usize);
    let frames = &run.ghost.frames;
    let arrival = (from + 1..=to).rfind(|&frame| frames[frame - 1].teleports_to(&frames[frame]));
    run.seconds_at(arrival.unwrap_or(from) as f64)
}

/// Puts the player where their reviewed run was just before a time on its clock.
pub(crate) fn practise_place(
    In(seconds): In<f64>,
    mut review: ResMut<Review>,
    mut player: Teleporter,
    file: PracticeFile,
    config: Res<Config>,
) {
    if let Some(Reviewed { mine, .. }) = &mut review.reviewed {
        let position = mine.position_at(lead_up_to(&mine.run, seconds), player.session.level(), config.rules);
        file.practise(position, &mut player);
    }
}

fn review_ended_run(
    mut ended: MessageReader<RunEnded>,
    mut review: ResMut<Review>,
    raced: Res<RacedGhost>,
    session: Res<Session>,
) {
    let Some(RunEnded(replay)) = ended.read().last() else { return };
    let mine = GhostRun::of(replay.clone(), "Your last run");
    let theirs = raced.run.clone().filter(|theirs| theirs.ghost.course == mine.ghost.course);
    review.compare(RunSource::Loaded(mine), theirs.map(RunSource::Loaded), session.level());
}

fn take_result(
    mut review: ResMut<Review>,
    mut notices: ResMut<Notices>,
    session: Res<Session>,
    mut map: Local<PathBuf>,
) {
    if *map != session.source {
        (*review, *map) = (default(), session.source.clone());
    }
    match review.working.take() {
        Some(Ok(reviewed)) => review.reviewed = Some(reviewed),
        Some(Err(error)) => notices.error(&error),
        None => {}
    }
}

fn open_after_the_finish(
    mut review: ResMut<Review>,
    session: Res<Session>,
    config: Res<Config>,
    mut orders: MessageWriter<Order>,
) {
    let simulation = session.simulation();
    if simulation.events().iter().any(|event| matches!(event, Event::Finish { complete: true, .. })) {
        review.opens_in = (config.cl_review && !session.is_practice()).then_some(SECONDS_BEFORE_OPENING);
    }
    // Some maps lead from the end straight into the next run.
    let seconds_left = review.opens_in.filter(|_| !simulation.timer().is_running());
    review.opens_in = seconds_left.map(|seconds| seconds - simulation.rules().movement.tick_interval);
    if review.opens_in.take_if(|seconds| *seconds <= 0.0).is_some() {
        orders.write(Order(Action::OpenReview));
    }
}
