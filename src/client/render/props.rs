//! Loads the models of a map's props, each once, and says where each is drawn.

use super::axes::pose_transform;
use super::batches::{self, Piece};
use super::draw_list::{Draw, DrawList, Skin};
use super::edges::Seams;
use super::material::Light;
use super::patterns::Pattern;
use super::prop_light::{self, BakedLight, Lamps};
use super::ramps;
use super::surfaces::{Layer, Surfaces};
use super::uniforms::InstanceData;
use crate::collision::Bounds;
use crate::files::{Error, limits};
use crate::map::scenery::{AmbientCube, Face, Material, Prop, Scenery, Vertex};
use crate::source::mdl::{Model, ModelMesh, ModelVertex};
use bevy::prelude::*;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// Props are lit so many at a time, so that little baked light waits in memory and the limit on it is held.
const PROPS_AT_ONCE: usize = 256;

/// A model, and the props that use it.
pub struct UsedModel<'a> {
    model: Model,
    props: Vec<&'a Prop>,
    /// The index of each of its materials among the map's.
    materials: Vec<usize>,
    /// The index of a see-through material for those of its props that lack their collision, if there are any.
    see_through: Option<usize>,
}

impl UsedModel<'_> {
    /// The index among the map's materials of the one that a prop's mesh has in a skin.
    fn material(&self, prop: &Prop, mesh: &ModelMesh, skin: usize) -> Option<usize> {
        let own = self.materials[self.model.material(mesh, skin)?];
        match self.see_through {
            Some(see_through) if prop.lacks_collision => Some(see_through),
            _ => Some(own),
        }
    }
}

/// Each model that was found. The models' materials are added to `materials`.
pub fn load_models<'a>(
    scenery: &'a Scenery,
    materials: &mut Vec<Material>,
    warnings: &mut Vec<String>,
) -> Vec<UsedModel<'a>> {
    let mut props_by_model: BTreeMap<&str, Vec<&Prop>> = BTreeMap::new();
    for prop in &scenery.props {
        props_by_model.entry(&prop.model).or_default().push(prop);
    }
    let mut models = Vec::new();
    let mut material_indices = HashMap::new();
    let mut meshes_left = limits::PROP_MESHES;
    let mut triangles_left = limits::MODEL_TRIANGLES;
    for (path, props) in props_by_model {
        let model = match Model::load(path, &scenery.files, triangles_left) {
            Ok(Some(model)) => model,
            Ok(None) => continue,
            Err(error) => {
                warnings.push(format!("a model is not drawn: {}", error.in_one_line()));
                continue;
            }
        };
        let copies: usize = props.iter().map(|prop| skins(prop, &model).len()).sum();
        let meshes = model.meshes.len() * copies;
        if meshes > meshes_left {
            let limit = limits::PROP_MESHES;
            warnings.push(format!("{path} is not drawn: the props are past the limit of {limit} meshes"));
            continue;
        }
        meshes_left -= meshes;
        triangles_left -= model.meshes.iter().map(|mesh| mesh.triangles.len()).sum::<usize>();

        let own_materials = add_materials(&model, materials, &mut material_indices);
        let mut see_through = None;
        if props.iter().any(|prop| prop.lacks_collision) {
            see_through = Some(materials.len());
            materials.push(Material { is_translucent: true, ..default() });
        }
        models.push(UsedModel { model, props, materials: own_materials, see_through });
    }
    models
}

/// The index in `materials` of each of a model's materials. Those that are not yet in `indices` are added to both.
fn add_materials(model: &Model, materials: &mut Vec<Material>, indices: &mut HashMap<String, usize>) -> Vec<usize> {
    let mut own = Vec::new();
    for name in &model.materials {
        let index = indices.entry(name.clone()).or_insert_with(|| {
            materials.push(Material { name: name.clone(), ..default() });
            materials.len() - 1
        });
        own.push(*index);
    }
    own
}

/// The skins that a prop may show. An entity can be given any of its model's, and a static prop keeps its own.
fn skins(prop: &Prop, model: &Model) -> std::ops::Range<usize> {
    if prop.entity.is_some() { 0..model.skin_count() } else { prop.skin..prop.skin.saturating_add(1) }
}

/// Where in the map a prop is, and how it is lit.
struct Surroundings {
    clusters: Option<Vec<u32>>,
    baked: Option<BakedLight>,
    /// Only for a prop without baked light.
    ambient: Option<AmbientCube>,
    /// Why its baked light could not be read.
    error: Option<Error>,
}

