//! All that one frame hands to the GPU. The app writes it, and the passes draw it.

use super::slabs::{MeshPlace, Slab};
use super::uniforms::{FrameUniform, Placement, ViewUniform};
use bevy::prelude::*;
use std::ops::Range;

#[derive(Resource, Default)]
pub struct FramePlan {
    /// Nothing while no map is shown.
    pub frame: Option<FrameUniform>,
    /// The size of the screen that it was made for.
    pub size: UVec2,
    /// The samples a pixel that the player has asked for.
    pub samples: u32,
    pub views: Vec<ViewUniform>,
    /// What the portals show, and last the player's own.
    pub pictures: Vec<Picture>,
    pub batches: Vec<Batch>,
    pub placements: Vec<Placement>,
    /// Meshes that have been made since the map was uploaded.
    pub new_slabs: Vec<Slab>,
    pub blooms: bool,
}

/// The map as one eye sees it.
pub struct Picture {
    pub pixels: URect,
    pub sky: Option<SkyPart>,
    /// An index into the plan's views.
    pub view: usize,
    /// The world's batches.
    pub batches: Range<usize>,
    /// The first of them that reads the picture behind it, if any does.
    pub first_refracting: Option<usize>,
}

/// The 3D sky, which has an eye of its own.
pub struct SkyPart {
    pub view: usize,
    pub batches: Range<usize>,
}

/// Copies of one mesh, which are one draw.
pub struct Batch {
    pub pipeline: usize,
    pub material: usize,
    pub mesh: MeshPlace,
    pub placements: Range<u32>,
}

/// What one frame handed to the GPU. Copies of a mesh in one material are one draw.
#[derive(Clone, Copy, Debug, Default)]
pub struct Submitted {
    pub triangles: usize,
    pub draws: usize,
}

impl FramePlan {
    /// Keeps the lists' memory for the next frame.
    pub fn clear(&mut self) {
        self.frame = None;
        self.views.clear();
        self.pictures.clear();
        self.batches.clear();
        self.placements.clear();
        self.blooms = false;
    }

    pub fn submitted(&self) -> Submitted {
        let triangles = |batch: &Batch| batch.mesh.indices.len() / 3 * batch.placements.len();
        Submitted { triangles: self.batches.iter().map(triangles).sum(), draws: self.batches.len() }
    }
}
