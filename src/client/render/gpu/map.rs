//! A map as the GPU holds it.

use super::pipelines::{BloomStep, Kind, Pipelines, SketchPart};
use crate::client::render::material::PipelineKey;
use crate::client::render::slabs::Slab;
use crate::files::Result;
use bevy::prelude::*;
use bevy::render::render_resource::{
    BindGroup, Buffer, BufferInitDescriptor, BufferUsages, PipelineCache, RenderPipeline,
};
use bevy::render::renderer::RenderDevice;

/// The map that is being drawn.
#[derive(Resource, Default)]
pub struct MapOnGpu(pub Option<GpuMap>);

pub struct GpuMap {
    pub slabs: Vec<GpuSlab>,
    /// What all of its materials share.
    pub shared: BindGroup,
    pub materials: Vec<BindGroup>,
    pub keys: Vec<PipelineKey>,
    pub pipelines: MapPipelines,
    /// How many pictures its portals can need at once.
    pub portal_pictures: u32,
}

pub struct GpuSlab {
    pub vertices: Buffer,
    pub indices: Buffer,
}

impl GpuSlab {
    pub fn of(slab: &Slab, device: &RenderDevice) -> Self {
        Self {
            vertices: buffer_of(bytemuck::cast_slice(&slab.vertices), BufferUsages::VERTEX, device),
            indices: buffer_of(bytemuck::cast_slice(&slab.indices), BufferUsages::INDEX, device),
        }
    }
}

pub fn buffer_of(contents: &[u8], usage: BufferUsages, device: &RenderDevice) -> Buffer {
    device.create_buffer_with_data(&BufferInitDescriptor { label: None, contents, usage })
}

/// All that a frame of a map can need, at one number of samples a pixel.
pub struct MapPipelines {
    pub samples: u32,
    /// One for each of the map's keys.
    pub meshes: Vec<RenderPipeline>,
    /// One for each of `SketchPart::ALL`.
    pub sketches: Vec<RenderPipeline>,
    /// One for each of `BloomStep::ALL`.
    pub bloom: Vec<RenderPipeline>,
}

impl MapPipelines {
    /// Nothing until all have been compiled.
    pub fn get(
        keys: &[PipelineKey],
        samples: u32,
        pipelines: &mut Pipelines,
        cache: &PipelineCache,
    ) -> Result<Option<Self>> {
        let meshes = pipelines.get_all(keys.iter().map(|&key| Kind::Map { key, samples }), cache)?;
        let sketches = pipelines.get_all(SketchPart::ALL.map(|part| Kind::Sketch { part, samples }), cache)?;
        let bloom = pipelines.get_all(BloomStep::ALL.map(Kind::Bloom), cache)?;
        let (Some(meshes), Some(sketches), Some(bloom)) = (meshes, sketches, bloom) else { return Ok(None) };
        Ok(Some(Self { samples, meshes, sketches, bloom }))
    }
}
