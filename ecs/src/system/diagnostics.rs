//! Gives a wrong parameter one error, at its own place, about the part of its type that is wrong.

use core::marker::PhantomData;

use super::dyn_function::Params;
use super::param::events::{EventReader, EventWriter};
use super::param::inbox::Inbox;
use super::param::local::Local;
use super::param::membership::{Entered, Left};
use super::param::query::Single;
use super::param::reduce::{Merge, Reduce};
use super::param::removed::Removed;
use super::param::res::{Res, ResMut};
use super::param::scratch::Scratch;
use super::param::set::ParamSet;
use super::param::{Param, ParamError, Run, Setup, Visit, refused_param};
use crate::meta::system::Access;
use crate::query::api::Query;
use crate::query::data::QueryData;
use crate::query::filter::QueryFilter;
use crate::query::target::Target;
use crate::world::component::Component;
use crate::world::event::{Addressed, Event};
use crate::world::resource::Resource;

/// The type of one parameter, as `#[system]` names it.
pub struct Declared<P>(PhantomData<P>);

impl<P: Param> Declared<P> {
    /// What [`param`](Self::param) gives, for a type that the function's body checks.
    pub const UNCHECKED: Self = Self(PhantomData);

    /// A value that only tells the compiler the parameter's type.
    #[inline(always)]
    pub const fn param() -> Self {
        Self(PhantomData)
    }

    /// Gives `value` back. If `P` is no parameter, the compiler does not know the type of `self` nor of
    /// the result, and so finds no fault with how that is used.
    #[inline(always)]
    pub const fn pass<T>(self, value: T) -> T {
        value
    }
}

impl<D: QueryData> Declared<D> {
    /// Like [`param`](Self::param), for the function of an index.
    #[inline(always)]
    pub const fn term() -> Self {
        Self(PhantomData)
    }
}

/// A tuple of [`Declared`]s.
pub trait Declarations: Copy {
    /// The tuple of their types.
    type Params;
}

impl<P> Clone for Declared<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Declared<P> {}

macro_rules! declarations {
    ($($T:ident $index:tt),*) => {
        impl<$($T),*> Declarations for ($(Declared<$T>,)*) {
            type Params = ($($T,)*);
        }
    };
}
for_tuples!(declarations);

/// What [`Declared`] falls back on.
pub trait NoParam<P> {
    /// Compiles, so that the body's error is the only one.
    const UNCHECKED: Declared<Wrong<P>> = Declared(PhantomData);

    /// Never compiles. Its type stays unknown, which keeps further errors away.
    fn param<Unknown>() -> Unknown
    where
        (): Parameter<P>,
    {
        unreachable!("the inherent function is found if `P` is a parameter")
    }

    /// Like `param`, for the function of an index.
    fn term<Unknown>() -> Unknown
    where
        (): IndexTerm<P>,
    {
        unreachable!("the inherent function is found if `P` is a term")
    }
}

impl<P> NoParam<P> for Declared<P> {}

/// Stands for a `P` that is no parameter, in a program that has failed to compile.
pub struct Wrong<P>(PhantomData<P>);

refused_param!(#[diagnostic::do_not_recommend] [P] Wrong<P> => P, Wrong);

/// The commonest forms of [`Param`]. At most one impl applies to a type, so rustc blames the bound
/// of that one, where with `Param` it could only blame the whole type. It does that for a
/// reference in the place of `Self` too, so the type is an argument.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{P}` is not a system parameter",
    label = "not a parameter",
    note = "take a component as `&T` or `&mut T`, and a resource as `Res<T>` or `ResMut<T>`",
    note = "the others are `Entity`, `Mut`, `Has`, `Each`, `Query`, `Single`, `Pairs`, `Links`, `Lookup`, `Near`, `Commands`, `EventReader`, `EventWriter`, `Inbox`, `Reduce`, `Random`, `Scratch`, `Local`, `Entered`, `Left`, `Removed`, `Began`, `Ended`, `In`, `InMut`, `ParamSet`, `&World` and `&mut World`",
    note = "a filter is an option, as in `#[system(with(Player))]`, or the second argument of a `Query`",
    note = "a type inside one of those needs its own attribute, such as `#[component]`",
    note = "a struct of parameters needs `#[derive(SystemParam)]`, and one of query terms `#[derive(QueryData)]`"
)]
pub trait Parameter<P> {}

