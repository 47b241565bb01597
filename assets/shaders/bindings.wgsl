// What every shader of a map is given. Its files are joined into one by src/client/render/shader.rs,
// which also writes the `Feature_` and `Switch_` constants. The names tested with #ifdef come from `PipelineKey`.

struct Scene {
    shadow_from_world: mat4x4<f32>,
    zenith: vec3<f32>,
    clouds: f32,
    horizon: vec3<f32>,
    stars: f32,
    nadir: vec3<f32>,
    haze_a_unit: f32,
    sun: vec3<f32>,
    grid_glow: f32,
    sun_direction: vec3<f32>,
    shadow_texel: f32,
    ramp: vec3<f32>,
    floor: vec3<f32>,
    wall: vec3<f32>,
    grid: vec3<f32>,
    evens_light: u32,
}

// Each row is what U, V, 1 and the time add to it.
struct UvMap {
    u: vec4<f32>,
    v: vec4<f32>,
}

struct Material {
    colour: vec4<f32>,
    base_uv: UvMap,
    second_uv: UvMap,
    bump_uv: UvMap,
    detail_uv: UvMap,
    // The middle, the swing, and radians a second.
    pulse: vec3<f32>,
    cutoff: f32,
    envmap_tint: vec3<f32>,
    envmap_contrast: f32,
    selfillum_tint: vec3<f32>,
    envmap_saturation: f32,
    detail_tint: vec3<f32>,
    detail_factor: f32,
    // Where the fog starts and ends, and the depth of the pool.
    water_fog: vec3<f32>,
    refraction: f32,
    // Of the base texture, and of the bump map.
    frame_rates: vec2<f32>,
    first_frame: u32,
    seamless_scale: f32,
    envmap_fresnel: f32,
    envmap_mask_scale: f32,
    detail_mode: u32,
    features: u32,
}

struct Fog {
    colour: vec3<f32>,
    max_density: f32,
    range: vec2<f32>,
}

struct Frame {
    world_fog: Fog,
    sky_fog: Fog,
    seconds: f32,
    exposure: f32,
    brightness: f32,
    switches: u32,
    light_styles: array<vec4<f32>, 16>,
}

// What never changes about a copy of a mesh. See `InstanceData` for what each kind keeps in `vectors`.
struct Instance {
    tint: u32,
    // 0 where it has no baked light. Otherwise one more than where that starts.
    vertex_light: u32,
    vectors: array<vec4<f32>, 6>,
}

@group(0) @binding(1) var<uniform> frame: Frame;
@group(0) @binding(2) var picture_behind: texture_2d<f32>;
@group(0) @binding(3) var portal_pictures: texture_2d_array<f32>;
@group(0) @binding(4) var picture_sampler: sampler;

@group(1) @binding(0) var<uniform> scene: Scene;
@group(1) @binding(1) var<storage> instances: array<Instance>;
@group(1) @binding(2) var<storage> vertex_light: array<u32>;
@group(1) @binding(3) var shadows: texture_depth_2d;
@group(1) @binding(4) var shadow_sampler: sampler_comparison;
@group(1) @binding(5) var noise: texture_2d<f32>;
// It also serves every texture that does not share the base's.
@group(1) @binding(6) var plain_sampler: sampler;

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_sampler: sampler;
@group(2) @binding(2) var base: texture_2d_array<f32>;
@group(2) @binding(3) var second: texture_2d_array<f32>;
@group(2) @binding(4) var bump: texture_2d_array<f32>;
@group(2) @binding(5) var detail: texture_2d_array<f32>;
@group(2) @binding(6) var envmap_mask: texture_2d_array<f32>;
@group(2) @binding(7) var mask: texture_2d_array<f32>;
@group(2) @binding(8) var cubemap: texture_cube<f32>;
@group(2) @binding(9) var lightmap: texture_2d<f32>;

// A player stands on a face whose normal rises this much, and surfs one that rises less.
const WALKABLE = 0.7;
const SHEER = 0.02;
const LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uvs: vec4<f32>,
    @location(3) edges: vec4<f32>,
    @location(4) average: vec4<f32>,
    @location(5) shares: vec4<f32>,
    @location(6) light: vec2<u32>,
    // The rest is its `Placement`.
    @location(7) row_x: vec4<f32>,
    @location(8) row_y: vec4<f32>,
    @location(9) row_z: vec4<f32>,
    // Its instance, its entity's tint, and the frame of its texture.
    @location(10) numbers: vec3<u32>,
    @location(11) cut: vec2<f32>,
}

struct Point {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_eye: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // Where the map starts it, so that the grid moves with a door.
    @location(2) at_home: vec3<f32>,
    @location(3) uvs: vec4<f32>,
    @location(4) edges: vec4<f32>,
    @location(5) @interpolate(flat) average: vec4<f32>,
    // The share of the second texture, the glow, whether the grid runs along Z rather than X, and whether it may be a ramp.
    @location(6) shares: vec4<f32>,
    // What the entity or prop multiplies its material by.
    @location(7) tint: vec4<f32>,
    @location(8) prop_light: vec3<f32>,
    // The vertex's two words on its lightmap, then the frame of its texture, or its stand-in's pattern.
    @location(9) @interpolate(flat) indices: vec3<u32>,
    // Negative where it is cut away.
    @location(10) kept: f32,
}

// A surface's colour and alpha once it is lit, before fog.
alias Shaded = vec4<f32>;

fn has(feature: u32) -> bool {
    return (material.features & feature) != 0u;
}

fn is_on(wanted: u32) -> bool {
    return (frame.switches & wanted) != 0u;
}

// A feature that the low setting goes without.
fn has_costly(feature: u32) -> bool {
    return has(feature) && !is_on(Switch_LowDetail);
}

fn is_opaque() -> bool {
#ifdef Blending_Opaque
    return true;
#else ifdef Blending_Cutout
    return true;
#else
    return false;
#endif
}

// Cubemaps are stored in Source's axes.
fn to_source(direction: vec3<f32>) -> vec3<f32> {
    return vec3(direction.x, -direction.z, direction.y);
}

fn mapped(rows: UvMap, uv: vec2<f32>) -> vec2<f32> {
    let at = vec3(uv, 1.0);
    return vec2(dot(rows.u.xyz, at), dot(rows.v.xyz, at)) + fract(vec2(rows.u.w, rows.v.w) * frame.seconds);
}

fn hash(cell: vec3<f32>) -> vec3<f32> {
    var bits = bitcast<vec3<u32>>(vec3<i32>(cell)) * vec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    bits = vec3(bits.x ^ bits.y ^ bits.z);
    bits = (bits ^ (bits >> vec3(15u))) * vec3(0x2c1b3c6du, 0x297a2d39u, 0x27d4eb2fu);
    return vec3<f32>(bits >> vec3(8u)) / 16777216.0;
}
