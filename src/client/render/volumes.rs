//! Shows a map's triggers and its invisible walls, as the servers' `!showtriggers` and `!showclips` do.

use super::axes::pose_transform;
use super::batches::{self, Piece};
use super::edges::Seams;
use super::material::{Blending, Family, PipelineKey, WorldMaterial};
use super::material_file::MaterialFile;
use super::shader::Feature;
use crate::collision::{Contents, Part, Pose, Shape};
use crate::game::{Level, Simulation};
use crate::map::scenery::{Colour, Scenery};
use crate::map::{Entity as MapEntity, Material};
use crate::settings::Preferences;
use bevy::camera::visibility::NoAutoAabb;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::collections::BTreeMap;

const TELEPORT: Colour = [1.0, 0.15, 0.15];
const PUSH: Colour = [0.15, 1.0, 0.25];
const OTHER_TRIGGER: Colour = [1.0, 0.6, 0.1];
const CLIP: Colour = [0.8, 0.25, 1.0];
const OPACITY: f32 = 0.2;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Triggers,
    Clips,
}

#[derive(Component)]
pub struct Volume {
    kind: Kind,
    entity: Option<u32>,
}

#[derive(Resource, Default)]
pub struct ShownVolumes {
    /// A material with what all of the map's share.
    pub blank: WorldMaterial,
    kinds: Vec<Kind>,
}

impl ShownVolumes {
    pub fn none(blank: WorldMaterial) -> Self {
        Self { blank, kinds: Vec::new() }
    }
}

#[derive(SystemParam)]
pub struct Volumes<'w, 's> {
    commands: Commands<'w, 's>,
    shown: ResMut<'w, ShownVolumes>,
    volumes: Query<'w, 's, (Entity, &'static Volume, &'static mut Transform, &'static mut Visibility)>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<WorldMaterial>>,
}

impl Volumes<'_, '_> {
    pub fn follow(&mut self, simulation: &Simulation, preferences: &Preferences) {
        let wanted = [(Kind::Triggers, preferences.cl_showtriggers), (Kind::Clips, preferences.cl_showclips)];
        let wanted: Vec<Kind> = wanted.into_iter().filter_map(|(kind, is_wanted)| is_wanted.then_some(kind)).collect();
        let before = std::mem::replace(&mut self.shown.kinds, wanted.clone());
        wanted.iter().filter(|kind| !before.contains(kind)).for_each(|&kind| self.spawn(kind, simulation));
        for (shown, volume, mut transform, mut visibility) in &mut self.volumes {
            if wanted.contains(&volume.kind) {
                let (place, shows) = placing(volume, simulation);
                transform.set_if_neq(place);
                visibility.set_if_neq(shows);
            } else {
                self.commands.entity(shown).despawn();
            }
        }
    }

    fn spawn(&mut self, kind: Kind, simulation: &Simulation) {
        let (family, blending) = (Family::Grid, Blending::Translucent);
        let mut uniform = MaterialFile::plain(family, blending, [1.0; 3], OPACITY).uniform;
        uniform.features = Feature::bits([(Feature::SeeThrough, true), (Feature::NoFog, true)]);
        // A trigger often lies flush with a floor.
        let pipeline = PipelineKey { family, blending, is_laid_on: true, ..default() };
        let material =
            self.materials.add(WorldMaterial { pipeline, uniform, order: u8::MAX, ..self.shown.blank.clone() });
        for (entity, Scenery { faces, materials, .. }) in shapes(kind, simulation.level()) {
            let pieces: Vec<Piece> = faces.iter().map(|face| Piece::plain(face, &materials[0])).collect();
            let geometry = batches::geometry(&pieces, &Seams::of(faces.iter()));
            let (volume, mesh) = (Volume { kind, entity }, Mesh3d(self.meshes.add(geometry.mesh)));
            let drawn = (mesh, MeshMaterial3d(material.clone()), geometry.bounds, NoAutoAabb);
            self.commands.spawn((drawn, placing(&volume, simulation), volume));
        }
    }
}

/// A trigger that is disabled is not shown.
fn placing(volume: &Volume, simulation: &Simulation) -> (Transform, Visibility) {
    let is_on = |entity: u32| simulation.entity_appearance(entity).is_none_or(|appearance| appearance.is_on());
    let pose = volume.entity.map_or(Some(Pose::HOME), |it| simulation.entity_pose(it).filter(|_| is_on(it)));
    pose.map_or((Transform::IDENTITY, Visibility::Hidden), |pose| (pose_transform(&pose), Visibility::Visible))
}

/// The faces of each entity's volumes, and of the world's.
fn shapes(kind: Kind, level: &Level) -> BTreeMap<Option<u32>, Scenery> {
    let mut shapes: BTreeMap<_, Scenery> = BTreeMap::new();
    for part in level.world().parts() {
        let owner = part.entity.and_then(|entity| level.map().entities.get(entity as usize));
        if let (Shape::Convex(convex), Some(tint)) = (&part.shape, colour(kind, part, owner)) {
            let material = Material { tint: Some(tint), ..default() };
            shapes.entry(part.entity).or_default().add_convex(convex, material, None);
        }
    }
    shapes
}

/// Nothing for a part of another kind.
fn colour(kind: Kind, part: &Part, owner: Option<&MapEntity>) -> Option<Colour> {
    if kind == Kind::Clips {
        return part.contents.has(Contents::CLIP).then_some(CLIP);
    }
    let class = &owner.filter(|_| part.contents.has(Contents::TRIGGER))?.class;
    let is_any = |words: &[&str]| words.iter().any(|word| class.contains(word));
    Some(if is_any(&["teleport", "hurt"]) {
        TELEPORT
    } else if is_any(&["push", "catapult", "gravity"]) {
        PUSH
    } else {
        OTHER_TRIGGER
    })
}
