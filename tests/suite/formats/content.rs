//! Textures, and the places where files are looked for.

use super::make_assets::{Record, flat_material, vpk, vtf};
use super::make_bsp::sample;
use super::{Opened, assert_mentions, open, open_bytes, open_with, write_all};
use crate::support::Sandbox;
use wishdir::map::LoadOptions;
use wishdir::source::vtf::{Encoding, Texture};

/// The first pixel of the texture of the sample map's one material.
fn floor_pixel(map: &Opened) -> Option<Vec<u8>> {
    let file = map.scenery.files.read("materials/test/floor.vtf")?.unwrap();
    Some(Texture::parse(&file).unwrap().data[..3].to_vec())
}

#[test]
fn each_plain_pixel_format_gives_the_same_orange() {
    let formats: [(i32, &[u8]); 7] = [
        (0, &[255, 85, 0, 255]),
        (1, &[255, 0, 85, 255]),
        (2, &[255, 85, 0]),
        (3, &[0, 85, 255]),
        (12, &[0, 85, 255, 255]),
        (17, &(31u16 << 11 | 21 << 5).to_le_bytes()),
        (19, &0xff50u16.to_le_bytes()),
    ];
    for (format, pixel) in formats {
        assert_eq!(Texture::parse(&vtf(2, format, 1, &[pixel])).unwrap().data, [255, 85, 0, 255], "format {format}");
    }
}

#[test]
fn a_dxt_texture_keeps_its_mipmaps_in_each_version_and_can_be_decompressed() {
    let block = |colour: usize| Record::new(8).shorts(0, &[colour]).0;
    let (red, green, blue) = (block(0xf800), block(0x07e0), block(0x001f));
    for minor in 0..=5 {
        let texture = Texture::parse(&vtf(minor, 13, 4, &[&red, &green, &blue])).unwrap();
        assert_eq!((texture.encoding, texture.levels), (Encoding::Dxt1, 3));
        let pixels = [[255, 0, 0, 255].repeat(16), [0, 255, 0, 255].repeat(4), vec![0, 0, 255, 255]];
        assert_eq!(texture.decompressed().data, pixels.concat());
    }
}

#[test]
fn files_come_from_the_pack_then_beside_the_map_then_the_game_in_any_letter_case() {
    let sandbox = Sandbox::new();
    let shade = |red| flat_material("Test/FLOOR", [red, 0, 0]);
    let options = LoadOptions { game_folders: format!(" ;{}", sandbox.path("css").display()), ..Default::default() };
    let red = |file: Vec<u8>| floor_pixel(&open_with(sandbox.write("own/maps/a.bsp", file), &options)).map(|it| it[0]);
    assert_eq!(red(sample().bytes()), None);
    write_all(&sandbox, "css/hl2", &shade(1));
    assert_eq!(red(sample().bytes()), Some(1));
    let [index, data] = vpk(&shade(2));
    write_all(&sandbox, "css/cstrike", &[("pak_dir.vpk".into(), index), ("pak_000.vpk".into(), data)]);
    assert_eq!(red(sample().bytes()), Some(2));
    write_all(&sandbox, "own", &shade(3));
    assert_eq!(red(sample().bytes()), Some(3));
    assert_eq!(red(sample().pack(&shade(4), true).bytes()), Some(4));
}

#[test]
fn a_path_in_a_map_never_reads_outside_the_search_folders() {
    let sandbox = Sandbox::new();
    let outside = sandbox.write("outside.txt", "private");
    sandbox.write("own/materials/inside.txt", "public");
    let files = open(sandbox.write("own/a.bsp", sample().bytes())).scenery.files;
    assert_eq!(files.read("models\\..//materials/./INSIDE.txt").unwrap().unwrap(), b"public");
    for path in ["../outside.txt", "materials\\..\\..\\outside.txt", outside.to_str().unwrap(), "C:/outside.txt", ".."]
    {
        assert!(files.read(path).is_none() && !files.has(path), "{path}");
    }
}

