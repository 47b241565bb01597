//! The HUD. Each part has a cvar that switches it off.

pub(super) mod arrange;
mod layout;
mod messages;
mod motion;
mod names;
mod online;
mod replay_splits;
mod school;
mod timer;

use crate::client::editor::findings::Findings;
use crate::client::editor::guessed_zones::GuessedZones;
use crate::client::editor::map_editor::state::Editor;
use crate::client::editor::zone_editor::ZoneEditor;
use crate::client::online::spectate::Spectated;
use crate::client::play::camera::{Surfer, Viewpoint};
use crate::client::play::meters::Meters;
use crate::client::play::records::Records;
use crate::client::play::session::Session;
use crate::client::play::splits::LatestSplit;
use crate::client::play::targets::Targets;
use crate::client::render::figures::OtherSurfers;
use crate::client::replay::bot::Bot;
use crate::client::replay::live_gap::LiveGap;
use crate::client::replay::school::{School, Taught};
use crate::client::replay::viewer::Viewer;
use crate::client::schedule::AfterTick;
use crate::client::screen::Screen;
use crate::client::shell::config::Config;
use crate::client::ui::crosshair::draw_crosshair;
use crate::client::ui::paint::Canvas;
use crate::client::ui::rule_names::rules_in_words;
use crate::client::ui::theme::{TEXT, bold, plain};
use crate::client::ui::viewer_bar::VIEWER_BAR_CLEARANCE;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Order, Rect, vec2};
use layout::{Layout, Part};
use online::Online;

const SPEEDS_SIDESTEP: f32 = 184.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<messages::Hint>()
        .add_observer(messages::forget_hint)
        .add_systems(Update, layout::report_mistakes.run_if(resource_changed::<Config>))
        .add_systems(FixedUpdate, messages::follow_hints.in_set(AfterTick));
}

/// What the HUD needs both for a run and for a replay.
#[derive(SystemParam)]
pub(super) struct Hud<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    config: Res<'w, Config>,
    screen: Screen<'w>,
    session: Res<'w, Session>,
    surfer: Res<'w, Surfer>,
    viewpoint: Res<'w, Viewpoint>,
}

impl Hud<'_, '_> {
    /// Nothing while the HUD is switched off or the menu is open.
    fn canvas(&mut self) -> Option<Canvas> {
        if !self.config.cl_drawhud || self.screen.page().is_some() {
            return None;
        }
        Canvas::new(&mut self.contexts, Order::Background)
    }

    fn place_of(&self, part: Part, canvas: &Canvas) -> Rect {
        let place = Layout::parse(&self.config.hud_layout).place_of(part, canvas);
        if !self.screen.is_watching() || place.top() <= canvas.screen.center().y {
            return place;
        }
        // Above the viewer's bar, the speed would stand on a rider who is seen from behind.
        let sidestep = if part == Part::Speed { SPEEDS_SIDESTEP } else { 0.0 };
        place.translate(vec2(sidestep, -VIEWER_BAR_CLEARANCE))
    }

    /// The speed, the keys and the strafe meters.
    fn motion(&self, canvas: &Canvas, meters: Option<&Meters>, sync: Option<f32>, taught: Taught) {
        let config = &self.config;
        let speed_place = self.place_of(Part::Speed, canvas).center();
        if config.hud_speed && taught.speed {
            let trend = meters.map_or(0.0, |meters| meters.trend);
            motion::speed(canvas, speed_place, self.surfer.velocity, trend);
        }
        if config.hud_keys {
            motion::keys(canvas, self.place_of(Part::Keys, canvas), self.surfer.buttons);
        }
        if config.hud_strafe && taught.strafing {
            motion::strafe(canvas, self.place_of(Part::Strafe, canvas), sync, meters.and_then(Meters::gain));
        }
        if config.hud_trainer
            && taught.racing
            && let Some(turn) = meters.and_then(|meters| meters.turn)
        {
            motion::trainer(canvas, self.place_of(Part::Trainer, canvas), turn);
        }
        if config.hud_landing
            && taught.landings
            && let Some(landing) = meters.and_then(|meters| meters.landing)
        {
            motion::landing(canvas, speed_place, landing);
        }
        if config.cl_showpos > 0 {
            motion::position(canvas, &self.surfer);
        }
    }
}

/// Everything that may have something to say in the banner at the top of the screen.
#[derive(SystemParam)]
pub(super) struct Banners<'w> {
    editor: Res<'w, ZoneEditor>,
    map_editor: Option<Res<'w, Editor>>,
    findings: Res<'w, Findings>,
    guessed_zones: Res<'w, GuessedZones>,
    hint: Res<'w, messages::Hint>,
    school: Res<'w, School>,
}

impl Banners<'_> {
    /// An instruction always shows. Without one, and if hints are on, a hint and the list of keys do.
    fn draw(&self, canvas: &Canvas, session: &Session, config: &Config) {
        if let Some(instruction) = self.editor.instruction() {
            messages::banner(canvas, &instruction);
        } else if let Some(caption) = self.findings.caption(session) {
            messages::banner(canvas, &caption);
        } else if session.awaits_key {
            messages::banner(canvas, &messages::how_to_go(config, self.map_editor.is_some()));
        } else if let Some(class) = &self.school.class
            && let Some(mistake) = class.mistake
        {
            school::why_they_fell(canvas, mistake, class, config);
        } else if config.hud_hints {
            match self.guessed_zones.advice(session) {
                Some(advice) => messages::banner(canvas, &advice),
                None => messages::hint(canvas, &self.hint),
            }
            messages::key_help(canvas, session, config);
        }
    }
}

