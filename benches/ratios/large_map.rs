//! A generated VMF the size of today's large surf maps: 50,000 brushes and 512,000 displacement triangles.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use wishdir::collision::{Bounds, Vec3};

/// Each tile has 50 brushes: a floor, a curved ramp of 40 pieces, 4 pillars, a teleport, and 4 displacements of 128 triangles.
pub const TILES: u32 = 1000;
const TILE: f32 = 3072.0;
const RAMP_PIECES: u16 = 40;

#[derive(Default)]
struct Vmf {
    world: String,
    entities: String,
    ids: u32,
}

pub fn write(folder: &Path, tiles: u32) -> PathBuf {
    let mut vmf = Vmf::default();
    for tile in 0..tiles {
        vmf.add_tile(tile, (Vec3::new((tile % 10) as f32, (tile / 10 % 10) as f32, (tile / 100) as f32) - 5.0) * TILE);
    }
    let path = folder.join(format!("tiles_{tiles}.vmf"));
    let text =
        format!("versioninfo\n{{\n}}\nworld\n{{\n\"classname\" \"worldspawn\"\n{}}}\n{}", vmf.world, vmf.entities);
    std::fs::write(&path, text).expect("the map can be written");
    path
}

fn words(point: Vec3) -> String {
    format!("{} {} {}", point.x, point.y, point.z)
}

/// Three corners of each face of a box, its top first.
fn box_faces(from: Vec3, size: Vec3) -> Vec<[Vec3; 3]> {
    let corners = Bounds::between(from, from + size).corners();
    [[4, 6, 7], [0, 1, 3], [0, 2, 6], [1, 3, 7], [0, 1, 5], [2, 3, 7]]
        .map(|face| face.map(|corner| corners[corner]))
        .into()
}

impl Vmf {
    fn add_tile(&mut self, tile: u32, at: Vec3) {
        const WALL: &str = "concrete/wall";
        let mut solids = vec![self.solid(box_faces(at, Vec3::new(2800.0, 1400.0, 32.0)), WALL, "")];
        for index in 0..4_u8 {
            let along = f32::from(index) * 700.0;
            solids.push(self.solid(
                box_faces(at + Vec3::new(along + 300.0, 600.0, 32.0), Vec3::new(64.0, 64.0, 256.0)),
                WALL,
                "",
            ));
            let corner = at + Vec3::new(along, 1400.0, 0.0);
            solids.push(self.solid(
                box_faces(corner, Vec3::new(700.0, 700.0, 32.0)),
                "nature/ground",
                &hills(corner + Vec3::Z * 32.0),
            ));
        }
        let section = |piece: u16| {
            let (sin, cos) = (f32::from(piece) * 1.5).to_radians().sin_cos();
            let place = |radius: f32, z: f32| (at + Vec3::new(sin * radius, 2800.0 - cos * radius, z)).round();
            [place(2700.0, 1500.0), place(2250.0, 860.0), place(2700.0, 860.0)]
        };
        for (a, b) in (0..RAMP_PIECES).map(|piece| (section(piece), section(piece + 1))) {
            solids.push(self.solid(
                vec![[a[0], a[1], b[0]], [a[1], a[2], b[1]], [a[2], a[0], b[2]], a, b],
                "concrete/ramp",
                "",
            ));
        }
        self.world.extend(solids);
        let net = self.solid(box_faces(at - Vec3::Z * 200.0, Vec3::new(TILE, TILE, 16.0)), "tools/toolstrigger", "");
        let home = words(at + Vec3::new(100.0, 100.0, 33.0));
        let entities = &mut self.entities;
        _ = writeln!(
            entities,
            "entity\n{{\n\"classname\" \"trigger_teleport\"\n\"spawnflags\" \"1\"\n\"target\" \"t{tile}\"\n{net}}}"
        );
        _ = writeln!(
            entities,
            "entity\n{{\n\"classname\" \"info_teleport_destination\"\n\"targetname\" \"t{tile}\"\n\"origin\" \"{home}\"\n}}"
        );
    }

    /// `top_block` goes in the first face.
    fn solid(&mut self, faces: Vec<[Vec3; 3]>, material: &str, mut top_block: &str) -> String {
        let inside = faces.iter().flatten().sum::<Vec3>() / (faces.len() * 3) as f32;
        self.ids += 1;
        let mut text = format!("solid\n{{\n\"id\" \"{}\"\n", self.ids);
        for [a, b, c] in faces {
            let clockwise = if (a - b).cross(c - b).dot(a - inside) > 0.0 { [a, b, c] } else { [c, b, a] }.map(words);
            let axes = "\"uaxis\" \"[1 0 0 0] 0.25\"\n\"vaxis\" \"[0 -1 0 0] 0.25\"";
            _ = writeln!(
                text,
                "side\n{{\n\"plane\" \"({})\"\n\"material\" \"{material}\"\n{axes}\n{top_block}}}",
                clockwise.join(") (")
            );
            top_block = "";
        }
        text + "}\n"
    }
}

/// A displacement of power 3 with gentle bumps.
fn hills(corner: Vec3) -> String {
    let rows = |cell: &dyn Fn(u8, u8) -> String| {
        (0..9)
            .map(|row| {
                format!("\"row{row}\" \"{}\"\n", (0..9).map(|column| cell(row, column)).collect::<Vec<_>>().join(" "))
            })
            .collect::<String>()
    };
    let distances = rows(&|row, column| (row * (8 - row) * column * (8 - column).min(3) / 4).to_string());
    format!(
        "dispinfo\n{{\n\"power\" \"3\"\n\"startposition\" \"[{}]\"\nnormals\n{{\n{}}}\ndistances\n{{\n{distances}}}\n}}\n",
        words(corner),
        rows(&|_, _| "0 0 1".into())
    )
}
