//! What the whole picture shares and the map's logic can change: fog, light styles and exposure.

use super::lightmaps::fitting_exposure;
use super::shader::Switch;
use super::uniforms::{FogUniform, FrameUniform};
use crate::collision::EntityId;
use crate::game::Simulation;
use crate::map::Appearance;
use crate::map::scenery::{Fog, LightSwitch, Lightmap, Scenery, Sky3d, pattern_brightness, standard_pattern};
use crate::settings::Preferences;
use bevy::math::Vec4;

/// Whatever exposure a map asks for is held between these, so that it stays playable.
const MIN_EXPOSURE: f32 = 0.1;
const MAX_EXPOSURE: f32 = 8.0;

pub struct Atmosphere {
    fog_controllers: Vec<FogController>,
    /// The lights that the map can switch, each with its entity's appearance when the map starts.
    switches: Vec<(LightSwitch, Appearance)>,
    /// The exposure that suits the baked light. Only a map that is lit in HDR alone has one.
    fitting_exposure: Option<f32>,
    pub sky_3d: Option<Sky3d>,
}

/// An `env_fog_controller`.
struct FogController {
    entity: EntityId,
    fog: Fog,
    /// Its appearance when the map starts.
    start: Appearance,
}

impl Atmosphere {
    pub fn of(scenery: &Scenery) -> Self {
        let lighting = &scenery.lighting;
        let start_of = |entity: EntityId| scenery.appearances[entity.index()];
        let controllers =
            scenery.fogs.iter().map(|&(entity, fog)| FogController { entity, fog, start: start_of(entity) });
        Self {
            fog_controllers: controllers.collect(),
            switches: lighting.switches.iter().map(|switch| (switch.clone(), start_of(switch.entity))).collect(),
            fitting_exposure: lighting.is_hdr.then(|| fitting_exposure(&scenery.faces, lighting)),
            sky_3d: scenery.sky_3d,
        }
    }

    /// What the shader needs for one frame. `seconds` is the clock of all that is animated.
    pub fn frame(&self, simulation: &Simulation, preferences: &Preferences, seconds: f32) -> FrameUniform {
        FrameUniform {
            world_fog: FogUniform::of(self.fog(simulation)),
            sky_fog: FogUniform::of(self.sky_fog()),
            seconds,
            exposure: self.exposure(simulation),
            brightness: preferences.mat_brightness,
            switches: Switch::bits([
                (Switch::Fog, preferences.fog_enable),
                (Switch::Fullbright, preferences.mat_fullbright),
                (Switch::LowDetail, preferences.mat_lowdetail),
                (Switch::StandIns, preferences.mat_standins),
                (Switch::SlopeTint, preferences.debug_view && preferences.debug_slopes),
            ]),
            light_styles: self.light_styles(simulation, seconds),
        }
    }

    /// How bright the lights of each style are at this moment.
    fn light_styles(&self, simulation: &Simulation, seconds: f32) -> [Vec4; Lightmap::STYLES / 4] {
        let mut brightness: [f32; Lightmap::STYLES] =
            std::array::from_fn(|style| pattern_brightness(standard_pattern(style), seconds));
        for (switch, start) in &self.switches {
            let is_on = simulation.entity_appearance(switch.entity).unwrap_or(*start).is_on();
            brightness[usize::from(switch.style)] = pattern_brightness(&switch.pattern, seconds) * f32::from(is_on);
        }
        std::array::from_fn(|four| Vec4::from_slice(&brightness[4 * four..]))
    }

    /// The map gives its distances as they seem, and the sky is drawn at its own small size.
    fn sky_fog(&self) -> Option<Fog> {
        let Sky3d { fog, scale, .. } = self.sky_3d?;
        fog.map(|fog| Fog { start: fog.start / scale, end: fog.end / scale, ..fog })
    }

    /// The fitting exposure, held between the limits that the map's logic has set.
    fn exposure(&self, simulation: &Simulation) -> f32 {
        let Some(fitting) = self.fitting_exposure else { return 1.0 };
        let [least, most] = simulation.looks().exposure.map(|limit| limit.clamp(MIN_EXPOSURE, MAX_EXPOSURE));
        fitting.max(least).min(most)
    }

    /// The fog of the controller that the map's logic has chosen, or else of the first. Nothing while that is off.
    fn fog(&self, simulation: &Simulation) -> Option<Fog> {
        let chosen_entity = simulation.looks().fog_controller;
        let chosen = self.fog_controllers.iter().find(|controller| Some(controller.entity) == chosen_entity);
        let controller = chosen.or(self.fog_controllers.first())?;
        let appearance = simulation.entity_appearance(controller.entity).unwrap_or(controller.start);
        if !appearance.is_on() {
            return None;
        }
        let colour = appearance.colour.map(|channel| f32::from(channel) / 255.0);
        Some(Fog { colour, ..controller.fog })
    }
}
