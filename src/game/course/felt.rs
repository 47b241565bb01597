//! Which of a map's entities and outputs can reach the player. The rest are no part of the course.
//!
//! It starts from those that act on the player by themselves, and follows names and outputs from there. In doubt, an
//! entity is felt: that only has times simulated again, while leaving one out would let unlike courses compete.

use super::{felt_keys, is_tangible};
use crate::collision::ActorId;
use crate::game::Level;
use crate::game::program::{Behaviour, Effect, Input, Key, Output, Pattern, Program, Symbol, Target, Timer, Trigger};
use crate::map::Track;
use std::collections::{HashMap, HashSet};

pub(super) struct Felt {
    /// By actor.
    pub actors: Vec<bool>,
    /// By output.
    pub outputs: Vec<bool>,
}

impl Felt {
    pub fn find(level: &Level) -> Self {
        let mut search = Search::new(level);
        search.start_from_entities();
        search.start_from_outputs();
        while let Some(actor) = search.waiting.pop() {
            search.follow(actor);
        }
        search.felt
    }
}

struct Search<'a> {
    level: &'a Level,
    program: &'a Program,
    felt: Felt,
    /// Felt actors whose keys and senders have not been followed yet.
    waiting: Vec<ActorId>,
    /// By output, the actor that fires it. One that `AddOutput` adds has none.
    owners: Vec<Option<ActorId>>,
    /// The outputs that are sent to each name or wildcard, until one of its actors is found to be felt.
    senders: HashMap<Pattern, Vec<usize>>,
    /// By actor, the keys of `senders` that stand for it.
    patterns: Vec<Vec<Pattern>>,
    /// The names and wildcards whose actors are all felt.
    felt_patterns: HashSet<Pattern>,
}

impl<'a> Search<'a> {
    fn new(level: &'a Level) -> Self {
        let program = &level.program;
        let mut owners = vec![None; program.outputs.len()];
        for actor in &program.actors {
            owners[actor.outputs.clone()].fill(Some(actor.index));
        }
        Self {
            level,
            program,
            felt: Felt { actors: vec![false; program.actors.len()], outputs: vec![false; program.outputs.len()] },
            waiting: Vec::new(),
            owners,
            senders: HashMap::new(),
            patterns: vec![Vec::new(); program.actors.len()],
            felt_patterns: HashSet::new(),
        }
    }

    fn start_from_entities(&mut self) {
        let level = self.level;
        let program = self.program;
        for actor in &program.actors {
            if acts_by_itself(&actor.behaviour) {
                self.mark_actor(actor.index);
            }
        }
        for part in level.world().parts().iter().filter(|part| is_tangible(part)) {
            if let Some(actor) = part.entity.and_then(|entity| program.actor_of_entity[entity.index()]) {
                self.mark_actor(actor);
            }
        }
        for (part, trigger) in level.zone_pieces() {
            if let Some(trigger) = trigger
                && level.zones()[part.id as usize].decides_a_run()
            {
                self.mark_actor(trigger);
            }
        }
    }

    fn start_from_outputs(&mut self) {
        let program = self.program;
        let given_names = GivenNames::of(program);
        for (index, output) in program.outputs.iter().enumerate() {
            if does_nothing(output) {
                continue;
            }
            // What an added output or a new name goes on to do cannot be told before the map runs.
            let rewires = matches!(output.input, Input::Connect(_) | Input::SetKey(Key::Name(_) | Key::Class(_)));
            match output.target {
                _ if rewires || self.owners[index].is_none() => self.mark_output(index),
                _ if matches!(output.input, Input::Command(_)) => self.mark_output(index),
                Target::Activator | Target::Player => self.mark_output(index),
                Target::Named(pattern) if given_names.has_match(pattern) => self.mark_output(index),
                Target::Named(pattern) => self.add_sender(pattern, index),
                Target::Caller => {}
            }
        }
    }

    fn add_sender(&mut self, pattern: Pattern, output: usize) {
        let senders = self.senders.entry(pattern).or_default();
        senders.push(output);
        if senders.len() == 1 {
            for actor in actors_matching(self.program, pattern) {
                self.patterns[actor.index()].push(pattern);
            }
        }
    }

