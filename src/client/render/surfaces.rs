//! Decides which GPU material each thing of a map is drawn with.

use super::library::{Library, Surface, Usage};
use super::material::{Blending, Family, Light, PipelineKey};
use super::material_file::{MaterialFile, Textures};
use super::shader::Feature;
use super::uniforms::MaterialUniform;
use super::{patterns, sky};
use crate::map::{Material, Scenery};
use bevy::prelude::*;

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
    pub lightmap: Option<usize>,
    /// The index of a texture.
    pub cubemap: Option<usize>,
    /// Of what is laid on a surface, a higher one lies on top.
    pub order: u8,
}

pub struct Surfaces<'a> {
    pub scenery: &'a Scenery,
    /// The map's own, and then its models'.
    pub materials: Vec<Material>,
    /// One for each material.
    pub surfaces: Vec<Surface>,
    /// The size of each of the library's textures.
    sizes: Vec<Vec2>,
    /// Each cubemap's texture, and where it was taken.
    cubemaps: Vec<(usize, Vec3)>,
    sky_box: Option<usize>,
    patterns: Option<usize>,
    pub has_shadows: bool,
}

impl<'a> Surfaces<'a> {
    /// Without `has_stand_ins`, whatever is missing is the grid.
    pub fn load(scenery: &'a Scenery, materials: Vec<Material>, library: &mut Library, has_stand_ins: bool) -> Self {
        let sky_box = sky::sky_box(&scenery.sky, library).map(|cube| library.add(cube, Usage::CUBEMAP));
        let mut surfaces = library.surfaces(&materials);
        for surface in surfaces.iter_mut().filter(|surface| !has_stand_ins || surface.file.family != Family::Grid) {
            surface.pattern = None;
        }
        let needs_patterns = surfaces.iter().any(|surface| surface.pattern.is_some());
        let patterns = needs_patterns.then(|| library.add(patterns::texture(), Usage::NUMBERS));
        let needs_cubemaps = surfaces.iter().any(Surface::reflects_nearest_cubemap);
        let wanted = scenery.lighting.cubemaps.iter().filter(|_| needs_cubemaps);
        let cubemaps = wanted.filter_map(|(name, origin)| Some((library.cubemap(name)?, *origin))).collect();
        let sizes = library.textures.iter().map(|(texture, _)| texture.size.map(|side| side as f32).into()).collect();
        Self { scenery, materials, surfaces, sizes, cubemaps, sky_box, patterns, has_shadows: false }
    }

