//! The game that is drawn: the player's own, or that of the replay which they watch.

use super::viewer::Viewer;
use crate::client::play::session::Session;
use crate::client::play::tick::{Clock, tick_share};
use crate::game::Simulation;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

#[derive(SystemParam)]
pub(crate) struct OnScreen<'w> {
    session: Res<'w, Session>,
    viewer: Option<Res<'w, Viewer>>,
    clock: Res<'w, Clock>,
    fixed: Res<'w, Time<Fixed>>,
}

impl OnScreen<'_> {
    /// The game after the tick that this frame leads up to. A replay that cannot be simulated is shown in the player's.
    pub fn simulation(&self) -> &Simulation {
        let watched = self.viewer.as_ref().and_then(|viewer| viewer.playback.moment());
        watched.map_or(self.session.simulation(), |moment| &moment.simulation)
    }

    /// How far this frame is from the tick before to that one, from 0 to 1.
    pub fn tick_share(&self) -> f32 {
        match &self.viewer {
            Some(viewer) => viewer.tick_share(),
            None => tick_share(&self.clock, &self.fixed),
        }
    }
}
