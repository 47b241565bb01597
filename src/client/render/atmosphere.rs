//! What the whole picture shares and the map's logic can change: fog, light styles and exposure.

use super::lightmaps::fitting_exposure;
use super::shader::Switch;
use super::uniforms::{FogUniform, FrameUniform};
use crate::game::Simulation;
use crate::map::Appearance;
use crate::map::scenery::{Fog, LightSwitch, Scenery, Sky3d, pattern_brightness, standard_pattern};
use crate::settings::Preferences;

pub struct Atmosphere {
    /// Each with its entity, and with how that starts.
    fogs: Vec<(u32, Fog, Appearance)>,
    switches: Vec<(LightSwitch, Appearance)>,
    /// Only a map that is lit in HDR alone has one.
    fitting_exposure: Option<f32>,
    pub sky_3d: Option<Sky3d>,
}

impl Atmosphere {
    pub fn of(scenery: &Scenery) -> Self {
        let (lighting, start) = (&scenery.lighting, |entity: u32| scenery.appearances[entity as usize]);
        Self {
            fogs: scenery.fogs.iter().map(|&(entity, fog)| (entity, fog, start(entity))).collect(),
            switches: lighting.switches.iter().map(|switch| (switch.clone(), start(switch.entity))).collect(),
            fitting_exposure: lighting.is_hdr.then(|| fitting_exposure(&scenery.faces, lighting)),
            sky_3d: scenery.sky_3d,
        }
    }

    /// `seconds` drives all that is animated.
    pub fn frame(&self, simulation: &Simulation, preferences: &Preferences, seconds: f32) -> FrameUniform {
        let mut light_styles = std::array::from_fn(|style| pattern_brightness(standard_pattern(style), seconds));
        for (switch, start) in &self.switches {
            let is_on = simulation.entity_appearance(switch.entity).unwrap_or(*start).is_on();
            light_styles[usize::from(switch.style)] = pattern_brightness(&switch.pattern, seconds) * f32::from(is_on);
        }
        /// Whatever a map asks for, the picture stays one that can be played in.
        const EXPOSURES: [f32; 2] = [0.1, 8.0];
        let [least, most] = simulation.looks().exposure.map(|limit| limit.clamp(EXPOSURES[0], EXPOSURES[1]));
        FrameUniform {
            world_fog: FogUniform::of(self.fog(simulation)),
            sky_fog: FogUniform::of(self.sky_3d.and_then(|sky| sky.fog)),
            seconds,
            exposure: self.fitting_exposure.map_or(1.0, |fitting| fitting.max(least).min(most)),
            brightness: preferences.mat_brightness,
            switches: Switch::bits([
                (Switch::Fog, preferences.fog_enable),
                (Switch::Fullbright, preferences.mat_fullbright),
                (Switch::LowDetail, preferences.mat_lowdetail),
                (Switch::StandIns, preferences.mat_standins),
                (Switch::SlopeTint, preferences.debug_view && preferences.debug_slopes),
            ]),
            light_styles,
        }
    }

    fn fog(&self, simulation: &Simulation) -> Option<Fog> {
        let given = self.fogs.iter().find(|(entity, ..)| Some(*entity) == simulation.looks().fog_controller);
        let &(entity, fog, start) = given.or(self.fogs.first())?;
        let appearance = simulation.entity_appearance(entity).unwrap_or(start);
        appearance.is_on().then_some(Fog { colour: appearance.colour.map(|part| f32::from(part) / 255.0), ..fog })
    }
}
