//! Puts a prepared map in the app, in place of the one before.

use super::axes::to_bevy;
use super::camera::{SKY_LAYER, sky_camera};
use super::culling::{Cullable, Culling};
use super::draw_list::{Draw, DrawList};
use super::drawn_map::ShownAtmosphere;
use super::entities::{BeamEnds, EntityLooks, MapEntity, OwnMaterial, shader_appearance};
use super::images::{self, GpuAbilities};
use super::library::Usage;
use super::material::{Family, WorldMaterial};
use super::prepare::{MaterialAssets, PreparedWorld};
use super::surfaces::{Layer, MaterialContents, MaterialKey};
use super::uniforms::FrameUniform;
use super::uploads::Uploads;
use super::volumes::{ShownVolumes, Volume};
use crate::collision::EntityId;
use crate::map::Appearance;
use crate::map::scenery::Sky3d;
use crate::source::vtf::Texture;
use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use bevy::render::storage::ShaderBuffer;
use std::collections::{BTreeMap, HashMap};

/// On each root entity of the map being shown.
#[derive(Component)]
struct Shown;

/// On each mesh of the map: how many triangles it has.
#[derive(Component, Clone, Copy)]
pub struct TriangleCount(pub usize);

impl PreparedWorld {
    /// From a system, call it as `commands.queue(move |world: &mut World| prepared.show(world))`.
    pub fn show(self, world: &mut World) {
        let Self { mut list, assets, atmosphere, space, appearances, texture_toggles, .. } = self;
        despawn_shown_map(world);
        let mut blank = add_buffers(world, &mut list, &appearances, atmosphere.sky_3d.is_some());
        let materials = add_materials(world, assets, &mut blank);
        let sky_root = atmosphere.sky_3d.map(|sky| spawn_sky_root(world, sky));
        let mut spawner = Spawner {
            world,
            appearances,
            sky_root,
            texture_toggles: texture_toggles.into_iter().collect(),
            parents: default(),
        };
        spawner.spawn_all(list, &materials);
        world.insert_resource(ShownAtmosphere { atmosphere, buffer: blank.frame.clone() });
        world.insert_resource(EntityLooks { buffer: blank.appearances.clone(), ..default() });
        world.insert_resource(ShownVolumes::none(blank));
        world.insert_resource(Culling::of(space));
    }
}

fn despawn_shown_map(world: &mut World) {
    let mut roots = world.query_filtered::<Entity, Or<(With<Shown>, With<Volume>)>>();
    let roots: Vec<Entity> = roots.iter(world).collect();
    for root in roots {
        world.despawn(root);
    }
}

/// Adds the buffers that all of the map's materials share. Gives a blank material that has only those.
fn add_buffers(world: &mut World, list: &mut DrawList, appearances: &[Appearance], has_sky_3d: bool) -> WorldMaterial {
    let frame_bytes = vec![0; FrameUniform::min_size().get() as usize];
    // Entry 0 is for the world.
    let starts = std::iter::once(Appearance::default()).chain(appearances.iter().copied());
    let appearance_bytes = starts.flat_map(|start| shader_appearance(start, 0)).collect();
    let instances = std::mem::take(&mut list.instances);
    let vertex_light_bytes = std::mem::take(&mut list.vertex_light).into_flattened();
    WorldMaterial {
        follows_sky_openings: has_sky_3d,
        frame: world.add_asset(buffer_of(frame_bytes)),
        appearances: world.add_asset(buffer_of(appearance_bytes)),
        instances: world.add_asset(gpu_only(instances.into())),
        vertex_light: world.add_asset(gpu_only(buffer_of(vertex_light_bytes))),
        ..default()
    }
}

fn buffer_of(bytes: Vec<u8>) -> ShaderBuffer {
    ShaderBuffer { data: Some(bytes), ..default() }
}

/// Lets a buffer that never changes leave main memory once it is on the GPU.
fn gpu_only(buffer: ShaderBuffer) -> ShaderBuffer {
    ShaderBuffer { asset_usage: RenderAssetUsages::RENDER_WORLD, ..buffer }
}

type Materials = BTreeMap<MaterialKey, Handle<WorldMaterial>>;

/// Adds the map's materials, each made from `blank`. First puts in `blank` the uniform and images that they all share.
fn add_materials(world: &mut World, assets: MaterialAssets, blank: &mut WorldMaterial) -> Materials {
    let textures = queue_uploads(world, assets.textures);
    let lightmaps: Vec<Handle<Image>> = assets.lightmaps.into_iter().map(|page| world.add_asset(page)).collect();
    blank.scene = assets.scene;
    blank.shadows = world.add_asset(assets.shadows);
    blank.noise = world.add_asset(assets.noise);

    let handle_of = |index: Option<usize>| index.map(|index| textures[index].clone());
    let mut materials = Materials::new();
    for (key, MaterialContents { uniform, textures: indices }) in assets.materials {
        let in_world = key.layer == Layer::World;
        let material = WorldMaterial {
            pipeline: key.pipeline,
            follows_sky_openings: blank.follows_sky_openings && in_world,
            refracts: matches!(key.pipeline.family, Family::Water | Family::Refract) && in_world,
            order: key.order,
            uniform,
            base: handle_of(indices.base),
            second: handle_of(indices.second),
            bump: handle_of(indices.bump),
            detail: handle_of(indices.detail),
            envmap_mask: handle_of(indices.envmap_mask),
            mask: handle_of(indices.mask),
            cubemap: handle_of(indices.cubemap),
            lightmap: key.lightmap.map(|page| lightmaps[page].clone()),
            ..blank.clone()
        };
        materials.insert(key, world.add_asset(material));
    }
    materials
}

