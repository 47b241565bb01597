//! Shows the cvars that the open map has set as a layer of the settings, so that the console and menu can name it.

use super::Stage;
use super::config::Config;
use super::session::Session;
use crate::settings::{Edit, Layer, RuleChange, Rules, Settings};
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        RunFixedMainLoop,
        mirror
            .after(Stage::Plan)
            .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop)
            .run_if(resource_exists::<Session>),
    );
}

fn mirror(session: Res<Session>, mut config: ResMut<Config>, mut mirrored: Local<Option<(u32, Rules, Rules)>>) {
    let in_force = *session.simulation().rules();
    let now = Some((session.serial, in_force, config.rules));
    if std::mem::replace(&mut *mirrored, now) == now {
        return;
    }
    let mut layer = Settings::default();
    for (name, value) in &session.level().map().cvars {
        // The level has already warned of those that it cannot use.
        _ = RuleChange::parse(name, value).and_then(|_| layer.set(Layer::Map, name, value));
    }
    // What differs from the player's own rules was set by the map's logic.
    for ((cvar, value, _), _) in
        in_force.values().zip(config.rules.values()).filter(|(ours, theirs)| ours.1 != theirs.1)
    {
        layer.apply(Layer::Map, &Edit::Cvar(cvar.name, value));
    }
    config.adopt(Layer::Map, &layer);
}
