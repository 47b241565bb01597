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
    /// Holds the shader's `FrameUniform`.
    pub buffer: Handle<ShaderBuffer>,
}

/// The instant that a frame shows.
#[derive(Clone, Copy)]
pub struct Moment {
    /// How far it is through the simulation's last tick, from 0 to 1.
    pub tick_share: f32,
    /// The clock of all that is animated.
    pub seconds: f32,
}

#[derive(SystemParam)]
pub struct DrawnMap<'w, 's> {
    shown: Option<Res<'w, ShownAtmosphere>>,
    /// Both write transforms and materials, so only one can be borrowed at a time.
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
        let mut volumes = self.parts.p1();
        volumes.follow(simulation, preferences);
        self.culling.is_on = !preferences.r_novis;
        for mut refraction in &mut self.refraction {
            // Each step copies the screen, which low detail does without.
            refraction.steps = if preferences.mat_lowdetail { 0 } else { 1 };
        }
    }
}
