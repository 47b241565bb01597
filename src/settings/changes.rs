//! What differs between two sets of settings, in words.

use super::{Settings, all_cvars};

/// More than this would not fit in a notice.
const MOST_NAMED: usize = 6;

impl Settings {
    /// Each cvar whose value in force is no longer that of `before`, as `sv_gravity 800 to 600`.
    pub fn changes_since(&self, before: &Self) -> String {
        let mut changes = Vec::new();
        for cvar in all_cvars() {
            let old = before.value_of(cvar);
            let new = self.value_of(cvar);
            if old != new {
                changes.push(format!("{} {old} to {new}", cvar.name));
            }
        }
        if changes.len() > MOST_NAMED {
            let more = changes.len() - MOST_NAMED;
            changes.truncate(MOST_NAMED);
            changes.push(format!("and {more} more"));
        }
        if changes.is_empty() { "no cvar changed".to_owned() } else { changes.join(", ") }
    }
}
