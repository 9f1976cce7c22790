//! The values of a function's `Local`s, and how snapshots and saves come to know their traits.
//!
//! `Local<T>` is a parameter for any `T`, so its own code cannot clone or encode it. The macros ask [`Locals`]
//! about each parameter where its type is known, and the answers are kept by type.

use core::marker::PhantomData;

use crate::meta::data::{Data, DataKind};
use crate::meta::key::{Form, Type};
use crate::meta::system::{Access, Function, ListLocals, Own};
use crate::meta::type_info::{Casts, TypeInfo, VTable};
use crate::storage::boxed::Boxed;

/// Stands for `Clone`.
pub enum CanClone {}

/// Stands for `Serialize` and `Deserialize`.
pub enum CanSave {}

/// A parameter whose `Local`s, if it has any, all have the trait that `Can` stands for.
pub trait LocalsThat<Can> {
    /// Adds a description of each, with that trait.
    fn list(_: &mut Vec<&'static TypeInfo>) {}
}

macro_rules! locals_that {
    ($($T:ident $index:tt),*) => {
        #[allow(unused_variables, reason = "the empty tuple")]
        impl<Can, $($T: LocalsThat<Can>),*> LocalsThat<Can> for Members<($($T,)*)> {
            fn list(types: &mut Vec<&'static TypeInfo>) {
                $($T::list(types);)*
            }
        }
    };
}
for_tuples!(locals_that);

/// A tuple of parameters, which unlike a tuple of terms is no parameter itself.
pub struct Members<P>(PhantomData<P>);

/// Has an inherent constant if the locals in the parameter `P` are known to have the trait of `Can`.
pub struct Locals<P: ?Sized, Can>(PhantomData<Can>, PhantomData<P>);

impl<Can, P: LocalsThat<Can>> Locals<P, Can> {
    /// Lists them.
    pub const LIST: ListLocals = P::list;
}

/// What [`Locals`] falls back on.
pub trait NoLocals {
    /// Lists nothing.
    const LIST: ListLocals = |_| {};
}

impl<P: ?Sized, Can> NoLocals for Locals<P, Can> {}

/// Describes the `T` of a `Local`, with these functions.
pub(super) const fn local_type<T: 'static>(vtable: VTable) -> TypeInfo {
    let data = &const {
        Data::unstored(
            &const { Type::new::<T>("", "Local", "", Form::Named, &[]) },
            DataKind::Event,
        )
    };
    TypeInfo::new::<T>(data, vtable, Casts::All(&[]))
}

/// One `Local`.
pub(super) struct LocalSlot {
    /// Its type has a default.
    pub(super) value: Boxed,
    /// That of its parameter. A field is given as `a.b`.
    pub(super) name: String,
}

/// The locals of one function.
#[derive(Default)]
pub(crate) struct LocalValues {
    pub(super) slots: Vec<LocalSlot>,
    /// Further descriptions of their types, each with one more trait.
    pub(super) types: Vec<&'static TypeInfo>,
}

impl LocalValues {
    /// Adds the default of `ty`, and gives its position.
    pub(super) fn add(&mut self, ty: &'static TypeInfo) -> usize {
        self.slots.push(LocalSlot {
            value: Boxed::default_of(ty).expect("a local has a default"),
            name: String::new(),
        });
        self.slots.len() - 1
    }

    /// Ends the setting up of `function`, whose system knows of these `types`.
    pub(super) fn finish(&mut self, function: &Function, types: &[ListLocals]) {
        fn add_names(params: &[Access], names: &[&str], path: &str, all: &mut Vec<String>) {
            for (position, access) in params.iter().enumerate() {
                let name = names
                    .get(position)
                    .map_or_else(|| position.to_string(), |it| it.to_string());
                match *access {
                    Access::Own(Own::Local) => all.push(format!("{path}{name}")),
                    Access::All(fields, names) => {
                        add_names(fields, names, &format!("{path}{name}."), all)
                    }
                    Access::OneOf(members) => {
                        add_names(members, &[], &format!("{path}{name}."), all)
                    }
                    _ => {}
                }
            }
        }
        if !self.slots.is_empty() {
            types.iter().for_each(|list| list(&mut self.types));
            let mut names = Vec::new();
            add_names(function.params, function.names, "", &mut names);
            (self.slots.iter_mut().zip(names)).for_each(|(slot, name)| slot.name = name);
        }
    }

    /// The address of a value, which never moves.
    #[inline]
    pub(super) fn get(&self, position: usize) -> *mut u8 {
        self.slots[position].value.as_ptr()
    }

    /// The description of a slot's type that has serde, or first the one that is `Clone` if `clones`.
    pub(super) fn type_of(&self, slot: &LocalSlot, clones: bool) -> &'static TypeInfo {
        let own = slot.value.ty();
        let known = || self.types.iter().copied().filter(|it| it.id() == own.id());
        let cloning = known().find(|it| clones && it.vtable.clone.is_some());
        (cloning.or_else(|| known().find(|it| it.vtable.codec.is_some()))).unwrap_or(own)
    }
}
