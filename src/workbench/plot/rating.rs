//! A rating: where riders fall, how many are left along the line, and the speed that each gap needs.

use super::run::{RunPlot, Sample};
use super::{DrawResult, FONT, LINE, Plot, chart, legend, range_of, save, strokes};
use crate::files::Result;
use crate::game::Level;
use crate::movement::Parameters;
use crate::workbench::Rating;
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

const HARD: RGBColor = RGBColor(200, 30, 30);
const SKILL_COLOURS: [RGBColor; 4] = [HARD, RGBColor(225, 140, 0), RGBColor(20, 150, 80), LINE];

struct RatingPlot<'a> {
    run: RunPlot<'a>,
    rating: &'a Rating,
}

pub fn plot_rating(level: &Level, parameters: &Parameters, rating: &Rating, path: &Path) -> Result<()> {
    let samples = rating.line.iter().enumerate().map(|(tick, point)| Sample {
        seconds: tick as f32 * rating.tick_interval,
        origin: point.origin,
        speed: point.velocity.truncate().length(),
        teleported: point.teleported,
        boosted: false,
    });
    save(&RatingPlot { run: RunPlot { level, parameters, samples: samples.collect() }, rating }, path)
}

impl Plot for RatingPlot<'_> {
    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(&self, area: &DrawingArea<Backend, Shift>) -> DrawResult {
        area.fill(&WHITE)?;
        let (rating, samples) = (self.rating, &self.run.samples);
        let (left, right) = area.split_horizontally(860);
        let title = format!(
            "{}: difficulty {:.1}, estimated by simulated riders",
            self.run.level.map().name,
            rating.difficulty
        );
        let mut map = self.run.draw_from_above(&left, &title)?;
        map.draw_series(rating.hard_spots.iter().map(|spot| {
            let radius = (8.0 + 24.0 * spot.share.sqrt()) as i32;
            EmptyElement::at((spot.position.x, spot.position.y))
                + Circle::new((0, 0), radius, HARD.stroke_width(2))
                + Text::new(
                    format!("{:.0}% fall", spot.share * 100.0),
                    (-radius, -radius - 18),
                    (FONT, 17).into_font().color(&HARD),
                )
        }))?;

        let panels = right.split_evenly((2, 1));
        let seconds = || ("seconds along the line", range_of(samples.iter().map(|sample| sample.seconds)));
        let mut left_riding = chart(&panels[0], "Riders who have not fallen", seconds(), ("percent", -3.0..103.0))?;
        for (result, colour) in rating.skills.iter().zip(SKILL_COLOURS) {
            let points = result.survivors.iter().map(|&(tick, share)| (samples[tick].seconds, share * 100.0));
            left_riding
                .draw_series(strokes([(0.0, 100.0)].into_iter().chain(points), colour.stroke_width(2)))?
                .label(result.skill.name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(3)));
        }
        legend(&mut left_riding, SeriesLabelPosition::LowerLeft)?;

        let speeds = range_of(samples.iter().map(|sample| sample.speed).chain([0.0]));
        let mut speed =
            chart(&panels[1], "The line's speed, and the least for each gap", seconds(), ("units a second", speeds))?;
        speed
            .draw_series(strokes(samples.iter().map(|sample| (sample.seconds, sample.speed)), LINE.stroke_width(2)))?;
        speed
            .draw_series(rating.gaps.iter().map(|gap| Circle::new((gap.seconds, gap.least_speed), 5, HARD.filled())))?;
        Ok(area.present()?)
    }
}
