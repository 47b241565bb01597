//! Turns a part into a Rapier collider, and into the solids that the trace clips against.

use super::clusters::Triangle;
use super::convex::triangle_planes;
use super::solid::PlaneQuad;
use super::{Bounds, Contents, Convex, Part, Shape};
use bevy::math::{Quat, Vec3};
use bevy_rapier3d::geometry::Collider;
use bevy_rapier3d::rapier::math::Pose;
use bevy_rapier3d::rapier::prelude::{ColliderBuilder, SharedShape};
use std::collections::HashMap;

/// A part's collider and solids, before they take their places in the world's lists.
pub(super) struct Prepared {
    pub collider: ColliderBuilder,
    pub solids: Vec<PreparedSolid>,
    /// Empty unless it is a mesh.
    pub triangles: Vec<Triangle>,
}

pub(super) struct PreparedSolid {
    pub bounds: Bounds,
    pub face_count: usize,
    /// Empty for a piece of an instance, whose planes are worked out when they are first needed.
    pub quads: Vec<PlaneQuad>,
}

/// Rapier's shape for each model that instances share, by the model's address.
pub(super) struct SharedShapes(HashMap<usize, SharedShape>);

impl SharedShapes {
    pub fn of(parts: &[Part]) -> Self {
        let mut shapes = HashMap::new();
        for part in parts {
            if let Shape::Instance(instance) = &part.shape {
                let pieces = instance.model.iter().map(|piece| (Pose::IDENTITY, convex_collider(piece, false).raw));
                shapes.entry(instance.model.as_ptr().addr()).or_insert_with(|| SharedShape::compound(pieces.collect()));
            }
        }
        Self(shapes)
    }
}

pub(super) fn prepare(part: &Part, shared: &SharedShapes) -> Option<Prepared> {
    if part.contents == Contents::empty() {
        return None;
    }
    match &part.shape {
        Shape::Convex(convex) => {
            let quads = quads_of(convex);
            let solid = PreparedSolid { bounds: convex.bounds, face_count: convex.faces.len(), quads };
            Some(Prepared {
                collider: ColliderBuilder::new(convex_collider(convex, true).raw),
                solids: vec![solid],
                triangles: Vec::new(),
            })
        }
        Shape::Mesh(mesh) => {
            let mut indices = Vec::new();
            let mut triangles = Vec::new();
            let mut solids = Vec::new();
            for &triangle in &mesh.triangles {
                let corners = mesh.corners(triangle);
                let Some(planes) = triangle_planes(corners) else { continue };
                let quads = PlaneQuad::pack(&planes).collect();
                let bounds = Bounds::around(corners);
                indices.push(triangle);
                triangles.push(Triangle::new(solids.len(), bounds, &planes, part.is_physics_hull));
                // Its faces are its front and its back.
                solids.push(PreparedSolid { bounds, face_count: 2, quads });
            }
            let collider = Collider::trimesh(mesh.vertices.clone(), indices).ok()?;
            Some(Prepared { collider: ColliderBuilder::new(collider.raw), solids, triangles })
        }
        Shape::Instance(instance) => {
            let pose = Pose::from_parts(instance.pose.shift, Quat::from_mat3(&instance.pose.rotation));
            let collider = ColliderBuilder::new(shared.0[&instance.model.as_ptr().addr()].clone()).position(pose);
            let solids = instance.model.iter().map(|piece| PreparedSolid {
                bounds: instance.bounds_of(piece),
                face_count: piece.faces.len(),
                quads: Vec::new(),
            });
            Some(Prepared { collider, solids: solids.collect(), triangles: Vec::new() })
        }
    }
}

pub(super) fn quads_of(convex: &Convex) -> Vec<PlaneQuad> {
    PlaneQuad::pack(&[&convex.faces[..], &convex.bevels[..]].concat()).collect()
}

/// Built from the polygons, which are already known. Rapier's own hull builder is slower, and panics on slivers.
/// A sliver becomes a mesh if it `stands_alone`: a compound cannot hold one.
fn convex_collider(convex: &Convex, stands_alone: bool) -> Collider {
    let mut vertices: Vec<Vec3> = Vec::new();
    let mut triangles = Vec::new();
    for polygon in &convex.polygons {
        let mut indices: Vec<u32> = polygon.iter().map(|&corner| weld(&mut vertices, corner)).collect();
        indices.dedup();
        let fan = indices.windows(2).skip(1).map(|pair| [indices[0], pair[0], pair[1]]);
        triangles.extend(fan.filter(|[a, b, c]| a != b && a != c));
    }
    if let Some(collider) = Collider::convex_mesh(vertices.clone(), &triangles) {
        return collider;
    }
    if stands_alone && let Ok(surface) = Collider::trimesh(vertices, triangles) {
        return surface;
    }
    // As a last resort, a triangle across its bounds stands in for it.
    Collider::triangle(convex.bounds.min, convex.bounds.max, convex.bounds.floor_centre())
}

/// The index of the vertex at `corner`, which is added if there is none.
fn weld(vertices: &mut Vec<Vec3>, corner: Vec3) -> u32 {
    /// Corners that are this close on every axis are one vertex.
    const SAME_CORNER: f32 = 0.02;
    if let Some(index) = vertices.iter().position(|known| known.abs_diff_eq(corner, SAME_CORNER)) {
        return index as u32;
    }
    vertices.push(corner);
    (vertices.len() - 1) as u32
}
