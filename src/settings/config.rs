//! The RON config format: reading it with the place of each mistake, and saving the player's changes in it.

use super::sources::ConfigFile;
use super::{Key, Value, find_cvar};
use crate::files::{Error, Pairs, Result, check_version, line_and_column, parse_ron, write_atomic};
use ron::value::RawValue;
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

const VERSION: u32 = 1;

const SAVED_HEADER: &str = "\
// Your settings. The game rewrites this file, without comments, when you change one in the menu or the console.
// You may edit it, even while the game runs. The game never writes autoexec.cfg, which it reads from this folder too.
";

/// One change to the settings.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Cvar(&'static str, Value),
    /// Takes a cvar's value out of the layer, so that the one below shows.
    Reset(&'static str),
    /// With no commands, the key does nothing, whatever lower layers bind it to.
    Bind(Key, String),
    /// Takes a key's bind out of the layer, so that the one below shows.
    ResetBind(Key),
    Alias(String, String),
}

impl Edit {
    /// Whether it lasts between runs when the player makes it. Movement rules but the style, and aids to debugging, do not.
    pub fn is_kept(&self) -> bool {
        let (Self::Cvar(name, _) | Self::Reset(name)) = self else { return true };
        matches!(*name, "sv_downloadurl" | "sv_style")
            || !["sv_", "host_", "debug_", "developer"].iter().any(|prefix| name.starts_with(prefix))
    }
}

#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config<'a> {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(borrow)]
    cvars: Entries<'a>,
    #[serde(borrow)]
    binds: Entries<'a>,
    #[serde(borrow)]
    aliases: Entries<'a>,
}

/// Both parts point into the file's text, which gives their place.
type Entries<'a> = Pairs<Name<'a>, &'a RawValue>;

#[derive(Deserialize)]
#[serde(transparent)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

pub(super) fn parse(text: &str) -> Result<Vec<Edit>> {
    if text.trim().is_empty() {
        return Err(Error::new("the config is empty").hint("one that sets nothing is `()`".to_owned()));
    }
    if let Ok(Header { version: Some(version) }) = parse_ron(text) {
        check_version("the config", version, VERSION)?;
    }
    let config: Config<'_> = parse_ron(text)?;
    let mut edits = read_entries(text, config.cvars, cvar_edit)?;
    edits.extend(read_entries(text, config.binds, |key, commands| Ok(Edit::Bind(Key::parse(key)?, commands)))?);
    edits.extend(read_entries(text, config.aliases, |name, commands| Ok(Edit::Alias(name.to_lowercase(), commands)))?);
    Ok(edits)
}

fn cvar_edit(name: &str, value: String) -> Result<Edit> {
    let cvar = find_cvar(name)?;
    Ok(Edit::Cvar(cvar.name, cvar.parse(&value)?))
}

/// Makes an edit of each entry. A mistake is given its entry's place in `text`.
fn read_entries(text: &str, entries: Entries<'_>, to_edit: fn(&str, String) -> Result<Edit>) -> Result<Vec<Edit>> {
    let mut edits = Vec::new();
    for (Name(name), raw_value) in entries.0 {
        let written = raw_value.trim().get_ron();
        // A text loses its quotes, and a number or a flag is taken as it is written.
        let value = ron::from_str(written).unwrap_or_else(|_| written.to_owned());
        match to_edit(name.trim(), value) {
            Ok(edit) => edits.push(edit),
            Err(error) => {
                let offset = offset_in(text, &name).or(offset_in(text, written)).unwrap_or(0);
                return Err(error.at(line_and_column(text, offset)));
            }
        }
    }
    Ok(edits)
}

/// Where `part` begins, if it is a slice of `text` and not a copy.
fn offset_in(text: &str, part: &str) -> Option<usize> {
    text.as_bytes().element_offset(part.as_bytes().first()?)
}

/// Lays `edits` over what the file holds now, so that changes made by hand or by another copy of the game survive.
/// A file that cannot be read is left as it is.
pub fn save_edits(path: &Path, edits: &[Edit]) -> Result<()> {
    let stored = if path.exists() { parse(&ConfigFile::at(path).read()?) } else { Ok(Vec::new()) };
    let stored = stored.map_err(|error| error.in_file(path))?;
    let quoted = |text: &str| ron::to_string(text).unwrap_or_default();
    let mut cvars = BTreeMap::new();
    let mut binds = BTreeMap::new();
    let mut aliases = BTreeMap::new();
    for edit in stored.iter().chain(edits) {
        match edit {
            Edit::Cvar(name, Value::Text(text)) => cvars.insert((*name).to_owned(), quoted(text)),
            Edit::Cvar(name, number) => cvars.insert((*name).to_owned(), number.to_string()),
            Edit::Reset(name) => cvars.remove(*name),
            Edit::Bind(key, commands) => binds.insert(quoted(key.name()), quoted(commands)),
            Edit::ResetBind(key) => binds.remove(&quoted(key.name())),
            Edit::Alias(name, commands) => aliases.insert(quoted(name), quoted(commands)),
        };
    }
    let cvars = entry_lines(&cvars);
    let binds = entry_lines(&binds);
    let aliases = entry_lines(&aliases);
    let text = format!(
        "{SAVED_HEADER}(\n    version: {VERSION},\n    cvars: (\n{cvars}    ),\n    binds: {{\n{binds}    }},\n    \
         aliases: {{\n{aliases}    }},\n)\n"
    );
    write_atomic(path, text.as_bytes())
}

fn entry_lines(entries: &BTreeMap<String, String>) -> String {
    entries.iter().map(|(name, value)| format!("        {name}: {value},\n")).collect()
}
