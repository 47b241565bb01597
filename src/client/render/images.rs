//! Turns pixels into images for the GPU.

use super::library::Usage;
use crate::source::vtf::{Encoding, Layers, Texture};
use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension, WgpuFeatures,
};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};

/// An image that repeats and is filtered.
pub fn image([width, height, layers]: [usize; 3], format: TextureFormat, data: Vec<u8>) -> Image {
    let size = Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: layers as u32 };
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    let blank = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    Image { data: Some(data), sampler: ImageSampler::Descriptor(sampler), ..blank }
}

/// What the GPU can do with a texture.
#[derive(Clone, Copy)]
pub struct GpuAbilities {
    takes_dxt: bool,
    /// False for a software driver, where anisotropic filtering can take seconds a frame.
    filters_anisotropically: bool,
}

impl GpuAbilities {
    pub fn of(device: &RenderDevice, adapter: &RenderAdapterInfo) -> Self {
        Self {
            takes_dxt: device.features().contains(WgpuFeatures::TEXTURE_COMPRESSION_BC),
            // Bevy does not export the type of `device_type`.
            filters_anisotropically: format!("{:?}", adapter.device_type) != "Cpu",
        }
    }
}

/// The image of a texture: a cubemap, or else an array of its frames.
pub fn from_texture(texture: Texture, usage: Usage, gpu: GpuAbilities) -> Image {
    /// Keeps a ramp sharp when it is seen almost edge on, as a surfer sees it.
    const ANISOTROPY: u16 = 8;
    let texture = if gpu.takes_dxt { texture } else { texture.decompressed() };
    let format = match texture.encoding {
        Encoding::Rgba => TextureFormat::Rgba8Unorm,
        Encoding::Dxt1 => TextureFormat::Bc1RgbaUnorm,
        Encoding::Dxt3 => TextureFormat::Bc2RgbaUnorm,
        Encoding::Dxt5 => TextureFormat::Bc3RgbaUnorm,
    };
    let format = if usage.is_colour { format.add_srgb_suffix() } else { format };
    let [width, height] = texture.size;
    let mut image = image([width, height, texture.layers], format, texture.data);
    image.texture_descriptor.mip_level_count = texture.levels as u32;
    let is_cube = usage.layers == Layers::CubeFaces;
    let dimension = Some(if is_cube { TextureViewDimension::Cube } else { TextureViewDimension::D2Array });
    image.texture_view_descriptor = Some(TextureViewDescriptor { dimension, ..default() });

    let sampler = image.sampler.get_or_init_descriptor();
    let address_mode = |is_clamped| if is_clamped { ImageAddressMode::ClampToEdge } else { ImageAddressMode::Repeat };
    sampler.address_mode_u = address_mode(texture.is_clamped[0]);
    sampler.address_mode_v = address_mode(texture.is_clamped[1]);
    if texture.is_point_sampled {
        sampler.mag_filter = ImageFilterMode::Nearest;
    } else if gpu.filters_anisotropically {
        sampler.set_anisotropic_filter(ANISOTROPY);
    }
    image
}
