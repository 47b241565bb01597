//! The review's chart: both runs' speed, and under it the gap, along the course.

use crate::client::ui::theme::{ACCENT, BAD, CARD, CORNER, DARK, DIM, GOLD, RAISED, TEXT, bold, plain};
use crate::client::words::difference;
use crate::runs::{Comparison, CurvePoint};
use bevy_egui::egui::{self, Align2, Color32, Painter, Pos2, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

const HEIGHT: f32 = 186.0;
/// The room on the left for the scales' numbers.
const SCALE_WIDTH: f32 = 62.0;
/// The speed's scale ends at a multiple of this.
const SPEED_STEP: f32 = 500.0;
/// The gap's scale spans at least this many seconds, so that two runs which are alike look so.
const SMALLEST_GAP_SPAN: f32 = 0.1;

/// One of the two graphs: its place, and the distances and values that it spans.
struct Graph {
    rect: Rect,
    distances: Rangef,
    values: Rangef,
}

impl Graph {
    fn x(&self, distance: f32) -> f32 {
        egui::remap_clamp(distance, self.distances, self.rect.x_range())
    }

    fn y(&self, value: f32) -> f32 {
        egui::remap_clamp(value, self.values, self.rect.bottom()..=self.rect.top())
    }

    fn line(&self, painter: &Painter, curve: &[CurvePoint], value: impl Fn(&CurvePoint) -> f32, colour: Color32) {
        // Separate segments, because a joined line grows spikes where a teleport makes it turn straight back.
        for pair in curve.windows(2) {
            painter.line_segment(
                [&pair[0], &pair[1]].map(|point| pos2(self.x(point.distance), self.y(value(point)))),
                (1.8, colour),
            );
        }
    }

    fn rule(&self, painter: &Painter, value: f32, label: String) {
        painter.hline(self.rect.x_range(), self.y(value), Stroke::new(1.0, RAISED));
        painter.text(pos2(self.rect.left() - 6.0, self.y(value)), Align2::RIGHT_CENTER, label, plain(12.0), DIM);
    }
}

/// The number of one of the worst places, as the list and the chart both show it.
pub(super) fn rank_disc(painter: &Painter, centre: Pos2, rank: usize) {
    painter.circle_filled(centre, 9.0, BAD);
    painter.text(centre, Align2::CENTER_CENTER, rank, bold(13.0), DARK);
}

/// Gives the time on the player's clock of the place that was clicked.
pub(super) fn chart(ui: &mut Ui, comparison: &Comparison, their_title: &str) -> Option<f64> {
    let curve = &comparison.curve;
    let distances = Rangef::new(curve.first()?.distance, curve.last()?.distance.max(curve[0].distance + 1.0));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
    let plot = Rect::from_min_max(rect.min + vec2(SCALE_WIDTH, 28.0), rect.max - vec2(14.0, 12.0));
    let (upper, lower) = plot.split_top_bottom_at_fraction(0.6);
    let fastest = curve.iter().flat_map(|point| point.speeds).fold(1.0, f32::max);
    let (least, most) = curve
        .iter()
        .fold((0.0_f32, 0.0_f32), |(least, most), point| (least.min(point.gap() as f32), most.max(point.gap() as f32)));
    let speed = Graph {
        rect: upper.with_max_y(upper.bottom() - 16.0),
        distances,
        values: Rangef::new(0.0, (fastest / SPEED_STEP).ceil() * SPEED_STEP),
    };
    let gap = Graph { rect: lower, distances, values: Rangef::new(least, most.max(least + SMALLEST_GAP_SPAN)) };

    let painter = ui.painter();
    painter.rect_filled(rect, CORNER, CARD);
    for (rank, section) in comparison.worst().into_iter().enumerate() {
        let band = Rect::from_x_y_ranges(speed.x(section.distance[0])..=speed.x(section.distance[1]), plot.y_range())
            .expand2(vec2(1.0, 0.0));
        painter.add(Shape::rect_filled(band, 0, BAD.gamma_multiply(0.14)));
        rank_disc(painter, pos2(band.center().x.max(plot.left() + 9.0), upper.bottom() - 8.0), rank + 1);
    }
    speed.rule(painter, 0.0, "0".into());
    speed.rule(painter, speed.values.max, format!("{} u/s", speed.values.max));
    [gap.values.min, gap.values.max]
        .into_iter()
        .for_each(|end| gap.rule(painter, end, format!("{} s", difference(end.into(), 2))));
    painter.hline(plot.x_range(), gap.y(0.0), Stroke::new(1.0, DIM));
    speed.line(painter, curve, |point| point.speeds[1], DIM);
    speed.line(painter, curve, |point| point.speeds[0], ACCENT);
    gap.line(painter, curve, |point| point.gap() as f32, GOLD);

    let pointed =
        response.hover_pos().and_then(|pointer| curve.iter().find(|point| speed.x(point.distance) >= pointer.x));
    legend(painter, rect, comparison, their_title, pointed);
    let point = pointed?;
    painter.vline(speed.x(point.distance), plot.y_range(), Stroke::new(1.0, TEXT));
    response.clicked().then_some(point.seconds[0])
}

/// Names the lines, with their values at the place under the pointer.
fn legend(painter: &Painter, chart: Rect, comparison: &Comparison, their_title: &str, pointed: Option<&CurvePoint>) {
    let value = |of: fn(&CurvePoint) -> String| pointed.map(|point| format!(" {}", of(point))).unwrap_or_default();
    let entries = [
        (format!("Your speed{}", value(|point| format!("{:.0}", point.speeds[0]))), ACCENT),
        (format!("{their_title}{}", value(|point| format!("{:.0}", point.speeds[1]))), DIM),
        (format!("Gap{}", value(|point| difference(point.gap(), 2))), GOLD),
    ];
    let mut corner = chart.min + vec2(SCALE_WIDTH, 7.0);
    for (text, colour) in entries {
        corner.x = painter.text(corner, Align2::LEFT_TOP, text, bold(13.0), colour).right() + 18.0;
    }
    let section =
        pointed.and_then(|point| comparison.sections.iter().find(|section| point.distance <= section.distance[1]));
    let hint = section.map_or("Along the course. Click to watch a place", |section| &section.name);
    painter.text(chart.right_top() + vec2(-14.0, 7.0), Align2::RIGHT_TOP, hint, plain(13.0), DIM);
}
