//! The map library with 3,000 maps listed: a search beside a frame, and the game's start beside one without the lists.

#[path = "../../tests/suite/library/mirror.rs"]
#[expect(dead_code, reason = "a benchmark has no use for a host that misbehaves")]
mod mirror;

use super::{Target, best_times, report, timed};
use mirror::Mirror;
use std::path::Path;
use wishdir::Rules;
use wishdir::client::app::{self, Launch};
use wishdir::client::play::session::Session;
use wishdir::library::{Index, Marks, Order, Query, list_maps};
use wishdir::store::DataFolder;

const ROUNDS: usize = 15;
const FRAME_SECONDS: f64 = 1.0 / 240.0;

/// `mirror` is a copy of the community's hosts, and `map` a Source map, whose load looks its name up in the lists.
pub fn measure(mirror: &Path, map: &Path) {
    let (host, folders) =
        (Mirror::start(Some(mirror.into())), [(); 2].map(|()| tempfile::tempdir().expect("a folder")));
    let mut update = std::process::Command::new(env!("CARGO_BIN_EXE_wishdir"));
    update.args(["maps", "--update", "--installed", "--set", &format!("net_mirror={}", host.url)]);
    assert!(update.env("WISHDIR_DATA_DIR", folders[0].path()).output().expect("the game runs").status.success());
    let [with_lists, without] = folders.each_ref().map(|folder| DataFolder::at(folder.path()));

    let maps = list_maps(&with_lists, Index::open(&with_lists).expect("the lists open").as_ref(), Rules::default());
    let searches = [Order::BestMatch, Order::Name, Order::Tier, Order::Size].map(|order| {
        let query = Query { words: "s".into(), order, ..Query::default() };
        best_times(ROUNDS, [&mut || timed(|| query.find(&maps, &Marks::default()))])[0]
    });
    let slowest = searches.into_iter().fold(0.0, f64::max);
    let detail = format!("{:.2} ms over {} maps", slowest * 1e3, maps.len());
    report(
        "the slowest search, beside a frame at 240 a second",
        slowest / FRAME_SECONDS,
        "x",
        Target::AtMost(1.0),
        &detail,
    );

    let start = |data: &DataFolder| {
        timed(|| {
            let (settings, options) = (super::without_medals(), Default::default());
            let mut app =
                app::headless(Launch { settings, map: Some(map.into()), options, replay: None, data: data.clone() });
            app.finish();
            while !app.world().contains_resource::<Session>() {
                app.update();
            }
            app
        })
    };
    let [with_lists, without] = best_times(ROUNDS, [&mut || start(&with_lists), &mut || start(&without)]);
    let detail = format!("{:.0} ms and {:.0} ms", with_lists * 1e3, without * 1e3);
    report("starting with the lists, beside without", with_lists / without, "x", Target::AtMost(1.1), &detail);
}
