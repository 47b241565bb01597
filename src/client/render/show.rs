//! Puts a prepared map in the app, in place of the one before.

use super::material::WorldMaterial;
use super::{MapEntity, PreparedWorld, SlopeTint, images};
use bevy::camera::visibility::NoAutoAabb;
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::prelude::*;
use std::collections::BTreeMap;

/// On each root entity of the map being shown.
#[derive(Component)]
struct Shown;

impl PreparedWorld {
    /// From a system, call it as `commands.queue(move |world: &mut World| prepared.show(world))`.
    pub fn show(mut self, world: &mut World) {
        for old in world.query_filtered::<Entity, With<Shown>>().iter(world).collect::<Vec<_>>() {
            world.despawn(old);
        }
        let batches = std::mem::take(&mut self.batches);
        let materials = self.add_materials(world);
        let mut parents = BTreeMap::new();
        for batch in batches {
            let mesh = Mesh3d(world.add_asset(batch.mesh));
            let drawn = (mesh, MeshMaterial3d(materials[&batch.key].clone()), batch.bounds, NoAutoAabb);
            for (transform, owner) in batch.places {
                let Some(owner) = owner else {
                    world.spawn((drawn.clone(), transform, Shown));
                    continue;
                };
                let spawn_parent =
                    || world.spawn((MapEntity(owner), Transform::IDENTITY, Visibility::Visible, Shown)).id();
                let parent = *parents.entry(owner).or_insert_with(spawn_parent);
                world.spawn((drawn.clone(), transform, ChildOf(parent)));
            }
        }
    }

    fn add_materials(mut self, world: &mut World) -> BTreeMap<super::prepare::MaterialKey, Handle<WorldMaterial>> {
        let support = world.get_resource::<CompressedImageFormatSupport>();
        let takes_dxt = support.is_some_and(|support| support.0.contains(CompressedImageFormats::BC));
        self.scene.slope_tint = f32::from(world.resource::<SlopeTint>().0);
        let mut add = |image: Image| world.add_asset(image);
        let textures: Vec<_> =
            self.textures.into_iter().map(|texture| add(images::from_texture(texture, takes_dxt))).collect();
        let lightmaps: Vec<_> = self.lightmaps.into_iter().map(&mut add).collect();
        let (shadows, noise, sky_box) = (add(self.shadows), add(self.noise), self.sky_box.map(add));
        let shared = WorldMaterial { scene: self.scene, shadows, noise, sky_box, ..default() };
        (self.material_keys.into_iter())
            .map(|(key, (uniform, indices))| {
                let [base, second] = indices.map(|index| Some(textures[index?].clone()));
                let lightmap = key.lightmap.map(|page| lightmaps[page].clone());
                let material =
                    WorldMaterial { pipeline: key.pipeline, uniform, base, second, lightmap, ..shared.clone() };
                (key, world.add_asset(material))
            })
            .collect()
    }
}
