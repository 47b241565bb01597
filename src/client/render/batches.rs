//! Joins faces that are drawn alike into meshes, a region each, so that what is out of view can be culled.

use super::axes::to_bevy;
use super::edges::Seams;
use super::lightmaps::Slot;
use super::material::{EDGES, SHARES, TINT, UVS};
use crate::collision::Bounds;
use crate::map::{Face, Material};
use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;

/// A face with all that its vertices need.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub face: &'a Face,
    pub material: &'a Material,
    pub slot: Option<Slot>,
    /// Turns the face's texels into shares of its texture.
    pub texel_scale: Vec2,
}

/// Halves the pieces along their longest axis until each region holds at most `most_triangles`.
pub fn regions<'a, 'b>(pieces: &'b mut [Piece<'a>], most_triangles: usize) -> Vec<&'b [Piece<'a>]> {
    if pieces.len() < 2 || pieces.iter().map(|piece| piece.face.triangles.len()).sum::<usize>() <= most_triangles {
        return vec![pieces];
    }
    let place = |piece: &Piece| piece.face.vertices.first().map_or(Vec3::ZERO, |vertex| vertex.position);
    let (axis, half) = (Bounds::around(pieces.iter().map(place)).size().max_position(), pieces.len() / 2);
    pieces.select_nth_unstable_by(half, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
    let (low, high) = pieces.split_at_mut(half);
    [regions(low, most_triangles), regions(high, most_triangles)].concat()
}

pub fn mesh(pieces: &[Piece], seams: &Seams) -> (Mesh, Aabb) {
    let vertices = || pieces.iter().flat_map(|piece| piece.face.vertices.iter().map(move |vertex| (piece, vertex)));
    let positions: Vec<Vec3> = vertices().map(|(_, vertex)| to_bevy(vertex.position)).collect();
    let normals: Vec<Vec3> = vertices().map(|(_, vertex)| to_bevy(vertex.normal)).collect();
    let uvs = vertices().map(|(piece, vertex)| {
        let light = piece.slot.map_or(Vec2::ZERO, |slot| slot.uv(vertex.luxel));
        (vertex.texel * piece.texel_scale).extend(light.x).extend(light.y)
    });
    let edges: Vec<[f32; 4]> = pieces.iter().flat_map(|piece| seams.distances(piece.face)).collect();
    let bytes = |shares: [f32; 4]| shares.map(|share| (share * 255.0).round() as u8);
    let tints = vertices().map(|(piece, _)| bytes(tint(piece.material)));
    let shares = vertices().map(|(piece, vertex)| bytes([vertex.blend, f32::from(piece.material.glows), 0.0, 0.0]));
    let (mut indices, mut first) = (Vec::new(), 0);
    for Piece { face, .. } in pieces {
        indices.extend(face.triangles.iter().flatten().map(|corner| first + corner));
        first += face.vertices.len() as u32;
    }
    let bounds = Aabb::enclosing(&positions).unwrap_or_default();
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(UVS, uvs.collect::<Vec<_>>())
        .with_inserted_attribute(EDGES, edges)
        .with_inserted_attribute(TINT, VertexAttributeValues::Unorm8x4(tints.collect()))
        .with_inserted_attribute(SHARES, VertexAttributeValues::Unorm8x4(shares.collect()))
        .with_inserted_indices(Indices::U32(indices));
    (mesh, bounds)
}

/// The colour of a missing texture counts for half, which leaves ramps some of the theme's colour.
fn tint(material: &Material) -> [f32; 4] {
    let weight = if material.name.is_empty() { 1.0 } else { 0.5 };
    material.tint.map_or([0.0; 4], |[red, green, blue]| [red, green, blue, weight])
}
