//! How the map's logic has left its looks and sounds. Nothing else in the game reads this.

use super::queue::Delivery;
use super::{Entities, EntityRef, MapLogic};
use crate::collision::EntityId;
use crate::game::program::{Behaviour, LookInput, Program};
use crate::map::{Appearance, Map, RenderMode};

/// The engine's own range of automatic exposure.
const USUAL_EXPOSURE: [f32; 2] = [0.5, 2.0];

#[derive(Clone, Debug)]
pub struct Looks {
    /// By actor.
    appearances: Vec<Appearance>,
    /// The entity whose fog the player has been given in place of the map's first.
    pub fog_controller: Option<EntityId>,
    /// The least and the most.
    pub exposure: [f32; 2],
}

impl Looks {
    pub(super) fn at_start(program: &Program, map: &Map) -> Self {
        let appearances = program.actors.iter().map(|actor| Appearance::of(&map.entities[actor.entity.index()]));
        Self { appearances: appearances.collect(), fog_controller: None, exposure: USUAL_EXPOSURE }
    }
}

impl Entities {
    /// A trigger is switched off while it is disabled.
    pub fn appearance(&self, program: &Program, entity: EntityId) -> Option<Appearance> {
        let actor = program.actor_of_entity.get(entity.index()).copied().flatten()?;
        let mut appearance = self.looks.appearances[actor.index()];
        if matches!(program.actors[actor.index()].behaviour, Behaviour::Trigger(_)) {
            appearance.switch = Some(self.states[actor.index()].enabled);
        }
        Some(appearance)
    }
}

impl MapLogic<'_> {
    pub(super) fn accept_look_input(&mut self, subject: EntityRef, Delivery { output, value, .. }: Delivery) {
        let Some(input) = output.look_input else { return };
        match (subject, input) {
            (EntityRef::Player, LookInput::FogController) => {
                if let Some(controller) = output.parameter.and_then(|(name, _)| self.find_actor(name)) {
                    self.entities.looks.fog_controller = Some(self.program.actors[controller.index()].entity);
                }
            }
            (EntityRef::Player, _) => {}
            (_, LookInput::LeastExposure) => self.entities.looks.exposure[0] = value,
            (_, LookInput::MostExposure) => self.entities.looks.exposure[1] = value,
            (EntityRef::Actor(actor), _) => {
                change(&mut self.entities.looks.appearances[actor.index()], input, value);
            }
        }
    }
}

fn change(appearance: &mut Appearance, input: LookInput, value: f32) {
    match input {
        LookInput::On => switch(appearance, true),
        LookInput::Off => switch(appearance, false),
        LookInput::Toggle => switch(appearance, !appearance.is_on()),
        LookInput::Colour(colour) => appearance.colour = colour,
        LookInput::Alpha(own) => appearance.alpha = own.unwrap_or(value) as u8,
        LookInput::RenderMode(number) => appearance.mode = RenderMode::of(number as i32),
        LookInput::Variant(own) => appearance.variant = own.unwrap_or(value) as u8,
        LookInput::NextVariant => appearance.variant = appearance.variant.wrapping_add(1),
        LookInput::Volume => appearance.volume = Appearance::volume_of(value),
        LookInput::FogController | LookInput::LeastExposure | LookInput::MostExposure => {}
    }
}

fn switch(appearance: &mut Appearance, on: bool) {
    if let Some(switch) = &mut appearance.switch {
        *switch = on;
        appearance.plays = appearance.plays.wrapping_add(on.into());
    }
}
