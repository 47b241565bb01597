//! One map's row in the list.

use crate::client::ui::phrases::{SEPARATOR, percent};
use crate::client::ui::theme::{ACCENT, CARD, CORNER, DIM, GOLD, RAISED, TEXT, bold, medal_colour, plain};
use crate::client::words::clock_text;
use crate::library::{Listing, Origin, megabytes};
use crate::runs::Medal;
use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{Align2, Color32, Id, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

pub(super) const HEIGHT: f32 = 72.0;
const PICTURE_WIDTH: f32 = 106.0;
const INSET: f32 = 6.0;
/// The space on the right for the time or the download, and for the star.
const STATUS_WIDTH: f32 = 170.0;
const STAR_WIDTH: f32 = 40.0;

pub(super) struct Row<'a> {
    pub map: &'a Listing,
    pub is_selected: bool,
    pub is_favourite: bool,
    pub is_finished: bool,
    /// The best time, under the rules that the map was last played with.
    pub best: Option<f64>,
    pub medal: Option<Medal>,
    /// The share that has come, while it is being downloaded.
    pub download: Option<f32>,
}

#[derive(Clone, Copy)]
pub(super) enum Click {
    Open,
    Star,
    Cancel,
    Remove,
}

impl Row<'_> {
    pub fn show(&self, ui: &mut Ui, draw_picture: impl FnOnce(&Painter, Rect)) -> Option<Click> {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
        let is_hovered = ui.rect_contains_pointer(rect);
        let fill = if is_hovered { RAISED } else { CARD };
        let edge = Stroke::new(1.0, if self.is_selected { ACCENT } else { CARD });
        ui.painter().rect(rect, CORNER, fill, edge, StrokeKind::Inside);
        let inner = rect.shrink(INSET);
        // Only a map that is installed can have a picture.
        let picture_width = if self.map.is_installed() { PICTURE_WIDTH + INSET } else { 0.0 };
        if self.map.is_installed() {
            draw_picture(ui.painter(), inner.with_max_x(inner.left() + PICTURE_WIDTH));
        }
        self.describe(ui.painter(), inner.with_min_x(inner.left() + picture_width + INSET));
        let response = response.on_hover_ui_at_pointer(|ui| _ = ui.label(details(self.map)));

        let mut click = if response.clicked() { Some(Click::Open) } else { None };
        let star_area = rect.with_min_x(rect.right() - STAR_WIDTH);
        let (star, star_colour) = if self.is_favourite { ("★", GOLD) } else { ("☆", DIM) };
        if link(ui, response.id, star_area, star, 20.0, star_colour) {
            click = Some(Click::Star);
        }
        let status = Rect::from_x_y_ranges(rect.right() - STATUS_WIDTH..=rect.right() - STAR_WIDTH, rect.y_range());
        self.status(ui.painter(), status);
        let corner = Rect::from_min_max(status.right_bottom() - vec2(80.0, 24.0), status.right_bottom());
        let is_downloading = self.download.is_some();
        if is_downloading && link(ui, response.id, corner, "Cancel", 13.0, ACCENT) {
            click = Some(Click::Cancel);
        }
        let can_remove = !is_downloading && matches!(self.map.origin, Origin::Downloaded(_));
        if can_remove && is_hovered && link(ui, response.id, corner, "Remove", 13.0, DIM) {
            click = Some(Click::Remove);
        }
        click
    }

    fn describe(&self, painter: &Painter, area: Rect) {
        let line = |y, text: &str, font, colour| {
            let mut job = LayoutJob::simple_singleline(text.replace('\n', " "), font, colour);
            job.wrap = TextWrapping::truncate_at_width(area.width() - STATUS_WIDTH);
            painter.galley(area.min + vec2(0.0, y), painter.layout_job(job), colour);
        };
        line(0.0, &self.map.name, bold(19.0), TEXT);
        line(24.0, &tier_and_layout(self.map), bold(13.0), ACCENT);
        line(43.0, &credit(self.map), plain(13.0), DIM);
    }

    /// The download's progress, its size, or the player's best.
    fn status(&self, painter: &Painter, area: Rect) {
        let right = area.right_center() - vec2(12.0, 4.0);
        if let Some(share) = self.download {
            download_bar(painter, right, share);
        } else if !self.map.is_installed() {
            let size = self.map.download_bytes.map(megabytes).unwrap_or_default();
            painter.text(right, Align2::RIGHT_CENTER, format!("Get  {size}"), plain(15.0), TEXT);
        } else if let Some(best) = self.best {
            let (word, colour) = self.medal.map_or(("Best", TEXT), |medal| (medal.name(), medal_colour(medal)));
            painter.text(right - vec2(0.0, 12.0), Align2::RIGHT_BOTTOM, word.to_uppercase(), bold(11.0), colour);
            painter.text(right, Align2::RIGHT_CENTER, clock_text(best), bold(21.0), colour);
        } else if self.is_finished {
            painter.text(right, Align2::RIGHT_CENTER, "Finished before", plain(14.0), DIM);
        } else if self.map.has_zones {
            painter.text(right, Align2::RIGHT_CENTER, "No time yet", plain(14.0), DIM);
        }
    }
}

