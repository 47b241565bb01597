//! The look of every menu and of the HUD: fonts, colours, and a scale that follows the window.

use crate::client::shell::config::Config;
use crate::runs::Medal;
use bevy::prelude::{Color, ColorToPacked, Local, Res, Single, Window};
use bevy_egui::EguiContexts;
use bevy_egui::egui::style::{ScrollStyle, Selection, Spacing, Visuals, WidgetVisuals};
use bevy_egui::egui::{self, Color32, FontData, FontFamily, FontId, Stroke, TextStyle, vec2};
use std::sync::{Arc, LazyLock};

/// Everything is laid out for a window of this size, and scaled to the real one.
const LAYOUT_SIZE: egui::Vec2 = vec2(1_060.0, 720.0);
const SMALLEST_ZOOM: f32 = 0.25;

pub const TEXT: Color32 = Color32::from_rgb(238, 244, 250);
pub const DIM: Color32 = Color32::from_rgb(152, 170, 192);
pub const ACCENT: Color32 = Color32::from_rgb(56, 214, 240);
pub const GOOD: Color32 = Color32::from_rgb(96, 236, 150);
pub const BAD: Color32 = Color32::from_rgb(255, 112, 104);
pub const GOLD: Color32 = Color32::from_rgb(255, 206, 84);
pub const DARK: Color32 = Color32::from_rgb(9, 15, 27);
pub const CARD: Color32 = Color32::from_rgb(24, 36, 56);
pub const RAISED: Color32 = Color32::from_rgb(38, 55, 82);
/// Behind the HUD's text, which must be read against any sky. It is nearly opaque, because blending in linear light
/// lets a bright sky through.
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(7, 11, 20, 238);
pub const SILVER: Color32 = Color32::from_rgb(204, 214, 226);
pub const BRONZE: Color32 = Color32::from_rgb(222, 146, 92);
pub const CORNER: u8 = 6;

static BOLD: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("bold".into()));

/// Green for time won, and red for time lost.
pub fn gap_colour(seconds_behind: f64) -> Color32 {
    if seconds_behind <= 0.0 { GOOD } else { BAD }
}

pub fn medal_colour(medal: Medal) -> Color32 {
    match medal {
        Medal::Gold => GOLD,
        Medal::Silver => SILVER,
        Medal::Bronze => BRONZE,
    }
}

/// A colour of the world, for the screen.
pub fn colour_of(colour: Color) -> Color32 {
    let [red, green, blue] = colour.to_srgba().to_u8_array_no_alpha();
    Color32::from_rgb(red, green, blue)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, BOLD.clone())
}

pub fn plain(size: f32) -> FontId {
    FontId::proportional(size)
}

/// Sets the fonts and the style once, and the scale in every frame. It runs before egui's pass, so that the fonts are
/// there in the first one.
pub(super) fn install(
    mut contexts: EguiContexts,
    config: Res<Config>,
    window: Single<&Window>,
    mut is_installed: Local<bool>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    if !*is_installed {
        *is_installed = true;
        context.set_fonts(fonts());
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(style);
        context.options_mut(|options| options.zoom_with_keyboard = false);
    }
    let fit = (window.width() / LAYOUT_SIZE.x).min(window.height() / LAYOUT_SIZE.y);
    context.set_zoom_factor((fit * config.hud_scale).max(SMALLEST_ZOOM));
}

fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::default();
    // egui's own fonts supply the letters and signs that ours lack.
    let fallbacks = [&fonts.families[&FontFamily::Proportional][..], &fonts.families[&FontFamily::Monospace]].concat();
    let faces: [(_, &[u8]); 2] = [
        (FontFamily::Proportional, include_bytes!("../../../assets/fonts/Play-Regular.ttf")),
        (BOLD.clone(), include_bytes!("../../../assets/fonts/Play-Bold.ttf")),
    ];
    for (family, bytes) in faces {
        let name = format!("Play {family}");
        fonts.font_data.insert(name.clone(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [&[name], &fallbacks[..]].concat());
    }
    fonts
}

fn style(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Small, plain(13.0)),
        (TextStyle::Body, plain(16.0)),
        (TextStyle::Button, plain(16.0)),
        (TextStyle::Heading, bold(30.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]
    .into();
    // Otherwise each letter is drawn again for each quarter of a pixel that it falls on, some of them in a run.
    style.visuals.text_options.subpixel_binning = false;
    style.interaction.selectable_labels = false;
    set_spacing(&mut style.spacing);
    set_colours(&mut style.visuals);
}

fn set_spacing(spacing: &mut Spacing) {
    spacing.item_spacing = vec2(8.0, 8.0);
    spacing.button_padding = vec2(12.0, 5.0);
    spacing.interact_size = vec2(64.0, 26.0);
    spacing.slider_width = 200.0;
    spacing.scroll = ScrollStyle { bar_width: 6.0, foreground_color: true, ..ScrollStyle::solid() };
}

fn set_colours(visuals: &mut Visuals) {
    const LIT: Color32 = Color32::from_rgb(54, 82, 120);
    visuals.window_fill = CARD;
    visuals.extreme_bg_color = DARK;
    visuals.faint_bg_color = CARD;
    visuals.weak_text_color = Some(DIM);
    visuals.slider_trailing_fill = true;
    visuals.selection = Selection { bg_fill: ACCENT, stroke: Stroke::new(1.0, DARK) };
    let widgets = &mut visuals.widgets;
    set_widget_colours(&mut widgets.noninteractive, CARD, RAISED);
    set_widget_colours(&mut widgets.inactive, RAISED, Color32::TRANSPARENT);
    set_widget_colours(&mut widgets.hovered, LIT, ACCENT);
    set_widget_colours(&mut widgets.active, LIT, ACCENT);
    set_widget_colours(&mut widgets.open, LIT, ACCENT);
}

fn set_widget_colours(widget: &mut WidgetVisuals, fill: Color32, edge: Color32) {
    widget.bg_fill = fill;
    widget.weak_bg_fill = fill;
    widget.bg_stroke = Stroke::new(1.0, edge);
    widget.fg_stroke = Stroke::new(1.5, TEXT);
    widget.corner_radius = CORNER.into();
    widget.expansion = 0.0;
}
