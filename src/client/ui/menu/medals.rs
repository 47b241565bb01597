//! The row of a track's medals.

use crate::client::ui::theme::{CARD, DIM, medal_colour};
use crate::client::words::clock_text;
use crate::runs::{Medal, MedalTimes};
use bevy_egui::egui::{RichText, Sense, Stroke, Ui, vec2};

/// Each medal's time, with a full disc for those that `seconds` has won.
pub(super) fn medal_row(ui: &mut Ui, medals: MedalTimes, seconds: Option<f64>) {
    ui.horizontal(|ui| {
        for medal in Medal::ALL.into_iter().rev() {
            let target = medals.seconds(medal);
            let colour = medal_colour(medal);
            let is_won = seconds.is_some_and(|seconds| seconds <= target);
            let (disc, _) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover());
            ui.painter().circle(disc.center(), 7.0, if is_won { colour } else { CARD }, Stroke::new(1.5, colour));
            let text = RichText::new(format!("{} {}", medal.name(), clock_text(target))).size(15.0);
            ui.label(text.color(if is_won { colour } else { DIM }));
            ui.add_space(8.0);
        }
    });
}
