//! The splits of the replay being watched, with the last one passed lit.

use crate::client::ui::paint::{Canvas, MARGIN};
use crate::client::ui::theme::{ACCENT, DIM, TEXT, bold, plain};
use crate::client::words::clock_text;
use crate::runs::Splits;
use bevy_egui::egui::{Align2, Rect, pos2, vec2};

const ROW: f32 = 20.0;
/// A run with more shows those around the present one.
const MOST_ROWS: usize = 12;

pub(super) fn draw(canvas: &Canvas, splits: &Splits, now: f64) {
    let stages = splits.stages.iter().map(|split| ("Stage", split));
    let mut rows: Vec<_> = stages.chain(splits.checkpoints.iter().map(|split| ("Checkpoint", split))).collect();
    rows.sort_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
    let passed = rows.partition_point(|(_, split)| split.seconds <= now);
    let first = passed.saturating_sub(MOST_ROWS / 2).min(rows.len().saturating_sub(MOST_ROWS));
    let count = rows.len().min(MOST_ROWS);
    if count == 0 {
        return;
    }
    let panel = Rect::from_min_size(pos2(MARGIN, 164.0), vec2(264.0, count as f32 * ROW + 16.0));
    canvas.panel(panel);
    for (index, (kind, split)) in rows.iter().enumerate().skip(first).take(count) {
        let colour = if index + 1 == passed {
            ACCENT
        } else if index < passed {
            TEXT
        } else {
            DIM
        };
        let at = |x| panel.min + vec2(x, 8.0 + (index - first) as f32 * ROW);
        canvas.text(at(12.0), Align2::LEFT_TOP, format!("{kind} {}", split.number), plain(14.0), colour);
        canvas.text(at(178.0), Align2::RIGHT_TOP, clock_text(split.seconds), bold(14.0), colour);
        canvas.text(at(252.0), Align2::RIGHT_TOP, format!("{:.0} u/s", split.speed), plain(14.0), colour);
    }
}
