//! Filters: whether a trigger applies to whoever touched it.

use super::state::ClassState;
use super::{Entities, EntityRef};
use crate::collision::ActorId;
use crate::files::limits;
use crate::game::program::{Behaviour, FilterTest, Program, Symbol};

impl Entities {
    /// Whether a trigger's filter lets the player through. One that the map lacks lets everyone through.
    pub fn trigger_admits_player(&self, program: &Program, trigger: ActorId) -> bool {
        let name = match self.states[trigger.index()].own {
            ClassState::Trigger(state) => state.filter,
            _ => program.actors[trigger.index()].filter,
        };
        self.find(program, name).is_none_or(|filter| self.filter_passes(program, filter, EntityRef::Player))
    }

    pub(super) fn filter_passes(&self, program: &Program, filter: ActorId, tested: EntityRef) -> bool {
        // The budget ends a `filter_multi` that names itself.
        let mut budget = 4 * limits::NESTING;
        self.evaluate(program, filter, tested, &mut budget)
    }

    fn evaluate(&self, program: &Program, filter: ActorId, tested: EntityRef, budget: &mut usize) -> bool {
        let Behaviour::Filter { test, negated } = &program.actors[filter.index()].behaviour else { return true };
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        let (name, class) = match tested {
            EntityRef::Player => (self.player_entity.name, self.player_entity.class),
            EntityRef::Actor(actor) => (self.states[actor.index()].name, self.states[actor.index()].class),
        };
        let symbols = &program.symbols;
        let found = |member: &Symbol| self.find(program, *member);
        let passes = |member| self.evaluate(program, member, tested, budget);
        let result = match test {
            FilterTest::Name(pattern) => symbols.matches(*pattern, name) || symbols.text(pattern.text) == "!player",
            FilterTest::Class(pattern) => symbols.matches(*pattern, class),
            FilterTest::Team(team) => tested == EntityRef::Player && *team == program.player_team,
            FilterTest::All(members) => members.iter().filter_map(found).all(passes),
            FilterTest::Any(members) => members.iter().filter_map(found).any(passes),
        };
        result != *negated
    }
}
