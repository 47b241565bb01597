//! Zones from SQL tables, from Influx's files, and from the names of triggers.

use crate::formats::make_bsp::sample;
use crate::support::Sandbox;
use wishdir::collision::Vec3;
use wishdir::game::{Placement, Start};
use wishdir::map::{Entity, LoadOptions, Map, ZoneKind, ZoneTarget, guess_zones, load};
use wishdir::{Buttons, Command, Level, Rules, Simulation, View};

/// As mysqldump writes it, with the columns named only once.
pub const SHAVIT_TABLE: &str = "-- A dump; it's not run
/*!40101 SET NAMES utf8 */;
CREATE TABLE IF NOT EXISTS `mapzones` (`map` varchar(255), `type` int(11), `corner1_x` float, `corner1_y` float,
  `corner1_z` float, `corner2_x` float, `corner2_y` float, `corner2_z` float, `track` int, `data` int,
  `target` varchar(63) DEFAULT 'a,(b', `speedlimit` int, PRIMARY KEY (`map`, `type`));
INSERT INTO `mapzones` VALUES ('surf_pad',0,-240,-64,0,-160,64,128,0,0,'',3),('surf_pad',2,-64,-64,0,-32,64,128,0,2,NULL,3);
INSERT INTO `mapzones` VALUES ('surf_other',0,1,1,1,2,2,2,0,0,'); DROP TABLE x; --',3);
INSERT INTO `mapzones` VALUES ('SURF_PAD',1,64,-64,0,1.28e2,64,128,0,0,'',3),('surf_pad',0,-64,-240,0,0,-200,128,1,0,'',NULL);
";

pub const SURF_TIMER_TABLE: &str =
    "INSERT INTO `ck_zones` (`zonetype`, `zonetypeid`, `mapname`, `pointa_x`, `pointa_y`,
  `pointa_z`, `pointb_x`, `pointb_y`, `pointb_z`, `zonegroup`, `hookname`, `prespeed`) VALUES
(1, 0, 'surf_pad_csgo', -160, 64, 128, -240, -64, 0.03, 0, 'None', 260),
(3, 0, 'surf_pad_csgo', -64, -64, 0, -32, 64, 128, 0, 'None', 0),
(4, 0, 'surf_pad_csgo', 0, -64, 0, 8, 64, 128, 0, 'None', 260),
(2, 0, 'surf_pad_csgo', 64, -64, 0, 128, 64, 128, 0, 'None', 260),
(8, 0, 'surf_pad_csgo', 200, 200, 0, 208, 208, 8, 2, 'None', 260),
(12, 0, 'surf_pad_csgo', 1, 1, 1, 2, 2, 2, 0, 'None', 260),
(1, 0, 'surf_pad_moved', -240, -64, 500, -160, 64, 600, 0, 'None', 260),
(2, 0, 'surf_pad_moved', 64, -64, 0, 128, 64, 128, 0, 'None', 260),
(1, 0, 'surf_pad_hooked', -240, -64, 0, -160, 64, 128, 0, 'None', 260),
(2, 0, 'surf_pad_hooked', 0, 0, 0, 0, 0, 0, 0, 'end_zone', 260);
";

pub const INFLUX: &str = r#""Zones"
{
	"Main Start" { "run_id" "1" "type" "start" "Mins" "-240.0 -64.0 0.0" "Maxs" "-160.0 64.0 128.0" }
	"Stage" { "run_id" "1" "type" "stage" "stage_num" "2" "Mins" "0 0 0" "Maxs" "8 8 8" "stage_telepos" "4 4 1" "stage_teleyaw" "90" }
	"Bonus End" { "run_id" "3" "type" "end" "Mins" "64 -64 0" "Maxs" "128 64 128" }
	"Block" { "type" "block" "Mins" "0 0 0" "Maxs" "1 1 1" }
}"#;

fn with_zones(map: &str, zones: &str) -> Result<Map, String> {
    let sandbox = Sandbox::new();
    let options = LoadOptions { zones: Some(sandbox.write("zones", zones)), ..LoadOptions::default() };
    load(&sandbox.write(&format!("{map}.bsp"), sample().bytes()), &options).map_err(|error| error.to_string())
}

fn kinds(map: &Map) -> Vec<(&str, u32, u32)> {
    map.zones.iter().map(|zone| (zone.kind.name(), zone.track.0, zone.number)).collect()
}

#[test]
fn the_shavit_table_gives_only_the_maps_own_rows() {
    let map = with_zones("surf_pad", SHAVIT_TABLE).unwrap();
    assert_eq!(kinds(&map), [("start", 0, 0), ("stage", 0, 2), ("end", 0, 0), ("start", 1, 0)]);
    assert_eq!((map.zones[2].bounds.max, map.warnings), (Vec3::new(128.0, 64.0, 128.0), vec![]));
    let error = with_zones("surf_pat", SHAVIT_TABLE).map(drop).unwrap_err();
    assert!(error.contains("no zones for `surf_pat`") && error.contains("did you mean `surf_pad`"), "{error}");
}

