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

const MOST_PARTICLES: usize = 128;
/// Smoke is wide, and each layer of it costs the whole of its pixels.
const MOST_SMOKE: usize = 32;
/// The pixels across most of Valve's glows, for one that is missing.
const USUAL_SPRITE_SIDE: f32 = 64.0;
/// How much larger than its own size the shader draws a glow that is sized on the screen, at the most.
const MOST_GLOW_GROWTH: f32 = 6.0;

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
    let [quad, cloud] = [1, MOST_PARTICLES].map(|count| list.add_mesh(bare_geometry(&quads(count))));
    for effect in &scenery.effects {
        let appearance = scenery.appearances[effect.entity as usize];
        for Plan { family, blending, source, data, transform, bounds } in plans(effect, appearance, surfaces, search) {
            let corners = Bounds::between(bounds.min().into(), bounds.max().into()).corners();
            let in_world = Bounds::around(corners.map(|corner| from_bevy(transform.transform_point(corner))));
            let placed = Draw {
                mesh: if family == Family::Particles { cloud } else { quad },
                instance: list.add_instance(UNTINTED, Some(effect.entity), &data),
                transform,
                bounds: Some(bounds),
                entity: Some(effect.entity),
                beam_ends: if let EffectShape::Beam { ends, .. } = effect.shape { Some(ends) } else { None },
                ..default()
            };
            let pipeline = PipelineKey { family, blending, is_two_sided: true, ..default() };
            for &layer in surfaces.layers(effect.in_sky_3d) {
                let clusters = scenery.space.clusters_in(in_world).filter(|_| layer == Layer::World);
                let material = MaterialKey { pipeline, layer, source, ..default() };
                list.draws.push(Draw { material, clusters, ..placed.clone() });
            }
        }
    }
}

fn plans(effect: &Effect, appearance: Appearance, surfaces: &Surfaces, search: &FaceSearch) -> Vec<Plan> {
    let pose = Pose { rotation: rotation_from_angles(effect.angles), shift: effect.origin };
    let source_of = |material: u32| {
        let size = surfaces.texture_size(material as usize);
        size.map_or(MaterialSource::Glow(100), |_| MaterialSource::Material(material as usize))
    };
    match effect.shape {
        EffectShape::Sprite { material, scale, frame_rate, glow } => {
            let own = surfaces.surfaces[material as usize].file.blending;
            let adds = appearance.mode == RenderMode::Additive || own == Blending::Additive;
            // A glow can stand in for a missing light, and for nothing else.
            let size = surfaces.texture_size(material as usize).or(adds.then_some(Vec2::splat(USUAL_SPRITE_SIDE)));
            let blending = if adds { Blending::Additive } else { Blending::Translucent };
            let plan =
                |size: Vec2| Plan { blending, ..sprite(&pose, size * scale, frame_rate, glow, source_of(material)) };
            size.map(plan).into_iter().collect()
        }
        EffectShape::Halo { size } => vec![sprite(&pose, size, 0.0, Glow::SizedInWorld, MaterialSource::Glow(100))],
        EffectShape::Beam { material, ends, width, scroll } => {
            let data = InstanceData::Beam { widths: [width; 2], scroll, fades_out: false };
            vec![beam(ends.map(|end| end.position), width, data, source_of(material))]
        }
        EffectShape::Spotlight { length, width } => {
            let direction = pose.rotation.x_axis;
            let wall = search.first_hit(effect.origin, direction, length, |face| face.entity.is_none());
            let end = effect.origin + direction * wall.map_or(length, |(_, distance)| distance);
            let data = InstanceData::Beam { widths: [width, 3.0 * width], scroll: 0.0, fades_out: true };
            let halo = sprite(&pose, Vec2::splat(width), 0.0, Glow::SizedInWorld, MaterialSource::Glow(60));
            vec![beam([effect.origin, end], 3.0 * width, data, MaterialSource::Glow(25)), halo]
        }
        EffectShape::Particles(particles) => vec![cloud(effect.origin, particles)],
    }
}

fn sprite(pose: &Pose, size: Vec2, frame_rate: f32, glow: Glow, source: MaterialSource) -> Plan {
    let is_sized_on_screen = glow == Glow::SizedOnScreen;
    let reach = size.length() / 2.0 * if is_sized_on_screen { MOST_GLOW_GROWTH } else { 1.0 };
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
    let (blending, source, most) = match particles.kind {
        ParticleKind::Fire => (Blending::Additive, MaterialSource::Flames, MOST_PARTICLES),
        ParticleKind::Smoke => (Blending::Translucent, MaterialSource::Glow(35), MOST_SMOKE),
        ParticleKind::Sparks | ParticleKind::Mark => (Blending::Additive, MaterialSource::Glow(100), MOST_PARTICLES),
    };
    let Particles { reach, velocity, scatter, widths, seconds, count, .. } = particles;
    let born = Bounds::between(to_bevy(-reach), to_bevy(reach));
    let travel = to_bevy(velocity) * seconds;
    let bounds = born.union(Bounds { min: born.min + travel, max: born.max + travel });
    let bounds = bounds.grown(Vec3::splat(scatter * seconds + widths[0].max(widths[1])));
    Plan {
        family: Family::Particles,
        blending,
        source,
        data: InstanceData::Particles(Particles { count: count.ceil().min(most as f32), ..particles }),
        transform: Transform::from_translation(to_bevy(origin)),
        bounds: Aabb::from_min_max(bounds.min, bounds.max),
    }
}

/// In Bevy's axes, each runs from -0.5 to 0.5 in X and Y, and has its number as its Z.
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
