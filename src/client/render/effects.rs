//! Places a map's sprites, beams, spotlights and particles. They share two meshes of quads, which the shader shapes.

use super::axes::{from_bevy, pose_transform, to_bevy};
use super::batches::bare_geometry;
use super::draw_list::{Draw, DrawList, UNTINTED};
use super::face_search::FaceSearch;
use super::material::{Blending, Family, PipelineKey};
use super::surfaces::{Layer, MaterialKey, MaterialSource, Surfaces};
use super::uniforms::InstanceData;
use crate::collision::{Bounds, Pose, rotation_from_angles};
use crate::map::scenery::{Effect, EffectShape, Face, Glow, ParticleKind, Particles, Vertex};
use crate::map::{Appearance, RenderMode};
use bevy::camera::primitives::Aabb;
use bevy::prelude::*;

const MAX_PARTICLES: usize = 128;
/// Smoke is wide, and each layer of it costs the whole of its pixels.
const MAX_SMOKE: usize = 32;
/// The size of most of Valve's glows, in pixels. A missing one is drawn at this size.
const USUAL_SPRITE_SIDE: f32 = 64.0;
/// How much larger than its own size the shader draws a glow that is sized on the screen, at the most.
const MAX_GLOW_GROWTH: f32 = 6.0;

/// How many times wider a spotlight's beam is at its end than at its lamp.
const SPOTLIGHT_SPREAD: f32 = 3.0;

// The soft lights that the shader paints by itself.
const FULL_GLOW: MaterialSource = MaterialSource::Glow(100);
const SPOTLIGHT_HALO: MaterialSource = MaterialSource::Glow(60);
const SPOTLIGHT_BEAM: MaterialSource = MaterialSource::Glow(25);
const SMOKE_PUFF: MaterialSource = MaterialSource::Glow(35);

/// How one effect is drawn, whatever its layer.
struct Plan {
    family: Family,
    blending: Blending,
    source: MaterialSource,
    data: InstanceData,
    transform: Transform,
    /// In the mesh's own space.
    bounds: Aabb,
}

pub fn add(list: &mut DrawList, surfaces: &Surfaces, search: &FaceSearch) {
    let scenery = surfaces.scenery;
    if scenery.effects.is_empty() {
        return;
    }
    let quad_mesh = list.add_mesh(bare_geometry(&quads(1)));
    let cloud_mesh = list.add_mesh(bare_geometry(&quads(MAX_PARTICLES)));
    for effect in &scenery.effects {
        let appearance = scenery.appearances[effect.entity.index()];
        for plan in plans(effect, appearance, surfaces, search) {
            let mesh = if plan.family == Family::Particles { cloud_mesh } else { quad_mesh };
            add_draws(list, surfaces, effect, &plan, mesh);
        }
    }
}

/// Adds a draw for each layer that the effect is in.
fn add_draws(list: &mut DrawList, surfaces: &Surfaces, effect: &Effect, plan: &Plan, mesh: usize) {
    let corners = Bounds::between(plan.bounds.min().into(), plan.bounds.max().into()).corners();
    let world_bounds = Bounds::around(corners.map(|corner| from_bevy(plan.transform.transform_point(corner))));
    let instance = list.add_instance(UNTINTED, &plan.data);
    let pipeline = PipelineKey { family: plan.family, blending: plan.blending, is_two_sided: true, ..default() };
    let beam_ends = if let EffectShape::Beam { ends, .. } = effect.shape { Some(ends) } else { None };
    for &layer in surfaces.layers(effect.in_sky_3d) {
        let clusters = if layer == Layer::World { surfaces.scenery.space.clusters_in(world_bounds) } else { None };
        list.draws.push(Draw {
            mesh,
            material: MaterialKey { pipeline, layer, source: plan.source, ..default() },
            instance,
            transform: plan.transform,
            bounds: Some(plan.bounds),
            entity: Some(effect.entity),
            clusters,
            skin: None,
            beam_ends,
        });
    }
}

/// The parts that an effect is drawn as. A spotlight has two, and a sprite whose texture is missing may have none.
fn plans(effect: &Effect, appearance: Appearance, surfaces: &Surfaces, search: &FaceSearch) -> Vec<Plan> {
    let pose = Pose { rotation: rotation_from_angles(effect.angles), shift: effect.origin };
    match effect.shape {
        EffectShape::Sprite { material, scale, frame_rate, glow } => {
            let own_blending = surfaces.surface(material).file.blending;
            let is_additive = appearance.mode == RenderMode::Additive || own_blending == Blending::Additive;
            let size = match surfaces.texture_size(material as usize) {
                Some(size) => size,
                // A glow can stand in for a missing light, and for nothing else.
                None if is_additive => Vec2::splat(USUAL_SPRITE_SIDE),
                None => return Vec::new(),
            };
            let mut plan = sprite(&pose, size * scale, frame_rate, glow, material_or_glow(material, surfaces));
            plan.blending = if is_additive { Blending::Additive } else { Blending::Translucent };
            vec![plan]
        }
        EffectShape::Halo { size } => vec![sprite(&pose, size, 0.0, Glow::SizedInWorld, FULL_GLOW)],
        EffectShape::Beam { material, ends, width, scroll } => {
            let data = InstanceData::Beam { widths: [width; 2], scroll, fades_out: false };
            vec![beam(ends.map(|end| end.position), width, data, material_or_glow(material, surfaces))]
        }
        EffectShape::Spotlight { length, width } => spotlight(&pose, length, width, search),
        EffectShape::Particles(particles) => vec![cloud(effect.origin, particles)],
    }
}

