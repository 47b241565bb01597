//! Shows a map's triggers and its invisible walls, as the servers' `!showtriggers` and `!showclips` do.

use super::batches::{self, Piece};
use super::edges::Seams;
use super::entities::DrawnEntities;
use super::items::{Item, Style};
use super::material::{Blending, Family, PipelineKey};
use super::material_file::MaterialFile;
use super::shader::Feature;
use super::slabs::{Slab, SlabPacker};
use super::surfaces::{Layer, MaterialContents};
use crate::collision::{Contents, EntityId, Part, Shape};
use crate::game::Level;
use crate::map::scenery::{Colour, Scenery};
use crate::map::{Entity as MapEntity, Material};
use crate::settings::Preferences;
use bevy::math::Affine3A;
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

/// The volumes of one kind.
struct Group {
    kind: Kind,
    is_shown: bool,
    /// They are made when they are first shown.
    items: Option<Vec<Item>>,
}

pub struct Volumes {
    groups: [Group; 2],
    style: Style,
    /// An index into the map's GPU materials.
    material: usize,
    /// How many slabs the map has.
    slab_count: usize,
}

impl Volumes {
    pub fn new(style: Style, material: usize, slab_count: usize) -> Self {
        let groups = [Kind::Triggers, Kind::Clips].map(|kind| Group { kind, is_shown: false, items: None });
        Self { groups, style, material, slab_count }
    }

    /// A trigger often lies flush with a floor, so it is drawn as an overlay is.
    pub fn pipeline() -> PipelineKey {
        PipelineKey { family: Family::Grid, blending: Blending::Translucent, is_laid_on: true, ..default() }
    }

    /// A see-through grid. Each volume's colour is in its vertices.
    pub fn material() -> MaterialContents {
        let mut uniform = MaterialFile::plain(Family::Grid, Blending::Translucent, [1.0; 3], OPACITY).uniform;
        uniform.features = Feature::bits([(Feature::SeeThrough, true), (Feature::NoFog, true)]);
        MaterialContents { uniform, textures: default(), may_glow: false }
    }

    pub fn shown(&self) -> impl Iterator<Item = &Item> {
        self.groups.iter().filter(|group| group.is_shown).flat_map(|group| group.items.iter().flatten())
    }

    /// The meshes of volumes that are shown for the first time are added to `new_slabs`.
    pub fn follow(
        &mut self,
        level: &Level,
        preferences: &Preferences,
        entities: &mut DrawnEntities,
        new_slabs: &mut Vec<Slab>,
    ) {
        for (index, is_shown) in [preferences.cl_showtriggers, preferences.cl_showclips].into_iter().enumerate() {
            self.groups[index].is_shown = is_shown;
            if is_shown && self.groups[index].items.is_none() {
                let mut packer = SlabPacker::starting_at(self.slab_count);
                self.groups[index].items = Some(self.items(self.groups[index].kind, level, entities, &mut packer));
                self.slab_count += packer.slabs.len();
                new_slabs.append(&mut packer.slabs);
            }
        }
    }

    fn items(&self, kind: Kind, level: &Level, entities: &mut DrawnEntities, packer: &mut SlabPacker) -> Vec<Item> {
        let mut items = Vec::new();
        for (entity, Scenery { faces, materials, .. }) in shapes(kind, level) {
            let pieces: Vec<Piece> = faces.iter().map(|face| Piece::plain(face, &materials[0])).collect();
            let geometry = batches::geometry(&pieces, &Seams::of(faces.iter()));
            items.push(Item {
                layer: Layer::World,
                family: Family::Grid,
                order: u8::MAX,
                own_style: self.style,
                faded_styles: None,
                material: self.material,
                may_glow: false,
                instance: 0,
                transform: Affine3A::IDENTITY,
                own_bounds: geometry.bounds,
                bounds: geometry.bounds,
                mesh: packer.add(geometry),
                entity: entity.map(|entity| entities.index_of(entity)),
                clusters: None,
                skin: None,
                beam_ends: None,
            });
        }
        items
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
