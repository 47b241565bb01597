//! Counts what a map grows by as it loads, and refuses it once it is past a limit.

use super::{Entity, Face};
use crate::collision::{Part, Shape};
use crate::files::{Result, check_count, limits};

#[derive(Default)]
pub(super) struct Budget {
    parts: usize,
    sides: usize,
    shared_pieces: usize,
    solid_triangles: usize,
    drawn_triangles: usize,
    key_bytes: usize,
}

impl Budget {
    pub fn add_parts(&mut self, parts: &[Part]) -> Result<()> {
        for part in parts {
            match &part.shape {
                Shape::Convex(convex) => self.add_solids(1, convex.faces.len() + convex.bevels.len())?,
                Shape::Mesh(mesh) => {
                    self.solid_triangles += mesh.triangles.len();
                    check_count(self.solid_triangles, limits::TRIANGLES, "triangles of displacements")?;
                }
                Shape::Instance(instance) => self.add_shared_pieces(instance.model.len())?,
            }
        }
        Ok(())
    }

    pub fn add_solids(&mut self, count: usize, sides: usize) -> Result<()> {
        self.parts += count;
        self.sides += sides;
        check_count(self.parts, limits::BRUSHES, "brushes and prop pieces")?;
        check_count(self.sides, limits::BRUSH_SIDES, "sides of brushes and prop pieces")
    }

    pub fn add_shared_pieces(&mut self, count: usize) -> Result<()> {
        self.shared_pieces += count;
        check_count(self.shared_pieces, limits::SHARED_PIECES, "pieces of repeated props")
    }

    pub fn add_face(&mut self, face: &Face) -> Result<()> {
        self.drawn_triangles += face.triangles.len().max(1);
        check_count(self.drawn_triangles, limits::TRIANGLES, "triangles")
    }

    pub fn add_entity(&mut self, entity: &Entity) -> Result<()> {
        for (key, value) in &entity.keys {
            self.add_key(key, value)?;
        }
        Ok(())
    }

    pub fn add_key(&mut self, key: &str, value: &str) -> Result<()> {
        /// What a key takes in memory besides its text.
        const OVERHEAD: usize = 128;
        self.key_bytes += key.len() + value.len() + OVERHEAD;
        check_count(self.key_bytes >> 20, (limits::TEXT_FILE_BYTES >> 20) as usize, "MiB of entity keys")
    }
}
