//! The settings page.

use super::game_folder::GameFolderRow;
use super::page_area::PageArea;
use super::rules::{advanced, preset_and_style};
use super::setting_rows::{cvar_row, set_cvar};
use crate::client::platform::tasks::Tasks;
use crate::client::screen::{Page, Screen};
use crate::client::shell::commands::Shell;
use crate::client::ui::crosshair::{crosshair_colour, draw_crosshair};
use crate::client::ui::theme::CORNER;
use crate::client::ui::widgets::{card, row, scrolled, section, switch};
use bevy::prelude::{Local, Query, Res, Result};
use bevy::window::Monitor;
use bevy_egui::egui::{self, Color32, Sense, Ui, vec2};
use std::ops::RangeInclusive;

enum Row {
    /// A cvar and its label, with a switch for a flag or a field for a number.
    Plain(&'static str, &'static str),
    /// The same, with a slider over the usual values.
    Slider(&'static str, &'static str, RangeInclusive<f32>),
    /// A row that a function of its own draws.
    Special(fn(&mut Ui, &mut Shell)),
    Resolution,
    GameFolder,
    HudLayout,
}

use Row::{GameFolder, HudLayout, Plain, Resolution, Slider, Special};

const GROUPS: &[(&str, &[Row])] = &[
    (
        "Mouse and view",
        &[
            Slider("sensitivity", "Sensitivity, as in CS:S", 0.1..=10.0),
            Special(inverted_mouse),
            Slider("fov", "Field of view", 60.0..=130.0),
            Slider("cl_yawspeed", "Turn bind speed", 30.0..=400.0),
        ],
    ),
    (
        "Screen",
        &[
            Plain("mat_fullscreen", "Full screen"),
            Resolution,
            Special(anti_aliasing),
            Plain("mat_vsync", "Vsync"),
            Slider("fps_max", "Frame limit (0 for none)", 0.0..=1000.0),
            Slider("mat_brightness", "Brightness", 0.5..=2.0),
            Plain("mat_lowdetail", "Low detail, for a slow GPU"),
            Plain("fog_enable", "Fog"),
            Plain("hud_scale", "Size of the HUD and menus"),
        ],
    ),
    (
        "Sound",
        &[
            Slider("volume", "Volume", 0.0..=1.0),
            Slider("snd_wind", "Wind and ramps", 0.0..=1.0),
            Slider("snd_mapvolume", "The map's own sounds", 0.0..=1.0),
        ],
    ),
    (
        "Crosshair",
        &[
            Plain("crosshair", "Shown"),
            Plain("cl_crosshairdot", "Dot"),
            Slider("cl_crosshairsize", "Length", 0.0..=20.0),
            Slider("cl_crosshairthickness", "Thickness", 0.5..=4.0),
            Special(crosshair_colour_row),
        ],
    ),
    (
        "HUD",
        &[
            HudLayout,
            Plain("hud_speed", "Speed"),
            Plain("hud_timer", "Clock"),
            Plain("hud_stage", "Map and stage"),
            Plain("hud_splits", "Splits and start speed"),
            Plain("hud_gap", "Live gap to the ghost"),
            Plain("hud_keys", "Held keys"),
            Plain("hud_strafe", "Strafe sync and gain"),
            Plain("hud_trainer", "Strafe trainer"),
            Plain("hud_landing", "Landing cost"),
            Plain("hud_hints", "Hints"),
            Plain("cl_showzones", "Zones"),
            Plain("cl_showtriggers", "Triggers"),
            Plain("cl_showclips", "Invisible walls"),
        ],
    ),
    (
        "Runs",
        &[
            Plain("cl_ghost", "Ghost"),
            Plain("cl_ghost_line", "The ghost's line"),
            Plain("cl_bot_skill", "The bot's skill"),
            Plain("cl_race_record", "On a server, race its record"),
            Plain("cl_medals", "Work out medals on new maps"),
            Plain("cl_nojail", "Skip the jail on maps without zones"),
            Plain("cl_review", "Show where the time went after each finish"),
            Slider("cl_restart_guard", "Ask twice before ending a run of this many seconds", 0.0..=300.0),
        ],
    ),
    ("Counter-Strike: Source", &[GameFolder]),
];

const WINDOW_SIZES: [(u32, u32); 9] = [
    (1024, 768),
    (1280, 720),
    (1280, 960),
    (1600, 900),
    (1920, 1080),
    (2560, 1080),
    (2560, 1440),
    (3440, 1440),
    (3840, 2160),
];

