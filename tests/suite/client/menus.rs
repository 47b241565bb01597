//! The menus and the HUD, laid out a frame at a time with no GPU, and worked by clicking on their words.

use super::headless::{Game, yard};
use crate::support::Sandbox;
use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy_egui::egui::{self, PointerButton, Shape};
use bevy_egui::{EguiFullOutput, EguiInput, EguiManagedTextures, EguiPostUpdateSet};
use std::time::Duration;
use wishdir::Level;
use wishdir::client::app::{self, Launch};
use wishdir::client::play::session::Session;
use wishdir::client::screen::{Menu, Page};
use wishdir::map::load_with_scenery;

/// The texts of the last frame, each with the part of the screen in which it shows.
#[derive(Resource, Default)]
struct Texts(Vec<(String, egui::Rect)>);

fn keep_texts(output: Single<&EguiFullOutput>, mut texts: ResMut<Texts>) {
    let shown = |clipped: &egui::epaint::ClippedShape| {
        let Shape::Text(text) = &clipped.shape else { return None };
        let place = text.visual_bounding_rect().intersect(clipped.clip_rect);
        place.is_positive().then(|| (text.galley.text().to_owned(), place))
    };
    texts.0 = output.0.iter().flat_map(|output| &output.shapes).filter_map(shown).collect();
}

pub fn open_with_menus(sandbox: &Sandbox) -> Game {
    sandbox.write("data/autoexec.cfg", "volume 0; mat_sun_shadows 0; developer 1; net_look_at 127.0.0.1");
    let no_gpu = WgpuSettings { backends: None, ..default() };
    let plugins = DefaultPlugins
        .set(RenderPlugin { render_creation: no_gpu.into(), ..default() })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>();
    let (map, scenery) = load_with_scenery(&sandbox.path("yard.ron"), &default()).unwrap();
    let mut app = App::new();
    app.add_plugins(plugins);
    let launch = Launch {
        settings: super::headless::without_medals(),
        map: None,
        options: default(),
        replay: None,
        data: sandbox.data(),
    };
    launch.begin_on(&mut app, Level::new(map), scenery);
    app.add_plugins((app::game, app::presentation))
        .init_resource::<Texts>()
        .add_systems(PostUpdate, keep_texts.after(EguiPostUpdateSet::EndPass).before(EguiPostUpdateSet::ProcessOutput));
    Game::start(app)
}

impl Game {
    /// Where the text on top that starts with `words` is.
    pub fn place_of(&self, words: &str) -> Option<egui::Rect> {
        self.get::<Texts>().0.iter().rfind(|(text, _)| text.starts_with(words)).map(|(_, place)| *place)
    }

    #[track_caller]
    pub fn click(&mut self, words: &str) {
        self.wait_until(|game| game.place_of(words).is_some());
        self.frame(Duration::ZERO);
        let (pos, modifiers) = (self.place_of(words).unwrap().center(), default());
        let button = |pressed| egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        for event in [egui::Event::PointerMoved(pos), button(true), button(false), egui::Event::PointerGone] {
            let world = self.0.world_mut();
            world.query::<&mut EguiInput>().single_mut(world).unwrap().events.push(event);
            self.frame(Duration::ZERO);
        }
    }

    fn map_and_zones(&self) -> (&str, usize) {
        let level = self.get::<Session>().level();
        (&level.map().name, level.zones().len())
    }
}

#[test]
fn the_menu_its_pages_and_their_new_letters_show_in_their_very_first_frame() {
    let sandbox = yard();
    let mut game = open_with_menus(&sandbox);
    game.ticks(3);
    let mut images = MessageCursor::<AssetEvent<Image>>::default();
    images.clear(game.get());
    game.console("sm_maps");
    assert!(game.place_of("Resume").is_some() && game.place_of("Random").is_some(), "{:?}", game.get::<Texts>().0);

    // The renderer takes the images that it has been told of by the end of a frame.
    let letters = game.get::<EguiManagedTextures>().values().next().unwrap().handle.id();
    assert!(images.read(game.get()).any(|event| event.is_modified(letters) || event.is_added(letters)));

    game.console("sm_zones");
    assert!(game.place_of("Discard changes").is_some());
}

