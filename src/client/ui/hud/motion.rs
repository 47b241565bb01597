//! The parts of the HUD about how the player moves.

use super::timer::clock_panel;
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::meters::{Landing, Meters};
use crate::client::ui::paint::{Canvas, MARGIN};
use crate::client::ui::theme::{ACCENT, BAD, DARK, DIM, GOLD, GOOD, PANEL, RAISED, TEXT, bold, plain};
use crate::collision::Vec3;
use crate::movement::Buttons;
use bevy_egui::egui::{Align2, Color32, FontId, Pos2, Rect, pos2, vec2};

/// The acceleration, in units a second squared, at which the speed's colour is full.
const FULL_TREND: f32 = 60.0;
const LANDING_SECONDS: f32 = 2.0;
const SIDE_PANEL_WIDTH: f32 = 128.0;
const GAP: f32 = 8.0;

pub(super) fn crosshair(canvas: &Canvas) {
    canvas.painter.circle(canvas.screen.center(), 2.0, TEXT, (1.0, Color32::from_black_alpha(170)));
}

/// Under the crosshair, or beside the figure that stands there in third person.
pub(super) fn speed_place(canvas: &Canvas, viewpoint: &Viewpoint) -> Pos2 {
    canvas.screen.center() + vec2(if viewpoint.is_outside { 200.0 } else { 0.0 }, 92.0)
}

pub(super) fn speed(canvas: &Canvas, place: Pos2, velocity: Vec3, trend: f32) {
    let colour = TEXT.lerp_to_gamma(if trend > 0.0 { GOOD } else { BAD }, (trend.abs() / FULL_TREND).min(1.0));
    let text = format!("{:.0}", velocity.truncate().length());
    canvas.outlined(place, Align2::CENTER_CENTER, text, bold(36.0), colour);
}

pub(super) fn landing(canvas: &Canvas, speed_place: Pos2, landing: Landing) {
    let (word, colour) = match landing.cost / landing.speed_before.max(1.0) {
        ..0.02 => ("clean", GOOD),
        ..0.08 => ("fair", GOLD),
        _ => ("hard", BAD),
    };
    let (canvas, text) =
        (canvas.fading(LANDING_SECONDS - landing.seconds_ago), format!("{word} landing −{:.0}", landing.cost));
    canvas.text_panel(speed_place + vec2(0.0, 24.0), Align2::CENTER_TOP, &text, bold(14.0), colour, f32::INFINITY);
}

/// Sits right of the clock, or above the end of the replay viewer's bar.
pub(super) fn keys(canvas: &Canvas, held: Buttons, is_watching: bool) {
    const CAPS: [(Buttons, &str, f32, f32); 6] = [
        (Buttons::DUCK, "DUCK", 0.0, 0.0),
        (Buttons::FORWARD, "W", 1.0, 0.0),
        (Buttons::JUMP, "JUMP", 2.0, 0.0),
        (Buttons::LEFT, "A", 0.0, 1.0),
        (Buttons::BACK, "S", 1.0, 1.0),
        (Buttons::RIGHT, "D", 2.0, 1.0),
    ];
    let clock = clock_panel(canvas);
    let pitch = vec2(SIDE_PANEL_WIDTH + 4.0, clock.height() + 4.0) / vec2(3.0, 2.0);
    for (button, name, column, row) in CAPS {
        let corner = clock.right_top()
            + if is_watching { vec2(202.0, -22.0 - clock.height()) } else { vec2(GAP, 0.0) }
            + pitch * vec2(column, row);
        let cap = Rect::from_min_size(corner, pitch - vec2(4.0, 4.0));
        let (fill, ink) = if held.has(button) { (ACCENT, DARK) } else { (PANEL, DIM) };
        canvas.painter.rect_filled(cap, 5, fill);
        canvas.text(cap.center(), Align2::CENTER_CENTER, name, bold(if name.len() > 1 { 11.0 } else { 17.0 }), ink);
    }
}

pub(super) fn strafe(canvas: &Canvas, meters: &Meters) {
    let clock = clock_panel(canvas);
    let panel = Rect::from_x_y_ranges(clock.left() - GAP - SIDE_PANEL_WIDTH..=clock.left() - GAP, clock.y_range());
    canvas.panel(panel);
    for (name, share, y) in [("SYNC", meters.sync(), 27.0), ("GAIN", meters.gain(), 58.0)] {
        let bar = Rect::from_min_size(panel.min + vec2(12.0, y), vec2(panel.width() - 24.0, 3.0));
        let value = share.map_or("–".into(), |share| format!("{:.0}%", share * 100.0));
        canvas.text(bar.left_top() - vec2(0.0, 3.0), Align2::LEFT_BOTTOM, name, bold(11.0), DIM);
        canvas.text(bar.right_top() - vec2(0.0, 2.0), Align2::RIGHT_BOTTOM, value, plain(15.0), TEXT);
        canvas.painter.rect_filled(bar, 1, RAISED);
        canvas.painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share.unwrap_or(0.0)), 1, ACCENT);
    }
}

pub(super) fn position(canvas: &Canvas, surfer: &Surfer) {
    let line = |name, Vec3 { x, y, z }| format!("{name} {x:9.2} {y:9.2} {z:9.2}");
    let angles = format!("ang {:9.2} {:9.2}", surfer.view.pitch, surfer.view.yaw);
    let text = [line("pos", surfer.origin), line("vel", surfer.velocity), angles].join("\n");
    canvas.text_panel(pos2(MARGIN, 72.0), Align2::LEFT_TOP, &text, FontId::monospace(12.0), TEXT, f32::INFINITY);
}
