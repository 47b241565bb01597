//! All that is drawn of a map, as meshes and the places where each is drawn.

use super::batches::Geometry;
use super::surfaces::MaterialKey;
use super::uniforms::{Instance, InstanceData};
use crate::map::scenery::BeamEnd;
use bevy::camera::primitives::Aabb;
use bevy::prelude::*;

/// One mesh, in one material, in one place. Bevy draws those that share a mesh and a material as instances.
#[derive(Clone, Default)]
pub struct Draw {
    pub mesh: usize,
    pub material: MaterialKey,
    pub instance: u32,
    pub transform: Transform,
    /// In place of the mesh's own, where the shader moves its corners.
    pub bounds: Option<Aabb>,
    /// The index of the map's entity that moves, tints or hides it.
    pub entity: Option<u32>,
    /// The clusters that it lies in. Nothing if it is drawn from everywhere.
    pub clusters: Option<Vec<u32>>,
    /// Where it shows only while its entity has this skin.
    pub skin: Option<Skin>,
    pub beam_ends: Option<[BeamEnd; 2]>,
}

#[derive(Clone, Copy)]
pub struct Skin {
    pub number: usize,
    pub of: usize,
}

impl Skin {
    /// A model that lacks the wanted skin shows its first.
    pub fn shows(self, wanted: u8) -> bool {
        self.number == Some(usize::from(wanted)).filter(|wanted| *wanted < self.of).unwrap_or(0)
    }
}

pub struct DrawList {
    pub meshes: Vec<Geometry>,
    pub draws: Vec<Draw>,
    /// The first is for whatever needs none of its own.
    pub instances: Vec<Instance>,
    /// The baked colours of all the props' vertices.
    pub vertex_light: Vec<[u8; 4]>,
}

impl Default for DrawList {
    fn default() -> Self {
        // A GPU takes no empty buffer.
        let (instances, vertex_light) = (vec![Instance::new(UNTINTED, None, &InstanceData::None)], vec![[0; 4]]);
        Self { meshes: Vec::new(), draws: Vec::new(), instances, vertex_light }
    }
}

pub const UNTINTED: [u8; 3] = [u8::MAX; 3];

impl DrawList {
    pub fn add_mesh(&mut self, geometry: Geometry) -> usize {
        self.meshes.push(geometry);
        self.meshes.len() - 1
    }

    pub fn add_instance(&mut self, tint: [u8; 3], entity: Option<u32>, data: &InstanceData) -> u32 {
        self.instances.push(Instance::new(tint, entity, data));
        self.instances.len() as u32 - 1
    }
}
