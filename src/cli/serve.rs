//! `wishdir serve`: hosts boards and rooms.

use super::Context;
use super::get::hosts;
use super::output;
use crate::board::protocol::checked_name;
use crate::board::{FetchOptions, ServeOptions, Webhook, serve};
use crate::files::{Result, limits};
use crate::map::LoadOptions;
use std::io::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;
use tracing_subscriber::EnvFilter;

/// What is logged unless `RUST_LOG` says otherwise.
const DEFAULT_LOG_FILTER: &str = "warn,wishdir=info";

#[derive(clap::Args)]
pub struct Arguments {
    /// The address and port; 0.0.0.0:27080 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:27080")]
    listen: String,
    /// A folder of maps to serve beside the shipped and installed ones
    #[arg(long, value_name = "FOLDER")]
    maps: Option<PathBuf>,
    /// A folder of server patches and zones for the maps
    #[arg(long, value_name = "FOLDER")]
    patches: Option<PathBuf>,
    #[command(flatten)]
    database: DatabaseOption,
    /// How many runs one address may send in a minute; it may make 25 times as many requests
    #[arg(long, value_name = "N", default_value_t = limits::RUNS_A_MINUTE, value_parser = clap::value_parser!(u32).range(1..))]
    rate: u32,
    /// Close a connection that sends no request, or reads none of its answer, for this long
    #[arg(long, value_name = "SECONDS", default_value_t = limits::IDLE_SECONDS, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    /// Take each caller's address from the X-Forwarded-For header, which the proxy must set
    #[arg(long)]
    behind_proxy: bool,
    /// Answer players who look for a server on the local network, under this name
    #[arg(long, value_name = "NAME")]
    findable: Option<String>,
    /// Install the library's maps that players choose, until the installed maps come to this many MiB
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    fetch_maps: Option<u32>,
    /// Post new records to this Discord webhook [default: WISHDIR_WEBHOOK, which keeps it off the command line]
    #[arg(long, value_name = "URL")]
    webhook: Option<String>,
}

#[derive(clap::Args)]
pub struct DatabaseOption {
    /// A postgres:// URL, or an SQLite file or sqlite: URL [default: board/board.sqlite in the data folder]
    #[arg(long, global = true, value_name = "URL")]
    database: Option<String>,
}

impl DatabaseOption {
    pub fn address(self, context: &Context) -> String {
        self.database.unwrap_or_else(|| context.data.board_database().to_string_lossy().into_owned())
    }
}

pub fn run(arguments: Arguments, context: &Context) -> output::Result {
    log_to_standard_error();
    let fetch_options = |mebibytes: u32| -> Result<FetchOptions> {
        Ok(FetchOptions { data: context.data.clone(), hosts: hosts(context)?, most_bytes: u64::from(mebibytes) << 20 })
    };
    let webhook = arguments.webhook.or_else(|| std::env::var("WISHDIR_WEBHOOK").ok().filter(|url| !url.is_empty()));
    let options = ServeOptions {
        listen: arguments.listen,
        maps: arguments.maps,
        load: LoadOptions { patches: arguments.patches, finds_installed_css: true, ..context.load_options() },
        database: arguments.database.address(context),
        runs_a_minute: NonZeroU32::new(arguments.rate).expect("the parser refuses zero"),
        timeout: Duration::from_secs(arguments.timeout),
        behind_proxy: arguments.behind_proxy,
        findable_as: arguments.findable.as_deref().map(checked_name).transpose()?.map(str::to_owned),
        fetch: arguments.fetch_maps.map(fetch_options).transpose()?,
        webhook: webhook.as_deref().map(Webhook::at).transpose()?,
    };
    // The server goes on whether or not anyone reads this.
    let announce = |address, maps| _ = output::print(|out| writeln!(out, "serving {maps} maps at http://{address}"));
    Ok(serve(options, announce)?)
}

fn log_to_standard_error() {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new(DEFAULT_LOG_FILTER));
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    // With standard error closed there is nobody left to tell, and trying would panic.
    logger.with_ansi(false).with_target(false).log_internal_errors(false).init();
}
