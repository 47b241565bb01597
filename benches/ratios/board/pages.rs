//! A board of 100,000 players beside one of 1,000.

use super::server::{Server, execute, player};
use crate::{Target, best_times, long_ramp, report};
use std::path::Path;

const ROUNDS: usize = 300;

/// Simulating that many runs would take minutes, so one is sent and the others are written beside it. Their times are
/// bunched between 32 and 64 seconds, where a band of the table of counts is an eighth of a second.
const FILL: &str = "
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < OTHERS)
INSERT INTO players (id, name, folded_name) SELECT printf('%064x', n), 'surfer ' || n, 'surfer' || n FROM numbers;
INSERT INTO runs SELECT lower(hex(randomblob(12))), runs.board, players.id,
    32 + (abs(random()) % 16000000 + abs(random()) % 16000000) / 1e6, runs.microseconds_since_1970, 0, phrases, x''
    FROM players, runs WHERE players.id != runs.player;
DELETE FROM bests;
INSERT INTO bests SELECT player, board, (1023 + 5) * 256 + CAST((seconds - 32) * 8 AS INTEGER), seconds,
    microseconds_since_1970, id, 0 FROM runs;
DELETE FROM bands;
INSERT INTO bands SELECT board, band, COUNT(*) FROM bests GROUP BY board, band;
UPDATE boards SET players = OTHERS + 1;
PRAGMA wal_checkpoint(TRUNCATE);";

fn server_with(players: u32, folder: &Path) -> Server {
    let server = Server::start(folder);
    let accepted = server.remote.submit(&long_ramp::run(&server.level, 0), &player(0)).expect("it is accepted");
    assert!((32.0..64.0).contains(&accepted.time), "the run takes {} s", accepted.time);
    execute(folder, FILL.replace("OTHERS", &(players - 1).to_string()));
    server
}

pub fn measure(folder: &Path) {
    let [short, long] = [1_000, 100_000].map(|players| server_with(players, &folder.join(players.to_string())));
    let (agent, map, id) = (ureq::agent(), long_ramp::NAME, player(0).identity.id());
    let pages = [
        ("a board's page with 100,000 runs, beside 1,000", format!("/maps/{map}")),
        ("  a page from its middle", format!("/maps/{map}?after={id}")),
        ("  the top and a player's place, as the game asks", format!("/api/v1/maps/{map}?limit=10&around={id}")),
    ];
    for (what, path) in pages {
        let [small, large] =
            best_times(ROUNDS, [&mut || short.time_page(&agent, &path), &mut || long.time_page(&agent, &path)]);
        report(
            what,
            large / small,
            "x",
            Target::AtMost(2.0),
            &format!("{:.2} ms and {:.2} ms", large * 1e3, small * 1e3),
        );
    }
}
