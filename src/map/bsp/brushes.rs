//! A compiled map's brushes, which carry their contents and their bevels.

use super::lumps::Table;
use super::textures::Textures;
use crate::collision::{Contents, Convex, Part, Plane, Shape, Vec3};
use crate::files::Result;
use crate::map::BrokenBrush;
use crate::map::budget::Budget;
use crate::source::Bytes;

/// Solid, window, grate, moveable and player clip.
const STOPS_PLAYER: usize = 0x1 | 0x2 | 0x8 | 0x4000 | PLAYER_CLIP;
const PLAYER_CLIP: usize = 0x1_0000;
const SLIME: usize = 0x10;
const WATER: usize = 0x20;
const LADDER: usize = 0x2000_0000;

pub struct Brushes<'a> {
    pub table: Table<'a>,
    pub sides: Table<'a>,
    pub planes: &'a Table<'a>,
    pub textures: &'a Textures<'a>,
    /// By material.
    pub frictions: &'a [f32],
}

impl Brushes<'_> {
    pub fn check_size(&self) -> Result<()> {
        Budget::default().add_solids(self.table.len(), self.table.iter().map(|it| it.u32(4)).sum::<Result<_>>()?)
    }

    /// An index that points nowhere is an error of the map. A shape that cannot be built costs only this brush.
    pub fn part(&self, index: usize) -> Result<std::result::Result<Part, BrokenBrush>> {
        let brush = self.table.get(index)?;
        let (mut faces, mut bevels) = (Vec::new(), Vec::new());
        let (mut is_seen, mut top) = (false, (f32::MIN, Part::ORDINARY_FRICTION));
        for side in self.sides.run(brush.u32(0)?, brush.u32(4)?)? {
            let plane = plane(self.planes.get(side.u16(0)?)?)?;
            if side.u8(6)? != 0 {
                bevels.push(plane);
                continue;
            }
            faces.push(plane);
            let Some(mapping) = self.textures.mapping(side.u16(2)?)? else { continue };
            is_seen |= mapping.is_drawn && !self.textures.materials[mapping.material as usize].is_sky();
            if plane.normal.z > top.0 {
                top = (plane.normal.z, self.frictions[mapping.material as usize]);
            }
        }
        // A compiled brush has the planes of its bounds among its sides.
        let along = |axis: Vec3| faces.iter().chain(&bevels).find(|it| it.normal == axis).map_or(0.0, |it| it.dist);
        let position = Vec3::from(Vec3::AXES.map(|axis| (along(axis) - along(-axis)) / 2.0));
        let (id, contents) = (index as u32, contents(brush.u32(8)?, is_seen));
        Ok(match Convex::with_bevels(faces, bevels) {
            Ok(convex) => Ok(Part { contents, friction: top.1, ..Part::solid(id, Shape::Convex(convex)) }),
            Err(cause) => Err(BrokenBrush { id, position, cause: cause.to_string() }),
        })
    }
}

fn plane(record: Bytes) -> Result<Plane> {
    Ok(Plane { normal: record.vec3(0)? + 0.0, dist: record.f32(12)? })
}

pub fn contents(bits: usize, is_seen: bool) -> Contents {
    let is_clip = bits & PLAYER_CLIP != 0 || (bits & STOPS_PLAYER != 0 && !is_seen);
    let kinds = [
        (bits & STOPS_PLAYER != 0, Contents::SOLID),
        (bits & WATER != 0, Contents::WATER),
        (bits & SLIME != 0, Contents::SLIME),
        (bits & LADDER != 0, Contents::LADDER),
        (is_clip, Contents::CLIP),
    ];
    kinds.into_iter().filter(|(applies, _)| *applies).fold(Contents::NONE, |all, (_, kind)| all.with(kind))
}
