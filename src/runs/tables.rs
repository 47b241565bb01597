//! A replay's inputs and positions as tables of bytes that compress well.
//!
//! Each word is stored as its difference from the row before, and each table byte column by byte column.

use super::Frame;
use crate::movement::{Buttons, Command, View};

pub(super) const BYTES_AN_INPUT: usize = 5 * 4;
pub(super) const BYTES_A_POSITION: usize = 4 * 4;

pub(super) fn pack_inputs(commands: &[Command]) -> Vec<u8> {
    pack(commands.iter().map(|command| {
        let numbers = [command.view.pitch, command.view.yaw, command.forward_move, command.side_move];
        let [pitch, yaw, forward, side] = numbers.map(f32::to_bits);
        [pitch, yaw, forward, side, u32::from(command.buttons.bits())]
    }))
}

pub(super) fn unpack_inputs(bytes: &[u8]) -> Vec<Command> {
    let command = |[pitch, yaw, forward, side, buttons]: [u32; 5]| Command {
        view: View { pitch: f32::from_bits(pitch), yaw: f32::from_bits(yaw) },
        forward_move: f32::from_bits(forward),
        side_move: f32::from_bits(side),
        buttons: Buttons::from_bits_retain(buttons as u16),
    };
    unpack(bytes).map(|words| command(words).sanitised()).collect()
}

pub(super) fn pack_positions(frames: &[Frame]) -> Vec<u8> {
    pack(frames.iter().map(|frame| frame.origin.extend(frame.eye_height).to_array().map(f32::to_bits)))
}

/// `commands` has one for each position, and gives the frames their views and keys.
pub(super) fn unpack_positions(bytes: &[u8], commands: &[Command]) -> Vec<Frame> {
    let frame = |(words, command): ([u32; 4], &Command)| {
        let [x, y, z, eye_height] = words.map(f32::from_bits);
        Frame { origin: [x, y, z].into(), eye_height, view: command.view, buttons: command.buttons }
    };
    unpack(bytes).zip(commands).map(frame).collect()
}

fn pack<const WORDS: usize>(rows: impl ExactSizeIterator<Item = [u32; WORDS]>) -> Vec<u8> {
    let row_count = rows.len();
    let mut bytes = vec![0; row_count * WORDS * 4];
    let mut before = [0; WORDS];
    for (row, words) in rows.enumerate() {
        for word in 0..WORDS {
            let difference = words[word].wrapping_sub(before[word]);
            for (byte, value) in difference.to_le_bytes().into_iter().enumerate() {
                bytes[(word * 4 + byte) * row_count + row] = value;
            }
        }
        before = words;
    }
    bytes
}

fn unpack<const WORDS: usize>(bytes: &[u8]) -> impl Iterator<Item = [u32; WORDS]> + '_ {
    let row_count = bytes.len() / (WORDS * 4);
    let mut words = [0_u32; WORDS];
    (0..row_count).map(move |row| {
        for (index, word) in words.iter_mut().enumerate() {
            let difference = std::array::from_fn(|byte| bytes[(index * 4 + byte) * row_count + row]);
            *word = word.wrapping_add(u32::from_le_bytes(difference));
        }
        words
    })
}
