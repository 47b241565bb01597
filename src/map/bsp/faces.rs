//! A compiled map's drawn faces with their lightmaps, and the displacements that some of them stand for.

use super::brushes::contents;
use super::lumps::{Lump, Lumps, Table};
use super::textures::{Mapping, Textures};
use crate::collision::{Part, Vec3};
use crate::files::check_count;
use crate::files::{Error, Result, limits};
use crate::map::displacement::Displacement;
use crate::map::{Face, Lightmap, Vertex};
use crate::source::Bytes;
use bevy::math::Vec2;

const NO_DISPLACEMENT: usize = 0xffff;
/// Set where a displacement's spare field holds its flags.
const HAS_FLAGS: usize = 0x8000_0000;
/// Displacements are numbered from here, to tell them from brushes.
const FIRST_DISPLACEMENT_ID: u32 = 1_000_000;

pub struct Faces<'a> {
    table: Table<'a>,
    face_edges: Table<'a>,
    edges: Table<'a>,
    vertices: Table<'a>,
    pub displacements: Table<'a>,
    points: Table<'a>,
    pub lighting: Vec<u8>,
}

impl<'a> Faces<'a> {
    /// Takes the plain lighting, which needs no exposure, unless the map has only the HDR kind.
    pub fn read(lumps: &mut Lumps<'a>) -> Result<Self> {
        let is_hdr = !lumps.has(Lump::Lighting) && lumps.has(Lump::HdrLighting);
        let lighting = lumps.table(if is_hdr { Lump::HdrLighting } else { Lump::Lighting }, 1)?;
        check_count(lighting.len() >> 20, (limits::UNPACKED_LUMP_BYTES >> 20) as usize, "MiB of lighting")?;
        Ok(Self {
            table: lumps.table(if is_hdr && lumps.has(Lump::HdrFaces) { Lump::HdrFaces } else { Lump::Faces }, 56)?,
            face_edges: lumps.table(Lump::FaceEdges, 4)?,
            edges: lumps.table(Lump::Edges, 4)?,
            vertices: lumps.table(Lump::Vertices, 12)?,
            displacements: lumps.table(Lump::Displacements, 176)?,
            points: lumps.table(Lump::DisplacementPoints, 20)?,
            // A map compiled without any light is all black, and the game draws it unlit.
            lighting: if lighting.bytes.iter().all(|&byte| byte == 0) { Vec::new() } else { lighting.bytes.into() },
        })
    }

    /// The face, whether it is drawn, and its solid if it is a displacement.
    pub fn face(&self, index: usize, planes: &Table, textures: &Textures) -> Result<(Face, bool, Option<Part>)> {
        let record = self.table.get(index)?;
        let Some(mapping) = textures.mapping(record.u16(10)?)? else { return Ok((Face::default(), false, None)) };
        let normal = planes.get(record.u16(0)?)?.vec3(0)?;
        let flat = Face { lightmap: self.lightmap(record)?, ..self.polygon(record, normal, &mapping)? };
        let number = record.u16(12)?;
        if number == NO_DISPLACEMENT {
            // Water is drawn from both sides, so the copy that faces down is not needed.
            let is_underside = textures.materials[mapping.material as usize].is_water && normal.z < -0.5;
            let is_drawn = mapping.is_drawn && !is_underside && !flat.triangles.is_empty();
            return Ok((flat, is_drawn, None));
        }
        let damaged = |cause| Error::new(format!("the map is damaged at face {index}: {cause}"));
        let info = self.displacements.get(number)?;
        let displacement = self.displacement(info, Displacement::side_at(info.i32(20)?.into()).map_err(damaged)?)?;
        let luxels = Vec2::new(record.i32(36)? as f32, record.i32(40)? as f32);
        let face = displacement.apply(&flat, luxels).map_err(damaged)?;
        let part = displacement.part(FIRST_DISPLACEMENT_ID + number as u32, &face, contents(info.u32(32)?, true));
        Ok((face, mapping.is_drawn, Some(part)))
    }

    fn polygon(&self, record: Bytes, normal: Vec3, mapping: &Mapping) -> Result<Face> {
        let first_luxel = Vec2::new(record.i32(28)? as f32, record.i32(32)? as f32);
        let vertex = |face_edge: Bytes| {
            // A negative edge is walked from its second vertex.
            let edge = face_edge.i32(0)?;
            let index = self.edges.get(edge.unsigned_abs() as usize)?.u16(if edge < 0 { 2 } else { 0 })?;
            let position = self.vertices.get(index)?.vec3(0)?;
            if position.abs().max_element() > limits::COORDINATE {
                return Err(Error::new(format!("vertex {index} is past the limit of {} units", limits::COORDINATE)));
            }
            let (texel, luxel) = (mapping.texel(position), mapping.luxel(position) - first_luxel);
            Ok(Vertex { position, normal, texel, luxel, blend: 0.0 })
        };
        let mut vertices =
            self.face_edges.run(record.u32(4)?, record.u16(8)?)?.map(vertex).collect::<Result<Vec<_>>>()?;
        vertices.reverse();
        Ok(Face::polygon(mapping.material, vertices))
    }

    /// The first of the face's lightmaps: that of the lights that are never switched.
    fn lightmap(&self, record: Bytes) -> Result<Option<Lightmap>> {
        let (offset, size) = (record.u32(20)?, [record.u32(36)? + 1, record.u32(40)? + 1]);
        let end = offset.saturating_add(size[0].saturating_mul(4 * size[1]));
        Ok((end <= self.lighting.len()).then_some(Lightmap { offset, size }))
    }

    fn displacement(&self, info: Bytes, side: usize) -> Result<Displacement> {
        let point = |point: Bytes| Ok((point.vec3(0)? * point.f32(12)?, point.f32(16)?));
        let points = self.points.run(info.u32(12)?, side * side)?.map(point).collect::<Result<_>>()?;
        let flags = Some(info.u32(24)?).filter(|flags| flags & HAS_FLAGS != 0).unwrap_or(0) as u32;
        Ok(Displacement { start: info.vec3(0)?, side, points, flags })
    }
}
