//! Writes a RON map as a VMF that Hammer opens and compiles for CS:S.

mod brush;
mod entities;
mod fit;
mod vmf;

use super::format_place;
use crate::collision::{Bounds, Contents, Convex, Part, Shape, Vec3};
use crate::files::{Error, Result, check_count};
use crate::game::{Level, Placement};
use crate::map::{Entity, Format, Map, RampShape, ZoneKind};
use brush::{Brush, Ridge, on_grid};
use fit::{Fit, WALL, fit, walls_around};
use std::collections::{BTreeMap, BTreeSet};
use vmf::{Document, Paint, Solids};

/// The limits of Source's compiler.
const MOST_BRUSHES: usize = 8192;
const MOST_SIDES: usize = 65_536;
const MOST_BRUSH_ENTITIES: usize = 1023;
/// A hull of this many corners has at most 124 sides, and the compiler takes 128.
const MOST_CORNERS: usize = 64;
/// A trigger or a decoration wider than this is a net or a ground plane, which is cut off at the sky box.
const WIDEST_KEPT_WHOLE: f32 = 16_384.0;

pub struct Export {
    pub text: String,
    pub brushes: usize,
    /// Whatever was moved, changed or left out.
    pub warnings: BTreeSet<String>,
}

struct Exporter<'a> {
    map: &'a Map,
    spawn: Placement,
    fit: Fit,
    document: Document,
    /// The names of their destinations.
    stop_boxes: BTreeSet<String>,
    warnings: BTreeSet<String>,
}

/// With `only_ramps` there are no other shapes, entities or sky, so that the result can be pasted into another map.
pub fn export(level: &Level, only_ramps: bool) -> Result<Export> {
    let (map, parts) = (level.map(), level.world().parts());
    if map.format != Format::Ron {
        return Err(Error::new(format!("only a RON map can be exported, and this is a .{} file", map.format.name())));
    }
    if only_ramps && map.ramps.is_empty() {
        return Err(Error::new("the map has no `Ramp` to export"));
    }
    let pieces: BTreeMap<usize, (&RampShape, usize)> =
        map.ramps.iter().flat_map(|ramp| ramp.parts.iter().map(move |&(piece, part)| (part, (ramp, piece)))).collect();
    let is_wanted = |(index, part): &(usize, &Part)| {
        !part.contents.has(Contents::ZONE) && (!only_ramps || pieces.contains_key(index))
    };
    let parts: Vec<(usize, &Part)> = parts.iter().enumerate().filter(is_wanted).collect();
    let (needed, wanted) = extent(level, &parts, only_ramps);
    let mut exporter = Exporter {
        map,
        spawn: level.spawn(),
        fit: fit(&needed, &wanted)?,
        document: Document::default(),
        stop_boxes: BTreeSet::new(),
        warnings: BTreeSet::new(),
    };
    check_count(parts.len(), MOST_BRUSHES, "brushes for Source's compiler")?;
    let owned = exporter.add_parts(&parts, &pieces, only_ramps);
    if !only_ramps {
        exporter.add_entities(owned);
        exporter.document.world.extend(walls_around(exporter.fit.room, WALL).flat_map(|wall| block(wall, Paint::Sky)));
    }
    exporter.finish()
}

/// The points that must be inside the sky box, and those that should be.
fn extent(level: &Level, parts: &[(usize, &Part)], only_ramps: bool) -> (Vec<Vec3>, Vec<Vec3>) {
    let (mut needed, mut wanted) = (Vec::new(), Vec::new());
    let middle = level.spawn().origin;
    let mut add = |corners: Vec<Vec3>, is_needed: bool| {
        let bounds = Bounds::around(corners.iter().copied());
        match (is_needed, bounds.size().truncate().max_element() <= WIDEST_KEPT_WHOLE) {
            (true, _) => needed.extend(corners),
            (false, true) => wanted.extend(corners),
            // Its height must still be inside, or nobody would fall into it.
            (false, false) => needed.push(middle.with_z(bounds.max.z - WALL)),
        }
    };
    for (_, part) in parts {
        if let Shape::Convex(convex) = &part.shape {
            add(convex.corners().collect(), part.contents.has(Contents::SOLID) || only_ramps);
        }
    }
    if !only_ramps {
        level.zones().iter().for_each(|zone| add(zone.bounds.corners().to_vec(), zone.kind == ZoneKind::Start));
        let destinations = level.map().entities.iter().filter(|entity| entity.class.starts_with("info_"));
        add(destinations.map(Entity::origin).chain([middle]).collect(), true);
    }
    (needed, wanted)
}

/// A box that is already in its final place.
fn block(bounds: Bounds, paint: Paint) -> Option<(Brush, Paint)> {
    Some((Brush::around(bounds.corners().map(on_grid).to_vec())?, paint))
}

