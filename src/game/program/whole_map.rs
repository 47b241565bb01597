//! What an entity's behaviour takes from the rest of the map, once all of it has been read.

use super::keys::velocity_mode;
use super::spawnflags::{global, physbox};
use super::{Behaviour, Effect, Mover, MoverKind, Program, Rotating, Trigger};
use crate::collision::{ActorId, Vec3, rotation_from_angles};
use crate::map::{Entity, Map};
use std::collections::HashSet;

impl Program {
    /// Makes each hinged `phys_motor` face along its axis, and hangs what it turns from it.
    pub(super) fn hinge_motors(&mut self, map: &Map) {
        for index in 0..self.actors.len() {
            let motor = &self.actors[index];
            let Behaviour::Mover(Mover { kind: MoverKind::Rotating(Rotating { is_phys_motor: true, .. }), .. }) =
                motor.behaviour
            else {
                continue;
            };
            let entity = &map.entities[motor.entity.index()];
            let Some(turned) = self.actor_named(entity.text("attach1")) else { continue };
            let body = &self.actors[turned.index()];
            // Both must be free of parents, which also rules out a loop.
            if body.parent.is_some() || motor.parent.is_some() || !is_loose(&map.entities[body.entity.index()]) {
                continue;
            }
            self.actors[turned.index()].parent = Some(ActorId::new(index));
            let motor = &mut self.actors[index];
            motor.children.push(turned);
            motor.angles = angles_along(entity.vector("axis") - motor.origin);
            motor.rotation = rotation_from_angles(motor.angles);
        }
    }

    /// Momentum Mod used to call `velocitymode` just `mode`, and its editor wrote that on every teleport. Where only
    /// some have it, it is left over in a port to another game, which ignores it.
    pub(super) fn follow_older_velocity_modes(&mut self, map: &Map) {
        let mut teleports = map.entities.iter().filter(|entity| entity.class == "trigger_teleport");
        if !teleports.all(|entity| entity.get("mode").is_some()) {
            return;
        }
        for actor in &mut self.actors {
            let entity = &map.entities[actor.entity.index()];
            if let Behaviour::Trigger(Trigger { effect: Effect::Teleport(teleport), .. }) = &mut actor.behaviour
                && entity.class == "trigger_teleport"
                && entity.get("velocitymode").is_none()
            {
                teleport.velocity = velocity_mode(entity, "mode");
            }
        }
    }

    /// A `logic_auto` that names a global state fires only if an `env_global` starts that state on.
    pub(super) fn silence_conditional_autos(&mut self, map: &Map) {
        let starts_on = |entity: &&Entity| {
            entity.class == "env_global"
                && entity.has_flag(global::SET_INITIAL_STATE)
                && entity.number("initialstate") == 1.0
        };
        let state_of = |entity: &Entity| entity.text("globalstate").to_lowercase();
        let states_on: HashSet<String> = map.entities.iter().filter(starts_on).map(state_of).collect();
        for actor in &mut self.actors {
            if matches!(actor.behaviour, Behaviour::Auto) {
                let state = state_of(&map.entities[actor.entity.index()]);
                if !state.is_empty() && !states_on.contains(&state) {
                    actor.behaviour = Behaviour::Inert;
                }
            }
        }
    }

    /// The engine sends `Use` to the entities with these names when a player spawns or dies.
    pub(super) fn find_player_events(&mut self) {
        let named = |name| self.symbols.find(name).map_or(Vec::new(), |name| self.names.named(name).to_vec());
        let used_on_spawn = named("game_playerspawn");
        let used_on_death = named("game_playerdie");
        self.used_on_spawn = used_on_spawn;
        self.used_on_death = used_on_death;
    }
}

/// Whether physics can move it.
fn is_loose(entity: &Entity) -> bool {
    let is_free_box = entity.class.starts_with("func_physbox") && !entity.has_flag(physbox::MOTION_DISABLED);
    is_free_box || entity.class.starts_with("prop_physics")
}

fn angles_along(direction: Vec3) -> Vec3 {
    let pitch = libm::atan2f(-direction.z, direction.truncate().length());
    let yaw = libm::atan2f(direction.y, direction.x);
    Vec3::new(pitch.to_degrees(), yaw.to_degrees(), 0.0)
}
