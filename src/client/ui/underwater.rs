//! Tints the picture while the camera is under water.

use crate::client::play::camera::Viewpoint;
use crate::client::play::session::Session;
use crate::collision::{Contents, Neighbourhood};
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Color32, LayerId};

const WATER_TINT: Color32 = Color32::from_rgba_premultiplied(8, 48, 66, 125);

pub(super) fn draw(mut contexts: EguiContexts, session: Res<Session>, viewpoint: Res<Viewpoint>) {
    let near = &mut Neighbourhood::default();
    let contents = session.simulation().scene(near).contents_at(viewpoint.position, Contents::LIQUID);
    if contents.intersects(Contents::LIQUID)
        && let Ok(context) = contexts.ctx_mut()
    {
        context.layer_painter(LayerId::background()).rect_filled(context.viewport_rect(), 0.0, WATER_TINT);
    }
}
