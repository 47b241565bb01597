//! The settings page.

use super::page_area::PageArea;
use super::rules::{advanced, preset_and_style};
use super::setting_rows::{cvar_row, set_cvar};
use crate::client::platform::tasks::{Task, Tasks};
use crate::client::shell::commands::Shell;
use crate::client::ui::crosshair::{crosshair_colour, draw_crosshair};
use crate::client::ui::theme::CORNER;
use crate::client::ui::widgets::{card, note, row, scrolled, section, switch};
use crate::files::Error;
use bevy::prelude::{In, Local, Query, Res, Result};
use bevy::window::Monitor;
use bevy_egui::egui::{self, Color32, Sense, Ui, vec2};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

enum Row {
    /// A cvar and its label, with a switch for a flag or a field for a number.
    Plain(&'static str, &'static str),
    Slider(&'static str, &'static str, RangeInclusive<f32>),
    Special(fn(&mut Ui, &mut Shell, &mut PageState)),
    GameFolder,
}

use Row::{GameFolder, Plain, Slider, Special};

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
            Special(resolution),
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

#[derive(Default)]
pub(super) struct PageState {
    /// The size of the largest monitor, if the system tells it.
    largest_monitor: Option<(u32, u32)>,
    /// The folder as it is being typed, which is set once the field is left.
    typed_folder: Option<String>,
    folder_dialog: Task,
}

pub(super) fn draw(
    mut page: PageArea,
    mut shell: Shell,
    monitors: Query<&Monitor>,
    tasks: Res<Tasks>,
    mut state: Local<PageState>,
) -> Result {
    state.largest_monitor = monitors.iter().map(|monitor| (monitor.physical_width, monitor.physical_height)).max();
    page.show("Settings", |ui, _| {
        scrolled(ui, |ui| {
            preset_and_style(ui, &mut shell);
            for (title, rows) in GROUPS {
                section(ui, title);
                card(ui, |ui| {
                    for row in *rows {
                        match row {
                            Plain(cvar, label) => cvar_row(ui, &mut shell, cvar, label, None),
                            Slider(cvar, label, range) => cvar_row(ui, &mut shell, cvar, label, Some(range.clone())),
                            Special(draw) => draw(ui, &mut shell, &mut state),
                            GameFolder => game_folder(ui, &mut shell, &mut state, &tasks),
                        }
                    }
                });
            }
            advanced(ui, &mut shell);
        });
    })
}

fn inverted_mouse(ui: &mut Ui, shell: &mut Shell, _: &mut PageState) {
    let pitch = shell.config.m_pitch;
    row(ui, "Inverted mouse", |ui| {
        if switch(ui, pitch < 0.0) {
            set_cvar(shell, "m_pitch", -pitch);
        }
    });
}

fn anti_aliasing(ui: &mut Ui, shell: &mut Shell, _: &mut PageState) {
    const SAMPLES: u32 = 4;
    let is_on = shell.config.mat_antialias > 1;
    row(ui, "Anti-aliasing", |ui| {
        if switch(ui, is_on) {
            set_cvar(shell, "mat_antialias", if is_on { 0 } else { SAMPLES });
        }
    });
}

fn resolution(ui: &mut Ui, shell: &mut Shell, state: &mut PageState) {
    let (now, name) =
        ((shell.config.mat_width, shell.config.mat_height), |(width, height)| format!("{width} × {height}"));
    let fits =
        |size: &(u32, u32)| state.largest_monitor.is_none_or(|monitor| size.0 <= monitor.0 && size.1 <= monitor.1);
    row(ui, "Resolution", |ui| {
        if shell.config.mat_fullscreen {
            ui.weak("the screen's own, while it is filled");
            return;
        }
        egui::ComboBox::from_id_salt("resolution").selected_text(name(now)).height(f32::INFINITY).show_ui(ui, |ui| {
            for size in WINDOW_SIZES.into_iter().filter(fits) {
                if ui.selectable_label(size == now, name(size)).clicked() {
                    set_cvar(shell, "mat_width", size.0);
                    set_cvar(shell, "mat_height", size.1);
                }
            }
        });
    });
}

fn crosshair_colour_row(ui: &mut Ui, shell: &mut Shell, _: &mut PageState) {
    /// The value of `cl_crosshaircolor` that stands for the player's own colour.
    const OWN_COLOUR: u32 = 5;
    const SAMPLE: egui::Vec2 = vec2(64.0, 40.0);
    let mut colour = crosshair_colour(&shell.config);
    // The whole row is as tall as its samples, or its label and button would sit above their middle.
    let usual = std::mem::replace(&mut ui.spacing_mut().interact_size, SAMPLE);
    row(ui, "Colour", |ui| {
        if ui.color_edit_button_srgb(&mut colour).changed() {
            set_cvar(shell, "cl_crosshaircolor", OWN_COLOUR);
            for (cvar, part) in
                ["cl_crosshaircolor_r", "cl_crosshaircolor_g", "cl_crosshaircolor_b"].into_iter().zip(colour)
            {
                set_cvar(shell, cvar, part);
            }
        }
        for background in [Color32::WHITE, Color32::BLACK] {
            let (sample, _) = ui.allocate_exact_size(SAMPLE, Sense::hover());
            ui.painter().rect_filled(sample, CORNER, background);
            draw_crosshair(&ui.painter_at(sample), sample.center(), &shell.config);
        }
    });
    ui.spacing_mut().interact_size = usual;
}

fn game_folder(ui: &mut Ui, shell: &mut Shell, state: &mut PageState, tasks: &Tasks) {
    note(
        ui,
        "Maps take their stock textures and models from the game, which is looked for in Steam. If yours is elsewhere, name its cstrike folder. It is used from the next map on.",
    );
    let mut text = state.typed_folder.take().unwrap_or_else(|| shell.config.fs_game_folders.clone());
    let mut chosen = None;
    row(ui, "Folder", |ui| {
        if ui.add_enabled(!state.folder_dialog.is_running(), egui::Button::new("Browse")).clicked() {
            let dialog = rfd::FileDialog::new().set_title("The cstrike folder");
            state.folder_dialog = tasks.start(move |_| Ok(dialog.pick_folder()), take_picked_folder);
        }
        let field = ui.add(egui::TextEdit::singleline(&mut text).margin(6).desired_width(f32::INFINITY));
        if field.lost_focus() {
            // Windows copies a path within quotes.
            chosen = Some(text.trim().trim_matches('"').to_owned());
        } else if field.has_focus() {
            state.typed_folder = Some(text);
        }
    });
    if let Some(folders) = chosen {
        set_game_folders(shell, folders);
    }
}

fn take_picked_folder(In(folder): In<Option<PathBuf>>, mut shell: Shell) {
    if let Some(folder) = folder {
        set_game_folders(&mut shell, folder.to_string_lossy().into_owned());
    }
}

fn set_game_folders(shell: &mut Shell, folders: String) {
    for missing in folders.split(';').map(str::trim).filter(|folder| !folder.is_empty() && !Path::new(folder).exists())
    {
        shell.notices.error(&Error::new("there is no such folder").in_file(missing));
    }
    set_cvar(shell, "fs_game_folders", folders);
}
