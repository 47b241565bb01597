//! `game_ui`: fires outputs on the player's keys.

use super::{Entities, EntityRef, MapLogic};
use crate::collision::ActorId;
use crate::game::program::{Behaviour, On, Program};
use crate::movement::{Buttons, Command};

/// The most `game_ui`s that can be active at once. Any more stay inactive.
pub const MOST_ACTIVE: usize = 8;

/// Each key, with the events for pressing it and for releasing it.
const KEY_EVENTS: [(Buttons, On, On); 4] = [
    (Buttons::LEFT, On::PressedMoveLeft, On::UnpressedMoveLeft),
    (Buttons::RIGHT, On::PressedMoveRight, On::UnpressedMoveRight),
    (Buttons::FORWARD, On::PressedForward, On::UnpressedForward),
    (Buttons::BACK, On::PressedBack, On::UnpressedBack),
];
/// Each event, and the keys that give it 1 and -1.
const AXES: [(On, Buttons, Buttons); 2] =
    [(On::XAxis, Buttons::RIGHT, Buttons::LEFT), (On::YAxis, Buttons::FORWARD, Buttons::BACK)];

impl Entities {
    pub fn is_player_frozen(&self, program: &Program) -> bool {
        let freezes =
            |ui: &ActorId| matches!(program.actors[ui.index()].behaviour, Behaviour::GameUi { freezes: true, .. });
        self.active_uis.iter().any(freezes)
    }
}

impl MapLogic<'_> {
    pub(super) fn activate_game_ui(&mut self, ui: ActorId) {
        let active = &mut self.entities.active_uis;
        if !active.contains(&ui) && active.try_push(ui).is_ok() {
            self.fire(ui, &On::PlayerOn, EntityRef::Player);
        }
    }

    pub(super) fn deactivate_game_ui(&mut self, ui: ActorId) {
        let active = &mut self.entities.active_uis;
        if active.contains(&ui) {
            active.retain(|other| *other != ui);
            self.fire(ui, &On::PlayerOff, EntityRef::Player);
        }
    }

    /// `before` are the buttons of the last tick.
    pub fn run_game_uis(&mut self, command: Command, before: Buttons) {
        if self.entities.active_uis.is_empty() {
            return;
        }
        let now = command.buttons;
        let pressed = now.without(before);
        let released = before.without(now);
        for ui in self.entities.active_uis.clone() {
            let Behaviour::GameUi { ended_by, field_of_view, .. } = *self.behaviour(ui) else { continue };
            let looks_away = field_of_view.is_some_and(|least| self.cosine_of_view_to(ui) < least);
            if pressed.has(ended_by) || looks_away || !self.actor(ui).exists {
                self.deactivate_game_ui(ui);
                continue;
            }
            for (key, on_press, on_release) in &KEY_EVENTS {
                if (pressed | released).has(*key) {
                    self.fire(ui, if pressed.has(*key) { on_press } else { on_release }, EntityRef::Player);
                }
            }
            for (on, plus, minus) in &AXES {
                let axis_value = |held: Buttons| f32::from(held.has(*plus)) - f32::from(held.has(*minus));
                let value = axis_value(now);
                if axis_value(before) != value {
                    self.fire_value(EntityRef::Actor(ui), on, EntityRef::Player, value);
                }
            }
        }
    }
}
