//! What came of running console commands.

use super::commands::known_names;
use super::wait::Waiting;
use super::{Action, Edit, Settings};
use crate::files::Error;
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
    /// The files that were read, or that would have been had they existed.
    pub files: Vec<PathBuf>,
    /// What a `wait` has left for `Settings::resume`.
    pub waiting: Option<Waiting>,
}

/// The cvars that decide how far a turn key or the mouse turns or moves the player.
const STEERING_CVARS: [&str; 7] =
    ["cl_yawspeed", "cl_anglespeedkey", "sensitivity", "m_yaw", "m_pitch", "m_side", "m_forward"];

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

    /// One notice for all the commands that mean nothing here. Near misses come first, with what was likely meant.
    pub fn skipped_notice(&self, settings: &Settings) -> Option<String> {
        const LISTED: usize = 24;
        const SLIPS_OF_THE_HAND: usize = 2;
        const SHORTEST_TELLING_NAME: usize = 8;
        let known = known_names(settings);
        let meant = |name: &str| {
            let near = |known: &&String| {
                name.len().abs_diff(known.len()) <= SLIPS_OF_THE_HAND
                    && strsim::osa_distance(name, known) <= SLIPS_OF_THE_HAND
            };
            known.iter().find(near).filter(|_| name.len() >= SHORTEST_TELLING_NAME)
        };
        let mut names: Vec<_> = self.skipped.iter().map(|name| (meant(name), name)).collect();
        names.sort_by_key(|(meant, _)| meant.is_none());
        let listed = names.iter().take(LISTED).map(|(meant, name)| match meant {
            Some(meant) => format!("{name} (did you mean `{meant}`?)"),
            None => (*name).clone(),
        });
        let listed = listed.chain((names.len() > LISTED).then(|| "and more".into())).collect::<Vec<_>>().join(", ");
        match names.len() {
            0 => None,
            1 => Some(format!("skipped 1 command that means nothing here: {listed}")),
            count => Some(format!("skipped {count} commands that mean nothing here: {listed}")),
        }
    }
}
