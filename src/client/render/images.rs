//! Turns pixels into images for the GPU.

use crate::source::vtf::{Encoding, Texture};
use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

/// An image that repeats and is filtered, and that leaves main memory once it is on the GPU.
pub fn image([width, height, layers]: [usize; 3], format: TextureFormat, data: Vec<u8>) -> Image {
    let size = Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: layers as u32 };
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    let blank = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    Image { data: Some(data), sampler: ImageSampler::Descriptor(sampler), ..blank }
}

pub fn from_texture(texture: Texture, gpu_takes_dxt: bool) -> Image {
    /// Keeps a ramp sharp when it is seen almost edge on, as a surfer sees it.
    const ANISOTROPY: u16 = 8;
    let texture = if gpu_takes_dxt { texture } else { texture.decompressed() };
    let format = match texture.encoding {
        Encoding::Rgba => TextureFormat::Rgba8UnormSrgb,
        Encoding::Dxt1 => TextureFormat::Bc1RgbaUnormSrgb,
        Encoding::Dxt3 => TextureFormat::Bc2RgbaUnormSrgb,
        Encoding::Dxt5 => TextureFormat::Bc3RgbaUnormSrgb,
    };
    let mut image = image([texture.size[0], texture.size[1], 1], format, texture.data);
    image.texture_descriptor.mip_level_count = texture.levels as u32;
    image.sampler.get_or_init_descriptor().set_anisotropic_filter(ANISOTROPY);
    image
}
