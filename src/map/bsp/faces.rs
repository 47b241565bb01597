//! A compiled map's drawn faces with their lightmaps, and the displacements that some of them stand for.

use super::brushes::contents;
use super::layout::{Layout, NUMBER_SIZE, POINT_SIZE, displacement_point, plane};
use super::lumps::{Lump, Lumps, Table};
use super::textures::{Mapping, Textures};
use crate::collision::{Part, Vec3};
use crate::files::{Error, Result, check_count, limits};
use crate::map::displacement::Displacement;
use crate::map::draft::Wanted;
use crate::map::{Face, Lightmap, Vertex};
use crate::source::Bytes;
use arrayvec::ArrayVec;
use bevy::math::Vec2;

/// Set where a displacement's spare field holds its flags.
const HAS_FLAGS: usize = 0x8000_0000;
/// Displacements are numbered from here, to tell them from brushes.
const FIRST_DISPLACEMENT_ID: u32 = 1_000_000;

/// What one record of the face lump gives.
pub struct ReadFace {
    pub face: Face,
    pub is_drawn: bool,
    /// Only a displacement has a solid of its own.
    pub part: Option<Part>,
}

pub struct Faces<'a> {
    layout: &'static Layout,
    table: Table<'a>,
    face_edges: Table<'a>,
    edges: Table<'a>,
    vertices: Table<'a>,
    pub displacements: Table<'a>,
    points: Table<'a>,
    pub lighting: Vec<u8>,
    pub is_hdr: bool,
    /// The bytes a sample that CS:GO adds after each light style, for its sun.
    sun_bytes: usize,
}

impl<'a> Faces<'a> {
    /// Takes the plain lighting, which needs no exposure, unless the map has only the HDR kind.
    pub fn read(lumps: &mut Lumps<'a>, wanted: Wanted) -> Result<Self> {
        let is_hdr = !lumps.has(Lump::Lighting) && lumps.has(Lump::HdrLighting);
        let lighting = if wanted == Wanted::SceneryToo { read_lighting(lumps, is_hdr)? } else { Vec::new() };
        let faces = if is_hdr && lumps.has(Lump::HdrFaces) { Lump::HdrFaces } else { Lump::Faces };
        let layout = lumps.header.layout;
        Ok(Self {
            layout,
            is_hdr,
            sun_bytes: sun_bytes(lumps),
            table: lumps.table(faces, layout.face.size)?,
            face_edges: lumps.table(Lump::FaceEdges, NUMBER_SIZE)?,
            edges: lumps.table(Lump::Edges, layout.edge.size)?,
            vertices: lumps.table(Lump::Vertices, POINT_SIZE)?,
            displacements: lumps.table(Lump::Displacements, layout.displacement.size)?,
            points: lumps.table(Lump::DisplacementPoints, displacement_point::SIZE)?,
            lighting,
        })
    }

    pub fn face(&self, index: usize, planes: &Table, textures: &Textures) -> Result<ReadFace> {
        let record = self.table.get(index)?;
        let layout = self.layout;
        let Some(mapping) = textures.mapping(layout.face.mapping.read_optional(record)?)? else {
            return Ok(ReadFace { face: Face::default(), is_drawn: false, part: None });
        };
        let normal = planes.get(layout.face.plane.read(record)?)?.vec3(plane::NORMAL)?;
        let flat = Face {
            id: index as u32,
            lightmap: self.lightmap(record, &mapping)?,
            ..self.polygon(record, normal, &mapping)?
        };
        let Some(number) = layout.face.displacement.read_optional(record)? else {
            // Water is drawn from both sides, so the copy that faces down is not needed.
            let is_underside = textures.materials[mapping.material as usize].is_water && normal.z < -0.5;
            let is_drawn = mapping.is_drawn && !is_underside && !flat.triangles.is_empty();
            return Ok(ReadFace { face: flat, is_drawn, part: None });
        };
        let damaged = |cause| Error::new(format!("the map is damaged at face {index}: {cause}"));
        let info = self.displacements.get(number)?;
        let side = Displacement::side_at(info.i32(layout.displacement.power)?.into()).map_err(damaged)?;
        let displacement = self.displacement(info, side)?;
        let luxels = luxel(record, layout.face.last_luxel)?;
        let face = displacement.apply(&flat, luxels).map_err(damaged)?;
        let contents = contents(info.u32(layout.displacement.contents)?, true);
        let part = displacement.part(FIRST_DISPLACEMENT_ID + number as u32, &face, contents);
        Ok(ReadFace { face, is_drawn: mapping.is_drawn, part: Some(part) })
    }

