//! A compiled map's overlays.

use super::layout::{NUMBER_SIZE, POINT_SIZE};
use super::lumps::{Lump, Lumps};
use super::textures::Textures;
use crate::files::{Error, Result, check_count, limits};
use crate::map::scenery::Overlay;
use crate::source::Bytes;
use bevy::math::{Vec2, Vec3};

const MOST_FACES: usize = 64;
/// One field holds the number of faces in its low bits, and the order above them.
const FACE_COUNT_BITS: usize = 14;

/// Each overlay, or why it is left out.
pub fn read(lumps: &mut Lumps, textures: &Textures) -> Result<Vec<Result<Overlay>>> {
    let layout = &lumps.header.layout.overlay;
    let table = lumps.table(Lump::Overlays, layout.size)?;
    check_count(table.len(), limits::ENTITIES, "overlays")?;
    let overlay = |record: Bytes| {
        let mapping = textures.mapping(layout.mapping.read_optional(record)?)?;
        let material = mapping.ok_or_else(|| Error::new("it has no material"))?.material;
        let count_and_order = record.u16(layout.face_count_and_order)?;
        let face_count = (count_and_order % (1 << FACE_COUNT_BITS)).min(MOST_FACES);
        let faces = record.records(layout.faces, face_count, NUMBER_SIZE)?;
        let [start_u, end_u, start_v, end_v] = [0, 1, 2, 3].map(|at| record.f32(layout.uv_range + at * NUMBER_SIZE));
        let [a, b, c, d] = [0, 1, 2, 3].map(|corner| record.vec3(layout.corners + corner * POINT_SIZE));
        let points = [a?, b?, c?, d?];
        let origin = record.vec3(layout.origin)?;
        let normal = record.vec3(layout.normal)?;
        // The corners are flat, so their heights hold the direction of U, and whether V is flipped.
        let u = Vec3::new(points[0].z, points[1].z, points[2].z);
        let v = normal.cross(u).normalize_or_zero() * if points[3].z == 1.0 { -1.0 } else { 1.0 };
        Ok(Overlay {
            material,
            corners: points.map(|point| origin + u * point.x + v * point.y),
            uv_range: [Vec2::new(start_u?, start_v?), Vec2::new(end_u?, end_v?)],
            normal,
            faces: faces.map(|face| face.u32(0).map(|index| index as u32)).collect::<Result<_>>()?,
            order: (count_and_order >> FACE_COUNT_BITS) as u8,
        })
    };
    Ok(table.iter().map(overlay).collect())
}
