//! The player as the game moves them: their body, the rules that they move by, and what has just happened to them.
//!
//! The map's entities and the timer both work on it, and know nothing of each other.

use super::Event;
use crate::collision::{Neighbourhood, Vec3};
use crate::movement::{Player, Report, Surface, View};
use crate::settings::Rules;
use arrayvec::ArrayVec;

const MOST_EVENTS: usize = 32;

#[derive(Clone)]
pub(super) struct Avatar {
    pub rules: Rules,
    pub tick: u64,
    pub player: Player,
    pub report: Report,
    /// True from a return to a stage's start until the zones there are entered, at the end of the tick.
    pub was_sent_back: bool,
    pub last_landing: Option<u64>,
    pub speed_before_teleport: f32,
    pub last_teleport: Option<u64>,
    pub events: ArrayVec<Event, MOST_EVENTS>,
    pub near: Neighbourhood,
}

impl Avatar {
    pub fn new(player: Player, rules: Rules) -> Self {
        Self {
            rules,
            tick: 0,
            player,
            report: Report::default(),
            was_sent_back: false,
            last_landing: None,
            speed_before_teleport: 0.0,
            last_teleport: None,
            events: ArrayVec::new(),
            near: Neighbourhood::default(),
        }
    }

    pub fn begin_tick(&mut self) {
        self.tick += 1;
        self.events.clear();
        self.was_sent_back = false;
    }

    pub fn has_just_teleported(&self) -> bool {
        self.last_teleport == Some(self.tick)
    }

    /// Turns the report of a move into the tick's first events.
    pub fn note_move(&mut self) {
        let report = &self.report;
        if report.jumped {
            self.events.push(Event::Jump);
        }
        if !report.contacts.is_empty() {
            if report.touched(Surface::Ramp) {
                self.events.push(Event::Ramp);
            }
            if report.touched(Surface::Wall) {
                self.events.push(Event::Wall);
            }
            if let Some(strength) = report.slam {
                self.events.push(Event::Slam { strength });
            }
        }
        if let Some(fall_speed) = report.landed {
            self.events.push(Event::Land { fall_speed });
            self.last_landing = Some(self.tick);
        }
    }

    pub fn emit(&mut self, event: Event) {
        /// Kept free of the map's messages, so that a flood of them cannot crowd out a finish.
        const RESERVED: usize = 12;
        let can_flood = matches!(event, Event::Text { .. } | Event::Death);
        let has_room = !can_flood || self.events.remaining_capacity() > RESERVED;
        if has_room && !self.events.contains(&event) {
            _ = self.events.try_push(event);
        }
    }

    /// Moves the player and takes them off the ground. The velocity is kept, and not turned.
    pub fn teleport(&mut self, origin: Vec3, view: Option<View>) {
        if !self.has_just_teleported() {
            self.speed_before_teleport = self.player.speed();
        }
        let is_first_in_a_row = self.last_teleport.is_none_or(|before| before + 1 < self.tick);
        self.last_teleport = Some(self.tick);

        // With `sv_rng_fix`, whatever the player hit behind the teleport costs them no speed.
        let collided = !self.report.contacts.is_empty() || self.report.landed.is_some();
        if self.rules.movement.rng_fix && is_first_in_a_row && collided {
            self.player.velocity = self.report.unobstructed_velocity.unwrap_or(self.player.velocity);
        }
        self.player.relocate(origin);
        self.player.view = view.unwrap_or(self.player.view);

        // Several teleports in one tick are reported as one.
        let was_turned = self.events.iter().any(|event| matches!(event, Event::Teleport { view: Some(_) }));
        self.events.retain(|event| !matches!(event, Event::Teleport { .. }));
        let new_view = if view.is_some() || was_turned { Some(self.player.view) } else { None };
        self.emit(Event::Teleport { view: new_view });
    }

    /// Cuts a horizontal speed that is over `limit` down to `speed`. A limit of 0 is none.
    pub fn cut_speed(&mut self, limit: f32, speed: f32) {
        let player = &mut self.player;
        if limit > 0.0 && player.speed() > limit {
            player.velocity = (player.velocity * (speed / player.speed())).with_z(player.velocity.z);
        }
    }
}
