//! The map's own visibility data, and copies of a prop.

use super::rig::*;
use crate::formats::make_assets::{Record, wedge};
use crate::formats::make_bsp::{Bsp, LEAVES, NODES, PLANES, VISIBILITY};
use crate::formats::make_vmf::{entity, world};
use crate::support::{Sandbox, corpus, v};
use wishdir::client::render::prepare;
use wishdir::client::render::screenshot::{Offscreen, Shot};
use wishdir::map::load_with_scenery;
use wishdir::settings::Settings;
use wishdir::{Level, Rules, Simulation, View};

/// Two clusters that meet at x = -250, each with a tile. The one on the right sees the other only if `sees_left`.
fn two_rooms(sees_left: bool) -> Bsp {
    let mut bsp = compiled_tile(compiled_tile(Bsp::new().material("red", 0), 0), 5).model();
    let mut patch = |lump, change: &dyn Fn(Record) -> Record| {
        let bytes = bsp.lumps.remove(&lump).unwrap_or_default();
        bsp.lumps.insert(lump, change(Record(bytes)).0);
    };
    // Each brush has six planes, and its drawn face one more.
    patch(PLANES, &|planes| planes.then(Record::new(20).floats(0, &[1.0, 0.0, 0.0, -250.0])));
    patch(NODES, &|nodes| nodes.ints(0, &[14]));
    patch(LEAVES, &|leaves| leaves.shorts(32 + 4, &[1]));
    let rows = [if sees_left { 0b11 } else { 0b01 }, 0b10];
    patch(VISIBILITY, &|_| Record::new(22).ints(0, &[2, 20, 0, 21]).bytes(20, &rows));
    bsp
}

#[test]
fn only_what_the_cameras_cluster_sees_is_drawn_unless_that_is_turned_off_or_damaged() {
    let rig = Rig::new();
    let mut damaged = two_rooms(false);
    damaged.lumps.get_mut(&VISIBILITY).unwrap().truncate(10);
    let cases = [
        (two_rooms(false), "0", false),
        (two_rooms(false), "1", true),
        (two_rooms(true), "0", true),
        (damaged, "0", true),
    ];
    for (bsp, novis, shows_left) in cases {
        let picture = rig.look_down(bsp.bytes(), &["--set", &format!("r_novis={novis}")]);
        picture.shows(middle(5), RED);
        assert_eq!(picture.at(middle(0)) == RED, shows_left);
    }
}

#[test]
fn copies_of_a_prop_are_one_draw_and_each_keeps_its_tint() {
    let rig = Rig::new();
    rig.add(wedge());
    rig.material("models/test/skin", "UnlitGeneric { $basetexture grey }");
    let copies = [("-200 0 0", "255 0 0"), ("0 0 0", "0 255 0"), ("200 0 0", "255 255 255")].map(|(origin, tint)| {
        entity("prop_static", &[("model", "models/test/wedge.mdl"), ("origin", origin), ("rendercolor", tint)], "")
    });
    let file = rig.0.write("a.vmf", world(&ground()) + &copies.concat());
    let ((map, scenery), mut preferences) =
        (load_with_scenery(&file, &Default::default()).unwrap(), Settings::default().preferences());
    (preferences.mat_antialias, preferences.mat_sun_shadows) = (0, false);
    let mut offscreen = Offscreen::new([160, 120].into(), &preferences).unwrap();
    offscreen.show(prepare(&scenery, &preferences, &Default::default()).unwrap()).unwrap();
    let shot = Shot { eyes: v(0.0, 0.0, 400.0), view: View { pitch: 90.0, yaw: 90.0 } };
    let pixels = offscreen.draw(&Simulation::new(Level::new(map), Rules::default()), &preferences, shot).unwrap();
    let picture = Picture { pixels, warnings: String::new() };
    [(-140.0, RED), (60.0, GREEN), (260.0, GREY)].into_iter().for_each(|(x, colour)| picture.shows([x, 30.0], colour));
    // The sky is one triangle, the ground is a box, and each wedge is a square.
    assert_eq!((offscreen.submitted.draws, offscreen.submitted.triangles), (3, 1 + 12 + 3 * 2));
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn along_the_ramps_of_a_real_map_nothing_that_should_be_seen_is_culled() {
    let (sandbox, map) = (Sandbox::new(), corpus("modern/surf_kitsune_mom.bsp"));
    let [culled, whole] = ["r_novis=0", "r_novis=1"].map(|cvar| {
        let view = ["--views", "9", "--size", "96x54", "--set", "mat_antialias=0", "--set", cvar];
        sandbox.run(&[&["screenshot", &map, "--out", "a.png"], &view[..]].concat()).succeeded();
        image::open(sandbox.path("a.png")).unwrap().to_rgb8()
    });
    assert!(whole.pixels().filter(|pixel| pixel.0.iter().any(|&part| part > 100)).count() > 500);
    assert_eq!(culled.pixels().zip(whole.pixels()).filter(|(culled, whole)| culled != whole).count(), 0);
}
