//! Writes small source maps.

pub const STONE: &str = "STONE/WALL";

/// A box. `top_extra` goes inside its top side.
pub fn solid_with(id: u32, [x0, y0, z0]: [i32; 3], [x1, y1, z1]: [i32; 3], material: &str, top_extra: &str) -> String {
    let planes = [
        format!("({x0} {y1} {z1}) ({x1} {y1} {z1}) ({x1} {y0} {z1})"),
        format!("({x0} {y0} {z0}) ({x1} {y0} {z0}) ({x1} {y1} {z0})"),
        format!("({x0} {y1} {z1}) ({x0} {y0} {z1}) ({x0} {y0} {z0})"),
        format!("({x1} {y1} {z0}) ({x1} {y0} {z0}) ({x1} {y0} {z1})"),
        format!("({x1} {y1} {z1}) ({x0} {y1} {z1}) ({x0} {y1} {z0})"),
        format!("({x1} {y0} {z0}) ({x0} {y0} {z0}) ({x0} {y0} {z1})"),
    ];
    let axes = "\"uaxis\" \"[1 0 0 0] 0.25\"\n\"vaxis\" \"[0 -1 0 0] 0.25\"";
    let sides = planes.iter().enumerate().map(|(index, plane)| {
        let extra = if index == 0 { top_extra } else { "" };
        format!("side\n{{\n\"plane\" \"{plane}\"\n\"material\" \"{material}\"\n{axes}\n{extra}}}\n")
    });
    format!("solid\n{{\n\"id\" \"{id}\"\n{}}}\n", sides.collect::<String>())
}

pub fn solid(id: u32, min: [i32; 3], max: [i32; 3], material: &str) -> String {
    solid_with(id, min, max, material, "")
}

/// A displacement of 5 by 5 points that starts at `start`, in which row N is raised by N times `rise`.
pub fn slope([x, y, z]: [i32; 3], rise: i32) -> String {
    let rows = |row: &dyn Fn(i32) -> String| -> String {
        (0..5).map(|index| format!("\"row{index}\" \"{}\"\n", row(index).repeat(5).trim())).collect()
    };
    let (normals, distances) = (rows(&|_| "0 0 1 ".into()), rows(&|row| format!("{} ", row * rise)));
    let keys = format!("\"power\" \"2\"\n\"startposition\" \"[{x} {y} {z}]\"");
    format!("dispinfo\n{{\n{keys}\nnormals\n{{\n{normals}}}\ndistances\n{{\n{distances}}}\n}}\n")
}

pub fn entity(class: &str, keys: &[(&str, &str)], inside: &str) -> String {
    let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("entity\n{{\n\"classname\" \"{class}\"\n{keys}{inside}}}\n")
}

pub fn world(solids: &str) -> String {
    format!("world\n{{\n\"id\" \"1\"\n\"classname\" \"worldspawn\"\n{solids}}}\n")
}

/// A little of everything: a floor, a displacement, a trigger with an output, a spawn and a cordon.
pub fn sample() -> String {
    let hill = solid_with(3, [256, 0, -16], [512, 256, 0], STONE, &slope([256, 0, 0], 8));
    let output = "connections\n{\n\"OnStartTouch\" \"!activator,AddOutput,gravity 0.5,0,-1\"\n}\n";
    let trigger = solid(4, [0, 0, 0], [64, 64, 64], "TOOLS/TOOLSTRIGGER") + output;
    world(&(solid(2, [-256, -256, -16], [256, 256, 0], STONE) + &hill))
        + &entity("trigger_multiple", &[("id", "7"), ("targetname", "café"), ("origin", "32 32 32")], &trigger)
        + &entity("info_player_start", &[("origin", "-64 0 1"), ("angles", "0 90 0")], "")
        + "cordon\n{\n\"mins\" \"(-999 -999 -999)\"\n\"maxs\" \"(999 999 999)\"\n\"active\" \"1\"\n}\n"
}
