// Water and Refract: surfaces that bend the picture behind them. On the low setting they are only see-through.

// The tilt of the surface at a point, along the texture's two axes.
fn ripple(in: Point) -> vec2<f32> {
    if has(Feature_Bump) {
        return bump_texel(in).rg * 2.0 - 1.0;
    }
    let drift = frame.seconds * 0.012;
    let spot = (in.at_home.xz + in.at_home.y * vec2(0.7, -0.9)) / 900.0;
    let swell = textureSampleLevel(noise, plain_sampler, spot + drift, 0.0).rg;
    let chop = textureSampleLevel(noise, plain_sampler, spot * 2.3 - drift, 0.0).ba;
    return (swell + chop - 1.0) * 0.3;
}

// What was drawn behind a point, looked at a share of the screen to one side. The brightness is taken off again.
fn behind(in: Point, shift: vec2<f32>) -> vec3<f32> {
    let at = saturate(in.clip.xy / view.size + shift);
    return pow(textureSampleLevel(picture_behind, picture_sampler, at, 0.0).rgb, vec3(frame.brightness));
}

// `own` is its light, and `filtered` is how much of what lies behind comes through.
fn in_front(in: Point, own: vec3<f32>, filtered: vec3<f32>, shift: vec2<f32>) -> Shaded {
    if is_on(Switch_LowDetail) || has(Feature_InSky) {
        let alpha = clamp(1.0 - dot(filtered, LUMINANCE), 0.05, 1.0);
        return vec4(own / alpha, alpha * in.tint.a);
    }
    return vec4(own + behind(in, shift) * filtered, in.tint.a);
}

fn shade_water(in: Point, normal: vec3<f32>, direction: vec3<f32>) -> Shaded {
    let tilt = ripple(in) / (1.0 + length(in.from_eye) / 1500.0);
    let facing = normalize(normal + vec3(tilt.x, 0.0, tilt.y));
    let glancing = 1.0 - abs(dot(direction, facing));
    let mirror = 0.04 + 0.6 * glancing * glancing * glancing;
    let bounced = reflect(direction, facing);
    var reflected = air(bounced) + scene.sun * (8.0 * pow(saturate(dot(bounced, scene.sun_direction)), 180.0));
    if has(Feature_Cubemap) {
        reflected = textureSampleLevel(cubemap, plain_sampler, to_source(bounced), 0.0).rgb;
    }
    // The fog lies along the way to the bottom of the pool. From below, the way out is clear.
    let way = material.water_fog.z / max(abs(direction.y), 0.05);
    let fogged = clamp((way - material.water_fog.x) / (material.water_fog.y - material.water_fog.x), 0.25, 0.85);
    let murk = select(fogged, 0.25, dot(direction, normal) > 0.0);
    let own = mix(material.colour.rgb * in.tint.rgb * (murk * (1.0 + tilt.x)), reflected * material.envmap_tint, mirror);
    return in_front(in, own, vec3((1.0 - murk) * (1.0 - mirror)), tilt * material.refraction);
}

fn shade_refract(in: Point, normal: vec3<f32>, direction: vec3<f32>) -> Shaded {
    let stored = select(vec4(0.5, 0.5, 1.0, 1.0), bump_texel(in), has(Feature_Bump));
    let facing = stored.rgb * 2.0 - 1.0;
    var own = vec3(0.0);
    if has_costly(Feature_Cubemap) {
        own = reflection(normalize(tangent_frame(in, normal) * facing + normal * 1.0e-3), direction) * stored.a;
    }
    return in_front(in, own, material.colour.rgb * in.tint.rgb, facing.xy * (material.refraction * stored.a));
}
