//! A WAV or MP3 that a map brings. The decoders panic on some damaged files, so every call into them is guarded.

use super::panics::catch_quietly;
use crate::files::{Error, Result};
use crate::source::Bytes;
use bevy::audio::{AddAudioSource, ChannelCount, Decodable, SampleRate, Source};
use bevy::prelude::*;
use std::io::Cursor;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

/// Past these, a damaged header would keep the thread that mixes all sound busy with converting one.
const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=384_000;
const MOST_CHANNELS: u16 = 8;

pub(super) fn plugin(app: &mut App) {
    app.add_audio_source::<SoundFile>();
}

#[derive(Asset, TypePath, Clone)]
pub struct SoundFile {
    bytes: Arc<[u8]>,
    pub loops: bool,
    channels: ChannelCount,
    sample_rate: SampleRate,
}

type Decoder = rodio::Decoder<Cursor<Arc<[u8]>>>;

fn open(bytes: &Arc<[u8]>) -> Result<Decoder> {
    let builder = rodio::Decoder::builder().with_byte_len(bytes.len() as u64).with_data(Cursor::new(bytes.clone()));
    builder.build().map_err(|cause| Error::new(format!("it is not a PCM WAV or an MP3: {cause}")))
}

impl SoundFile {
    /// Refuses what is neither a WAV nor an MP3 that can be played.
    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        catch_quietly(|| Self::parse_unguarded(bytes.into())).map_err(|_| Error::new("it is cut off or damaged"))?
    }

    fn parse_unguarded(bytes: Arc<[u8]>) -> Result<Self> {
        let mut decoder = open(&bytes)?;
        decoder.next().ok_or_else(|| Error::new("it holds no sound"))?;
        let channels = decoder.channels();
        let sample_rate = decoder.sample_rate();
        if channels.get() > MOST_CHANNELS || !SAMPLE_RATES.contains(&sample_rate.get()) {
            return Err(Error::new(format!("it is damaged: it claims {channels} channels at {sample_rate} Hz")));
        }
        Ok(Self { loops: has_loop_point(Bytes(&bytes)), bytes, channels, sample_rate })
    }
}

/// A WAV loops if one of its chunks marks a point to loop from.
fn has_loop_point(file: Bytes) -> bool {
    const FIRST_CHUNK_OFFSET: usize = 12;
    if !file.0.starts_with(b"RIFF") {
        return false;
    }
    let first_chunk = file.from(FIRST_CHUNK_OFFSET).ok();
    let mut chunks = std::iter::successors(first_chunk, |&chunk| next_chunk(chunk));
    chunks.any(|chunk| chunk.0.starts_with(b"cue ") || chunk.0.starts_with(b"smpl"))
}

/// A chunk is a name, a length, and its data, which is padded to an even length.
fn next_chunk(chunk: Bytes<'_>) -> Option<Bytes<'_>> {
    const LENGTH_OFFSET: usize = 4;
    const DATA_OFFSET: usize = 8;
    let length = chunk.u32(LENGTH_OFFSET).ok()?;
    chunk.from(DATA_OFFSET + length.next_multiple_of(2)).ok()
}

impl Decodable for SoundFile {
    type Decoder = Samples;

    fn decoder(&self) -> Samples {
        // `parse` has opened these very bytes.
        Samples { decoder: open(&self.bytes).ok(), channels: self.channels, sample_rate: self.sample_rate }
    }
}

/// A file's samples up to its end, or up to damage that would otherwise end the thread that mixes all sound.
pub struct Samples {
    decoder: Option<Decoder>,
    channels: ChannelCount,
    sample_rate: SampleRate,
}

impl Iterator for Samples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let decoder = self.decoder.as_mut()?;
        let sample = catch_quietly(|| decoder.next()).ok().flatten();
        if sample.is_none() {
            self.decoder = None;
        }
        // One sample that is no number would spoil the whole mix.
        sample.map(|sample| if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 })
    }
}

impl Source for Samples {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        self.channels
    }

    fn sample_rate(&self) -> SampleRate {
        self.sample_rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
