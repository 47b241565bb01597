//! Filters: whether a trigger applies to whoever touched it.

use super::EntityRef;
use crate::files::limits;
use crate::game::program::{Behaviour, FilterTest, Symbol};
use crate::game::tick::Game;

impl Game<'_> {
    /// A filter that the map lacks lets everyone through.
    pub(super) fn named_filter_passes(&self, name: Symbol) -> bool {
        self.find_actor(name).is_none_or(|filter| self.filter_passes(filter, EntityRef::Player))
    }

    pub(super) fn filter_passes(&self, filter: u32, subject: EntityRef) -> bool {
        let entities = &self.state.entities;
        let name_and_class = match subject {
            EntityRef::Player => (entities.player_entity.name, entities.player_entity.class),
            EntityRef::Actor(actor) => (entities.states[actor as usize].name, entities.states[actor as usize].class),
        };
        // The budget ends a `filter_multi` that names itself.
        let mut budget = 4 * limits::NESTING;
        self.evaluate(filter, name_and_class, &mut budget)
    }

    fn evaluate(&self, filter: u32, (name, class): (Symbol, Symbol), budget: &mut usize) -> bool {
        let Behaviour::Filter { test, negated } = self.behaviour(filter) else { return true };
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        let symbols = &self.program().symbols;
        let found = |member: &Symbol| self.find_actor(*member);
        let passes = |member| self.evaluate(member, (name, class), budget);
        let result = match test {
            FilterTest::Name(pattern) => symbols.matches(*pattern, name) || symbols.text(pattern.text) == "!player",
            FilterTest::Class(pattern) => symbols.matches(*pattern, class),
            FilterTest::All(members) => members.iter().filter_map(found).all(passes),
            FilterTest::Any(members) => members.iter().filter_map(found).any(passes),
        };
        result != *negated
    }
}
