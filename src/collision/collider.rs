//! Turns a part into a Rapier collider, and into the solids that the trace clips against.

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
    /// Each with its number of faces. An instance's have no planes yet.
    pub solids: Vec<(Bounds, usize, Vec<PlaneQuad>)>,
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
            let solid = (convex.bounds, convex.faces.len(), quads_of(convex));
            Some(Prepared { collider: ColliderBuilder::new(convex_collider(convex, true).raw), solids: vec![solid] })
        }
        Shape::Mesh(mesh) => {
            let (triangles, solids): (Vec<_>, Vec<_>) = (mesh.triangles.iter())
                .filter_map(|&triangle| {
                    let corners = mesh.corners(triangle);
                    let quads = PlaneQuad::pack(&triangle_planes(corners)?).collect();
                    Some((triangle, (Bounds::around(corners), 2, quads)))
                })
                .unzip();
            let collider = Collider::trimesh(mesh.vertices.clone(), triangles).ok()?;
            Some(Prepared { collider: ColliderBuilder::new(collider.raw), solids })
        }
        Shape::Instance(instance) => {
            let pose = Pose::from_parts(instance.pose.shift, Quat::from_mat3(&instance.pose.rotation));
            let collider = ColliderBuilder::new(shared.0[&instance.model.as_ptr().addr()].clone()).position(pose);
            let solids = instance.model.iter().map(|piece| (instance.bounds_of(piece), piece.faces.len(), Vec::new()));
            Some(Prepared { collider, solids: solids.collect() })
        }
    }
}

pub(super) fn quads_of(convex: &Convex) -> Vec<PlaneQuad> {
    PlaneQuad::pack(&[&convex.faces[..], &convex.bevels[..]].concat()).collect()
}

/// Built from the polygons, which are already known. Rapier's own hull builder is slower, and panics on slivers.
/// A sliver becomes a mesh if it `stands_alone`: a compound cannot hold one.
fn convex_collider(convex: &Convex, stands_alone: bool) -> Collider {
    const WELD: f32 = 0.02;
    let mut vertices: Vec<Vec3> = Vec::new();
    let mut triangles = Vec::new();
    for polygon in &convex.polygons {
        let mut indices: Vec<u32> = (polygon.iter())
            .map(|&corner| {
                vertices.iter().position(|known| known.abs_diff_eq(corner, WELD)).unwrap_or_else(|| {
                    vertices.push(corner);
                    vertices.len() - 1
                }) as u32
            })
            .collect();
        indices.dedup();
        let fan = indices.windows(2).skip(1).map(|pair| [indices[0], pair[0], pair[1]]);
        triangles.extend(fan.filter(|[a, b, c]| a != b && a != c));
    }
    let surface = || Collider::trimesh(vertices.clone(), triangles.clone()).ok().filter(|_| stands_alone);
    let speck = || Collider::triangle(convex.bounds.min, convex.bounds.max, convex.bounds.floor_centre());
    Collider::convex_mesh(vertices.clone(), &triangles).or_else(surface).unwrap_or_else(speck)
}
