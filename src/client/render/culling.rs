//! Hides what the map's own visibility data says cannot be seen from where the camera is.

use super::axes::from_bevy;
use super::camera::MainCamera;
use super::draw_list::Skin;
use crate::map::scenery::Space;
use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Culling {
    space: Space,
    /// False with `r_novis`.
    pub is_on: bool,
    /// The camera's cluster when things were last culled.
    cluster: Option<u32>,
}

impl Culling {
    pub fn of(space: Space) -> Self {
        Self { space, is_on: true, cluster: None }
    }
}

/// On a mesh that is not always drawn.
#[derive(Component)]
pub struct Cullable {
    /// The clusters that it lies in. Nothing if it is drawn from everywhere, as is whatever has moved.
    pub clusters: Option<Vec<u32>>,
    /// If set, the mesh is drawn only while its entity has this skin.
    pub skin: Option<Skin>,
    /// The skin that its entity has now.
    pub entity_skin: u8,
}

pub fn cull(
    mut culling: ResMut<Culling>,
    camera: Single<&Transform, With<MainCamera>>,
    changed: Query<(), Changed<Cullable>>,
    mut meshes: Query<(&Cullable, &mut Visibility)>,
) {
    let cluster = if culling.is_on { culling.space.cluster_at(from_bevy(camera.translation)) } else { None };
    if cluster == culling.cluster && changed.is_empty() {
        return;
    }
    culling.cluster = cluster;
    let visible_clusters = cluster.and_then(|cluster| culling.space.visible_from(cluster));
    for (cullable, mut visibility) in &mut meshes {
        let is_in_sight = match (&visible_clusters, &cullable.clusters) {
            (Some(visible), Some(clusters)) => clusters.iter().any(|&cluster| visible.has(cluster)),
            _ => true,
        };
        let is_drawn = is_in_sight && cullable.skin.is_none_or(|skin| skin.shows(cullable.entity_skin));
        visibility.set_if_neq(if is_drawn { Visibility::Inherited } else { Visibility::Hidden });
    }
}
