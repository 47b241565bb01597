//! The bindings and vertices that the shaders in assets/shaders expect.

use crate::client::render::uniforms::{FrameUniform, Instance, MaterialUniform, SceneUniform, ViewUniform};
use bevy::mesh::VertexBufferLayout;
use bevy::render::render_resource::VertexFormat::{Float32x2, Float32x3, Float32x4, Uint32x2, Uint32x3, Unorm8x4};
use bevy::render::render_resource::binding_types::{
    sampler, storage_buffer_read_only, texture_2d, texture_2d_array, texture_cube, texture_depth_2d, uniform_buffer,
};
use bevy::render::render_resource::{
    BindGroupLayoutDescriptor, BindGroupLayoutEntries, SamplerBindingType, ShaderStages, TextureSampleType,
    VertexStepMode,
};

const SMOOTH: TextureSampleType = TextureSampleType::Float { filterable: true };

/// Group 0: the eye, the frame, the picture behind water, and the pictures in portals.
pub fn view() -> BindGroupLayoutDescriptor {
    let entries = (
        uniform_buffer::<ViewUniform>(true),
        uniform_buffer::<FrameUniform>(false),
        texture_2d(SMOOTH),
        texture_2d_array(SMOOTH),
        sampler(SamplerBindingType::Filtering),
    );
    BindGroupLayoutDescriptor::new("view", &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries))
}

/// Group 1: what all of a map's materials share.
pub fn map() -> BindGroupLayoutDescriptor {
    let entries = (
        uniform_buffer::<SceneUniform>(false),
        storage_buffer_read_only::<Instance>(false),
        storage_buffer_read_only::<u32>(false),
        texture_depth_2d(),
        sampler(SamplerBindingType::Comparison),
        texture_2d(SMOOTH),
        sampler(SamplerBindingType::Filtering),
    );
    BindGroupLayoutDescriptor::new("map", &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries))
}

/// Group 2: one material.
pub fn material() -> BindGroupLayoutDescriptor {
    let entries = (
        uniform_buffer::<MaterialUniform>(false).visibility(ShaderStages::VERTEX_FRAGMENT),
        sampler(SamplerBindingType::Filtering),
        texture_2d_array(SMOOTH),
        texture_2d_array(SMOOTH),
        texture_2d_array(SMOOTH),
        texture_2d_array(SMOOTH),
        texture_2d_array(SMOOTH),
        texture_2d_array(SMOOTH),
        texture_cube(SMOOTH),
        texture_2d(SMOOTH),
    );
    BindGroupLayoutDescriptor::new("material", &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries))
}

/// One picture, for a pass that covers the screen.
pub fn picture() -> BindGroupLayoutDescriptor {
    let entries = (texture_2d(SMOOTH), sampler(SamplerBindingType::Filtering));
    BindGroupLayoutDescriptor::new("picture", &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries))
}

/// A `MeshVertex` for each vertex, and a `Placement` for each instance.
pub fn mesh_buffers() -> Vec<VertexBufferLayout> {
    let vertex = [Float32x3, Float32x3, Float32x4, Float32x4, Unorm8x4, Unorm8x4, Uint32x2];
    let placement = [Float32x4, Float32x4, Float32x4, Uint32x3, Float32x2];
    let placements = VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, placement);
    vec![
        VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, vertex),
        placements.offset_locations_by(vertex.len() as u32),
    ]
}

pub fn lines() -> VertexBufferLayout {
    let formats = [Float32x3, Float32x3, Unorm8x4, Unorm8x4, Float32x4];
    VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, formats)
}

pub fn corners() -> VertexBufferLayout {
    VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, [Float32x3, Unorm8x4])
}

pub fn limbs() -> VertexBufferLayout {
    let formats = [Float32x3, Float32x3, Float32x3, Float32x4, Unorm8x4];
    VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, formats)
}
