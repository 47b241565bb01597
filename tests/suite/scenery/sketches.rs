//! What is laid over the map: lines, and riders.

use super::rig::*;
use crate::formats::make_vmf::{solid, world};
use crate::support::v;
use bevy::prelude::{Color, Vec2, Vec3};
use image::RgbImage;
use wishdir::client::render::prepare;
use wishdir::client::render::rider::Rider;
use wishdir::client::render::screenshot::{Offscreen, Shot};
use wishdir::client::render::sketch::{Pen, Sketch};
use wishdir::map::load_with_scenery;
use wishdir::settings::{Preferences, Settings};
use wishdir::{Level, Rules, Simulation, View};

/// Looks along +X at a black wall, from 100 before the origin and 30 above it. There a pixel is 0.625 units.
struct Studio {
    offscreen: Offscreen,
    simulation: Simulation,
    preferences: Preferences,
}

impl Studio {
    fn new() -> Self {
        Self::of_size([320, 240])
    }

    fn of_size(size: [u32; 2]) -> Self {
        let rig = Rig::new();
        let file = rig.0.write("a.vmf", world(&solid(1, [200, -900, -900], [220, 900, 900], "black")));
        let (map, scenery) = load_with_scenery(&file, &Default::default()).unwrap();
        let preferences = Preferences { mat_antialias: 0, mat_sun_shadows: false, ..Settings::default().preferences() };
        let mut offscreen = Offscreen::new(size.into(), &preferences).unwrap();
        offscreen.show(prepare(&scenery, &preferences, &Default::default()).unwrap()).unwrap();
        Self { offscreen, simulation: Simulation::new(Level::new(map), Rules::default()), preferences }
    }

    fn picture_of(&mut self, sketch: Sketch) -> RgbImage {
        *self.offscreen.sketch() = sketch;
        let shot = Shot { eyes: v(-100.0, 0.0, 30.0), view: View::default() };
        self.offscreen.draw(&self.simulation, &self.preferences, shot).unwrap()
    }

    /// A blue rider, seen from behind.
    fn rider(&mut self, surface_normal: Vec3, strafe: f32) -> RgbImage {
        let mut sketch = Sketch::default();
        let colour = Color::srgb(0.0, 0.0, 1.0);
        let view = View::default();
        let velocity = v(1000.0, 0.0, 0.0);
        Rider { origin: Vec3::ZERO, eye_height: 64.0, view, velocity, surface_normal, strafe, colour }
            .sketch(&mut sketch);
        self.picture_of(sketch)
    }
}

/// The pixels of a kind, to the right of the picture's middle and above it.
fn places(picture: &RgbImage, is_wanted: impl Fn([u8; 3]) -> bool) -> Vec<Vec2> {
    let wanted = picture.enumerate_pixels().filter(|(_, _, pixel)| is_wanted(pixel.0));
    wanted.map(|(x, y, _)| Vec2::new(x as f32 - 159.5, 119.5 - y as f32)).collect()
}

fn mean(places: &[Vec2]) -> Vec2 {
    places.iter().sum::<Vec2>() / places.len() as f32
}

#[test]
fn a_line_is_as_wide_as_its_pen_and_shows_through_a_wall_only_if_asked() {
    let mut studio = Studio::new();
    let mut red_pixels = |x, shows_through_walls| {
        let mut sketch = Sketch::with_pen(Pen { width: 4.0, shows_through_walls, ..Pen::default() });
        sketch.line(v(x, -2000.0, 30.0), v(x, 2000.0, 30.0), Color::srgb(1.0, 0.0, 0.0));
        places(&studio.picture_of(sketch), |pixel| pixel == [255, 0, 0]).len()
    };
    assert_eq!(red_pixels(0.0, false), 4 * 320);
    assert_eq!(red_pixels(400.0, false), 0);
    assert_eq!(red_pixels(400.0, true), 4 * 320);
}

#[test]
fn a_line_is_three_times_as_wide_at_4k_as_at_720p() {
    for (height, width_of_line) in [(720, 4), (2160, 12)] {
        let mut sketch = Sketch::with_pen(Pen { width: 4.0, ..Pen::default() });
        sketch.line(v(0.0, -2000.0, 30.0), v(0.0, 2000.0, 30.0), Color::WHITE);
        let picture = Studio::of_size([16, height]).picture_of(sketch);
        assert_eq!(places(&picture, |pixel| pixel != BLACK).len(), 16 * width_of_line);
    }
}

#[test]
fn a_rider_points_in_yellow_to_the_side_of_its_strafe() {
    let mut studio = Studio::new();
    let mut pointer = |strafe| places(&studio.rider(Vec3::Z, strafe), |[red, _, blue]| red > blue.saturating_add(60));
    assert_eq!(pointer(0.0), []);
    // The forearm starts 20 units out, which is 32 pixels.
    assert!(mean(&pointer(1.0)).x < -32.0);
    assert!(mean(&pointer(-1.0)).x > 32.0);
}

#[test]
fn a_rider_stands_upright_in_the_air_and_leans_out_from_a_ramp() {
    let mut studio = Studio::new();
    let mut degrees_to_the_right = |normal| {
        let body = places(&studio.rider(normal, 0.0), |pixel| pixel != BLACK);
        let middle = mean(&body);
        let upper_half: Vec<Vec2> = body.into_iter().filter(|place| place.y > middle.y).collect();
        (mean(&upper_half) - middle).angle_to(Vec2::Y).to_degrees()
    };
    assert!(degrees_to_the_right(Vec3::Z).abs() < 5.0);
    // The ramp's normal is 53° from upright, and the body takes on about 0.7 of that.
    assert!((22.0..53.0).contains(&degrees_to_the_right(v(0.0, -0.8, 0.6))));
    assert!((-53.0..-22.0).contains(&degrees_to_the_right(v(0.0, 0.8, 0.6))));
}
