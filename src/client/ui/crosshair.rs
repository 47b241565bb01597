//! The crosshair, from CS:S's own cvars, so that a copied config brings the player's.

use crate::settings::Preferences;
use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Vec2};

/// CS:S measures the crosshair on a screen 480 high, and the HUD is laid out for one of 720.
const SCALE: f32 = 1.5;
const GAP: f32 = 4.0;
const LONGEST_ARM: f32 = 400.0;
const THICKEST_ARM: f32 = 12.0;
/// The black edge that sets it off from any background.
const EDGE: f32 = 1.0;
/// The colours that `cl_crosshaircolor` 0 to 4 stand for. Any higher value means the player's own colour.
const COLOURS: [[u8; 3]; 5] = [[50, 250, 50], [250, 50, 50], [50, 50, 250], [250, 250, 50], [50, 250, 250]];

pub(super) fn crosshair_colour(preferences: &Preferences) -> [u8; 3] {
    if let Some(&colour) = COLOURS.get(preferences.cl_crosshaircolor as usize) {
        return colour;
    }
    let own = [preferences.cl_crosshaircolor_r, preferences.cl_crosshaircolor_g, preferences.cl_crosshaircolor_b];
    own.map(|channel| channel as u8)
}

pub(super) fn draw_crosshair(painter: &Painter, centre: Pos2, preferences: &Preferences) {
    let [red, green, blue] = crosshair_colour(preferences);
    let width = (preferences.cl_crosshairthickness * SCALE).clamp(1.0, THICKEST_ARM);
    let length = (preferences.cl_crosshairsize * SCALE).min(LONGEST_ARM);
    let arms = [Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT, Vec2::UP].map(|direction| {
        let inner_end = centre + direction * (GAP + width / 2.0);
        let across = direction.rot90() * width / 2.0;
        Rect::from_two_pos(inner_end - across, inner_end + direction * length + across)
    });
    // It is drawn twice: a little larger in black, and then in its colour.
    for (edge, colour) in [(EDGE, Color32::BLACK), (0.0, Color32::from_rgb(red, green, blue))] {
        if length > 0.0 {
            for arm in arms {
                painter.rect_filled(arm.expand(edge), 0, colour);
            }
        }
        if preferences.cl_crosshairdot {
            let radius = width / 2.0 + 1.25 + edge * 1.5;
            painter.circle_filled(centre, radius, colour);
        }
    }
}
