//! The main camera, and the one that draws a map's 3D sky before it.

use crate::settings::Preferences;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, MsaaWriteback, RenderTarget};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;

/// Nearer than the hull's side at any usual field of view, so that walls are not cut open.
const NEAR: f32 = 3.0;
/// Past the far corner of an enlarged 3D sky.
const FAR: f32 = 2.0e6;
/// What is on this layer is drawn by the sky's camera alone.
pub const SKY_LAYER: RenderLayers = RenderLayers::layer(1);

/// Marks the camera that the player sees through. A map with a 3D sky has a second camera, so queries need this.
#[derive(Component)]
pub struct MainCamera;

/// Marks the camera of the 3D sky. It exists only while a map that has one is shown.
#[derive(Component)]
pub struct SkyCamera;

fn plain_camera(fov: f32) -> impl Bundle {
    (Camera3d::default(), projection(fov), Tonemapping::None, DebandDither::Disabled, ClusterConfig::None)
}

/// The main camera.
pub fn camera(fov: f32) -> impl Bundle {
    // The two cameras share their samples, so nothing has to be copied back into them.
    (plain_camera(fov), MainCamera, Camera { msaa_writeback: MsaaWriteback::Off, ..default() })
}

/// `pair_cameras` gives it the main camera's transform, projection and target.
pub fn sky_camera() -> impl Bundle {
    let camera = Camera { order: -1, is_active: false, output_mode: CameraOutputMode::Skip, ..default() };
    (plain_camera(90.0), SkyCamera, SKY_LAYER, camera)
}

/// The antialiasing that `mat_antialias` asks for.
pub fn antialiasing(preferences: &Preferences) -> Msaa {
    if preferences.mat_antialias > 1 { Msaa::Sample4 } else { Msaa::Off }
}

/// `fov` is in degrees as CS:S measures it: horizontal on a 4:3 screen. A wider screen shows more at the sides.
pub fn projection(fov: f32) -> Projection {
    let vertical_fov = 2.0 * ((fov.to_radians() / 2.0).tan() * 3.0 / 4.0).atan();
    Projection::Perspective(PerspectiveProjection {
        fov: vertical_fov,
        near: NEAR,
        far: FAR,
        near_clip_plane: Vec4::new(0.0, 0.0, -1.0, -NEAR),
        ..default()
    })
}

type MainView<'a> = (&'a mut Camera, &'a Transform, Ref<'a, Projection>, &'a Msaa, Ref<'a, RenderTarget>);
type SkyView<'a> = (&'a mut Camera, &'a mut Transform, &'a mut Projection, &'a mut Msaa, &'a mut RenderTarget);

type IsSky = (With<SkyCamera>, Without<MainCamera>);

/// Makes the sky's camera a copy of the main one. Only what differs is written, since Bevy reacts to every write.
pub fn pair_cameras(main: Single<MainView, With<MainCamera>>, sky: Option<Single<SkyView, IsSky>>) {
    let (mut camera, transform, projection, msaa, target) = main.into_inner();

    // The main camera must not clear the screen that the sky's camera has drawn on.
    let has_sky = sky.is_some();
    let skips_clearing = matches!(camera.clear_color, ClearColorConfig::None);
    if has_sky != skips_clearing {
        camera.clear_color = if has_sky { ClearColorConfig::None } else { ClearColorConfig::Default };
    }

    let Some(sky) = sky else { return };
    let (mut sky_camera, mut sky_transform, mut sky_projection, mut sky_msaa, mut sky_target) = sky.into_inner();
    if projection.is_changed() || target.is_changed() || sky_camera.is_active != camera.is_active {
        sky_camera.is_active = camera.is_active;
        *sky_projection = (*projection).clone();
        *sky_target = (*target).clone();
    }
    sky_transform.set_if_neq(*transform);
    sky_msaa.set_if_neq(*msaa);
}
