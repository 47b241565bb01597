//! The lumps and files that only drawing and sound read.

use super::fuzz;
use crate::formats::make_assets::{Record, posed_wedge, vhv, vtf, wav, wedge};
use crate::formats::make_bsp::{self, AMBIENT_LIGHT, AMBIENT_RUNS, CUBEMAPS, LAMPS, OVERLAYS, VISIBILITY};
use crate::support::Sandbox;
use bevy::audio::Decodable;
use wishdir::client::platform::sound_file::SoundFile;
use wishdir::client::render::prepare;
use wishdir::map::{LoadOptions, load_with_scenery};
use wishdir::settings::Settings;
use wishdir::source::mdl::Model;
use wishdir::source::vhv::VertexLight;
use wishdir::source::vtf::{Layers, Texture};

const WEDGE: &str = "models/test/wedge.mdl";
const MATERIAL: &str =
    "LightmappedGeneric { $basetexture models/test/skin $detail models/test/skin $detailscale \"[2 3]\"
    $basetexturetransform \"center .5 .5 scale 1 1 rotate 9 translate 0 0\" $decalscale 2 $color \"{9 9 9}\" [$WIN32]
    Proxies { TextureScroll { textureScrollVar $bumptransform textureScrollRate $speed } Sine { resultVar $alpha } } }";
const ENTITIES: &str = r#"{ "classname" "worldspawn" } { "classname" "infodecal" "texture" "test/floor" "origin" "9 9 0" }
{ "classname" "env_laser" "lasertarget" "a" "width" "2" "origin" "0 0 9" } { "classname" "env_steam" "speed" "9" }
{ "classname" "point_spotlight" "targetname" "a" "angles" "90 0 0" "origin" "0 0 99" "spotlightlength" "200" }
{ "classname" "env_sprite" "model" "test/floor" "scale" "2" "rendermode" "3" } { "classname" "light" "style" "32" }"#;

/// Changes one lump of a map that has a little of everything, or else its one material, and makes it ready to draw.
fn fuzz_drawing(format: &str, lump: Option<usize>) {
    let sandbox = Sandbox::new();
    wedge().iter().for_each(|(path, bytes)| _ = sandbox.write(path, bytes));
    sandbox.write("materials/test/floor.vmt", MATERIAL);
    let mut bsp = make_bsp::sample().prop(WEDGE, [0.0; 3], [0.0; 3], 0);
    bsp.lumps.extend([
        (make_bsp::ENTITIES, ENTITIES.into()),
        (OVERLAYS, make_bsp::overlay(0, &[0, 1], [0.0; 2])),
        (LAMPS, make_bsp::lamp([0.0, 0.0, 99.0], [5000.0; 3])),
        (AMBIENT_LIGHT, vec![9; 2 * 28]),
        (AMBIENT_RUNS, Record::new(8).shorts(0, &[1, 0, 1, 1]).0),
        (VISIBILITY, Record::new(14).ints(0, &[1, 12]).bytes(12, &[0, 1]).0),
        (CUBEMAPS, vec![1; 16]),
    ]);
    let preferences = Settings::default().preferences();
    fuzz(format, lump.map_or(MATERIAL.into(), |lump| bsp.lumps[&lump].clone()), |bytes| {
        let mut bsp = bsp.clone();
        match lump {
            Some(lump) => drop(bsp.lumps.insert(lump, bytes.into())),
            None => drop(sandbox.write("materials/test/floor.vmt", bytes)),
        }
        let loaded = load_with_scenery(&sandbox.write("a.bsp", bsp.bytes()), &LoadOptions::default());
        assert!(loaded.is_ok() || lump == Some(make_bsp::ENTITIES), "damaged decoration costs the whole map");
        loaded.is_ok_and(|(map, scenery)| {
            prepare(&scenery, &preferences, &Default::default()).unwrap().warnings.is_empty() && map.warnings.is_empty()
        })
    });
}

#[test]
fn damaged_lights_overlays_cubemaps_and_visibility_cost_only_themselves() {
    let lumps =
        [("lamps", LAMPS), ("overlays", OVERLAYS), ("ambient light", AMBIENT_LIGHT), ("ambient runs", AMBIENT_RUNS)];
    for (format, lump) in lumps.into_iter().chain([("visibility", VISIBILITY), ("cubemaps", CUBEMAPS)]) {
        fuzz_drawing(format, Some(lump));
    }
}

#[test]
fn damaged_effects_and_proxies_never_crash_the_game() {
    fuzz_drawing("effects", Some(make_bsp::ENTITIES));
    fuzz_drawing("proxies", None);
}

#[test]
fn damaged_cubemaps_frames_baked_light_poses_and_sounds_never_crash_the_game() {
    let cubemap = Record(vtf(4, 13, 4, &[&[7; 8 * 14], &[7; 8 * 14]])).ints(20, &[0x4000]).shorts(24, &[2]).0;
    for layers in [Layers::CubeFaces, Layers::Frames] {
        fuzz("VTF (layers)", &cubemap, |bytes| Texture::parse_layers(bytes, layers).map(Texture::decompressed).is_ok());
    }
    fuzz("VHV", vhv([9; 3]), |bytes| VertexLight::parse(bytes).is_ok_and(|light| light.colour(0, 3).is_some()));
    let plays = |bytes: &[u8]| SoundFile::parse(bytes.into()).is_ok_and(|file| file.decoder().count() > 0);
    fuzz("WAV", wav(true), plays);
    // Frames of MPEG-1 layer 3 at 32 kbit/s and 48 kHz in mono, each of 96 bytes, that hold only silence.
    let mp3 = Record::new(96).bytes(0, &[0xff, 0xfb, 0x14, 0xc0]).0.repeat(4);
    fuzz("MP3", mp3, plays);
    let sandbox = Sandbox::new();
    posed_wedge().iter().for_each(|(path, bytes)| _ = sandbox.write(path, bytes));
    let map = sandbox.write("a.bsp", make_bsp::sample().bytes());
    let files = load_with_scenery(&map, &LoadOptions::default()).unwrap().1.files;
    fuzz("MDL (bones)", &posed_wedge()[0].1, |bytes| {
        sandbox.write(WEDGE, bytes);
        Model::load(WEDGE, &files, 1000).is_ok()
    });
}
