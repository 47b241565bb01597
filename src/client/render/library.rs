//! Loads the materials of one map, and each of their textures once. A damaged file is left out with a warning.

use super::material::Family;
use super::material_file::{MaterialFile, NEAREST_CUBEMAP, Textures};
use super::patterns::Pattern;
use super::{proxies, stand_ins};
use crate::files::{Error, Job, Result, limits};
use crate::map::Material;
use crate::source::SearchPath;
use crate::source::vmt::{Vmt, material_path};
use crate::source::vtf::{Layers, Texture};
use rayon::prelude::*;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How a material is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// Its family is `Grid` if it names a base texture that could not be loaded.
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
        if has_frames { Self { layers: Layers::Frames, ..self } } else { self }
    }
}

/// A texture to load.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Request {
    path: String,
    usage: Usage,
}

#[derive(Default)]
pub struct Library {
    files: SearchPath,
    /// Whether a cubemap's HDR file is taken where there is one.
    pub prefers_hdr: bool,
    /// Once this is stopped, no more textures are read.
    pub job: Job,
    /// The index in `textures` of each texture that was asked for. Nothing for one that could not be loaded.
    indices: HashMap<Request, Option<usize>>,
    /// The size of all of `textures`.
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
        let requests: Vec<Textures<Option<Request>>> = files.iter().map(|file| self.requests(file)).collect();
        self.load(requests.iter().flat_map(Textures::each).flatten().cloned().collect());

