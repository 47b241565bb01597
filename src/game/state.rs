//! All that changes in a game, and how its three parts are lent to the code that changes them.

use super::Level;
use super::avatar::Avatar;
use super::entities::{Entities, MapLogic, SentBack};
use super::timer::{Timer, Timing};
use crate::collision::Scene;
use crate::movement::Buttons;
use arrayvec::ArrayVec;

pub(super) const MOST_ZONES: usize = 16;

#[derive(Clone)]
pub(super) struct State {
    pub avatar: Avatar,
    pub entities: Entities,
    pub timer: Timer,
    pub zones: ZoneEffects,
}

/// The zones that the player is in, and what they change about the next tick.
#[derive(Clone, Debug, Default)]
pub(super) struct ZoneEffects {
    pub inside: ArrayVec<u32, MOST_ZONES>,
    pub auto_hop: bool,
    /// The keys that do nothing here.
    pub blocked: Buttons,
    pub freestyle: bool,
    pub cannot_stand: bool,
    pub air_accelerate: Option<f32>,
}

/// A simulation being changed. `zone_effects.rs`, `touch.rs` and `tick.rs` add their steps to it.
pub(super) struct Game<'a> {
    pub level: &'a Level,
    pub state: &'a mut State,
}

impl Game<'_> {
    pub fn scene(&mut self) -> Scene<'_> {
        Scene { world: self.level.world(), bodies: &self.state.entities.bodies, near: &mut self.state.avatar.near }
    }

    pub fn timing(&mut self) -> Timing<'_> {
        Timing { level: self.level, timer: &mut self.state.timer, avatar: &mut self.state.avatar }
    }

    /// Lets the map's entities act. If they send the player back, the timer and the zones follow.
    #[inline(always)]
    pub fn run_logic(&mut self, act: impl FnOnce(&mut MapLogic)) {
        let State { avatar, entities, timer, zones } = &mut *self.state;
        let mut logic = MapLogic {
            program: &self.level.program,
            world: self.level.world(),
            starts: &self.level.starts,
            entities_at_start: &self.level.entities,
            entities,
            avatar,
            track: timer.track,
            stage: timer.stage,
            sent_back: None,
        };
        act(&mut logic);
        let Some(sent_back) = logic.sent_back else { return };
        *zones = ZoneEffects::default();
        if sent_back == SentBack::ToStart {
            *timer = timer.restarted(timer.track, 1);
        }
    }
}
