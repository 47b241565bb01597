//! What a Source map's entities and names say about its scenery: the sun, the sky, fog and the 3D sky.

use super::effects::EffectShape;
use super::{Colour, Face, Fog, Scenery, Sky3d, stand_in_sky};
use crate::collision::{Bounds, EntityId, Vec3};
use crate::map::Entity;
use crate::source::vmt::Vmt;
use std::collections::BTreeSet;

/// Words in the names of materials, and the colour to give one that is missing if the map stores none.
const NAMED_COLOURS: [(&str, Colour); 12] = [
    ("grass", [0.42, 0.60, 0.32]),
    ("wood", [0.66, 0.50, 0.34]),
    ("brick", [0.70, 0.43, 0.35]),
    ("sand", [0.85, 0.76, 0.56]),
    ("dirt", [0.55, 0.45, 0.34]),
    ("rock", [0.58, 0.55, 0.52]),
    ("lava", [0.95, 0.40, 0.12]),
    ("black", [0.20, 0.21, 0.25]),
    ("white", [0.92, 0.92, 0.92]),
    ("green", [0.35, 0.70, 0.40]),
    ("orange", [0.92, 0.58, 0.24]),
    ("yellow", [0.92, 0.80, 0.30]),
];

/// Returns the room of the 3D sky. `room` is that room, if the map's compiler has worked it out.
pub fn describe(scenery: &mut Scenery, entities: &[Entity], room: Option<Bounds>) -> Option<Bounds> {
    let first = |class: &str| entities.iter().find(|entity| entity.class == class);
    scenery.sky = first("worldspawn").map(|world| world.text("skyname").to_lowercase()).unwrap_or_default();
    scenery.fogs = fogs(entities);
    for material in scenery.materials.iter_mut().filter(|material| material.tint.is_none()) {
        material.tint = NAMED_COLOURS.iter().find(|(word, _)| material.name.contains(word)).map(|(_, tint)| *tint);
    }
    scenery.theme = stand_in_sky::theme(scenery, first("light_environment"));
    let camera = first("sky_camera")?;
    let room = room.or_else(|| sky_room_around(camera.origin(), scenery))?.grown(Vec3::splat(2.0));
    let holds_a_spawn =
        entities.iter().any(|entity| entity.class.starts_with("info_player") && room.contains(entity.origin()));
    if holds_a_spawn {
        return None;
    }
    set_sky_3d(scenery, camera, &room, is_teleported_to(&room, entities));
    Some(room)
}

/// The last controller with the master flag comes first, or else the first one.
fn fogs(entities: &[Entity]) -> Vec<(EntityId, Fog)> {
    const MASTER: u32 = 1;
    let mut controllers: Vec<_> =
        EntityId::enumerate(entities).filter(|(_, entity)| entity.class == "env_fog_controller").collect();
    if let Some(master) = controllers.iter().rposition(|(_, controller)| controller.has_flag(MASTER)) {
        controllers.swap(0, master);
    }
    controllers.into_iter().map(|(index, controller)| (index, fog(controller))).collect()
}

fn fog(entity: &Entity) -> Fog {
    Fog {
        colour: (entity.vector("fogcolor") / 255.0).clamp(Vec3::ZERO, Vec3::ONE).into(),
        start: entity.number("fogstart"),
        end: entity.number("fogend"),
        max_density: if entity.get("fogmaxdensity").is_some() {
            entity.number("fogmaxdensity").clamp(0.0, 1.0)
        } else {
            1.0
        },
    }
}

fn is_teleported_to(room: &Bounds, entities: &[Entity]) -> bool {
    let teleports =
        entities.iter().filter(|entity| entity.class.starts_with("trigger_") && entity.class.contains("teleport"));
    let targets: BTreeSet<String> = teleports.map(|teleport| teleport.text("target").to_lowercase()).collect();
    let is_destination = |entity: &Entity| {
        let is_target = !entity.name().is_empty() && targets.contains(&entity.name().to_lowercase());
        is_target || matches!(entity.class.as_str(), "point_teleport" | "linked_portal_door")
    };
    entities.iter().any(|entity| room.contains(entity.origin()) && is_destination(entity))
}

/// A source map has no areas yet. Its 3D sky's room ends at the nearest sky faces along each axis.
fn sky_room_around(camera: Vec3, scenery: &Scenery) -> Option<Bounds> {
    let skies: Vec<&Face> =
        scenery.faces.iter().filter(|face| scenery.materials[face.material as usize].is_sky()).collect();
    let reach = |direction: Vec3| {
        let ray = Bounds::between(camera, camera + direction * crate::files::limits::COORDINATE);
        let facing = skies.iter().filter(|face| face.vertices[0].normal.dot(direction) < -0.99);
        let crossed = facing.map(|face| face.bounds()).filter(|bounds| bounds.overlaps(&ray));
        crossed.map(|bounds| (bounds.centre() - camera).dot(direction)).reduce(f32::min)
    };
    let up = reach(Vec3::Z)?;
    // Its floor is often ground, not sky.
    let below = Vec3::new(reach(Vec3::NEG_X)?, reach(Vec3::NEG_Y)?, reach(Vec3::NEG_Z).unwrap_or(up));
    Some(Bounds { min: camera - below, max: camera + Vec3::new(reach(Vec3::X)?, reach(Vec3::Y)?, up) })
}

fn set_sky_3d(scenery: &mut Scenery, camera: &Entity, room: &Bounds, is_played: bool) {
    const USUAL_SCALE: f32 = 16.0;
    for face in &mut scenery.faces {
        face.in_sky_3d = room.contains(face.bounds().centre());
    }
    for effect in &mut scenery.effects {
        effect.in_sky_3d = room.contains(effect.origin);
    }
    let fog = if camera.number("fogenable") != 0.0 { Some(fog(camera)) } else { None };
    let stated_scale = camera.number("scale");
    let scale = if (1.0..=1024.0).contains(&stated_scale) { stated_scale } else { USUAL_SCALE };
    scenery.sky_3d = Some(Sky3d { origin: camera.origin(), scale, fog, is_played });
}

/// The paths of the materials, models and sounds that the scenery needs and that are not found, sorted.
pub fn missing_files(scenery: &Scenery) -> Vec<String> {
    let mut missing = BTreeSet::new();
    for index in drawn_materials(scenery) {
        let material = &scenery.materials[index as usize];
        if !material.is_sky() {
            missing.extend(Vmt::missing_file(&material.name, &scenery.files));
        }
    }
    if !scenery.sky.is_empty() {
        missing.extend(Vmt::missing_file(&format!("skybox/{}up", scenery.sky), &scenery.files));
    }
    let sounds = scenery.sounds.iter().map(|sound| &sound.path);
    let models_and_sounds: BTreeSet<&String> = scenery.props.iter().map(|prop| &prop.model).chain(sounds).collect();
    for path in models_and_sounds {
        if !scenery.files.has(path) {
            missing.insert(path.clone());
        }
    }
    missing.into_iter().collect()
}

fn drawn_materials(scenery: &Scenery) -> BTreeSet<u32> {
    let mut drawn: BTreeSet<u32> = scenery.faces.iter().map(|face| face.material).collect();
    drawn.extend(scenery.overlays.iter().map(|overlay| overlay.material));
    drawn.extend(scenery.decals.iter().map(|decal| decal.material));
    for effect in &scenery.effects {
        if let EffectShape::Sprite { material, .. } | EffectShape::Beam { material, .. } = effect.shape {
            drawn.insert(material);
        }
    }
    drawn
}
