//! What a server and its players read from each other, and the player's key.

use super::fuzz;
use crate::board::{Storage, player, run_at};
use crate::support::fixture;
use wishdir::board::protocol::{Claim, Member, ToPlayer, ToServer};
use wishdir::board::{Identity, RemoteError, Roster};

#[test]
fn mutated_keys() {
    fuzz("key", std::fs::read(fixture("board/key.json")).unwrap(), |bytes| {
        let sandbox = crate::support::Sandbox::new();
        let data = sandbox.data();
        sandbox.write(data.player_key().to_str().unwrap(), bytes);
        Identity::of(&data).is_ok()
    });
}

#[test]
fn mutated_room_messages() {
    let join = serde_json::to_vec(&ToServer::Join(player(1, "Ada").sign(Claim::Join("x")))).unwrap();
    fuzz(
        "join",
        join,
        |bytes| matches!(serde_json::from_slice(bytes), Ok(ToServer::Join(signed)) if signed.player_id(Claim::Join("x")).is_some()),
    );
    fuzz("poses", r#"{"poses":[[1,[0,1.5,2,3,4,5,64,8]],[1,[50,9.5,2,3,4,5,47,0]]]}"#, |bytes| {
        let Ok(ToPlayer::Poses(poses)) = serde_json::from_slice(bytes) else { return false };
        let mut roster = Roster::default();
        roster.add(&Member { id: 1, name: "Ada".into(), watching: None });
        poses.into_iter().for_each(|(id, pose)| roster.observe(id, pose, 1.0));
        assert!(roster.sightings(1.125).all(|seen| seen.frame.origin.is_finite() && seen.velocity.is_finite()));
        true
    });
}

#[test]
fn mutated_replays_sent_to_a_server() {
    let (storage, ada) = (Storage::sqlite(), player(1, "Ada"));
    let server = storage.serve(&["--rate", "1000000"]);
    fuzz("submission", run_at(0.0).to_bytes(), |bytes| {
        let answer = server.remote.submit_signed(bytes, &ada.sign(Claim::Run(bytes)));
        assert!(!matches!(answer, Err(RemoteError::Unavailable(_))), "{answer:?}");
        answer.is_ok()
    });
}
