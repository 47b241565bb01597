//! What a player chooses: stand-ins, brightness, and triggers and clips.

use super::light::power;
use super::rig::*;
use crate::formats::make_bsp::Bsp;
use crate::formats::make_vmf::{entity, world};
use wishdir::client::render::library::Library;
use wishdir::client::render::patterns::Pattern;
use wishdir::map::Material;

#[test]
fn a_missing_material_is_known_by_its_name() {
    let kinds = [
        ("concrete/concretefloor001a", Some(Pattern::Concrete)),
        ("maps/surf_sandy/brick/brickwall003a_1_2_3", Some(Pattern::Brick)),
        ("wood/woodfloor005a", Some(Pattern::Wood)),
        ("metal/metalwall048a", Some(Pattern::Metal)),
        ("nature/cliffface001a", Some(Pattern::Rock)),
        ("de_dust/groundsand03", Some(Pattern::Sand)),
        ("nature/grassfloor002a", Some(Pattern::Grass)),
        ("tile/tilefloor001a", Some(Pattern::Tile)),
        ("glass/glasswindow002a", Some(Pattern::Glass)),
        ("dev/dev_measuregeneric01", None),
        ("metal/metalfence001a", None),
    ];
    let materials = kinds.map(|(name, _)| Material { name: name.into(), ..Material::default() });
    let patterns: Vec<_> = Library::default().surfaces(&materials).iter().map(|surface| surface.pattern).collect();
    assert_eq!(patterns, kinds.map(|(_, pattern)| pattern));
}

#[test]
fn a_stand_in_has_the_stored_colour_and_the_joints_of_its_kind_and_the_grid_can_be_chosen() {
    let rig = Rig::new();
    let floor = Bsp::new().material("brick/wall", 0).light(&[0], &[power(-1)]);
    let map = floor.brush([-500.0, -400.0, -16.0], [500.0, 400.0, 0.0], 1).model().bytes();
    let [bricks, grid] = ["1", "0"].map(|on| rig.look_down(&map, &["--set", &format!("mat_standins={on}")]));
    let row = |picture: &Picture, y: f32, part: usize| {
        (-60..60).map(|x| light(picture.at([5.0 * x as f32, y])[part])).sum::<f32>() / 120.0
    };
    // The reflectivity is ten times as red as green, and a little grey is added.
    assert!((5.0..10.0).contains(&(row(&bricks, 48.0, 0) / row(&bricks, 48.0, 1))));
    // Courses of brick are 32 high, and the grid's lines are 64 apart.
    let joint = |picture| row(picture, 32.5, 0) / row(picture, 48.0, 0);
    assert!(joint(&bricks) < 0.8 && joint(&grid) > 0.9, "{} {}", joint(&bricks), joint(&grid));
}

#[test]
fn brightness_lifts_the_shadows_and_leaves_black_alone() {
    let map = world(&(tile(0, "half") + &tile(1, "black")));
    Rig::new().look_down(map, &["--set", "mat_brightness=2"]).shows_tiles(&[[byte(light(128).sqrt()); 3], BLACK]);
}

#[test]
fn triggers_and_clips_are_shown_on_request_in_colours_of_their_own() {
    let trigger = |number, class, disabled| {
        entity(class, &[("StartDisabled", disabled), ("spawnflags", "1")], &tile(number, "tools/toolstrigger"))
    };
    let triggers =
        [trigger(0, "trigger_teleport", "0"), trigger(1, "trigger_push", "0"), trigger(2, "trigger_push", "1")];
    let map = world(&(ground().replace("blue", "black") + &tile(3, "tools/toolsplayerclip"))) + &triggers.concat();
    let rig = Rig::new();
    let [with_triggers, with_clips] =
        ["cl_showtriggers=1", "cl_showclips=1"].map(|cvar| rig.look_down(&map, &["--set", cvar]));
    let strongest = |picture: &Picture, tile| {
        let colour = picture.at(middle(tile));
        (0..3).max_by_key(|&part| colour[part]).filter(|&part| colour[part] > 60)
    };
    assert_eq!([0, 1, 2, 3].map(|tile| strongest(&with_triggers, tile)), [Some(0), Some(1), None, None]);
    assert_eq!([0, 1, 2, 3].map(|tile| strongest(&with_clips, tile)), [None, None, None, Some(2)]);
}
