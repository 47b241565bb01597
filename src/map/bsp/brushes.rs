//! A compiled map's brushes, which carry their contents and their bevels.

use super::layout::{BrushSideLayout, brush, plane};
use super::lumps::Table;
use super::textures::Textures;
use crate::collision::{Contents, Convex, Part, Plane, Shape, Vec3};
use crate::files::Result;
use crate::map::BrokenBrush;
use crate::map::budget::Budget;
use crate::source::Bytes;

const STOPS_PLAYER: usize = SOLID | WINDOW | GRATE | MOVEABLE | PLAYER_CLIP;
const SOLID: usize = 0x1;
const WINDOW: usize = 0x2;
const GRATE: usize = 0x8;
const MOVEABLE: usize = 0x4000;
const PLAYER_CLIP: usize = 0x1_0000;
const SLIME: usize = 0x10;
const WATER: usize = 0x20;
const LADDER: usize = 0x2000_0000;

pub struct Brushes<'a> {
    pub table: Table<'a>,
    pub sides: Table<'a>,
    pub side_layout: &'a BrushSideLayout,
    pub planes: &'a Table<'a>,
    pub textures: &'a Textures<'a>,
    /// By material.
    pub frictions: &'a [f32],
}

impl Brushes<'_> {
    pub fn check_size(&self) -> Result<()> {
        let sides = self.table.iter().map(|record| record.u32(brush::SIDE_COUNT)).sum::<Result<_>>()?;
        Budget::default().add_solids(self.table.len(), sides)
    }

    /// An index that points nowhere is an error of the map. A shape that cannot be built costs only this brush.
    pub fn part(&self, index: usize) -> Result<std::result::Result<Part, BrokenBrush>> {
        let record = self.table.get(index)?;
        let layout = self.side_layout;
        let mut faces = Vec::new();
        let mut bevels = Vec::new();
        let mut is_seen = false;
        // A brush has one friction: that of the face that points most nearly up.
        let mut top_normal_z = f32::MIN;
        let mut friction = Part::ORDINARY_FRICTION;
        for side in self.sides.run(record.u32(brush::FIRST_SIDE)?, record.u32(brush::SIDE_COUNT)?)? {
            let plane = read_plane(self.planes.get(layout.plane.read(side)?)?)?;
            if side.u8(layout.is_bevel)? != 0 {
                bevels.push(plane);
                continue;
            }
            faces.push(plane);
            let Some(mapping) = self.textures.mapping(layout.mapping.read_optional(side)?)? else { continue };
            is_seen |= mapping.is_drawn && !self.textures.materials[mapping.material as usize].is_sky();
            if plane.normal.z > top_normal_z {
                top_normal_z = plane.normal.z;
                friction = self.frictions[mapping.material as usize];
            }
        }
        // A compiled brush has the planes of its bounds among its sides.
        let along = |axis: Vec3| {
            let facing = faces.iter().chain(&bevels).find(|plane| plane.normal == axis);
            facing.map_or(0.0, |plane| plane.dist)
        };
        let position = Vec3::from(Vec3::AXES.map(|axis| (along(axis) - along(-axis)) / 2.0));
        let id = index as u32;
        let contents = contents(record.u32(brush::CONTENTS)?, is_seen);
        Ok(match Convex::with_bevels(faces, bevels) {
            Ok(convex) => Ok(Part { contents, friction, ..Part::solid(id, Shape::Convex(convex)) }),
            Err(cause) => Err(BrokenBrush { id, position, cause: cause.to_string() }),
        })
    }
}

pub fn read_plane(record: Bytes) -> Result<Plane> {
    Ok(Plane { normal: record.vec3(plane::NORMAL)? + 0.0, dist: record.f32(plane::DISTANCE)? })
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
    let mut contents = Contents::empty();
    for (applies, kind) in kinds {
        if applies {
            contents = contents.union(kind);
        }
    }
    contents
}
