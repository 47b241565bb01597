//! The uncompressed pixel formats of a VTF, each turned into red, green, blue and alpha bytes.

type Decoder = fn(&[u8]) -> [u8; 4];

/// A format's bytes per pixel and its decoder, by its number in the file.
pub(super) fn plain_format(number: i32) -> Option<(usize, Decoder)> {
    Some(match number {
        0 | 23 | 26 => (4, |p| [p[0], p[1], p[2], p[3]]),
        1 => (4, |p| [p[3], p[2], p[1], p[0]]),
        2 => (3, |p| [p[0], p[1], p[2], 255]),
        3 => (3, |p| [p[2], p[1], p[0], 255]),
        4 => (2, |p| [field(p, 0, 5), field(p, 5, 6), field(p, 11, 5), 255]),
        5 => (1, |p| [p[0], p[0], p[0], 255]),
        6 => (2, |p| [p[0], p[0], p[0], p[1]]),
        8 => (1, |p| [0, 0, 0, p[0]]),
        9 => (3, |p| blue_screen([p[0], p[1], p[2]])),
        10 => (3, |p| blue_screen([p[2], p[1], p[0]])),
        11 => (4, |p| [p[1], p[2], p[3], p[0]]),
        12 => (4, |p| [p[2], p[1], p[0], p[3]]),
        16 => (4, |p| [p[2], p[1], p[0], 255]),
        17 => (2, |p| [field(p, 11, 5), field(p, 5, 6), field(p, 0, 5), 255]),
        18 => (2, |p| [field(p, 10, 5), field(p, 5, 5), field(p, 0, 5), 255]),
        19 => (2, |p| [field(p, 8, 4), field(p, 4, 4), field(p, 0, 4), field(p, 12, 4)]),
        21 => (2, |p| [field(p, 10, 5), field(p, 5, 5), field(p, 0, 5), field(p, 15, 1)]),
        22 => (2, |p| [p[0], p[1], 0, 255]),
        24 => (8, |p| [from_half(p), from_half(&p[2..]), from_half(&p[4..]), 255]),
        25 => (8, |p| [p[1], p[3], p[5], p[7]]),
        _ => return None,
    })
}

/// Some bits of a 16-bit pixel, stretched to a byte.
fn field(pixel: &[u8], shift: u32, bits: u32) -> u8 {
    let full = (1 << bits) - 1;
    ((u32::from(u16::from_le_bytes([pixel[0], pixel[1]])) >> shift & full) * 255 / full) as u8
}

fn blue_screen([red, green, blue]: [u8; 3]) -> [u8; 4] {
    if [red, green, blue] == [0, 0, 255] { [0; 4] } else { [red, green, blue, 255] }
}

/// Linear light as a half-precision float, clipped to an sRGB byte.
fn from_half(bytes: &[u8]) -> u8 {
    let bits = u32::from(u16::from_le_bytes([bytes[0], bytes[1]]) & 0x7fff);
    // Shifted into a single float's fields, its exponent is too small by 127 - 15.
    let linear = f32::from_bits(bits << 13) * 2f32.powi(112);
    (linear.powf(1.0 / 2.2) * 255.0) as u8
}
