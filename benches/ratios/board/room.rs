//! Players who each send poses as the game does: what they cost the server, and how late the poses come.

use super::server::{Server, player};
use crate::{Target, long_ramp, report};
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::time::{Duration, Instant};
use wishdir::board::protocol::{POSE_INTERVAL, Pose, ToPlayer, ToServer};
use wishdir::board::{Remote, RoomEvent, RoomLink};

const SECONDS: u64 = 10;
/// Under the server's cap on the connections from one address.
const PLAYERS_AN_ADDRESS: u32 = 70;

pub fn measure(folder: &Path) {
    measure_crowd(&folder.join("one"), 64, 1, Target::None);
    measure_crowd(&folder.join("twenty"), 200, 20, Target::AtMost(25.0));
}

/// A way to the server on which a player comes from another address of loopback.
fn from_another_address(server: &Remote, last_byte: u8) -> Remote {
    let target: SocketAddr = server.url().trim_start_matches("http://").parse().expect("the server has an address");
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a port is free");
    let remote =
        Remote::new(&listener.local_addr().expect("it has an address").to_string()).expect("that is an address");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().expect("a runtime can be made");
    let connect = move || -> io::Result<TcpStream> {
        let socket = tokio::net::TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::new(127, 0, 0, last_byte), 0).into())?;
        let stream = runtime.block_on(socket.connect(target))?.into_std()?;
        stream.set_nonblocking(false)?;
        Ok(stream)
    };
    std::thread::spawn(move || -> io::Result<()> {
        loop {
            let ends = [listener.accept()?.0, connect()?];
            for (from, to) in [(0, 1), (1, 0)] {
                ends[to].set_nodelay(true)?;
                let (mut from, mut to) = (ends[from].try_clone()?, ends[to].try_clone()?);
                std::thread::spawn(move || io::copy(&mut from, &mut to));
            }
        }
    });
    remote
}

fn measure_crowd(folder: &Path, players: u32, maps: u32, target: Target) {
    let server = Server::start(folder);
    let frames = long_ramp::run(&server.level, 0).frames;
    let mut ways_in = vec![server.remote.clone()];
    ways_in.extend(
        (1..players.div_ceil(PLAYERS_AN_ADDRESS)).map(|way| from_another_address(&server.remote, 1 + way as u8)),
    );
    let join = |number: u32| {
        let link = RoomLink::to_the_lobby(&ways_in[(number / PLAYERS_AN_ADDRESS) as usize], player(number.into()));
        loop {
            match link.wait_for_event(Duration::from_secs(60)).expect("the server answers") {
                RoomEvent::Received(ToPlayer::Admitted(_)) => {
                    link.send(ToServer::Play(format!("wd1_t1_{}", number % maps)))
                }
                RoomEvent::Received(ToPlayer::Welcome { .. }) => return link,
                RoomEvent::Received(_) => {}
                RoomEvent::Disconnected(cause) => panic!("{cause}"),
            }
        }
    };
    let links: Vec<RoomLink> = (0..players).map(join).collect();
    let (start, work_before) = (Instant::now(), server.processor_seconds());
    let now = || start.elapsed().as_millis() as u64;

    // The players' turns are spread over the interval, as they would be in life.
    let play = |link: RoomLink, number: u32| {
        let (mut delays, mut bytes, mut due) = (Vec::new(), 0, POSE_INTERVAL * number / players);
        while start.elapsed().as_secs() < SECONDS {
            match link.wait_for_event(due.saturating_sub(start.elapsed())) {
                Some(RoomEvent::Received(ToPlayer::Poses(poses))) => {
                    delays.extend(poses.iter().map(|(_, pose)| now() - pose.milliseconds));
                    bytes += if number == 0 { serde_json::to_vec(&poses).map_or(0, |text| text.len()) } else { 0 };
                }
                Some(RoomEvent::Disconnected(cause)) => panic!("{cause}"),
                Some(_) => {}
                None => {
                    let frame = frames[(now() as usize / 15 + number as usize * 40) % frames.len()];
                    link.send(ToServer::Pose(Pose { milliseconds: now(), frame }));
                    due += POSE_INTERVAL;
                }
            }
        }
        (delays, bytes)
    };
    let heard: Vec<(Vec<u64>, usize)> = std::thread::scope(|scope| {
        let players: Vec<_> =
            links.into_iter().zip(0..).map(|(link, number)| scope.spawn(move || play(link, number))).collect();
        players.into_iter().map(|player| player.join().expect("no player panics")).collect()
    });

    let share = (server.processor_seconds() - work_before) / SECONDS as f64;
    let traffic = format!("{:.0} kB a second to each player", heard[0].1 as f64 / 1e3 / SECONDS as f64);
    report(
        &format!("{players} players, {} a room: the server's share of a core", players / maps),
        share * 100.0,
        "%",
        target,
        &traffic,
    );
    let mut delays: Vec<u64> = heard.into_iter().flat_map(|(delays, _)| delays).collect();
    delays.sort_unstable();
    let tail = format!("99% within {} ms, of {} poses", delays[delays.len() * 99 / 100], delays.len());
    report(
        "  a pose's median delay, from player to player",
        delays[delays.len() / 2] as f64,
        "ms",
        Target::None,
        &tail,
    );
}
