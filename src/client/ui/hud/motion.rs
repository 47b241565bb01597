//! The parts of the HUD about how the player moves.

use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::meters::{Departure, Landing, TurnRate};
use crate::client::ui::paint::{Canvas, MARGIN};
use crate::client::ui::theme::{ACCENT, BAD, DARK, DIM, GOLD, GOOD, PANEL, RAISED, TEXT, bold, gap_colour, plain};
use crate::client::words::difference;
use crate::collision::Vec3;
use crate::movement::Buttons;
use bevy_egui::egui::{Align2, FontId, Pos2, Rect, Shape, Stroke, pos2, vec2};

/// The acceleration, in units a second squared, at which the speed's colour is full.
const FULL_TREND: f32 = 60.0;
const LANDING_SECONDS: f32 = 2.0;
const SIDE_PANEL_WIDTH: f32 = 128.0;
const GAP: f32 = 8.0;
const EXPLAINED_SECONDS: f32 = 5.0;
/// From the middle of the speed to what stands on either side of it.
const BESIDE_SPEED: f32 = 60.0;

/// Under the crosshair, or beside the figure that stands there in third person.
pub(super) fn speed_place(canvas: &Canvas, viewpoint: &Viewpoint) -> Pos2 {
    canvas.screen.center() + vec2(if viewpoint.is_outside { 200.0 } else { 0.0 }, 92.0)
}

pub(super) fn speed(canvas: &Canvas, place: Pos2, velocity: Vec3, trend: f32) {
    let colour = TEXT.lerp_to_gamma(if trend > 0.0 { GOOD } else { BAD }, (trend.abs() / FULL_TREND).min(1.0));
    let text = format!("{:.0}", velocity.truncate().length());
    canvas.outlined(place, Align2::CENTER_CENTER, text, bold(36.0), colour);
}

/// `explains` adds what a hard landing is, for a player who is learning.
pub(super) fn landing(canvas: &Canvas, speed_place: Pos2, landing: Landing, explains: bool) {
    const EXPLANATION: &str = "The ramp takes the speed that points into it. Meet it at a shallow angle, moving along it, to keep more. A drop from the start always costs some.";
    let (word, colour) = match landing.cost / landing.speed_before.max(1.0) {
        ..0.02 => ("clean", GOOD),
        ..0.08 => ("fair", GOLD),
        _ => ("hard", BAD),
    };
    let explains = explains && colour == BAD;
    let canvas = canvas.fading(if explains { EXPLAINED_SECONDS } else { LANDING_SECONDS } - landing.seconds_ago);
    let text = format!("{word} landing −{:.0} u/s", landing.cost);
    let panel =
        canvas.text_panel(speed_place + vec2(0.0, 24.0), Align2::CENTER_TOP, &text, bold(14.0), colour, f32::INFINITY);
    if explains {
        canvas.text_panel(panel.right_top() + vec2(GAP, 0.0), Align2::LEFT_TOP, EXPLANATION, plain(14.0), TEXT, 300.0);
    }
}

/// `theirs` is the ghost's speed as its clock started.
pub(super) fn departure(canvas: &Canvas, speed_place: Pos2, departure: Departure, theirs: Option<f32>) {
    let faster = theirs.filter(|_| departure.is_start).map(|theirs| (departure.speed - theirs).round());
    let against = faster.map(|faster| format!(" ({})", difference(faster.into(), 0))).unwrap_or_default();
    let colour = faster.map_or(TEXT, |faster| gap_colour((-faster).into()));
    let (canvas, text) =
        (canvas.fading(LANDING_SECONDS - departure.seconds_ago), format!("start {:.0}{against}", departure.speed));
    canvas.text_panel(
        speed_place - vec2(BESIDE_SPEED, 0.0),
        Align2::RIGHT_CENTER,
        &text,
        bold(14.0),
        colour,
        f32::INFINITY,
    );
}

