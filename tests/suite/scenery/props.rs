//! The light, tint and pose of models.

use super::light::{LIT_GREY, power};
use super::rig::*;
use crate::formats::make_assets::{Record, posed_wedge, vhv, vtf, wedge};
use crate::formats::make_bsp::{AMBIENT_LIGHT, Bsp, CUBEMAPS, LAMPS, SOLID, lamp};
use crate::formats::make_vmf::{entity, world};
use crate::support::corpus;
use std::f32::consts::FRAC_1_SQRT_2;
use wishdir::collision::{Bounds, Vec3};
use wishdir::map::{LoadOptions, load_with_scenery};
use wishdir::source::mdl::Model;

const WEDGE: &str = "models/test/wedge.mdl";
/// Over the wedge's slope, which faces -Y and up, half each.
const ON_WEDGE: [f32; 2] = [60.0, 30.0];

fn rig() -> Rig {
    let rig = Rig::new();
    rig.add(wedge());
    rig.material("models/test/skin", "VertexLitGeneric { $basetexture grey }");
    rig.material("lit", LIT_GREY);
    rig
}

/// A floor in a quarter of full light. The ambient light is a quarter from above and an eighth from the sides.
fn lit_room() -> Bsp {
    room_of("lit")
}

fn room_of(material: &str) -> Bsp {
    let floor =
        Bsp::new().material(material, 0).light(&[0], &[power(-2)]).brush([-200.0; 3], [200.0, 200.0, 0.0], SOLID);
    let mut bsp = floor.model();
    let [side, top] = [32, 64].map(|byte| [byte, byte, byte, (-8i8).cast_unsigned()]);
    bsp.lumps.insert(AMBIENT_LIGHT, [side, side, side, side, top, side].concat().repeat(2));
    bsp.prop(WEDGE, [0.0, 0.0, 8.0], [0.0; 3], 0)
}

#[test]
fn a_prop_takes_its_baked_light_and_matches_the_floor_beside_it() {
    let rig = rig();
    // A stored byte is half the light with a gamma of 2.2.
    let stored = (0.25f32.powf(1.0 / 2.2) / 2.0 * 255.0).round() as u8;
    let picture = rig.look_down(lit_room().pack(&[("sp_0.vhv".into(), vhv([stored, stored, 0]))], false).bytes(), &[]);
    let [shade, ..] = times(GREY, 0.25);
    picture.shows([-100.0, 30.0], [shade; 3]);
    picture.shows(ON_WEDGE, [shade, shade, 0]);
}

#[test]
fn on_a_map_of_stand_ins_a_prop_in_the_shade_is_lifted_as_they_are() {
    let stored = (0.04f32.powf(1.0 / 2.2) / 2.0 * 255.0).round() as u8;
    let map = room_of("concrete/missing").pack(&[("sp_0.vhv".into(), vhv([stored; 3]))], false);
    rig().look_down(map.bytes(), &[]).shows(ON_WEDGE, times(GREY, evened(0.04, [0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2])));
}

#[test]
fn a_prop_whose_baked_light_is_damaged_takes_the_ambient_light_and_the_lamps_that_reach_it() {
    let (rig, mut bsp) = (rig(), lit_room().pack(&[("sp_0.vhv".into(), vhv([9; 3])[..70].to_vec())], false));
    // The model is lit at its origin. The red lamp is 100 above that, and the green one is under the floor.
    let lamps = [lamp([0.0, 0.0, 108.0], [5000.0, 0.0, 0.0]), lamp([0.0, -100.0, -50.0], [0.0, 5000.0, 0.0])];
    bsp.lumps.insert(LAMPS, lamps.concat());
    let picture = rig.look_down(bsp.bytes(), &[]);
    let ambient = (0.25 + 0.125) / 2.0;
    let [[red, ..], [shade, ..]] = [ambient + 0.5 / 2.0, ambient].map(|light| times(GREY, light));
    picture.shows(ON_WEDGE, [red, shade, shade]);
    assert!(picture.warnings.contains("sp_0.vhv"), "{}", picture.warnings);
}

#[test]
fn a_prop_is_tinted_and_reflects_the_nearest_cubemap() {
    let rig = rig();
    rig.material("models/test/skin", "UnlitGeneric { $basetexture grey $envmap env_cubemap }");
    let all_round = |colour| Record(vtf(5, 0, 1, &[&opaque(colour).repeat(6)])).ints(20, &[0x4000]).0;
    rig.texture("maps/rig/c0_0_90", all_round(BLUE));
    rig.texture("maps/rig/c-900_0_0", all_round(GREEN));
    let prop = [("classname", "prop_dynamic"), ("model", WEDGE), ("rendercolor", "255 0 0")];
    let mut bsp = compiled_tile(Bsp::new(), 0).model().entity(&prop);
    bsp.lumps.insert(CUBEMAPS, Record::new(32).ints(0, &[-900, 0, 0, 0, 0, 0, 90]).0);
    rig.look_down(bsp.bytes(), &[]).shows(ON_WEDGE, [200, 0, 200]);
}

