//! Plays the map's own sounds, as its logic starts and stops them.

use crate::client::platform::sound_file::SoundFile;
use crate::files::{Error, limits};
use crate::game::Simulation;
use crate::map::Appearance;
use crate::map::scenery::{Scenery, Sound};
use bevy::audio::{PlaybackMode, Volume};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::collections::HashMap;

#[derive(Resource, Default)]
pub struct MapSounds(Vec<Source>);

struct Source {
    sound: Sound,
    file: SoundFile,
    start: Appearance,
    /// The count of plays that has been acted on. Nothing while it is off.
    heard: Option<u8>,
    player: Option<Entity>,
}

impl MapSounds {
    /// A sound that is not found is already among the map's missing files.
    pub fn load(scenery: &Scenery, warnings: &mut Vec<String>) -> Self {
        let (mut files, mut total) = (HashMap::new(), 0);
        let mut read = |path: &str| {
            let file = scenery.files.read(path)?.and_then(|bytes| {
                total += bytes.len() as u64;
                let limit = limits::SOUND_BYTES;
                let too_much = || Error::new(format!("the map's sounds are past the limit of {} MiB", limit >> 20));
                if total > limit { Err(too_much()) } else { SoundFile::parse(bytes) }.map_err(|it| it.in_file(path))
            });
            file.map_err(|error| warnings.push(format!("a sound is not played: {}", error.in_one_line()))).ok()
        };
        let sources = scenery.sounds.iter().filter_map(|sound| {
            let file = files.entry(&sound.path).or_insert_with(|| read(&sound.path)).clone()?;
            let start = scenery.appearances[sound.entity as usize];
            Some(Source { sound: sound.clone(), file, start, heard: None, player: None })
        });
        Self(sources.collect())
    }

    /// Stops the sounds of the map before.
    pub fn replace_in(self, world: &mut World) {
        for player in world.remove_resource::<Self>().into_iter().flat_map(|old| old.0).filter_map(|it| it.player) {
            world.despawn(player);
        }
        world.insert_resource(self);
    }
}

#[derive(SystemParam)]
pub struct Speakers<'w, 's> {
    commands: Commands<'w, 's>,
    sounds: ResMut<'w, MapSounds>,
    files: ResMut<'w, Assets<SoundFile>>,
    players: Query<'w, 's, (&'static mut PlaybackSettings, Option<&'static mut AudioSink>)>,
}

impl Speakers<'_, '_> {
    /// `volume` is the player's setting, from 0 to 1.
    pub fn follow(&mut self, simulation: &Simulation, ears: Vec3, volume: f32) {
        for Source { sound, file, start, heard, player } in &mut self.sounds.0 {
            let appearance = simulation.entity_appearance(sound.entity).unwrap_or(*start);
            let pose = simulation.entity_pose(sound.entity).filter(|_| appearance.is_on());
            // Starting a looping sound that is already on changes nothing.
            let plays = pose.map(|_| if sound.starts_again { appearance.plays } else { 0 });
            let share = pose.map_or(0.0, |pose| sound.share_heard(pose.apply(sound.origin).distance(ears)));
            let volume = Volume::Linear(volume * share * f32::from(appearance.volume) / 100.0);
            if std::mem::replace(heard, plays) != plays {
                player.take().into_iter().for_each(|old| self.commands.entity(old).despawn());
                *player = plays.map(|_| {
                    let mode = if file.loops { PlaybackMode::Loop } else { PlaybackMode::Once };
                    let audio = AudioPlayer(self.files.add(file.clone()));
                    self.commands
                        .spawn((audio, PlaybackSettings { mode, volume, speed: sound.speed, ..default() }))
                        .id()
                });
            } else if let Some((mut settings, sink)) = player.and_then(|player| self.players.get_mut(player).ok())
                && settings.volume != volume
            {
                settings.volume = volume;
                sink.into_iter().for_each(|mut sink| sink.set_volume(volume));
            }
        }
    }
}
