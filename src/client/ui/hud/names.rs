//! The names over other players' heads.

use crate::client::play::camera::Viewpoint;
use crate::client::render::eye::Eye;
use crate::client::render::figures::OtherSurfers;
use crate::client::ui::paint::Canvas;
use crate::client::ui::theme::{TEXT, bold};
use bevy::prelude::{Vec2, Vec3};
use bevy_egui::egui::Align2;

/// Further off than this, a name would only be clutter.
const FARTHEST: f32 = 4_000.0;
const ABOVE_THE_EYES: Vec3 = Vec3::new(0.0, 0.0, 10.0);

pub(super) fn draw(canvas: &Canvas, others: &OtherSurfers, viewpoint: &Viewpoint, fov: f32) {
    let size = Vec2::new(canvas.screen.width(), canvas.screen.height()).as_uvec2();
    let eye = Eye::new(viewpoint.position, viewpoint.view, fov, size);
    for (name, surfer) in &others.0 {
        if surfer.eyes().distance(viewpoint.position) < FARTHEST
            && let Some(share) = eye.on_screen(surfer.eyes() + ABOVE_THE_EYES)
        {
            let at = canvas.screen.lerp_inside(share.to_array());
            canvas.outlined(at, Align2::CENTER_BOTTOM, name, bold(14.0), TEXT);
        }
    }
}
