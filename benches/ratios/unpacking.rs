//! Opening a `.bsp.bz2` for the first time and the second, beside the plain file.

use super::{Target, best_times, report, timed};
use std::fs::File;
use std::path::Path;
use wishdir::Level;
use wishdir::map::{LoadOptions, load};

pub fn compare(packed: &Path, folder: &Path) -> std::io::Result<()> {
    let plain = folder.join("plain.bsp");
    std::io::copy(&mut bzip2::read::MultiBzDecoder::new(File::open(packed)?), &mut File::create(&plain)?)?;
    let options = LoadOptions { unpacked_maps: Some(folder.join("unpacked")), ..Default::default() };
    let open = |map| timed(|| Level::new(load(map, &options).unwrap_or_else(|error| panic!("{error}"))));
    let first = open(packed).as_secs_f64();
    let [again, plain] = best_times(9, [&mut || open(packed), &mut || open(&plain)]);
    let detail = format!("{:.0} ms and {:.0} ms; the first time, {:.0} ms", again * 1e3, plain * 1e3, first * 1e3);
    report("opening a .bsp.bz2 again, beside the plain file", again / plain, "x", Target::AtMost(1.2), &detail);
    Ok(())
}
