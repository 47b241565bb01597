//! What a run's positions say about each tick: the player's velocity and energy, and what they touched.

use crate::collision::Vec3;
use crate::movement::Buttons;
use crate::runs::fall::{USUAL_GRAVITY, fall_per_tick};
use crate::runs::{Frame, Ghost};

/// A move this long is a teleport if it is also this many times the moves on either side.
const SHORTEST_TELEPORT: f32 = 48.0;
const TELEPORT_RATIO: f32 = 3.0;
/// Ducking in the air, or a stair, lifts the feet by more than this in one tick with no change of velocity.
const SMALLEST_LIFT: f32 = 3.0;
/// Something holds the player up if it takes this share of gravity. The steepest ramps take about a tenth.
const LEAST_SUPPORT: f32 = 0.08;
/// Supported at no more than this speed and on a gentle slope, the player is walking.
const FASTEST_WALK: f32 = 300.0;
/// Rising or falling slower than this, in units a second, the player is on the level.
const LEVEL_RISE: f32 = 0.5;
/// A smaller change of velocity in one tick can be friction or a strafe.
const SOFTEST_KNOCK: f32 = 40.0;
/// The sine of the steepest push that a wall gives.
const WALL_SLOPE: f32 = 0.15;
/// A push is the keys' own if the cosine between it and their direction is above this.
const ALONG_THE_KEYS: f32 = 0.97;
/// Momentum Mod records keys up to this many ticks after they act.
const KEY_LAG: usize = 4;
/// A touch is a boarding after this long off any ramp, and the boarding lasts this long.
const SHORTEST_FLIGHT_SECONDS: f64 = 0.1;
const BOARDING_SECONDS: f64 = 0.1;
/// Slower than this, the player is standing.
pub const STANDING_SPEED: f32 = 30.0;

/// What the player touched during a tick, or what else moved them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    Air,
    /// The first moments on a ramp.
    Boarding,
    Ramp,
    Ground,
    Wall,
    Teleport,
    /// It stands for the failed tries that were cut out before it.
    Retry,
}

impl Footing {
    pub fn is_on_a_ramp(self) -> bool {
        matches!(self, Self::Boarding | Self::Ramp)
    }

    /// Whether the run skips to this sample, by a teleport or over failed tries that were cut out.
    pub fn is_a_jump_cut(self) -> bool {
        matches!(self, Self::Teleport | Self::Retry)
    }
}

/// The player at the end of a tick.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub seconds: f64,
    pub origin: Vec3,
    pub velocity: Vec3,
    /// Kinetic and potential, for a mass of 1. Falling and riding a ramp leave it as it is.
    pub energy: f32,
    pub footing: Footing,
    /// The way covered so far, as seen from above.
    pub distance: f32,
    /// The seconds spent standing still so far.
    pub paused: f64,
    /// The seconds spent in failed tries so far.
    pub retried: f64,
}

impl Sample {
    /// Horizontal.
    pub fn speed(&self) -> f32 {
        self.velocity.truncate().length()
    }

    /// The player a share of the way through the tick that ends at `next`.
    pub fn towards(&self, next: &Self, share: f32) -> Self {
        if share <= 0.0 {
            return *self;
        }
        let mix = |from: f64, to: f64| from + (to - from) * f64::from(share);
        Self {
            seconds: mix(self.seconds, next.seconds),
            origin: self.origin.lerp(next.origin, share),
            velocity: self.velocity.lerp(next.velocity, share),
            energy: self.energy + (next.energy - self.energy) * share,
            distance: self.distance + (next.distance - self.distance) * share,
            paused: mix(self.paused, next.paused),
            ..*next
        }
    }
}

/// Whether the move that ends at a frame is a teleport.
pub fn is_teleport(frames: &[Frame], index: usize) -> bool {
    let length = move_length(frames, index);
    if length > SHORTEST_TELEPORT {
        let longest_beside = move_length(frames, index - 1).max(move_length(frames, index + 1));
        frames[index - 1].teleports_to(&frames[index]) || length > TELEPORT_RATIO * longest_beside
    } else {
        false
    }
}

/// The length of the move that ends at a frame, or 0 if there is no such move.
fn move_length(frames: &[Frame], index: usize) -> f32 {
    if index == 0 || index >= frames.len() {
        return 0.0;
    }
    frames[index - 1].origin.distance(frames[index].origin)
}

