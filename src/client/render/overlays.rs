//! Cuts overlays and decals to the faces that they lie on, whose light they then share.

use super::face_search::FaceSearch;
use super::material::Family;
use super::surfaces::Surfaces;
use crate::collision::Bounds;
use crate::files::limits;
use crate::map::scenery::{Decal, Face, Overlay, Vertex};
use bevy::prelude::*;
use std::collections::HashMap;

/// A decal sticks to faces this near, and to displacements that pass through its square.
const DECAL_REACH: f32 = 4.0;

/// The part of an overlay that lies on one face. Its texels are shares of its texture.
pub struct LaidFace {
    pub face: Face,
    /// The index of the face that it lies on.
    pub under: usize,
    pub order: u8,
}

/// One whose texture is missing is left out: a stand-in would only hide the face.
pub fn lay(surfaces: &Surfaces, search: &FaceSearch, warnings: &mut Vec<String>) -> Vec<LaidFace> {
    let scenery = surfaces.scenery;
    let is_found = |material: u32| surfaces.surfaces[material as usize].file.family == Family::Textured;
    let mut by_id: HashMap<u32, Vec<usize>> = HashMap::new();
    for (index, face) in scenery.faces.iter().enumerate().filter(|_| !scenery.overlays.is_empty()) {
        by_id.entry(face.id).or_default().push(index);
    }
    let overlays = scenery.overlays.iter().filter(|overlay| is_found(overlay.material)).flat_map(|overlay| {
        overlay.faces.iter().filter_map(|id| by_id.get(id)).flatten().map(|&under| (outline_of(overlay), under, None))
    });
    let decals = scenery.decals.iter().filter(|decal| is_found(decal.material)).flat_map(|decal| {
        let size = decal_size(decal, surfaces);
        let near = search.near(Bounds::around([decal.origin]).grown(Vec3::splat(size.length() / 2.0)));
        let switch = (!scenery.appearances[decal.entity as usize].is_on()).then_some(decal.entity);
        near.into_iter().map(move |under| (decal_outline(decal, size, &scenery.faces[under]), under, switch))
    });
    let (mut laid, mut tested) = (Vec::new(), 0);
    for (outline, under, switch) in
        overlays.map(|(outline, under, switch)| (Some(outline), under, switch)).chain(decals)
    {
        let on = &scenery.faces[under];
        tested += on.triangles.len();
        if tested > limits::TRIANGLES {
            let limit = limits::TRIANGLES;
            warnings.push(format!("some overlays and decals are not drawn: they lie on more than {limit} triangles"));
            break;
        }
        let Some(outline) = outline.filter(|_| !surfaces.materials[on.material as usize].is_sky()) else { continue };
        let face = Face { entity: on.entity.or(switch), ..cut(&outline, on) };
        laid.extend((!face.triangles.is_empty()).then_some(LaidFace { face, under, order: outline.order }));
    }
    laid
}

/// An overlay without its list of faces.
fn outline_of(overlay: &Overlay) -> Overlay {
    Overlay { faces: Vec::new(), ..*overlay }
}

fn decal_size(decal: &Decal, surfaces: &Surfaces) -> Vec2 {
    let material = decal.material as usize;
    surfaces.texture_size(material).unwrap_or_default() * surfaces.surfaces[material].file.decal_scale.abs()
}

/// A decal stands upright on a wall, and on a floor its top is towards +Y. Nothing if the face is too far off.
fn decal_outline(decal: &Decal, size: Vec2, face: &Face) -> Option<Overlay> {
    let height = |vertex: &&Vertex| vertex.normal.dot(decal.origin - vertex.position).abs();
    let distance = |vertex: &&Vertex| vertex.position.distance_squared(decal.origin);
    let nearest = face.vertices.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let is_flat = face.vertices.iter().all(|vertex| vertex.normal == nearest.normal);
    let reach = if is_flat { DECAL_REACH } else { size.max_element() / 2.0 };
    let normal = Some(nearest).filter(|vertex| height(vertex) <= reach)?.normal;
    let is_level = normal.z.abs() > std::f32::consts::FRAC_1_SQRT_2;
    let down = if is_level { Vec3::X.cross(normal) } else { Vec3::NEG_Z.reject_from(normal) }.normalize_or_zero();
    let (right, down) = (normal.cross(down) * size.x / 2.0, down * size.y / 2.0);
    Some(Overlay {
        material: decal.material,
        corners: [-right - down, -right + down, right + down, right - down].map(|corner| decal.origin + corner),
        uv_range: [Vec2::ZERO, Vec2::ONE],
        normal,
        faces: Vec::new(),
        order: Overlay::HIGHEST_ORDER + 1,
    })
}

/// The parts of a face that lie under an overlay. Each half of the overlay is a triangle, on which the texture is even.
fn cut(overlay: &Overlay, on: &Face) -> Face {
    let [start, end] = overlay.uv_range;
    let uvs = [start, Vec2::new(start.x, end.y), end, Vec2::new(end.x, start.y)];
    let mut face = Face { material: overlay.material, in_sky_3d: on.in_sky_3d, ..default() };
    for half in [[0, 1, 2], [0, 2, 3]] {
        let [a, b, c] = half.map(|corner| overlay.corners[corner]);
        let to_half = Mat3::from_cols(b - a, c - a, overlay.normal).inverse();
        let weights = |vertex: &Vertex| {
            let Vec3 { x, y, .. } = to_half * (vertex.position - a);
            Vec3::new(1.0 - x - y, x, y)
        };
        for triangle in on.triangles.iter().filter(|_| to_half.is_finite()) {
            let whole: Vec<Vertex> = triangle.iter().map(|&corner| on.vertices[corner as usize]).collect();
            let polygon = (0..3).fold(whole, |polygon, side| keep_inside(&polygon, |vertex| weights(vertex)[side]));
            let first = face.vertices.len() as u32;
            face.triangles.extend((2..polygon.len() as u32).map(|last| [first, first + last - 1, first + last]));
            face.vertices.extend(polygon.iter().map(|vertex| {
                let texel = (0..3).map(|corner| uvs[half[corner]] * weights(vertex)[corner]).sum();
                Vertex { texel, ..*vertex }
            }));
        }
    }
    face
}

/// The part of a convex polygon where `depth` is not negative.
fn keep_inside(polygon: &[Vertex], depth: impl Fn(&Vertex) -> f32) -> Vec<Vertex> {
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, there) = (depth(from), depth(to));
        kept.extend((here >= 0.0).then_some(*from));
        if here * there < 0.0 {
            let share = here / (here - there);
            let (position, normal) = (from.position.lerp(to.position, share), from.normal.lerp(to.normal, share));
            kept.push(Vertex { position, normal, luxel: from.luxel.lerp(to.luxel, share), ..*from });
        }
    }
    kept
}
