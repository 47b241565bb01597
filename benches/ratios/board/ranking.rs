//! The ranking of 10,000 players on 900 maps, beside that of 100.

use super::server::{Server, execute};
use crate::{Target, best_times, report};
use std::path::Path;

const ROUNDS: usize = 300;
const MAPS: u32 = 900;

/// Each player has a best on 30 of the maps. The rows are written straight into the database.
const FILL: &str = "
WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 899)
INSERT INTO boards (id, map, track, stage, cvars, edition, tier) SELECT n, 'map_' || n, 0, 0, '{}', '', 1 + n % 6 FROM numbers;
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < PLAYERS)
INSERT INTO players (id, name, folded_name) SELECT printf('%064x', n), 'surfer ' || n, 'surfer' || n FROM numbers;
INSERT INTO bests SELECT players.id, boards.id, 0, 32 + abs(random()) % 32000 / 1e3, 0, '', tier * (10 + abs(random()) % 50)
    FROM players, boards WHERE (players.rowid + boards.rowid) % 30 = 0;
UPDATE players SET points = (SELECT SUM(points) FROM bests WHERE player = players.id);
PRAGMA wal_checkpoint(TRUNCATE);";

fn server_with(players: u32, folder: &Path) -> Server {
    std::fs::create_dir_all(folder).expect("a folder can be made");
    for number in 0..MAPS {
        std::fs::write(folder.join(format!("map_{number}.ron")), "(version: 1, items: [])")
            .expect("a map can be written");
    }
    let server = Server::start(folder);
    execute(folder, FILL.replace("PLAYERS", &players.to_string()));
    server
}

pub fn measure(folder: &Path) {
    let [few, many] = [100, 10_000].map(|players| server_with(players, &folder.join(players.to_string())));
    let agent = ureq::agent();
    let pages = [
        ("the ranking's page with 10,000 players, beside 100", "/players", "/players", Target::AtMost(2.0)),
        ("  its last page", "/players?skip=50", "/players?skip=9950", Target::None),
    ];
    for (what, path_with_few, path_with_many, target) in pages {
        let [small, large] = best_times(
            ROUNDS,
            [&mut || few.time_page(&agent, path_with_few), &mut || many.time_page(&agent, path_with_many)],
        );
        report(what, large / small, "x", target, &format!("{:.2} ms and {:.2} ms", large * 1e3, small * 1e3));
    }
}
