//! The one material that all of a map is drawn with, in a few styles. Its shader is assets/world.wgsl.

use super::axes::to_bevy;
use crate::map::{Colour, Fog, Theme};
use bevy::asset::uuid_handle;
use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef, VertexFormat};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, ColorWrites, Face, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

const SHADER: Handle<Shader> = uuid_handle!("6f1d3c52-9a47-4be0-8c35-2d7e51a0b9c4");

/// The place in the texture, then the place in the lightmap.
pub const UVS: MeshVertexAttribute = MeshVertexAttribute::new("Uvs", 0x5715_0001, VertexFormat::Float32x4);
/// The distances to up to four edges of the face.
pub const EDGES: MeshVertexAttribute = MeshVertexAttribute::new("Edges", 0x5715_0002, VertexFormat::Float32x4);
/// The grid's colour in sRGB, and how much it counts against the theme's.
pub const TINT: MeshVertexAttribute = MeshVertexAttribute::new("Tint", 0x5715_0003, VertexFormat::Unorm8x4);
/// The share of the second texture, and the glow.
pub const SHARES: MeshVertexAttribute = MeshVertexAttribute::new("Shares", 0x5715_0004, VertexFormat::Unorm8x4);

pub fn add_shader(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("../../../assets/world.wgsl"), "world.wgsl");
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader).expect("a UUID is always a valid id");
}

/// What is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Family {
    #[default]
    Grid,
    Texture,
    TwoTextures,
    Water,
    /// A face through which the sky is seen.
    SkyFace,
    /// The sky wherever nothing else was drawn.
    SkyDome,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Opacity {
    #[default]
    Opaque,
    Cutout,
    Translucent,
    Additive,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Light {
    #[default]
    Sun,
    SunAndShadows,
    Baked,
    Unlit,
}

/// A 3D sky must show through the sky's faces, while they hide the rest of the map. So it is drawn first, then the
/// depth of those faces, then the map. Only Bevy's sorted phase keeps an order, and the last two go there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Layer {
    #[default]
    Only,
    Sky3d,
    BeforeSky3d,
}

/// All that needs a pipeline of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PipelineKey {
    pub family: Family,
    pub opacity: Opacity,
    pub light: Light,
    pub layer: Layer,
    pub is_two_sided: bool,
    pub has_sky_box: bool,
}

impl PipelineKey {
    pub fn is_see_through(self) -> bool {
        self.opacity >= Opacity::Translucent
    }
}

/// What all of a map's materials share. Colours are linear.
#[derive(Clone, Debug, Default, ShaderType)]
pub struct Scene {
    pub shadow_from_world: Mat4,
    zenith: Vec3,
    clouds: f32,
    horizon: Vec3,
    stars: f32,
    nadir: Vec3,
    haze_distance: f32,
    sun: Vec3,
    grid_glow: f32,
    sun_direction: Vec3,
    pub shadow_texel: f32,
    ramp: Vec3,
    pub slope_tint: f32,
    floor: Vec3,
    wall: Vec3,
    grid: Vec3,
}

