//! The light that a map's compiler baked for each vertex of one static prop (`sp_N.vhv`).

use super::Bytes;
use crate::files::{Error, Result};

mod header {
    pub const VERSION: usize = 0;
    pub const CHECKSUM: usize = 4;
    pub const VERTEX_SIZE: usize = 12;
    pub const GROUP_COUNT: usize = 20;
    pub const GROUPS: usize = 40;
}

mod group {
    pub const SIZE: usize = 28;
    pub const LEVEL_OF_DETAIL: usize = 0;
    pub const VERTEX_COUNT: usize = 4;
    pub const VERTICES: usize = 8;
}

const COLOUR_SIZE: usize = 4;

pub struct VertexLight<'a> {
    /// That of the model that it was baked for.
    pub checksum: usize,
    /// The vertices of each group of strips at the finest detail.
    groups: Vec<Bytes<'a>>,
    /// CS:GO stores three colours a vertex, for bump maps.
    colours_a_vertex: usize,
}

impl<'a> VertexLight<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        let file = Bytes(file);
        let vertex_size = file.u32(header::VERTEX_SIZE)?;
        if file.u32(header::VERSION)? != 2 || ![COLOUR_SIZE, 3 * COLOUR_SIZE].contains(&vertex_size) {
            return Err(Error::new("it is not baked light of version 2"));
        }
        let mut groups = Vec::new();
        for record in file.records(header::GROUPS, file.u32(header::GROUP_COUNT)?, group::SIZE)? {
            if record.u32(group::LEVEL_OF_DETAIL)? == 0 {
                groups.push(file.slice(record.u32(group::VERTICES)?, record.u32(group::VERTEX_COUNT)? * vertex_size)?);
            }
        }
        Ok(Self { checksum: file.u32(header::CHECKSUM)?, groups, colours_a_vertex: vertex_size / COLOUR_SIZE })
    }

    /// Red, green and blue with a gamma of 2.2, in which half of 255 is full light.
    pub fn colour(&self, strip_group: u32, corner: u32) -> Option<[u8; 3]> {
        let group = self.groups.get(strip_group as usize)?;
        let count = self.colours_a_vertex;
        let colours = group.slice(corner as usize * count * COLOUR_SIZE, count * COLOUR_SIZE).ok()?;
        let mean = |at: usize| colours.0.chunks(COLOUR_SIZE).map(|bgra| usize::from(bgra[at])).sum::<usize>() / count;
        Some([2, 1, 0].map(|at| mean(at) as u8))
    }
}
