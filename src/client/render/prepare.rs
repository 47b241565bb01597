//! All the heavy work of drawing a map, which needs no GPU and no app.

use super::axes::{from_bevy, to_bevy};
use super::batches::{self, Piece};
use super::edges::Seams;
use super::library::{Library, Surface};
use super::lightmaps::{self, Slot};
use super::material::{Family, Layer, Light, MaterialUniform, Opacity, PipelineKey, Scene};
use super::material_file::Blend;
use super::props::{self, PropMesh};
use super::shadows::Shadows;
use super::sky;
use crate::map::{Face, Material, Progress, Scenery, Vertex};
use crate::settings::Preferences;
use crate::source::SearchPath;
use crate::source::vtf::Texture;
use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Triangles in one mesh: few enough to cull, and many enough that a map needs few draws.
const REGION_TRIANGLES: usize = 4096;
/// See-through meshes are sorted by their middles, which only works for small ones.
const SEE_THROUGH_TRIANGLES: usize = 32;

pub struct PreparedWorld {
    /// Damaged or missing files, worded for the user.
    pub warnings: Vec<String>,
    pub(super) scene: Scene,
    pub(super) textures: Vec<Texture>,
    pub(super) lightmaps: Vec<Image>,
    pub(super) shadows: Image,
    pub(super) noise: Image,
    pub(super) sky_box: Option<Image>,
    pub(super) material_keys: BTreeMap<MaterialKey, (MaterialUniform, [Option<usize>; 2])>,
    pub(super) batches: Vec<Batch>,
}

/// What tells one GPU material from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MaterialKey {
    pub pipeline: PipelineKey,
    /// The map's material. All that are drawn as the plain grid share one key, and have none.
    material: Option<usize>,
    pub lightmap: Option<usize>,
}

pub(super) struct Batch {
    pub mesh: Mesh,
    pub bounds: Aabb,
    pub key: MaterialKey,
    /// Each place where it is drawn, with the index of the map's entity that moves it.
    pub places: Vec<(Transform, Option<u32>)>,
}

/// Works out all that is drawn of a map. It may take seconds, so call it off the main thread.
pub fn prepare(scenery: &Scenery, preferences: &Preferences, progress: &Progress) -> PreparedWorld {
    let mut library =
        Library::new(if preferences.mat_textures { scenery.files.clone() } else { SearchPath::default() });
    let sky_box = sky::sky_box(&scenery.sky, &mut library);
    let models = props::load_models(scenery, &mut library.warnings);
    let mut materials = scenery.materials.clone();
    let prop_meshes = props::meshes(&models, &mut materials);
    progress.reach(0.2);
    let surfaces = library.surfaces(&materials);
    progress.reach(0.5);
    let (lightmaps, slots) = lightmaps::pack(scenery);
    let batcher = Batcher {
        scenery,
        materials: &materials,
        surfaces: &surfaces,
        textures: &library.textures,
        has_sky_box: sky_box.is_some(),
        has_shadows: preferences.mat_sun_shadows && lightmaps.is_empty(),
    };
    let (shadows, mut batches) = rayon::join(|| batcher.shadows(), || batcher.face_batches(&slots));
    batches.par_extend(prop_meshes.into_par_iter().filter_map(|mesh| batcher.prop_batch(mesh)));
    batches.push(batcher.sky_dome());
    let material_keys = batches.iter().map(|batch| (batch.key, batcher.uniform(batch.key))).collect();
    let mut scene = Scene::of(&scenery.theme);
    (scene.shadow_from_world, scene.shadow_texel) = (shadows.shadow_from_world, shadows.texel);
    progress.reach(1.0);
    let (Library { warnings, textures, .. }, noise) = (library, sky::noise());
    PreparedWorld {
        warnings,
        scene,
        textures,
        lightmaps,
        shadows: shadows.depths,
        noise,
        sky_box,
        material_keys,
        batches,
    }
}

struct Batcher<'a> {
    scenery: &'a Scenery,
    materials: &'a [Material],
    /// One for each material.
    surfaces: &'a [Surface],
    textures: &'a [Texture],
    has_sky_box: bool,
    has_shadows: bool,
}

