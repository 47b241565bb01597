// What is laid over the map: lines, see-through faces, and the limbs of riders. See src/client/render/sketch.rs.

// A line is as many pixels wide as it asks in a window up to this high, and wider in a larger one.
const BASE_WINDOW_HEIGHT = 720.0;
// Lines are drawn this much nearer than they are, so that those on a surface are not lost in it.
const LINE_PULL = 0.998;
// A line is cut where it comes nearer than this, which is just beyond the near plane.
const LINE_NEAR = 3.1;
// The corners of the two triangles of a quad.
const QUAD = array(vec2(0u, 0u), vec2(1u, 0u), vec2(1u, 1u), vec2(0u, 0u), vec2(1u, 1u), vec2(0u, 1u));

struct Sketched {
    @builtin(position) @invariant clip: vec4<f32>,
    @location(0) colour: vec4<f32>,
    @location(1) from_eye: vec3<f32>,
    // For a line, the distances between which it fades in.
    @location(2) @interpolate(flat) fade_in: vec2<f32>,
}

fn linear(colour: vec4<f32>) -> vec4<f32> {
    return vec4(from_srgb(colour.rgb), colour.a);
}

fn premultiplied(colour: vec3<f32>, alpha: f32) -> vec4<f32> {
    return vec4(colour * alpha, alpha);
}

struct Line {
    @location(0) start: vec3<f32>,
    @location(1) end: vec3<f32>,
    @location(2) start_colour: vec4<f32>,
    @location(3) end_colour: vec4<f32>,
    @location(4) pen: vec4<f32>,
}

// One end of a line, moved towards the other until it is ahead of the eye.
fn ahead_of_eye(end: vec3<f32>, other: vec3<f32>) -> vec3<f32> {
    let depth = -dot(end, view.axes[2]);
    let other_depth = -dot(other, view.axes[2]);
    if depth >= LINE_NEAR || other_depth <= LINE_NEAR {
        return end;
    }
    return mix(end, other, (LINE_NEAR - depth) / (other_depth - depth));
}

@vertex
fn place_line(@builtin(vertex_index) number: u32, line: Line) -> Sketched {
    var quad = QUAD;
    let is_end = quad[number].x == 1u;
    let start = ahead_of_eye(line.start - view.position, line.end - view.position);
    let end = ahead_of_eye(line.end - view.position, line.start - view.position);
    let start_clip = to_clip(start * LINE_PULL);
    let end_clip = to_clip(end * LINE_PULL);
    let along = (end_clip.xy / end_clip.w - start_clip.xy / start_clip.w) * view.size;
    let across = vec2(-along.y, along.x) / max(length(along), 1.0e-6);
    let width = line.pen.x * max(view.size.y / BASE_WINDOW_HEIGHT, 1.0);

    let middle = select(start_clip, end_clip, is_end);
    let shift = across * (f32(quad[number].y) * 2.0 - 1.0) * width / view.size;
    let depth = select(middle.z, middle.w * 0.999, line.pen.y > 0.0);
    let colour = linear(select(line.start_colour, line.end_colour, is_end));
    return Sketched(vec4(middle.xy + shift * middle.w, depth, middle.w), colour, select(start, end, is_end), line.pen.zw);
}

@fragment
fn shade_line(in: Sketched) -> @location(0) vec4<f32> {
    let faded = saturate((length(in.from_eye) - in.fade_in.x) / (in.fade_in.y - in.fade_in.x));
    return premultiplied(in.colour.rgb, in.colour.a * faded);
}

@vertex
fn place_face(@location(0) position: vec3<f32>, @location(1) colour: vec4<f32>) -> Sketched {
    let from_eye = position - view.position;
    return Sketched(to_clip(from_eye), linear(colour), from_eye, vec2(0.0));
}

@fragment
fn shade_face(in: Sketched) -> @location(0) vec4<f32> {
    return premultiplied(in.colour.rgb, in.colour.a);
}

struct Limb {
    @location(0) start: vec3<f32>,
    @location(1) end: vec3<f32>,
    @location(2) side: vec3<f32>,
    // Half its width and half its thickness at the start, and at the end.
    @location(3) girths: vec4<f32>,
    @location(4) colour: vec4<f32>,
}

// A limb's section is a square with its corners cut off.
const SECTION = array(
    vec2(1.0, 0.5), vec2(0.5, 1.0), vec2(-0.5, 1.0), vec2(-1.0, 0.5),
    vec2(-1.0, -0.5), vec2(-0.5, -1.0), vec2(0.5, -1.0), vec2(1.0, -0.5),
);
// Six rings make five bands. Each has the end that it is at, its size, and how far it stands out beyond that end.
const RINGS = array(
    vec3(0.0, 0.0, -0.55), vec3(0.0, 0.6, -0.55), vec3(0.0, 1.0, 0.0),
    vec3(1.0, 1.0, 0.0), vec3(1.0, 0.6, 0.55), vec3(1.0, 0.0, 0.55),
);

@vertex
fn place_limb(@builtin(vertex_index) number: u32, limb: Limb) -> Sketched {
    var quad = QUAD;
    var section = SECTION;
    var rings = RINGS;
    let corner = quad[number % 6u];
    let ring = rings[number / 48u + corner.y];
    let girth = mix(limb.girths.xy, limb.girths.zw, ring.x);
    let around = section[(number / 6u + corner.x) % 8u] * girth * ring.y;

    let along = normalize(limb.end - limb.start);
    let through = normalize(cross(along, limb.side) + vec3(1.0e-4));
    let middle = mix(limb.start, limb.end, ring.x) - view.position + along * (ring.z * min(girth.x, girth.y));
    let from_eye = middle + cross(through, along) * around.x + through * around.y;
    return Sketched(to_clip(from_eye), linear(limb.colour), from_eye, vec2(0.0));
}

// A rider takes none of the map's light, so that it shows in the darkest room. A bright rim sets it off from any wall.
@fragment
fn shade_limb(in: Sketched) -> @location(0) vec4<f32> {
    let normal = normalize(cross(dpdy(in.from_eye), dpdx(in.from_eye)));
    let facing = abs(dot(normal, normalize(in.from_eye)));
    let light = 0.5 + 0.35 * dot(normal, vec3(0.35, 0.87, 0.35)) + 0.25 * facing;
    let rim = pow(1.0 - facing, 3.0) * 0.25;
    return premultiplied(in.colour.rgb * light + rim, in.colour.a);
}
