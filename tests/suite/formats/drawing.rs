//! What `wishdir screenshot` shows. These need a Vulkan driver, and a software one will do.

use super::make_assets::{flat_material, vtf, wedge};
use super::make_bsp::{LIGHTING, sample};
use super::make_vmf::{entity, slope, solid, solid_with, world};
use super::write_all;
use crate::support::Sandbox;
use image::RgbImage;
use wishdir::client::render::axes::{pose_transform, to_bevy};
use wishdir::collision::{Pose, Vec3, rotation_from_angles};

/// A 4:3 picture, so that it spans 90° from side to side.
fn shoot(sandbox: &Sandbox, map: &str, origin: &str, angles: &str) -> RgbImage {
    let view = ["--origin", origin, "--angles", angles];
    sandbox.run(&[&["screenshot", map, "--out", "shot.png", "--size", "160x120"], &view[..]].concat()).succeeded();
    image::open(sandbox.path("shot.png")).unwrap().to_rgb8()
}

#[track_caller]
fn assert_colour(picture: &RgbImage, [x, y]: [u32; 2], expected: [u8; 3]) {
    let seen = picture.get_pixel(x, y).0;
    assert!(seen.iter().zip(expected).all(|(seen, expected)| seen.abs_diff(expected) < 12), "{seen:?} at {x}, {y}");
}

#[test]
fn a_drawn_thing_moves_as_its_solids_do() {
    let pose = Pose { rotation: rotation_from_angles(Vec3::new(20.0, 70.0, -40.0)), shift: Vec3::new(5.0, -7.0, 11.0) };
    let point = Vec3::new(30.0, 20.0, -10.0);
    assert!(pose_transform(&pose).transform_point(to_bevy(point)).abs_diff_eq(to_bevy(pose.apply(point)), 1e-3));
}

#[test]
fn the_view_spans_ninety_degrees_and_shows_the_3d_sky_through_sky_faces_that_hide_the_map() {
    const RED: [u8; 3] = [200, 0, 0];
    const GREEN: [u8; 3] = [0, 200, 0];
    const BLUE: [u8; 3] = [0, 0, 200];
    let sandbox = Sandbox::new();
    let sides = ["rt", "lf", "bk", "ft", "up", "dn"]
        .map(|side| flat_material(&format!("skybox/a{side}"), if side == "rt" { BLUE } else { [90; 3] }));
    write_all(&sandbox, ".", &[flat_material("red", RED), flat_material("green", GREEN), sides.concat()].concat());
    let sky = |min, max| solid(9, min, max, "tools/toolsskybox");
    let room = (0..3).flat_map(|axis| [(axis, -300), (axis, 290)]).map(|(axis, at)| {
        let (mut min, mut max) = ([-300, -300, 4700], [300, 300, 5300]);
        min[axis] += 300 + at;
        max[axis] = min[axis] + 10;
        sky(min, max)
    });
    // From the origin: a wall over the left half of the left half, a sky face before all else, and a wall behind it.
    let solids = [
        solid(1, [200, 100, -200], [201, 400, 300], "red"),
        sky([300, -900, -900], [310, 900, 900]),
        solid(2, [400, -900, -900], [410, 900, 900], "red"),
        solid(3, [100, -200, 4900], [101, -50, 5100], "green"),
        solid(4, [100, -200, -200], [110, 200, 200], "tools/toolsclip"),
    ];
    let world = world(&(solids.concat() + &room.collect::<String>())).replacen("\"id\"", "\"skyname\" \"a\" \"id\"", 1);
    sandbox.write("a.vmf", world + &entity("sky_camera", &[("origin", "0 0 5000"), ("scale", "2")], ""));
    let picture = shoot(&sandbox, "a.vmf", "0,0,-64", "0,0");
    for (x, colour) in [(38, RED), (42, BLUE), (118, BLUE), (122, GREEN)] {
        assert_colour(&picture, [x, 60], colour);
    }
}

#[test]
fn a_compiled_map_shows_its_props_and_its_baked_light_on_a_grid_in_the_stored_colour() {
    let sandbox = Sandbox::new();
    let mut bsp = sample().prop("models/test/wedge.mdl", [-64.0, 0.0, 0.0], [0.0; 3], 6).pack(&wedge(), false);
    sandbox.write("bright.bsp", bsp.bytes());
    bsp.lumps.insert(LIGHTING, vec![0, 255, 255, 255, 252]);
    sandbox.write("dim.bsp", bsp.bytes());
    let [bright, dim] = ["bright.bsp", "dim.bsp"].map(|map| shoot(&sandbox, map, "0,32,150", "89,90"));
    assert_colour(&bright, [80, 60], [0, 0, 200]);
    let [[red, green, _], [dim_red, ..]] = [bright, dim].map(|picture| picture.get_pixel(20, 100).0.map(u32::from));
    assert!(red > green * 3 / 2 && red > dim_red + 40 && dim_red > 40, "{red} {green} {dim_red}");
}

