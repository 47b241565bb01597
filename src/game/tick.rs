//! The order of a game's tick, and the ways in which the map moves the player.

use super::entities::PlayerEntity;
use super::program::Symbol;
use super::simulation::State;
use super::zone_effects::ZoneEffects;
use super::{Event, Level, Timer};
use crate::collision::{Scene, Vec3};
use crate::movement::{Buttons, Command, Conditions, Mode, Report, Surface, View, process_movement};

/// A simulation being changed. The files of this module add the steps of their topic.
pub(super) struct Game<'a> {
    pub level: &'a Level,
    pub state: &'a mut State,
}

impl Game<'_> {
    pub fn step(&mut self, command: Command) {
        self.state.tick += 1;
        self.state.events.clear();
        self.state.was_sent_back = false;
        let held = self.state.player.held;
        if command.buttons.without(held).has(Buttons::STAGE_BACK) {
            self.state.player.held = command.buttons;
            self.back_to_stage();
            self.state.report = Report::default();
        } else {
            self.move_player(command);
            if self.state.player.mode != Mode::Noclip {
                self.touch_triggers_and_zones();
                self.touch_solids(self.state.player.held.without(held).has(Buttons::USE));
            }
        }
        self.run_game_uis(command, held);
        self.think();
        if self.state.last_teleport == Some(self.state.tick) {
            self.touch_zones_in_place();
        }
    }

    fn move_player(&mut self, command: Command) {
        let State { rules, player, report, entities, near, events, zones, timer, .. } = &mut *self.state;
        let mut command = command;
        if entities.is_player_frozen(&self.level.program) {
            (command.forward_move, command.side_move) = (0.0, 0.0);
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
        let mut scene = Scene { world: self.level.world(), bodies: &entities.bodies, near };
        process_movement(player, command, &rules.movement, conditions, &mut scene, report);

        events.extend(report.jumped.then_some(Event::Jump));
        if !report.contacts.is_empty() {
            events.extend(report.touched(Surface::Ramp).then_some(Event::Ramp));
            events.extend(report.touched(Surface::Wall).then_some(Event::Wall));
            events.extend(report.slam.map(|strength| Event::Slam { strength }));
        }
        events.extend(report.landed.map(|fall_speed| Event::Land { fall_speed }));
        if report.landed.is_some() {
            self.state.last_landing = Some(self.state.tick);
        }
    }

    pub fn scene(&mut self) -> Scene<'_> {
        Scene { world: self.level.world(), bodies: &self.state.entities.bodies, near: &mut self.state.near }
    }

    pub fn emit(&mut self, event: Event) {
        /// Kept free of the map's messages, so that a flood of them cannot crowd out a finish.
        const RESERVED: usize = 12;
        let events = &mut self.state.events;
        let has_room = !matches!(event, Event::Text { .. } | Event::Death) || events.remaining_capacity() > RESERVED;
        if has_room && !events.contains(&event) {
            _ = events.try_push(event);
        }
    }

    /// Moves the player and takes them off the ground. The velocity is kept, and not turned.
    pub fn teleport(&mut self, origin: Vec3, view: Option<View>) {
        let state = &mut *self.state;
        let (tick, before) = (state.tick, state.last_teleport.replace(state.tick));
        if before != Some(tick) {
            state.speed_before_teleport = state.player.speed();
        }
        let is_fresh = before.is_none_or(|before| before + 1 < tick);
        let collided = !state.report.contacts.is_empty() || state.report.landed.is_some();
        if state.rules.movement.rng_fix && is_fresh && collided {
            state.player.velocity = state.report.unobstructed_velocity.unwrap_or(state.player.velocity);
        }
        state.player.relocate(origin);
        state.player.view = view.unwrap_or(state.player.view);
        let turned_before = state.events.iter().any(|event| matches!(event, Event::Teleport { view: Some(_) }));
        state.events.retain(|event| !matches!(event, Event::Teleport { .. }));
        self.emit(Event::Teleport { view: (view.is_some() || turned_before).then_some(self.state.player.view) });
    }

    /// Stops the player at the start of the stage that they are on. Nothing that they set off before can follow them.
    pub fn back_to_stage(&mut self) {
        let Timer { track, stage, .. } = self.state.timer;
        let start = self.level.start_of(track, stage).unwrap_or(self.level.spawn());
        self.teleport(start.origin, Some(start.view));
        let player = &mut self.state.player;
        (player.velocity, player.base_velocity, player.gravity_scale) = (Vec3::ZERO, Vec3::ZERO, 1.0);
        (player.pushed, self.state.was_sent_back) = (false, true);
        self.state.zones = ZoneEffects::default();
        self.state.entities.forget_player();
    }

    /// Ends the run, and puts the player at the start of their track as they first began there.
    pub fn back_to_start(&mut self) {
        self.state.timer = self.state.timer.restarted(self.state.timer.track, 1);
        self.back_to_stage();
        self.reset_player_entity();
    }

    pub fn die(&mut self) {
        self.back_to_start();
        self.emit(Event::Death);
        self.announce_player_to(&self.level.program.used_on_death);
        self.announce_player_to(&self.level.program.used_on_spawn);
    }

    pub fn reset_player_entity(&mut self) {
        let start = self.level.program.start_names(self.state.timer.track);
        self.state.entities.player_entity = PlayerEntity {
            name: start.name.unwrap_or(Symbol::NONE),
            class: start.class.unwrap_or(Symbol::PLAYER),
            ..PlayerEntity::default()
        };
    }
}
