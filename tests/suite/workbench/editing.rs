//! The map editor's model: edits of the text, their history, and saving.

use crate::support::{Sandbox, assert_near, map_text, v};
use bevy::math::{Dir3, Ray3d};
use wishdir::collision::{Bounds, Vec3};
use wishdir::game::{Placement, Random};
use wishdir::map::native::Role;
use wishdir::map::{SHIPPED_MAPS, ZoneKind, shipped_text};
use wishdir::workbench::editing::{
    Document, Edit, MapFile, NewPart, Placing, Property, Saved, Standing, parts, quoted,
};
use wishdir::workbench::generate::generate;
use wishdir::{Rules, View};

/// As a person types one: comments, odd spacing, a ramp over several lines, and no comma at the end.
const BY_HAND: &str = "\u{feff}// Mine, with a Ramp( in a comment\r
Map(version: 1, items: [\r
\tBox( from:(-512,-192,-32.0) ,to:(0,192,0) ), // the start\r
\tRamp(\r
\t\tname: \"first\",\r
\t\tat: Some(32, -192, 0), /* here */\r
\t\tlength: 3_000, // long\r
\t\theight: 768\r
\t),\r
\tGroup(after: \"first\", items: [Box(from: (0, 0, -900), to: (64, 64, -800))])\r
])";
const SPOT: Placement = Placement { origin: Vec3::new(100.0, 2000.0, 0.0), view: View { pitch: 0.0, yaw: 40.0 } };

fn open(text: &str) -> Document {
    Document::open(text.to_owned(), Standing::WholeMap).unwrap()
}

fn number(item: usize, name: &'static str, value: f32) -> Edit {
    Edit::Number { item, property: Property::Field(name), value }
}

fn text_after(edit: &Edit) -> String {
    let mut document = open(BY_HAND);
    document.apply(edit).unwrap();
    document.committed().text().to_owned()
}

#[test]
fn an_edit_changes_only_its_own_letters() {
    let cases = [
        (number(1, "length", 2048.0), "3_000", "2048"),
        (number(1, "turn", -30.5), "768\r\n", "768,\r\n\t\tturn: -30.5,\r\n"),
        (Edit::Number { item: 1, property: Property::Place(2), value: 16.0 }, "-192, 0), /*", "-192, 16), /*"),
        (Edit::Number { item: 0, property: Property::Part("to", 1), value: 256.0 }, "(0,192,0)", "(0,256,0)"),
        (Edit::Mirror(2), "\"first\", items", "\"first\", mirror: true, items"),
        (Edit::Delete(3), "Box(from: (0, 0, -900), to: (64, 64, -800))", ""),
        (
            Edit::Field { item: None, name: "author", text: Some(quoted("A \"B\"")) },
            "1, items",
            r#"1, author: "A \"B\"", items"#,
        ),
        (Edit::Field { item: Some(1), name: "height", text: Some("512".into()) }, "768", "512"),
        (Edit::Copy(0), "start\r\n", "start\r\n\tBox( from:(-512,256,-32.0) ,to:(0,640,0) ),\r\n"),
    ];
    for (edit, old, new) in cases {
        assert_eq!(text_after(&edit), BY_HAND.replacen(old, new, 1), "{edit:?}");
    }
}

#[test]
fn a_ramp_with_impossible_numbers_is_refused_with_the_reason_and_the_last_good_map_stays() {
    let mut document = open(BY_HAND);
    document.preview(&number(1, "length", 100.0)).unwrap();
    let refusal = document.preview(&number(1, "length", -100.0)).unwrap_err().to_string();
    assert!(refusal.contains("`length` must be above 0") && refusal.contains("line 4"), "{refusal}");
    assert!(document.commit().unwrap());
    assert_eq!(document.committed().text(), BY_HAND.replace("3_000", "100"));

    let flat = Edit::Number { item: 0, property: Property::Part("to", 2), value: -32.0 };
    assert!(document.apply(&flat).unwrap_err().to_string().contains("could not be built"));
    assert_eq!(document.shown().text(), BY_HAND.replace("3_000", "100"));
}

#[test]
fn a_ramp_stays_where_it_is_when_it_is_pinned() {
    let mut document = open(&parts::new_map());
    document.apply(&Edit::Add(NewPart::Ramp, SPOT)).unwrap();
    let item = document.selected.unwrap();
    let before = document.committed().ramp_of(item).unwrap().clone();
    for placing in [Placing::Offset, Placing::Fixed, Placing::Offset] {
        document.apply(&Edit::Place(item, placing)).unwrap();
        let version = document.committed();
        assert_eq!(version.placing_of(item), placing);
        assert!(version.ramp_of(item).unwrap().end.ridge.distance(before.end.ridge) < 3.0);
    }
}

#[test]
fn a_click_finds_the_nearest_item_and_a_handle_follows_the_pointer() {
    let document = open(&map_text(
        "Ramp(at: (0, 0, 0), length: 1000, height: 400), Box(from: (0, -900, -600), to: (900, 900, -500))",
    ));
    let down_at = |x: f32, y: f32| Ray3d::new(v(x, y, 2000.0), Dir3::NEG_Z);
    assert_eq!(document.shown().items_along(down_at(500.0, 100.0)), [0, 1]);
    assert_eq!(document.shown().items_along(down_at(500.0, 800.0)), [1]);
    let dial = |name| document.shown().dials(0).into_iter().find(|dial| dial.label == name).unwrap();
    assert_near(dial("length").dragged(down_at(1100.0, 0.0), down_at(1350.0, 70.0)).unwrap(), 1250.0, 0.01);
    // A curve of 1,000 that turns by a tenth of a radian ends 50 to the side.
    assert_near(dial("turn").dragged(down_at(1000.0, 0.0), down_at(1000.0, 50.0)).unwrap(), 0.1_f32.to_degrees(), 0.01);
    assert_eq!(dial("height").dragged(down_at(0.0, 0.0), down_at(9.0, 0.0)), None, "it is seen end on");
}

#[test]
fn a_new_map_with_two_more_stages_has_no_fault_and_the_bot_finishes_it_and_its_export() {
    let mut document = open(&parts::new_map());
    for part in
        [NewPart::Ramp, NewPart::Curve, NewPart::Stage, NewPart::Booster, NewPart::Ramp, NewPart::Stage, NewPart::Ramp]
    {
        assert!(document.apply(&Edit::Add(part, SPOT)).unwrap());
    }
    let sandbox = Sandbox::new();
    sandbox.write("mine.ron", document.committed().text());
    sandbox.run(&["export", "mine.ron", "--out", "mine.vmf"]).succeeded();
    for file in ["mine.ron", "mine.vmf"] {
        assert_eq!(sandbox.run(&["check", file]).succeeded().stdout, "no faults found\n");
        let run = sandbox.run(&["solve", file, "--work", "40", "--out", "run.replay"]).succeeded().stdout;
        assert!(run.contains("stage 3"), "{run}");
    }
}

#[test]
fn the_author_is_dropped_onto_the_ramp_before_at_its_speed() {
    let document = open(&map_text(
        "Ramp(at: (0, 0, 0), length: 1000, height: 300, sides: Left, speed: 1200), Ramp(flight: 1, length: 900)",
    ));
    let hull = Rules::default().movement.size.standing_hull();
    let (placement, velocity) = document.committed().drop_in_before(1, hull).unwrap().on_ramp.unwrap();
    assert!(velocity.abs_diff_eq(v(1200.0, 0.0, 0.0), 0.1));
    assert!(placement.origin.x < 100.0 && (placement.origin.z + 100.0).abs() < 2.0);
    let first_ramp = 3;
    assert!(open(&parts::new_map()).committed().drop_in_before(first_ramp, hull).unwrap().on_ramp.is_none());
}

#[test]
fn a_file_that_was_changed_elsewhere_is_never_overwritten() {
    let sandbox = Sandbox::new();
    let read = |name: &str| std::fs::read_to_string(sandbox.path(name)).unwrap();
    let path = sandbox.write("mine.ron", "first");
    let mut file = MapFile::open(&path, Some(sandbox.path("backup.ron"))).unwrap();
    assert_eq!(file.save("second").unwrap(), Saved::InPlace);
    assert_eq!(file.save("third").unwrap(), Saved::InPlace);
    assert_eq!([read("mine.ron"), read("backup.ron")], ["third", "first"]);

    sandbox.write("mine.ron", "typed");
    for text in ["fourth", "fifth"] {
        assert_eq!(file.save(text).unwrap(), Saved::Beside(sandbox.path("mine.unsaved-1.ron")));
    }
    assert_eq!([read("mine.ron"), read("mine.unsaved-1.ron")], ["typed", "fifth"]);
    assert_eq!(file.changed().unwrap().unwrap().text().unwrap(), "typed");
}

#[test]
fn a_write_protected_file_stays_as_it_is_and_the_edit_is_kept_elsewhere() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("mine.ron", "first");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let mut file = MapFile::open(&path, Some(sandbox.path("backups/mine.ron"))).unwrap();
    let error = file.save("second").unwrap_err().to_string();
    assert!(error.contains("write-protected") && error.contains("mine.unsaved-1.ron"), "{error}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "first");
    assert_eq!(std::fs::read_to_string(sandbox.path("backups/mine.unsaved-1.ron")).unwrap(), "second");
}

#[test]
fn what_follows_a_ramp_by_name_stays_with_it_when_it_is_copied_and_goes_to_the_one_before_when_it_is_deleted() {
    let text = map_text(
        r#"Ramp(at: (0, 0, 0), length: 1000, height: 300), Group(items: [Ramp(name: "b", length: 500)]),
        Ramp(at: (9000, 0, 0), length: 100, height: 300), Box(after: "b", from: (0, 0, 0), to: (1, 1, 1))"#,
    );
    for (edit, end) in [(Edit::Copy(1), 1500.0), (Edit::Delete(1), 1000.0)] {
        let mut document = open(&text);
        document.apply(&edit).unwrap();
        assert_eq!(document.shown().layout.volumes[0].corners()[0], v(end, 0.0, 0.0), "{edit:?}");
    }
}

#[test]
fn a_stage_is_refused_where_the_end_would_stay_behind() {
    let refusal = open(shipped_text("surf_daybreak").unwrap()).apply(&Edit::Add(NewPart::Stage, SPOT)).unwrap_err();
    assert!(refusal.to_string().contains("the end would stay behind"));
}

fn random_edit(document: &mut Document, random: &mut Random) -> Edit {
    const PARTS: [NewPart; 9] = [
        NewPart::Ramp,
        NewPart::Curve,
        NewPart::LoneRamp,
        NewPart::Box,
        NewPart::Booster,
        NewPart::Checkpoint,
        NewPart::Stage,
        NewPart::Zone(ZoneKind::End),
        NewPart::Zone(ZoneKind::Teleport),
    ];
    let version = document.committed().clone();
    let any_item = random.below(version.outline.item_count());
    let any_ramp = version.layout.ramps.get(random.below(version.layout.ramps.len().max(1))).map(|ramp| ramp.item);
    let item = if random.below(2) == 0 { any_ramp.unwrap_or(any_item) } else { any_item };
    let dials = version.dials(item);
    document.selected = Some(item);
    match random.below(10) {
        0 | 1 => Edit::Add(PARTS[random.below(PARTS.len())], SPOT),
        2 => Edit::Copy(item),
        3 => Edit::Mirror(item),
        4 => Edit::Delete(item),
        5 => Edit::Place(item, [Placing::Flight, Placing::Joined, Placing::Offset, Placing::Fixed][random.below(4)]),
        _ if dials.is_empty() => Edit::Field { item: None, name: "description", text: Some(quoted("a \\ b\n/* c")) },
        _ => {
            let dial = dials[random.below(dials.len())];
            let value = dial.value + dial.unit.step(16.0) * random.between(-40.0, 40.0).round();
            Edit::Number { item, property: dial.property, value }
        }
    }
}

#[test]
fn after_random_edits_each_save_loads_as_what_was_shown_and_each_undo_gives_the_same_bytes_back() {
    const EDITS: usize = 40;
    let shipped = SHIPPED_MAPS.iter().map(|(_, text)| (*text).to_owned());
    let maps = [BY_HAND.to_owned(), parts::new_map(), generate(3, 0).unwrap().text].into_iter().chain(shipped);
    for (seed, first) in (0..).zip(maps) {
        let sandbox = Sandbox::new();
        let path = sandbox.write("map.ron", &first);
        let mut file = MapFile::open(&path, None).unwrap();
        let mut document = open(&file.text().unwrap());
        let mut random = Random::new(seed);
        let mut history = vec![first];
        for _ in 0..EDITS {
            let edit = random_edit(&mut document, &mut random);
            match document.apply(&edit) {
                Ok(true) => history.push(document.shown().text().to_owned()),
                Ok(false) => {}
                Err(refusal) => assert!(
                    !refusal.to_string().contains("Expected") || matches!(edit, Edit::Number { .. }),
                    "{edit:?}: {refusal}"
                ),
            }
            assert_eq!(Some(document.shown().text()), history.last().map(String::as_str), "{edit:?}");
            file.save(document.committed().text()).unwrap();
            assert_loads_as_shown(&path, &document);
        }
        assert!(history.len() > EDITS / 3, "too few edits were taken");
        for earlier in history.iter().rev().skip(1) {
            assert!(document.undo().unwrap());
            file.save(document.committed().text()).unwrap();
            assert_eq!(std::fs::read(&path).unwrap(), earlier.as_bytes());
        }
        assert!(!document.undo().unwrap());
        for later in &history[1..] {
            assert!(document.redo().unwrap());
            assert_eq!(document.shown().text(), later);
        }
    }
}

fn assert_loads_as_shown(path: &std::path::Path, document: &Document) {
    let map = wishdir::map::load(path, &Default::default()).unwrap();
    let layout = &document.shown().layout;
    let solids: Vec<_> = map.parts.iter().map(|part| part.shape.bounds()).collect();
    let is_built = |corners: &[Vec3]| {
        let shown = Bounds::around(corners.iter().copied());
        solids.iter().any(|solid| solid.min.abs_diff_eq(shown.min, 1.0) && solid.max.abs_diff_eq(shown.max, 1.0))
    };
    assert!(layout.ramps.iter().flat_map(|ramp| ramp.sections.windows(2)).all(|piece| is_built(piece.as_flattened())));
    assert!(
        layout.volumes.iter().filter(|volume| volume.role == Role::Solid).all(|volume| is_built(&volume.corners()))
    );
    let zones = layout.volumes.iter().filter(|volume| matches!(volume.role, Role::Zone(_)));
    assert!(zones.map(|zone| zone.bounds).eq(map.zones.iter().map(|zone| zone.bounds)));
}
