//! Decides which GPU material each thing of a map is drawn with.

use super::library::{Library, Surface, Usage};
use super::material::{Blending, Family, Light, PipelineKey};
use super::material_file::{MaterialFile, Textures};
use super::shader::Feature;
use super::uniforms::MaterialUniform;
use super::{patterns, sky};
use crate::map::{Material, Scenery};
use bevy::prelude::*;

/// The part of the map that something is drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    #[default]
    World,
    Sky3d,
}

/// Where a GPU material's colours and textures come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MaterialSource {
    /// All that is drawn as the opaque grid, or as a stand-in, shares one material. So does the sky.
    #[default]
    Shared,
    /// One of the map's materials, by index.
    Material(usize),
    /// Light that the shader paints itself, in percent of full strength.
    Glow(u8),
    Flames,
}

/// What tells one GPU material from another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MaterialKey {
    pub pipeline: PipelineKey,
    pub layer: Layer,
    pub source: MaterialSource,
    /// The index of a page of lightmaps.
    pub lightmap: Option<usize>,
    /// An index into the library's textures.
    pub cubemap: Option<usize>,
    /// Of what is laid on a surface, a higher one lies on top.
    pub order: u8,
}

/// A map's materials, and how each is drawn. Textures are named by their index in the library.
pub struct Surfaces<'a> {
    pub scenery: &'a Scenery,
    /// The map's own, and then its models'.
    pub materials: Vec<Material>,
    /// One for each material.
    pub surfaces: Vec<Surface>,
    /// The size of each of the library's textures.
    sizes: Vec<Vec2>,
    /// Each cubemap's texture, and the place in the map that it shows.
    cubemaps: Vec<(usize, Vec3)>,
    sky_box: Option<usize>,
    /// The texture of the stand-ins, if any is needed.
    patterns: Option<usize>,
    /// Whether the sun casts shadows.
    pub has_shadows: bool,
    /// Whether the grid's lines, or any of its plain colours, give off light.
    has_glowing_grid: bool,
}

impl<'a> Surfaces<'a> {
    /// Without `has_stand_ins`, whatever is missing is the grid.
    pub fn load(scenery: &'a Scenery, materials: Vec<Material>, library: &mut Library, has_stand_ins: bool) -> Self {
        let sky_box = sky::sky_box(&scenery.sky, library).map(|cube| library.add(cube, Usage::CUBEMAP));
        let mut surfaces = library.surfaces(&materials);
        for surface in &mut surfaces {
            if !has_stand_ins || surface.file.family != Family::Grid {
                surface.pattern = None;
            }
        }
        let needs_patterns = surfaces.iter().any(|surface| surface.pattern.is_some());
        let patterns = if needs_patterns { Some(library.add(patterns::texture(), Usage::NUMBERS)) } else { None };
        let mut cubemaps = Vec::new();
        if surfaces.iter().any(Surface::reflects_nearest_cubemap) {
            for (name, origin) in &scenery.lighting.cubemaps {
                if let Some(texture) = library.cubemap(name) {
                    cubemaps.push((texture, *origin));
                }
            }
        }
        let sizes = library.textures.iter().map(|(texture, _)| texture.size.map(|side| side as f32).into()).collect();
        let has_glowing_grid = scenery.theme.grid_glow > 0.0 || materials.iter().any(|material| material.glows);
        Self { scenery, materials, surfaces, sizes, cubemaps, sky_box, patterns, has_shadows: false, has_glowing_grid }
    }

    pub fn material(&self, index: u32) -> &Material {
        &self.materials[index as usize]
    }

    /// How the material with this index is drawn.
    pub fn surface(&self, material: u32) -> &Surface {
        &self.surfaces[material as usize]
    }

