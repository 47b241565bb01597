//! What a run's positions say about it: its velocity, what held it up, and where it gained and lost speed.

use crate::collision::Vec3;
use crate::files::{Error, Result, limits};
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
/// The sine of the steepest push that a wall gives, and the cosine within which a push is the keys' own.
const WALL_SLOPE: f32 = 0.15;
const ALONG_THE_KEYS: f32 = 0.97;
/// Momentum Mod records keys up to this many ticks after they act.
const KEY_LAG: usize = 4;
/// A touch is a boarding after this long off any ramp, and the boarding lasts this long.
const SHORTEST_FLIGHT_SECONDS: f64 = 0.1;
const BOARDING_SECONDS: f64 = 0.1;
/// Slower than this, the player is standing.
const STANDING_SPEED: f32 = 30.0;

/// What a tick was.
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

    /// Whether the player got here without moving here.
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
    /// Of speed and height, for a mass of 1. Falling and riding a ramp leave it as it is.
    pub energy: f32,
    pub footing: Footing,
    /// Running totals: the way covered as seen from above, the time stood still, and the time in failed tries.
    pub distance: f32,
    pub paused: f64,
    pub retried: f64,
}

impl Sample {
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

/// A stage begun again.
#[derive(Clone, Copy, Debug)]
pub struct Failure {
    pub seconds: f64,
    /// The last ramp or floor touched before it.
    pub place: Vec3,
}

/// A run from the start of its clock to its finish, or to its last position. It has at least two samples.
pub struct Motion {
    pub samples: Vec<Sample>,
    pub failures: Vec<Failure>,
}

impl Motion {
    pub fn of(ghost: &Ghost) -> Result<Self> {
        let (first, last) = ghost.span();
        let end = ghost.seconds.unwrap_or(last).min(last);
        if ghost.frames.len() < 2 || end <= 0.0 || first > 0.0 {
            return Err(Error::new("a run has no positions after its clock starts"));
        }
        if end / ghost.tick_interval > limits::COMPARED_TICKS as f64 {
            let limit = limits::COMPARED_TICKS;
            return Err(Error::new(format!("a run is longer than the limit of {limit} ticks for a comparison")));
        }
        let all = samples_of(ghost);
        let at = |seconds: f64| {
            let after = all.partition_point(|sample| sample.seconds < seconds).clamp(1, all.len() - 1);
            let (from, to) = (&all[after - 1], &all[after]);
            let share = if to.footing.is_a_jump_cut() { 0.0 } else { (seconds - from.seconds) / ghost.tick_interval };
            Sample { seconds, ..from.towards(to, share as f32) }
        };
        let during = all.iter().filter(|sample| sample.seconds > 0.0 && sample.seconds < end).copied();
        let mut motion =
            Self { samples: [at(0.0)].into_iter().chain(during).chain([at(end)]).collect(), failures: Vec::new() };
        motion.add_up();
        Ok(motion)
    }

    pub fn stop_at(&mut self, seconds: f64) {
        self.samples.truncate(self.samples.partition_point(|sample| sample.seconds <= seconds).max(2));
    }

    /// Fills in the running totals.
    pub fn add_up(&mut self) {
        for index in 1..self.samples.len() {
            let (before, sample) = (self.samples[index - 1], &mut self.samples[index]);
            (sample.distance, sample.paused, sample.retried) = (before.distance, before.paused, before.retried);
            let seconds = sample.seconds - before.seconds;
            match sample.footing {
                Footing::Retry => sample.retried += seconds,
                Footing::Teleport => {}
                _ if sample.velocity.length() < STANDING_SPEED => sample.paused += seconds,
                _ => sample.distance += (sample.origin - before.origin).truncate().length(),
            }
        }
    }

