//! All that replays of earlier versions need. Once read, a replay is the same whatever its version was.

use serde_json::{Map, Value, json};
use std::io::{self, Read};

/// A preset of the first release that has gained cvars since.
struct GrownPreset {
    /// The cvars by which a header shows it.
    marks: &'static [(&'static str, &'static str)],
    gained: &'static [(&'static str, &'static str)],
}

const GROWN_PRESETS: [GrownPreset; 3] = [
    // competitive
    GrownPreset {
        marks: &[("sv_rng_fix", "1"), ("sv_accelerate", "10"), ("sv_autobunnyhopping", "0")],
        gained: &[("sv_trigger_hurt", "0")],
    },
    // 100tick
    GrownPreset { marks: &[("sv_rng_fix", "1"), ("sv_tick_interval", "0.01")], gained: &[("sv_trigger_hurt", "0")] },
    // stock
    GrownPreset {
        marks: &[("sv_ramp_fix", "0"), ("sv_start_hops", "1"), ("sv_start_speed_limit", "0"), ("sv_runspeed", "250")],
        gained: &[("sv_stamina", "1"), ("sv_enablebunnyhopping", "0")],
    },
];

/// Gives a header of `version` the fields of today's.
pub(super) fn upgrade_header(header: &mut Map<String, Value>, version: u32) {
    if version < 2 {
        header.insert("physics".into(), json!(1));
        header.insert("by_bot".into(), json!(false));
        for preset in &GROWN_PRESETS {
            preset.complete(header);
        }
    }
    if version < 3 {
        // The map's cvars are among the player's.
        header.insert("map_cvars".into(), json!([]));
        header.insert("brings_zones".into(), json!(true));
        header.insert("missing_props".into(), json!(0));
    }
}

/// Before version 3, the tables were a bzip2 stream. No more than `limit` bytes are unpacked.
pub(super) fn unpack_bzip2(packed: &[u8], limit: usize) -> io::Result<Vec<u8>> {
    let mut tables = Vec::new();
    bzip2::read::BzDecoder::new(packed).take(limit as u64).read_to_end(&mut tables)?;
    Ok(tables)
}

impl GrownPreset {
    fn complete(&self, header: &mut Map<String, Value>) {
        let Some(Value::Object(cvars)) = header.get_mut("cvars") else { return };
        if !self.marks.iter().all(|(name, value)| cvars.get(*name).is_some_and(|stored| stored == value)) {
            return;
        }
        cvars.extend(self.gained.iter().map(|(name, value)| (name.to_string(), json!(value))));
        // `--config` pins the whole of a preset.
        if let Some(Value::Array(pinned)) = header.get_mut("pinned")
            && pinned.contains(&json!(self.marks[0].0))
        {
            pinned.extend(self.gained.iter().map(|(name, _)| json!(name)));
        }
    }
}
