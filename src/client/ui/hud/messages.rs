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
    canvas.text_panel(canvas.screen.center_top() + vec2(0.0, 76.0), Align2::CENTER_TOP, text, plain(20.0), TEXT, 760.0);
}

/// Shown while the clock is not running.
pub(super) fn key_help(canvas: &Canvas, session: &Session, config: &Config) {
    const LINE: f32 = 19.0;
    const HELP: [(&str, &str); 4] =
        [("toggleconsole", "console"), ("sm_maps", "maps"), ("sm_back", "back to stage"), ("sm_restart", "restart")];
    if session.simulation().timer().is_running() || config.debug_view {
        return;
    }
    let bound = HELP.into_iter().filter_map(|(commands, what)| Some((config.key_for(commands)?.name(), what)));
    let lines: Vec<_> = [("ESC", "menu")].into_iter().chain(bound).collect();
    let key_width = lines.iter().map(|(key, _)| key.len()).max().unwrap_or_default() as f32 * 10.0 + 8.0;
    let size = vec2(key_width + 108.0, lines.len() as f32 * LINE + 14.0);
    let panel = Align2::LEFT_BOTTOM.anchor_size(canvas.screen.left_bottom() + vec2(MARGIN, -MARGIN), size);
    canvas.panel(panel);
    for (row, (key, what)) in lines.into_iter().enumerate() {
        let start = panel.left_bottom() + vec2(12.0, -8.0 - row as f32 * LINE);
        canvas.text(start, Align2::LEFT_BOTTOM, if key == "`" { "~" } else { key }, bold(14.0), ACCENT);
        canvas.text(start + vec2(key_width, 0.0), Align2::LEFT_BOTTOM, what, plain(14.0), TEXT);
    }
}

/// Shown while time waits for the player's first key.
pub(super) fn how_to_go(config: &Config) -> String {
    let again = config.key_for("sm_tele").map(|key| format!(" {key} brings you back here.")).unwrap_or_default();
    format!("Press a movement key to go.{again}")
}
