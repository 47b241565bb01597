// Valve's everyday shaders: LightmappedGeneric, WorldVertexTransition, VertexLitGeneric, the unlit ones and Modulate.

// A texture is doubled where it modulates, so that mid grey changes nothing.
const LINEAR_MID_GREY = 0.21586;

fn animation_frame(in: Point, rate: f32, count: u32) -> u32 {
    return (material.first_frame + in.indices.z + u32(frame.seconds * rate)) % count;
}

// The axes of the texture on the surface, and then its normal, worked out from how the texture lies on the screen.
fn tangent_frame(in: Point, normal: vec3<f32>) -> mat3x3<f32> {
    let across = cross(dpdy(in.from_eye), normal);
    let down = cross(normal, dpdx(in.from_eye));
    let handedness = sign(dot(dpdx(in.from_eye), across));
    let u = across * dpdx(in.uvs.x) + down * dpdy(in.uvs.x);
    let v = across * dpdx(in.uvs.y) + down * dpdy(in.uvs.y);
    return mat3x3(u * handedness / max(length(u), 1.0e-20), v * handedness / max(length(v), 1.0e-20), normal);
}

fn bump_texel(in: Point) -> vec4<f32> {
    let at = mapped(material.bump_uv, in.uvs.xy);
    return textureSample(bump, plain_sampler, at, animation_frame(in, material.frame_rates.y, textureNumLayers(bump)));
}

// A seamless texture is projected along all three axes, so that it is not stretched on a cliff.
fn seamless(picture: texture_2d_array<f32>, in: Point, normal: vec3<f32>) -> vec4<f32> {
    let at = to_source(in.at_home) * material.seamless_scale;
    let shares = to_source(normal) * to_source(normal);
    return textureSample(picture, base_sampler, at.zy, 0) * shares.x
        + textureSample(picture, base_sampler, at.xz, 0) * shares.y
        + textureSample(picture, base_sampler, at.xy, 0) * shares.z;
}

fn base_texel(in: Point) -> vec4<f32> {
    let layer = animation_frame(in, material.frame_rates.x, textureNumLayers(base));
    return textureSample(base, base_sampler, mapped(material.base_uv, in.uvs.xy), layer);
}

fn albedo(in: Point, normal: vec3<f32>) -> vec4<f32> {
#ifdef Rich_false
    return base_texel(in);
#else
    var first = base_texel(in);
    if has(Feature_Seamless) {
        first = seamless(base, in, normal);
    }
    if !has(Feature_BlendsSecond | Feature_MultipliesSecond) {
        return first;
    }
    var other = textureSample(second, base_sampler, mapped(material.second_uv, in.uvs.xy), 0);
    if has(Feature_Seamless) {
        other = seamless(second, in, normal);
    }
    var share = in.shares.x;
    if has(Feature_BlendModulate) {
        // Green moves the border between the two, and red softens it.
        let border = textureSample(mask, plain_sampler, in.uvs.xy, 0);
        let start = saturate(border.g - border.r);
        share = smoothstep(start, max(saturate(border.g + border.r), start + 1.0e-4), share);
    }
    return select(mix(first, other, share), first * other, has(Feature_MultipliesSecond));
#endif
}

// The cases are the values of `$detailblendmode`. Those that add light are applied once the surface is lit.
fn with_detail(under: vec4<f32>, texel: vec4<f32>) -> vec4<f32> {
    let factor = material.detail_factor;
    switch material.detail_mode {
        case 0u: { return vec4(under.rgb * mix(vec3(1.0), texel.rgb * 2.0, factor), under.a); }
        case 1u: { return vec4(under.rgb + texel.rgb * factor, under.a); }
        case 2u: { return vec4(mix(under.rgb, texel.rgb, factor * texel.a), under.a); }
        case 3u: { return mix(under, texel, factor); }
        case 4u: { return vec4(mix(under.rgb, texel.rgb, factor * (1.0 - under.a)), texel.a); }
        case 7u: { return vec4(under.rgb * mix(1.0, mix(texel.r, texel.a, under.a) * 2.0, factor), under.a); }
        case 8u: { return mix(under, under * texel, factor); }
        case 9u: { return vec4(under.rgb, under.a * mix(1.0, texel.a, factor)); }
        default: { return under; }
    }
}

