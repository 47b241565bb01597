//! The zone editor's page.

use super::page_area::PageArea;
use crate::client::editor::guessed_zones::GuessedZones;
use crate::client::editor::zone_editor::ZoneEditor;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::play::session::Session;
use crate::client::render::zones::zone_colour;
use crate::client::screen::Awaiting;
use crate::client::shell::commands::Order;
use crate::client::ui::theme::{TEXT, bold};
use crate::client::ui::widgets::{card, note, primary, row, scrolled, section};
use crate::collision::Vec3;
use crate::files::limits::COORDINATE;
use crate::map::{Zone, ZoneKind};
use bevy::prelude::{ColorToPacked, Local, MessageWriter, Res, ResMut, Result};
use bevy_egui::egui::{self, Color32, DragValue, RichText, Ui};

const MOST_TRACKS: u32 = 99;

pub(super) fn draw(
    mut page: PageArea,
    (mut editor, guessed): (ResMut<ZoneEditor>, Res<GuessedZones>),
    (session, saver, folder): (Res<Session>, Res<Saver>, Res<DataFolder>),
    mut orders: MessageWriter<Order>,
    mut track: Local<u32>,
) -> Result {
    page.show("Zones", |ui, screen| {
        note(
            ui,
            "A timed track needs a start and an end. Changed zones have records of their own; the old ones are kept.",
        );
        if editor.draft.is_none() && !guessed.zones.is_empty() {
            card(ui, |ui| {
                note(
                    ui,
                    format!(
                        "The names of this map's triggers suggest {} zones. Look them over, then save.",
                        guessed.zones.len()
                    ),
                );
                if primary(ui, "Use the guessed zones").clicked() {
                    editor.draft = Some([editor.zones(&session), guessed.zones.clone()].concat());
                }
            });
        }
        section(ui, "Add a zone");
        ui.horizontal_wrapped(|ui| {
            for kind in ZoneKind::DRAWN {
                if ui.button(kind.name()).clicked() {
                    editor.begin_marking(kind, *track, &session, screen);
                }
            }
            ui.weak("on");
            track_field(ui, &mut track);
        });
        ui.add_enabled_ui(editor.draft.is_some(), |ui| {
            ui.horizontal(|ui| {
                if primary(ui, "Save").clicked() {
                    editor.leaves_once_saved = false;
                    editor.save(&session, &saver, &folder);
                }
                if ui.button("Discard changes").clicked() {
                    editor.draft = None;
                }
            });
        });
        if screen.awaiting.get() == Awaiting::ZonesAnswer {
            match ask_about_the_draft(ui) {
                Some(Answer::Save) => {
                    editor.leaves_once_saved = true;
                    editor.save(&session, &saver, &folder);
                }
                Some(Answer::Discard) => {
                    editor.draft = None;
                    orders.write_batch(editor.held_order.take().map(Order));
                }
                Some(Answer::Stay) => {}
                None => return,
            }
            screen.awaiting.set(Awaiting::Nothing);
        }
        let before = editor.zones(&session);
        let mut zones = before.clone();
        let feet = session.simulation().player().origin;
        scrolled(ui, |ui| zones.retain_mut(|zone| card(ui, |ui| zone_fields(ui, zone, feet))));
        if zones != before {
            editor.draft = Some(zones);
        }
    })
}

enum Answer {
    Save,
    Discard,
    Stay,
}

fn ask_about_the_draft(ui: &Ui) -> Option<Answer> {
    let question = egui::Modal::new("unsaved zones".into()).frame(egui::Frame::popup(ui.style()).inner_margin(28));
    let contents = |ui: &mut Ui| {
        ui.label(RichText::new("Save your changes to the zones?").font(bold(22.0)).color(TEXT));
        note(ui, "They are lost if you leave the map without saving.");
        let buttons = |ui: &mut Ui| {
            [
                (primary(ui, "Save"), Answer::Save),
                (ui.button("Discard"), Answer::Discard),
                (ui.button("Stay here"), Answer::Stay),
            ]
        };
        ui.horizontal(buttons).inner.into_iter().find_map(|(button, answer)| button.clicked().then_some(answer))
    };
    question.show(ui.ctx(), contents).inner
}

fn track_field(ui: &mut Ui, track: &mut u32) {
    let name = |track: f64, _| crate::client::words::track_name(track as u32);
    let field =
        DragValue::new(track).range(0..=MOST_TRACKS).clamp_existing_to_range(false).speed(0.05).custom_formatter(name);
    let number = |text: &str| text.to_lowercase().replace("main", "0").replace("bonus", "").trim().parse().ok();
    ui.add(field.custom_parser(number)).on_hover_text("Drag, or type a bonus's number");
}

/// Gives false if the zone is to be deleted.
fn zone_fields(ui: &mut Ui, zone: &mut Zone, feet: Vec3) -> bool {
    let mut is_kept = true;
    let [red, green, blue] = zone_colour(zone).to_srgba().to_u8_array_no_alpha();
    row(
        ui,
        RichText::new(zone.kind.name().to_uppercase()).font(bold(16.0)).color(Color32::from_rgb(red, green, blue)),
        |ui| {
            is_kept = !ui.button("Delete").clicked();
            track_field(ui, &mut zone.track);
            if matches!(zone.kind, ZoneKind::Stage | ZoneKind::Checkpoint) {
                ui.add(DragValue::new(&mut zone.number).speed(0.05).prefix("No. "));
            }
            if matches!(zone.kind, ZoneKind::Start | ZoneKind::Stage | ZoneKind::Teleport)
                && ui.button("Arrive where I stand").clicked()
            {
                zone.destination = Some(feet);
            }
        },
    );
    ui.horizontal_wrapped(|ui| {
        let bounds = zone.bounds;
        point_fields(ui, "From", &mut zone.bounds.min, Vec3::splat(-COORDINATE), bounds.max);
        point_fields(ui, "to", &mut zone.bounds.max, bounds.min, Vec3::splat(COORDINATE));
        // A box that has been moved no longer stands for the map's trigger.
        zone.target.take_if(|_| zone.bounds != bounds);
        if let Some(destination) = zone.destination {
            ui.weak(format!("arrives at {destination:.0}"));
        }
    });
    is_kept
}

fn point_fields(ui: &mut Ui, label: &str, point: &mut Vec3, low: Vec3, high: Vec3) {
    ui.weak(label);
    for axis in 0..3 {
        let field = DragValue::new(&mut point[axis]).range(low[axis]..=high[axis]).clamp_existing_to_range(false);
        ui.add(field.max_decimals(1).update_while_editing(false));
    }
}
