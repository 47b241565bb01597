//! The menu's backdrop, and its list of pages.

use crate::client::play::session::Session;
use crate::client::screen::{Page, Screen};
use crate::client::shell::commands::Order;
use crate::client::ui::paint::SIDEBAR_WIDTH;
use crate::client::ui::theme::{ACCENT, DARK, DIM, TEXT, bold, plain};
use crate::client::ui::widgets::area;
use crate::settings::Action;
use bevy::prelude::{MessageWriter, Res, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Rect, Sense, Ui, pos2, vec2};

/// Each page, its name, and whether it needs an open map.
const PAGES: &[(Page, &str, bool)] = &[
    (Page::Practice, "This run", true),
    (Page::Review, "Last run", true),
    (Page::Maps, "Maps", false),
    (Page::Records, "Records", true),
    (Page::Online, "Online", false),
    (Page::Settings, "Settings", false),
    (Page::Keys, "Keys", false),
    (Page::Zones, "Zones", true),
    (Page::Findings, "Map check", true),
];

pub(super) fn can_open(page: Page, has_map: bool) -> bool {
    has_map || PAGES.iter().any(|&(known, _, needs_map)| known == page && !needs_map)
}

pub(crate) fn draw(
    mut contexts: EguiContexts,
    mut screen: Screen,
    session: Option<Res<Session>>,
    mut orders: MessageWriter<Order>,
) -> Result {
    let Some(open) = screen.page() else { return Ok(()) };
    let context = contexts.ctx_mut()?;
    let (whole, backdrop) = (context.content_rect(), context.layer_painter(egui::LayerId::background()));
    backdrop.rect_filled(whole, 0, DARK.gamma_multiply(0.94));
    backdrop.rect_filled(whole.with_max_x(SIDEBAR_WIDTH), 0, DARK.gamma_multiply(0.85));
    logo(&backdrop);
    let version = concat!("Version ", env!("CARGO_PKG_VERSION"));
    backdrop.text(whole.left_bottom() + vec2(32.0, -24.0), Align2::LEFT_BOTTOM, version, plain(12.0), DIM);
    area(context, "sidebar").fixed_pos([0.0, 116.0]).constrain(false).show(context, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if session.is_some() && entry(ui, "Resume", false) {
            screen.resume();
        }
        ui.add_space(16.0);
        for (page, name, _) in PAGES.iter().copied().filter(|&(page, ..)| can_open(page, session.is_some())) {
            if entry(ui, name, page == open) {
                screen.open(page);
            }
        }
        ui.add_space(16.0);
        if entry(ui, "Quit", false) {
            orders.write(Order(Action::Quit));
        }
    });
    Ok(())
}

/// A ramp seen from its end, with its lit face and its shaded one.
fn logo(painter: &egui::Painter) {
    let (peak, foot) = (pos2(49.0, 40.0), pos2(55.0, 70.0));
    for (corner, colour) in [(pos2(31.0, 66.0), ACCENT), (pos2(70.0, 63.0), Color32::from_rgb(26, 118, 168))] {
        painter.add(egui::Shape::convex_polygon(vec![peak, corner, foot], colour, egui::Stroke::NONE));
    }
    painter.text(pos2(80.0, 56.0), Align2::LEFT_CENTER, "WISHDIR", bold(31.0), TEXT);
}

fn entry(ui: &mut Ui, name: &str, is_open: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(SIDEBAR_WIDTH, 44.0), Sense::click());
    let is_lit = is_open || response.hovered() || response.has_focus();
    if is_lit {
        ui.painter().rect_filled(rect, 0, ACCENT.gamma_multiply(if is_open { 0.2 } else { 0.1 }));
    }
    if is_open {
        ui.painter().rect_filled(Rect::from_min_size(rect.min, vec2(4.0, rect.height())), 0, ACCENT);
    }
    let colour = if is_lit { TEXT } else { DIM };
    ui.painter().text(rect.left_center() + vec2(32.0, 0.0), Align2::LEFT_CENTER, name, bold(19.0), colour);
    response.clicked()
}
