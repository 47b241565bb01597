//! What a player chooses: brightness, and triggers and clips.

use super::rig::*;
use crate::formats::make_vmf::{entity, world};

#[test]
fn brightness_lifts_the_shadows_and_leaves_black_alone() {
    let map = world(&(tile(0, "half") + &tile(1, "black")));
    Rig::new().look_down(map, &["--set", "mat_brightness=2"]).shows_tiles(&[[byte(light(128).sqrt()); 3], BLACK]);
}

/// The top of a tile of the grid, of a colour in sRGB, as a fifth of it shows over black.
fn volume(tile: usize, colour: [f32; 3]) -> [u8; 3] {
    let [x, y] = middle(tile);
    let square = |side: f32| if ((x / side).floor() + (-y / side).floor()) % 2.0 == 0.0 { 1.0 } else { -1.0 };
    // A floor is a tenth brighter, and has squares of two sizes. Above 0.8, light bends towards 1.05.
    let light = |part: f32| part.powf(2.2) * 1.1 * (1.0 + 0.06 * square(64.0) + 0.05 * square(256.0));
    let bent = |light: f32| if light < 0.8 { light } else { 0.8 + (light - 0.8) / (1.0 + 4.0 * (light - 0.8)) };
    colour.map(|part| byte(0.2 * bent(light(part))))
}

#[test]
fn triggers_and_clips_are_shown_on_request_in_colours_of_their_own() {
    let classes = [("trigger_teleport", "0"), ("trigger_push", "0"), ("trigger_multiple", "0"), ("trigger_push", "1")];
    let triggers = classes.iter().enumerate().map(|(number, &(class, disabled))| {
        entity(class, &[("StartDisabled", disabled), ("spawnflags", "1")], &tile(number, "tools/toolstrigger"))
    });
    let floor = ground().replace("blue", "black") + &tile(4, "tools/toolsplayerclip");
    let (rig, map) = (Rig::new(), world(&floor) + &triggers.collect::<String>());
    let [red, green, orange] = [[1.0, 0.15, 0.15], [0.15, 1.0, 0.25], [1.0, 0.6, 0.1]];
    let shown = [volume(0, red), volume(1, green), volume(2, orange), BLACK, BLACK];
    rig.look_down(&map, &["--set", "cl_showtriggers=1"]).shows_tiles(&shown);
    let shown = [BLACK, BLACK, BLACK, BLACK, volume(4, [0.8, 0.25, 1.0])];
    rig.look_down(&map, &["--set", "cl_showclips=1"]).shows_tiles(&shown);
}
