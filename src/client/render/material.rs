//! The one Bevy material that all of a map is drawn with, and the pipelines that it needs.

use super::shader::SHADER;
use super::uniforms::{MaterialUniform, SceneUniform};
use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef, VertexFormat};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, BlendComponent, BlendFactor, BlendOperation, BlendState, ColorWrites, Face, RenderPipelineDescriptor,
    SpecializedMeshPipelineError,
};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;

/// The place in the texture, then the place on the lightmap's page.
pub const UVS: MeshVertexAttribute = MeshVertexAttribute::new("Uvs", 0x5715_0001, VertexFormat::Float32x4);
/// The distances to up to four edges of the face.
pub const EDGES: MeshVertexAttribute = MeshVertexAttribute::new("Edges", 0x5715_0002, VertexFormat::Float32x4);
/// The material's average colour in sRGB, and how much it counts against the theme's.
pub const AVERAGE: MeshVertexAttribute = MeshVertexAttribute::new("Average", 0x5715_0003, VertexFormat::Unorm8x4);
/// The share of the second texture, the glow, and one more than the number of the stand-in's pattern.
pub const SHARES: MeshVertexAttribute = MeshVertexAttribute::new("Shares", 0x5715_0004, VertexFormat::Unorm8x4);
/// For a face, its light styles and the layout of its lightmap. For a model, the vertex's own number.
pub const LIGHT: MeshVertexAttribute = MeshVertexAttribute::new("Light", 0x5715_0005, VertexFormat::Uint32x2);

/// The part of the shader that draws a material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Family {
    /// The grid, or a stand-in.
    #[default]
    Grid,
    Textured,
    Water,
    Refract,
    Sprite,
    Beam,
    Particles,
    /// A face on which the sky is painted.
    SkyFace,
    /// A face that paints nothing, and only hides the map behind it. The 3D sky is drawn first, so it shows through.
    SkyOpening,
    /// The sky wherever nothing else was drawn.
    SkyDome,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Blending {
    #[default]
    Opaque,
    Cutout,
    Translucent,
    Additive,
    /// It multiplies what lies behind it.
    Modulate,
}

impl Blending {
    pub fn is_see_through(self) -> bool {
        !matches!(self, Self::Opaque | Self::Cutout)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Light {
    #[default]
    Unlit,
    Sun,
    SunAndShadows,
    Lightmap,
    /// Baked for each vertex, or else an ambient cube.
    Prop,
}

/// Materials that differ in any of these need different pipelines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PipelineKey {
    pub family: Family,
    pub blending: Blending,
    pub light: Light,
    pub is_two_sided: bool,
    /// Whether it lies on another surface, as an overlay does, and must be drawn over it.
    pub is_laid_on: bool,
    /// Whether it has more textures than its base. Most have not, and get a shorter shader.
    pub is_rich: bool,
}

/// The numbers of its bindings are those in assets/shaders/bindings.wgsl.
#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
#[bind_group_data(PipelineKey)]
pub struct WorldMaterial {
    pub pipeline: PipelineKey,
    /// Whether the sky's openings must be drawn before it.
    pub follows_sky_openings: bool,
    /// Whether it reads the picture behind it.
    pub refracts: bool,
    /// Of what is laid on a surface, a higher one lies on top.
    pub order: u8,
    #[uniform(0)]
    pub scene: SceneUniform,
    #[uniform(1)]
    pub uniform: MaterialUniform,
    #[storage(2, read_only)]
    pub frame: Handle<ShaderBuffer>,
    #[storage(3, read_only)]
    pub instances: Handle<ShaderBuffer>,
    #[storage(4, read_only)]
    pub appearances: Handle<ShaderBuffer>,
    #[storage(5, read_only)]
    pub vertex_light: Handle<ShaderBuffer>,
    #[texture(6, dimension = "2d_array")]
    #[sampler(7)]
    pub base: Option<Handle<Image>>,
    #[texture(8, dimension = "2d_array")]
    pub second: Option<Handle<Image>>,
    #[texture(9, dimension = "2d_array")]
    pub bump: Option<Handle<Image>>,
    #[texture(10, dimension = "2d_array")]
    pub detail: Option<Handle<Image>>,
    #[texture(11, dimension = "2d_array")]
    pub envmap_mask: Option<Handle<Image>>,
    #[texture(12, dimension = "2d_array")]
    pub mask: Option<Handle<Image>>,
    #[texture(13, dimension = "cube")]
    pub cubemap: Option<Handle<Image>>,
    #[texture(14)]
    pub lightmap: Option<Handle<Image>>,
    #[texture(15, sample_type = "depth")]
    #[sampler(16, sampler_type = "comparison")]
    pub shadows: Handle<Image>,
    /// Its sampler also serves every texture that does not share the base's.
    #[texture(17)]
    #[sampler(18)]
    pub noise: Handle<Image>,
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

