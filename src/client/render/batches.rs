//! Joins faces that are drawn alike into meshes, a region each, so that what is out of view can be culled.

use super::axes::to_bevy;
use super::edges::Seams;
use super::lightmaps::Slot;
use super::material::{AVERAGE, EDGES, LIGHT, SHARES, UVS};
use super::patterns::Pattern;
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
    pub pattern: Option<Pattern>,
    pub slot: Option<Slot>,
    /// Turns the face's texels into shares of its texture.
    pub texel_scale: Vec2,
    /// The clusters that it lies in. Nothing if it is drawn from everywhere.
    pub clusters: Option<&'a [u32]>,
}

impl<'a> Piece<'a> {
    /// One whose texels are shares of its texture already, and that has no lightmap.
    pub fn plain(face: &'a Face, material: &'a Material) -> Self {
        Self { face, material, pattern: None, slot: None, texel_scale: Vec2::ONE, clusters: None }
    }

    /// A stored colour counts for half, which leaves ramps some of the theme's. A map's own choice counts in full.
    fn average(&self) -> [f32; 4] {
        let ([red, green, blue], weight) = match self.material.tint {
            Some(tint) => (tint, if self.material.name.is_empty() { 1.0 } else { 0.5 }),
            None => (self.pattern.map_or([0.0; 3], Pattern::usual_colour), 0.0),
        };
        [red, green, blue, weight]
    }
}

pub struct Geometry {
    pub mesh: Mesh,
    pub bounds: Aabb,
    pub triangles: usize,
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

pub fn geometry(pieces: &[Piece], seams: &Seams) -> Geometry {
    let vertices = || pieces.iter().flat_map(|piece| piece.face.vertices.iter().map(move |vertex| (piece, vertex)));
    let positions: Vec<Vec3> = vertices().map(|(_, vertex)| to_bevy(vertex.position)).collect();
    let normals: Vec<Vec3> = vertices().map(|(_, vertex)| to_bevy(vertex.normal)).collect();
    let uvs = vertices().map(|(piece, vertex)| {
        let light = piece.slot.map_or(Vec2::ZERO, |slot| slot.place_of(vertex.luxel));
        (vertex.texel * piece.texel_scale).extend(light.x).extend(light.y)
    });
    let edges: Vec<[f32; 4]> = pieces.iter().flat_map(|piece| seams.distances(piece.face)).collect();
    let byte = |share: f32| (share * 255.0).round() as u8;
    let averages = vertices().map(|(piece, _)| piece.average().map(byte));
    let shares = vertices().map(|(piece, vertex)| {
        [byte(vertex.blend), byte(piece.material.glows.into()), piece.pattern.map_or(0, |it| it as u8 + 1), 0]
    });
    let light = vertices().zip(0..).map(|((piece, _), number)| piece.slot.map_or([number, 0], |slot| slot.words()));
    let (mut indices, mut first) = (Vec::new(), 0);
    for Piece { face, .. } in pieces {
        indices.extend(face.triangles.iter().flatten().map(|corner| first + corner));
        first += face.vertices.len() as u32;
    }
    let (bounds, triangles) = (Aabb::enclosing(&positions).unwrap_or_default(), indices.len() / 3);
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(UVS, uvs.collect::<Vec<_>>())
        .with_inserted_attribute(EDGES, edges)
        .with_inserted_attribute(AVERAGE, VertexAttributeValues::Unorm8x4(averages.collect()))
        .with_inserted_attribute(SHARES, VertexAttributeValues::Unorm8x4(shares.collect()))
        .with_inserted_attribute(LIGHT, VertexAttributeValues::Uint32x2(light.collect()))
        .with_inserted_indices(Indices::U32(indices));
    Geometry { mesh, bounds, triangles }
}

/// A mesh that only the shader gives a shape and a colour.
pub fn bare_geometry(face: &Face) -> Geometry {
    geometry(&[Piece::plain(face, &Material::default())], &Seams::default())
}
