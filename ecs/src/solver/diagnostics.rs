//! What `schedule!` and `solver!` ask of the types that they list.
//!
//! A wrong type must give one error, however often an expansion needs it. So an expansion names it
//! through [`Listed`], whose inherent items win if the type is right. If it is not, those of
//! [`Unlisted`] are found, and just one of them fails to compile.

use core::marker::PhantomData;

use super::api::Need;
use crate::plan::hidden::{Data, Node, Part, Times};
use crate::system::Entry;
use crate::system::param::input::Fits;
use crate::world::World;
use crate::world::resource::Resource;

/// An entry, or a resource in `needs`.
pub struct Listed<T: ?Sized>(PhantomData<T>);

impl<T: Entry> Listed<T> {
    /// See [`Entry::NODE`].
    pub const NODE: Node = T::NODE;

    /// What is known of it without evaluating its node.
    pub const PART: Part = Part {
        send: T::SEND,
        nesting: T::NESTING,
    };

    /// Compiles only if `T` may stand in a section that is run with a `G`.
    pub fn fits<G>(_: &G)
    where
        T: Fits<G>,
    {
    }

    /// The same, for a name that may also be a constant count.
    pub fn count_fits<G>(_: &G)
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

impl Listed<()> {
    /// What the planner knows of a type in `needs`. It refuses one that is no resource.
    pub const fn data<R: Resource>(_: PhantomData<R>) -> &'static Data {
        R::DATA
    }
}

/// What [`Listed`] falls back on.
pub trait Unlisted<T: ?Sized> {
    /// Keeps the planner silent.
    const NODE: Node = Node::Broken;

    /// Anything will do.
    const PART: Part = Part::LEAF;

    /// Never compiles. The bound is on `G`, so rustc blames the argument.
    fn fits<G: Lists<T>>(_: &G) {}

    /// Accepts any section. [`NoCount`] refuses what is no count.
    fn count_fits<G>(_: &G) {}

    /// Never runs.
    fn give<R>(_: &mut World, _: R) {}

    /// Never runs.
    fn need() -> Need {
        unreachable!("a solver that needs what is no resource does not compile")
    }
}

impl<T: ?Sized> Unlisted<T> for Listed<T> {}

/// Holds if `T` is an entry.
pub trait Lists<T: ?Sized> {}

impl<G, T: Entry> Lists<T> for G {}

/// A `schedule!`.
pub trait Schedule {
    /// Its node, which contains those of its entries.
    const NODE: Node;
}

/// The node of the schedule `S`. Unless that is `SOUND`, its entries are not evaluated.
pub struct NodeOf<S, const SOUND: bool>(PhantomData<S>);

impl<S: Schedule> Schedule for NodeOf<S, true> {
    const NODE: Node = S::NODE;
}

impl<S> Schedule for NodeOf<S, false> {
    const NODE: Node = Node::Broken;
}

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
