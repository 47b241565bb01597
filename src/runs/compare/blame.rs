//! Charges each moment's change of the gap to the place and the cause that it came from.
//!
//! Speed lost on one ramp costs time on all that follow. So the difference in energy between the runs is kept as a
//! stack of debts, each marked with where it arose, and time lost by being slower is shared among them. Energy won
//! back pays off the newest debts first. Whatever speed does not explain is the length of the line.

use super::matching::Pair;
use super::motion::{Footing, Sample};

/// Below this horizontal speed, as in a drop from a teleport, energy says nothing about the time.
const SLOWEST_PROGRESS: f64 = 100.0;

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
    charges: Vec<Charges>,
}

impl Ledger {
    fn owe(&mut self, mut energy: f64, step: usize, factor: Factor) {
        while let Some(mut debt) = self.debts.pop_if(|debt| debt.energy * energy < 0.0) {
            let paid = if debt.energy.abs() > energy.abs() { -energy } else { debt.energy };
            self.charges[debt.step][debt.factor as usize] += paid * (self.cost - debt.cost_before);
            (debt.energy, energy) = (debt.energy - paid, energy + paid);
            self.debts.extend((debt.energy != 0.0).then_some(debt));
        }
        self.debts.extend((energy != 0.0).then_some(Debt { energy, step, factor, cost_before: self.cost }));
    }

    fn settle(&mut self) {
        for debt in self.debts.drain(..) {
            self.charges[debt.step][debt.factor as usize] += debt.energy * (self.cost - debt.cost_before);
        }
    }
}

/// The charges of each step from one pair to the next. Together they add up to the gap.
pub fn charge(pairs: &[Pair]) -> Vec<Charges> {
    let owed = |pair: &Pair| f64::from(pair.runs[1].energy) - f64::from(pair.runs[0].energy);
    let mut ledger = Ledger { debts: Vec::new(), cost: 0.0, charges: vec![Charges::default(); pairs.len() - 1] };
    ledger.owe(owed(&pairs[0]), 0, Factor::Entry);
    // The step at which a ramp or floor last decided how high each run would fly.
    let mut launch = 0;
    for (step, (from, to)) in pairs.iter().zip(&pairs[1..]).enumerate() {
        let both = |total: fn(&Sample) -> f64| [0, 1].map(|run| total(&to.runs[run]) - total(&from.runs[run]));
        let (took, paused, retried) = (both(|at| at.seconds), both(|at| at.paused), both(|at| at.retried));
        let moving = [0, 1].map(|run| took[run] - paused[run] - retried[run]);
        let charges = &mut ledger.charges[step];
        charges[Factor::Pause as usize] += paused[0] - paused[1];
        charges[Factor::Retry as usize] += retried[0] - retried[1];
        charges[Factor::Line as usize] += moving[0] - moving[1];
        if to.has_jump_cut {
            ledger.settle();
            ledger.owe(owed(to), step, if retried == [0.0; 2] { Factor::Entry } else { Factor::Retry });
            launch = step;
            continue;
        }
        let changes = both(|at| f64::from(at.energy));
        let mover = usize::from(changes[1].abs() > changes[0].abs());
        ledger.owe(changes[1] - changes[0], step, factor_of(to.runs[mover].footing));
        if to.runs.iter().any(|sample| sample.footing != Footing::Air) {
            launch = step;
        }

        // Over one stretch of line, times differ by their sum × the speeds' difference ÷ the speeds' sum.
        let [my_speed, their_speed] = to.runs.map(|sample| f64::from(sample.speed()));
        let cost = 2.0 * (moving[0] + moving[1]) / (my_speed + their_speed).max(1.0).powi(2);
        let slower = cost * (their_speed.powi(2) - my_speed.powi(2)) / 2.0;
        if my_speed + their_speed > 2.0 * SLOWEST_PROGRESS {
            ledger.cost += cost;
            ledger.charges[step][Factor::Line as usize] -= slower;
            ledger.charges[launch][Factor::Exit as usize] += slower - cost * owed(to);
        }
    }
    ledger.settle();
    ledger.charges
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
