//! Keeps one slip of a finger from ending a long run: the key must be pressed twice.

use super::session::{Relocated, Session};
use crate::client::shell::config::Config;
use bevy::prelude::*;

/// The second press must come within this much of the run's time.
const SECONDS_TO_CONFIRM: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RestartGuard>()
        .add_observer(|_: On<Relocated>, mut guard: ResMut<RestartGuard>| *guard = default());
}

#[derive(Resource, Default)]
pub(crate) struct RestartGuard {
    /// The run's clock at the first press.
    pressed_at: Option<f64>,
}

impl RestartGuard {
    /// Lets the next order through, for a choice that cannot be a slip, such as a button of the menu.
    pub fn confirm(&mut self, session: &Session) {
        self.pressed_at = Some(session.simulation().run_seconds());
    }

    /// Whether an order may end the run. If not, it counts as the first press.
    pub fn allows(&mut self, session: &Session, config: &Config) -> bool {
        let now = session.simulation().run_seconds();
        let guarded_from = f64::from(config.cl_restart_guard);
        let is_long = guarded_from > 0.0 && now >= guarded_from;
        let is_guarded = session.simulation().timer().is_running() && !session.is_practice() && is_long;
        if !is_guarded {
            return true;
        }
        let earlier_press = self.pressed_at;
        self.pressed_at = Some(now);
        earlier_press.is_some_and(|earlier| (0.0..=SECONDS_TO_CONFIRM).contains(&(now - earlier)))
    }
}
