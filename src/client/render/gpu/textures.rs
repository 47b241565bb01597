//! Puts a map's images on the GPU.

use crate::client::render::images::image;
use bevy::image::{ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Sampler, TextureFormat, TextureView, TextureViewDescriptor, TextureViewDimension};
use bevy::render::renderer::{RenderDevice, RenderQueue};

pub struct GpuTexture {
    pub view: TextureView,
    pub sampler: Sampler,
}

/// A GPU may allow only some thousands of samplers, so textures that are sampled alike share one.
#[derive(Default)]
pub struct TextureMaker {
    samplers: Vec<(ImageSamplerDescriptor, Sampler)>,
}

impl TextureMaker {
    pub fn upload(&mut self, image: Image, device: &RenderDevice, queue: &RenderQueue) -> GpuTexture {
        let pixels = image.data.as_deref().unwrap_or_default();
        let texture = device.create_texture_with_data(queue, &image.texture_descriptor, image.data_order, pixels);
        let view = texture.create_view(&image.texture_view_descriptor.unwrap_or_default());
        let descriptor = match image.sampler {
            ImageSampler::Descriptor(descriptor) => descriptor,
            ImageSampler::Default => ImageSamplerDescriptor::linear(),
        };
        GpuTexture { view, sampler: self.sampler(descriptor, device) }
    }

    /// One white pixel, for a material that lacks a texture of this kind.
    pub fn white(&mut self, dimension: TextureViewDimension, device: &RenderDevice, queue: &RenderQueue) -> GpuTexture {
        let layers = if dimension == TextureViewDimension::Cube { 6 } else { 1 };
        let mut white = image([1, 1, layers], TextureFormat::Rgba8Unorm, vec![u8::MAX; 4 * layers]);
        white.texture_view_descriptor = Some(TextureViewDescriptor { dimension: Some(dimension), ..default() });
        self.upload(white, device, queue)
    }

    fn sampler(&mut self, descriptor: ImageSamplerDescriptor, device: &RenderDevice) -> Sampler {
        if let Some((_, sampler)) = self.samplers.iter().find(|(known, _)| *known == descriptor) {
            return sampler.clone();
        }
        let sampler = device.create_sampler(&descriptor.as_wgpu());
        self.samplers.push((descriptor, sampler.clone()));
        sampler
    }
}