        let mut surfaces = Vec::new();
        for ((mut file, requests), material) in files.into_iter().zip(requests).zip(materials) {
            let textures = requests.map(|request| self.indices[&request?]);
            if file.textures.base.is_some() && textures.base.is_none() {
                file.family = Family::Grid;
            }
            let pattern = stand_ins::pattern_for(material, &file.surface_property);
            surfaces.push(Surface { file, textures, pattern });
        }
        surfaces
    }

    /// Loads a cubemap, and gives the index of its texture.
    pub fn cubemap(&mut self, name: &str) -> Option<usize> {
        let path = self.cubemap_path(name);
        let request = self.request_if_found(Some(path), Usage::CUBEMAP)?;
        self.load(vec![request.clone()]);
        self.indices[&request]
    }

    /// The picture of an unlit material such as a side of the sky, uncompressed.
    pub fn picture(&mut self, material: &str) -> Option<Texture> {
        let vmt = self.find_vmt(material)?;
        let path = material_path(&MaterialFile::of(&vmt).textures.base?, "vtf");
        let texture = self.read_texture(&Request { path, usage: Usage::COLOURS });
        self.or_warn(texture).map(Texture::decompressed)
    }

    /// Adds a texture that was made and not loaded.
    pub fn add(&mut self, texture: Texture, usage: Usage) -> usize {
        self.bytes += texture.data.len() as u64;
        self.textures.push((texture, usage));
        self.textures.len() - 1
    }

    /// One warning for each kind of thing that materials had to do without.
    pub fn summaries(&self) -> impl Iterator<Item = String> {
        let kinds = [
            ("materials are drawn without textures that are not found", &self.missing),
            ("these proxies of materials are not run", &self.proxies_not_run),
        ];
        kinds.into_iter().filter(|(_, names)| !names.is_empty()).map(|(what, names)| summary(what, names))
    }

    /// The material's own file, or else a stand-in for it.
    fn material(&mut self, material: &Material) -> MaterialFile {
        let found = if material.name.is_empty() { None } else { self.find_vmt(&material.name) };
        let Some(vmt) = found else { return stand_ins::file_for(material) };
        self.proxies_not_run.extend(proxies::not_run(&vmt).map(str::to_owned));
        MaterialFile::of(&vmt)
    }

    /// Nothing if the file is missing or damaged. Only a damaged one gets a warning.
    fn find_vmt(&mut self, name: &str) -> Option<Vmt> {
        let found = Vmt::find(name, &self.files);
        self.or_warn(found).flatten()
    }

    /// The textures to load for a material. Its base is asked for even if it is missing, so that it gets a warning.
    fn requests(&mut self, file: &MaterialFile) -> Textures<Option<Request>> {
        /// The one `$detailblendmode` that takes its texture as colours.
        const ADDED_DETAIL: u32 = 1;
        let names = &file.textures;
        let base_usage = Usage::COLOURS.with_frames(file.has_frames);
        let bump_usage = Usage::NUMBERS.with_frames(file.uniform.frame_rates.y > 0.0);
        let detail_usage = if file.uniform.detail_mode == ADDED_DETAIL { Usage::COLOURS } else { Usage::NUMBERS };
        let cubemap_path = match names.cubemap.as_deref() {
            None | Some(NEAREST_CUBEMAP) => None,
            Some(name) => Some(self.cubemap_path(name)),
        };
        Textures {
            base: texture_path(&names.base).map(|path| Request { path, usage: base_usage }),
            second: self.request_if_found(texture_path(&names.second), Usage::COLOURS),
            bump: self.request_if_found(texture_path(&names.bump), bump_usage),
            detail: self.request_if_found(texture_path(&names.detail), detail_usage),
            envmap_mask: self.request_if_found(texture_path(&names.envmap_mask), Usage::NUMBERS),
            mask: self.request_if_found(texture_path(&names.mask), Usage::NUMBERS),
            cubemap: self.request_if_found(cubemap_path, Usage::CUBEMAP),
        }
    }

    /// A request for a texture that a material can do without. If its file is missing, that is noted for `summaries`.
    fn request_if_found(&mut self, path: Option<String>, usage: Usage) -> Option<Request> {
        let path = path?;
        if self.files.has(&path) {
            return Some(Request { path, usage });
        }
        self.missing.insert(path);
        None
    }

    fn cubemap_path(&self, name: &str) -> String {
        let plain = material_path(name, "vtf");
        let hdr = material_path(name, "hdr.vtf");
        if self.files.has(&hdr) && (self.prefers_hdr || !self.files.has(&plain)) { hdr } else { plain }
    }

    /// Loads those of the textures that were not asked for before. Afterwards each has an entry in `indices`.
    fn load(&mut self, requests: Vec<Request>) {
        let mut new_requests = Vec::new();
        for request in requests {
            if let Entry::Vacant(entry) = self.indices.entry(request.clone()) {
                entry.insert(None);
                new_requests.push(request);
            }
        }
        let read_ahead = self.read_in_parallel(&new_requests);
        for (request, read_ahead) in new_requests.into_iter().zip(read_ahead) {
            // The limit is applied here, in order, so that the threads' timing cannot change which textures are kept.
            let texture = match read_ahead {
                Some(texture) if self.bytes < limits::TEXTURE_BYTES => texture,
                _ => self.read_texture(&request),
            };
            if texture.as_ref().is_ok_and(|texture| texture.layers == limits::TEXTURE_FRAMES) {
                let limit = limits::TEXTURE_FRAMES;
                self.warnings.push(format!("{} shows no more frames than the limit of {limit}", request.path));
            }
            let index = self.or_warn(texture).map(|texture| self.add(texture, request.usage));
            self.indices.insert(request, index);
        }
    }

    /// Textures are begun in order, and none once the limit on bytes is reached, so little more than that is ever in
    /// memory. Those that were not begun are `None`.
    fn read_in_parallel(&self, requests: &[Request]) -> Vec<Option<Result<Texture>>> {
        let bytes = AtomicU64::new(self.bytes);
        let mut textures = vec![None; requests.len()];
        let begun = requests.iter().zip(&mut textures).take_while(|_| bytes.load(Relaxed) < limits::TEXTURE_BYTES);
        begun.par_bridge().for_each(|(request, slot)| {
            let texture = self.read_texture(request);
            if let Ok(texture) = &texture {
                bytes.fetch_add(texture.data.len() as u64, Relaxed);
            }
            *slot = Some(texture);
        });
        textures
    }

    fn read_texture(&self, Request { path, usage }: &Request) -> Result<Texture> {
        self.job.reach(0.0)?;
        let bytes = if self.bytes < limits::TEXTURE_BYTES {
            self.files.read(path).unwrap_or_else(|| Err(Error::new("it was not found")))
        } else {
            Err(Error::new(format!("the map's textures are past the limit of {} MiB", limits::TEXTURE_BYTES >> 20)))
        };
        bytes.and_then(|bytes| Texture::parse_layers(&bytes, usage.layers)).map_err(|error| error.in_file(path))
    }

    /// Turns an error into a warning.
    fn or_warn<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.warnings.push(format!("a file is not drawn: {}", error.in_one_line()));
                None
            }
        }
    }
}

/// The file of a texture that a material names.
fn texture_path(name: &Option<String>) -> Option<String> {
    let name = name.as_ref()?;
    // A render target holds a camera's picture, and has no file.
    if name.starts_with("_rt_") { None } else { Some(material_path(name, "vtf")) }
}

/// A warning that lists the first few names.
fn summary(what: &str, names: &BTreeSet<String>) -> String {
    const LISTED: usize = 4;
    let listed: Vec<&str> = names.iter().take(LISTED).map(String::as_str).collect();
    let more = if names.len() > LISTED { format!(" and {} more", names.len() - LISTED) } else { String::new() };
    format!("{what}: {}{more}", listed.join(", "))
}
