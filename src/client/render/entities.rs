//! Makes what is drawn of the map's entities move, vanish and change colour as a simulation has them.

use super::axes::{pose_transform, to_bevy};
use super::culling::Cullable;
use super::effects::beam_transform;
use super::material::{Blending, WorldMaterial};
use crate::collision::{EntityId, Pose};
use crate::game::Simulation;
use crate::map::scenery::BeamEnd;
use crate::map::{Appearance, RenderMode};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use std::collections::HashMap;

/// An entity that moves further than this in a tick has been teleported, so it is not interpolated.
const TELEPORT_DISTANCE: f32 = 128.0;

/// The parent of all that is drawn of one of the map's entities. Its `Transform` is the entity's pose relative to
/// where the map starts it.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct MapEntity {
    index: EntityId,
    /// Its appearance when the map starts.
    start: Appearance,
    /// The `env_texturetoggle` that picks the frame of its textures.
    texture_toggle: Option<EntityId>,
    /// Its appearance and its textures' frame, as last drawn. Nothing before it is first drawn.
    shown: Option<(Appearance, u8)>,
    /// Its last two samples, the older first. Nothing until it has moved.
    samples: Option<[Sample; 2]>,
}

/// Where an entity was at one tick.
#[derive(Clone, Copy, PartialEq)]
struct Sample {
    tick: u64,
    transform: Transform,
}

impl MapEntity {
    pub fn new(index: EntityId, start: Appearance, texture_toggle: Option<EntityId>) -> Self {
        Self { index, start, texture_toggle, shown: None, samples: None }
    }

    /// Records that it is at `now` at `tick`, and gives where it was `tick_share` of the way through that tick.
    fn interpolate(&mut self, tick: u64, now: Transform, tick_share: f32) -> Transform {
        let sample = Sample { tick, transform: now };
        let [older, newer] = self.samples.get_or_insert([sample; 2]);
        if *newer != sample {
            *older = *newer;
            *newer = sample;
        }
        let before = older.transform;
        // A slow frame spans several ticks.
        let ticks = tick.saturating_sub(older.tick) as f32;
        if before.translation.distance(now.translation) >= TELEPORT_DISTANCE * ticks {
            return now;
        }
        let share = 1.0 - (1.0 - tick_share) / ticks;
        Transform::from_translation(before.translation.lerp(now.translation, share))
            .with_rotation(before.rotation.slerp(now.rotation, share))
    }

    /// The frame of its textures that its `env_texturetoggle` has picked.
    fn texture_frame(&self, simulation: &Simulation) -> u8 {
        let toggle = self.texture_toggle.and_then(|toggle| simulation.entity_appearance(toggle));
        toggle.map_or(0, |toggle| toggle.variant)
    }
}

/// On each mesh of an entity: its material as the map gives it, before the entity's render mode.
#[derive(Component)]
pub struct OwnMaterial(pub Handle<WorldMaterial>);

/// On a beam whose ends are entities.
#[derive(Component)]
pub struct BeamEnds {
    pub owner: EntityId,
    pub ends: [BeamEnd; 2],
}

#[derive(Resource, Default)]
pub struct EntityLooks {
    /// One tint and texture frame per entity, for the shader. Entry 0 is for the world.
    pub buffer: Handle<ShaderBuffer>,
    /// Copies of materials with another blending, made when an entity's render mode first needs them.
    pub blended: HashMap<(AssetId<WorldMaterial>, Blending), Handle<WorldMaterial>>,
}

/// One entry of `EntityLooks::buffer`.
pub fn shader_appearance(appearance: Appearance, frame: u8) -> [u8; 8] {
    let [red, green, blue] = appearance.colour;
    [red, green, blue, appearance.opacity(), frame, 0, 0, 0]
}

type EntityMesh<'a> = (&'a OwnMaterial, &'a mut MeshMaterial3d<WorldMaterial>, &'a mut Cullable);

#[derive(SystemParam)]
pub struct DrawnEntities<'w, 's> {
    entities:
        Query<'w, 's, (&'static mut MapEntity, &'static Children, &'static mut Transform, &'static mut Visibility)>,
    meshes: Query<'w, 's, EntityMesh<'static>>,
    beams: Query<'w, 's, (Entity, &'static BeamEnds, &'static mut Transform), Without<MapEntity>>,
    looks: ResMut<'w, EntityLooks>,
    pub materials: ResMut<'w, Assets<WorldMaterial>>,
    pub buffers: ResMut<'w, Assets<ShaderBuffer>>,
}

