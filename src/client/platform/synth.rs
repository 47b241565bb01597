//! Every sound, made from noise and sine waves as it plays.

use bevy::audio::{AddAudioSource, ChannelCount, Decodable, SampleRate, Source};
use bevy::prelude::*;
use std::f32::consts::TAU;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub const SAMPLE_RATE: u32 = 44_100;
const SAMPLE_SECONDS: f32 = 1.0 / SAMPLE_RATE as f32;
/// Samples between looks at what the game wants: 1.5 ms.
const BLOCK: u32 = 64;
/// The speed at which the wind is at its loudest and brightest.
const LOUDEST_WIND_SPEED: f32 = 3_000.0;
/// The share of the way to a new level that each sample moves: about 50 ms in all, which leaves no click.
const GLIDE: f32 = 0.0005;
const MOST_NOTES: usize = 32;
/// A note is dropped after this many of its decay times, when it can no longer be heard.
const DECAYS_UNTIL_SILENT: f32 = 8.0;
/// The pitch of A5, from which a tune's semitones are counted.
const TUNE_BASE_HERTZ: f32 = 880.0;
const SECONDS_BETWEEN_NOTES: f32 = 0.085;
/// The wind is silent below this share of its loudest speed, so that walking makes none.
const WINDLESS_PACE: f32 = 0.09;

pub(super) fn plugin(app: &mut App) {
    app.add_audio_source::<Soundtrack>().add_systems(Startup, start_playing);
}

fn start_playing(mut commands: Commands, track: Res<Soundtrack>, mut tracks: ResMut<Assets<Soundtrack>>) {
    commands.spawn(AudioPlayer(tracks.add(track.clone())));
}

/// A short sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    /// With its strength, from 0 to 1.
    Land(f32),
    Slam,
    Split {
        ahead: bool,
    },
    Finish {
        best: bool,
    },
}

/// What the game wants to hear.
#[derive(Default)]
pub struct Mix {
    pub volume: f32,
    /// The loudness of the wind and ramps.
    pub ambience: f32,
    pub speed: f32,
    pub on_ramp: bool,
    cues: Vec<Cue>,
}

/// An endless sound that follows its mix.
#[derive(Asset, Resource, TypePath, Clone, Default)]
pub struct Soundtrack(pub Arc<Mutex<Mix>>);

impl Soundtrack {
    pub fn cue(&self, cue: Cue) {
        // With no sound device nothing takes the cues away, so their number is limited.
        if let Ok(mut mix) = self.0.lock()
            && mix.cues.len() < MOST_NOTES
        {
            mix.cues.push(cue);
        }
    }
}

impl Decodable for Soundtrack {
    type Decoder = Synth;

    fn decoder(&self) -> Synth {
        Synth { mix: self.0.clone(), noise: 1, notes: Vec::with_capacity(MOST_NOTES), ..default() }
    }
}

/// A decaying sine wave with some noise. It waits while its age is negative.
struct Note {
    age: f32,
    hertz: f32,
    loudness: f32,
    /// Seconds in which it falls to 1/e.
    decay: f32,
    /// How much noise is mixed in.
    grit: f32,
}

#[derive(Clone, Copy, Default)]
struct Levels {
    volume: f32,
    wind: f32,
    ramp: f32,
    /// Speed as a share of that of the loudest wind.
    pace: f32,
}

/// A state-variable filter.
#[derive(Default)]
struct Filter {
    low: f32,
    band: f32,
}

impl Filter {
    fn feed(&mut self, sample: f32, hertz: f32, damping: f32) {
        let step = TAU * hertz * SAMPLE_SECONDS;
        self.low += step * self.band;
        self.band += step * (sample - self.low - damping * self.band);
    }
}

#[derive(Default)]
pub struct Synth {
    mix: Arc<Mutex<Mix>>,
    wanted: Levels,
    levels: Levels,
    notes: Vec<Note>,
    wind: Filter,
    ramp: Filter,
    rumble: Filter,
    noise: u32,
    samples: u32,
    gust_phase: f32,
}

