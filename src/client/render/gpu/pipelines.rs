//! Describes every pipeline, and has Bevy compile each once, on other threads.

use super::layouts;
use crate::client::render::material::{Blending, Family, Light, PipelineKey};
use crate::client::render::shader::{MAP_SHADER, SCREEN_SHADER, SKETCH_SHADER};
use crate::files::{Error, Result};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, CachedPipelineState, CachedRenderPipelineId,
    ColorTargetState, ColorWrites, CompareFunction, DepthBiasState, DepthStencilState, Face, FragmentState,
    MultisampleState, PipelineCache, PrimitiveState, RenderPipeline, RenderPipelineDescriptor, TextureFormat,
    VertexState,
};
use bevy::shader::{ShaderCacheError, ShaderDefVal};

/// The alpha of the map's picture holds how much of each pixel's light is its own, and so can bloom.
pub const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub const BLOOM_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Map {
        key: PipelineKey,
        samples: u32,
    },
    Sketch {
        part: SketchPart,
        samples: u32,
    },
    Bloom(BloomStep),
    /// Puts the map, its bloom and the HUD on a screen of this format.
    Compose(TextureFormat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SketchPart {
    /// Limbs are first drawn without colour, so that only the nearest surface of a see-through figure shows.
    LimbDepths,
    Limbs,
    Faces,
    Lines,
}

impl SketchPart {
    /// In drawing order.
    pub const ALL: [Self; 4] = [Self::LimbDepths, Self::Limbs, Self::Faces, Self::Lines];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BloomStep {
    Gather,
    BlurAcross,
    BlurDown,
}

impl BloomStep {
    /// In drawing order.
    pub const ALL: [Self; 3] = [Self::Gather, Self::BlurAcross, Self::BlurDown];
}

/// All that have been asked for. They outlast a map, so the next one that needs them loads sooner.
#[derive(Resource, Default)]
pub struct Pipelines(HashMap<Kind, CachedRenderPipelineId>);

impl Pipelines {
    /// Nothing until it has been compiled, which the first call begins.
    pub fn get(&mut self, kind: Kind, cache: &PipelineCache) -> Result<Option<RenderPipeline>> {
        let id = *self.0.entry(kind).or_insert_with(|| cache.queue_render_pipeline(describe(kind)));
        match cache.get_render_pipeline_state(id) {
            CachedPipelineState::Err(
                cause @ (ShaderCacheError::ProcessShaderError(_) | ShaderCacheError::CreateShaderModule(_)),
            ) => Err(Error::new(format!("the GPU cannot compile a shader: {cause}"))),
            _ => Ok(cache.get_render_pipeline(id).cloned()),
        }
    }

    /// Nothing until all have been compiled, which they are side by side.
    pub fn get_all(
        &mut self,
        kinds: impl IntoIterator<Item = Kind>,
        cache: &PipelineCache,
    ) -> Result<Option<Vec<RenderPipeline>>> {
        let each: Result<Vec<_>> = kinds.into_iter().map(|kind| self.get(kind, cache)).collect();
        Ok(each?.into_iter().collect())
    }
}

fn describe(kind: Kind) -> RenderPipelineDescriptor {
    match kind {
        Kind::Map { key, samples } => for_map(key, samples),
        Kind::Sketch { part, samples } => for_sketch(part, samples),
        Kind::Bloom(BloomStep::Gather) => for_screen("gather", BLOOM_FORMAT, 1),
        Kind::Bloom(BloomStep::BlurAcross) => for_screen("blur_across", BLOOM_FORMAT, 1),
        Kind::Bloom(BloomStep::BlurDown) => for_screen("blur_down", BLOOM_FORMAT, 1),
        Kind::Compose(format) => for_screen("compose", format, 3),
    }
}

fn for_map(key: PipelineKey, samples: u32) -> RenderPipelineDescriptor {
    let shader_defs = shader_definitions(key);
    let write_mask = if key.family == Family::SkyOpening { ColorWrites::empty() } else { ColorWrites::ALL };
    let target = ColorTargetState { format: PICTURE_FORMAT, blend: blend_state(key), write_mask };
    let mut depth = depth_test(!key.blending.is_see_through() && !key.is_laid_on);
    depth.bias.slope_scale = key.is_laid_on.into();
    RenderPipelineDescriptor {
        label: Some("map".into()),
        layout: vec![layouts::view(), layouts::map(), layouts::material()],
        vertex: VertexState {
            shader: MAP_SHADER,
            shader_defs: shader_defs.clone(),
            buffers: layouts::mesh_buffers(),
            ..default()
        },
        fragment: Some(FragmentState { shader: MAP_SHADER, shader_defs, targets: vec![Some(target)], ..default() }),
        primitive: PrimitiveState { cull_mode: if key.is_two_sided { None } else { Some(Face::Back) }, ..default() },
        depth_stencil: Some(depth),
        multisample: MultisampleState { count: samples, ..default() },
        ..default()
    }
}

/// The names that the shader tests with `#ifdef`, such as `Family_Grid`.
fn shader_definitions(key: PipelineKey) -> Vec<ShaderDefVal> {
    let PipelineKey { family, blending, light, is_laid_on, is_rich, .. } = key;
    let names = [
        format!("Family_{family:?}"),
        format!("Blending_{blending:?}"),
        format!("Light_{light:?}"),
        format!("LaidOn_{is_laid_on}"),
        format!("Rich_{is_rich}"),
        format!("SeeThrough_{}", blending.is_see_through()),
    ];
    names.map(Into::into).into()
}

fn component(src_factor: BlendFactor, dst_factor: BlendFactor) -> BlendComponent {
    BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add }
}

/// What does not glow dims the glow behind it.
fn covering() -> BlendState {
    BlendState { color: BlendComponent::OVER, alpha: component(BlendFactor::Zero, BlendFactor::OneMinusSrcAlpha) }
}

fn blend_state(key: PipelineKey) -> Option<BlendState> {
    let sum = component(BlendFactor::One, BlendFactor::One);
    let twice_the_product = component(BlendFactor::Dst, BlendFactor::Src);
    let unchanged = component(BlendFactor::Zero, BlendFactor::One);
    let shines = key.family == Family::Textured && key.light == Light::Unlit;
    match key.blending {
        Blending::Opaque | Blending::Cutout => None,
        Blending::Translucent if shines => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        Blending::Translucent => Some(covering()),
        Blending::Additive => Some(BlendState { color: sum, alpha: sum }),
        Blending::Modulate => Some(BlendState { color: twice_the_product, alpha: unchanged }),
    }
}

/// Depth falls with distance.
fn depth_test(writes: bool) -> DepthStencilState {
    DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(writes),
        depth_compare: Some(CompareFunction::GreaterEqual),
        stencil: default(),
        bias: DepthBiasState::default(),
    }
}