/// Has egui draw the HUD's letters whenever their size changes. Each new letter means uploading all the others again,
/// which must not first happen in a run.
pub(super) fn prepare_letters(mut contexts: EguiContexts, mut prepared_scale: Local<f32>) {
    const FIGURES: &str = "0123456789.:%+−–°×()/";
    const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ,'·";
    let Ok(context) = contexts.ctx_mut() else { return };
    if *prepared_scale == context.pixels_per_point() {
        return;
    }
    *prepared_scale = context.pixels_per_point();
    let with_words = [11.0, 12.0, 14.0, 18.0].map(bold).into_iter().chain([13.0, 14.0, 15.0, 16.0].map(plain));
    let with_figures = with_words.clone().chain([16.0, 26.0, 36.0, 46.0].map(bold));
    let texts = with_words.map(|font| (LETTERS, font)).chain(with_figures.map(|font| (FIGURES, font)));
    for (text, font) in texts {
        context.fonts_mut(|fonts| fonts.layout_no_wrap(text.to_owned(), font, TEXT));
    }
}

pub(super) fn draw_replay(mut hud: Hud, viewer: Res<Viewer>) {
    let Some(canvas) = hud.canvas() else { return };
    let playback = &viewer.playback;
    let clock = hud.place_of(Part::Clock, &canvas);
    let meters = playback.moment().map(|moment| &moment.meters);
    hud.motion(&canvas, meters, playback.sync(viewer.frame()), Taught::of(&hud.session));
    timer::replay_clock(&canvas, clock, &viewer);
    if hud.config.hud_splits {
        replay_splits::draw(&canvas, &playback.splits, viewer.seconds);
    }
}

pub(super) fn draw_spectated(
    mut hud: Hud,
    spectated: Res<Spectated>,
    online: Online,
    others: Res<OtherSurfers>,
    time: Res<Time<Real>>,
) {
    let (Some(canvas), Some(watched)) = (hud.canvas(), &spectated.0) else { return };
    let readout = online.room.roster.readout(watched.id, time.elapsed_secs_f64());
    let sync = readout.and_then(|readout| readout.sync).map(|percent| f32::from(percent) / 100.0);
    hud.motion(&canvas, None, sync, Taught::ALL);
    timer::spectated_clock(&canvas, hud.place_of(Part::Clock, &canvas), readout.unwrap_or_default());
    names::draw(&canvas, &others, &hud.viewpoint, hud.config.fov);
    online.watchers(&canvas, Some(watched.id));
    messages::banner(&canvas, &format!("Spectating {}. Jump to go back.", watched.name));
}

pub(super) fn draw_run(
    mut hud: Hud,
    banners: Banners,
    meters: Res<Meters>,
    records: Res<Records>,
    targets: Res<Targets>,
    gap: Res<LiveGap>,
    bot: Res<Bot>,
    latest_split: Res<LatestSplit>,
    others: Res<OtherSurfers>,
    online: Online,
    mut rules_title: Local<Option<String>>,
) {
    // Naming the rules can mean parsing every preset, which is too slow for every frame.
    if hud.config.is_changed() {
        *rules_title = rules_in_words(&hud.config);
    }
    let Some(canvas) = hud.canvas() else { return };
    let config = &*hud.config;
    let session = &*hud.session;
    let taught = Taught::of(session);
    let speed = hud.place_of(Part::Speed, &canvas);
    let speed_place = speed.center();
    hud.motion(&canvas, Some(&meters), meters.sync(), taught);
    if let Some(class) = banners.school.class.as_ref().filter(|_| config.hud_hints) {
        school::advice(&canvas, speed, class.coach.advice, hud.surfer.buttons, config);
    }
    names::draw(&canvas, &others, &hud.viewpoint, config.fov);
    if config.crosshair {
        draw_crosshair(&canvas.painter, canvas.screen.center(), config);
    }
    if config.hud_timer {
        timer::clock(&canvas, hud.place_of(Part::Clock, &canvas), session, &records, config);
    }
    if config.hud_stage {
        let corner = hud.place_of(Part::Stage, &canvas).min;
        timer::map_and_stage(&canvas, corner, session, rules_title.as_deref(), bot.progress(), online.standing());
    }
    if config.hud_splits
        && taught.racing
        && let Some(split) = &latest_split.0
    {
        timer::split(&canvas, hud.place_of(Part::Split, &canvas).min, split, config);
    }
    if config.hud_splits
        && taught.racing
        && let Some(departure) = meters.departure
    {
        let raced = targets.raced.as_ref().filter(|raced| raced.course == session.course());
        motion::departure(&canvas, speed_place, departure, raced.map(|raced| raced.start_speed));
    }
    if config.hud_gap
        && let Some(seconds) = gap.seconds
    {
        motion::live_gap(&canvas, speed_place, seconds, gap.trend);
    }
    online.watchers(&canvas, online.room.seat);
    online.countdown(&canvas);
    banners.draw(&canvas, session, config);
}
