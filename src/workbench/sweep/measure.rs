//! The figures of one run.

use crate::collision::Vec3;
use crate::game::{Event, Simulation};
use crate::runs::{Script, TickCounter};
use crate::workbench::Job;

/// A run that is this far from where the sweep's first run was at the same time has left its path.
const OFF_THE_PATH: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    pub finished: bool,
    /// The run's time if it finished, or else how long the inputs lasted.
    pub seconds: f64,
    pub top_speed: f32,
    pub final_speed: f32,
    /// Along the path, teleports left out.
    pub distance: f64,
    /// The tick at which it parted from the sweep's first run.
    pub left_path_at: Option<u64>,
}

/// Where a run was at its start and after each tick.
#[derive(Default)]
pub struct Path {
    origins: Vec<Vec3>,
    tick_interval: f32,
}

impl Path {
    /// Where this run was at the time of another run's tick. That run's ticks may be longer or shorter.
    fn origin_at(&self, other_tick: u64, other_tick_interval: f32) -> Option<Vec3> {
        let own_tick = other_tick as f64 * (f64::from(other_tick_interval) / f64::from(self.tick_interval));
        let before = self.origins.get(own_tick.floor() as usize)?;
        let after = self.origins.get(own_tick.ceil() as usize)?;
        Some(before.lerp(*after, own_tick.fract() as f32))
    }
}

pub struct Measured {
    pub figures: Figures,
    pub path: Path,
}

/// Runs the inputs until they end or the run finishes.
pub fn measure(mut simulation: Simulation, script: &Script, first_path: &Path, job: &Job) -> Measured {
    let tick_interval = simulation.rules().movement.tick_interval;
    let mut figures = Figures::default();
    let mut path = Path { origins: vec![simulation.player().origin], tick_interval };
    for command_for_view in script.ticks_by(TickCounter::new(tick_interval)) {
        if job.is_stopped() {
            break;
        }
        let origin_before = simulation.player().origin;
        simulation.step(command_for_view(simulation.view()));

        let player = simulation.player();
        let tick = simulation.tick();
        figures.top_speed = figures.top_speed.max(player.speed());
        figures.final_speed = player.speed();
        figures.seconds = tick as f64 * f64::from(simulation.rules().movement.tick_interval);
        if !simulation.teleported() {
            figures.distance += f64::from(origin_before.distance(player.origin));
        }
        if figures.left_path_at.is_none()
            && let Some(first_origin) = first_path.origin_at(tick, tick_interval)
            && first_origin.distance(player.origin) > OFF_THE_PATH
        {
            figures.left_path_at = Some(tick);
        }
        path.origins.push(player.origin);

        if simulation.events().iter().any(|event| matches!(event, Event::Finish { complete: true, .. })) {
            figures.finished = true;
            figures.seconds = simulation.run_seconds();
            break;
        }
    }
    Measured { figures, path }
}