#[test]
fn a_missing_material_is_listed_and_a_wrong_game_folder_is_reported() {
    let options = LoadOptions { game_folders: "no/such/folder".into(), ..Default::default() };
    let map = open_with(Sandbox::new().write("a.bsp", sample().bytes()), &options);
    assert_eq!(map.missing_files, ["materials/skybox/testup.vmt", "materials/test/floor.vmt"]);
    assert_mentions(&map.warnings[0], &["no/such/folder"]);
}

#[test]
fn ice_that_the_map_brings_is_slippery() {
    let ice = [("materials/test/floor.vmt".into(), b"LightmappedGeneric { $surfaceprop Ice }".into())];
    let frictions = [sample(), sample().pack(&ice, false)].map(|bsp| open_bytes(bsp.bytes()).parts[0].friction);
    assert_eq!(frictions, [0.8, 0.1]);
}

#[test]
#[cfg(all(target_os = "linux", feature = "client"))]
fn an_installed_copy_of_the_game_is_found_through_steam() {
    let sandbox = Sandbox::new();
    let steam = "home/.local/share/Steam/steamapps";
    let libraries =
        format!("\"libraryfolders\" {{ \"0\" {{ \"path\" {:?} }} }}", sandbox.path(steam).parent().unwrap());
    sandbox.write(&format!("{steam}/libraryfolders.vdf"), libraries);
    sandbox.write(&format!("{steam}/appmanifest_240.acf"), "\"AppState\" { \"appid\" \"240\" \"installdir\" \"CSS\" }");
    write_all(&sandbox, &format!("{steam}/common/CSS/cstrike"), &flat_material("test/floor", [0, 200, 0]));
    sandbox.write("a.bsp", sample().bytes());
    let mut command = sandbox.command(&["screenshot", "a.bsp", "--out", "a.png", "--size", "8x8", "--angles", "89,0"]);
    assert!(command.env("HOME", sandbox.path("home")).output().unwrap().status.success());
    let [red, green, _] = image::open(sandbox.path("a.png")).unwrap().to_rgb8().get_pixel(4, 4).0;
    assert!(red < 20 && green > 180, "{red} {green}");
}

#[test]
fn stock_glass_and_mud_are_slippery_by_name_unless_the_map_brings_its_own() {
    use super::make_vmf::{solid, world};
    let friction = |name: &str, files: &[(&str, &str)]| {
        let sandbox = Sandbox::new();
        for (file, text) in files {
            sandbox.write(&format!("materials/{file}.vmt"), text);
        }
        super::open(sandbox.write("a.vmf", world(&solid(2, [0; 3], [64; 3], name)))).parts[0].friction
    };
    let stock = ["GLASS/GLASSWINDOW001A", "nature/mudfloor005a", "nature/snowfloor001a", "dev/dev_measureice01"];
    assert_eq!(stock.map(|name| friction(name, &[])), [0.5, 0.6, 0.8, 0.8]);
    assert_eq!(friction("glass/mine", &[("glass/mine", "LightmappedGeneric { $surfaceprop wood }")]), 0.8);
    let shiny = "maps/a/glass/unbreakable_1_2_3";
    assert_eq!(friction(shiny, &[(shiny, r#"Patch { include "materials/GLASS/UNBREAKABLE.vmt" }"#)]), 0.5);
}

#[test]
fn a_tick_of_friction_on_stock_glass_takes_five_eighths_of_the_usual() {
    use super::make_vmf::{solid, world};
    use crate::support::{Ride, assert_near, v};
    let map = world(&solid(2, [-900, -900, -64], [900, 900, 0], "glass/glasswindow001a"));
    let level = wishdir::load_level(Sandbox::new().write("a.vmf", map)).unwrap();
    let mut ride = Ride::on(level, "", v(0.0, 0.0, 1.0 / 32.0), v(250.0, 0.0, 0.0));
    assert_near(ride.wait(1).speed(), 250.0 * (1.0 - 4.0 * 0.625 * 0.015), 1e-3);
}
