//! Writes a RON map as a VMF that Hammer opens and compiles for CS:S.

mod brush;
mod entities;
mod fit;
mod shapes;
mod spawns;
mod vmf;
mod zones;

use super::format_place;
use crate::collision::{Bounds, Contents, Shape, Vec3};
use crate::files::{Error, Result, check_count};
use crate::game::{Level, Placement};
use crate::map::{Entity, Format, Map, ZoneKind};
use brush::Brush;
use fit::{Fit, SKY_WALL_THICKNESS, fit_into_grid};
use shapes::{ExportedPart, hollow_box, parts_to_export};
use std::collections::BTreeSet;
use vmf::{Document, Paint};

// The limits of Source's compiler.
const MOST_BRUSHES: usize = 8192;
const MOST_SIDES: usize = 65_536;
const MOST_BRUSH_ENTITIES: usize = 1023;

/// A trigger or a decoration wider than this is a net or a ground plane, which is cut off at the sky box.
const WIDEST_KEPT_WHOLE: f32 = 16_384.0;

pub struct Export {
    pub text: String,
    pub brushes: usize,
    /// Whatever was moved, changed or left out.
    pub warnings: BTreeSet<String>,
}

/// A VMF in the making. `shapes`, `entities`, `zones` and `spawns` each add their part of the map to it.
struct Exporter<'a> {
    level: &'a Level,
    map: &'a Map,
    /// Where the player spawns, before the map is moved.
    spawn: Placement,
    fit: Fit,
    document: Document,
    /// The destination in each stop box made so far, by name. See `stop_box_to`.
    stop_boxes: BTreeSet<String>,
    warnings: BTreeSet<String>,
}

/// With `only_ramps` there are no other shapes, entities or sky, so that the result can be pasted into another map.
pub fn export(level: &Level, only_ramps: bool) -> Result<Export> {
    let map = level.map();
    if map.format != Format::Ron {
        return Err(Error::new(format!("only a RON map can be exported, and this is a .{} file", map.format.name())));
    }
    if only_ramps && map.ramps.is_empty() {
        return Err(Error::new("the map has no `Ramp` to export"));
    }
    let parts = parts_to_export(level, only_ramps);
    let extent = Extent::of(level, &parts, only_ramps);
    let fit = fit_into_grid(&extent.required, &extent.optional)?;
    check_count(parts.len(), MOST_BRUSHES, "brushes for Source's compiler")?;

    let mut exporter = Exporter {
        level,
        map,
        spawn: level.spawn(),
        fit,
        document: Document::default(),
        stop_boxes: BTreeSet::new(),
        warnings: BTreeSet::new(),
    };
    let solids_by_entity = exporter.add_parts(&parts, only_ramps);
    if !only_ramps {
        exporter.add_entities(solids_by_entity);
        exporter.add_zones();
        exporter.add_spawns();
        exporter.add_sunlight();
        exporter.add_cvars();
        exporter.warn_of_own_cvars();
        exporter.add_sky_box();
    }
    exporter.finish()
}

/// The points that decide where the sky box goes.
#[derive(Default)]
struct Extent {
    /// These must be inside it, or the export fails.
    required: Vec<Vec3>,
    /// These are inside it if Hammer's grid is large enough.
    optional: Vec<Vec3>,
}

impl Extent {
    fn of(level: &Level, parts: &[ExportedPart], only_ramps: bool) -> Self {
        let spawn = level.spawn().origin;
        let mut extent = Self::default();
        for ExportedPart { part, .. } in parts {
            let Shape::Convex(convex) = &part.shape else { continue };
            if only_ramps || part.contents.intersects(Contents::SOLID) {
                extent.required.extend(convex.corners());
            } else {
                extent.add_optional_shape(convex.corners().collect(), spawn);
            }
        }
        if only_ramps {
            return extent;
        }
        for zone in level.zones() {
            if zone.kind == ZoneKind::Start {
                extent.required.extend(zone.bounds.corners());
            } else {
                extent.add_optional_shape(zone.bounds.corners().to_vec(), spawn);
            }
        }
        let destinations = level.map().entities.iter().filter(|entity| entity.class.starts_with("info_"));
        extent.required.extend(destinations.map(Entity::origin));
        extent.required.push(spawn);
        extent
    }

    /// Adds a shape that may be cut off at the sky box.
    fn add_optional_shape(&mut self, corners: Vec<Vec3>, spawn: Vec3) {
        let bounds = Bounds::around(corners.iter().copied());
        let width = bounds.size().truncate().max_element();
        if width <= WIDEST_KEPT_WHOLE {
            self.optional.extend(corners);
        } else {
            // A net is cut to size, but its top must still be inside, or nobody would fall into it.
            self.required.push(spawn.with_z(bounds.max.z - SKY_WALL_THICKNESS));
        }
    }
}

impl Exporter<'_> {
    fn add_sky_box(&mut self) {
        self.document.world.extend(hollow_box(self.fit.sky_box, SKY_WALL_THICKNESS, Paint::Sky));
    }

    /// Fails if Source's compiler would refuse the map for its size.
    fn finish(mut self) -> Result<Export> {
        let brushes = self.document.brushes().count();
        let sides = self.document.brushes().map(Brush::compiled_side_count).sum();
        check_count(brushes, MOST_BRUSHES, "brushes for Source's compiler")?;
        check_count(sides, MOST_SIDES, "brush sides for Source's compiler")?;
        check_count(self.document.brush_entity_count(), MOST_BRUSH_ENTITIES, "brush entities for Source's compiler")?;

        let Fit { pose, yaw, .. } = self.fit;
        if yaw != 0.0 || pose.shift != Vec3::ZERO {
            let turned = if yaw == 0.0 { String::new() } else { format!("turned by {yaw}° and ") };
            let warning = format!("to fit Hammer's grid, the map is {turned}moved by {}", format_place(pose.shift));
            self.warnings.insert(warning);
        }
        Ok(Export { text: self.document.text(), brushes, warnings: self.warnings })
    }
}
