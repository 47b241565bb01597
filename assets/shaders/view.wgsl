// What the map's shader and the sketches' are both given. Axes are Bevy's, with Y up; units are Source's; colours are linear.

struct View {
    // For a point given from the eye.
    clip_from_eye: mat4x4<f32>,
    // Right, up and back.
    axes: mat3x3<f32>,
    position: vec3<f32>,
    focal: vec2<f32>,
    size: vec2<f32>,
}

@group(0) @binding(0) var<uniform> view: View;

fn to_clip(from_eye: vec3<f32>) -> vec4<f32> {
    return view.clip_from_eye * vec4(from_eye, 1.0);
}

fn from_srgb(colour: vec3<f32>) -> vec3<f32> {
    return select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour <= vec3(0.04045));
}
