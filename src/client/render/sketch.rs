//! Coloured lines, see-through faces and riders' limbs laid over the world: zones, ghosts, findings and the debug view.

use super::axes::to_bevy;
use crate::collision::Bounds;
use bevy::prelude::*;
use bevy::render::render_resource::Buffer;
use bytemuck::{Pod, Zeroable};
use std::ops::Range;
use std::sync::{Arc, OnceLock, Weak};

const USUAL_LINE_WIDTH: f32 = 2.5;
/// The speed that the last colour of the scale stands for.
const RED_SPEED: f32 = 3_000.0;
const ARROW_TIP_LENGTH: f32 = 6.0;

/// A drawing in Source's axes. It can be made on any thread.
#[derive(Default)]
pub struct Sketch {
    pen: Pen,
    pub(super) lines: Vec<Line>,
    /// Three for each triangle of its faces.
    pub(super) corners: Vec<Corner>,
    pub(super) limbs: Vec<Limb>,
}

/// How a sketch's lines are drawn.
#[derive(Clone)]
pub struct Pen {
    /// In pixels of a window 720 high. Lines are wider in a larger one.
    pub width: f32,
    pub shows_through_walls: bool,
    /// Lines fade in between these distances from the eye.
    pub fade_in: Range<f32>,
}

impl Default for Pen {
    fn default() -> Self {
        Self { width: USUAL_LINE_WIDTH, shows_through_walls: false, fade_in: -1.0..0.0 }
    }
}

// These three are laid out as assets/shaders/sketch.wgsl reads them. Axes are Bevy's, and colours are in sRGB.

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Line {
    ends: [[f32; 3]; 2],
    colours: [[u8; 4]; 2],
    /// The pen's width, 1 if it shows through walls, and the ends of its fading in.
    pen: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Corner {
    position: [f32; 3],
    colour: [u8; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Limb {
    ends: [[f32; 3]; 2],
    side: [f32; 3],
    girths: [[f32; 2]; 2],
    colour: [u8; 4],
}

/// One end of a limb.
#[derive(Clone, Copy)]
pub struct Joint {
    pub position: Vec3,
    /// Half of the limb's width there, and half of its thickness.
    pub girth: Vec2,
}

fn bytes_of(colour: Color) -> [u8; 4] {
    colour.to_srgba().to_u8_array()
}

impl Sketch {
    pub fn with_pen(pen: Pen) -> Self {
        Self { pen, ..default() }
    }

    /// A line through the points, which blends from each one's colour to the next's.
    pub fn path(&mut self, points: impl IntoIterator<Item = (Vec3, Color)>) {
        let Pen { width, shows_through_walls, ref fade_in } = self.pen;
        let pen = [width, shows_through_walls.into(), fade_in.start, fade_in.end];
        let mut points = points.into_iter().map(|(point, colour)| (to_bevy(point).to_array(), bytes_of(colour)));
        let Some((mut from, mut from_colour)) = points.next() else { return };
        for (to, to_colour) in points {
            self.lines.push(Line { ends: [from, to], colours: [from_colour, to_colour], pen });
            from = to;
            from_colour = to_colour;
        }
    }

    pub fn line(&mut self, from: Vec3, to: Vec3, colour: Color) {
        self.path([(from, colour), (to, colour)]);
    }

    /// A closed line through the corners.
    pub fn outline(&mut self, corners: &[Vec3], colour: Color) {
        self.path(corners.iter().chain(corners.first()).map(|&corner| (corner, colour)));
    }

    pub fn box_edges(&mut self, bounds: Bounds, colour: Color) {
        let low = ring(bounds, bounds.min.z);
        let high = ring(bounds, bounds.max.z);
        self.outline(&low, colour);
        self.outline(&high, colour);
        for (from, to) in low.into_iter().zip(high) {
            self.line(from, to, colour);
        }
    }

    /// One that is under a unit long is left out.
    pub fn arrow(&mut self, from: Vec3, along: Vec3, colour: Color) {
        if along.length() <= 1.0 {
            return;
        }
        let tip = from + along;
        let direction = along.normalize();
        let (across, up) = direction.any_orthonormal_pair();
        self.line(from, tip, colour);
        for barb in [across, -across, up, -up] {
            self.line(tip, tip + (barb - direction).normalize() * ARROW_TIP_LENGTH, colour);
        }
    }

    /// A convex face, seen from both sides.
    pub fn face(&mut self, corners: &[(Vec3, Color)]) {
        for last in 2..corners.len() {
            for (corner, colour) in [corners[0], corners[last - 1], corners[last]] {
                self.corners.push(Corner { position: to_bevy(corner).into(), colour: bytes_of(colour) });
            }
        }
    }

    /// A lit, tapering bar with bevelled edges, whose width lies as nearly as it can along `side`.
    pub fn limb(&mut self, from: Joint, to: Joint, side: Vec3, colour: Color) {
        self.limbs.push(Limb {
            ends: [from, to].map(|joint| to_bevy(joint.position).into()),
            side: to_bevy(side).into(),
            girths: [from, to].map(|joint| joint.girth.into()),
            colour: bytes_of(colour),
        });
    }

    pub(super) fn clear(&mut self) {
        self.lines.clear();
        self.corners.clear();
        self.limbs.clear();
    }
}

/// The corners of a box at one height, counter-clockwise from above.
pub(crate) fn ring(bounds: Bounds, z: f32) -> [Vec3; 4] {
    let Bounds { min, max } = bounds;
    [(min.x, min.y), (max.x, min.y), (max.x, max.y), (min.x, max.y)].map(|(x, y)| Vec3::new(x, y, z))
}

/// Blue when slow, through green and yellow, to red.
pub(crate) fn speed_colour(speed: f32) -> Color {
    const BLUE_HUE: f32 = 230.0;
    // The power gives more of the scale to low speeds.
    let share_of_scale = (speed / RED_SPEED).min(1.0).powf(0.7);
    Color::hsl(BLUE_HUE * (1.0 - share_of_scale), 0.95, 0.55)
}

/// All that is sketched over the world.
#[derive(Resource, Default)]
pub struct Sketches {
    /// It is wiped after each frame.
    pub this_frame: Sketch,
    pub(super) kept: Vec<Weak<KeptSketch>>,
}

/// A sketch that is handed to the GPU once.
pub(super) struct KeptSketch {
    pub sketch: Sketch,
    pub buffer: OnceLock<Buffer>,
}

/// Dropping it takes the sketch away.
#[must_use = "the sketch shows only while this is kept"]
pub struct ShownSketch {
    _kept: Arc<KeptSketch>,
}

impl Sketches {
    pub fn show(&mut self, sketch: Sketch) -> ShownSketch {
        let kept = Arc::new(KeptSketch { sketch, buffer: OnceLock::new() });
        self.kept.retain(|kept| kept.strong_count() > 0);
        self.kept.push(Arc::downgrade(&kept));
        ShownSketch { _kept: kept }
    }
}
