//! What `schedule!` and `solver!` ask of the types that they list.
//!
//! A wrong type must give one error, however often an expansion needs it. So an expansion names it
//! once with a bound, and otherwise through [`Listed`], whose inherent items win if the type is right.
//! If it is not, those of [`Unlisted`] are found, and the program has failed to compile anyway.

use core::marker::PhantomData;

use super::machine::Need;
use crate::plan::hidden::Times;
use crate::system::Entry;
use crate::system::input::Fits;
use crate::world::World;
use crate::world::resource::Resource;

/// An entry, or a resource in `needs`.
pub struct Listed<T: ?Sized>(PhantomData<T>);

impl<T: Entry> Listed<T> {
    /// See [`Entry::SEND`].
    pub const SEND: bool = T::SEND;

    /// Compiles only if `T` may stand in a section that is run with a `G`.
    pub fn fits<G>(_: &G)
    where
        T: Fits<G>,
    {
    }
}

impl<T: Resource> Listed<T> {
    /// For `needs(T)`.
    pub fn give(world: &mut World, resource: T) {
        world.insert_resource(resource);
    }

    /// For `needs(&T)`.
    pub fn need() -> Need {
        Need::of::<T>()
    }
}

/// What [`Listed`] falls back on.
pub trait Unlisted {
    /// Anything will do.
    const SEND: bool = true;

    /// Accepts any section.
    fn fits<G>(_: &G) {}

    /// Never runs.
    fn give<T>(_: &mut World, _: T) {}

    /// Never runs.
    fn need() -> Need {
        unreachable!("a solver that needs what is no resource does not compile")
    }
}

impl<T: ?Sized> Unlisted for Listed<T> {}

/// Stands for the type of a count's name where that name, being a constant, has none.
pub struct Constant;

/// What a constant count may be.
#[diagnostic::on_unimplemented(
    message = "[ECS13] a count is an integer constant or a condition, and this is a `{Self}`",
    label = "not a count",
    note = "give an integer, or write `#[condition]` on a function that returns `u32`"
)]
pub trait Integer {}

/// Compiles only for an integer, which can then be cast without losing a fraction.
pub const fn integer<V: Integer>(value: V) -> V {
    value
}

/// The argument of `repeat` or `substeps`, when it is a plain name.
pub struct Count<T, V>(PhantomData<T>, V);

/// Pairs the type that a name has with its value.
pub const fn count<T, V>(value: V) -> Count<T, V> {
    Count(PhantomData, value)
}

/// What `Count` falls back on.
pub trait NoCount<V> {
    /// Never compiles.
    fn times(&self) -> Times
    where
        V: Integer,
    {
        Times::Constant(0)
    }
}

impl<T, V> NoCount<V> for Count<T, V> {}

impl<T: Entry, V> Count<T, V> {
    /// What the planner reads.
    pub const fn times(&self) -> Times {
        Times::Condition(const { &T::NODE })
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Integer for $integer {}

        impl Count<Constant, $integer> {
            /// What the planner reads.
            pub const fn times(&self) -> Times {
                Times::Constant(self.1 as i128)
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
