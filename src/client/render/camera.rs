//! The camera that the world is made to be seen through, and the one that draws a map's 3D sky before it.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, MsaaWriteback, RenderTarget};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;

/// Nearer than the hull's side at any usual field of view, so that walls are not cut open.
const NEAR: f32 = 3.0;
/// Past the far corner of an enlarged 3D sky.
const FAR: f32 = 2.0e6;
pub const SKY_LAYER: RenderLayers = RenderLayers::layer(1);

/// On the camera that the player sees through. A map with a 3D sky has a second, so ask for this one by name.
#[derive(Component)]
pub struct MainCamera;

/// It comes and goes with a map that has a 3D sky.
#[derive(Component)]
pub struct SkyCamera;

fn plain_camera(fov: f32) -> impl Bundle {
    (Camera3d::default(), projection(fov), Tonemapping::None, DebandDither::Disabled, ClusterConfig::None)
}

pub fn camera(fov: f32) -> impl Bundle {
    // The two cameras share their samples, so nothing has to be copied back into them.
    (plain_camera(fov), MainCamera, Camera { msaa_writeback: MsaaWriteback::Off, ..default() })
}

/// It takes its place, its lens and its target from the main camera.
pub fn sky_camera() -> impl Bundle {
    let camera = Camera { order: -1, is_active: false, output_mode: CameraOutputMode::Skip, ..default() };
    (plain_camera(90.0), SkyCamera, SKY_LAYER, camera)
}

/// `fov` is in degrees as CS:S measures it: horizontal on a 4:3 screen. A wider screen shows more at the sides.
pub fn projection(fov: f32) -> Projection {
    Projection::Perspective(PerspectiveProjection {
        fov: 2.0 * ((fov.to_radians() / 2.0).tan() * 3.0 / 4.0).atan(),
        near: NEAR,
        far: FAR,
        near_clip_plane: Vec4::new(0.0, 0.0, -1.0, -NEAR),
        ..default()
    })
}

type MainView<'a> = (&'a mut Camera, &'a Transform, Ref<'a, Projection>, &'a Msaa, Ref<'a, RenderTarget>);
type SkyView<'a> = (&'a mut Camera, &'a mut Transform, &'a mut Projection, &'a mut Msaa, &'a mut RenderTarget);

type IsSky = (With<SkyCamera>, Without<MainCamera>);

pub fn pair_cameras(main: Single<MainView, With<MainCamera>>, sky: Option<Single<SkyView, IsSky>>) {
    let (mut camera, transform, projection, msaa, target) = main.into_inner();
    if sky.is_some() != matches!(camera.clear_color, ClearColorConfig::None) {
        camera.clear_color = if sky.is_some() { ClearColorConfig::None } else { ClearColorConfig::Default };
    }
    let Some(mut sky) = sky else { return };
    if projection.is_changed() || target.is_changed() || sky.0.is_active != camera.is_active {
        (sky.0.is_active, *sky.2, *sky.4) = (camera.is_active, (*projection).clone(), (*target).clone());
    }
    sky.1.set_if_neq(*transform);
    sky.3.set_if_neq(*msaa);
}
