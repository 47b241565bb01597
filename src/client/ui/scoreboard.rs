//! Who is on the server, while a key is held. The run goes on behind it.

use super::paint::Canvas;
use super::theme::{ACCENT, CARD, CORNER, DIM, TEXT, bold, plain};
use crate::board::protocol::{OnlinePlayer, printable};
use crate::client::online::club::Club;
use crate::client::online::connection::Connection;
use crate::client::play::controls::Controls;
use crate::client::words::clock_text;
use crate::runs::counted;
use crate::settings::Control;
use bevy::prelude::Res;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Color32, FontId, Order, Rect, vec2};

const WIDTH: f32 = 720.0;
const ROW_HEIGHT: f32 = 26.0;
const MOST_ROWS: usize = 16;
const PADDING: f32 = 18.0;
/// Each column's title, its left and right edges, and how it is set.
const COLUMNS: [(&str, f32, f32, Align2); 4] = [
    ("Rank", 0.0, 44.0, Align2::RIGHT_CENTER),
    ("Player", 64.0, 320.0, Align2::LEFT_CENTER),
    ("Map", 330.0, 580.0, Align2::LEFT_CENTER),
    ("Best there", 590.0, WIDTH - 2.0 * PADDING, Align2::RIGHT_CENTER),
];

pub(super) fn draw(mut contexts: EguiContexts, controls: Res<Controls>, club: Res<Club>, connection: Res<Connection>) {
    if !controls.holds(Control::Scores) {
        return;
    }
    let Some(canvas) = Canvas::new(&mut contexts, Order::Middle) else { return };
    let shown = &club.online[..club.online.len().min(MOST_ROWS)];
    let size = vec2(WIDTH, (shown.len() + 2) as f32 * ROW_HEIGHT + 2.0 * PADDING);
    let panel = Align2::CENTER_TOP.anchor_size(canvas.screen.center_top() + vec2(0.0, 70.0), size);
    canvas.painter.rect_filled(panel, CORNER, CARD);
    let row = |number: usize| {
        Rect::from_min_size(panel.min + vec2(PADDING, PADDING + number as f32 * ROW_HEIGHT), vec2(WIDTH, ROW_HEIGHT))
    };
    draw_row(&canvas, row(0), COLUMNS.map(|(title, ..)| title.to_owned()), plain(13.0), DIM);
    let own_id = connection.player.identity.id();
    for (number, player) in (1..).zip(shown) {
        let colour = if player.visitor.player_id == own_id { ACCENT } else { TEXT };
        draw_row(&canvas, row(number), cells_of(player), bold(16.0), colour);
    }
    let footer = format!("{} online. Right-click to join or spectate one.", counted(club.online.len(), "player"));
    canvas.text(row(shown.len() + 1).left_bottom(), Align2::LEFT_BOTTOM, footer, plain(14.0), DIM);
}

/// Their rank, name, map and best.
pub(super) fn cells_of(OnlinePlayer { visitor, best, rank, .. }: &OnlinePlayer) -> [String; 4] {
    [
        rank.map(|rank| rank.to_string()).unwrap_or_default(),
        printable(&visitor.player),
        printable(visitor.map.as_deref().unwrap_or("a map of their own")),
        best.map(clock_text).unwrap_or_default(),
    ]
}

fn draw_row(canvas: &Canvas, row: Rect, cells: [String; 4], font: FontId, colour: Color32) {
    for (text, (_, left, right, align)) in cells.into_iter().zip(COLUMNS) {
        let cell = Rect::from_x_y_ranges(row.left() + left..=row.left() + right, row.y_range());
        canvas.painter.with_clip_rect(cell).text(align.pos_in_rect(&cell), align, text, font.clone(), colour);
    }
}
