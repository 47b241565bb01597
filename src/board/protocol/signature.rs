//! What a player signs, and how a server checks it.

use ed25519_dalek::{PUBLIC_KEY_LENGTH, Signature, VerifyingKey};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// What a signature vouches for, beside the player's name.
#[derive(Clone, Copy)]
pub enum Claim<'a> {
    /// The bytes of this replay are the player's own run.
    Run(&'a [u8]),
    /// The player answers this challenge from a room.
    Join(&'a str),
}

impl Claim<'_> {
    /// The first line differs by kind, so that no signature of one kind is valid as another.
    pub fn message(self, name: &str) -> String {
        match self {
            Self::Run(replay) => format!("wishdir run 1\n{name}\n{}", hex::encode(Sha256::digest(replay))),
            Self::Join(challenge) => format!("wishdir join 1\n{name}\n{challenge}"),
        }
    }
}

/// A name, and an Ed25519 public key and signature in hex.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signed {
    pub name: String,
    pub key: String,
    pub signature: String,
}

impl Signed {
    /// The HTTP headers of an uploaded replay: the percent-encoded name, the key and the signature.
    pub const HEADERS: [&str; 3] = ["wishdir-name", "wishdir-key", "wishdir-signature"];

    /// The player's id, which is their key in lower case, if the signature holds.
    pub fn player_id(&self, claim: Claim) -> Option<String> {
        let key_bytes: [u8; PUBLIC_KEY_LENGTH] = hex::decode(&self.key).ok()?.try_into().ok()?;
        let key = VerifyingKey::from_bytes(&key_bytes).ok()?;
        let signature_bytes = hex::decode(&self.signature).ok()?;
        let signature = Signature::from_slice(&signature_bytes).ok()?;
        let message = claim.message(&self.name);
        key.verify_strict(message.as_bytes(), &signature).ok()?;
        Some(hex::encode(key.as_bytes()))
    }
}
