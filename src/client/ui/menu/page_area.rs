//! The part of the screen in which a page of the menu draws itself.

use super::sidebar::SIDEBAR_WIDTH;
use crate::client::screen::{Menu, Screen};
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Res, Result, State};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Ui, vec2};

const WIDEST_PAGE: f32 = 860.0;
const PAGE_MARGIN: f32 = 36.0;

#[derive(SystemParam)]
pub(super) struct PageArea<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    menu: Res<'w, State<Menu>>,
    screen: Screen<'w>,
}

impl PageArea<'_, '_> {
    pub fn show(&mut self, title: &str, contents: impl FnOnce(&mut Ui, &mut Screen)) -> Result {
        let context = self.contexts.ctx_mut()?;
        let room = context.content_rect().with_min_x(SIDEBAR_WIDTH).shrink(PAGE_MARGIN);
        let size = vec2(room.width().min(WIDEST_PAGE), room.height()).max(egui::Vec2::splat(100.0));
        // egui hides an area for the frame in which it first measures it, so every page is drawn in the same one.
        egui::Area::new("page".into()).fixed_pos(room.min).constrain(false).fade_in(false).show(context, |ui| {
            ui.set_min_size(size);
            ui.set_max_size(size);
            ui.heading(title);
            ui.push_id(self.menu.get(), |ui| contents(ui, &mut self.screen));
        });
        Ok(())
    }
}
