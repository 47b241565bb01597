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
    var colour = average * texel * 2.0 * (1.0 + blotch * 0.55);
    if !face.is_ramp {
        return Painted(vec4(colour * (1.0 - 0.3 * face.edge), face.edge), vec3(0.0));
    }
    // A ramp must stand out from a wall of the same material in any light. So it is washed with the theme's colour for
    // ramps, more so where the map stores none, and has bands, and lines and a border that glow in that colour.
    colour = mix(colour, scene.ramp * texel * 2.0, select(0.25, 0.6, in.average.a == 0.0));
    colour *= 1.1 + stripes(face.at, face.pixel, SMALL_CELL).y * 0.12;
    let trim = max(lines(face.at, face.pixel, LARGE_CELL, 6.0) * 0.7, face.rim * face.rim * 0.8);
    colour = mix(mix(colour, scene.ramp * 1.5, trim), scene.grid, face.edge * 0.85);
    let ink = max(trim, face.edge);
    return Painted(vec4(colour, ink), colour * (0.14 + ink * 0.3));
}
