//! A small bot that finishes surf_daybreak through the stable interface, and saves its run if given a file name.
//!
//!     cargo run --release --no-default-features --example bot -- bot.replay
//!
//! It is a beam search: try each move from each rider for a moment, keep the most promising riders, and repeat.

use std::collections::HashSet;
use wishdir::{Buttons, Clock, Command, Error, Event, Replay, Rules, Simulation, View};

const TICKS_A_MOVE: usize = 10;
const MOST_MOVES: usize = 400;
const RIDERS_KEPT: usize = 300;
/// Of riders in one cube of this size only the best is kept, so that they do not all take the same line.
const CELL: f32 = 48.0;
const GRAVITY: f32 = 800.0;

#[derive(Clone, Copy)]
enum Move {
    TowardsTheEnd,
    /// A strafe key, with the view along the velocity: that gains the most speed, and holds a rider on a ramp.
    Strafe(Buttons),
    /// Left and right in turn, which gains speed along a straight line.
    Zigzag,
}

#[derive(Clone)]
struct Rider {
    simulation: Simulation,
    commands: Vec<Command>,
}

impl Rider {
    /// Nothing if the rider falls off.
    fn after(&self, chosen: Move, end: [f32; 3]) -> Option<Self> {
        let mut rider = self.clone();
        for tick in 0..TICKS_A_MOVE {
            let ([x, y, _], [vx, vy, _]) = (rider.simulation.origin(), rider.simulation.velocity());
            let (heading, keys) = match chosen {
                Move::TowardsTheEnd => ((end[1] - y).atan2(end[0] - x), Buttons::FORWARD),
                Move::Strafe(key) => (vy.atan2(vx), key),
                Move::Zigzag => (vy.atan2(vx), [Buttons::LEFT, Buttons::RIGHT][tick % 2]),
            };
            let command = Command::new(View { pitch: 0.0, yaw: heading.to_degrees() }, keys);
            rider.simulation.step(command);
            rider.commands.push(command);
            if rider.simulation.events().iter().any(|event| matches!(event, Event::Teleport { .. })) {
                return None;
            }
        }
        Some(rider)
    }

    /// The height that its speed towards the end would buy, less a share of the way that is left.
    fn promise(&self, end: [f32; 3]) -> f32 {
        let ([x, y, z], [vx, vy, _]) = (self.simulation.origin(), self.simulation.velocity());
        let distance = (end[0] - x).hypot(end[1] - y);
        let closing = (vx * (end[0] - x) + vy * (end[1] - y)) / distance;
        z + closing * closing.abs() / (2.0 * GRAVITY) - distance / 2.0
    }
}

/// The commands of a run from the spawn to the end zone, if the search finds one.
pub fn find_run(simulation: Simulation, end: [f32; 3]) -> Option<Vec<Command>> {
    let moves = [Move::TowardsTheEnd, Move::Strafe(Buttons::LEFT), Move::Strafe(Buttons::RIGHT), Move::Zigzag];
    let mut riders = vec![Rider { simulation, commands: Vec::new() }];
    for _ in 0..MOST_MOVES {
        riders = riders.iter().flat_map(|rider| moves.map(|chosen| rider.after(chosen, end))).flatten().collect();
        if let Some(winner) = riders.iter().find(|rider| matches!(rider.simulation.clock(), Clock::Finished(_))) {
            return Some(winner.commands.clone());
        }
        riders.sort_by(|a, b| b.promise(end).total_cmp(&a.promise(end)));
        let mut taken = HashSet::new();
        riders.retain(|rider| taken.insert(rider.simulation.origin().map(|part| (part / CELL).floor() as i32)));
        riders.truncate(RIDERS_KEPT);
    }
    None
}

pub fn run() -> Result<Option<Replay>, Error> {
    let level = wishdir::load_level("surf_daybreak")?;
    let [low, high] = level.end_zone().expect("the map has a timer");
    let end = std::array::from_fn(|axis| low[axis].midpoint(high[axis]));
    let commands = find_run(Simulation::new(level.clone(), Rules::default()), end);
    commands.map(|commands| Replay::record(&level, Rules::default(), &commands)).transpose()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let replay = run()?.ok_or("the bot found no run")?;
    println!("finished {} in {:.3} s", replay.map(), replay.seconds().unwrap_or_default());
    Ok(std::env::args_os().nth(1).map_or(Ok(()), |file| replay.save(file))?)
}