/// A sample for each of a ghost's frames. Their running totals are left at 0.
pub fn samples_of(ghost: &Ghost) -> Vec<Sample> {
    let frames = &ghost.frames[..];
    let interval = ghost.tick_interval as f32;
    let gravity = fall_per_tick(frames).map_or(USUAL_GRAVITY, |fall| fall / (interval * interval));
    let velocities = velocities(frames, interval);
    let mut samples = Vec::with_capacity(frames.len());
    for (index, frame) in frames.iter().enumerate() {
        let velocity = velocities[index];
        // The velocity is that of the middle of the tick, so the height is taken there too.
        let height = frame.origin.z - velocity.z * interval / 2.0;
        samples.push(Sample {
            seconds: (index as f64 - ghost.clock_start) * ghost.tick_interval,
            origin: frame.origin,
            velocity,
            energy: velocity.length_squared() / 2.0 + gravity * height,
            footing: footing_at(frames, &velocities, index, gravity * interval),
            distance: 0.0,
            paused: 0.0,
            retried: 0.0,
        });
    }
    mark_boardings(&mut samples);
    samples
}

/// Marks the first moments on each ramp as its boarding.
fn mark_boardings(samples: &mut [Sample]) {
    let mut last_on_a_ramp = f64::NEG_INFINITY;
    let mut boarded_at = f64::NEG_INFINITY;
    for sample in samples {
        if sample.footing != Footing::Ramp {
            continue;
        }
        if sample.seconds - last_on_a_ramp > SHORTEST_FLIGHT_SECONDS {
            boarded_at = sample.seconds;
        }
        last_on_a_ramp = sample.seconds;
        if sample.seconds - boarded_at < BOARDING_SECONDS {
            sample.footing = Footing::Boarding;
        }
    }
}

/// The velocity of the move that ends at each frame. Where there is no such move, that of the next.
fn velocities(frames: &[Frame], interval: f32) -> Vec<Vec3> {
    let mut moves = vec![Vec3::ZERO; frames.len()];
    let mut latest_found = Vec3::ZERO;
    for index in (0..frames.len()).rev() {
        if index > 0 && !is_teleport(frames, index) {
            latest_found = frames[index].origin - frames[index - 1].origin;
        }
        moves[index] = latest_found;
    }
    smooth_out_lifts(&mut moves);
    moves.iter().map(|step| step / interval).collect()
}

/// Takes out rises and drops of one tick, as from ducking or a stair, because they are not velocity.
fn smooth_out_lifts(moves: &mut [Vec3]) {
    for index in 1..moves.len() - 1 {
        let before = moves[index - 1].z;
        let rise = moves[index].z;
        let after = moves[index + 1].z;
        if rise - before.max(after) > SMALLEST_LIFT || before.min(after) - rise > SMALLEST_LIFT {
            moves[index].z = f32::midpoint(before, after);
        }
    }
}

/// Tells what the player touched from the push that they got, apart from gravity's.
fn footing_at(frames: &[Frame], velocities: &[Vec3], index: usize, gravity_a_tick: f32) -> Footing {
    if index == 0 {
        return Footing::Ground;
    }
    if is_teleport(frames, index) {
        return Footing::Teleport;
    }
    let before = velocities[index - 1];
    let velocity = velocities[index];
    let push = velocity - before + Vec3::Z * gravity_a_tick;

    let is_knock = push.length() > SOFTEST_KNOCK + gravity_a_tick && push.dot(before) < 0.0;
    let lifts_little = push.z - gravity_a_tick < WALL_SLOPE * push.length();
    if is_knock && lifts_little && !is_along_the_keys(frames, index, push) {
        return Footing::Wall;
    }
    if push.z < LEAST_SUPPORT * gravity_a_tick || is_teleport(frames, index - 1) {
        return Footing::Air;
    }

    let speed = velocity.truncate().length();
    let is_slow = speed < FASTEST_WALK;
    let is_level = velocity.z.abs() < LEVEL_RISE && (before.z.abs() < LEVEL_RISE || is_slow);
    let walks_a_slope = is_slow && velocity.z.abs() < speed.max(STANDING_SPEED);
    // A floor stops a fall or starts a hop without pushing sideways, which no ramp can.
    let is_straight_up = push.z > SOFTEST_KNOCK && push.z > 2.0 * push.truncate().length();
    if is_level || walks_a_slope || is_straight_up { Footing::Ground } else { Footing::Ramp }
}

/// Whether a push is the air acceleration of keys held at about that tick.
fn is_along_the_keys(frames: &[Frame], index: usize, push: Vec3) -> bool {
    let (forward, right) = frames[index].view.flat_axes();
    frames[index..].iter().take(KEY_LAG + 1).any(|frame| {
        let axis = |plus, minus| f32::from(frame.buttons.has(plus)) - f32::from(frame.buttons.has(minus));
        let wish = forward * axis(Buttons::FORWARD, Buttons::BACK) + right * axis(Buttons::RIGHT, Buttons::LEFT);
        wish.normalize_or_zero().dot(push.normalize_or_zero()) > ALONG_THE_KEYS
    })
}
