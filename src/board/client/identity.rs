//! The key pair that identifies a player. It is made on first use, and its secret half never leaves the data folder.

use crate::board::protocol::{Claim, Signed, checked_name};
use crate::files::{Error, IfDamaged, Result, Versioned};
use crate::store::DataFolder;
use ed25519_dalek::{SecretKey, Signer, SigningKey};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::Path;

#[derive(Serialize, Deserialize)]
struct KeyFile {
    /// An Ed25519 seed, in hex.
    secret_key: String,
}

impl Versioned for KeyFile {
    const VERSION: u32 = 1;
    const WHAT: &str = "your key";
    const IF_DAMAGED: IfDamaged = IfDamaged::Leave;
    const REMEDY: Option<&str> = Some("restore it from a backup, or delete it to become a new player");

    fn flaw(&self) -> Option<String> {
        self.identity().err().map(|cause| cause.to_string())
    }
}

impl KeyFile {
    fn identity(&self) -> std::result::Result<Identity, hex::FromHexError> {
        let mut secret = SecretKey::default();
        hex::decode_to_slice(self.secret_key.trim(), &mut secret)?;
        Ok(Identity::from_secret(secret))
    }
}

#[derive(Clone)]
pub struct Identity {
    key: SigningKey,
}

impl Identity {
    pub fn from_secret(secret: SecretKey) -> Self {
        Self { key: SigningKey::from_bytes(&secret) }
    }

    /// The data folder's key, which is made if there is none. A damaged one is never replaced.
    pub fn of(data: &DataFolder) -> Result<Self> {
        let path = data.player_key();
        if !path.exists() {
            create_key_file(&path).map_err(|cause| Error::io("write", &path, &cause))?;
        }
        let identity = KeyFile::read(&path)?.and_then(|file| file.identity().ok());
        identity.ok_or_else(|| Error::new("your key is not a file").in_file(&path))
    }

    /// The public key, in hex.
    pub fn id(&self) -> String {
        hex::encode(self.key.verifying_key().as_bytes())
    }

    /// `name` is the cvar's value. Left empty, a name is made from the key.
    pub fn named(self, name: &str) -> Result<Player> {
        /// Enough of the key that two players are unlikely to get the same name.
        const DIGITS: usize = 6;
        let name = match name.trim() {
            "" => format!("surfer-{}", &self.id()[..DIGITS]),
            name => checked_name(name)?.to_owned(),
        };
        Ok(Player { identity: self, name })
    }
}

/// Only its owner can read the file. If two copies of the game make one at once, the first file is kept.
fn create_key_file(path: &Path) -> io::Result<()> {
    let mut secret = SecretKey::default();
    getrandom::fill(&mut secret).map_err(|cause| io::Error::other(cause.to_string()))?;
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    let key_file = KeyFile { secret_key: hex::encode(secret) };
    let json = key_file.to_json().map_err(io::Error::other)?;
    file.write_all(&json)?;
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
        let signature = self.identity.key.sign(claim.message(&self.name).as_bytes());
        Signed { name: self.name.clone(), key: self.identity.id(), signature: hex::encode(signature.to_bytes()) }
    }
}
