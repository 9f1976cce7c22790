//! What the macros ask of the contracts in `extends` and `implements`.

use core::marker::PhantomData;

use crate::plan::hidden::{Data, Nesting, Part, StaticRef};
use crate::query::contract::Contract;
use crate::query::target::Target;

/// A contract that extends others.
pub trait Extends {
    /// Those others.
    const NESTING: StaticRef<Nesting>;
}

/// A type in `extends` or `implements`. If it is no contract, the items of [`NotExtended`] are found,
/// and its casts give the one error.
pub struct Extended<C: ?Sized>(PhantomData<C>);

impl<C: Contract + ?Sized> Extended<C> {
    /// What the planner knows of it.
    pub const DATA: &'static Data = C::DATA;
}

impl<C: Extends + ?Sized> Extended<C> {
    /// What is known of it without evaluating its data.
    pub const PART: Part = Part {
        send: true,
        nesting: Some(C::NESTING),
    };
}

/// What [`Extended`] falls back on.
pub trait NotExtended {
    /// Breaks no rule.
    const DATA: &'static Data = <dyn Anything as Target>::DATA;
    /// It extends nothing.
    const PART: Part = Part::LEAF;
}

impl<C: ?Sized> NotExtended for Extended<C> {}

/// `C` if the contract that extends it is `SOUND`. Otherwise it is a contract that extends nothing,
/// which cuts the ring that would make rustc add errors of its own.
pub type Parent<C, const SOUND: bool> = <() as Choose<C, SOUND>>::Parent;

/// See [`Parent`].
pub trait Choose<C: ?Sized, const SOUND: bool> {
    /// The choice.
    type Parent: ?Sized;
}

impl<C: ?Sized> Choose<C, true> for () {
    type Parent = C;
}

impl<C: ?Sized> Choose<C, false> for () {
    type Parent = dyn Anything;
}

/// The contract that every type could implement.
#[crate::contract(read_only)]
pub trait Anything {}

impl<T> Anything for T {}
