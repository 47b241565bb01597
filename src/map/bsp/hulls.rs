//! The physics hulls that the compiler made for a map's brush models.

use super::layout::physics_entry as entry;
use super::lumps::{Lump, Lumps};
use crate::files::Result;
use crate::map::draft::BrushModel;
use crate::source::Bytes;

/// Gives each model but the world its hull, still packed: most models are triggers, whose hulls are never needed.
pub fn add(lumps: &mut Lumps, models: &mut [BrushModel]) -> Result<()> {
    let lump = lumps.table(Lump::PhysicsHulls, 1)?.bytes;
    let mut rest = Bytes(&lump);
    while !rest.0.is_empty() {
        let Ok(number) = usize::try_from(rest.i32(entry::MODEL)?) else { break };
        let solids = rest.slice(entry::SIZE, rest.u32(entry::SOLIDS_SIZE)?)?;
        if number > 0
            && let Some(model) = models.get_mut(number)
        {
            model.compiled_hull = solids.0.to_vec();
        }
        rest = rest.from(entry::SIZE + solids.0.len() + rest.u32(entry::TEXT_SIZE)?)?;
    }
    Ok(())
}
