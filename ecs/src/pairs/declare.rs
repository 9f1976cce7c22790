//! What `#[tuple]` and `#[relation]` implement, and what sides and `Pairs` may name.

use core::any::Any;
use core::marker::PhantomData;

use super::tuples::rules::PairRules;
use crate::meta::data::{Data, DataKind, TupleData};
use crate::meta::entity::Entity;
use crate::meta::keyed::Keyed;
use crate::meta::term::{Mode, Term};
use crate::meta::type_info::{CastFn, TypeInfo};
use crate::query::data::QueryData;
use crate::query::target::Target;
use crate::world::structure::disable::Disabled;

/// State that is kept for each matching pair of entities. Declare it with
/// [`#[tuple]`](macro@crate::tuple). Every [`Relation`] is one too, whose pairs are its links.
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a tuple or a relation",
    label = "not a tuple or a relation",
    note = "write `#[tuple(A, B)]` or `#[relation]` on the definition of `{Self}`"
)]
pub unsafe trait Tuple: Keyed + Send + Sync + Sized {
    #[doc(hidden)]
    const DATA: &'static Data;
    #[doc(hidden)]
    const RULES: &'static Rules;
}

/// The data of a link from one entity to another. Declare it with [`#[relation]`](macro@crate::relation).
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a relation",
    label = "not a relation",
    note = "the data comes last, as in `link(source, target, data)`, and its type needs `#[relation]`",
    note = "a tuple's pairs come and go by its rules, and a component is added with `insert`"
)]
#[doc(alias = "Relationship")]
pub unsafe trait Relation: Tuple {}

/// The description of the tuple or relation `T`, for the layers that do not know its type.
pub fn describe_tuple<T: Tuple>() -> &'static (dyn Any + Send + Sync) {
    T::RULES
}

/// The options of a tuple or a relation that matter at run time.
pub struct Rules {
    /// The type of a pair's state.
    pub value: TypeInfo,
    /// The option `unordered` or `symmetric`.
    pub unordered: bool,
    /// Who makes the pairs.
    pub origin: Origin,
}

/// Who makes the pairs of a type.
pub enum Origin {
    /// The rules of a tuple.
    Rule(Matching),
    /// The user, with `link`.
    Hand(LinkRules),
}

/// The options that only a relation has.
#[derive(Clone, Copy)]
pub struct LinkRules {
    /// A source has one target.
    pub one_target: bool,
    /// A target has one source.
    pub one_source: bool,
    /// No link closes a cycle.
    pub acyclic: bool,
    /// A source dies with any of its targets.
    pub despawn_with_target: bool,
}

/// The options that only a tuple has.
pub struct Matching {
    /// Whether the tuple has `when` or `key`.
    pub selective: bool,
    /// The option `max_pairs`.
    pub max_pairs: usize,
    /// Makes the `PairRules` that wrap the tuple's closures.
    pub judge: fn() -> Box<dyn PairRules>,
}

impl Rules {
    /// The default for `max_pairs`.
    pub const MAX_PAIRS: usize = 10_000_000;

    #[inline]
    pub(super) fn declared(&self) -> &'static TupleData {
        match &self.value.data.kind {
            DataKind::Tuple(tuple) => tuple,
            _ => unreachable!("only a tuple has rules"),
        }
    }

    /// Whether the values of members decide which are paired.
    pub(super) fn reads_members(&self) -> bool {
        matches!(&self.origin, Origin::Rule(it) if it.selective) || self.declared().bounded
    }

    /// Two entities in the order in which their pair is stored.
    #[inline(always)]
    pub(super) fn orient(&self, [a, b]: [Entity; 2]) -> [Entity; 2] {
        if self.unordered && a > b {
            [b, a]
        } else {
            [a, b]
        }
    }
}

/// A side of a tuple, or one part of a list.
///
/// # Safety
/// `Terms` reads only what [`PartsOf`] lists.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` cannot be a side of a tuple",
    label = "not a component or a contract",
    note = "a side is a `#[component]` type, `dyn C` for a `#[contract]`, or a list such as `(Entity, A, dyn C)`, with no `&`"
)]
pub unsafe trait Side {
    /// What the tuple's closures get.
    type Terms: QueryData + 'static;
}

// SAFETY: `PartsOf` lists the target of a `Term::Borrow`, which is all that `&T` reads.
#[diagnostic::do_not_recommend]
unsafe impl<T: Target + ?Sized + 'static> Side for T {
    type Terms = &'static T;
}

// SAFETY: `Entity` reads no component.
unsafe impl Side for Entity {
    type Terms = Self;
}

macro_rules! side_tuple {
    ($($T:ident $index:tt),*) => {
        // SAFETY: each part reads only what it lists, and `PartsOf` lists the parts of all.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($T: Side),*> Side for ($($T,)*) {
            type Terms = ($($T::Terms,)*);
        }
    };
}
for_tuples!(side_tuple);

/// The components and contracts among the terms `D` of a side.
pub struct PartsOf<D>(PhantomData<D>);

type Parts = ([&'static Data; 32], usize);

impl<D: QueryData> PartsOf<D> {
    const PADDED: &'static Parts = &{
        let mut parts = ([<Disabled as Target>::DATA; _], 0);
        list_parts(&D::TERM, &mut parts);
        parts
    };
    /// The parts, in the order in which they are written.
    pub const LIST: &'static [&'static Data] = Self::PADDED.0.split_at(Self::PADDED.1).0;
}

