//! The one way by which cvars reach the running simulation.
//!
//! The map's own cvars are applied by the simulation. They are copied to the settings' `Layer::Map` only so that the
//! console and the menu can show them: `Settings::rules` leaves that layer out, so nothing flows back.

use super::session::{LevelChanged, Session};
use crate::client::schedule::FrameSet;
use crate::client::shell::config::Config;
use crate::game::Level;
use crate::settings::{Edit, Layer, RuleChange, Rules, Settings};
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let systems = (apply_rules.in_set(FrameSet::Rules), show_map_cvars.in_set(FrameSet::Plan));
    app.init_resource::<ShownRules>()
        .add_observer(|_: On<LevelChanged>, mut shown: ResMut<ShownRules>| shown.0 = None)
        .add_systems(RunFixedMainLoop, systems.run_if(resource_exists::<Session>));
}

fn apply_rules(mut session: ResMut<Session>, config: Res<Config>) {
    session.attempt.set_rules(config.rules);
}

/// `settings` with the cvars of this map's file, and of no other.
pub(crate) fn with_map_cvars(mut settings: Settings, level: &Level) -> Settings {
    settings.clear(Layer::Map);
    for (name, value) in &level.map().cvars {
        // The level has already warned of those that it cannot use.
        if RuleChange::parse(name, value).is_ok() {
            _ = settings.set(Layer::Map, name, value);
        }
    }
    settings
}

/// The rules in force and the player's own, as they were when the map's layer was last filled.
#[derive(Resource, Default)]
struct ShownRules(Option<[Rules; 2]>);

fn show_map_cvars(session: Res<Session>, mut config: ResMut<Config>, mut shown: ResMut<ShownRules>) {
    let in_force = *session.simulation().rules();
    let now = Some([in_force, config.rules]);
    if shown.0 == now {
        return;
    }
    shown.0 = now;
    let mut layer = with_map_cvars(Settings::default(), session.level());
    for ((cvar, value, _), (_, players_value, _)) in in_force.values().zip(config.rules.values()) {
        // What differs from the player's own rules was set by the map's logic.
        if value != players_value {
            layer.apply(Layer::Map, &Edit::Cvar(cvar.name, value));
        }
    }
    config.adopt(Layer::Map, &layer);
}
