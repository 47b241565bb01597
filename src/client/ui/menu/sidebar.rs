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

struct ListedPage {
    page: Page,
    name: &'static str,
    needs_map: bool,
}

const PAGES: &[ListedPage] = &[
    ListedPage { page: Page::Practice, name: "This run", needs_map: true },
    ListedPage { page: Page::Review, name: "Last run", needs_map: true },
    ListedPage { page: Page::Maps, name: "Maps", needs_map: false },
    ListedPage { page: Page::Profile, name: "Profile", needs_map: false },
    ListedPage { page: Page::Records, name: "Records", needs_map: true },
    ListedPage { page: Page::Online, name: "Online", needs_map: false },
    ListedPage { page: Page::Settings, name: "Settings", needs_map: false },
    ListedPage { page: Page::Keys, name: "Keys", needs_map: false },
    ListedPage { page: Page::Editor, name: "Editor", needs_map: false },
    ListedPage { page: Page::Zones, name: "Zones", needs_map: true },
    ListedPage { page: Page::Findings, name: "Map check", needs_map: true },
];

pub(super) fn can_open(page: Page, has_map: bool) -> bool {
    has_map
        || matches!(page, Page::Welcome | Page::HudLayout)
        || PAGES.iter().any(|listed| listed.page == page && !listed.needs_map)
}

pub(crate) fn draw(
    mut contexts: EguiContexts,
    mut screen: Screen,
    session: Option<Res<Session>>,
    mut orders: MessageWriter<Order>,
) -> Result {
    let Some(open_page) = screen.page().filter(|&page| page != Page::HudLayout) else { return Ok(()) };
    let has_map = session.is_some();
    let context = contexts.ctx_mut()?;
    backdrop(context);
    // The first question has the screen to itself.
    if open_page == Page::Welcome {
        return Ok(());
    }
    area(context, "sidebar").fixed_pos([0.0, 104.0]).constrain(false).show(context, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if has_map && entry(ui, "Resume", false) {
            screen.resume();
        }
        ui.add_space(16.0);
        for listed in PAGES {
            if listed.page == Page::Editor {
                heading(ui, "For map authors");
            }
            if can_open(listed.page, has_map) && entry(ui, listed.name, listed.page == open_page) {
                screen.open(listed.page);
            }
        }
        ui.add_space(16.0);
        if entry(ui, "Quit", false) {
            orders.write(Order(Action::Quit));
        }
    });
    Ok(())
}

/// Darkens the game behind the menu, and adds the logo and the version.
fn backdrop(context: &egui::Context) {
    let screen = context.content_rect();
    let painter = context.layer_painter(egui::LayerId::background());
    painter.rect_filled(screen, 0, DARK.gamma_multiply(0.94));
    painter.rect_filled(screen.with_max_x(SIDEBAR_WIDTH), 0, DARK.gamma_multiply(0.85));
    logo(&painter);
    let version = concat!("Version ", env!("CARGO_PKG_VERSION"));
    painter.text(screen.left_bottom() + vec2(32.0, -24.0), Align2::LEFT_BOTTOM, version, plain(12.0), DIM);
}

/// A ramp seen from its end, with its lit face and its shaded one.
fn logo(painter: &egui::Painter) {
    const SHADED: Color32 = Color32::from_rgb(26, 118, 168);
    let peak = pos2(49.0, 40.0);
    let foot = pos2(55.0, 70.0);
    for (corner, colour) in [(pos2(31.0, 66.0), ACCENT), (pos2(70.0, 63.0), SHADED)] {
        painter.add(egui::Shape::convex_polygon(vec![peak, corner, foot], colour, egui::Stroke::NONE));
    }
    painter.text(pos2(80.0, 56.0), Align2::LEFT_CENTER, "WISHDIR", bold(31.0), TEXT);
}

fn heading(ui: &mut Ui, title: &str) {
    let (rect, _) = ui.allocate_exact_size(vec2(SIDEBAR_WIDTH, 38.0), Sense::hover());
    ui.painter().text(
        rect.left_bottom() + vec2(32.0, -4.0),
        Align2::LEFT_BOTTOM,
        title.to_uppercase(),
        bold(12.0),
        ACCENT,
    );
}

/// One line of the list. Gives whether it was clicked.
fn entry(ui: &mut Ui, name: &str, is_open: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(SIDEBAR_WIDTH, 38.0), Sense::click());
    let is_lit = is_open || response.hovered() || response.has_focus();
    if is_lit {
        let opacity = if is_open { 0.2 } else { 0.1 };
        ui.painter().rect_filled(rect, 0, ACCENT.gamma_multiply(opacity));
    }
    if is_open {
        let stripe = Rect::from_min_size(rect.min, vec2(4.0, rect.height()));
        ui.painter().rect_filled(stripe, 0, ACCENT);
    }
    let colour = if is_lit { TEXT } else { DIM };
    ui.painter().text(rect.left_center() + vec2(32.0, 0.0), Align2::LEFT_CENTER, name, bold(19.0), colour);
    response.clicked()
}
