//! What can appear over any screen: notices, the progress of a load, and frame times.

use super::editor::TOOLBAR_HEIGHT;
use super::paint::{Canvas, MARGIN, PADDING, page_rect};
use super::theme::{ACCENT, BAD, DARK, DIM, RAISED, TEXT, bold, plain};
use crate::client::maps::loading::Loading;
use crate::client::screen::Screen;
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use bevy::prelude::{Local, Real, Res, ResMut, Resource, Time};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Order, Pos2, Rect, vec2};
use std::collections::VecDeque;
use std::time::Instant;

const FRAMES_MEASURED: usize = 1_000;
const NOTICE_WIDTH: f32 = 400.0;
const NOTICE_SPACING: f32 = 6.0;
/// A notice is cut after this many bytes, so that it cannot fill the screen.
const LONGEST_NOTICE: usize = 420;

/// While the menu is open, notices lie along the foot of its page, which is that much shorter.
#[derive(Resource, Default)]
pub(super) struct NoticesUnderPage {
    pub height: f32,
}

/// Notices that are drawn one after another, away from a corner.
struct NoticeStack {
    corner: Pos2,
    align: Align2,
    text_width: f32,
    /// 1 if it grows downwards, and -1 if upwards.
    direction: f32,
    height: f32,
}

impl NoticeStack {
    fn under_page(screen: Rect) -> Self {
        let page = page_rect(screen);
        let text_width = page.width() - 2.0 * PADDING.x;
        Self { corner: page.left_bottom(), align: Align2::LEFT_BOTTOM, text_width, direction: -1.0, height: 0.0 }
    }

    fn in_top_right(screen: Rect) -> Self {
        let corner = screen.right_top() + vec2(-MARGIN, MARGIN);
        Self { corner, align: Align2::RIGHT_TOP, text_width: NOTICE_WIDTH, direction: 1.0, height: 0.0 }
    }

    fn draw_next(&mut self, canvas: &Canvas, kind: LineKind, text: &str) {
        let at = self.corner + vec2(0.0, self.direction * self.height);
        let panel = canvas.text_panel(at, self.align, &shortened(text), plain(15.0), TEXT, self.text_width);
        let stripe = Rect::from_min_size(panel.min, vec2(4.0, panel.height()));
        canvas.painter.rect_filled(stripe, 2, if kind == LineKind::Error { BAD } else { ACCENT });
        self.height += panel.height() + NOTICE_SPACING;
    }
}

fn shortened(text: &str) -> String {
    if text.len() <= LONGEST_NOTICE {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(LONGEST_NOTICE)];
    format!("{start}… (the console has the rest)")
}

pub(super) fn draw_notices(
    mut contexts: EguiContexts,
    mut notices: ResMut<Notices>,
    screen: Screen,
    loading: Res<Loading>,
    mut under_page: ResMut<NoticesUnderPage>,
) {
    under_page.height = 0.0;
    if screen.has_console() {
        // The console's log shows them.
        notices.toasts.clear();
        return;
    }
    let now = Instant::now();
    notices.toasts.retain(|toast| toast.until > now);
    let Some(canvas) = Canvas::new(&mut contexts, Order::Tooltip) else { return };
    let has_page = screen.page().is_some();
    let free = if screen.is_editing() { canvas.screen.with_min_y(TOOLBAR_HEIGHT) } else { canvas.screen };
    let mut stack = if has_page { NoticeStack::under_page(canvas.screen) } else { NoticeStack::in_top_right(free) };
    for (_, text) in &notices.lasting_errors {
        stack.draw_next(&canvas, LineKind::Error, text);
    }
    for toast in &notices.toasts {
        let seconds_left = (toast.until - now).as_secs_f32();
        stack.draw_next(&canvas.fading(seconds_left), toast.kind, &toast.text);
    }
    if has_page {
        under_page.height = stack.height;
    } else if screen.is_away() && loading.progress().is_none() {
        let centre = canvas.screen.center() - vec2(0.0, 60.0);
        canvas.text_panel(centre, Align2::CENTER_CENTER, "Paused. Click to play.", bold(20.0), TEXT, NOTICE_WIDTH);
    }
}

pub(super) fn draw_loading(mut contexts: EguiContexts, loading: Res<Loading>) {
    let Some((name, fraction)) = loading.progress() else { return };
    let Some(canvas) = Canvas::new(&mut contexts, Order::Foreground) else { return };
    let centre = canvas.screen.center();
    canvas.painter.rect_filled(canvas.screen, 0, DARK);
    canvas.text(centre - vec2(0.0, 74.0), Align2::CENTER_BOTTOM, "LOADING", bold(14.0), DIM);
    canvas.text(centre - vec2(0.0, 24.0), Align2::CENTER_BOTTOM, name, bold(38.0), TEXT);
    let bar = Rect::from_center_size(centre, vec2(440.0, 6.0));
    canvas.painter.rect_filled(bar, 3, RAISED);
    canvas.painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * fraction), 3, ACCENT);
}

pub(super) fn draw_frame_times(
    mut contexts: EguiContexts,
    config: Res<Config>,
    time: Res<Time<Real>>,
    mut frame_times: Local<VecDeque<f32>>,
) {
    if config.cl_showfps == 0 {
        frame_times.clear();
        return;
    }
    let Some(canvas) = Canvas::new(&mut contexts, Order::Tooltip) else { return };
    frame_times.push_front(time.delta_secs() * 1_000.0);
    frame_times.truncate(FRAMES_MEASURED);
    let text = describe_frame_times(frame_times.iter().copied().collect());
    let corner = canvas.screen.right_bottom() - vec2(MARGIN, MARGIN);
    canvas.text_panel(corner, Align2::RIGHT_BOTTOM, &text, plain(13.0), TEXT, f32::INFINITY);
}

fn describe_frame_times(mut milliseconds: Vec<f32>) -> String {
    let typical = mean(&milliseconds);
    let one_percent = milliseconds.len().div_ceil(100);
    // This brings the slowest frames to the front.
    milliseconds.select_nth_unstable_by(one_percent - 1, |a, b| b.total_cmp(a));
    let worst = mean(&milliseconds[..one_percent]);
    format!("{:.0} fps   {typical:.2} ms   worst 1%: {worst:.2} ms", 1_000.0 / typical)
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}
