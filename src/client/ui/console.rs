//! The console: its log, and a line to type in with history and completion.

use super::theme::{ACCENT, BAD, CARD, DARK, DIM, TEXT};
use super::widgets::{area, discard_opening_key, take_key};
use crate::client::maps::catalogue::Catalogue;
use crate::client::screen::Screen;
use crate::client::shell::commands::Shell;
use crate::client::shell::notices::{LineKind, Notices};
use crate::settings::{completions, in_one_line};
use bevy::prelude::{Local, Res, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Key, RichText, TextEdit, TextStyle, Ui};

/// The share of the screen's height that the log takes.
const LOG_HEIGHT_SHARE: f32 = 0.46;
const INNER_MARGIN: i8 = 14;
/// Completions are shown a page of this many at a time.
const SHOWN_COMPLETIONS: usize = 8;
/// Lines that are laid out each frame. Older ones are on standard error.
const SHOWN_LINES: usize = 400;

#[derive(Default)]
pub(super) struct Prompt {
    line: String,
    history: Vec<String>,
    /// How many lines back in the history the prompt is.
    recalled: usize,
    /// The whole lines that Tab steps through.
    completions: Vec<String>,
    /// The one that Tab has come to.
    chosen: Option<usize>,
    was_open: bool,
}

pub(super) fn draw(
    mut contexts: EguiContexts,
    screen: Screen,
    catalogue: Res<Catalogue>,
    mut shell: Shell,
    mut prompt: Local<Prompt>,
) -> Result {
    let was_open = prompt.was_open;
    prompt.was_open = screen.has_console();
    if !screen.has_console() {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    if !was_open && let Some(key) = shell.config.key_for("toggleconsole") {
        // Which sign a key such as ` types depends on the keyboard's layout, so any sign is taken for it.
        discard_opening_key(context, |text| {
            text.eq_ignore_ascii_case(key.name()) || !text.chars().all(char::is_alphanumeric)
        });
    }
    let size = context.content_rect().size();
    area(context, "console").order(egui::Order::Foreground).fixed_pos([0.0, 0.0]).show(context, |ui| {
        let panel = egui::Frame::new().fill(DARK).inner_margin(INNER_MARGIN).show(ui, |ui| {
            ui.set_width(size.x - 2.0 * f32::from(INNER_MARGIN));
            ui.visuals_mut().extreme_bg_color = CARD;
            ui.style_mut().override_text_style = Some(TextStyle::Monospace);
            log(ui, &shell.notices, size.y * LOG_HEIGHT_SHARE);
            prompt.edit(ui, &mut shell, &catalogue);
        });
        ui.painter().hline(0.0..=size.x, panel.response.rect.bottom(), (2.0, ACCENT));
    });
    Ok(())
}

fn log(ui: &mut Ui, notices: &Notices, height: f32) {
    let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
    area.stick_to_bottom(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let first = notices.log.len().saturating_sub(SHOWN_LINES);
        for (kind, line) in notices.log.iter().skip(first) {
            let colour = match kind {
                LineKind::Plain => TEXT,
                LineKind::Typed => ACCENT,
                LineKind::Error => BAD,
            };
            ui.add(egui::Label::new(RichText::new(line).color(colour)).wrap());
        }
    });
}

/// The prompt is one line, so lines pasted from a config become commands split by semicolons.
fn join_pasted_lines(input: &mut egui::InputState) {
    for event in &mut input.events {
        if let egui::Event::Paste(text) = event
            && text.contains('\n')
        {
            *text = in_one_line(text);
        }
    }
}

impl Prompt {
    fn edit(&mut self, ui: &mut Ui, shell: &mut Shell, catalogue: &Catalogue) {
        // These keys are taken first, so that the text field does not act on them.
        let up = take_key(ui, Key::ArrowUp);
        let down = take_key(ui, Key::ArrowDown);
        let tab = take_key(ui, Key::Tab);
        let enter = take_key(ui, Key::Enter);
        ui.input_mut(join_pasted_lines);

        let id = egui::Id::new("prompt");
        ui.memory_mut(|memory| memory.request_focus(id));
        let field = TextEdit::singleline(&mut self.line).id(id).lock_focus(true).font(TextStyle::Monospace);
        let hint = "Type a command, or `help`. Tab completes; Up and Down recall.";
        let mut output = field.hint_text(hint).margin(6).desired_width(f32::INFINITY).show(ui);
        if output.response.changed() {
            self.completions = completions(&shell.config.settings, &self.line, &catalogue.names());
            self.chosen = None;
        }
        if tab {
            self.complete();
        }
        if up {
            self.recall(self.recalled + 1);
        } else if down {
            self.recall(self.recalled.saturating_sub(1));
        }
        if enter {
            self.submit(shell);
        }
        if tab || up || down {
            let end_of_line = CCursor::new(self.line.chars().count());
            output.state.cursor.set_char_range(Some(CCursorRange::one(end_of_line)));
            output.state.store(ui.ctx(), id);
        }
        self.show_completions(ui);
    }

    /// Puts the next completion on the line.
    fn complete(&mut self) {
        let next = self.chosen.map_or(0, |chosen| (chosen + 1) % self.completions.len());
        if let Some(completion) = self.completions.get(next) {
            self.line = format!("{completion} ");
            self.chosen = Some(next);
        }
    }

    /// Puts an earlier command on the line. Zero lines back is an empty line.
    fn recall(&mut self, lines_back: usize) {
        self.recalled = lines_back.min(self.history.len());
        self.line = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
        self.forget_completions();
    }

    fn submit(&mut self, shell: &mut Shell) {
        let line = std::mem::take(&mut self.line);
        self.recalled = 0;
        self.forget_completions();
        if !line.trim().is_empty() {
            shell.notices.print(LineKind::Typed, &format!("] {line}"));
            shell.type_line(&line);
            self.history.retain(|earlier| *earlier != line);
            self.history.push(line);
        }
    }

    fn forget_completions(&mut self) {
        self.completions.clear();
        self.chosen = None;
    }

    fn show_completions(&self, ui: &mut Ui) {
        let first = self.chosen.map_or(0, |chosen| chosen - chosen % SHOWN_COMPLETIONS);
        ui.horizontal(|ui| {
            // The row is there even when it is empty, so that the console keeps its height.
            if self.line.is_empty() {
                return;
            }
            for (index, completion) in self.completions.iter().enumerate().skip(first).take(SHOWN_COMPLETIONS) {
                let last_word = completion.rsplit([' ', ';', '"']).next().unwrap_or_default();
                let colour = if self.chosen == Some(index) { ACCENT } else { DIM };
                ui.colored_label(colour, last_word);
            }
        });
    }
}
