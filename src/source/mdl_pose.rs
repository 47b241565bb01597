//! The pose in which a model with bones stands still: the first frame of its first sequence.
//!
//! The model compiler turns such a model a quarter round in its animations, and not in its vertices.

use super::Bytes;
use super::mdl_layout::{animation, bone, mdl};
use crate::collision::Vec3;
use crate::files::Result;
use bevy::math::{Affine3A, EulerRot, Mat4, Quat};

/// A flag of the model: `$staticprop`.
const COMPILED_IN_POSE: usize = 0x10;
/// Flags of an animation that is added to another, is empty, or is stored frame by frame.
const NOT_A_POSE: usize = 0x4 | 0x20 | 0x40;

/// Flags of a track, which say what its values are.
const FIXED_POSITION: u8 = 0x1;
const FIXED_ROTATION_48_BITS: u8 = 0x2;
const ANIMATED_POSITION: u8 = 0x4;
const ANIMATED_ROTATION: u8 = 0x8;
const FIXED_ROTATION_64_BITS: u8 = 0x20;

/// Where a bone is, relative to its parent.
#[derive(Clone, Copy)]
struct BonePose {
    rotation: Quat,
    position: Vec3,
}

/// How each bone moves the vertices that it holds. Empty for a model that needs no posing.
pub fn first_pose(model: Bytes) -> Result<Vec<Affine3A>> {
    if model.u32(mdl::FLAGS)? & COMPILED_IN_POSE != 0 {
        return Ok(Vec::new());
    }
    let bones = mdl::BONES.read(model)?;
    let mut poses = bones.iter().map(|&record| rest_pose(record)).collect::<Result<Vec<_>>>()?;
    let mut next = first_track(model)?;
    for _ in 0..bones.len() {
        let Some(track) = next else { break };
        let index = usize::from(track.u8(animation::TRACK_BONE)?);
        if let Some(pose) = poses.get_mut(index) {
            *pose = first_frame(track, bones[index], *pose)?;
        }
        let step = track.u16(animation::NEXT_TRACK)?;
        next = if step == 0 { None } else { Some(track.from(step)?) };
    }
    // A parent comes before its children.
    let mut placed: Vec<Affine3A> = Vec::new();
    for (record, BonePose { rotation, position }) in bones.iter().zip(poses) {
        let parent = placed.get(record.u32(bone::PARENT)?).copied().unwrap_or_default();
        placed.push(parent * Affine3A::from_rotation_translation(rotation, position));
    }
    bones.iter().zip(placed).map(|(&record, placed)| Ok(placed * bone_from_model(record)?)).collect()
}

fn rest_pose(record: Bytes) -> Result<BonePose> {
    let [x, y, z, w] = bone::ROTATION.map(|at| record.f32(at));
    Ok(BonePose { rotation: Quat::from_xyzw(x?, y?, z?, w?), position: record.vec3(bone::POSITION)? })
}

fn bone_from_model(record: Bytes) -> Result<Affine3A> {
    let mut rows = Mat4::IDENTITY.to_cols_array();
    for (slot, number) in rows.iter_mut().zip(record.records(bone::BONE_FROM_MODEL, 3 * 4, size_of::<f32>())?) {
        *slot = number.f32(0)?;
    }
    Ok(Affine3A::from_mat4(Mat4::from_cols_array(&rows).transpose()))
}

/// Nothing where the model's own file holds no such frame.
fn first_track(model: Bytes<'_>) -> Result<Option<Bytes<'_>>> {
    let Some(sequence) = mdl::SEQUENCES.item(model, 0)? else { return Ok(None) };
    let number = sequence.u16(sequence.u32(mdl::SEQUENCE_ANIMATIONS)?)?;
    let Some(record) = mdl::ANIMATIONS.item(model, number)? else { return Ok(None) };
    let (block, tracks) = if record.u32(animation::FRAMES_IN_A_SECTION)? == 0 {
        (record.u32(animation::BLOCK)?, record.u32(animation::TRACKS)?)
    } else {
        let section = record.from(record.u32(animation::SECTIONS)?)?;
        (section.u32(animation::SECTION_BLOCK)?, section.u32(animation::SECTION_TRACKS)?)
    };
    let is_here = block == 0 && tracks != 0 && record.u32(animation::FLAGS)? & NOT_A_POSE == 0;
    if is_here { record.from(tracks).map(Some) } else { Ok(None) }
}

/// A track holds its rotation and then its position, each if it differs from the bone's own.
fn first_frame(track: Bytes, bone: Bytes, at_rest: BonePose) -> Result<BonePose> {
    let BonePose { rotation, position } = at_rest;
    let flags = track.u8(animation::TRACK_FLAGS)?;
    let values = track.from(animation::TRACK_VALUES)?;
    let has = |flag: u8| flags & flag != 0;
    let (rotation, length) = if has(FIXED_ROTATION_64_BITS) {
        (unpack_rotation(u64::from_le_bytes(values.array(0)?), [21, 21, 21]), 8)
    } else if has(FIXED_ROTATION_48_BITS) {
        let bits = values.array::<6>(0)?.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        (unpack_rotation(bits, [16, 16, 15]), 6)
    } else if has(ANIMATED_ROTATION) {
        let angles = bone.vec3(bone::ANGLES)? + first_steps(values)? * bone.vec3(bone::ANGLE_STEP)?;
        (Quat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x), 6)
    } else {
        (rotation, 0)
    };
    let values = values.from(length)?;
    let position = if has(FIXED_POSITION) {
        bytemuck::cast::<[u8; 6], [u16; 3]>(values.array(0)?).map(|bits| half::f16::from_bits(bits).to_f32()).into()
    } else if has(ANIMATED_POSITION) {
        position + first_steps(values)? * bone.vec3(bone::POSITION_STEP)?
    } else {
        position
    };
    Ok(BonePose { rotation, position })
}

/// X, Y and Z from -1 to 1 in so many bits each, and then the sign of W.
fn unpack_rotation(mut bits: u64, widths: [u32; 3]) -> Quat {
    let axis = Vec3::from(widths.map(|width| {
        let part = bits & ((1 << width) - 1);
        bits >>= width;
        part as f32 / (1 << (width - 1)) as f32 - 1.0
    }));
    let w = (1.0 - axis.length_squared()).max(0.0).sqrt();
    Quat::from_vec4(axis.extend(if bits & 1 == 0 { w } else { -w }))
}

/// Three offsets, each to an axis's runs of values, or 0. A run starts with two bytes that count it.
fn first_steps(offsets: Bytes) -> Result<Vec3> {
    const RUN_HEADER: usize = 2;
    let step = |axis: usize| -> Result<f32> {
        let offset = offsets.u16(axis * size_of::<u16>())?;
        Ok(if offset == 0 { 0.0 } else { i16::from_le_bytes(offsets.array(offset + RUN_HEADER)?).into() })
    };
    Ok(Vec3::new(step(0)?, step(1)?, step(2)?))
}
