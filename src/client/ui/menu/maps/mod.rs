//! The map browser. Only the rows in view are drawn, and the search runs only when something has changed.

mod filters;
mod row;
mod sources;
mod thumbnail;

use super::page_area::PageArea;
use crate::client::maps::catalogue::Catalogue;
use crate::client::maps::choices::PlayerChoices;
use crate::client::maps::choose::MapSearch;
use crate::client::maps::downloads::{Downloads, Request};
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::tasks::Tasks;
use crate::client::shell::commands::Shell;
use crate::client::ui::widgets::note;
use crate::library::{Listing, Query};
use crate::settings::Action;
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Local, Res, ResMut, Result};
use bevy_egui::egui::{self, Align, Key, Layout, Modifiers, Ui};
use row::{Click, Row};
use thumbnail::Pictures;

#[derive(Default)]
struct Shown {
    /// The query and the catalogue's edition that `found` is for.
    searched: Option<(Query, u32)>,
    found: Vec<usize>,
    /// The place in `found` that Enter opens.
    selected: usize,
    pictures: Pictures,
    has_sources_open: bool,
    server: String,
}

#[derive(SystemParam)]
pub(super) struct Browser<'w, 's> {
    shell: Shell<'w>,
    choices: PlayerChoices<'w>,
    search: ResMut<'w, MapSearch>,
    downloads: ResMut<'w, Downloads>,
    catalogue: Res<'w, Catalogue>,
    tasks: Res<'w, Tasks>,
    folder: Res<'w, DataFolder>,
    shown: Local<'s, Shown>,
}

pub(super) fn draw(mut page: PageArea, mut browser: Browser) -> Result {
    page.show("Maps", |ui, screen| browser.show(ui, !screen.has_console()))
}

impl Browser<'_, '_> {
    fn show(&mut self, ui: &mut Ui, has_keys: bool) {
        let step = |key| has_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let steps = isize::from(step(Key::ArrowDown)) - isize::from(step(Key::ArrowUp));
        let (is_entered, wants_random) = self.search_line(ui, has_keys);
        filters::draw(ui, &mut self.search.query);
        if self.shown.has_sources_open {
            sources::panel(ui, &mut self.downloads, &mut self.shell, &self.folder, &mut self.shown.server);
        }
        let is_asking = has_keys && sources::question(ui, &mut self.downloads);
        sources::lists(ui, &mut self.downloads, self.catalogue.edition > 0 && self.catalogue.index.is_none());

        let is_new_query = self.find();
        let Shown { found, selected, .. } = &mut *self.shown;
        *selected = selected.saturating_add_signed(steps).min(found.len().saturating_sub(1));
        let chosen = if wants_random { self.random_place() } else { Some(self.shown.selected) };
        self.shown.selected = chosen.unwrap_or(self.shown.selected);
        let clicked = self.rows(ui, is_new_query || steps != 0 || wants_random);
        let is_opened = wants_random || (is_entered && !is_asking && self.catalogue.edition > 0);
        match clicked
            .or(chosen.filter(|&place| is_opened && place < self.shown.found.len()).map(|it| (it, Click::Open)))
        {
            Some((place, click)) => self.act(self.catalogue.maps[self.shown.found[place]].clone(), click),
            None if is_opened && !wants_random => self.offer_more(),
            None => {}
        }
    }

