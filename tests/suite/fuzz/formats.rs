//! Source maps and all the files that come with them.

use super::fuzz;
use crate::formats::make_assets::{vpk, vtf, wedge, zip};
use crate::formats::make_vmf::entity;
use crate::formats::{Opened, make_bsp, make_vmf, patches, saved_by_people, zones};
use crate::support::Sandbox;
use wishdir::game::{Level, Simulation};
use wishdir::map::LoadOptions;
use wishdir::settings::Settings;
use wishdir::source::mdl::Model;
use wishdir::source::vmt::Vmt;
use wishdir::source::vtf::Texture;

const WEDGE: &str = "models/test/wedge.mdl";

fn compiled() -> make_bsp::Bsp {
    let fog = [("classname", "env_fog_controller"), ("fogenable", "1"), ("fogend", "900")];
    let bsp = make_bsp::sample().entity(&fog).entity(&[("classname", "sky_camera"), ("origin", "0 0 -900")]);
    bsp.prop(WEDGE, [0.0; 3], [0.0, 30.0, 0.0], 6)
}

/// Changes one file in a folder that holds a map, its patches and its model, and reads the map again.
fn fuzz_file(format: &str, file: &str, sample: impl AsRef<[u8]>, is_whole: fn(Opened) -> bool) {
    let sandbox = Sandbox::new();
    wedge().iter().for_each(|(path, bytes)| _ = sandbox.write(path, bytes));
    let [index, data] = vpk(&[("game/only.txt".into(), b"only in the game".into())]);
    for (path, bytes) in [("a.map", compiled().bytes()), ("g_dir.vpk", index), ("g_000.vpk", data)] {
        sandbox.write(path, bytes);
    }
    sandbox.write("part.vmf", make_vmf::sample().replace("café", "$name"));
    let game_folders = sandbox.path("g_dir.vpk").display().to_string();
    let options = LoadOptions { patches: Some(sandbox.path("")), game_folders, ..Default::default() };
    fuzz(format, sample, |bytes| {
        sandbox.write(file, bytes);
        Opened::load(&sandbox.path("a.map"), &options).is_ok_and(is_whole)
    });
}

fn plays(opened: Opened) -> bool {
    let settings = Settings::default();
    // Drawing takes far longer than loading, so only some of the maps are drawn.
    #[cfg(feature = "client")]
    if opened.digest[0].is_multiple_of(8) {
        wishdir::client::render::prepare(&opened.scenery, &settings.preferences(), &Default::default()).unwrap();
    }
    let mut simulation = Simulation::new(Level::new(opened.map), settings.rules());
    (0..3).for_each(|_| simulation.step(Default::default()));
    true
}

#[test]
fn damaged_source_maps_never_crash_the_game() {
    let keys = [("file", "part.vmf"), ("origin", "9 8 7"), ("angles", "10 20 30"), ("replace01", "$name x")];
    let prop = [("model", WEDGE), ("solid", "6"), ("origin", "1 2 3"), ("modelscale", "2")];
    let more = entity("func_instance", &keys, "") + &entity("prop_dynamic", &prop, "");
    fuzz_file("VMF", "a.map", make_vmf::sample() + &more, plays);
}

#[test]
fn damaged_compiled_maps_never_crash_the_game() {
    fuzz_file("BSP", "a.map", compiled().bytes(), plays);
}

#[test]
fn damaged_packed_maps_never_crash_the_game() {
    fuzz_file("LZMA", "a.map", compiled().lzma_bytes(), plays);
    fuzz_file("bz2", "a.map", make_bsp::bzip2(&compiled().bytes()), plays);
}

#[test]
fn damaged_zones_and_patches_never_crash_the_game() {
    let builds = |it: Opened| Level::new(it.map).map().entities.len() > 1;
    fuzz_file("zone JSON", "zones/a.json", zones::SAMPLE, builds);
    fuzz_file("Stripper", "stripper/maps/a.cfg", patches::STRIPPER, builds);
    fuzz_file("map fixes", "shavit-mapfixes.cfg", patches::FIXES, builds);
    fuzz_file("RON patch", "a.ron", patches::OWN, builds);
}

#[test]
fn damaged_models_never_crash_the_game() {
    let reads = |it: Opened| {
        Model::load(WEDGE, &it.scenery.files, 10_000).is_ok() && Level::new(it.map).map().warnings.is_empty()
    };
    for (format, (file, sample)) in ["MDL", "VVD", "VTX", "PHY"].into_iter().zip(wedge()) {
        fuzz_file(format, &file, sample, reads);
    }
}

fn reads_its_material(opened: Opened) -> bool {
    #[cfg(feature = "client")]
    wishdir::client::render::library::Library::new(opened.scenery.files.clone()).surfaces(&opened.scenery.materials);
    Vmt::find("test/floor", &opened.scenery.files).is_ok_and(|vmt| vmt.is_some())
}

#[test]
fn damaged_materials_and_textures_never_crash_the_game() {
    fuzz_file("VMT", "materials/test/floor.vmt", saved_by_people::MATERIAL, reads_its_material);
    let decodes = |bytes: &[u8]| Texture::parse(bytes).map(Texture::decompressed).is_ok();
    fuzz("VTF (DXT)", vtf(5, 15, 8, &[&[7; 64], &[7; 16], &[7; 16], &[7; 16]]), decodes);
    fuzz("VTF (plain)", vtf(1, 17, 2, &[&[7; 8], &[7; 2]]), decodes);
}

#[test]
fn damaged_archives_never_crash_the_game() {
    let [index, _] = vpk(&[("game/only.txt".into(), b"only in the game".into())]);
    fuzz_file("VPK", "g_dir.vpk", index, |map| {
        map.scenery.files.read("game/only.txt").is_some_and(|read| read.is_ok())
    });
    let sandbox = Sandbox::new();
    for (format, packs) in [("zip (stored)", false), ("zip (LZMA)", true)] {
        fuzz(format, zip(&wedge()[1..4], packs), |bytes| {
            let mut bsp = make_bsp::sample();
            bsp.lumps.insert(make_bsp::PACK, bytes.into());
            let files =
                Opened::load(&sandbox.write("a.bsp", bsp.bytes()), &LoadOptions::default()).unwrap().scenery.files;
            wedge()[1..4].iter().filter_map(|(path, _)| files.read(path)?.ok()).count() == 3
        });
    }
}

#[test]
fn damaged_trenchbroom_maps_never_crash_the_game() {
    fuzz_file("TrenchBroom", "a.map", crate::formats::quake::sample(true), plays);
}

#[test]
fn a_damaged_list_of_accepted_findings_never_crashes_the_check() {
    let sandbox = Sandbox::new();
    let level = wishdir::load_level(sandbox.write("a.ron", crate::support::map_text(crate::support::FLOOR))).unwrap();
    // The file is read first, so a stopped job has no other work to do.
    let job = wishdir::workbench::Job::default();
    job.stop();
    fuzz("accepted", std::fs::read(crate::support::fixture("map.accepted")).unwrap(), |bytes| {
        sandbox.write("a.accepted", bytes);
        let findings = wishdir::workbench::check(&level, Default::default(), None, &job);
        findings.iter().all(|finding| finding.kind.name() != "accept_file")
    });
}
