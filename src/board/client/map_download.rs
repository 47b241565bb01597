//! Getting a map from a server. Its name comes from the server too, so nothing of it is trusted.

use super::Remote;
use crate::board::protocol::{API, MAP_FILE_HEADERS, escaped, printable};
use crate::files::{Error, Job, Result, limits, read_bytes};
use crate::library::Network;
use crate::map::{ENDINGS, available_maps, is_map_name};
use crate::store::DataFolder;
use crate::workbench::generate::CourseName;
use sha2::{Digest, Sha256};
use std::path::PathBuf;
use std::time::Duration;

/// Long enough for the server to hash the largest map before it answers.
const STALL_TIMEOUT: Duration = Duration::from_secs(60);

impl Remote {
    /// What to open to play one of the server's maps. It is downloaded only if the player has no map of that name.
    pub fn obtain_map(&self, name: &str, data: &DataFolder, job: &Job) -> Result<PathBuf> {
        if let Some(course) = CourseName::parse(name).filter(|course| course.is_of_this_generator()) {
            course.store_in(&data.maps())?;
        }
        let own_maps = available_maps(Some(&data.maps()));
        if let Some(own) = own_maps.into_iter().find(|own| own.name.eq_ignore_ascii_case(name)) {
            return Ok(own.path.unwrap_or_else(|| own.name.into()));
        }
        if !is_map_name(&name.to_ascii_lowercase()) {
            return Err(Error::new(format!(
                "the server's map {:?} has a name that no file should have",
                printable(name)
            )));
        }
        self.download_map(name, data, job).map_err(|error| error.within(&format!("cannot get {name} from the server")))
    }

    fn download_map(&self, name: &str, data: &DataFolder, job: &Job) -> Result<PathBuf> {
        let url = format!("{}{API}/maps/{}/file", self.url(), escaped(name));
        let url = url.parse().map_err(|cause| Error::new(format!("{url} is no address: {cause}")))?;
        let answer = Network::without_redirects(STALL_TIMEOUT)?.open(&url, 0, job)?;
        let answer = answer.ok_or_else(|| Error::new("it has no file of such a map"))?;
        let header =
            |name| answer.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().to_owned();
        let [ending, sha256] = MAP_FILE_HEADERS.map(header);
        if !ENDINGS.contains(&ending.as_str()) {
            return Err(Error::new("its file does not end as a map's does"));
        }

        let folder = data.maps();
        let path = folder.join(format!("{name}{ending}"));
        let cannot_write = |cause: std::io::Error| Error::io("write", &path, &cause);
        std::fs::create_dir_all(&folder).map_err(cannot_write)?;
        let mut file = tempfile::Builder::new().prefix(".saving-").tempfile_in(&folder).map_err(cannot_write)?;
        let length = answer.length.unwrap_or(limits::MAP_FILE_BYTES).max(1);
        answer.save(&mut file, limits::MAP_FILE_BYTES, |done| job.report(done as f32 / length as f32))?;
        if hex::encode(Sha256::digest(read_bytes(file.path(), limits::MAP_FILE_BYTES)?)) != sha256 {
            return Err(Error::new("what came does not have the hash that the server gave"));
        }
        file.as_file().sync_all().map_err(cannot_write)?;
        file.persist_noclobber(&path).map_err(|failure| cannot_write(failure.error))?;
        Ok(path)
    }
}
