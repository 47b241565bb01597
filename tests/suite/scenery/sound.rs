//! The map's own sounds. No device is needed: these look at what Bevy is asked to play.

use crate::formats::make_assets::{Record, wav};
use crate::formats::make_vmf::{entity, world};
use crate::support::{Sandbox, corpus};
use bevy::audio::{Decodable, PlaybackMode, PlaybackSettings};
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::{Assets, Vec3, World};
use std::path::Path;
use wishdir::client::platform::sound_file::SoundFile;
use wishdir::client::sound::map_sounds::{MapSounds, Speakers};
use wishdir::map::{LoadOptions, load_with_scenery};
use wishdir::{Command, Level, Rules, Simulation};

struct Listener {
    world: World,
    simulation: Simulation,
    warnings: Vec<String>,
}

impl Listener {
    fn on(map: &Path) -> Self {
        let (map, scenery) = load_with_scenery(map, &LoadOptions::default()).unwrap();
        let (mut world, mut warnings) = (World::new(), Vec::new());
        world.init_resource::<Assets<SoundFile>>();
        MapSounds::load(&scenery, &mut warnings).replace_in(&mut world);
        Self { world, simulation: Simulation::new(Level::new(map), Rules::default()), warnings }
    }

    /// The volume and speed of each sound, and whether it loops, after so many more ticks. The setting is one half.
    fn hears(&mut self, ticks: usize, ears: Vec3) -> Vec<(f32, f32, bool)> {
        (0..ticks).for_each(|_| self.simulation.step(Command::default()));
        let simulation = self.simulation.clone();
        self.world.run_system_once(move |mut speakers: Speakers| speakers.follow(&simulation, ears, 0.5)).unwrap();
        let mut playing = self.world.query::<&PlaybackSettings>();
        let heard = |it: &PlaybackSettings| (it.volume.to_linear(), it.speed, matches!(it.mode, PlaybackMode::Loop));
        playing.iter(&self.world).map(heard).collect()
    }
}

fn sound(keys: &[(&str, &str)]) -> String {
    entity("ambient_generic", keys, "")
}

#[test]
fn a_looping_sound_fades_with_distance_and_a_damaged_one_costs_only_itself() {
    let sandbox = Sandbox::new();
    sandbox.write("sound/hum.wav", wav(true));
    sandbox.write("sound/broken.wav", &wav(true)[..30]);
    let hum = sound(&[("message", ")HUM.wav"), ("health", "5"), ("radius", "1000"), ("pitch", "150")]);
    let mut listener = Listener::on(&sandbox.write("a.vmf", world("") + &sound(&[("message", "broken.wav")]) + &hum));
    assert_eq!(listener.hears(0, Vec3::X * 50.0), [(0.25, 1.5, true)]);
    assert_eq!(listener.hears(0, Vec3::X * 400.0), [(0.25 / 4.0, 1.5, true)]);
    assert!(matches!(&listener.warnings[..], [only] if only.contains("broken.wav")), "{:?}", listener.warnings);
}

#[test]
fn a_sound_on_which_its_decoder_would_panic_costs_only_itself() {
    // A frame of MPEG-1 layer 3 that holds only silence, marked as the one that describes the file and is not played.
    let info_frame = Record::new(96).bytes(0, &[0xff, 0xfb, 0x14, 0xc0]).bytes(21, b"Info").0;
    let cut_before_any_sound = [&info_frame[..], &[0xff, 0xfb, 0x14, 0xc0]].concat();
    let at_rate = |rate| Record(wav(true)).ints(24, &[rate, rate]).0;
    for damaged in [cut_before_any_sound, at_rate(0), at_rate(i32::MAX)] {
        let sandbox = Sandbox::new();
        sandbox.write("sound/hum.wav", wav(true));
        sandbox.write("sound/damaged.mp3", damaged);
        let sounds = ["damaged.mp3", "hum.wav"].map(|file| sound(&[("message", file), ("health", "10")]));
        let mut listener = Listener::on(&sandbox.write("a.vmf", world("") + &sounds.concat()));
        assert_eq!(listener.hears(0, Vec3::ZERO).len(), 1);
        let warnings = &listener.warnings;
        assert!(matches!(&warnings[..], [only] if only.contains("damaged.mp3: it is")), "{warnings:?}");
    }
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn a_real_mp3_that_is_cut_off_anywhere_is_refused_or_plays_what_it_has() {
    let (_, scenery) =
        load_with_scenery(corpus("modern/surf_kitsune_mom.bsp").as_ref(), &LoadOptions::default()).unwrap();
    let whole = scenery.files.read("sound/tronlike/rbowtylenol.mp3").unwrap().unwrap();
    let samples = |length: usize| SoundFile::parse(whole[..length].to_vec()).map_or(0, |file| file.decoder().count());
    let counts: Vec<usize> = (0..64).map(|step| samples(step * 256)).collect();
    assert!(counts[4] == 0 && counts[63] > 0 && counts.is_sorted(), "{counts:?}");
}

#[test]
fn the_maps_logic_starts_turns_down_and_stops_music_that_is_heard_everywhere() {
    let sandbox = Sandbox::new();
    sandbox.write("sound/song.wav", wav(false));
    let song = sound(&[("message", "song.wav"), ("health", "10"), ("spawnflags", "49"), ("targetname", "song")]);
    let outputs = ["song,PlaySound,,0.1,-1", "song,Volume,5,0.25,-1", "song,StopSound,,0.4,-1"];
    let logic = entity("logic_auto", &outputs.map(|output| ("OnMapSpawn", output)), "");
    let mut listener = Listener::on(&sandbox.write("a.vmf", world("") + &song + &logic));
    let heard = [0, 10, 10, 10].map(|ticks| listener.hears(ticks, Vec3::X * 9000.0));
    assert_eq!(heard, [vec![], vec![(0.5, 1.0, false)], vec![(0.25, 1.0, false)], vec![]]);
}

#[test]
#[ignore = "needs WISHDIR_CORPUS"]
fn the_packed_mp3_and_wav_files_of_real_maps_can_be_played() {
    for map in ["modern/surf_kitsune_mom.bsp", "mirror/main.fastdl.me/maps/surf_110b_austinpowers.bsp.bz2"] {
        let (_, scenery) = load_with_scenery(corpus(map).as_ref(), &LoadOptions::default()).unwrap();
        let mut warnings = Vec::new();
        MapSounds::load(&scenery, &mut warnings);
        assert!(
            scenery.sounds.iter().any(|sound| scenery.files.has(&sound.path)) && warnings.is_empty(),
            "{warnings:?}"
        );
    }
}
