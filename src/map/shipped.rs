//! The maps that are built into the binary.

pub const SCHOOL: &str = "surf_first_steps";

macro_rules! shipped {
    (school: $school:literal, ladder: $($rung:literal),*; others: $($other:literal),*) => {
        /// The courses to play after school, the easiest first.
        pub const LADDER: &[&str] = &[$($rung),*];
        /// Each map's name and RON text, in the order in which a new player should meet them.
        pub const SHIPPED_MAPS: &[(&str, &str)] = &[shipped!($school), $(shipped!($rung),)* $(shipped!($other)),*];
    };
    ($name:literal) => { ($name, include_str!(concat!("../../maps/", $name, ".ron"))) };
}

shipped! {
    school: "surf_first_steps",
    ladder: "surf_daybreak", "surf_longbend", "surf_dipdune", "surf_sandstone", "surf_icehop", "surf_afterglow",
        "surf_vinespine", "surf_duskdrop", "surf_emberturn", "surf_neonstep", "surf_polarleap", "surf_longhaul";
    others: "surf_basics", "test_yard"
}

pub fn shipped_text(name: &str) -> Option<&'static str> {
    SHIPPED_MAPS.iter().find(|(shipped, _)| *shipped == name).map(|(_, text)| *text)
}
