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
        let mut passed = actor % WORD;
        (actor / WORD..).zip(self.0.get((actor / WORD) as usize..)?).find_map(|(word, bits)| {
            let left = bits & (u64::MAX << std::mem::take(&mut passed));
            (left != 0).then(|| word * WORD + left.trailing_zeros())
        })
    }
}
