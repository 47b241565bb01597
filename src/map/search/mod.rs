//! Where the files that a map names are looked for.

pub(super) mod folder;
