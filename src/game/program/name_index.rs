//! Which actors a name or a wildcard stands for, worked out once so that no output has to search the map.

use super::{Pattern, Symbol, Symbols};
use crate::collision::ActorId;
use std::collections::HashMap;

/// Each list of actors is in the map's order.
#[derive(Debug, Default)]
pub struct NameIndex {
    /// By symbol.
    exact: Vec<Vec<ActorId>>,
    by_prefix: HashMap<Symbol, Vec<ActorId>>,
}

impl NameIndex {
    /// `names` has one for each actor.
    pub fn new(symbols: &Symbols, names: impl Iterator<Item = Symbol>) -> Self {
        let mut exact = vec![Vec::new(); symbols.len()];
        let mut sorted = Vec::new();
        for (index, name) in names.enumerate() {
            if name == Symbol::NONE {
                continue;
            }
            let actor = ActorId::new(index);
            exact[name.index()].push(actor);
            sorted.push((symbols.text(name), actor));
        }
        sorted.sort_unstable();
        let starting_with = |prefix: Symbol| {
            let text = symbols.text(prefix);
            let from = &sorted[sorted.partition_point(|(name, _)| *name < text)..];
            let mut actors: Vec<ActorId> =
                from.iter().take_while(|(name, _)| name.starts_with(text)).map(|(_, actor)| *actor).collect();
            actors.sort_unstable();
            (prefix, actors)
        };
        Self { by_prefix: symbols.prefixes().map(starting_with).collect(), exact }
    }

    pub fn named(&self, name: Symbol) -> &[ActorId] {
        &self.exact[name.index()]
    }

    pub fn matching(&self, pattern: Pattern) -> &[ActorId] {
        if pattern.is_prefix { &self.by_prefix[&pattern.text] } else { self.named(pattern.text) }
    }
}
