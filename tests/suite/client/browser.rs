//! Choosing and downloading maps in the game.

use super::headless::{Game, yard};
use crate::formats::make_bsp::{Bsp, SOLID, sample};
use crate::library::Community;
use bevy::prelude::State;
use wishdir::client::play::session::Session;
use wishdir::client::screen::{Menu, Page};

fn game_with_lists() -> (Community, Game) {
    let community = Community { sandbox: yard(), ..Community::new() };
    community
        .sandbox
        .run(&["get", "surf_pad_csgo", "--set", &format!("net_mirror={}", community.mirror.url)])
        .succeeded();
    community.mirror.requests();
    let game = Game::open(&community.sandbox);
    (community, game)
}

#[test]
fn a_part_of_a_name_opens_the_only_match_and_a_listed_map_is_only_offered() {
    let (community, mut game) = game_with_lists();
    game.console("map PAD");
    game.wait_for("Opened surf_pad_csgo");
    assert_eq!(game.get::<Session>().level().map().tier, Some(2));
    game.console("map moved");
    game.wait_for("surf_pad_moved is not installed");
    game.ticks(1);
    assert_eq!(*game.get::<State<Menu>>().get(), Menu::Open(Page::Maps));
    game.console("map surf_pda");
    game.wait_for("cannot find the map");
    assert_eq!(community.mirror.requests(), []);
}

#[test]
fn a_player_is_told_once_that_css_would_bring_the_textures_and_never_of_a_count_of_warnings() {
    let sandbox = yard();
    let floor =
        Bsp::new().material("concrete/concretefloor001a", 0).brush([-99.0; 3], [99.0, 99.0, 0.0], SOLID).model();
    let with_harmless_warning = floor.entity(&[("classname", "func_wall"), ("model", "*9")]);
    ["one", "two"]
        .iter()
        .for_each(|name| _ = sandbox.write(&format!("data/maps/{name}.bsp"), with_harmless_warning.bytes()));
    let told = |command: &'static str| {
        let mut game = Game::open(&sandbox);
        game.console(command);
        game.wait_until(|game| game.log().contains("warning: a func_wall"));
        game.ticks(2);
        let log = game.log();
        game.quit();
        assert!(!log.contains("warnings"), "{log}");
        log.contains("Installing CS:S would bring")
    };
    assert_eq!([told("map one"), told("map two")], [true, false]);
}

#[test]
fn css_is_not_blamed_for_the_sprites_decals_and_textures_that_a_map_should_have_brought() {
    let sprite = [("classname", "env_sprite"), ("model", "sprites/my_arrow.vmt")];
    let map = sample().entity(&sprite).entity(&[("classname", "infodecal"), ("texture", "decals/my_logo")]);
    let sandbox = yard();
    sandbox.write("data/maps/own.bsp", map.bytes());
    let mut game = Game::open(&sandbox);
    game.console("map own");
    game.wait_until(|game| game.log().contains("Opened own"));
    game.ticks(2);
    let own = ["decals/my_logo", "skybox/testup", "sprites/my_arrow", "test/floor"];
    assert_eq!(game.get::<Session>().level().map().missing_files, own.map(|name| format!("materials/{name}.vmt")));
    assert!(!game.log().contains("CS:S"), "{}", game.log());
}

mod desktop {
    use crate::client::desktop::Desktop;
    use crate::library::Community;

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn from_an_empty_folder_a_player_is_asked_then_finds_downloads_and_times_a_map() {
        let (desktop, community) = (Desktop::new(), Community::new());
        let mut window = desktop.start(&community.sandbox, &[]);
        window.xdotool("key m");
        window.wait_for("maps listed");
        window.xdotool("key p a d Return");
        window.wait_for(&format!("Asking to contact {}", &community.mirror.url["http://".len()..]));
        assert_eq!(community.mirror.requests(), []);
        window.xdotool("key Return");
        window.wait_for(&format!("{} maps listed", wishdir::map::SHIPPED_MAPS.len() + 4));
        window.xdotool("key Return");
        window.wait_for("Opened surf_pad");
        window.xdotool("keydown w");
        window.wait_for(": start at");
        window.xdotool("keyup w");
        window.quit();
    }
}
