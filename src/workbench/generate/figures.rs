//! The figures that a course is made of. Each is a ramp or two, with random sizes about those of the tier.

use super::course::Course;
use crate::map::native::Side;
use crate::movement::wrapped;
use crate::workbench::editing::{number_text, parts};

const SIZE_STEP: f32 = 32.0;
const TURN_STEP: f32 = 15.0;
const SHORTEST_RAMP: f32 = 640.0;
const LOWEST_RAMP: f32 = 128.0;
/// On a lower curve, the joints of its pieces would catch riders in CS:S.
const LOWEST_CURVE: f32 = 256.0;
/// A ramp is at least this long for each degree that it bends or turns, or its pieces would leave lips.
const LENGTH_A_DEGREE: f32 = 26.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Figure {
    /// Straight on, to the other face.
    Hop,
    /// A banked turn.
    Curve,
    /// The rider turns in the air.
    Transfer,
    /// A long, low ridge that winds one way and then the other.
    Spine,
    /// A long fall into a scoop.
    Drop,
    /// A gate that adds speed, and a long flight.
    Booster,
}

/// The ramp that a flight ends on. All is in units, degrees and seconds.
struct Landing {
    flight: f32,
    length: f32,
    height: f32,
    /// To the left: in the air, and on the ramp.
    veer: f32,
    turn: f32,
    end_pitch: f32,
    /// Without one, it has both.
    side: Option<Side>,
    stands_out: bool,
}

impl Figure {
    /// Never the same twice running.
    pub fn chosen(course: &mut Course, last: Option<Self>) -> Self {
        use Figure::{Booster, Curve, Drop, Hop, Spine, Transfer};
        let mut choices = vec![Hop, Hop, Curve, Curve, Curve, Transfer, Transfer, Transfer, Spine, Drop, Booster];
        choices.retain(|&figure| Some(figure) != last && (figure != Transfer || course.tier.widest_transfer > 0.0));
        choices[course.random.below(choices.len())]
    }

    pub fn items(self, course: &mut Course) -> Vec<String> {
        let usual = Landing::usual(course);
        match self {
            Self::Hop => vec![usual.text(course, &[])],
            Self::Curve => {
                let turn = either_way(course) * stepped(course.random.between(40.0, 125.0), TURN_STEP);
                vec![curve(course, turn)]
            }
            Self::Transfer => vec![transfer(course, usual)],
            Self::Spine => spine(course, usual),
            Self::Drop => {
                let flight = usual.flight + course.random.between(0.4, 0.7);
                let scoop = Landing { flight, length: usual.length * 1.5, height: usual.height * 1.15, ..usual };
                vec![Landing { stands_out: true, ..scoop }.text(course, &[])]
            }
            Self::Booster => {
                let boost = stepped(course.random.between(250.0, 500.0), 50.0);
                let gate = [parts::booster(course.last_ramp().end.height, boost)];
                let far = Landing { flight: usual.flight * 1.25, length: usual.length * 1.3, ..usual };
                [&gate[..], &[far.text(course, &gate)]].concat()
            }
        }
    }
}

/// The ramp at a start platform's edge. Its ridge begins above the floor, so that it is seen from the start.
pub fn drop_in(course: &mut Course) -> String {
    let beside = either_way(course) * 232.0;
    let length = stepped(course.random.between(2600.0, 3600.0), SIZE_STEP);
    let height = stepped(course.tier.height.max(768.0), SIZE_STEP);
    let pitch = course.random.between(20.0, 34.0).round();
    let bend = pitch - take_off_pitch(course, 1200.0).round();
    let angle = course.tier.angle.min(55.0);
    format!(
        "Ramp(at: (16, {beside}, 128), length: {length}, height: {height}, angle: {angle}, pitch: {pitch}, bend: {bend})"
    )
}

fn curve(course: &mut Course, turn: f32) -> String {
    let usual = Landing::usual(course);
    let length = curve_length(course, turn).max(usual.length);
    // A rider who has to follow a curve gets a little more to hold on to.
    let side = Some(inside_of(turn));
    Landing { turn, length, side, height: usual.height * 1.1, stands_out: true, ..usual }.text(course, &[])
}

