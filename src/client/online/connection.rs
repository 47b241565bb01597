//! The server that `net_server` names, and who the player is there.

use crate::board::{Identity, Player, Remote};
use crate::client::platform::background::Job;
use crate::client::platform::data_folder::DataFolder;
use crate::client::shell::config::Config;
use crate::client::shell::notices::Notices;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, follow_cvars);
}

/// Exists while a server is chosen, and is replaced when the server or the name changes.
#[derive(Resource, Clone)]
pub struct Connection {
    pub remote: Remote,
    pub player: Player,
}

fn follow_cvars(
    (config, folder): (Res<Config>, Res<DataFolder>),
    (mut notices, mut commands): (ResMut<Notices>, Commands),
    (mut followed, mut preparing): (Local<(String, String)>, Local<Job<Connection>>),
) {
    if (&followed.0, &followed.1) != (&config.net_server, &config.name) {
        *followed = (config.net_server.clone(), config.name.clone());
        commands.remove_resource::<Connection>();
        let ((address, name), data) = (followed.clone(), folder.0.clone());
        *preparing = match address.trim() {
            "" => Job::default(),
            _ => Job::start(move || {
                Ok(Connection { remote: Remote::new(&address)?, player: Identity::of(&data)?.named(&name)? })
            }),
        };
    }
    match preparing.take() {
        Some(Ok(connection)) => commands.insert_resource(connection),
        Some(Err(error)) => notices.error(&error),
        None => {}
    }
}