#[test]
fn a_solid_prop_that_lacks_its_collision_is_drawn_see_through() {
    let blue_over_the_prop = |is_damaged: bool| {
        let rig = rig();
        rig.material("models/test/skin", "UnlitGeneric { $basetexture red }");
        if is_damaged {
            rig.add(vec![("models/test/wedge.phy".into(), vec![0; 8])]);
        }
        let prop = entity("prop_static", &[("model", WEDGE), ("solid", "6")], "");
        rig.look_down(world(&ground()) + &prop, &[]).at(ON_WEDGE)[2]
    };
    // The ground is blue, and seven tenths of it show.
    assert!(blue_over_the_prop(false) < 10 && blue_over_the_prop(true) > BLUE[2] / 2);
}

#[test]
fn a_model_with_bones_stands_in_the_first_frame_of_its_first_sequence() {
    let rig = rig();
    rig.add(posed_wedge());
    let files = load_with_scenery(&rig.0.write("a.bsp", lit_room().bytes()), &LoadOptions::default()).unwrap().1.files;
    let model = Model::load(WEDGE, &files, 1000).unwrap().unwrap();
    // Its one bone is turned a quarter about Z, and raised by 8.
    for corner in [[0.0, 0.0, 8.0], [0.0, 128.0, 8.0], [-64.0, 0.0, 72.0], [-64.0, 128.0, 72.0]].map(Vec3::from) {
        assert!(model.meshes[0].vertices.iter().any(|vertex| vertex.position.distance(corner) < 0.1), "{model:?}");
    }
}

#[test]
fn a_model_is_drawn_in_its_pose_and_in_the_skin_that_the_map_or_its_logic_gives_it() {
    let rig = Rig::new();
    rig.add(posed_wedge().into_iter().map(|(path, bytes)| (path.replace("wedge", "posed"), bytes)).collect());
    // Two materials of 64 bytes, their names, and two skins that take one each.
    let mut files = wedge();
    let lists = Record::new(148).ints(0, &[128]).ints(64, &[136 - 64]).bytes(128, b"red").bytes(136, b"green");
    files[0].1 =
        Record(files[0].1.clone()).ints(204, &[2, 700]).ints(224, &[2, 844]).then(lists.shorts(144, &[0, 1])).0;
    rig.add(files);
    rig.material("models/test/skin", "UnlitGeneric { $basetexture grey }");
    let prop =
        |origin, keys: &[_]| entity("prop_dynamic", &[&[("model", WEDGE), ("origin", origin)], keys].concat(), "");
    let entities = [
        prop("-300 0 0", &[]),
        prop("-150 0 0", &[("skin", "1")]),
        prop("0 0 0", &[("targetname", "changed")]),
        prop("150 0 0", &[("skin", "1"), ("targetname", "overdone")]),
        entity("logic_auto", &[("OnMapSpawn", "changed,Skin,1,0,-1"), ("OnMapSpawn", "overdone,Skin,2,0,-1")], ""),
        entity("prop_dynamic", &[("model", "models/test/posed.mdl"), ("origin", "0 -200 0")], ""),
    ];
    let picture = rig.look_down(world(&ground()) + &entities.concat(), &["--seconds", "1"]);
    for (x, colour) in [(-240.0, RED), (-90.0, GREEN), (60.0, GREEN), (210.0, RED)] {
        picture.shows([x, 30.0], colour);
    }
    // Turned a quarter, the posed one lies along +Y and not along +X.
    picture.shows([-30.0, -120.0], GREY);
    picture.shows([60.0, -170.0], BLUE);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn real_models_with_bones_fill_the_hulls_that_their_compiler_worked_out() {
    const HULL: usize = 104;
    let map = corpus("mirror/main.fastdl.me/maps/surf_japan_reloaded.bsp.bz2");
    let files = load_with_scenery(map.as_ref(), &LoadOptions::default()).unwrap().1.files;
    for name in ["maind", "thorax", "piedg"] {
        let path = format!("models/props/debris/skeleton/skel_{name}.mdl");
        let hull: [f32; 6] = bytemuck::pod_read_unaligned(&files.read(&path).unwrap().unwrap()[HULL..][..24]);
        let model = Model::load(&path, &files, usize::MAX).unwrap().unwrap();
        let drawn = Bounds::around(model.meshes.iter().flat_map(|mesh| &mesh.vertices).map(|vertex| vertex.position));
        let fits = |corner: Vec3, at: usize| corner.abs_diff_eq(Vec3::from_slice(&hull[at..]), 0.7);
        assert!(fits(drawn.min, 0) && fits(drawn.max, 3), "{name}: {drawn:?} in {hull:?}");
    }
}
