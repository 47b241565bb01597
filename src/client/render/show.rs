//! Puts a prepared map in the app, in place of the one before.

use super::axes::to_bevy;
use super::camera::{SKY_LAYER, sky_camera};
use super::culling::{Cullable, Culling};
use super::draw_list::{Draw, DrawList};
use super::drawn_map::ShownAtmosphere;
use super::entities::{BeamEnds, EntityLooks, MapEntity, OwnMaterial, shader_appearance};
use super::images::{self, GpuAbilities};
use super::material::{Family, WorldMaterial};
use super::prepare::{Pictures, PreparedWorld};
use super::surfaces::{Layer, MaterialKey};
use super::uniforms::FrameUniform;
use super::uploads::Uploads;
use super::volumes::{ShownVolumes, Volume};
use crate::map::Appearance;
use crate::map::scenery::Sky3d;
use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use bevy::render::storage::ShaderBuffer;
use std::collections::{BTreeMap, HashMap};

/// On each root entity of the map being shown.
#[derive(Component)]
struct Shown;

/// On each mesh of the map: how many it has.
#[derive(Component, Clone, Copy)]
pub struct Triangles(pub usize);

impl PreparedWorld {
    /// From a system, call it as `commands.queue(move |world: &mut World| prepared.show(world))`.
    pub fn show(self, world: &mut World) {
        let Self { mut list, pictures, atmosphere, space, appearances, texture_toggles, sounds, .. } = self;
        for old in world.query_filtered::<Entity, Or<(With<Shown>, With<Volume>)>>().iter(world).collect::<Vec<_>>() {
            world.despawn(old);
        }
        let blank = add_buffers(world, &mut list, &appearances, atmosphere.sky_3d.is_some());
        let (blank, materials) = add_materials(world, pictures, blank);
        let sky_root = atmosphere.sky_3d.map(|sky| spawn_sky_root(world, sky));
        let mut spawner = Spawner {
            world,
            appearances,
            sky_root,
            toggles: texture_toggles.into_iter().collect(),
            parents: default(),
        };
        spawner.spawn_all(list, &materials);
        world.insert_resource(ShownAtmosphere { atmosphere, buffer: blank.frame.clone() });
        world.insert_resource(EntityLooks { buffer: blank.appearances.clone(), ..default() });
        world.insert_resource(ShownVolumes::none(blank));
        world.insert_resource(Culling::of(space));
        sounds.replace_in(world);
    }
}

/// A material that has only the buffers.
fn add_buffers(world: &mut World, list: &mut DrawList, appearances: &[Appearance], has_sky_3d: bool) -> WorldMaterial {
    let fixed = |buffer: ShaderBuffer| ShaderBuffer { asset_usage: RenderAssetUsages::RENDER_WORLD, ..buffer };
    let of_bytes = |bytes: Vec<u8>| ShaderBuffer { data: Some(bytes), ..default() };
    let records = [Appearance::default()].into_iter().chain(appearances.iter().copied());
    WorldMaterial {
        follows_sky_openings: has_sky_3d,
        frame: world.add_asset(of_bytes(vec![0; FrameUniform::min_size().get() as usize])),
        appearances: world.add_asset(of_bytes(records.flat_map(|start| shader_appearance(start, 0)).collect())),
        instances: world.add_asset(fixed(std::mem::take(&mut list.instances).into())),
        vertex_light: world.add_asset(fixed(of_bytes(std::mem::take(&mut list.vertex_light).into_flattened()))),
        ..default()
    }
}

type Materials = BTreeMap<MaterialKey, Handle<WorldMaterial>>;

