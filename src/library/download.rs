//! Getting one map's file from the first source that has it whole. A download that is cut off goes on from there.

use super::hosts::{Hosts, host_name};
use super::index::{Build, KnownMap};
use super::publishers::{MAP_ARCHIVE, below};
use super::unpack::{Failure, cancelled, unpack};
use crate::files::{Error, Job, Result, limits};
use crate::map::{self, ServerSetup};
use crate::store::DataFolder;
use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use url::Url;

/// The share of an installation that the download takes. Unpacking and checking take the rest.
const DOWNLOAD_SHARE: f32 = 0.85;
/// Packing can make a file larger, by at most a hundredth and this much.
const PACKING_OVERHEAD_BYTES: u64 = 1024;

type Tried<T> = std::result::Result<T, Failure>;

/// A map that lies unpacked and checked at `DataFolder::unpacking_map`.
pub(super) struct Fetched {
    /// The host's name.
    pub from: String,
    pub sha1: String,
}

/// Which of a listed map's builds will do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Accept {
    OnlyWanted,
    /// Any listed build, once the archive has said that it lacks the wanted one.
    AnyIfWantedIsGone,
}

/// The part of a map that has come so far. It is locked, so two copies of the game cannot both write it.
pub(super) struct Download<'a> {
    name: &'a str,
    /// Nothing for a map that only a server has.
    known: Option<&'a KnownMap>,
    /// The builds that will do, the best first. Empty for a map that only a server has.
    builds: Vec<&'a Build>,
    path: PathBuf,
    file: File,
    unpacked: PathBuf,
    job: &'a Job,
}

