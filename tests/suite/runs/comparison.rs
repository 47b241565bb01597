//! `wishdir compare`, on runs with one planted mistake each, and the live gap to a ghost.

use super::{attempt, finish, hold};
use crate::support::{Sandbox, assert_near, corpus, level_of, map_text, v};
use wishdir::map::Track;
use wishdir::runs::{Attempt, Cause, Comparison, Ghost, Pace, Replay, SectionKind, compare, shipped_replay};
use wishdir::{Buttons, Command, Rules, View};

/// Along +X: a platform, a ramp that ends at x = 3000, a long flight past a post, and a second ramp to the end.
const COURSE: &str = "Box(from: (-1200, -200, -64), to: (0, 200, 0)),
    Zone(kind: Start, from: (-1200, -200, 0), to: (-800, 200, 100)),
    Brush(points: [(20, -800, 890), (20, 800, -1190), (20, -800, -1190), (3000, -800, 294), (3000, 800, -1786), (3000, -800, -1786)]),
    Brush(points: [(3600, -2000, 1200), (3600, 2000, -4000), (3600, -2000, -4000),
        (12000, -2000, -2160), (12000, 2000, -7360), (12000, -2000, -7360)]),
    Zone(kind: End, from: (11000, -3000, -9000), to: (11100, 3000, 0)),";

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    None,
    /// Stands for two seconds at x = -400.
    Pause,
    /// Holds no key in the long flight.
    NoStrafes,
    /// Strafes as well as ever in the long flight, but in one wide swerve.
    Swerve,
    /// Turns into the first ramp's face on the way down to it, and not along it.
    HardBoard,
}

/// A steady surfer. Looking along the velocity with a strafe key held is a perfect strafe, which also steers.
fn surf(items: &str, mistake: Mistake) -> Replay {
    let mut attempt = Attempt::new(level_of(items), Rules::default());
    let (mut stood, mut flown, mut has_boarded) = (0, 0, false);
    for _ in 0..3000 {
        let player = *attempt.simulation().player();
        let heading = player.velocity.y.atan2(player.velocity.x).to_degrees();
        let towards = |wanted: f32| if heading < wanted { Buttons::LEFT } else { Buttons::RIGHT };
        let is_on_a_ramp = attempt.simulation().events().contains(&wishdir::Event::Ramp);
        has_boarded |= is_on_a_ramp && player.origin.x > 3600.0;
        let is_in_the_long_flight = player.origin.x > 3050.0 && !has_boarded;
        flown += u32::from(is_in_the_long_flight);
        let (yaw, keys) = match mistake {
            Mistake::Pause if player.origin.x > -400.0 && stood < 133 => {
                stood += 1;
                (0.0, Buttons::NONE)
            }
            _ if player.origin.x < 20.0 => (0.0, Buttons::FORWARD),
            Mistake::NoStrafes if is_in_the_long_flight => (heading, Buttons::NONE),
            Mistake::Swerve if (1..=20).contains(&flown) && !has_boarded => (heading, Buttons::LEFT),
            Mistake::Swerve if (21..=60).contains(&flown) && !has_boarded => (heading, Buttons::RIGHT),
            Mistake::HardBoard if flown > 70 && !has_boarded => (heading, Buttons::RIGHT),
            _ => (heading, towards(0.0)),
        };
        if let Some(run) = attempt.step(Command::new(View { pitch: 0.0, yaw }, keys)).pop() {
            return run.replay;
        }
    }
    panic!("the surfer did not finish");
}

#[track_caller]
fn compared(mine: &Ghost, theirs: &Ghost) -> Comparison {
    let comparison = compare(mine, theirs, None).unwrap();
    assert_near(comparison.sections.iter().map(|section| section.lost).sum::<f64>(), comparison.gap(), 1e-6);
    assert_near(comparison.sections.iter().map(|section| section.lost_within()).sum::<f64>(), comparison.gap(), 1e-6);
    assert!(comparison.sections.windows(2).all(|two| two[0].mine[1] == two[1].mine[0]));
    assert!(comparison.sections.windows(2).all(|two| two[0].theirs[1] == two[1].theirs[0]));
    comparison
}

fn with(mistake: Mistake) -> Comparison {
    let (mine, theirs) = (surf(COURSE, mistake).ghost(), surf(COURSE, Mistake::None).ghost());
    let comparison = compared(&mine, &theirs);
    assert_eq!(comparison.gap(), mine.seconds.unwrap() - theirs.seconds.unwrap());
    comparison
}

