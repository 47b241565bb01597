//! Compiled maps.

use super::make_assets::Record;
use super::make_bsp::{BRUSHES, Bsp, LIGHTING, NODES, PACK, SOLID, bzip2, sample};
use super::{Solids, assert_mentions, open, open_bytes, refusal, simulate};
use crate::support::{Sandbox, corpus};
use wishdir::collision::{Bounds, Contents, Shape, Vec3};

#[test]
fn brushes_displacements_and_turned_brush_entities_are_solid() {
    let mut solids = Solids::of(&open_bytes(sample().bytes()));
    assert_eq!(solids.floor_at(0.0, 0.0), Some(0.0));
    // Rows rise 32 in 128, and the hull's uphill edge is at y = 256.
    assert_eq!(solids.floor_at(700.0, 240.0), Some(64.0));
    // A quarter turn lays the wall along y, from x = 184 to 200.
    assert_eq!((solids.floor_at(190.0, 170.0), solids.floor_at(240.0, 108.0)), (Some(40.0), Some(0.0)));
}

#[test]
fn a_map_is_the_same_in_each_version_with_lzma_lumps_and_as_a_download() {
    let plain = open_bytes(sample().bytes());
    let versions = [19, 21].map(|version| sample().with_version(version).bytes());
    for file in versions.into_iter().chain([sample().lzma_bytes(), bzip2(&sample().lzma_bytes())]) {
        let map = open_bytes(file);
        assert_eq!(
            (&map.parts, &map.entities, &map.scenery.faces),
            (&plain.parts, &plain.entities, &plain.scenery.faces)
        );
    }
    let download = open(Sandbox::new().write("Surf Été.BSP.bz2", bzip2(&sample().bytes())));
    assert_eq!((download.name.as_str(), download.digest), ("Surf Été", plain.digest));
}

#[test]
fn the_player_hits_solids_windows_grates_and_player_clips_but_not_water_or_npc_clips() {
    for (bits, stops) in
        [(1, true), (2, true), (8, true), (0x4000, true), (0x1_0000, true), (0x20, false), (0x2_0000, false)]
    {
        let map = open_bytes(Bsp::new().brush([0.0; 3], [64.0; 3], bits).model().bytes());
        let contents = map.parts[0].contents;
        assert_eq!(
            (contents.intersects(Contents::SOLID), contents.intersects(Contents::WATER)),
            (stops, bits == 0x20),
            "{bits:#x}"
        );
    }
}

#[test]
fn a_map_compiled_without_lights_is_not_drawn_black() {
    let mut bsp = sample();
    assert!(open_bytes(bsp.bytes()).scenery.faces.iter().all(|face| face.lightmap.is_some()));
    bsp.lumps.insert(LIGHTING, vec![0; 8]);
    assert!(open_bytes(bsp.bytes()).scenery.faces.iter().all(|face| face.lightmap.is_none()));
}

#[test]
fn another_engines_map_is_refused_with_its_name() {
    let header = |start: &[u8]| Record::new(2000).bytes(0, start).0;
    assert_mentions(&refusal(header(&[30])), &["CS 1.6"]);
    assert_mentions(&refusal(bzip2(&header(&[30]))), &["CS 1.6"]);
    assert_mentions(&refusal(header(&[29])), &["Quake"]);
    assert_mentions(&refusal(header(b"IBSP\x2e")), &["Quake III"]);
    assert_mentions(&refusal(header(b"\x34\x12\xaa\x55\x02")), &["Source 2"]);
    assert_mentions(&refusal(header(b"VBSP\x1b")), &["version 27", "19 to 21"]);
}

#[test]
fn a_cut_off_or_damaged_map_is_refused_with_its_cause() {
    let (file, download) = (sample().bytes(), bzip2(&sample().bytes()));
    assert_mentions(&refusal(&file[..500]), &["cut off"]);
    assert_mentions(&refusal(&file[..file.len() - 100]), &["cut off"]);
    assert_mentions(&refusal(&download[..download.len() / 2]), &["bzip2", "cut off"]);
    assert_mentions(&refusal(Record(file).ints(8 + 16 * BRUSHES, &[1 << 30]).0), &["lump 18", "outside"]);
    let with_lump = |lump, record: Record| {
        let mut bsp = Bsp::new().brush([0.0; 3], [64.0; 3], SOLID).model();
        bsp.lumps.insert(lump, record.0);
        refusal(bsp.bytes())
    };
    assert_mentions(&with_lump(NODES, Record::new(32)), &["loops"]);
    assert_mentions(&with_lump(BRUSHES, Record::new(12).ints(0, &[900, 6])), &["damaged", "lump 19"]);
    let huge = Record::new(20).bytes(0, b"LZMA").ints(4, &[i32::MAX, 3]);
    assert_mentions(&with_lump(BRUSHES, huge), &["lump 18", "limit of 384 MiB"]);
}

#[test]
fn a_download_that_unpacks_past_the_limit_or_past_its_own_end_is_refused() {
    let claims_too_much = Record(sample().bytes()).ints(12 + 16 * BRUSHES, &[i32::MAX]).0;
    assert_mentions(&refusal(bzip2(&claims_too_much)), &["limit of 1024 MiB"]);
    let endless = [bzip2(&sample().bytes()), bzip2(&vec![0; 1 << 20]).repeat(4096)].concat();
    assert_mentions(&refusal(endless), &["far past the end"]);
}