    /// This only chooses Bevy's phase: opaque, masked, refracting or sorted, which are drawn in that order.
    /// The real blending is set in `specialize`.
    fn alpha_mode(&self) -> AlphaMode {
        const AFTER_OPAQUE: AlphaMode = AlphaMode::Mask(0.5);
        let PipelineKey { family, blending, is_laid_on, .. } = self.pipeline;
        if self.refracts {
            // Bevy puts an opaque material that reads the picture behind it in the refracting phase.
            return AlphaMode::Opaque;
        }
        if blending.is_see_through() || is_laid_on {
            return AlphaMode::Blend;
        }
        if family == Family::SkyOpening {
            return AlphaMode::Opaque;
        }
        let must_wait = family == Family::SkyDome || blending == Blending::Cutout || self.follows_sky_openings;
        if must_wait { AFTER_OPAQUE } else { AlphaMode::Opaque }
    }

    fn reads_view_transmission_texture(&self) -> bool {
        self.refracts
    }

    /// This only orders the sorted phase, where the lowest is drawn first. What is laid on surfaces comes before all
    /// else there, by its `order`.
    fn depth_bias(&self) -> f32 {
        /// More than any distance in a map, so that the order always decides.
        const ONE_STEP: f32 = 1.0e7;
        if !self.pipeline.is_laid_on {
            return 0.0;
        }
        let steps = f32::from(self.order) - f32::from(u8::MAX) - 1.0;
        steps * ONE_STEP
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
        let attributes = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, UVS, EDGES, AVERAGE, SHARES, LIGHT];
        let located: Vec<_> =
            attributes.iter().zip(0..).map(|(attribute, location)| attribute.at_shader_location(location)).collect();
        descriptor.vertex.buffers = vec![layout.0.get_layout(&located)?];
        descriptor.primitive.cull_mode = if pipeline.is_two_sided { None } else { Some(Face::Back) };
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.depth_write_enabled = Some(!pipeline.blending.is_see_through() && !pipeline.is_laid_on);
            depth.bias.slope_scale = pipeline.is_laid_on.into();
        }
        let Some(fragment) = &mut descriptor.fragment else { return Ok(()) };
        for name in shader_definitions(pipeline) {
            descriptor.vertex.shader_defs.push(name.clone().into());
            fragment.shader_defs.push(name.into());
        }
        for target in fragment.targets.iter_mut().flatten() {
            target.blend = blend_state(pipeline.blending);
            if pipeline.family == Family::SkyOpening {
                target.write_mask = ColorWrites::empty();
            }
        }
        Ok(())
    }
}

fn blend_state(blending: Blending) -> Option<BlendState> {
    const TWICE_THE_PRODUCT: BlendComponent =
        BlendComponent { src_factor: BlendFactor::Dst, dst_factor: BlendFactor::Src, operation: BlendOperation::Add };
    match blending {
        Blending::Opaque | Blending::Cutout => None,
        Blending::Translucent | Blending::Additive => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        Blending::Modulate => Some(BlendState { color: TWICE_THE_PRODUCT, alpha: BlendComponent::OVER }),
    }
}

/// The names that the shader tests with `#ifdef`, such as `Family_Grid`.
fn shader_definitions(pipeline: PipelineKey) -> [String; 5] {
    let PipelineKey { family, blending, light, is_laid_on, is_rich, .. } = pipeline;
    [
        format!("Family_{family:?}"),
        format!("Blending_{blending:?}"),
        format!("Light_{light:?}"),
        format!("LaidOn_{is_laid_on}"),
        format!("Rich_{is_rich}"),
    ]
}