    /// Gives whether Enter was pressed in it, and whether a random map was asked for.
    fn search_line(&mut self, ui: &mut Ui, has_keys: bool) -> (bool, bool) {
        let controls = |ui: &mut Ui| {
            ui.toggle_value(&mut self.shown.has_sources_open, "Sources");
            if ui.button("Open a file…").clicked() {
                self.search.pick_file(&self.tasks);
            }
            let wants_random = ui.button("Random").on_hover_text("Any of the maps below that has a timer").clicked();
            let field = egui::TextEdit::singleline(&mut self.search.query.words).hint_text("Search");
            let field = ui.add(field.margin(6).desired_width(f32::INFINITY));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if has_keys && ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            (is_entered, wants_random)
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), controls).inner).inner
    }

    /// Gives whether the query has changed.
    fn find(&mut self) -> bool {
        let (shown, now) = (&mut *self.shown, (self.search.query.clone(), self.catalogue.edition));
        if shown.searched.as_ref() == Some(&now) {
            return false;
        }
        shown.found = now.0.find(&self.catalogue.maps, &self.catalogue.marks(&self.choices.get().favourites));
        let before = shown.searched.replace(now.clone());
        if before.as_ref().is_some_and(|(_, edition)| *edition != now.1) {
            shown.pictures = Pictures::default();
        }
        let is_new_query = before.is_none_or(|(query, _)| query != now.0);
        if is_new_query {
            shown.selected = 0;
        }
        is_new_query
    }

    fn random_place(&self) -> Option<usize> {
        let is_timed = |place: &usize| self.catalogue.maps[self.shown.found[*place]].has_zones;
        fastrand::choice((0..self.shown.found.len()).filter(is_timed).collect::<Vec<_>>())
    }

    fn rows(&mut self, ui: &mut Ui, follows_selection: bool) -> Option<(usize, Click)> {
        let Shown { found, selected, pictures, .. } = &mut *self.shown;
        match found.len() {
            0 if self.catalogue.edition == 0 => note(ui, "Listing the maps…"),
            0 if self.shell.config.sv_downloadurl.is_empty() => note(ui, "No map matches."),
            0 => note(ui, "No map matches. Enter asks your server for a map of this name."),
            1 => note(ui, "1 map"),
            count => note(ui, format!("{count} maps")),
        }
        let mut list = egui::ScrollArea::vertical().auto_shrink(false);
        if follows_selection {
            let middle = (*selected as f32 + 0.5) * (row::HEIGHT + ui.spacing().item_spacing.y);
            list = list.vertical_scroll_offset((middle - ui.available_height() / 2.0).max(0.0));
        }
        let mut clicked = None;
        list.show_rows(ui, row::HEIGHT, found.len(), |ui, in_view| {
            for place in in_view {
                let map = &self.catalogue.maps[found[place]];
                let transfer = self.downloads.transfer(&Request::Map(map.name.clone()));
                let row = Row {
                    map,
                    is_selected: place == *selected,
                    is_favourite: self.choices.get().favourites.contains(map.key()),
                    is_finished: self.catalogue.times.finished.contains(map.key()),
                    best: self.catalogue.times.bests.get(map.key()).copied(),
                    download: transfer.and_then(|transfer| transfer.task.progress()),
                };
                let click = row.show(ui, |painter, rect| pictures.draw(painter, rect, map, &self.folder));
                clicked = clicked.or(click.map(|click| (place, click)));
            }
        });
        clicked
    }

    fn act(&mut self, map: Listing, click: Click) {
        let request = Request::Map(map.name.clone());
        match click {
            Click::Open if map.is_installed() => self.shell.order(Action::Map(map.name)),
            Click::Open => self.downloads.request(request),
            Click::Cancel => self.downloads.cancel(&request),
            Click::Remove => self.downloads.remove(map.name, &self.tasks, &self.folder),
            Click::Star => {
                let was_favourite = self.choices.get().favourites.contains(map.key());
                self.choices.change(move |choices| match was_favourite {
                    true => _ = choices.favourites.remove(map.key()),
                    false => _ = choices.favourites.insert(map.key().to_owned()),
                });
            }
        }
    }

    /// Enter with no match may be a slip, so it only ever asks.
    fn offer_more(&mut self) {
        let name = self.search.query.words.trim().to_lowercase();
        if self.catalogue.index.is_none() {
            self.downloads.offer(Request::Lists);
        } else if !self.shell.config.sv_downloadurl.is_empty() && !name.is_empty() {
            self.downloads.offer(Request::Map(name));
        }
    }
}