/// The material, or a plain glow if its texture is missing.
fn material_or_glow(material: u32, surfaces: &Surfaces) -> MaterialSource {
    let material = material as usize;
    if surfaces.texture_size(material).is_some() { MaterialSource::Material(material) } else { FULL_GLOW }
}

/// A beam that stops at the first wall, and a halo at the lamp.
fn spotlight(pose: &Pose, length: f32, width: f32, search: &FaceSearch) -> Vec<Plan> {
    let origin = pose.shift;
    let direction = pose.rotation.x_axis;
    let wall = search.first_hit(origin, direction, length, |face| face.entity.is_none());
    let end = origin + direction * wall.map_or(length, |(_, distance)| distance);
    let end_width = SPOTLIGHT_SPREAD * width;
    let data = InstanceData::Beam { widths: [width, end_width], scroll: 0.0, fades_out: true };
    let halo = sprite(pose, Vec2::splat(width), 0.0, Glow::SizedInWorld, SPOTLIGHT_HALO);
    vec![beam([origin, end], end_width, data, SPOTLIGHT_BEAM), halo]
}

fn sprite(pose: &Pose, size: Vec2, frame_rate: f32, glow: Glow, source: MaterialSource) -> Plan {
    let is_sized_on_screen = glow == Glow::SizedOnScreen;
    let growth = if is_sized_on_screen { MAX_GLOW_GROWTH } else { 1.0 };
    let reach = size.length() / 2.0 * growth;
    Plan {
        family: Family::Sprite,
        blending: Blending::Additive,
        source,
        data: InstanceData::Sprite { size, frame_rate, is_glow: glow != Glow::None, is_sized_on_screen },
        transform: pose_transform(pose),
        bounds: Aabb { center: Vec3A::ZERO, half_extents: Vec3A::splat(reach) },
    }
}

fn beam(ends: [Vec3; 2], widest: f32, data: InstanceData, source: MaterialSource) -> Plan {
    let bounds = Aabb::from_min_max(Vec3::new(0.0, -widest, -widest), Vec3::new(1.0, widest, widest));
    let transform = beam_transform(ends.map(to_bevy));
    Plan { family: Family::Beam, blending: Blending::Additive, source, data, transform, bounds }
}

/// Stretches the X axis from one end to the other, both in Bevy's axes.
pub fn beam_transform([start, end]: [Vec3; 2]) -> Transform {
    let rotation = Quat::from_rotation_arc(Vec3::X, (end - start).normalize_or(Vec3::X));
    Transform { translation: start, rotation, scale: Vec3::new(start.distance(end).max(1.0), 1.0, 1.0) }
}

fn cloud(origin: Vec3, particles: Particles) -> Plan {
    let (blending, source, max_count) = match particles.kind {
        ParticleKind::Fire => (Blending::Additive, MaterialSource::Flames, MAX_PARTICLES),
        ParticleKind::Smoke => (Blending::Translucent, SMOKE_PUFF, MAX_SMOKE),
        ParticleKind::Sparks | ParticleKind::Mark => (Blending::Additive, FULL_GLOW, MAX_PARTICLES),
    };
    let Particles { reach, velocity, scatter, widths, seconds, count, .. } = particles;
    let at_birth = Bounds::between(to_bevy(-reach), to_bevy(reach));
    let travel = to_bevy(velocity) * seconds;
    let at_death = Bounds { min: at_birth.min + travel, max: at_birth.max + travel };
    let margin = scatter * seconds + widths[0].max(widths[1]);
    let bounds = at_birth.union(at_death).grown(Vec3::splat(margin));
    Plan {
        family: Family::Particles,
        blending,
        source,
        data: InstanceData::Particles(Particles { count: count.ceil().min(max_count as f32), ..particles }),
        transform: Transform::from_translation(to_bevy(origin)),
        bounds: Aabb::from_min_max(bounds.min, bounds.max),
    }
}

/// A face of `count` squares. In Bevy's axes, each runs from -0.5 to 0.5 in X and Y, and has its number as its Z.
fn quads(count: usize) -> Face {
    let mut face = Face::default();
    for number in 0..count as u32 {
        face.vertices.extend([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[x, y]| Vertex {
            position: from_bevy(Vec3::new(x, y, number as f32)),
            texel: Vec2::new(0.5 + x, 0.5 - y),
            ..default()
        }));
        face.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| 4 * number + corner)));
    }
    face
}