impl<T: Target + ?Sized> Parameter<&T> for () {}
impl<T: Target + ?Sized> Parameter<&mut T> for () {}
impl<T: Target + ?Sized> Parameter<Option<&T>> for () {}
impl<T: Target + ?Sized> Parameter<Option<&mut T>> for () {}
impl<R: Resource> Parameter<Res<'_, R>> for () {}
impl<R: Resource> Parameter<ResMut<'_, R>> for () {}
impl<R: Resource> Parameter<Option<Res<'_, R>>> for () {}
impl<R: Resource> Parameter<Option<ResMut<'_, R>>> for () {}
impl<E: Event> Parameter<EventReader<'_, E>> for () {}
impl<E: Event> Parameter<EventWriter<'_, E>> for () {}
impl<E: Addressed> Parameter<Inbox<'_, E>> for () {}
impl<R: AsResource<Itself: Merge + StartsEmpty>> Parameter<Reduce<'_, R>> for () {}
impl<T: StartsAsDefault + Kept> Parameter<Local<'_, T>> for () {}
impl<T: Buffered> Parameter<Scratch<'_, T>> for () {}
impl<D: QueryData, F: QueryFilter> Parameter<Query<'_, D, F>> for () {}
impl<F: QueryFilter> Parameter<Entered<'_, F>> for () {}
impl<F: QueryFilter> Parameter<Left<'_, F>> for () {}
impl<T: Component> Parameter<Removed<'_, T>> for () {}
impl<P: Params> Parameter<ParamSet<'_, P>> for () {}
// The type itself is an error if `D` is wrong.
impl<D, F: QueryFilter, I> Parameter<Single<'_, D, F, I>> for () {}
impl<D, F: QueryFilter, I> Parameter<Option<Single<'_, D, F, I>>> for () {}

/// Like [`Parameter`], for the function of an index.
#[diagnostic::on_unimplemented(
    message = "[ECS13] an index is a function of one entity's components, so it cannot take `{P}`",
    label = "not a query term",
    note = "it takes `&T`, `Option<&T>`, `Has<T>`, `Each<&dyn C>`, `Entity`, and tuples and `QueryData` structs of those",
    note = "let a system write what else it needs into a component, or pass that to the search"
)]
pub trait IndexTerm<P> {}

#[diagnostic::do_not_recommend]
impl<T: Target + ?Sized> IndexTerm<Option<&T>> for () {}
impl<T: Target + ?Sized> IndexTerm<&T> for () {}

/// A resource. For any other type `Itself` stays unknown, so the bounds on that give no more errors.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `Reduce` adds to a resource, and `{Self}` is not a resource",
    label = "not a resource",
    note = "write `#[resource(default)]` on its definition, and implement `Default` and `Merge` for it",
    note = "if it comes from another crate, wrap it: `#[resource(default)] #[derive(Default)] struct Total({Self});`"
)]
pub trait AsResource {
    type Itself;
}

#[diagnostic::do_not_recommend]
impl<R: Resource> AsResource for R {
    type Itself = R;
}

// This never applies. But if there were only one impl, rustc would take its type without its bound.
#[diagnostic::do_not_recommend]
impl<R> AsResource for R
where
    Wrong<R>: Resource,
{
    type Itself = R;
}

/// Declares a trait that stands for standard ones, and has a message of its own.
macro_rules! explained {
    ($name:ident: [$($bounds:tt)*], $($message:tt)*) => {
        #[diagnostic::on_unimplemented($($message)*)]
        #[doc = concat!("`", stringify!($($bounds)*), "`, with a message that gives the fix.")]
        pub trait $name {}

        #[diagnostic::do_not_recommend]
        impl<T: $($bounds)*> $name for T {}
    };
}

explained!(
    SuitsFields: [Param],
    message = "[ECS13] `{Self}` is not a system parameter with these arguments",
    label = "an argument does not suit a field",
    note = "if the struct passes a type parameter on to a field as a system parameter, give it that bound: `P: SystemParam`",
    note = "any other argument must suit the fields that name it, as `Default` suits a `Local`"
);

explained!(
    StartsEmpty: [Default],
    message = "[ECS13] each part of a `Reduce` starts as the default, and `{Self}` has none",
    label = "not `Default`",
    note = "derive or implement `Default` for it: a value that changes nothing when it is merged"
);

explained!(
    StartsAsDefault: [Default],
    message = "[ECS13] a `Local` starts as the default, and `{Self}` has none",
    label = "not `Default`",
    note = "derive or implement `Default` for it, or take `Local<Option<{Self}>>`"
);

explained!(
    Kept: [Send + Sync],
    message = "[ECS13] a `Local` must be thread-safe, and `{Self}` is not",
    label = "not `Send + Sync`",
    note = "use `Arc` for `Rc`, and the plain value for a `RefCell` or a `Cell`, since a `Local` is mutable",
    note = "keep what must stay on one thread in a stateful `#[solver_action]`"
);

explained!(
    Buffered: [Send],
    message = "[ECS13] a `Scratch` may move between threads, and `{Self}` cannot",
    label = "not `Send`",
    note = "use `Arc` for `Rc`, or make a `Vec` in the function"
);
