//! Plays the map's own sounds, as its logic starts and stops them.

use crate::client::platform::sound_file::SoundFile;
use crate::client::play::camera::Viewpoint;
use crate::client::replay::on_screen::OnScreen;
use crate::client::schedule::{FrameSet, InAMap};
use crate::client::shell::config::Config;
use crate::files::{Error, Result, limits};
use crate::game::Simulation;
use crate::map::Appearance;
use crate::map::scenery::{Scenery, Sound};
use bevy::audio::{PlaybackMode, Volume};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::collections::HashMap;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MapSounds>().add_systems(Update, follow_the_map.after(FrameSet::Camera).in_set(InAMap));
}

#[derive(Resource, Default)]
pub struct MapSounds(Vec<Source>);

struct Source {
    sound: Sound,
    file: SoundFile,
    /// Its entity's state as the map starts.
    start: Appearance,
    /// Which of its plays is being heard, by the map's count of them. Nothing while it is off.
    current_play: Option<u8>,
    /// The entity with the `AudioPlayer`, while it is on.
    player: Option<Entity>,
}

impl MapSounds {
    /// A sound that is not found is already among the map's missing files.
    pub fn load(scenery: &Scenery, warnings: &mut Vec<String>) -> Self {
        let mut files = HashMap::new();
        let mut total_bytes = 0;
        let mut sources = Vec::new();
        for sound in &scenery.sounds {
            let file = files.entry(&sound.path).or_insert_with(|| {
                read_sound(scenery, &sound.path, &mut total_bytes).unwrap_or_else(|error| {
                    warnings.push(format!("a sound is not played: {}", error.in_file(&sound.path).in_one_line()));
                    None
                })
            });
            if let Some(file) = file.clone() {
                let start = scenery.appearances[sound.entity.index()];
                sources.push(Source { sound: sound.clone(), file, start, current_play: None, player: None });
            }
        }
        Self(sources)
    }

    /// Stops the sounds of the map before.
    pub fn replace_in(self, world: &mut World) {
        let old = world.remove_resource::<Self>().unwrap_or_default();
        for player in old.0.into_iter().filter_map(|source| source.player) {
            world.despawn(player);
        }
        world.insert_resource(self);
    }
}

/// Nothing if there is no such file.
fn read_sound(scenery: &Scenery, path: &str, total_bytes: &mut u64) -> Result<Option<SoundFile>> {
    let Some(bytes) = scenery.files.read(path).transpose()? else { return Ok(None) };
    *total_bytes += bytes.len() as u64;
    if *total_bytes > limits::SOUND_BYTES {
        return Err(Error::new(format!("the map's sounds are past the limit of {} MiB", limits::SOUND_BYTES >> 20)));
    }
    SoundFile::parse(bytes).map(Some)
}

fn follow_the_map(mut speakers: Speakers, on_screen: OnScreen, viewpoint: Res<Viewpoint>, config: Res<Config>) {
    speakers.follow(on_screen.simulation(), viewpoint.position, config.volume * config.snd_mapvolume);
}

/// What it takes to play the map's sounds.
#[derive(SystemParam)]
pub struct Speakers<'w, 's> {
    sounds: ResMut<'w, MapSounds>,
    files: ResMut<'w, Assets<SoundFile>>,
    players: Query<'w, 's, (&'static mut PlaybackSettings, Option<&'static mut AudioSink>)>,
    commands: Commands<'w, 's>,
}

impl Speakers<'_, '_> {
    /// Starts, stops and fades each sound, as it is heard at `ears`. `chosen_volume` is the player's setting.
    pub fn follow(&mut self, simulation: &Simulation, ears: Vec3, chosen_volume: f32) {
        for source in &mut self.sounds.0 {
            let sound = &source.sound;
            let appearance = simulation.entity_appearance(sound.entity).unwrap_or(source.start);
            let mut wanted_play = None;
            let mut share_heard = 0.0;
            if appearance.is_on()
                && let Some(pose) = simulation.entity_pose(sound.entity)
            {
                // Starting a looping sound that is already on changes nothing.
                wanted_play = Some(if sound.starts_again { appearance.plays } else { 0 });
                share_heard = sound.share_heard(pose.apply(sound.origin).distance(ears));
            }
            let volume = Volume::Linear(chosen_volume * share_heard * f32::from(appearance.volume) / 100.0);
            if source.current_play != wanted_play {
                source.restart(wanted_play, volume, &mut self.files, &mut self.commands);
            } else if let Some(player) = source.player
                && let Ok((mut settings, sink)) = self.players.get_mut(player)
                && settings.volume != volume
            {
                settings.volume = volume;
                if let Some(mut sink) = sink {
                    sink.set_volume(volume);
                }
            }
        }
    }
}

impl Source {
    /// Stops what is being heard, and begins `play` if there is one.
    fn restart(&mut self, play: Option<u8>, volume: Volume, files: &mut Assets<SoundFile>, commands: &mut Commands) {
        if let Some(old) = self.player.take() {
            commands.entity(old).despawn();
        }
        self.current_play = play;
        if play.is_some() {
            let mode = if self.file.loops { PlaybackMode::Loop } else { PlaybackMode::Once };
            let settings = PlaybackSettings { mode, volume, speed: self.sound.speed, ..default() };
            self.player = Some(commands.spawn((AudioPlayer(files.add(self.file.clone())), settings)).id());
        }
    }
}
