//! The textures that a frame is drawn into. They are made again when the screen's size or the antialiasing changes.

use super::layouts;
use super::pipelines::{BLOOM_FORMAT, DEPTH_FORMAT, PICTURE_FORMAT};
use crate::client::render::uniforms::{FrameUniform, ViewUniform};
use bevy::prelude::*;
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, Buffer, BufferBinding, Extent3d, FilterMode, PipelineCache, SamplerDescriptor,
    ShaderType, Texture, TextureDescriptor, TextureDimension, TextureFormat, TextureUsages, TextureView,
    TextureViewDescriptor, TextureViewDimension,
};
use bevy::render::renderer::RenderDevice;

/// Bloom is blurred in a picture about this high, so that it spreads as far on any screen.
const BLOOM_ROWS: u32 = 180;

/// Nothing until a map has been drawn.
#[derive(Resource, Default)]
pub struct CurrentTargets(pub Option<Targets>);

#[derive(Clone, Copy, PartialEq)]
pub struct TargetShape {
    pub size: UVec2,
    pub samples: u32,
    pub portal_pictures: u32,
}

pub struct Targets {
    pub shape: TargetShape,
    /// The map as it has been drawn.
    pub picture: Target,
    /// With antialiasing, the map is drawn into this and resolved into `picture`.
    pub samples: Option<TextureView>,
    pub depth: TextureView,
    /// A copy of the picture, as it was before anything that refracts.
    pub behind: Texture,
    /// A layer for each open portal.
    pub portals: Texture,
    /// The steps of bloom write into these by turns. The last ends in the first.
    pub bloom: [Target; 2],
    /// Group 0 of the map's and the sketches' shaders.
    pub view_bindings: BindGroup,
}

/// A texture that one pass draws into and another reads.
pub struct Target {
    pub texture: Texture,
    pub view: TextureView,
    pub bindings: BindGroup,
}

impl Targets {
    pub fn new(shape: TargetShape, uniforms: &Buffer, device: &RenderDevice, cache: &PipelineCache) -> Self {
        let TargetShape { size, samples, portal_pictures } = shape;
        let attachment = |format| {
            let descriptor = describe(size, format, TextureUsages::RENDER_ATTACHMENT);
            device.create_texture(&TextureDescriptor { sample_count: samples, ..descriptor }).create_view(&default())
        };
        let copy = describe(size, PICTURE_FORMAT, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
        let behind = device.create_texture(&copy);
        let layers = Extent3d { depth_or_array_layers: portal_pictures, ..copy.size };
        let portal_size = if portal_pictures > 0 { layers } else { Extent3d::default() };
        let portals = device.create_texture(&TextureDescriptor { size: portal_size, ..copy });
        let pixels_a_bloom_pixel = size.y.div_ceil(BLOOM_ROWS);
        let bloom_size = size.map(|side| side.div_ceil(pixels_a_bloom_pixel));
        Self {
            shape,
            picture: Target::new(size, PICTURE_FORMAT, device, cache),
            samples: if samples > 1 { Some(attachment(PICTURE_FORMAT)) } else { None },
            depth: attachment(DEPTH_FORMAT),
            bloom: std::array::from_fn(|_| Target::new(bloom_size, BLOOM_FORMAT, device, cache)),
            view_bindings: bind_view(uniforms, &behind, &portals, device, cache),
            behind,
            portals,
        }
    }
}

impl Target {
    /// It is clear until it is drawn into.
    pub fn new(size: UVec2, format: TextureFormat, device: &RenderDevice, cache: &PipelineCache) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        let texture = device.create_texture(&describe(size, format, usage));
        let view = texture.create_view(&default());
        Self { bindings: bind_picture(&view, device, cache), texture, view }
    }
}

fn describe(size: UVec2, format: TextureFormat, usage: TextureUsages) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: None,
        size: Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

fn smooth() -> SamplerDescriptor<'static> {
    SamplerDescriptor { mag_filter: FilterMode::Linear, min_filter: FilterMode::Linear, ..default() }
}

pub fn bind_picture(view: &TextureView, device: &RenderDevice, cache: &PipelineCache) -> BindGroup {
    let sampler = device.create_sampler(&smooth());
    let layout = cache.get_bind_group_layout(&layouts::picture());
    device.create_bind_group("picture", &layout, &BindGroupEntries::sequential((view, &sampler)))
}

fn bind_view(
    uniforms: &Buffer,
    behind: &Texture,
    portals: &Texture,
    device: &RenderDevice,
    cache: &PipelineCache,
) -> BindGroup {
    let behind = behind.create_view(&default());
    let portals =
        portals.create_view(&TextureViewDescriptor { dimension: Some(TextureViewDimension::D2Array), ..default() });
    let sampler = device.create_sampler(&smooth());
    let entries = BindGroupEntries::sequential((
        BufferBinding { buffer: uniforms, offset: 0, size: Some(ViewUniform::min_size()) },
        BufferBinding { buffer: uniforms, offset: 0, size: Some(FrameUniform::min_size()) },
        &behind,
        &portals,
        &sampler,
    ));
    device.create_bind_group("view", &cache.get_bind_group_layout(&layouts::view()), &entries)
}
