//! The tables, as a list of migrations. A released one never changes, not even by a space: add the next.

use sqlx::SqlStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

const MIGRATIONS: &[(&str, &str)] = &[
    (
        "players, boards and runs",
        "
CREATE TABLE players (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    folded_name TEXT UNIQUE,
    removed BIGINT NOT NULL DEFAULT 0
);
CREATE TABLE boards (
    id TEXT PRIMARY KEY,
    map TEXT NOT NULL,
    track BIGINT NOT NULL,
    stage BIGINT NOT NULL,
    cvars TEXT NOT NULL,
    edition TEXT NOT NULL,
    players BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX boards_of_a_map ON boards (map);
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    board TEXT NOT NULL REFERENCES boards (id),
    player TEXT NOT NULL REFERENCES players (id),
    seconds DOUBLE PRECISION NOT NULL,
    microseconds_since_1970 BIGINT NOT NULL,
    removed BIGINT NOT NULL DEFAULT 0,
    landmark DOUBLE PRECISION NOT NULL,
    trace BYTEA NOT NULL,
    replay BYTEA NOT NULL
);
CREATE INDEX runs_by_landmark ON runs (board, landmark);
CREATE INDEX runs_of_a_player ON runs (player, board, seconds);
CREATE TABLE bests (
    player TEXT NOT NULL,
    board TEXT NOT NULL,
    band BIGINT NOT NULL,
    seconds DOUBLE PRECISION NOT NULL,
    microseconds_since_1970 BIGINT NOT NULL,
    run TEXT NOT NULL,
    PRIMARY KEY (player, board)
);
CREATE INDEX bests_in_order ON bests (board, band, seconds, microseconds_since_1970, run);
CREATE TABLE bands (
    board TEXT NOT NULL,
    band BIGINT NOT NULL,
    players BIGINT NOT NULL,
    PRIMARY KEY (board, band)
);
CREATE TABLE records (
    microseconds_since_1970 BIGINT NOT NULL,
    run TEXT NOT NULL REFERENCES runs (id),
    PRIMARY KEY (microseconds_since_1970, run)
);
",
    ),
    (
        "runs that do not hold on a later edition",
        "
CREATE TABLE kept_apart (
    run TEXT PRIMARY KEY REFERENCES runs (id),
    edition TEXT NOT NULL,
    reason TEXT NOT NULL
);
",
    ),
    (
        "copies are told by their inputs",
        "
DROP INDEX runs_by_landmark;
ALTER TABLE runs DROP COLUMN landmark;
ALTER TABLE runs RENAME COLUMN trace TO phrases;
CREATE TABLE phrases (
    phrase BIGINT NOT NULL,
    run TEXT NOT NULL,
    PRIMARY KEY (phrase, run)
);
",
    ),
    (
        "names that look alike, and released names",
        "
ALTER TABLE players ADD COLUMN skeleton TEXT;
ALTER TABLE players ADD COLUMN released BIGINT NOT NULL DEFAULT 0;
CREATE INDEX players_by_skeleton ON players (skeleton);
",
    ),
    (
        "points, and records that were lost while away",
        "
ALTER TABLE boards ADD COLUMN tier BIGINT NOT NULL DEFAULT 0;
ALTER TABLE bests ADD COLUMN points BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN points BIGINT NOT NULL DEFAULT 0;
CREATE INDEX players_by_points ON players (points DESC, id);
CREATE TABLE lost_records (
    player TEXT NOT NULL,
    board TEXT NOT NULL,
    run TEXT NOT NULL,
    PRIMARY KEY (player, board)
);
",
    ),
];

pub fn migrator() -> Migrator {
    let mut migrations = Vec::new();
    for (version, &(description, sql)) in (1..).zip(MIGRATIONS) {
        let sql = SqlStr::from_static(sql);
        let skips_transaction = false;
        migrations.push(Migration::new(version, description.into(), MigrationType::Simple, sql, skips_transaction));
    }
    Migrator::with_migrations(migrations)
}

/// Times fall into bands, 256 to each doubling, and `bands` counts the bests in each. A rank is then a sum of a few
/// hundred counts and a count within one band, however long the board is.
pub fn band_of(seconds: f64) -> i64 {
    // A band is the float's exponent and the top bits of its fraction, so bands are in the order of their times.
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const BITS_KEPT: u32 = 8;
    (seconds.to_bits() >> (FRACTION_BITS - BITS_KEPT)).cast_signed()
}
