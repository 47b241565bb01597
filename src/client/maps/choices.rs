//! The player's favourites and allowed hosts while the game runs.

use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::saver::Saver;
use crate::client::shell::notices::Notices;
use crate::store::Choices;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Chosen>().add_systems(Startup, read);
}

#[derive(Resource, Default)]
pub(crate) struct Chosen(Choices);

fn read(mut chosen: ResMut<Chosen>, folder: Res<DataFolder>, mut notices: ResMut<Notices>) {
    match Choices::open(&folder) {
        Ok(choices) => chosen.0 = choices,
        Err(error) => notices.error(&error),
    }
}

#[derive(SystemParam)]
pub(crate) struct PlayerChoices<'w> {
    chosen: ResMut<'w, Chosen>,
    saver: Res<'w, Saver>,
    folder: Res<'w, DataFolder>,
}

impl PlayerChoices<'_> {
    pub fn get(&self) -> &Choices {
        &self.chosen.0
    }

    /// Takes effect at once, and is saved in the background.
    pub fn change(&mut self, change: impl Fn(&mut Choices) + Send + 'static) {
        change(&mut self.chosen.0);
        let data = self.folder.clone();
        self.saver.save("your choices were not saved", move || Choices::change(&data, change));
    }
}
