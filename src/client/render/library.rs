//! Loads the materials of one map, and each of their textures once. A damaged file costs only itself.

use super::material_file::{Blend, MaterialFile};
use crate::files::{Error, Result, limits};
use crate::map::Material;
use crate::source::SearchPath;
use crate::source::vmt::{Vmt, material_path};
use crate::source::vtf::Texture;
use rayon::prelude::*;
use std::collections::HashMap;

/// How a material is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    pub file: MaterialFile,
    /// Indices into the library's textures. Without the first, the grid is drawn.
    pub textures: [Option<usize>; 2],
}

pub struct Library {
    files: SearchPath,
    indices: HashMap<String, Option<usize>>,
    bytes: u64,
    pub textures: Vec<Texture>,
    pub warnings: Vec<String>,
}

impl Library {
    pub fn new(files: SearchPath) -> Self {
        Self { files, indices: HashMap::new(), bytes: 0, textures: Vec::new(), warnings: Vec::new() }
    }

    /// A surface for each of `materials`.
    pub fn surfaces(&mut self, materials: &[Material]) -> Vec<Surface> {
        let files: Vec<MaterialFile> = materials.iter().map(|material| self.material(material)).collect();
        let names = files.iter().filter(|file| file.blend != Blend::Water).flat_map(|file| &file.textures).flatten();
        self.load_textures(names.map(|name| material_path(name, "vtf")).collect());
        let index = |name: &Option<String>| *self.indices.get(&material_path(name.as_ref()?, "vtf"))?;
        files.into_iter().map(|file| Surface { textures: file.textures.each_ref().map(index), file }).collect()
    }

    /// The picture of an unlit material such as a side of the sky, uncompressed.
    pub fn picture(&mut self, material: &str) -> Option<Texture> {
        let vmt = self.or_warn(Vmt::find(material, &self.files))??;
        let [name, _] = MaterialFile::of(&vmt).textures;
        self.or_warn(self.texture(&material_path(&name?, "vtf"))).map(Texture::decompressed)
    }

    fn material(&mut self, material: &Material) -> MaterialFile {
        let found = if material.name.is_empty() { Ok(None) } else { Vmt::find(&material.name, &self.files) };
        let mut file = self.or_warn(found).flatten().map_or_else(|| stand_in(material), |vmt| MaterialFile::of(&vmt));
        for (part, render_colour) in file.colour.iter_mut().zip(material.render_colour.into_iter().flatten()) {
            *part *= f32::from(render_colour) / 255.0;
        }
        if file.colour[3] < 1.0 && file.blend == Blend::Opaque {
            file.blend = Blend::Translucent;
        }
        file
    }

    fn load_textures(&mut self, mut paths: Vec<String>) {
        // Few at a time, so that the limit is held before much more than it is in memory.
        const BATCH: usize = 4;
        paths.retain(|path| !self.indices.contains_key(path) && self.indices.insert(path.clone(), None).is_none());
        for batch in paths.chunks(BATCH) {
            let textures: Vec<_> = batch.par_iter().map(|path| self.texture(path)).collect();
            for (path, texture) in batch.iter().zip(textures) {
                let Some(texture) = self.or_warn(texture) else { continue };
                self.bytes += texture.data.len() as u64;
                self.indices.insert(path.clone(), Some(self.textures.len()));
                self.textures.push(texture);
            }
        }
    }

    fn texture(&self, path: &str) -> Result<Texture> {
        let bytes = if self.bytes < limits::TEXTURE_BYTES {
            self.files.read(path).unwrap_or_else(|| Err(Error::new("it was not found")))
        } else {
            Err(Error::new(format!("the map's textures are past the limit of {} MiB", limits::TEXTURE_BYTES >> 20)))
        };
        bytes.and_then(|bytes| Texture::parse(&bytes)).map_err(|error| error.in_file(path))
    }

    fn or_warn<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.warnings.push(format!("a file is not drawn: {}", error.in_one_line()))).ok()
    }
}

/// What to draw for a material that is not found: the grid, which one can see through if the real one allows that.
fn stand_in(material: &Material) -> MaterialFile {
    const SEE_THROUGH: f32 = 0.3;
    let name = material.name.as_str();
    let is_glass = name.starts_with("glass/") || ["fence", "grate", "ladder"].iter().any(|word| name.contains(word));
    if material.is_water {
        let [red, green, blue] = material.tint.filter(|_| name.is_empty()).unwrap_or(MaterialFile::WATER);
        MaterialFile { colour: [red, green, blue, 1.0], blend: Blend::Water, is_two_sided: true, ..Default::default() }
    } else if material.is_translucent || is_glass {
        MaterialFile { colour: [1.0, 1.0, 1.0, SEE_THROUGH], blend: Blend::Translucent, ..Default::default() }
    } else {
        MaterialFile { colour: [1.0; 4], ..Default::default() }
    }
}
