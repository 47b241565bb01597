//! The picture beside each map: the one taken when it was first opened, or else a drawing.

use crate::library::Listing;
use crate::map::Theme;
use crate::store::{DataFolder, MapSummary};
use bevy_egui::egui::{self, Color32, ColorImage, Painter, Rect, Shape, Stroke, TextureHandle};
use std::collections::HashMap;

/// Past this many, the pictures are read again as they come into view.
const MOST_KEPT: usize = 256;

/// The pictures that have been on screen. A map without one has an entry too, so that it is looked for once.
#[derive(Default)]
pub(super) struct Pictures {
    by_name: HashMap<String, Option<TextureHandle>>,
    /// One is read a frame, so that scrolling stays smooth.
    last_read_in: u64,
}

impl Pictures {
    pub fn draw(&mut self, painter: &Painter, rect: Rect, map: &Listing, data: &DataFolder) {
        let frame = painter.ctx().cumulative_frame_nr();
        let is_unread = map.is_installed() && !self.by_name.contains_key(&map.name);
        if is_unread && std::mem::replace(&mut self.last_read_in, frame) != frame {
            if self.by_name.len() >= MOST_KEPT {
                self.by_name.clear();
            }
            let picture = image::open(data.map_picture(&map.name)).ok().map(image::DynamicImage::into_rgb8);
            let picture = picture.map(|it| ColorImage::from_rgb([it.width() as usize, it.height() as usize], &it));
            let texture = picture.map(|it| painter.ctx().load_texture(&map.name, it, egui::TextureOptions::LINEAR));
            self.by_name.insert(map.name.clone(), texture);
        }
        match self.by_name.get(&map.name) {
            Some(Some(texture)) => {
                let whole = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
                painter.image(texture.id(), rect, whole, Color32::WHITE);
            }
            _ => {
                let mut faded = painter.clone();
                faded.multiply_opacity(if map.is_installed() { 1.0 } else { 0.12 });
                drawing(&faded, rect, map.summary.as_ref());
            }
        }
    }
}

/// Two ramps against the sky, in the map's own colours.
fn drawing(painter: &Painter, rect: Rect, summary: Option<&MapSummary>) {
    let usual = Theme::default();
    let colours = summary.map_or([usual.zenith, usual.horizon, usual.ramp], |summary| summary.colours);
    let [zenith, horizon, ramp] =
        colours.map(|colour| colour.map(|part| (part * 255.0) as u8)).map(|[r, g, b]| Color32::from_rgb(r, g, b));
    painter.add(Shape::gradient_rect(rect, egui::Direction::TopDown, [zenith, horizon]));
    let face = |corners: &[[f32; 2]], colour| {
        painter.add(Shape::convex_polygon(
            corners.iter().map(|&corner| rect.lerp_inside(corner)).collect(),
            colour,
            Stroke::NONE,
        ));
    };
    face(&[[0.72, 0.44], [0.86, 0.4], [0.93, 0.55], [0.8, 0.66], [0.64, 0.64]], ramp.lerp_to_gamma(horizon, 0.45));
    face(&[[0.24, 0.42], [0.56, 0.34], [0.68, 0.62], [0.48, 1.0]], ramp);
    face(&[[0.24, 0.42], [0.48, 1.0], [0.02, 1.0]], ramp.lerp_to_gamma(Color32::BLACK, 0.45));
}
