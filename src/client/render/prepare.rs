//! All the heavy work of drawing a map, which needs no GPU and no app.

use super::atmosphere::Atmosphere;
use super::axes::from_bevy;
use super::batches::bare_geometry;
use super::draw_list::{Draw, DrawList};
use super::face_search::FaceSearch;
use super::images::image;
use super::library::{Library, Usage};
use super::material::{Blending, Family};
use super::prop_light::Lamps;
use super::shadows::Shadows;
use super::surfaces::{Layer, MaterialContents, MaterialKey, Surfaces};
use super::uniforms::SceneUniform;
use super::{effects, faces, lightmaps, noise, overlays, props};
use crate::collision::EntityId;
use crate::files::{Job, Result};
use crate::map::Appearance;
use crate::map::scenery::{Face, Scenery, Space, Vertex};
use crate::settings::Preferences;
use crate::source::SearchPath;
use crate::source::vtf::Texture;
use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use std::collections::BTreeMap;

pub struct PreparedWorld {
    /// Damaged or missing files, worded for the user.
    pub warnings: Vec<String>,
    pub(super) list: DrawList,
    pub(super) assets: MaterialAssets,
    pub(super) atmosphere: Atmosphere,
    pub(super) space: Space,
    pub(super) appearances: Vec<Appearance>,
    /// Pairs of an entity and the `env_texturetoggle` that picks its textures' frame.
    pub(super) texture_toggles: Vec<(EntityId, EntityId)>,
}

/// What the GPU's materials are made of.
pub(super) struct MaterialAssets {
    pub scene: SceneUniform,
    pub materials: BTreeMap<MaterialKey, MaterialContents>,
    pub textures: Vec<(Texture, Usage)>,
    pub lightmaps: Vec<Image>,
    pub shadows: Image,
    pub noise: Image,
}

/// Works out all that is drawn of a map. It may take seconds, so call it off the main thread. It fails
/// only if the job is stopped.
pub fn prepare(scenery: &Scenery, preferences: &Preferences, job: &Job) -> Result<PreparedWorld> {
    let files = if preferences.mat_textures { scenery.files.clone() } else { SearchPath::default() };
    let mut library = Library::new(files);
    library.prefers_hdr = scenery.lighting.is_hdr;
    library.job = job.clone();
    let mut warnings = Vec::new();
    let mut map_materials = scenery.materials.clone();
    let models = props::load_models(scenery, &mut map_materials, &mut warnings);
    job.reach(0.2)?;

    let mut surfaces = Surfaces::load(scenery, map_materials, &mut library, preferences.mat_textures);
    job.reach(0.5)?;

    let has_bump_map = |face: &Face| surfaces.surface(face.material).textures.bump.is_some();
    let (lightmaps, slots) = lightmaps::pack(&scenery.faces, &scenery.lighting, has_bump_map);
    surfaces.has_shadows = preferences.mat_sun_shadows && lightmaps.is_empty();
    let mut list = DrawList::default();
    let search = FaceSearch::new(&scenery.faces);
    let laid = overlays::lay(&surfaces, &search, &mut warnings);
    let (shadows, ()) = rayon::join(|| cast_shadows(&surfaces), || faces::add(&mut list, &surfaces, &slots, &laid));
    job.reach(0.8)?;

    let lamps = Lamps::new(&surfaces, &search);
    for model in models {
        props::add(&mut list, &model, &surfaces, &lamps, &mut warnings);
    }
    effects::add(&mut list, &surfaces, &search);
    add_sky_dome(&mut list, &surfaces);

    let materials = used_materials(&list, &surfaces);
    let scene = scene_uniform(&surfaces, &shadows);
    let noise = image([noise::SIDE, noise::SIDE, 1], TextureFormat::Rgba8Unorm, noise::CLOUDS.clone());
    if preferences.mat_textures {
        warnings.extend(library.summaries());
    }
    warnings.append(&mut library.warnings);
    job.reach(1.0)?;
    Ok(PreparedWorld {
        warnings,
        list,
        assets: MaterialAssets {
            scene,
            materials,
            textures: library.textures,
            lightmaps,
            shadows: shadows.depths,
            noise,
        },
        atmosphere: Atmosphere::of(scenery),
        space: scenery.space.clone(),
        appearances: scenery.appearances.clone(),
        texture_toggles: scenery.texture_toggles.clone(),
    })
}

/// The GPU materials that the list's draws need.
fn used_materials(list: &DrawList, surfaces: &Surfaces) -> BTreeMap<MaterialKey, MaterialContents> {
    let mut materials = BTreeMap::new();
    for draw in &list.draws {
        materials.entry(draw.material).or_insert_with(|| surfaces.describe(draw.material));
    }
    materials
}

fn scene_uniform(surfaces: &Surfaces, shadows: &Shadows) -> SceneUniform {
    let mut scene = SceneUniform::of(&surfaces.scenery.theme);
    scene.shadow_from_world = shadows.shadow_from_world;
    scene.shadow_texel = shadows.texel;
    scene.evens_light = surfaces.is_mostly_untextured().into();
    scene
}

/// The shadows of the world's opaque faces. A map without shadows gets an empty image, since the shader needs one.
fn cast_shadows(surfaces: &Surfaces) -> Shadows {
    let Scenery { faces, theme, .. } = surfaces.scenery;
    let casts_shadow = |face: &&Face| {
        let material = surfaces.material(face.material);
        let is_opaque = surfaces.surface(face.material).file.blending == Blending::Opaque;
        let is_world = face.entity.is_none() && !face.in_sky_3d;
        is_opaque && is_world && !material.is_sky() && !material.glows
    };
    let casters: Vec<&Face> =
        if surfaces.has_shadows { faces.iter().filter(casts_shadow).collect() } else { Vec::new() };
    Shadows::cast(&casters, theme.sun_direction.into())
}

/// One triangle that covers the screen, behind all else. The shader takes its corners as they are.
fn add_sky_dome(list: &mut DrawList, surfaces: &Surfaces) {
    /// Its bounds reach so far that it is never culled.
    const EVERYWHERE: f32 = 1.0e7;
    let corner = |[x, y]: [f32; 2]| Vertex { position: from_bevy(Vec3::new(x, y, 0.0)), ..default() };
    let vertices = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(corner).into();
    let mesh = list.add_mesh(bare_geometry(&Face { vertices, triangles: vec![[0, 1, 2]], ..default() }));
    let layer = if surfaces.scenery.sky_3d.is_some() { Layer::Sky3d } else { Layer::World };
    let bounds = Some(Aabb { center: Vec3A::ZERO, half_extents: Vec3A::splat(EVERYWHERE) });
    list.draws.push(Draw { mesh, material: surfaces.sky_key(Family::SkyDome, layer), bounds, ..default() });
}
