//! Loads the models of a map's props, each once, and says where each is drawn.

use super::axes::pose_transform;
use super::batches::{self, Piece};
use super::draw_list::{Draw, DrawList, Skin};
use super::edges::Seams;
use super::material::Light;
use super::prop_light::{self, Lamps};
use super::surfaces::{Layer, Surfaces};
use super::uniforms::InstanceData;
use crate::collision::Bounds;
use crate::files::{Result, limits};
use crate::map::scenery::{AmbientCube, Face, Material, Prop, Scenery, Vertex};
use crate::source::mdl::{Model, ModelMesh, ModelVertex};
use bevy::prelude::*;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

pub struct UsedModel<'a> {
    model: Model,
    props: Vec<&'a Prop>,
    /// The index of each of its materials among the map's.
    materials: Vec<usize>,
    /// That of the material for props that lack their collision, if it has such props.
    see_through: Option<usize>,
}

/// Each model that was found. The models' materials are added to `materials`.
pub fn load_models<'a>(
    scenery: &'a Scenery,
    materials: &mut Vec<Material>,
    warnings: &mut Vec<String>,
) -> Vec<UsedModel<'a>> {
    let mut users: BTreeMap<&str, Vec<&Prop>> = BTreeMap::new();
    scenery.props.iter().for_each(|prop| users.entry(&prop.model).or_default().push(prop));
    let (mut models, mut indices) = (Vec::new(), HashMap::new());
    let (mut meshes, mut triangles_left) = (0, limits::MODEL_TRIANGLES);
    for (path, props) in users {
        let loaded = Model::load(path, &scenery.files, triangles_left);
        let loaded = loaded.map_err(|error| warnings.push(format!("a model is not drawn: {}", error.in_one_line())));
        let Ok(Some(model)) = loaded else { continue };
        let more = model.meshes.len() * props.iter().map(|prop| skins(prop, &model).len()).sum::<usize>();
        if meshes + more > limits::PROP_MESHES {
            let limit = limits::PROP_MESHES;
            warnings.push(format!("{path} is not drawn: the props are past the limit of {limit} meshes"));
            continue;
        }
        meshes += more;
        triangles_left -= model.meshes.iter().map(|mesh| mesh.triangles.len()).sum::<usize>();
        let mut index_of = |name: &String| {
            *indices.entry(name.clone()).or_insert_with(|| {
                materials.push(Material { name: name.clone(), ..default() });
                materials.len() - 1
            })
        };
        let own_materials = model.materials.iter().map(&mut index_of).collect();
        let see_through = props.iter().any(|prop| prop.lacks_collision).then(|| {
            materials.push(Material { is_translucent: true, ..default() });
            materials.len() - 1
        });
        models.push(UsedModel { model, props, materials: own_materials, see_through });
    }
    models
}

/// An entity can be given any of its model's skins.
fn skins(prop: &Prop, model: &Model) -> std::ops::Range<usize> {
    if prop.entity.is_some() { 0..model.skin_count() } else { prop.skin..prop.skin.saturating_add(1) }
}

struct Surroundings {
    clusters: Option<Vec<u32>>,
    baked: Result<Option<Vec<Vec<[u8; 4]>>>>,
    ambient: Option<AmbientCube>,
}

pub fn add(list: &mut DrawList, used: &UsedModel, surfaces: &Surfaces, lamps: &Lamps, warnings: &mut Vec<String>) {
    /// So that little baked light waits in memory, and the limit on it is held.
    const PROPS_AT_ONCE: usize = 256;
    const NO_ROOM: &str = "the baked light of some props is left out";
    let (model, scenery) = (&used.model, surfaces.scenery);
    let own_bounds = Bounds::around(model.meshes.iter().flat_map(|mesh| &mesh.vertices).map(|vertex| vertex.position));
    let vertex_count = model.meshes.iter().map(|mesh| mesh.vertices.len()).sum::<usize>();
    let mut meshes = HashMap::new();
    for props in used.props.chunks(PROPS_AT_ONCE) {
        let has_room = list.vertex_light.len() + vertex_count * props.len() <= limits::LIT_PROP_VERTICES;
        if !has_room && !warnings.last().is_some_and(|last| last.starts_with(NO_ROOM)) {
            warnings.push(format!("{NO_ROOM}: it is past the limit of {} vertices", limits::LIT_PROP_VERTICES));
        }
        let survey = |prop: &&Prop| {
            let place = |point: Vec3| prop.pose.apply(point * prop.scale);
            let bounds = Bounds::around(own_bounds.corners().map(place));
            let baked = if has_room { prop_light::baked(prop, model, scenery) } else { Ok(None) };
            let origin = prop.lighting_origin.unwrap_or(place(model.lighting_origin));
            let ambient = (!matches!(baked, Ok(Some(_)))).then(|| lamps.ambient_cube(origin, bounds)).flatten();
            Surroundings { clusters: scenery.space.clusters_in(bounds), baked, ambient }
        };
        for (prop, Surroundings { clusters, baked, ambient }) in
            props.iter().zip(props.par_iter().map(survey).collect::<Vec<_>>())
        {
            let baked = baked.unwrap_or_else(|error| {
                warnings.push(format!("a prop's baked light is left out: {}", error.in_one_line()));
                None
            });
            let light = (baked.is_some() || ambient.is_some()).then_some(Light::Prop);
            for (index, mesh) in model.meshes.iter().enumerate() {
                let data = match &baked {
                    Some(colours) => {
                        list.vertex_light.extend(&colours[index]);
                        InstanceData::VertexLight(list.vertex_light.len() - colours[index].len())
                    }
                    None => ambient.map_or(InstanceData::None, InstanceData::AmbientCube),
                };
                let placed = Draw {
                    instance: list.add_instance(prop.tint, prop.entity, &data),
                    transform: pose_transform(&prop.pose).with_scale(Vec3::splat(prop.scale)),
                    entity: prop.entity,
                    ..default()
                };
                for (skin, &layer) in skins(prop, model)
                    .flat_map(|skin| surfaces.layers(prop.in_sky_3d).iter().map(move |layer| (skin, layer)))
                {
                    let Some(material) = model.material(mesh, skin).map(|own| used.materials[own]) else { continue };
                    let material = match used.see_through {
                        Some(see_through) if prop.lacks_collision => see_through,
                        _ => material,
                    };
                    let Some(key) = surfaces.key(material, light, layer, prop.pose.shift) else { continue };
                    // Only a stand-in's pattern makes the vertices of one skin differ from another's.
                    let pattern = surfaces.surfaces[material].pattern;
                    let mesh = *meshes.entry((index, pattern)).or_insert_with(|| {
                        let face = face_of(mesh);
                        let piece = Piece { pattern, ..Piece::plain(&face, &surfaces.materials[material]) };
                        list.add_mesh(batches::geometry(&[piece], &Seams::default()))
                    });
                    let skin = prop.entity.map(|_| Skin { number: skin, of: model.skin_count() });
                    let clusters = clusters.clone().filter(|_| layer == Layer::World);
                    list.draws.push(Draw { mesh, material: key, clusters, skin, ..placed.clone() });
                }
            }
        }
    }
}

/// Its texels are shares of the texture.
fn face_of(mesh: &ModelMesh) -> Face {
    let vertex = |&ModelVertex { position, normal, uv, .. }| Vertex { position, normal, texel: uv, ..default() };
    Face { vertices: mesh.vertices.iter().map(vertex).collect(), triangles: mesh.triangles.clone(), ..default() }
}
