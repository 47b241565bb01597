//! The real window, driven with keyboard and mouse. Each test waits for what the game says, never for a time.

use super::Desktop;
use crate::client::YARD;
use crate::client::headless::yard;
use crate::support::{Sandbox, corpus};

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_player_turns_walks_jumps_surfs_falls_and_is_sent_back() {
    let (desktop, sandbox) = (Desktop::new(), yard());
    let mut window = desktop.start(&sandbox, &["play", "yard.ron", "--set", "sensitivity=2.5"]);
    window.settle();
    (0..20).for_each(|_| window.xdotool("mousemove_relative 50 0"));
    assert!((window.place()[4] + 22.0 * 2.5).abs() < 1e-3, "1,000 counts turn the view by 22 degrees × sensitivity");
    window.xdotool("mousemove_relative -- -1000 0");
    assert!(window.place()[4].abs() < 1e-3);

    window.xdotool("click 5");
    window.wait_for("jump");
    window.wait_for("land");
    window.xdotool("keydown w");
    window.wait_for("start");
    window.xdotool("keyup w");
    window.wait_for("ramp");
    window.wait_for("teleport");
    assert_eq!(window.place()[..2], [-64.0, 0.0]);

    sandbox.write("config/default.ron", "(version: 1, cvars: (sv_jump_impulse: 0.5, m_yaw: 0.044))");
    window.wait_for("Reloaded the default config");
    window.xdotool("mousemove_relative 100 0");
    assert!((window.place()[4] + 4.4 * 2.5).abs() < 1e-3, "saving config/default.ron changes the running game");
    window.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_player_chooses_a_map_finishes_it_and_finds_the_record_and_its_ghost_next_time() {
    let (desktop, sandbox) = (Desktop::new(), Sandbox::new());
    sandbox.write("data/maps/my_yard.ron", YARD);
    sandbox.write("data/autoexec.cfg", "bind f7 watch");
    let choose = |window: &mut super::Window| {
        window.wait_for("maps listed");
        window.xdotool("key m y underscore Return");
        window.wait_for("Opened my_yard");
    };
    let mut window = desktop.start(&sandbox, &[]);
    window.xdotool("key m");
    choose(&mut window);
    window.xdotool("keydown s");
    let finish = window.wait_for("New best: ");
    // The gap to the bot's ghost follows the time, if the bot has found its run by now.
    let best = finish.split_whitespace().nth(2).unwrap();
    window.xdotool("keyup s");
    window.quit();

    // A player who has records starts at the map list.
    let mut window = desktop.start(&sandbox, &[]);
    window.xdotool("key Escape");
    window.settle();
    window.xdotool("key m");
    choose(&mut window);
    assert!(window.wait_for("Ghost: Your best").contains(best));
    window.xdotool("key F7");
    window.wait_for("Watching");
    window.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and WISHDIR_CORPUS"]
fn a_surfers_own_binds_and_aliases_drive_surf_beginner_of_the_corpus() {
    let [map, zones, config] = ["maps/surf_beginner.vmf", "zones/surf_beginner.json", "cfg/autoexec.cfg"].map(corpus);
    let (desktop, sandbox) = (Desktop::new(), Sandbox::new());
    let mut window = desktop.start(&sandbox, &["play", &map, "--zones", &zones, "--config", &config]);
    window.settle();
    let start = window.place();
    window.xdotool("key v");
    window.wait_for("cl_yawspeed 210");
    window.xdotool("mousedown 1");
    window.wait_until_place(|place| place[4] != start[4]);
    window.xdotool("mouseup 1 key r");

    // With both strafe keys down, the aliases make the last one win. The player faces +Y, so right is +X.
    window.xdotool("keydown a keydown d");
    window.wait_until_place(|place| place[0] > start[0] + 100.0);
    window.xdotool("keyup a keyup d click 8");
    window.wait_for("Position 1 saved");
    window.xdotool("keydown w");
    window.wait_for("start");
    window.xdotool("keyup w");
    window.wait_for("ramp");
    window.wait_for("teleport");
    window.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_missing_gpu_or_a_broken_map_ends_the_window_with_a_clear_message() {
    let (desktop, sandbox) = (Desktop::new(), yard());
    let refusal = |command: &mut std::process::Command| {
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.code() == Some(1) && !message.contains("panicked"), "{message}");
        message
    };
    let no_drivers = [("VK_DRIVER_FILES", "none"), ("VK_ICD_FILENAMES", "none")];
    assert!(refusal(desktop.command(&sandbox, &["play", "yard.ron"]).envs(no_drivers)).contains("no usable GPU"));
    sandbox.write("yard.ron", &YARD[..60]);
    assert!(refusal(&mut desktop.command(&sandbox, &["play", "yard.ron"])).contains("yard.ron:2"));
}
