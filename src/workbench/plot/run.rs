//! A run from above, with its speed and height over time.

use super::{Chart, DrawResult, LINE, Plot, chart, legend, range_of, save, strokes};
use crate::collision::{Bounds, Contents, Vec3};
use crate::files::Result;
use crate::game::{Level, Simulation};
use crate::map::ZoneKind;
use crate::movement::{Parameters, Step, Surface};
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
const TELEPORT: RGBColor = RGBColor(150, 40, 190);
const BOOST: RGBColor = RGBColor(255, 130, 0);
/// A launch is told from a zone's speed limit by gaining at least this much.
const LEAST_LAUNCH: f32 = 50.0;

/// A title, a unit, and what to draw over time.
type Panel = (&'static str, &'static str, fn(&Sample) -> f32);

/// One tick of a run.
#[derive(Clone, Copy)]
pub struct Sample {
    pub(super) seconds: f32,
    pub(super) origin: Vec3,
    pub(super) speed: f32,
    pub(super) teleported: bool,
    /// Whether the map pushed or launched the player.
    pub(super) boosted: bool,
}

impl Sample {
    pub fn of(simulation: &Simulation) -> Self {
        let (player, steps) = (simulation.player(), &simulation.report().steps);
        let is_launched =
            steps.last().is_some_and(|(_, moved)| player.velocity.length() > moved.length() + LEAST_LAUNCH);
        let is_pushed = player.base_velocity != Vec3::ZERO || steps.iter().any(|(step, _)| *step == Step::BaseVelocity);
        Self {
            seconds: simulation.tick() as f32 * simulation.rules().movement.tick_interval,
            origin: simulation.player().origin,
            speed: simulation.player().speed(),
            teleported: simulation.teleported(),
            boosted: is_pushed || is_launched && !simulation.teleported(),
        }
    }
}

pub(super) struct RunPlot<'a> {
    pub level: &'a Level,
    pub parameters: &'a Parameters,
    pub samples: Vec<Sample>,
}

pub fn plot_run(level: &Level, parameters: &Parameters, samples: &[Sample], path: &Path) -> Result<()> {
    let thinned = samples.chunks(samples.len().div_ceil(MOST_POINTS).max(1));
    let samples = thinned.map(|chunk| Sample {
        teleported: chunk.iter().any(|sample| sample.teleported),
        boosted: chunk.iter().any(|sample| sample.boosted),
        ..chunk[chunk.len() - 1]
    });
    save(&RunPlot { level, parameters, samples: samples.collect() }, path)
}

impl Plot for RunPlot<'_> {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        area.fill(&WHITE)?;
        let (left, right) = area.split_horizontally(860);
        let title = format!("{} from above: blue is still, red is {:.0} u/s", self.level.map().name, self.top_speed());
        self.draw_from_above(&left, &title)?;
        let panels: [Panel; 2] =
            [("Speed", "units a second", |sample| sample.speed), ("Height", "z", |sample| sample.origin.z)];
        for (area, (title, unit, value)) in right.split_evenly((2, 1)).iter().zip(panels) {
            let seconds = range_of(self.samples.iter().map(|sample| sample.seconds));
            let values = range_of(self.samples.iter().map(value));
            let mut chart = chart(area, title, ("seconds", seconds), (unit, values.clone()))?;
            let across = |sample: &Sample, colour: RGBColor| {
                PathElement::new([(sample.seconds, values.start), (sample.seconds, values.end)], colour.mix(0.6))
            };
            chart.draw_series(self.samples.iter().filter(|it| it.teleported).map(|it| across(it, TELEPORT)))?;
            chart.draw_series(self.samples.iter().filter(|it| it.boosted).map(|it| across(it, BOOST)))?;
            chart.draw_series(strokes(
                self.samples.iter().map(|sample| (sample.seconds, value(sample))),
                LINE.stroke_width(2),
            ))?;
        }
        Ok(area.present()?)
    }
}

impl RunPlot<'_> {
    fn top_speed(&self) -> f32 {
        self.samples.iter().map(|sample| sample.speed).fold(1.0, f32::max)
    }

    pub fn draw_from_above<'a, Backend: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &'a DrawingArea<Backend, Shift>,
        title: &str,
    ) -> DrawResult<Chart<'a, Backend>> {
        /// The chart's width over its height, so that a unit is as long either way.
        const ASPECT: f32 = 752.0 / 786.0;
        let run = Bounds::around(self.samples.iter().map(|sample| sample.origin)).grown(SURROUNDINGS);
        let reach = (run.size().x / ASPECT).max(run.size().y) / 2.0;
        let shown = Bounds::around([run.centre()]).grown(Vec3::new(reach * ASPECT, reach, run.size().z / 2.0));
        let top_speed = self.top_speed();
        let mut chart = chart(area, title, ("x", shown.min.x..shown.max.x), ("y", shown.min.y..shown.max.y))?;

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
        self.mark_teleports_and_boosts(&mut chart)?;
        Ok(chart)
    }

    fn mark_teleports_and_boosts<'a, Backend: DrawingBackend<ErrorType: 'static> + 'a>(
        &self,
        chart: &mut Chart<'a, Backend>,
    ) -> DrawResult {
        let flat = |sample: &Sample| (sample.origin.x, sample.origin.y);
        let jumps: Vec<_> =
            self.samples.windows(2).filter(|it| it[1].teleported).map(|it| [flat(&it[0]), flat(&it[1])]).collect();
        let boosts: Vec<_> = self.samples.iter().filter(|sample| sample.boosted).map(flat).collect();
        if !jumps.is_empty() {
            chart.draw_series(jumps.iter().map(|&ends| PathElement::new(ends, TELEPORT.mix(0.35))))?;
            chart
                .draw_series(jumps.as_flattened().iter().map(|&end| Circle::new(end, 6, TELEPORT.stroke_width(2))))?
                .label("teleport")
                .legend(|(x, y)| Circle::new((x + 8, y), 6, TELEPORT.stroke_width(2)));
        }
        if !boosts.is_empty() {
            chart
                .draw_series(boosts.iter().map(|&place| TriangleMarker::new(place, 9, BOOST.filled())))?
                .label("boost")
                .legend(|(x, y)| TriangleMarker::new((x + 8, y), 9, BOOST.filled()));
        }
        if jumps.is_empty() && boosts.is_empty() { Ok(()) } else { legend(chart, SeriesLabelPosition::UpperRight) }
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
