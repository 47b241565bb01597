//! The map library, against a mirror on loopback that holds a small community of the tests' own making.

mod downloads;
pub mod dumps;
mod fit;
mod installed;
pub mod mirror;
mod real;
mod real_hosts;
mod search;
pub mod zone_forms;

use crate::formats::make_bsp::{Bsp, bzip2, sample};
use crate::support::{Outcome, Sandbox};
use mirror::Mirror;
use sha1::{Digest, Sha1};

const LIST: &str = "main.fastdl.me/69.html.csv";
const COMPETITIVE_LIST: &str = "main.fastdl.me/maps_ksfthings.html.csv";
const HEADER: &str = "mapname,sha1,filesize,filesize_bz2,url\n";
const PAD: &str = "main.fastdl.me/maps/surf_pad.bsp.bz2";
const SURF_ZONES: &str = "raw.githubusercontent.com/PMArkive/surf-zones/HEAD";
const SHAVIT_SQL: &str = "raw.githubusercontent.com/bhopppp/Shavit-Surf-Timer/HEAD/sql/surfzones.sql";
const CSGO: &str = "raw.githubusercontent.com/Sayt123/SurfZones/HEAD/Zones";

pub const TIERS: &str = "# Zones\n\n<summary>Tier 1 (1/1)</summary>\n\n- [x] surf_pad - 2 stages - maxvel: 5000\n  - A note\n\
    <summary>Tier 4 (0/1)</summary>\n\n- [ ] surf_gone - 3 checkpoints\n";
pub const TIER_TABLE: &str = "INSERT INTO `ck_maptier` (`mapname`, `tier`, `maxvelocity`, `mapper`) VALUES
    ('surf_pad', 3, 9000, 'O\\'Pad'), ('surf_pad_csgo', 2, 3500, 'N/A');";

/// The sample map, whose floor reaches 256 from the origin, with an entity that the global filters remove.
fn pad() -> Bsp {
    sample().entity(&[("classname", "weapon_awp")]).entity(&[("classname", "info_target"), ("targetname", "jail")])
}

fn list_row(name: &str, map: &[u8]) -> String {
    format!("{name},{},{},{},\n", hex::encode(Sha1::digest(map)), map.len(), bzip2(map).len())
}

/// surf_pad has zones in both tables. surf_pad_csgo has only SurfTimer's, which fit, and surf_pad_moved's do not.
/// surf_gone is listed, but not there.
pub fn list() -> String {
    let rows = ["surf_pad", "surf_pad_csgo", "surf_pad_moved", "surf_gone"].map(|name| list_row(name, &pad().bytes()));
    HEADER.to_owned() + &rows.concat()
}

pub struct Community {
    pub mirror: Mirror,
    pub sandbox: Sandbox,
}

impl Community {
    pub fn new() -> Self {
        let mirror = Mirror::start(None);
        mirror.serve(LIST, list());
        mirror.serve(COMPETITIVE_LIST, HEADER.to_owned() + &list_row("surf_pad", &pad().bytes()));
        for name in ["surf_pad", "surf_pad_csgo", "surf_pad_moved"] {
            mirror.serve(&PAD.replace("surf_pad", name), bzip2(&pad().bytes()));
        }
        mirror.serve(SHAVIT_SQL, zone_forms::SHAVIT_TABLE);
        mirror.serve(&format!("{CSGO}/REPLACE_ALL_zones.sql"), zone_forms::SURF_TIMER_TABLE);
        let spawn = dumps::spawns("('surf_pad_csgo', -180, 30, 1, 0, 45, 0, 0, 0, 1, 0)");
        mirror.serve(&format!("{CSGO}/REPLACE_ALL_spawnlocations.sql"), spawn);
        mirror.serve(&format!("{CSGO}/REPLACE_ALL_maptier.sql"), TIER_TABLE);
        let files = [
            ("README.md", TIERS),
            (
                "addons/sourcemod/configs/shavit-mapfixes.cfg",
                "\"Map fixes\" { \"surf_pad\" { \"sv_airaccelerate\" \"100\" } }",
            ),
            ("addons/stripper/global_filters.cfg", "remove:\n{\n\"classname\" \"/weapon_.*/\"\n}\n"),
            ("addons/stripper/maps/surf_pad.cfg", "remove:\n{\n\"targetname\" \"jail\"\n}\n"),
        ];
        files.iter().for_each(|(path, text)| mirror.serve(&format!("{SURF_ZONES}/{path}"), text));
        Self::at(mirror)
    }

    fn at(mirror: Mirror) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("data/autoexec.cfg", format!("net_mirror \"{}\"\n", mirror.url));
        Self { mirror, sandbox }
    }

    /// With the lists fetched, and no request left on record.
    fn updated() -> Self {
        let community = Self::new();
        community.run("maps --update").succeeded();
        community.mirror.requests();
        community
    }

    fn run(&self, words: &str) -> Outcome {
        self.sandbox.run(&words.split(' ').collect::<Vec<_>>())
    }

    fn json(&self, words: &str) -> serde_json::Value {
        self.run(&format!("{words} --json")).succeeded().json()
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let entries = self.sandbox.path(folder).read_dir().into_iter().flatten();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
