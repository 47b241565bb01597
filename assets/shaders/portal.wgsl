// A portal: the picture of where it leads, or else a shimmering veil, in a thin bright frame. Its corners run from -1 to 1.

const PORTAL_BLUE = vec3(0.15, 0.55, 1.0);

// 1 at the portal's edge, and 0 over all but its outermost part.
fn portal_frame(in: Point) -> f32 {
    return smoothstep(0.93, 1.0, max(abs(in.uvs.x), abs(in.uvs.y)));
}

fn shade_portal(in: Point) -> Shaded {
    let swirl = textureSampleLevel(noise, plain_sampler, in.uvs.xy * 0.15 + frame.seconds * 0.02, 0.0).r;
    let rings = 0.5 + 0.5 * sin(length(in.uvs.xy) * 12.0 + frame.seconds * 3.0 + swirl * 9.0);
    return vec4(PORTAL_BLUE * mix(0.08 + 0.2 * rings, 1.0, portal_frame(in)), 1.0);
}

// The picture was drawn with the same lens, so it is read at the same pixel.
fn with_view_through(in: Point, veil: vec4<f32>) -> vec4<f32> {
    if in.indices.z == 0u {
        return veil;
    }
    let beyond = textureLoad(portal_pictures, vec2<u32>(in.clip.xy), in.indices.z - 1u, 0);
    return mix(beyond, veil, portal_frame(in) * 0.6);
}
