//! Loads the models of a map's props, each once, and says where each is drawn.

use super::axes::pose_transform;
use crate::files::limits;
use crate::map::{Face, Material, Prop, Scenery, Vertex};
use crate::source::mdl::{Model, ModelMesh, ModelVertex};
use bevy::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// One mesh of a model in one material, and the props that show it so.
pub struct PropMesh<'a> {
    pub mesh: &'a ModelMesh,
    pub material: usize,
    pub in_sky_3d: bool,
    pub places: Vec<(Transform, Option<u32>)>,
}

/// Each model that was found, with its props.
pub fn load_models<'a>(scenery: &'a Scenery, warnings: &mut Vec<String>) -> Vec<(Model, Vec<&'a Prop>)> {
    let mut users: BTreeMap<&str, Vec<&Prop>> = BTreeMap::new();
    scenery.props.iter().for_each(|prop| users.entry(&prop.model).or_default().push(prop));
    let (mut models, mut meshes, mut triangles_left) = (Vec::new(), 0, limits::MODEL_TRIANGLES);
    for (path, props) in users {
        match Model::load(path, &scenery.files, triangles_left) {
            Ok(Some(model)) if meshes + model.meshes.len() * props.len() > limits::PROP_MESHES => {
                warnings.push(format!(
                    "{path} is not drawn: the props are past the limit of {} meshes",
                    limits::PROP_MESHES
                ));
            }
            Ok(Some(model)) => {
                meshes += model.meshes.len() * props.len();
                triangles_left -= model.meshes.iter().map(|mesh| mesh.triangles.len()).sum::<usize>();
                models.push((model, props));
            }
            Ok(None) => {}
            Err(error) => warnings.push(format!("a model is not drawn: {}", error.in_one_line())),
        }
    }
    models
}

/// The models' materials are added to `materials`.
pub fn meshes<'a>(models: &'a [(Model, Vec<&Prop>)], materials: &mut Vec<Material>) -> Vec<PropMesh<'a>> {
    let (mut meshes, mut indices) = (Vec::new(), HashMap::new());
    for (model, props) in models {
        for mesh in &model.meshes {
            let mut variants: BTreeMap<(usize, bool), Vec<_>> = BTreeMap::new();
            for prop in props {
                let Some(material) = model.material(mesh, prop.skin) else { continue };
                let transform = pose_transform(&prop.pose).with_scale(Vec3::splat(prop.scale));
                variants.entry((material, prop.in_sky_3d)).or_default().push((transform, prop.entity));
            }
            for ((material, in_sky_3d), places) in variants {
                let material = *indices.entry(&model.materials[material]).or_insert_with_key(|&name| {
                    materials.push(Material { name: name.clone(), ..default() });
                    materials.len() - 1
                });
                meshes.push(PropMesh { mesh, material, in_sky_3d, places });
            }
        }
    }
    meshes
}

/// Its texels are shares of the texture.
pub fn face_of(mesh: &ModelMesh) -> Face {
    let vertex = |&ModelVertex { position, normal, uv }| Vertex { position, normal, texel: uv, ..default() };
    Face { vertices: mesh.vertices.iter().map(vertex).collect(), triangles: mesh.triangles.clone(), ..default() }
}
