//! The numbers by which the parts of a map are known. Each has a type, so that one cannot be passed for another.

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// The id of each item of a list of `count`, in order.
            pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
                (0..count).map(Self::new)
            }

            /// Each item of a list, with its id.
            pub fn enumerate<T>(list: &[T]) -> impl DoubleEndedIterator<Item = (Self, &T)> + Clone {
                list.iter().enumerate().map(|(index, item)| (Self::new(index), item))
            }
        }
    };
}

index_type! {
    /// An entity, by its place in the map's list of them.
    EntityId
}

index_type! {
    /// An entity that does something or can be named, by its place among those. Its solids move together, as one body.
    ActorId
}

index_type! {
    /// One convex piece of the world: a brush, a piece of a prop, or a triangle of a displacement.
    SolidId
}
