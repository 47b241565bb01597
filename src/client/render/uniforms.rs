//! What the shader is given, laid out as assets/shaders/bindings.wgsl declares it. Colours are linear.

use super::axes::to_bevy;
use crate::map::scenery::{AmbientCube, Colour, Fog, Lightmap, Particles, Theme};
use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;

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

/// Where a texture is read for a place on a surface. Each row is what U, V, 1 and the time add to it.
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
    /// The middle, the swing, and radians a second.
    pub pulse: Vec3,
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
    /// Of the base texture, and of the bump map.
    pub frame_rates: Vec2,
    pub first_frame: u32,
    pub seamless_scale: f32,
    pub envmap_fresnel: f32,
    pub envmap_mask_scale: f32,
    pub detail_mode: u32,
    pub features: u32,
}

#[derive(Clone, Debug, ShaderType)]
pub struct FogUniform {
    colour: Vec3,
    most: f32,
    range: Vec2,
}

impl FogUniform {
    pub fn of(fog: Option<Fog>) -> Self {
        let Fog { colour, start, end, most } = fog.unwrap_or(Fog { colour: [0.0; 3], start: 0.0, end: 0.0, most: 0.0 });
        Self { colour: linear(colour), most, range: Vec2::new(start, end.max(start + 1.0)) }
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
    pub switches: u32,
    pub light_styles: [f32; Lightmap::STYLES],
}

/// One placed copy of a mesh.
#[derive(Clone, Debug, ShaderType)]
pub struct Instance {
    tint: u32,
    /// One more than the index of its entity, or 0.
    appearance: u32,
    vertex_light: u32,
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
    pub fn new([red, green, blue]: [u8; 3], entity: Option<u32>, data: &InstanceData) -> Self {
        let given: &[Vec4] = match *data {
            InstanceData::None | InstanceData::VertexLight(_) => &[],
            InstanceData::AmbientCube(cube) => &cube.map(|side| side.extend(0.0)),
            InstanceData::Sprite { size, frame_rate, is_glow, is_sized_on_screen } => {
                &[size.extend(frame_rate).extend(0.0), Vec4::new(is_glow.into(), is_sized_on_screen.into(), 0.0, 0.0)]
            }
            InstanceData::Beam { widths: [start, end], scroll, fades_out } => {
                &[Vec4::new(start, end, scroll, fades_out.into())]
            }
            InstanceData::Particles(Particles { reach, velocity, scatter, widths, seconds, count, .. }) => &[
                to_bevy(reach).extend(count),
                to_bevy(velocity).extend(scatter),
                Vec4::new(widths[0], widths[1], seconds, 0.0),
            ],
        };
        Self {
            tint: u32::from_le_bytes([red, green, blue, u8::MAX]),
            appearance: entity.map_or(0, |entity| entity + 1),
            vertex_light: if let InstanceData::VertexLight(first) = data { *first as u32 + 1 } else { 0 },
            vectors: std::array::from_fn(|index| given.get(index).copied().unwrap_or_default()),
        }
    }
}
