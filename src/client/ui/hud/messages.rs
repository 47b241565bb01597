//! Words on the HUD: the map's own text, and the first keys that a new player needs.

use crate::client::play::session::{LevelChanged, Session};
use crate::client::shell::config::Config;
use crate::client::ui::paint::{Canvas, MARGIN};
use crate::client::ui::theme::{ACCENT, TEXT, bold, plain};
use crate::game::Event;
use bevy::prelude::{On, Res, ResMut, Resource};
use bevy_egui::egui::{Align2, vec2};

/// Maps hold text for as little as a tenth of a second and renew it, which would never get past the fade.
const SHORTEST_HINT: f32 = 1.0;

/// The text that the map last showed.
#[derive(Resource, Default)]
pub struct Hint {
    text: String,
    seconds_left: f32,
}

pub(super) fn follow_hints(mut hint: ResMut<Hint>, session: Res<Session>) {
    let simulation = session.simulation();
    hint.seconds_left -= simulation.rules().movement.tick_interval;
    for event in simulation.events() {
        if let Event::Text { id, seconds } = *event {
            let text = simulation.level().text(id).to_owned();
            *hint = Hint { text, seconds_left: seconds.max(SHORTEST_HINT) };
        }
    }
}

pub(super) fn forget_hint(_: On<LevelChanged>, mut hint: ResMut<Hint>) {
    *hint = Hint::default();
}

pub(super) fn hint(canvas: &Canvas, hint: &Hint) {
    if hint.seconds_left > 0.0 && !hint.text.trim().is_empty() {
        banner(&canvas.fading(hint.seconds_left), &hint.text);
    }
}

pub(super) fn banner(canvas: &Canvas, text: &str) {
    let top = canvas.screen.center_top() + vec2(0.0, 76.0);
    canvas.text_panel(top, Align2::CENTER_TOP, text, plain(20.0), TEXT, 760.0);
}

/// A list of the most needed keys, shown while the clock is not running.
pub(super) fn key_help(canvas: &Canvas, session: &Session, config: &Config) {
    const LINE_HEIGHT: f32 = 19.0;
    const LETTER_WIDTH: f32 = 10.0;
    /// Commands and their labels, from the bottom up.
    const HELP: [(&str, &str); 4] =
        [("toggleconsole", "console"), ("sm_maps", "maps"), ("sm_back", "back to stage"), ("sm_restart", "restart")];
    if session.simulation().timer().is_running() || config.debug_view {
        return;
    }
    let mut lines = vec![("ESC", "menu")];
    for (commands, label) in HELP {
        if let Some(key) = config.key_for(commands) {
            lines.push((key.name(), label));
        }
    }
    let longest_key = lines.iter().map(|(key, _)| key.len()).max().unwrap_or_default();
    let key_width = longest_key as f32 * LETTER_WIDTH + 8.0;
    let size = vec2(key_width + 108.0, lines.len() as f32 * LINE_HEIGHT + 14.0);
    let panel = Align2::LEFT_BOTTOM.anchor_size(canvas.screen.left_bottom() + vec2(MARGIN, -MARGIN), size);
    canvas.panel(panel);
    for (row, (key, label)) in lines.into_iter().enumerate() {
        let start = panel.left_bottom() + vec2(12.0, -8.0 - row as f32 * LINE_HEIGHT);
        // Players know the console's key by its tilde.
        let key = if key == "`" { "~" } else { key };
        canvas.text(start, Align2::LEFT_BOTTOM, key, bold(14.0), ACCENT);
        canvas.text(start + vec2(key_width, 0.0), Align2::LEFT_BOTTOM, label, plain(14.0), TEXT);
    }
}

/// Shown while time waits for the player's first key.
pub(super) fn how_to_go(config: &Config, is_a_test_ride: bool) -> String {
    let (command, effect) =
        if is_a_test_ride { ("sm_edit", "goes back to editing") } else { ("sm_tele", "brings you back here") };
    match config.key_for(command) {
        Some(key) => format!("Press a movement key to go. {key} {effect}."),
        None => "Press a movement key to go.".to_owned(),
    }
}
