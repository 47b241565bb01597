// Faces without a texture: the grid, or a stand-in for the kind of material that is missing.

const SMALL_CELL = 64.0;
const LARGE_CELL = 256.0;

// How much of a pixel the lines of a grid cover. They fade to their average before they would shimmer.
fn lines(at: vec2<f32>, pixel: vec2<f32>, cell: f32, width: f32) -> f32 {
    let drawn = max(vec2(width), pixel);
    let off = abs(fract(at / cell + 0.5) - 0.5) * cell;
    let sharp = saturate((drawn * 0.5 - off) / pixel + 0.5) * width / drawn;
    let cover = mix(sharp, vec2(width / cell), saturate(pixel * 4.0 / cell - 1.0));
    return max(cover.x, cover.y);
}

// From -1 to 1 in turn along each axis, and 0 once a pixel spans a cell.
fn stripes(at: vec2<f32>, pixel: vec2<f32>, cell: f32) -> vec2<f32> {
    let wave = (abs(fract(at / (2.0 * cell) + 0.25) - 0.5) - 0.25) * 4.0 * cell;
    return clamp(wave / pixel, vec2(-1.0), vec2(1.0)) * saturate(1.5 - pixel * 2.0 / cell);
}

// A face seen along the axis that it most nearly faces.
struct Flattened {
    at: vec2<f32>,
    // How far `at` moves from one pixel to the next.
    across: vec2<f32>,
    down: vec2<f32>,
    pixel: vec2<f32>,
    is_floor: bool,
    is_ramp: bool,
    // How much of the pixel is on a sharp edge, and how near it is to one.
    edge: f32,
    rim: f32,
    // How many pixels it is from the nearest sharp edge, and how many units.
    pixels_from_edge: f32,
    from_edge: f32,
}

fn least(four: vec4<f32>) -> f32 {
    return min(min(four.x, four.y), min(four.z, four.w));
}

fn flatten(in: Point, normal: vec3<f32>) -> Flattened {
    var out: Flattened;
    out.is_floor = normal.y >= WALKABLE;
    // No one will surf a hill in the 3D sky.
    out.is_ramp = !out.is_floor && normal.y > SHEER && in.shares.w > 0.5 && !has(Feature_InSky);
    let is_level = abs(normal.y) >= WALKABLE;
    let along_z = in.shares.z > 0.5;
    let across = dpdx(in.at_home);
    let down = dpdy(in.at_home);
    out.at = select(select(in.at_home.xy, in.at_home.zy, along_z), in.at_home.xz, is_level);
    out.across = select(select(across.xy, across.zy, along_z), across.xz, is_level);
    out.down = select(select(down.xy, down.zy, along_z), down.xz, is_level);
    out.pixel = abs(out.across) + abs(out.down) + 1.0e-4;

    let edge_pixel = fwidth(in.edges) + 1.0e-4;
    let edge_width = max(vec4(2.5), edge_pixel * 1.2);
    let on_edges = saturate((edge_width - in.edges) / edge_pixel + 0.5) * sqrt(2.5 / edge_width);
    out.edge = max(max(on_edges.x, on_edges.y), max(on_edges.z, on_edges.w));
    out.from_edge = least(in.edges);
    out.pixels_from_edge = least(in.edges / edge_pixel);
    out.rim = saturate(1.0 - out.from_edge / 48.0);
    return out;
}

struct Painted {
    colour: vec4<f32>,
    // What it gives off by itself.
    shine: vec3<f32>,
}

