//! Loads the materials of one map, and each of their textures once. A damaged file costs only itself.

use super::material::Family;
use super::material_file::{MaterialFile, NEAREST_CUBEMAP, Textures};
use super::patterns::Pattern;
use super::{proxies, stand_ins};
use crate::files::{Error, Result, limits};
use crate::map::Material;
use crate::source::SearchPath;
use crate::source::vmt::{Vmt, material_path};
use crate::source::vtf::{Layers, Texture};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How a material is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// Its family is the grid's if it names a base texture that could not be loaded.
    pub file: MaterialFile,
    /// Indices into the library's textures.
    pub textures: Textures<Option<usize>>,
    /// What stands in for its texture, if not the grid.
    pub pattern: Option<Pattern>,
}

impl Surface {
    pub fn reflects_nearest_cubemap(&self) -> bool {
        self.file.textures.cubemap.as_deref() == Some(NEAREST_CUBEMAP)
    }
}

/// How a texture's file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Usage {
    pub layers: Layers,
    /// Whether its bytes are colours in sRGB, and not plain numbers.
    pub is_colour: bool,
}

impl Usage {
    pub const CUBEMAP: Self = Self { layers: Layers::CubeFaces, is_colour: true };
    pub const NUMBERS: Self = Self { layers: Layers::First, is_colour: false };
    const COLOURS: Self = Self { layers: Layers::First, is_colour: true };

    fn with_frames(self, has_frames: bool) -> Self {
        Self { layers: if has_frames { Layers::Frames } else { self.layers }, ..self }
    }
}

type Request = (String, Usage);

#[derive(Default)]
pub struct Library {
    files: SearchPath,
    /// Whether a cubemap's HDR file is taken where there is one.
    pub prefers_hdr: bool,
    indices: HashMap<Request, Option<usize>>,
    bytes: u64,
    /// Textures other than base ones that were not found. Without the game most maps lack many.
    missing: BTreeSet<String>,
    proxies_not_run: BTreeSet<String>,
    pub textures: Vec<(Texture, Usage)>,
    pub warnings: Vec<String>,
}

impl Library {
    pub fn new(files: SearchPath) -> Self {
        Self { files, ..Self::default() }
    }

    /// A surface for each of `materials`.
    pub fn surfaces(&mut self, materials: &[Material]) -> Vec<Surface> {
        let files: Vec<MaterialFile> = materials.iter().map(|material| self.material(material)).collect();
        let requests: Vec<[Option<Request>; 7]> = files.iter().map(|file| self.requests(file)).collect();
        self.load(requests.iter().flatten().flatten().cloned().collect());
        let surface = |((mut file, requests), material): ((MaterialFile, [Option<Request>; 7]), &Material)| {
            let [base, second, bump, detail, envmap_mask, mask, cubemap] = requests.map(|it| self.indices[&it?]);
            if file.textures.base.is_some() && base.is_none() {
                file.family = Family::Grid;
            }
            let pattern = stand_ins::pattern_for(material, &file.surface_property);
            Surface { file, textures: Textures { base, second, bump, detail, envmap_mask, mask, cubemap }, pattern }
        };
        files.into_iter().zip(requests).zip(materials).map(surface).collect()
    }

    /// The index of a cubemap's texture.
    pub fn cubemap(&mut self, name: &str) -> Option<usize> {
        let request = self.optional(self.cubemap_path(name), Usage::CUBEMAP)?;
        self.load(vec![request.clone()]);
        self.indices[&request]
    }

    /// The picture of an unlit material such as a side of the sky, uncompressed.
    pub fn picture(&mut self, material: &str) -> Option<Texture> {
        let vmt = self.or_warn(Vmt::find(material, &self.files))??;
        let path = material_path(&MaterialFile::of(&vmt).textures.base?, "vtf");
        self.or_warn(self.texture(&(path, Usage::COLOURS))).map(Texture::decompressed)
    }

    /// Adds a texture that was made and not loaded.
    pub fn add(&mut self, texture: Texture, usage: Usage) -> usize {
        self.bytes += texture.data.len() as u64;
        self.textures.push((texture, usage));
        self.textures.len() - 1
    }

    /// One warning for each kind of thing that materials had to do without.
    pub fn summaries(&self) -> impl Iterator<Item = String> {
        const NAMED: usize = 4;
        let kinds = [
            ("materials are drawn without textures that are not found", &self.missing),
            ("these proxies of materials are not run", &self.proxies_not_run),
        ];
        kinds.into_iter().filter(|(_, names)| !names.is_empty()).map(|(what, names)| {
            let some: Vec<&str> = names.iter().take(NAMED).map(String::as_str).collect();
            let more = if names.len() > NAMED { format!(" and {} more", names.len() - NAMED) } else { String::new() };
            format!("{what}: {}{more}", some.join(", "))
        })
    }

