//! The keys of a material file, with its patches applied. Collision reads them for friction, and drawing for the rest.

use super::SearchPath;
use super::keyvalues::{Document, Node};
use crate::files::{Error, Result, decode_text, limits};
use std::collections::BTreeMap;

/// Patches of patches stop here, and so does one that includes itself.
const DEEPEST_PATCH: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vmt {
    /// In lower case.
    pub shader: String,
    keys: BTreeMap<String, String>,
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
        for _ in 0..DEEPEST_PATCH {
            let Some(bytes) = files.read_within(&path, limits::MATERIAL_BYTES).transpose()? else {
                return Ok(Err(path));
            };
            let (shader, own) = parse(&bytes).map_err(|error| error.in_file(&path))?;
            let include = own.get("include").cloned().filter(|_| shader == "patch");
            keys = own.into_iter().chain(keys).collect();
            match include {
                Some(include) => path = asset_name(&include),
                None => return Ok(Ok(Self { shader, keys })),
            }
        }
        Err(Error::new(format!("it is patched more than {DEEPEST_PATCH} times over, or by itself")).in_file(path))
    }

    /// `key` is in lower case.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.keys.get(key).map(String::as_str)
    }
}

/// A name from a map in the one form in which it is kept and compared.
pub(crate) fn asset_name(name: &str) -> String {
    name.to_lowercase().replace('\\', "/")
}

/// The path of a material or texture, whose name may come with or without an extension.
pub fn material_path(name: &str, extension: &str) -> String {
    let name = asset_name(name.trim());
    let stem = [".vmt", ".vtf", ".tga"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
    format!("materials/{}.{extension}", stem.trim_start_matches('/'))
}

fn parse(bytes: &[u8]) -> Result<(String, BTreeMap<String, String>)> {
    let text = decode_text(bytes);
    let document = Document::parse_leniently(&text)?;
    let block = document.root().children().next().filter(|block| block.value().is_none());
    let block = block.ok_or_else(|| Error::new("it does not start with a shader's name and a `{`"))?;
    let for_modern_cards = |inner: &Node| inner.is(">=dx90") || inner.key().to_ascii_lowercase().ends_with("_dx9");
    let changes = block.children().filter(|inner| inner.is("insert") || inner.is("replace") || for_modern_cards(inner));
    let pairs = block.pairs().chain(changes.flat_map(Node::pairs));
    Ok((block.key().to_lowercase(), pairs.map(|(key, value)| (key.to_lowercase(), value.trim().into())).collect()))
}
