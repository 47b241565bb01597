//! The names over other players' heads.

use crate::client::play::camera::Viewpoint;
use crate::client::render::axes::{to_bevy, view_transform};
use crate::client::render::figures::OtherSurfers;
use crate::client::render::projection;
use crate::client::ui::paint::Canvas;
use crate::client::ui::theme::{TEXT, bold};
use bevy::prelude::{Projection, Vec3};
use bevy_egui::egui::{Align2, vec2};

/// Further off than this, a name would only be clutter.
const FARTHEST: f32 = 4_000.0;
const ABOVE_THE_EYES: Vec3 = Vec3::new(0.0, 0.0, 10.0);

pub(super) fn draw(canvas: &Canvas, others: &OtherSurfers, viewpoint: &Viewpoint, fov: f32) {
    let Projection::Perspective(lens) = projection(fov) else { return };
    let camera = view_transform(viewpoint.position, viewpoint.view.pitch, viewpoint.view.yaw);
    let world_to_view = camera.compute_affine().inverse();
    let focal_length = canvas.screen.height() / 2.0 / (lens.fov / 2.0).tan();
    for (name, surfer) in &others.0 {
        let in_view = world_to_view.transform_point3(to_bevy(surfer.eyes() + ABOVE_THE_EYES));
        // Bevy's camera looks along -Z.
        let depth = -in_view.z;
        if (lens.near..FARTHEST).contains(&depth) {
            let at = canvas.screen.center() + vec2(in_view.x, -in_view.y) * focal_length / depth;
            canvas.outlined(at, Align2::CENTER_BOTTOM, name, bold(14.0), TEXT);
        }
    }
}