#[test]
fn a_run_is_cut_into_its_ramps_and_flights_and_loses_nothing_to_itself() {
    let comparison = with(Mistake::None);
    let names: Vec<&str> = comparison.sections.iter().map(|section| section.name.as_str()).collect();
    assert_eq!(names, ["Run-up", "First flight", "Ramp 1", "Flight after ramp 1", "Ramp 2"]);
    assert!(comparison.sections.iter().all(|section| section.lost.abs() < 1e-6 && section.cause == Cause::Even));
    assert!(comparison.worst().is_empty());
}

#[test]
fn a_pause_comes_first_at_the_place_where_the_player_stood() {
    let comparison = with(Mistake::Pause);
    let worst = comparison.worst()[0];
    // Friction takes under half a second of the two, and about 60 units, to stop a runner.
    assert!(matches!(worst.cause, Cause::Pause { seconds: [1.5..2.0, 0.0] }), "{comparison:#?}");
    assert_near(worst.position.x, -340.0, 20.0);
    assert_near(worst.lost, 2.0, 0.15);
}

#[test]
fn missed_strafes_come_first_with_the_speed_that_they_would_have_gained() {
    let comparison = with(Mistake::NoStrafes);
    let worst = comparison.worst()[0];
    let Cause::Strafes { speed_gained: [mine, theirs] } = worst.cause else { panic!("{:#?}", comparison.sections) };
    assert_eq!(worst.name, "Flight after ramp 1");
    // A perfect strafe adds 30² to the speed squared on each tick.
    let speed = comparison.curve.iter().find(|point| point.seconds[1] >= worst.theirs[0]).unwrap().speeds[1];
    let ticks = (worst.theirs[1] - worst.theirs[0]) as f32 / 0.015;
    assert_near(theirs, (speed * speed + 900.0 * ticks).sqrt() - speed, 3.0);
    assert_near(mine, 0.0, 3.0);
}

#[test]
fn a_wide_line_comes_first() {
    let comparison = with(Mistake::Swerve);
    let worst = comparison.worst()[0];
    assert!(
        matches!(worst.cause, Cause::Line { length: [mine, theirs] } if mine > theirs + 30.0),
        "{:#?}",
        comparison.sections
    );
    assert_eq!(worst.name, "Flight after ramp 1");
}

#[test]
fn a_hard_board_comes_first_with_the_speed_that_the_ramp_took() {
    let comparison = with(Mistake::HardBoard);
    let worst = comparison.worst()[0];
    let Cause::Board { speed_lost } = worst.cause else { panic!("{:#?}", comparison.sections) };
    assert_eq!(worst.name, "Ramp 2");
    for (mistake, reported) in [Mistake::HardBoard, Mistake::None].into_iter().zip(speed_lost) {
        // The simulation itself knows the velocity with which the player met the ramp.
        let mut simulation = wishdir::Simulation::new(level_of(COURSE), Rules::default());
        let contact = surf(COURSE, mistake).commands.into_iter().find_map(|command| {
            simulation.step(command);
            simulation.report().contacts.iter().find(|contact| contact.origin.x > 3600.0).copied()
        });
        let (velocity, normal) = contact.map(|contact| (contact.velocity, contact.normal)).unwrap();
        assert_near(reported, velocity.length() - velocity.reject_from(normal).length(), 10.0);
    }
}

#[test]
fn a_wall_comes_first_and_is_charged_with_the_time_lost_after_it() {
    let post = "Brush(points: [(3300, -300, -1200), (3300, -300, 0), (3600, 300, -1200), (3600, 300, 0), (3600, -300, -1200), (3600, -300, 0)]),";
    let mine = surf(&format!("{COURSE}{post}"), Mistake::None);
    let comparison = compared(&mine.ghost(), &surf(COURSE, Mistake::None).ghost());
    let worst = comparison.worst()[0];
    assert!(matches!(worst.cause, Cause::Wall { speed_lost: [(200.0..), 0.0] }), "{:#?}", comparison.sections);
    assert!((3300.0..3600.0).contains(&worst.position.x));
    let next_ramp = comparison.sections.last().unwrap();
    assert!(worst.lost > worst.lost_within() && next_ramp.lost < next_ramp.lost_within(), "{:#?}", comparison.sections);
}

