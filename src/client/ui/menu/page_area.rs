//! The part of the screen in which a page of the menu draws itself.

use crate::client::screen::{Menu, Screen};
use crate::client::ui::overlays::NoticesUnderPage;
use crate::client::ui::paint::page_room;
use crate::client::ui::widgets::area;
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Res, Result, State};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Ui, vec2};

#[derive(SystemParam)]
pub(super) struct PageArea<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    menu: Res<'w, State<Menu>>,
    screen: Screen<'w>,
    notices: Res<'w, NoticesUnderPage>,
}

impl PageArea<'_, '_> {
    pub fn show(&mut self, title: &str, contents: impl FnOnce(&mut Ui, &mut Screen)) -> Result {
        let context = self.contexts.ctx_mut()?;
        let room = page_room(context.content_rect());
        let size = vec2(room.width(), room.height() - self.notices.height).max(egui::Vec2::splat(100.0));
        area(context, "page").fixed_pos(room.min).constrain(false).show(context, |ui| {
            ui.set_min_size(size);
            ui.set_max_size(size);
            ui.heading(title);
            ui.push_id(self.menu.get(), |ui| contents(ui, &mut self.screen));
        });
        Ok(())
    }
}
