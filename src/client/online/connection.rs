//! The server that `net_server` names, and who the player is there.

use crate::board::{Identity, Player, Remote};
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::tasks::{Task, TaskResults, Tasks};
use crate::client::shell::config::Config;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    // Otherwise a quick task could make the new connection before the command that removes the old one is applied.
    app.add_systems(PreUpdate, follow_cvars.after(TaskResults));
}

/// Exists while a server is chosen, and is replaced when the server or the name changes.
#[derive(Resource, Clone)]
pub struct Connection {
    pub remote: Remote,
    pub player: Player,
}

/// The cvars that the connection was last made from.
#[derive(Default)]
struct Followed {
    server: String,
    name: String,
    /// It reads the player's key, or makes one.
    preparing: Task,
}

fn follow_cvars(
    config: Res<Config>,
    folder: Res<DataFolder>,
    tasks: Res<Tasks>,
    mut commands: Commands,
    mut followed: Local<Followed>,
) {
    if followed.server == config.net_server && followed.name == config.name {
        return;
    }
    commands.remove_resource::<Connection>();
    *followed = Followed { server: config.net_server.clone(), name: config.name.clone(), preparing: Task::default() };
    if followed.server.trim().is_empty() {
        return;
    }
    let server = followed.server.clone();
    let name = followed.name.clone();
    let data = folder.0.clone();
    let prepare = move |_: &_| {
        let remote = Remote::new(&server)?;
        let player = Identity::of(&data)?.named(&name)?;
        Ok(Connection { remote, player })
    };
    followed.preparing = tasks.start(prepare, connect);
}

fn connect(In(connection): In<Connection>, mut commands: Commands) {
    commands.insert_resource(connection);
}
