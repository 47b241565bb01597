//! Makes what is drawn of the map's entities move, vanish and change colour as a simulation has them.

use super::axes::{pose_transform, to_bevy};
use super::culling::Cullable;
use super::effects::beam_transform;
use super::material::{Blending, WorldMaterial};
use crate::collision::Pose;
use crate::game::Simulation;
use crate::map::scenery::BeamEnd;
use crate::map::{Appearance, RenderMode};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use std::collections::HashMap;

/// An entity that moves further in a tick has been teleported, and is not slid there.
const LONGEST_SLIDE: f32 = 128.0;

/// The parent of all that is drawn of one of the map's entities. Its `Transform` is the entity's pose relative to
/// where the map starts it.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct MapEntity {
    index: u32,
    start: Appearance,
    /// The `env_texturetoggle` that picks the frame of its textures.
    texture_toggle: Option<u32>,
    /// As it is drawn, with its frame. Nothing before the first frame.
    shown: Option<(Appearance, u8)>,
    /// The last two ticks at which it was looked at, each with its pose. Nothing until it has moved.
    poses: Option<[(u64, Transform); 2]>,
}

impl MapEntity {
    pub fn new(index: u32, start: Appearance, texture_toggle: Option<u32>) -> Self {
        Self { index, start, texture_toggle, shown: None, poses: None }
    }

    /// Where it is `share` of the way through the tick that ends at `tick`.
    fn slide(&mut self, tick: u64, now: Transform, share: f32) -> Transform {
        let [(earlier, before), last] = self.poses.get_or_insert([(tick, now); 2]);
        if *last != (tick, now) {
            ((*earlier, *before), *last) = (*last, (tick, now));
        }
        let ticks = tick.saturating_sub(*earlier) as f32;
        if before.translation.distance(now.translation) >= LONGEST_SLIDE * ticks {
            return now;
        }
        let share = 1.0 - (1.0 - share) / ticks;
        Transform::from_translation(before.translation.lerp(now.translation, share))
            .with_rotation(before.rotation.slerp(now.rotation, share))
    }
}

/// On each mesh of an entity: its material as the map gives it, before the entity's render mode.
#[derive(Component)]
pub struct OwnMaterial(pub Handle<WorldMaterial>);

/// On a beam whose ends are entities.
#[derive(Component)]
pub struct BeamEnds {
    pub owner: u32,
    pub ends: [BeamEnd; 2],
}

#[derive(Resource, Default)]
pub struct EntityLooks {
    /// For the shader, a tint and a frame for nothing and then for each entity.
    pub buffer: Handle<ShaderBuffer>,
    /// The copies of materials that render modes have needed.
    pub blended: HashMap<(AssetId<WorldMaterial>, Blending), Handle<WorldMaterial>>,
}

/// One record of the buffer.
pub fn shader_appearance(appearance: Appearance, frame: u8) -> [u8; 8] {
    let [red, green, blue] = appearance.colour;
    [red, green, blue, appearance.opacity(), frame, 0, 0, 0]
}

type Part<'a> = (&'a OwnMaterial, &'a mut MeshMaterial3d<WorldMaterial>, &'a mut Cullable);

#[derive(SystemParam)]
pub struct DrawnEntities<'w, 's> {
    entities:
        Query<'w, 's, (&'static mut MapEntity, &'static Children, &'static mut Transform, &'static mut Visibility)>,
    parts: Query<'w, 's, Part<'static>>,
    beams: Query<'w, 's, (Entity, &'static BeamEnds, &'static mut Transform), Without<MapEntity>>,
    looks: ResMut<'w, EntityLooks>,
    pub materials: ResMut<'w, Assets<WorldMaterial>>,
    pub buffers: ResMut<'w, Assets<ShaderBuffer>>,
}

impl DrawnEntities<'_, '_> {
    /// `share` is how far the frame is from the tick before the simulation's last to that one.
    pub fn follow(&mut self, simulation: &Simulation, share: f32) {
        let Self { entities, parts, looks, materials, buffers, .. } = self;
        for (mut entity, children, mut transform, mut visibility) in entities {
            let appearance = simulation.entity_appearance(entity.index).unwrap_or(entity.start);
            let pose = simulation.entity_pose(entity.index).filter(|_| appearance.opacity() > 0);
            visibility.set_if_neq(if pose.is_some() { Visibility::Inherited } else { Visibility::Hidden });
            let Some(pose) = pose else { continue };
            let toggle = entity.texture_toggle.and_then(|toggle| simulation.entity_appearance(toggle));
            let shown = (appearance, toggle.map_or(0, |toggle| toggle.variant));
            let first_moves = entity.poses.is_none() && pose != Pose::HOME;
            if entity.poses.is_some() || first_moves {
                transform.set_if_neq(entity.slide(simulation.tick(), pose_transform(&pose), share));
            }
            if entity.shown.replace(shown) == Some(shown) && !first_moves {
                continue;
            }
            if let Some(mut buffer) = buffers.get_mut(&looks.buffer) {
                let records = buffer.data.get_or_insert_default().as_chunks_mut().0;
                records[entity.index as usize + 1] = shader_appearance(shown.0, shown.1);
            }
            let mut own_parts = parts.iter_many_mut(children);
            while let Some((own, mut material, mut cullable)) = own_parts.fetch_next() {
                material.set_if_neq(MeshMaterial3d(looks.material_for(&own.0, appearance, materials)));
                cullable.entity_skin = appearance.variant;
                cullable.clusters.take_if(|_| first_moves);
            }
        }
        self.stretch_beams(simulation);
    }

    fn stretch_beams(&mut self, simulation: &Simulation) {
        let pose_of = |entity| simulation.entity_pose(entity).unwrap_or(Pose::HOME);
        for (part, BeamEnds { owner, ends }, mut transform) in &mut self.beams {
            let ends = ends.map(|end| pose_of(*owner).undo(pose_of(end.entity).apply(end.position)));
            if transform.set_if_neq(beam_transform(ends.map(to_bevy)))
                && let Ok((.., mut cullable)) = self.parts.get_mut(part)
                && cullable.clusters.is_some()
            {
                cullable.clusters = None;
            }
        }
    }
}

impl EntityLooks {
    fn material_for(
        &mut self,
        own: &Handle<WorldMaterial>,
        appearance: Appearance,
        materials: &mut Assets<WorldMaterial>,
    ) -> Handle<WorldMaterial> {
        let Some(material) = materials.get(own) else { return own.clone() };
        let blending = match material.pipeline.blending {
            blending if material.refracts => blending,
            _ if appearance.mode == RenderMode::Additive => Blending::Additive,
            blending if !blending.is_see_through() && appearance.opacity() < u8::MAX => Blending::Translucent,
            blending => blending,
        };
        if blending == material.pipeline.blending {
            return own.clone();
        }
        let mut copy = material.clone();
        copy.pipeline.blending = blending;
        self.blended.entry((own.id(), blending)).or_insert_with(|| materials.add(copy)).clone()
    }
}
