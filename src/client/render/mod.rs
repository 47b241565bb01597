//! Draws a map. `prepare` does the heavy work on any thread, `PreparedWorld::show` puts the result in the app, and
//! `DrawnMap::follow` brings it up to date with a simulation each frame.

mod atmosphere;
pub mod axes;
mod batches;
mod camera;
mod culling;
mod draw_list;
mod drawn_map;
mod edges;
mod effects;
mod entities;
mod face_search;
mod faces;
pub(crate) mod figures;
mod images;
pub mod library;
mod lightmaps;
pub mod material;
pub mod material_file;
mod noise;
mod overlays;
pub mod patterns;
mod prepare;
mod prop_light;
mod props;
mod proxies;
pub(crate) mod scene;
pub mod screenshot;
mod shader;
mod shadows;
mod show;
pub(crate) mod sketch;
mod sky;
mod stand_ins;
mod surfaces;
pub mod tour;
mod uniforms;
pub(crate) mod uploads;
mod volumes;
pub(crate) mod zones;

pub use camera::{MainCamera, camera, projection};
pub use prepare::{PreparedWorld, prepare};

use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::light::cluster::GlobalClusterSettings;
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    shader::add_shader(app);
    app.add_plugins((MaterialPlugin::<material::WorldMaterial>::default(), uploads::plugin))
        .init_resource::<culling::Culling>()
        .init_resource::<entities::EntityLooks>()
        .init_resource::<volumes::ShownVolumes>()
        .add_systems(Startup, skip_light_clustering)
        .add_systems(PostUpdate, camera::pair_cameras.before(CameraUpdateSystems).before(TransformSystems::Propagate))
        .add_systems(PostUpdate, culling::cull.before(VisibilitySystems::VisibilityPropagate));
}

/// No Bevy light is used, and the GPU's passes that sort lights fail on a camera without clusters.
fn skip_light_clustering(settings: Option<ResMut<GlobalClusterSettings>>) {
    if let Some(mut settings) = settings {
        settings.gpu_clustering = None;
    }
}
