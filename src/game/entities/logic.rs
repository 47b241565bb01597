//! Relays, timers, cases, comparisons, branches and counters.

use super::Subject;
use super::queue::Delivery;
use crate::game::program::{Behaviour, Input, On, Symbol, Timer};
use crate::game::tick::Game;
use arrayvec::ArrayVec;

const CASES: usize = 16;

impl Game<'_> {
    pub(super) fn accept_logic_input(&mut self, actor: u32, delivery: Delivery) {
        let Delivery { output, activator, .. } = delivery;
        match (self.behaviour(actor), &output.input) {
            (Behaviour::Relay { once }, Input::Trigger) if self.actor(actor).enabled => {
                self.fire(actor, &On::Trigger, activator);
                self.actor(actor).exists = !once;
            }
            (Behaviour::Relay { .. }, Input::CancelPending) => self.cancel_pending(actor),
            (Behaviour::Case(cases), Input::InValue) => self.match_case(actor, cases, delivery),
            (Behaviour::Case(_), Input::PickRandom) => self.pick_case(actor, activator, false),
            (Behaviour::Case(_), Input::PickRandomShuffle) => self.pick_case(actor, activator, true),
            (Behaviour::Compare { .. }, _) => self.compare(actor, delivery),
            (Behaviour::Branch { .. }, _) => self.branch(actor, delivery),
            (Behaviour::Counter { .. }, _) => self.count(actor, delivery),
            _ => {}
        }
    }

    fn match_case(&mut self, actor: u32, cases: &[(u32, Symbol)], Delivery { output, activator, value }: Delivery) {
        let symbols = &self.program().symbols;
        let matches = |case: Symbol| match (symbols.text(case).parse::<f32>(), output.parameter) {
            (_, Some((text, _))) if symbols.text(text).parse::<f32>().is_err() => text == case,
            (number, _) => number == Ok(value),
        };
        let on = cases.iter().find(|(_, case)| matches(*case)).map_or(On::Default, |&(number, _)| On::Case(number));
        self.fire_value(Subject::Actor(actor), &on, activator, value);
    }

    /// Picks among the cases that have outputs. A shuffle uses each once before any comes again.
    fn pick_case(&mut self, actor: u32, activator: Subject, shuffles: bool) {
        let program = self.program();
        let outputs = &program.outputs[program.actors[actor as usize].outputs.clone()];
        let wired = (1..=CASES as u32).filter(|&case| outputs.iter().any(|output| output.on == On::Case(case)));
        let mut cases: ArrayVec<u32, CASES> = wired.collect();
        let used = &mut self.actor(actor).memory;
        if !shuffles || cases.iter().all(|case| *used >> case & 1 == 1) {
            *used = 0;
        }
        cases.retain(|case| *used >> *case & 1 == 0);
        if let Some(&case) = cases.get(self.state.entities.random.below(cases.len())) {
            self.actor(actor).memory |= 1 << case;
            self.fire(actor, &On::Case(case), activator);
        }
    }

    fn compare(&mut self, actor: u32, Delivery { output, activator, value }: Delivery) {
        let state = self.actor(actor);
        match output.input {
            Input::SetValue | Input::SetValueCompare => state.amount = value,
            Input::SetCompareValue => state.high = value,
            _ => {}
        }
        if matches!(output.input, Input::SetValueCompare | Input::Compare) {
            let (value, against) = (state.amount, state.high);
            let outcomes = [
                (On::EqualTo, value == against),
                (On::NotEqualTo, value != against),
                (On::GreaterThan, value > against),
                (On::LessThan, value < against),
            ];
            for (on, _) in outcomes.iter().filter(|(_, holds)| *holds) {
                self.fire_value(Subject::Actor(actor), on, activator, value);
            }
        }
    }

    fn branch(&mut self, actor: u32, Delivery { output, activator, value }: Delivery) {
        let stored = &mut self.actor(actor).amount;
        match output.input {
            Input::SetValue | Input::SetValueTest => *stored = value,
            Input::Toggle | Input::ToggleTest => *stored = f32::from(*stored == 0.0),
            _ => {}
        }
        if matches!(output.input, Input::Test | Input::SetValueTest | Input::ToggleTest) {
            let on = if *stored == 0.0 { On::False } else { On::True };
            self.fire(actor, &on, activator);
        }
    }

    fn count(&mut self, actor: u32, Delivery { output, activator, value }: Delivery) {
        let state = self.actor(actor);
        let before = state.amount;
        let result = match output.input {
            Input::GetValue => return self.fire_value(Subject::Actor(actor), &On::GetValue, activator, before),
            _ if !state.enabled => return,
            Input::Add => before + value,
            Input::Subtract => before - value,
            Input::Multiply => before * value,
            Input::Divide if value != 0.0 => before / value,
            Input::SetValue | Input::SetValueNoFire => value,
            Input::SetHitMax => return state.high = value,
            Input::SetHitMin => return state.low = value,
            _ => return,
        };
        // With both limits at 0 there are none.
        let (low, high, limited) = (state.low, state.high, state.low != 0.0 || state.high != 0.0);
        let result = if limited { result.max(low).min(high) } else { result };
        state.amount = result;
        // Each limit fires on being reached, and not again until the count has left it.
        let (at_high, at_low) = (limited && result >= high, limited && result <= low);
        let was = std::mem::replace(&mut state.memory, u32::from(at_high) | u32::from(at_low) << 1);
        if output.input == Input::SetValueNoFire {
            return;
        }
        for (on, fires) in
            [(On::HitMax, at_high && was & 1 == 0), (On::HitMin, at_low && was & 2 == 0), (On::OutValue, true)]
        {
            if fires {
                self.fire_value(Subject::Actor(actor), &on, activator, result);
            }
        }
    }

    pub(super) fn accept_timer_input(&mut self, actor: u32, timer: &Timer, input: &Input, value: f32) {
        let state = self.actor(actor);
        match input {
            Input::Enable => state.enabled = true,
            Input::Disable => state.enabled = false,
            Input::Toggle => state.enabled ^= true,
            Input::RefireTime => state.amount = value,
            Input::FireTimer if state.enabled => return self.fire_timer(actor, timer),
            Input::ResetTimer => {}
            _ => return,
        }
        self.reset_timer(actor, timer);
    }

    pub(super) fn reset_timer(&mut self, actor: u32, timer: &Timer) {
        let period = self.actor(actor).amount;
        let seconds = timer.random.map_or(period, |(low, high)| self.state.entities.random.between(low, high));
        self.actor(actor).ready_at = self.ticks_from_now(seconds);
    }

    pub(super) fn run_timers(&mut self) {
        for &actor in &self.program().timers {
            let state = &self.state.entities.states[actor as usize];
            if let (true, Behaviour::Timer(timer)) =
                (state.exists && state.enabled && self.has_come(state.ready_at), self.behaviour(actor))
            {
                self.fire_timer(actor, timer);
            }
        }
    }

    fn fire_timer(&mut self, actor: u32, timer: &Timer) {
        self.actor(actor).memory ^= 1;
        let on = match (timer.oscillates, self.actor(actor).memory) {
            (false, _) => On::Timer,
            (true, 1) => On::TimerLow,
            (true, _) => On::TimerHigh,
        };
        self.fire(actor, &on, Subject::Actor(actor));
        self.reset_timer(actor, timer);
    }
}
