//! The map browser. Only the rows in view are drawn, and the search runs only when something has changed.

mod filters;
pub(super) mod guide;
mod row;
mod sources;
mod thumbnail;

use super::page_area::PageArea;
use crate::client::maps::catalogue::Catalogue;
use crate::client::maps::choices::PlayerChoices;
use crate::client::maps::choose::MapSearch;
use crate::client::maps::downloads::{Downloads, Request};
use crate::client::maps::progress::Progress;
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::tasks::Tasks;
use crate::client::shell::commands::Shell;
use crate::client::ui::widgets::{note, take_key};
use crate::library::Query;
use crate::settings::Action;
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Local, Res, ResMut, Result};
use bevy_egui::egui::{self, Align, Key, Layout, Ui};
use row::{Click, Row};
use thumbnail::Pictures;

/// What the page keeps from one frame to the next.
#[derive(Default)]
struct BrowserState {
    /// The query that `found` is for.
    searched_query: Option<Query>,
    /// The edition of the catalogue that `found` and `pictures` are for.
    searched_edition: u32,
    /// For each row, its map's index in the catalogue.
    found: Vec<usize>,
    /// The row that Enter opens.
    selected: usize,
    pictures: Pictures,
    has_sources_open: bool,
    typed_download_url: String,
}

/// What the player did in the line at the top.
#[derive(Default)]
struct SearchInput {
    is_entered: bool,
    wants_random: bool,
}

#[derive(SystemParam)]
pub(super) struct Browser<'w, 's> {
    shell: Shell<'w>,
    choices: PlayerChoices<'w>,
    search: ResMut<'w, MapSearch>,
    downloads: ResMut<'w, Downloads>,
    catalogue: Res<'w, Catalogue>,
    progress: Res<'w, Progress>,
    tasks: Res<'w, Tasks>,
    folder: Res<'w, DataFolder>,
    state: Local<'s, BrowserState>,
}

pub(super) fn draw(mut page: PageArea, mut browser: Browser) -> Result {
    page.show("Maps", |ui, screen| {
        let has_keyboard = !screen.has_console();
        browser.show(ui, has_keyboard);
    })
}

impl Browser<'_, '_> {
    fn show(&mut self, ui: &mut Ui, has_keyboard: bool) {
        let rows_down = if has_keyboard { take_arrow_keys(ui) } else { 0 };
        let input = self.search_line(ui, has_keyboard);
        filters::draw(ui, &mut self.search.query);
        if self.state.has_sources_open {
            sources::panel(ui, &mut self.downloads, &mut self.shell, &self.folder, &mut self.state.typed_download_url);
        }
        if self.search.query == Query::default() {
            guide::draw(ui, &self.progress, &mut self.shell, &mut self.search.query.words);
        }
        let is_asking = has_keyboard && sources::question(ui, &mut self.downloads);
        let lacks_lists = self.has_catalogue() && self.catalogue.index.is_none();
        sources::lists(ui, &mut self.downloads, lacks_lists);

        let is_new_query = self.update_search();
        let last_row = self.state.found.len().saturating_sub(1);
        self.state.selected = self.state.selected.saturating_add_signed(rows_down).min(last_row);
        let random_row = if input.wants_random { self.random_row() } else { None };
        if let Some(row) = random_row {
            self.state.selected = row;
        }
        self.match_count(ui);
        let clicked = self.rows(ui, is_new_query || rows_down != 0 || input.wants_random);

        if let Some((row, click)) = clicked {
            self.act(row, click);
        } else if let Some(row) = random_row {
            self.act(row, Click::Open);
        } else if input.is_entered && !input.wants_random && !is_asking && self.has_catalogue() {
            self.open_selected();
        }
    }

    /// False until the maps have been listed for the first time.
    fn has_catalogue(&self) -> bool {
        self.catalogue.edition > 0
    }

