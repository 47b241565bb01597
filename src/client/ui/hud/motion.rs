//! The parts of the HUD about how the player moves.

use crate::client::play::camera::Surfer;
use crate::client::play::meters::{Departure, Landing, TurnRate};
use crate::client::ui::paint::{Canvas, MARGIN};
use crate::client::ui::phrases::percent;
use crate::client::ui::theme::{ACCENT, BAD, DARK, DIM, GOLD, GOOD, PANEL, RAISED, TEXT, bold, gap_colour, plain};
use crate::client::words::difference;
use crate::collision::Vec3;
use crate::movement::Buttons;
use bevy_egui::egui::{Align2, FontId, Pos2, Rect, Shape, Stroke, pos2, vec2};

/// The acceleration, in units a second squared, at which the speed's colour is full.
const FULL_TREND: f32 = 60.0;
/// How long a landing's cost or a start speed stays on screen.
const SHOWN_SECONDS: f32 = 2.0;
/// A landing that costs less than this share of the speed is clean.
const CLEAN_LANDING: f32 = 0.02;
/// One that costs less than this share is fair, and any other is hard.
const FAIR_LANDING: f32 = 0.08;
/// From the middle of the speed to what stands on either side of it.
const BESIDE_SPEED: f32 = 60.0;

pub(super) fn speed(canvas: &Canvas, place: Pos2, velocity: Vec3, trend: f32) {
    let tint = if trend > 0.0 { GOOD } else { BAD };
    let colour = TEXT.lerp_to_gamma(tint, (trend.abs() / FULL_TREND).min(1.0));
    let text = format!("{:.0}", velocity.truncate().length());
    canvas.outlined(place, Align2::CENTER_CENTER, text, bold(36.0), colour);
}

/// The speed that the last landing cost.
pub(super) fn landing(canvas: &Canvas, speed_place: Pos2, landing: Landing) {
    let share_lost = landing.cost / landing.speed_before.max(1.0);
    let (verdict, colour) = match share_lost {
        ..CLEAN_LANDING => ("clean", GOOD),
        ..FAIR_LANDING => ("fair", GOLD),
        _ => ("hard", BAD),
    };
    let canvas = canvas.fading(SHOWN_SECONDS - landing.seconds_ago);
    let text = format!("{verdict} landing −{:.0} u/s", landing.cost);
    let above_speed = speed_place - vec2(0.0, 22.0);
    canvas.text_panel(above_speed, Align2::CENTER_BOTTOM, &text, bold(14.0), colour, f32::INFINITY);
}

/// The speed at which the player left a zone. At the run's start it is compared with the ghost's.
pub(super) fn departure(canvas: &Canvas, speed_place: Pos2, departure: Departure, ghost_speed: Option<f32>) {
    let mut text = format!("start {:.0}", departure.speed);
    let mut colour = TEXT;
    if departure.is_start
        && let Some(ghost_speed) = ghost_speed
    {
        let faster_by = f64::from((departure.speed - ghost_speed).round());
        text += &format!(" ({})", difference(faster_by, 0));
        colour = gap_colour(-faster_by);
    }
    let canvas = canvas.fading(SHOWN_SECONDS - departure.seconds_ago);
    let left_of_speed = speed_place - vec2(BESIDE_SPEED, 0.0);
    canvas.text_panel(left_of_speed, Align2::RIGHT_CENTER, &text, bold(14.0), colour, f32::INFINITY);
}

