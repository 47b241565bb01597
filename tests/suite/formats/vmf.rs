//! Hammer's source maps.

use super::make_vmf::{STONE, entity, sample, slope, solid, solid_with, world};
use super::{Solids, assert_mentions, open, open_bytes, refusal};
use crate::support::{Sandbox, corpus};
use wishdir::collision::{Contents, Vec3};
use wishdir::map::{LoadOptions, load};

#[test]
fn tool_materials_decide_what_stops_the_player_and_what_is_drawn() {
    let clip = Contents::SOLID.union(Contents::CLIP);
    let mut cases = vec![(STONE, Contents::SOLID, 6), ("nature/water_wasteland", Contents::WATER, 1)];
    cases.push(("tools/toolsinvisibleladder", clip.union(Contents::LADDER), 0));
    cases.extend(
        ["tools/toolsclip", "TOOLS/TOOLSPLAYERCLIP", "tools\\toolsnodraw", "tools/toolstrigger"]
            .map(|name| (name, clip, 0)),
    );
    let markers = ["tools/toolshint", "tools/toolsskip", "tools/toolsnpcclip", "tools/toolsblock_los"];
    cases.extend(markers.map(|name| (name, Contents::empty(), 0)));
    for (material, contents, faces) in cases {
        let map = open_bytes(world(&solid(2, [0; 3], [64; 3], material)));
        assert_eq!((map.parts[0].contents, map.scenery.faces.len()), (contents, faces), "{material}");
    }
}

#[test]
fn a_brush_with_a_displacement_is_solid_only_as_that_displacement() {
    let map = open_bytes(world(&solid_with(2, [0, 0, -64], [512, 512, 0], STONE, &slope([0, 0, 0], 32))));
    let mut solids = Solids::of(&map);
    // Rows run along y and rise 32 in 128. The hull rests on its uphill edge, 16 from its centre.
    assert_eq!(solids.floor_at(100.0, 240.0), Some(64.0));
    assert_eq!(solids.floor_at(400.0, 368.0), Some(96.0));
    assert!(solids.trace(Vec3::new(-100.0, 400.0, -40.0), Vec3::new(600.0, 400.0, -40.0)).hit.is_none());
    assert!(map.scenery.faces[0].vertices.iter().all(|vertex| vertex.normal.z > 0.9));
}

#[test]
fn hidden_brushes_and_those_outside_a_cordon_are_left_out() {
    let at = |id: u32| solid(id, [id as i32 * 100, 0, 0], [id as i32 * 100 + 64, 64, 64], STONE);
    let text = world(&format!("{}hidden\n{{\n{}}}\n{}", at(1), at(2), at(9)))
        + &format!("hidden\n{{\n{}}}\n", entity("func_brush", &[], &at(3)))
        + &entity("info_target", &[("origin", "900 0 0")], "");
    let corners = "\"mins\" \"(0 0 0)\" \"maxs\" \"(500 500 500)\"";
    let ids = |cordon: String| {
        let map = open_bytes(text.clone() + &cordon);
        (map.parts.iter().map(|part| part.id).collect::<Vec<_>>(), map.entities.len())
    };
    assert_eq!(ids(format!("cordon {{ {corners} active 0 }}")), (vec![1, 9], 2));
    assert_eq!(ids(format!("cordon {{ {corners} active 1 }}")), (vec![1], 1));
    assert_eq!(ids(format!("cordons {{ active 1 cordon {{ active 1 box {{ {corners} }} }} }}")), (vec![1], 1));
}

