//! Recording a run, and the replay file: a version line, a JSON header line, then bzip2 of the inputs and positions.

use super::{Course, Frame, Ghost, Header, Outcome};
use crate::files::{Error, Result, limits, read_bytes, write_atomic};
use crate::game::{Event, Finished, Level, Simulation, Split, Start};
use crate::movement::{Buttons, Command, View};
use crate::settings::Rules;
use sha2::{Digest, Sha256};
use std::io::{Read, Write};
use std::path::Path;

pub(super) const MAGIC: &str = "wishdir replay ";
/// Version 1 has the same layout, with fewer fields in its header.
const VERSION: u32 = 2;
pub(super) const LARGEST_FILE: u64 = 256 << 20;
/// How much of what came before the clock started a ghost shows.
const LEAD_IN_SECONDS: f64 = 2.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    pub header: Header,
    /// Every command since the simulation started.
    pub commands: Vec<Command>,
    /// Where the player was after each of the last commands.
    pub frames: Vec<Frame>,
}

/// Follows a simulation from its start, and makes a replay of any run that finishes.
#[derive(Clone)]
pub struct Recorder {
    header: Header,
    commands: Vec<Command>,
    frames: Vec<Frame>,
    stages: Vec<Split>,
    checkpoints: Vec<Split>,
    finished: Finished,
    tick_interval: f64,
}

impl Recorder {
    pub fn new(level: &Level, rules: Rules, start: Start) -> Self {
        /// Ten minutes, so that an ordinary run never waits for its lists to grow.
        const ROOM: usize = 40_000;
        Self {
            header: Header::new(level, rules, start),
            commands: Vec::with_capacity(ROOM),
            frames: Vec::with_capacity(ROOM),
            stages: Vec::new(),
            checkpoints: Vec::new(),
            finished: Finished::default(),
            tick_interval: f64::from(level.rules_at_start(rules).movement.tick_interval),
        }
    }

    pub fn is_full(&self) -> bool {
        self.commands.len() >= limits::REPLAY_TICKS
    }

    /// Notes the tick that `simulation` has just run with `command`.
    pub fn record(&mut self, command: Command, simulation: &Simulation) {
        self.commands.push(command.sanitised());
        self.frames.push(Frame::of(simulation.player()));
        for event in simulation.events() {
            match event {
                Event::Start => {
                    self.stages.clear();
                    self.checkpoints.clear();
                }
                Event::Finish { complete: true, .. } => {
                    self.finished.run_start = simulation.timer().last_finished().run_start
                }
                Event::StageFinished(_) => {
                    self.finished =
                        Finished { run_start: self.finished.run_start, ..simulation.timer().last_finished() }
                }
                Event::Stage(split) => self.stages.push(*split),
                Event::Checkpoint(split) => self.checkpoints.push(*split),
                _ => {}
            }
        }
    }

    /// The outcome of the course that an event of the last tick ends, if it ends one that counts.
    pub fn outcome_of(&self, event: &Event) -> Option<Outcome> {
        let (split, stage, stages, checkpoints) = match *event {
            Event::Finish { split, complete: true } => (split, None, self.stages.clone(), self.checkpoints.clone()),
            Event::StageFinished(split) if self.finished.stage_is_a_record => {
                (split, Some(split.number), Vec::new(), Vec::new())
            }
            _ => return None,
        };
        Some(Outcome {
            course: Course { track: split.track, stage },
            seconds: split.seconds,
            speed: split.speed,
            stages,
            checkpoints,
        })
    }

    /// A replay of everything so far, which ends with `outcome` if there is one.
    pub fn replay(&self, outcome: Option<Outcome>) -> Replay {
        let clock_start = match outcome.as_ref().map(|outcome| outcome.course.stage) {
            Some(None) => self.finished.run_start,
            Some(Some(_)) => self.finished.stage_start,
            None => 0.0,
        };
        let first_frame =
            ((clock_start - LEAD_IN_SECONDS / self.tick_interval).max(0.0) as usize).min(self.frames.len());
        let frames = self.frames[first_frame..].to_vec();
        let header =
            Header { outcome, ticks: self.commands.len(), frames: frames.len(), clock_start, ..self.header.clone() };
        Replay { header, commands: self.commands.clone(), frames }
    }
}

impl Replay {
    pub fn load(path: &Path) -> Result<Self> {
        Self::from_bytes(&read_bytes(path, LARGEST_FILE)?).map_err(|error| error.in_file(path))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomic(path, &self.to_bytes())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let inputs = self.packed_inputs();
        let mut header = self.header.clone();
        if header.inputs_digest.is_empty() {
            header.inputs_digest = hex::encode(Sha256::digest(&inputs));
        }
        let positions = pack(
            self.frames
                .iter()
                .map(|frame| [frame.origin.x, frame.origin.y, frame.origin.z, frame.eye_height].map(f32::to_bits)),
        );
        let lines = format!("{MAGIC}{VERSION}\n{}\n", serde_json::to_string(&header).expect("a header is plain data"));
        let mut packer = bzip2::write::BzEncoder::new(lines.into_bytes(), bzip2::Compression::best());
        packer
            .write_all(&[inputs, positions].concat())
            .and_then(|()| packer.finish())
            .expect("memory takes every write")
    }

