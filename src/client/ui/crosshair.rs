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
/// The colours that `cl_crosshaircolor` numbers. Past them is the player's own.
const COLOURS: [[u8; 3]; 5] = [[50, 250, 50], [250, 50, 50], [50, 50, 250], [250, 250, 50], [50, 250, 250]];

pub(super) fn crosshair_colour(preferences: &Preferences) -> [u8; 3] {
    let own = [preferences.cl_crosshaircolor_r, preferences.cl_crosshaircolor_g, preferences.cl_crosshaircolor_b];
    COLOURS.get(preferences.cl_crosshaircolor as usize).copied().unwrap_or(own.map(|part| part as u8))
}

pub(super) fn draw_crosshair(painter: &Painter, centre: Pos2, preferences: &Preferences) {
    let [red, green, blue] = crosshair_colour(preferences);
    let width = (preferences.cl_crosshairthickness * SCALE).clamp(1.0, THICKEST_ARM);
    let length = (preferences.cl_crosshairsize * SCALE).min(LONGEST_ARM);
    let arm = |along: Vec2| {
        let (near, across) = (centre + along * (GAP + width / 2.0), along.rot90() * width / 2.0);
        Rect::from_two_pos(near - across, near + along * length + across)
    };
    let arms = [Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT, Vec2::UP].map(arm);
    for (edge, colour) in [(EDGE, Color32::BLACK), (0.0, Color32::from_rgb(red, green, blue))] {
        for arm in arms.iter().filter(|_| length > 0.0) {
            painter.rect_filled(arm.expand(edge), 0, colour);
        }
        if preferences.cl_crosshairdot {
            painter.circle_filled(centre, width / 2.0 + 1.25 + edge * 1.5, colour);
        }
    }
}
