//! Gathers what a map's entities add to its scenery: overlays, decals, effects, portals, sounds and switched lights.

use super::effects::{BeamEnd, Effect, Surroundings};
use super::overlay::{Decal, Overlay};
use super::sound::Sound;
use super::{Material, Portal, Scenery, light};
use crate::collision::{Bounds, EntityId, Pose, rotation_from_angles};
use crate::files::limits;
use crate::map::Map;
use crate::source::vmt::material_name;
use std::collections::HashMap;

/// The classes that are only seen or heard, and whose work is done here.
const SHOWN: &str = "light light_spot info_overlay infodecal env_sprite env_sprite_oriented env_glow env_lightglow \
    env_beam env_laser point_spotlight env_fire env_steam env_smokestack env_spark env_embers env_bubbles \
    func_dustmotes func_dustcloud func_smokevolume env_texturetoggle env_tonemap_controller ambient_generic";

pub fn is_shown(class: &str) -> bool {
    SHOWN.split(' ').any(|shown| shown == class)
}

struct Lookup<'a> {
    materials: &'a mut Vec<Material>,
    material_indices: HashMap<String, u32>,
    /// The first entity of each name, in lower case.
    names: HashMap<String, BeamEnd>,
    volumes: HashMap<EntityId, Bounds>,
}

impl Surroundings for Lookup<'_> {
    fn material(&mut self, name: &str) -> u32 {
        *self.material_indices.entry(material_name(name)).or_insert_with_key(|name| {
            self.materials.push(Material { name: name.clone(), ..Material::default() });
            self.materials.len() as u32 - 1
        })
    }

    fn named(&self, name: &str) -> Option<BeamEnd> {
        self.names.get(&name.to_lowercase()).copied()
    }

    fn bounds_of(&self, entity: EntityId) -> Option<Bounds> {
        self.volumes.get(&entity).copied()
    }
}

pub fn add_decoration(scenery: &mut Scenery, map: &mut Map) {
    let mut names = HashMap::new();
    let mut volumes = HashMap::new();
    for (index, entity) in EntityId::enumerate(&map.entities).filter(|(_, entity)| !entity.name().is_empty()) {
        names.entry(entity.name().to_lowercase()).or_insert(BeamEnd { entity: index, position: entity.origin() });
    }
    for (entity, part) in map.parts.iter().filter_map(|part| Some((part.entity?, part))) {
        let bounds = volumes.entry(entity).or_insert(Bounds::EMPTY);
        *bounds = part.shape.bounds().union(*bounds);
    }
    let mut lookup = Lookup { materials: &mut scenery.materials, material_indices: HashMap::new(), names, volumes };
    for (index, entity) in EntityId::enumerate(&map.entities) {
        if lookup.materials.len() >= limits::MATERIALS {
            let limit = limits::MATERIALS;
            map.warnings.push(format!("some decoration is left out: it is past the limit of {limit} materials"));
            return;
        }
        if entity.origin().abs().max_element() > limits::COORDINATE {
            continue;
        }
        match entity.class.as_str() {
            "info_overlay" => scenery.overlays.push(Overlay::of(entity, lookup.material(entity.text("material")))),
            "infodecal" => {
                let material = lookup.material(entity.text("texture"));
                scenery.decals.push(Decal { material, origin: entity.origin(), entity: index });
            }
            "linked_portal_door" => {
                let pose = Pose { rotation: rotation_from_angles(entity.angles()), shift: entity.origin() };
                let half_size = ["width", "height"].map(|key| entity.number(key).clamp(0.0, limits::COORDINATE)).into();
                scenery.portals.push(Portal { entity: index, pose, half_size });
            }
            "env_texturetoggle" => {
                if let Some(target) = lookup.named(entity.text("target")) {
                    scenery.texture_toggles.push((target.entity, index));
                }
            }
            _ => {
                scenery.effects.extend(Effect::of(entity, index, &mut lookup));
                scenery.sounds.extend(Sound::of(entity, index));
                scenery.lighting.switches.extend(light::switch_of(entity, index));
            }
        }
    }
}