#[test]
fn a_damaged_pack_costs_only_the_packed_files() {
    let mut bsp = sample();
    bsp.lumps.insert(PACK, vec![7; 100]);
    let map = open_bytes(bsp.bytes());
    assert_eq!(map.parts.len(), 3);
    assert_mentions(&map.warnings[0], &["packed files"]);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn traces_agree_between_a_source_map_and_its_compiled_form() {
    for name in ["surf_tutorial_b2", "momtut", "surf_ramp_angles"] {
        let [source, compiled] = ["vmf", "bsp"].map(|form| open(corpus(&format!("maps/{name}.{form}"))));
        let bounds: Vec<Bounds> = compiled.parts.iter().map(|part| part.shape.bounds()).collect();
        let (mut source, mut compiled) = (Solids::of(&source), Solids::of(&compiled));
        let mut random = fastrand::Rng::with_seed(4);
        let (mut traces, mut hits, mut worst, mut differing) = (0, 0, 0f32, Vec::new());
        while traces < 10_000 {
            // From around one brush to a point in it, so that small brushes are met as often as large ones.
            let target = bounds[random.usize(..bounds.len())];
            let mut inside = |it: Bounds| it.min + it.size() * Vec3::new(random.f32(), random.f32(), random.f32());
            let (from, to) = (inside(target.grown(Vec3::splat(200.0))), inside(target));
            let (a, b) = (source.trace(from, to), compiled.trace(from, to));
            if a.start_solid && b.start_solid {
                continue;
            }
            let off_surface = a.hit.or(b.hit).map_or(a.end.distance(b.end), |hit| hit.normal.dot(a.end - b.end).abs());
            (traces, hits, worst) = (traces + 1, hits + usize::from(a.hit.is_some()), worst.max(off_surface));
            if off_surface > 0.1 || a.start_solid != b.start_solid {
                differing.push((from, to, a, b));
            }
        }
        println!("{name}: {hits} hits, {} differ, the worst by {worst}", differing.len());
        assert!(
            hits > 5000 && differing.is_empty(),
            "{name}: {hits} hits, and {:?}",
            &differing[..differing.len().min(3)]
        );
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn every_compiled_map_of_the_corpus_loads_and_can_be_walked_from_its_spawn() {
    let names = "bhop_jump_extended de_chakalaka de_croute4 he_dustwar hns_floppytown_css momtut surf_ramp_angles \
                 surf_ski_2 surf_tutorial_b2";
    for file in names.split_whitespace().map(|name| corpus(&format!("maps/{name}.bsp"))) {
        assert_eq!(open(&file).broken_brushes, [], "{file}");
        let rows = simulate(&[&file], "ticks,keys\n150,\n20,forward\n20,left\n");
        let (standing, walked) = (rows[149], rows[189].origin.distance(rows[149].origin));
        // de_croute4 starts the player in an updraught.
        let is_held = standing.on_ground || standing.origin.z > rows[0].origin.z;
        assert!(is_held && walked > 16.0, "{file}: {standing:?}, and walked {walked}");
    }
    Sandbox::new().run(&["info", &corpus("maps/hns_vertigo.bsp")]).refused(&["CS 1.6"]);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn on_hns_floppytown_the_displacements_and_the_packed_prop_are_solid() {
    let file = corpus("maps/hns_floppytown_css.bsp");
    let map = open(&file);
    let lands_at = |Vec3 { x, y, z }: Vec3| {
        let rows = simulate(&[&file, "--origin", &format!("{x},{y},{z}")], "ticks\n100\n");
        rows.iter().find(|row| row.on_ground || row.origin.truncate() != rows[0].origin.truncate()).unwrap().origin.z
    };
    let meshes =
        map.parts.iter().filter_map(|part| if let Shape::Mesh(mesh) = &part.shape { Some(mesh) } else { None });
    let middles: Vec<Vec3> = meshes.map(|mesh| mesh.vertices[mesh.vertices.len() / 2]).collect();
    assert_eq!(middles.len(), 4);
    for middle in middles {
        // On a slope, the hull's edge touches before its middle does.
        assert!((0.0..48.0).contains(&(lands_at(middle + Vec3::Z * 64.0) - middle.z)), "{middle}");
    }
    // The drawn model is the independent measure of where its collision should be.
    let prop = map.scenery.props.iter().find(|prop| map.scenery.files.has(&prop.model)).unwrap();
    let model = wishdir::source::mdl::Model::load(&prop.model, &map.scenery.files, usize::MAX).unwrap().unwrap();
    let drawn =
        Bounds::around(model.meshes.iter().flat_map(|mesh| &mesh.vertices).map(|it| prop.pose.apply(it.position)));
    let pieces = map.parts.iter().filter(|part| part.id >= 2_000_000).map(|part| part.shape.bounds());
    let solid = pieces.filter(|piece| piece.overlaps(&drawn)).reduce(Bounds::union).unwrap();
    assert!(solid.min.abs_diff_eq(drawn.min, 16.0) && solid.max.abs_diff_eq(drawn.max, 16.0), "{solid:?} {drawn:?}");
    let top = lands_at(drawn.centre().with_z(drawn.max.z + 8.0));
    assert!((top - drawn.max.z).abs() < 16.0, "{top} {drawn:?}");
}
