//! What a source map's materials say about a brush: whether it stops the player, and which sides are drawn.

use crate::collision::Contents;
use crate::source::SearchPath;
use crate::source::vmt::Vmt;
use std::collections::HashMap;
use std::sync::Mutex;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Drawn,
    /// Drawn, and stops nobody.
    Passable,
    Water,
    Sky,
    /// Takes after the brush's other sides.
    NoDraw,
    Clip,
    /// Solid like any wall, and not drawn.
    Invisible,
    Ladder,
    /// For the compiler, the editor or others than players.
    Marker,
}

const MARKERS: [&str; 12] = [
    "hint",
    "skip",
    "areaportal",
    "occluder",
    "fog",
    "blocklight",
    "block_los",
    "blocklos",
    "npcclip",
    "grenadeclip",
    "origin",
    "dotted",
];

/// The keys by which a material tells the compiler what it is. The first that is set decides.
const COMPILE_KEYS: [(&str, Role); 17] = [
    ("%compilewater", Role::Water),
    ("%compileslime", Role::Water),
    ("%compileladder", Role::Ladder),
    ("%compilesky", Role::Sky),
    ("%compile2dsky", Role::Sky),
    ("%compilehint", Role::Marker),
    ("%compileskip", Role::Marker),
    ("%compileorigin", Role::Marker),
    ("%compileclip", Role::Clip),
    ("%playerclip", Role::Clip),
    ("%compilenpcclip", Role::Marker),
    ("%compileblocklos", Role::Marker),
    ("%compilefog", Role::Marker),
    ("%compilenonsolid", Role::Passable),
    ("%compiletrigger", Role::Invisible),
    ("%compileinvisible", Role::Invisible),
    ("%compilenodraw", Role::NoDraw),
];

/// The role of each material, looked up once. Only the map's own files count, so that a run is the same with and
/// without the game installed.
pub(super) struct Roles {
    files: SearchPath,
    known: Mutex<HashMap<String, Role>>,
}

impl Roles {
    pub fn new(files: &SearchPath) -> Self {
        Self { files: files.of_the_map(), known: Mutex::default() }
    }

    /// `material` is in lower case.
    pub fn of(&self, material: &str) -> Role {
        let mut known = self.known.lock().expect("no lookup panics");
        if let Some(role) = known.get(material) {
            return *role;
        }
        let role = match Vmt::find(material, &self.files).ok().flatten() {
            Some(vmt) => Role::by_keys(&vmt, material),
            None => Role::by_name(material),
        };
        known.insert(material.to_owned(), role);
        role
    }
}

impl Role {
    fn by_keys(vmt: &Vmt, material: &str) -> Self {
        let is_set = |key: &str| vmt.get(key).is_some_and(|value| !matches!(value, "0" | "false"));
        match COMPILE_KEYS.iter().find(|(key, _)| is_set(key)) {
            Some((_, Self::Passable)) if is_set("%compilenodraw") => Self::Marker,
            Some((_, role)) => *role,
            // The compiler knows a few tools, such as the areaportal, by their entity and not by a key.
            None if material.starts_with("tools/") => Self::by_name(material),
            None => Self::Drawn,
        }
    }

    fn by_name(material: &str) -> Self {
        let Some(tool) = material.strip_prefix("tools/") else {
            return if material.contains("water") { Self::Water } else { Self::Drawn };
        };
        match tool.strip_prefix("tools").unwrap_or(tool) {
            tool if tool.contains("water") => Self::Water,
            tool if tool.contains("ladder") => Self::Ladder,
            tool if tool.starts_with("skybox") => Self::Sky,
            tool if tool.starts_with("nodraw") => Self::NoDraw,
            tool if MARKERS.iter().any(|marker| tool.starts_with(marker)) => Self::Marker,
            tool if tool.contains("clip") => Self::Clip,
            tool if ["trigger", "invisible", "blockbullets"].iter().any(|word| tool.contains(word)) => Self::Invisible,
            _ => Self::Drawn,
        }
    }
}

/// Whether the compiler takes a brush for a clip, which has no faces at all.
pub(super) fn is_clip(sides: &[Role]) -> bool {
    sides.contains(&Role::Clip) && sides.iter().all(|role| matches!(role, Role::Clip | Role::NoDraw))
}

pub(super) fn contents(sides: &[Role]) -> Contents {
    let any = |role| sides.contains(&role);
    let seen = if any(Role::Drawn) { Contents::empty() } else { Contents::CLIP };
    if any(Role::Water) {
        Contents::WATER
    } else if any(Role::Ladder) {
        Contents::SOLID | Contents::LADDER | seen
    } else if (any(Role::Marker) || any(Role::Passable))
        && sides.iter().all(|role| matches!(role, Role::Marker | Role::Passable | Role::NoDraw))
    {
        Contents::empty()
    } else {
        Contents::SOLID.union(seen)
    }
}