pub(super) fn draw(
    mut page: PageArea,
    mut shell: Shell,
    monitors: Query<&Monitor>,
    tasks: Res<Tasks>,
    mut game_folder: Local<GameFolderRow>,
) -> Result {
    let largest_monitor = monitors.iter().map(|monitor| (monitor.physical_width, monitor.physical_height)).max();
    page.show("Settings", |ui, screen| {
        scrolled(ui, |ui| {
            preset_and_style(ui, &mut shell);
            for (title, rows) in GROUPS {
                section(ui, title);
                card(ui, |ui| {
                    for row in *rows {
                        match row {
                            Plain(cvar, label) => cvar_row(ui, &mut shell, cvar, label, None),
                            Slider(cvar, label, range) => cvar_row(ui, &mut shell, cvar, label, Some(range.clone())),
                            Special(draw) => draw(ui, &mut shell),
                            Resolution => resolution(ui, &mut shell, largest_monitor),
                            HudLayout => hud_layout(ui, screen),
                            GameFolder => game_folder.show(ui, &mut shell, &tasks),
                        }
                    }
                });
            }
            advanced(ui, &mut shell);
        });
    })
}

fn hud_layout(ui: &mut Ui, screen: &mut Screen) {
    row(ui, "Where each part is", |ui| {
        if ui.button("Arrange").clicked() {
            screen.open(Page::HudLayout);
        }
    });
}

fn inverted_mouse(ui: &mut Ui, shell: &mut Shell) {
    let pitch = shell.config.m_pitch;
    row(ui, "Inverted mouse", |ui| {
        if switch(ui, pitch < 0.0) {
            set_cvar(shell, "m_pitch", -pitch);
        }
    });
}

fn anti_aliasing(ui: &mut Ui, shell: &mut Shell) {
    const SAMPLES: u32 = 4;
    let is_on = shell.config.mat_antialias > 1;
    row(ui, "Anti-aliasing", |ui| {
        if switch(ui, is_on) {
            set_cvar(shell, "mat_antialias", if is_on { 0 } else { SAMPLES });
        }
    });
}

/// Offers the sizes that fit on the largest monitor, or all of them if the system does not tell its size.
fn resolution(ui: &mut Ui, shell: &mut Shell, largest_monitor: Option<(u32, u32)>) {
    let (widest, tallest) = largest_monitor.unwrap_or((u32::MAX, u32::MAX));
    let current_width = shell.config.mat_width;
    let current_height = shell.config.mat_height;
    row(ui, "Resolution", |ui| {
        if shell.config.mat_fullscreen {
            ui.weak("the screen's own, while it is filled");
            return;
        }
        let list = egui::ComboBox::from_id_salt("resolution").selected_text(size_name(current_width, current_height));
        list.height(f32::INFINITY).show_ui(ui, |ui| {
            for (width, height) in WINDOW_SIZES {
                let fits = width <= widest && height <= tallest;
                let is_current = width == current_width && height == current_height;
                if fits && ui.selectable_label(is_current, size_name(width, height)).clicked() {
                    set_cvar(shell, "mat_width", width);
                    set_cvar(shell, "mat_height", height);
                }
            }
        });
    });
}

fn size_name(width: u32, height: u32) -> String {
    format!("{width} × {height}")
}

fn crosshair_colour_row(ui: &mut Ui, shell: &mut Shell) {
    /// The value of `cl_crosshaircolor` that stands for the player's own colour.
    const OWN_COLOUR: u32 = 5;
    const SAMPLE_SIZE: egui::Vec2 = vec2(64.0, 40.0);
    let mut colour = crosshair_colour(&shell.config);
    // The whole row is as tall as its samples, or its label and button would sit above their middle.
    let usual_size = ui.spacing().interact_size;
    ui.spacing_mut().interact_size = SAMPLE_SIZE;
    row(ui, "Colour", |ui| {
        if ui.color_edit_button_srgb(&mut colour).changed() {
            let [red, green, blue] = colour;
            set_cvar(shell, "cl_crosshaircolor", OWN_COLOUR);
            set_cvar(shell, "cl_crosshaircolor_r", red);
            set_cvar(shell, "cl_crosshaircolor_g", green);
            set_cvar(shell, "cl_crosshaircolor_b", blue);
        }
        for background in [Color32::WHITE, Color32::BLACK] {
            let (sample, _) = ui.allocate_exact_size(SAMPLE_SIZE, Sense::hover());
            ui.painter().rect_filled(sample, CORNER, background);
            draw_crosshair(&ui.painter_at(sample), sample.center(), &shell.config);
        }
    });
    ui.spacing_mut().interact_size = usual_size;
}
