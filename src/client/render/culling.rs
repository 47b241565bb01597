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
    /// The cluster that things were last hidden for.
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
    /// Where it shows only while its entity has this skin.
    pub skin: Option<Skin>,
    pub entity_skin: u8,
}

pub fn cull(
    mut culling: ResMut<Culling>,
    camera: Single<&Transform, With<MainCamera>>,
    changed: Query<(), Changed<Cullable>>,
    mut meshes: Query<(&Cullable, &mut Visibility)>,
) {
    let cluster = culling.space.cluster_at(from_bevy(camera.translation)).filter(|_| culling.is_on);
    if std::mem::replace(&mut culling.cluster, cluster) == cluster && changed.is_empty() {
        return;
    }
    let seen = cluster.and_then(|cluster| culling.space.visible_from(cluster));
    for (Cullable { clusters, skin, entity_skin }, mut visibility) in &mut meshes {
        let is_seen = seen.as_ref().zip(clusters.as_ref()).is_none_or(|(seen, own)| own.iter().any(|&it| seen.has(it)));
        let shows = is_seen && skin.is_none_or(|skin| skin.shows(*entity_skin));
        visibility.set_if_neq(if shows { Visibility::Inherited } else { Visibility::Hidden });
    }
}
