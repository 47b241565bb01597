//! The menu: a list of pages on the left, and the open page beside it. Time stands still behind it.

mod findings;
mod keys;
mod maps;
mod practice;
mod records;
mod settings;
mod zones;

use super::theme::{ACCENT, DIM, INK, TEXT, bold, plain};
use crate::client::screen::Screen;
use crate::client::session::Session;
use crate::settings::Page;
use bevy::ecs::system::SystemParam;
use bevy::prelude::{App, AppExit, IntoScheduleConfigs, MessageWriter, Res, ResMut, Result};
use bevy_egui::egui::{self, Align2, Color32, Rect, Sense, Ui, pos2, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

const SIDEBAR_WIDTH: f32 = 250.0;
const WIDEST_PAGE: f32 = 860.0;
const PAGE_MARGIN: f32 = 36.0;

/// Each page, its name, and whether it needs an open map.
const PAGES: [(Page, &str, bool); 7] = [
    (Page::Practice, "This run", true),
    (Page::Maps, "Maps", false),
    (Page::Records, "Records", true),
    (Page::Settings, "Settings", false),
    (Page::Keys, "Keys", false),
    (Page::Zones, "Zones", true),
    (Page::Findings, "Map check", true),
];

pub(super) fn plugin(app: &mut App) {
    let open = |page| {
        move |screen: Res<Screen>, session: Option<Res<Session>>| {
            screen.menu == Some(page) && can_open(page, session.is_some())
        }
    };
    let pages = (
        practice::draw.run_if(open(Page::Practice)),
        maps::draw.run_if(open(Page::Maps)),
        records::draw.run_if(open(Page::Records)),
        settings::draw.run_if(open(Page::Settings)),
        keys::draw.run_if(open(Page::Keys)),
        zones::draw.run_if(open(Page::Zones)),
        findings::draw.run_if(open(Page::Findings)),
    );
    app.add_systems(EguiPrimaryContextPass, pages.chain().after(draw));
}

fn can_open(page: Page, has_map: bool) -> bool {
    has_map || PAGES.iter().any(|&(known, _, needs_map)| known == page && !needs_map)
}

/// Where a page draws itself.
#[derive(SystemParam)]
struct Sheet<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    screen: ResMut<'w, Screen>,
}

impl Sheet<'_, '_> {
    fn show(&mut self, title: &str, contents: impl FnOnce(&mut Ui, &mut Screen)) -> Result {
        let context = self.contexts.ctx_mut()?;
        let room = context.content_rect().with_min_x(SIDEBAR_WIDTH).shrink(PAGE_MARGIN);
        let size = vec2(room.width().min(WIDEST_PAGE), room.height()).max(egui::Vec2::splat(100.0));
        let area = egui::Area::new(egui::Id::new(("page", self.screen.menu.map(|page| page as u8))));
        area.fixed_pos(room.min).constrain(false).fade_in(false).show(context, |ui| {
            ui.set_min_size(size);
            ui.set_max_size(size);
            ui.heading(title);
            contents(ui, &mut self.screen);
        });
        Ok(())
    }
}

pub(super) fn draw(
    mut contexts: EguiContexts,
    mut screen: ResMut<Screen>,
    session: Option<Res<Session>>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let Some(open) = screen.menu else { return Ok(()) };
    let context = contexts.ctx_mut()?;
    let (whole, backdrop) = (context.content_rect(), context.layer_painter(egui::LayerId::background()));
    backdrop.rect_filled(whole, 0, INK.gamma_multiply(0.94));
    backdrop.rect_filled(whole.with_max_x(SIDEBAR_WIDTH), 0, INK.gamma_multiply(0.85));
    logo(&backdrop);
    let version = concat!("Version ", env!("CARGO_PKG_VERSION"));
    backdrop.text(whole.left_bottom() + vec2(32.0, -24.0), Align2::LEFT_BOTTOM, version, plain(12.0), DIM);
    egui::Area::new("sidebar".into()).fixed_pos([0.0, 116.0]).constrain(false).fade_in(false).show(context, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if session.is_some() && entry(ui, "Resume", false) {
            screen.menu = None;
        }
        ui.add_space(16.0);
        for (page, name, _) in PAGES.into_iter().filter(|&(page, ..)| can_open(page, session.is_some())) {
            if entry(ui, name, page == open) {
                screen.menu = Some(page);
            }
        }
        ui.add_space(16.0);
        if entry(ui, "Quit", false) {
            exit.write(AppExit::Success);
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