impl Exporter<'_> {
    /// Adds the shapes that belong to no entity. Returns the others, by their entity.
    fn add_parts(
        &mut self,
        parts: &[(usize, &Part)],
        pieces: &BTreeMap<usize, (&RampShape, usize)>,
        only_ramps: bool,
    ) -> BTreeMap<u32, Solids> {
        // The shapes of one line of the map become one entity, so that a click in Hammer selects a whole ramp.
        let (mut owned, mut groups) = (BTreeMap::<u32, Solids>::new(), BTreeMap::<(u32, &str), Solids>::new());
        for &(index, part) in parts {
            let has = |contents| part.contents.has(contents);
            let brush = match (pieces.get(&index), &part.shape) {
                (Some(&(ramp, piece)), _) if has(Contents::SOLID) => self.ramp_piece(ramp, piece),
                (_, Shape::Convex(convex)) => self.brush_of(convex),
                (_, Shape::Mesh(_) | Shape::Instance(_)) => None,
            };
            let Some(brush) = brush else {
                let cause =
                    format!("it is outside the sky box, thinner than a unit, or has over {MOST_CORNERS} corners");
                self.warnings.insert(format!("a shape on line {} is left out: {cause}", part.id));
                continue;
            };
            if has(Contents::SLIME) {
                self.warnings.insert(format!("the slime on line {} is written as water", part.id));
            }
            let (solids, paint) = match part.entity.filter(|_| !only_ramps) {
                Some(entity) => {
                    let is_trigger = self.map.entities[entity as usize].class.starts_with("trigger_");
                    (owned.entry(entity).or_default(), if is_trigger { Paint::Trigger } else { Paint::Measured })
                }
                None if has(Contents::LIQUID) => (&mut self.document.world, Paint::Water),
                None if has(Contents::CLIP) => (&mut self.document.world, Paint::Clip),
                None if has(Contents::LADDER) => (groups.entry((part.id, "func_ladder")).or_default(), Paint::Measured),
                None if has(Contents::SOLID) => (groups.entry((part.id, "func_detail")).or_default(), Paint::Measured),
                None => (groups.entry((part.id, "func_illusionary")).or_default(), Paint::Measured),
            };
            solids.push((brush, if has(Contents::CLIP) { Paint::Clip } else { paint }));
        }
        self.document.entities.extend(groups.into_iter().map(|((_, class), solids)| (Entity::new(class, &[]), solids)));
        owned
    }

    /// A shape in its new place, cut off at the sky box.
    fn brush_of(&self, convex: &Convex) -> Option<Brush> {
        let moved = convex.faces.iter().map(|&plane| self.fit.pose.apply_to_plane(plane));
        let inside = Convex::new(moved.chain(self.fit.room.planes()).collect()).ok()?;
        let corners: BTreeSet<[i64; 3]> = inside.corners().map(|corner| on_grid(corner).to_array()).collect();
        Brush::around(Some(corners).filter(|it| it.len() <= MOST_CORNERS)?.into_iter().map(Into::into).collect())
    }

    /// Made from the ramp's own cross-sections, so that two pieces round the corners that they share alike.
    fn ramp_piece(&self, ramp: &RampShape, piece: usize) -> Option<Brush> {
        let [start, end] = [piece, piece + 1].map(|section| {
            let corners = ramp.sections[section].map(|corner| self.fit.pose.apply(corner));
            // The feet are rounded from the ridge, which keeps a straight ramp's faces flat.
            corners.map(|corner| on_grid(corners[0]) + on_grid(corner - corners[0]))
        });
        let distance = f64::from(ramp.sections[0][0].distance(ramp.sections[1][0])) * piece as f64;
        let direction = (end[0] - start[0]).as_dvec3().try_normalize()?;
        let ridge = Some(Ridge { start: start[0].as_dvec3(), direction, distance });
        Some(Brush { ridge, ..Brush::around([start, end].concat())? })
    }

    fn finish(mut self) -> Result<Export> {
        let brushes = self.document.brushes().count();
        // The compiler adds the six planes of a brush's bounds, where the brush lacks them.
        let slanted = |brush: &Brush| brush.sides.iter().filter(|side| side.normal.abs().max_element() < 1.0).count();
        let sides = self.document.brushes().map(|brush| 6 + slanted(brush)).sum();
        let models =
            self.document.entities.iter().filter(|(it, solids)| !solids.is_empty() && it.class != "func_detail");
        check_count(brushes, MOST_BRUSHES, "brushes for Source's compiler")?;
        check_count(sides, MOST_SIDES, "brush sides for Source's compiler")?;
        check_count(models.count(), MOST_BRUSH_ENTITIES, "brush entities for Source's compiler")?;
        let Fit { pose, yaw, .. } = self.fit;
        if yaw != 0.0 || pose.shift != Vec3::ZERO {
            let turned = if yaw == 0.0 { String::new() } else { format!("turned by {yaw}° and ") };
            self.warnings
                .insert(format!("to fit Hammer's grid, the map is {turned}moved by {}", format_place(pose.shift)));
        }
        Ok(Export { text: self.document.text(), brushes, warnings: self.warnings })
    }
}
