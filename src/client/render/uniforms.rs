//! What the shader is given, laid out as assets/shaders/bindings.wgsl declares it. Colours are linear.

use super::axes::to_bevy;
use crate::map::Appearance;
use crate::map::scenery::{AmbientCube, Colour, Fog, Lightmap, Particles, Theme};
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use bytemuck::{Pod, Zeroable};

/// An sRGB colour, made linear.
pub fn linear(colour: Colour) -> Vec3 {
    colour.map(Srgba::gamma_function).into()
}

/// What all of a map's materials share.
#[derive(Clone, Debug, Default, ShaderType)]
pub struct SceneUniform {
    pub shadow_from_world: Mat4,
    zenith: Vec3,
    clouds: f32,
    horizon: Vec3,
    stars: f32,
    nadir: Vec3,
    /// 0 for a map without haze.
    haze_a_unit: f32,
    sun: Vec3,
    grid_glow: f32,
    sun_direction: Vec3,
    pub shadow_texel: f32,
    ramp: Vec3,
    floor: Vec3,
    wall: Vec3,
    grid: Vec3,
    /// 1 where the baked light is evened out.
    pub evens_light: u32,
}

impl SceneUniform {
    pub fn of(theme: &Theme) -> Self {
        Self {
            zenith: linear(theme.zenith),
            clouds: theme.clouds,
            horizon: linear(theme.horizon),
            stars: theme.stars,
            nadir: linear(theme.nadir),
            haze_a_unit: theme.haze_distance.max(1.0).recip(),
            sun: linear(theme.sun),
            grid_glow: theme.grid_glow,
            sun_direction: to_bevy(theme.sun_direction.into()).normalize_or(Vec3::Y),
            ramp: linear(theme.ramp),
            floor: linear(theme.floor),
            wall: linear(theme.wall),
            grid: linear(theme.grid),
            ..default()
        }
    }
}

/// Turns a surface's UV into a texture's. Each row holds the factors of U, of V, of 1 and of the time in seconds.
#[derive(Clone, Copy, Debug, PartialEq, ShaderType)]
pub struct UvMap {
    pub u: Vec4,
    pub v: Vec4,
}

impl Default for UvMap {
    fn default() -> Self {
        Self { u: Vec4::X, v: Vec4::Y }
    }
}

#[derive(Clone, Debug, Default, PartialEq, ShaderType)]
pub struct MaterialUniform {
    pub colour: Vec4,
    pub base_uv: UvMap,
    pub second_uv: UvMap,
    pub bump_uv: UvMap,
    pub detail_uv: UvMap,
    /// The wave that drives the colour or the alpha: its middle, its swing, and its radians a second.
    pub pulse: Vec3,
    /// A cutout's pixels with less alpha than this are not drawn.
    pub cutoff: f32,
    pub envmap_tint: Vec3,
    pub envmap_contrast: f32,
    pub selfillum_tint: Vec3,
    pub envmap_saturation: f32,
    pub detail_tint: Vec3,
    pub detail_factor: f32,
    /// Where the fog starts and ends, and the depth of the pool.
    pub water_fog: Vec3,
    pub refraction: f32,
    /// The frames a second of the base texture, and of the bump map.
    pub frame_rates: Vec2,
    pub first_frame: u32,
    pub seamless_scale: f32,
    pub envmap_fresnel: f32,
    pub envmap_mask_scale: f32,
    pub detail_mode: u32,
    /// Bits of `Feature`.
    pub features: u32,
}

#[derive(Clone, Debug, ShaderType)]
pub struct FogUniform {
    colour: Vec3,
    /// The fog's greatest density.
    max_density: f32,
    range: Vec2,
}

impl FogUniform {
    pub fn of(fog: Option<Fog>) -> Self {
        let Fog { colour, start, end, max_density } =
            fog.unwrap_or(Fog { colour: [0.0; 3], start: 0.0, end: 0.0, max_density: 0.0 });
        Self { colour: linear(colour), max_density, range: Vec2::new(start, end.max(start + 1.0)) }
    }
}

