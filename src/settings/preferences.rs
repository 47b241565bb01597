//! The cvars for view, input, HUD and sound. None of them changes how a run goes.

use super::cvar::Kind::{Choice, Flag, Real, Text, Whole};
use super::cvar::{Cvar, Field, Slot};

macro_rules! preference_cvars {
    ($($name:ident: $type:ty, $kind:expr, $default:literal, $help:literal;)*) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Preferences {
            $(#[doc = $help] pub $name: $type,)*
        }

        pub(super) static PREFERENCE_CVARS: &[Cvar] = &[$(Cvar {
            name: stringify!($name),
            kind: $kind,
            default: $default,
            help: $help,
            slot: Slot::Preference { set: |preferences, value| preferences.$name = Field::from_value(value) },
        }),*];
    };
}

preference_cvars! {
    fov: f32, Real(10.0, 170.0), "90", "Field of view in degrees, measured as CS:S does: horizontal at 4:3";
    sensitivity: f32, Real(0.0001, 1000.0), "3", "Mouse sensitivity, as in CS:S";
    m_yaw: f32, Real(-10.0, 10.0), "0.022", "Degrees of yaw a mouse count, before sensitivity";
    m_pitch: f32, Real(-10.0, 10.0), "0.022", "Degrees of pitch a mouse count, before sensitivity; negative inverts";
    m_side: f32, Real(-1000.0, 1000.0), "0.8", "Sideways move a mouse count while +strafe is held, before sensitivity";
    m_forward: f32, Real(-1000.0, 1000.0), "1", "Forward move a mouse count while +strafe is held, before sensitivity";
    cl_yawspeed: f32, Real(-100_000.0, 100_000.0), "210", "Degrees a second that +left and +right turn";
    cl_anglespeedkey: f32, Real(0.0, 100.0), "0.67", "Multiplies cl_yawspeed while +speed is held";
    fps_max: f32, Real(0.0, 100_000.0), "300", "The most frames a second; 0 for no limit";
    mat_vsync: bool, Flag, "0", "Wait for the screen's refresh, which adds delay";
    mat_fullscreen: bool, Flag, "0", "Fill the screen with a borderless window";
    mat_width: u32, Whole(160, 7680), "1280", "The window's width";
    mat_height: u32, Whole(120, 4320), "720", "The window's height";
    mat_antialias: u32, Whole(0, 16), "4", "Above 1, smooth edges with four samples a pixel";
    volume: f32, Real(0.0, 1.0), "0.6", "Loudness of all sound";
    snd_wind: f32, Real(0.0, 1.0), "0.7", "Loudness of the wind and of ramps, within volume";
    cl_drawhud: bool, Flag, "1", "Show the HUD";
    crosshair: bool, Flag, "1", "Show the crosshair";
    cl_crosshairsize: f32, Real(-10_000.0, 10_000.0), "0", "Length of the crosshair's arms; 0 for none";
    cl_crosshairthickness: f32, Real(-10_000.0, 10_000.0), "1", "Width of the crosshair's arms";
    cl_crosshairdot: bool, Flag, "1", "Draw a dot in the middle of the crosshair";
    cl_crosshaircolor: u32, Whole(0, 255), "5", "The crosshair's colour: 0 green, 1 red, 2 blue, 3 yellow, 4 cyan, 5 your own";
    cl_crosshaircolor_r: f32, Real(-10_000.0, 10_000.0), "255", "Red of your own crosshair colour, up to 255";
    cl_crosshaircolor_g: f32, Real(-10_000.0, 10_000.0), "255", "Green of your own crosshair colour, up to 255";
    cl_crosshaircolor_b: f32, Real(-10_000.0, 10_000.0), "255", "Blue of your own crosshair colour, up to 255";
    hud_scale: f32, Real(0.5, 2.0), "1", "Size of the HUD and menus, on top of the window's own scale";
    hud_layout: String, Text, "", "How far each part of the HUD is moved right and down, as in speed:0,-190; the settings let you drag them";
    hud_speed: bool, Flag, "1", "Show horizontal speed, coloured by gain or loss";
    hud_timer: bool, Flag, "1", "Show the clock and the best time";
    hud_stage: bool, Flag, "1", "Show the map, track and stage";
    hud_splits: bool, Flag, "1", "Show each split's time and speed against the ghost, and the speed on leaving a start";
    hud_gap: bool, Flag, "1", "Show how far ahead of the ghost you are, or behind it, as you go";
    hud_trainer: bool, Flag, "1", "Show your turn rate in the air against the ideal one";
    hud_keys: bool, Flag, "1", "Show the held keys";
    hud_strafe: bool, Flag, "1", "Show strafe sync and gain";
    hud_landing: bool, Flag, "1", "Show how much speed each landing on a ramp cost";
    hud_hints: bool, Flag, "1", "Show the map's own text";
    cl_showfps: u32, Whole(0, 5), "0", "Above 0, show frame time and its worst 1%";
    cl_showpos: u32, Whole(0, 2), "0", "Above 0, show position, angles and velocity";
    cl_showzones: bool, Flag, "1", "Draw the timer's zones";
    cl_ghost: bool, Flag, "1", "Race a ghost: your best, or else the map's own replay";
    cl_ghost_line: bool, Flag, "1", "Draw the line that the ghost took";
    cl_bot_skill: String, Choice(&["beginner", "casual", "practised", "expert", "perfect"]), "expert", "How well the bot's ghost rides; all but the last ride as people do";
    cl_medals: bool, Flag, "1", "Work out a timed map's medals and ghost in the background, once";
    cl_others: bool, Flag, "1", "Draw the other players of the room";
    name: String, Text, "", "Your name on a server; left empty, one is made from your key";
    net_server: String, Text, "", "The server that gets your bests, and on which you meet others; empty for none";
    net_port: u32, Whole(1, 65_535), "27080", "The port on which the game hosts, and looks for servers";
    net_look_at: String, Text, "255.255.255.255 127.0.0.1", "The addresses that a look for servers asks: your network, and this machine";
    net_host_library: bool, Flag, "0", "While you host, a player's choice of a map installs it from the library";
    cl_race_record: bool, Flag, "0", "Race the server's record, so that the ghost and the splits are against it";
    cl_review: bool, Flag, "1", "Open the page that says where the time went after each finish";
    cl_nojail: bool, Flag, "1", "On a map without zones, go back to the start in place of its jail";
    cl_restart_guard: f32, Real(0.0, 100_000.0), "60", "Seconds into a run after which a key that ends it must be pressed twice; 0 for never";
    cl_preset: String, Text, "", "The preset that the game plays under, such as competitive; empty for none";
    host_timescale: f32, Real(0.01, 10.0), "1", "Speed of time; anything but 1 makes the run practice";
    developer: u32, Whole(0, 4), "0", "Above 0, print each jump, landing, teleport and timer event in the console";
    debug_view: bool, Flag, "0", "Show the debug view, with the parts that the other debug_ cvars choose";
    debug_hull: bool, Flag, "1", "In the debug view: the hull, ground probe, contacts, velocity and wish direction";
    debug_colliders: bool, Flag, "1", "In the debug view: outlines of nearby solids, triggers and clips";
    debug_slopes: bool, Flag, "1", "In the debug view: tint faces by whether they can be surfed";
    debug_trail: bool, Flag, "1", "In the debug view: the trail, coloured by speed";
    debug_path: f32, Real(0.0, 10.0), "2", "In the debug view: seconds of the path ahead if the keys stay as they are";
    debug_thirdperson: bool, Flag, "0", "Look at the player from behind";
    mat_textures: bool, Flag, "1", "Draw a map's textures; 0 draws the grid in their place, from the next load";
    mat_sun_shadows: bool, Flag, "1", "Cast the sun's shadows where a map has no baked light, from the next load";
    mat_standins: bool, Flag, "1", "Draw brick, wood, rock and the like in place of missing textures; 0 draws the grid";
    mat_brightness: f32, Real(0.5, 2.0), "1", "Above 1 lifts the shadows, and below 1 deepens them";
    mat_fullbright: bool, Flag, "0", "Draw everything fully lit";
    mat_bloom: bool, Flag, "1", "Let the light of glowing and very bright surfaces spread";
    mat_lowdetail: bool, Flag, "0", "Go without bloom, views through portals, reflections, refraction, bump and detail maps, shadows and most particles";
    fog_enable: bool, Flag, "1", "Draw the map's fog";
    r_novis: bool, Flag, "0", "Also draw what the map's visibility data says cannot be seen";
    cl_showtriggers: bool, Flag, "0", "Show triggers: teleports in red, pushes in green and the rest in orange";
    cl_showclips: bool, Flag, "0", "Show invisible walls, in purple";
    snd_mapvolume: f32, Real(0.0, 1.0), "0.5", "Loudness of the map's own sounds and music, within volume";
    net_mirror: String, Text, "", "Fetch the community's maps and lists from this address: https://HOST/PATH becomes MIRROR/HOST/PATH";
    net_timeout: f32, Real(0.1, 3600.0), "15", "Seconds for which a host may send nothing before a download is given up";
    sv_downloadurl: String, Text, "", "Game servers' download addresses, split by spaces, for maps that the archive lacks";
    fs_game_folders: String, Text, "", "Game folders and VPKs to search for materials and models, split by semicolons";
}
