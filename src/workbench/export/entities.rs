//! A RON map's entities and zones, as entities that CS:S has.

use super::Exporter;
use super::fit::walls_around;
use super::vmf::{Paint, Solids, is_output};
use crate::collision::{Bounds, Convex, Vec3};
use crate::map::{Entity, Zone, ZoneKind, key_text, start_name};
use std::collections::{BTreeMap, BTreeSet};

/// Keys that hold a direction as angles.
const DIRECTION_KEYS: [&str; 4] = ["angles", "pushdir", "movedir", "launchdirection"];
/// Classes that Wishdir runs and CS:S lacks, by how they begin.
const NOT_IN_CSS: [&str; 4] =
    ["trigger_momentum_", "trigger_catapult", "linked_portal_door", "trigger_teleport_relative"];
/// The spawnflags of a trigger that acts on players.
const PLAYERS: &str = "1";
/// The spawnflag of a teleport that leaves the view alone. In CS:S it also shuts out players who are not in a vehicle.
const KEEPS_THE_VIEW: u32 = 32;
/// A teleport with this landmark leaves the view alone, and puts the player right on its target.
const OWN_LANDMARK: (&str, &str) = ("landmark", "!activator");
/// A stop box's inside is one unit larger than a standing player on every side.
const STOP_BOX: Vec3 = Vec3::new(34.0, 34.0, 64.0);
const STOP_BOX_WALL: f32 = 8.0;
const STOP_BOX_SPACING: f32 = 128.0;

