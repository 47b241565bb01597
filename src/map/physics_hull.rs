//! The physics hull of a brush entity: what the player really hits, half a unit inside what is drawn.

use super::Entity;
use super::draft::BrushModel;
use crate::collision::{Contents, Convex, Part, Plane, Shape, Vec3};
use crate::files::Result;
use crate::source::{Bytes, phy};
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rayon::prelude::*;
use std::collections::HashMap;

/// How far the compiler moves a face inward.
const SHRINK: f32 = 0.5;
/// It leaves a face alone if the brush is thinner than this across it.
const THINNEST: f32 = 3.0 * SHRINK;
/// Brushes this close together touch.
const TOUCHING: f32 = 0.1;
/// A brush that touches more others than this has all its faces moved, which bounds the work on a heap of them.
const MOST_NEIGHBOURS: usize = 256;
/// The spawnflag of a train that works as Half-Life's did, by its brushes.
const HALF_LIFE_TRAIN: u32 = 128;

/// Whether the engine traces an entity against its hull, and not against its brushes.
pub(super) fn is_used_by(entity: &Entity) -> bool {
    match entity.class.as_str() {
        "func_brush" | "func_rotating" | "func_door_rotating" => entity.number("solidbsp") == 0.0,
        "func_tracktrain" | "func_tanktrain" => !entity.has_flag(HALF_LIFE_TRAIN),
        "func_door" | "func_movelinear" | "func_physbox" | "func_physbox_multiplayer" => true,
        _ => false,
    }
}

/// A model's brushes, which then stop no one but still give the entity its size, followed by the pieces of its hull.
pub(super) fn parts_with_hull(model: &BrushModel, label: &str, warnings: &mut Vec<String>) -> Vec<Part> {
    let brushes: Vec<Brush> = (0..model.parts.len()).filter_map(|index| Brush::of(model, index)).collect();
    let hull = if model.compiled_hull.is_empty() {
        shrunk(&brushes)
    } else {
        unpacked(&model.compiled_hull, &brushes).unwrap_or_else(|error| {
            warnings
                .push(format!("the physics hull of {label} is made again from its brushes: {}", error.in_one_line()));
            shrunk(&brushes)
        })
    };
    let mut parts = model.parts.clone();
    for brush in &brushes {
        parts[brush.index].contents = Contents::empty();
    }
    parts.extend(hull);
    parts
}

/// A part that stops the player and has an inside.
struct Brush<'a> {
    /// Among the model's parts.
    index: usize,
    part: &'a Part,
    convex: &'a Convex,
    is_clip: bool,
}

impl<'a> Brush<'a> {
    fn of(model: &'a BrushModel, index: usize) -> Option<Self> {
        let part = &model.parts[index];
        let is_clip = model.clips.binary_search(&index).is_ok();
        match &part.shape {
            Shape::Convex(convex) if part.contents.intersects(Contents::SOLID) => {
                Some(Self { index, part, convex, is_clip })
            }
            _ => None,
        }
    }

    fn hull_piece(&self, convex: Convex) -> Part {
        Part { shape: Shape::Convex(convex), is_physics_hull: true, ..*self.part }
    }

    fn surroundings(&self) -> Aabb {
        Aabb::new(self.convex.bounds.min - TOUCHING, self.convex.bounds.max + TOUCHING)
    }
}

/// The hull that a compiled map holds. Each piece has the contents and the friction of its brush.
fn unpacked(compiled: &[u8], brushes: &[Brush]) -> Result<Vec<Part>> {
    let by_number: HashMap<u32, &Brush> = brushes.iter().map(|brush| (brush.part.id, brush)).collect();
    let mut hull = Vec::new();
    for piece in phy::pieces_of_solid(Bytes(compiled))? {
        // The others are of water, or of a clip that does not stop players.
        if let Some(brush) = by_number.get(&piece.brush) {
            hull.push(brush.hull_piece(piece.convex));
        }
    }
    // Ties between solids go to the earlier brush.
    hull.sort_by_key(|part| part.id);
    Ok(hull)
}

/// The hull that the compiler would make.
fn shrunk(brushes: &[Brush]) -> Vec<Part> {
    let surroundings: Vec<Aabb> = brushes.iter().map(Brush::surroundings).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &surroundings);
    let piece = |brush: &Brush| {
        if brush.is_clip {
            return brush.hull_piece(brush.convex.clone());
        }
        let near = brush.surroundings();
        let touched = tree.intersect_aabb(&near).take(MOST_NEIGHBOURS + 1);
        let mut neighbours: Vec<&Brush> = touched.map(|index| &brushes[index as usize]).collect();
        if neighbours.len() > MOST_NEIGHBOURS {
            neighbours.clear();
        }
        neighbours.retain(|other| !other.is_clip);
        brush.hull_piece(shrunk_brush(brush.convex, &neighbours))
    };
    brushes.par_iter().map(piece).collect()
}

/// A face that the entity's other brushes hide stays where it is, so that no crack opens between them.
fn shrunk_brush(brush: &Convex, neighbours: &[&Brush]) -> Convex {
    let mut faces = Vec::new();
    for (face, polygon) in brush.faces.iter().zip(&brush.polygons) {
        let thickness = brush.corners().map(|corner| face.dist - face.normal.dot(corner)).fold(0.0, f32::max);
        let stays = polygon.is_empty() || thickness < THINNEST || is_hidden(polygon, face.normal, neighbours);
        faces.push(if stays { *face } else { Plane { dist: face.dist - SHRINK, ..*face } });
    }
    // A narrow wedge can be thick across each face and still have nothing left.
    Convex::new(faces).unwrap_or_else(|_| brush.clone())
}

/// Judged at the face's middle and just inside each corner.
fn is_hidden(polygon: &[Vec3], normal: Vec3, neighbours: &[&Brush]) -> bool {
    let middle = polygon.iter().sum::<Vec3>() / polygon.len() as f32;
    let corners = polygon.iter().map(|corner| corner.move_towards(middle, SHRINK));
    let is_covered = |point: Vec3| neighbours.iter().any(|other| other.convex.contains(point + normal * TOUCHING));
    corners.chain([middle]).all(is_covered)
}
