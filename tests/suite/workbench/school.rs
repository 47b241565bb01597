//! The school's lessons, ridden by scripted beginners while its coach watches.

use crate::support::Sandbox;
use wishdir::game::Start;
use wishdir::map::SCHOOL;
use wishdir::runs::school_demonstration;
use wishdir::workbench::coach::{Advice, Coach, Mistake};
use wishdir::{Buttons, Command, Event, Rules, Simulation, View};

const LESSONS: u32 = 6;
const TICK: f32 = 0.015;
const A: Buttons = Buttons::LEFT;
const D: Buttons = Buttons::RIGHT;
const W: Buttons = Buttons::FORWARD;
/// Each lesson's key for its first ramp, as its hint says, and how far from the platform's edge that ramp ends.
const FIRST_RAMPS: [(Buttons, f32); 6] =
    [(D, 2780.0), (A, 2780.0), (D, 2780.0), (A, f32::MAX), (A, 3030.0), (D, 3060.0)];

/// What a pupil can see of their own ride.
struct Progress {
    lesson: u32,
    /// Since they left the platform, and since the first ramp ended.
    seconds_riding: f32,
    seconds_past_the_ramp: f32,
    /// Along their path, from the platform's edge.
    distance: f32,
}

impl Progress {
    fn first_key(&self) -> Buttons {
        FIRST_RAMPS[self.lesson as usize - 1].0
    }
}

fn other(key: Buttons) -> Buttons {
    if key == A { D } else { A }
}

/// The yaw of a view that is turned so many degrees to the side of a key.
fn towards(key: Buttons, degrees: f32) -> f32 {
    if key == A { degrees } else { -degrees }
}

/// A pupil runs off the platform with W. From there `pupil` gives their keys and yaw. Nothing if they pass.
fn mistake_of(lesson: u32, pupil: impl Fn(&Progress) -> (Buttons, f32)) -> Option<Mistake> {
    let level = wishdir::load_level(SCHOOL).unwrap();
    let mut coach = Coach::new(&level, &school_demonstration(&level).unwrap()).unwrap();
    let mut simulation = Simulation::starting(level, Rules::default(), Start { stage: lesson, ..Start::default() });
    let mut progress = Progress { lesson, seconds_riding: 0.0, seconds_past_the_ramp: 0.0, distance: 0.0 };
    for tick in 0..4000 {
        if tick > 20 && (progress.seconds_riding > 0.0 || !simulation.player().on_ground()) {
            progress.seconds_riding += TICK;
            progress.distance += simulation.player().velocity.truncate().length() * TICK;
        }
        if progress.distance > FIRST_RAMPS[lesson as usize - 1].1 {
            progress.seconds_past_the_ramp += TICK;
        }
        let (buttons, yaw) = if progress.seconds_riding > 0.0 { pupil(&progress) } else { (W, 0.0) };
        simulation.step(Command::new(View { pitch: 0.0, yaw }, buttons));
        if let Some(mistake) = coach.observe(&simulation) {
            return Some(mistake);
        }
        let has_finished = simulation.events().iter().any(|event| matches!(event, Event::Finish { .. }));
        if has_finished || simulation.timer().stage > lesson {
            return None;
        }
    }
    panic!("the pupil is stuck in lesson {lesson}");
}

/// One fair way to follow the hints.
#[derive(Clone, Copy, Debug)]
struct Reading {
    /// The seconds that each change of keys takes.
    reaction: f32,
    /// The degrees by which "along the ramp" is taken to be into it.
    aim: f32,
    /// What "slowly" is taken to be, in degrees a second.
    turn_rate: f32,
}

impl Reading {
    fn all() -> Vec<Self> {
        let mut readings = Vec::new();
        for reaction in [0.05, 0.2, 0.4] {
            for aim in [-3.0, 0.0, 3.0, 6.0] {
                readings.extend([20.0, 45.0].map(|turn_rate| Self { reaction, aim, turn_rate }));
            }
        }
        readings
    }

    fn inputs(self, progress: &Progress) -> (Buttons, f32) {
        const SECOND_RAMPS_YAW: f32 = 20.0;
        let key = progress.first_key();
        let seconds_reacting = progress.seconds_past_the_ramp - self.reaction;
        if progress.seconds_riding < self.reaction {
            return (W, 0.0);
        }
        match progress.lesson {
            // The curve turns 45 degrees to the right in 4,096 units. The pupil sees that a little late.
            4 => (
                key,
                towards(key, self.aim) - 45.0 * ((progress.distance - 500.0 * self.reaction) / 4096.0).clamp(0.0, 1.0),
            ),
            3 | 6 if seconds_reacting > 0.0 => (other(key), towards(other(key), self.aim)),
            5 if self.aim + seconds_reacting * self.turn_rate > SECOND_RAMPS_YAW => (D, SECOND_RAMPS_YAW - self.aim),
            5 if seconds_reacting > 0.0 => (A, self.aim + seconds_reacting * self.turn_rate),
            _ => (key, towards(key, self.aim)),
        }
    }
}

