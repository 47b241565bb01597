//! Builds a RON map's shapes into parts and faces.

use super::build::{Builder, Inherited};
use super::layout::Role;
use super::schema::{Brush, Substance, Triple};
use crate::collision::{Bounds, Contents, Convex, Part, Plane, Shape, ShapeError, Vec3};
use crate::files::{Error, Result, limits};
use crate::map::{BrokenBrush, Material};

impl Builder<'_> {
    pub fn add_brush(&mut self, brush: &Brush, inherited: Inherited) -> Result<()> {
        // The work of building a brush grows with the cube of its size, or faster.
        let size = (brush.points.len() + brush.planes.len()).min(limits::FACES_PER_BRUSH);
        self.count_work((size / 8).pow(3))?;
        let points: Vec<Vec3> = brush.points.iter().chain(brush.planes.as_flattened()).map(|point| point.0).collect();
        if brush.points.is_empty() == brush.planes.is_empty() {
            return Err(Error::new("a brush takes either `points` or `planes`"));
        }
        self.note_volume(Bounds::around(points.iter().copied()), Role::Shape, inherited);
        if brush.planes.is_empty() {
            return self.add_hull(&points, inherited);
        }
        let pose = inherited.axes.pose;
        let plane_of = |&[a, b, c]: &[Triple; 3]| {
            let clockwise = if inherited.axes.is_mirrored { [c, b, a] } else { [a, b, c] };
            Plane::through(clockwise.map(|point| pose.apply(point.0).as_dvec3()))
        };
        let planes = || brush.planes.iter().map(plane_of).collect::<Option<_>>().ok_or(ShapeError::NoVolume);
        self.add_convex(|| Convex::new(planes()?), pose.apply(points[0]), inherited)
    }

    pub fn add_box(&mut self, bounds: Bounds, inherited: Inherited) -> Result<()> {
        let pose = inherited.axes.pose;
        let planes = bounds.planes().map(|plane| pose.apply_to_plane(plane));
        self.add_convex(|| Convex::new(planes.to_vec()), pose.apply(bounds.centre()), inherited)
    }

    pub fn add_hull(&mut self, corners: &[Vec3], inherited: Inherited) -> Result<()> {
        self.count_work(1)?;
        let corners: Vec<Vec3> = corners.iter().map(|&corner| inherited.axes.pose.apply(corner)).collect();
        self.add_convex(|| Convex::from_points(&corners), corners[0], inherited)
    }

    pub fn is_solid(&self, inherited: Inherited) -> bool {
        contents_of(inherited).intersects(Contents::SOLID) && !self.is_in_a_trigger(inherited)
    }

    fn is_in_a_trigger(&self, inherited: Inherited) -> bool {
        inherited.entity.is_some_and(|entity| self.map.entities[entity.index()].class.starts_with("trigger_"))
    }

    fn add_convex(
        &mut self,
        make: impl FnOnce() -> std::result::Result<Convex, ShapeError>,
        position: Vec3,
        inherited: Inherited,
    ) -> Result<()> {
        let contents = contents_of(inherited);
        let is_drawn = !self.is_in_a_trigger(inherited) && !contents.intersects(Contents::CLIP);
        let Some(scenery) = &mut self.scenery else { return Ok(()) };
        let map = &mut *self.map;
        let id = inherited.line;
        map.brush_count += 1;
        let convex = match make() {
            Ok(convex) => convex,
            Err(cause) => {
                map.warnings.push(format!("brush {id} (on line {id}) is left out: {cause}"));
                map.broken_brushes.push(BrokenBrush { id, position, cause: cause.to_string() });
                return Ok(());
            }
        };
        let tint = inherited.appearance.colour.map(|colour| colour.0.to_array());
        if tint.is_some_and(|tint| !tint.iter().all(|share| (0.0..=1.0).contains(share))) {
            return Err(Error::new("`colour` takes red, green and blue, each from 0 to 1"));
        }
        if scenery.materials.len() > limits::MATERIALS {
            return Err(Error::new(format!("the map has more than the limit of {} colours", limits::MATERIALS)));
        }
        if is_drawn {
            let glows = inherited.appearance.glow == Some(true);
            let is_water = contents.intersects(Contents::LIQUID);
            scenery.add_convex(&convex, Material { tint, glows, is_water, ..Material::default() }, inherited.entity);
        }
        map.parts.push(Part { contents, entity: inherited.entity, ..Part::solid(id, Shape::Convex(convex)) });
        Ok(())
    }
}

fn contents_of(inherited: Inherited) -> Contents {
    match inherited.appearance.made_of.unwrap_or_default() {
        Substance::Solid => Contents::SOLID,
        Substance::Clip => Contents::SOLID.union(Contents::CLIP),
        Substance::Air => Contents::empty(),
        Substance::Water => Contents::WATER,
        Substance::Slime => Contents::SLIME,
        Substance::Ladder => Contents::SOLID.union(Contents::LADDER),
    }
}