/// The gap to the ghost. The arrow says which way it is going.
pub(super) fn live_gap(canvas: &Canvas, speed_place: Pos2, seconds: f64, trend: f64) {
    /// Seconds a second, under which the gap counts as steady.
    const STEADY: f64 = 0.02;
    let panel = Align2::LEFT_CENTER.anchor_size(speed_place + vec2(BESIDE_SPEED, 0.0), vec2(104.0, 32.0));
    canvas.panel(panel);
    let text = difference(seconds, if seconds.abs() < 100.0 { 2 } else { 0 });
    canvas.text(panel.left_center() + vec2(12.0, 0.0), Align2::LEFT_CENTER, text, bold(18.0), gap_colour(seconds));
    if trend.abs() > STEADY {
        let (centre, up) = (panel.right_center() - vec2(15.0, 0.0), vec2(0.0, -4.5 * trend.signum() as f32));
        let corners = vec![centre + up, centre - up + up.rot90() * 1.2, centre - up - up.rot90() * 1.2];
        canvas.painter.add(Shape::convex_polygon(corners, gap_colour(trend), Stroke::NONE));
    }
}

/// The turn rate on a scale from none to twice the ideal, above `floor`.
pub(super) fn trainer(canvas: &Canvas, floor: Rect, turn: TurnRate) {
    /// Within this share of the ideal rate, a strafe keeps 96% of its gain.
    const NEAR_IDEAL: f32 = 0.2;
    let panel = Align2::CENTER_BOTTOM.anchor_size(floor.center_top() - vec2(0.0, GAP), vec2(floor.width(), 40.0));
    let share = turn.actual / turn.ideal.max(f32::EPSILON);
    let (advice, colour) = match share - 1.0 {
        excess if excess < -NEAR_IDEAL => ("TURN FASTER", GOLD),
        excess if excess > NEAR_IDEAL => ("TURN SLOWER", BAD),
        _ => ("GOOD TURN", GOOD),
    };
    canvas.panel(panel);
    let bar = Rect::from_min_size(panel.min + vec2(14.0, 26.0), vec2(panel.width() - 28.0, 6.0));
    canvas.text(bar.left_top() - vec2(0.0, 5.0), Align2::LEFT_BOTTOM, advice, bold(11.0), colour);
    let rates = format!("{:.0} of {:.0}°/s", turn.actual, turn.ideal);
    canvas.text(bar.right_top() - vec2(0.0, 4.0), Align2::RIGHT_BOTTOM, rates, plain(13.0), TEXT);
    canvas.painter.rect_filled(bar, 2, RAISED);
    canvas.painter.rect_filled(bar.scale_from_center2(vec2(NEAR_IDEAL, 1.0)), 0, GOOD.gamma_multiply(0.6));
    let needle = bar.lerp_inside([(share / 2.0).min(1.0), 0.5]);
    canvas.painter.rect_filled(Rect::from_center_size(needle, vec2(4.0, 12.0)), 1, TEXT);
}

/// Sits right of `clock`.
pub(super) fn keys(canvas: &Canvas, clock: Rect, held: Buttons) {
    const CAPS: [(Buttons, &str, f32, f32); 6] = [
        (Buttons::DUCK, "DUCK", 0.0, 0.0),
        (Buttons::FORWARD, "W", 1.0, 0.0),
        (Buttons::JUMP, "JUMP", 2.0, 0.0),
        (Buttons::LEFT, "A", 0.0, 1.0),
        (Buttons::BACK, "S", 1.0, 1.0),
        (Buttons::RIGHT, "D", 2.0, 1.0),
    ];
    let pitch = vec2(SIDE_PANEL_WIDTH + 4.0, clock.height() + 4.0) / vec2(3.0, 2.0);
    for (button, name, column, row) in CAPS {
        let corner = clock.right_top() + vec2(GAP, 0.0) + pitch * vec2(column, row);
        let cap = Rect::from_min_size(corner, pitch - vec2(4.0, 4.0));
        let (fill, ink) = if held.has(button) { (ACCENT, DARK) } else { (PANEL, DIM) };
        canvas.painter.rect_filled(cap, 5, fill);
        canvas.text(cap.center(), Align2::CENTER_CENTER, name, bold(if name.len() > 1 { 11.0 } else { 17.0 }), ink);
    }
}

/// Sits left of `clock`.
pub(super) fn strafe(canvas: &Canvas, clock: Rect, sync: Option<f32>, gain: Option<f32>) {
    let panel = Rect::from_x_y_ranges(clock.left() - GAP - SIDE_PANEL_WIDTH..=clock.left() - GAP, clock.y_range());
    canvas.panel(panel);
    for (name, share, y) in [("SYNC", sync, 27.0), ("GAIN", gain, 58.0)] {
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
    canvas.text_panel(pos2(MARGIN, 84.0), Align2::LEFT_TOP, &text, FontId::monospace(12.0), TEXT, f32::INFINITY);
}
