//! All the heavy work of drawing a map, which needs no GPU and no app.

use super::axes::{from_bevy, to_bevy};
use super::batches::{self, Piece};
use super::edges::Seams;
use super::lightmaps::{self, Slot};
use super::material::{Layer, Light, Opacity, Paint, Scene, Style, Subject};
use super::props::{self, PropMesh};
use super::shadows::Shadows;
use super::sky;
use crate::content::{Blend, Library, Surface, Texture};
use crate::map::{Face, Material, Progress, Scenery, Vertex};
use crate::settings::Preferences;
use crate::source::SearchPath;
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
    pub(super) coats: BTreeMap<Coat, (Paint, [Option<usize>; 2])>,
    pub(super) batches: Vec<Batch>,
}

/// What tells one GPU material from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Coat {
    pub style: Style,
    /// The map's material. All that are drawn as the plain grid share one coat, and have none.
    material: Option<usize>,
    pub lightmap: Option<usize>,
}

pub(super) struct Batch {
    pub mesh: Mesh,
    pub bounds: Aabb,
    pub coat: Coat,
    /// Each place where it is drawn, with the index of the map's entity that moves it.
    pub places: Vec<(Transform, Option<u32>)>,
}

/// Works out all that is drawn of a map. It may take seconds, so call it off the main thread.
pub fn prepare(look: &Scenery, preferences: &Preferences, progress: &Progress) -> PreparedWorld {
    let mut library = Library::new(if preferences.mat_textures { look.files.clone() } else { SearchPath::default() });
    let sky_box = sky::sky_box(&look.sky, &mut library);
    let models = props::load_models(look, &mut library.warnings);
    let mut materials = look.materials.clone();
    let prop_meshes = props::meshes(&models, &mut materials);
    progress.reach(0.2);
    let surfaces = library.surfaces(&materials);
    progress.reach(0.5);
    let (lightmaps, slots) = lightmaps::pack(look);
    let painter = Painter {
        look,
        materials: &materials,
        surfaces: &surfaces,
        textures: &library.textures,
        has_sky_box: sky_box.is_some(),
        has_shadows: preferences.mat_sun_shadows && lightmaps.is_empty(),
    };
    let (shadows, mut batches) = rayon::join(|| painter.shadows(), || painter.face_batches(&slots));
    batches.par_extend(prop_meshes.into_par_iter().filter_map(|mesh| painter.prop_batch(mesh)));
    batches.push(painter.sky_dome());
    let coats = batches.iter().map(|batch| (batch.coat, painter.paint(batch.coat))).collect();
    let mut scene = Scene::of(&look.theme);
    (scene.shadow_from_world, scene.shadow_texel) = (shadows.shadow_from_world, shadows.texel);
    progress.reach(1.0);
    let (Library { warnings, textures, .. }, noise) = (library, sky::noise());
    PreparedWorld { warnings, scene, textures, lightmaps, shadows: shadows.depths, noise, sky_box, coats, batches }
}

struct Painter<'a> {
    look: &'a Scenery,
    materials: &'a [Material],
    /// One for each material.
    surfaces: &'a [Surface],
    textures: &'a [Texture],
    has_sky_box: bool,
    has_shadows: bool,
}

