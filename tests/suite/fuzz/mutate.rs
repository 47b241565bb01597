//! The ways in which a file gets damaged: in transit, on a disk, or by a hand in an editor.

use fastrand::Rng;
use std::ops::Range;

const WHOLE_NUMBERS: [i32; 12] = [0, 1, -1, 2, 4, 255, 0x7fff, 0xffff, 0x1_0000, -28, i32::MAX, i32::MIN];
const REAL_NUMBERS: [f32; 8] = [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e-30, 1e9, 131_000.0, -0.5];
const WORDS: &str = "0 -1 nan inf -inf 1e38 -1e38 1e308 1e-40 131000 4294967296 99999999999999999999 0.5 é 💥 \" { } ( ) [ ] \
                     , ; : // /* * ../ \\ $a \0 \u{1b}";

/// The sample with a change for each seed.
pub fn mutated(sample: &[u8], seeds: &[u64]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    let is_text = !sample.contains(&0) && std::str::from_utf8(sample).is_ok();
    for mut random in seeds.iter().map(|&seed| Rng::with_seed(seed)) {
        if bytes.is_empty() {
            break;
        }
        match random.u8(..8) {
            0 => reshape(&mut bytes, &mut random),
            _ if is_text => edit_text(&mut bytes, &mut random),
            _ => overwrite(&mut bytes, &mut random),
        }
    }
    bytes
}

fn reshape(bytes: &mut Vec<u8>, random: &mut Rng) {
    let start = random.usize(..bytes.len());
    let range = start..bytes.len().min(start + random.usize(1..64));
    match random.u8(..4) {
        0 => bytes.truncate(start),
        1 => drop(bytes.drain(range)),
        2 => drop(bytes.splice(start..start, bytes[range].repeat(random.usize(1..200)))),
        _ => bytes[start] = random.u8(..),
    }
}

fn overwrite(bytes: &mut [u8], random: &mut Rng) {
    // Headers and records are mostly zeros, so bytes that are in use get a second chance.
    let at = [random.usize(..bytes.len()), random.usize(..bytes.len())]
        .into_iter()
        .max_by_key(|&at| bytes[at] != 0)
        .unwrap();
    let value = match random.u8(..4) {
        0 => return bytes[at] ^= 1 << random.u8(..8),
        1 => random.choice(REAL_NUMBERS).unwrap().to_le_bytes(),
        _ => random.choice(WHOLE_NUMBERS).unwrap().to_le_bytes(),
    };
    let at = if random.bool() { at & !3 } else { at };
    bytes[at..].iter_mut().zip(value).for_each(|(byte, value)| *byte = value);
}

fn edit_text(bytes: &mut Vec<u8>, random: &mut Rng) {
    let at = random.usize(..bytes.len());
    let line = run_around(bytes, at, |byte| byte != b'\n');
    let (range, text) = match random.u8(..6) {
        0 => (line, Vec::new()),
        1 => (line.clone(), [&bytes[line], b"\n"].concat().repeat(random.usize(2..20))),
        2 => (run_around(bytes, at, |byte| byte.is_ascii_alphanumeric()), word(random)),
        _ => {
            let digit = (at..bytes.len()).find(|&at| bytes[at].is_ascii_digit()).unwrap_or(at);
            (run_around(bytes, digit, |byte| byte.is_ascii_digit() || byte == b'.' || byte == b'-'), word(random))
        }
    };
    bytes.splice(range, text);
}

fn word(random: &mut Rng) -> Vec<u8> {
    random.choice(WORDS.split(' ').collect::<Vec<_>>()).unwrap().into()
}

fn run_around(bytes: &[u8], at: usize, belongs: fn(u8) -> bool) -> Range<usize> {
    let before = bytes[..at].iter().rev().take_while(|&&byte| belongs(byte)).count();
    at - before..at + bytes[at..].iter().take_while(|&&byte| belongs(byte)).count()
}
