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
        let tiers = (1..=HIGHEST_TIER).map(|tier| (Some(tier), format!("Tier {tier}")));
        choice(ui, "tier", &mut query.tier, [(None, "Any tier".to_owned())].into_iter().chain(tiers).collect());
        choice(ui, "layout", &mut query.layout, LAYOUTS.into());
        choice(ui, "order", &mut query.order, ORDERS.into());
        ui.toggle_value(&mut query.only_installed, "Installed");
        ui.toggle_value(&mut query.only_finished, "Finished");
        ui.toggle_value(&mut query.only_favourites, "Favourites");
    });
}

fn choice<T: PartialEq>(ui: &mut Ui, id: &str, value: &mut T, options: Vec<(T, impl AsRef<str>)>) {
    let chosen = options.iter().find(|(option, _)| option == value).map_or("", |(_, label)| label.as_ref()).to_owned();
    ComboBox::from_id_salt(id).selected_text(chosen).height(400.0).show_ui(ui, |ui| {
        options.into_iter().for_each(|(option, label)| _ = ui.selectable_value(value, option, label.as_ref()));
    });
}
