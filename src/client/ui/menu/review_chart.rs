//! The review's chart: both runs' speed, and under it the gap, along the course.

use crate::client::ui::theme::{ACCENT, BAD, CARD, CORNER, DARK, DIM, GOLD, RAISED, TEXT, bold, plain};
use crate::client::words::difference;
use crate::runs::{Comparison, CurvePoint};
use bevy_egui::egui::{self, Align2, Color32, Painter, Pos2, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

const HEIGHT: f32 = 186.0;
/// The space on the left for the scales' numbers.
const SCALE_WIDTH: f32 = 62.0;
/// The speed's scale ends at a multiple of this.
const SPEED_STEP: f32 = 500.0;
/// The gap's scale spans at least this many seconds, so that two runs which are alike look so.
const SMALLEST_GAP_SPAN: f32 = 0.1;
/// The share of the height that the speed's graph takes.
const SPEED_GRAPH_SHARE: f32 = 0.6;
const DISC_RADIUS: f32 = 9.0;
/// The index of each run in a [`CurvePoint`]'s pairs.
const MINE: usize = 0;
const THEIRS: usize = 1;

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
        let on_screen = |point: &CurvePoint| pos2(self.x(point.distance), self.y(value(point)));
        // Separate segments, because a joined line grows spikes where a teleport makes it turn straight back.
        for pair in curve.windows(2) {
            painter.line_segment([on_screen(&pair[0]), on_screen(&pair[1])], (1.8, colour));
        }
    }

    fn grid_line(&self, painter: &Painter, value: f32, label: String) {
        painter.hline(self.rect.x_range(), self.y(value), Stroke::new(1.0, RAISED));
        painter.text(pos2(self.rect.left() - 6.0, self.y(value)), Align2::RIGHT_CENTER, label, plain(12.0), DIM);
    }
}

/// The number of one of the worst places, as the list and the chart both show it.
pub(super) fn rank_disc(painter: &Painter, centre: Pos2, rank: usize) {
    painter.circle_filled(centre, DISC_RADIUS, BAD);
    painter.text(centre, Align2::CENTER_CENTER, rank, bold(13.0), DARK);
}

/// Gives the time on the player's clock of the place that was clicked.
pub(super) fn chart(ui: &mut Ui, comparison: &Comparison, their_title: &str) -> Option<f64> {
    let curve = &comparison.curve;
    let start = curve.first()?.distance;
    let end = curve.last()?.distance;
    let distances = Rangef::new(start, end.max(start + 1.0));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
    let plot = Rect::from_min_max(rect.min + vec2(SCALE_WIDTH, 28.0), rect.max - vec2(14.0, 12.0));
    let (upper, lower) = plot.split_top_bottom_at_fraction(SPEED_GRAPH_SHARE);
    // The strip between the two graphs holds the numbers of the worst places.
    let speed = Graph { rect: upper.with_max_y(upper.bottom() - 16.0), distances, values: speed_range(curve) };
    let gap = Graph { rect: lower, distances, values: gap_range(curve) };

    let painter = ui.painter();
    painter.rect_filled(rect, CORNER, CARD);
    for (index, section) in comparison.worst().into_iter().enumerate() {
        let [left, right] = section.distance.map(|distance| speed.x(distance));
        let band = Rect::from_x_y_ranges(left..=right, plot.y_range()).expand2(vec2(1.0, 0.0));
        painter.add(Shape::rect_filled(band, 0, BAD.gamma_multiply(0.14)));
        let disc_x = band.center().x.max(plot.left() + DISC_RADIUS);
        rank_disc(painter, pos2(disc_x, upper.bottom() - 8.0), index + 1);
    }
    speed.grid_line(painter, 0.0, "0".into());
    speed.grid_line(painter, speed.values.max, format!("{} u/s", speed.values.max));
    for seconds in [gap.values.min, gap.values.max] {
        gap.grid_line(painter, seconds, format!("{} s", difference(seconds.into(), 2)));
    }
    painter.hline(plot.x_range(), gap.y(0.0), Stroke::new(1.0, DIM));
    speed.line(painter, curve, |point| point.speeds[THEIRS], DIM);
    speed.line(painter, curve, |point| point.speeds[MINE], ACCENT);
    gap.line(painter, curve, |point| point.gap() as f32, GOLD);

    let hovered =
        response.hover_pos().and_then(|pointer| curve.iter().find(|point| speed.x(point.distance) >= pointer.x));
    legend(painter, rect, comparison, their_title, hovered);
    let point = hovered?;
    painter.vline(speed.x(point.distance), plot.y_range(), Stroke::new(1.0, TEXT));
    if response.clicked() { Some(point.seconds[MINE]) } else { None }
}

fn speed_range(curve: &[CurvePoint]) -> Rangef {
    let fastest = curve.iter().flat_map(|point| point.speeds).fold(1.0, f32::max);
    Rangef::new(0.0, (fastest / SPEED_STEP).ceil() * SPEED_STEP)
}

/// It always includes a gap of zero.
fn gap_range(curve: &[CurvePoint]) -> Rangef {
    let mut least = 0.0_f32;
    let mut most = 0.0_f32;
    for point in curve {
        let gap = point.gap() as f32;
        least = least.min(gap);
        most = most.max(gap);
    }
    Rangef::new(least, most.max(least + SMALLEST_GAP_SPAN))
}

/// Names the lines, with their values at the place under the pointer.
fn legend(painter: &Painter, chart: Rect, comparison: &Comparison, their_title: &str, hovered: Option<&CurvePoint>) {
    let mut my_speed = "Your speed".to_owned();
    let mut their_speed = their_title.to_owned();
    let mut gap = "Gap".to_owned();
    let mut hint = "Along the course. Click to watch a place";
    if let Some(point) = hovered {
        my_speed += &format!(" {:.0}", point.speeds[MINE]);
        their_speed += &format!(" {:.0}", point.speeds[THEIRS]);
        gap += &format!(" {}", difference(point.gap(), 2));
        for section in &comparison.sections {
            let [_, end] = section.distance;
            if point.distance <= end {
                hint = section.name.as_str();
                break;
            }
        }
    }
    let mut corner = chart.min + vec2(SCALE_WIDTH, 7.0);
    for (text, colour) in [(my_speed, ACCENT), (their_speed, DIM), (gap, GOLD)] {
        let drawn = painter.text(corner, Align2::LEFT_TOP, text, bold(13.0), colour);
        corner.x = drawn.right() + 18.0;
    }
    painter.text(chart.right_top() + vec2(-14.0, 7.0), Align2::RIGHT_TOP, hint, plain(13.0), DIM);
}