/// Text within a row that can be clicked by itself. Gives whether it was.
fn link(ui: &Ui, row_id: Id, area: Rect, text: &str, size: f32, colour: Color32) -> bool {
    let response = ui.interact(area, row_id.with(text), Sense::CLICK);
    let colour = if response.hovered() { TEXT } else { colour };
    ui.painter().text(area.right_center() - vec2(12.0, 0.0), Align2::RIGHT_CENTER, text, plain(size), colour);
    response.clicked()
}

fn download_bar(painter: &Painter, right: Pos2, share: f32) {
    let bar = Rect::from_min_max(right - vec2(110.0, 3.0), right + vec2(0.0, 3.0));
    painter.rect_filled(bar, 3, DIM.gamma_multiply(0.3));
    painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 3, ACCENT);
    painter.text(right - vec2(0.0, 8.0), Align2::RIGHT_BOTTOM, percent(share), plain(13.0), DIM);
}

fn tier_and_layout(map: &Listing) -> String {
    let mut parts = Vec::new();
    if let Some(tier) = map.tier {
        parts.push(format!("Tier {tier}"));
    }
    parts.push(match map.stages {
        Some(1) => "Linear".into(),
        Some(stages) => format!("{stages} stages"),
        None if map.has_zones => "Your zones".into(),
        None if matches!(map.origin, Origin::OwnFile(_)) && map.summary.is_none() => "Not played yet".into(),
        None => "No timer".into(),
    });
    match map.bonuses {
        None | Some(0) => {}
        Some(1) => parts.push("1 bonus".into()),
        Some(count) => parts.push(format!("{count} bonuses")),
    }
    parts.join(SEPARATOR)
}

/// What it is, and who made it.
fn credit(map: &Listing) -> String {
    let mut parts = Vec::new();
    if let Some(summary) = &map.summary
        && !summary.description.is_empty()
    {
        parts.push(summary.description.clone());
    }
    if let Some(author) = &map.author {
        parts.push(format!("by {author}"));
    }
    parts.join(SEPARATOR)
}

/// Where it and its zones come from.
fn details(map: &Listing) -> String {
    let mut parts = Vec::new();
    match &map.origin {
        Origin::BuiltIn => parts.push("built in".to_owned()),
        Origin::Downloaded(host) => {
            if let Some(bytes) = map.download_bytes {
                parts.push(megabytes(bytes));
            }
            parts.push(format!("from {host}"));
        }
        Origin::OwnFile(path) => parts.push(path.display().to_string()),
        Origin::NotInstalled => parts.push("not installed".to_owned()),
    }
    if let Some(publisher) = &map.zones_from {
        parts.push(format!("zones: {publisher}"));
    }
    parts.join(SEPARATOR)
}