fn reflection(normal: vec3<f32>, direction: vec3<f32>) -> vec3<f32> {
    var light = textureSample(cubemap, plain_sampler, to_source(reflect(direction, normal))).rgb * material.envmap_tint;
    light = mix(light, light * light, material.envmap_contrast);
    light = mix(vec3(dot(light, LUMINANCE)), light, material.envmap_saturation);
    return light * mix(pow(1.0 - saturate(-dot(direction, normal)), 5.0), 1.0, material.envmap_fresnel);
}

// `bump_shares` is all zero for a smooth surface.
fn lit(in: Point, colour: vec3<f32>, normal: vec3<f32>, direction: vec3<f32>, bump_shares: vec3<f32>) -> vec3<f32> {
    if is_on(Switch_Fullbright) {
        return colour;
    }
#ifdef Light_Unlit
    return colour;
#else ifdef Light_Lightmap
#ifdef Rich_true
    if any(bump_shares > vec3(0.0)) {
        return colour * evened(bumped_light(in, bump_shares), normal);
    }
#endif
    return colour * evened(baked_light(in), normal);
#else ifdef Light_Prop
    return colour * evened(in.prop_light, normal);
#else
    return in_sunlight(in, colour, normal, direction);
#endif
}

fn pulsed(colour: vec4<f32>) -> vec4<f32> {
    let level = material.pulse.x + material.pulse.y * sin(material.pulse.z * frame.seconds);
    let shade = select(colour.rgb, from_srgb(vec3(max(level, 0.0))), has(Feature_PulsesColour));
    return vec4(shade, select(colour.a, level, has(Feature_PulsesAlpha)));
}

fn shade_textured(in: Point, flat_normal: vec3<f32>, direction: vec3<f32>) -> Shaded {
    var texel = albedo(in, flat_normal);
    var normal = flat_normal;
    var bump_shares = vec3(0.0);
    var added = vec3(0.0);
    var glow = vec3(select(0.0, texel.a, has(Feature_SelfIllum)));
#ifdef Rich_true
    var mirror = vec3(select(1.0, 1.0 - texel.a, has(Feature_BaseAlphaMasksEnvmap)));
    if has(Feature_SelfIllumMask) {
        glow = textureSample(mask, base_sampler, mapped(material.base_uv, in.uvs.xy), 0).rgb;
    }
    let detail_glows = material.detail_mode == 5u || material.detail_mode == 6u;
    if has_costly(Feature_Detail) || has(Feature_Detail) && detail_glows {
        let fine = textureSample(detail, plain_sampler, mapped(material.detail_uv, in.uvs.xy), 0);
        let tinted = vec4(fine.rgb * material.detail_tint, fine.a);
        texel = with_detail(texel, tinted);
        added = select(added, tinted.rgb * material.detail_factor, detail_glows);
    }
    if has_costly(Feature_Bump) {
        let stored = bump_texel(in);
        var facing = stored.rgb * 2.0 - 1.0;
        let towards = saturate(facing * BUMP_BASIS);
        bump_shares = towards * towards / max(dot(towards, towards), 1.0e-6);
        if has(Feature_SelfShadowedBump) {
            // It stores how much light comes from each direction, which for a flat surface is a third, root three times.
            facing = BUMP_BASIS * stored.rgb;
            bump_shares = stored.rgb * 0.57735027;
        }
        normal = normalize(tangent_frame(in, flat_normal) * facing + flat_normal * 1.0e-3);
        mirror *= select(1.0, stored.a, has(Feature_BumpAlphaMasksEnvmap));
    }
    if has_costly(Feature_Cubemap) {
        if has(Feature_EnvmapMask) {
            mirror *= textureSample(envmap_mask, plain_sampler, in.uvs.xy * material.envmap_mask_scale, 0).rgb;
        }
        added += reflection(normal, direction) * mirror;
    }
#endif
    var tint = pulsed(material.colour) * in.tint;
    if has(Feature_AlphaMasksTint) {
        tint = vec4(mix(vec3(1.0), tint.rgb, texel.a), tint.a);
    }
    let alpha = select(1.0, texel.a, has(Feature_TextureAlpha)) * tint.a;
#ifdef Blending_Cutout
    if texel.a < material.cutoff {
        discard;
    }
#endif
    let colour = texel.rgb * tint.rgb / select(1.0, LINEAR_MID_GREY, has(Feature_Doubled));
    let shaded = mix(lit(in, colour, normal, direction, bump_shares), colour * material.selfillum_tint, glow);
    return vec4(shaded + added, alpha);
}
