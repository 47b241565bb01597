//! Downloads, boards and rooms over TLS, with an authority that only `SSL_CERT_FILE` makes known.

use crate::board::{Storage, player, run_at};
use crate::library::Community;
use crate::support::{Outcome, Sandbox, TlsProxy};
use std::time::Duration;
use wishdir::board::protocol::{ToPlayer, ToServer};
use wishdir::board::{Remote, RoomEvent, RoomLink};

fn run_trusting(sandbox: &Sandbox, proxy: &TlsProxy, arguments: &[&str]) -> Outcome {
    let roots = sandbox.write("roots.pem", &proxy.certificate_pem);
    Outcome::of(sandbox.command(arguments).env("SSL_CERT_FILE", roots))
}

#[test]
fn get_installs_over_tls_and_only_from_a_host_that_it_trusts() {
    let Community { mirror, sandbox } = Community::new();
    let proxy = TlsProxy::in_front_of(&mirror.url);
    let get = ["get", "surf_pad", "--set", &format!("net_mirror={}", proxy.url)];
    Outcome::of(sandbox.command(&get).env_remove("SSL_CERT_FILE")).refused(&["certificate", "SSL_CERT_FILE"]);
    Outcome::of(sandbox.command(&get).env("SSL_CERT_FILE", "absent.pem")).refused(&["absent.pem", "no certificate"]);
    run_trusting(&sandbox, &TlsProxy::in_front_of(&mirror.url), &get).refused(&["certificate", "roots.pem"]);
    assert_eq!(mirror.requests(), []);
    run_trusting(&sandbox, &proxy, &get).succeeded();
    assert_eq!(sandbox.run(&["info", "surf_pad", "--json"]).succeeded().json()["tier"], 1);
}

#[test]
fn submit_sends_a_run_over_tls() {
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let proxy = TlsProxy::in_front_of(server.url());
    let home = Sandbox::new();
    home.write("run.replay", run_at(0.0).to_bytes());
    let submit = ["submit", "run.replay", "--server", &proxy.url, "--set", "name=Ada"];
    Outcome::of(home.command(&submit).env_remove("SSL_CERT_FILE")).refused(&["certificate"]);
    run_trusting(&home, &proxy, &submit).succeeded();
    assert_eq!(server.names(), ["Ada"]);
}

/// The variable holds for a whole process, so the test starts itself again as the player who comes through the proxy.
#[test]
fn a_room_is_joined_over_tls() {
    const PROXY_URL: &str = "WISHDIR_TEST_PROXY";
    if let Ok(url) = std::env::var(PROXY_URL) {
        let bo = RoomLink::join(&Remote::new(&url).unwrap(), "line", player(2, "Bo"));
        wait_for(&bo, |message| matches!(message, ToPlayer::Welcome { others, .. } if others[0].name == "Ada"));
        bo.send(ToServer::Chat("hello".into()));
        wait_for(&bo, |message| matches!(message, ToPlayer::Chat { name, .. } if name == "Ada"));
        return;
    }
    let storage = Storage::sqlite();
    let server = storage.serve(&[]);
    let proxy = TlsProxy::in_front_of(server.url());
    let ada = RoomLink::join(&server.remote, "line", player(1, "Ada"));
    wait_for(&ada, |message| matches!(message, ToPlayer::Welcome { .. }));
    let mut bo = std::process::Command::new(std::env::current_exe().unwrap());
    bo.args(["--exact", "tls::a_room_is_joined_over_tls"]).env(PROXY_URL, &proxy.url);
    bo.env("SSL_CERT_FILE", storage.sandbox.write("roots.pem", &proxy.certificate_pem));
    let bo = std::thread::spawn(move || Outcome::of(&mut bo));
    wait_for(&ada, |message| *message == ToPlayer::Chat { name: "Bo".into(), text: "hello".into() });
    ada.send(ToServer::Chat("welcome".into()));
    bo.join().unwrap().succeeded();
}

#[track_caller]
fn wait_for(link: &RoomLink, is_awaited: impl Fn(&ToPlayer) -> bool) {
    loop {
        match link.wait_for_event(Duration::from_secs(120)) {
            Some(RoomEvent::Received(message)) if is_awaited(&message) => return,
            Some(RoomEvent::Received(_)) => {}
            other => panic!("{other:?}"),
        }
    }
}
