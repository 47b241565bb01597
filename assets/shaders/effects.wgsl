// Sprites, beams and particles: flat quads that are turned to face the eye. Their corners run from -0.5 to 0.5.

// A glow dims beyond this distance, and one that is sized on the screen has its own size at the second.
const GLOW_REACH = 1200.0;
const GLOW_SIZED_AT = 200.0;
// A glow is drawn this much nearer than it is, so that the wall behind its lamp does not cut it.
const GLOW_LEAD = 32.0;
// A beam's texture repeats after this many units.
const BEAM_REPEAT = 100.0;

// Round, and fading to nothing at the quad's sides.
fn soft_spot(uv: vec2<f32>) -> f32 {
    let inside = saturate(1.0 - 2.0 * length(uv - 0.5));
    return inside * inside;
}

fn place_sprite(in: Vertex, index: u32, world_from_local: mat4x4<f32>, out: ptr<function, Point>) -> vec3<f32> {
    let shape = instances[index].vectors[0];
    let glow = instances[index].vectors[1];
    let scale = length(world_from_local[0].xyz);
    let to_eye = view.position - world_from_local[3].xyz;
    let distance = max(length(to_eye), 1.0);
    var right = view.axes[0];
    var up = view.axes[1];
    if has(Feature_Upright) {
        up = vec3(0.0, 1.0, 0.0);
    } else if has(Feature_Oriented) {
        right = world_from_local[2].xyz / scale;
        up = world_from_local[1].xyz / scale;
    }
    let size = shape.xy * scale * mix(1.0, min(distance / scale, GLOW_REACH) / GLOW_SIZED_AT, glow.y);
    let dimmed = saturate(GLOW_REACH * GLOW_REACH * scale * scale / (distance * distance));
    (*out).tint.a *= mix(1.0, dimmed, glow.x);
    (*out).indices.z += u32(frame.seconds * shape.z);
    let corner = (right * in.position.x * size.x + up * in.position.y * size.y) - to_eye;
    return view.position + corner * (1.0 - glow.x * min(GLOW_LEAD * scale / distance, 0.5));
}

fn shade_sprite(in: Point) -> Shaded {
    var texel = vec4(vec3(1.0), pow(soft_spot(in.uvs.xy), 1.5));
    if has(Feature_Base) {
        texel = base_texel(in);
    }
    return texel * material.colour * in.tint;
}

// The beam runs along its own X axis, from 0 to 1.
fn place_beam(in: Vertex, index: u32, world_from_local: mat4x4<f32>, out: ptr<function, Point>) -> vec3<f32> {
    let shape = instances[index].vectors[0];
    let along = in.position.y + 0.5;
    let axis = world_from_local[0].xyz;
    let middle = world_from_local[3].xyz + axis * along;
    let side = cross(axis, view.position - middle);
    let scale = length(world_from_local[1].xyz);
    let width = mix(shape.x, shape.y, along) * scale;
    // The place across it is kept in units, so that the texture is not bent where the beam widens.
    (*out).uvs = vec4(in.position.x * width, along * length(axis) / scale / BEAM_REPEAT - fract(frame.seconds * shape.z), width, along * shape.w);
    return middle + side / max(length(side), 1.0e-6) * (in.position.x * width);
}

fn shade_beam(in: Point) -> Shaded {
    let across = in.uvs.x / in.uvs.z + 0.5;
    var texel = vec4(vec3(1.0), soft_spot(vec2(across, 0.5)));
    if has(Feature_Base) {
        texel = textureSample(base, base_sampler, vec2(across, in.uvs.y), 0);
    }
    let left = 1.0 - in.uvs.w;
    return texel * material.colour * in.tint * vec4(vec3(1.0), left * left);
}

// Each quad is one particle, whose number is its Z. It is born again, somewhere else, each time that it dies.
fn place_particle(in: Vertex, index: u32, world_from_local: mat4x4<f32>, out: ptr<function, Point>) -> vec3<f32> {
    let birth = instances[index].vectors[0];
    let motion = instances[index].vectors[1];
    let life = instances[index].vectors[2];
    let number = in.position.z;
    let count = max(birth.w * select(1.0, 0.25, is_on(Switch_LowDetail)), 1.0);
    let lives = frame.seconds / life.z + number / count;
    let age = fract(lives);
    let seed = vec3(number, floor(lives), f32(index));
    let velocity = motion.xyz + (hash(seed + vec3(512.0, 0.0, 0.0)) * 2.0 - 1.0) * motion.w;
    let local = (hash(seed) * 2.0 - 1.0) * birth.xyz + velocity * (age * life.z);
    let middle = (world_from_local * vec4(local, 1.0)).xyz;
    let width = select(0.0, mix(life.x, life.y, age) * length(world_from_local[0].xyz), number < count);
    // One that is about to pass through the eye fades, and does not fill the screen.
    let clear = saturate(distance(middle, view.position) / max(width, 1.0) - 0.5);
    (*out).tint.a *= clear * saturate(age * 8.0) * (1.0 - age * age);
    (*out).uvs.z = age;
    return middle + (view.axes[0] * in.position.x + view.axes[1] * in.position.y) * width;
}

fn shade_particle(in: Point) -> Shaded {
    let embers = mix(vec3(1.0, 0.55, 0.12), vec3(0.7, 0.05, 0.0), in.uvs.z);
    let colour = select(vec3(1.0), embers, has(Feature_Burns));
    return vec4(colour, soft_spot(in.uvs.xy)) * material.colour * in.tint;
}
