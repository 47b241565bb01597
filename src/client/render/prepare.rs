//! All the heavy work of drawing a map, which needs no GPU and no app.

use super::atmosphere::Atmosphere;
use super::axes::from_bevy;
use super::batches::bare_geometry;
use super::culling::Culling;
use super::draw_list::{Draw, DrawList};
use super::entities::DrawnEntities;
use super::face_search::FaceSearch;
use super::images::image;
use super::items::{Item, ItemMaker, ItemParts};
use super::library::{Library, Usage};
use super::material::{Blending, Family, PipelineKey};
use super::pools::Pools;
use super::portals::MOST_OPEN_PORTALS;
use super::prop_light::Lamps;
use super::shadows::Shadows;
use super::shown_map::ShownMap;
use super::slabs::{Slab, SlabPacker};
use super::surfaces::{Layer, MaterialContents, MaterialKey, Surfaces};
use super::uniforms::{Instance, SceneUniform};
use super::volumes::Volumes;
use super::{effects, faces, lightmaps, noise, overlays, portals, props};
use crate::files::{Job, Result};
use crate::map::scenery::{Face, Scenery, Vertex};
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
    pub(super) map: ShownMap,
    pub(super) assets: GpuAssets,
}

/// All that goes to the GPU.
#[derive(Default)]
pub struct GpuAssets {
    pub slabs: Vec<Slab>,
    pub pipelines: Vec<PipelineKey>,
    pub materials: Vec<GpuMaterial>,
    pub instances: Vec<Instance>,
    pub vertex_light: Vec<[u8; 4]>,
    pub scene: SceneUniform,
    pub textures: Vec<(Texture, Usage)>,
    pub lightmaps: Vec<Image>,
    pub shadows: Image,
    pub noise: Image,
    /// How many pictures the map's portals can need at once.
    pub portal_pictures: u32,
}

pub struct GpuMaterial {
    pub contents: MaterialContents,
    /// The index of a page of lightmaps.
    pub lightmap: Option<usize>,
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
    portals::add(&mut list, &surfaces, &search);
    add_sky_dome(&mut list, &surfaces);

    let (map, assets) = assemble(list, &surfaces);
    let scene = scene_uniform(&surfaces, &shadows);
    if preferences.mat_textures {
        warnings.extend(library.summaries());
    }
    warnings.append(&mut library.warnings);
    let assets = GpuAssets {
        scene,
        textures: library.textures,
        lightmaps,
        shadows: shadows.depths,
        noise: image([noise::SIDE, noise::SIDE, 1], TextureFormat::Rgba8Unorm, noise::CLOUDS.clone()),
        portal_pictures: scenery.portals.len().min(MOST_OPEN_PORTALS) as u32,
        ..assets
    };
    job.reach(1.0)?;
    Ok(PreparedWorld { warnings, map, assets })
}

/// Turns the list's draws into items, and gathers the meshes, materials and pipelines that those need.
fn assemble(list: DrawList, surfaces: &Surfaces) -> (ShownMap, GpuAssets) {
    let scenery = surfaces.scenery;
    let mut packer = SlabPacker::starting_at(0);
    let meshes: Vec<_> = list.meshes.into_iter().map(|geometry| (geometry.bounds, packer.add(geometry))).collect();
    let mut maker = ItemMaker { pipelines: Vec::new(), entities: DrawnEntities::of(scenery) };
    let mut materials: Vec<GpuMaterial> = Vec::new();
    let mut material_indices: BTreeMap<MaterialKey, usize> = BTreeMap::new();
    let mut items = Vec::new();
    for draw in list.draws {
        let (mesh_bounds, mesh) = meshes[draw.mesh].clone();
        if mesh.indices.is_empty() {
            continue;
        }
        let material = *material_indices.entry(draw.material).or_insert_with_key(|&key| {
            materials.push(GpuMaterial { contents: surfaces.describe(key), lightmap: key.lightmap });
            materials.len() - 1
        });
        let may_glow = materials[material].contents.may_glow;
        items.push(maker.item(draw, ItemParts { mesh, mesh_bounds, material, may_glow }));
    }
    items.sort_by_key(Item::drawing_order);
    let (world_items, sky_items) = items.into_iter().partition(|item| item.layer == Layer::World);

    let volumes = Volumes::new(maker.style(Volumes::pipeline(), Layer::World), materials.len(), packer.slabs.len());
    materials.push(GpuMaterial { contents: Volumes::material(), lightmap: None });
    let map = ShownMap {
        world_items,
        sky_items,
        entities: maker.entities,
        volumes,
        atmosphere: Atmosphere::of(scenery),
        culling: Culling::of(scenery.space.clone()),
        pools: Pools::of(surfaces),
        is_rehearsing: false,
    };
    let DrawList { instances, vertex_light, .. } = list;
    let assets =
        GpuAssets { slabs: packer.slabs, pipelines: maker.pipelines, materials, instances, vertex_light, ..default() };
    (map, assets)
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
