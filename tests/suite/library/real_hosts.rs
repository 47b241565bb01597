//! What the real hosts do: two builds of a map, refusals, rate limits, and lists that shrink.

use super::mirror::{Mirror, Reply};
use super::{COMPETITIVE_LIST, Community, HEADER, LIST, PAD, SHAVIT_SQL, SURF_ZONES, list, list_row, pad};
use crate::formats::make_bsp::{bzip2, sample};
use crate::support::{corpus, fixture_v2};
use serde_json::{Value, json};
use sha1::{Digest, Sha1};
use wishdir::store::{PlayedMap, PlayedMaps};

const OWN_ZONES: &str = r#"[{"type": "start", "point_a": [-250, -50, 0], "point_b": [-150, 50, 99]},
    {"type": "end", "point_a": [0, -50, 0], "point_b": [50, 50, 99]}]"#;
/// Far from any floor, so that they are used only if they are taken on trust.
const ZONES_IN_THE_VOID: &str = r#"[{"type": "start", "point_a": [9000, 0, 0], "point_b": [9100, 50, 99]},
    {"type": "end", "point_a": [9500, 0, 0], "point_b": [9600, 50, 99]}]"#;

fn by_hash(map: &[u8]) -> String {
    format!("main.fastdl.me/hashed/{}.bsp.bz2", hex::encode(Sha1::digest(map)))
}

fn own_zones_path() -> String {
    format!("{SURF_ZONES}/z/surf_pad.json")
}

impl Community {
    /// The main list and the name give the sample map. Only its hash would give the competitive build, the pad.
    fn with_two_builds() -> Self {
        let community = Self::new();
        community.mirror.serve(LIST, HEADER.to_owned() + &list_row("surf_pad", &sample().bytes()));
        community.mirror.serve(PAD, bzip2(&sample().bytes()));
        community.mirror.serve(&own_zones_path(), ZONES_IN_THE_VOID);
        community
    }

    fn installed_pad(&self) -> Vec<u8> {
        std::fs::read(self.sandbox.path("data/maps/surf_pad.bsp")).unwrap()
    }

    fn zones_from(&self, map: &str) -> Value {
        self.json(&format!("info {map}"))["zones_from"].clone()
    }
}

#[test]
fn the_competitive_build_is_fetched_by_its_hash_and_its_zones_are_trusted() {
    let community = Community::with_two_builds();
    community.mirror.serve(&by_hash(&pad().bytes()), bzip2(&pad().bytes()));
    community.run("get surf_pad").succeeded();
    assert_eq!(community.installed_pad(), pad().bytes());
    assert_eq!(community.zones_from("surf_pad"), "PMArkive/surf-zones");
}

#[test]
fn another_build_is_a_last_resort_has_its_zones_checked_and_gives_way_to_the_competitive_one() {
    let community = Community::with_two_builds();
    community.mirror.set(&by_hash(&pad().bytes()), Reply::Status(503));
    community.run("get surf_pad").refused(&["503"]);
    community.mirror.set(&by_hash(&pad().bytes()), Reply::Status(404));
    assert!(community.run("get surf_pad").succeeded().stderr.contains("lacks the competitive build"));
    assert_eq!(community.installed_pad(), sample().bytes());
    assert_ne!(community.zones_from("surf_pad"), "PMArkive/surf-zones");
    assert!(community.run("get surf_pad").succeeded().stderr.contains("not the competitive build"));

    community.mirror.serve(&by_hash(&pad().bytes()), bzip2(&pad().bytes()));
    community.run("get surf_pad").succeeded();
    assert_eq!(community.installed_pad(), pad().bytes());
}

#[test]
fn a_dropped_in_file_of_another_listed_build_is_not_given_zones_on_trust() {
    let community = Community::with_two_builds();
    community.run("maps --update").succeeded();
    let file = community.sandbox.write("surf_pad.bsp", sample().bytes());
    let options = community.sandbox.data().load_options();
    assert!(wishdir::map::load(&file, &options).unwrap().for_the_player.concat().contains("not the competitive build"));
}

