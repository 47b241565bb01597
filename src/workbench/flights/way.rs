//! A flight's way as seen from above. Its height is left to gravity, so steering is all that a rider can choose.

use crate::collision::Vec3;
use crate::map::native::LaidRamp;
use bevy::math::Vec2;

/// The lines of a face that a rider may aim for, from the ridge down.
const DEPTHS: [f32; 10] = [0.05, 0.15, 0.25, 1.0 / 3.0, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95];
const CURVE_POINTS: usize = 16;
/// A ramp is joined no nearer to the take-off than this.
const LEAST_APPROACH: f32 = 48.0;
/// The cosine of the widest angle from straight on at which a rider can make for a ramp.
const WIDEST_APPROACH: f32 = 0.2;

/// A point of a way, with the face under it if there is one.
#[derive(Clone, Copy)]
pub struct WayPoint {
    pub place: Vec2,
    pub face: Option<FaceBelow>,
}

#[derive(Clone, Copy)]
pub struct FaceBelow {
    pub height: f32,
    pub normal: Vec3,
}

/// Where a way comes over a ramp.
#[derive(Clone, Copy)]
pub struct Approach {
    depth: f32,
    /// The piece, and how far along it from 0 to 1.
    piece: usize,
    share: f32,
}

impl Approach {
    fn place(self, ramp: &LaidRamp) -> Vec3 {
        ramp.on_face(self.piece, self.depth).lerp(ramp.on_face(self.piece + 1, self.depth), self.share)
    }

    fn heading(self, ramp: &LaidRamp) -> Vec2 {
        (ramp.on_face(self.piece + 1, self.depth) - ramp.on_face(self.piece, self.depth)).truncate().normalize_or_zero()
    }
}

/// The ways onto a ramp for a rider who leaves `from` along `heading`. The one that needs the least steering is first.
pub fn approaches(ramp: &LaidRamp, from: Vec2, heading: Vec2) -> Vec<Approach> {
    let chord = |approach: &Approach| (approach.place(ramp).truncate() - from).normalize_or_zero();
    // An even turn's chord lies midway between its two headings.
    let evenness = |approach: &Approach| chord(approach).dot((heading + approach.heading(ramp)).normalize_or_zero());
    let mut found: Vec<Approach> = DEPTHS.iter().filter_map(|&depth| first_ahead(ramp, depth, from, heading)).collect();
    found.retain(|approach| chord(approach).dot(heading) > WIDEST_APPROACH);
    found.sort_by(|a, b| evenness(b).total_cmp(&evenness(a)));
    found
}

/// A ramp may begin under the one before it, so a line is joined where it first lies ahead.
fn first_ahead(ramp: &LaidRamp, depth: f32, from: Vec2, heading: Vec2) -> Option<Approach> {
    let lead = |section: usize| (ramp.on_face(section, depth).truncate() - from).dot(heading) - LEAST_APPROACH;
    let piece = (0..ramp.sections.len() - 1).find(|&piece| lead(piece + 1) > 0.0)?;
    let share = if lead(piece) > 0.0 { 0.0 } else { lead(piece) / (lead(piece) - lead(piece + 1)) };
    Some(Approach { depth, piece, share })
}

/// A smooth curve to the ramp, and then along it.
pub fn way_onto(ramp: &LaidRamp, approach: Approach, from: Vec2, heading: Vec2) -> impl Iterator<Item = WayPoint> {
    let entry = approach.place(ramp);
    let to = entry.truncate();
    let pull = from.distance(to) / 3.0;
    let controls = [from, from + heading * pull, to - approach.heading(ramp) * pull, to];
    let curve = (1..CURVE_POINTS).map(move |point| bezier(controls, point as f32 / CURVE_POINTS as f32));

    let over = move |point: Vec3, piece: usize| WayPoint {
        place: point.truncate(),
        face: Some(FaceBelow { height: point.z, normal: ramp.normal(piece) }),
    };
    let pieces = approach.piece..ramp.sections.len() - 1;
    let along = pieces.map(move |piece| over(ramp.on_face(piece + 1, approach.depth), piece));
    curve.map(|place| WayPoint { place, face: None }).chain([over(entry, approach.piece)]).chain(along)
}

fn bezier([a, b, c, d]: [Vec2; 4], share: f32) -> Vec2 {
    let middle = b.lerp(c, share);
    let early = a.lerp(b, share).lerp(middle, share);
    let late = middle.lerp(c.lerp(d, share), share);
    early.lerp(late, share)
}
