//! Hosts that misbehave, and machines that fail.

use super::mirror::{Mirror, Reply};
use super::{Community, LIST, PAD, SHAVIT_SQL, list, list_row, pad};
use crate::formats::make_bsp::{bzip2, sample};

const PAGE: &str = "\n<!DOCTYPE html><html><body>Log in to the Wi-Fi</body></html>";

impl Community {
    #[track_caller]
    fn assert_nothing_installed(&self) {
        assert_eq!(self.files_in("data/maps"), [""; 0]);
        let listed = &self.json("maps surf_pad")[0];
        assert_eq!((&listed["installed"], &listed["has_zones"]), (&false.into(), &true.into()));
    }
}

fn packed() -> Vec<u8> {
    bzip2(&pad().bytes())
}

#[test]
fn each_bad_answer_names_its_cause_and_installs_nothing() {
    let cases: [(Reply, &[&str]); 10] = [
        (Reply::Status(404), &["surf_pad", "not found (404)"]),
        (Reply::Status(503), &["503", PAD]),
        (Reply::Redirect(format!("/{PAD}")), &["redirects more than 5 times"]),
        (Reply::Redirect("file:///etc/passwd".into()), &["redirect (302", "no web address"]),
        (Reply::File(bzip2(&sample().bytes())), &["SHA-1", "the list gives"]),
        (Reply::File(PAGE.into()), &["web page"]),
        (Reply::File(packed()[..100].into()), &["cut off or damaged"]),
        (Reply::File([packed(), vec![0; 2 * pad().bytes().len()]].concat()), &["larger than", "bytes expected"]),
        (Reply::Endless, &["larger than"]),
        (Reply::File(bzip2(&vec![0; 1 << 20])), &["unpacks to more than"]),
    ];
    let community = Community::updated();
    for (reply, words) in cases {
        community.mirror.set(PAD, reply);
        community.run("get surf_pad").refused(words);
        community.assert_nothing_installed();
        assert_eq!(community.files_in("data/downloads"), [""; 0], "{words:?}");
    }
}

#[test]
fn a_redirect_to_another_host_is_followed_through_the_mirror() {
    let community = Community::updated();
    community.mirror.set(PAD, Reply::Redirect("https://elsewhere.invalid/hashed/1.bz2".into()));
    community.mirror.serve("elsewhere.invalid/hashed/1.bz2", packed());
    community.run("get surf_pad").succeeded();
    assert_eq!(community.json("maps surf_pad")[0]["installed"], true);
}

#[test]
fn a_download_that_is_cut_off_or_stalls_goes_on_from_where_it_stopped() {
    let community = Community::updated();
    community.mirror.set(PAD, Reply::CutOff(packed(), 100));
    community.run("get surf_pad").refused(&["cut off after 100 bytes", "goes on from where it stopped"]);
    community.mirror.set(PAD, Reply::Stall(packed(), 250));
    community.run("get surf_pad --set net_timeout=3").refused(&["after 250 bytes", "stalled"]);
    community.assert_nothing_installed();
    community.mirror.serve(PAD, packed());
    community.run("get surf_pad").succeeded();
    let first_bytes = community.mirror.requests().into_iter().filter(|(path, _)| path == PAD).map(|(_, from)| from);
    assert_eq!(first_bytes.collect::<Vec<_>>(), [0, 100, 250]);
    assert_eq!(std::fs::read(community.sandbox.path("data/maps/surf_pad.bsp")).unwrap(), pad().bytes());
}