fn transfer(course: &mut Course, usual: Landing) -> String {
    let widest = course.tier.widest_transfer;
    let veer = either_way(course) * stepped(course.random.between(widest / 2.0, widest), TURN_STEP);
    Landing { veer, flight: usual.flight * 1.15, side: Some(inside_of(veer)), ..usual }.text(course, &[])
}

fn spine(course: &mut Course, usual: Landing) -> Vec<String> {
    let turn = either_way(course) * TURN_STEP * (1 + course.random.below(2)) as f32;
    let middle_pitch = course.random.between(3.0, 7.0).round();
    let bend = (middle_pitch - usual.end_pitch).round();
    let shortest = (bend.abs() + turn.abs()) * LENGTH_A_DEGREE;
    let length = stepped(curve_length(course, 2.0 * turn).max(usual.length).max(shortest), SIZE_STEP);
    let first = Landing { turn, length, height: usual.height * 0.8, end_pitch: middle_pitch, ..usual };
    vec![first.text(course, &[]), format!("Ramp(length: {length}, turn: {}, bend: {bend})", -turn)]
}

fn curve_length(course: &Course, turn: f32) -> f32 {
    let speed = course.last_ramp().speed_at_end();
    speed * speed / course.tier.curve_pull * turn.abs().to_radians()
}

impl Landing {
    fn usual(course: &mut Course) -> Self {
        let tier = course.tier;
        let speed = course.last_ramp().speed_at_end();
        Self {
            flight: tier.flight_seconds * course.random.between(0.8, 1.2),
            length: speed * tier.ride_seconds * course.random.between(0.85, 1.25),
            height: tier.height * course.random.between(0.85, 1.15),
            veer: 0.0,
            turn: 0.0,
            end_pitch: take_off_pitch(course, speed),
            side: None,
            stands_out: false,
        }
    }

    /// `gate` has the items between the last ramp and this one.
    fn text(&self, course: &Course, gate: &[String]) -> String {
        // The pitch that the ramp starts with is the flight's to decide, so it is laid out once to find that.
        let trial = course.layout_with(&[gate, &[self.text_with(course, 0.0)]].concat());
        let start_pitch = trial.ok().and_then(|layout| Some(layout.ramps.last()?.start.pitch)).unwrap_or_default();
        self.text_with(course, (start_pitch - self.end_pitch).round())
    }

    fn text_with(&self, course: &Course, bend: f32) -> String {
        let degrees = bend.abs() + self.turn.abs();
        let length = self.length.max(SHORTEST_RAMP).max(degrees * LENGTH_A_DEGREE);
        let lowest = if self.turn == 0.0 { LOWEST_RAMP } else { LOWEST_CURVE };
        let sides = self.side.map_or("Both".to_owned(), |side| format!("{side:?}"));
        let mut fields = vec![
            format!("flight: {}", number_text(stepped(self.flight, 0.05))),
            format!("length: {}", stepped(length, SIZE_STEP)),
            format!("height: {}", stepped(self.height.max(lowest), SIZE_STEP)),
            format!("angle: {}", course.tier.angle),
            format!("bend: {}", number_text(bend)),
            format!("sides: {sides}"),
        ];
        if self.veer != 0.0 {
            let last = course.last_ramp();
            fields.push(format!("yaw: {}", number_text(wrapped(last.end.yaw + self.veer))));
        }
        if self.turn != 0.0 {
            fields.push(format!("turn: {}", number_text(self.turn)));
        }
        if self.stands_out {
            fields.push(format!("colour: {}", course.theme.second_ramp));
        }
        format!("Ramp({})", fields.join(", "))
    }
}

/// A ramp throws riders up by enough to win back some of what the tier's flight drops.
fn take_off_pitch(course: &mut Course, speed: f32) -> f32 {
    const GRAVITY: f32 = 800.0;
    let level_flights_rise = GRAVITY * course.tier.flight_seconds / 2.0;
    -(level_flights_rise * course.random.between(-0.2, 0.6) / speed).to_degrees()
}

fn inside_of(turn: f32) -> Side {
    if turn > 0.0 { Side::Left } else { Side::Right }
}

fn either_way(course: &mut Course) -> f32 {
    [-1.0, 1.0][course.random.below(2)]
}

fn stepped(value: f32, step: f32) -> f32 {
    (value / step).round() * step
}
