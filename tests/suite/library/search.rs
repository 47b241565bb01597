//! Searching, filtering and sorting the list of maps.

use super::Community;
use wishdir::Rules;
use wishdir::library::{Index, Layout, Marks, Order, Query, list_maps};

#[test]
fn each_filter_and_order_gives_the_maps_that_it_names() {
    let community = Community::updated();
    community.run("get surf_pad_csgo").succeeded();
    let data = community.sandbox.data();
    let maps = list_maps(&data, Index::open(&data).unwrap().as_ref(), Rules::default());
    let marks = Marks { finished: ["surf_pad_csgo".into()].into(), favourites: ["surf_pad_moved".into()].into() };
    let pad = || Query { words: " PAD ".into(), ..Query::default() };
    let cases: [(Query, &[&str]); 10] = [
        (pad(), &["_csgo", "", "_moved"]),
        (Query { words: "surf_pad".into(), ..pad() }, &["", "_csgo", "_moved"]),
        (Query { words: "mov pad".into(), ..pad() }, &["_moved"]),
        (Query { order: Order::Tier, ..pad() }, &["", "_csgo", "_moved"]),
        (Query { tier: Some(2), ..pad() }, &["_csgo"]),
        (Query { layout: Layout::Staged, order: Order::Name, ..pad() }, &["", "_csgo"]),
        (Query { layout: Layout::Linear, ..pad() }, &["_moved"]),
        (Query { only_installed: true, ..pad() }, &["_csgo"]),
        (Query { only_finished: true, ..pad() }, &["_csgo"]),
        (Query { only_favourites: true, ..pad() }, &["_moved"]),
    ];
    for (query, endings) in cases {
        let found: Vec<&str> =
            query.find(&maps, &marks).into_iter().map(|at| &maps[at].name["surf_pad".len()..]).collect();
        assert_eq!(found, endings, "{query:?}");
    }
}
