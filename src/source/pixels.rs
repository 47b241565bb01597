//! The uncompressed pixel formats of a VTF, each turned into red, green, blue and alpha bytes.

/// The number in the file of each of Valve's formats.
pub(super) mod format {
    pub const RGBA8888: i32 = 0;
    pub const ABGR8888: i32 = 1;
    pub const RGB888: i32 = 2;
    pub const BGR888: i32 = 3;
    pub const RGB565: i32 = 4;
    pub const I8: i32 = 5;
    pub const IA88: i32 = 6;
    pub const A8: i32 = 8;
    pub const RGB888_BLUE_SCREEN: i32 = 9;
    pub const BGR888_BLUE_SCREEN: i32 = 10;
    pub const ARGB8888: i32 = 11;
    pub const BGRA8888: i32 = 12;
    pub const DXT1: i32 = 13;
    pub const DXT3: i32 = 14;
    pub const DXT5: i32 = 15;
    pub const BGRX8888: i32 = 16;
    pub const BGR565: i32 = 17;
    pub const BGRX5551: i32 = 18;
    pub const BGRA4444: i32 = 19;
    pub const DXT1_WITH_ALPHA: i32 = 20;
    pub const BGRA5551: i32 = 21;
    pub const UV88: i32 = 22;
    pub const UVWQ8888: i32 = 23;
    pub const RGBA16161616F: i32 = 24;
    pub const RGBA16161616: i32 = 25;
    pub const UVLX8888: i32 = 26;
}

type Decoder = fn(&[u8]) -> [u8; 4];

/// A format's bytes per pixel and its decoder, by its number in the file.
pub(super) fn plain_format(number: i32) -> Option<(usize, Decoder)> {
    Some(match number {
        format::RGBA8888 | format::UVWQ8888 | format::UVLX8888 => (4, |p| [p[0], p[1], p[2], p[3]]),
        format::ABGR8888 => (4, |p| [p[3], p[2], p[1], p[0]]),
        format::RGB888 => (3, |p| [p[0], p[1], p[2], 255]),
        format::BGR888 => (3, |p| [p[2], p[1], p[0], 255]),
        format::RGB565 => (2, |p| [field(p, 0, 5), field(p, 5, 6), field(p, 11, 5), 255]),
        format::I8 => (1, |p| [p[0], p[0], p[0], 255]),
        format::IA88 => (2, |p| [p[0], p[0], p[0], p[1]]),
        format::A8 => (1, |p| [0, 0, 0, p[0]]),
        format::RGB888_BLUE_SCREEN => (3, |p| blue_screen([p[0], p[1], p[2]])),
        format::BGR888_BLUE_SCREEN => (3, |p| blue_screen([p[2], p[1], p[0]])),
        format::ARGB8888 => (4, |p| [p[1], p[2], p[3], p[0]]),
        format::BGRA8888 => (4, |p| [p[2], p[1], p[0], p[3]]),
        format::BGRX8888 => (4, |p| [p[2], p[1], p[0], 255]),
        format::BGR565 => (2, |p| [field(p, 11, 5), field(p, 5, 6), field(p, 0, 5), 255]),
        format::BGRX5551 => (2, |p| [field(p, 10, 5), field(p, 5, 5), field(p, 0, 5), 255]),
        format::BGRA4444 => (2, |p| [field(p, 8, 4), field(p, 4, 4), field(p, 0, 4), field(p, 12, 4)]),
        format::BGRA5551 => (2, |p| [field(p, 10, 5), field(p, 5, 5), field(p, 0, 5), field(p, 15, 1)]),
        format::UV88 => (2, |p| [p[0], p[1], 0, 255]),
        format::RGBA16161616F => (8, |p| [from_half(p), from_half(&p[2..]), from_half(&p[4..]), 255]),
        format::RGBA16161616 => (8, |p| [p[1], p[3], p[5], p[7]]),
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
    let linear = half::f16::from_le_bytes([bytes[0], bytes[1]]).to_f32();
    (linear.powf(1.0 / 2.2) * 255.0) as u8
}