    fn polygon(&self, record: Bytes, normal: Vec3, mapping: &Mapping) -> Result<Face> {
        let layout = self.layout;
        let first_luxel = luxel(record, layout.face.first_luxel)?;
        let vertex = |face_edge: Bytes| {
            // A negative edge is walked from its second vertex.
            let edge = face_edge.i32(0)?;
            let start = layout.edge.vertices[usize::from(edge < 0)];
            let index = start.read(self.edges.get(edge.unsigned_abs() as usize)?)?;
            let position = self.vertices.get(index)?.vec3(0)?;
            if position.abs().max_element() > limits::COORDINATE {
                return Err(Error::new(format!("vertex {index} is past the limit of {} units", limits::COORDINATE)));
            }
            let texel = mapping.texel(position);
            let luxel = mapping.luxel(position) - first_luxel;
            Ok(Vertex { position, normal, texel, luxel, blend: 0.0 })
        };
        let edges = self.face_edges.run(layout.face.first_edge.read(record)?, layout.face.edge_count.read(record)?)?;
        let mut vertices = edges.map(vertex).collect::<Result<Vec<_>>>()?;
        vertices.reverse();
        Ok(Face::polygon(mapping.material, vertices))
    }

    /// Light styles that the lump is too short for are left out.
    fn lightmap(&self, record: Bytes, mapping: &Mapping) -> Result<Option<Lightmap>> {
        const BUMP_LIT_PICTURES: usize = 4;
        let layout = &self.layout.face;
        let offset = record.u32(layout.lighting)?;
        let size = [record.u32(layout.last_luxel)? + 1, record.u32(layout.last_luxel + NUMBER_SIZE)? + 1];
        let pictures_per_style = if mapping.is_bump_lit { BUMP_LIT_PICTURES } else { 1 };
        let bytes_at = |bytes_a_sample: usize| size[0].saturating_mul(size[1]).saturating_mul(bytes_a_sample);
        let style_stride = bytes_at(pictures_per_style * Lightmap::SAMPLE_SIZE + self.sun_bytes);
        let stored = self.lighting.len().saturating_sub(offset) / style_stride;
        let styles = record.array::<4>(layout.light_styles)?.into_iter().take(stored);
        let styles: ArrayVec<_, _> = styles.take_while(|&style| usize::from(style) < Lightmap::STYLES).collect();
        if styles.is_empty() {
            return Ok(None);
        }
        Ok(Some(Lightmap { offset, size, styles, pictures_per_style, style_stride }))
    }

    fn displacement(&self, info: Bytes, side: usize) -> Result<Displacement> {
        use displacement_point::{BLEND, DIRECTION, DISTANCE};
        let layout = &self.layout.displacement;
        let point = |point: Bytes| Ok((point.vec3(DIRECTION)? * point.f32(DISTANCE)?, point.f32(BLEND)?));
        let points = self.points.run(info.u32(layout.first_point)?, side * side)?.map(point).collect::<Result<_>>()?;
        let spare_field = info.u32(layout.flags)?;
        let flags = if spare_field & HAS_FLAGS != 0 { spare_field as u32 } else { 0 };
        Ok(Displacement { start: info.vec3(layout.start)?, side, points, flags })
    }
}

/// Whether the map was compiled without lamps, in which case the game draws it unlit. Its lightmaps are then black,
/// except on the few faces that have a minimum light of their own.
fn is_unlit(lighting: &[u8], has_lamps: bool) -> bool {
    const BLACK: f32 = 0.002;
    let samples = lighting.as_chunks().0;
    let lit = || samples.iter().filter(|&&sample| Lightmap::decode(sample).max_element() > BLACK).count();
    lighting.iter().all(|&byte| byte == 0) || !has_lamps && 10 * lit() < samples.len()
}

/// How many bytes CS:GO adds to each lightmap sample for its sun. The map's flags say.
fn sun_bytes(lumps: &mut Lumps) -> usize {
    const ONE_BYTE: usize = 0x4;
    const FOUR_BYTES: usize = 0x10;
    let flags = lumps.table(Lump::MapFlags, NUMBER_SIZE).and_then(|flags| flags.get(0)?.u32(0)).unwrap_or(0);
    if flags & FOUR_BYTES != 0 { 4 } else { usize::from(flags & ONE_BYTE != 0) }
}

fn luxel(record: Bytes, at: usize) -> Result<Vec2> {
    Ok(Vec2::new(record.i32(at)? as f32, record.i32(at + NUMBER_SIZE)? as f32))
}

/// Empty for a map that was compiled without light.
fn read_lighting(lumps: &mut Lumps, is_hdr: bool) -> Result<Vec<u8>> {
    let lighting = lumps.table(if is_hdr { Lump::HdrLighting } else { Lump::Lighting }, 1)?;
    check_count(lighting.len() >> 20, (limits::UNPACKED_LUMP_BYTES >> 20) as usize, "MiB of lighting")?;
    let has_lamps = lumps.has(Lump::Lamps) || lumps.has(Lump::HdrLamps);
    Ok(if is_unlit(&lighting.bytes, has_lamps) { Vec::new() } else { lighting.bytes.into() })
}