/// Also gives `blank` with all that the materials share.
fn add_materials(world: &mut World, pictures: Pictures, blank: WorldMaterial) -> (WorldMaterial, Materials) {
    let gpu = GpuAbilities::of(world);
    let textures = pictures.textures.into_iter().map(|(texture, usage)| images::from_texture(texture, usage, gpu));
    let uploads = Uploads(textures.map(|image| (world.resource::<Assets<Image>>().reserve_handle(), image)).collect());
    let textures: Vec<_> = uploads.0.iter().map(|(handle, _)| handle.clone()).collect();
    world.insert_resource(uploads);
    let mut add = |image: Image| world.add_asset(image);
    let lightmaps: Vec<_> = pictures.lightmaps.into_iter().map(&mut add).collect();
    let blank =
        WorldMaterial { scene: pictures.scene, shadows: add(pictures.shadows), noise: add(pictures.noise), ..blank };
    let texture = |index: Option<usize>| index.map(|index| textures[index].clone());
    let materials = pictures.materials.into_iter().map(|(key, (uniform, own))| {
        let in_world = key.layer == Layer::World;
        let material = WorldMaterial {
            pipeline: key.pipeline,
            follows_sky_openings: blank.follows_sky_openings && in_world,
            refracts: matches!(key.pipeline.family, Family::Water | Family::Refract) && in_world,
            order: key.order,
            uniform,
            base: texture(own.base),
            second: texture(own.second),
            bump: texture(own.bump),
            detail: texture(own.detail),
            envmap_mask: texture(own.envmap_mask),
            mask: texture(own.mask),
            cubemap: texture(own.cubemap),
            lightmap: key.lightmap.map(|page| lightmaps[page].clone()),
            ..blank.clone()
        };
        (key, world.add_asset(material))
    });
    let materials = materials.collect();
    (blank, materials)
}

/// The parent of the 3D sky, which enlarges it about the world's origin.
fn spawn_sky_root(world: &mut World, sky: Sky3d) -> Entity {
    world.spawn((sky_camera(), Shown));
    let enlarged = Transform::from_translation(-to_bevy(sky.origin) * sky.scale).with_scale(Vec3::splat(sky.scale));
    world.spawn((enlarged, Visibility::Visible, Shown)).id()
}

struct Spawner<'a> {
    world: &'a mut World,
    appearances: Vec<Appearance>,
    sky_root: Option<Entity>,
    toggles: HashMap<u32, u32>,
    parents: BTreeMap<(u32, Layer), Entity>,
}

impl Spawner<'_> {
    fn spawn_all(&mut self, list: DrawList, materials: &Materials) {
        let meshes: Vec<_> = (list.meshes.into_iter())
            .map(|geometry| {
                (Mesh3d(self.world.add_asset(geometry.mesh)), geometry.bounds, Triangles(geometry.triangles))
            })
            .collect();
        for Draw { mesh, material, instance, transform, bounds, entity, clusters, skin, beam_ends } in list.draws {
            let (layer, material, (mesh, own_bounds, triangles)) =
                (material.layer, &materials[&material], meshes[mesh].clone());
            let parent = entity.map(|entity| self.parent_for(entity, layer)).or(self.root_of(layer));
            let drawn = (mesh, MeshMaterial3d(material.clone()), MeshTag(instance), triangles);
            let mut spawned = self.world.spawn((drawn, transform, bounds.unwrap_or(own_bounds), NoAutoAabb));
            match parent {
                Some(parent) => spawned.insert(ChildOf(parent)),
                None => spawned.insert(Shown),
            };
            if layer == Layer::Sky3d {
                spawned.insert(SKY_LAYER);
            }
            if entity.is_some() || clusters.is_some() {
                spawned.insert(Cullable { clusters, skin, entity_skin: 0 });
            }
            if entity.is_some() {
                spawned.insert(OwnMaterial(material.clone()));
            }
            if let Some((owner, ends)) = entity.zip(beam_ends) {
                spawned.insert(BeamEnds { owner, ends });
            }
        }
    }

    fn root_of(&self, layer: Layer) -> Option<Entity> {
        self.sky_root.filter(|_| layer == Layer::Sky3d)
    }

    fn parent_for(&mut self, entity: u32, layer: Layer) -> Entity {
        let root = self.root_of(layer);
        *self.parents.entry((entity, layer)).or_insert_with(|| {
            let start = self.appearances[entity as usize];
            let mut parent = self.world.spawn(MapEntity::new(entity, start, self.toggles.get(&entity).copied()));
            match root {
                Some(root) => parent.insert(ChildOf(root)).id(),
                None => parent.insert(Shown).id(),
            }
        })
    }
}
