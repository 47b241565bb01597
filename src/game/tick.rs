//! The order of a game's tick, and the ways in which the map moves the player.

use super::entities::PlayerEntity;
use super::program::Symbol;
use super::simulation::State;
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
        let held = self.state.player.held;
        if command.buttons.without(held).has(Buttons::STAGE_BACK) {
            self.state.player.held = command.buttons;
            self.back_to_stage();
            self.state.report = Report::default();
        } else {
            self.move_player(command);
            if self.state.player.mode != Mode::Noclip {
                self.touch_triggers_and_zones();
                self.touch_movers(self.state.player.held.without(held).has(Buttons::USE));
            }
        }
        self.think();
        if self.state.last_teleport == Some(self.state.tick) {
            self.touch_zones_in_place();
        }
    }

    fn move_player(&mut self, command: Command) {
        let State { rules, player, report, entities, near, events, zone_auto_hop, zone_no_jump, .. } = &mut *self.state;
        let conditions = Conditions {
            time_scale: entities.player_entity.time_scale,
            auto_hop: *zone_auto_hop,
            blocked: entities.player_entity.blocked | if *zone_no_jump { Buttons::JUMP } else { Buttons::NONE },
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

    /// Stops the player at the start of the stage that they are on.
    pub fn back_to_stage(&mut self) {
        let Timer { track, stage, .. } = self.state.timer;
        let start = self.level.start_of(track, stage).unwrap_or(self.level.spawn());
        self.teleport(start.origin, Some(start.view));
        let player = &mut self.state.player;
        (player.velocity, player.base_velocity, player.gravity_scale) = (Vec3::ZERO, Vec3::ZERO, 1.0);
    }

    pub fn die(&mut self) {
        self.state.timer = Timer::new(self.state.timer.track, 1);
        self.back_to_stage();
        self.reset_player_entity();
        self.emit(Event::Death);
    }

    pub fn reset_player_entity(&mut self) {
        let (map, symbols) = (self.level.map(), &self.level.program.symbols);
        let start = if self.state.timer.track == 0 { &map.main_start } else { &map.bonus_start };
        self.state.entities.player_entity = PlayerEntity {
            name: symbols.find(&start.name).unwrap_or_default(),
            class: start.class.as_ref().and_then(|class| symbols.find(class)).unwrap_or(Symbol::PLAYER),
            ..PlayerEntity::default()
        };
    }
}