/// What changes from frame to frame.
#[derive(Clone, Debug, ShaderType)]
pub struct FrameUniform {
    pub world_fog: FogUniform,
    pub sky_fog: FogUniform,
    pub seconds: f32,
    pub exposure: f32,
    pub brightness: f32,
    /// Bits of `Switch`.
    pub switches: u32,
    /// Four to a vector.
    pub light_styles: [Vec4; Lightmap::STYLES / 4],
}

/// One eye.
#[derive(Clone, Debug, ShaderType)]
pub struct ViewUniform {
    /// For a point given from the eye, along the world's axes.
    pub clip_from_eye: Mat4,
    /// Its columns point right, up and back.
    pub axes: Mat3,
    pub position: Vec3,
    pub focal: Vec2,
    /// In pixels.
    pub size: Vec2,
}

/// Where a mesh is drawn in this frame, and how its entity looks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    /// Of its transform.
    rows: [[f32; 4]; 3],
    instance: u32,
    tint: [u8; 4],
    frame: u32,
    cut: Cut,
}

/// Leaves out the part of something see-through that is above a height, or below it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Cut {
    pub height: f32,
    /// 1 keeps what is above, -1 what is below, and 0 all.
    pub kept_side: f32,
}

impl Cut {
    pub const NONE: Self = Self { height: 0.0, kept_side: 0.0 };
}

impl Placement {
    pub fn new(transform: &Affine3A, instance: u32, appearance: Appearance, frame: u8, cut: Cut) -> Self {
        let [x, y, z, _] = Mat4::from(*transform).transpose().to_cols_array_2d();
        let [red, green, blue] = appearance.colour;
        Self { rows: [x, y, z], instance, tint: [red, green, blue, appearance.opacity()], frame: frame.into(), cut }
    }
}

/// What never changes about one placed copy of a mesh.
#[derive(Clone, Debug, ShaderType)]
pub struct Instance {
    tint: u32,
    /// One more than the index of its first baked colour, or 0.
    vertex_light: u32,
    /// Its `InstanceData`.
    vectors: [Vec4; 6],
}

/// What an instance needs besides its place and its tint.
pub enum InstanceData {
    None,
    /// Where its colours start among all the props' baked light.
    VertexLight(usize),
    AmbientCube(AmbientCube),
    Sprite {
        size: Vec2,
        frame_rate: f32,
        is_glow: bool,
        is_sized_on_screen: bool,
    },
    Beam {
        widths: [f32; 2],
        scroll: f32,
        fades_out: bool,
    },
    Particles(Particles),
}

impl Instance {
    pub fn new([red, green, blue]: [u8; 3], data: &InstanceData) -> Self {
        Self {
            tint: u32::from_le_bytes([red, green, blue, u8::MAX]),
            vertex_light: if let InstanceData::VertexLight(first) = data { *first as u32 + 1 } else { 0 },
            vectors: data.vectors(),
        }
    }
}

impl InstanceData {
    /// Its numbers, where the shader looks for them.
    fn vectors(&self) -> [Vec4; 6] {
        let mut vectors = [Vec4::ZERO; 6];
        match *self {
            Self::None | Self::VertexLight(_) => {}
            Self::AmbientCube(cube) => vectors = cube.map(|side| side.extend(0.0)),
            Self::Sprite { size, frame_rate, is_glow, is_sized_on_screen } => {
                vectors[0] = Vec4::new(size.x, size.y, frame_rate, 0.0);
                vectors[1] = Vec4::new(is_glow.into(), is_sized_on_screen.into(), 0.0, 0.0);
            }
            Self::Beam { widths: [start_width, end_width], scroll, fades_out } => {
                vectors[0] = Vec4::new(start_width, end_width, scroll, fades_out.into());
            }
            Self::Particles(Particles { reach, velocity, scatter, widths, seconds, count, .. }) => {
                vectors[0] = to_bevy(reach).extend(count);
                vectors[1] = to_bevy(velocity).extend(scatter);
                vectors[2] = Vec4::new(widths[0], widths[1], seconds, 0.0);
            }
        }
        vectors
    }
}
