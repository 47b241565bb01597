//! Wording that the HUD and several pages share.

/// Stands between the parts of a line, as in "Tier 2  ·  Linear".
pub(super) const SEPARATOR: &str = "  ·  ";

/// A share from 0 to 1, as a whole percentage.
pub(super) fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

pub(super) fn bot_is_searching(share_done: f32) -> String {
    format!("The bot is searching: {}", percent(share_done))
}
