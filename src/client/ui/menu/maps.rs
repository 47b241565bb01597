//! The map list.

use super::page_area::PageArea;
use crate::client::maps::catalogue::{Catalogue, Listing, Summary};
use crate::client::platform::data_folder::DataFolder;
use crate::client::play::records::Records;
use crate::client::shell::commands::Shell;
use crate::client::ui::theme::{ACCENT, CARD, CORNER, DIM, GOLD, RAISED, TEXT, bold, plain};
use crate::client::ui::widgets::note;
use crate::client::words::clock_text;
use crate::map::Theme;
use crate::runs::Course;
use crate::settings::Action;
use bevy::prelude::{Local, Res, Result};
use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{self, Align2, Color32, Painter, Rect, Sense, Shape, Stroke, StrokeKind, Ui, vec2};

const ROW_HEIGHT: f32 = 78.0;

pub(super) fn draw(
    mut page: PageArea,
    mut shell: Shell,
    (catalogue, records): (Res<Catalogue>, Res<Records>),
    folder: Res<DataFolder>,
    mut search: Local<String>,
) -> Result {
    page.show("Maps", |ui, screen| {
        note(ui, format!("Drop a .bsp, .vmf or .ron file on this window, or put it in {}", folder.maps().display()));
        let field =
            ui.add(egui::TextEdit::singleline(&mut *search).hint_text("Search").margin(6).desired_width(f32::INFINITY));
        let wanted = search.trim().to_lowercase();
        let maps: Vec<_> = catalogue.maps.iter().filter(|map| map.name.to_lowercase().contains(&wanted)).collect();
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if !screen.has_console() && ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let mut chosen = maps.first().filter(|_| entered);
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, maps.len(), |ui, shown| {
            for map in &maps[shown] {
                if map_row(ui, map, &records) {
                    chosen = Some(map);
                }
            }
        });
        if let Some(map) = chosen {
            shell.order(Action::Map(map.name.clone()));
            screen.resume();
            search.clear();
        }
    })
}

fn map_row(ui: &mut Ui, map: &Listing, records: &Records) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let (painter, is_lit) = (ui.painter(), response.hovered() || response.has_focus());
    let edge = Stroke::new(1.0, if is_lit { ACCENT } else { CARD });
    painter.rect(rect, CORNER, if is_lit { RAISED } else { CARD }, edge, StrokeKind::Inside);
    thumbnail(
        painter,
        Rect::from_min_size(rect.min + vec2(8.0, 8.0), vec2(110.0, ROW_HEIGHT - 16.0)),
        map.summary.as_ref(),
    );
    let line = |y, text: &str, font, colour| {
        let mut job = LayoutJob::simple_singleline(text.replace('\n', " "), font, colour);
        job.wrap = TextWrapping::truncate_at_width(rect.width() - 270.0);
        painter.galley(rect.min + vec2(134.0, y), painter.layout_job(job), colour);
    };
    line(8.0, &map.name, bold(20.0), TEXT);
    line(33.0, &map.summary.as_ref().map_or("Not played yet".into(), shape), bold(13.0), ACCENT);
    let Some(summary) = &map.summary else { return response.clicked() };
    line(52.0, &summary.description, plain(14.0), DIM);
    let right = rect.right_center() - vec2(20.0, 0.0);
    if let Some(best) = records.store.best(&summary.key, Course::default()) {
        painter.text(right - vec2(0.0, 6.0), Align2::RIGHT_BOTTOM, "BEST", bold(11.0), DIM);
        painter.text(right - vec2(0.0, 6.0), Align2::RIGHT_TOP, clock_text(best.outcome.seconds), bold(22.0), GOLD);
    } else if summary.stages > 0 {
        painter.text(right, Align2::RIGHT_CENTER, "No time yet", plain(14.0), DIM);
    }
    response.clicked()
}

fn shape(summary: &Summary) -> String {
    let stages = match summary.stages {
        0 => "No timer".into(),
        1 => "Linear".into(),
        stages => format!("{stages} stages"),
    };
    let bonuses = (summary.bonuses > 0)
        .then(|| format!("{} bonus{}", summary.bonuses, if summary.bonuses > 1 { "es" } else { "" }));
    [summary.tier.map(|tier| format!("Tier {tier}")), Some(stages), bonuses]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("  ·  ")
}

/// Two ramps against the sky, in the map's own colours.
fn thumbnail(painter: &Painter, rect: Rect, summary: Option<&Summary>) {
    let usual = Theme::default();
    let colours = summary.map_or([usual.zenith, usual.horizon, usual.ramp], |summary| summary.colours);
    let [zenith, horizon, ramp] =
        colours.map(|colour| colour.map(|part| (part * 255.0) as u8)).map(|[r, g, b]| Color32::from_rgb(r, g, b));
    painter.add(Shape::gradient_rect(rect, egui::Direction::TopDown, [zenith, horizon]));
    let face = |corners: &[[f32; 2]], colour| {
        painter.add(Shape::convex_polygon(
            corners.iter().map(|&corner| rect.lerp_inside(corner)).collect(),
            colour,
            Stroke::NONE,
        ));
    };
    face(&[[0.72, 0.44], [0.86, 0.4], [0.93, 0.55], [0.8, 0.66], [0.64, 0.64]], ramp.lerp_to_gamma(horizon, 0.45));
    face(&[[0.24, 0.42], [0.56, 0.34], [0.68, 0.62], [0.48, 1.0]], ramp);
    face(&[[0.24, 0.42], [0.48, 1.0], [0.02, 1.0]], ramp.lerp_to_gamma(Color32::BLACK, 0.45));
}
