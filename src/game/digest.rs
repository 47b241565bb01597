//! Hashes that say which map a replay was recorded on, and which times compete.

use super::Placement;
use super::program::Program;
use super::zones::is_plain_checkpoint;
use crate::collision::{Contents, Part, Plane, Shape, Vec3};
use crate::map::{Map, Zone};
use sha2::{Digest, Sha256};

/// The first two only number an entity or its brushes, and so change whenever another is added before it.
const UNFELT_KEYS: [&str; 7] = ["hammerid", "model", "message", "holdtime", "rendercolor", "renderamt", "rendermode"];
const FELT_CONTENTS: [Contents; 5] =
    [Contents::SOLID, Contents::WATER, Contents::SLIME, Contents::LADDER, Contents::TRIGGER];

/// Of the map's file and patches, and of `zones`.
pub(super) fn of_file<'z>(map: &Map, zones: impl IntoIterator<Item = &'z Zone>) -> [u8; 32] {
    let mut hash = Sha256::new_with_prefix(map.digest);
    zones.into_iter().for_each(|zone| add_zone(&mut hash, zone));
    hash.finalize().into()
}

/// Of all that can change how a run goes, and of nothing else: not checkpoints, looks, or the file's comments.
pub(super) fn as_played<'a>(
    map: &Map,
    program: &Program,
    parts: &[Part],
    zones: &[Zone],
    starts: impl Iterator<Item = &'a Placement>,
) -> [u8; 32] {
    let mut hash = Sha256::new();
    // By entity, its place among those that are hashed, from 1.
    let mut places = vec![0_u32; map.entities.len()];
    let actors = program.actors.iter().filter(|actor| !is_plain_checkpoint(map, actor));
    for (place, actor) in (1..).zip(actors) {
        let entity = &map.entities[actor.entity as usize];
        places[actor.entity as usize] = place;
        let keys = entity.keys.iter().filter(|(key, _)| !UNFELT_KEYS.iter().any(|word| key.eq_ignore_ascii_case(word)));
        add_texts(&mut hash, [&entity.class].into_iter().chain(keys.flat_map(|(key, value)| [key, value])));
    }
    for part in parts {
        let place = part.entity.map_or(0, |entity| places[entity as usize]);
        let contents = FELT_CONTENTS.map(|contents| u8::from(part.contents.has(contents)));
        let is_idle_trigger = part.contents == Contents::TRIGGER && place == 0;
        if contents.contains(&1) && !is_idle_trigger {
            for numbers in numbers_of_pieces(&part.shape) {
                hash.update(contents);
                hash.update(place.to_le_bytes());
                hash.update(part.friction.to_le_bytes());
                hash.update((numbers.len() as u32).to_le_bytes());
                hash.update(numbers.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<u8>>());
            }
        }
    }
    zones.iter().filter(|zone| zone.decides_a_run()).for_each(|zone| add_zone(&mut hash, zone));
    starts.for_each(|start| add_place(&mut hash, start.origin));
    for start in [&map.main_start, &map.bonus_start] {
        add_texts(&mut hash, [&start.name].into_iter().chain(&start.class));
    }
    hash.update([program.player_team]);
    hash.finalize().into()
}

fn add_zone(hash: &mut Sha256, zone: &Zone) {
    hash.update(zone.kind.name());
    [zone.bounds.min, zone.bounds.max].into_iter().chain(zone.destination).for_each(|place| add_place(hash, place));
    [zone.track, zone.number].into_iter().for_each(|number| hash.update(number.to_le_bytes()));
    // A zone without these has the hash that version 1 replays hold.
    if zone.yaw.is_some() || zone.value != 0.0 || zone.server_rules.is_some() {
        hash.update(serde_json::to_vec(&(zone.yaw, zone.value, &zone.server_rules)).expect("a zone is plain data"));
    }
}

/// In whole units, so that a change in how corners round does not part a map from its records.
fn add_place(hash: &mut Sha256, place: Vec3) {
    place.round().as_ivec3().to_array().into_iter().for_each(|number| hash.update(number.to_le_bytes()));
}

fn add_texts<'t>(hash: &mut Sha256, texts: impl Iterator<Item = &'t String>) {
    texts.for_each(|text| hash.update([text, "\0"].concat()));
    hash.update("\n");
}

/// A prop has the same numbers whether or not it shares its model.
fn numbers_of_pieces(shape: &Shape) -> Vec<Vec<f32>> {
    let numbers = |face: Plane| face.normal.extend(face.dist).to_array();
    match shape {
        Shape::Convex(convex) => vec![convex.faces.iter().copied().flat_map(numbers).collect()],
        Shape::Mesh(mesh) => vec![mesh.vertices.iter().flat_map(Vec3::to_array).collect()],
        Shape::Instance(instance) => (instance.model.iter())
            .map(|piece| piece.placed_faces(&instance.pose, 1.0).flat_map(numbers).collect())
            .collect(),
    }
}