impl Painter<'_> {
    fn shadows(&self) -> Shadows {
        let casts = |face: &&Face| {
            let (material, surface) = (&self.materials[face.material as usize], &self.surfaces[face.material as usize]);
            let is_opaque = surface.file.blend == Blend::Opaque && !material.is_sky() && !material.glows;
            self.has_shadows && is_opaque && face.entity.is_none() && !face.in_backdrop
        };
        Shadows::cast(&self.look.faces.iter().filter(casts).collect::<Vec<_>>(), self.look.theme.sun_direction.into())
    }

    fn face_batches(&self, slots: &[Option<Slot>]) -> Vec<Batch> {
        let mut groups: BTreeMap<(Coat, Option<u32>), Vec<Piece>> = BTreeMap::new();
        for (face, &slot) in self.look.faces.iter().zip(slots) {
            let Some(coat) = self.coat(face.material as usize, slot, face.in_backdrop) else { continue };
            let texture = self.surfaces[face.material as usize].textures[0].map(|index| &self.textures[index]);
            let texel_scale = texture.map_or(Vec2::ONE, |texture| texture.size.map(|side| 1.0 / side as f32).into());
            let piece = Piece { face, material: &self.materials[face.material as usize], slot, texel_scale };
            groups.entry((coat, face.entity)).or_default().push(piece);
        }
        let gridded =
            groups.iter().filter(|((coat, _), _)| coat.style.subject == Subject::Grid && coat.lightmap.is_none());
        let seams = Seams::of(gridded.flat_map(|(_, pieces)| pieces).map(|piece| piece.face));
        let regions: Vec<_> = (groups.iter_mut())
            .flat_map(|(key, pieces)| {
                let most = if key.0.style.is_see_through() { SEE_THROUGH_TRIANGLES } else { REGION_TRIANGLES };
                batches::regions(pieces, most).into_iter().map(move |region| (*key, region))
            })
            .collect();
        (regions.into_par_iter())
            .map(|((coat, entity), region)| {
                let (mesh, bounds) = batches::mesh(region, &seams);
                Batch { mesh, bounds, coat, places: vec![self.place(Transform::IDENTITY, entity, coat)] }
            })
            .collect()
    }

    fn prop_batch(&self, PropMesh { face, material, in_backdrop, places }: PropMesh) -> Option<Batch> {
        let coat = self.coat(material, None, in_backdrop)?;
        let piece = Piece { face, material: &self.materials[material], slot: None, texel_scale: Vec2::ONE };
        let (mesh, bounds) = batches::mesh(&[piece], &Seams::default());
        let places = places.into_iter().map(|(transform, entity)| self.place(transform, entity, coat)).collect();
        Some(Batch { mesh, bounds, coat, places })
    }

    /// What is in the 3D sky is enlarged, and stands still.
    fn place(&self, transform: Transform, entity: Option<u32>, coat: Coat) -> (Transform, Option<u32>) {
        let Some(backdrop) = self.look.backdrop.filter(|_| coat.style.layer == Layer::Backdrop) else {
            return (transform, entity);
        };
        let centred = Transform::from_translation(-to_bevy(backdrop.origin)) * transform;
        (Transform::from_scale(Vec3::splat(backdrop.scale)) * centred, None)
    }

    /// Nothing for what is not drawn.
    fn coat(&self, index: usize, slot: Option<Slot>, in_backdrop: bool) -> Option<Coat> {
        let (material, Surface { file, textures }) = (&self.materials[index], &self.surfaces[index]);
        let layer = match self.look.backdrop {
            None => Layer::Only,
            Some(_) if in_backdrop => Layer::Backdrop,
            Some(_) => Layer::BeforeBackdrop,
        };
        if material.is_sky() {
            let style = Style { subject: Subject::SkyFace, layer, has_sky_box: self.has_sky_box, ..default() };
            return (!in_backdrop).then_some(Coat { style, material: None, lightmap: None });
        }
        let (subject, opacity) = (subject(file.blend, *textures), opacity(file.blend, textures[0].is_some()));
        let light = match slot {
            _ if file.is_unlit || subject == Subject::Water => Light::Unlit,
            Some(_) => Light::Baked,
            None if self.has_shadows && !in_backdrop => Light::SunAndShadows,
            None => Light::Sun,
        };
        let is_plain_grid = (subject, opacity, file.colour) == (Subject::Grid, Opacity::Opaque, [1.0; 4]);
        (!file.is_hidden).then_some(Coat {
            style: Style { subject, opacity, light, layer, is_two_sided: file.is_two_sided, has_sky_box: false },
            material: (!is_plain_grid).then_some(index),
            lightmap: slot.filter(|_| light == Light::Baked).map(|slot| slot.page),
        })
    }

    fn paint(&self, coat: Coat) -> (Paint, [Option<usize>; 2]) {
        let backdrop = self.look.backdrop.filter(|_| coat.style.layer == Layer::Backdrop);
        let fog = backdrop.map_or(self.look.fog, |backdrop| backdrop.fog);
        let Some(Surface { file, textures }) = coat.material.map(|index| &self.surfaces[index]) else {
            return (Paint::new([1.0; 4], 0.0, fog), [None; 2]);
        };
        let cutoff = if let Blend::Cutout(cutoff) = file.blend { cutoff } else { 0.0 };
        (Paint::new(file.colour, cutoff, fog), *textures)
    }

    /// One triangle that covers the screen. The shader takes its corners as they are.
    fn sky_dome(&self) -> Batch {
        let corner = |[x, y]: [f32; 2]| Vertex { position: from_bevy(Vec3::new(x, y, 0.0)), ..default() };
        let vertices = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(corner).into();
        let face = Face { vertices, triangles: vec![[0, 1, 2]], ..default() };
        let piece = Piece { face: &face, material: &Material::default(), slot: None, texel_scale: Vec2::ONE };
        let style = Style { subject: Subject::SkyDome, has_sky_box: self.has_sky_box, ..default() };
        Batch {
            mesh: batches::mesh(&[piece], &Seams::default()).0,
            bounds: Aabb { center: Vec3A::ZERO, half_extents: Vec3A::splat(1.0e7) },
            coat: Coat { style, material: None, lightmap: None },
            places: vec![(Transform::IDENTITY, None)],
        }
    }
}

fn subject(blend: Blend, textures: [Option<usize>; 2]) -> Subject {
    match textures {
        _ if blend == Blend::Water => Subject::Water,
        [Some(_), Some(_)] => Subject::TwoTextures,
        [Some(_), None] => Subject::Texture,
        [None, _] => Subject::Grid,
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