/// Adds the draws of all the props that use a model.
pub fn add(list: &mut DrawList, used: &UsedModel, surfaces: &Surfaces, lamps: &Lamps, warnings: &mut Vec<String>) {
    const PAST_LIMIT: &str = "the baked light of some props is left out";
    let vertices = used.model.meshes.iter().flat_map(|mesh| &mesh.vertices);
    let model_bounds = Bounds::around(vertices.map(|vertex| vertex.position));
    let vertex_count: usize = used.model.meshes.iter().map(|mesh| mesh.vertices.len()).sum();
    let mut placer = Placer { used, surfaces, lamps, model_bounds, meshes: HashMap::new() };
    for props in used.props.chunks(PROPS_AT_ONCE) {
        let light_fits = list.vertex_light.len() + vertex_count * props.len() <= limits::LIT_PROP_VERTICES;
        let has_warned = warnings.last().is_some_and(|last| last.starts_with(PAST_LIMIT));
        if !light_fits && !has_warned {
            warnings.push(format!("{PAST_LIMIT}: it is past the limit of {} vertices", limits::LIT_PROP_VERTICES));
        }
        let surveyed: Vec<Surroundings> = props.par_iter().map(|prop| placer.survey(prop, light_fits)).collect();
        for (prop, surroundings) in props.iter().zip(surveyed) {
            if let Some(error) = &surroundings.error {
                warnings.push(format!("a prop's baked light is left out: {}", error.in_one_line()));
            }
            for mesh_index in 0..used.model.meshes.len() {
                placer.add_draws(list, prop, mesh_index, &surroundings);
            }
        }
    }
}

/// Places the props of one model.
struct Placer<'a> {
    used: &'a UsedModel<'a>,
    surfaces: &'a Surfaces<'a>,
    lamps: &'a Lamps<'a>,
    model_bounds: Bounds,
    /// The index in the draw list of each of the model's meshes, in each stand-in's pattern. Only the pattern makes the
    /// vertices of one skin differ from another's.
    meshes: HashMap<(usize, Option<Pattern>), usize>,
}

impl Placer<'_> {
    fn survey(&self, prop: &Prop, reads_baked_light: bool) -> Surroundings {
        let model = &self.used.model;
        let scenery = self.surfaces.scenery;
        let to_world = |point: Vec3| prop.pose.apply(point * prop.scale);
        let bounds = Bounds::around(self.model_bounds.corners().map(to_world));
        let clusters = scenery.space.clusters_in(bounds);
        let mut surroundings = Surroundings { clusters, baked: None, ambient: None, error: None };
        if reads_baked_light {
            match prop_light::baked(prop, model, scenery) {
                Ok(baked) => surroundings.baked = baked,
                Err(error) => surroundings.error = Some(error),
            }
        }
        if surroundings.baked.is_none() {
            let origin = prop.lighting_origin.unwrap_or(to_world(model.lighting_origin));
            surroundings.ambient = self.lamps.ambient_cube(origin, bounds);
        }
        surroundings
    }

    /// Adds one of a prop's meshes, with a draw for each of its skins and layers.
    fn add_draws(&mut self, list: &mut DrawList, prop: &Prop, mesh_index: usize, surroundings: &Surroundings) {
        let used = self.used;
        let surfaces = self.surfaces;
        let data = add_light(list, mesh_index, surroundings);
        let light = if matches!(data, InstanceData::None) { None } else { Some(Light::Prop) };
        let instance = list.add_instance(prop.tint, &data);
        let transform = pose_transform(&prop.pose).with_scale(Vec3::splat(prop.scale));
        for skin_number in skins(prop, &used.model) {
            let Some(material) = used.material(prop, &used.model.meshes[mesh_index], skin_number) else { continue };
            // Only an entity can change its skin.
            let skin = Skin { number: skin_number, count: used.model.skin_count() };
            let skin = if prop.entity.is_some() { Some(skin) } else { None };
            for &layer in surfaces.layers(prop.in_sky_3d) {
                let Some(key) = surfaces.material_key(material, light, layer, prop.pose.shift) else { continue };
                let mesh = self.mesh_for(list, mesh_index, material);
                let clusters = if layer == Layer::World { surroundings.clusters.clone() } else { None };
                let entity = prop.entity;
                list.draws.push(Draw { mesh, material: key, instance, transform, entity, clusters, skin, ..default() });
            }
        }
    }

    /// The index in the draw list of one of the model's meshes, which is added on first use.
    fn mesh_for(&mut self, list: &mut DrawList, mesh_index: usize, material: usize) -> usize {
        let pattern = self.surfaces.surfaces[material].pattern;
        *self.meshes.entry((mesh_index, pattern)).or_insert_with(|| {
            let face = face_of(&self.used.model.meshes[mesh_index]);
            let may_be_ramp = self.used.props.iter().any(|prop| ramps::is_ramp_model(&prop.model));
            let piece = Piece { pattern, may_be_ramp, ..Piece::plain(&face, &self.surfaces.materials[material]) };
            list.add_mesh(batches::geometry(&[piece], &Seams::default()))
        })
    }
}

/// What lights one of a prop's meshes. Its baked colours, if it has any, are added to the list.
fn add_light(list: &mut DrawList, mesh_index: usize, surroundings: &Surroundings) -> InstanceData {
    let Some(baked) = &surroundings.baked else {
        return surroundings.ambient.map_or(InstanceData::None, InstanceData::AmbientCube);
    };
    let first_colour = list.vertex_light.len();
    list.vertex_light.extend(&baked[mesh_index]);
    InstanceData::VertexLight(first_colour)
}

/// A model's mesh as a face, whose texels are shares of the texture.
fn face_of(mesh: &ModelMesh) -> Face {
    let vertex = |&ModelVertex { position, normal, uv, .. }| Vertex { position, normal, texel: uv, ..default() };
    Face { vertices: mesh.vertices.iter().map(vertex).collect(), triangles: mesh.triangles.clone(), ..default() }
}
