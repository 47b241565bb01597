//! Joins faces that are drawn alike into meshes. Each mesh covers one region, and is culled when that is out of view.

use super::axes::to_bevy;
use super::edges::Seams;
use super::lightmaps::Slot;
use super::material::{AVERAGE, EDGES, LIGHT, SHARES, UVS};
use super::patterns::Pattern;
use crate::collision::Bounds;
use crate::map::scenery::Vertex;
use crate::map::{Face, Material};
use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;

/// A face, with all else that is needed to make its vertices.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub face: &'a Face,
    pub material: &'a Material,
    pub pattern: Option<Pattern>,
    /// Where its lightmap lies.
    pub slot: Option<Slot>,
    /// Turns the face's texels into shares of its texture.
    pub texel_scale: Vec2,
    /// The clusters that it lies in. Nothing if it is drawn from everywhere.
    pub clusters: Option<&'a [u32]>,
}

impl<'a> Piece<'a> {
    /// A piece without a lightmap, whose texels are already shares of its texture.
    pub fn plain(face: &'a Face, material: &'a Material) -> Self {
        Self { face, material, pattern: None, slot: None, texel_scale: Vec2::ONE, clusters: None }
    }

    /// The `UVS` attribute of a vertex.
    fn uvs(&self, vertex: &Vertex) -> Vec4 {
        let in_texture = vertex.texel * self.texel_scale;
        let in_lightmap = self.slot.map_or(Vec2::ZERO, |slot| slot.place_of(vertex.luxel));
        Vec4::new(in_texture.x, in_texture.y, in_lightmap.x, in_lightmap.y)
    }

    /// The `AVERAGE` attribute: a colour, and its weight against the theme's colour.
    fn average(&self) -> [u8; 4] {
        let ([red, green, blue], weight) = match self.material.tint {
            // A colour that the map chose for itself counts in full.
            Some(tint) if self.material.name.is_empty() => (tint, 1.0),
            // A texture's stored average counts for half, so that ramps keep some of the theme's colour.
            Some(tint) => (tint, 0.5),
            None => (self.pattern.map_or([0.0; 3], Pattern::usual_colour), 0.0),
        };
        [red, green, blue, weight].map(to_byte)
    }

    /// The `SHARES` attribute of a vertex.
    fn shares(&self, vertex: &Vertex) -> [u8; 4] {
        let pattern_number = self.pattern.map_or(0, |pattern| pattern as u8 + 1);
        [to_byte(vertex.blend), to_byte(self.material.glows.into()), pattern_number, 0]
    }

    /// The `LIGHT` attribute of the mesh's vertex with this number.
    fn light(&self, vertex_number: u32) -> [u32; 2] {
        self.slot.map_or([vertex_number, 0], |slot| slot.shader_words())
    }

    /// A point on the face, to sort it by.
    fn position(&self) -> Vec3 {
        self.face.vertices.first().map_or(Vec3::ZERO, |vertex| vertex.position)
    }
}

fn to_byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

pub struct Geometry {
    pub mesh: Mesh,
    pub bounds: Aabb,
    pub triangles: usize,
}

/// Halves the pieces along their longest axis until each region holds at most `max_triangles`.
pub fn regions<'a, 'b>(pieces: &'b mut [Piece<'a>], max_triangles: usize) -> Vec<&'b [Piece<'a>]> {
    let triangles: usize = pieces.iter().map(|piece| piece.face.triangles.len()).sum();
    if pieces.len() < 2 || triangles <= max_triangles {
        return vec![pieces];
    }
    let longest_axis = Bounds::around(pieces.iter().map(Piece::position)).size().max_position();
    let half = pieces.len() / 2;
    pieces.select_nth_unstable_by(half, |a, b| a.position()[longest_axis].total_cmp(&b.position()[longest_axis]));
    let (low, high) = pieces.split_at_mut(half);
    [regions(low, max_triangles), regions(high, max_triangles)].concat()
}

/// Joins the pieces into one mesh.
pub fn geometry(pieces: &[Piece], seams: &Seams) -> Geometry {
    let vertices = || pieces.iter().flat_map(|piece| piece.face.vertices.iter().map(move |vertex| (piece, vertex)));
    let positions: Vec<Vec3> = vertices().map(|(_, vertex)| to_bevy(vertex.position)).collect();
    let normals: Vec<Vec3> = vertices().map(|(_, vertex)| to_bevy(vertex.normal)).collect();
    let uvs: Vec<Vec4> = vertices().map(|(piece, vertex)| piece.uvs(vertex)).collect();
    let edges: Vec<[f32; 4]> = pieces.iter().flat_map(|piece| seams.distances(piece.face)).collect();
    let averages = vertices().map(|(piece, _)| piece.average()).collect();
    let shares = vertices().map(|(piece, vertex)| piece.shares(vertex)).collect();
    let light = vertices().zip(0..).map(|((piece, _), number)| piece.light(number)).collect();
    let indices = indices(pieces);

    let bounds = Aabb::enclosing(&positions).unwrap_or_default();
    let triangles = indices.len() / 3;
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(UVS, uvs)
        .with_inserted_attribute(EDGES, edges)
        .with_inserted_attribute(AVERAGE, VertexAttributeValues::Unorm8x4(averages))
        .with_inserted_attribute(SHARES, VertexAttributeValues::Unorm8x4(shares))
        .with_inserted_attribute(LIGHT, VertexAttributeValues::Uint32x2(light))
        .with_inserted_indices(Indices::U32(indices));
    Geometry { mesh, bounds, triangles }
}

/// The corners of all the pieces' triangles, as indices into their joined vertices.
fn indices(pieces: &[Piece]) -> Vec<u32> {
    let mut indices: Vec<u32> = Vec::new();
    let mut first_vertex: u32 = 0;
    for Piece { face, .. } in pieces {
        indices.extend(face.triangles.iter().flatten().map(|corner| first_vertex + corner));
        first_vertex += face.vertices.len() as u32;
    }
    indices
}

/// The mesh of one face with no material, for what the shader shapes and colours by itself.
pub fn bare_geometry(face: &Face) -> Geometry {
    geometry(&[Piece::plain(face, &Material::default())], &Seams::default())
}
