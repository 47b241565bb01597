//! The set of actors that have something to do on the clock, so that a tick costs nothing for a door at rest.

#[derive(Clone, Debug)]
pub struct Awake(Vec<u64>);

const WORD: u32 = u64::BITS;

impl Awake {
    pub fn none_of(actors: usize) -> Self {
        Self(vec![0; actors.div_ceil(WORD as usize)])
    }

    pub fn insert(&mut self, actor: u32) {
        self.0[(actor / WORD) as usize] |= 1 << (actor % WORD);
    }

    pub fn remove(&mut self, actor: u32) {
        self.0[(actor / WORD) as usize] &= !(1 << (actor % WORD));
    }

    /// The first that is awake, from `actor` on.
    pub fn first_from(&self, actor: u32) -> Option<u32> {
        let mut word = actor / WORD;
        let mut bits = self.0.get(word as usize)? & (u64::MAX << (actor % WORD));
        while bits == 0 {
            word += 1;
            bits = *self.0.get(word as usize)?;
        }
        Some(word * WORD + bits.trailing_zeros())
    }
}
