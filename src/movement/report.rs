//! What happened during a tick: for events, sound, triggers and the debug view. Movement never depends on an old one.

use super::Surface;
use crate::collision::{SolidId, Vec3};
use arrayvec::ArrayVec;

/// Four bumps, and the ramp fix's eight moves.
const MOST_CONTACTS: usize = 12;
const MOST_STEPS: usize = 16;

/// A surface that the slide met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The player's origin at the touch.
    pub origin: Vec3,
    pub normal: Vec3,
    pub surface: Surface,
    pub solid: SolidId,
    /// The velocity with which the player met it.
    pub velocity: Vec3,
    /// Whether the ramp fix lifted the player over a lip here.
    pub seam: bool,
}

/// A part of the tick that changes the velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// As wide as the velocity's floats, so that logging the pair is one aligned copy.
#[repr(u32)]
pub enum Step {
    BaseVelocity,
    StartGravity,
    Jump,
    Friction,
    Accelerate,
    AirAccelerate,
    Clip,
    Stop,
    Swim,
    Ladder,
    Noclip,
    Land,
    FinishGravity,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub start_origin: Vec3,
    pub start_velocity: Vec3,
    /// Unit length, or zero with no keys held.
    pub wishdir: Vec3,
    /// Each step that ran, with the velocity that it left.
    pub steps: ArrayVec<(Step, Vec3), MOST_STEPS>,
    pub contacts: ArrayVec<Contact, MOST_CONTACTS>,
    pub jumped: bool,
    /// Whether a push or a conveyor carried the player.
    pub pushed: bool,
    /// Whether ducking or standing up changed the hull.
    pub changed_hull: bool,
    /// The downward speed of a landing.
    pub landed: Option<f32>,
    /// The strength of a crash into something: 0.85 or 1.
    pub slam: Option<f32>,
    /// In the air, the velocity that the tick would have ended with had nothing been in the way.
    pub unobstructed_velocity: Option<Vec3>,
}

impl Report {
    pub fn touched(&self, surface: Surface) -> bool {
        self.contacts.iter().any(|contact| contact.surface == surface)
    }

    /// The normal of the first ramp that was touched.
    pub fn ramp_normal(&self) -> Option<Vec3> {
        self.contacts.iter().find(|contact| contact.surface == Surface::Ramp).map(|contact| contact.normal)
    }

    pub(super) fn begin(&mut self, origin: Vec3, velocity: Vec3) {
        self.start_origin = origin;
        self.start_velocity = velocity;
        self.wishdir = Vec3::ZERO;
        self.changed_hull = false;
        self.steps.clear();
        self.contacts.clear();
        self.jumped = false;
        self.landed = None;
        self.slam = None;
        self.unobstructed_velocity = None;
    }
}
