//! Reads little-endian values from a file that may be damaged. Nothing here can reach past its end.

use crate::collision::Vec3;
use crate::files::{Error, Result};

#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

fn overrun() -> Error {
    Error::new("it is cut off or damaged: an offset points past its end")
}

impl<'a> Bytes<'a> {
    pub fn slice(self, offset: usize, length: usize) -> Result<Self> {
        self.from(offset)?.0.get(..length).map(Self).ok_or_else(overrun)
    }

    pub fn from(self, offset: usize) -> Result<Self> {
        self.0.get(offset..).map(Self).ok_or_else(overrun)
    }

    pub fn array<const N: usize>(self, offset: usize) -> Result<[u8; N]> {
        self.from(offset)?.0.first_chunk().copied().ok_or_else(overrun)
    }

    pub fn u8(self, offset: usize) -> Result<u8> {
        self.array(offset).map(u8::from_le_bytes)
    }

    pub fn u16(self, offset: usize) -> Result<usize> {
        self.array(offset).map(u16::from_le_bytes).map(usize::from)
    }

    /// An offset, count or index. A negative one comes out too large for any file.
    pub fn u32(self, offset: usize) -> Result<usize> {
        self.array(offset).map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    pub fn i32(self, offset: usize) -> Result<i32> {
        self.array(offset).map(i32::from_le_bytes)
    }

    pub fn f32(self, offset: usize) -> Result<f32> {
        let number = self.array(offset).map(f32::from_le_bytes)?;
        if number.is_finite() { Ok(number) } else { Err(Error::new(format!("it is damaged: a number is {number}"))) }
    }

    pub fn vec3(self, offset: usize) -> Result<Vec3> {
        Ok(Vec3::new(self.f32(offset)?, self.f32(offset + 4)?, self.f32(offset + 8)?))
    }

    /// A name that ends at a NUL, or after the longest path that Windows allows.
    pub fn name(self, offset: usize) -> Result<&'a [u8]> {
        const LONGEST: usize = 260;
        let rest = self.from(offset)?.0;
        Ok(&rest[..rest.iter().take(LONGEST).take_while(|&&byte| byte != 0).count()])
    }

    /// `count` records of `size` bytes each.
    pub fn records(self, offset: usize, count: usize, size: usize) -> Result<impl ExactSizeIterator<Item = Self>> {
        let all = if count == 0 { Self(&[]) } else { self.slice(offset, count.saturating_mul(size))? };
        Ok(all.0.chunks_exact(size).map(Self))
    }
}
