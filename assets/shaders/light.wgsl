// The light that falls on a surface: baked for a face, baked for a prop, or from the theme's sun and sky.

const NO_STYLE = 255u;
// The three directions from which a bump-mapped face's extra lightmaps were lit, as columns.
const BUMP_BASIS = mat3x3(
    vec3(0.81649658, 0.0, 0.57735027),
    vec3(-0.40824829, 0.70710678, 0.57735027),
    vec3(-0.40824829, -0.70710678, 0.57735027),
);

// A face's pictures lie side by side on the page, style after style. This adds up one of them from each style.
fn lightmap_picture(in: Point, picture: u32) -> vec3<f32> {
    let width = f32(in.indices.y & 0xffffu);
    let pictures = in.indices.y >> 16u;
    let page = vec2<f32>(textureDimensions(lightmap));
    var light = vec3(0.0);
    for (var at = 0u; at < 4u; at++) {
        let style = (in.indices.x >> (8u * at)) & 0xffu;
        if style == NO_STYLE {
            break;
        }
        let luxel = in.uvs.zw + vec2(width * f32(at * pictures + picture), 0.0);
        light += textureSampleLevel(lightmap, plain_sampler, luxel / page, 0.0).rgb * frame.light_styles[style / 4u][style % 4u];
    }
    return light * frame.exposure;
}

fn baked_light(in: Point) -> vec3<f32> {
    return lightmap_picture(in, 0u);
}

// `shares` says how much of the light from each of the three directions a point takes.
fn bumped_light(in: Point, shares: vec3<f32>) -> vec3<f32> {
    if (in.indices.y >> 16u) == 1u {
        return baked_light(in);
    }
    return lightmap_picture(in, 1u) * shares.x + lightmap_picture(in, 2u) * shares.y + lightmap_picture(in, 3u) * shares.z;
}

fn light_on_prop(index: u32, vertex: u32, normal: vec3<f32>) -> vec3<f32> {
    let first = instances[index].vertex_light;
    if first != 0u {
        return pow(unpack4x8unorm(vertex_light[first - 1u + vertex]).rgb * 2.0, vec3(2.2)) * frame.exposure;
    }
    let facing = to_source(normal);
    var light = vec3(0.0);
    for (var axis = 0u; axis < 3u; axis++) {
        light += instances[index].vectors[2u * axis + u32(facing[axis] < 0.0)].rgb * (facing[axis] * facing[axis]);
    }
    return light * frame.exposure;
}

// Around 1, and different for each way that a face can be turned.
fn fill_light(normal: vec3<f32>) -> f32 {
    return 1.0 + 0.4 * dot(normal, vec3(0.5, 0.8, 0.25));
}

// Without textures there is little detail to show in shade or glare, so a map that lacks most of them has its baked light
// evened out, and no corner is black. That holds for all of the map or none, so that a prop matches the floor under it.
fn evened(light: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    if scene.evens_light == 0u {
        return light;
    }
    return light * pow(dot(light, LUMINANCE) + 0.03, -0.35) + 0.1 * fill_light(normal);
}

fn sunlit_share(in: Point, normal: vec3<f32>) -> f32 {
#ifdef Light_SunAndShadows
    if is_on(Switch_LowDetail) || is_on(Switch_Fullbright) {
        return 1.0;
    }
    // Lifted off the face, so that the face does not shade itself.
    let lifted = in.from_eye + view.position + (normal * 2.0 + scene.sun_direction * 0.5) * scene.shadow_texel;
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

fn in_sunlight(in: Point, colour: vec3<f32>, normal: vec3<f32>, direction: vec3<f32>) -> vec3<f32> {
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
}
