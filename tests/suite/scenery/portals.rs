//! What is seen in a portal.

use super::rig::*;
use crate::formats::make_vmf::{entity, solid, world};

/// A portal faces up from just inside a blue floor. Its partner is far away and faces down, over a floor that is red
/// on one side and green on the other. A black slab hangs behind the partner, where the eye would be.
fn linked_floors(is_active: &str) -> String {
    let far_floor = solid(3, [4000, -900, -420], [5000, 900, -400], "red")
        + &solid(4, [5000, -900, -420], [6000, 900, -400], "green");
    let slab = solid(5, [4000, -900, 100], [6000, 900, 120], "black");
    let portal = |name, partner, origin, angles| {
        let size = [("width", "100"), ("height", "100"), ("startactive", is_active)];
        let place = [("targetname", name), ("partnername", partner), ("origin", origin), ("angles", angles)];
        entity("linked_portal_door", &[&size[..], &place[..]].concat(), "")
    };
    let entrance = portal("here", "there", "0 0 -10", "-90 0 0");
    let exit = portal("there", "here", "5000 0 0", "90 180 0");
    world(&(ground() + &far_floor + &slab)) + &entrance + &exit
}

#[test]
fn a_portal_shows_what_lies_in_front_of_its_partner_and_not_what_lies_behind() {
    let picture = Rig::new().look_down(linked_floors("1"), &[]);
    picture.shows([-50.0, 0.0], RED);
    picture.shows([50.0, 0.0], GREEN);
    picture.shows([200.0, 0.0], BLUE);
}

#[test]
fn a_portal_is_a_blue_veil_on_the_low_setting_and_is_not_there_while_it_is_closed() {
    let rig = Rig::new();
    let [red, green, blue] = rig.look_down(linked_floors("1"), &["--set", "mat_lowdetail=1"]).at([-50.0, 0.0]);
    assert!(0 < red && red < green && green < blue, "{red} {green} {blue}");
    rig.look_down(linked_floors("0"), &[]).shows([-50.0, 0.0], BLUE);
}
