//! The picture beside each map: the one taken when it was first opened, or else a drawing.

use crate::library::Listing;
use crate::map::Theme;
use crate::store::{DataFolder, MapSummary};
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use bevy_egui::egui::{self, Color32, ColorImage, Painter, Rect, Shape, Stroke, TextureHandle};
use std::collections::HashMap;
use std::path::Path;

/// Past this many, the pictures are read again as they come into view.
const MOST_KEPT: usize = 256;

/// The pictures that have been on screen. A map without one has an entry too, so that it is looked for once.
#[derive(Default)]
pub(super) struct Pictures {
    by_name: HashMap<String, Option<TextureHandle>>,
    /// The one that is being read, on another thread.
    reading: Option<(String, Task<Option<TextureHandle>>)>,
}

impl Pictures {
    pub fn draw(&mut self, painter: &Painter, rect: Rect, map: &Listing, data: &DataFolder) {
        self.take_what_was_read();
        if !self.by_name.contains_key(&map.name) && self.reading.is_none() {
            let context = painter.ctx().clone();
            let path = data.map_picture(&map.name);
            let task = IoTaskPool::get().spawn(async move { read_picture(&context, &path) });
            self.reading = Some((map.name.clone(), task));
        }
        if let Some(Some(texture)) = self.by_name.get(&map.name) {
            let whole_texture = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
            painter.image(texture.id(), rect, whole_texture, Color32::WHITE);
        } else {
            drawing(painter, rect, map.summary.as_ref());
        }
    }

    fn take_what_was_read(&mut self) {
        let Some((name, task)) = &mut self.reading else { return };
        let Some(picture) = check_ready(task) else { return };
        if self.by_name.len() >= MOST_KEPT {
            self.by_name.clear();
        }
        self.by_name.insert(name.clone(), picture);
        self.reading = None;
    }
}

fn read_picture(context: &egui::Context, path: &Path) -> Option<TextureHandle> {
    let pixels = image::open(path).ok()?.into_rgb8();
    let size = [pixels.width() as usize, pixels.height() as usize];
    let picture = ColorImage::from_rgb(size, &pixels);
    Some(context.load_texture(path.to_string_lossy(), picture, egui::TextureOptions::LINEAR))
}

/// Two ramps against the sky, in the map's own colours.
fn drawing(painter: &Painter, rect: Rect, summary: Option<&MapSummary>) {
    let usual = Theme::default();
    let colours = summary.map_or([usual.zenith, usual.horizon, usual.ramp], |summary| summary.colours);
    let [zenith, horizon, ramp] = colours.map(|colour| {
        let [red, green, blue] = colour.map(|channel| (channel * 255.0) as u8);
        Color32::from_rgb(red, green, blue)
    });
    painter.add(Shape::gradient_rect(rect, egui::Direction::TopDown, [zenith, horizon]));
    let distant_ramp = [[0.72, 0.44], [0.86, 0.4], [0.93, 0.55], [0.8, 0.66], [0.64, 0.64]];
    let lit_face = [[0.24, 0.42], [0.56, 0.34], [0.68, 0.62], [0.48, 1.0]];
    let shaded_face = [[0.24, 0.42], [0.48, 1.0], [0.02, 1.0]];
    polygon(painter, rect, &distant_ramp, ramp.lerp_to_gamma(horizon, 0.45));
    polygon(painter, rect, &lit_face, ramp);
    polygon(painter, rect, &shaded_face, ramp.lerp_to_gamma(Color32::BLACK, 0.45));
}

/// `corners` are given as shares of the width and height of `rect`.
fn polygon(painter: &Painter, rect: Rect, corners: &[[f32; 2]], colour: Color32) {
    let points = corners.iter().map(|&corner| rect.lerp_inside(corner)).collect();
    painter.add(Shape::convex_polygon(points, colour, Stroke::NONE));
}