#[test]
fn the_better_run_wins_the_same_time_at_the_same_place() {
    let comparison = compared(&surf(COURSE, Mistake::None).ghost(), &surf(COURSE, Mistake::Pause).ghost());
    let best = comparison.sections.iter().min_by(|a, b| a.lost.total_cmp(&b.lost)).unwrap();
    assert!(matches!(best.cause, Cause::Pause { seconds: [0.0, 1.5..2.0] }), "{best:?}");
    assert_near(best.lost, -2.0, 0.15);
}

/// One floor along +X, with a second stage half way.
const FLAT: &str = "Box(from: (-400, -400, -64), to: (2000, 400, 0)),
    Zone(kind: Start, from: (-200, -200, 0), to: (0, 200, 100)),
    Zone(kind: Stage, number: 2, from: (900, -200, 0), to: (950, 200, 100)),
    Zone(kind: End, from: (1700, -200, 0), to: (1800, 200, 100)),";

/// Runs along a flat floor, holding what `keys` gives for each place and for the ticks since the last 100 units.
fn on_the_flat(items: &str, keys: impl Fn(f32, u32) -> Buttons) -> Ghost {
    let (mut attempt, mut hundreds, mut ticks) = (Attempt::new(level_of(items), Rules::default()), 0, 0);
    let finished = (0..3000).find_map(|_| {
        let x = attempt.simulation().player().origin.x;
        ticks = if std::mem::replace(&mut hundreds, x as i32 / 100) == hundreds { ticks + 1 } else { 0 };
        hold(&mut attempt, 1, keys(x, ticks)).into_iter().find(|run| run.replay.ghost().course.stage.is_none())
    });
    finished.unwrap().replay.ghost()
}

#[test]
fn a_flat_floor_is_cut_at_its_stages_and_each_mistake_on_it_is_a_place_of_its_own() {
    let stops = |x, ticks| match (x, ticks) {
        (300.0..400.0, ..50) | (1300.0..1400.0, ..100) => Buttons::NONE,
        _ => Buttons::FORWARD,
    };
    let (mine, theirs) = (on_the_flat(FLAT, stops), on_the_flat(FLAT, |_, _| Buttons::FORWARD));
    let comparison = compare(&mine, &theirs, Some(&level_of(FLAT))).unwrap();
    let names: Vec<&str> = comparison.sections.iter().map(|section| section.name.as_str()).collect();
    let parts = |stage| ["", ", part 2", ", part 3"].map(|part| format!("Stage {stage}, floor{part}"));
    assert_eq!(names, [parts(1), parts(2)].concat());
    // A runner stops within 60 units of letting go, and loses about the time for which the key was up.
    for (worst, (x, ticks)) in comparison.worst().into_iter().zip([(1300.0, 100.0), (300.0, 50.0)]) {
        assert!((x..x + 60.0).contains(&worst.position.x), "{worst:?}");
        assert_near(worst.lost, ticks * 0.015, 0.15);
    }
    assert_near(compared(&mine, &theirs).gap(), 150.0 * 0.015, 0.3);
}

#[test]
fn a_floor_that_one_run_crosses_in_a_few_strides_is_one_place() {
    let short = "Box(from: (-400, -400, -64), to: (2000, 400, 0)),
        Zone(kind: Start, from: (-200, -200, 0), to: (0, 200, 100)),
        Zone(kind: End, from: (240, -200, 0), to: (400, 200, 100)),";
    let stops = |x, ticks| if (100.0..200.0).contains(&x) && ticks < 100 { Buttons::NONE } else { Buttons::FORWARD };
    let dawdles = |x, ticks| if x < 100.0 { Buttons::FORWARD | Buttons::DUCK } else { stops(x, ticks) };
    let (mine, theirs) = (on_the_flat(short, dawdles), on_the_flat(short, |_, _| Buttons::FORWARD));
    assert!(mine.seconds > Some(2.5) && theirs.seconds < Some(1.0));
    assert_eq!(compared(&mine, &theirs).sections.len(), 1);
}

#[test]
fn jumps_along_a_floor_are_part_of_it() {
    let hops = on_the_flat(FLAT, |x, ticks| {
        if x > 100.0 && ticks % 2 == 0 { Buttons::FORWARD | Buttons::JUMP } else { Buttons::FORWARD }
    });
    assert!(hops.frames.iter().any(|frame| frame.origin.z > 50.0));
    let sections = compared(&hops, &hops).sections;
    // The clock may stop in the air.
    assert!(sections[..sections.len() - 1].iter().all(|section| section.kind == SectionKind::Ground), "{sections:#?}");
}

