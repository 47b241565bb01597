//! The page after a run: the places where it lost the most time, and its speed and gap along the course.

use super::medals::medal_row;
use super::page_area::PageArea;
use super::review_chart::{chart, rank_disc};
use crate::client::play::records::{Records, YOUR_BEST};
use crate::client::play::session::Session;
use crate::client::play::targets::Targets;
use crate::client::replay::bot::Bot;
use crate::client::replay::ghost::{RacedGhost, RunSource};
use crate::client::replay::ghost_run::GhostRun;
use crate::client::replay::review::{Against, CompareRuns, Review, Reviewed, lead_up_to};
use crate::client::replay::viewer::Viewer;
use crate::client::shell::commands::Shell;
use crate::client::shell::config::Config;
use crate::client::ui::theme::{GOOD, bold, gap_colour};
use crate::client::ui::widgets::{card, folded, note, primary, row, scrolled, small};
use crate::client::words::{clock_text, course_name, difference, in_a_sentence};
use crate::runs::{Comparison, Section};
use crate::settings::Action;
use bevy::prelude::{Commands, Res, ResMut, Result};
use bevy_egui::egui::{self, RichText, Ui};
use std::sync::Arc;

/// What the player clicked.
enum Choice {
    Order(Action),
    Watch(Arc<GhostRun>, f64),
    CompareWith(RunSource),
}

pub(super) fn draw(
    (mut page, mut shell): (PageArea, Shell),
    mut review: ResMut<Review>,
    (session, records, targets): (Res<Session>, Res<Records>, Res<Targets>),
    (bot, raced): (Res<Bot>, Res<RacedGhost>),
    mut commands: Commands,
) -> Result {
    page.show("Where the time went", |ui, screen| {
        let Some(Reviewed { mine, against }) = &review.reviewed else {
            return note(
                ui,
                if review.is_working() {
                    "Comparing…"
                } else {
                    "Once a run has ended, this page says where it lost time."
                },
            );
        };
        let (mine, mut chosen, is_ghost_chosen) = (mine.run.clone(), None, raced.is_chosen());
        let course = mine.ghost.course;
        let [bots, raced] = [&bot.run, &raced.run].map(|run| run.clone().filter(|run| run.ghost.course == course));
        let chosen_ghost = raced.filter(|_| is_ghost_chosen);
        scrolled(ui, |ui| {
            card(ui, |ui| {
                headline(ui, &mine, against.as_ref(), &shell.config, &mut chosen);
                if let Some(basis) = targets.medal_basis.filter(|_| bots.is_some()) {
                    medal_row(ui, basis, mine.ghost.seconds);
                }
            });
            match against {
                Some((theirs, Ok(comparison))) => places(ui, comparison, [&mine, theirs], &mut chosen),
                Some((_, Err(error))) => note(ui, format!("The runs cannot be compared: {error}")),
                None => note(ui, "There was no ghost to race. Choose a run below to see where this one loses time."),
            }
            ui.horizontal(|ui| {
                ui.weak("Compare with");
                let best = records.best(&session, course).filter(|best| Some(best.seconds) != mine.ghost.seconds);
                if best.is_some() && ui.button(YOUR_BEST).clicked() {
                    chosen = RunSource::of_best(course, &session, &records).map(Choice::CompareWith);
                }
                match (bots, bot.progress()) {
                    (_, Some(share)) => drop(ui.weak(format!("The bot is searching: {:.0}%", share * 100.0))),
                    (Some(run), None) if ui.button(&run.title).clicked() => {
                        chosen = Some(Choice::CompareWith(RunSource::Loaded(run)))
                    }
                    (None, None) if course.stage.is_none() && ui.button("Ask the bot for a run").clicked() => {
                        chosen = Some(Choice::Order(Action::RaceBot));
                    }
                    _ => {}
                }
                match chosen_ghost {
                    Some(run) if ui.button(&run.title).clicked() => {
                        chosen = Some(Choice::CompareWith(RunSource::Loaded(run)))
                    }
                    Some(_) => {}
                    None => note(ui, "`race FILE` in the console adds any replay of this map."),
                }
            });
        });
        match chosen {
            Some(Choice::Order(action)) => shell.order(action),
            Some(Choice::Watch(run, seconds)) => {
                screen.resume();
                Viewer::from_review(run.clone(), lead_up_to(&run, seconds)).open(screen, &mut commands);
            }
            Some(Choice::CompareWith(theirs)) => {
                commands.trigger(CompareRuns { mine: RunSource::Loaded(mine), theirs: Some(theirs) });
            }
            None => {}
        }
    })
}

fn headline(
    ui: &mut Ui,
    mine: &Arc<GhostRun>,
    against: Option<&Against>,
    config: &Config,
    chosen: &mut Option<Choice>,
) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(clock_text(mine.ghost.seconds.unwrap_or(mine.ghost.span().1))).font(bold(34.0)));
        let mut words = course_name(mine.ghost.course) + if mine.ghost.seconds.is_none() { ", unfinished" } else { "" };
        if let Some((theirs, Ok(comparison))) = against {
            ui.label(
                RichText::new(difference(comparison.gap(), 3)).font(bold(24.0)).color(gap_colour(comparison.gap())),
            );
            words += &format!(", against {}", in_a_sentence(&theirs.title));
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let again = config.key_for("sm_restart").map_or("Go again".into(), |key| format!("Go again ({key})"));
            if primary(ui, &again).clicked() {
                *chosen = Some(Choice::Order(Action::Restart));
            }
            if ui.button("Watch").clicked() {
                *chosen = Some(Choice::Watch(mine.clone(), 0.0));
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(words).weak()).truncate())
            });
        });
    });
}

fn places(ui: &mut Ui, comparison: &Comparison, runs: [&Arc<GhostRun>; 2], chosen: &mut Option<Choice>) {
    let worst = comparison.worst();
    if worst.is_empty() {
        card(ui, |ui| ui.colored_label(GOOD, "No place lost any time."));
    }
    for (rank, section) in worst.into_iter().enumerate() {
        card(ui, |ui| place(ui, section, Some(rank + 1), runs, chosen));
    }
    if let Some(seconds) = chart(ui, comparison, &runs[1].title) {
        *chosen = Some(Choice::Watch(runs[0].clone(), seconds));
    }
    folded(ui, "Every ramp and flight", |ui| {
        comparison.sections.iter().for_each(|section| card(ui, |ui| place(ui, section, None, runs, chosen)));
    });
}

fn place(
    ui: &mut Ui,
    section: &Section,
    rank: Option<usize>,
    [mine, theirs]: [&Arc<GhostRun>; 2],
    chosen: &mut Option<Choice>,
) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        if let Some(rank) = rank {
            let (disc, _) = ui.allocate_exact_size(egui::Vec2::splat(20.0), egui::Sense::hover());
            rank_disc(ui.painter(), disc.center(), rank);
        }
        ui.label(RichText::new(difference(section.lost, 2)).font(bold(20.0)).color(gap_colour(section.lost)));
        ui.label(RichText::new(section.cause.title()).font(bold(17.0)));
        row(ui, RichText::new(&section.name).weak(), |ui| {
            if small(ui, "Practise").clicked() {
                *chosen = Some(Choice::Order(Action::PractisePlace { seconds: section.mine[0] }));
            }
            if small(ui, "Watch theirs").clicked() {
                *chosen = Some(Choice::Watch(theirs.clone(), section.theirs[0]));
            }
            if small(ui, "Watch").clicked() {
                *chosen = Some(Choice::Watch(mine.clone(), section.mine[0]));
            }
        });
    });
    note(ui, section.cause.sentence());
}