const fn list_parts(term: &Term, parts: &mut Parts) {
    match *term {
        Term::Borrow(data, _) => {
            assert!(
                parts.1 < parts.0.len(),
                "[ECS13] a side of a tuple lists at most 32 components"
            );
            parts.0[parts.1] = data;
            parts.1 += 1;
        }
        Term::All(mut rest) => {
            while let [first, tail @ ..] = rest {
                list_parts(first, parts);
                rest = tail;
            }
        }
        _ => {}
    }
}

/// Implemented only when `B` is `Self`.
#[diagnostic::on_unimplemented(
    message = "[ECS13] an `unordered` tuple needs the same type on both sides",
    label = "the sides differ",
    note = "make the sides equal, or drop `unordered`: different sides already tell `a` from `b`"
)]
pub trait SameSide<B> {}

#[diagnostic::do_not_recommend]
impl<A> SameSide<A> for A {}

/// The argument of [`unordered`].
pub const fn sides<A, B>() -> PhantomData<(A, B)> {
    PhantomData
}

/// The value of [`Rules::unordered`], for sides that allow it.
pub const fn unordered<A: SameSide<B>, B>(_: PhantomData<(A, B)>) -> bool {
    true
}

/// The state of a tuple that has no `init`.
#[diagnostic::on_unimplemented(
    message = "[ECS13] the tuple `{Self}` has no state to start a pair with",
    label = "not `Default`",
    note = "derive `Default`, or add the option `init = |a, b| ..`"
)]
pub trait DefaultState: Sized {
    /// `Default::default`.
    const MAKE: fn() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> DefaultState for T {
    const MAKE: fn() -> Self = T::default;
}

/// `T::default()`, with an error that suggests `init`.
#[inline(always)]
pub fn default_state<T: DefaultState>() -> T {
    T::MAKE()
}

/// A tuple, or `dyn C` for a contract `C`.
///
/// # Safety
/// `DATA` describes `Self`.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a tuple, a relation or a contract",
    label = "not a tuple or a relation",
    note = "write `#[tuple(A, B)]` or `#[relation]` on the definition of `{Self}`"
)]
pub unsafe trait TupleTarget {
    /// What the planner knows.
    const DATA: &'static Data;
    /// `None` for a contract.
    const RULES: Option<&'static Rules> = None;
    /// `Self`, with `'w` as the bound of a trait object.
    type Short<'w>: ?Sized + 'w;

    /// Turns the address of a state into a pointer to `Self`.
    ///
    /// # Safety
    /// `state` is the address of a tuple that is or implements `Self`, and `cast` is its cast to that.
    #[inline(always)]
    unsafe fn pointer<'w>(state: *mut u8, cast: Option<CastFn>) -> *mut Self::Short<'w> {
        // SAFETY: the caller guarantees that `cast` is for the type at `state`, and gives a `Self`.
        unsafe { cast.expect("an implementer has a cast")(state).get() }
    }
}

// SAFETY: `#[tuple]` makes `Tuple::DATA` describe `T`.
#[diagnostic::do_not_recommend]
unsafe impl<T: Tuple> TupleTarget for T {
    const DATA: &'static Data = <T as Tuple>::DATA;
    const RULES: Option<&'static Rules> = Some(<T as Tuple>::RULES);
    type Short<'w> = T;

    #[inline(always)]
    unsafe fn pointer<'w>(state: *mut u8, _: Option<CastFn>) -> *mut Self::Short<'w> {
        state.cast()
    }
}

/// The first argument of [`Pairs`](crate::Pairs): `&T` or `&mut T`, where `T` is a tuple, a relation, or
/// `dyn C` for a contract that those implement.
///
/// # Safety
/// Only this crate may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a borrow of a tuple or a relation",
    label = "not `&T` or `&mut T` for a tuple or a relation `T`",
    note = "`Pairs` takes that type first, as in `Pairs<&mut Contact, &A, &B>`; it needs `#[tuple(A, B)]` or `#[relation]`"
)]
pub unsafe trait PairState {
    /// What each pair gives.
    type Item<'w>;
    #[doc(hidden)]
    type Target: TupleTarget + ?Sized;
    #[doc(hidden)]
    const MODE: Mode;

    /// # Safety
    /// `state` and `cast` meet the contract of `TupleTarget::pointer`. The state is live, and may be
    /// borrowed as `MODE` says for `'w`.
    #[doc(hidden)]
    unsafe fn item<'w>(state: *mut u8, cast: Option<CastFn>) -> Self::Item<'w>;
}

macro_rules! pair_state {
    ($mode:ident $(, $mut:tt)?) => {
        // SAFETY: `MODE` states the borrow.
        unsafe impl<T: TupleTarget + ?Sized> PairState for &$($mut)? T {
            type Item<'w> = &'w $($mut)? T::Short<'w>;
            type Target = T;
            const MODE: Mode = Mode::$mode;

            #[inline(always)]
            unsafe fn item<'w>(state: *mut u8, cast: Option<CastFn>) -> Self::Item<'w> {
                // SAFETY: the caller guarantees that `state` and `cast` give a live `T`, and that
                // nothing conflicts with this borrow for `'w`.
                unsafe { &$($mut)? *T::pointer(state, cast) }
            }
        }
    };
}
pair_state!(Read);
pair_state!(Write, mut);
