//! The page after a run: the places where it lost the most time, and its speed and gap along the course.

use super::medals::medal_row;
use super::page_area::PageArea;
use super::review_chart::{chart, rank_disc};
use super::rivals::{bot_run, chosen_ghost};
use crate::client::maps::progress::Progress;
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
use crate::client::ui::phrases::bot_is_searching;
use crate::client::ui::theme::{GOOD, bold, gap_colour};
use crate::client::ui::widgets::{card, folded, note, primary, row, scrolled, small};
use crate::client::words::{clock_text, difference, in_a_sentence};
use crate::runs::{Comparison, Section};
use crate::settings::Action;
use bevy::prelude::{Commands, Res, Result};
use bevy_egui::egui::{self, RichText, Ui};
use std::sync::Arc;

/// What the player clicked.
enum Choice {
    Order(Action),
    /// A run, and the time on its clock of the place to see.
    Watch(Arc<GhostRun>, f64),
    CompareWith(RunSource),
}

pub(super) fn draw(
    mut page: PageArea,
    mut shell: Shell,
    review: Res<Review>,
    session: Res<Session>,
    records: Res<Records>,
    targets: Res<Targets>,
    bot: Res<Bot>,
    raced: Res<RacedGhost>,
    progress: Res<Progress>,
    mut commands: Commands,
) -> Result {
    page.show("Where the time went", |ui, screen| {
        let Some(Reviewed { mine, against }) = &review.reviewed else {
            if review.is_working() {
                note(ui, "Comparing…");
            } else {
                note(ui, "Once a run has ended, this page says where it lost time.");
            }
            return;
        };
        let mine = &mine.run;
        let mut chosen = None;
        scrolled(ui, |ui| {
            card(ui, |ui| {
                headline(ui, mine, against.as_ref(), &shell.config, &mut chosen);
                // The medals are for the course that the bot ran.
                if let Some(medals) = targets.medals
                    && bot_run(&bot, mine.ghost.course).is_some()
                {
                    medal_row(ui, medals, mine.ghost.seconds);
                }
                if mine.ghost.seconds.is_some() {
                    onward_buttons(ui, &progress, &session, &mut chosen);
                }
            });
            match against {
                Some(Against { theirs, comparison: Ok(comparison) }) => {
                    losses(ui, comparison, mine, theirs, &mut chosen)
                }
                Some(Against { comparison: Err(error), .. }) => {
                    note(ui, format!("The runs cannot be compared: {error}"))
                }
                None => note(ui, "There was no ghost to race. Choose a run below to see where this one loses time."),
            }
            ui.horizontal(|ui| {
                ui.weak("Compare with");
                offer_best(ui, mine, &session, &records, &mut chosen);
                offer_bot(ui, mine, &bot, &mut chosen);
                offer_ghost(ui, mine, &raced, &mut chosen);
            });
        });
        match chosen {
            Some(Choice::Order(action)) => shell.order(action),
            Some(Choice::Watch(run, seconds)) => {
                screen.resume();
                let start = lead_up_to(&run, seconds);
                Viewer::from_review(run, start).open(screen, &mut commands);
            }
            Some(Choice::CompareWith(theirs)) => {
                commands.trigger(CompareRuns { mine: RunSource::Loaded(mine.clone()), theirs: Some(theirs) });
            }
            None => {}
        }
    })
}

fn onward_buttons(ui: &mut Ui, progress: &Progress, session: &Session, chosen: &mut Option<Choice>) {
    ui.horizontal(|ui| {
        if ui.button(format!("Next map: {}", progress.next_map(Some(session)))).clicked() {
            *chosen = Some(Choice::Order(Action::NextMap));
        }
        if ui.button("Another like this").on_hover_text("A new generated course of this map's tier").clicked() {
            *chosen = Some(Choice::Order(Action::AnotherCourse(None)));
        }
    });
}

/// A button for the player's best, unless that is the run under review.
fn offer_best(ui: &mut Ui, mine: &GhostRun, session: &Session, records: &Records, chosen: &mut Option<Choice>) {
    let course = mine.ghost.course;
    let Some(best) = records.best(session, course) else { return };
    if Some(best.seconds) != mine.ghost.seconds && ui.button(YOUR_BEST).clicked() {
        *chosen = RunSource::of_best(course, session, records).map(Choice::CompareWith);
    }
}