#[test]
fn a_turned_instance_collides_as_its_flattened_copy_does() {
    let sandbox = Sandbox::new();
    let inner = solid(2, [0, 0, 0], [128, 64, 32], STONE)
        + &solid_with(3, [128, 0, -16], [384, 256, 0], STONE, &slope([128, 0, 0], 16));
    sandbox.write("Parts/Step.vmf", world(&inner));
    let keys = [("file", "parts\\step.vmf"), ("origin", "100 200 10"), ("angles", "0 90 0")];
    let map = open(sandbox.write("map.vmf", world("") + &entity("func_instance", &keys, "")));
    // A quarter turn takes (x, y) to (-y, x).
    let flat = solid(2, [36, 200, 10], [100, 328, 42], STONE)
        + &solid_with(3, [-156, 328, -6], [100, 584, 10], STONE, &slope([100, 328, 10], 16));
    let (mut turned, mut flat) = (Solids::of(&map), Solids::of(&open_bytes(world(&flat))));
    let (mut random, mut hits) = (fastrand::Rng::with_seed(1), 0);
    let mut point = || Vec3::new(-200.0, 150.0, -100.0) + Vec3::new(random.f32(), random.f32(), random.f32()) * 400.0;
    for _ in 0..2000 {
        let (from, to) = (point(), point());
        let trace = turned.trace(from, to);
        assert_eq!(trace.end, flat.trace(from, to).end);
        hits += usize::from(trace.hit.is_some());
    }
    assert!(hits > 200, "{hits}");
    assert_eq!(map.sources, [sandbox.path("map.vmf"), sandbox.path("Parts/Step.vmf")]);
}

#[test]
fn an_instance_prefixes_its_names_fills_in_its_variables_and_turns_its_entities() {
    let sandbox = Sandbox::new();
    let keys = [("targetname", "boost"), ("filtername", "@all"), ("speed", "$Speed"), ("pushdir", "0 0 0")];
    let output = "connections { \"OnEndTouch\" \"door,Open,,0,-1\" }\n";
    let push = entity("trigger_push", &keys, &(solid(2, [0; 3], [8; 3], "tools/toolstrigger") + output));
    sandbox.write("part.vmf", world("") + &push + &entity("info_target", &[("origin", "10 0 0")], ""));
    let keys = [("file", "part.vmf"), ("targetname", "a"), ("angles", "0 90 0"), ("replace01", "$speed 900")];
    let map = open(sandbox.write("map.vmf", world("") + &entity("func_instance", &keys, "")));
    let push = ["targetname", "filtername", "speed", "pushdir", "onendtouch"].map(|key| map.entities[1].text(key));
    assert_eq!(push, ["a-boost", "@all", "900", "0 90 0", "a-door,Open,,0,-1"]);
    assert_eq!((map.entities[2].origin(), map.entities[2].angles()), (Vec3::Y * 10.0, Vec3::Y * 90.0));
}

#[test]
fn an_instance_cannot_contain_itself_or_lie_outside_the_maps_folder() {
    let sandbox = Sandbox::new();
    let naming = |file: &str| world("") + &entity("func_instance", &[("file", file)], "");
    let error = load(&sandbox.write("loop.vmf", naming("loop.vmf")), &LoadOptions::default()).map(drop).unwrap_err();
    assert_mentions(&error.to_string(), &["contains itself"]);
    let outside = sandbox.write("outside.vmf", sample());
    for file in ["../outside.vmf", outside.to_str().unwrap()] {
        let map = open(sandbox.write("inner/map.vmf", naming(file)));
        assert!(map.parts.is_empty());
        assert_mentions(&map.warnings[0], &["func_instance", "outside.vmf"]);
    }
}

#[test]
fn a_map_saved_by_hammer_plus_plus_is_the_same_map() {
    let vertices = "vertices_plus\n{\n\"v\" \"1 2 3\"\n\"v\" \"4 5 6\"\n}\n\"material\"";
    let text =
        format!("palette_plus\n{{\n\"color0\" \"255 255 255\"\n}}\n{}", sample().replace("\"material\"", vertices));
    let (plus, plain) = (open_bytes(text + "bgimages_plus\n{\n}\n"), open_bytes(sample()));
    assert_eq!(
        (&plus.parts, &plus.entities, &plus.scenery.faces),
        (&plain.parts, &plain.entities, &plain.scenery.faces)
    );
}

