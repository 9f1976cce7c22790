//! What the expansions of macros name. None of it is part of the public API.

#[path = "private/extends.rs"]
mod extends;
#[path = "private/fields.rs"]
mod fields;
#[path = "private/stores.rs"]
mod stores;

pub use std::vec::Vec;

pub use self::extends::{Extended, Extends, NotExtended, Parent};
pub use self::fields::{
    Bundled, Checked, Fields, NotBundled, Proof, Proven, ThreadBound, ThreadSafe,
};
pub use self::stores::{BUILT_IN, NotStored, Stored};
pub use crate::index::declare::{
    Definition, Index, IndexKey, Located, MayNotReturn, Names, Returns, SpatialIndex, Vouched,
    index_definition,
};
pub use crate::index::lookup::ByKey;
pub use crate::index::near::BySpace;
pub use crate::index::store::AnyIndex;
pub use crate::meta::keyed::KeyedAlready;
pub use crate::meta::probe::{Absent, Probe, clone_fn, debug_fn, default_fn};
pub use crate::meta::saving::{HAS_SERDE, Serde, Versions, codec_of, upgrade};
pub use crate::meta::type_info::{Casts, ErasedDynPtr, TypeInfo, VTable};
pub use crate::pairs::declare::{
    LinkRules, Matching, Origin, PartsOf, Relation as Linked, Rules, Side, Tuple, TupleTarget,
    default_state, describe_tuple, sides, unordered,
};
pub use crate::pairs::tuples::rules::{erase_rules, judge};
pub use crate::plan::hidden::*;
pub use crate::prelude::{
    Added, Bundle, Changed, Commands, Component, Entity, Event, Keyed, Or, QueryData, Resource,
    SystemParam, With, Without,
};
pub use crate::query::change::Reactive;
pub use crate::query::contract::{CastsFrom, Contract, ImplementedBy};
pub use crate::query::data::{Borrowing, Borrows, writes};
pub use crate::query::refused::Once;
pub use crate::query::target::{Exact, Target as QueryTarget};
pub use crate::solver::api::{Assembled, Marker, Need, Sendable, SolverState};
pub use crate::solver::diagnostics::{
    Constant, Listed, NoCount, NodeOf, Schedule, Unlisted, count, integer,
};
pub use crate::state::declare::{State, state_default, state_info};
pub use crate::state::pattern::{state_condition, state_pattern, state_transition};
pub use crate::storage::fetch::{InImplementers, InSparseSet, InTable, Member, Row};
pub use crate::storage::table::Table;
pub use crate::storage::ticks::Tick;
pub use crate::storage::{ComponentId, Storage};
pub use crate::system::diagnostics::{Declared, NoParam, Parameter, SuitsFields};
pub use crate::system::locals::{CanClone, CanSave, Locals, LocalsThat, NoLocals};
pub use crate::system::param::derived::{Field, FieldStates, field_item};
pub use crate::system::param::input::{
    Exclusive, Fits, Gives, GivesMut, GivesRef, In, InMut, InMutParam, InParam, InRefParam, Lend,
    NoInput, Owned, Shared, agree, borrows_nothing, item_of, sent_input, shared_input,
};
pub use crate::system::param::state::{StateMut, StateRef, job_state, state_data};
pub use crate::system::param::{Param, ParamError, Run, Setup, Visit};
pub use crate::system::signature::{
    NO_FILTER, Signature, boxed_error, condition_signature, system_signature,
};
pub use crate::system::{Entry, Stateful, System};
pub use crate::world::component::{ComponentInfo, Kind, Required, describe_component, kind};
pub use crate::world::event::{Address, Addressed, describe_event};
pub use crate::world::resource::describe_resource;
pub use crate::world::states::StatePattern;
pub use crate::{__ecs_probe as probe, __ecs_probe_serde as probe_serde, __ecs_site as site};

/// [`Type::new`] for a type with no generic arguments, in a form that costs less to check.
pub const fn plain_type<T: ?Sized + 'static>(
    module: &'static str,
    name: &'static str,
    site: &str,
) -> Type {
    Type::new::<T>(module, name, site, Form::Named, &[])
}

/// A key that tells one place of a macro call, which is at `call`, from every other.
pub const fn place_key(module: &str, call: &str, site: u32) -> Key {
    Key(site as u128).text(module).text(call)
}

/// `a && b`, where lints would object to constants on both sides.
pub const fn both(a: bool, b: bool) -> bool {
    a && b
}

/// Text that differs between namesakes of one module, and between versions of one crate.
#[doc(hidden)]
#[macro_export]
macro_rules! __ecs_site {
    () => {
        ::core::concat!(
            ::core::file!(),
            ":",
            ::core::line!(),
            ":",
            ::core::column!()
        )
    };
}

/// One constant of a [`Probe`].
#[doc(hidden)]
#[macro_export]
macro_rules! __ecs_probe {
    ($ty:ty, $constant:ident) => {{
        use $crate::__private::Absent as _;
        // Within `ecs` the import would be reported as unused, and an `allow` would clash with a `forbid`.
        let _ = $crate::__private::Probe::<*const ()>::SEND;
        $crate::__private::Probe::<$ty>::$constant
    }};
}
