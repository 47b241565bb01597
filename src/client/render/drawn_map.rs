//! The map that is on show, and the one call that brings all of it up to date with a simulation.

use super::atmosphere::Atmosphere;
use super::camera::MainCamera;
use super::culling::Culling;
use super::entities::DrawnEntities;
use super::volumes::Volumes;
use crate::game::Simulation;
use crate::settings::Preferences;
use bevy::ecs::system::SystemParam;
use bevy::pbr::ScreenSpaceTransmission;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;

#[derive(Resource)]
pub struct ShownAtmosphere {
    pub atmosphere: Atmosphere,
    pub buffer: Handle<ShaderBuffer>,
}

/// The instant that a frame shows.
#[derive(Clone, Copy)]
pub struct Moment {
    /// How far it is from the tick before the simulation's last to that one.
    pub tick_share: f32,
    /// The clock of all that is animated.
    pub seconds: f32,
}

#[derive(SystemParam)]
pub struct DrawnMap<'w, 's> {
    shown: Option<Res<'w, ShownAtmosphere>>,
    parts: ParamSet<'w, 's, (DrawnEntities<'static, 'static>, Volumes<'static, 'static>)>,
    culling: ResMut<'w, Culling>,
    refraction: Query<'w, 's, &'static mut ScreenSpaceTransmission, With<MainCamera>>,
}

impl DrawnMap<'_, '_> {
    pub fn follow(&mut self, simulation: &Simulation, preferences: &Preferences, moment: Moment) {
        let Some(shown) = &self.shown else { return };
        let mut entities = self.parts.p0();
        entities.follow(simulation, moment.tick_share);
        if let Some(mut buffer) = entities.buffers.get_mut(&shown.buffer) {
            buffer.set_data(shown.atmosphere.frame(simulation, preferences, moment.seconds));
        }
        self.parts.p1().follow(simulation, preferences);
        self.culling.is_on = !preferences.r_novis;
        // Each step copies the screen.
        self.refraction.iter_mut().for_each(|mut refraction| refraction.steps = (!preferences.mat_lowdetail).into());
    }
}
