//! Downloading one map's file, so that a download that is cut off can go on from where it stopped.

use super::hosts::{Hosts, MAP_ARCHIVE, host_name};
use super::index::KnownMap;
use super::network::below;
use super::update::{is_web_page, web_page};
use crate::files::{Error, Job, Result, limits};
use crate::store::DataFolder;
use bzip2::bufread::MultiBzDecoder;
use sha1::{Digest, Sha1};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// The share of an installation that the download takes. Unpacking and checking take the rest.
const DOWNLOAD_SHARE: f32 = 0.85;
const CHUNK_BYTES: usize = 1 << 20;

/// The part of a map that has come so far. It is locked, so two copies of the game cannot both write it.
pub(super) struct Download<'a> {
    name: &'a str,
    /// Nothing for a map that only a server has.
    known: Option<&'a KnownMap>,
    path: PathBuf,
    file: File,
}

impl<'a> Download<'a> {
    pub fn begin(data: &DataFolder, name: &'a str, known: Option<&'a KnownMap>) -> Result<Self> {
        let path = data.partial_download(name);
        let open = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            File::options().read(true).write(true).create(true).truncate(false).open(&path)
        };
        let file = open().map_err(|cause| Error::io("write", &path, &cause))?;
        match file.try_lock() {
            Ok(()) => Ok(Self { name, known, path, file }),
            Err(TryLockError::WouldBlock) => Err(Error::new(format!("`{name}` is already being downloaded"))),
            Err(TryLockError::Error(cause)) => Err(Error::io("lock", &path, &cause)),
        }
    }

    /// Takes the file from the first host that has it, and gives that host's name.
    pub fn fetch(&mut self, hosts: &Hosts, job: &Job) -> Result<String> {
        let held = self.file.seek(SeekFrom::End(0)).map_err(|cause| self.unwritable(&cause))?;
        if self.known.is_some_and(|known| known.builds.iter().any(|build| build.download_bytes == held)) {
            return Ok(MAP_ARCHIVE.name.into());
        }
        // Only a hash can show that two parts belong together.
        let held = if self.known.is_some() { held } else { 0 };
        let (packed, plain) = (format!("{}.bsp.bz2", self.name), format!("{}.bsp", self.name));
        let archive = self.known.map(|_| (MAP_ARCHIVE.base(), &packed));
        // As CS:S does, a server is asked for the packed file and then for the plain one.
        let servers = hosts.servers.iter().flat_map(|server| [(server.clone(), &packed), (server.clone(), &plain)]);
        let mut tried = Vec::new();
        for (base, file) in archive.into_iter().chain(servers) {
            let url = below(&base, ["maps", file]);
            let listed = self.known.filter(|_| base == MAP_ARCHIVE.base()).and_then(KnownMap::download_bytes);
            let Some(answer) = hosts.network.open(&url, held, job)? else {
                tried.push(hosts.network.route(&url));
                continue;
            };
            let rewound = self.file.set_len(answer.first_byte).and_then(|()| self.file.seek(SeekFrom::End(0)));
            rewound.map_err(|cause| self.unwritable(&cause))?;
            let length = answer.length.or(listed).unwrap_or(u64::MAX);
            let report = |done| job.report(DOWNLOAD_SHARE * done as f32 / length as f32);
            answer.save(&mut self.file, listed.unwrap_or(limits::MAP_FILE_BYTES), report)?;
            return Ok(host_name(&base));
        }
        let error = Error::new(format!("`{}` was not found (404)", self.name));
        Err(error.hint(format!("tried {}", tried.iter().map(url::Url::as_str).collect::<Vec<_>>().join(", "))))
    }

    /// Writes the plain map to `out`, and checks it against the list. What fails the check is not resumed later.
    pub fn unpack(&mut self, out: &mut File, job: &Job) -> Result<()> {
        let builds = self.known.map_or(&[][..], |known| &known.builds);
        let limit = builds.iter().map(|build| build.bytes).max().unwrap_or(u64::MAX).min(limits::MAP_FILE_BYTES);
        let fault = match self.copy_unpacked(out, limit, job)? {
            Ok(sha1) if builds.is_empty() || builds.iter().any(|build| build.sha1 == sha1) => return Ok(()),
            Ok(sha1) => Error::new(format!("its SHA-1 is {sha1}, and the list gives {}", builds[0].sha1))
                .hint("`wishdir maps --update` fetches a newer list".to_owned()),
            Err(fault) => fault,
        };
        self.discard();
        Err(fault.within(&format!("the download of `{}` is not the map", self.name)))
    }

    /// The outer error is this machine's, and the inner one the download's.
    fn copy_unpacked(&self, out: &mut File, limit: u64, job: &Job) -> Result<Result<String>> {
        let mut stored = BufReader::new(&self.file);
        let start = stored.rewind().and_then(|()| stored.fill_buf());
        let start = start.map_err(|cause| Error::io("read", &self.path, &cause))?;
        if is_web_page(&String::from_utf8_lossy(start)) {
            return Ok(Err(web_page()));
        }
        let mut map: Box<dyn Read> =
            if start.starts_with(b"BZh") { Box::new(MultiBzDecoder::new(stored)) } else { Box::new(stored) };
        let (mut hash, mut chunk, mut done) = (Sha1::new(), vec![0; CHUNK_BYTES], 0);
        while !job.is_stopped() {
            let count = match map.read(&mut chunk) {
                Ok(0) => return Ok(Ok(hex::encode(hash.finalize()))),
                Ok(count) => count,
                Err(cause) => return Ok(Err(Error::new(format!("it is cut off or damaged: {cause}")))),
            };
            done += count as u64;
            if done > limit {
                return Ok(Err(Error::new(format!("it unpacks to more than the {limit} bytes expected"))));
            }
            hash.update(&chunk[..count]);
            out.write_all(&chunk[..count]).map_err(|cause| Error::new(format!("cannot save the map: {cause}")))?;
            job.report(DOWNLOAD_SHARE + (1.0 - DOWNLOAD_SHARE) * done as f32 / limit as f32);
        }
        Err(Error::new("the download was cancelled"))
    }

    pub fn discard(&self) {
        _ = self.file.set_len(0);
    }

    /// Whether asking again would go on from where this stopped.
    pub fn can_resume(&self) -> bool {
        self.known.is_some() && !self.is_empty()
    }

    fn is_empty(&self) -> bool {
        self.file.metadata().is_ok_and(|file| file.len() == 0)
    }

    fn unwritable(&self, cause: &io::Error) -> Error {
        Error::io("write", &self.path, cause)
    }
}

impl Drop for Download<'_> {
    fn drop(&mut self) {
        if !self.can_resume() {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// The SHA-1 of a file that is already here.
pub(super) fn sha1_of(path: &Path) -> Result<String> {
    Ok(hex::encode(Sha1::digest(crate::files::read_bytes(path, limits::MAP_FILE_BYTES)?)))
}
