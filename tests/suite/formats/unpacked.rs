//! A `.bsp.bz2` is unpacked once.

use super::make_bsp::{bzip2, sample};
use crate::support::Sandbox;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use wishdir::map::{LoadOptions, load};

fn digest(sandbox: &Sandbox, map: &Path) -> [u8; 32] {
    let options = LoadOptions { unpacked_maps: Some(sandbox.path("unpacked")), ..Default::default() };
    load(map, &options).unwrap().digest
}

fn copies(sandbox: &Sandbox) -> Vec<PathBuf> {
    fs::read_dir(sandbox.path("unpacked")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn set_time(path: &Path, time: SystemTime) {
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

#[test]
fn the_second_opening_unpacks_nothing_and_a_changed_file_is_unpacked_again() {
    let (sandbox, packed) = (Sandbox::new(), bzip2(&sample().bytes()));
    let (map, plain) = (sandbox.write("a.bsp.bz2", &packed), sandbox.write("a.bsp", sample().bytes()));
    assert_eq!(digest(&sandbox, &map), digest(&sandbox, &plain));
    assert_eq!(copies(&sandbox).len(), 1);

    // With its size and time the same, only the copy can give the map.
    let time = map.metadata().unwrap().modified().unwrap();
    set_time(&sandbox.write("a.bsp.bz2", vec![0; packed.len()]), time);
    assert_eq!(digest(&sandbox, &map), digest(&sandbox, &plain));

    let newer = sample().with_version(21).bytes();
    set_time(&sandbox.write("a.bsp.bz2", bzip2(&newer)), time + Duration::from_secs(1));
    assert_eq!(digest(&sandbox, &map), digest(&sandbox, &sandbox.write("a.bsp", newer)));
}

#[test]
fn a_damaged_copy_is_replaced() {
    let sandbox = Sandbox::new();
    let map = sandbox.write("a.bsp.bz2", bzip2(&sample().bytes()));
    let right = digest(&sandbox, &map);
    let copy = &copies(&sandbox)[0];
    let whole = fs::read(copy).unwrap();
    let flipped = (0..whole.len()).step_by(97).map(|at| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat());
    let cut = [0, 20, 40, whole.len() / 2, whole.len() - 1].map(|length| whole[..length].to_vec());
    for damaged in flipped.chain(cut) {
        fs::write(copy, damaged).unwrap();
        assert_eq!(digest(&sandbox, &map), right);
        assert_eq!(fs::read(copy).unwrap(), whole);
    }
}

#[test]
fn past_two_gibibytes_the_copy_unused_for_longest_is_removed() {
    let sandbox = Sandbox::new();
    let [old, recent] = [("old", 2), ("recent", 1)].map(|(name, hours)| {
        let path = sandbox.write(&format!("unpacked/{name}"), "");
        File::options().write(true).open(&path).unwrap().set_len(1 << 30).unwrap();
        set_time(&path, SystemTime::now() - Duration::from_secs(3600 * hours));
        path
    });
    digest(&sandbox, &sandbox.write("a.bsp.bz2", bzip2(&sample().bytes())));
    assert_eq!((old.exists(), recent.exists(), copies(&sandbox).len()), (false, true, 2));
}

#[test]
fn a_map_opens_where_no_copy_can_be_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("unpacked", "a file in the folder's place");
    let (map, plain) = (sandbox.write("a.bsp.bz2", bzip2(&sample().bytes())), sandbox.write("a.bsp", sample().bytes()));
    assert_eq!(digest(&sandbox, &map), digest(&sandbox, &plain));
}
