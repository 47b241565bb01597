//! The set of actors that have something to do on the clock, so that a tick costs nothing for a door at rest.

use crate::collision::ActorId;

/// A bit for each actor.
#[derive(Clone, Debug)]
pub struct Awake(Vec<u64>);

const WORD: usize = u64::BITS as usize;

impl Awake {
    pub fn none_of(actors: usize) -> Self {
        Self(vec![0; actors.div_ceil(WORD)])
    }

    pub fn insert(&mut self, actor: ActorId) {
        self.0[actor.index() / WORD] |= 1 << (actor.index() % WORD);
    }

    pub fn remove(&mut self, actor: ActorId) {
        self.0[actor.index() / WORD] &= !(1 << (actor.index() % WORD));
    }

    /// The first that is awake, of those whose index is `index` or more.
    pub fn first_from(&self, index: usize) -> Option<ActorId> {
        let mut word = index / WORD;
        let mut bits = self.0.get(word)? & (u64::MAX << (index % WORD));
        while bits == 0 {
            word += 1;
            bits = *self.0.get(word)?;
        }
        Some(ActorId::new(word * WORD + bits.trailing_zeros() as usize))
    }
}

#[cfg(test)]
mod tests {
    use super::{ActorId, Awake};

    #[test]
    fn the_next_actor_that_is_awake_is_found_across_words() {
        let mut awake = Awake::none_of(200);
        for index in [3, 63, 130] {
            awake.insert(ActorId::new(index));
        }
        awake.remove(ActorId::new(63));
        assert_eq!(awake.first_from(3), Some(ActorId::new(3)));
        assert_eq!(awake.first_from(4), Some(ActorId::new(130)));
        assert_eq!(awake.first_from(131), None);
    }
}
