//! What to play next, above the list of maps.

use crate::client::maps::progress::Progress;
use crate::client::shell::commands::Shell;
use crate::client::ui::widgets::{card, primary, small};
use crate::settings::Action;
use crate::workbench::generate::{CourseName, TIERS};
use bevy_egui::egui::Ui;
use std::time::SystemTime;

/// The community's usual first maps, without their `surf_`.
const FIRST_MAPS: [&str; 5] = ["beginner", "utopia_njv", "kitsune", "mesa", "rookie"];

/// A click on a well-known map searches for it, by putting its name in `words`.
pub(super) fn draw(ui: &mut Ui, progress: &Progress, shell: &mut Shell, words: &mut String) {
    card(ui, |ui| {
        next_and_today(ui, progress, shell);
        ui.horizontal_wrapped(|ui| {
            ui.weak("Well-known first maps");
            for name in FIRST_MAPS {
                if small(ui, name).clicked() {
                    *words = format!("surf_{name}");
                }
            }
        });
    });
}

pub fn next_and_today(ui: &mut Ui, progress: &Progress, shell: &mut Shell) {
    ui.horizontal_wrapped(|ui| {
        if let Some(name) = progress.profile.next_map(None)
            && primary(ui, &format!("Next: {name}")).clicked()
        {
            shell.order(Action::Map(name.to_owned()));
        }
        let today = CourseName::of_the_day(SystemTime::now());
        let hint = format!("{today}, the same for everyone");
        if ui.button(format!("Today's course: tier {}", today.tier)).on_hover_text(hint).clicked() {
            shell.order(Action::TodaysCourse);
        }
        ui.menu_button("A new course", |ui| {
            for tier in 1..=TIERS {
                if ui.button(format!("Tier {tier}")).clicked() {
                    shell.order(Action::AnotherCourse(Some(tier)));
                }
            }
        });
    });
}
