//! Records posted to a webhook, which is a server of the test's own.

use super::{Storage, player, run_at};
use crate::library::mirror::{Mirror, Reply};
use crate::support::wait_until;
use serde_json::{Value, json};

#[test]
fn only_records_are_posted_and_a_name_stays_text_and_mentions_nobody() {
    let (hook, storage) = (Mirror::start(None), Storage::sqlite());
    hook.set("hook", Reply::Status(204));
    let server = storage.serve(&["--webhook", &format!("{}/hook", hook.url)]);
    server.send(&run_at(10.0), &player(1, "@everyone <@1> **[a](b)**")).unwrap();
    server.send(&run_at(20.0), &player(2, "second")).unwrap();
    server.send(&run_at(0.0), &player(3, "Cy")).unwrap();
    wait_until(|| hook.posted().len() == 2);
    let posts: Vec<Value> = hook.posted().iter().map(|body| serde_json::from_slice(body).unwrap()).collect();
    // The straight run takes 768 ÷ 260 s, and the one at 10° takes 2.999 s.
    let name = r"\@everyone \<\@1\> \*\*\[a\]\(b\)\*\*";
    assert_eq!(posts[0]["content"], format!(r"{name} set the record on line\: 2\.999"));
    assert_eq!(posts[1]["content"], format!(r"Cy set the record on line\: 2\.954\, 0\.046 ahead of {name}"));
    assert!(posts.iter().all(|post| post["allowed_mentions"] == json!({ "parse": [] })));
}

#[test]
fn a_webhook_that_is_no_url_is_refused_without_being_repeated() {
    let refusal = Storage::sqlite()
        .sandbox
        .run(&["serve", "--listen", "127.0.0.1:0", "--webhook", "secret"])
        .refused(&["webhook"]);
    assert!(!refusal.stderr.contains("secret"));
}
