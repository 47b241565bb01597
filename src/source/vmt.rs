//! The keys of a material file, with its patches applied. Collision reads them for friction, and drawing for the rest.

use super::SearchPath;
use super::keyvalues::{Document, Node, leading_number};
use crate::files::{Error, Result, decode_text, limits};
use std::collections::BTreeMap;

/// Patches of patches stop here, and so does one that includes itself.
const DEEPEST_PATCH: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vmt {
    /// In lower case.
    pub shader: String,
    keys: BTreeMap<String, String>,
    /// What changes its keys as time goes by. Each has its name in place of a shader's.
    pub proxies: Vec<Vmt>,
}

impl Vmt {
    /// `name` is a path under `materials/`. Nothing if it, or the material that it patches, is not found.
    pub fn find(name: &str, files: &SearchPath) -> Result<Option<Self>> {
        Self::follow(name, files).map(std::result::Result::ok)
    }

    /// The path of the material, or of the one that it patches, if that is not found.
    pub(crate) fn missing_file(name: &str, files: &SearchPath) -> Option<String> {
        Self::follow(name, files).ok()?.err()
    }

    fn follow(name: &str, files: &SearchPath) -> Result<std::result::Result<Self, String>> {
        let mut path = material_path(name, "vmt");
        let mut keys = BTreeMap::new();
        let mut proxies = Vec::new();
        for _ in 0..DEEPEST_PATCH {
            let Some(bytes) = files.read_within(&path, limits::MATERIAL_BYTES).transpose()? else {
                return Ok(Err(path));
            };
            let Self { shader, keys: own, proxies: own_proxies } =
                parse(&bytes).map_err(|error| error.in_file(&path))?;
            let include = if shader == "patch" { own.get("include").cloned() } else { None };
            // The keys of a patch, which were read earlier, win over those of what it includes.
            keys = own.into_iter().chain(keys).collect();
            proxies.extend(own_proxies);
            match include {
                Some(include) => path = asset_name(&include),
                None => return Ok(Ok(Self { shader, keys, proxies })),
            }
        }
        Err(Error::new(format!("it is patched more than {DEEPEST_PATCH} times over, or by itself")).in_file(path))
    }

    /// `key` is in lower case.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.keys.get(key).map(String::as_str)
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        self.get(key).map(|value| leading_number(value.trim_start_matches(['[', '{'])))
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.number(key).is_some_and(|number| number != 0.0)
    }
}

/// A name from a map in the one form in which it is kept and compared.
pub(crate) fn asset_name(name: &str) -> String {
    name.to_lowercase().replace('\\', "/")
}

/// The path of a material or texture, whose name may come with or without an extension.
pub fn material_path(name: &str, extension: &str) -> String {
    format!("materials/{}.{extension}", material_name(name))
}

/// The name of a material or texture without its extension.
pub(crate) fn material_name(name: &str) -> String {
    let name = asset_name(name.trim());
    let stem = [".vmt", ".vtf", ".tga", ".spr"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
    stem.trim_start_matches('/').to_owned()
}

fn parse(bytes: &[u8]) -> Result<Vmt> {
    let text = decode_text(bytes);
    let document = Document::parse_leniently(&text)?;
    let block = document.root().children().next().filter(|block| block.value().is_none());
    let block = block.ok_or_else(|| Error::new("it does not start with a shader's name and a `{`"))?;
    let for_modern_cards = |inner: &Node| {
        let name = inner.key().to_ascii_lowercase();
        [">=dx90", "_dx9", "_dx90"].iter().any(|ending| name.ends_with(ending)) || holds(&name)
    };
    let changes = block.children().filter(|inner| inner.is("insert") || inner.is("replace") || for_modern_cards(inner));
    let blocks: Vec<Node> = [block].into_iter().chain(changes).collect();
    let proxies = blocks.iter().flat_map(|block| block.blocks("proxies")).flat_map(Node::children);
    let proxies = proxies.filter(|proxy| proxy.value().is_none()).map(|proxy| read_block(proxy.key(), &[proxy]));
    Ok(Vmt { proxies: proxies.collect(), ..read_block(block.key(), &blocks) })
}

/// Later blocks win. A key may have a condition before it, as in `hdr?$color`.
fn read_block(name: &str, blocks: &[Node]) -> Vmt {
    let mut keys = BTreeMap::new();
    for (key, value) in blocks.iter().flat_map(|block| block.pairs()) {
        let key = key.to_lowercase();
        let bare_key = match key.split_once('?') {
            Some((condition, bare_key)) if holds(condition) => bare_key,
            Some(_) => continue,
            None => key.as_str(),
        };
        keys.insert(bare_key.to_owned(), value.trim().to_owned());
    }
    Vmt { shader: name.to_lowercase(), keys, proxies: Vec::new() }
}

/// Whether a condition on the graphics card holds for a good one that draws without HDR.
fn holds(condition: &str) -> bool {
    let is_true = |name: &str| ["ldr", "srgb", "srgb_pc"].contains(&name) || name.starts_with("gpu>=");
    condition.strip_prefix('!').map_or(is_true(condition), |name| !is_true(name))
}