impl Batcher<'_> {
    fn shadows(&self) -> Shadows {
        let casts = |face: &&Face| {
            let (material, surface) = (&self.materials[face.material as usize], &self.surfaces[face.material as usize]);
            let is_opaque = surface.file.blend == Blend::Opaque && !material.is_sky() && !material.glows;
            self.has_shadows && is_opaque && face.entity.is_none() && !face.in_sky_3d
        };
        Shadows::cast(
            &self.scenery.faces.iter().filter(casts).collect::<Vec<_>>(),
            self.scenery.theme.sun_direction.into(),
        )
    }

    fn face_batches(&self, slots: &[Option<Slot>]) -> Vec<Batch> {
        let mut groups: BTreeMap<(MaterialKey, Option<u32>), Vec<Piece>> = BTreeMap::new();
        for (face, &slot) in self.scenery.faces.iter().zip(slots) {
            let Some(key) = self.key(face.material as usize, slot, face.in_sky_3d) else { continue };
            let texture = self.surfaces[face.material as usize].textures[0].map(|index| &self.textures[index]);
            let texel_scale = texture.map_or(Vec2::ONE, |texture| texture.size.map(|side| 1.0 / side as f32).into());
            let piece = Piece { face, material: &self.materials[face.material as usize], slot, texel_scale };
            groups.entry((key, face.entity)).or_default().push(piece);
        }
        let gridded =
            groups.iter().filter(|((key, _), _)| key.pipeline.family == Family::Grid && key.lightmap.is_none());
        let seams = Seams::of(gridded.flat_map(|(_, pieces)| pieces).map(|piece| piece.face));
        let regions: Vec<_> = (groups.iter_mut())
            .flat_map(|(key, pieces)| {
                let most = if key.0.pipeline.is_see_through() { SEE_THROUGH_TRIANGLES } else { REGION_TRIANGLES };
                batches::regions(pieces, most).into_iter().map(move |region| (*key, region))
            })
            .collect();
        (regions.into_par_iter())
            .map(|((key, entity), region)| {
                let (mesh, bounds) = batches::mesh(region, &seams);
                Batch { mesh, bounds, key, places: vec![self.place(Transform::IDENTITY, entity, key)] }
            })
            .collect()
    }

    fn prop_batch(&self, PropMesh { mesh, material, in_sky_3d, places }: PropMesh) -> Option<Batch> {
        let face = &props::face_of(mesh);
        let key = self.key(material, None, in_sky_3d)?;
        let piece = Piece { face, material: &self.materials[material], slot: None, texel_scale: Vec2::ONE };
        let (mesh, bounds) = batches::mesh(&[piece], &Seams::default());
        let places = places.into_iter().map(|(transform, entity)| self.place(transform, entity, key)).collect();
        Some(Batch { mesh, bounds, key, places })
    }

    /// What is in the 3D sky is enlarged, and stands still.
    fn place(&self, transform: Transform, entity: Option<u32>, key: MaterialKey) -> (Transform, Option<u32>) {
        let Some(sky_3d) = self.scenery.sky_3d.filter(|_| key.pipeline.layer == Layer::Sky3d) else {
            return (transform, entity);
        };
        let centred = Transform::from_translation(-to_bevy(sky_3d.origin)) * transform;
        (Transform::from_scale(Vec3::splat(sky_3d.scale)) * centred, None)
    }

    /// Nothing for what is not drawn.
    fn key(&self, index: usize, slot: Option<Slot>, in_sky_3d: bool) -> Option<MaterialKey> {
        let (material, Surface { file, textures }) = (&self.materials[index], &self.surfaces[index]);
        let layer = match self.scenery.sky_3d {
            None => Layer::Only,
            Some(_) if in_sky_3d => Layer::Sky3d,
            Some(_) => Layer::BeforeSky3d,
        };
        if material.is_sky() {
            let pipeline = PipelineKey { family: Family::SkyFace, layer, has_sky_box: self.has_sky_box, ..default() };
            return (!in_sky_3d).then_some(MaterialKey { pipeline, material: None, lightmap: None });
        }
        let (family, opacity) = (family(file.blend, *textures), opacity(file.blend, textures[0].is_some()));
        let light = match slot {
            _ if file.is_unlit || family == Family::Water => Light::Unlit,
            Some(_) => Light::Baked,
            None if self.has_shadows && !in_sky_3d => Light::SunAndShadows,
            None => Light::Sun,
        };
        let is_plain_grid = (family, opacity, file.colour) == (Family::Grid, Opacity::Opaque, [1.0; 4]);
        (!file.is_hidden).then_some(MaterialKey {
            pipeline: PipelineKey {
                family,
                opacity,
                light,
                layer,
                is_two_sided: file.is_two_sided,
                has_sky_box: false,
            },
            material: (!is_plain_grid).then_some(index),
            lightmap: slot.filter(|_| light == Light::Baked).map(|slot| slot.page),
        })
    }

    fn uniform(&self, key: MaterialKey) -> (MaterialUniform, [Option<usize>; 2]) {
        let sky_3d = self.scenery.sky_3d.filter(|_| key.pipeline.layer == Layer::Sky3d);
        let fog = sky_3d.map_or(self.scenery.fog, |sky_3d| sky_3d.fog);
        let Some(Surface { file, textures }) = key.material.map(|index| &self.surfaces[index]) else {
            return (MaterialUniform::new([1.0; 4], 0.0, fog), [None; 2]);
        };
        let cutoff = if let Blend::Cutout(cutoff) = file.blend { cutoff } else { 0.0 };
        (MaterialUniform::new(file.colour, cutoff, fog), *textures)
    }

    /// One triangle that covers the screen. The shader takes its corners as they are.
    fn sky_dome(&self) -> Batch {
        let corner = |[x, y]: [f32; 2]| Vertex { position: from_bevy(Vec3::new(x, y, 0.0)), ..default() };
        let vertices = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(corner).into();
        let face = Face { vertices, triangles: vec![[0, 1, 2]], ..default() };
        let piece = Piece { face: &face, material: &Material::default(), slot: None, texel_scale: Vec2::ONE };
        let pipeline = PipelineKey { family: Family::SkyDome, has_sky_box: self.has_sky_box, ..default() };
        Batch {
            mesh: batches::mesh(&[piece], &Seams::default()).0,
            bounds: Aabb { center: Vec3A::ZERO, half_extents: Vec3A::splat(1.0e7) },
            key: MaterialKey { pipeline, material: None, lightmap: None },
            places: vec![(Transform::IDENTITY, None)],
        }
    }
}

fn family(blend: Blend, textures: [Option<usize>; 2]) -> Family {
    match textures {
        _ if blend == Blend::Water => Family::Water,
        [Some(_), Some(_)] => Family::TwoTextures,
        [Some(_), None] => Family::Texture,
        [None, _] => Family::Grid,
    }
}

fn opacity(blend: Blend, has_texture: bool) -> Opacity {
    match blend {
        Blend::Opaque => Opacity::Opaque,
        Blend::Cutout(_) if has_texture => Opacity::Cutout,
        Blend::Cutout(_) | Blend::Translucent | Blend::Water => Opacity::Translucent,
        Blend::Additive => Opacity::Additive,
    }
}
