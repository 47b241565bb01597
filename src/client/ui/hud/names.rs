//! The names over other players' heads.

use crate::client::play::camera::Viewpoint;
use crate::client::render::axes::{to_bevy, view_transform};
use crate::client::render::figures::OtherSurfers;
use crate::client::ui::paint::Canvas;
use crate::client::ui::theme::{TEXT, bold};
use bevy::prelude::{Projection, Vec3};
use bevy_egui::egui::{Align2, vec2};

/// Further off than this, a name would only be clutter.
const FARTHEST: f32 = 4_000.0;
const ABOVE_THE_EYES: Vec3 = Vec3::new(0.0, 0.0, 10.0);

pub(super) fn draw(canvas: &Canvas, others: &OtherSurfers, viewpoint: &Viewpoint, fov: f32) {
    let Projection::Perspective(lens) = crate::client::render::projection(fov) else { return };
    let to_view =
        view_transform(viewpoint.position, viewpoint.view.pitch, viewpoint.view.yaw).compute_affine().inverse();
    let focal_length = canvas.screen.height() / 2.0 / (lens.fov / 2.0).tan();
    for (name, surfer) in &others.0 {
        let seen = to_view.transform_point3(to_bevy(surfer.eyes() + ABOVE_THE_EYES));
        if (lens.near..FARTHEST).contains(&-seen.z) {
            let at = canvas.screen.center() + vec2(seen.x, -seen.y) * focal_length / -seen.z;
            canvas.outlined(at, Align2::CENTER_BOTTOM, name, bold(14.0), TEXT);
        }
    }
}
