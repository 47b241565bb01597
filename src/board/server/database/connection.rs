//! Opening the database.

use super::schema;
use crate::board::protocol::escaped;
use crate::files::{Error, Result};
use sqlx::any::AnyPoolOptions;
use sqlx::{AnyConnection, AnyPool, Connection};
use std::path::Path;
use std::time::Duration;

const CONNECTIONS: u32 = 8;
const PATIENCE: Duration = Duration::from_secs(15);

pub struct Database {
    pub(super) readers: AnyPool,
    pub(super) writers: AnyPool,
}

/// The URL of an SQLite file, which is made if it is not there.
fn sqlite_url(file: &Path) -> Result<String> {
    let file = std::path::absolute(file).map_err(|cause| Error::io("open", file, &cause))?;
    std::fs::create_dir_all(file.parent().unwrap_or(&file)).map_err(|cause| Error::io("write", &file, &cause))?;
    Ok(format!("sqlite:{}?mode=rwc", escaped(&file.to_string_lossy())))
}

impl Database {
    /// Opens a `postgres:` or `sqlite:` URL, or else an SQLite file by its path, and brings its tables up to date.
    pub async fn open(address: &str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let url = match address.split_once(':') {
            Some(("postgres" | "postgresql", _)) => address.to_owned(),
            Some(("sqlite", rest)) if rest.contains('?') => address.to_owned(),
            Some(("sqlite", file)) => sqlite_url(Path::new(file.strip_prefix("//").unwrap_or(file)))?,
            Some((scheme, rest)) if rest.starts_with("//") => {
                return Err(Error::new(format!("the database must be SQLite or PostgreSQL, not `{scheme}`")));
            }
            _ => sqlite_url(Path::new(address))?,
        };
        // The URL may hold a password, so no message repeats it.
        let failed = |cause: &dyn std::fmt::Display| Error::new(format!("cannot open the database: {cause}"));
        let database = Self::connect(&url).await.map_err(|cause| failed(&cause))?;
        schema::migrator().run(&database.writers).await.map_err(|cause| match cause {
            sqlx::migrate::MigrateError::VersionMissing(version) => {
                failed(&format_args!("it has version {version}, which only a later release reads"))
            }
            cause => failed(&cause),
        })?;
        Ok(database)
    }

    async fn connect(url: &str) -> sqlx::Result<Self> {
        let pool = |connections| AnyPoolOptions::new().max_connections(connections).acquire_timeout(PATIENCE);
        // A pool tries again until its patience ends, and then hides the cause. One plain connection tells it at once.
        let mut first = AnyConnection::connect(url).await?;
        if url.starts_with("postgres") {
            let shared = pool(CONNECTIONS).connect(url).await?;
            return Ok(Self { readers: shared.clone(), writers: shared });
        }
        // With a write-ahead log, readers do not wait for the writer. Writers queue here, not in SQLite's sleeps.
        sqlx::query("PRAGMA journal_mode = WAL").execute(&mut first).await?;
        let pool = |connections| pool(connections).test_before_acquire(false).connect(url);
        Ok(Self { readers: pool(CONNECTIONS).await?, writers: pool(1).await? })
    }
}
