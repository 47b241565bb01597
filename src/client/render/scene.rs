//! Keeps the window's camera and map in step with the game.

use super::axes::view_transform;
use super::camera::{MainCamera, antialiasing, camera, projection};
use super::drawn_map::{DrawnMap, Moment};
use crate::client::play::camera::Viewpoint;
use crate::client::replay::on_screen::OnScreen;
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::shell::config::Config;
use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy_egui::{EguiPostUpdateSet, EguiStartupSet};

pub(crate) fn plugin(app: &mut App) {
    // Otherwise a glyph that egui has just drawn into its texture reaches the GPU a frame after the text that needs it.
    app.configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(PreStartup, spawn_camera.before(EguiStartupSet::InitContexts))
        .add_systems(Update, follow_settings.run_if(resource_changed::<Config>))
        .add_systems(Update, (aim_camera, follow_map).after(FrameSet::Camera).in_set(InAMap));
}

fn spawn_camera(mut commands: Commands, config: Res<Config>) {
    commands.spawn(camera(config.fov));
}

fn follow_settings(config: Res<Config>, camera: Single<(&mut Projection, &mut Msaa), With<MainCamera>>) {
    let (mut camera_projection, mut msaa) = camera.into_inner();
    *camera_projection = projection(config.fov);
    msaa.set_if_neq(antialiasing(&config));
}

fn aim_camera(viewpoint: Res<Viewpoint>, mut camera: Single<&mut Transform, With<MainCamera>>) {
    **camera = view_transform(viewpoint.position, viewpoint.view.pitch, viewpoint.view.yaw);
}

fn follow_map(mut map: DrawnMap, on_screen: OnScreen, config: Res<Config>, time: Res<Time>) {
    let simulation = on_screen.simulation();
    let moment = Moment { tick_share: on_screen.tick_share(), seconds: time.elapsed_secs_wrapped() };
    map.follow(simulation, &config, moment);
}