/// Leaves the textures to be uploaded over the next frames, and gives the handles that they will have.
fn queue_uploads(world: &mut World, textures: Vec<(Texture, Usage)>) -> Vec<Handle<Image>> {
    let gpu = GpuAbilities::of(world);
    let mut handles = Vec::new();
    let mut waiting = Vec::new();
    for (texture, usage) in textures {
        let handle = world.resource::<Assets<Image>>().reserve_handle();
        handles.push(handle.clone());
        waiting.push((handle, images::from_texture(texture, usage, gpu)));
    }
    world.insert_resource(Uploads { waiting });
    handles
}

/// Spawns the 3D sky's camera, and the parent of its meshes, which enlarges them about the world's origin.
fn spawn_sky_root(world: &mut World, sky: Sky3d) -> Entity {
    world.spawn((sky_camera(), Shown));
    let enlarged = Transform::from_translation(-to_bevy(sky.origin) * sky.scale).with_scale(Vec3::splat(sky.scale));
    world.spawn((enlarged, Visibility::Visible, Shown)).id()
}

/// A mesh that has been added to the app's assets.
struct AddedMesh {
    handle: Handle<Mesh>,
    bounds: Aabb,
    triangles: usize,
}

/// Spawns an entity for each draw.
struct Spawner<'a> {
    world: &'a mut World,
    appearances: Vec<Appearance>,
    sky_root: Option<Entity>,
    texture_toggles: HashMap<EntityId, EntityId>,
    /// The `MapEntity` that has been spawned for each of the map's entities, in each layer.
    parents: BTreeMap<(EntityId, Layer), Entity>,
}

impl Spawner<'_> {
    fn spawn_all(&mut self, list: DrawList, materials: &Materials) {
        let mut meshes = Vec::new();
        for geometry in list.meshes {
            let handle = self.world.add_asset(geometry.mesh);
            meshes.push(AddedMesh { handle, bounds: geometry.bounds, triangles: geometry.triangles });
        }
        for draw in list.draws {
            let mesh = &meshes[draw.mesh];
            let material = &materials[&draw.material];
            self.spawn(draw, mesh, material);
        }
    }

    fn spawn(&mut self, draw: Draw, mesh: &AddedMesh, material: &Handle<WorldMaterial>) {
        let layer = draw.material.layer;
        let parent = match draw.entity {
            Some(entity) => Some(self.parent_for(entity, layer)),
            None => self.root_of(layer),
        };
        let mut spawned = self.world.spawn((
            Mesh3d(mesh.handle.clone()),
            MeshMaterial3d(material.clone()),
            MeshTag(draw.instance),
            TriangleCount(mesh.triangles),
            draw.transform,
            draw.bounds.unwrap_or(mesh.bounds),
            NoAutoAabb,
        ));
        attach(&mut spawned, parent);
        if layer == Layer::Sky3d {
            spawned.insert(SKY_LAYER);
        }
        if draw.entity.is_some() || draw.clusters.is_some() {
            spawned.insert(Cullable { clusters: draw.clusters, skin: draw.skin, entity_skin: 0 });
        }
        if let Some(owner) = draw.entity {
            spawned.insert(OwnMaterial(material.clone()));
            if let Some(ends) = draw.beam_ends {
                spawned.insert(BeamEnds { owner, ends });
            }
        }
    }

    /// The parent of all that is in a layer. The world's has none.
    fn root_of(&self, layer: Layer) -> Option<Entity> {
        match layer {
            Layer::World => None,
            Layer::Sky3d => self.sky_root,
        }
    }

    /// The `MapEntity` for one of the map's entities in a layer, which is spawned on first use.
    fn parent_for(&mut self, entity: EntityId, layer: Layer) -> Entity {
        if let Some(&parent) = self.parents.get(&(entity, layer)) {
            return parent;
        }
        let root = self.root_of(layer);
        let start = self.appearances[entity.index()];
        let texture_toggle = self.texture_toggles.get(&entity).copied();
        let mut spawned = self.world.spawn(MapEntity::new(entity, start, texture_toggle));
        attach(&mut spawned, root);
        let parent = spawned.id();
        self.parents.insert((entity, layer), parent);
        parent
    }
}

/// Puts an entity under `parent`, or else marks it as a root. Either way it is despawned with the map.
fn attach(entity: &mut EntityWorldMut, parent: Option<Entity>) {
    if let Some(parent) = parent {
        entity.insert(ChildOf(parent));
    } else {
        entity.insert(Shown);
    }
}
