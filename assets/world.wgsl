// Draws all of a map: the grid, textures, water and the sky. Axes are Bevy's, with Y up; units are Source's.
// The names tested with #ifdef come from `PipelineKey` in src/client/render/material.rs.

#import bevy_pbr::mesh_functions::get_world_from_local
#import bevy_pbr::mesh_view_bindings::{globals, view}

struct Scene {
    shadow_from_world: mat4x4<f32>,
    zenith: vec3<f32>,
    clouds: f32,
    horizon: vec3<f32>,
    stars: f32,
    nadir: vec3<f32>,
    haze_distance: f32,
    sun: vec3<f32>,
    grid_glow: f32,
    sun_direction: vec3<f32>,
    shadow_texel: f32,
    ramp: vec3<f32>,
    slope_tint: f32,
    floor: vec3<f32>,
    wall: vec3<f32>,
    grid: vec3<f32>,
}

struct Material {
    colour: vec4<f32>,
    fog_colour: vec3<f32>,
    most_fog: f32,
    fog_range: vec2<f32>,
    cutoff: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> scene: Scene;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<uniform> material: Material;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var base: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var base_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var second: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var lightmap: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var shadows: texture_depth_2d;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var shadow_sampler: sampler_comparison;
@group(#{MATERIAL_BIND_GROUP}) @binding(8) var noise: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(9) var plain_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var sky_box: texture_cube<f32>;

// A player stands on a face whose normal rises this much, and surfs one that rises less.
const WALKABLE = 0.7;
const SHEER = 0.02;
const SMALL_CELL = 64.0;
const LARGE_CELL = 256.0;
// The light that a lightmap's full byte stands for.
const BRIGHTEST = 4.0;
const LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uvs: vec4<f32>,
    @location(3) edges: vec4<f32>,
    @location(4) tint: vec4<f32>,
    @location(5) shares: vec4<f32>,
}

struct Point {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_eye: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // Where the map starts it, so that the grid moves with a door.
    @location(2) at_home: vec3<f32>,
    @location(3) uvs: vec4<f32>,
    @location(4) edges: vec4<f32>,
    @location(5) @interpolate(flat) tint: vec4<f32>,
    // The share of the second texture, the glow, and whether the grid runs along Z rather than X.
    @location(6) shares: vec3<f32>,
}

@vertex
fn vertex(in: Vertex) -> Point {
    var out: Point;
#ifdef Family_SkyDome
    out.clip = vec4(in.position.xy, 0.0, 1.0);
    let seen = vec3(in.position.x / view.clip_from_view[0][0], in.position.y / view.clip_from_view[1][1], -1.0);
    out.from_eye = (view.world_from_view * vec4(seen, 0.0)).xyz;
#else
    let world_from_local = get_world_from_local(in.instance);
    let world = world_from_local * vec4(in.position, 1.0);
    out.clip = view.clip_from_world * world;
#ifdef Layer_Sky3d
    out.clip.z *= 1.0e-4;
#endif
#ifdef Family_Water
    // The sides of a body of water lie in the walls of its pool, which must win.
    out.clip.z *= 0.9995;
#endif
    out.from_eye = world.xyz - view.world_position;
    out.normal = (world_from_local * vec4(in.normal, 0.0)).xyz;
    out.at_home = in.position;
    out.uvs = in.uvs;
    out.edges = in.edges;
    out.tint = vec4(pow(in.tint.rgb, vec3(2.2)), in.tint.a);
    out.shares = vec3(in.shares.xy, abs(in.normal.x) - abs(in.normal.z) + 0.49);
#endif
    return out;
}

// The sky's colour without its sun, clouds and stars. Haze fades to it.
fn air(direction: vec3<f32>) -> vec3<f32> {
    let low = 1.0 - abs(direction.y);
    let far_end = select(scene.nadir, scene.zenith, direction.y > 0.0);
    let near_sun = saturate(dot(direction, scene.sun_direction));
    let halo = near_sun * near_sun * near_sun * near_sun;
    return mix(far_end, scene.horizon, low * low * low * low) + scene.sun * (halo * halo * 0.16);
}

fn hash(cell: vec3<f32>) -> vec3<f32> {
    var bits = bitcast<vec3<u32>>(vec3<i32>(cell)) * vec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    bits = vec3(bits.x ^ bits.y ^ bits.z);
    bits = (bits ^ (bits >> vec3(15u))) * vec3(0x2c1b3c6du, 0x297a2d39u, 0x27d4eb2fu);
    return vec3<f32>(bits >> vec3(8u)) / 16777216.0;
}

fn starlight(direction: vec3<f32>) -> vec3<f32> {
    let spot = direction * 70.0;
    let luck = hash(floor(spot));
    let off = length(fract(spot) - 0.25 - luck * 0.5);
    let size = fract(luck.x * 91.0);
    let shine = saturate(1.0 - off / (0.1 + 0.12 * size * size * size));
    return mix(vec3(0.6, 0.75, 1.0), vec3(1.0, 0.85, 0.7), luck.y) * (shine * shine * (0.3 + 2.5 * size * size));
}

fn sky(direction: vec3<f32>) -> vec3<f32> {
#ifdef SkyBox_true
    return textureSampleLevel(sky_box, plain_sampler, direction, 0.0).rgb;
#else
    var colour = air(direction);
    let height = abs(direction.y);
    if scene.stars > 0.0 {
        colour += starlight(direction) * (scene.stars * saturate(height * 5.0));
    }
    let off_sun = 1.0 - dot(direction, scene.sun_direction);
    colour += scene.sun * (smoothstep(0.0007, 0.0005, off_sun) * 2.0 + 0.0006 / (off_sun + 0.0016));
    if scene.clouds > 0.0 {
        // One layer lies overhead, and a sea of cloud below.
        let spot = direction.xz / (height + 0.12) * 0.11 + sign(direction.y) * 0.31 + globals.time * 0.0008;
        let shape = textureSampleLevel(noise, plain_sampler, spot, 0.0).r;
        let detail = textureSampleLevel(noise, plain_sampler, spot * 3.7 + scene.sun_direction.xz * 0.02, 0.0).g;
        let density = shape * 0.8 + detail * 0.2 - 0.68 + scene.clouds * 0.32;
        let lit = mix(scene.horizon, scene.sun, 0.55) * (0.35 + 0.75 * sqrt(dot(scene.horizon, LUMINANCE)));
        let cloud = mix(lit, mix(scene.horizon, scene.zenith, 0.35) * 0.9, smoothstep(0.05, 0.4, density));
        let strength = select(0.5, 0.9, direction.y > 0.0) * smoothstep(0.01, 0.22, height);
        colour = mix(colour, cloud, smoothstep(0.0, 0.16, density) * strength);
    }
    return colour;
#endif
}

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

struct Shading {
    colour: vec4<f32>,
    shine: vec3<f32>,
}

// Floors are chequered, ramps have bands along their height, and walls have plain large panels.
fn grid(in: Point, normal: vec3<f32>) -> Shading {
    let is_floor = normal.y >= WALKABLE;
#ifdef Layer_Sky3d
    // No one will surf a hill in the 3D sky.
    let is_ramp = false;
#else
    let is_ramp = !is_floor && normal.y > SHEER;
#endif
    let is_level = abs(normal.y) >= WALKABLE;
    let along_z = in.shares.z > 0.5;
    let step = fwidth(in.at_home) + 1.0e-4;
    let at = select(select(in.at_home.xy, in.at_home.zy, along_z), in.at_home.xz, is_level);
    let pixel = select(select(step.xy, step.zy, along_z), step.xz, is_level);

    var colour = select(select(scene.wall, scene.ramp, is_ramp), scene.floor, is_floor);
    let own = in.tint.rgb * select(select(0.8, 1.0, is_ramp), 1.1, is_floor);
    colour = mix(colour, own, select(saturate(in.tint.a * 2.0), in.tint.a, is_ramp));
    let brightness = dot(colour, LUMINANCE);
    let small = stripes(at, pixel, SMALL_CELL);
    let large = stripes(at, pixel, LARGE_CELL);
    let pattern = select(select(0.0, small.y * 0.075, is_ramp), small.x * small.y * 0.06, is_floor);
    // A faint grain shows speed up close, between the lines.
    let grain = textureSampleLevel(noise, plain_sampler, at / 170.0, 0.0).b - 0.5;
    colour *= 1.0 + pattern + large.x * large.y * 0.05 + grain * 0.14 * saturate(1.0 - max(pixel.x, pixel.y) / 5.0);

    let edge_pixel = fwidth(in.edges) + 1.0e-4;
    let edge_width = max(vec4(2.5), edge_pixel * 1.2);
    let on_edges = saturate((edge_width - in.edges) / edge_pixel + 0.5) * sqrt(2.5 / edge_width);
    let edge = max(max(on_edges.x, on_edges.y), max(on_edges.z, on_edges.w));
    let inside = min(min(in.edges.x, in.edges.y), min(in.edges.z, in.edges.w));
    let rim = saturate(1.0 - inside / 48.0);

    let fine = lines(at, pixel, SMALL_CELL, 1.0) * select(0.12, 0.3, is_ramp || is_floor);
    let bold = lines(at, pixel, LARGE_CELL, 2.5) * select(0.28, 0.55, is_ramp);
    let ink = max(max(fine, bold), edge * select(0.5, 0.85, is_ramp));
    // Light lines would be lost on a light face, and too loud on a dark one.
    let is_lost = abs(dot(scene.grid, LUMINANCE) - brightness) < 0.45 * brightness || brightness > 0.55;
    let pale = mix(colour * select(1.0, 2.2, is_ramp), scene.grid, saturate(0.2 + brightness * 2.0));
    let pen = select(pale, colour * 0.45, is_lost);
    let glow = ink * ink * 1.2 + ink * 0.25 + rim * rim * rim * select(0.05, 0.16, is_ramp);
    let alpha = select(min(material.colour.a, 0.3) + ink * 0.5, 1.0, opaque());
    // A ramp keeps some of its colour in the shade: it is what the player is looking for.
    let inked = mix(colour, pen, ink);
    let shine = scene.grid * (glow * scene.grid_glow) + inked * select(0.0, 0.14 + ink * 0.25, is_ramp);
    return Shading(vec4(inked * material.colour.rgb * select(1.0, 0.92, is_ramp), alpha), shine);
}

fn opaque() -> bool {
#ifdef Opacity_Translucent
    return false;
#else ifdef Opacity_Additive
    return false;
#else
    return true;
#endif
}

fn textured(in: Point) -> Shading {
    var colour = textureSample(base, base_sampler, in.uvs.xy);
#ifdef Family_TwoTextures
    colour = mix(colour, textureSample(second, base_sampler, in.uvs.xy), in.shares.x);
#endif
    return Shading(colour * material.colour, vec3(0.0));
}

fn water(in: Point, normal: vec3<f32>, direction: vec3<f32>) -> Shading {
    let drift = globals.time * 0.012;
    let spot = (in.at_home.xz + in.at_home.y * vec2(0.7, -0.9)) / 900.0;
    let swell = textureSampleLevel(noise, plain_sampler, spot + drift, 0.0).rg;
    let chop = textureSampleLevel(noise, plain_sampler, spot * 2.3 - drift, 0.0).ba;
    let ripple = (swell + chop - 1.0) * 0.3 / (1.0 + length(in.from_eye) / 1500.0);
    let facing = normalize(normal + vec3(ripple.x, 0.0, ripple.y));
    let glancing = 1.0 - abs(dot(direction, facing));
    let mirror = 0.06 + 0.6 * glancing * glancing * glancing;
    let bounced = reflect(direction, facing);
    let glint = pow(saturate(dot(bounced, scene.sun_direction)), 180.0);
    let colour = mix(material.colour.rgb * (1.0 + ripple.x * 2.5), air(bounced), mirror) + scene.sun * glint;
    return Shading(vec4(colour, 0.72 + mirror * 0.4), vec3(0.0));
}

fn sunlit_share(in: Point, normal: vec3<f32>) -> f32 {
#ifdef Light_SunAndShadows
    // Lifted off the face, so that the face does not shade itself.
    let lifted = in.from_eye + view.world_position + (normal * 2.0 + scene.sun_direction * 0.5) * scene.shadow_texel;
    let at = (scene.shadow_from_world * vec4(lifted, 1.0)).xyz;
    let step = 0.6 / vec2<f32>(textureDimensions(shadows));
    let depth = min(at.z, 1.0);
    let lit = textureSampleCompareLevel(shadows, shadow_sampler, at.xy + step, depth)
        + textureSampleCompareLevel(shadows, shadow_sampler, at.xy - step, depth)
        + textureSampleCompareLevel(shadows, shadow_sampler, at.xy + vec2(step.x, -step.y), depth)
        + textureSampleCompareLevel(shadows, shadow_sampler, at.xy + vec2(-step.x, step.y), depth);
    return smoothstep(0.0, 4.0, lit);
#else
    return 1.0;
#endif
}

// The hue of a part of the sky, at a brightness that keeps a night map playable.
fn sky_light(colour: vec3<f32>) -> vec3<f32> {
    let brightness = dot(colour, LUMINANCE);
    return mix(vec3(1.0), (colour + 0.02) / (brightness + 0.02), 0.3) * (0.72 + 0.4 * sqrt(brightness));
}

fn lit(in: Point, colour: vec3<f32>, normal: vec3<f32>, direction: vec3<f32>) -> vec3<f32> {
#ifdef Light_Unlit
    return colour;
#else ifdef Light_Baked
    let baked = textureSampleLevel(lightmap, plain_sampler, in.uvs.zw, 0.0).rgb * BRIGHTEST;
    // A little light everywhere, so that no corner is black.
    let fill = 1.0 + 0.4 * dot(normal, vec3(0.5, 0.8, 0.25));
#ifdef Family_Grid
    // The grid has no detail to show in shade or glare, so its light is evened out.
    return colour * (baked * inverseSqrt(dot(baked, LUMINANCE) + 0.03) * 0.8 + 0.1 * fill);
#else
    return colour * (baked + 0.035 * fill);
#endif
#else
    let above = sky_light(mix(scene.horizon, scene.zenith, 0.6));
    let below = sky_light(mix(scene.horizon, scene.nadir, 0.6));
    let sunward = dot(normal, scene.sun_direction);
    // The sky is brighter towards the sun and a little to one side, so that shaded faces differ too.
    let ambient = mix(below * 0.3, above * 0.52, normal.y * 0.5 + 0.5) * (1.0 + 0.22 * sunward + 0.1 * normal.x);
    let sun = scene.sun * (saturate(sunward) * sunlit_share(in, normal));
    let gloss = pow(saturate(dot(normal, normalize(scene.sun_direction - direction))), 48.0);
    let glancing = 1.0 - abs(dot(direction, normal));
    let sheen = scene.horizon * (glancing * glancing * glancing * glancing * 0.07);
    // A pale face takes less light, so that its grid is not lost in the glare.
    let exposure = 1.0 - 0.3 * dot(colour, LUMINANCE);
    return colour * (ambient + sun * 0.66) * exposure + sun * (gloss * 0.1) + sheen;
#endif
}

fn slope_colour(normal: vec3<f32>) -> vec3<f32> {
    let steep = select(vec3(0.55, 0.07, 0.06), vec3(0.06, 0.7, 0.12), normal.y > SHEER);
    return select(steep, vec3(0.08, 0.22, 0.8), normal.y >= WALKABLE);
}

// The colour of the fog or haze, and how much of it lies before a point.
fn fog(direction: vec3<f32>, distance: f32) -> vec4<f32> {
    if material.most_fog > 0.0 {
        let share = (distance - material.fog_range.x) / (material.fog_range.y - material.fog_range.x);
        let thickness = clamp(share, 0.0, material.most_fog);
        return vec4(material.fog_colour, thickness * thickness);
    }
    // Clear nearby, and half gone at the haze distance.
    let reach = distance / scene.haze_distance;
    return vec4(air(direction), 1.0 - exp2(-reach * sqrt(reach)));
}

fn surface(in: Point, direction: vec3<f32>, distance: f32) -> vec4<f32> {
    let normal = normalize(in.normal);
#ifdef Family_Grid
    let shading = grid(in, normal);
#else ifdef Family_Water
    let shading = water(in, normal, direction);
#else
    let shading = textured(in);
#endif
#ifdef Opacity_Cutout
    if shading.colour.a < material.cutoff {
        discard;
    }
#endif
    var colour = mix(lit(in, shading.colour.rgb, normal, direction) + shading.shine, in.tint.rgb * 1.15, in.shares.y);
    colour = mix(colour, slope_colour(normal) * (0.35 + dot(colour, LUMINANCE)), scene.slope_tint * 0.85);
    let veil = fog(direction, distance) * vec4(1.0, 1.0, 1.0, 1.0 - in.shares.y * 0.5);
    let alpha = select(saturate(shading.colour.a), 1.0, opaque());
#ifdef Opacity_Additive
    return vec4(colour * (alpha * (1.0 - veil.a)), 0.0);
#else
    return vec4(mix(colour, veil.rgb, veil.a) * alpha, alpha);
#endif
}

@fragment
fn fragment(in: Point) -> @location(0) vec4<f32> {
    let distance = length(in.from_eye);
    let direction = in.from_eye / distance;
#ifdef Family_SkyDome
    let colour = vec4(sky(direction), 1.0);
#else ifdef Family_SkyFace
    let colour = vec4(sky(direction), 1.0);
#else
    let colour = surface(in, direction, distance);
#endif
    // Bright colours bend towards white instead of clipping, and a little grain hides the bands of a gradient.
    let excess = max(colour.rgb - 0.8, vec3(0.0));
    let bent = colour.rgb - excess + excess / (1.0 + excess * 4.0);
    let grain = fract(dot(in.clip.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    return vec4(bent + grain * 0.007 * sqrt(max(bent, vec3(0.0))), colour.a);
}
