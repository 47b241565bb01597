//! One map's row in the list.

use crate::client::ui::theme::{ACCENT, CARD, CORNER, DIM, GOLD, RAISED, TEXT, bold, plain};
use crate::client::words::clock_text;
use crate::library::{Listing, Origin, megabytes};
use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{Align2, Painter, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

pub(super) const HEIGHT: f32 = 72.0;
const PICTURE_WIDTH: f32 = 106.0;
const INSET: f32 = 6.0;
/// The room on the right for the time or the download, and for the star.
const STATUS_WIDTH: f32 = 170.0;
const STAR_WIDTH: f32 = 40.0;

pub(super) struct Row<'a> {
    pub map: &'a Listing,
    pub is_selected: bool,
    pub is_favourite: bool,
    pub is_finished: bool,
    /// Under the rules that it was last played with.
    pub best: Option<f64>,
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
    pub fn show(&self, ui: &mut Ui, picture: impl FnOnce(&Painter, Rect)) -> Option<Click> {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
        let is_hovered = ui.rect_contains_pointer(rect);
        let edge = Stroke::new(1.0, if self.is_selected { ACCENT } else { CARD });
        ui.painter().rect(rect, CORNER, if is_hovered { RAISED } else { CARD }, edge, StrokeKind::Inside);
        let inner = rect.shrink(INSET);
        picture(ui.painter(), inner.with_max_x(inner.left() + PICTURE_WIDTH));
        self.describe(ui.painter(), inner.with_min_x(inner.left() + PICTURE_WIDTH + 2.0 * INSET));

        let link = |area: Rect, text: &str, size, colour, click| {
            let response = ui.interact(area, response.id.with(text), Sense::CLICK);
            let colour = if response.hovered() { TEXT } else { colour };
            ui.painter().text(area.right_center() - vec2(12.0, 0.0), Align2::RIGHT_CENTER, text, plain(size), colour);
            response.clicked().then_some(click)
        };
        let (star, colour) = if self.is_favourite { ("★", GOLD) } else { ("☆", DIM) };
        let starred = link(rect.with_min_x(rect.right() - STAR_WIDTH), star, 20.0, colour, Click::Star);
        let status = Rect::from_x_y_ranges(rect.right() - STATUS_WIDTH..=rect.right() - STAR_WIDTH, rect.y_range());
        self.status(ui.painter(), status);
        let corner = Rect::from_min_max(status.right_bottom() - vec2(80.0, 24.0), status.right_bottom());
        let acted = match self.map.origin {
            _ if self.download.is_some() => link(corner, "Cancel", 13.0, ACCENT, Click::Cancel),
            Origin::Downloaded(_) if is_hovered => link(corner, "Remove", 13.0, DIM, Click::Remove),
            _ => None,
        };
        starred.or(acted).or(response.clicked().then_some(Click::Open))
    }

    fn describe(&self, painter: &Painter, area: Rect) {
        let line = |y, text: &str, font, colour| {
            let mut job = LayoutJob::simple_singleline(text.replace('\n', " "), font, colour);
            job.wrap = TextWrapping::truncate_at_width(area.width() - STATUS_WIDTH);
            painter.galley(area.min + vec2(0.0, y), painter.layout_job(job), colour);
        };
        line(0.0, &self.map.name, bold(19.0), TEXT);
        line(24.0, &course(self.map), bold(13.0), ACCENT);
        line(43.0, &credit(self.map), plain(13.0), DIM);
    }

    fn status(&self, painter: &Painter, area: Rect) {
        let right = area.right_center() - vec2(12.0, 4.0);
        let say = |text: &str, font, colour| _ = painter.text(right, Align2::RIGHT_CENTER, text, font, colour);
        match (self.download, self.best) {
            (Some(share), _) => {
                let bar = Rect::from_min_max(right - vec2(110.0, 3.0), right + vec2(0.0, 3.0));
                painter.rect_filled(bar, 3, DIM.gamma_multiply(0.3));
                painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 3, ACCENT);
                let percent = format!("{:.0}%", share * 100.0);
                painter.text(right - vec2(0.0, 8.0), Align2::RIGHT_BOTTOM, percent, plain(13.0), DIM);
            }
            _ if !self.map.is_installed() => {
                say(&format!("Get  {}", self.map.download_bytes.map(megabytes).unwrap_or_default()), plain(15.0), TEXT)
            }
            (None, Some(best)) => {
                painter.text(right - vec2(0.0, 12.0), Align2::RIGHT_BOTTOM, "BEST", bold(11.0), DIM);
                say(&clock_text(best), bold(21.0), GOLD);
            }
            _ if self.is_finished => say("Finished before", plain(14.0), DIM),
            _ => say(if self.map.has_zones { "No time yet" } else { "" }, plain(14.0), DIM),
        }
    }
}

fn joined(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ")
}

fn course(map: &Listing) -> String {
    let stages = match map.stages {
        Some(1) => "Linear".into(),
        Some(stages) => format!("{stages} stages"),
        None if map.has_zones => "Your zones".into(),
        None if matches!(map.origin, Origin::OwnFile(_)) && map.summary.is_none() => "Not played yet".into(),
        None => "No timer".into(),
    };
    let bonuses = map.bonuses.filter(|&count| count > 0);
    let bonuses = bonuses.map(|count| format!("{count} bonus{}", if count > 1 { "es" } else { "" }));
    joined([map.tier.map(|tier| format!("Tier {tier}")), Some(stages), bonuses])
}

/// Who made it, and where it and its zones came from.
fn credit(map: &Listing) -> String {
    let description = map.summary.as_ref().map(|summary| summary.description.clone()).filter(|text| !text.is_empty());
    let origin = match &map.origin {
        Origin::BuiltIn => Some("built in".to_owned()),
        Origin::Downloaded(host) => Some(joined([map.download_bytes.map(megabytes), Some(format!("from {host}"))])),
        Origin::OwnFile(path) => Some(path.display().to_string()),
        Origin::NotInstalled => None,
    };
    let zones = map.zones_from.as_ref().map(|publisher| format!("zones: {publisher}"));
    joined([description, map.author.as_ref().map(|author| format!("by {author}")), origin, zones])
}
