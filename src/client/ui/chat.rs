//! The room on the HUD: its chat, the line being typed, and whom the player spectates.

use super::paint::{Canvas, MARGIN};
use super::theme::{ACCENT, CORNER, DIM, PANEL, TEXT, bold, plain};
use super::widgets::area;
use crate::client::online::room::{ChatLine, Room};
use crate::client::online::spectate::Spectated;
use crate::client::play::camera::Surfer;
use crate::client::screen::Screen;
use crate::client::shell::commands::Shell;
use crate::files::limits;
use crate::settings::Action;
use bevy::prelude::{Local, Res, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Key, Order, RichText, TextEdit, Ui, vec2};
use std::time::Duration;

const WIDTH: f32 = 360.0;
/// Clear of the keys' help in the corner.
const ABOVE_THE_CORNER: f32 = 170.0;
const SHOWN_LINES: usize = 8;
const SHOWN_FOR: Duration = Duration::from_secs(12);

pub(super) fn draw(
    (mut contexts, mut screen, mut shell): (EguiContexts, Screen, Shell),
    room: Res<Room>,
    mut typed: Local<Option<String>>,
) -> Result {
    let is_typing = screen.has_chat();
    let is_shown = |line: &&ChatLine| is_typing || (shell.config.cl_drawhud && line.at.elapsed() < SHOWN_FOR);
    let lines: Vec<&ChatLine> = room.chat.iter().rev().take(SHOWN_LINES).filter(is_shown).collect();
    typed.take_if(|_| !is_typing);
    if screen.page().is_some() || (lines.is_empty() && !is_typing) {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    if is_typing && typed.is_none() {
        // The key that opens the chat must not be typed into it.
        context.input_mut(|input| {
            let opening = input.events.iter().position(|event| matches!(event, egui::Event::Text(_)));
            input.events.drain(..opening.map_or(0, |at| at + 1));
        });
    }
    let chat = area(context, "chat").anchor(Align2::LEFT_BOTTOM, vec2(MARGIN, -ABOVE_THE_CORNER));
    chat.interactable(is_typing).show(context, |ui| {
        egui::Frame::new().fill(PANEL).corner_radius(CORNER).inner_margin(10).show(ui, |ui| {
            ui.set_max_width(WIDTH);
            (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(6.0, 3.0), 0.0);
            lines.iter().rev().for_each(|line| chat_line(ui, line));
            if is_typing && prompt(ui, typed.get_or_insert_default()) {
                send(&typed.take().unwrap_or_default(), &mut shell);
                screen.resume();
            }
        });
    });
    Ok(())
}

fn chat_line(ui: &mut Ui, line: &ChatLine) {
    ui.horizontal_wrapped(|ui| {
        if let Some(speaker) = &line.speaker {
            ui.label(RichText::new(speaker).font(bold(15.0)).color(ACCENT));
        }
        ui.label(RichText::new(&line.text).font(plain(15.0)).color(if line.speaker.is_some() { TEXT } else { DIM }));
    });
}

/// Gives whether Enter was pressed.
fn prompt(ui: &mut Ui, text: &mut String) -> bool {
    let id = egui::Id::new("chat prompt");
    ui.memory_mut(|memory| memory.request_focus(id));
    let field = TextEdit::singleline(text).id(id).char_limit(limits::CHAT_CHARACTERS).desired_width(WIDTH);
    ui.add(field.hint_text("Say something. Esc closes.").return_key(None));
    ui.input(|input| input.key_pressed(Key::Enter))
}

/// The player's own `!r` is a timer command, as on a server. Nothing else that is typed here reaches the console.
fn send(text: &str, shell: &mut Shell) {
    let is_plain = |words: &str| words.chars().all(|letter| letter.is_ascii_alphanumeric() || " _".contains(letter));
    if text.trim().strip_prefix(['!', '/']).is_some_and(|command| !command.is_empty() && is_plain(command)) {
        shell.type_line(&format!("say {}", text.trim()));
    } else if !text.trim().is_empty() {
        shell.order(Action::Say(text.to_owned()));
    }
}

pub(super) fn draw_spectating(
    mut contexts: EguiContexts,
    screen: Screen,
    spectated: Res<Spectated>,
    surfer: Res<Surfer>,
) {
    let canvas = Canvas::new(&mut contexts, Order::Background).filter(|_| screen.page().is_none());
    if let Some((canvas, (_, name))) = canvas.zip(spectated.0.as_ref()) {
        let text = format!("Spectating {name}  ·  {:.0} u/s  ·  jump to go back", surfer.velocity.truncate().length());
        let at = canvas.screen.center_bottom() - vec2(0.0, MARGIN);
        canvas.text_panel(at, Align2::CENTER_BOTTOM, &text, plain(18.0), TEXT, canvas.screen.width());
    }
}
