//! The numbers that movement runs on. Their names, defaults and ranges are in the cvar table.

use super::Size;
use crate::collision::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parameters {
    pub tick_interval: f32,
    pub gravity: f32,
    pub air_accelerate: f32,
    pub air_max_wishspeed: f32,
    pub accelerate: f32,
    pub friction: f32,
    pub stop_speed: f32,
    pub max_speed: f32,
    pub run_speed: f32,
    pub max_velocity: f32,
    pub step_size: f32,
    pub bounce: f32,
    pub standable_normal: f32,
    pub jump_impulse: f32,
    pub auto_hop: bool,
    pub coyote_ticks: u32,
    pub jump_buffer_ticks: u32,
    pub ramp_fix: bool,
    pub rng_fix: bool,
    pub clip_push: f32,
    pub stamina: bool,
    pub enable_bunny_hopping: bool,
    pub size: Size,
    pub duck_speed_share: f32,
    pub seconds_to_duck: f32,
    pub seconds_to_stand: f32,
    pub swim_speed_share: f32,
    pub water_rise: f32,
    pub slime_rise: f32,
    pub sink_speed: f32,
    pub water_jump_rise: f32,
    pub ladder_speed: f32,
    pub ladder_jump_speed: f32,
    pub ladder_dampen: f32,
}

/// What a surface is to a player, by its slope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Floor,
    Ramp,
    Wall,
    Ceiling,
}

impl Parameters {
    /// The speed that a held key asks for.
    pub fn top_run_speed(&self) -> f32 {
        self.max_speed.min(self.run_speed)
    }

    pub fn surface(&self, normal: Vec3) -> Surface {
        /// Rounding leaves a wall's normal this far off level.
        const UPRIGHT: f32 = 0.01;
        match normal.z {
            z if z >= self.standable_normal => Surface::Floor,
            z if z > UPRIGHT => Surface::Ramp,
            z if z >= -UPRIGHT => Surface::Wall,
            _ => Surface::Ceiling,
        }
    }
}
