//! What the school says on screen: why the player fell, and what the rider would do now.

use crate::client::replay::school::Class;
use crate::client::shell::config::Config;
use crate::client::ui::paint::Canvas;
use crate::client::ui::theme::{ACCENT, DARK, GOLD, GOOD, TEXT, bold, plain};
use crate::movement::Buttons;
use crate::workbench::coach::{Advice, Mistake};
use bevy_egui::egui::{Align2, Rect, vec2};

const WIDTH: f32 = 640.0;

/// `held` are the player's own keys. The panel stands on the speed's place.
pub(super) fn advice(canvas: &Canvas, speed: Rect, advice: Advice, held: Buttons, config: &Config) {
    let turn = match advice.turn {
        turn if turn > Advice::SLOWEST_TURN => "and turn left",
        turn if turn < -Advice::SLOWEST_TURN => "and turn right",
        _ => "and look ahead",
    };
    let panel = Align2::CENTER_BOTTOM.anchor_size(speed.center_top() - vec2(0.0, 44.0), vec2(264.0, 50.0));
    canvas.panel(panel);
    if advice.key == Buttons::NONE {
        canvas.text(panel.center(), Align2::CENTER_CENTER, "Fly on", plain(18.0), TEXT);
        return;
    }
    let is_followed = held & (Buttons::FORWARD | Buttons::LEFT | Buttons::RIGHT) == advice.key;
    let cap = Rect::from_center_size(panel.left_center() + vec2(88.0, 0.0), vec2(48.0, 36.0));
    canvas.text(cap.left_center() - vec2(8.0, 0.0), Align2::RIGHT_CENTER, "Hold", plain(18.0), TEXT);
    canvas.painter.rect_filled(cap, 5, if is_followed { GOOD } else { GOLD });
    let name = config.key_name(advice.key);
    let size = if name.len() > 2 { 9.0 } else { 22.0 };
    canvas.text(cap.center(), Align2::CENTER_CENTER, name, bold(size), DARK);
    canvas.text(cap.right_center() + vec2(8.0, 0.0), Align2::LEFT_CENTER, turn, plain(18.0), TEXT);
}

pub(super) fn why_they_fell(canvas: &Canvas, mistake: Mistake, class: &Class, config: &Config) {
    let name_of = |button| config.key_name(button);
    let mut lines = vec![(mistake.cause(name_of), bold(22.0), GOLD), (mistake.remedy(name_of), plain(19.0), TEXT)];
    if class.offers_help() {
        let way_to = |command: &str| config.key_for(command).map_or("The menu".to_owned(), |key| key.to_string());
        let offer =
            format!("{} shows how it is done. {} gives you half speed.", way_to("sm_showme"), way_to("sm_slower"));
        lines.push((offer, plain(16.0), ACCENT));
    }
    canvas.lines_panel(canvas.screen.center_top() + vec2(0.0, 76.0), Align2::CENTER_TOP, lines, WIDTH);
}
