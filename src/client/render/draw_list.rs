//! All that is drawn of a map, as meshes and the places where each is drawn.

use super::batches::Geometry;
use super::surfaces::MaterialKey;
use super::uniforms::{Instance, InstanceData};
use crate::collision::EntityId;
use crate::map::scenery::BeamEnd;
use bevy::camera::primitives::Aabb;
use bevy::prelude::*;

/// One mesh, in one material, in one place. Those that share a mesh and a material are drawn together.
#[derive(Clone, Default)]
pub struct Draw {
    /// An index into the list's meshes.
    pub mesh: usize,
    pub material: MaterialKey,
    /// An index into the list's instances.
    pub instance: u32,
    pub transform: Transform,
    /// Used in place of the mesh's own bounds, for a mesh whose corners the shader moves.
    pub bounds: Option<Aabb>,
    /// The index of the map's entity that moves, tints or hides it.
    pub entity: Option<EntityId>,
    /// The clusters that it lies in. Nothing if it is drawn from everywhere.
    pub clusters: Option<Vec<u32>>,
    /// If set, it is drawn only while its entity has this skin.
    pub skin: Option<Skin>,
    pub beam_ends: Option<[BeamEnd; 2]>,
}

/// One of a model's skins.
#[derive(Clone, Copy)]
pub struct Skin {
    pub number: usize,
    /// How many skins the model has.
    pub count: usize,
}

impl Skin {
    /// Whether this skin is drawn when the entity asks for `wanted`. A model that lacks that skin shows its first.
    pub fn shows(self, wanted: u8) -> bool {
        let wanted = usize::from(wanted);
        let shown = if wanted < self.count { wanted } else { 0 };
        self.number == shown
    }
}

pub struct DrawList {
    pub meshes: Vec<Geometry>,
    pub draws: Vec<Draw>,
    /// Entry 0 is plain, and is shared by all draws that need no tint or data.
    pub instances: Vec<Instance>,
    /// The baked colours of all the props' vertices.
    pub vertex_light: Vec<[u8; 4]>,
}

impl Default for DrawList {
    fn default() -> Self {
        Self {
            meshes: Vec::new(),
            draws: Vec::new(),
            instances: vec![Instance::new(UNTINTED, &InstanceData::None)],
            // A GPU takes no empty buffer.
            vertex_light: vec![[0; 4]],
        }
    }
}

pub const UNTINTED: [u8; 3] = [u8::MAX; 3];

impl DrawList {
    pub fn add_mesh(&mut self, geometry: Geometry) -> usize {
        self.meshes.push(geometry);
        self.meshes.len() - 1
    }

    pub fn add_instance(&mut self, tint: [u8; 3], data: &InstanceData) -> u32 {
        self.instances.push(Instance::new(tint, data));
        self.instances.len() as u32 - 1
    }
}
