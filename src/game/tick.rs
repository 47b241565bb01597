//! The order of a game's tick.

use super::state::{Game, State};
use crate::collision::Scene;
use crate::movement::{Buttons, Command, Conditions, Mode, Report, process_movement};

impl Game<'_> {
    pub fn step(&mut self, command: Command) {
        self.state.avatar.begin_tick();
        let held_before = self.state.avatar.player.held;
        if command.buttons.without(held_before).has(Buttons::STAGE_BACK) {
            self.state.avatar.player.held = command.buttons;
            self.run_logic(|logic| logic.back_to_stage());
            self.state.avatar.report = Report::default();
        } else {
            self.move_player(command);
            if self.state.avatar.player.mode != Mode::Noclip {
                self.touch_triggers_and_zones();
                let pressed = self.state.avatar.player.held.without(held_before);
                self.run_logic(|logic| logic.touch_solids(pressed.has(Buttons::USE)));
            }
        }
        self.run_logic(|logic| {
            logic.run_game_uis(command, held_before);
            logic.think();
        });
        if self.state.avatar.has_just_teleported() {
            self.touch_zones_in_place();
        }
    }

    fn move_player(&mut self, mut command: Command) {
        let State { avatar, entities, zones, timer } = &mut *self.state;
        let rules = &avatar.rules;
        let player = &mut avatar.player;
        if entities.is_player_frozen(&self.level.program) {
            command.forward_move = 0.0;
            command.side_move = 0.0;
        }
        if !player.on_ground() && player.mode == Mode::Walk && !zones.freestyle {
            command = rules.style.restrict(command, player, rules.movement.top_run_speed(), &mut timer.key_choice);
        }
        let key_rules = entities.key_rules(&self.level.program);
        command.buttons |= key_rules.held;
        let conditions = Conditions {
            time_scale: entities.player_entity.time_scale,
            gravity_scale: rules.style.gravity_scale(),
            air_accelerate: zones.air_accelerate,
            cannot_stand: zones.cannot_stand,
            auto_hop: zones.auto_hop,
            blocked: entities.player_entity.blocked | key_rules.blocked | zones.blocked,
            map_has_liquid: self.level.has_liquid,
            map_has_ladders: self.level.has_ladders,
        };
        let mut scene = Scene { world: self.level.world(), bodies: &entities.bodies, near: &mut avatar.near };
        process_movement(player, command, &rules.movement, conditions, &mut scene, &mut avatar.report);
        avatar.note_move();
    }
}