impl<'a> Download<'a> {
    pub fn begin(data: &DataFolder, name: &'a str, known: Option<&'a KnownMap>, job: &'a Job) -> Result<Self> {
        let path = data.partial_download(name);
        let open = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            File::options().read(true).write(true).create(true).truncate(false).open(&path)
        };
        let file = open().map_err(|cause| Error::io("write", &path, &cause))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(Error::new(format!("`{name}` is already being downloaded"))),
            Err(TryLockError::Error(cause)) => return Err(Error::io("lock", &path, &cause)),
        }
        let builds = known.into_iter().flat_map(KnownMap::wanted_builds).collect();
        Ok(Self { name, known, builds, path, file, unpacked: data.unpacking_map(name), job })
    }

    /// Takes a file of the player's own in place of a download, if it is the wanted build.
    pub fn copy_from(&self, own_file: &Path) -> Option<Fetched> {
        if self.builds.is_empty() {
            return None;
        }
        let sha1 = self.unpack_and_check(&File::open(own_file).ok()?).ok()?;
        Some(Fetched { from: MAP_ARCHIVE.name.into(), sha1 })
    }

    /// Asks the archive for the wanted build by its hash, then the archive by the map's name, then each server.
    pub fn fetch(&mut self, hosts: &Hosts, accept: Accept) -> Result<Fetched> {
        if let Some(sha1) = self.take_if_whole()? {
            return Ok(Fetched { from: MAP_ARCHIVE.name.into(), sha1 });
        }
        let by_hash = self.builds.first().map(|build| MAP_ARCHIVE.url(&format!("hashed/{}.bsp.bz2", build.sha1)));
        let by_name = self.known.map(|_| MAP_ARCHIVE.url(&format!("maps/{}.bsp.bz2", self.name)));
        let mut urls: Vec<Url> = by_hash.iter().chain(&by_name).cloned().collect();
        // As CS:S does, a server is asked for the packed file and then for the plain one.
        for server in &hosts.servers {
            urls.push(below(server, ["maps", &format!("{}.bsp.bz2", self.name)]));
            urls.push(below(server, ["maps", &format!("{}.bsp", self.name)]));
        }

        let listed_builds = self.known.map_or(&[][..], |known| &known.builds);
        let mut failures = Vec::new();
        for url in &urls {
            // The archive's name then leads to another build, which must not replace what has come of the wanted one.
            let leads_elsewhere = Some(url) == by_name.as_ref() && self.builds.len() < listed_builds.len();
            if leads_elsewhere && !failures.is_empty() {
                continue;
            }
            match self.try_source(hosts, url) {
                Ok(Some(sha1)) => return Ok(Fetched { from: host_name(url), sha1 }),
                Ok(None) if Some(url) == by_hash.as_ref() && accept == Accept::AnyIfWantedIsGone => {
                    self.builds = listed_builds.iter().collect();
                }
                Ok(None) => {}
                Err(Failure::Source(error)) => failures.push(error.in_file(hosts.network.route(url).as_str())),
                Err(Failure::Here(error)) => return Err(error),
            }
            if self.job.is_stopped() {
                return Err(cancelled());
            }
        }
        let tried: Vec<String> = urls.iter().map(|url| hosts.network.route(url).into()).collect();
        Err(self.explain(failures, &tried))
    }

    fn explain(&self, mut failures: Vec<Error>, tried: &[String]) -> Error {
        let error = match failures.len() {
            0 => Error::new(format!("`{}` was not found (404)", self.name)).hint(format!("tried {}", tried.join(", "))),
            1 => failures.remove(0),
            _ => {
                let causes: Vec<String> = failures.iter().map(Error::in_one_line).collect();
                Error::new(format!("no source gave `{}`:\n  {}", self.name, causes.join("\n  ")))
            }
        };
        if self.can_resume() {
            return error.hint("ask for the map again, and it goes on from where it stopped".to_owned());
        }
        error
    }

    /// An earlier try may have got all of the file, and failed only to unpack it.
    fn take_if_whole(&self) -> Result<Option<String>> {
        if !self.builds.iter().any(|build| build.download_bytes == self.held_bytes()) {
            return Ok(None);
        }
        match self.unpack_and_check(&self.file) {
            Ok(sha1) => Ok(Some(sha1)),
            Err(Failure::Source(_)) => Ok(None),
            Err(Failure::Here(error)) => Err(error),
        }
    }

    /// Gives the map's SHA-1, or nothing if the host has no such file.
    fn try_source(&self, hosts: &Hosts, url: &Url) -> Tried<Option<String>> {
        let held = if self.can_resume() { self.held_bytes() } else { 0 };
        let resumed = self.take_from(hosts, url, held);
        // A resume that brought more and was then cut off has not failed: the next one goes on from there.
        let has_failed = matches!(resumed, Err(Failure::Source(_))) && self.held_bytes() <= held;
        if held > 0 && has_failed && !self.job.is_stopped() {
            return self.take_from(hosts, url, 0);
        }
        resumed
    }

    fn take_from(&self, hosts: &Hosts, url: &Url, first_byte: u64) -> Tried<Option<String>> {
        let Some(answer) = hosts.network.open(url, first_byte, self.job).map_err(Failure::Source)? else {
            return Ok(None);
        };
        let unwritable = |cause: io::Error| Failure::Here(Error::io("write", &self.path, &cause));
        let mut file = &self.file;
        file.set_len(answer.first_byte).map_err(unwritable)?;
        file.seek(SeekFrom::End(0)).map_err(unwritable)?;
        let length = answer.length.or(self.known.and_then(KnownMap::download_bytes)).unwrap_or(u64::MAX);
        let mut received = 0;
        let report = |done| {
            received = done;
            self.job.report(DOWNLOAD_SHARE * done as f32 / length as f32);
        };
        // The listed size is that of the archive's own file, and another host may have packed the map less well.
        let limit = self.most_bytes() + self.most_bytes() / 100 + PACKING_OVERHEAD_BYTES;
        let saved = answer.save(&mut file, limit, report).map_err(Failure::Source);
        if received > limit {
            self.discard();
        }
        saved?;
        match self.unpack_and_check(&self.file) {
            Err(Failure::Source(fault)) => {
                self.discard();
                Err(Failure::Source(fault.within(&format!("the download of `{}` is not the map", self.name))))
            }
            checked => checked.map(Some),
        }
    }

    /// A listed map must have a listed hash. Of any other, all that can be asked is that it opens.
    fn unpack_and_check(&self, stored: &File) -> Tried<String> {
        let limit = self.most_bytes();
        let goes_on = |done| {
            self.job.report(DOWNLOAD_SHARE + (1.0 - DOWNLOAD_SHARE) * done as f32 / limit as f32);
            !self.job.is_stopped()
        };
        let sha1 = unpack(stored, &self.unpacked, limit, goes_on)?;
        let Some(best) = self.builds.first() else {
            let opened = map::load_with_setup(&self.unpacked, &ServerSetup::default());
            opened.map_err(|error| Failure::Source(error.within("it does not open")))?;
            return Ok(sha1);
        };
        if self.builds.iter().any(|build| build.sha1 == sha1) {
            return Ok(sha1);
        }
        let error = Error::new(format!("its SHA-1 is {sha1}, and the list gives {}", best.sha1));
        Err(Failure::Source(error.hint("`wishdir maps --update` fetches a newer list".to_owned())))
    }

    /// The most bytes that the unpacked map may have.
    fn most_bytes(&self) -> u64 {
        self.builds.iter().map(|build| build.bytes).max().unwrap_or(u64::MAX).min(limits::MAP_FILE_BYTES)
    }

    pub fn discard(&self) {
        _ = self.file.set_len(0);
    }

    /// Only a hash can show that two parts belong together.
    fn can_resume(&self) -> bool {
        self.known.is_some() && self.held_bytes() > 0
    }

    fn held_bytes(&self) -> u64 {
        self.file.metadata().map_or(0, |file| file.len())
    }
}

impl Drop for Download<'_> {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.unpacked);
        if !self.can_resume() {
            _ = fs::remove_file(&self.path);
        }
    }
}
