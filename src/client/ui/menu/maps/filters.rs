//! The controls that narrow and sort the list.

use crate::library::{Layout, Order, Query};
use bevy_egui::egui::{ComboBox, Ui};

const HIGHEST_TIER: u8 = 8;
const LAYOUTS: [(Layout, &str); 3] =
    [(Layout::Any, "Any layout"), (Layout::Linear, "Linear"), (Layout::Staged, "Staged")];
const ORDERS: [(Order, &str); 4] =
    [(Order::BestMatch, "Best match"), (Order::Name, "By name"), (Order::Tier, "By tier"), (Order::Size, "By size")];

pub(super) fn draw(ui: &mut Ui, query: &mut Query) {
    ui.horizontal_wrapped(|ui| {
        drop_down(ui, "tier", &mut query.tier, tiers());
        drop_down(ui, "layout", &mut query.layout, LAYOUTS.into());
        drop_down(ui, "order", &mut query.order, ORDERS.into());
        ui.toggle_value(&mut query.only_installed, "Installed");
        ui.toggle_value(&mut query.only_finished, "Finished");
        ui.toggle_value(&mut query.only_unfinished, "Unfinished");
        ui.toggle_value(&mut query.only_favourites, "Favourites");
    });
}

fn tiers() -> Vec<(Option<u8>, String)> {
    let mut options = vec![(None, "Any tier".to_owned())];
    for tier in 1..=HIGHEST_TIER {
        options.push((Some(tier), format!("Tier {tier}")));
    }
    options
}

/// `options` are the values that can be chosen, each with its label.
fn drop_down<T: PartialEq>(ui: &mut Ui, id: &str, value: &mut T, options: Vec<(T, impl AsRef<str>)>) {
    let chosen = options.iter().find(|(option, _)| option == value);
    let chosen_label = chosen.map_or("", |(_, label)| label.as_ref()).to_owned();
    ComboBox::from_id_salt(id).selected_text(chosen_label).height(400.0).show_ui(ui, |ui| {
        for (option, label) in options {
            ui.selectable_value(value, option, label.as_ref());
        }
    });
}