// Floors are chequered, ramps have bands along their height, and walls have plain large panels.
fn grid(in: Point, face: Flattened) -> Painted {
    let is_floor = face.is_floor;
    let is_ramp = face.is_ramp;
    // A texture's average looks duller than the texture did, so it is lifted. A colour that a map chose is not.
    let average = select(mix(vec3(0.16), vec3(1.0), in.average.rgb), in.average.rgb, in.average.a == 1.0);
    let own = pow(average, vec3(2.2)) * select(select(0.8, 1.0, is_ramp), 1.1, is_floor);
    var colour = select(select(scene.wall, scene.ramp, is_ramp), scene.floor, is_floor);
    colour = mix(colour, own, saturate(in.average.a * 2.0));
    let brightness = dot(colour, LUMINANCE);
    let small = stripes(face.at, face.pixel, SMALL_CELL);
    let large = stripes(face.at, face.pixel, LARGE_CELL);
    let pattern = select(select(0.0, small.y * 0.075, is_ramp), small.x * small.y * 0.06, is_floor);
    // A faint grain shows speed up close, between the lines.
    let grain = textureSampleLevel(noise, plain_sampler, face.at / 170.0, 0.0).b - 0.5;
    let nearness = saturate(1.0 - max(face.pixel.x, face.pixel.y) / 5.0);
    colour *= 1.0 + pattern + large.x * large.y * 0.05 + grain * 0.14 * nearness;

    let fine = lines(face.at, face.pixel, SMALL_CELL, 1.0) * select(0.12, 0.3, is_ramp || is_floor);
    let bold = lines(face.at, face.pixel, LARGE_CELL, 2.5) * select(0.28, 0.55, is_ramp);
    let ink = max(max(fine, bold), face.edge * select(0.5, 0.85, is_ramp));
    // Light lines would be lost on a light face, and too loud on a dark one.
    let is_lost = abs(dot(scene.grid, LUMINANCE) - brightness) < 0.45 * brightness || brightness > 0.55;
    let pale = mix(colour * select(1.0, 2.2, is_ramp), scene.grid, saturate(0.2 + brightness * 2.0));
    let pen = select(pale, colour * 0.45, is_lost);
    let glow = ink * ink * 1.2 + ink * 0.25 + face.rim * face.rim * face.rim * select(0.05, 0.16, is_ramp);
    // A ramp keeps some of its colour in the shade: it is what the player is looking for.
    let inked = mix(colour, pen, ink);
    let shine = scene.grid * (glow * scene.grid_glow) + inked * select(0.0, 0.14 + ink * 0.25, is_ramp);
    return Painted(vec4(inked * select(1.0, 0.92, is_ramp), ink), shine);
}

fn shade_untextured(in: Point, normal: vec3<f32>, direction: vec3<f32>) -> Shaded {
    let face = flatten(in, normal);
    var painted: Painted;
    if in.indices.z != 0u && is_on(Switch_StandIns) {
        painted = stand_in(in, face);
    } else {
        painted = grid(in, face);
    }
    // A map's own plain colours are left as its author chose them.
    let stands_for_texture = in.indices.z != 0u || (in.average.a > 0.0 && in.average.a < 1.0);
    if face.is_ramp && stands_for_texture {
        painted = marked_as_ramp(painted, face);
    }
    let tint = material.colour.rgb * in.tint.rgb;
    var colour = painted.colour.rgb * tint;
#ifdef Light_Lightmap
    colour *= untextured_light(baked_light(in), normal);
#else ifdef Light_Prop
    colour *= untextured_light(in.prop_light, normal);
#else ifndef Light_Unlit
    colour = in_sunlight(in, colour, normal, direction);
#endif
    colour = mix(colour + painted.shine * tint, pow(in.average.rgb, vec3(2.2)) * 1.15, in.shares.y);
    // Its lines stay more solid than the rest, so that glass can be seen.
    var glass = min(material.colour.a, 0.3) + painted.colour.a * 0.5;
    if face.is_ramp && stands_for_texture {
        // A glass ramp clouds over with distance, where its edges alone would be too fine to find.
        glass = mix(mix(0.45, 0.9, saturate(length(in.from_eye) / 3000.0)), 1.0, painted.colour.a);
    }
    let alpha = select(1.0, glass, has(Feature_SeeThrough));
    return vec4(colour, alpha * in.tint.a);
}

// Fully lit, faces of one plain colour would run together, so they still differ by the way that they face.
fn untextured_light(light: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    return select(evened(light, normal), vec3(0.75 * fill_light(normal)), is_on(Switch_Fullbright));
}