    fn material(&mut self, material: &Material) -> MaterialFile {
        let found = if material.name.is_empty() { Ok(None) } else { Vmt::find(&material.name, &self.files) };
        let Some(vmt) = self.or_warn(found).flatten() else { return stand_ins::file_for(material) };
        self.proxies_not_run.extend(proxies::not_run(&vmt).map(str::to_owned));
        MaterialFile::of(&vmt)
    }

    /// In the order of the fields of `Textures`.
    fn requests(&mut self, file: &MaterialFile) -> [Option<Request>; 7] {
        /// The one way of blending a detail texture that takes it as colours.
        const ADDED_DETAIL: u32 = 1;
        let Textures { base, second, bump, detail, envmap_mask, mask, cubemap } = &file.textures;
        // A render target holds a camera's picture, and has no file.
        let path =
            |name: &Option<String>| Some(material_path(name.as_ref().filter(|it| !it.starts_with("_rt_"))?, "vtf"));
        let cubemap = cubemap.as_ref().filter(|name| *name != NEAREST_CUBEMAP).map(|name| self.cubemap_path(name));
        let mut optional = |path: Option<String>, usage| self.optional(path?, usage);
        [
            path(base).map(|path| (path, Usage::COLOURS.with_frames(file.has_frames))),
            optional(path(second), Usage::COLOURS),
            optional(path(bump), Usage::NUMBERS.with_frames(file.uniform.frame_rates.y > 0.0)),
            optional(path(detail), Usage { is_colour: file.uniform.detail_mode == ADDED_DETAIL, ..Usage::NUMBERS }),
            optional(path(envmap_mask), Usage::NUMBERS),
            optional(path(mask), Usage::NUMBERS),
            optional(cubemap, Usage::CUBEMAP),
        ]
    }

    fn optional(&mut self, path: String, usage: Usage) -> Option<Request> {
        if self.files.has(&path) {
            return Some((path, usage));
        }
        self.missing.insert(path);
        None
    }

    fn cubemap_path(&self, name: &str) -> String {
        let [plain, hdr] = ["vtf", "hdr.vtf"].map(|extension| material_path(name, extension));
        if self.files.has(&hdr) && (self.prefers_hdr || !self.files.has(&plain)) { hdr } else { plain }
    }

    fn load(&mut self, mut requests: Vec<Request>) {
        requests.retain(|request| {
            !self.indices.contains_key(request) && self.indices.insert(request.clone(), None).is_none()
        });
        // They are begun in order, and none once the limit is reached, so little more than it is ever in memory.
        let (bytes, mut textures) = (AtomicU64::new(self.bytes), vec![None; requests.len()]);
        let begun = requests.iter().zip(&mut textures).take_while(|_| bytes.load(Relaxed) < limits::TEXTURE_BYTES);
        begun.par_bridge().for_each(|(request, slot)| {
            let texture = slot.insert(self.texture(request));
            bytes.fetch_add(texture.as_ref().map_or(0, |texture| texture.data.len() as u64), Relaxed);
        });
        for (request, texture) in requests.into_iter().zip(textures) {
            let texture = texture.filter(|_| self.bytes < limits::TEXTURE_BYTES);
            let texture = texture.unwrap_or_else(|| self.texture(&request));
            if texture.as_ref().is_ok_and(|texture| texture.layers == limits::TEXTURE_FRAMES) {
                let (path, limit) = (&request.0, limits::TEXTURE_FRAMES);
                self.warnings.push(format!("{path} shows no more frames than the limit of {limit}"));
            }
            let index = self.or_warn(texture).map(|texture| self.add(texture, request.1));
            self.indices.insert(request, index);
        }
    }

    fn texture(&self, (path, usage): &Request) -> Result<Texture> {
        let bytes = if self.bytes < limits::TEXTURE_BYTES {
            self.files.read(path).unwrap_or_else(|| Err(Error::new("it was not found")))
        } else {
            Err(Error::new(format!("the map's textures are past the limit of {} MiB", limits::TEXTURE_BYTES >> 20)))
        };
        bytes.and_then(|bytes| Texture::parse_layers(&bytes, usage.layers)).map_err(|error| error.in_file(path))
    }

    fn or_warn<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.warnings.push(format!("a file is not drawn: {}", error.in_one_line()))).ok()
    }
}
