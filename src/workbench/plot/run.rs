//! A run from above, with its speed and height over time.

use super::{DrawResult, Plot, chart, range_of, save, strokes};
use crate::collision::{Bounds, Contents, Vec3};
use crate::files::Result;
use crate::game::{Level, Simulation};
use crate::map::ZoneKind;
use crate::movement::{Parameters, Surface};
use crate::workbench::faces::{Face, faces_of};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

/// More points than this add nothing to a picture.
const MOST_POINTS: usize = 20_000;
/// How much of the map around and below the run is drawn.
const SURROUNDINGS: Vec3 = Vec3::new(400.0, 400.0, 200.0);
const RAMP: RGBColor = RGBColor(178, 214, 232);
const FLOOR: RGBColor = RGBColor(226, 223, 214);
const LINE: RGBColor = RGBColor(30, 90, 200);

/// A title, a unit, and what to draw over time.
type Panel = (&'static str, &'static str, fn(&Sample) -> f32);

/// One tick of a run.
#[derive(Clone, Copy)]
pub struct Sample {
    seconds: f32,
    origin: Vec3,
    speed: f32,
    teleported: bool,
}

impl Sample {
    pub fn of(simulation: &Simulation) -> Self {
        Self {
            seconds: simulation.tick() as f32 * simulation.rules().movement.tick_interval,
            origin: simulation.player().origin,
            speed: simulation.player().speed(),
            teleported: simulation.teleported(),
        }
    }
}

struct RunPlot<'a> {
    level: &'a Level,
    parameters: &'a Parameters,
    samples: Vec<Sample>,
}

pub fn plot_run(level: &Level, parameters: &Parameters, samples: &[Sample], path: &Path) -> Result<()> {
    let thinned = samples.chunks(samples.len().div_ceil(MOST_POINTS).max(1));
    let samples = thinned
        .map(|chunk| Sample { teleported: chunk.iter().any(|sample| sample.teleported), ..chunk[chunk.len() - 1] });
    save(&RunPlot { level, parameters, samples: samples.collect() }, path)
}

impl Plot for RunPlot<'_> {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        area.fill(&WHITE)?;
        let (left, right) = area.split_horizontally(860);
        self.draw_from_above(&left)?;
        let panels: [Panel; 2] =
            [("Speed", "units a second", |sample| sample.speed), ("Height", "z", |sample| sample.origin.z)];
        for (area, (title, unit, value)) in right.split_evenly((2, 1)).iter().zip(panels) {
            let seconds = range_of(self.samples.iter().map(|sample| sample.seconds));
            let mut chart = chart(area, title, ("seconds", seconds), (unit, range_of(self.samples.iter().map(value))))?;
            chart.draw_series(strokes(
                self.samples.iter().map(|sample| (sample.seconds, value(sample))),
                LINE.stroke_width(2),
            ))?;
        }
        Ok(area.present()?)
    }
}

impl RunPlot<'_> {
    fn draw_from_above<Backend: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<Backend, Shift>,
    ) -> DrawResult {
        /// The chart's width over its height, so that a unit is as long either way.
        const ASPECT: f32 = 752.0 / 786.0;
        let run = Bounds::around(self.samples.iter().map(|sample| sample.origin)).grown(SURROUNDINGS);
        let reach = (run.size().x / ASPECT).max(run.size().y) / 2.0;
        let shown = Bounds::around([run.centre()]).grown(Vec3::new(reach * ASPECT, reach, run.size().z / 2.0));
        let top_speed = self.samples.iter().map(|sample| sample.speed).fold(1.0, f32::max);
        let title = format!("{} from above: blue is still, red is {top_speed:.0} u/s", self.level.map().name);
        let mut chart = chart(area, &title, ("x", shown.min.x..shown.max.x), ("y", shown.min.y..shown.max.y))?;

        let flat = |point: &Vec3| (point.x, point.y);
        for (corners, colour) in self.surfaces_in(shown) {
            let outline: Vec<_> = clipped(corners, shown).iter().map(flat).collect();
            let closed: Vec<_> = outline.iter().chain(outline.first()).copied().collect();
            chart.draw_series([Polygon::new(outline, colour.filled())])?;
            chart.draw_series([PathElement::new(closed, BLACK.mix(0.12))])?;
        }
        for zone in self.level.zones().iter().filter(|zone| zone.bounds.overlaps(&shown)) {
            let colour = match zone.kind {
                ZoneKind::Start => RGBColor(20, 160, 70),
                ZoneKind::End => RGBColor(210, 40, 40),
                ZoneKind::Stage | ZoneKind::Checkpoint => RGBColor(220, 150, 0),
                _ => continue,
            };
            chart.draw_series([Rectangle::new(
                [flat(&zone.bounds.min), flat(&zone.bounds.max)],
                colour.stroke_width(2),
            )])?;
        }
        chart.draw_series(self.samples.windows(2).filter(|pair| !pair[1].teleported).map(|pair| {
            let hue = 0.66 * (1.0 - f64::from(pair[1].speed / top_speed));
            PathElement::new([flat(&pair[0].origin), flat(&pair[1].origin)], HSLColor(hue, 0.9, 0.42).stroke_width(3))
        }))?;
        chart.draw_series(self.samples.first().map(|first| Circle::new(flat(&first.origin), 5, BLACK.filled())))?;
        Ok(())
    }

    /// The floors and ramps at the run's heights, lowest first. Roofs and sky would hide them, so they are left out.
    fn surfaces_in(&self, shown: Bounds) -> Vec<(Vec<Vec3>, RGBColor)> {
        let mut surfaces = Vec::new();
        let parts = self
            .level
            .world()
            .parts()
            .iter()
            .filter(|part| part.contents.has(Contents::SOLID) && part.shape.bounds().overlaps(&shown));
        for part in parts {
            for Face { plane, corners, .. } in faces_of(part) {
                let bounds = Bounds::around(corners.iter().copied());
                let is_overhead = || {
                    !self.samples.iter().step_by(16).any(|sample| {
                        sample.origin.z + 64.0 > bounds.min.z
                            && bounds.grown(Vec3::splat(1024.0)).contains(sample.origin)
                    })
                };
                match self.parameters.surface(plane.normal) {
                    _ if !bounds.overlaps(&shown) || is_overhead() => {}
                    Surface::Ramp => surfaces.push((bounds.max.z, corners, RAMP)),
                    Surface::Floor if !part.contents.has(Contents::CLIP) => surfaces.push((f32::MIN, corners, FLOOR)),
                    _ => {}
                }
            }
        }
        surfaces.sort_by(|a, b| a.0.total_cmp(&b.0));
        surfaces.into_iter().map(|(_, corners, colour)| (corners.into_owned(), colour)).collect()
    }
}

/// The part of a polygon within `bounds`, as seen from above.
fn clipped(polygon: Vec<Vec3>, bounds: Bounds) -> Vec<Vec3> {
    bounds.planes()[..4].iter().fold(polygon, |polygon, plane| {
        let height = |point: Vec3| plane.normal.dot(point) - plane.dist;
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let kept = edges.flat_map(|(&from, &to)| {
            let (a, b) = (height(from), height(to));
            [(a <= 0.0).then_some(from), ((a <= 0.0) != (b <= 0.0)).then(|| from.lerp(to, a / (a - b)))]
        });
        kept.flatten().collect()
    })
}
