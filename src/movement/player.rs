//! Everything that movement remembers about a player from one tick to the next.

use super::{Buttons, View};
use crate::collision::{Hull, SolidId, Vec3};

/// CS:S's sizes, for what has no rules at hand: a map's spawns, and other games' replays.
pub const STANDING_HULL: Hull = Hull::upright(32.0, 62.0);
pub const STANDING_EYES: f32 = 64.0;
pub const DUCKED_EYES: f32 = 47.0;

/// How large a player is, and how high their eyes are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f32,
    pub standing_height: f32,
    pub ducked_height: f32,
    pub standing_eyes: f32,
    pub ducked_eyes: f32,
}

impl Size {
    pub fn standing_hull(&self) -> Hull {
        Hull::upright(self.width, self.standing_height)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    pub normal: Vec3,
    pub solid: SolidId,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Walk,
    Ladder {
        normal: Vec3,
    },
    Noclip,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum WaterLevel {
    #[default]
    Dry,
    Feet,
    Waist,
    Eyes,
}

/// A climb out of water, during which the player has no control.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WaterJump {
    pub seconds_left: f32,
    pub velocity: Vec3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Player {
    /// The middle of the hull's bottom face.
    pub origin: Vec3,
    pub velocity: Vec3,
    pub view: View,
    /// The velocity of whatever carries the player: a push trigger, a conveyor, a platform just left.
    pub base_velocity: Vec3,
    pub ground: Option<Ground>,
    pub mode: Mode,
    pub size: Size,
    /// Whether the hull is the ducked one.
    pub ducked: bool,
    pub water_level: WaterLevel,
    /// 0 counts as 1.
    pub gravity_scale: f32,
    /// From 0 to 1. It scales friction and acceleration alike.
    pub surface_friction: f32,
    /// The buttons of the last tick.
    pub held: Buttons,
    /// Whether a push trigger renewed the base velocity since the last tick.
    pub(crate) pushed: bool,
    /// Whether something other than movement set the origin since the last tick.
    pub(crate) relocated: bool,
    /// How far the eyes have gone down, from 0 to 1.
    pub(crate) duck_progress: f32,
    /// Above 0 for a while after a jump, with `sv_stamina`.
    pub(super) stamina: f32,
    pub(super) in_slime: bool,
    pub(super) water_jump: Option<WaterJump>,
    pub(super) coyote_ticks_left: u32,
    pub(super) buffered_jump_ticks_left: u32,
}

impl Player {
    pub fn new(origin: Vec3, view: View, size: Size) -> Self {
        Self { origin, view, size, surface_friction: 1.0, gravity_scale: 1.0, relocated: true, ..Self::default() }
    }

    pub fn hull(&self) -> Hull {
        Hull::upright(self.size.width, if self.ducked { self.size.ducked_height } else { self.size.standing_height })
    }

    pub fn on_ground(&self) -> bool {
        self.ground.is_some()
    }

    /// Horizontal speed, which surfers call "units".
    pub fn speed(&self) -> f32 {
        self.velocity.truncate().length()
    }

    pub fn eye_height(&self) -> f32 {
        let progress = self.duck_progress;
        let Size { standing_eyes, ducked_eyes, .. } = self.size;
        standing_eyes + (ducked_eyes - standing_eyes) * progress * progress * (3.0 - 2.0 * progress)
    }

    pub fn eyes(&self) -> Vec3 {
        self.origin + Vec3::Z * self.eye_height()
    }

    /// Puts the player somewhere else, off the ground. The velocity is kept.
    pub fn relocate(&mut self, origin: Vec3) {
        self.origin = origin;
        self.ground = None;
        self.relocated = true;
        self.coyote_ticks_left = 0;
    }

    /// How far ducking here would raise the feet: in the air the hull keeps its centre.
    pub(crate) fn duck_lift(&self) -> Vec3 {
        if self.on_ground() {
            Vec3::ZERO
        } else {
            Vec3::Z * ((self.size.standing_height - self.size.ducked_height) / 2.0)
        }
    }

    /// Standing still on the ground, with no key held.
    pub fn is_at_rest(&self) -> bool {
        self.on_ground() && self.velocity == Vec3::ZERO && self.held == Buttons::NONE && !self.is_ducking()
    }

    pub(super) fn is_ducking(&self) -> bool {
        self.ducked || self.duck_progress > 0.0 || self.held.has(Buttons::DUCK)
    }

    pub(super) fn is_swimming(&self) -> bool {
        self.water_level >= WaterLevel::Waist
    }
}
