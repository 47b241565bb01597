//! Firing outputs, and delivering them in order when their delays are up.

use super::{EntityRef, MapLogic};
use crate::collision::ActorId;
use crate::files::limits::EVENTS_PER_TICK;
use crate::game::Event;
use crate::game::program::{LONG_AFTER_A_TOUCH, On, Output, Pattern, Symbol, Target};

/// More waiting events than this can only come from a loop that multiplies.
const LONGEST_QUEUE: usize = 4 * EVENTS_PER_TICK;

/// An output that `AddOutput` gave to an actor or to the player.
#[derive(Clone, Copy, Debug)]
pub struct Connection {
    pub owner: EntityRef,
    pub output: usize,
    pub fired: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Queued {
    due: f64,
    output: usize,
    caller: EntityRef,
    pub activator: EntityRef,
    value: f32,
    /// The tick at which the first output of its chain fired.
    chain_start: u64,
}

/// An input on its way into an entity.
#[derive(Clone, Copy)]
pub struct Delivery<'a> {
    pub output: &'a Output,
    pub activator: EntityRef,
    pub value: f32,
}

impl MapLogic<'_> {
    pub(super) fn fire(&mut self, actor: ActorId, on: &On, activator: EntityRef) {
        self.fire_value(EntityRef::Actor(actor), on, activator, 0.0);
    }

    pub(super) fn fire_value(&mut self, caller: EntityRef, on: &On, activator: EntityRef, value: f32) {
        let program = self.program;
        // Counts the firing too, if there is one.
        let may_fire = |output: usize, fired: &mut u32| {
            let Output { on: awaited, times, .. } = &program.outputs[output];
            let fires = awaited == on && times.is_none_or(|times| *fired < times);
            *fired = fired.saturating_add(u32::from(fires));
            fires
        };
        // As in the engine, the output that was connected last fires first.
        for index in (0..self.entities.added.len()).rev() {
            let Connection { owner, output, fired } = &mut self.entities.added[index];
            let output = *output;
            if *owner == caller && may_fire(output, fired) {
                self.enqueue(output, caller, activator, value);
            }
        }
        if let EntityRef::Actor(actor) = caller {
            for output in program.actors[actor.index()].outputs.clone().rev() {
                if may_fire(output, &mut self.entities.fired[output]) {
                    self.enqueue(output, caller, activator, value);
                }
            }
        }
    }

    pub(super) fn connect(&mut self, owner: EntityRef, output: usize) {
        let outputs = &self.program.outputs;
        let added = &mut self.entities.added;
        added.retain(|connection| outputs[connection.output].times.is_none_or(|times| connection.fired < times));
        if added.len() < EVENTS_PER_TICK {
            added.push(Connection { owner, output, fired: 0 });
        } else {
            self.avatar.emit(Event::OutputLoop);
        }
    }

    fn enqueue(&mut self, index: usize, caller: EntityRef, activator: EntityRef, value: f32) {
        let output = &self.program.outputs[index];
        let due = self.ticks_from_now(output.delay);
        let chain_start = self.entities.chain_start.unwrap_or(self.avatar.tick);
        if output.ends_round && !self.avatar.rules.round_timers {
            let seconds =
                (self.avatar.tick - chain_start) as f32 * self.avatar.rules.movement.tick_interval + output.delay;
            if activator != EntityRef::Player || seconds >= LONG_AFTER_A_TOUCH {
                return;
            }
        }
        let queue = &mut self.entities.queue;
        if queue.len() >= LONGEST_QUEUE {
            return self.avatar.emit(Event::OutputLoop);
        }
        let value = output.parameter.map_or(value, |(_, number)| number);
        let place = queue.partition_point(|queued| queued.due <= due);
        queue.insert(place, Queued { due, output: index, caller, activator, value, chain_start });
    }

    pub(super) fn cancel_pending(&mut self, actor: ActorId) {
        self.entities.queue.retain(|queued| queued.caller != EntityRef::Actor(actor));
    }

    pub(super) fn run_queue(&mut self) {
        let mut delivered = 0;
        while let Some(&queued) = self.entities.queue.front()
            && self.has_come(queued.due)
        {
            self.entities.queue.pop_front();
            delivered += 1;
            if delivered <= EVENTS_PER_TICK {
                let output = &self.program.outputs[queued.output];
                self.entities.chain_start = Some(queued.chain_start);
                let delivery = Delivery { output, activator: queued.activator, value: queued.value };
                self.for_each_target(output.target, queued.caller, queued.activator, |logic, target| {
                    logic.accept(target, delivery)
                });
            } else {
                self.avatar.emit(Event::OutputLoop);
            }
        }
        self.entities.chain_start = None;
    }

    pub(super) fn for_each_target(
        &mut self,
        target: Target,
        caller: EntityRef,
        activator: EntityRef,
        mut act: impl FnMut(&mut Self, EntityRef),
    ) {
        match target {
            Target::Activator => act(self, activator),
            Target::Caller => act(self, caller),
            Target::Player => act(self, EntityRef::Player),
            Target::Named(pattern) => {
                // A name that matches nothing is tried as a class.
                if !self.for_each_match(pattern, false, &mut act) {
                    self.for_each_match(pattern, true, &mut act);
                }
            }
        }
    }

    /// Returns whether anything matched.
    fn for_each_match(&mut self, pattern: Pattern, by_class: bool, act: &mut impl FnMut(&mut Self, EntityRef)) -> bool {
        let program = self.program;
        let matches = |name, class| {
            let key = if by_class { class } else { name };
            key != Symbol::NONE && program.symbols.matches(pattern, key)
        };
        let player_entity = self.entities.player_entity;
        let mut found = matches(player_entity.name, player_entity.class);
        if found {
            act(self, EntityRef::Player);
        }
        let name_index = if by_class { &program.classes } else { &program.names };
        // The index has only the names that the map starts with, so after a renaming every actor is tried instead.
        let any_renamed = self.entities.any_renamed;
        let indexed: &[ActorId] = if any_renamed { &[] } else { name_index.matching(pattern) };
        let searched = ActorId::all(if any_renamed { program.actors.len() } else { 0 });
        for actor in indexed.iter().copied().chain(searched) {
            let state = self.actor(actor);
            if state.exists && matches(state.name, state.class) {
                found = true;
                act(self, EntityRef::Actor(actor));
            }
        }
        found
    }
}
