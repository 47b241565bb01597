//! One step of a drag in the map editor: from the new number to the sketch of the ramps and their arcs.

use super::{Target, report, timed};
use std::time::Duration;
use wishdir::Rules;
use wishdir::client::editor::map_editor::preview::sketch;
use wishdir::workbench::editing::{Document, Edit, Property, Standing};
use wishdir::workbench::flights::forecast;

const RAMPS: usize = 100;
const STEPS: u16 = 200;
const FRAME_SECONDS: f64 = 0.016;

/// Each ramp lies at the end of a flight from the last, so dragging the first moves them all.
fn winding_map() -> String {
    let ramp = |number: usize| {
        let turn = [30, 0, -20, 45][number % 4];
        format!("        Ramp(flight: 0.6, length: 2048, turn: {turn}, speed: 1400), // number {number}\n")
    };
    let first = "        Ramp(at: (0, 0, 0), length: 2048, height: 640, pitch: 2, speed: 1400),\n";
    format!("(\n    version: 1,\n    items: [\n{first}{}    ],\n)\n", (1..RAMPS).map(ramp).collect::<String>())
}

pub fn measure() {
    let mut document = Document::open(winding_map(), Standing::WholeMap).expect("the map is sound");
    let loaded = document.committed().clone();
    let parameters = Rules::default().movement;
    let mut drag_to = |length: f32| {
        document
            .preview(&Edit::Number { item: 0, property: Property::Field("length"), value: length })
            .expect("it fits");
        let shown = document.shown();
        let forecast = forecast(&shown.layout, &parameters, None);
        assert_eq!(forecast.flights.len(), 2 * RAMPS);
        sketch(shown, &loaded.layout, Some(0), Some(&forecast))
    };
    let mut times: Vec<Duration> = (1..=STEPS).map(|step| timed(|| drag_to(2048.0 + 16.0 * f32::from(step)))).collect();
    times.sort();
    let [median, slowest] = [times[times.len() / 2], times[times.len() - 1]].map(|time| time.as_secs_f64());
    let detail = format!("{:.2} ms; the median {:.2} ms", slowest * 1e3, median * 1e3);
    report(
        "the slowest step of a drag on 100 ramps, beside 16 ms",
        slowest / FRAME_SECONDS,
        "x",
        Target::AtMost(1.0),
        &detail,
    );
}
