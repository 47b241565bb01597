//! The page of the map checker's findings.

use super::page_area::PageArea;
use crate::client::editor::findings::Findings;
use crate::client::play::session::Session;
use crate::client::shell::commands::Shell;
use crate::client::ui::theme::{BAD, GOLD, GOOD, bold};
use crate::client::ui::widgets::{card, note, primary, row, scrolled};
use crate::settings::Action;
use crate::workbench::{Finding, Severity, format_place};
use bevy::prelude::{Commands, Res, ResMut, Result};
use bevy_egui::egui::{self, RichText, Ui};

/// Any further findings are reached with `check_next`.
const MOST_LISTED: usize = 200;
const INTRODUCTION: &str = "Sends riders along every ramp, and looks for seams, broken brushes, bad spawns and falls \
    that nothing catches. Once checked, a map is checked again each time you save it.";

pub(super) fn draw(
    mut page: PageArea,
    mut shell: Shell,
    mut findings: ResMut<Findings>,
    session: Res<Session>,
    mut commands: Commands,
) -> Result {
    page.show("Map check", |ui, screen| {
        note(ui, INTRODUCTION);
        ui.horizontal(|ui| {
            if primary(ui, "Check the map").clicked() {
                shell.order(Action::Check);
            }
            let can_clear = findings.list.is_some() || findings.progress().is_some();
            if can_clear && ui.button("Clear").clicked() {
                findings.clear();
            }
        });
        if let Some(share) = findings.progress() {
            ui.add(egui::ProgressBar::new(share).desired_height(6.0));
        }
        let mut chosen = None;
        scrolled(ui, |ui| {
            if let Some(list) = &findings.list {
                chosen = finding_list(ui, list);
            }
        });
        if let Some(index) = chosen {
            findings.visit(index, session.simulation(), &mut commands);
            screen.resume();
        }
    })
}

/// Gives the index of the finding that the player wants to visit.
fn finding_list(ui: &mut Ui, findings: &[Finding]) -> Option<usize> {
    if findings.is_empty() {
        card(ui, |ui| ui.colored_label(GOOD, "Nothing was found."));
    }
    let mut chosen = None;
    for (index, finding) in findings.iter().enumerate().take(MOST_LISTED) {
        let is_chosen = card(ui, |ui| finding_row(ui, finding));
        if is_chosen {
            chosen = Some(index);
        }
    }
    chosen
}

/// Gives whether the player wants to go there.
fn finding_row(ui: &mut Ui, finding: &Finding) -> bool {
    let title = finding.kind.name().replace('_', " ").to_uppercase();
    let colour = if finding.severity == Severity::Error { BAD } else { GOLD };
    let mut is_chosen = false;
    row(ui, RichText::new(title).font(bold(14.0)).color(colour), |ui| {
        is_chosen = ui.button("Visit").clicked();
        ui.weak(format_place(finding.position));
    });
    ui.add(egui::Label::new(&finding.message).wrap());
    is_chosen
}