/// Three floors far apart, each ending in a teleport to the next. The first also has a pit's teleport beside it.
const TELEPORTS: &str = "Box(from: (-20000, -20000, -64), to: (20000, 20000, 0)),
    Zone(kind: Start, from: (-200, -200, 0), to: (200, 200, 100)),
    Zone(kind: Teleport, from: (900, -200, 0), to: (950, 200, 100), destination: (0, 5000, 1)),
    Zone(kind: Stage, number: 2, from: (-200, 4800, 0), to: (200, 5200, 100)),
    Zone(kind: Teleport, from: (1900, 4800, 0), to: (1950, 5200, 100), destination: (0, -5000, 1)),
    Zone(kind: Stage, number: 3, from: (-200, -5200, 0), to: (200, -4800, 100)),
    Zone(kind: End, from: (900, -5200, 0), to: (950, -4800, 100)),";

fn staged(keys: &[(u32, Buttons)]) -> Ghost {
    let mut attempt = Attempt::new(level_of(TELEPORTS), Rules::default());
    keys.iter().for_each(|&(ticks, buttons)| drop(hold(&mut attempt, ticks, buttons)));
    hold(&mut attempt, 2000, Buttons::FORWARD).pop().unwrap().replay.ghost()
}

#[test]
fn failed_tries_of_a_stage_are_one_section_and_the_rest_still_matches_across_teleports() {
    let twice = [(500, Buttons::FORWARD), (1, Buttons::STAGE_BACK), (200, Buttons::FORWARD), (1, Buttons::STAGE_BACK)];
    let (failed, clean) = (staged(&twice), staged(&[]));
    let comparison = compare(&failed, &clean, Some(&level_of(TELEPORTS))).unwrap();
    let worst = comparison.worst()[0];
    assert_eq!((worst.name.as_str(), worst.kind), ("Stage 2, failed try", SectionKind::Retry));
    assert!(matches!(worst.cause, Cause::Retry { tries: [2, 0], .. }), "{worst:?}");
    assert_near(worst.lost, failed.seconds.unwrap() - clean.seconds.unwrap(), 0.05);
    assert_near(worst.position.y, 5000.0, 1.0);
    assert_near(compared(&failed, &clean).gap(), -compared(&clean, &failed).gap(), 0.0);
    assert!(matches!(
        compared(&clean, &failed).sections.iter().find(|section| section.lost < -1.0).unwrap().cause,
        Cause::Retry { tries: [0, 2], .. }
    ));
}

#[test]
fn the_live_gap_is_the_delay_at_each_place_across_teleports_and_restarts() {
    let (ghost, late) = (staged(&[]), staged(&[(150, Buttons::FORWARD), (100, Buttons::NONE)]));
    let (mut pace, delay) = (Pace::new(&ghost), late.seconds.unwrap() - ghost.seconds.unwrap());
    for _ in 0..2 {
        for seconds in (1..).map(|tick| f64::from(tick) * 0.015).take_while(|at| *at < late.seconds.unwrap() - 0.1) {
            let gap = pace.gap(late.at(seconds).0.origin, seconds).unwrap();
            match seconds {
                ..1.0 => assert_near(gap, 0.0, 0.002),
                4.0.. => assert_near(gap, delay, 0.03),
                _ => {}
            }
        }
    }
    assert_eq!(pace.gap(v(0.0, 15000.0, 0.0), 1.0), None);
}

#[test]
fn laps_of_one_circuit_are_matched_lap_by_lap() {
    let template = staged(&[]);
    let laps = |pause: usize| {
        let frame = |tick: usize| {
            let angle = (tick - tick.saturating_sub(3000).min(pause)) as f32 / 100.0;
            let mut frame = template.frames[0];
            frame.origin = v(angle.cos(), angle.sin(), 0.0) * 400.0;
            frame
        };
        let frames: Vec<_> = (0..=5000 + pause).map(frame).collect();
        Ghost {
            seconds: Some((frames.len() - 1) as f64 * template.tick_interval),
            clock_start: 0.0,
            frames,
            ..template.clone()
        }
    };
    let comparison = compared(&laps(200), &laps(0));
    assert_near(comparison.worst()[0].lost, 3.0, 0.02);
    assert!(comparison.worst()[0].mine[0] <= 45.0 && comparison.worst()[0].mine[1] >= 48.0);
}