    /// Reads a replay's header, without unpacking the rest.
    pub fn header_of(bytes: &[u8]) -> Result<Header> {
        let mut parts = bytes.splitn(3, |&byte| byte == b'\n');
        let first_line = parts.next().map(String::from_utf8_lossy).unwrap_or_default();
        match first_line.strip_prefix(MAGIC).map(|version| version.trim().parse::<u32>()) {
            Some(Ok(1..=VERSION)) => {}
            Some(Ok(version)) => {
                return Err(Error::new(format!(
                    "the replay has format version {version}, and this release reads up to version {VERSION}"
                )));
            }
            _ if let Some(format) = super::foreign::format_of(bytes) => {
                let uses = "it can be watched, raced and compared, but holds too little to simulate";
                return Err(Error::new(format!("this is a {} replay: {uses}", format.name)));
            }
            _ => return Err(Error::new("this is not a Wishdir replay")),
        }
        let header: Header = serde_json::from_slice(parts.next().unwrap_or_default())
            .map_err(|cause| damaged(&format!("in its header, {cause}")))?;
        header.check()?;
        Ok(header)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let header = Self::header_of(bytes)?;
        let (input_bytes, position_bytes) = (header.ticks * 5 * 4, header.frames * 4 * 4);
        let mut body = Vec::new();
        let unpacker = bzip2::read::BzDecoder::new(bytes.splitn(3, |&byte| byte == b'\n').nth(2).unwrap_or_default());
        let unpacked = unpacker.take((input_bytes + position_bytes + 1) as u64).read_to_end(&mut body);
        unpacked.map_err(|cause| damaged(&format!("its inputs cannot be unpacked ({cause})")))?;
        if body.len() != input_bytes + position_bytes {
            return Err(damaged(&"its inputs are not as long as its header says"));
        }
        let commands: Vec<Command> = unpack(&body[..input_bytes]).map(command_from_words).collect();
        let frames: Vec<Frame> = (unpack::<4>(&body[input_bytes..]).zip(&commands[header.ticks - header.frames..]))
            .map(|(words, command)| {
                let [x, y, z, eye_height] = words.map(f32::from_bits);
                Frame { origin: [x, y, z].into(), eye_height, view: command.view, buttons: command.buttons }
            })
            .collect();
        if !frames.iter().all(|frame| frame.origin.is_finite() && frame.eye_height.is_finite()) {
            return Err(damaged(&"one of its positions is not a number"));
        }
        Ok(Self { header, commands, frames })
    }

    pub fn ghost(&self) -> Ghost {
        let header = &self.header;
        let tick_interval = f64::from(header.rules().unwrap_or_default().movement.tick_interval);
        // Frame 0 is the state after tick `ticks - frames + 1`.
        let clock_start = (header.clock_start - (header.ticks - header.frames + 1) as f64).max(0.0);
        Ghost {
            map: header.map.clone(),
            map_source: header.map_to_load().into(),
            course: header.course(),
            seconds: header.outcome.as_ref().map(|outcome| outcome.seconds),
            tick_interval,
            clock_start,
            frames: self.frames.clone(),
        }
    }

    /// Whether the inputs are those that it was saved with. One that has not been saved yet has nothing to differ from.
    pub(super) fn inputs_are_intact(&self) -> bool {
        self.header.inputs_digest.is_empty()
            || self.header.inputs_digest == hex::encode(Sha256::digest(self.packed_inputs()))
    }

    fn packed_inputs(&self) -> Vec<u8> {
        pack(self.commands.iter().map(|command| {
            let [pitch, yaw, forward, side] =
                [command.view.pitch, command.view.yaw, command.forward_move, command.side_move].map(f32::to_bits);
            [pitch, yaw, forward, side, u32::from(command.buttons.0)]
        }))
    }
}

fn damaged(cause: &dyn std::fmt::Display) -> Error {
    Error::new(format!("the replay is damaged: {cause}"))
}

fn command_from_words([pitch, yaw, forward, side, buttons]: [u32; 5]) -> Command {
    let view = View { pitch: f32::from_bits(pitch), yaw: f32::from_bits(yaw) };
    Command {
        view,
        forward_move: f32::from_bits(forward),
        side_move: f32::from_bits(side),
        buttons: Buttons(buttons as u16),
    }
    .sanitised()
}

/// Stores each word as its difference from the row before, and then byte by byte down the rows, which packs far smaller.
fn pack<const WORDS: usize>(rows: impl ExactSizeIterator<Item = [u32; WORDS]>) -> Vec<u8> {
    let (count, mut before) = (rows.len(), [0; WORDS]);
    let differences = rows.map(|words| {
        let before = std::mem::replace(&mut before, words);
        std::array::from_fn(|word| words[word].wrapping_sub(before[word]))
    });
    let differences: Vec<[u32; WORDS]> = differences.collect();
    let mut bytes = Vec::with_capacity(count * WORDS * 4);
    for column in 0..WORDS * 4 {
        bytes.extend(differences.iter().map(|row| (row[column / 4] >> (column % 4 * 8)) as u8));
    }
    bytes
}

fn unpack<const WORDS: usize>(bytes: &[u8]) -> impl Iterator<Item = [u32; WORDS]> + '_ {
    let count = bytes.len() / (WORDS * 4);
    (0..count).scan([0_u32; WORDS], move |words, row| {
        for (index, word) in words.iter_mut().enumerate() {
            *word = word
                .wrapping_add(u32::from_le_bytes(std::array::from_fn(|byte| bytes[(index * 4 + byte) * count + row])));
        }
        Some(*words)
    })
}