impl DrawnEntities<'_, '_> {
    /// `tick_share` is how far the frame is through the simulation's last tick.
    pub fn follow(&mut self, simulation: &Simulation, tick_share: f32) {
        let Self { entities, meshes, looks, materials, buffers, .. } = self;
        for (mut entity, children, mut transform, mut visibility) in entities {
            let appearance = simulation.entity_appearance(entity.index).unwrap_or(entity.start);
            let pose = if appearance.opacity() > 0 { simulation.entity_pose(entity.index) } else { None };
            let Some(pose) = pose else {
                visibility.set_if_neq(Visibility::Hidden);
                continue;
            };
            visibility.set_if_neq(Visibility::Inherited);

            let has_moved_before = entity.samples.is_some();
            let starts_moving = !has_moved_before && pose != Pose::HOME;
            if has_moved_before || starts_moving {
                transform.set_if_neq(entity.interpolate(simulation.tick(), pose_transform(&pose), tick_share));
            }

            let frame = entity.texture_frame(simulation);
            if entity.shown == Some((appearance, frame)) && !starts_moving {
                continue;
            }
            entity.shown = Some((appearance, frame));
            looks.write_entry(entity.index, shader_appearance(appearance, frame), buffers);
            let mut own_meshes = meshes.iter_many_mut(children);
            while let Some((OwnMaterial(own), mut material, mut cullable)) = own_meshes.fetch_next() {
                material.set_if_neq(MeshMaterial3d(looks.material_for(own, appearance, materials)));
                cullable.entity_skin = appearance.variant;
                if starts_moving {
                    // Its clusters were those of the place that it has left.
                    cullable.clusters = None;
                }
            }
        }
        self.stretch_beams(simulation);
    }

    /// Keeps the ends of each beam on their entities.
    fn stretch_beams(&mut self, simulation: &Simulation) {
        let pose_of = |entity| simulation.entity_pose(entity).unwrap_or(Pose::HOME);
        for (beam, BeamEnds { owner, ends }, mut transform) in &mut self.beams {
            let in_world = ends.map(|end| pose_of(end.entity).apply(end.position));
            // The beam is a child of its owner, so its transform is relative to that.
            let relative_to_owner = in_world.map(|end| to_bevy(pose_of(*owner).undo(end)));
            let has_moved = transform.set_if_neq(beam_transform(relative_to_owner));
            if has_moved
                && let Ok((.., mut cullable)) = self.meshes.get_mut(beam)
                && cullable.clusters.is_some()
            {
                cullable.clusters = None;
            }
        }
    }
}

impl EntityLooks {
    fn write_entry(&self, entity: EntityId, entry: [u8; 8], buffers: &mut Assets<ShaderBuffer>) {
        if let Some(mut buffer) = buffers.get_mut(&self.buffer) {
            let (entries, _) = buffer.data.get_or_insert_default().as_chunks_mut::<8>();
            entries[entity.index() + 1] = entry;
        }
    }

    /// `own`, or a copy of it with the blending that the entity's appearance needs.
    fn material_for(
        &mut self,
        own: &Handle<WorldMaterial>,
        appearance: Appearance,
        materials: &mut Assets<WorldMaterial>,
    ) -> Handle<WorldMaterial> {
        let Some(material) = materials.get(own) else { return own.clone() };
        let blending = blending_for(material, appearance);
        if blending == material.pipeline.blending {
            return own.clone();
        }
        let mut copy = material.clone();
        copy.pipeline.blending = blending;
        self.blended.entry((own.id(), blending)).or_insert_with(|| materials.add(copy)).clone()
    }
}

/// How a material is blended on an entity with this appearance.
fn blending_for(material: &WorldMaterial, appearance: Appearance) -> Blending {
    let own = material.pipeline.blending;
    if material.refracts {
        own
    } else if appearance.mode == RenderMode::Additive {
        Blending::Additive
    } else if !own.is_see_through() && appearance.opacity() < u8::MAX {
        Blending::Translucent
    } else {
        own
    }
}