#[test]
fn notices_cover_nothing_of_the_map_browser() {
    let sandbox = yard();
    // Enough to fill the list to its foot.
    (0..9).for_each(|number| _ = sandbox.write(&format!("data/maps/own_{number}.ron"), super::YARD));
    let mut game = open_with_menus(&sandbox);
    game.console("sm_maps");
    game.wait_for("maps listed");
    // An error in a config stays until it is mended, however slow the machine.
    sandbox.write("data/config.ron", "(cvars: (\n sv_gravty: 300))");
    game.wait_until(|game| game.place_of("unknown cvar").is_some());
    let notice = game.place_of("unknown cvar").unwrap();
    let covered = game.get::<Texts>().0.iter().filter(|(_, place)| *place != notice && place.intersects(notice));
    assert_eq!(covered.collect::<Vec<_>>(), Vec::<&(String, egui::Rect)>::new());
    assert!(game.place_of("Sources").is_some() && game.place_of("surf_first_steps").is_some());
}

#[test]
fn leaving_a_map_with_unsaved_zones_asks_whether_to_stay_discard_or_save() {
    const QUESTION: &str = "Save your changes to the zones?";
    let sandbox = yard();
    let (mut game, saved) = (open_with_menus(&sandbox), sandbox.path("data/zones/yard.json"));
    let (leave, come_back) = ("map test_yard", format!("map \"{}\"", sandbox.path("yard.ron").display()));
    let delete_a_zone = |game: &mut Game| {
        game.console("sm_zones");
        game.click("Delete");
    };
    delete_a_zone(&mut game);
    game.console("quit");
    game.click("Stay here");
    assert!(game.place_of(QUESTION).is_none() && game.0.should_exit().is_none());
    assert_eq!(game.map_and_zones(), ("yard", 4));

    game.console(leave);
    game.click("Discard");
    game.wait_for("Opened test_yard");
    game.console(&come_back);
    game.wait_for("Opened yard");
    assert_eq!((game.map_and_zones(), saved.exists()), (("yard", 4), false));

    delete_a_zone(&mut game);
    game.console(leave);
    game.wait_until(|game| game.place_of(QUESTION).is_some());
    game.click("Save");
    game.wait_for("Opened test_yard");
    game.console(&come_back);
    game.wait_for("Opened yard");
    assert_eq!((game.map_and_zones(), saved.exists()), (("yard", 3), true));
}

#[test]
fn the_records_page_sends_a_player_to_the_green_zone_only_if_there_is_one() {
    let bare = "(version: 1, items: [Spawn(at: (0, 0, 0)), Box(from: (-256, -256, -16), to: (256, 256, 0))])";
    for (map, advice) in [(super::YARD, "Leave the green zone"), (bare, "This map has no timer")] {
        let sandbox = Sandbox::new();
        sandbox.write("yard.ron", map);
        let mut game = open_with_menus(&sandbox);
        game.console("sm_records");
        assert!(game.place_of(&format!("No times yet. {advice}")).is_some(), "{:?}", game.get::<Texts>().0);
    }
}

#[test]
fn a_new_surfer_is_offered_their_config_and_the_ladder() {
    let sandbox = yard();
    let mut game = open_with_menus(&sandbox);
    game.0.world_mut().resource_mut::<NextState<Menu>>().set(Menu::Open(Page::Welcome));
    game.click("Yes, in Counter-Strike");
    assert!(game.place_of("Choose a config").is_some() && game.place_of("Sensitivity").is_some());
    game.click("Start the ladder");
    game.wait_for("Opened surf_daybreak");
}

#[test]
fn no_part_of_the_hud_is_in_the_middle_until_the_player_moves_it_there() {
    let sandbox = yard();
    let mut game = open_with_menus(&sandbox);
    // Bevy's window is 1280 by 720.
    let middle = egui::Rect::from_center_size(egui::pos2(640.0, 360.0), egui::vec2(640.0, 360.0));
    let in_the_middle =
        |game: &Game| game.get::<Texts>().0.iter().filter(|(_, place)| place.intersects(middle)).count();
    game.console("+back");
    for _ in 0..100 {
        game.ticks(1);
        assert_eq!(in_the_middle(&game), 0, "{:?}", game.get::<Texts>().0);
    }
    game.console("hud_layout speed:0,-190");
    game.ticks(1);
    assert!(in_the_middle(&game) > 0);
    game.console("hud_layout sped:0,9");
    game.wait_for("`sped:0,9`, which moves nothing");
}