    fn search_line(&mut self, ui: &mut Ui, has_keyboard: bool) -> SearchInput {
        let mut input = SearchInput::default();
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.toggle_value(&mut self.state.has_sources_open, "Sources");
                if ui.button("Open a file…").clicked() {
                    self.search.pick_file(&self.tasks);
                }
                let random = ui.button("Random").on_hover_text("Any of the maps below that has a timer");
                input.wants_random = random.clicked();
                let field = egui::TextEdit::singleline(&mut self.search.query.words).hint_text("Search");
                let field = ui.add(field.margin(6).desired_width(f32::INFINITY));
                input.is_entered = field.lost_focus() && ui.input(|keys| keys.key_pressed(Key::Enter));
                if has_keyboard && ui.memory(|memory| memory.focused().is_none()) {
                    field.request_focus();
                }
            });
        });
        input
    }

    /// Searches again if the query or the catalogue has changed. Gives whether the query has.
    fn update_search(&mut self) -> bool {
        let state = &mut *self.state;
        let query = &self.search.query;
        let is_new_query = state.searched_query.as_ref() != Some(query);
        let is_new_edition = state.searched_edition != self.catalogue.edition;
        if is_new_query || is_new_edition {
            let marks = self.catalogue.marks(&self.choices.get().favourites);
            state.found = query.find(&self.catalogue.maps, &marks);
        }
        if is_new_edition {
            state.searched_edition = self.catalogue.edition;
            state.pictures = Pictures::default();
        }
        if is_new_query {
            state.searched_query = Some(query.clone());
            state.selected = 0;
        }
        is_new_query
    }

    /// Any row whose map has a timer.
    fn random_row(&self) -> Option<usize> {
        let mut timed_rows = Vec::new();
        for (row, &index) in self.state.found.iter().enumerate() {
            if self.catalogue.maps[index].has_zones {
                timed_rows.push(row);
            }
        }
        fastrand::choice(timed_rows)
    }

    fn match_count(&self, ui: &mut Ui) {
        match self.state.found.len() {
            0 if !self.has_catalogue() => note(ui, "Listing the maps…"),
            0 if self.shell.config.sv_downloadurl.is_empty() => note(ui, "No map matches."),
            0 => note(ui, "No map matches. Enter asks your server for a map of this name."),
            1 => note(ui, "1 map"),
            count => note(ui, format!("{count} maps")),
        }
    }

    /// Gives the row that was clicked, and what in it.
    fn rows(&mut self, ui: &mut Ui, scrolls_to_selection: bool) -> Option<(usize, Click)> {
        let BrowserState { found, selected, pictures, .. } = &mut *self.state;
        let mut list = egui::ScrollArea::vertical().auto_shrink(false);
        if scrolls_to_selection {
            let middle = (*selected as f32 + 0.5) * (row::HEIGHT + ui.spacing().item_spacing.y);
            list = list.vertical_scroll_offset((middle - ui.available_height() / 2.0).max(0.0));
        }
        let mut clicked = None;
        list.show_rows(ui, row::HEIGHT, found.len(), |ui, in_view| {
            for number in in_view {
                let map = &self.catalogue.maps[found[number]];
                let transfer = self.downloads.transfer(&Request::Map(map.name.clone()));
                let row = Row {
                    map,
                    is_selected: number == *selected,
                    is_favourite: self.choices.get().favourites.contains(map.key()),
                    is_finished: self.catalogue.times.finished.contains(map.key()),
                    best: self.catalogue.times.bests.get(map.key()).copied(),
                    medal: self.progress.profile.of_map(&map.name).and_then(|finished| finished.medal),
                    download: transfer.and_then(|transfer| transfer.task.progress()),
                };
                if let Some(click) = row.show(ui, |painter, rect| pictures.draw(painter, rect, map, &self.folder)) {
                    clicked = Some((number, click));
                }
            }
        });
        clicked
    }

    fn act(&mut self, row: usize, click: Click) {
        let map = self.catalogue.maps[self.state.found[row]].clone();
        let request = Request::Map(map.name.clone());
        match click {
            Click::Open if map.is_installed() => self.shell.order(Action::Map(map.name)),
            Click::Open => self.downloads.request(request),
            Click::Cancel => self.downloads.cancel(&request),
            Click::Remove => self.downloads.remove(map.name, &self.tasks, &self.folder),
            Click::Star => self.toggle_favourite(map.key().to_owned()),
        }
    }

    fn toggle_favourite(&mut self, key: String) {
        let was_favourite = self.choices.get().favourites.contains(&key);
        self.choices.change(move |choices| {
            if was_favourite {
                choices.favourites.remove(&key);
            } else {
                choices.favourites.insert(key.clone());
            }
        });
    }

    fn open_selected(&mut self) {
        if self.state.found.is_empty() {
            self.offer_download();
        } else {
            self.act(self.state.selected, Click::Open);
        }
    }

    /// Enter with no match may be a slip, so nothing is fetched until the player agrees.
    fn offer_download(&mut self) {
        let name = self.search.query.words.trim().to_lowercase();
        if self.catalogue.index.is_none() {
            self.downloads.offer(Request::Lists);
        } else if !self.shell.config.sv_downloadurl.is_empty() && !name.is_empty() {
            self.downloads.offer(Request::Map(name));
        }
    }
}

/// Gives the number of rows by which the selection moves down.
fn take_arrow_keys(ui: &Ui) -> isize {
    let down = take_key(ui, Key::ArrowDown);
    let up = take_key(ui, Key::ArrowUp);
    isize::from(down) - isize::from(up)
}
