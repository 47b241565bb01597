//! The page of the player's points, and the one that ends school.

use super::maps::guide;
use super::page_area::PageArea;
use crate::client::maps::progress::Progress;
use crate::client::play::session::Session;
use crate::client::shell::commands::Shell;
use crate::client::ui::theme::{ACCENT, DIM, GOLD, TEXT, bold, medal_colour, plain};
use crate::client::ui::widgets::{card, cell, note, primary, row, scrolled, section, small};
use crate::client::words::{ago, clock_text};
use crate::runs::counted;
use crate::settings::Action;
use crate::store::{FinishedMap, Profile};
use bevy::prelude::{Res, Result};
use bevy_egui::egui::{ProgressBar, RichText, Ui};

const RECENT_BESTS: usize = 12;

pub(super) fn draw(mut page: PageArea, mut shell: Shell, progress: Res<Progress>) -> Result {
    page.show("Profile", |ui, _| {
        let profile = &progress.profile;
        scrolled(ui, |ui| {
            card(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(RichText::new(format!("{} points", profile.points())).font(bold(34.0)).color(GOLD));
                    ui.weak(format!("from {}", counted(profile.maps.len(), "map")));
                });
                note(
                    ui,
                    "A finish gives 10 points for each tier of its map. Bronze makes that 15, silver 20 and gold 30.",
                );
                guide::next_and_today(ui, &progress, &mut shell);
            });
            section(ui, "By tier");
            card(ui, |ui| tiers(ui, profile));
            if !profile.maps.is_empty() {
                section(ui, "Recent bests");
                card(ui, |ui| profile.maps.iter().take(RECENT_BESTS).for_each(|map| best_row(ui, map, &mut shell)));
            }
        });
    })
}

fn tiers(ui: &mut Ui, profile: &Profile) {
    for (tier, progress) in profile.by_tier() {
        row(ui, format!("Tier {tier}"), |ui| {
            cell(ui, 90.0, format!("{} points", progress.points), plain(15.0), TEXT);
            cell(ui, 110.0, format!("{} finished", progress.finished), plain(15.0), DIM);
            if progress.on_the_ladder > 0 {
                let ladder = format!("{} of {} on the ladder", progress.finished_on_the_ladder, progress.on_the_ladder);
                cell(ui, 160.0, ladder, plain(15.0), DIM);
                let share = progress.finished_on_the_ladder as f32 / progress.on_the_ladder as f32;
                ui.add(ProgressBar::new(share).desired_width(180.0).desired_height(8.0).fill(if share > 0.0 {
                    ACCENT
                } else {
                    DIM
                }));
            }
        });
    }
}

fn best_row(ui: &mut Ui, map: &FinishedMap, shell: &mut Shell) {
    row(ui, &map.name, |ui| {
        if small(ui, "Play").clicked() {
            shell.order(Action::Map(map.name.clone()));
        }
        cell(ui, 120.0, ago(map.finished_at), plain(14.0), DIM);
        cell(ui, 90.0, clock_text(map.seconds), bold(16.0), TEXT);
        if let Some(medal) = map.medal {
            cell(ui, 60.0, medal.name(), bold(15.0), medal_colour(medal));
        }
    });
}

pub(super) fn draw_graduation(
    mut page: PageArea,
    mut shell: Shell,
    progress: Res<Progress>,
    session: Res<Session>,
) -> Result {
    page.show("You can surf", |ui, _| {
        card(ui, |ui| {
            ui.label("Well done. You have held a ramp on both sides, changed ramps, followed a curve, steered in the air and landed.");
            note(ui, "Every surf map is made of those. The ladder's twelve courses take them further, and each has three medals.");
            ui.horizontal(|ui| {
                if primary(ui, &format!("Play {}", progress.next_map(Some(&session)))).clicked() {
                    shell.order(Action::NextMap);
                }
                if ui.button("Ride the lessons again").clicked() {
                    shell.order(Action::Restart);
                }
            });
        });
    })
}