#[test]
fn surf_timers_table_numbers_its_stages_from_two_and_has_its_own_start_limits() {
    let map = with_zones("surf_pad_csgo", SURF_TIMER_TABLE).unwrap();
    assert_eq!(kinds(&map), [("start", 0, 0), ("stage", 0, 2), ("checkpoint", 0, 1), ("end", 0, 0), ("checker", 2, 0)]);
    let limits = map.zones.iter().map(|zone| zone.server_rules.as_ref().unwrap().start_speed_limit);
    assert_eq!(limits.take(3).collect::<Vec<_>>(), [Some(260.0), Some(0.0), None]);
    assert!(
        matches!(&map.warnings[..], [only] if only.contains("line 8") && only.contains("type 12")),
        "{:?}",
        map.warnings
    );
    let moved = Level::new(with_zones("surf_pad_moved", SURF_TIMER_TABLE).unwrap());
    assert!(moved.zones().len() == 2 && moved.map().warnings[0].contains("another build"));
}

#[test]
fn an_influx_file_gives_runs_as_tracks_and_a_stages_own_place() {
    let map = with_zones("any", INFLUX).unwrap();
    assert_eq!(kinds(&map), [("start", 0, 0), ("stage", 0, 2), ("end", 2, 0)]);
    assert_eq!((map.zones[1].destination, map.zones[1].yaw), (Some(Vec3::new(4.0, 4.0, 1.0)), Some(90.0)));
    assert!(map.warnings[0].contains("`block` zones are not supported"));
}

#[test]
fn a_player_leaves_a_surf_timer_start_at_no_more_than_its_prespeed() {
    let speed_at_start = |prespeed: &str| {
        let map = with_zones("surf_pad_csgo", &SURF_TIMER_TABLE.replace("260", prespeed)).unwrap();
        let placement = Some(Placement { origin: Vec3::new(-232.0, 0.0, 1.0), view: View::default() });
        let mut run = Simulation::starting(Level::new(map), Rules::default(), Start { placement, ..Start::default() });
        // The hull's back clears the zone's edge, at -160, with its middle at -144.
        let left = (0..200).find(|_| {
            run.step(Command::new(View::default(), Buttons::FORWARD));
            run.player().origin.x > -144.0
        });
        left.map(|_| run.player().speed()).unwrap()
    };
    assert!(speed_at_start("100") <= 100.01 && speed_at_start("400") > 240.0);
}

#[test]
fn an_influx_stage_begins_facing_its_yaw() {
    let level = Level::new(with_zones("any", INFLUX).unwrap());
    assert_eq!(level.placement(&Start { stage: 2, ..Start::default() }).view.yaw, 90.0);
}

#[test]
fn a_damaged_table_or_influx_file_is_refused_with_its_line() {
    let cases = [
        (SHAVIT_TABLE.replace("0,2,NULL", "0,2"), "zones:6", "11 values for 12 columns"),
        (SHAVIT_TABLE[..SHAVIT_TABLE.len() - 9].to_owned(), "zones:8", "cut off"),
        (SHAVIT_TABLE.replace("CREATE", "-- "), "zones:6", "columns of `mapzones` are not named"),
        (INFLUX.replace("\"8 8 8\"", "\"8,5 8 8\""), "zones:4", "`maxs` must be 3 numbers"),
        ("Dear diary".into(), "zones", "not a zone file"),
    ];
    for (text, place, cause) in cases {
        let error = with_zones("surf_pad", &text).map(drop).unwrap_err();
        assert!(error.contains(place) && error.contains(cause), "{error}");
    }
}

fn guessed(names: &str) -> Vec<(String, ZoneKind, u32, u32)> {
    let triggers: Vec<_> =
        names.split(',').map(|name| Entity::new("trigger_multiple", &[("targetname", name)])).collect();
    let named = |zone: wishdir::map::Zone| match zone.target {
        Some(ZoneTarget::Name(name)) => (name, zone.kind, zone.track.0, zone.number),
        _ => panic!("a guess names its trigger"),
    };
    guess_zones(&triggers).into_iter().map(named).collect()
}

#[test]
fn zones_are_guessed_from_the_names_that_mappers_use() {
    use ZoneKind::{Checkpoint, End, Stage, Start};
    let expected = [
        ("stage1_start", Start, 0, 0),
        ("cp1", Checkpoint, 0, 1),
        ("zone_s2_start", Stage, 0, 2),
        ("mapendzone", End, 0, 0),
        ("bonus start", Start, 1, 0),
        ("endzoneb2", End, 2, 0),
    ];
    let names =
        "Stage1_Start,stage1_end,zone_s2_start,cp1,MapEndZone,bonus start,endzoneb2,restart_music,spawndmg,send";
    assert_eq!(guessed(names), expected.map(|(name, kind, track, number)| (name.to_owned(), kind, track, number)));
    assert_eq!(guessed("s1_start,s1_end,s2_start,s2_end").last(), Some(&("s2_end".into(), End, 0, 0)));
    assert_eq!(guessed("b1_start,b1_end,door"), []);
}
