//! Where maps come from: the question before the first request, the lists, and a server's own downloads.

use crate::client::maps::downloads::{Downloads, Request};
use crate::client::shell::commands::Shell;
use crate::client::ui::theme::bold;
use crate::client::ui::widgets::{card, note, primary};
use crate::settings::{Edit, Value};
use crate::store::DataFolder;
use bevy_egui::egui::{Key, ProgressBar, RichText, TextEdit, Ui};

/// Asks whether a host may be contacted. Gives whether a question is open, in which case Enter is its answer.
pub(super) fn question(ui: &mut Ui, downloads: &mut Downloads) -> bool {
    let Some(question) = &mut downloads.question else { return false };
    let title = match &question.request {
        Request::Lists => "Fetch the community's lists of maps and zones?".to_owned(),
        Request::Map(name) => format!("Download {name}?"),
    };
    let hosts = question.hosts.join(" and ");
    let explanation = format!(
        "Wishdir will contact {hosts}, and any host that they redirect to, now and whenever you ask for a map. The \
         maps and zones are other people's work."
    );
    let mut is_refused = false;
    card(ui, |ui| {
        ui.label(RichText::new(title).font(bold(17.0)));
        note(ui, explanation);
        ui.horizontal(|ui| {
            if primary(ui, "Allow (Enter)").clicked() || ui.input(|input| input.key_pressed(Key::Enter)) {
                question.is_allowed = true;
            }
            is_refused = ui.button("Not now").clicked();
        });
    });
    if is_refused {
        downloads.question = None;
    }
    true
}

/// The progress of fetching the lists, or an offer to fetch them if they are missing.
pub(super) fn lists(ui: &mut Ui, downloads: &mut Downloads, are_missing: bool) {
    if let Some(transfer) = downloads.transfer(&Request::Lists) {
        card(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label("Fetching the lists");
                if ui.button("Cancel").clicked() {
                    downloads.cancel(&Request::Lists);
                }
                ui.add(ProgressBar::new(transfer.task.progress().unwrap_or_default()).desired_height(8.0));
            })
        });
    } else if are_missing && downloads.question.is_none() {
        card(ui, |ui| {
            ui.horizontal(|ui| {
                if primary(ui, "Get the community's maps").clicked() {
                    downloads.request(Request::Lists);
                }
                note(ui, "Every competitive surf map, with its zones. You are asked first.");
            })
        });
    }
}

/// What the "Sources" button opens. `url` is the text in its field for `sv_downloadurl`.
pub(super) fn panel(ui: &mut Ui, downloads: &mut Downloads, shell: &mut Shell, data: &DataFolder, url: &mut String) {
    card(ui, |ui| {
        ui.horizontal(|ui| {
            if ui.button("Update the lists").clicked() {
                downloads.request(Request::Lists);
            }
            let hint = "A server's sv_downloadurl, for maps that no list has";
            let field = ui.add(TextEdit::singleline(url).hint_text(hint).margin(6).desired_width(f32::INFINITY));
            if field.lost_focus() && *url != shell.config.sv_downloadurl {
                shell.edit(Edit::Cvar("sv_downloadurl", Value::Text(url.trim().to_owned())));
            }
            if !field.has_focus() {
                url.clone_from(&shell.config.sv_downloadurl);
            }
        });
        note(ui, format!("You can also drop a map's file on this window, or put it in {}", data.maps().display()));
    });
}
