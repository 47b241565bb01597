//! Every speed target, as a ratio from one run: `cargo bench`, or `cargo bench -- WORD` for the groups with that word.
//!
//! With `WISHDIR_CORPUS` it measures on surf_beginner, and otherwise on a shipped map.

mod board;
mod comparison;
mod cores;
mod editing;
mod entities;
mod frame;
mod heavy_maps;
mod large_map;
mod library;
mod loading;
mod long_ramp;
mod physics;
mod profile;
mod real_maps;
mod rides;
mod unpacking;
mod verifying;
mod visibility;

// The tests' writers of maps and models, of which the benchmarks use a part.
#[allow(dead_code)]
#[path = "../../tests/suite/formats/make_assets.rs"]
mod make_assets;
#[allow(dead_code)]
#[path = "../../tests/suite/formats/make_bsp.rs"]
mod make_bsp;
#[allow(dead_code)]
#[path = "../../tests/suite/formats/make_vmf.rs"]
mod make_vmf;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use wishdir::Level;
use wishdir::map::{Scenery, load_with_scenery};

enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

fn report(what: &str, figure: f64, unit: &str, target: Target, detail: &str) {
    let verdict = |is_met: bool| if is_met { "met" } else { "MISSED" };
    let target = match target {
        Target::AtLeast(goal) => format!("at least {goal}: {}", verdict(figure >= goal)),
        Target::AtMost(goal) => format!("at most {goal}: {}", verdict(figure <= goal)),
        Target::None => String::new(),
    };
    println!("{what:<52} {figure:>9.2} {unit:<1}  {target:<22} {detail}");
}

/// The least time of each of several jobs. They take turns, so that whatever else the machine does falls on all.
fn best_times<const JOBS: usize>(rounds: usize, mut jobs: [&mut dyn FnMut() -> Duration; JOBS]) -> [f64; JOBS] {
    (0..rounds).fold([f64::MAX; JOBS], |best, _| std::array::from_fn(|job| best[job].min(jobs[job]().as_secs_f64())))
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let time = start.elapsed();
    drop(result);
    time
}

fn load(map: &Path) -> Arc<Level> {
    wishdir::load_level(map).unwrap_or_else(|error| panic!("{error}"))
}

fn load_drawn(map: &Path) -> (Arc<Level>, Scenery) {
    let (map, scenery) = load_with_scenery(map, &Default::default()).unwrap_or_else(|error| panic!("{error}"));
    (Level::new(map), scenery)
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if let [loading::CHILD, stage, map] = words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        return loading::measure_as_child(stage, map.as_ref());
    }
    let wanted = |group: &str| words.is_empty() || words.iter().any(|word| group.contains(word.as_str()));
    let corpus = std::env::var_os("WISHDIR_CORPUS").filter(|folder| !folder.is_empty());
    let real = corpus
        .as_ref()
        .map_or("maps/surf_sandstone.ron".into(), |folder| PathBuf::from(folder).join("maps/surf_beginner.vmf"));
    let level = load(&real);
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    let [large, tenth] = [large_map::TILES, large_map::TILES / 10].map(|tiles| large_map::write(folder.path(), tiles));
    println!("map: {}; cores: {}", level.map().name, rayon::current_num_threads());

    if wanted("physics") {
        physics::against_rapier(&level);
    }
    if let Some(corpus) = corpus.as_ref().filter(|_| wanted("corpus")) {
        real_maps::measure(corpus.as_ref());
    }
    if wanted("verify") {
        verifying::measure(folder.path());
    }
    if wanted("profile") {
        profile::measure(folder.path());
    }
    if wanted("scaling") {
        physics::against_a_tenth(&load(&large), &load(&tenth));
    }
    if wanted("check") {
        cores::compare(&real, None);
        if let Some(corpus) = &corpus {
            cores::compare(&real, Some(&Path::new(corpus).join("zones/surf_beginner.json")));
        }
    }
    if wanted("loading") {
        loading::compare(&large, &tenth, &real);
    }
    if wanted("textures") {
        heavy_maps::textures(folder.path());
    }
    if wanted("props") {
        heavy_maps::props(folder.path());
    }
    if wanted("entities") {
        entities::measure(folder.path());
    }
    if let Some(corpus) = corpus.as_ref().filter(|_| wanted("unpacking")) {
        let map = Path::new(corpus).join("mirror/main.fastdl.me/maps/surf_legends.bsp.bz2");
        unpacking::compare(&map, folder.path()).expect("the corpus has the map");
    }
    if let Some(corpus) = corpus.as_ref().filter(|_| wanted("library")) {
        library::measure(&Path::new(&corpus).join("mirror"), &real);
    }
    if let Some(corpus) = corpus.as_ref().filter(|_| wanted("visibility"))
        && let Err(error) = visibility::compare(corpus.as_ref())
    {
        println!("visibility is not measured: {error}");
    }
    if wanted("editing") {
        editing::measure();
    }
    if wanted("compare") {
        comparison::measure(folder.path());
    }
    if wanted("board") {
        board::measure(folder.path());
    }
    if let Some(corpus) = corpus.as_ref().filter(|_| wanted("hitches")) {
        let map = Path::new(corpus).join("mirror/main.fastdl.me/maps/surf_legends.bsp.bz2");
        if let Err(error) = frame::along_a_run(
            &map,
            &Path::new(corpus).join("mirror/raw.githubusercontent.com/PMArkive/surf-zones/HEAD/z/surf_legends.json"),
        ) {
            println!("hitches are not measured: {error}");
        }
    }
    if wanted("frames") {
        let textured = corpus.map(|corpus| Path::new(&corpus).join("modern/surf_kitsune_mom.bsp"));
        if let Err(error) = frame::measure(textured.as_deref(), &large, &real, folder.path()) {
            println!("frames are not measured: {error}");
        }
    }
}

/// The search for medals would take a core from what is measured.
fn without_medals() -> wishdir::settings::Settings {
    let mut settings = wishdir::settings::Settings::default();
    settings.set(wishdir::settings::Layer::SetFlag, "cl_medals", "0").expect("the cvar is a flag");
    settings
}
