//! Hosting a server from the game, and looking for one on the local network.

use crate::board::{FetchOptions, FoundServer, Hosted, Identity, ServeOptions, look_for_servers};
use crate::client::platform::data_folder::DataFolder;
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::shell::commands::Shell;
use crate::client::shell::config::Config;
use crate::client::shell::notices::LineKind;
use crate::files::{Error, Result, limits};
use crate::library::Hosts;
use crate::map::LoadOptions;
use crate::settings::{Edit, Preferences, Reach, Value};
use crate::store;
use bevy::prelude::*;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::num::NonZeroU32;
use std::time::Duration;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Hosting>()
        .init_resource::<Neighbours>()
        .add_systems(Update, follow_the_wish.run_if(has_a_wish));
}

#[derive(Resource, Default)]
pub struct Hosting {
    pub server: Option<OwnServer>,
    changing: Task,
    /// The player's last order, until the change before it is through.
    wish: Option<Wish>,
}

#[derive(Clone, Copy)]
pub(crate) enum Wish {
    /// Start the server, or start it again with another reach or other settings.
    Host(Reach),
    Stop,
}

pub struct OwnServer {
    pub reach: Reach,
    /// The one to pass on.
    pub address: SocketAddr,
    hosted: Hosted,
}

/// What the last look found.
#[derive(Resource, Default)]
pub struct Neighbours {
    pub found: Option<Vec<FoundServer>>,
    pub looking: Task,
}

impl Hosting {
    pub fn is_changing(&self) -> bool {
        self.changing.is_running() || self.wish.is_some()
    }
}

impl OwnServer {
    /// As `net_server` has it for the host.
    fn address_on_this_machine(&self) -> String {
        format!("{}:{}", Ipv4Addr::LOCALHOST, self.address.port())
    }

    fn start(reach: Reach, preferences: &Preferences, data: store::DataFolder) -> Result<Self> {
        let hosted = Hosted::start(serve_options(reach, preferences, data)?)?;
        let ip = if reach == Reach::Network { address_on_the_network() } else { None };
        let address = SocketAddr::new(ip.unwrap_or(Ipv4Addr::LOCALHOST.into()), hosted.address.port());
        Ok(Self { reach, address, hosted })
    }
}

pub(crate) fn wish(In(wish): In<Wish>, mut hosting: ResMut<Hosting>) {
    hosting.wish = Some(wish);
}

fn has_a_wish(hosting: Res<Hosting>) -> bool {
    hosting.wish.is_some() && !hosting.changing.is_running()
}

fn follow_the_wish(
    mut hosting: ResMut<Hosting>,
    mut config: ResMut<Config>,
    folder: Res<DataFolder>,
    tasks: Res<Tasks>,
) {
    let Some(wish) = hosting.wish.take() else { return };
    let old_server = hosting.server.take();
    if matches!(wish, Wish::Stop)
        && old_server.as_ref().is_some_and(|old| config.net_server == old.address_on_this_machine())
    {
        config.set_until_quitting(&Edit::Reset("net_server"));
    }
    let preferences = Preferences::clone(&config);
    let data = folder.0.clone();
    let change = move |_: &_| {
        if let Some(old_server) = old_server {
            old_server.hosted.stop()?;
        }
        match wish {
            Wish::Host(reach) => OwnServer::start(reach, &preferences, data).map(Some),
            Wish::Stop => Ok(None),
        }
    };
    hosting.changing = tasks.start(change, join_own_server);
}

fn serve_options(reach: Reach, preferences: &Preferences, data: store::DataFolder) -> Result<ServeOptions> {
    let ip = if reach == Reach::Network { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
    let mut fetch = None;
    if preferences.net_host_library {
        let most_bytes = limits::HOSTED_LIBRARY_MIB << 20;
        fetch = Some(FetchOptions { data: data.clone(), hosts: Hosts::new(preferences)?, most_bytes });
    }
    Ok(ServeOptions {
        listen: format!("{ip}:{}", preferences.net_port),
        maps: None,
        load: data.with_player_files(LoadOptions { game_folders: preferences.fs_game_folders.clone(), ..default() }),
        database: data.board_database().to_string_lossy().into_owned(),
        runs_a_minute: NonZeroU32::new(limits::RUNS_A_MINUTE).expect("no limit is zero"),
        timeout: Duration::from_secs(limits::IDLE_SECONDS),
        behind_proxy: false,
        findable_as: Some(Identity::of(&data)?.named(&preferences.name)?.name),
        fetch,
        webhook: None,
    })
}

/// The address from which this machine would reach others. Connecting a UDP socket only looks the route up, and sends nothing.
fn address_on_the_network() -> Option<IpAddr> {
    /// It is reserved for examples, so it is on no machine's own network.
    const FAR_AWAY: (Ipv4Addr, u16) = (Ipv4Addr::new(192, 0, 2, 1), 9);
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect(FAR_AWAY).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

fn join_own_server(In(server): In<Option<OwnServer>>, mut hosting: ResMut<Hosting>, mut shell: Shell) {
    let Some(server) = server else { return };
    // The server ends with the game, so the next launch must not look for it.
    shell.config.set_until_quitting(&Edit::Cvar("net_server", Value::Text(server.address_on_this_machine())));
    let who = if server.reach == Reach::Network { "your network" } else { "this machine only" };
    shell.notices.show(format!("Hosting at {}, for {who}", server.address));
    hosting.server = Some(server);
}

pub(crate) fn look(mut neighbours: ResMut<Neighbours>, config: Res<Config>, tasks: Res<Tasks>) {
    let addresses = config.net_look_at.clone();
    let port = config.net_port as u16;
    let look = move |_: &_| {
        let parse = |word: &str| -> Result<SocketAddr> {
            let ip: Ipv4Addr =
                word.parse().map_err(|_| Error::new(format!("net_look_at has `{word}`, which is no IPv4 address")))?;
            Ok((ip, port).into())
        };
        look_for_servers(&addresses.split_whitespace().map(parse).collect::<Result<Vec<_>>>()?)
    };
    neighbours.looking = tasks.start(look, take_found);
}

fn take_found(In(found): In<Vec<FoundServer>>, mut neighbours: ResMut<Neighbours>, mut shell: Shell) {
    for server in &found {
        shell.notices.print(LineKind::Plain, &format!("Found {}'s server at {}", server.beacon.name, server.address));
    }
    neighbours.found = Some(found);
}