impl Scene {
    pub fn of(theme: &Theme) -> Self {
        Self {
            zenith: linear(theme.zenith),
            clouds: theme.clouds,
            horizon: linear(theme.horizon),
            stars: theme.stars,
            nadir: linear(theme.nadir),
            haze_distance: theme.haze_distance.max(1.0),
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

#[derive(Clone, Debug, Default, ShaderType)]
pub struct MaterialUniform {
    colour: Vec4,
    fog_colour: Vec3,
    /// 0 where the theme's haze stands in for fog.
    most_fog: f32,
    fog_range: Vec2,
    cutoff: f32,
}

impl MaterialUniform {
    pub fn new([red, green, blue, alpha]: [f32; 4], cutoff: f32, fog: Option<Fog>) -> Self {
        let fog = fog.unwrap_or(Fog { colour: [0.0; 3], start: 0.0, end: 1.0, most: 0.0 });
        Self {
            colour: linear([red, green, blue]).extend(alpha),
            fog_colour: linear(fog.colour),
            most_fog: fog.most,
            fog_range: Vec2::new(fog.start, fog.end.max(fog.start + 1.0)),
            cutoff,
        }
    }
}

fn linear(colour: Colour) -> Vec3 {
    colour.map(Srgba::gamma_function).into()
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
#[bind_group_data(PipelineKey)]
pub struct WorldMaterial {
    pub pipeline: PipelineKey,
    #[uniform(0)]
    pub scene: Scene,
    #[uniform(1)]
    pub uniform: MaterialUniform,
    #[texture(2)]
    #[sampler(3)]
    pub base: Option<Handle<Image>>,
    #[texture(4)]
    pub second: Option<Handle<Image>>,
    #[texture(5)]
    pub lightmap: Option<Handle<Image>>,
    #[texture(6, sample_type = "depth")]
    #[sampler(7, sampler_type = "comparison")]
    pub shadows: Handle<Image>,
    /// Its sampler also serves the lightmap and the sky box.
    #[texture(8)]
    #[sampler(9)]
    pub noise: Handle<Image>,
    #[texture(10, dimension = "cube")]
    pub sky_box: Option<Handle<Image>>,
}

impl From<&WorldMaterial> for PipelineKey {
    fn from(material: &WorldMaterial) -> Self {
        material.pipeline
    }
}

impl Material for WorldMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.pipeline {
            // Masked things are drawn after opaque ones, so the sky is only worked out where it shows.
            PipelineKey { family: Family::SkyDome, .. } => AlphaMode::Mask(0.5),
            pipeline if pipeline.is_see_through() || pipeline.layer == Layer::BeforeSky3d => AlphaMode::Premultiplied,
            PipelineKey { opacity: Opacity::Cutout, .. } => AlphaMode::Mask(0.5),
            _ => AlphaMode::Opaque,
        }
    }

    /// Only moves things within the sorted phase, where the lowest is drawn first.
    fn depth_bias(&self) -> f32 {
        const ONE_STEP: f32 = -1.0e7;
        match self.pipeline {
            PipelineKey { layer: Layer::Sky3d, .. } => 3.0 * ONE_STEP,
            PipelineKey { family: Family::SkyFace, .. } => 2.0 * ONE_STEP,
            pipeline if pipeline.is_see_through() => 0.0,
            _ => ONE_STEP,
        }
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let pipeline = key.bind_group_data;
        let attributes = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, UVS, EDGES, TINT, SHARES];
        let located: Vec<_> = attributes.iter().zip(0..).map(|(item, at)| item.at_shader_location(at)).collect();
        descriptor.vertex.buffers = vec![layout.0.get_layout(&located)?];
        descriptor.primitive.cull_mode = (!pipeline.is_two_sided).then_some(Face::Back);
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.depth_write_enabled = Some(!pipeline.is_see_through());
        }
        let Some(fragment) = &mut descriptor.fragment else { return Ok(()) };
        for name in shader_switches(pipeline) {
            descriptor.vertex.shader_defs.push(name.clone().into());
            fragment.shader_defs.push(name.into());
        }
        for target in fragment.targets.iter_mut().flatten().filter(|_| !pipeline.is_see_through()) {
            target.blend = None;
            if (pipeline.family, pipeline.layer) == (Family::SkyFace, Layer::BeforeSky3d) {
                target.write_mask = ColorWrites::empty();
            }
        }
        Ok(())
    }
}

/// The names that the shader tests with `#ifdef`, such as `Family_Grid`.
fn shader_switches(PipelineKey { family, opacity, light, layer, has_sky_box, .. }: PipelineKey) -> [String; 5] {
    [
        format!("Family_{family:?}"),
        format!("Opacity_{opacity:?}"),
        format!("Light_{light:?}"),
        format!("Layer_{layer:?}"),
        format!("SkyBox_{has_sky_box}"),
    ]
}
