//! A RON map's entities, as entities that CS:S has, and those that every CS:S map needs.

use super::Exporter;
use super::vmf::{Solid, is_output};
use crate::collision::{EntityId, Vec3};
use crate::map::{Entity, key_text};
use std::collections::BTreeMap;

/// Keys that hold a direction as angles.
const DIRECTION_KEYS: [&str; 4] = ["angles", "pushdir", "movedir", "launchdirection"];
/// Keys that are not copied. The origin is written anew, and the others mean nothing to CS:S.
const DROPPED_KEYS: [&str; 3] = ["hammerid", "origin", "stop"];
/// Classes that Wishdir runs and CS:S lacks, by how they begin.
const NOT_IN_CSS: [&str; 4] =
    ["trigger_momentum_", "trigger_catapult", "linked_portal_door", "trigger_teleport_relative"];
/// The cvars of Wishdir's that a CS:S server has too.
const CVARS_OF_CSS: [&str; 10] = [
    "sv_accelerate",
    "sv_airaccelerate",
    "sv_bounce",
    "sv_enablebunnyhopping",
    "sv_friction",
    "sv_gravity",
    "sv_maxspeed",
    "sv_maxvelocity",
    "sv_stepsize",
    "sv_stopspeed",
];
/// The keys that a `game_text` gets if the map does not give them.
const GAME_TEXT_DEFAULTS: [(&str, &str); 5] =
    [("x", "-1"), ("y", "0.7"), ("color", "255 255 255"), ("holdtime", "1.5"), ("channel", "1")];
/// The spawnflag of a teleport that leaves the view alone. In CS:S it also shuts out players who are not in a vehicle.
const KEEPS_THE_VIEW: u32 = 32;
/// A teleport with this landmark leaves the view alone, and puts the player right on its target.
pub const PLAYER_AS_LANDMARK: &str = "!activator";

