//! Opening and closing the database, and its write lock.

use super::known_players::KnownPlayers;
use super::write_queue::WriteQueue;
use super::{players, schema};
use crate::board::protocol::escaped;
use crate::files::{Error, Result};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::MigrateError;
use sqlx::{Any, AnyConnection, AnyPool, Connection, Transaction};
use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

const READERS: u32 = 8;
/// For getting a connection, and for closing them all.
const TIMEOUT: Duration = Duration::from_secs(15);

const BEGIN_ON_SQLITE: &str = "BEGIN IMMEDIATE";
/// The lock is named after a table, so boards in other schemas have their own. A server that vanishes while it holds
/// the lock loses it after the timeout.
const BEGIN_ON_POSTGRES: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '30s';
    SELECT pg_advisory_xact_lock('boards'::regclass::oid::bigint)";

pub struct Database {
    pub(super) readers: AnyPool,
    pub(super) writers: Writers,
    pub(super) queue: WriteQueue,
    pub(super) known_players: KnownPlayers,
}

/// What to do about an SQLite file that is not there.
#[derive(Clone, Copy)]
pub enum IfMissing {
    Create,
    Fail,
}

/// The one connection that writes. Writers queue for it here, because SQLite would make them sleep and retry.
#[derive(Clone)]
pub(super) struct Writers {
    pool: AnyPool,
    is_sqlite: bool,
}

impl Writers {
    /// Begins a transaction that holds the write lock.
    pub async fn begin(&self) -> sqlx::Result<Transaction<'static, Any>> {
        self.pool.begin_with(if self.is_sqlite { BEGIN_ON_SQLITE } else { BEGIN_ON_POSTGRES }).await
    }
}

impl Database {
    /// Opens a `postgres:` or `sqlite:` URL, or else an SQLite file by its path, and brings its tables up to date.
    pub async fn open(address: &str, if_missing: IfMissing) -> Result<Self> {
        let url = url_of(address, if_missing)?;
        let database = Self::connect(&url).await.map_err(cannot_open)?;
        if let Err(error) = database.prepare().await {
            _ = database.close().await;
            return Err(error);
        }
        Ok(database)
    }

    async fn connect(url: &str) -> sqlx::Result<Self> {
        let is_sqlite = is_sqlite(url);
        // A pool tries again until its timeout, and then hides the cause. One plain connection tells it at once.
        let mut first = connect_once(url).await?;
        if is_sqlite {
            // With a write-ahead log, readers do not wait for the writer.
            sqlx::query("PRAGMA journal_mode = WAL").execute(&mut first).await?;
        }
        first.close().await?;
        // Only a connection over a network can break while it is idle.
        let options = AnyPoolOptions::new().acquire_timeout(TIMEOUT).test_before_acquire(!is_sqlite);
        let readers = options.clone().max_connections(READERS).connect(url).await?;
        let writers = Writers { pool: options.max_connections(1).connect(url).await?, is_sqlite };
        let queue = WriteQueue::start(writers.clone());
        Ok(Self { readers, queue, writers, known_players: KnownPlayers::default() })
    }

    async fn prepare(&self) -> Result<()> {
        schema::migrator().run(&self.writers.pool).await.map_err(|cause| match cause {
            MigrateError::VersionMissing(version) => {
                cannot_open(format!("it has version {version}, which only a later release reads"))
            }
            cause => cannot_open(cause),
        })?;
        players::add_missing_skeletons(&self.writers).await.map_err(cannot_open)?;
        self.load_known_players().await.map_err(cannot_open)
    }

    /// Leaves all of an SQLite database in its one file.
    pub async fn close(&self) -> Result<()> {
        let cannot_close = |cause: &dyn Display| Error::new(format!("cannot close the database: {cause}"));
        let closed = tokio::time::timeout(TIMEOUT, self.close_pools()).await;
        closed.map_err(|cause| cannot_close(&cause))?.map_err(|cause| cannot_close(&cause))
    }

    async fn close_pools(&self) -> sqlx::Result<()> {
        self.readers.close().await;
        if self.writers.is_sqlite {
            // SQLite does this by itself only when no other process has the file open.
            sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").execute(&self.writers.pool).await?;
        }
        self.writers.pool.close().await;
        Ok(())
    }
}

pub(super) async fn connect_once(url: &str) -> sqlx::Result<AnyConnection> {
    sqlx::any::install_default_drivers();
    tokio::time::timeout(TIMEOUT, AnyConnection::connect(url)).await.map_err(std::io::Error::from)?
}

/// The URL may hold a password, so no message repeats it.
pub(super) fn cannot_open(cause: impl Display) -> Error {
    Error::new(format!("cannot open the database: {cause}"))
}

pub(super) fn is_sqlite(url: &str) -> bool {
    url.starts_with("sqlite:")
}

pub(super) fn url_of(address: &str, if_missing: IfMissing) -> Result<String> {
    match address.split_once(':') {
        _ if postgres_url(address).is_some() => Ok(address.to_owned()),
        Some(("sqlite", rest)) if rest.contains('?') => Ok(address.to_owned()),
        Some(("sqlite", file)) => sqlite_url(Path::new(file.strip_prefix("//").unwrap_or(file)), if_missing),
        Some((scheme, rest)) if rest.starts_with("//") => {
            Err(Error::new(format!("the database must be SQLite or PostgreSQL, not `{scheme}`")))
        }
        _ => sqlite_url(Path::new(address), if_missing),
    }
}

fn sqlite_url(file: &Path, if_missing: IfMissing) -> Result<String> {
    let file = std::path::absolute(file).map_err(|cause| Error::io("open", file, &cause))?;
    match if_missing {
        IfMissing::Create => {
            let folder = file.parent().unwrap_or(&file);
            std::fs::create_dir_all(folder).map_err(|cause| Error::io("write", &file, &cause))?;
        }
        IfMissing::Fail => {
            file.metadata().map_err(|cause| Error::io("open", &file, &cause))?;
        }
    }
    Ok(format!("sqlite:{}?mode=rwc", escaped(&file.to_string_lossy())))
}

/// `address` itself, unless it names an SQLite file.
pub fn postgres_url(address: &str) -> Option<&str> {
    matches!(address.split_once(':'), Some(("postgres" | "postgresql", _))).then_some(address)
}
