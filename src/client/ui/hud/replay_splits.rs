//! The splits of the replay being watched, with the last one passed lit.

use crate::client::ui::paint::{Canvas, MARGIN};
use crate::client::ui::split_list::in_order_reached;
use crate::client::ui::theme::{ACCENT, DIM, TEXT, bold, plain};
use crate::client::words::clock_text;
use crate::runs::Splits;
use bevy_egui::egui::{Align2, Rect, pos2, vec2};

const ROW_HEIGHT: f32 = 20.0;
/// A run with more splits shows only those around the present moment.
const MOST_ROWS: usize = 12;

pub(super) fn draw(canvas: &Canvas, splits: &Splits, now: f64) {
    let rows = in_order_reached(&splits.stages, &splits.checkpoints);
    if rows.is_empty() {
        return;
    }
    let passed_count = rows.partition_point(|row| row.split.seconds <= now);
    let shown_count = rows.len().min(MOST_ROWS);
    let first = passed_count.saturating_sub(MOST_ROWS / 2).min(rows.len() - shown_count);
    let panel = Rect::from_min_size(pos2(MARGIN, 164.0), vec2(264.0, shown_count as f32 * ROW_HEIGHT + 16.0));
    canvas.panel(panel);
    for (index, row) in rows.iter().enumerate().skip(first).take(shown_count) {
        let colour = if index + 1 == passed_count {
            ACCENT
        } else if index < passed_count {
            TEXT
        } else {
            DIM
        };
        let at = |x| panel.min + vec2(x, 8.0 + (index - first) as f32 * ROW_HEIGHT);
        canvas.text(at(12.0), Align2::LEFT_TOP, row.name(), plain(14.0), colour);
        canvas.text(at(178.0), Align2::RIGHT_TOP, clock_text(row.split.seconds), bold(14.0), colour);
        canvas.text(at(252.0), Align2::RIGHT_TOP, format!("{:.0} u/s", row.split.speed), plain(14.0), colour);
    }
}
