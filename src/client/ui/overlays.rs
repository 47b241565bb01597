//! What can appear over any screen: notices, the progress of a load, and frame times.

use super::paint::{Canvas, MARGIN, PADDING, page_room};
use super::theme::{ACCENT, BAD, DARK, DIM, RAISED, TEXT, bold, plain};
use crate::client::maps::loading::Loading;
use crate::client::screen::Screen;
use crate::client::shell::config::Config;
use crate::client::shell::notices::{LineKind, Notices};
use bevy::prelude::{Local, Real, Res, ResMut, Resource, Time};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Order, Rect, vec2};
use std::collections::VecDeque;
use std::time::Instant;

const FRAMES_MEASURED: usize = 1_000;

/// While the menu is open, notices lie along the foot of its page, which is that much shorter.
#[derive(Resource, Default)]
pub(super) struct NoticesUnderPage {
    pub height: f32,
}

pub(super) fn draw_notices(
    mut contexts: EguiContexts,
    mut notices: ResMut<Notices>,
    screen: Screen,
    loading: Res<Loading>,
    mut under_page: ResMut<NoticesUnderPage>,
) {
    const WIDTH: f32 = 400.0;
    const SPACING: f32 = 6.0;
    const LONGEST: usize = 420;
    let now = Instant::now();
    under_page.height = 0.0;
    // An open console shows them itself.
    notices.toasts.retain(|toast| toast.until > now && !screen.has_console());
    let Some(canvas) = Canvas::new(&mut contexts, Order::Tooltip).filter(|_| !screen.has_console()) else { return };
    let lasting = notices.lasting_errors.iter().map(|(_, text)| (LineKind::Error, text, f32::INFINITY));
    let toasts = notices.toasts.iter().map(|toast| (toast.kind, &toast.text, (toast.until - now).as_secs_f32()));
    let page = screen.page().map(|_| page_room(canvas.screen));
    let (first, align, width, down) = match page {
        Some(page) => (page.left_bottom(), Align2::LEFT_BOTTOM, page.width() - 2.0 * PADDING.x, -1.0),
        None => (canvas.screen.right_top() + vec2(-MARGIN, MARGIN), Align2::RIGHT_TOP, WIDTH, 1.0),
    };
    let mut height = 0.0;
    for (kind, text, seconds_left) in lasting.chain(toasts) {
        let canvas = canvas.fading(seconds_left);
        let more = if text.len() > LONGEST { "… (the console has the rest)" } else { "" };
        let text = format!("{}{more}", &text[..text.floor_char_boundary(LONGEST)]);
        let rect = canvas.text_panel(first + vec2(0.0, down * height), align, &text, plain(15.0), TEXT, width);
        let stripe = Rect::from_min_size(rect.min, vec2(4.0, rect.height()));
        canvas.painter.rect_filled(stripe, 2, if kind == LineKind::Error { BAD } else { ACCENT });
        height += rect.height() + SPACING;
    }
    under_page.height = page.map_or(0.0, |_| height);
    if screen.is_away() && screen.page().is_none() && loading.progress().is_none() {
        let centre = canvas.screen.center() - vec2(0.0, 60.0);
        canvas.text_panel(centre, Align2::CENTER_CENTER, "Paused. Click to play.", bold(20.0), TEXT, WIDTH);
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
    mut frames: Local<VecDeque<f32>>,
) {
    let Some(canvas) = Canvas::new(&mut contexts, Order::Tooltip).filter(|_| config.cl_showfps > 0) else {
        return frames.clear();
    };
    frames.push_front(time.delta_secs() * 1_000.0);
    frames.truncate(FRAMES_MEASURED);
    let mean = |times: &[f32]| times.iter().sum::<f32>() / times.len() as f32;
    let mut times = Vec::from(frames.clone());
    let (typical, slowest) = (mean(&times), times.len().div_ceil(100));
    times.select_nth_unstable_by(slowest - 1, |a, b| b.total_cmp(a));
    let text = format!("{:.0} fps   {typical:.2} ms   worst 1%: {:.2} ms", 1_000.0 / typical, mean(&times[..slowest]));
    let corner = canvas.screen.right_bottom() - vec2(MARGIN, MARGIN);
    canvas.text_panel(corner, Align2::RIGHT_BOTTOM, &text, plain(13.0), TEXT, f32::INFINITY);
}
