// What a missing texture is drawn as: a pattern for its kind of material, in the average colour that the map stores.

fn stand_in(in: Point, face: Flattened) -> Painted {
    let pattern = in.indices.z - 1u;
    let side = select(256.0, 640.0, pattern >= FIRST_NATURAL_PATTERN);
    let texel = textureSampleGrad(base, base_sampler, face.at / side, pattern, face.across / side, face.down / side).rgb;
    // Large blotches keep a far wall from going flat, and hide the pattern's repeats.
    let blotch = textureSampleLevel(noise, plain_sampler, face.at / 5300.0, 0.0).g - 0.5;
    // No surface is so dark or so pale that its shape is lost.
    let stored = pow(in.average.rgb, vec3(2.2));
    let average = stored * 1.2 / (1.0 + dot(stored, LUMINANCE)) + 0.03;
    let colour = average * texel * 2.0 * (1.0 + blotch * 0.55);
    return Painted(vec4(colour * (1.0 - 0.3 * face.edge), face.edge), vec3(0.0));
}

// A ramp must stand out from a wall of the same material, and from any sky, in any light. It keeps its own colour and
// pattern, but gives off some light, and has a band in the theme's colour for ramps along its edges, with a dark line outside.
fn marked_as_ramp(plain: Painted, face: Flattened) -> Painted {
    const BAND_UNITS = 10.0;
    // On a far ramp the band is this wide, but it gives way before it would cover the whole ramp.
    const BAND_PIXELS = 2.5;
    const WIDEST_BAND = 45.0;
    let units_a_pixel = face.from_edge / max(face.pixels_from_edge, 1.0e-3);
    let width = clamp(BAND_PIXELS * units_a_pixel, BAND_UNITS, WIDEST_BAND);
    let band = saturate((width - face.from_edge) / max(units_a_pixel, 1.0e-3) + 0.5);
    let outline = saturate((width * 0.25 - face.from_edge) / max(units_a_pixel, 1.0e-3) + 0.5);
    let own = plain.colour.rgb;
    let least_light = max(0.2, 0.035 / max(dot(own, LUMINANCE), 0.02));
    let inside = own * least_light + scene.ramp * (face.rim * face.rim * 0.1);
    let shine = mix(inside, scene.ramp * 0.8, band) * (1.0 - 0.85 * outline);
    let colour = mix(own, scene.ramp * 0.25, band) * (1.0 - 0.85 * outline);
    return Painted(vec4(colour, band), shine);
}
