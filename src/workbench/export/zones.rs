//! A RON map's zones, as CS:S's triggers.
//!
//! A respawn zone sends a player back to the stage that they are on. To know which that is, each start or stage zone
//! names the player who touches it `at_START`, and the respawn zone has a teleport for each of those names.

use super::Exporter;
use super::entities::PLAYER_AS_LANDMARK;
use super::shapes::{hollow_box, solid_box};
use super::vmf::{Paint, Solid};
use crate::collision::{Bounds, Convex, Vec3};
use crate::map::{Entity, Zone, ZoneKind, key_text, start_name};
use std::collections::BTreeSet;

/// The key that makes a trigger act on players.
const ACTS_ON_PLAYERS: (&str, &str) = ("spawnflags", "1");
/// A flat zone still needs a brush.
const THINNEST_TRIGGER: f32 = 2.0;
/// The depth of the teleport on the sky box's floor.
const SAFETY_NET_DEPTH: f32 = 64.0;
/// A stop box's inside is one unit larger than a standing player on every side.
const STOP_BOX_SIZE: Vec3 = Vec3::new(34.0, 34.0, 64.0);
const STOP_BOX_WALL_THICKNESS: f32 = 8.0;
const STOP_BOX_SPACING: f32 = 128.0;

impl Exporter<'_> {
    pub fn add_zones(&mut self) {
        let map = self.map;
        for zone in &map.zones {
            match zone.kind {
                ZoneKind::Start | ZoneKind::Stage | ZoneKind::End | ZoneKind::Checkpoint => self.add_timer_zone(zone),
                ZoneKind::Teleport => self.add_teleport_zone(zone),
                ZoneKind::Respawn => self.add_respawn_zone(zone),
                kind => {
                    let warning = format!("{} zones are left out: draw them in the server's timer", kind.name());
                    self.warnings.insert(warning);
                }
            }
        }
        self.add_safety_net();
    }

    fn add_timer_zone(&mut self, zone: &Zone) {
        let name = timer_zone_name(zone);
        let mut keys = vec![("targetname", name.as_str()), ACTS_ON_PLAYERS];
        let name_the_player;
        if begins_a_stage(zone) && self.start_names().len() > 1 {
            let start = start_name(zone.kind, zone.track, zone.number);
            name_the_player = format!("!activator,AddOutput,targetname at_{start}");
            keys.push(("OnStartTouch", name_the_player.as_str()));
        }
        self.add_trigger(zone, "trigger_multiple", &keys);
    }

    fn add_teleport_zone(&mut self, zone: &Zone) {
        let name = format!("destination_{}", self.document.entities.len());
        self.add_destination(&name, self.fit.pose.apply(zone.destination.unwrap_or_default()));
        let keys = [("target", name.as_str()), ACTS_ON_PLAYERS, ("landmark", PLAYER_AS_LANDMARK)];
        self.add_trigger(zone, "trigger_teleport", &keys);
    }

    /// Adds a teleport for each stage, which takes only the players whom that stage's zone has named.
    /// On a map with no starts there is one teleport, to the spawn.
    fn add_respawn_zone(&mut self, zone: &Zone) {
        let starts = self.start_names();
        if starts.is_empty() {
            let stop_box = self.stop_box_to("spawn");
            if !self.document.has_entity_named("spawn") {
                self.add_destination("spawn", self.moved_spawn());
            }
            self.add_trigger(zone, "trigger_teleport", &[("target", stop_box.as_str()), ACTS_ON_PLAYERS]);
        }
        for start in &starts {
            let stop_box = self.stop_box_to(start);
            let mut keys = vec![("target", stop_box.as_str()), ACTS_ON_PLAYERS];
            let filter;
            if starts.len() > 1 {
                filter = self.filter_for_players_at(start);
                keys.push(("filtername", filter.as_str()));
            }
            self.add_trigger(zone, "trigger_teleport", &keys);
        }
    }

    /// The name of a filter that passes the players whom the zone of `start` has named. Adds it if it is new.
    fn filter_for_players_at(&mut self, start: &str) -> String {
        let name = format!("is_at_{start}");
        if !self.document.has_entity_named(&name) {
            let player_name = format!("at_{start}");
            let origin = key_text(self.moved_spawn());
            let keys = [
                ("targetname", name.as_str()),
                ("filtername", player_name.as_str()),
                ("Negated", "0"),
                ("origin", origin.as_str()),
            ];
            self.document.add_point_entity(Entity::new("filter_activator_name", &keys));
        }
        name
    }

    /// A player whom no zone has named falls through every filtered teleport. This one, on the sky box's floor,
    /// sends them to the start.
    fn add_safety_net(&mut self) {
        let starts = self.start_names();
        let has_filters = starts.len() > 1 && self.map.zones.iter().any(|zone| zone.kind == ZoneKind::Respawn);
        if !has_filters {
            return;
        }
        let Some(start) = starts.get("start").or(starts.first()) else { return };
        let stop_box = self.stop_box_to(start);
        let mut net = self.fit.sky_box;
        net.max.z = net.min.z + SAFETY_NET_DEPTH;
        self.add_teleport_box(net, &stop_box);
    }

    /// The name to teleport to for a player to arrive at `target` standing still. Adds the stop box if it is new.
    ///
    /// A CS:S teleport keeps the player's speed. Maps take it away by a detour through a stop box: a box that the
    /// player only just fits, whose walls stop them, and which holds a second teleport.
    pub fn stop_box_to(&mut self, target: &str) -> String {
        let name = format!("stop_then_{target}");
        let is_new = self.stop_boxes.insert(name.clone());
        if is_new {
            let inside = self.inside_of_stop_box(self.stop_boxes.len() - 1);
            self.document.world.extend(hollow_box(inside, STOP_BOX_WALL_THICKNESS, Paint::Clip));
            self.add_destination(&name, inside.floor_centre() + Vec3::Z);
            self.add_teleport_box(inside, target);
        }
        name
    }

    /// Stop boxes hang in rows under the sky box's ceiling, starting from one corner.
    fn inside_of_stop_box(&self, index: usize) -> Bounds {
        let sky_box = self.fit.sky_box;
        let boxes_per_row = (sky_box.size().x / STOP_BOX_SPACING) as usize - 1;
        let column = index % boxes_per_row;
        let row = index / boxes_per_row;
        let steps_from_corner = Vec3::new(column as f32, row as f32, 0.0) + 1.0;
        let corner = sky_box.max - steps_from_corner * STOP_BOX_SPACING;
        Bounds::between(corner, corner + STOP_BOX_SIZE)
    }

    /// `origin` is already in its final place.
    fn add_destination(&mut self, name: &str, origin: Vec3) {
        let origin = key_text(origin);
        let destination = Entity::new("info_teleport_destination", &[("targetname", name), ("origin", &origin)]);
        self.document.add_point_entity(destination);
    }

    /// `bounds` are already in their final place.
    fn add_teleport_box(&mut self, bounds: Bounds, target: &str) {
        let teleport = Entity::new("trigger_teleport", &[("target", target), ACTS_ON_PLAYERS]);
        self.document.add_entity(teleport, solid_box(bounds, Paint::Trigger));
    }

    /// Adds a trigger in the shape of a zone.
    fn add_trigger(&mut self, zone: &Zone, class: &str, keys: &[(&str, &str)]) {
        let mut bounds = zone.bounds;
        bounds.max = bounds.max.max(bounds.min + THINNEST_TRIGGER);
        if let Ok(convex) = Convex::from_bounds(bounds)
            && let Some(brush) = self.brush_of_convex(&convex)
        {
            self.document.add_entity(Entity::new(class, keys), vec![Solid { brush, paint: Paint::Trigger }]);
        } else {
            self.warnings.insert(format!("a {} zone is left out: it is outside the sky box", zone.kind.name()));
        }
    }

    /// The names of the destinations at which tracks and stages begin.
    fn start_names(&self) -> BTreeSet<String> {
        let zones = self.map.zones.iter().filter(|zone| begins_a_stage(zone));
        zones.map(|zone| start_name(zone.kind, zone.track, zone.number)).collect()
    }
}

fn begins_a_stage(zone: &Zone) -> bool {
    matches!(zone.kind, ZoneKind::Start | ZoneKind::Stage)
}

/// The name that servers' timers look for, such as `mod_zone_bonus_1_start`.
fn timer_zone_name(zone: &Zone) -> String {
    let track = if zone.track.is_main() { String::new() } else { format!("bonus_{}_", zone.track) };
    let kind = zone.kind.name();
    let number = zone.number;
    match zone.kind {
        ZoneKind::Start | ZoneKind::End => format!("mod_zone_{track}{kind}"),
        // bhoptimer finds a stage's number after `checkpoint`, and refuses a name without that word.
        // The surf timer looks for `stage` first.
        ZoneKind::Stage => format!("mod_zone_{track}checkpoint_{number}_stage_{number}"),
        _ => format!("mod_zone_{track}{kind}_{number}"),
    }
}
