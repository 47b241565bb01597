//! Painting straight on the screen, for what cannot be clicked.

use super::theme::{CORNER, PANEL, bold};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Color32, FontId, Id, LayerId, Order, Painter, Pos2, Rect, Vec2, vec2};

/// The gap between the screen's edge and whatever sits in a corner.
pub const MARGIN: f32 = 18.0;
/// The gap between a panel's edge and its text.
pub const PADDING: Vec2 = vec2(14.0, 9.0);
/// The width of the menu's list of pages.
pub const SIDEBAR_WIDTH: f32 = 250.0;

/// The part of the screen that a page of the menu has, along with the notices under it.
pub fn page_rect(screen: Rect) -> Rect {
    const WIDEST: f32 = 860.0;
    const PAGE_MARGIN: f32 = 36.0;
    let available = screen.with_min_x(SIDEBAR_WIDTH).shrink(PAGE_MARGIN);
    available.with_max_x(available.left() + available.width().min(WIDEST))
}

/// A layer that covers the whole screen.
#[derive(Clone)]
pub struct Canvas {
    pub painter: Painter,
    pub screen: Rect,
}

impl Canvas {
    pub fn new(contexts: &mut EguiContexts, order: Order) -> Option<Self> {
        let context = contexts.ctx_mut().ok()?;
        let painter = context.layer_painter(LayerId::new(order, Id::new("canvas")));
        Some(Self { painter, screen: context.content_rect() })
    }

    /// The same canvas for something that fades out over its last half second.
    pub fn fading(&self, seconds_left: f32) -> Self {
        let mut faded = self.clone();
        faded.painter.multiply_opacity((seconds_left * 2.0).clamp(0.0, 1.0));
        faded
    }

    /// Bare text, to be drawn over a panel.
    pub fn text(&self, at: Pos2, align: Align2, text: impl ToString, font: FontId, colour: Color32) -> Rect {
        self.painter.text(at, align, text, font, colour)
    }

    /// Text that stands on the world itself, with a black edge that sets it off from any background.
    pub fn outlined(&self, at: Pos2, align: Align2, text: impl ToString, font: FontId, colour: Color32) -> Rect {
        let edge = (font.size / 16.0).max(1.0);
        let galley = self.painter.layout_no_wrap(text.to_string(), font, Color32::PLACEHOLDER);
        let rect = align.anchor_size(at, galley.size());
        // The edge is the same text in black, shifted both ways along a diagonal. That lines every upright and level stroke.
        for offset in [Vec2::splat(edge), Vec2::splat(-0.75 * edge)] {
            self.painter.galley(rect.min + offset, galley.clone(), Color32::BLACK);
        }
        self.painter.galley(rect.min, galley, colour);
        rect
    }

    /// A few words on a panel that just holds them, for a thing in the world.
    pub fn tag(&self, at: Pos2, align: Align2, text: String, colour: Color32) {
        const EDGE: Vec2 = vec2(4.0, 1.0);
        let galley = self.painter.layout_no_wrap(text, bold(13.0), colour);
        let rect = align.anchor_size(at, galley.size() + EDGE * 2.0);
        self.painter.rect_filled(rect, CORNER / 2, PANEL);
        self.painter.galley(rect.min + EDGE, galley, colour);
    }

    /// A number in cells of a fixed width, so that a running clock does not jitter.
    pub fn digits(&self, centre: Pos2, text: &str, size: f32, colour: Color32) {
        // As shares of the font's size.
        const DIGIT_WIDTH: f32 = 0.59;
        const PUNCTUATION_WIDTH: f32 = 0.3;
        let width = |letter: char| size * if letter.is_ascii_digit() { DIGIT_WIDTH } else { PUNCTUATION_WIDTH };
        let mut left = centre.x - text.chars().map(width).sum::<f32>() / 2.0;
        for letter in text.chars() {
            let middle = Pos2::new(left + width(letter) / 2.0, centre.y);
            self.text(middle, Align2::CENTER_CENTER, letter, bold(size), colour);
            left += width(letter);
        }
    }

    pub fn panel(&self, rect: Rect) {
        self.painter.rect_filled(rect, CORNER, PANEL);
    }

    /// Lines, each in its own font and colour, on a panel of their size. They are set to the side that `align` names.
    pub fn lines_panel(&self, at: Pos2, align: Align2, lines: Vec<(String, FontId, Color32)>, width: f32) {
        const LINE_GAP: f32 = 3.0;
        let galleys: Vec<_> =
            lines.into_iter().map(|(text, font, colour)| self.painter.layout(text, font, colour, width)).collect();
        let widest = galleys.iter().map(|galley| galley.size().x).fold(0.0, f32::max);
        let height = galleys.iter().map(|galley| galley.size().y + LINE_GAP).sum::<f32>() - LINE_GAP;
        let panel = align.anchor_size(at, vec2(widest, height) + PADDING * 2.0);
        self.panel(panel);
        let mut line_start = panel.min + PADDING;
        for galley in galleys {
            let size = galley.size();
            let indent = (widest - size.x) * align.x().to_factor();
            self.painter.galley(line_start + vec2(indent, 0.0), galley, Color32::PLACEHOLDER);
            line_start.y += size.y + LINE_GAP;
        }
    }

    /// Wrapped text on a panel of its own size. Gives the panel.
    pub fn text_panel(&self, at: Pos2, align: Align2, text: &str, font: FontId, colour: Color32, width: f32) -> Rect {
        let galley = self.painter.layout(text.to_owned(), font, colour, width);
        let rect = align.anchor_size(at, galley.size() + PADDING * 2.0);
        self.panel(rect);
        self.painter.galley(rect.min + PADDING, galley, colour);
        rect
    }
}