    /// The layers in which something is drawn. A 3D sky that players can enter is also drawn as part of the world.
    pub fn layers(&self, in_sky_3d: bool) -> &'static [Layer] {
        match self.scenery.sky_3d {
            Some(sky) if in_sky_3d && sky.is_played => &[Layer::World, Layer::Sky3d],
            Some(_) if in_sky_3d => &[Layer::Sky3d],
            _ => &[Layer::World],
        }
    }

    /// Whether most of the map's baked light falls on stand-ins or the grid.
    pub fn is_mostly_untextured(&self) -> bool {
        let mut textured_samples = 0;
        let mut untextured_samples = 0;
        for face in &self.scenery.faces {
            let Some(lightmap) = &face.lightmap else { continue };
            let [width, height] = lightmap.size;
            if self.surface(face.material).file.family == Family::Grid {
                untextured_samples += width * height;
            } else {
                textured_samples += width * height;
            }
        }
        untextured_samples > textured_samples
    }

    /// The size in pixels of the texture that sets how large a material is drawn. Nothing if that is missing.
    pub fn texture_size(&self, material: usize) -> Option<Vec2> {
        let Textures { base, bump, .. } = self.surfaces[material].textures;
        base.or(bump).map(|index| self.sizes[index])
    }

    /// The GPU material for something at `position`, or nothing if it is not drawn. `baked` is its kind of baked light.
    pub fn material_key(
        &self,
        material: usize,
        baked: Option<Light>,
        layer: Layer,
        position: Vec3,
    ) -> Option<MaterialKey> {
        if self.materials[material].is_sky() {
            if layer != Layer::World {
                return None;
            }
            let family = if self.scenery.sky_3d.is_some() { Family::SkyOpening } else { Family::SkyFace };
            return Some(self.sky_key(family, layer));
        }
        let surface = &self.surfaces[material];
        let Surface { file, textures, .. } = surface;
        let is_grid = file.family == Family::Grid;
        if file.is_hidden || (is_grid && file.blending == Blending::Modulate) {
            return None;
        }
        let cubemap = self.cubemap_for(surface, position);
        let has_only_base = *textures == Textures { base: textures.base, ..default() } && cubemap.is_none();
        let pipeline = PipelineKey {
            family: file.family,
            // The grid has no holes to cut.
            blending: if is_grid && file.blending == Blending::Cutout { Blending::Translucent } else { file.blending },
            light: self.light_for(file, baked, layer),
            is_two_sided: file.is_two_sided,
            is_laid_on: false,
            is_rich: file.family == Family::Textured && (!has_only_base || file.uniform.seamless_scale != 0.0),
        };
        let is_shared = is_grid && file.blending == Blending::Opaque && file.uniform.colour == Vec4::ONE;
        let source = if is_shared { MaterialSource::Shared } else { MaterialSource::Material(material) };
        Some(MaterialKey { pipeline, layer, source, cubemap, ..default() })
    }

    pub fn sky_key(&self, family: Family, layer: Layer) -> MaterialKey {
        MaterialKey { pipeline: PipelineKey { family, ..default() }, layer, cubemap: self.sky_box, ..default() }
    }

    fn light_for(&self, file: &MaterialFile, baked: Option<Light>, layer: Layer) -> Light {
        if file.is_unlit {
            return Light::Unlit;
        }
        match baked {
            Some(light) => light,
            None if self.has_shadows && layer == Layer::World => Light::SunAndShadows,
            None => Light::Sun,
        }
    }

    /// The texture that a surface at `position` reflects. Water that has no other reflects the sky.
    fn cubemap_for(&self, surface: &Surface, position: Vec3) -> Option<usize> {
        let family = surface.file.family;
        if family == Family::Grid {
            return None;
        }
        let nearest = if surface.reflects_nearest_cubemap() { self.nearest_cubemap(position) } else { None };
        let sky = if family == Family::Water { self.sky_box } else { None };
        surface.textures.cubemap.or(nearest).or(sky)
    }

    /// A map that has no cubemaps reflects its sky.
    fn nearest_cubemap(&self, position: Vec3) -> Option<usize> {
        if self.scenery.lighting.cubemaps.is_empty() {
            return self.sky_box;
        }
        let distance = |origin: &Vec3| origin.distance_squared(position);
        let (texture, _) = self.cubemaps.iter().min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)))?;
        Some(*texture)
    }

    /// What the GPU material with this key is made of.
    pub fn describe(&self, key: MaterialKey) -> MaterialContents {
        let plain = |alpha| MaterialFile::plain(key.pipeline.family, Blending::Opaque, [1.0; 3], alpha);
        let (file, mut textures) = match key.source {
            MaterialSource::Material(index) => (self.surfaces[index].file.clone(), self.surfaces[index].textures),
            MaterialSource::Glow(percent) => (plain(f32::from(percent) / 100.0), Textures::default()),
            MaterialSource::Shared | MaterialSource::Flames => (plain(1.0), Textures::default()),
        };
        let bloom = self.bloom_features(key, &file);
        let features = file.uniform.features | found_features(key, &file, &textures) | bloom;
        if key.pipeline.family == Family::Grid {
            textures.base = self.patterns;
        }
        textures.cubemap = key.cubemap;
        MaterialContents { uniform: MaterialUniform { features, ..file.uniform }, textures, may_glow: bloom != 0 }
    }

    fn bloom_features(&self, key: MaterialKey, file: &MaterialFile) -> u32 {
        let PipelineKey { family, light, blending, .. } = key.pipeline;
        let is_textured = family == Family::Textured && blending != Blending::Modulate;
        let is_self_lit = light == Light::Unlit || Feature::SelfIllum.is_in(file.uniform.features);
        let glows = match family {
            Family::Grid => self.has_glowing_grid,
            Family::Portal => true,
            _ => is_textured && is_self_lit,
        };
        Feature::bits([(Feature::Glows, glows), (Feature::Overbright, is_textured && self.scenery.lighting.is_hdr)])
    }
}

/// What one GPU material is made of.
pub struct MaterialContents {
    pub uniform: MaterialUniform,
    /// Indices into the library's textures.
    pub textures: Textures<Option<usize>>,
    /// Whether any of it can be bright enough to bloom.
    pub may_glow: bool,
}

/// The features that the material's file cannot tell: they depend on which textures were found, and on its key.
fn found_features(key: MaterialKey, file: &MaterialFile, textures: &Textures<Option<usize>>) -> u32 {
    let is_grid = key.pipeline.family == Family::Grid;
    let has_second = textures.second.is_some();
    let has_mask = textures.mask.is_some();
    // A reflection without its mask would cover the whole surface.
    let lacks_envmap_mask = file.textures.envmap_mask.is_some() && textures.envmap_mask.is_none();
    Feature::bits([
        (Feature::Base, textures.base.is_some()),
        (Feature::SeeThrough, is_grid && file.blending != Blending::Opaque),
        (Feature::BlendsSecond, has_second && !file.multiplies_second),
        (Feature::MultipliesSecond, has_second && file.multiplies_second),
        (Feature::BlendModulate, has_mask && file.blends_by_mask),
        (Feature::SelfIllumMask, has_mask && !file.blends_by_mask),
        (Feature::Detail, textures.detail.is_some()),
        (Feature::Bump, textures.bump.is_some()),
        (Feature::Cubemap, key.cubemap.is_some() && !lacks_envmap_mask),
        (Feature::EnvmapMask, textures.envmap_mask.is_some()),
        (Feature::InSky, key.layer == Layer::Sky3d),
        (Feature::Burns, key.source == MaterialSource::Flames),
    ])
}
