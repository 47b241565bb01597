//! The web pages, and names that look like code.

use super::{Storage, on_both_databases, player, run_at};
use wishdir::board::protocol::escaped;

on_both_databases!(a_name_stays_text_in_pages_and_queries_and_every_link_leads_somewhere);

fn a_name_stays_text_in_pages_and_queries_and_every_link_leads_somewhere(storage: Storage) {
    let server = storage.serve(&[]);
    let names = ["<script>alert(1)</script>", "'; DROP TABLE runs; --", "\" onclick=\"x", "../../%00?a=b#"];
    for (number, name) in (1..).zip(names) {
        server.send(&run_at(f32::from(number)), &player(number, name)).unwrap();
        assert_eq!(server.json(&format!("/players/{}", escaped(name)))["player"], name);
    }
    assert_eq!(server.names(), names);
    assert!(server.get("/maps/line").1.contains("&lt;script&gt;alert(1)&lt;/script&gt;"));

    let link = regex::Regex::new(r#"href="(/[^"]*)""#).unwrap();
    let mut paths = vec!["/".to_owned(), "/maps/line?limit=2".to_owned()];
    for index in 0.. {
        let Some(path) = paths.get(index).cloned() else { break };
        let (status, page) = server.get(&path);
        assert!(status == 200 && !page.contains("<script") && !page.contains("\" onclick"), "{path}: {page}");
        for found in link.captures_iter(&page).map(|found| found[1].replace("&amp;", "&")) {
            paths.extend((!paths.contains(&found) && !found.starts_with("/maps/surf_")).then_some(found));
        }
    }
    let count = |word| paths.iter().filter(|path| path.contains(word)).count();
    assert_eq!((count("/players/"), count("/replay"), count("&after=")), (4, 4, 1));

    for path in ["/maps/%3Cscript%3E", "/players/%00", "/maps/line?board=%00'", "/maps/line?stage=9", "/absent"] {
        let (status, page) = server.get(path);
        assert!(status == 404 && !page.contains("<script"), "{path}: {page}");
    }
    assert_eq!(server.json("/maps/line?rules=sv_gravity=up")["refused"], "bad_request");
    assert_eq!(server.json("/maps/line?limit=x")["refused"], "bad_request");
}
