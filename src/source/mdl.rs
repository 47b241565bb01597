//! Valve's models at their finest detail and in the first frame of their first sequence: the `.mdl`, its vertices (`.vvd`) and its
//! triangles (`.vtx`).

use super::mdl_layout::{LONGEST_LIST, List, mdl, vtx, vvd};
use super::mdl_pose::first_pose;
use super::vmt::material_path;
use super::{Bytes, SearchPath};
use crate::collision::{Bounds, Vec3};
use crate::files::{Error, Result, decode_text, limits};
use bevy::math::{Affine3A, Vec2};
use std::collections::HashMap;

#[derive(Debug)]
pub struct Model {
    pub meshes: Vec<ModelMesh>,
    /// Paths under `materials/`.
    pub materials: Vec<String>,
    skins: Vec<Vec<usize>>,
    /// A file of baked light has the checksum of the model that it was made for.
    pub checksum: usize,
    /// Where the map's light is sampled for it.
    pub lighting_origin: Vec3,
}

#[derive(Debug, Default)]
pub struct ModelMesh {
    /// The place of its material in each skin.
    slot: usize,
    pub vertices: Vec<ModelVertex>,
    /// Counter-clockwise as seen from the front.
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Clone, Copy, Debug)]
pub struct ModelVertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// In shares of the texture.
    pub uv: Vec2,
    /// Where baked light has its colour: the group of strips, counted over the whole model, and the place within it.
    pub strip_group: u32,
    pub corner: u32,
}

impl Model {
    /// Nothing if there is no such model. It is refused if it has more than `most_triangles`.
    pub fn load(path: &str, files: &SearchPath, most_triangles: usize) -> Result<Option<Self>> {
        let Some(mdl) = files.read(path).transpose()? else { return Ok(None) };
        let companion = |endings: &[&str]| {
            let found =
                endings.iter().find_map(|ending| files.read(&format!("{}.{ending}", path.trim_end_matches(".mdl"))));
            found.unwrap_or_else(|| Err(Error::new(format!("its .{} file was not found", endings[0]))))
        };
        let parse = || {
            let vvd = companion(&["vvd"])?;
            let vtx = companion(&["dx90.vtx", "vtx", "dx80.vtx", "sw.vtx"])?;
            Self::parse(Bytes(&mdl), Bytes(&vvd), Bytes(&vtx), files, most_triangles)
        };
        parse().map(Some).map_err(|error| error.in_file(path))
    }

    fn parse(mdl: Bytes, vvd: Bytes, vtx: Bytes, files: &SearchPath, most_triangles: usize) -> Result<Self> {
        if !mdl.0.starts_with(b"IDST") || !(44..=49).contains(&mdl.u32(mdl::VERSION)?) {
            return Err(Error::new("it is not a model of version 44 to 49"));
        }
        let mut reader = MeshReader { bones: first_pose(mdl)?, triangles_left: most_triangles, strip_groups: 0 };
        let meshes = reader.meshes(mdl, &vertices(vvd)?, vtx)?;
        let checksum = mdl.u32(mdl::CHECKSUM)?;
        let lighting_origin = mdl.vec3(mdl::LIGHTING_ORIGIN)?;
        Ok(Self { meshes, materials: materials(mdl, files)?, skins: skins(mdl)?, checksum, lighting_origin })
    }

    pub fn skin_count(&self) -> usize {
        self.skins.len().max(1)
    }

    /// The index among `materials` of a mesh's material.
    pub fn material(&self, mesh: &ModelMesh, skin: usize) -> Option<usize> {
        let skin = self.skins.get(skin).or(self.skins.first());
        let material = skin.and_then(|skin| skin.get(mesh.slot).copied()).unwrap_or(mesh.slot);
        if material < self.materials.len() { Some(material) } else { None }
    }
}

/// The box that a model's file gives for collision.
pub(crate) fn hull(file: &[u8]) -> Result<Bounds> {
    let [low, high] = mdl::HULL.map(|at| Bytes(file).vec3(at));
    Ok(Bounds::between(low?, high?))
}

fn materials(mdl: Bytes, files: &SearchPath) -> Result<Vec<String>> {
    const MOST_FOLDERS: usize = 32;
    let folders = mdl::FOLDERS.read(mdl)?.into_iter().take(MOST_FOLDERS);
    let folders = folders.map(|offset| mdl.name(offset.u32(0)?).map(decode_text)).collect::<Result<Vec<_>>>()?;
    let mut materials = Vec::new();
    for material in mdl::MATERIALS.read(mdl)? {
        let name = decode_text(material.name(material.u32(mdl::MATERIAL_NAME)?)?);
        let mut paths = folders.iter().map(|folder| format!("{folder}/{name}"));
        let found = paths.find(|path| files.has(&material_path(path, "vmt")));
        materials.push(found.unwrap_or(name).to_lowercase());
    }
    Ok(materials)
}

fn skins(mdl: Bytes) -> Result<Vec<Vec<usize>>> {
    let slots = mdl.u32(mdl::SLOTS_IN_A_SKIN)?.min(LONGEST_LIST);
    let skin = |skin: Bytes| skin.records(0, slots, mdl::SLOT_SIZE)?.map(|material| material.u16(0)).collect();
    mdl::SKINS.sized(mdl::SLOT_SIZE * slots).read(mdl)?.into_iter().map(skin).collect()
}

