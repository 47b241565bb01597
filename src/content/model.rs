//! Valve's models at their finest detail and in their rest pose: the `.mdl`, its vertices (`.vvd`) and its
//! triangles (`.vtx`).

use crate::files::{Error, Result, decode_text, limits};
use crate::map::{Face, Vertex};
use crate::source::Bytes;
use crate::source::SearchPath;
use crate::source::vmt::material_path;
use bevy::math::Vec2;
use std::collections::HashMap;

const VERTEX_SIZE: usize = 48;
/// More of any list than the model compiler allows: parts, meshes, materials, skins or folders.
const LONGEST_LIST: usize = 1024;

#[derive(Debug)]
pub struct Model {
    /// A face's material is a place in a skin, and its texels are shares of the texture.
    pub meshes: Vec<Face>,
    /// Paths under `materials/`.
    pub materials: Vec<String>,
    skins: Vec<Vec<usize>>,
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
            let (vvd, vtx) = (companion(&["vvd"])?, companion(&["dx90.vtx", "vtx", "dx80.vtx", "sw.vtx"])?);
            let mdl = Bytes(&mdl);
            if !mdl.0.starts_with(b"IDST") || !(44..=49).contains(&mdl.u32(4)?) {
                return Err(Error::new("it is not a model of version 44 to 49"));
            }
            let meshes = meshes(mdl, &vertices(Bytes(&vvd))?, Bytes(&vtx), most_triangles)?;
            Ok(Some(Self { meshes, materials: materials(mdl, files)?, skins: skins(mdl)? }))
        };
        parse().map_err(|error| error.in_file(path))
    }

    /// The index among `materials` of a mesh's material.
    pub fn material(&self, mesh: &Face, skin: usize) -> Option<usize> {
        let place = mesh.material as usize;
        let skin = self.skins.get(skin).or(self.skins.first());
        Some(skin.and_then(|skin| skin.get(place).copied()).unwrap_or(place)).filter(|&it| it < self.materials.len())
    }
}

/// A list that a record gives as a count and an offset from itself. Each item runs on to the end of the file,
/// because its own lists are found from it.
fn list(record: Bytes<'_>, count_at: usize, offset_at: usize, size: usize) -> Result<Vec<Bytes<'_>>> {
    let (count, offset) = (record.u32(count_at)?, record.u32(offset_at)?);
    if count > LONGEST_LIST {
        return Err(Error::new(format!("it is damaged: one of its lists has {count} items")));
    }
    (0..count).map(|index| record.from(offset + index * size)).collect()
}

fn materials(mdl: Bytes, files: &SearchPath) -> Result<Vec<String>> {
    const MOST_FOLDERS: usize = 32;
    let folders = list(mdl, 212, 216, 4)?.into_iter().take(MOST_FOLDERS);
    let folders = folders.map(|offset| mdl.name(offset.u32(0)?).map(decode_text)).collect::<Result<Vec<_>>>()?;
    (list(mdl, 204, 208, 64)?.into_iter())
        .map(|texture| {
            let name = decode_text(texture.name(texture.u32(0)?)?);
            let mut paths = folders.iter().map(|folder| format!("{folder}/{name}"));
            Ok(paths.find(|path| files.has(&material_path(path, "vmt"))).unwrap_or(name).to_lowercase())
        })
        .collect()
}

fn skins(mdl: Bytes) -> Result<Vec<Vec<usize>>> {
    let places = mdl.u32(220)?.min(LONGEST_LIST);
    let skin = |skin: Bytes| skin.records(0, places, 2)?.map(|material| material.u16(0)).collect();
    list(mdl, 224, 228, 2 * places)?.into_iter().map(skin).collect()
}

/// A file with several levels of detail lists the runs of vertices in the order that the meshes count them.
fn vertices(vvd: Bytes<'_>) -> Result<Vec<Bytes<'_>>> {
    let (count, start) = (vvd.u32(16)?, vvd.u32(56)?);
    let mut vertices: Vec<_> = vvd.records(start, count, VERTEX_SIZE)?.collect();
    if vvd.u32(48)? > 0 {
        vertices.clear();
        for run in vvd.records(vvd.u32(52)?, vvd.u32(48)?, 12)? {
            let room = count - vertices.len();
            vertices.extend(vvd.records(start + run.u32(4)? * VERTEX_SIZE, run.u32(8)?, VERTEX_SIZE)?.take(room));
        }
    }
    Ok(vertices)
}

/// Each body part shows its first choice of model.
fn meshes(mdl: Bytes, vertices: &[Bytes], vtx: Bytes, mut triangles_left: usize) -> Result<Vec<Face>> {
    let mut faces = Vec::new();
    for (part, strip_part) in list(mdl, 232, 236, 16)?.into_iter().zip(list(vtx, 28, 32, 8)?) {
        let (models, strip_models) = (list(part, 4, 12, 148)?, list(strip_part, 0, 4, 8)?);
        let Some((&model, &strip_model)) = models.first().zip(strip_models.first()) else { continue };
        let Some(&finest) = list(strip_model, 0, 4, 12)?.first() else { continue };
        for (mesh, strip_mesh) in list(model, 72, 76, 116)?.into_iter().zip(list(finest, 0, 4, 9)?) {
            let own = vertices.get(model.u32(84)? / VERTEX_SIZE + mesh.u32(12)?..).unwrap_or_default();
            let read = |group_size| mesh_face(strip_mesh, group_size, own, triangles_left);
            // Some compilers of version 49 add two fields to each group of strips, and do not say so.
            let face = if mdl.u32(4)? == 49 { read(33).or_else(|_| read(25))? } else { read(25)? };
            triangles_left = triangles_left.saturating_sub(face.triangles.len().max(LONGEST_LIST / 16));
            faces.extend((!face.triangles.is_empty()).then_some(Face { material: mesh.u32(0)? as u32, ..face }));
        }
    }
    Ok(faces)
}

fn mesh_face(mesh: Bytes, group_size: usize, vertices: &[Bytes], triangles_left: usize) -> Result<Face> {
    let (mut face, mut renumbered) = (Face::default(), HashMap::new());
    for group in list(mesh, 0, 4, group_size)? {
        let (corners, count) = (group.slice(group.u32(4)?, group.u32(0)? * 9)?, group.u32(8)? / 3);
        if face.triangles.len() + count >= triangles_left {
            return Err(Error::new(format!(
                "the map's models are past the limit of {} triangles",
                limits::MODEL_TRIANGLES
            )));
        }
        for triangle in group.records(group.u32(12)?, count, 6)? {
            let mut corner = |at: usize| -> Result<u32> {
                let index = corners.u16(triangle.u16(at)? * 9 + 4)?;
                if let Some(&known) = renumbered.get(&index) {
                    return Ok(known);
                }
                face.vertices.push(vertex(vertices.get(index).copied().unwrap_or(Bytes(&[])))?);
                Ok(*renumbered.entry(index).or_insert(face.vertices.len() as u32 - 1))
            };
            // The file's triangles run clockwise.
            let triangle = [corner(0)?, corner(4)?, corner(2)?];
            face.triangles.push(triangle);
        }
    }
    Ok(face)
}

fn vertex(record: Bytes) -> Result<Vertex> {
    let texel = Vec2::new(record.f32(40).unwrap_or(0.0), record.f32(44).unwrap_or(0.0));
    let normal = record.vec3(28).unwrap_or_default().normalize_or(bevy::math::Vec3::Z);
    Ok(Vertex { position: record.vec3(16)?, normal, texel, ..Vertex::default() })
}
