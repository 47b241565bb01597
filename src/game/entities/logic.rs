//! Relays, timers, cases, comparisons, branches, counters and remaps.

use super::queue::Delivery;
use super::state::ClassState;
use super::{EntityRef, MapLogic};
use crate::collision::ActorId;
use crate::game::program::{Behaviour, Input, On, Remap, Symbol, Timer};
use arrayvec::ArrayVec;

const CASES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct TimerState {
    period: f32,
    /// The tick, with its fraction, at which it fires next.
    fires_at: f64,
    /// Which of an oscillator's two outputs fired last.
    is_low: bool,
}

impl TimerState {
    pub fn new(period: f32) -> Self {
        Self { period, fires_at: 0.0, is_low: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CompareState {
    pub value: f32,
    pub against: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct CounterState {
    value: f32,
    /// With both limits at 0 there are none.
    min: f32,
    max: f32,
    /// Each limit fires on being reached, and not again until the count has left it.
    at_min: bool,
    at_max: bool,
}

impl CounterState {
    pub fn new(value: f32, min: f32, max: f32) -> Self {
        Self { value, min, max, at_min: false, at_max: false }
    }
}

impl MapLogic<'_> {
    pub(super) fn accept_logic_input(&mut self, actor: ActorId, delivery: Delivery) {
        let Delivery { output, activator, .. } = delivery;
        match (self.behaviour(actor), &output.input) {
            (&Behaviour::Relay { once, locks }, Input::Trigger) => self.trigger_relay(actor, activator, once, locks),
            (Behaviour::Relay { .. }, Input::CancelPending) => {
                self.cancel_pending(actor);
                self.actor(actor).own = ClassState::Relay { ready_at: 0.0 };
            }
            (Behaviour::Case(cases), Input::InValue) => self.match_case(actor, cases, delivery),
            (Behaviour::Case(_), Input::PickRandom) => self.pick_case(actor, activator, false),
            (Behaviour::Case(_), Input::PickRandomShuffle) => self.pick_case(actor, activator, true),
            (Behaviour::Compare { .. }, _) => self.compare(actor, delivery),
            (Behaviour::Branch { .. }, _) => self.branch(actor, delivery),
            (Behaviour::Counter { .. }, _) => self.count(actor, delivery),
            (Behaviour::Remap(remap), Input::InValue) => self.remap(actor, remap, delivery),
            _ => {}
        }
    }

    fn trigger_relay(&mut self, actor: ActorId, activator: EntityRef, once: bool, locks: bool) {
        let ClassState::Relay { ready_at } = self.actor(actor).own else { return };
        if !self.actor(actor).enabled || !self.has_come(ready_at) {
            return;
        }
        if locks {
            let outputs = &self.program.outputs[self.program.actors[actor.index()].outputs.clone()];
            let delays = outputs.iter().filter(|output| output.on == On::Trigger).map(|output| output.delay);
            let longest_delay = delays.fold(0.0, f32::max);
            self.actor(actor).own = ClassState::Relay { ready_at: self.ticks_from_now(longest_delay) };
        }
        self.fire(actor, &On::Trigger, activator);
        self.actor(actor).exists = !once;
    }

    fn match_case(&mut self, actor: ActorId, cases: &[(u32, Symbol)], Delivery { output, activator, value }: Delivery) {
        let symbols = &self.program.symbols;
        // A parameter that is not a number is compared as text.
        let matches = |case: Symbol| match output.parameter {
            Some((text, _)) if symbols.text(text).parse::<f32>().is_err() => text == case,
            _ => symbols.text(case).parse::<f32>() == Ok(value),
        };
        let on = cases.iter().find(|(_, case)| matches(*case)).map_or(On::Default, |&(number, _)| On::Case(number));
        self.fire_value(EntityRef::Actor(actor), &on, activator, value);
    }

    /// Picks among the cases that have outputs. A shuffle uses each once before any comes again.
    fn pick_case(&mut self, actor: ActorId, activator: EntityRef, shuffles: bool) {
        let program = self.program;
        let outputs = &program.outputs[program.actors[actor.index()].outputs.clone()];
        let wired = (1..=CASES as u32).filter(|&case| outputs.iter().any(|output| output.on == On::Case(case)));
        let mut cases: ArrayVec<u32, CASES> = wired.collect();
        let ClassState::Case { mut shuffled } = self.actor(actor).own else { return };
        if !shuffles || cases.iter().all(|case| shuffled >> case & 1 == 1) {
            shuffled = 0;
        }
        cases.retain(|case| shuffled >> *case & 1 == 0);
        if let Some(&case) = cases.get(self.entities.random.below(cases.len())) {
            self.actor(actor).own = ClassState::Case { shuffled: shuffled | 1 << case };
            self.fire(actor, &On::Case(case), activator);
        }
    }

    fn compare(&mut self, actor: ActorId, Delivery { output, activator, value }: Delivery) {
        let ClassState::Compare(state) = &mut self.actor(actor).own else { return };
        match output.input {
            Input::SetValue | Input::SetValueCompare => state.value = value,
            Input::SetCompareValue => state.against = value,
            _ => {}
        }
        if matches!(output.input, Input::SetValueCompare | Input::Compare) {
            let CompareState { value, against } = *state;
            let outcomes = [
                (On::EqualTo, value == against),
                (On::NotEqualTo, value != against),
                (On::GreaterThan, value > against),
                (On::LessThan, value < against),
            ];
            for (on, holds) in outcomes {
                if holds {
                    self.fire_value(EntityRef::Actor(actor), &on, activator, value);
                }
            }
        }
    }

    fn branch(&mut self, actor: ActorId, Delivery { output, activator, value }: Delivery) {
        let ClassState::Branch { value: stored } = &mut self.actor(actor).own else { return };
        match output.input {
            Input::SetValue | Input::SetValueTest => *stored = value != 0.0,
            Input::Toggle | Input::ToggleTest => *stored = !*stored,
            _ => {}
        }
        if matches!(output.input, Input::Test | Input::SetValueTest | Input::ToggleTest) {
            let on = if *stored { On::True } else { On::False };
            self.fire(actor, &on, activator);
        }
    }

    fn count(&mut self, actor: ActorId, Delivery { output, activator, value }: Delivery) {
        let enabled = self.actor(actor).enabled;
        let ClassState::Counter(state) = &mut self.actor(actor).own else { return };
        let before = state.value;
        let result = match output.input {
            Input::GetValue => return self.fire_value(EntityRef::Actor(actor), &On::GetValue, activator, before),
            _ if !enabled => return,
            Input::Add => before + value,
            Input::Subtract => before - value,
            Input::Multiply => before * value,
            Input::Divide if value != 0.0 => before / value,
            Input::SetValue | Input::SetValueNoFire => value,
            Input::SetHitMax => {
                state.max = value;
                return;
            }
            Input::SetHitMin => {
                state.min = value;
                return;
            }
            _ => return,
        };
        let is_limited = state.min != 0.0 || state.max != 0.0;
        let result = if is_limited { result.max(state.min).min(state.max) } else { result };
        let at_max = is_limited && result >= state.max;
        let at_min = is_limited && result <= state.min;
        let hits_max = at_max && !state.at_max;
        let hits_min = at_min && !state.at_min;
        state.value = result;
        state.at_min = at_min;
        state.at_max = at_max;
        if output.input == Input::SetValueNoFire {
            return;
        }
        let counter = EntityRef::Actor(actor);
        if hits_max {
            self.fire_value(counter, &On::HitMax, activator, result);
        }
        if hits_min {
            self.fire_value(counter, &On::HitMin, activator, result);
        }
        self.fire_value(counter, &On::OutValue, activator, result);
    }

    fn remap(&mut self, actor: ActorId, remap: &Remap, Delivery { activator, value, .. }: Delivery) {
        let share = (value - remap.from[0]) / (remap.from[1] - remap.from[0]);
        let is_ignored = remap.ignores_outside && !(0.0..=1.0).contains(&share);
        if !self.actor(actor).enabled || is_ignored || !share.is_finite() {
            return;
        }
        let share = if remap.clamps { share.clamp(0.0, 1.0) } else { share };
        let result = remap.to[0] + (remap.to[1] - remap.to[0]) * share;
        self.fire_value(EntityRef::Actor(actor), &On::OutValue, activator, result);
    }

    fn timer_state(&mut self, actor: ActorId) -> &mut TimerState {
        match &mut self.actor(actor).own {
            ClassState::Timer(state) => state,
            _ => unreachable!("a timer's state is made from its behaviour"),
        }
    }

    pub(super) fn accept_timer_input(&mut self, actor: ActorId, timer: &Timer, input: &Input, value: f32) {
        let state = self.actor(actor);
        match input {
            Input::Enable => state.enabled = true,
            Input::Disable => state.enabled = false,
            Input::Toggle => state.enabled ^= true,
            Input::RefireTime => self.timer_state(actor).period = value,
            Input::FireTimer if state.enabled => return self.fire_timer(actor, timer),
            Input::ResetTimer => {}
            _ => return,
        }
        self.reset_timer(actor, timer);
    }

    pub(super) fn reset_timer(&mut self, actor: ActorId, timer: &Timer) {
        let period = self.timer_state(actor).period;
        let seconds = match timer.random {
            Some((shortest, longest)) => self.entities.random.between(shortest, longest),
            None => period,
        };
        self.timer_state(actor).fires_at = self.ticks_from_now(seconds);
    }

    pub(super) fn run_timers(&mut self) {
        for &actor in &self.program.timers {
            let state = &self.entities.states[actor.index()];
            if let (ClassState::Timer(clock), Behaviour::Timer(timer)) = (state.own, self.behaviour(actor))
                && state.exists
                && state.enabled
                && self.has_come(clock.fires_at)
            {
                self.fire_timer(actor, timer);
            }
        }
    }

    fn fire_timer(&mut self, actor: ActorId, timer: &Timer) {
        self.timer_state(actor).is_low ^= true;
        let on = match (timer.oscillates, self.timer_state(actor).is_low) {
            (false, _) => On::Timer,
            (true, true) => On::TimerLow,
            (true, false) => On::TimerHigh,
        };
        self.fire(actor, &on, EntityRef::Actor(actor));
        self.reset_timer(actor, timer);
    }
}