#[test]
fn any_failure_of_one_source_leads_to_the_next() {
    let failures = [
        Reply::Status(403),
        Reply::Status(503),
        Reply::File(Vec::new()),
        Reply::File("<html>".into()),
        Reply::File("no map".into()),
        Reply::CutOff(bzip2(&pad().bytes()), 100),
    ];
    let community = Community::updated();
    let server = Mirror::start(None);
    for failure in failures {
        community.mirror.set(&by_hash(&pad().bytes()), failure.clone());
        community.mirror.set(PAD, failure.clone());
        // The list has the first name, and not the second.
        for name in ["surf_pad", "surf_club"] {
            for path in
                [format!("a/maps/{name}.bsp.bz2"), format!("a/maps/{name}.bsp"), format!("b/maps/{name}.bsp.bz2")]
            {
                server.set(&path, failure.clone());
            }
            server.serve(&format!("b/maps/{name}.bsp"), pad().bytes());
            let servers = format!("sv_downloadurl={0}/a {0}/b", server.url);
            community.sandbox.run(&["get", name, "--set", &servers]).succeeded();
            assert_eq!(std::fs::read(community.sandbox.path(&format!("data/maps/{name}.bsp"))).unwrap(), pad().bytes());
            community.run(&format!("maps --remove {name}")).succeeded();
        }
    }
}

#[test]
fn a_file_that_is_packed_less_well_than_the_archives_is_taken() {
    let community = Community::updated();
    let map = pad().bytes();
    let (first, second) = map.split_at(map.len() / 2);
    let larger = [bzip2(first), bzip2(second)].concat();
    assert!(larger.len() > bzip2(&map).len());
    community.mirror.serve(PAD, larger);
    community.run("get surf_pad").succeeded();
}

#[test]
fn a_resume_that_is_refused_or_does_not_fit_starts_again() {
    let packed = bzip2(&pad().bytes());
    for (held, reply) in
        [(&packed[..100], Reply::NoRanges(packed.clone())), (&[7; 100][..], Reply::File(packed.clone()))]
    {
        let community = Community::updated();
        community.sandbox.write("data/downloads/surf_pad.part", held);
        community.mirror.set(PAD, reply);
        community.run("get surf_pad").succeeded();
        let first_bytes = community.mirror.requests().into_iter().filter(|(path, _)| path == PAD).map(|(_, from)| from);
        assert_eq!(first_bytes.collect::<Vec<_>>(), [100, 0]);
    }
}

#[test]
fn a_rate_limit_does_not_stop_an_install_and_what_was_missed_is_fetched_later() {
    for later in ["get surf_pad", "maps --update"] {
        let community = Community::updated();
        community.mirror.set(&own_zones_path(), Reply::Status(429));
        assert!(community.run("get surf_pad").succeeded().stderr.contains("429"));
        let info = community.json("info surf_pad");
        assert_eq!(
            (&info["zones_from"], &info["entities"]["info_target"]),
            (&json!("bhopppp/Shavit-Surf-Timer"), &json!(1))
        );
        assert!(community.run(later).succeeded().stderr.contains("429"));

        community.mirror.serve(&own_zones_path(), OWN_ZONES);
        community.mirror.requests();
        community.run(later).succeeded();
        assert!(community.mirror.requests().iter().all(|(path, _)| !path.ends_with(".bz2")));
        let info = community.json("info surf_pad");
        assert_eq!(
            (&info["zones_from"], &info["entities"]["info_target"]),
            (&json!("PMArkive/surf-zones"), &json!(null))
        );
    }
}

#[test]
fn get_mends_a_damaged_map_keeps_the_old_file_and_loses_no_zones_to_an_outage() {
    let community = Community::updated();
    community.mirror.serve(&own_zones_path(), OWN_ZONES);
    community.run("get surf_pad").succeeded();
    community.sandbox.write("data/maps/surf_pad.bsp", &pad().bytes()[..500]);
    community.mirror.set(&own_zones_path(), Reply::Status(503));
    community.run("get surf_pad").succeeded();
    assert_eq!(community.installed_pad(), pad().bytes());
    assert_eq!(community.zones_from("surf_pad"), "PMArkive/surf-zones");
    assert_eq!(community.files_in("data/maps"), ["surf_pad.bsp", "surf_pad.bsp.damaged-1", "surf_pad.bsp.setup"]);
}

#[test]
fn get_mends_a_file_of_setups_that_is_cut_short_even_while_github_is_down() {
    let community = Community::updated();
    community.sandbox.write("data/library/setups.jsonl", "wishdir setups 1\n");
    community.mirror.set(SHAVIT_SQL, Reply::Status(429));
    assert_eq!(community.json("get surf_pad")[0]["zones_from"], "bhopppp/Shavit-Surf-Timer");
}

