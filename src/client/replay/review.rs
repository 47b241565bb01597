//! The review of a run: where it lost time to another, with a way to watch or practise each place.

use super::ghost::{RacedGhost, RunSource};
use super::ghost_run::GhostRun;
use super::playback::Playback;
use super::school::is_school;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::play::positions::PracticeFile;
use crate::client::play::practice::Teleporter;
use crate::client::play::recent::RunEnded;
use crate::client::play::session::{MapOpened, Relocated, Session};
use crate::client::schedule::AfterTick;
use crate::client::shell::commands::Order;
use crate::client::shell::config::Config;
use crate::files::Result;
use crate::game::Event;
use crate::runs::{Comparison, compare};
use crate::settings::Action;
use bevy::prelude::*;
use std::sync::Arc;

/// The finish's own banner is seen for this long before the page opens.
const SECONDS_BEFORE_OPENING: f32 = 1.5;
/// Watching or practising a place begins this long before it.
const LEAD_SECONDS: f64 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Review>()
        .add_observer(compare_runs)
        .add_observer(review_ended_run)
        .add_observer(|_: On<MapOpened>, mut review: ResMut<Review>| *review = default())
        .add_systems(FixedUpdate, open_after_the_finish.in_set(AfterTick))
        .add_observer(|_: On<Relocated>, mut review: ResMut<Review>| review.opens_in = None);
}

#[derive(Resource, Default)]
pub struct Review {
    pub reviewed: Option<Reviewed>,
    comparing: Task,
    /// The seconds of game time until the page opens by itself.
    opens_in: Option<f32>,
}

pub struct Reviewed {
    pub mine: Playback,
    pub against: Option<Against>,
}

/// The run that the reviewed one is measured against.
#[derive(Clone)]
pub struct Against {
    pub theirs: Arc<GhostRun>,
    /// How the two compare, or why they do not.
    pub comparison: Result<Comparison>,
}

/// Reviews one run against another in the background. `Page::Review` shows the result.
#[derive(Event)]
pub(crate) struct CompareRuns {
    pub mine: RunSource,
    pub theirs: Option<RunSource>,
}

impl Review {
    pub(crate) fn is_working(&self) -> bool {
        self.comparing.is_running()
    }
}

fn compare_runs(runs: On<CompareRuns>, mut review: ResMut<Review>, session: Res<Session>, tasks: Res<Tasks>) {
    let mine = runs.mine.clone();
    let theirs = runs.theirs.clone();
    let level = session.level().clone();
    let work = move |_: &_| {
        let mine = mine.load()?;
        let mut against = None;
        if let Some(theirs) = theirs {
            let theirs = theirs.load()?;
            let comparison = compare(&mine.ghost, &theirs.ghost, Some(&level));
            against = Some(Against { theirs, comparison });
        }
        Ok(Reviewed { mine: Playback::new(mine, &level), against })
    };
    review.reviewed = None;
    review.comparing = tasks.start(work, take_review);
}

fn take_review(In(reviewed): In<Reviewed>, mut review: ResMut<Review>) {
    review.reviewed = Some(reviewed);
}

/// The time from which to watch or practise a place of a run: a little earlier, but not from before a teleport.
pub(crate) fn lead_up_to(run: &GhostRun, seconds: f64) -> f64 {
    let from = run.frame_at(seconds - LEAD_SECONDS) as usize;
    let to = run.frame_at(seconds).ceil() as usize;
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
        let start = lead_up_to(&mine.run, seconds);
        let position = mine.position_at(start, player.session.level(), config.rules);
        file.practise(position, &mut player);
    }
}

/// A new best becomes the ghost only in a later frame, so the one that was raced is still there.
fn review_ended_run(ended: On<RunEnded>, raced: Res<RacedGhost>, mut commands: Commands) {
    let mine = GhostRun::of(ended.0.clone(), "Your last run");
    let theirs = raced.run.clone().filter(|theirs| theirs.ghost.course == mine.ghost.course);
    commands.trigger(CompareRuns { mine: RunSource::Loaded(mine), theirs: theirs.map(RunSource::Loaded) });
}

fn open_after_the_finish(
    mut review: ResMut<Review>,
    session: Res<Session>,
    config: Res<Config>,
    mut orders: MessageWriter<Order>,
) {
    let simulation = session.simulation();
    let finish = simulation.events().iter().find(|event| matches!(event, Event::Finish { .. }));
    if let Some(&Event::Finish { complete, .. }) = finish {
        let is_wanted = is_school(&session) || (complete && config.cl_review && !session.is_practice());
        review.opens_in = if is_wanted { Some(SECONDS_BEFORE_OPENING) } else { None };
    }
    // Some maps lead from the end straight into the next run.
    if simulation.timer().is_running() {
        review.opens_in = None;
    }
    let Some(seconds_left) = &mut review.opens_in else { return };
    *seconds_left -= simulation.rules().movement.tick_interval;
    if *seconds_left <= 0.0 {
        review.opens_in = None;
        orders.write(Order(if is_school(&session) { Action::Graduate } else { Action::OpenReview }));
    }
}
