//! `point_template` and `env_entity_maker`: entities that exist only once they are spawned.

use super::state::ActorState;
use super::{EntityRef, MapLogic};
use crate::collision::{ActorId, Vec3};
use crate::game::program::{Behaviour, On, Symbol};

impl MapLogic<'_> {
    pub(super) fn remove_template_members(&mut self) {
        let program = self.program;
        for actor in &program.actors {
            if let Behaviour::Template { members, keeps_originals: false } = &actor.behaviour {
                for &member in members.iter().flat_map(|&pattern| program.names.matching(pattern)) {
                    self.actor(member).exists = false;
                }
            }
        }
    }

    /// Each entity of a template exists at most once: spawning it again puts it back as it began, moved by `shift`.
    pub(super) fn force_spawn(&mut self, template: ActorId, shift: Vec3) {
        let program = self.program;
        let Behaviour::Template { members, .. } = self.behaviour(template) else { return };
        for &index in members.iter().flat_map(|&pattern| program.names.matching(pattern)) {
            if index == template {
                continue;
            }
            self.disturb(index);
            let actor = &program.actors[index.index()];
            // A child goes where its parent goes.
            let offset = if actor.parent.is_none() { shift } else { Vec3::ZERO };
            *self.actor(index) = ActorState { exists: true, offset, ..self.entities_at_start.states[index.index()] };
            self.entities.fired[actor.outputs.clone()].fill(0);
            self.update_pose(index);
            self.start_actor(index);
        }
        self.fire(template, &On::EntitySpawned, EntityRef::Actor(template));
    }

    /// Spawns a template so that its own origin falls on `place`.
    pub(super) fn make_entities(&mut self, maker: ActorId, template: Symbol, place: Vec3) {
        if let Some(template) = self.find_actor(template) {
            self.force_spawn(template, place - self.position_of(template));
            self.fire(maker, &On::EntitySpawned, EntityRef::Actor(maker));
        }
    }
}
