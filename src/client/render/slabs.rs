//! Packs a map's meshes into a few large buffers, so that a frame seldom has to change buffers between draws.

use super::batches::{Geometry, MeshVertex};
use std::ops::Range;

/// A slab is closed once it has this many bytes. Every GPU takes a buffer many times as large.
const SLAB_BYTES: usize = 16 << 20;

/// Meshes that share a vertex buffer and an index buffer.
#[derive(Default)]
pub struct Slab {
    pub vertices: Vec<MeshVertex>,
    pub indices: Vec<u32>,
}

impl Slab {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..]) + size_of_val(&self.indices[..])
    }
}

/// Where a mesh is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MeshPlace {
    pub slab: usize,
    pub indices: Range<u32>,
}

pub struct SlabPacker {
    /// The number that the first of `slabs` will have on the GPU.
    first_number: usize,
    pub slabs: Vec<Slab>,
}

impl SlabPacker {
    pub fn starting_at(first_number: usize) -> Self {
        Self { first_number, slabs: Vec::new() }
    }

    pub fn add(&mut self, geometry: Geometry) -> MeshPlace {
        if self.slabs.last().is_none_or(|slab| slab.bytes() >= SLAB_BYTES) {
            self.slabs.push(Slab::default());
        }
        let last = self.slabs.len() - 1;
        let slab = &mut self.slabs[last];
        let first_vertex = slab.vertices.len() as u32;
        let first_index = slab.indices.len() as u32;
        slab.vertices.extend(geometry.vertices);
        slab.indices.extend(geometry.indices.iter().map(|index| first_vertex + index));
        MeshPlace { slab: self.first_number + last, indices: first_index..slab.indices.len() as u32 }
    }
}
