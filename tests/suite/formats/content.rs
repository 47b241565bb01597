//! Materials and textures, and the places where they are looked for.

use super::make_assets::{Record, flat_material, vpk, vtf};
use super::make_bsp::sample;
use super::{Opened, assert_mentions, open, open_bytes, open_with, write_all};
use crate::support::{Sandbox, corpus};
use wishdir::content::{Blend, Encoding, Library, MaterialFile, Texture};
use wishdir::map::{LoadOptions, Material};

/// The first pixel of the texture of the sample map's one material.
fn floor_pixel(map: &Opened) -> Option<Vec<u8>> {
    let mut library = Library::new(map.scenery.files.clone());
    let [texture, _] = library.surfaces(&map.scenery.materials)[0].textures;
    texture.map(|index| library.textures[index].data[..3].to_vec())
}

fn material(files: &[(&str, &str)]) -> (MaterialFile, Vec<String>) {
    let files: Vec<_> =
        files.iter().map(|(name, text)| (format!("materials/{name}.vmt"), text.as_bytes().into())).collect();
    let map = open_bytes(sample().pack(&files, false).bytes());
    let mut library = Library::new(map.scenery.files);
    (library.surfaces(&map.scenery.materials).remove(0).file, library.warnings)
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
fn a_materials_keys_say_how_it_is_drawn() {
    let own = |text| material(&[("test/floor", text)]).0;
    assert_eq!(own("LightmappedGeneric { $translucent 1 }").blend, Blend::Translucent);
    assert_eq!(own("LightmappedGeneric { $alphatest 1 $alphatestreference .25").blend, Blend::Cutout(0.25));
    assert_eq!(own("Water { \"$fogcolor\" \"{0 51 255}\" }").colour, [0.0, 0.2, 1.0, 1.0]);
    assert!(own("UnlitGeneric\n{\n$color [1 0 0] [$WIN32]\n}\n}").is_unlit);
    let blended = own("WorldVertexTransition { $BaseTexture a // grass\n $basetexture2 b Proxies { } }");
    assert_eq!(blended.textures, [Some("a".into()), Some("b".into())]);
}

#[test]
fn a_patch_changes_the_material_that_it_includes_but_cannot_include_itself() {
    let patch = "patch { include \"materials\\Base.vmt\" replace { $basetexture new } insert { $additive 1 } }";
    let (file, _) = material(&[("test/floor", patch), ("base", "UnlitGeneric { $basetexture old $nocull 1 }")]);
    assert_eq!((file.textures[0].as_deref(), file.blend, file.is_two_sided), (Some("new"), Blend::Additive, true));
    let (_, warnings) = material(&[("test/floor", "patch { include materials/test/floor.vmt }")]);
    assert_mentions(&warnings[0], &["floor.vmt", "by itself"]);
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
fn a_damaged_texture_costs_only_itself() {
    let mut files = [flat_material("broken", [1; 3]), flat_material("sound", [2; 3])].concat();
    files[1].1.pop();
    let mut library = Library::new(open_bytes(sample().pack(&files, false).bytes()).scenery.files);
    let surfaces =
        library.surfaces(&["broken", "sound"].map(|name| Material { name: name.into(), ..Default::default() }));
    assert_eq!([surfaces[0].textures[0], surfaces[1].textures[0]], [None, Some(0)]);
    assert_mentions(&library.warnings[0], &["broken.vtf", "cut off"]);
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
#[ignore = "needs WISHDIR_CORPUS"]
fn the_corpus_textures_load_from_a_pack_and_from_beside_a_source_map() {
    for (file, least) in [("redsky/surf_wip_redsky.vmf", 2), ("maps/hns_floppytown_css.bsp", 12)] {
        let look = open(corpus(file)).scenery;
        let mut library = Library::new(look.files);
        library.surfaces(&look.materials);
        assert!(library.textures.len() >= least && library.warnings.is_empty(), "{file}: {:?}", library.warnings);
    }
}

#[test]
fn an_entity_can_recolour_its_brushes_fade_them_or_hide_them() {
    let wall = |alpha| {
        [
            ("classname", "func_wall"),
            ("model", "*1"),
            ("rendermode", "1"),
            ("rendercolor", "255 0 51"),
            ("renderamt", alpha),
        ]
    };
    let look = open_bytes(sample().entity(&wall("0")).entity(&wall("102")).bytes()).scenery;
    assert_eq!(look.faces.iter().filter_map(|face| face.entity).collect::<Vec<_>>(), [1, 4]);
    let faded = &Library::new(look.files).surfaces(&look.materials)[look.faces[3].material as usize];
    assert_eq!((faded.file.colour, faded.file.blend), ([1.0, 0.0, 0.2, 0.4], Blend::Translucent));
}
