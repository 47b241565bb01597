//! The one meaning of "the same course": a hash of all that can change how a run goes, and of nothing else.
//!
//! Records, replays and boards store it. If what is hashed changes, every stored time is simulated again.

mod felt;
mod text;

use super::Level;
use super::program::{Actor, Behaviour, FilterTest};
use crate::collision::{ActorId, Bounds, Contents, Part, Plane, Shape, Vec3};
use crate::map::{Entity, Zone};
use felt::Felt;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use text::PortableText;

/// Keys that change no run, by how they begin. The first two only number an entity or its brushes.
const UNFELT_KEYS: [&str; 14] = [
    "hammerid",
    "model",
    "message",
    "holdtime",
    "render",
    "skin",
    "fade",
    "disableshadows",
    "disablereceiveshadows",
    "_minlight",
    "_tb_",
    "noise",
    "comment",
    "//",
];
const FELT_CONTENTS: [Contents; 4] = [Contents::SOLID, Contents::WATER, Contents::SLIME, Contents::LADDER];

/// SHA-256, in hex, of the level's solids, working entities, zones, starts and cvars.
pub(super) fn course_id(level: &Level) -> String {
    let mut hasher = CourseHasher::new(level);
    hasher.add_entities();
    hasher.add_parts();
    hasher.add_zones();
    hasher.add_starts();
    hasher.add_cvars();
    hex::encode(hasher.hash.finalize())
}

/// Whether the player can bump into a part, swim in it or climb it.
fn is_tangible(part: &Part) -> bool {
    FELT_CONTENTS.iter().any(|&contents| part.contents.intersects(contents))
}

struct CourseHasher<'a> {
    level: &'a Level,
    felt: Felt,
    /// By actor, its number among the felt ones, from 1. The others have 0, so adding one renumbers nothing.
    numbers: Vec<u32>,
    text: PortableText,
    hash: Sha256,
}

impl<'a> CourseHasher<'a> {
    fn new(level: &'a Level) -> Self {
        let felt = Felt::find(level);
        let mut numbers = vec![0; felt.actors.len()];
        let felt_actors = (0..numbers.len()).filter(|&actor| felt.actors[actor]);
        for (number, actor) in (1..).zip(felt_actors) {
            numbers[actor] = number;
        }
        Self { level, felt, numbers, text: PortableText::default(), hash: Sha256::new() }
    }

    fn add_entities(&mut self) {
        let level = self.level;
        for actor in &level.program.actors {
            if !self.felt.actors[actor.index.index()] {
                continue;
            }
            self.add_text("entity");
            self.add_keys(&level.map().entities[actor.entity.index()]);
            self.add_outputs(actor);
            // Another entity can silence it, as `env_global` does a `logic_auto`.
            self.hash.update([u8::from(matches!(actor.behaviour, Behaviour::Inert))]);
            if matches!(actor.behaviour, Behaviour::Filter { test: FilterTest::Team(_), .. }) {
                self.hash.update([level.program.player_team]);
            }
        }
    }

    fn add_keys(&mut self, entity: &Entity) {
        self.add_text(&entity.class);
        for (key, value) in felt_keys(entity) {
            self.add_text(&key);
            self.add_text(value);
        }
    }

    fn add_outputs(&mut self, actor: &Actor) {
        // A relay locks for its longest delay, and a case picks among those that are wired, whatever they do.
        let counts_every_output = matches!(actor.behaviour, Behaviour::Relay { .. } | Behaviour::Case(_));
        let level = self.level;
        for index in actor.outputs.clone() {
            let output = &level.program.outputs[index];
            if self.felt.outputs[index] {
                self.add_text(&output.source);
            } else if counts_every_output {
                let event = output.source.split(' ').next().unwrap_or_default();
                self.add_text(event);
                self.hash.update(output.delay.to_le_bytes());
            }
        }
    }

