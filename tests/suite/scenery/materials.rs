//! The keys and proxies of materials.

use super::rig::*;
use crate::formats::make_vmf::{slope, solid, solid_with, world};

#[test]
fn a_material_can_be_only_a_colour_multiply_what_is_behind_it_or_have_keys_for_a_console() {
    let rig = Rig::new();
    let map = rig.tiles(&[
        "UnlitGeneric { $color \"{200 100 0}\" }",
        "Modulate { $basetexture half }",
        "DecalModulate { $basetexture half }",
        "UnlitGeneric { $basetexture green [$WIN32] \n $basetexture red [$X360] \n 360?$color \"[1 0 0]\" }",
        "UnlitGeneric { $basetexture red [$X360] \n $basetexture green [!$X360] \n replace [$PS3] { $alpha 0 } }",
        "UnlitTwoTexture { $basetexture grey $texture2 half }",
    ]);
    let halved = light(128);
    rig.look_down(map, &[]).shows_tiles(&[[200, 100, 0], times(BLUE, halved), BLUE, GREEN, GREEN, times(GREY, halved)]);
}

#[test]
fn without_the_game_the_black_tool_is_black_and_a_light_panel_is_white() {
    let names = ["tools/toolsblack", "cs_italy/black", "lights/white001"];
    let tiles: String = names.iter().enumerate().map(|(number, name)| tile(number, name)).collect();
    Rig::new().look_down(world(&tiles), &[]).shows_tiles(&[BLACK, BLACK, [255; 3]]);
}

#[test]
fn a_texture_is_moved_turned_scrolled_animated_and_clamped() {
    let rig = Rig::new();
    rig.texture("film", frames(&[RED, GREEN, GREY]));
    rig.texture("clamped", texture(&[RED, GREEN, RED, GREEN].map(opaque), POINT_SAMPLED | CLAMPED));
    let scroll = "TextureScroll { textureScrollVar $baseTextureTransform textureScrollRate .25 textureScrollAngle 0 }";
    let film = "AnimatedTexture { animatedTextureVar $basetexture animatedTextureFrameRate 1.25 }";
    let pulse = "Sine { resultVar $alpha sineMin 0 sineMax 1 sinePeriod 4 }";
    let map = rig.tiles(&[
        "UnlitGeneric { $basetexture halves }",
        "UnlitGeneric { $basetexture halves $basetexturetransform \"center .5 .5 scale 1 1 rotate 0 translate .5 0\" }",
        "UnlitGeneric { $basetexture halves $basetexturetransform \"center .5 .5 scale 1 1 rotate 180 translate 0 0\" }",
        &format!("UnlitGeneric {{ $basetexture halves Proxies {{ {scroll} }} }}"),
        &format!("UnlitGeneric {{ $basetexture film Proxies {{ {film} }} }}"),
        // Its U runs from 1 to 2, which is past the texture's right edge.
        "UnlitGeneric { $basetexture clamped }",
        "UnlitGeneric { $basetexture film $frame 1 Proxies { EntityRandom { } } }",
        &format!("UnlitGeneric {{ $basetexture red Proxies {{ {pulse} }} }}"),
    ]);
    let picture = rig.look_down(map, &["--seconds", "2"]);
    let expected = [[RED, GREEN], [GREEN, RED], [GREEN, RED], [GREEN, RED], [GREY; 2], [GREEN; 2], [GREEN; 2]];
    expected.into_iter().enumerate().for_each(|(tile, halves)| picture.shows_halves(tile, halves));
    picture.shows(middle(7), times([200, 0, 200], 0.5));
    assert!(picture.warnings.contains("proxies of materials are not run: entityrandom"), "{}", picture.warnings);
}

#[test]
fn a_reflection_is_added_through_its_tint_and_its_masks_and_a_detail_texture_is_blended() {
    let rig = Rig::new();
    rig.texture("cube", cubemap(GREEN));
    rig.texture("faint", texture(&[[200, 0, 0, 191]], 0));
    rig.texture("flat", texture(&[[128, 128, 255, 51]], 0));
    rig.texture("quarter", texture(&[opaque([64; 3])], 0));
    let keys = [
        "$basetexture red $envmap cube",
        "$basetexture red $envmap cube $envmaptint \"[.5 .5 .5]\"",
        "$basetexture red $envmap cube $envmapmask quarter",
        "$basetexture faint $envmap cube $basealphaenvmapmask 1",
        "$basetexture red $envmap cube $bumpmap flat $normalmapalphaenvmapmask 1",
        "$basetexture grey $detail quarter",
        "$basetexture grey $detail quarter $detailblendfactor .5",
        "$basetexture red $detail green $detailblendmode 1",
    ];
    let map = rig.tiles(&keys.map(|keys| format!("UnlitGeneric {{ {keys} }}")).each_ref().map(String::as_str));
    let reflecting = |share| [200, times(GREEN, share)[1], 0];
    let reflections = [1.0, 0.5, 0.25, 0.25, 0.2].map(reflecting);
    let details = [times(GREY, 0.5), times(GREY, 0.75), [200, 200, 0]];
    rig.look_down(&map, &[]).shows_tiles(&[&reflections[..], &details].concat());
    rig.look_down(&map, &["--set", "mat_lowdetail=1"]).shows_tiles(&[RED, RED, RED, RED, RED, GREY, GREY, RED]);
}

