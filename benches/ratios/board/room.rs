//! A room of 64, each sending poses as the game does: what it costs the server, and how late the poses come.

use super::server::{Server, player};
use crate::{Target, long_ramp, report};
use std::path::Path;
use std::time::{Duration, Instant};
use wishdir::board::protocol::{POSE_INTERVAL, Pose, ToPlayer, ToServer};
use wishdir::board::{RoomEvent, RoomLink};

const PLAYERS: u32 = 64;
const SECONDS: u64 = 10;

pub fn measure(folder: &Path) {
    let server = Server::start(folder);
    let frames = long_ramp::run(&server.level, 0).frames;
    let join = |number: u32| {
        let link = RoomLink::join(&server.remote, long_ramp::NAME, player(number.into()));
        assert!(matches!(
            link.wait_for_event(Duration::from_secs(60)),
            Some(RoomEvent::Received(ToPlayer::Welcome { .. }))
        ));
        link
    };
    let links: Vec<RoomLink> = (0..PLAYERS).map(join).collect();
    let (start, work_before) = (Instant::now(), server.processor_seconds());
    let now = || start.elapsed().as_millis() as u64;

    // The players' turns are spread over the interval, as they would be in life.
    let play = |link: RoomLink, number: u32| {
        let (mut delays, mut bytes, mut due) = (Vec::new(), 0, POSE_INTERVAL * number / PLAYERS);
        while start.elapsed().as_secs() < SECONDS {
            match link.wait_for_event(due.saturating_sub(start.elapsed())) {
                Some(RoomEvent::Received(ToPlayer::Poses(poses))) => {
                    delays.extend(poses.iter().map(|(_, pose)| now() - pose.milliseconds));
                    bytes += if number == 0 { serde_json::to_vec(&poses).map_or(0, |text| text.len()) } else { 0 };
                }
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
    report("a room of 64: the server's share of one core", share * 100.0, "%", Target::None, &traffic);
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