/// The gap to the ghost. The arrow says which way it is going.
pub(super) fn live_gap(canvas: &Canvas, speed_place: Pos2, seconds: f64, trend: f64) {
    /// Seconds a second, under which the gap counts as steady.
    const STEADY: f64 = 0.02;
    let panel = Align2::LEFT_CENTER.anchor_size(speed_place + vec2(BESIDE_SPEED, 0.0), vec2(104.0, 32.0));
    canvas.panel(panel);
    let decimals = if seconds.abs() < 100.0 { 2 } else { 0 };
    let text = difference(seconds, decimals);
    canvas.text(panel.left_center() + vec2(12.0, 0.0), Align2::LEFT_CENTER, text, bold(18.0), gap_colour(seconds));
    if trend.abs() > STEADY {
        let centre = panel.right_center() - vec2(15.0, 0.0);
        let to_tip = vec2(0.0, -4.5 * trend.signum() as f32);
        let to_side = to_tip.rot90() * 1.2;
        let corners = vec![centre + to_tip, centre - to_tip + to_side, centre - to_tip - to_side];
        canvas.painter.add(Shape::convex_polygon(corners, gap_colour(trend), Stroke::NONE));
    }
}

/// The turn rate on a scale from none to twice the ideal.
pub(super) fn trainer(canvas: &Canvas, panel: Rect, turn: TurnRate) {
    /// Within this share of the ideal rate, a strafe keeps 96% of its gain.
    const NEAR_IDEAL: f32 = 0.2;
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

/// The held keys.
pub(super) fn keys(canvas: &Canvas, place: Rect, held: Buttons) {
    const ROWS: [[(Buttons, &str); 3]; 2] = [
        [(Buttons::DUCK, "DUCK"), (Buttons::FORWARD, "W"), (Buttons::JUMP, "JUMP")],
        [(Buttons::LEFT, "A"), (Buttons::BACK, "S"), (Buttons::RIGHT, "D")],
    ];
    let spacing = vec2(4.0, 4.0);
    let cell_size = (place.size() + spacing) / vec2(3.0, 2.0);
    for (row, buttons) in ROWS.into_iter().enumerate() {
        for (column, (button, name)) in buttons.into_iter().enumerate() {
            let corner = place.min + cell_size * vec2(column as f32, row as f32);
            key_cap(canvas, Rect::from_min_size(corner, cell_size - spacing), name, held.has(button));
        }
    }
}

fn key_cap(canvas: &Canvas, cap: Rect, name: &str, is_held: bool) {
    let (fill, ink) = if is_held { (ACCENT, DARK) } else { (PANEL, DIM) };
    let font_size = if name.len() > 1 { 11.0 } else { 17.0 };
    canvas.painter.rect_filled(cap, 5, fill);
    canvas.text(cap.center(), Align2::CENTER_CENTER, name, bold(font_size), ink);
}

/// The sync and gain meters.
pub(super) fn strafe(canvas: &Canvas, panel: Rect, sync: Option<f32>, gain: Option<f32>) {
    canvas.panel(panel);
    let bar_at = |y| Rect::from_min_size(panel.min + vec2(12.0, y), vec2(panel.width() - 24.0, 3.0));
    meter(canvas, bar_at(27.0), "SYNC", sync);
    meter(canvas, bar_at(58.0), "GAIN", gain);
}

fn meter(canvas: &Canvas, bar: Rect, name: &str, share: Option<f32>) {
    let value = share.map_or("–".into(), percent);
    canvas.text(bar.left_top() - vec2(0.0, 3.0), Align2::LEFT_BOTTOM, name, bold(11.0), DIM);
    canvas.text(bar.right_top() - vec2(0.0, 2.0), Align2::RIGHT_BOTTOM, value, plain(15.0), TEXT);
    canvas.painter.rect_filled(bar, 1, RAISED);
    canvas.painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share.unwrap_or(0.0)), 1, ACCENT);
}

pub(super) fn position(canvas: &Canvas, surfer: &Surfer) {
    let line = |name, Vec3 { x, y, z }| format!("{name} {x:9.2} {y:9.2} {z:9.2}");
    let angles = format!("ang {:9.2} {:9.2}", surfer.view.pitch, surfer.view.yaw);
    let text = [line("pos", surfer.origin), line("vel", surfer.velocity), angles].join("\n");
    canvas.text_panel(pos2(MARGIN, 84.0), Align2::LEFT_TOP, &text, FontId::monospace(12.0), TEXT, f32::INFINITY);
}
