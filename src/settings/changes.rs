//! What differs between two sets of settings, in words.

use super::{Settings, all_cvars};

/// More than this would not fit in a notice.
const MOST_NAMED: usize = 6;

impl Settings {
    /// Each cvar whose value in force is no longer that of `before`, as `sv_gravity 800 to 600`.
    pub fn changes_since(&self, before: &Self) -> String {
        let values = all_cvars().map(|cvar| (cvar.name, before.get(cvar).0, self.get(cvar).0));
        let changed = values.filter(|(_, old, new)| old != new);
        let mut changes: Vec<String> = changed.map(|(name, old, new)| format!("{name} {old} to {new}")).collect();
        if changes.len() > MOST_NAMED {
            let more = changes.drain(MOST_NAMED..).count();
            changes.push(format!("and {more} more"));
        }
        if changes.is_empty() { "no cvar changed".to_owned() } else { changes.join(", ") }
    }
}
