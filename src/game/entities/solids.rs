//! The solids that answer the player: doors and buttons that are touched or used, and breakables.

use super::doors::Activation;
use super::state::ClassState;
use super::{EntityRef, MapLogic};
use crate::collision::{ActorId, Hull, SolidId, Vec3};
use crate::game::program::{Behaviour, Mover, MoverKind, On};

/// How far from the eyes the use key reaches, and how far off the crosshair.
const USE_REACH: f32 = 80.0;
const USE_AIM: Hull = Hull { centre: Vec3::ZERO, reach: Vec3::splat(8.0) };

impl MapLogic<'_> {
    /// Touches the solids that the player bumped into or stands on, and with `uses`, uses the one that they aim at.
    pub fn touch_solids(&mut self, uses: bool) {
        if !self.program.has_responsive_solids || self.avatar.was_sent_back {
            return;
        }
        for index in 0..self.avatar.report.contacts.len() {
            self.activate_solid(self.avatar.report.contacts[index].solid, Activation::Touch);
        }
        if let Some(ground) = self.avatar.player.ground {
            self.activate_solid(ground.solid, Activation::Touch);
            self.stand_on(ground.solid);
        }
        if uses {
            let eyes = self.avatar.player.eyes();
            let end = eyes + self.avatar.player.view.forward() * USE_REACH;
            for hull in [Hull::POINT, USE_AIM] {
                let Some(hit) = self.scene().trace(hull, eyes, end).hit else { continue };
                if self.activate_solid(hit.solid, Activation::Use) {
                    break;
                }
            }
        }
    }

    /// Returns whether the solid responds to this kind of activation.
    fn activate_solid(&mut self, solid: SolidId, activation: Activation) -> bool {
        let Some(actor) = self.world.body_of(solid) else { return false };
        match self.behaviour(actor) {
            Behaviour::Mover(Mover { kind: MoverKind::Door(door), .. }) => {
                self.touch_or_use_door(actor, door, activation)
            }
            Behaviour::Breakable(breakable) if breakable.by_touch && activation == Activation::Touch => {
                self.shatter(actor, EntityRef::Player);
                true
            }
            _ => false,
        }
    }

    fn stand_on(&mut self, solid: SolidId) {
        let Some(actor) = self.world.body_of(solid) else { return };
        if let Behaviour::Breakable(breakable) = self.behaviour(actor)
            && let Some(delay) = breakable.pressure_delay
            && let ClassState::Breakable { breaks_at: None } = self.actor(actor).own
        {
            self.actor(actor).own = ClassState::Breakable { breaks_at: Some(self.ticks_from_now(delay)) };
            self.entities.awake.insert(actor);
        }
    }

    pub(super) fn shatter(&mut self, actor: ActorId, activator: EntityRef) {
        if self.actor(actor).exists {
            self.fire(actor, &On::Break, activator);
            self.kill(actor);
        }
    }
}
