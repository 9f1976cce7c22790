//! What `#[index]` and `#[spatial_index]` implement.

use core::hash::Hash;
use core::marker::PhantomData;

use super::source::{Function, Source};
use crate::meta::entity::Entity;
use crate::meta::key::Type;
use crate::meta::system::Access;
use crate::meta::term::Term;
use crate::query::data::QueryData;
use crate::query::filter::QueryFilter;
use crate::spatial::points::Points;
use crate::spatial::scalar::Scalar;
use crate::system::diagnostics::Declarations;
use crate::system::dyn_function::Params;

/// The type that [`#[index]`](macro@crate::index) adds beside a function.
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not an index by key",
    label = "not an `#[index]`",
    note = "`Lookup` takes the name of a function that has `#[index]`, and `Near` that of one with `#[spatial_index]`"
)]
pub unsafe trait Index: Sized + 'static {
    /// What the function returns.
    type Key: IndexKey;
    #[doc(hidden)]
    const DEFINITION: Definition<Self::Key>;
}

/// The type that [`#[spatial_index]`](macro@crate::spatial_index) adds beside a function.
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a spatial index",
    label = "not a `#[spatial_index]`",
    note = "`Near` takes the name of a function that has `#[spatial_index]`, and `Lookup` that of one with `#[index]`"
)]
pub unsafe trait SpatialIndex: Sized + 'static {
    /// What the function returns: a point and a value.
    type Output: Located;
    #[doc(hidden)]
    const DEFINITION: Definition<Self::Output>;
}

/// What the function of an [`Index`] may return: any owned type that is `Hash + Eq + Send + Sync`.
pub trait IndexKey: Hash + Eq + Send + Sync + 'static {}

impl<K: Hash + Eq + Send + Sync + 'static> IndexKey for K {}

/// What the function of a [`SpatialIndex`] may return: `([S; N], V)`, where `S` is `f32` or `f64`, `N`
/// is 2 or 3, and `V` is any owned type that is `Send + Sync`.
#[diagnostic::on_unimplemented(
    message = "[ECS13] a spatial index cannot return `{Self}`",
    label = "not a point and a value",
    note = "return `(point, value)`, where the point is `[f32; N]` or `[f64; N]` with `N` 2 or 3"
)]
pub trait Located: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    type Points: Default + Send + Sync;

    #[doc(hidden)]
    fn rebuild(points: &mut Self::Points, all: impl Iterator<Item = (Entity, Self)>);
}

/// Implemented for the arrays that are as long as a point may be.
pub trait Dimensions {}

impl Dimensions for [(); 2] {}
impl Dimensions for [(); 3] {}

#[diagnostic::do_not_recommend]
impl<S: Scalar, const N: usize, V: Send + Sync + 'static> Located for ([S; N], V)
where
    [(); N]: Dimensions,
{
    type Points = Points<S, N, V>;

    fn rebuild(points: &mut Self::Points, all: impl Iterator<Item = (Entity, Self)>) {
        points.rebuild(all);
    }
}

/// Has an inherent constant for each kind of index whose function may return `T`.
pub struct Returns<T>(PhantomData<T>);

impl<T: IndexKey> Returns<T> {
    /// `T` is a key.
    pub const KEY: bool = true;
}

impl<T: Located> Returns<T> {
    /// `T` is a point and a value.
    pub const LOCATED: bool = true;
}

/// What [`Returns`] falls back on.
pub trait MayNotReturn {
    /// It is no key.
    const KEY: bool = false;
    /// It is not a point and a value.
    const LOCATED: bool = false;
}

impl<T> MayNotReturn for Returns<T> {}

/// Gives `Self` back. If `CHECK` fails to evaluate, rustc reports that, and nothing about the uses of the type.
pub trait Vouched<const CHECK: bool> {
    /// `Self`.
    type Itself;
}

impl<T> Vouched<true> for T {
    type Itself = T;
}

impl Returns<()> {
    /// Panics with `message` at the caller's line, unless `holds`.
    #[track_caller]
    pub const fn vouch(holds: bool, message: &str) -> bool {
        assert!(holds, "{}", message);
        true
    }
}

/// What the macro knows of an index from its tokens.
#[derive(Clone, Copy)]
pub struct Names {
    /// The identity of the index.
    pub ty: &'static Type,
    /// Whether it has type or const parameters, and so is checked where it is used.
    pub generic: bool,
    /// The names of the function's parameters.
    pub params: &'static [&'static str],
}

/// An index whose function returns `O`, with the types of its terms erased.
///
/// Invariant: `params` and `filter` state all that a source from `make` reads.
pub struct Definition<O> {
    pub(super) names: Names,
    pub(super) params: &'static [Access],
    pub(super) filter: &'static Term,
    pub(super) make: fn() -> Box<dyn Source<O>>,
}

impl<O> Definition<O> {
    /// Stands for an index whose macro has reported a mistake.
    pub const fn broken(names: Names) -> Self {
        Self {
            names,
            params: &[Access::Wrong],
            filter: &Term::All(&[]),
            make: || unreachable!("its program does not compile"),
        }
    }
}

/// Describes the index that `body` calls, which has the filter options `F`.
pub const fn index_definition<D, F, O, C>(
    names: Names,
    _params: D,
    _filter: PhantomData<F>,
    body: C,
) -> Definition<O>
where
    D: Declarations<Params: Params + QueryData + 'static>,
    F: QueryFilter + 'static,
    O: 'static,
    C: for<'a> Fn(<D::Params as QueryData>::Arg<'a>) -> O + Copy + 'static,
{
    let _ = body;
    Definition {
        names,
        params: <D::Params as Params>::LIST,
        filter: const { &F::TERM },
        make: Function::<D::Params, F, C>::make,
    }
}
