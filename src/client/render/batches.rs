//! Joins faces that are drawn alike into meshes. Each mesh covers one region, and is culled when that is out of view.

use super::axes::to_bevy;
use super::edges::Seams;
use super::lightmaps::Slot;
use super::patterns::Pattern;
use crate::collision::Bounds;
use crate::map::scenery::Vertex;
use crate::map::{Face, Material};
use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

/// A vertex as assets/shaders/bindings.wgsl reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MeshVertex {
    position: [f32; 3],
    normal: [f32; 3],
    /// The place in the texture, then the place on the lightmap's page.
    uvs: [f32; 4],
    /// The distances to up to four edges of the face.
    edges: [f32; 4],
    /// The material's average colour in sRGB, and how much it counts against the theme's.
    average: [u8; 4],
    /// The share of the second texture, the glow, one more than the number of the stand-in's pattern, and whether it
    /// is drawn as a ramp where it is steep.
    shares: [u8; 4],
    /// For a face, its light styles and the layout of its lightmap. For a model, the vertex's own number.
    light: [u32; 2],
}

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
    /// False for a slope that nobody is meant to surf.
    pub may_be_ramp: bool,
}

impl<'a> Piece<'a> {
    /// A piece without a lightmap, whose texels are already shares of its texture.
    pub fn plain(face: &'a Face, material: &'a Material) -> Self {
        Self { face, material, pattern: None, slot: None, texel_scale: Vec2::ONE, clusters: None, may_be_ramp: true }
    }

    fn uvs(&self, vertex: &Vertex) -> Vec4 {
        let in_texture = vertex.texel * self.texel_scale;
        let in_lightmap = self.slot.map_or(Vec2::ZERO, |slot| slot.place_of(vertex.luxel));
        Vec4::new(in_texture.x, in_texture.y, in_lightmap.x, in_lightmap.y)
    }

    fn average(&self) -> [u8; 4] {
        let ([red, green, blue], weight) = match self.material.tint {
            // A colour that the map chose for itself counts in full.
            Some(tint) if self.material.name.is_empty() => (tint, 1.0),
            // A texture's stored average is duller than the texture was, and the shader knows it by its weight.
            Some(tint) => (tint, 0.5),
            None => (self.pattern.map_or([0.0; 3], Pattern::usual_colour), 0.0),
        };
        [red, green, blue, weight].map(to_byte)
    }

    fn shares(&self, vertex: &Vertex) -> [u8; 4] {
        let pattern_number = self.pattern.map_or(0, |pattern| pattern as u8 + 1);
        [to_byte(vertex.blend), to_byte(self.material.glows.into()), pattern_number, to_byte(self.may_be_ramp.into())]
    }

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
    pub vertices: Vec<MeshVertex>,
    pub indices: Vec<u32>,
    pub bounds: Aabb,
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
    let mut vertices = Vec::with_capacity(pieces.iter().map(|piece| piece.face.vertices.len()).sum());
    for piece in pieces {
        let average = piece.average();
        for (vertex, edges) in piece.face.vertices.iter().zip(seams.distances(piece.face)) {
            vertices.push(MeshVertex {
                position: to_bevy(vertex.position).into(),
                normal: to_bevy(vertex.normal).into(),
                uvs: piece.uvs(vertex).into(),
                edges,
                average,
                shares: piece.shares(vertex),
                light: piece.light(vertices.len() as u32),
            });
        }
    }
    let bounds = Aabb::enclosing(vertices.iter().map(|vertex| Vec3::from(vertex.position))).unwrap_or_default();
    Geometry { vertices, indices: indices(pieces), bounds }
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
