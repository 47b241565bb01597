//! Zone files: the community's, and the player's own.

use super::make_vmf::sample;
use super::{assert_mentions, open_with};
use crate::support::{Sandbox, corpus};
use wishdir::collision::Vec3;
use wishdir::map::{LoadOptions, Zone, ZoneKind, ZoneTarget, read_zones, save_zones};

pub const SAMPLE: &str = r#"[
{"type": "start", "track": 0, "point_a": [-128, 64, 72], "point_b": [-64, 0, 0], "dest": [0, 0, 0]},
{"type": "stage", "data": 2, "form": 1, "target": "café", "point_a": [0, 0, 0], "point_b": [9, 9, 9]},
{"type": "end", "track": 1, "form": 1, "flags": 2, "target": "7", "point_a": [0, 0, 0], "point_b": [9, 9, 9]},
{"type": "teleport", "form": 2, "flags": 16, "target": "42000000 42000000 42000000", "dest": [1, 2, 3],
 "point_a": [0, 0, 0], "point_b": [9, 9, 9]}
]"#;

fn read(text: &str) -> Result<Vec<Zone>, String> {
    read_zones(&Sandbox::new().write("zones.json", text), &mut Vec::new()).map_err(|error| error.to_string())
}

#[test]
fn a_zone_names_its_trigger_by_name_id_or_origin() {
    let zones = read(SAMPLE).unwrap();
    let targets =
        [ZoneTarget::Name("café".into()), ZoneTarget::HammerId("7".into()), ZoneTarget::Origin(Vec3::splat(32.0))];
    assert_eq!(zones.iter().flat_map(|zone| zone.target.clone()).collect::<Vec<_>>(), targets);
    assert_eq!((zones[0].bounds.min, zones[0].destination), (Vec3::new(-128.0, 0.0, 0.0), None));
    assert_eq!((zones[1].kind, zones[1].number, zones[2].track.0), (ZoneKind::Stage, 2, 1));
}

#[test]
fn saved_zones_read_back_the_same_and_a_damaged_file_is_set_aside() {
    let (sandbox, zones) = (Sandbox::new(), read(SAMPLE).unwrap());
    let path = sandbox.write("zones/a.json", "[{");
    save_zones(&path, &zones).unwrap();
    assert_eq!(read_zones(&path, &mut Vec::new()).unwrap(), zones);
    assert_eq!(std::fs::read(sandbox.path("zones/a.json.damaged-1")).unwrap(), b"[{");
}

#[test]
fn a_wrong_zone_file_is_refused_with_its_place_and_cause() {
    assert_mentions(&read("").unwrap_err(), &["empty"]);
    assert_mentions(&read(&SAMPLE[..150]).unwrap_err(), &["cut off", "zones.json:3"]);
    assert_mentions(&read(&SAMPLE.replace("-128", "1e9")).unwrap_err(), &["zone 1", "point_a"]);
    assert_mentions(&read(&SAMPLE.replace("42000000\"", "7FC00000\"")).unwrap_err(), &["zone 4", "target"]);
    let after_a_skipped_one = r#"{"version": 1, "zones": [{"type": "easybhop", "point_a": [0, 0, 0], "point_b": [9, 9, 9]},
        {"type": "end", "point_a": [0, 0, 0], "point_b": [9, 9, 9], "pitch": 100}]}"#;
    assert_mentions(&read(after_a_skipped_one).unwrap_err(), &["zone 2", "out of range"]);
    assert_mentions(&read(r#"{"version": 2}"#).unwrap_err(), &["version 2"]);
}

#[test]
fn a_zone_file_that_is_asked_for_wins_over_the_one_among_the_patches() {
    let sandbox = Sandbox::new();
    let map = sandbox.write("a.vmf", sample());
    sandbox.write("patches/zones/a.json", SAMPLE);
    let options = LoadOptions { patches: Some(sandbox.path("patches")), ..Default::default() };
    assert_eq!(open_with(&map, &options).zones.len(), 4);
    let zones = Some(sandbox.write("other.json", SAMPLE.replace("teleport", "easybhop")));
    let map = open_with(&map, &LoadOptions { zones, ..options });
    assert_eq!(map.zones.len(), 3);
    assert_mentions(&map.warnings[0], &["zone 4", "easybhop"]);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn every_zone_file_of_the_corpus_loads_whole() {
    for name in ["surf_awp_sk337_v3", "surf_beginner", "surf_nyx", "surf_summit"] {
        let path = corpus(&format!("zones/{name}.json"));
        let listed = std::fs::read_to_string(&path).unwrap().matches("\"type\"").count();
        assert_eq!(read_zones(path.as_ref(), &mut Vec::new()).unwrap().len(), listed);
    }
}

#[test]
fn a_zone_file_of_version_1_still_opens() {
    let text = r#"{"version": 1, "zones": [{"type": "end", "track": 2, "data": 0, "point_a": [0.0, 0.0, 0.0],
        "point_b": [8.0, 8.0, 8.0], "form": 0, "flags": 0}]}"#;
    let zone = &read(text).unwrap()[0];
    assert_eq!((zone.kind, zone.track.0, zone.bounds.max), (ZoneKind::End, 2, Vec3::splat(8.0)));
}

#[test]
fn a_database_export_may_write_whole_numbers_with_a_point_as_text_or_as_null() {
    let exported = SAMPLE.replace("\"data\": 2", "\"data\": 2.0").replace("\"form\": 1", "\"form\": \"1\"");
    assert_eq!(read(&exported.replace("\"track\": 0", "\"track\": null")).unwrap(), read(SAMPLE).unwrap());
    assert_mentions(&read(&SAMPLE.replace("\"track\": 1", "\"track\": 1.5")).unwrap_err(), &["zones.json:4", "1.5"]);
}

#[test]
fn a_later_releases_zone_file_is_not_saved_over() {
    let (sandbox, later) = (Sandbox::new(), r#"{"version": 2}"#);
    let path = sandbox.write("a.json", later);
    assert_mentions(&save_zones(&path, &[]).unwrap_err().to_string(), &["version 2"]);
    assert_eq!(std::fs::read_to_string(path).unwrap(), later);
}
