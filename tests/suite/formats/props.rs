//! Props, and the collision files of their models.

use super::make_assets::{phy, prism, wedge};
use super::make_bsp::sample;
use super::make_vmf::{entity, world};
use super::{Solids, assert_mentions, open, open_bytes, write_all};
use crate::support::Sandbox;
use wishdir::collision::EntityId;
use wishdir::source::mdl::Model;

const WEDGE: &str = "Models/Test/Wedge.mdl";

#[test]
fn a_static_prop_is_solid_as_its_pieces_as_its_box_or_not_at_all() {
    // Turned a quarter, the wedge rises towards -x from x = 0. The hull's uphill edge is 16 further up.
    for (solid, height) in [(6, 24.0), (2, 64.0), (0, 0.0)] {
        let bsp = sample().prop(WEDGE, [0.0; 3], [0.0, 90.0, 0.0], solid).pack(&wedge(), true);
        for map in [bsp.bytes(), bsp.lzma_bytes()].map(open_bytes) {
            assert_eq!((Solids::of(&map).floor_at(-8.0, 64.0), map.warnings.clone()), (Some(height), vec![]));
        }
    }
}

#[test]
fn a_source_maps_props_are_found_beside_it_and_a_dynamic_one_belongs_to_its_entity() {
    let sandbox = Sandbox::new();
    write_all(&sandbox, "game", &wedge());
    let piece = |x: f32| {
        prism([x, x + 64.0].map(|x| [[x, 0.0, 0.0], [x, 64.0, 0.0], [x, 64.0, 64.0]]).concat().try_into().unwrap())
    };
    sandbox.write("game/models/test/wedge.phy", phy(&[piece(0.0), piece(64.0), piece(128.0)]));
    let prop = |class, origin| entity(class, &[("model", WEDGE), ("solid", "6"), ("origin", origin)], "");
    let text = world("") + &prop("prop_static", "0 0 0") + &prop("prop_dynamic", "0 500 100");
    let map = open(sandbox.write("game/maps/props.vmf", text));
    assert_eq!(
        map.parts.iter().map(|part| part.entity).collect::<Vec<_>>(),
        [[None; 3], [Some(EntityId::new(2)); 3]].concat()
    );
    assert!(
        map.parts
            .iter()
            .all(|part| matches!(&part.shape, wishdir::collision::Shape::Convex(it) if it.faces.len() == 5))
    );
    assert_eq!(Solids::of(&map).floor_at(180.0, 508.0), Some(124.0));
}

#[test]
fn thousands_of_copies_of_a_prop_share_its_pieces_and_each_is_solid() {
    let sandbox = Sandbox::new();
    let piece = |piece: u8| {
        let ends = [0.0, 1.0].map(|end| f32::from(piece) + end);
        prism(ends.map(|x| [[x, 0.0, 0.0], [x, 64.0, 0.0], [x, 64.0, 64.0]]).concat().try_into().unwrap())
    };
    sandbox.write("models/test/wedge.phy", phy(&(0..100).map(piece).collect::<Vec<_>>()));
    let prop = |index: i32| {
        let origin = format!("{} {} 0", index % 50 * 200, index / 50 * 200);
        entity("prop_static", &[("model", WEDGE), ("solid", "6"), ("origin", &origin)], "")
    };
    // Placed in full, their 300,000 pieces would be past the limit.
    let map = open(sandbox.write("forest.vmf", world("") + &(0..3000).map(prop).collect::<String>()));
    assert_eq!(map.parts.len(), 3000);
    assert_eq!(Solids::of(&map).floor_at(49.0 * 200.0 + 50.0, 59.0 * 200.0 + 8.0), Some(24.0));

    // A scaled copy is placed in full, and keeps its place among the others.
    let scaled = entity("prop_static", &[("model", WEDGE), ("solid", "6"), ("uniformscale", "2")], "");
    let map = open(sandbox.write("mixed.vmf", world("") + &scaled + &(0..300).map(prop).collect::<String>()));
    let is_shared = map.parts.iter().map(|part| matches!(part.shape, wishdir::collision::Shape::Instance(_)));
    assert_eq!(is_shared.collect::<Vec<_>>(), [vec![false; 100], vec![true; 300]].concat());
}

#[test]
fn a_solid_prop_whose_model_is_missing_or_damaged_is_reported_and_costs_only_itself() {
    let bsp = sample().prop(WEDGE, [0.0; 3], [0.0; 3], 6);
    let mut cut_off = wedge();
    cut_off[3].1.truncate(100);
    for map in [bsp.bytes(), bsp.pack(&cut_off, false).bytes()].map(open_bytes) {
        assert_eq!((map.parts.len(), map.missing_solid_props["models/test/wedge.mdl"]), (3, 1));
        assert_mentions(map.warnings.last().unwrap(), &["passes through", "wedge.mdl"]);
    }
}

#[test]
fn a_models_triangles_face_outwards_and_its_material_is_found() {
    let files = open_bytes(sample().pack(&wedge(), false).bytes()).scenery.files;
    let model = Model::load("models/test/wedge.mdl", &files, 1000).unwrap().unwrap();
    let mesh = &model.meshes[0];
    assert_eq!(mesh.triangles.len(), 2);
    for [a, b, c] in mesh.triangles.iter().map(|triangle| triangle.map(|at| mesh.vertices[at as usize])) {
        assert!((b.position - a.position).cross(c.position - a.position).normalize().dot(a.normal) > 0.99);
    }
    assert!(files.has(&format!("materials/{}.vmt", model.materials[model.material(mesh, 0).unwrap()])));
    assert_mentions(&Model::load("models/test/wedge.mdl", &files, 1).unwrap_err().to_string(), &["limit"]);
}

#[test]
fn times_compete_whatever_props_are_only_drawn_but_not_across_solid_ones() {
    let key = |bsp: super::make_bsp::Bsp| {
        let level = wishdir::Level::new(open_bytes(bsp.bytes()).map);
        wishdir::runs::Attempt::new(level, wishdir::Rules::default()).key().clone()
    };
    let with_prop = |solid| sample().prop(WEDGE, [0.0, 128.0, 0.0], [0.0; 3], solid);
    assert_eq!(key(with_prop(0).pack(&wedge(), false)), key(sample()));
    assert_ne!(key(with_prop(6).pack(&wedge(), false)), key(sample()));
    // Without its model, the player passes through it.
    assert_eq!(key(with_prop(6)), key(sample()));
}

#[test]
fn modelscale_changes_how_a_prop_looks_and_not_its_collision() {
    let sandbox = Sandbox::new();
    write_all(&sandbox, "game", &wedge());
    let open_prop = |class, keys: &[_]| {
        let prop = entity(class, &[&[("model", WEDGE), ("solid", "6")], keys].concat(), "");
        let map = open(sandbox.write("game/map.vmf", world("") + &prop));
        (map.scenery.props[0].scale, map.parts[0].shape.bounds().max.z.round())
    };
    assert_eq!(open_prop("prop_dynamic", &[("modelscale", "2")]), (2.0, 64.0));
    assert_eq!(open_prop("prop_static", &[("uniformscale", "2")]), (2.0, 128.0));
    assert_eq!(open_prop("prop_door_rotating", &[("solid", "0")]), (1.0, 64.0));
}
