//! Sending the player back to the start of their stage or their track.

use super::{MapLogic, PlayerEntity, SentBack};
use crate::collision::Vec3;
use crate::game::Event;
use crate::game::program::Symbol;

impl MapLogic<'_> {
    /// Stops the player at the start of the stage that they are on. Nothing that they set off before can follow them.
    pub fn back_to_stage(&mut self) {
        let start = self.starts.of(self.track, self.stage).unwrap_or(self.starts.spawn());
        self.avatar.teleport(start.origin, Some(start.view));
        let player = &mut self.avatar.player;
        player.velocity = Vec3::ZERO;
        player.base_velocity = Vec3::ZERO;
        player.gravity_scale = 1.0;
        player.pushed = false;
        self.avatar.was_sent_back = true;
        self.entities.forget_player();
        self.sent_back.get_or_insert(SentBack::ToStage);
    }

    /// Ends the run, and puts the player at the start of their track as they first began there.
    pub fn back_to_start(&mut self) {
        self.stage = 1;
        self.sent_back = Some(SentBack::ToStart);
        self.back_to_stage();
        self.reset_player_entity();
    }

    pub fn die(&mut self) {
        self.back_to_start();
        self.avatar.emit(Event::Death);
        self.announce_player_to(&self.program.used_on_death);
        self.announce_player_to(&self.program.used_on_spawn);
    }

    pub fn reset_player_entity(&mut self) {
        let start = self.program.start_names(self.track);
        self.entities.player_entity = PlayerEntity {
            name: start.name.unwrap_or(Symbol::NONE),
            class: start.class.unwrap_or(Symbol::PLAYER),
            ..PlayerEntity::default()
        };
    }
}