#[test]
fn four_in_five_fair_readings_of_each_hint_finish_its_lesson() {
    let falls_in = |lesson| -> Vec<(Reading, Mistake)> {
        let fall_of = |reading: Reading| Some((reading, mistake_of(lesson, |progress| reading.inputs(progress))?));
        Reading::all().into_iter().filter_map(fall_of).collect()
    };
    let falls: Vec<_> = (1..=LESSONS).map(falls_in).collect();
    let counts: Vec<usize> = falls.iter().map(Vec::len).collect();
    assert!(counts.iter().all(|count| count * 5 <= Reading::all().len()), "{counts:?}: {falls:?}");
}

#[test]
fn a_wrong_key_is_named_in_every_lesson_with_the_right_one() {
    for (lesson, (key, _)) in (1..).zip(FIRST_RAMPS) {
        let told = [W, W | key, other(key), Buttons::NONE].map(|held| mistake_of(lesson, |_| (held, 0.0)));
        let expected = [Mistake::HeldForward, Mistake::HeldForward, Mistake::WrongKey, Mistake::NoKey];
        assert_eq!(told, expected.map(|mistake| Some(mistake(key))), "lesson {lesson}");
    }
}

#[test]
fn the_right_key_with_a_wrong_view_or_too_late_is_told_as_that() {
    for (lesson, (key, _)) in (1..).zip(FIRST_RAMPS) {
        let turning_away = |progress: &Progress| (key, towards(key, -(30.0 * progress.seconds_riding).min(80.0)));
        let late = |progress: &Progress| (if progress.seconds_riding < 2.1 { Buttons::NONE } else { key }, 0.0);
        let told = [mistake_of(lesson, turning_away), mistake_of(lesson, late)];
        assert_eq!(told, [Some(Mistake::TurnedAway), Some(Mistake::KeyTooLate(key))], "lesson {lesson}");
    }
}

#[test]
fn a_pupil_who_sinks_early_on_and_then_rides_straight_is_told_that_they_were_too_low() {
    let reading = Reading { reaction: 0.2, aim: 0.0, turn_rate: 30.0 };
    let sinking = |progress: &Progress| {
        let seconds = progress.seconds_riding;
        let degrees_away = 20.0 * (seconds / 0.8).min((3.0 - seconds) / 0.6).min(1.0);
        let key = progress.first_key();
        if degrees_away > 0.0 { (key, towards(key, -degrees_away)) } else { reading.inputs(progress) }
    };
    // The other lessons have only one ramp, and their gate takes even a low rider.
    assert_eq!([3, 5, 6].map(|lesson| mistake_of(lesson, sinking)), [Some(Mistake::TooLow); 3]);
}

#[test]
fn a_pupil_who_climbs_over_the_top_is_told_that_they_turned_too_far_in() {
    for (lesson, (key, _)) in (1..).zip(FIRST_RAMPS) {
        let climbing =
            |progress: &Progress| (key, towards(key, (12.0 * (progress.seconds_riding - 1.5)).clamp(0.0, 24.0)));
        assert_eq!(mistake_of(lesson, climbing), Some(Mistake::TurnedIn), "lesson {lesson}");
    }
}

#[test]
fn a_pupil_who_keeps_the_first_ramps_key_on_the_second_is_told_the_other() {
    assert_eq!(mistake_of(3, |_| (D, 0.0)), Some(Mistake::WrongKey(A)));
}

#[test]
fn the_beginner_rider_passes_each_lesson_within_five_tries() {
    for lesson in 1..=LESSONS {
        let rating = Sandbox::new().run(&["rate", SCHOOL, "--stage", &lesson.to_string(), "--seconds", "10", "--json"]);
        let share = rating.succeeded().json()["skills"][0]["finished"].as_f64().unwrap();
        let five_falls = (1.0 - share).powi(5);
        assert!(five_falls < 0.02, "lesson {lesson}: {share}");
    }
}

#[test]
fn the_demonstration_finishes_and_is_told_only_to_go_on_along_the_straight_ramps() {
    let level = wishdir::load_level(SCHOOL).unwrap();
    let demonstration = school_demonstration(&level).unwrap();
    let mut coach = Coach::new(&level, &demonstration).unwrap();
    let mut simulation = Simulation::starting(level, Rules::default(), demonstration.header.start());
    for &command in &demonstration.commands {
        simulation.step(command);
        assert_eq!(coach.observe(&simulation), None);
        if simulation.report().ramp_normal().is_some() && simulation.timer().stage <= 2 {
            assert_eq!(coach.advice.key, command.buttons);
            assert!(coach.advice.turn.abs() < Advice::SLOWEST_TURN, "{:?} on a straight ramp", coach.advice);
        }
    }
    assert!(simulation.events().iter().any(|event| matches!(event, Event::Finish { complete: true, .. })));
}