#[test]
fn get_fetches_lists_of_version_1_again_because_they_lack_the_competitive_builds() {
    let community = Community::with_two_builds();
    community.mirror.serve(&by_hash(&pad().bytes()), bzip2(&pad().bytes()));
    let old = std::fs::read(crate::support::fixture("library/library/index.json")).unwrap();
    community.sandbox.write("data/library/index.json", old);
    community.run("get surf_pad").succeeded();
    assert_eq!(community.installed_pad(), pad().bytes());
}

#[test]
fn version_2_of_the_list_and_of_an_installed_map_open() {
    let community = Community::new();
    let run = |arguments: &[&str]| {
        let mut command = community.sandbox.command(arguments);
        crate::support::Outcome::of(command.arg("--json").env("WISHDIR_DATA_DIR", fixture_v2("library")))
            .succeeded()
            .json()
    };
    assert_eq!(run(&["maps", "box"])[0]["download_bytes"], 3000, "the size of the competitive build");
    assert!(run(&["info", "installed"])["warnings"].to_string().contains("`wishdir get installed` asks again"));
}

#[test]
fn a_list_that_has_shrunk_by_half_does_not_replace_a_good_one() {
    let community = Community::new();
    let more: Vec<String> = (0..6).map(|number| list_row(&format!("surf_more_{number}"), b"map")).collect();
    let listed_with = |rows: &[String]| {
        community.mirror.serve(LIST, list() + &rows.concat());
        community.json("maps more --update").as_array().unwrap().len()
    };
    assert_eq!(listed_with(&more), 6);
    assert_eq!(listed_with(&more[..5]), 5);
    community.mirror.serve(LIST, HEADER.to_owned() + &more[0]);
    assert!(community.run("maps --update").succeeded().stderr.contains("shrunk by half"));
    assert_eq!(community.json("maps more").as_array().unwrap().len(), 5);
}

#[test]
fn get_completes_a_map_that_was_played_from_elsewhere_without_downloading_it() {
    let community = Community::updated();
    community.mirror.serve(&own_zones_path(), OWN_ZONES);
    let source = community.sandbox.write("elsewhere/pad.bsp.bz2", bzip2(&pad().bytes()));
    let played = PlayedMap { name: "surf_pad".into(), source, zones: None, summary: None };
    PlayedMaps::remember(&community.sandbox.data(), played).unwrap();
    community.run("get surf_pad").succeeded();
    assert!(community.mirror.requests().iter().all(|(path, _)| !path.ends_with(".bz2")));
    assert_eq!(community.zones_from("elsewhere/pad.bsp.bz2"), "PMArkive/surf-zones");
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn with_the_real_lists_every_name_is_kept_surf_comes_first_and_an_update_is_summed_up() {
    let community = Community::at(Mirror::start(Some(corpus("mirror").into())));
    let [all, competitive] = ["69.html.csv", "maps_ksfthings.html.csv"]
        .map(|file| std::fs::read_to_string(corpus(&format!("lists/{file}"))).unwrap());
    community.mirror.serve(LIST, &all);
    community.mirror.serve(COMPETITIVE_LIST, &competitive);
    let rows = all.lines().skip(1).chain(competitive.lines().skip(1));
    let names: std::collections::BTreeSet<&str> = rows.map(|row| row.split(',').next().unwrap()).collect();
    let surf_maps = names.iter().filter(|name| name.starts_with("surf_")).count();
    let update = community.run("maps --update").succeeded();
    assert!(
        update.stdout.starts_with(&format!("{} maps are listed, {surf_maps} of them surf", names.len())),
        "{}",
        update.stdout
    );
    assert!(
        update.stdout.lines().count() < 5 && !update.stderr.contains("listed maps are left out"),
        "{}",
        update.stderr
    );
    // The hash of surf_injection_njv has a stray letter at its end.
    assert!(update.stderr.contains("1 of the competitive builds are left out"), "{}", update.stderr);

    let maps = community.json("maps");
    let maps = maps.as_array().unwrap();
    assert!(maps[..surf_maps].iter().all(|map| map["name"].as_str().unwrap().starts_with("surf_")));
    let monolith = competitive.lines().find(|row| row.starts_with("surf_monolith,")).unwrap();
    let listed = maps.iter().find(|map| map["name"] == "surf_monolith").unwrap();
    assert_eq!(listed["download_bytes"].to_string(), monolith.split(',').nth(3).unwrap());
}
