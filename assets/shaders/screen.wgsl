// Passes that cover their whole target: the three steps of bloom, and putting the frame together.

// The blur reaches so many pixels of the small picture to each side.
const BLUR_REACH = 8;
const BLOOM_STRENGTH = 0.55;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var source_sampler: sampler;
@group(1) @binding(0) var bloom: texture_2d<f32>;
@group(1) @binding(1) var bloom_sampler: sampler;
@group(2) @binding(0) var hud: texture_2d<f32>;

struct Pixel {
    @builtin(position) clip: vec4<f32>,
    // From the top left, as shares of the target.
    @location(0) at: vec2<f32>,
}

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> Pixel {
    let at = vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Pixel(vec4(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, 0.0, 1.0), at);
}

// How much a pixel of the map blooms. Its alpha says how much of its light is its own.
fn glow(pixel: vec4<f32>) -> f32 {
    return pixel.a * smoothstep(0.6, 1.0, max(pixel.r, max(pixel.g, pixel.b)));
}

// The mean of the glowing light in the block of the picture that a pixel stands for. Every pixel of it is read, or thin
// lines would flicker.
@fragment
fn gather(in: Pixel) -> @location(0) vec4<f32> {
    let size = textureDimensions(source);
    let side = u32(ceil(dpdy(in.at.y) * f32(size.y) - 0.01));
    let corner = vec2<u32>(max(in.at * vec2<f32>(size) - f32(side) / 2.0 + 0.5, vec2(0.0)));
    var light = vec3(0.0);
    for (var y = 0u; y < side; y++) {
        for (var x = 0u; x < side; x++) {
            let pixel = textureLoad(source, min(corner + vec2(x, y), size - 1u), 0);
            light += pixel.rgb * glow(pixel);
        }
    }
    return vec4(light / f32(side * side), 1.0);
}

// A tight core with a wide, faint skirt.
fn blurred(in: Pixel, direction: vec2<i32>) -> vec4<f32> {
    let last = vec2<i32>(textureDimensions(source)) - 1;
    var sum = vec4(0.0);
    for (var step = -BLUR_REACH; step <= BLUR_REACH; step++) {
        let squared = f32(step * step);
        let weight = exp(-squared / 3.0) + 0.35 * exp(-squared / 22.0);
        let at = clamp(vec2<i32>(in.clip.xy) + direction * step, vec2(0), last);
        sum += vec4(textureLoad(source, at, 0).rgb, 1.0) * weight;
    }
    return sum / sum.a;
}

@fragment
fn blur_across(in: Pixel) -> @location(0) vec4<f32> {
    return blurred(in, vec2(1, 0));
}

@fragment
fn blur_down(in: Pixel) -> @location(0) vec4<f32> {
    return blurred(in, vec2(0, 1));
}

@fragment
fn compose(in: Pixel) -> @location(0) vec4<f32> {
    let map = textureLoad(source, min(vec2<u32>(in.clip.xy), textureDimensions(source) - 1u), 0);
    let over = textureLoad(hud, vec2<u32>(in.clip.xy), 0);
    // What glows keeps its own colour, and lights what is round it.
    let halo = textureSampleLevel(bloom, bloom_sampler, in.at, 0.0).rgb * (BLOOM_STRENGTH * (1.0 - glow(map)));
    let lit = map.rgb + halo * (1.0 - map.rgb);
    return vec4(lit * (1.0 - over.a) + over.rgb, 1.0);
}