impl Exporter<'_> {
    pub fn add_entities(&mut self, mut solids: BTreeMap<u32, Solids>) {
        for (index, entity) in (0..).zip(&self.map.entities).filter(|(_, entity)| entity.class != "worldspawn") {
            let solids = solids.remove(&index).unwrap_or_default();
            let entity = self.converted(entity, &solids);
            if !entity.class.starts_with("trigger_") || !solids.is_empty() {
                self.document.entities.push((entity, solids));
            }
        }
        self.map.zones.iter().for_each(|zone| self.add_zone(zone));
        self.add_last_net();
        let (spawn, yaw) = (key_text(self.spawn()), key_text(Vec3::Y * (self.spawn.view.yaw + self.fit.yaw)));
        for class in ["info_player_counterterrorist", "info_player_terrorist"] {
            self.add_point(Entity::new(class, &[("origin", &spawn), ("angles", &yaw)]));
        }
        let light =
            [("pitch", "-60"), ("_light", "255 244 220 300"), ("_ambient", "170 190 220 160"), ("origin", &spawn)];
        self.add_point(Entity::new("light_environment", &light));
        if !self.map.cvars.is_empty() {
            let mut auto = Entity::new("logic_auto", &[("origin", &spawn)]);
            let set =
                |(name, value): &(String, String)| ("OnMapSpawn".into(), format!("server,Command,{name} {value}"));
            auto.keys.extend(self.map.cvars.iter().map(set));
            self.add_point(auto);
            self.add_point(Entity::new("point_servercommand", &[("targetname", "server"), ("origin", &spawn)]));
        }
    }

    /// A unit above the floor, because CS:S refuses a spawn that touches one.
    fn spawn(&self) -> Vec3 {
        (self.fit.pose.apply(self.spawn.origin) + Vec3::Z).round()
    }

    fn add_point(&mut self, entity: Entity) {
        self.document.entities.push((entity, Vec::new()));
    }

    fn converted(&mut self, source: &Entity, solids: &Solids) -> Entity {
        // The compiler would turn a brush entity's brushes by its angles, and these are already turned.
        let is_dropped =
            |key: &str| ["hammerid", "origin", "stop"].contains(&key) || key == "angles" && !solids.is_empty();
        let keys = source.keys.iter().filter(|(key, _)| !is_dropped(&key.to_ascii_lowercase()));
        let mut entity =
            Entity { class: source.class.clone(), keys: keys.map(|pair| self.moved_key(source, pair)).collect() };
        // The compiler looks for leaks from every entity's origin, so each must be inside the sky box.
        let origin = match source.get("origin").map(|_| self.fit.pose.apply(source.origin())) {
            Some(origin) if self.fit.room.contains(origin) => origin,
            _ => solids.first().map_or(self.spawn(), |(brush, _)| {
                Bounds::around(brush.corners.iter().map(|corner| corner.as_vec3())).centre()
            }),
        };
        entity.keys.push(("origin".into(), key_text(origin)));
        match entity.class.as_str() {
            "trigger_momentum_teleport" => {
                let stop = self.stop_box_to(source.text("target"));
                entity.keys.retain(|(key, _)| !key.eq_ignore_ascii_case("target"));
                entity.keys.push(("target".into(), stop));
                entity.class = "trigger_teleport".into();
            }
            "trigger_teleport" if source.has_flag(KEEPS_THE_VIEW) => {
                let flags = source.number("spawnflags") as u32 & !KEEPS_THE_VIEW;
                entity.keys.retain(|(key, _)| !key.eq_ignore_ascii_case("spawnflags"));
                entity.keys.push(("spawnflags".into(), flags.to_string()));
                if source.text("landmark").is_empty() {
                    entity.keys.push((OWN_LANDMARK.0.into(), OWN_LANDMARK.1.into()));
                }
            }
            "game_text" => {
                let usual =
                    [("x", "-1"), ("y", "0.7"), ("color", "255 255 255"), ("holdtime", "1.5"), ("channel", "1")];
                let missing = usual.into_iter().filter(|(key, _)| source.get(key).is_none());
                entity.keys.extend(missing.map(|(key, value)| (key.into(), value.into())));
            }
            class if NOT_IN_CSS.iter().any(|start| class.starts_with(start)) => {
                self.warnings.insert(format!("`{class}` is written as it is, but CS:S does not have it"));
            }
            _ => {}
        }
        entity
    }

    /// A key as it must read once the map has been moved and turned.
    fn moved_key(&self, source: &Entity, pair: &(String, String)) -> (String, String) {
        let (key, value) = pair.clone();
        if DIRECTION_KEYS.iter().any(|name| key.eq_ignore_ascii_case(name)) {
            return (key.clone(), key_text(source.vector(&key) + Vec3::Y * self.fit.yaw));
        }
        let moved_field = |field: &str| {
            let (name, numbers) = field.split_once(' ').unwrap_or_default();
            let vector = Entity::new("", &[("vector", numbers)]).vector("vector");
            match name.to_ascii_lowercase().as_str() {
                "basevelocity" => format!("{name} {}", key_text(self.fit.pose.rotation * vector)),
                "origin" => format!("{name} {}", key_text(self.fit.pose.apply(vector))),
                _ => field.to_owned(),
            }
        };
        if is_output(pair) {
            (key, value.split(',').map(moved_field).collect::<Vec<_>>().join(","))
        } else {
            (key, value)
        }
    }

    /// A CS:S teleport keeps the player's speed. Maps take it away by a detour through a box that the player just fits.
    /// Returns the name to teleport to.
    fn stop_box_to(&mut self, target: &str) -> String {
        let (name, room) = (format!("stop_then_{target}"), self.fit.room);
        if self.stop_boxes.insert(name.clone()) {
            let (index, in_a_row) = (self.stop_boxes.len() - 1, (room.size().x / STOP_BOX_SPACING) as usize - 1);
            let steps = Vec3::new((index % in_a_row) as f32, (index / in_a_row) as f32, 0.0) + 1.0;
            let corner = room.max - steps * STOP_BOX_SPACING;
            let inside = Bounds::between(corner, corner + STOP_BOX);
            self.document
                .world
                .extend(walls_around(inside, STOP_BOX_WALL).flat_map(|it| super::block(it, Paint::Clip)));
            let origin = key_text(inside.floor_centre() + Vec3::Z);
            self.add_point(Entity::new("info_teleport_destination", &[("targetname", &name), ("origin", &origin)]));
            let teleport = Entity::new("trigger_teleport", &[("target", target), ("spawnflags", PLAYERS)]);
            self.document.entities.push((teleport, super::block(inside, Paint::Trigger).into_iter().collect()));
        }
        name
    }

    fn add_trigger(&mut self, zone: &Zone, class: &str, keys: &[(&str, &str)]) {
        /// A flat zone still needs a brush.
        const THINNEST: f32 = 2.0;
        let bounds = Bounds { max: zone.bounds.max.max(zone.bounds.min + THINNEST), ..zone.bounds };
        match Convex::from_bounds(bounds).ok().and_then(|convex| self.brush_of(&convex)) {
            Some(brush) => self.document.entities.push((Entity::new(class, keys), vec![(brush, Paint::Trigger)])),
            None => {
                _ = self.warnings.insert(format!("a {} zone is left out: it is outside the sky box", zone.kind.name()))
            }
        }
    }

    /// Timer zones get the names that servers' timers look for.
    fn add_zone(&mut self, zone: &Zone) {
        let track = if zone.track == 0 { String::new() } else { format!("bonus_{}_", zone.track) };
        let number = if matches!(zone.kind, ZoneKind::Start | ZoneKind::End) {
            String::new()
        } else {
            format!("_{}", zone.number)
        };
        let name = format!("mod_zone_{track}{}{number}", zone.kind.name());
        let mut keys = vec![("targetname", name.as_str()), ("spawnflags", PLAYERS)];
        match zone.kind {
            ZoneKind::Start | ZoneKind::Stage => {
                let rename =
                    format!("!activator,AddOutput,targetname at_{}", start_name(zone.kind, zone.track, zone.number));
                keys.extend((self.starts().len() > 1).then_some(("OnStartTouch", rename.as_str())));
                self.add_trigger(zone, "trigger_multiple", &keys);
            }
            ZoneKind::End | ZoneKind::Checkpoint => self.add_trigger(zone, "trigger_multiple", &keys),
            ZoneKind::Teleport => {
                let name = format!("destination_{}", self.document.entities.len());
                let origin = key_text(self.fit.pose.apply(zone.destination.unwrap_or_default()));
                self.add_point(Entity::new("info_teleport_destination", &[("targetname", &name), ("origin", &origin)]));
                self.add_trigger(zone, "trigger_teleport", &[("target", &name), ("spawnflags", PLAYERS), OWN_LANDMARK]);
            }
            ZoneKind::Respawn => self.add_respawn(zone),
            kind => {
                _ = self.warnings.insert(format!("{} zones are left out: draw them in the server's timer", kind.name()))
            }
        }
    }

    /// The names of the destinations at which tracks and stages begin.
    fn starts(&self) -> BTreeSet<String> {
        let zones = self.map.zones.iter().filter(|zone| matches!(zone.kind, ZoneKind::Start | ZoneKind::Stage));
        zones.map(|zone| start_name(zone.kind, zone.track, zone.number)).collect()
    }

    /// A player whom no zone has named is turned away by every stage's filter, so the sky box's floor sends them to the start.
    fn add_last_net(&mut self) {
        const DEPTH: f32 = 64.0;
        let (starts, room) = (self.starts(), self.fit.room);
        let has_filters = starts.len() > 1 && self.map.zones.iter().any(|zone| zone.kind == ZoneKind::Respawn);
        if let Some(start) = starts.get("start").or(starts.first()).filter(|_| has_filters) {
            let stop = self.stop_box_to(start);
            let net = super::block(Bounds { max: room.max.with_z(room.min.z + DEPTH), ..room }, Paint::Trigger);
            let teleport = Entity::new("trigger_teleport", &[("target", &stop), ("spawnflags", PLAYERS)]);
            self.document.entities.push((teleport, net.into_iter().collect()));
        }
    }

    /// A teleport for each stage, which takes only the players whom that stage's zone has named.
    fn add_respawn(&mut self, zone: &Zone) {
        let (starts, origin) = (self.starts(), key_text(self.spawn()));
        if starts.is_empty() {
            let stop = self.stop_box_to("spawn");
            self.add_point(Entity::new("info_teleport_destination", &[("targetname", "spawn"), ("origin", &origin)]));
            self.add_trigger(zone, "trigger_teleport", &[("target", &stop), ("spawnflags", PLAYERS)]);
        }
        for start in &starts {
            let (stop, filter, player) = (self.stop_box_to(start), format!("is_at_{start}"), format!("at_{start}"));
            let mut keys = vec![("target", stop.as_str()), ("spawnflags", PLAYERS)];
            if starts.len() > 1 {
                keys.push(("filtername", &filter));
                if !self.document.entities.iter().any(|(entity, _)| entity.name() == filter) {
                    let keys = [
                        ("targetname", filter.as_str()),
                        ("filtername", &player),
                        ("Negated", "0"),
                        ("origin", &origin),
                    ];
                    self.add_point(Entity::new("filter_activator_name", &keys));
                }
            }
            self.add_trigger(zone, "trigger_teleport", &keys);
        }
    }
}