    /// The speed that ticks of one kind added between two moments, leaving out what height gave or took.
    pub fn speed_gained(&self, [from, to]: [f64; 2], footing: Footing) -> f32 {
        let [first, last] = [from, to].map(|seconds| self.samples.partition_point(|sample| sample.seconds <= seconds));
        let ticks = self.samples[first.saturating_sub(1)..last].windows(2).filter(|pair| pair[1].footing == footing);
        let gain = |pair: &[Sample]| {
            let mean_speed = f32::midpoint(pair[0].velocity.length(), pair[1].velocity.length());
            match footing {
                Footing::Air => pair[1].speed() - pair[0].speed(),
                _ => (pair[1].energy - pair[0].energy) / mean_speed.max(1.0),
            }
        };
        ticks.map(gain).sum()
    }
}

/// Whether the move that ends at a frame is a teleport.
pub fn is_teleport(frames: &[Frame], index: usize) -> bool {
    let length = |index: usize| match (index.checked_sub(1), frames.get(index)) {
        (Some(before), Some(frame)) => frames[before].origin.distance(frame.origin),
        _ => 0.0,
    };
    let stands_out = || length(index) > TELEPORT_RATIO * length(index - 1).max(length(index + 1));
    length(index) > SHORTEST_TELEPORT && (frames[index - 1].teleports_to(&frames[index]) || stands_out())
}

fn samples_of(ghost: &Ghost) -> Vec<Sample> {
    let (frames, interval) = (&ghost.frames[..], ghost.tick_interval as f32);
    let gravity = fall_per_tick(frames).map_or(USUAL_GRAVITY, |fall| fall / (interval * interval));
    let velocities = velocities(frames, interval);
    let (mut last_on_a_ramp, mut boarded) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
    let sample = |(index, frame): (usize, &Frame)| {
        let (seconds, velocity) = ((index as f64 - ghost.clock_start) * ghost.tick_interval, velocities[index]);
        let mut footing = match index {
            0 => Footing::Ground,
            _ if is_teleport(frames, index) => Footing::Teleport,
            _ => footing(frames, &velocities, index, gravity * interval),
        };
        if footing == Footing::Ramp {
            if seconds - last_on_a_ramp > SHORTEST_FLIGHT_SECONDS {
                boarded = seconds;
            }
            last_on_a_ramp = seconds;
            footing = if seconds - boarded < BOARDING_SECONDS { Footing::Boarding } else { Footing::Ramp };
        }
        // The velocity is that of the middle of the tick, so the height is taken there too.
        let energy = velocity.length_squared() / 2.0 + gravity * (frame.origin.z - velocity.z * interval / 2.0);
        Sample { seconds, origin: frame.origin, velocity, energy, footing, distance: 0.0, paused: 0.0, retried: 0.0 }
    };
    frames.iter().enumerate().map(sample).collect()
}

/// The velocity of the move that ends at each frame. Where there is no such move, that of the next.
fn velocities(frames: &[Frame], interval: f32) -> Vec<Vec3> {
    let mut moves = vec![Vec3::ZERO; frames.len() + 1];
    for index in (0..frames.len()).rev() {
        let has_moved = index > 0 && !is_teleport(frames, index);
        moves[index] = if has_moved { frames[index].origin - frames[index - 1].origin } else { moves[index + 1] };
    }
    moves.pop();
    for index in 1..moves.len() - 1 {
        let [before, rise, after] = [index - 1, index, index + 1].map(|index| moves[index].z);
        if rise - before.max(after) > SMALLEST_LIFT || before.min(after) - rise > SMALLEST_LIFT {
            moves[index].z = f32::midpoint(before, after);
        }
    }
    moves.iter().map(|step| step / interval).collect()
}

/// Tells what the player touched from the push that they got, apart from gravity's.
fn footing(frames: &[Frame], velocities: &[Vec3], index: usize, gravity_a_tick: f32) -> Footing {
    let (before, velocity) = (velocities[index - 1], velocities[index]);
    let push = velocity - before + Vec3::Z * gravity_a_tick;
    let is_knock = push.length() > SOFTEST_KNOCK + gravity_a_tick && push.dot(before) < 0.0;
    if is_knock && push.z - gravity_a_tick < WALL_SLOPE * push.length() && !is_along_the_keys(frames, index, push) {
        return Footing::Wall;
    }
    if push.z < LEAST_SUPPORT * gravity_a_tick || is_teleport(frames, index - 1) {
        return Footing::Air;
    }
    let speed = velocity.truncate().length();
    let is_level = velocity.z.abs() < LEVEL_RISE && (before.z.abs() < LEVEL_RISE || speed < FASTEST_WALK);
    let is_walking = is_level || (speed < FASTEST_WALK && velocity.z.abs() < speed.max(STANDING_SPEED));
    // A floor stops a fall or starts a hop without pushing sideways, which no ramp can.
    let is_straight_up = push.z > SOFTEST_KNOCK && push.z > 2.0 * push.truncate().length();
    if is_walking || is_straight_up { Footing::Ground } else { Footing::Ramp }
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