    /// The layers in which something is drawn.
    pub fn layers(&self, in_sky_3d: bool) -> &'static [Layer] {
        match self.scenery.sky_3d.filter(|_| in_sky_3d) {
            None => &[Layer::World],
            Some(sky) if sky.is_played => &[Layer::World, Layer::Sky3d],
            Some(_) => &[Layer::Sky3d],
        }
    }

    /// Whether most of the map's baked light falls on stand-ins or the grid.
    pub fn is_mostly_untextured(&self) -> bool {
        let mut samples = [0; 2];
        for face in &self.scenery.faces {
            let (file, size) = (&self.surfaces[face.material as usize].file, face.lightmap.as_ref().map(|it| it.size));
            samples[usize::from(file.family == Family::Grid)] += size.map_or(0, |[width, height]| width * height);
        }
        let [textured, untextured] = samples;
        untextured > textured
    }

    /// In pixels, of the texture that sets how large a material is drawn.
    pub fn texture_size(&self, material: usize) -> Option<Vec2> {
        let Textures { base, bump, .. } = self.surfaces[material].textures;
        base.or(bump).map(|index| self.sizes[index])
    }

    /// `baked` is the kind of baked light that it has, if any. Nothing for what is not drawn.
    pub fn key(&self, material: usize, baked: Option<Light>, layer: Layer, position: Vec3) -> Option<MaterialKey> {
        if self.materials[material].is_sky() {
            let family = if self.scenery.sky_3d.is_some() { Family::SkyOpening } else { Family::SkyFace };
            return (layer == Layer::World).then(|| self.sky_key(family, layer));
        }
        let surface @ Surface { file, textures, .. } = &self.surfaces[material];
        let light = match baked {
            _ if file.is_unlit => Light::Unlit,
            Some(light) => light,
            None if self.has_shadows && layer == Layer::World => Light::SunAndShadows,
            None => Light::Sun,
        };
        let is_grid = file.family == Family::Grid;
        let nearest = surface.reflects_nearest_cubemap().then(|| self.nearest_cubemap(position)).flatten();
        let of_the_sky = self.sky_box.filter(|_| file.family == Family::Water);
        let cubemap = textures.cubemap.or(nearest).or(of_the_sky).filter(|_| !is_grid);
        let has_more_textures = *textures != Textures { base: textures.base, ..default() } || cubemap.is_some();
        let pipeline = PipelineKey {
            family: file.family,
            // The grid has no holes to cut.
            blending: if is_grid && file.blending == Blending::Cutout { Blending::Translucent } else { file.blending },
            light,
            is_two_sided: file.is_two_sided,
            is_laid_on: false,
            is_rich: file.family == Family::Textured && (has_more_textures || file.uniform.seamless_scale != 0.0),
        };
        let is_shared = is_grid && file.blending == Blending::Opaque && file.uniform.colour == Vec4::ONE;
        let source = if is_shared { MaterialSource::Shared } else { MaterialSource::Material(material) };
        let is_hidden = file.is_hidden || is_grid && file.blending == Blending::Modulate;
        (!is_hidden).then_some(MaterialKey { pipeline, layer, source, cubemap, ..default() })
    }

    pub fn sky_key(&self, family: Family, layer: Layer) -> MaterialKey {
        MaterialKey { pipeline: PipelineKey { family, ..default() }, layer, cubemap: self.sky_box, ..default() }
    }

    /// A map that has none of its own reflects its sky.
    fn nearest_cubemap(&self, position: Vec3) -> Option<usize> {
        let distance = |(_, origin): &&(usize, Vec3)| origin.distance_squared(position);
        let nearest = self.cubemaps.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.map(|(texture, _)| *texture).or(self.sky_box.filter(|_| self.scenery.lighting.cubemaps.is_empty()))
    }

    /// The uniform and the textures of a GPU material.
    pub fn describe(&self, key: MaterialKey) -> (MaterialUniform, Textures<Option<usize>>) {
        let plain = |alpha| MaterialFile::plain(key.pipeline.family, Blending::Opaque, [1.0; 3], alpha);
        let (file, textures) = match key.source {
            MaterialSource::Material(index) => (self.surfaces[index].file.clone(), self.surfaces[index].textures),
            MaterialSource::Glow(percent) => (plain(f32::from(percent) / 100.0), Textures::default()),
            MaterialSource::Shared | MaterialSource::Flames => (plain(1.0), Textures::default()),
        };
        let is_grid = key.pipeline.family == Family::Grid;
        let (has_second, has_mask) = (textures.second.is_some(), textures.mask.is_some());
        // A reflection without its mask would cover the whole surface.
        let lacks_mask = file.textures.envmap_mask.is_some() && textures.envmap_mask.is_none();
        let features = Feature::bits([
            (Feature::Base, textures.base.is_some()),
            (Feature::SeeThrough, is_grid && file.blending != Blending::Opaque),
            (Feature::BlendsSecond, has_second && !file.multiplies_second),
            (Feature::MultipliesSecond, has_second && file.multiplies_second),
            (Feature::BlendModulate, has_mask && file.blends_by_mask),
            (Feature::SelfIllumMask, has_mask && !file.blends_by_mask),
            (Feature::Detail, textures.detail.is_some()),
            (Feature::Bump, textures.bump.is_some()),
            (Feature::Cubemap, key.cubemap.is_some() && !lacks_mask),
            (Feature::EnvmapMask, textures.envmap_mask.is_some()),
            (Feature::InSky, key.layer == Layer::Sky3d),
            (Feature::Burns, key.source == MaterialSource::Flames),
        ]);
        let uniform = MaterialUniform { features: file.uniform.features | features, ..file.uniform };
        (
            uniform,
            Textures { base: if is_grid { self.patterns } else { textures.base }, cubemap: key.cubemap, ..textures },
        )
    }
}
