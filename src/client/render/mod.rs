//! Draws a map. `prepare` does the heavy work on any thread, and `PreparedWorld::show` puts the result in the app.

pub mod axes;
mod batches;
mod camera;
mod edges;
pub(crate) mod figures;
mod images;
pub mod library;
mod lightmaps;
mod material;
pub mod material_file;
mod prepare;
mod props;
pub(crate) mod scene;
pub(crate) mod screenshot;
mod shadows;
mod show;
pub(crate) mod sketch;
mod sky;
pub(crate) mod zones;

pub use camera::{camera, projection};
pub use prepare::{PreparedWorld, prepare};

use bevy::light::cluster::GlobalClusterSettings;
use bevy::prelude::*;
use material::WorldMaterial;

pub fn plugin(app: &mut App) {
    material::add_shader(app);
    app.add_plugins(MaterialPlugin::<WorldMaterial>::default()).init_resource::<SlopeTint>();
    app.add_systems(Startup, skip_light_clustering);
    app.add_systems(PostUpdate, apply_slope_tint.run_if(resource_changed::<SlopeTint>));
}

/// On all that is drawn of the map's entity with this index. Its `Transform` is the entity's pose relative to where
/// the map starts it (see `axes::pose_transform`), and its `Visibility` hides it.
#[derive(Component, Clone, Copy, Debug)]
pub struct MapEntity(pub u32);

/// Whether faces are tinted by what they are to a player: green to surf, blue to stand on, red for walls.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct SlopeTint(pub bool);

/// No Bevy light is used, and the GPU's passes that sort lights fail on a camera without clusters.
fn skip_light_clustering(settings: Option<ResMut<GlobalClusterSettings>>) {
    if let Some(mut settings) = settings {
        settings.gpu_clustering = None;
    }
}

fn apply_slope_tint(tint: Res<SlopeTint>, mut materials: ResMut<Assets<WorldMaterial>>) {
    let wanted = f32::from(tint.0);
    let stale = materials.iter().filter(|(_, material)| material.scene.slope_tint != wanted);
    for id in stale.map(|(id, _)| id).collect::<Vec<_>>() {
        if let Some(mut material) = materials.get_mut(id) {
            material.scene.slope_tint = wanted;
        }
    }
}