fn for_sketch(part: SketchPart, samples: u32) -> RenderPipelineDescriptor {
    let (name, buffer) = match part {
        SketchPart::LimbDepths | SketchPart::Limbs => ("limb", layouts::limbs()),
        SketchPart::Faces => ("face", layouts::corners()),
        SketchPart::Lines => ("line", layouts::lines()),
    };
    let is_depth_only = part == SketchPart::LimbDepths;
    let write_mask = if is_depth_only { ColorWrites::empty() } else { ColorWrites::ALL };
    RenderPipelineDescriptor {
        label: Some("sketch".into()),
        layout: vec![layouts::view()],
        vertex: VertexState {
            shader: SKETCH_SHADER,
            entry_point: Some(format!("place_{name}").into()),
            buffers: vec![buffer],
            ..default()
        },
        fragment: Some(FragmentState {
            shader: SKETCH_SHADER,
            entry_point: Some(format!("shade_{name}").into()),
            targets: vec![Some(ColorTargetState { format: PICTURE_FORMAT, blend: Some(covering()), write_mask })],
            ..default()
        }),
        depth_stencil: Some(depth_test(is_depth_only)),
        multisample: MultisampleState { count: samples, ..default() },
        ..default()
    }
}

/// A pass that covers its target, and reads so many pictures.
fn for_screen(entry_point: &'static str, format: TextureFormat, pictures: usize) -> RenderPipelineDescriptor {
    RenderPipelineDescriptor {
        label: Some(entry_point.into()),
        layout: vec![layouts::picture(); pictures],
        vertex: VertexState { shader: SCREEN_SHADER, ..default() },
        fragment: Some(FragmentState {
            shader: SCREEN_SHADER,
            entry_point: Some(entry_point.into()),
            targets: vec![Some(format.into())],
            ..default()
        }),
        ..default()
    }
}