#[test]
fn a_seamless_texture_ignores_the_faces_axes_and_a_mask_moves_the_border_of_a_blend() {
    let rig = Rig::new();
    rig.material("seamless", "UnlitGeneric { $basetexture halves $seamless_scale 0.005 }");
    let rows: String = (0..5).map(|row| format!("row{row} \"102 102 102 102 102\" ")).collect();
    let mut solids = tile(0, "seamless") + &tile(1, "seamless");
    // The blend is 0.4 all over. A mask's green is where the second texture takes over.
    for (number, border) in [(2, 51), (3, 153)] {
        let name = format!("blend{number}");
        rig.texture(&name, texture(&[opaque([10, border, 0])], 0));
        rig.material(
            &name,
            &format!("UnlitGeneric {{ $basetexture red $basetexture2 green $blendmodulatetexture {name} }}"),
        );
        let [min, max] = tile_corners(number, 0);
        solids +=
            &solid_with(1, min, max, &name, &slope(min, 0).replace("normals", &format!("alphas {{ {rows} }} normals")));
    }
    let picture = rig.look_down(world(&solids), &[]);
    for (tile, colour) in [RED, GREEN, GREEN, RED].into_iter().enumerate() {
        picture.shows_halves(tile, [colour; 2]);
    }
}

#[test]
fn glass_and_water_shift_the_picture_behind_them_but_not_on_the_low_setting() {
    let rig = Rig::new();
    // Its normal leans fully along U, so the shift is the whole of the amount: an eighth of the screen is a tile.
    rig.texture("leaning", texture(&[[255, 128, 128, 255]], 0));
    rig.material("lens", "Refract { $normalmap leaning $refractamount 0.125 $refracttint \"{255 128 255}\" }");
    rig.material(
        "pool",
        "Water { $normalmap leaning $refractamount 1 $fogcolor \"{0 0 0}\" $reflecttint \"[0 0 0]\" $fogend 9000 }",
    );
    let over = |number, material| {
        let [min, max] = tile_corners(number, 4);
        solid(3, min, max, material)
    };
    let map = world(
        &[tile(1, "red"), tile(2, "green"), tile(4, "red"), tile(5, "green"), over(1, "lens"), over(4, "pool")]
            .concat(),
    );
    let [rich, low] = ["0", "1"].map(|low| rig.look_down(&map, &["--set", &format!("mat_lowdetail={low}")]));
    rich.shows(middle(1), times(GREEN, light(128)));
    // Water shifts by a tenth of the screen, less with distance: 63 units from 400 away.
    let ([red, green, _], [low_red, low_green, _]) = (rich.at([70.0, 50.0]), low.at([70.0, 50.0]));
    assert!(red < 5 && green > 150 && low_red > 100 && low_green < 5, "{red} {green} {low_red} {low_green}");
    assert!(low.at(middle(1))[0] > 100);
}

#[test]
fn a_damaged_or_absurd_material_or_cubemap_costs_only_itself() {
    let rig = Rig::new();
    rig.texture("short", cubemap(GREEN)[..100].to_vec());
    let absurd =
        "$detail grey $detailscale 1e38 $basetexturetransform \"scale 1e38 nan\" $frame 4e9 $envmapcontrast -9";
    let map = rig.tiles(&[
        "UnlitGeneric { $basetexture red $envmap short }",
        "UnlitGeneric { $basetexture red $envmap green $bumpmap nowhere }",
        &format!("UnlitGeneric {{ $basetexture black {absurd} }}"),
        "UnlitGeneric { $basetexture green }",
    ]);
    let picture = rig.look_down(map, &[]);
    picture.shows_tiles(&[RED, RED, BLACK, GREEN]);
    for words in ["short.vtf", "not a cubemap", "nowhere.vtf"] {
        assert!(picture.warnings.contains(words), "{}", picture.warnings);
    }
}
