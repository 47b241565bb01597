//! The menu: a list of pages on the left, and the open page beside it. Time stands still behind it.

mod club;
mod editor;
mod findings;
mod game_folder;
mod keys;
mod maps;
mod medals;
mod online;
mod page_area;
mod practice;
mod profile;
mod records;
mod review;
mod review_chart;
mod rivals;
mod rules;
mod server_board;
mod setting_rows;
mod settings;
pub(super) mod sidebar;
mod welcome;
mod zones;

use crate::client::play::session::Session;
use crate::client::screen::{Menu, Page};
use crate::client::ui::hud::arrange;
use crate::client::ui::overlays::draw_notices;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

pub(super) fn plugin(app: &mut App) {
    let pages = (
        welcome::draw.run_if(is_open(Page::Welcome)),
        profile::draw_graduation.run_if(is_open(Page::Graduation)),
        arrange::draw.run_if(is_open(Page::HudLayout)),
        profile::draw.run_if(is_open(Page::Profile)),
        practice::draw.run_if(is_open(Page::Practice)),
        maps::draw.run_if(is_open(Page::Maps)),
        review::draw.run_if(is_open(Page::Review)),
        records::draw.run_if(is_open(Page::Records)),
        online::draw.run_if(is_open(Page::Online)),
        settings::draw.run_if(is_open(Page::Settings)),
        keys::draw.run_if(is_open(Page::Keys)),
        editor::draw.run_if(is_open(Page::Editor)),
        zones::draw.run_if(is_open(Page::Zones)),
        findings::draw.run_if(is_open(Page::Findings)),
    );
    let pages = pages.chain().run_if(not(in_state(Menu::Closed)));
    app.init_resource::<welcome::Welcome>()
        .add_systems(EguiPrimaryContextPass, pages.after(sidebar::draw).after(draw_notices));
}

/// A run condition. It keeps a page that needs a map from running without one.
fn is_open(page: Page) -> impl FnMut(Res<State<Menu>>, Option<Res<Session>>) -> bool + Clone {
    move |menu, session| *menu == Menu::Open(page) && sidebar::can_open(page, session.is_some())
}
