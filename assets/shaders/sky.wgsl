// The sky: the map's own sky box, or one painted from its theme.

// The sky's colour without its sun, clouds and stars. Haze fades to it.
fn air(direction: vec3<f32>) -> vec3<f32> {
    let low = 1.0 - abs(direction.y);
    let far_end = select(scene.nadir, scene.zenith, direction.y > 0.0);
    let near_sun = saturate(dot(direction, scene.sun_direction));
    let halo = near_sun * near_sun * near_sun * near_sun;
    return mix(far_end, scene.horizon, low * low * low * low) + scene.sun * (halo * halo * 0.16);
}

fn starlight(direction: vec3<f32>) -> vec3<f32> {
    let spot = direction * 70.0;
    let luck = hash(floor(spot));
    let off = length(fract(spot) - 0.25 - luck * 0.5);
    let size = fract(luck.x * 91.0);
    let shine = saturate(1.0 - off / (0.1 + 0.12 * size * size * size));
    return mix(vec3(0.6, 0.75, 1.0), vec3(1.0, 0.85, 0.7), luck.y) * (shine * shine * (0.3 + 2.5 * size * size));
}

fn sky(direction: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    if has(Feature_Cubemap) {
        return textureSampleLevel(cubemap, plain_sampler, to_source(direction), 0.0).rgb;
    }
    var colour = air(direction);
    let height = abs(direction.y);
    if scene.stars > 0.0 {
        colour += starlight(direction) * (scene.stars * saturate(height * 5.0));
    }
    let off_sun = 1.0 - dot(direction, scene.sun_direction);
    colour += scene.sun * (smoothstep(0.0007, 0.0005, off_sun) * 2.0 + 0.0006 / (off_sun + 0.0016));
    if scene.clouds > 0.0 {
        // One layer lies overhead, and a sea of cloud below.
        let spot = direction.xz / (height + 0.12) * 0.11 + sign(direction.y) * 0.31 + frame.seconds * 0.0008;
        let shape = textureSampleLevel(noise, plain_sampler, spot, 0.0).r;
        let detail = textureSampleLevel(noise, plain_sampler, spot * 3.7 + scene.sun_direction.xz * 0.02, 0.0).g;
        let density = shape * 0.8 + detail * 0.2 - 0.68 + scene.clouds * 0.32;
        let lit = mix(scene.horizon, scene.sun, 0.55) * (0.35 + 0.75 * sqrt(dot(scene.horizon, LUMINANCE)));
        let cloud = mix(lit, mix(scene.horizon, scene.zenith, 0.35) * 0.9, smoothstep(0.05, 0.4, density));
        let strength = select(0.5, 0.9, direction.y > 0.0) * smoothstep(0.01, 0.22, height);
        colour = mix(colour, cloud, smoothstep(0.0, 0.16, density) * strength);
    }
    return softened(colour, pixel);
}
