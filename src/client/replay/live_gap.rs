//! How far the player is behind the ghost, or ahead of it, at the place where they are now.

use super::ghost::RacedGhost;
use super::ghost_run::GhostRun;
use crate::client::play::session::{Relocated, Session};
use crate::client::schedule::AfterTick;
use crate::runs::Pace;
use bevy::prelude::*;
use std::sync::Arc;

/// The time over which the gap's growth is averaged, so that its colour does not flicker.
const TREND_SECONDS: f64 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LiveGap>().add_systems(FixedUpdate, measure.in_set(AfterTick)).add_observer(reset);
}

#[derive(Resource, Default)]
pub struct LiveGap {
    /// Above 0 while the player is behind. `None` with no race on, and far from the ghost's line.
    pub seconds: Option<f64>,
    /// The seconds that are being lost each second.
    pub trend: f64,
    /// The raced run, and where along its line the player was last found.
    followed: Option<(Arc<GhostRun>, Pace)>,
}

fn reset(_: On<Relocated>, mut gap: ResMut<LiveGap>) {
    gap.seconds = None;
    gap.trend = 0.0;
}

fn measure(mut gap: ResMut<LiveGap>, raced: Res<RacedGhost>, session: Res<Session>) {
    let before = gap.seconds.take();
    let Some((run, seconds)) = raced.race_clock(&session) else { return };
    if gap.followed.as_ref().is_some_and(|(followed, _)| !Arc::ptr_eq(followed, run)) {
        gap.followed = None;
    }
    let (_, pace) = gap.followed.get_or_insert_with(|| (run.clone(), Pace::new(&run.ghost)));
    gap.seconds = pace.gap(session.simulation().player().origin, seconds);
    let interval = f64::from(session.simulation().rules().movement.tick_interval);
    let growth = match (before, gap.seconds) {
        (Some(before), Some(now)) => ((now - before) / interval).clamp(-1.0, 1.0),
        _ => 0.0,
    };
    gap.trend += (growth - gap.trend) * (interval / TREND_SECONDS).min(1.0);
}