    fn add_parts(&mut self) {
        let level = self.level;
        for part in level.world().parts() {
            let actor = part.entity.and_then(|entity| level.program.actor_of_entity[entity.index()]);
            let owner = self.number_of(actor);
            let is_working_trigger = part.contents.intersects(Contents::TRIGGER) && owner != 0;
            if !is_tangible(part) && !is_working_trigger {
                continue;
            }
            for numbers in numbers_of_pieces(&part.shape) {
                self.hash.update(FELT_CONTENTS.map(|contents| u8::from(part.contents.intersects(contents))));
                self.hash.update([u8::from(part.is_physics_hull)]);
                self.hash.update(owner.to_le_bytes());
                self.hash.update(part.friction.to_le_bytes());
                self.add_numbers(&numbers);
            }
        }
    }

    /// A zone counts by its real shape, however its file names that. The view that it gives is only a help.
    fn add_zones(&mut self) {
        let level = self.level;
        let mut last_zone = None;
        for (part, trigger) in level.zone_pieces() {
            let zone = &level.zones()[part.id as usize];
            if !zone.decides_a_run() {
                continue;
            }
            if last_zone != Some(part.id) {
                let rules =
                    Zone { target: None, bounds: Bounds::EMPTY, yaw: None, pitch: Default::default(), ..zone.clone() };
                self.add_text(&serde_json::to_string(&rules).expect("a zone is plain data"));
                last_zone = Some(part.id);
            }
            self.hash.update(self.number_of(trigger).to_le_bytes());
            for numbers in numbers_of_pieces(&part.shape) {
                self.add_numbers(&numbers);
            }
        }
    }

    fn add_starts(&mut self) {
        let level = self.level;
        for track in level.tracks() {
            for start in level.stages(track).filter_map(|stage| level.start_of(track, stage)) {
                self.add_numbers(&start.origin.to_array());
            }
        }
        for identity in [&level.map().main_start, &level.map().bonus_start] {
            self.add_text(&identity.name);
            self.add_text(identity.class.as_deref().unwrap_or_default());
        }
    }

    fn add_cvars(&mut self) {
        let last_values: BTreeMap<_, _> =
            self.level.cvars.iter().map(|change| (change.name(), change.number())).collect();
        for (name, value) in last_values {
            self.add_text(name);
            self.hash.update(value.to_le_bytes());
        }
    }

    fn number_of(&self, actor: Option<ActorId>) -> u32 {
        actor.map_or(0, |actor| self.numbers[actor.index()])
    }

    fn add_text(&mut self, text: &str) {
        self.hash.update(self.text.of(text));
        self.hash.update([0]);
    }

    fn add_numbers(&mut self, numbers: &[f32]) {
        let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        self.hash.update((numbers.len() as u32).to_le_bytes());
        self.hash.update(bytes);
    }
}

/// The keys that can change a run, in lower case and in order. Of two with one name the last counts, as in the engine.
fn felt_keys(entity: &Entity) -> BTreeMap<String, &str> {
    let mut keys = BTreeMap::new();
    for (key, value) in &entity.keys {
        let key = key.to_ascii_lowercase();
        let is_unfelt = UNFELT_KEYS.iter().any(|start| key.starts_with(start));
        if !is_unfelt && !super::program::is_output(&key, value) {
            keys.insert(key, value.trim());
        }
    }
    keys
}

/// A prop has the same numbers whether or not it shares its model.
fn numbers_of_pieces(shape: &Shape) -> Vec<Vec<f32>> {
    let numbers = |face: Plane| face.normal.extend(face.dist).to_array();
    match shape {
        Shape::Convex(convex) => vec![convex.faces.iter().copied().flat_map(numbers).collect()],
        Shape::Mesh(mesh) => {
            let corners = mesh.triangles.iter().flatten().map(|&corner| corner as f32);
            vec![mesh.vertices.iter().flat_map(Vec3::to_array).chain(corners).collect()]
        }
        Shape::Instance(instance) => instance
            .model
            .iter()
            .map(|piece| piece.placed_faces(&instance.pose, 1.0).flat_map(numbers).collect())
            .collect(),
    }
}
