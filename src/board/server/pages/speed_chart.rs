//! A run's speed along the course, as SVG. It stretches to any width, so its words are HTML beside it.

use crate::runs::CurvePoint;
use maud::{Markup, html};

/// The drawing's own units, both across and up.
const SIZE: f32 = 1000.0;
const SPEED_STEP: f32 = 500.0;

pub fn draw(curve: &[CurvePoint], has_the_record: bool) -> Markup {
    let length = curve.last().map_or(0.0, |point| point.distance).max(1.0);
    let fastest = curve.iter().flat_map(|point| point.speeds).fold(1.0, f32::max);
    let top = (fastest / SPEED_STEP).ceil() * SPEED_STEP;
    let line = |run: usize| -> String {
        let place = |point: &CurvePoint| {
            format!("{:.0},{:.0} ", SIZE * point.distance / length, SIZE * (1.0 - point.speeds[run] / top))
        };
        curve.iter().map(place).collect()
    };
    html! {
        figure.chart {
            div.scale { span { (top) " u/s" } span { (top / 2.0) } span { "0" } }
            svg viewBox={ "0 0 " (SIZE) " " (SIZE) } preserveAspectRatio="none" role="img" aria-label="Speed from the start to the finish" {
                line.grid x2=(SIZE) y1=(SIZE / 2.0) y2=(SIZE / 2.0) {}
                @if has_the_record { polyline.record points=(line(1)) {} }
                polyline.own points=(line(0)) {}
            }
            figcaption {
                span { "Start" }
                span { b.own { "— this run" } @if has_the_record { " " b.record { "- - the record" } } }
                span { "Finish" }
            }
        }
    }
}