#[test]
fn a_kill_during_a_download_installs_nothing_and_a_second_copy_keeps_out_of_it() {
    let community = Community::updated();
    community.mirror.set(PAD, Reply::Stall(packed(), 100));
    let mut first = community.sandbox.command(&["get", "surf_pad", "--set", "net_timeout=600"]).spawn().unwrap();
    let partial = community.sandbox.path("data/downloads/surf_pad.part");
    while partial.metadata().map_or(0, |file| file.len()) < 100 {
        assert_eq!(first.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    community.run("get surf_pad").refused(&["already being downloaded"]);
    first.kill().and_then(|()| first.wait()).unwrap();
    community.assert_nothing_installed();
    community.mirror.serve(PAD, packed());
    community.run("get surf_pad").succeeded();
    assert!(community.mirror.requests().contains(&(PAD.into(), 100)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named_and_the_download_is_kept_for_later() {
    let community = Community::updated();
    std::fs::create_dir_all(community.sandbox.path("data/maps")).unwrap();
    std::os::unix::fs::symlink("/dev/full", community.sandbox.path("data/maps/.surf_pad.unpacking")).unwrap();
    community.run("get surf_pad").refused(&["cannot save the map", "No space left"]);
    community.assert_nothing_installed();
    community.mirror.set(PAD, Reply::Status(500));
    community.run("get surf_pad").succeeded();
}

#[test]
fn a_list_that_does_not_come_whole_leaves_the_old_lists_in_use() {
    let cases: [(&str, Reply, &[&str]); 7] = [
        (LIST, Reply::Status(404), &["no list of maps", LIST]),
        (LIST, Reply::File(PAGE.into()), &["web page", LIST]),
        (LIST, Reply::File("name;hash\n".into()), &["not the list", "`mapname` column"]),
        (LIST, Reply::CutOff(list().into(), 60), &["cut off"]),
        (LIST, Reply::Endless, &["larger than"]),
        (SHAVIT_SQL, Reply::File(PAGE.into()), &["web page", "surfzones.sql"]),
        (SHAVIT_SQL, Reply::File("INSERT INTO mapzones (map, corner1_x) VALUES ('a', ".into()), &["cut off"]),
    ];
    for (path, reply, words) in cases {
        let community = Community::updated();
        let before = community.json("maps");
        community.mirror.serve(LIST, list() + &list_row("surf_new", b""));
        community.mirror.set(path, reply);
        community.run("maps --update").refused(words);
        assert_eq!(community.json("maps"), before);
    }
}

#[test]
fn a_list_that_its_publisher_took_down_is_replaced_by_its_last_copy() {
    let community = Community::updated();
    community.mirror.set(SHAVIT_SQL, Reply::Status(404));
    assert!(community.run("maps --update").succeeded().stderr.contains("its last copy is used"));
    assert_eq!(community.json("maps surf_pad")[0]["zones_from"], "bhopppp/Shavit-Surf-Timer");
}

#[test]
fn a_name_in_a_list_never_leads_out_of_the_data_folder() {
    let (community, names) =
        (Community::new(), ["../../evil", "..", "/tmp/evil", "a\\..\\evil", "c:evil", ".evil", "nul", "a%2fb"]);
    community.mirror.serve(LIST, list() + &names.map(|name| list_row(name, &pad().bytes())).concat());
    assert!(community.run("maps --update").succeeded().stderr.contains("8 of the listed maps are left out"));
    community.mirror.requests();
    for name in names {
        community.run(&format!("get {name} --set sv_downloadurl={}", community.mirror.url)).refused(&["no map called"]);
        community.run(&format!("maps --remove {name}")).refused(&["not a map that was downloaded"]);
    }
    assert_eq!((community.mirror.requests(), community.files_in("")), (vec![], vec!["data".to_owned()]));
}

#[test]
fn a_server_gives_maps_that_no_list_has_packed_or_plain() {
    let (community, server) = (Community::updated(), Mirror::start(None));
    server.serve("cstrike/maps/surf_club.bsp", sample().bytes());
    server.serve("cstrike/maps/surf_gone.bsp.bz2", packed());
    server.serve("cstrike/maps/surf_junk.bsp", "no map");
    let get = |name: &str| community.run(&format!("get {name} --set sv_downloadurl={}/cstrike/", server.url));
    assert!(get("SURF_CLUB").succeeded().stdout.contains(&format!("from {}", &server.url["http://".len()..])));
    get("surf_gone").succeeded();
    get("surf_junk").refused(&["does not open", "not a map"]);
    assert_eq!(
        community.files_in("data/maps"),
        ["surf_club.bsp", "surf_club.bsp.setup", "surf_gone.bsp", "surf_gone.bsp.setup"]
    );
    community.run("get surf_club --set sv_downloadurl=http:").refused(&["sv_downloadurl", "in quotes"]);
}
