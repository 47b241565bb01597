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
use crate::client::ui::theme::{bold, colour_of};
use crate::client::ui::widgets::{card, dialog, note, primary, row, scrolled, section};
use crate::client::words::track_name;
use crate::collision::Vec3;
use crate::files::limits::COORDINATE;
use crate::map::{Track, Zone, ZoneKind};
use bevy::prelude::{Local, MessageWriter, Res, ResMut, Result};
use bevy_egui::egui::{DragValue, RichText, Ui};

const HIGHEST_TRACK: u32 = 99;
/// How much a track's or a zone's number changes for each point that it is dragged.
const NUMBER_DRAG_SPEED: f64 = 0.05;

pub(super) fn draw(
    mut page: PageArea,
    mut editor: ResMut<ZoneEditor>,
    guessed: Res<GuessedZones>,
    session: Res<Session>,
    saver: Res<Saver>,
    folder: Res<DataFolder>,
    mut orders: MessageWriter<Order>,
    mut new_zone_track: Local<Track>,
) -> Result {
    page.show("Zones", |ui, screen| {
        note(
            ui,
            "A timed track needs a start and an end. Changed zones have records of their own; the old ones are kept.",
        );
        if editor.draft.is_none() && !guessed.zones.is_empty() && offer_guessed_zones(ui, guessed.zones.len()) {
            let mut zones = editor.zones(&session);
            zones.extend_from_slice(&guessed.zones);
            editor.draft = Some(zones);
        }
        if let Some(kind) = add_zone_buttons(ui, &mut new_zone_track) {
            editor.begin_marking(kind, *new_zone_track, &session, screen);
        }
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
            let Some(answer) = ask_about_the_draft(ui) else { return };
            match answer {
                Answer::Save => {
                    editor.leaves_once_saved = true;
                    editor.save(&session, &saver, &folder);
                }
                Answer::Discard => {
                    editor.draft = None;
                    if let Some(action) = editor.held_order.take() {
                        orders.write(Order(action));
                    }
                }
                Answer::Stay => {}
            }
            screen.awaiting.set(Awaiting::Nothing);
        }
        let zones = editor.zones(&session);
        let edited = zone_list(ui, &zones, session.simulation().player().origin);
        if edited != zones {
            editor.draft = Some(edited);
        }
    })
}

/// Gives whether the player takes them.
fn offer_guessed_zones(ui: &mut Ui, count: usize) -> bool {
    card(ui, |ui| {
        note(ui, format!("The names of this map's triggers suggest {count} zones. Look them over, then save."));
        primary(ui, "Use the guessed zones").clicked()
    })
}

/// Gives the kind of zone that the player wants to add.
fn add_zone_buttons(ui: &mut Ui, track: &mut Track) -> Option<ZoneKind> {
    section(ui, "Add a zone");
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for kind in ZoneKind::DRAWN {
            if ui.button(kind.name()).clicked() {
                chosen = Some(kind);
            }
        }
        ui.weak("on");
        track_field(ui, track);
    });
    chosen
}

/// What is to become of unsaved zones when the player leaves the map.
enum Answer {
    Save,
    Discard,
    Stay,
}

fn ask_about_the_draft(ui: &Ui) -> Option<Answer> {
    let mut answer = None;
    dialog(ui, "unsaved zones", "Save your changes to the zones?", |ui| {
        note(ui, "They are lost if you leave the map without saving.");
        ui.horizontal(|ui| {
            if primary(ui, "Save").clicked() {
                answer = Some(Answer::Save);
            }
            if ui.button("Discard").clicked() {
                answer = Some(Answer::Discard);
            }
            if ui.button("Stay here").clicked() {
                answer = Some(Answer::Stay);
            }
        });
    });
    answer
}

fn track_field(ui: &mut Ui, track: &mut Track) {
    let field = DragValue::new(&mut track.0)
        .range(0..=HIGHEST_TRACK)
        .clamp_existing_to_range(false)
        .speed(NUMBER_DRAG_SPEED)
        .custom_formatter(|track, _| track_name(Track(track as u32)))
        .custom_parser(parse_track);
    ui.add(field).on_hover_text("Drag, or type a bonus's number");
}

/// Takes "Main", "Bonus 2" or a bare number.
fn parse_track(text: &str) -> Option<f64> {
    let number = text.to_lowercase().replace("main", "0").replace("bonus", "");
    number.trim().parse().ok()
}

/// A card for each zone. Gives the zones as the player has left them.
fn zone_list(ui: &mut Ui, zones: &[Zone], feet: Vec3) -> Vec<Zone> {
    let mut edited = Vec::new();
    scrolled(ui, |ui| {
        for zone in zones {
            let mut zone = zone.clone();
            card(ui, |ui| {
                let is_deleted = zone_heading(ui, &mut zone, feet);
                ui.horizontal_wrapped(|ui| bounds_fields(ui, &mut zone));
                if !is_deleted {
                    edited.push(zone);
                }
            });
        }
    });
    edited
}

/// The zone's kind, number, track and buttons. Gives whether "Delete" was clicked.
fn zone_heading(ui: &mut Ui, zone: &mut Zone, feet: Vec3) -> bool {
    let colour = colour_of(zone_colour(zone));
    let title = RichText::new(zone.kind.name().to_uppercase()).font(bold(16.0)).color(colour);
    let mut is_deleted = false;
    row(ui, title, |ui| {
        is_deleted = ui.button("Delete").clicked();
        track_field(ui, &mut zone.track);
        if matches!(zone.kind, ZoneKind::Stage | ZoneKind::Checkpoint) {
            ui.add(DragValue::new(&mut zone.number).speed(NUMBER_DRAG_SPEED).prefix("No. "));
        }
        let can_have_destination = matches!(zone.kind, ZoneKind::Start | ZoneKind::Stage | ZoneKind::Teleport);
        if can_have_destination && ui.button("Arrive where I stand").clicked() {
            zone.destination = Some(feet);
        }
    });
    is_deleted
}

fn bounds_fields(ui: &mut Ui, zone: &mut Zone) {
    let before = zone.bounds;
    point_fields(ui, "From", &mut zone.bounds.min, Vec3::splat(-COORDINATE), before.max);
    point_fields(ui, "to", &mut zone.bounds.max, before.min, Vec3::splat(COORDINATE));
    if zone.bounds != before {
        // A box that has been moved no longer stands for the map's trigger.
        zone.target = None;
    }
    if let Some(destination) = zone.destination {
        ui.weak(format!("arrives at {destination:.0}"));
    }
}

fn point_fields(ui: &mut Ui, label: &str, point: &mut Vec3, low: Vec3, high: Vec3) {
    ui.weak(label);
    for axis in 0..3 {
        let field = DragValue::new(&mut point[axis]).range(low[axis]..=high[axis]).clamp_existing_to_range(false);
        ui.add(field.max_decimals(1).update_while_editing(false));
    }
}