#[test]
fn a_malformed_brush_gets_a_warning_with_its_id_and_the_rest_loads() {
    let good = solid(77, [0; 3], [64; 3], STONE);
    for (from, to) in [("(0 64 64)", "(0 nan 64)"), ("(0 64 64)", "(64 64 64)"), ("(0 64 64)", ""), ("side", "edis")] {
        let map = open_bytes(world(&(good.replacen(from, to, 1) + &solid(5, [0; 3], [8; 3], STONE))));
        assert_eq!((map.parts.len(), map.brush_count, map.broken_brushes[0].id), (1, 2, 77));
        assert_mentions(&map.warnings[0], &["brush 77"]);
    }
}

#[test]
fn an_empty_cut_off_or_wrong_file_is_refused_with_its_cause() {
    assert_mentions(&refusal(" \n"), &["empty"]);
    assert_mentions(&refusal(&sample()[..700]), &["cut off", "map:"]);
    assert_mentions(&refusal("versioninfo\n{\n}\n"), &["no `world`"]);
    assert_mentions(&refusal("ticks,yaw\n1,2\n"), &["not a map"]);
    assert_mentions(&refusal("world {".repeat(100)), &["nested", "64"]);
    assert_mentions(&refusal(sample().replacen("\"1\"", "\"1", 1)), &["quote missing on line 3"]);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn every_source_map_of_the_corpus_loads_whole() {
    for (file, brushes, displacements) in [
        ("maps/surf_beginner.vmf", 901, 6),
        ("maps/surf_tutorial_b2.vmf", 449, 0),
        ("maps/momtut.vmf", 110, 0),
        ("maps/surf_ramp_angles.vmf", 10, 0),
        ("maps/TriggerTests.vmf", 730, 9),
        ("redsky/surf_wip_redsky.vmf", 216, 0),
    ] {
        let map = open(corpus(file));
        assert_eq!(
            (map.brush_count, map.displacement_count, map.broken_brushes.clone()),
            (brushes, displacements, vec![])
        );
    }
}

#[test]
fn a_map_past_a_limit_is_refused_by_name() {
    assert_mentions(&refusal(world("") + &"entity { }\n".repeat(65_536)), &["entities", "65536"]);
    assert_mentions(&refusal(world(&"solid { }\n".repeat(250_001))), &["brushes", "250000"]);
    assert_mentions(&refusal(world("") + &entity("a", &[("b", "c"); 4097], "")), &["keys in one entity", "map:6"]);
    let sides = "side { plane \"(0 1 0) (1 1 0) (1 0 0)\" }\n".repeat(257);
    assert_mentions(&open_bytes(world(&format!("solid {{ id 9 {sides} }}"))).warnings[0], &["brush 9", "256 faces"]);
    let sandbox = Sandbox::new();
    for level in 0..9 {
        let next = entity("func_instance", &[("file", &format!("{}.vmf", level + 1))], "");
        sandbox.write(&format!("{level}.vmf"), world("") + &next.repeat(10));
    }
    sandbox.run(&["info", "0.vmf"]).refused(&["instances", "16384"]);
}

#[test]
fn a_material_that_the_map_brings_is_judged_by_its_keys_and_a_missing_one_by_its_name() {
    let contents = |name: &str, keys: Option<&str>| {
        let sandbox = Sandbox::new();
        keys.map(|keys| sandbox.write(&format!("materials/{name}.vmt"), format!("LightmappedGeneric {{ {keys} }}")));
        let map = sandbox.write("a.vmf", world(&solid(2, [0, 0, 0], [64, 64, 64], name)));
        open(map).parts[0].contents
    };
    assert_eq!(
        [contents("waterfall_rock", None), contents("waterfall_rock", Some(""))],
        [Contents::WATER, Contents::SOLID]
    );
    assert_eq!(contents("goo", Some(r#""%compileWater" 1"#)), Contents::WATER);
    assert_eq!(contents("glow", Some(r#""%compilenonsolid" 1"#)), Contents::empty());
}
