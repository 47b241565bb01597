//! How the renderer reads materials.

use super::make_assets::flat_material;
use super::make_bsp::sample;
use super::{assert_mentions, open, open_bytes};
use crate::support::corpus;
use wishdir::client::render::library::Library;
use wishdir::client::render::material::Blending;
use wishdir::client::render::material_file::MaterialFile;
use wishdir::collision::EntityId;
use wishdir::map::Material;

fn material(files: &[(&str, &str)]) -> (MaterialFile, Vec<String>) {
    let files: Vec<_> =
        files.iter().map(|(name, text)| (format!("materials/{name}.vmt"), text.as_bytes().into())).collect();
    let map = open_bytes(sample().pack(&files, false).bytes());
    let mut library = Library::new(map.scenery.files);
    (library.surfaces(&map.scenery.materials).remove(0).file, library.warnings)
}

#[test]
fn a_materials_keys_say_how_it_is_drawn() {
    let own = |text| material(&[("test/floor", text)]).0;
    assert_eq!(own("LightmappedGeneric { $translucent 1 }").blending, Blending::Translucent);
    let cutout = own("LightmappedGeneric { $alphatest 1 $alphatestreference .25");
    assert_eq!((cutout.blending, cutout.uniform.cutoff), (Blending::Cutout, 0.25));
    let water = own("Water { \"$fogcolor\" \"{0 51 255}\" }").uniform.colour;
    assert!(water.abs_diff_eq([0.0, (0.255f32 / 1.055).powf(2.4), 1.0, 1.0].into(), 1e-5), "{water}");
    assert!(own("UnlitGeneric\n{\n$color [1 0 0] [$WIN32]\n}\n}").is_unlit);
    let blended = own("WorldVertexTransition { $BaseTexture a // grass\n $basetexture2 b Proxies { } }");
    assert_eq!([blended.textures.base, blended.textures.second], [Some("a".into()), Some("b".into())]);
}

#[test]
fn a_patch_changes_the_material_that_it_includes_but_cannot_include_itself() {
    let patch = "patch { include \"materials\\Base.vmt\" replace { $basetexture new } insert { $additive 1 } }";
    let (file, _) = material(&[("test/floor", patch), ("base", "UnlitGeneric { $basetexture old $nocull 1 }")]);
    assert_eq!(
        (file.textures.base.as_deref(), file.blending, file.is_two_sided),
        (Some("new"), Blending::Additive, true)
    );
    let (_, warnings) = material(&[("test/floor", "patch { include materials/test/floor.vmt }")]);
    assert_mentions(&warnings[0], &["floor.vmt", "by itself"]);
}

#[test]
fn a_damaged_texture_costs_only_itself() {
    let mut files = [flat_material("broken", [1; 3]), flat_material("sound", [2; 3])].concat();
    files[1].1.pop();
    let mut library = Library::new(open_bytes(sample().pack(&files, false).bytes()).scenery.files);
    let surfaces =
        library.surfaces(&["broken", "sound"].map(|name| Material { name: name.into(), ..Default::default() }));
    assert_eq!([surfaces[0].textures.base, surfaces[1].textures.base], [None, Some(0)]);
    assert_mentions(&library.warnings[0], &["broken.vtf", "cut off"]);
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
    assert_eq!(look.faces.iter().filter_map(|face| face.entity).collect::<Vec<_>>(), [1, 4].map(EntityId::new));
    let faded = look.appearances[4];
    assert_eq!((faded.colour, faded.opacity()), ([255, 0, 51], 102));
}
