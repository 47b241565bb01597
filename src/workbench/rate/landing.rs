//! How narrow a landing is. Riders know their line to the unit, so their falls say little of that. People do not.

use crate::collision::{Neighbourhood, Vec3};
use crate::game::Simulation;
use crate::movement::Surface;
use crate::workbench::rider::Lesson;

/// In face widths a second. Real maps of tier 1 have few landings that are narrower.
const EASY_NARROWNESS: f32 = 6.0;
/// People take as much longer to hit a target each time that it is halved (Fitts's law). The figure itself is chosen.
const TIERS_A_DOUBLING: f32 = 2.0;
/// So many of the narrowest landings are left out, since a line may graze things that are not meant as ramps.
const LANDINGS_LEFT_OUT: usize = 2;

/// A face is measured in steps of this length, and no farther each way than so many.
const STEP: f32 = 8.0;
const MOST_STEPS: usize = 256;

/// Where a flight comes down on a ramp.
#[derive(Clone, Copy)]
pub struct Landing {
    pub speed: f32,
    /// From the face's foot to its top, along the slope.
    pub face_width: f32,
}

/// The player's hull at rest against a ramp.
#[derive(Clone, Copy)]
struct Touch {
    origin: Vec3,
    normal: Vec3,
}

impl Landing {
    /// At the point with this index. `None` if no ramp is there.
    pub fn at(lesson: &Lesson, index: usize) -> Option<Self> {
        let point = &lesson.line.points[index];
        let normal = point.ramp?;
        let simulation = lesson.state_in_stage_near(index);
        // The run met the ramp between this point and the next, so either may be off it.
        let around = lesson.line.points[index..].iter().take(2);
        let widths = around.filter_map(|point| face_width(simulation, point.traced_origin(), normal));
        Some(Self { speed: point.velocity.length(), face_width: widths.reduce(f32::max)? })
    }

    /// The speed, in face widths a second. The same error of aim carries a faster player farther astray.
    fn narrowness(self) -> f32 {
        self.speed / self.face_width
    }
}

/// The tiers that a map gains for these landings.
pub fn tiers_for_narrowness(landings: impl Iterator<Item = Landing>) -> f32 {
    let mut narrowest_first: Vec<f32> = landings.map(Landing::narrowness).collect();
    narrowest_first.sort_by(|a, b| b.total_cmp(a));
    let Some(narrowness) = narrowest_first.get(LANDINGS_LEFT_OUT) else { return 0.0 };
    TIERS_A_DOUBLING * libm::log2f(narrowness / EASY_NARROWNESS).max(0.0)
}

/// Feels its way up and down the ramp that lies behind a place. `None` if there is none.
fn face_width(simulation: &Simulation, place: Vec3, normal: Vec3) -> Option<f32> {
    const FIRST_REACH: f32 = 128.0;
    /// A face ends at a crease of about 37°.
    const COSINE_OF_A_CREASE: f32 = 0.8;
    let mut near = Neighbourhood::default();
    let mut scene = simulation.scene(&mut near);
    let mut feel_for_a_ramp = |place: Vec3, normal: Vec3, reach: f32| {
        let trace = scene.trace(simulation.player().hull(), place + normal * STEP, place - normal * reach);
        let normal = trace.hit.filter(|_| !trace.start_solid)?.normal;
        let is_a_ramp = simulation.rules().movement.surface(normal) == Surface::Ramp;
        is_a_ramp.then_some(Touch { origin: trace.end, normal })
    };
    let first = feel_for_a_ramp(place, normal, FIRST_REACH)?;
    let mut width = STEP;
    for step in [STEP, -STEP] {
        let mut touch = first;
        for _ in 0..MOST_STEPS {
            let uphill = Vec3::Z.reject_from(touch.normal).normalize_or_zero();
            match feel_for_a_ramp(touch.origin + uphill * step, touch.normal, 2.0 * STEP) {
                Some(next) if next.normal.dot(touch.normal) > COSINE_OF_A_CREASE => touch = next,
                _ => break,
            }
            width += STEP;
        }
    }
    Some(width)
}
