//! The part of the screen in which a page of the menu draws itself.

use crate::client::screen::{Menu, Screen};
use crate::client::ui::overlays::NoticesUnderPage;
use crate::client::ui::paint::page_rect;
use crate::client::ui::widgets::area;
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Res, Result, State};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Ui, vec2};

/// A page keeps this size in a tiny window, or above a tall stack of notices.
const SMALLEST_SIZE: egui::Vec2 = vec2(100.0, 100.0);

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
        let rect = page_rect(context.content_rect());
        let size = vec2(rect.width(), rect.height() - self.notices.height).max(SMALLEST_SIZE);
        area(context, "page").fixed_pos(rect.min).constrain(false).show(context, |ui| {
            ui.set_min_size(size);
            ui.set_max_size(size);
            ui.heading(title);
            // With an id of its own, each page keeps its own scroll position.
            ui.push_id(self.menu.get(), |ui| contents(ui, &mut self.screen));
        });
        Ok(())
    }
}