/// A file with several levels of detail lists the runs of vertices in the order that the meshes count them.
fn vertices(file: Bytes<'_>) -> Result<Vec<Bytes<'_>>> {
    let count = file.u32(vvd::VERTEX_COUNT)?;
    let start = file.u32(vvd::VERTICES)?;
    let runs = file.u32(vvd::RUN_COUNT)?;
    let mut vertices: Vec<_> = file.records(start, count, vvd::VERTEX_SIZE)?.collect();
    if runs > 0 {
        vertices.clear();
        for run in file.records(file.u32(vvd::RUNS)?, runs, vvd::RUN_SIZE)? {
            let first = start + run.u32(vvd::RUN_FIRST)? * vvd::VERTEX_SIZE;
            let remaining = count - vertices.len();
            vertices.extend(file.records(first, run.u32(vvd::RUN_LENGTH)?, vvd::VERTEX_SIZE)?.take(remaining));
        }
    }
    Ok(vertices)
}

struct MeshReader {
    /// How each bone moves its vertices. Empty for a model that was compiled in its pose.
    bones: Vec<Affine3A>,
    triangles_left: usize,
    /// How many groups of strips at the finest detail have been passed.
    strip_groups: usize,
}

impl MeshReader {
    /// Each body part shows its first choice of model.
    fn meshes(&mut self, mdl: Bytes, vertices: &[Bytes], vtx: Bytes) -> Result<Vec<ModelMesh>> {
        /// What a mesh counts for at the least, so that a file of empty ones is past the limit too.
        const LEAST_TRIANGLES: usize = 64;
        let mut meshes = Vec::new();
        for (part, strip_part) in mdl::BODY_PARTS.read(mdl)?.into_iter().zip(vtx::BODY_PARTS.read(vtx)?) {
            let models = mdl::MODELS.read(part)?;
            let strip_models = vtx::MODELS.read(strip_part)?;
            let Some((&model, &strip_model)) = models.first().zip(strip_models.first()) else { continue };
            let Some(&finest) = vtx::LEVELS_OF_DETAIL.read(strip_model)?.first() else { continue };
            let model_start = model.u32(mdl::MODEL_VERTEX_BYTES)? / vvd::VERTEX_SIZE;
            for (record, strips) in mdl::MESHES.read(model)?.into_iter().zip(vtx::MESHES.read(finest)?) {
                let own = vertices.get(model_start + record.u32(mdl::MESH_FIRST_VERTEX)?..).unwrap_or_default();
                let read = |groups: List| self.mesh(&groups.read(strips)?, own);
                let mesh = if mdl.u32(mdl::VERSION)? == 49 {
                    read(vtx::LONG_STRIP_GROUPS).or_else(|_| read(vtx::STRIP_GROUPS))?
                } else {
                    read(vtx::STRIP_GROUPS)?
                };
                self.strip_groups += vtx::STRIP_GROUPS.read(strips)?.len();
                self.triangles_left = self.triangles_left.saturating_sub(mesh.triangles.len().max(LEAST_TRIANGLES));
                let slot = record.u32(mdl::MESH_SLOT)?;
                if !mesh.triangles.is_empty() {
                    meshes.push(ModelMesh { slot, ..mesh });
                }
            }
        }
        Ok(meshes)
    }

    fn mesh(&self, groups: &[Bytes], vertices: &[Bytes]) -> Result<ModelMesh> {
        let mut mesh = ModelMesh::default();
        for (strip_group, group) in (self.strip_groups as u32..).zip(groups) {
            let corners = group.slice(group.u32(vtx::CORNERS)?, group.u32(vtx::CORNER_COUNT)? * vtx::CORNER_SIZE)?;
            let count = group.u32(vtx::INDEX_COUNT)? / 3;
            let mut renumbered = HashMap::new();
            if mesh.triangles.len() + count >= self.triangles_left {
                let limit = limits::MODEL_TRIANGLES;
                return Err(Error::new(format!("the map's models are past the limit of {limit} triangles")));
            }
            for triangle in group.records(group.u32(vtx::INDICES)?, count, 3 * vtx::INDEX_SIZE)? {
                let mut corner = |number: usize| -> Result<u32> {
                    let corner = triangle.u16(number * vtx::INDEX_SIZE)?;
                    if let Some(&known) = renumbered.get(&corner) {
                        return Ok(known);
                    }
                    let record = vertices.get(corners.u16(corner * vtx::CORNER_SIZE + vtx::CORNER_VERTEX)?);
                    let vertex = self.vertex(record.copied().unwrap_or(Bytes(&[])))?;
                    mesh.vertices.push(ModelVertex { strip_group, corner: corner as u32, ..vertex });
                    Ok(*renumbered.entry(corner).or_insert(mesh.vertices.len() as u32 - 1))
                };
                // The file's triangles run clockwise.
                let triangle = [corner(0)?, corner(2)?, corner(1)?];
                mesh.triangles.push(triangle);
            }
        }
        Ok(mesh)
    }

    fn vertex(&self, record: Bytes) -> Result<ModelVertex> {
        let uv = vvd::UV.map(|at| record.f32(at).unwrap_or(0.0)).into();
        let rest_position = record.vec3(vvd::POSITION)?;
        let rest_normal = record.vec3(vvd::NORMAL).unwrap_or_default();
        let mut posed = None;
        for (weight, bone) in vvd::WEIGHTS.into_iter().zip(vvd::BONES).take(record.u8(vvd::BONE_COUNT)?.into()) {
            let Some(bone) = self.bones.get(usize::from(record.u8(bone)?)) else { continue };
            let weight = record.f32(weight)?;
            let (position, normal) = posed.get_or_insert((Vec3::ZERO, Vec3::ZERO));
            *position += bone.transform_point3(rest_position) * weight;
            *normal += bone.transform_vector3(rest_normal) * weight;
        }
        let (position, normal) = match posed {
            Some((position, normal)) if position.is_finite() => (position, normal),
            _ => (rest_position, rest_normal),
        };
        Ok(ModelVertex { position, normal: normal.normalize_or(Vec3::Z), uv, strip_group: 0, corner: 0 })
    }
}
