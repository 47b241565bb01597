//! The flights of simulated riders. They follow the bot's line, or its best try on a map that it cannot finish.

use super::{Ending, Flight, Pace};
use crate::collision::Part;
use crate::files::{Error, Result};
use crate::game::{Event, Level, Random, Simulation};
use crate::movement::{Buttons, Command, Contact, Surface};
use crate::runs::Course;
use crate::settings::Rules;
use crate::workbench::rider::{Lesson, Ride, Rider, Skill, Trials, ride_with_foresight};
use crate::workbench::solve::{SolveOptions, find_lesson_or_try};
use crate::workbench::{Job, Sample, faces};
use std::collections::HashMap;
use std::sync::Arc;

pub const USUAL_SECONDS_OF_WORK: f32 = 15.0;
const RIDERS_A_WAVE: usize = 16;
const MOST_WAVES: usize = 8;
const SHORTEST_FLIGHT: f32 = 0.1;
/// A rider who is back on the same ramp sooner has not left it.
const LONGEST_BOUNCE: f32 = 1.5;
/// One who falls is followed for this long, to see where.
const LONGEST_FALL: f32 = 4.0;
const SEARCH_SHARE: f32 = 0.8;

pub struct RiddenFlights {
    /// The slow rider's in order, and then the fast one's.
    pub flights: Vec<Flight>,
    /// Each tick of the ride that came farthest.
    pub ride: Vec<Sample>,
    /// The riders who did not get to the end.
    pub fallen: Vec<Pace>,
}

/// `seconds` sets the amount of work, so that the result is the same on any machine.
pub fn ride_flights(
    level: &Arc<Level>,
    rules: Rules,
    course: Course,
    seconds: f32,
    seed: u64,
    job: &Job,
) -> Result<RiddenFlights> {
    let options = SolveOptions::for_people(course, seconds, seed);
    let lesson = find_lesson_or_try(level, rules, &options, &job.step(0.0..SEARCH_SHARE))?;
    let mut result = RiddenFlights { flights: Vec::new(), ride: Vec::new(), fallen: Vec::new() };
    let mut ramps = HashMap::new();
    for (number, faces) in faces::ramps(level, &rules.movement).iter().enumerate() {
        ramps.extend(faces.iter().map(|face| (address_of(face.part), number)));
    }
    let mut most_flights = 0;
    for pace in Pace::BOTH {
        let mut trials = Trials::new(pace.skill(), RIDERS_A_WAVE, MOST_WAVES);
        trials.ride_all(&lesson, &mut Random::new(seed), &job.step(SEARCH_SHARE..1.0));
        let commands = match trials.usual_run() {
            Some(run) => run.commands,
            None => {
                result.fallen.push(pace);
                ride_into_the_fall(&lesson, &trials, pace.skill())
            }
        };
        let (flights, ride) = watch(lesson.sections[0].state.clone(), &commands, pace, &ramps);
        if flights.len() >= most_flights {
            most_flights = flights.len();
            result.ride = ride;
        }
        result.flights.extend(flights);
    }
    if job.is_stopped() {
        return Err(Error::new("the riders were stopped before they were through"));
    }
    Ok(result)
}

/// Ids repeat among the copies of a shape, so a part is known by where it lies.
fn address_of(part: &Part) -> usize {
    std::ptr::from_ref(part).addr()
}

/// The try that came farthest, carried on until it fails.
fn ride_into_the_fall(lesson: &Lesson, trials: &Trials, skill: Skill) -> Vec<Command> {
    let (mut commands, point) = trials.farthest_try();
    let mut simulation = lesson.sections[0].state.clone();
    for &command in &commands {
        simulation.step(command);
    }
    let mut ride = Ride::new(simulation, Rider::person(skill), point);
    ride_with_foresight(&mut ride, &lesson.line, usize::MAX, skill, |command| commands.push(command));
    commands
}

/// Plays a ride. A flight that it ends in goes on with no keys held.
fn watch(
    mut simulation: Simulation,
    commands: &[Command],
    pace: Pace,
    ramps: &HashMap<usize, usize>,
) -> (Vec<Flight>, Vec<Sample>) {
    let mut log = FlightLog { pace, flights: Vec::new(), in_the_air: None, ramps, last_ramp: None };
    let mut samples = Vec::new();
    for &command in commands {
        let stage = simulation.timer().stage;
        simulation.step(command);
        log.note(&simulation, stage);
        samples.push(Sample::of(&simulation));
    }
    let most_ticks = (LONGEST_FALL / simulation.rules().movement.tick_interval) as usize;
    for _ in 0..most_ticks {
        if log.in_the_air.is_none() {
            break;
        }
        let stage = simulation.timer().stage;
        simulation.step(Command::new(simulation.view(), Buttons::NONE));
        log.note(&simulation, stage);
    }
    log.end_flight(Ending::Fall);
    (log.flights, samples)
}

struct FlightLog<'a> {
    pace: Pace,
    flights: Vec<Flight>,
    /// Since the last tick on a ramp.
    in_the_air: Option<Flight>,
    /// For each solid, the number of the ramp that it is a piece of.
    ramps: &'a HashMap<usize, usize>,
    last_ramp: Option<usize>,
}

impl FlightLog<'_> {
    /// After each tick. `stage` is the one that the rider was in before it.
    fn note(&mut self, simulation: &Simulation, stage: u32) {
        let player = simulation.player();
        if simulation.teleported() {
            return self.end_flight(if is_sent_back(simulation, stage) { Ending::Fall } else { Ending::Exit });
        }
        if let Some(flight) = &mut self.in_the_air {
            flight.path.push(player.origin);
            flight.seconds += simulation.rules().movement.tick_interval;
        }
        if simulation.events().iter().any(|event| matches!(event, Event::Finish { .. })) {
            self.end_flight(Ending::Exit);
        } else if player.on_ground() {
            self.end_flight(Ending::Floor);
        } else if let Some(contact) = simulation.report().contacts.iter().find(|touch| touch.surface == Surface::Ramp) {
            self.land_on_a_ramp(contact, simulation.level());
            let pace = self.pace;
            let path = vec![player.origin];
            self.in_the_air =
                Some(Flight { pace, path, velocity: player.velocity, seconds: 0.0, ending: Ending::Fall });
        }
    }

    fn land_on_a_ramp(&mut self, contact: &Contact, level: &Level) {
        let ramp = self.ramps.get(&address_of(level.world().part_of(contact.solid))).copied();
        let is_brief = self.in_the_air.as_ref().is_some_and(|flight| flight.seconds < LONGEST_BOUNCE);
        if !(is_brief && ramp == self.last_ramp) {
            self.end_flight(Ending::on_a_ramp(contact.velocity, contact.normal));
        }
        self.last_ramp = ramp;
    }

    fn end_flight(&mut self, ending: Ending) {
        let Some(flight) = self.in_the_air.take() else { return };
        if flight.seconds >= SHORTEST_FLIGHT {
            self.flights.push(Flight { ending, ..flight });
        }
    }
}

/// Whether a teleport has put the rider back at the start of a stage that they had already begun.
fn is_sent_back(simulation: &Simulation, stage: u32) -> bool {
    const AT_THE_START: f32 = 512.0;
    let origin = simulation.player().origin;
    let is_at_start_of = |earlier: u32| {
        let start = simulation.level().start_of(simulation.timer().track, earlier);
        start.is_some_and(|start| start.origin.distance(origin) < AT_THE_START)
    };
    (1..=stage).any(is_at_start_of)
}