#[test]
fn two_ways_of_one_length_round_a_fork_lose_nothing_to_each_other() {
    let template = staged(&[]);
    let way = |side: f32| {
        let frame = |tick: u16| {
            let (along, mut frame) = (f32::from(tick) * 4.0, template.frames[0]);
            frame.origin = match along {
                ..1000.0 => v(along, 0.0, 0.0),
                ..3000.0 => v(1000.0, side * (along - 1000.0), 0.0),
                _ => v(along, 0.0, 3000.0),
            };
            frame
        };
        let frames = (0..=1000).map(frame).collect();
        Ghost { seconds: Some(1000.0 * template.tick_interval), clock_start: 0.0, frames, ..template.clone() }
    };
    // Each way takes 7.5 s. Until they are 384 units apart, which takes 1.44 s, they count as one.
    let comparison = compared(&way(1.0), &way(-1.0));
    assert!(comparison.curve.iter().all(|point| point.gap().abs() < 1.5), "{:#?}", comparison.sections);
}

#[test]
fn an_unfinished_run_is_compared_as_far_as_it_got() {
    let (whole, mut stopped) = (surf(COURSE, Mistake::None).ghost(), surf(COURSE, Mistake::Pause).ghost());
    stopped.frames.truncate(stopped.frames.len() - 200);
    let full_gap = stopped.seconds.take().unwrap() - whole.seconds.unwrap();
    assert_near(compared(&stopped, &whole).gap(), full_gap, 0.1);
    assert_near(compared(&whole, &stopped).gap(), -full_gap, 0.1);
}

#[test]
fn runs_of_other_courses_or_maps_are_refused() {
    let stage = hold(&mut attempt(""), 200, Buttons::FORWARD).remove(0).replay.ghost();
    let whole = finish(&mut attempt("")).unwrap().replay.ghost();
    assert!(compare(&stage, &whole, None).unwrap_err().to_string().contains("stage 1 and the main track"));
    let elsewhere = shipped_replay(&wishdir::load_level("surf_daybreak").unwrap(), Track::MAIN).unwrap().ghost();
    assert!(compare(&elsewhere, &whole, None).unwrap_err().to_string().contains("one route"));
}

#[test]
fn the_command_leads_with_the_worst_place_and_draws_a_plot() {
    let sandbox = Sandbox::new();
    sandbox.write("course.ron", map_text(COURSE));
    surf(COURSE, Mistake::HardBoard).save(&sandbox.path("mine.replay")).unwrap();
    surf(COURSE, Mistake::None).save(&sandbox.path("theirs.replay")).unwrap();
    let run = |flags: &[&str]| sandbox.run(&[&["compare", "mine.replay", "theirs.replay"], flags].concat());
    let text = run(&["--map", "course.ron", "--plot", "gap.svg"]).succeeded();
    assert!(text.stdout.contains("1. Ramp 2 lost") && text.stdout.contains("Boarding cost you"), "{}", text.stdout);
    assert!(std::fs::read_to_string(sandbox.path("gap.svg")).unwrap().contains("1. Ramp 2: Boarding"));

    let json = run(&["--json"]).succeeded().json();
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    assert_eq!(number(&json["gap"]), number(&json["times"][0]) - number(&json["times"][1]));
    let sections = json["sections"].as_array().unwrap();
    assert_near(sections.iter().map(|section| number(&section["lost"])).sum::<f64>(), number(&json["gap"]), 1e-6);
    assert!(sections.iter().all(|section| section["position"].as_array().unwrap().len() == 3));
    assert_eq!(json["worst"][0]["cause"]["kind"], "board");
    run(&["--map", "absent.ron"]).refused(&["absent.ron"]);
    sandbox.run(&["compare", "mine.replay", "course.ron"]).refused(&["course.ron", "not a Wishdir replay"]);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn time_that_a_timer_leaves_out_of_its_replay_is_said_to_be_missing() {
    let theirs = Ghost::load(corpus("replays/surf_anoobis.replay").as_ref()).unwrap();
    let mine = Ghost { seconds: Some(120.0), ..theirs.clone() };
    let comparison = compared(&mine, &theirs);
    let last = comparison.sections.last().unwrap();
    assert_eq!(last.kind, SectionKind::Unrecorded);
    assert_near(last.lost, 120.0 - 114.303, 1e-3);
}
