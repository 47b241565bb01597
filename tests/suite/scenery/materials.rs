//! The keys and proxies of materials.

use super::rig::*;
use crate::formats::make_vmf::{slope, solid_with, world};

#[test]
fn a_material_can_be_only_a_colour_blend_with_what_is_behind_it_or_have_keys_for_a_console() {
    let rig = Rig::new();
    rig.texture("veil", texture(&[[200, 200, 200, 102]], 0));
    let map = rig.tiles(&[
        "UnlitGeneric { $color \"{200 100 0}\" }",
        "Modulate { $basetexture half }",
        "DecalModulate { $basetexture half }",
        "UnlitGeneric { $basetexture green [$WIN32] \n $basetexture red [$X360] \n 360?$color \"[1 0 0]\" }",
        "UnlitGeneric { $basetexture red [$X360] \n $basetexture green [!$X360] \n replace [$PS3] { $alpha 0 } }",
        "UnlitTwoTexture { $basetexture grey $texture2 half }",
        "Modulate { $basetexture half $mod2x 1 }",
        "UnlitGeneric { $basetexture red $additive 1 }",
        "UnlitGeneric { $basetexture veil $translucent 1 }",
        "UnlitGeneric { $basetexture veil $alphatest 1 }",
        "UnlitGeneric { $basetexture veil $alphatest 1 $alphatestreference .3 }",
        "UnlitGeneric { $basetexture veil $color2 \"[1 0 0]\" $blendtintbybasealpha 1 }",
    ]);
    let halved = light(128);
    let multiplied = [[200, 100, 0], times(BLUE, halved), BLUE, GREEN, GREEN, times(GREY, halved), BLUE];
    // The veil's alpha is 0.4.
    let [[through, ..], [untinted, ..]] = [0.4, 0.6].map(|share| times(GREY, share));
    let blended = [[200, 0, 200], [through, through, 200], BLUE, GREY, [200, untinted, untinted]];
    rig.look_down(map, &[]).shows_tiles(&[&multiplied[..], &blended].concat());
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
    rig.texture("fine", texture(&[[51, 102, 0, 153]], 0));
    let keys = [
        "$basetexture red $envmap cube",
        "$basetexture red $envmap cube $envmaptint \"[.5 .5 .5]\"",
        "$basetexture red $envmap cube $envmapmask quarter",
        "$basetexture faint $envmap cube $basealphaenvmapmask 1",
        "$basetexture red $envmap cube $bumpmap flat $normalmapalphaenvmapmask 1",
        "$basetexture red $envmap cube $envmapcontrast 1",
        "$basetexture black $envmap cube $envmapsaturation 0",
        "$basetexture red $envmap cube $fresnelreflection .5",
        "$basetexture grey $detail quarter",
        "$basetexture grey $detail quarter $detailblendfactor .5",
        "$basetexture red $detail green $detailblendmode 1",
        "$basetexture red $detail fine $detailblendmode 2",
        "$basetexture red $detail fine $detailblendmode 3 $detailblendfactor .5",
        "$basetexture faint $detail fine $detailblendmode 4",
        "$basetexture blue $detail fine $detailblendmode 5 $detailblendfactor .5",
        "$basetexture blue $detail fine $detailblendmode 6",
        "$basetexture faint $detail fine $detailblendmode 7",
        "$basetexture grey $detail fine $detailblendmode 8",
        "$basetexture red $detail fine $detailblendmode 9 $translucent 1",
    ];
    let map = rig.tiles(&keys.map(|keys| format!("UnlitGeneric {{ {keys} }}")).each_ref().map(String::as_str));
    let reflecting = |share| [200, times(GREEN, share)[1], 0];
    let masked = [1.0, 0.5, 0.25, 0.25, 0.2].map(reflecting);
    // The last is seen from so nearly above that Fresnel's part is nothing.
    let shaped = [reflecting(light(200)), [byte(luminance(GREEN.map(light))); 3], reflecting(0.5)];
    let details = [times(GREY, 0.5), times(GREY, 0.75), [200, 200, 0]];
    // From mode 2 on, a detail's bytes are shares of light. Its alpha is 0.6, and that of `faint` is 0.75.
    let (fine, [red, blue]) = ([0.2, 0.4, 0.0], [RED, BLUE].map(|colour| colour.map(light)));
    let [half_glow, glow] = [0.5, 1.0].map(|share| [0.2 * share, 0.4 * share, light(200)]);
    let modes = [
        mix(red, fine, 0.6),
        mix(red, fine, 0.5),
        mix(red, fine, 1.0 - 0.75),
        half_glow,
        glow,
        red.map(|part| part * 2.0 * (0.25 * 0.2 + 0.75 * 0.6)),
        fine.map(|part| part * light(200)),
        mix(blue, red, 0.6),
    ];
    rig.look_down(&map, &[]).shows_tiles(&[&masked[..], &shaped, &details, &modes.map(|it| it.map(byte))].concat());
    // The low setting keeps only the details that glow.
    let plain = [RED, BLACK, RED, GREY, GREY, RED, RED, RED, RED, half_glow.map(byte), glow.map(byte), RED, GREY, RED];
    rig.look_down(&map, &["--set", "mat_lowdetail=1"]).shows_tiles(&[&[RED; 5][..], &plain].concat());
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