    /// Marks what a felt actor names in its keys, and whatever sends it an input.
    fn follow(&mut self, actor: ActorId) {
        let level = self.level;
        let program = self.program;
        let entity = &level.map().entities[program.actors[actor.index()].entity.index()];
        for (key, value) in felt_keys(entity) {
            if key != "targetname" {
                // After a comma, `parentname` has an attachment point.
                self.mark_named(value.split(',').next().unwrap_or_default());
            }
        }
        // A motor is the parent of what it turns, though that does not name it.
        if let Some(parent) = program.actors[actor.index()].parent {
            self.mark_actor(parent);
        }
        for pattern in std::mem::take(&mut self.patterns[actor.index()]) {
            for output in self.senders.remove(&pattern).unwrap_or_default() {
                self.mark_output(output);
            }
        }
        for index in program.actors[actor.index()].outputs.clone() {
            let output = &program.outputs[index];
            if output.target == Target::Caller && !does_nothing(output) {
                self.mark_output(index);
            }
        }
    }

    fn mark_output(&mut self, index: usize) {
        let program = self.program;
        let output = &program.outputs[index];
        self.felt.outputs[index] = true;
        if let Some(owner) = self.owners[index] {
            self.mark_actor(owner);
        }
        if let Target::Named(pattern) = output.target {
            self.mark_matching(pattern);
        }
        // A parameter can name an entity, as a teleport's new target does.
        if let Some((parameter, _)) = output.parameter {
            self.mark_named(program.symbols.text(parameter));
        }
        if let Input::SetKey(Key::Target(name) | Key::Filter(name)) = output.input {
            self.mark_named(program.symbols.text(name));
        }
    }

    fn mark_named(&mut self, name: &str) {
        if let Some(pattern) = self.program.symbols.find_pattern(name) {
            self.mark_matching(pattern);
        }
    }

    fn mark_matching(&mut self, pattern: Pattern) {
        if self.felt_patterns.insert(pattern) {
            for actor in actors_matching(self.program, pattern) {
                self.mark_actor(actor);
            }
        }
    }

    fn mark_actor(&mut self, actor: ActorId) {
        if !self.felt.actors[actor.index()] {
            self.felt.actors[actor.index()] = true;
            self.waiting.push(actor);
        }
    }
}

/// By name, and by class too, since a name that matches nothing is tried as a class.
fn actors_matching(program: &Program, pattern: Pattern) -> impl Iterator<Item = ActorId> + '_ {
    program.names.matching(pattern).iter().chain(program.classes.matching(pattern)).copied()
}

/// False for those that matter only through their solids, their outputs, or another entity that names them.
fn acts_by_itself(behaviour: &Behaviour) -> bool {
    !matches!(
        behaviour,
        Behaviour::Inert
            | Behaviour::Trigger(Trigger { effect: Effect::Multiple | Effect::Look { .. }, .. })
            | Behaviour::Filter { .. }
            | Behaviour::Switched(_)
            | Behaviour::Breakable(_)
            | Behaviour::Conveyor { .. }
            | Behaviour::Mover(_)
            | Behaviour::PathTrack { .. }
            | Behaviour::Auto
            | Behaviour::Relay { .. }
            // A random timer and a case draw on the one generator, and so change what the others draw.
            | Behaviour::Timer(Timer { random: None, .. })
            | Behaviour::Compare { .. }
            | Behaviour::Branch { .. }
            | Behaviour::Counter { .. }
            | Behaviour::Remap(_)
            | Behaviour::Text { .. }
            | Behaviour::ServerCommand
    )
}

fn does_nothing(output: &Output) -> bool {
    match &output.input {
        Input::Unknown | Input::Display | Input::ShowHudHint | Input::SetKey(Key::Message(_)) => true,
        Input::Command(command) => command.changes.is_empty(),
        _ => false,
    }
}

/// The names and classes that the player or an entity can be given while the map runs, in order.
struct GivenNames<'a> {
    program: &'a Program,
    sorted: Vec<&'a str>,
}

impl<'a> GivenNames<'a> {
    fn of(program: &'a Program) -> Self {
        let mut names = vec![Symbol::PLAYER];
        for output in &program.outputs {
            if let Input::SetKey(Key::Name(name) | Key::Class(name)) = output.input {
                names.push(name);
            }
        }
        for start in [program.start_names(Track::MAIN), program.start_names(Track(1))] {
            names.extend(start.name);
            names.extend(start.class);
        }
        names.extend(program.zone_names.iter().map(|zone| zone.to_set));
        let mut sorted: Vec<&str> = names.into_iter().map(|name| program.symbols.text(name)).collect();
        sorted.sort_unstable();
        Self { program, sorted }
    }

    fn has_match(&self, pattern: Pattern) -> bool {
        let text = self.program.symbols.text(pattern.text);
        let nearest = self.sorted.get(self.sorted.partition_point(|name| *name < text));
        nearest.is_some_and(|name| if pattern.is_prefix { name.starts_with(text) } else { *name == text })
    }
}