fn offer_bot(ui: &mut Ui, mine: &GhostRun, bot: &Bot, chosen: &mut Option<Choice>) {
    let course = mine.ghost.course;
    if let Some(share) = bot.progress() {
        ui.weak(bot_is_searching(share));
    } else if let Some(run) = bot_run(bot, course) {
        offer_run(ui, run, chosen);
    } else if course.stage.is_none() && ui.button("Ask the bot for a run").clicked() {
        *chosen = Some(Choice::Order(Action::RaceBot));
    }
}

fn offer_ghost(ui: &mut Ui, mine: &GhostRun, raced: &RacedGhost, chosen: &mut Option<Choice>) {
    match chosen_ghost(raced, mine.ghost.course) {
        Some(run) => offer_run(ui, run, chosen),
        None => note(ui, "`race FILE` in the console adds any replay of this map."),
    }
}

fn offer_run(ui: &mut Ui, run: Arc<GhostRun>, chosen: &mut Option<Choice>) {
    if ui.button(&run.title).clicked() {
        *chosen = Some(Choice::CompareWith(RunSource::Loaded(run)));
    }
}

/// The run's time, its gap to the other run, and the buttons to watch it or go again.
fn headline(
    ui: &mut Ui,
    mine: &Arc<GhostRun>,
    against: Option<&Against>,
    config: &Config,
    chosen: &mut Option<Choice>,
) {
    let (_, last_second) = mine.ghost.span();
    let seconds = mine.ghost.seconds.unwrap_or(last_second);
    let mut description = mine.ghost.course.title();
    if mine.ghost.seconds.is_none() {
        description += ", unfinished";
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new(clock_text(seconds)).font(bold(34.0)));
        if let Some(Against { theirs, comparison: Ok(comparison) }) = against {
            let gap = comparison.gap();
            ui.label(RichText::new(difference(gap, 3)).font(bold(24.0)).color(gap_colour(gap)));
            description += &format!(", against {}", in_a_sentence(&theirs.title));
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let again = config.key_for("sm_restart").map_or("Go again".into(), |key| format!("Go again ({key})"));
            if primary(ui, &again).clicked() {
                *chosen = Some(Choice::Order(Action::Restart));
            }
            if ui.button("Watch").clicked() {
                *chosen = Some(Choice::Watch(mine.clone(), 0.0));
            }
            // The description goes last, to be cut to the width that is left.
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(description).weak()).truncate())
            });
        });
    });
}

/// The worst sections, the chart, and a folded list of every section.
fn losses(
    ui: &mut Ui,
    comparison: &Comparison,
    mine: &Arc<GhostRun>,
    theirs: &Arc<GhostRun>,
    chosen: &mut Option<Choice>,
) {
    let worst = comparison.worst();
    if worst.is_empty() {
        card(ui, |ui| ui.colored_label(GOOD, "No place lost any time."));
    }
    for (index, section) in worst.into_iter().enumerate() {
        card(ui, |ui| section_row(ui, section, Some(index + 1), mine, theirs, chosen));
    }
    if let Some(seconds) = chart(ui, comparison, &theirs.title) {
        *chosen = Some(Choice::Watch(mine.clone(), seconds));
    }
    folded(ui, "Every ramp and flight", |ui| {
        for section in &comparison.sections {
            card(ui, |ui| section_row(ui, section, None, mine, theirs, chosen));
        }
    });
}

fn section_row(
    ui: &mut Ui,
    section: &Section,
    rank: Option<usize>,
    mine: &Arc<GhostRun>,
    theirs: &Arc<GhostRun>,
    chosen: &mut Option<Choice>,
) {
    let [my_start, _] = section.mine;
    let [their_start, _] = section.theirs;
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
                *chosen = Some(Choice::Order(Action::PractisePlace { seconds: my_start }));
            }
            if small(ui, "Watch theirs").clicked() {
                *chosen = Some(Choice::Watch(theirs.clone(), their_start));
            }
            if small(ui, "Watch").clicked() {
                *chosen = Some(Choice::Watch(mine.clone(), my_start));
            }
        });
    });
    let remedy = if section.lost > 0.0 { section.cause.remedy() } else { "" };
    note(ui, format!("{} {remedy}", section.cause.sentence()));
}