impl Synth {
    /// Takes in what the game wants to hear. It never waits for the game's thread: a locked mix is read next time.
    fn read_mix(&mut self) {
        let shared = self.mix.clone();
        let Ok(mut mix) = shared.try_lock() else { return };
        let pace = (mix.speed / LOUDEST_WIND_SPEED).min(1.0);
        let ramp = if mix.on_ramp { 0.04 + 0.1 * pace } else { 0.0 };
        let wind = ((pace - WINDLESS_PACE) * 1.1).max(0.0).powf(0.8);
        self.wanted = Levels { volume: mix.volume, wind: wind * mix.ambience, ramp: ramp * mix.ambience, pace };
        for cue in mix.cues.drain(..) {
            self.play(cue);
        }
        self.notes.retain(|note| note.age < note.decay * DECAYS_UNTIL_SILENT);
    }

    fn play(&mut self, cue: Cue) {
        match cue {
            Cue::Land(strength) => {
                self.add(Note { age: 0.0, hertz: 85.0, loudness: 0.12 + 0.3 * strength, decay: 0.045, grit: 1.5 });
            }
            Cue::Slam => self.add(Note { age: 0.0, hertz: 55.0, loudness: 0.55, decay: 0.11, grit: 3.0 }),
            Cue::Split { ahead: true } => self.play_tune(&[0.0, 7.0]),
            Cue::Split { ahead: false } => self.play_tune(&[0.0, -2.0]),
            Cue::Finish { best: false } => self.play_tune(&[-9.0, -5.0, -2.0]),
            Cue::Finish { best: true } => self.play_tune(&[-9.0, -5.0, -2.0, 3.0, 7.0, 10.0]),
        }
    }

    /// Plays notes one after another. Each is given in semitones above A5.
    fn play_tune(&mut self, tune: &[f32]) {
        for (index, semitones) in tune.iter().enumerate() {
            let age = -SECONDS_BETWEEN_NOTES * index as f32;
            let hertz = TUNE_BASE_HERTZ * (semitones / 12.0).exp2();
            self.add(Note { age, hertz, loudness: 0.18, decay: 0.07 * tune.len() as f32, grit: 0.0 });
        }
    }

    fn add(&mut self, note: Note) {
        if self.notes.len() < MOST_NOTES {
            self.notes.push(note);
        }
    }

    /// From -1 to 1, by a linear congruential generator.
    fn white_noise(&mut self) -> f32 {
        self.noise = self.noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.noise.cast_signed() as f32 / i32::MAX as f32
    }

    /// The next sample of the wind, which is low noise in gusts, and of a ramp, which is a hiss.
    fn ambience_sample(&mut self, noise: f32) -> f32 {
        let Levels { wind, ramp, pace, .. } = self.levels;
        self.gust_phase = (self.gust_phase + 0.9 * SAMPLE_SECONDS) % TAU;
        let gust = 1.0 + 0.1 * self.gust_phase.sin() + 0.06 * (self.gust_phase * 3.0).sin();
        self.wind.feed(noise, (180.0 + 900.0 * pace) * gust, 1.1);
        self.ramp.feed(noise, 1_400.0 + 1_800.0 * pace, 0.8);
        self.wind.low * wind * gust + self.ramp.band * ramp
    }

    /// The next sample of all the notes that are sounding.
    fn notes_sample(&mut self, noise: f32) -> f32 {
        const ATTACK_SECONDS: f32 = 0.003;
        self.rumble.feed(noise, 700.0, 1.4);
        let sound = |note: &mut Note| {
            note.age += SAMPLE_SECONDS;
            let envelope = (note.age / ATTACK_SECONDS).clamp(0.0, 1.0) * (-note.age.max(0.0) / note.decay).exp();
            ((TAU * note.hertz * note.age).sin() + self.rumble.low * note.grit) * envelope * note.loudness
        };
        self.notes.iter_mut().map(sound).sum()
    }
}

impl Iterator for Synth {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.samples.is_multiple_of(BLOCK) {
            self.read_mix();
        }
        self.samples = self.samples.wrapping_add(1);
        let wanted = self.wanted;
        let levels = &mut self.levels;
        levels.volume += (wanted.volume - levels.volume) * GLIDE;
        levels.wind += (wanted.wind - levels.wind) * GLIDE;
        levels.ramp += (wanted.ramp - levels.ramp) * GLIDE;
        levels.pace += (wanted.pace - levels.pace) * GLIDE;
        let noise = self.white_noise();
        let sample = self.ambience_sample(noise) + self.notes_sample(noise);
        // `tanh` limits a loud moment without the crackle of clipping.
        Some(sample.tanh() * self.levels.volume)
    }
}

impl Source for Synth {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        ChannelCount::MIN
    }

    fn sample_rate(&self) -> SampleRate {
        const { SampleRate::new(SAMPLE_RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
