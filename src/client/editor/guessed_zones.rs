//! For a map with no timer: zones guessed from its triggers' names, which the player may confirm in the editor.

use crate::client::play::session::{LevelChanged, Session};
use crate::collision::{Bounds, EntityId};
use crate::game::Level;
use crate::map::{Format, Track, Zone, ZoneKind, guess_zones};
use bevy::prelude::*;

/// How long after the map has started the HUD says what to do.
const ADVICE_SECONDS: f32 = 15.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GuessedZones>().add_observer(guess);
}

#[derive(Resource, Default)]
pub(crate) struct GuessedZones {
    /// Empty for a map that has a timer, or whose triggers' names suggest none.
    pub zones: Vec<Zone>,
    lacks_timer: bool,
}

impl GuessedZones {
    pub fn advice(&self, session: &Session) -> Option<String> {
        let simulation = session.simulation();
        let seconds = simulation.tick() as f32 * simulation.rules().movement.tick_interval;
        if !self.lacks_timer || seconds >= ADVICE_SECONDS {
            return None;
        }
        let advice = if self.zones.is_empty() {
            "This map has no timer yet. To time it, press Esc, open Zones, and mark a start and an end."
        } else {
            "This map has no timer yet, but its triggers suggest zones. Press Esc and open Zones to confirm them."
        };
        Some(advice.to_owned())
    }
}

fn guess(_: On<LevelChanged>, mut guessed: ResMut<GuessedZones>, session: Res<Session>) {
    let level = session.level();
    // A RON map's author writes its zones in its file.
    let lacks_timer = level.map().format != Format::Ron && !level.has_zone(ZoneKind::Start, Track::MAIN);
    let zones = if lacks_timer { guess_zones(&level.map().entities) } else { Vec::new() };
    let zones = zones.into_iter().filter_map(|zone| with_its_triggers_bounds(zone, level)).collect();
    *guessed = GuessedZones { zones, lacks_timer };
}

/// The zone with bounds that enclose the triggers which it names. `None` if it names none.
fn with_its_triggers_bounds(zone: Zone, level: &Level) -> Option<Zone> {
    let is_target =
        |entity: EntityId| zone.target.iter().any(|target| target.names(&level.map().entities[entity.index()]));
    let parts = level.world().parts().iter().filter(|part| part.entity.is_some_and(is_target));
    let bounds = parts.map(|part| part.shape.bounds()).reduce(Bounds::union)?;
    Some(Zone { bounds, ..zone })
}