impl Exporter<'_> {
    /// Adds the map's own entities. `solids_by_entity` has their brushes, by the entity's index in the map.
    pub fn add_entities(&mut self, mut solids_by_entity: BTreeMap<EntityId, Vec<Solid>>) {
        let map = self.map;
        for (index, source) in EntityId::enumerate(&map.entities) {
            if source.class == "worldspawn" {
                continue;
            }
            let solids = solids_by_entity.remove(&index).unwrap_or_default();
            let mut entity = self.moved_entity(source, &solids);
            self.adapt_to_css(&mut entity, source);
            let is_empty_trigger = entity.class.starts_with("trigger_") && solids.is_empty();
            if !is_empty_trigger {
                self.document.add_entity(entity, solids);
            }
        }
    }

    pub fn add_sunlight(&mut self) {
        let origin = key_text(self.moved_spawn());
        let keys = [
            ("pitch", "-60"),
            ("_light", "255 244 220 300"),
            ("_ambient", "170 190 220 160"),
            ("origin", origin.as_str()),
        ];
        self.document.add_point_entity(Entity::new("light_environment", &keys));
    }

    /// Has the server set the map's cvars as the map starts.
    pub fn add_cvars(&mut self) {
        if self.map.cvars.is_empty() {
            return;
        }
        let origin = key_text(self.moved_spawn());
        let mut on_start = Entity::new("logic_auto", &[("origin", &origin)]);
        for (name, value) in &self.map.cvars {
            add_key(&mut on_start, "OnMapSpawn", &format!("server,Command,{name} {value}"));
        }
        self.document.add_point_entity(on_start);
        let server = Entity::new("point_servercommand", &[("targetname", "server"), ("origin", &origin)]);
        self.document.add_point_entity(server);
    }

    /// Warns of each cvar that the map sets, at its start or by an output, and that CS:S lacks.
    pub fn warn_of_own_cvars(&mut self) {
        let at_start = self.map.cvars.iter().map(|(name, _)| name.clone());
        let by_outputs = self.level.scripted_changes().map(|change| change.name().to_owned());
        for name in at_start.chain(by_outputs) {
            if !is_one_of(&name, &CVARS_OF_CSS) {
                self.warnings.insert(format!("`{name}` is written as it is, but CS:S has no such cvar"));
            }
        }
    }

    /// A copy of an entity, with its keys as they must read once the map has been moved and turned.
    fn moved_entity(&self, source: &Entity, solids: &[Solid]) -> Entity {
        let mut entity = Entity { class: source.class.clone(), keys: Vec::new() };
        for (key, value) in &source.keys {
            // The compiler would turn a brush entity's brushes by its angles, and these are already turned.
            let would_turn_brushes = key.eq_ignore_ascii_case("angles") && !solids.is_empty();
            if !would_turn_brushes && !is_one_of(key, &DROPPED_KEYS) {
                add_key(&mut entity, key, &self.moved_value(source, key, value));
            }
        }
        add_key(&mut entity, "origin", &key_text(self.moved_origin(source, solids)));
        entity
    }

    /// The compiler looks for leaks from every entity's origin, so each must be inside the sky box.
    fn moved_origin(&self, source: &Entity, solids: &[Solid]) -> Vec3 {
        if source.get("origin").is_some() {
            let origin = self.fit.pose.apply(source.origin());
            if self.fit.sky_box.contains(origin) {
                return origin;
            }
        }
        match solids.first() {
            Some(solid) => solid.brush.centre(),
            None => self.moved_spawn(),
        }
    }

    fn moved_value(&self, source: &Entity, key: &str, value: &str) -> String {
        if is_one_of(key, &DIRECTION_KEYS) {
            key_text(source.vector(key) + Vec3::Y * self.fit.yaw)
        } else if is_output(key, value) {
            let fields: Vec<String> = value.split(',').map(|field| self.moved_output_field(field)).collect();
            fields.join(",")
        } else {
            value.to_owned()
        }
    }

    /// Turns or moves the vector in a parameter of `AddOutput`, such as `basevelocity 0 500 0`.
    fn moved_output_field(&self, field: &str) -> String {
        let (name, numbers) = field.split_once(' ').unwrap_or_default();
        // The numbers are read as a key of an entity, so that they mean what they mean to the game.
        let vector = Entity::new("", &[("vector", numbers)]).vector("vector");
        match name.to_ascii_lowercase().as_str() {
            "basevelocity" => format!("{name} {}", key_text(self.fit.pose.rotation * vector)),
            "origin" => format!("{name} {}", key_text(self.fit.pose.apply(vector))),
            _ => field.to_owned(),
        }
    }

    /// Changes an entity so that it does in CS:S what `source` does in Wishdir, or warns that it cannot.
    fn adapt_to_css(&mut self, entity: &mut Entity, source: &Entity) {
        match source.class.as_str() {
            "trigger_momentum_teleport" => {
                let stop_box = self.stop_box_to(source.text("target"));
                replace_key(entity, "target", &stop_box);
                entity.class = "trigger_teleport".into();
            }
            "game_text" => {
                for (key, value) in GAME_TEXT_DEFAULTS {
                    if source.get(key).is_none() {
                        add_key(entity, key, value);
                    }
                }
            }
            class if NOT_IN_CSS.iter().any(|prefix| class.starts_with(prefix)) => {
                self.warnings.insert(format!("`{class}` is written as it is, but CS:S does not have it"));
            }
            _ => {}
        }
        if entity.class == "trigger_teleport" && source.has_flag(KEEPS_THE_VIEW) {
            let flags = source.number("spawnflags") as u32 & !KEEPS_THE_VIEW;
            replace_key(entity, "spawnflags", &flags.to_string());
            if source.text("landmark").is_empty() {
                replace_key(entity, "landmark", PLAYER_AS_LANDMARK);
            }
        }
    }
}

fn is_one_of(key: &str, names: &[&str]) -> bool {
    names.iter().any(|name| key.eq_ignore_ascii_case(name))
}

fn add_key(entity: &mut Entity, key: &str, value: &str) {
    entity.keys.push((key.to_owned(), value.to_owned()));
}

fn replace_key(entity: &mut Entity, key: &str, value: &str) {
    entity.keys.retain(|(known, _)| !known.eq_ignore_ascii_case(key));
    add_key(entity, key, value);
}
