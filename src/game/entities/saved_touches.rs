//! The triggers that the player is in, in a form that outlasts the game, so that going back is not entering them again.

use super::state::ClassState;
use super::triggers::{MOST_KEPT_TOUCHES, TouchState};
use super::{ActorState, Entities, MapLogic};
use crate::collision::{ActorId, Contents, Vec3};
use crate::files::limits;
use crate::game::avatar::Avatar;
use crate::game::program::{Actor, Behaviour, Program};
use serde::{Deserialize, Serialize};

/// A trigger that has moved by less than this in a later version of the map is still the same one.
const SAME_PLACE: f32 = 1.0;

/// A trigger is known by its class and its place, because its index changes as the map is edited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedTouch {
    class: String,
    /// The centre of its bounds, where the map put it.
    centre: [f32; 3],
    /// `None` for a trigger that acts only once and has been used up.
    touch: Option<TouchState>,
    /// Until it may fire or hurt again.
    wait_seconds: f32,
}

impl SavedTouch {
    /// The most that a saved position has.
    pub const MOST: usize = MOST_KEPT_TOUCHES;

    pub fn is_in_range(&self) -> bool {
        self.centre.iter().all(|number| number.abs() <= 2.0 * limits::COORDINATE) && self.wait_seconds.is_finite()
    }

    fn is_of(&self, program: &Program, trigger: &Actor) -> bool {
        trigger.bounds.centre().abs_diff_eq(Vec3::from(self.centre), SAME_PLACE)
            && program.symbols.text(trigger.class) == self.class
    }
}

impl Entities {
    fn touch_of(&self, trigger: ActorId) -> Option<TouchState> {
        self.touches.iter().find(|(actor, _)| *actor == trigger).map(|(_, touch)| *touch)
    }

    pub fn saved_touches(&self, program: &Program, avatar: &Avatar) -> Vec<SavedTouch> {
        let mut saved = Vec::new();
        for (trigger, state) in program.actors.iter().zip(&self.states) {
            let ActorState { own: ClassState::Trigger(own), exists, .. } = state else { continue };
            let touch = if *exists { self.touch_of(trigger.index) } else { None };
            let is_used_up =
                !exists && self.bodies.may_touch(trigger.index, avatar.player.hull(), avatar.player.origin);
            if (touch.is_some() || is_used_up) && saved.len() < SavedTouch::MOST {
                let ticks_left = (own.ready_at - avatar.tick as f64).max(0.0);
                saved.push(SavedTouch {
                    class: program.symbols.text(trigger.class).to_owned(),
                    centre: trigger.bounds.centre().into(),
                    touch,
                    wait_seconds: ticks_left as f32 * avatar.rules.movement.tick_interval,
                });
            }
        }
        saved
    }
}

impl MapLogic<'_> {
    /// Both lists are in the map's order, which tells apart triggers that are in one place.
    pub fn restore_touches(&mut self, saved: &[SavedTouch]) {
        let program = self.program;
        let mut left: Vec<&SavedTouch> = saved.iter().collect();
        for trigger in program.actors.iter().filter(|actor| matches!(actor.behaviour, Behaviour::Trigger(_))) {
            let Some(place) = left.iter().position(|saved| saved.is_of(program, trigger)) else { continue };
            let SavedTouch { touch, wait_seconds, .. } = *left.remove(place);
            self.trigger_state(trigger.index).ready_at = self.ticks_from_now(wait_seconds);
            let state = self.actor(trigger.index);
            state.exists = touch.is_some();
            if let Some(touch) = touch {
                state.enabled = true;
                _ = self.entities.touches.try_push((trigger.index, touch));
            }
            self.sync_body(trigger.index);
        }
    }

    /// For a position that does not say what it touched: the player has already entered whatever they are in.
    pub fn assume_touches(&mut self) {
        let world = self.world;
        let player = self.avatar.player;
        let mut inside = Vec::new();
        self.scene()
            .overlapping(player.hull(), player.origin, Contents::TRIGGER, |solid| inside.extend(world.body_of(solid)));
        inside.sort_unstable();
        inside.dedup();
        for actor in inside {
            let Behaviour::Trigger(trigger) = self.behaviour(actor) else { continue };
            let passes = trigger.acts_on_players && self.entities.trigger_admits_player(self.program, actor);
            let touch = if passes { TouchState::Accepted } else { TouchState::Refused };
            _ = self.entities.touches.try_push((actor, touch));
        }
    }
}