#[test]
fn a_slab_casts_a_shadow_on_the_floor() {
    let sandbox = Sandbox::new();
    let solids = solid(1, [-512, -512, -16], [512, 512, 0], "a") + &solid(2, [-512, 0, 400], [512, 512, 416], "a");
    sandbox.write("a.vmf", world(&solids) + &entity("light_environment", &[("pitch", "-90")], ""));
    let picture = shoot(&sandbox, "a.vmf", "32,0,200", "89,0");
    let [shaded, lit] = [30, 130].map(|x| picture.get_pixel(x, 60).0[0]);
    assert!(lit > shaded + 30, "{lit} {shaded}");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_gpu_a_screenshot_fails_with_a_clear_message() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bsp", sample().bytes());
    let mut command = sandbox.command(&["screenshot", "a.bsp", "--out", "a.png"]);
    let output = command.env("VK_DRIVER_FILES", "none.json").env("WGPU_BACKEND", "vulkan").output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && stderr.contains("no usable GPU") && !stderr.contains("panic"),
        "{stderr}"
    );
}

#[test]
fn materials_blend_add_cut_out_and_fade_into_fog() {
    let sandbox = Sandbox::new();
    write_all(&sandbox, ".", &[flat_material("red", [200, 0, 0]), flat_material("green", [0, 200, 0])].concat());
    sandbox.write("materials/clear.vtf", vtf(2, 0, 1, &[&[0, 200, 0, 40]]));
    let kinds = ["green $alpha 0.5", "green $additive 1", "clear $alphatest 1", "red $basetexture2 green"];
    let mut solids = solid(9, [-400, -400, -16], [400, 200, 0], "red");
    for (index, keys) in (0..).zip(kinds) {
        sandbox.write(&format!("materials/{index}.vmt"), format!("UnlitGeneric {{ $basetexture {keys} }}"));
        let min = [index * 100 - 200, -50, 0];
        let rows: String = (0..5).map(|row| format!("row{row} \"255 255 255 255 255\" ")).collect();
        let blended = slope(min, 0).replace("normals", &format!("alphas {{ {rows} }} normals"));
        solids +=
            &solid_with(1, min, [min[0] + 100, 50, 1], &index.to_string(), if index == 3 { &blended } else { "" });
    }
    solids += &solid(8, [-4000, -4000, -2016], [4000, 4000, -2000], "red");
    let fog = [("fogenable", "1"), ("fogcolor", "0 0 200"), ("fogstart", "1000"), ("fogend", "2000")];
    sandbox.write("a.vmf", world(&solids) + &entity("env_fog_controller", &fog, ""));
    // From 400 up, 100 units are 20 pixels. Half of the light of 200 is 146.
    let picture = shoot(&sandbox, "a.vmf", "0,0,336", "89,90");
    for (x, colour) in [(50, [146, 146, 0]), (70, [200, 200, 0]), (90, [200, 0, 0]), (110, [0, 200, 0])] {
        assert_colour(&picture, [x, 60], colour);
    }
    assert_colour(&picture, [80, 5], [0, 0, 200]);
}

#[test]
fn another_panic_at_start_up_is_not_blamed_on_the_gpu() {
    let fault = wishdir::client::platform::gpu::start::<()>(|| panic!("the font is damaged")).unwrap_err();
    assert_eq!(fault.to_string(), "cannot start: the font is damaged");
}

#[test]
fn textures_that_take_many_frames_to_upload_are_all_in_the_picture() {
    const SIDE: usize = 1536;
    const RGBA: i32 = 0;
    let (sandbox, mut walls) = (Sandbox::new(), String::new());
    let colour = |wall: u8| [40 * wall, 200 - 40 * wall, 0];
    // Each has 9 MiB, which is more than a frame takes. From 300 away, the view is 600 wide.
    for wall in 0..6 {
        let ([red, green, blue], right) = (colour(wall), 200 - 100 * i32::from(wall));
        let mut files = flat_material(&format!("wall{wall}"), colour(wall));
        files[1].1 = vtf(2, RGBA, SIDE, &[&[red, green, blue, 255].repeat(SIDE * SIDE)]);
        write_all(&sandbox, ".", &files);
        walls += &solid(1, [300, right, -300], [310, right + 100, 300], &format!("wall{wall}"));
    }
    sandbox.write("a.vmf", world(&walls));
    let picture = shoot(&sandbox, "a.vmf", "0,0,-64", "0,0");
    (0..6).for_each(|wall| assert_colour(&picture, [(2 * u32::from(wall) + 1) * 160 / 12, 60], colour(wall)));
}
