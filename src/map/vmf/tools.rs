//! What a source map's materials say about a brush: whether it stops the player, and which sides are drawn.

use crate::collision::Contents;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Drawn,
    Water,
    Sky,
    /// Takes after the brush's other sides.
    NoDraw,
    Clip,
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

impl Role {
    /// `material` is in lower case.
    pub fn of(material: &str) -> Self {
        let Some(tool) = material.strip_prefix("tools/") else {
            return if material.contains("water") { Self::Water } else { Self::Drawn };
        };
        match tool.strip_prefix("tools").unwrap_or(tool) {
            tool if tool.contains("water") => Self::Water,
            tool if tool.contains("ladder") => Self::Ladder,
            tool if tool.starts_with("skybox") => Self::Sky,
            tool if tool.starts_with("nodraw") => Self::NoDraw,
            tool if MARKERS.iter().any(|marker| tool.starts_with(marker)) => Self::Marker,
            tool if ["clip", "trigger", "invisible", "blockbullets"].iter().any(|word| tool.contains(word)) => {
                Self::Clip
            }
            _ => Self::Drawn,
        }
    }
}

pub(super) fn contents(sides: &[Role]) -> Contents {
    let any = |role| sides.contains(&role);
    let seen = if any(Role::Drawn) { Contents::NONE } else { Contents::CLIP };
    if any(Role::Water) {
        Contents::WATER
    } else if any(Role::Ladder) {
        Contents::SOLID.with(Contents::LADDER).with(seen)
    } else if any(Role::Marker) && sides.iter().all(|role| matches!(role, Role::Marker | Role::NoDraw)) {
        Contents::NONE
    } else {
        Contents::SOLID.with(seen)
    }
}
