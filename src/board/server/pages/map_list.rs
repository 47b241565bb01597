//! The page of all maps.

use super::layout::{self, Page, map_path};
use crate::board::protocol::MapSummary;
use crate::board::server::api::Shared;
use crate::runs::counted;
use maud::{Markup, html};
use std::cmp::Reverse;

pub async fn page(site: Shared) -> Page {
    let maps = busiest_first(site.map_summaries().await?);
    Ok(layout::page("Maps", tiles(maps.iter())))
}

pub fn busiest_first(mut maps: Vec<MapSummary>) -> Vec<MapSummary> {
    maps.sort_by_key(|map| Reverse((map.online, map.times)));
    maps
}

pub fn tiles<'a>(maps: impl Iterator<Item = &'a MapSummary>) -> Markup {
    html! {
        ul.maps {
            @for map in maps {
                li { a href=(map_path(&map.name)) {
                    (map.name)
                    small {
                        (counted(map.times, "time"))
                        @if map.online > 0 { " · " b { (map.online) " online" } }
                    }
                } }
            }
        }
    }
}
