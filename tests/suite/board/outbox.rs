//! Runs that wait for a server.

use super::server::line_text;
use super::{Storage, player, run_at};
use crate::support::Sandbox;
use wishdir::board::{Outbox, Remote};

#[test]
fn runs_wait_while_the_server_is_away_or_the_name_is_taken() {
    let (storage, mine) = (Storage::sqlite(), Sandbox::new());
    let url = storage.serve(&[]).url().to_owned();
    let outbox = Outbox::new(&Remote::new(&url).unwrap(), &mine.data());
    outbox.add(&run_at(0.0)).unwrap();
    assert!(outbox.send(&player(1, "Ada")).retry_reason.is_some());

    let server = storage.serve_at(url.trim_start_matches("http://"), &[]);
    server.send(&run_at(9.0), &player(2, "Bo")).unwrap();
    assert!(outbox.send(&player(1, "Bo")).retry_reason.is_some());
    assert_eq!(outbox.waiting().len(), 1);
    let delivery = outbox.send(&player(1, "Ada"));
    assert_eq!((delivery.accepted.len(), delivery.retry_reason, outbox.waiting().len()), (1, None, 0));
    assert_eq!(server.names(), ["Ada", "Bo"]);
}

#[test]
fn a_refused_run_stays_until_the_player_has_been_told_why() {
    let (storage, mine) = (Storage::sqlite(), Sandbox::new());
    let server = storage.serve(&[]);
    let outbox = Outbox::new(&server.remote, &mine.data());
    let mut edited = run_at(1.0);
    edited.header.outcome.as_mut().unwrap().seconds = 1.0;
    outbox.add(&edited).unwrap();
    // The game quits before it has shown this answer.
    drop(outbox.send(&player(1, "Ada")));
    let refused = outbox.send(&player(1, "Ada")).refused.pop().unwrap();
    assert!(refused.explanation.contains("on line") && refused.explanation.contains("its time was changed"));
    refused.dismiss();
    assert_eq!(outbox.waiting().len(), 0);
}

#[test]
fn a_map_that_the_server_cannot_load_holds_up_only_its_own_runs() {
    let (storage, mine) = (Storage::sqlite(), Sandbox::new());
    storage.sandbox.write("served/cut.ron", &line_text()[..40]);
    let server = storage.serve(&[]);
    let outbox = Outbox::new(&server.remote, &mine.data());
    for yaw in 0..8_u8 {
        let mut run = run_at(yaw.into());
        if yaw % 2 == 0 {
            run.header.map = "cut".into();
        }
        outbox.add(&run).unwrap();
    }
    let delivery = outbox.send(&player(1, "Ada"));
    assert_eq!((delivery.accepted.len(), delivery.refused.len(), outbox.waiting().len()), (4, 0, 4));
    assert!(delivery.retry_reason.is_some());
}
