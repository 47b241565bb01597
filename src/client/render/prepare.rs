//! All the heavy work of drawing a map, which needs no GPU and no app.

use super::atmosphere::Atmosphere;
use super::axes::from_bevy;
use super::batches::bare_geometry;
use super::draw_list::{Draw, DrawList};
use super::face_search::FaceSearch;
use super::images::image;
use super::library::{Library, Usage};
use super::material::{Blending, Family};
use super::material_file::Textures;
use super::prop_light::Lamps;
use super::shadows::Shadows;
use super::sounds::MapSounds;
use super::surfaces::{Layer, MaterialKey, Surfaces};
use super::uniforms::{MaterialUniform, SceneUniform};
use super::{effects, faces, lightmaps, noise, overlays, props};
use crate::map::scenery::{Face, Scenery, Space, Vertex};
use crate::map::{Appearance, Progress};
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
    pub(super) pictures: Pictures,
    pub(super) atmosphere: Atmosphere,
    pub(super) space: Space,
    pub(super) appearances: Vec<Appearance>,
    pub(super) texture_toggles: Vec<(u32, u32)>,
    pub(super) sounds: MapSounds,
}

/// What the GPU's materials are made of.
pub(super) struct Pictures {
    pub scene: SceneUniform,
    pub materials: BTreeMap<MaterialKey, (MaterialUniform, Textures<Option<usize>>)>,
    pub textures: Vec<(Texture, Usage)>,
    pub lightmaps: Vec<Image>,
    pub shadows: Image,
    pub noise: Image,
}

/// Works out all that is drawn of a map. It may take seconds, so call it off the main thread.
pub fn prepare(scenery: &Scenery, preferences: &Preferences, progress: &Progress) -> PreparedWorld {
    let mut library =
        Library::new(if preferences.mat_textures { scenery.files.clone() } else { SearchPath::default() });
    library.prefers_hdr = scenery.lighting.is_hdr;
    let (mut materials, mut warnings) = (scenery.materials.clone(), Vec::new());
    let models = props::load_models(scenery, &mut materials, &mut warnings);
    progress.reach(0.2);
    let mut surfaces = Surfaces::load(scenery, materials, &mut library, preferences.mat_textures);
    progress.reach(0.5);
    let has_bump_map = |face: &Face| surfaces.surfaces[face.material as usize].textures.bump.is_some();
    let (lightmaps, slots) = lightmaps::pack(&scenery.faces, &scenery.lighting, has_bump_map);
    surfaces.has_shadows = preferences.mat_sun_shadows && lightmaps.is_empty();

    let (mut list, search) = (DrawList::default(), FaceSearch::new(&scenery.faces));
    let laid = overlays::lay(&surfaces, &search, &mut warnings);
    let (shadows, ()) = rayon::join(|| shadows(&surfaces), || faces::add(&mut list, &surfaces, &slots, &laid));
    progress.reach(0.8);
    let lamps = Lamps::new(&surfaces, &search);
    models.into_iter().for_each(|model| props::add(&mut list, &model, &surfaces, &lamps, &mut warnings));
    effects::add(&mut list, &surfaces, &search);
    add_sky_dome(&mut list, &surfaces);

    let mut materials = BTreeMap::new();
    for draw in &list.draws {
        materials.entry(draw.material).or_insert_with(|| surfaces.describe(draw.material));
    }
    let mut scene = SceneUniform::of(&scenery.theme);
    (scene.shadow_from_world, scene.shadow_texel) = (shadows.shadow_from_world, shadows.texel);
    scene.evens_light = surfaces.is_mostly_untextured().into();
    let noise = image([noise::SIDE, noise::SIDE, 1], TextureFormat::Rgba8Unorm, noise::CLOUDS.clone());
    let sounds = MapSounds::load(scenery, &mut warnings);
    warnings.extend(library.summaries().filter(|_| preferences.mat_textures));
    warnings.append(&mut library.warnings);
    progress.reach(1.0);
    PreparedWorld {
        warnings,
        list,
        pictures: Pictures { scene, materials, textures: library.textures, lightmaps, shadows: shadows.depths, noise },
        atmosphere: Atmosphere::of(scenery),
        space: scenery.space.clone(),
        appearances: scenery.appearances.clone(),
        texture_toggles: scenery.texture_toggles.clone(),
        sounds,
    }
}

fn shadows(surfaces: &Surfaces) -> Shadows {
    let casts = |face: &&Face| {
        let (material, surface) =
            (&surfaces.materials[face.material as usize], &surfaces.surfaces[face.material as usize]);
        let is_opaque = surface.file.blending == Blending::Opaque && !material.is_sky() && !material.glows;
        surfaces.has_shadows && is_opaque && face.entity.is_none() && !face.in_sky_3d
    };
    let Scenery { faces, theme, .. } = surfaces.scenery;
    Shadows::cast(&faces.iter().filter(casts).collect::<Vec<_>>(), theme.sun_direction.into())
}

/// One triangle that covers the screen, behind all else. The shader takes its corners as they are.
fn add_sky_dome(list: &mut DrawList, surfaces: &Surfaces) {
    let corner = |[x, y]: [f32; 2]| Vertex { position: from_bevy(Vec3::new(x, y, 0.0)), ..default() };
    let vertices = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(corner).into();
    let mesh = list.add_mesh(bare_geometry(&Face { vertices, triangles: vec![[0, 1, 2]], ..default() }));
    let layer = if surfaces.scenery.sky_3d.is_some() { Layer::Sky3d } else { Layer::World };
    let bounds = Some(Aabb { center: Vec3A::ZERO, half_extents: Vec3A::splat(1.0e7) });
    list.draws.push(Draw { mesh, material: surfaces.sky_key(Family::SkyDome, layer), bounds, ..default() });
}
