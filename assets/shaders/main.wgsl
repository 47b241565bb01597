// The two entry points, which hand each family to its own file, and what all share: tint, fog and blending.

@vertex
fn vertex(in: Vertex) -> Point {
    var out: Point;
#ifdef Family_SkyDome
    out.clip = vec4(in.position.xy, 0.0, 1.0);
    out.from_eye = view.axes * vec3(in.position.xy / view.focal, -1.0);
#else
    let world_from_local = transpose(mat4x4(in.row_x, in.row_y, in.row_z, vec4(0.0, 0.0, 0.0, 1.0)));
    let index = in.numbers.x;
    out.tint = unpack_tint(instances[index].tint) * unpack_tint(in.numbers.y);
    out.indices = vec3(in.light, in.numbers.z);
    out.normal = (world_from_local * vec4(in.normal, 0.0)).xyz;
    out.uvs = in.uvs;
#ifdef Family_Sprite
    let world = place_sprite(in, index, world_from_local, &out);
#else ifdef Family_Beam
    let world = place_beam(in, index, world_from_local, &out);
#else ifdef Family_Particles
    let world = place_particle(in, index, world_from_local, &out);
#else
    let world = (world_from_local * vec4(in.position, 1.0)).xyz;
#endif
    out.from_eye = world - view.position;
#ifdef Family_Water
    // The sides of a body of water lie in the walls of its pool, which must win.
    out.clip = to_clip(out.from_eye * 1.0005);
#else ifdef LaidOn_true
    out.clip = to_clip(out.from_eye * 0.9998);
#else
    out.clip = to_clip(out.from_eye);
#endif
#ifdef Light_Prop
    out.prop_light = light_on_prop(index, in.light.x, normalize(out.normal));
#endif
#ifdef Family_Grid
    out.indices.z = u32(round(in.shares.z * 255.0));
#endif
    out.kept = (world.y - in.cut.x) * in.cut.y;
    out.at_home = in.position;
    out.edges = in.edges;
    out.average = in.average;
    out.shares = vec4(in.shares.xy, abs(in.normal.x) - abs(in.normal.z) + 0.49, in.shares.w);
#endif
    return out;
}

fn unpack_tint(bytes: u32) -> vec4<f32> {
    let tint = unpack4x8unorm(bytes);
    return vec4(from_srgb(tint.rgb), tint.a);
}

fn slope_colour(normal: vec3<f32>) -> vec3<f32> {
    let steep = select(vec3(0.55, 0.07, 0.06), vec3(0.06, 0.7, 0.12), normal.y > SHEER);
    return select(steep, vec3(0.08, 0.22, 0.8), normal.y >= WALKABLE);
}

// The colour of the fog or haze, and how much of it lies before a point.
fn fog_before(direction: vec3<f32>, distance: f32) -> vec4<f32> {
    if has(Feature_NoFog) || !is_on(Switch_Fog) {
        return vec4(0.0);
    }
    if scene.haze_a_unit > 0.0 {
        // Clear nearby, and half gone at the haze distance.
        let reach = distance * scene.haze_a_unit;
        return vec4(air(direction), 1.0 - exp2(-reach * sqrt(reach)));
    }
    var fog = frame.world_fog;
    if has(Feature_InSky) {
        fog = frame.sky_fog;
    }
    let thickness = clamp((distance - fog.range.x) / (fog.range.y - fog.range.x), 0.0, fog.max_density);
    return vec4(fog.colour, thickness * thickness);
}

fn shade(in: Point, direction: vec3<f32>) -> Shaded {
#ifdef Family_Sprite
    return shade_sprite(in);
#else ifdef Family_Beam
    return shade_beam(in);
#else ifdef Family_Particles
    return shade_particle(in);
#else ifdef Family_Portal
    return shade_portal(in);
#else ifdef Family_Water
    return shade_water(in, normalize(in.normal), direction);
#else ifdef Family_Refract
    return shade_refract(in, normalize(in.normal), direction);
#else
    let normal = normalize(in.normal);
#ifdef Family_Grid
    let shaded = shade_untextured(in, normal, direction);
#else
    let shaded = shade_textured(in, normal, direction);
#endif
    let by_slope = slope_colour(normal) * (0.35 + dot(shaded.rgb, LUMINANCE));
    return vec4(mix(shaded.rgb, by_slope, select(0.0, 0.85, is_on(Switch_SlopeTint))), shaded.a);
#endif
}

// The player's brightness lifts the shadows, and leaves black and white as they are.
fn brightened(colour: vec3<f32>) -> vec3<f32> {
    return pow(max(colour, vec3(0.0)), vec3(1.0 / frame.brightness));
}

// For what the shaders paint themselves: bright colours bend towards white instead of clipping, and a little grain
// hides the bands of a gradient.
fn softened(colour: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    let excess = max(colour - 0.8, vec3(0.0));
    let bent = colour - excess + excess / (1.0 + excess * 4.0);
    let grain = fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5;
    return bent + grain * 0.007 * sqrt(max(bent, vec3(0.0)));
}

// How much of a colour is the surface's own light, which blooms if it is bright. It goes in the picture's alpha.
fn glow_of(in: Point, colour: vec3<f32>) -> f32 {
    let brightest = max(colour.r, max(colour.g, colour.b));
    var own = 1.0;
#ifdef Family_Grid
    // Pale faces in the sun are bright too, so only what the map says is glowing counts.
    own = max(scene.grid_glow, in.shares.y);
#endif
    return max(select(0.0, own, has(Feature_Glows)), select(0.0, saturate(brightest - 1.0), has(Feature_Overbright)));
}

fn surface_pixel(in: Point, direction: vec3<f32>, distance: f32) -> vec4<f32> {
    let shaded = shade(in, direction);
    let alpha = select(saturate(shaded.a), 1.0, is_opaque());
    // What glows shows further through fog.
    let veil = fog_before(direction, distance) * vec4(1.0, 1.0, 1.0, 1.0 - in.shares.y * 0.5);
#ifdef Blending_Additive
    let light = brightened(shaded.rgb) * (alpha * (1.0 - veil.a));
    return vec4(light, glow_of(in, light) * max(light.r, max(light.g, light.b)));
#else ifdef Blending_Modulate
    // The blend doubles it, so that it can brighten as well as darken.
    return vec4(mix(vec3(1.0), shaded.rgb, alpha * (1.0 - veil.a)) * 0.5, 1.0);
#else
    var colour = mix(shaded.rgb, veil.rgb, veil.a);
#ifdef Family_Grid
    colour = softened(colour, in.clip.xy);
#endif
    let glow = glow_of(in, shaded.rgb) * (1.0 - veil.a);
    return vec4(brightened(colour) * alpha, select(alpha, glow, is_opaque()));
#endif
}

@fragment
fn fragment(in: Point) -> @location(0) vec4<f32> {
    let distance = length(in.from_eye);
    let direction = in.from_eye / distance;
#ifdef Family_SkyDome
    return vec4(brightened(sky(direction, in.clip.xy)), 0.0);
#else ifdef Family_SkyFace
    return vec4(brightened(sky(direction, in.clip.xy)), 0.0);
#else ifdef Family_SkyOpening
    return vec4(0.0);
#else
    var pixel = surface_pixel(in, direction, distance);
#ifdef Family_Portal
    pixel = with_view_through(in, pixel);
#endif
#ifdef SeeThrough_true
    if in.kept < 0.0 {
        discard;
    }
#endif
    return pixel;
#endif
}
