//! The key pair that a player is. It is made on first use, and its secret half never leaves the data folder.

use crate::board::protocol::{Claim, Signed, checked_name};
use crate::files::{Error, Result, read_text};
use crate::store::DataFolder;
use ed25519_dalek::{SecretKey, Signer, SigningKey};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::Path;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct KeyFile {
    version: u32,
    #[serde(default)]
    secret_key: String,
}

#[derive(Clone)]
pub struct Identity(SigningKey);

impl Identity {
    pub fn from_secret(secret: SecretKey) -> Self {
        Self(SigningKey::from_bytes(&secret))
    }

    /// The data folder's key, which is made if there is none. A damaged one is never replaced.
    pub fn of(data: &DataFolder) -> Result<Self> {
        let path = data.player_key();
        if !path.exists() {
            create(&path).map_err(|cause| Error::io("write", &path, &cause))?;
        }
        Self::parse(&read_text(&path)?).map_err(|error| error.in_file(&path))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::new(format!("your key is damaged: {cause}"))
                .hint("restore it from a backup, or delete it to become a new player".to_owned())
        };
        let KeyFile { version, secret_key } = serde_json::from_str(text).map_err(|cause| damaged(&cause))?;
        if version != VERSION {
            let message = format!("your key has format version {version}, and this release reads version {VERSION}");
            return Err(Error::new(message));
        }
        let mut secret = SecretKey::default();
        hex::decode_to_slice(secret_key.trim(), &mut secret).map_err(|cause| damaged(&cause))?;
        Ok(Self::from_secret(secret))
    }

    /// The public key, in hex.
    pub fn id(&self) -> String {
        hex::encode(self.0.verifying_key().as_bytes())
    }

    /// `name` is the cvar's value. Left empty, a name is made from the key.
    pub fn named(self, name: &str) -> Result<Player> {
        const DIGITS: usize = 6;
        let name = match name.trim() {
            "" => format!("surfer-{}", &self.id()[..DIGITS]),
            name => checked_name(name)?.to_owned(),
        };
        Ok(Player { identity: self, name })
    }
}

/// Only its owner can read the file. If two copies of the game make one at once, the first stands.
fn create(path: &Path) -> io::Result<()> {
    let mut secret = SecretKey::default();
    getrandom::fill(&mut secret).map_err(|cause| io::Error::other(cause.to_string()))?;
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec_pretty(&KeyFile { version: VERSION, secret_key: hex::encode(secret) })?)?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

#[derive(Clone)]
pub struct Player {
    pub identity: Identity,
    pub name: String,
}

impl Player {
    pub fn sign(&self, claim: Claim) -> Signed {
        let signature = self.identity.0.sign(claim.message(&self.name).as_bytes());
        Signed { name: self.name.clone(), key: self.identity.id(), signature: hex::encode(signature.to_bytes()) }
    }
}
