//! A `.bsp.bz2`, as servers send maps.

use super::lumps::{HEADER_SIZE, Header};
use crate::files::{Error, Job, Result, limits};
use crate::map::sniff::{Sniffed, sniff};
use bzip2::bufread::MultiBzDecoder;
use std::io::{BufRead, Read};

/// Bytes that some tools leave after the last lump.
const TAIL: usize = 1 << 20;
const STEP: u64 = 4 << 20;
/// Unpacking is most of the time that such a map takes to load.
const SHARE_OF_LOADING: f32 = 0.8;

/// The header says how large the map is, so a file that is too large or no map is refused before it is unpacked.
pub fn unpack(packed: impl BufRead, progress: &Job) -> Result<Vec<u8>> {
    let mut decoder = MultiBzDecoder::new(packed);
    let mut read = |count: u64, into: &mut Vec<u8>| {
        let read = (&mut decoder).take(count).read_to_end(into);
        read.map_err(|cause| Error::new(format!("the bzip2 archive is cut off or damaged: {cause}")))
    };
    let mut file = Vec::new();
    read(HEADER_SIZE as u64, &mut file)?;
    if !matches!(sniff(&file)?, Sniffed::Bsp) {
        return Err(Error::new("this bzip2 archive holds no compiled map").hint("unpack it first".to_owned()));
    }
    let size = Header::parse(&file)?.end();
    if size as u64 > limits::MAP_FILE_BYTES {
        return Err(Error::new(format!("the map unpacks past the limit of {} MiB", limits::MAP_FILE_BYTES >> 20)));
    }
    file.reserve_exact(size + TAIL + STEP as usize);
    while read(STEP, &mut file)? > 0 {
        if file.len() > size + TAIL {
            return Err(Error::new("the map is damaged: it unpacks far past the end that its header gives"));
        }
        progress.reach(SHARE_OF_LOADING * file.len() as f32 / size as f32)?;
    }
    Ok(file)
}
