//! A RON map's shapes, as brushes.

use super::Exporter;
use super::brush::{Brush, Ridge, on_grid};
use super::vmf::{Paint, Solid};
use crate::collision::{Bounds, Contents, Convex, EntityId, Part, Shape, Vec3};
use crate::game::Level;
use crate::map::{Entity, RampShape};
use bevy::math::I64Vec3;
use std::collections::{BTreeMap, BTreeSet};

/// A hull of this many corners has at most 124 sides, and the compiler takes 128.
const MOST_CORNERS: usize = 64;

pub struct ExportedPart<'a> {
    pub part: &'a Part,
    ramp_piece: Option<RampPiece<'a>>,
}

/// The piece of a ramp between its cross-sections `index` and `index + 1`.
#[derive(Clone, Copy)]
struct RampPiece<'a> {
    ramp: &'a RampShape,
    index: usize,
}

/// The parts that become brushes. Zones are left out here, because `zones` writes them as entities.
pub fn parts_to_export(level: &Level, only_ramps: bool) -> Vec<ExportedPart<'_>> {
    let mut pieces_by_part = BTreeMap::new();
    for ramp in &level.map().ramps {
        for &(index, part_index) in &ramp.parts {
            pieces_by_part.insert(part_index, RampPiece { ramp, index });
        }
    }
    let mut parts = Vec::new();
    for (part_index, part) in level.world().parts().iter().enumerate() {
        let ramp_piece = pieces_by_part.get(&part_index).copied();
        let is_wanted = ramp_piece.is_some() || !only_ramps;
        if is_wanted && !part.contents.intersects(Contents::ZONE) {
            parts.push(ExportedPart { part, ramp_piece });
        }
    }
    parts
}

