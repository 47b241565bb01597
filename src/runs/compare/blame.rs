//! Charges each moment's change of the gap to the place and the cause that it came from.
//!
//! Speed lost on one ramp costs time on all that follow. So the difference in energy between the runs is kept as a
//! stack of debts, each marked with where it arose, and time lost by being slower is shared among them. Energy won
//! back pays off the newest debts first. Whatever speed does not explain is the length of the line.

use super::matching::Pair;
use super::samples::Footing;

/// Below this horizontal speed, as in a drop from a teleport, energy says nothing about the time.
const SLOWEST_PROGRESS: f64 = 100.0;

/// What time can be charged to. Each has a [`Cause`](super::Cause) of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    Line,
    Board,
    Ride,
    /// Energy held as height or as vertical speed, which does not move the player along.
    Exit,
    Strafes,
    Wall,
    Footwork,
    Entry,
    Pause,
    Retry,
}

impl Factor {
    pub const ALL: [Self; 10] = [
        Self::Line,
        Self::Board,
        Self::Ride,
        Self::Exit,
        Self::Strafes,
        Self::Wall,
        Self::Footwork,
        Self::Entry,
        Self::Pause,
        Self::Retry,
    ];
}

/// Seconds lost, by [`Factor`].
pub type Charges = [f64; Factor::ALL.len()];

/// Energy that they have and I lack; below 0, the other way round.
struct Debt {
    energy: f64,
    /// Where it arose, and from what.
    step: usize,
    factor: Factor,
    /// [`Ledger::cost`] when it arose.
    cost_before: f64,
}

struct Ledger {
    /// All of one sign.
    debts: Vec<Debt>,
    /// The seconds that a unit of energy, owed since the start, would have cost so far.
    cost: f64,
    /// One entry for each step.
    charges: Vec<Charges>,
}

impl Ledger {
    fn charge(&mut self, step: usize, factor: Factor, seconds: f64) {
        self.charges[step][factor as usize] += seconds;
    }

    /// Charges what some of a debt's energy has cost since the debt arose.
    fn pay(&mut self, debt: &Debt, energy: f64) {
        self.charge(debt.step, debt.factor, energy * (self.cost - debt.cost_before));
    }

    /// Enters a change of energy. It pays off debts of the other sign, newest first, and the rest is a new debt.
    fn owe(&mut self, mut energy: f64, step: usize, factor: Factor) {
        while let Some(mut debt) = self.debts.pop_if(|debt| debt.energy * energy < 0.0) {
            let paid = if debt.energy.abs() > energy.abs() { -energy } else { debt.energy };
            self.pay(&debt, paid);
            debt.energy -= paid;
            energy += paid;
            if debt.energy != 0.0 {
                self.debts.push(debt);
            }
        }
        if energy != 0.0 {
            self.debts.push(Debt { energy, step, factor, cost_before: self.cost });
        }
    }

    /// Pays off every debt, as at a teleport or the finish.
    fn settle(&mut self) {
        for debt in std::mem::take(&mut self.debts) {
            self.pay(&debt, debt.energy);
        }
    }

    /// Takes the time that a difference in speed explains off a step's line. The debts bear as much of it as energy
    /// explains. The rest is from energy held as height, so it goes to the exit at `launch_step`.
    fn charge_for_speed(&mut self, step: usize, launch_step: usize, end: &Pair, moving_seconds: [f64; 2]) {
        let [my_speed, their_speed] = end.speeds().map(f64::from);
        if my_speed + their_speed > 2.0 * SLOWEST_PROGRESS {
            // Over one stretch of line, times differ by their sum × the speeds' difference ÷ the speeds' sum.
            let seconds_per_energy = 2.0 * (moving_seconds[0] + moving_seconds[1]) / (my_speed + their_speed).powi(2);
            let lost_to_speed = seconds_per_energy * (their_speed.powi(2) - my_speed.powi(2)) / 2.0;
            let lost_to_energy = seconds_per_energy * energy_owed(end);
            self.cost += seconds_per_energy;
            self.charge(step, Factor::Line, -lost_to_speed);
            self.charge(launch_step, Factor::Exit, lost_to_speed - lost_to_energy);
        }
    }
}

/// The charges of each step from one pair to the next. Together they add up to the gap.
pub fn charge(pairs: &[Pair]) -> Vec<Charges> {
    let mut ledger = Ledger { debts: Vec::new(), cost: 0.0, charges: vec![Charges::default(); pairs.len() - 1] };
    ledger.owe(energy_owed(&pairs[0]), 0, Factor::Entry);
    // The step at which a ramp or floor last decided how high each run would fly.
    let mut launch_step = 0;
    for (step, [from, to]) in pairs.array_windows::<2>().enumerate() {
        let took = to.growth_since(from, |sample| sample.seconds);
        let paused = to.growth_since(from, |sample| sample.paused);
        let retried = to.growth_since(from, |sample| sample.retried);
        let moving = [0, 1].map(|run| took[run] - paused[run] - retried[run]);
        ledger.charge(step, Factor::Pause, paused[0] - paused[1]);
        ledger.charge(step, Factor::Retry, retried[0] - retried[1]);
        ledger.charge(step, Factor::Line, moving[0] - moving[1]);

        if to.has_jump_cut {
            let factor = if retried == [0.0; 2] { Factor::Entry } else { Factor::Retry };
            ledger.settle();
            ledger.owe(energy_owed(to), step, factor);
            launch_step = step;
            continue;
        }

        // The run whose energy changed more says what the cause was.
        let [my_change, their_change] = to.growth_since(from, |sample| f64::from(sample.energy));
        let changed_most = if their_change.abs() > my_change.abs() { to.theirs() } else { to.mine() };
        ledger.owe(their_change - my_change, step, factor_of(changed_most.footing));
        if to.runs.iter().any(|sample| sample.footing != Footing::Air) {
            launch_step = step;
        }
        ledger.charge_for_speed(step, launch_step, to, moving);
    }
    ledger.settle();
    ledger.charges
}

/// Their energy less mine.
fn energy_owed(pair: &Pair) -> f64 {
    f64::from(pair.theirs().energy) - f64::from(pair.mine().energy)
}

fn factor_of(footing: Footing) -> Factor {
    match footing {
        Footing::Air => Factor::Strafes,
        Footing::Boarding => Factor::Board,
        Footing::Ramp => Factor::Ride,
        Footing::Ground => Factor::Footwork,
        Footing::Wall => Factor::Wall,
        Footing::Teleport | Footing::Retry => Factor::Entry,
    }
}
