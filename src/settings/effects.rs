//! What came of running console commands.

use super::commands::known_names;
use super::wait::Waiting;
use super::{Action, Edit, Settings};
use crate::files::Error;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A mistake costs only its own command, as in Source.
#[derive(Debug, Default)]
pub struct Effects {
    /// Already made in the settings.
    pub edits: Vec<Edit>,
    pub actions: Vec<Action>,
    pub output: Vec<String>,
    pub errors: Vec<Error>,
    /// Commands that mean nothing here, each once.
    pub skipped: Vec<String>,
    /// Those among them that change a player's aim in CS:S, with the values that they were given.
    pub missing_aim_settings: BTreeMap<String, String>,
    /// The files that were read, or that would have been had they existed.
    pub files: Vec<PathBuf>,
    /// What a `wait` has left for `Settings::resume`.
    pub waiting: Option<Waiting>,
}

/// The cvars that decide how far a turn key or the mouse turns or moves the player.
const STEERING_CVARS: [&str; 7] =
    ["cl_yawspeed", "cl_anglespeedkey", "sensitivity", "m_yaw", "m_pitch", "m_side", "m_forward"];

/// CS:S's cvars that change how the mouse turns the view and that this game lacks, each with its value that does nothing.
const AIM_CVARS: [(&str, f32); 3] = [("m_customaccel", 0.0), ("m_filter", 0.0), ("m_rawinput", 1.0)];

/// The first known name of which `name` could be a mistyping.
fn likely_meant<'a>(name: &str, known: &'a [String]) -> Option<&'a String> {
    const MOST_TYPOS: usize = 2;
    /// A shorter name is within two typos of too many others.
    const SHORTEST_NAME: usize = 8;
    if name.len() < SHORTEST_NAME {
        return None;
    }
    known
        .iter()
        .find(|known| name.len().abs_diff(known.len()) <= MOST_TYPOS && strsim::osa_distance(name, known) <= MOST_TYPOS)
}

impl Effects {
    /// Whether the commands changed what the player holds, or how they turn.
    pub(super) fn steers(&self) -> bool {
        // Opening the chat lets go of every key, while time runs on.
        let is_key = |action: &Action| {
            matches!(action, Action::Press(..) | Action::Release(..) | Action::StageBack | Action::OpenChat)
        };
        let is_turn =
            |edit: &Edit| matches!(edit, Edit::Cvar(name, _) | Edit::Reset(name) if STEERING_CVARS.contains(name));
        self.actions.iter().any(is_key) || self.edits.iter().any(is_turn)
    }

    pub(super) fn note_missing_aim_setting(&mut self, name: &str, arguments: &[&str]) {
        let Some((_, harmless)) = AIM_CVARS.iter().find(|(known, _)| *known == name) else { return };
        match arguments.first() {
            Some(value) if value.parse() != Ok(*harmless) => {
                _ = self.missing_aim_settings.insert(name.into(), (*value).into())
            }
            _ => _ = self.missing_aim_settings.remove(name),
        }
    }

    pub fn aim_notice(&self) -> Option<String> {
        let settings: Vec<String> =
            self.missing_aim_settings.iter().map(|(name, value)| format!("`{name} {value}`")).collect();
        let settings = Some(settings.join(" and ")).filter(|settings| !settings.is_empty())?;
        Some(format!(
            "Your aim will feel different: Wishdir lacks {settings}. It adds no acceleration or smoothing to the mouse"
        ))
    }

    /// One notice for all the commands that mean nothing here. Near misses come first, with what was likely meant.
    pub fn skipped_notice(&self, settings: &Settings) -> Option<String> {
        const LISTED: usize = 24;
        let known = known_names(settings);
        let mut names: Vec<_> = self.skipped.iter().map(|name| (likely_meant(name, &known), name)).collect();
        names.sort_by_key(|(meant, _)| meant.is_none());
        let mut listed = Vec::new();
        for &(meant, name) in names.iter().take(LISTED) {
            listed.push(match meant {
                Some(meant) => format!("{name} (did you mean `{meant}`?)"),
                None => name.clone(),
            });
        }
        if names.len() > LISTED {
            listed.push("and more".to_owned());
        }
        let listed = listed.join(", ");
        match names.len() {
            0 => None,
            1 => Some(format!("skipped 1 command that means nothing here: {listed}")),
            count => Some(format!("skipped {count} commands that mean nothing here: {listed}")),
        }
    }
}
