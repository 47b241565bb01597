//! Shows a map's triggers and its invisible walls, as the servers' `!showtriggers` and `!showclips` do.

use super::axes::pose_transform;
use super::batches::{self, Piece};
use super::edges::Seams;
use super::material::{Blending, Family, PipelineKey, WorldMaterial};
use super::material_file::MaterialFile;
use super::shader::Feature;
use crate::collision::{Contents, EntityId, Part, Pose, Shape};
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
    entity: Option<EntityId>,
}

#[derive(Resource, Default)]
pub struct ShownVolumes {
    /// A material that has only what all of the map's materials share.
    pub blank: WorldMaterial,
    /// The kinds that have been spawned.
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
        let mut wanted = Vec::new();
        if preferences.cl_showtriggers {
            wanted.push(Kind::Triggers);
        }
        if preferences.cl_showclips {
            wanted.push(Kind::Clips);
        }
        for &kind in &wanted {
            if !self.shown.kinds.contains(&kind) {
                self.spawn(kind, simulation);
            }
        }
        for (entity, volume, mut transform, mut visibility) in &mut self.volumes {
            if wanted.contains(&volume.kind) {
                let (new_transform, new_visibility) = placement(volume, simulation);
                transform.set_if_neq(new_transform);
                visibility.set_if_neq(new_visibility);
            } else {
                self.commands.entity(entity).despawn();
            }
        }
        self.shown.kinds = wanted;
    }

    fn spawn(&mut self, kind: Kind, simulation: &Simulation) {
        let material = self.materials.add(volume_material(&self.shown.blank));
        for (entity, Scenery { faces, materials, .. }) in shapes(kind, simulation.level()) {
            let pieces: Vec<Piece> = faces.iter().map(|face| Piece::plain(face, &materials[0])).collect();
            let geometry = batches::geometry(&pieces, &Seams::of(faces.iter()));
            let mesh = Mesh3d(self.meshes.add(geometry.mesh));
            let volume = Volume { kind, entity };
            let (transform, visibility) = placement(&volume, simulation);
            let material = MeshMaterial3d(material.clone());
            self.commands.spawn((mesh, material, geometry.bounds, NoAutoAabb, transform, visibility, volume));
        }
    }
}

/// A see-through grid. Each volume's colour is in its vertices.
fn volume_material(blank: &WorldMaterial) -> WorldMaterial {
    let family = Family::Grid;
    let blending = Blending::Translucent;
    let mut uniform = MaterialFile::plain(family, blending, [1.0; 3], OPACITY).uniform;
    uniform.features = Feature::bits([(Feature::SeeThrough, true), (Feature::NoFog, true)]);
    // A trigger often lies flush with a floor, so it is drawn as the topmost overlay is.
    let pipeline = PipelineKey { family, blending, is_laid_on: true, ..default() };
    WorldMaterial { pipeline, uniform, order: u8::MAX, ..blank.clone() }
}

/// Where a volume is, and whether it shows. That of a disabled or removed entity does not.
fn placement(volume: &Volume, simulation: &Simulation) -> (Transform, Visibility) {
    let Some(entity) = volume.entity else { return (pose_transform(&Pose::HOME), Visibility::Visible) };
    let is_on = simulation.entity_appearance(entity).is_none_or(|appearance| appearance.is_on());
    match simulation.entity_pose(entity) {
        Some(pose) if is_on => (pose_transform(&pose), Visibility::Visible),
        _ => (Transform::IDENTITY, Visibility::Hidden),
    }
}

/// The faces of each entity's volumes, and of the world's.
fn shapes(kind: Kind, level: &Level) -> BTreeMap<Option<EntityId>, Scenery> {
    let mut shapes: BTreeMap<_, Scenery> = BTreeMap::new();
    for part in level.world().parts() {
        let owner = part.entity.and_then(|entity| level.map().entities.get(entity.index()));
        if let (Shape::Convex(convex), Some(tint)) = (&part.shape, colour(kind, part, owner)) {
            let material = Material { tint: Some(tint), ..default() };
            shapes.entry(part.entity).or_default().add_convex(convex, material, None);
        }
    }
    shapes
}

/// The colour of a part that is a volume of this kind. Nothing for any other part.
fn colour(kind: Kind, part: &Part, owner: Option<&MapEntity>) -> Option<Colour> {
    match kind {
        Kind::Clips if part.contents.intersects(Contents::CLIP) => Some(CLIP),
        Kind::Triggers if part.contents.intersects(Contents::TRIGGER) => Some(trigger_colour(&owner?.class)),
        _ => None,
    }
}

fn trigger_colour(class: &str) -> Colour {
    let contains_any = |words: &[&str]| words.iter().any(|word| class.contains(word));
    if contains_any(&["teleport", "hurt"]) {
        TELEPORT
    } else if contains_any(&["push", "catapult", "gravity"]) {
        PUSH
    } else {
        OTHER_TRIGGER
    }
}
