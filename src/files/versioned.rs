//! The one reader and writer of the JSON files that the game stores. Each is an object with a `version`.

use super::{Error, Result, decode_text, limits, read_bytes, set_aside, write_atomic};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// What becomes of a file that cannot be understood.
pub enum IfDamaged {
    /// It is renamed, so that the next save cannot overwrite what may still be rescued from it.
    SetAside,
    /// For a file that is made again, or that must be mended where it is.
    Leave,
}

/// A stored format. The `version` field is no part of the type: it is checked on reading, and added on writing.
pub trait Versioned: Serialize + DeserializeOwned {
    /// The version that is written. Every earlier one must read as this type too.
    const VERSION: u32;
    /// What a message calls the file, in the singular.
    const WHAT: &str;
    const IF_DAMAGED: IfDamaged;
    /// What the user can do about a damaged one.
    const REMEDY: Option<&str> = None;
    const LARGEST_FILE: u64 = limits::TEXT_FILE_BYTES;

    /// Says what is wrong with values that the game could not have written.
    fn flaw(&self) -> Option<String> {
        None
    }

    /// Nothing if there is no such file. One of a later version is refused, and left as it is.
    fn read(path: &Path) -> Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let text = decode_text(&read_bytes(path, Self::LARGEST_FILE)?);
        check_json_version::<Self>(&text).map_err(|error| error.in_file(path))?;
        match (parse(&text), Self::IF_DAMAGED) {
            (Ok(value), _) => Ok(Some(value)),
            (Err(error), IfDamaged::Leave) => Err(error.in_file(path)),
            (Err(error), IfDamaged::SetAside) => {
                Err(Error::new(format!("{error}, and was set aside")).in_file(set_aside(path)?))
            }
        }
    }

    fn from_json(text: &str) -> Result<Self> {
        check_json_version::<Self>(text)?;
        parse(text)
    }

    fn to_json(&self) -> Result<Vec<u8>> {
        #[derive(Serialize)]
        struct WithVersion<'a, T> {
            version: u32,
            #[serde(flatten)]
            fields: &'a T,
        }
        serde_json::to_vec(&WithVersion { version: Self::VERSION, fields: self })
            .map_err(|cause| Error::new(format!("{} cannot be stored: {cause}", Self::WHAT)))
    }

    /// Writes the file whole or not at all.
    fn save(&self, path: &Path) -> Result<()> {
        write_atomic(path, &self.to_json()?)
    }
}

/// Refuses a version that this release does not read. `what` names the file, in the singular.
pub fn check_version(what: &str, version: u32, newest: u32) -> Result<()> {
    if (1..=newest).contains(&version) {
        return Ok(());
    }
    let message = format!("{what} has format version {version}, and this release reads up to version {newest}");
    Err(Error::new(message).hint("a newer release of the game may have written it".to_owned()))
}

/// A file whose version cannot be found is damaged, which parsing it will tell.
fn check_json_version<T: Versioned>(text: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct VersionOnly {
        version: u32,
    }
    match serde_json::from_str(text) {
        Ok(VersionOnly { version }) => check_version(T::WHAT, version, T::VERSION),
        Err(_) => Ok(()),
    }
}

fn parse<T: Versioned>(text: &str) -> Result<T> {
    let damaged = |cause| Error::new(format!("{} is damaged ({cause})", T::WHAT)).hint(T::REMEDY.map(String::from));
    let value: T = serde_json::from_str(text).map_err(|cause| damaged(cause.to_string()))?;
    match value.flaw() {
        Some(flaw) => Err(damaged(flaw)),
        None => Ok(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Score {
        points: u8,
    }

    impl Versioned for Score {
        const VERSION: u32 = 2;
        const WHAT: &str = "a score";
        const IF_DAMAGED: IfDamaged = IfDamaged::SetAside;

        fn flaw(&self) -> Option<String> {
            (self.points > 100).then(|| "it has too many points".to_owned())
        }
    }

    #[test]
    fn a_file_is_written_with_its_version_and_an_earlier_one_is_read() {
        assert_eq!(Score { points: 7 }.to_json().unwrap(), br#"{"version":2,"points":7}"#);
        assert_eq!(Score::from_json(r#"{"version": 1, "points": 7}"#), Ok(Score { points: 7 }));
    }

    #[test]
    fn a_later_version_stays_where_it_is_and_a_damaged_file_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("score.json");
        assert_eq!(Score::read(&path), Ok(None));
        let cases = [
            (r#"{"version": 3, "points": "many"}"#, "version 3", true),
            (r#"{"version": 2, "poi"#, "score.json.damaged-1", false),
            (r#"{"version": 2, "points": 101}"#, "too many points", false),
        ];
        for (text, words, stays) in cases {
            std::fs::write(&path, text).unwrap();
            assert!(Score::read(&path).unwrap_err().to_string().contains(words), "{text}");
            assert_eq!(path.exists(), stays, "{text}");
        }
    }
}