impl Exporter<'_> {
    /// Adds the parts that belong to no entity. Returns the others, by the index of their entity.
    pub fn add_parts(&mut self, parts: &[ExportedPart], only_ramps: bool) -> BTreeMap<EntityId, Vec<Solid>> {
        let mut solids_by_entity = BTreeMap::<EntityId, Vec<Solid>>::new();
        // The shapes of one line of the map become one entity, so that a click in Hammer selects a whole ramp.
        let mut solids_by_line_and_class = BTreeMap::<(u32, &str), Vec<Solid>>::new();
        for exported in parts {
            let part = exported.part;
            // In a RON map, a part's id is its line in the file.
            let line = part.id;
            let Some(brush) = self.brush_of_part(exported) else {
                let cause =
                    format!("it is outside the sky box, thinner than a unit, or has over {MOST_CORNERS} corners");
                self.warnings.insert(format!("a shape on line {line} is left out: {cause}"));
                continue;
            };
            if part.contents.intersects(Contents::SLIME) {
                self.warnings.insert(format!("the slime on line {line} is written as water"));
            }

            let owner = if only_ramps { None } else { part.entity };
            let solid = Solid { brush, paint: self.paint_of(part, owner) };
            if let Some(entity) = owner {
                solids_by_entity.entry(entity).or_default().push(solid);
            } else if let Some(class) = class_for_unowned(part) {
                solids_by_line_and_class.entry((line, class)).or_default().push(solid);
            } else {
                self.document.world.push(solid);
            }
        }
        for ((_, class), solids) in solids_by_line_and_class {
            self.document.add_entity(Entity::new(class, &[]), solids);
        }
        solids_by_entity
    }

    /// `owner` is the index of the entity that the part is written into.
    fn paint_of(&self, part: &Part, owner: Option<EntityId>) -> Paint {
        if part.contents.intersects(Contents::CLIP) {
            return Paint::Clip;
        }
        match owner {
            Some(entity) if self.map.entities[entity.index()].class.starts_with("trigger_") => Paint::Trigger,
            None if part.contents.intersects(Contents::LIQUID) => Paint::Water,
            _ => Paint::Developer,
        }
    }

    fn brush_of_part(&self, exported: &ExportedPart) -> Option<Brush> {
        if let Some(piece) = exported.ramp_piece
            && exported.part.contents.intersects(Contents::SOLID)
        {
            return self.brush_of_ramp_piece(piece);
        }
        match &exported.part.shape {
            Shape::Convex(convex) => self.brush_of_convex(convex),
            Shape::Mesh(_) | Shape::Instance(_) => None,
        }
    }

    /// A shape in its new place, cut off at the sky box.
    pub fn brush_of_convex(&self, convex: &Convex) -> Option<Brush> {
        let moved_planes = convex.faces.iter().map(|&plane| self.fit.pose.apply_to_plane(plane));
        let cut = Convex::new(moved_planes.chain(self.fit.sky_box.planes()).collect()).ok()?;
        let corners: BTreeSet<[i64; 3]> = cut.corners().map(|corner| on_grid(corner).to_array()).collect();
        if corners.len() > MOST_CORNERS {
            return None;
        }
        Brush::around(corners.into_iter().map(I64Vec3::from_array).collect())
    }

    /// Made from the ramp's own cross-sections, so that two pieces round the corners that they share alike.
    fn brush_of_ramp_piece(&self, piece: RampPiece) -> Option<Brush> {
        let sections = &piece.ramp.sections;
        let start = self.cross_section_on_grid(sections[piece.index]);
        let end = self.cross_section_on_grid(sections[piece.index + 1]);
        // A cross-section's first corner is on the ridge.
        let piece_length = f64::from(sections[0][0].distance(sections[1][0]));
        let ridge = Ridge {
            start: start[0].as_dvec3(),
            direction: (end[0] - start[0]).as_dvec3().try_normalize()?,
            distance: piece_length * piece.index as f64,
        };
        let brush = Brush::around([start, end].concat())?;
        Some(Brush { ridge: Some(ridge), ..brush })
    }

    /// The feet are rounded as offsets from the ridge, which keeps a straight ramp's faces flat.
    fn cross_section_on_grid(&self, section: [Vec3; 3]) -> [I64Vec3; 3] {
        let corners = section.map(|corner| self.fit.pose.apply(corner));
        let ridge = corners[0];
        corners.map(|corner| on_grid(ridge) + on_grid(corner - ridge))
    }
}

/// The class of entity to hold a part that has no entity of its own. `None` for a part that goes in the world.
fn class_for_unowned(part: &Part) -> Option<&'static str> {
    if part.contents.intersects(Contents::LIQUID) || part.contents.intersects(Contents::CLIP) {
        None
    } else if part.contents.intersects(Contents::LADDER) {
        Some("func_ladder")
    } else if part.contents.intersects(Contents::SOLID) {
        Some("func_detail")
    } else {
        Some("func_illusionary")
    }
}

/// The solid for a box that is already in its final place. The list is empty if the box is flat.
pub fn solid_box(bounds: Bounds, paint: Paint) -> Vec<Solid> {
    match Brush::around(bounds.corners().map(on_grid).to_vec()) {
        Some(brush) => vec![Solid { brush, paint }],
        None => Vec::new(),
    }
}

/// The six walls that enclose a box that is already in its final place.
pub fn hollow_box(inside: Bounds, thickness: f32, paint: Paint) -> Vec<Solid> {
    let mut walls = Vec::new();
    let mut growth = Vec3::ZERO;
    for axis in 0..3 {
        // Each pair of walls covers the edges of the pairs before it, so that nothing leaks and nothing overlaps.
        growth[axis] = thickness;
        let outside = inside.grown(growth);
        let mut low_wall = outside;
        low_wall.max[axis] = inside.min[axis];
        let mut high_wall = outside;
        high_wall.min[axis] = inside.max[axis];
        walls.extend(solid_box(low_wall, paint));
        walls.extend(solid_box(high_wall, paint));
    }
    walls
}
