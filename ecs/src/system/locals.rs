//! The values of a function's `Local`s, and how a snapshot comes to know which are `Clone`.
//!
//! `Local<T>` is a parameter for any `T`, so its own code cannot clone it. The macros ask [`Locals`]
//! about each parameter where its type is known, and the answers are kept by type.

use core::any::{Any, TypeId, type_name};
use core::marker::PhantomData;

use crate::error::Error;
use crate::meta::system::{Cloner, ListCloners};
use crate::storage::cell::PlanCell;

type Value = Box<PlanCell<dyn Any + Send + Sync>>;

/// A parameter whose `Local`s, if it has any, are all `Clone`.
pub trait CloneLocals {
    /// Adds what clones each of them.
    fn list(_: &mut Vec<Cloner>) {}
}

macro_rules! clone_locals {
    ($($T:ident $index:tt),*) => {
        #[allow(unused_variables, reason = "the empty tuple")]
        impl<$($T: CloneLocals),*> CloneLocals for Members<($($T,)*)> {
            fn list(cloners: &mut Vec<Cloner>) {
                $($T::list(cloners);)*
            }
        }
    };
}
for_tuples!(clone_locals);

/// A tuple of parameters, which unlike a tuple of terms is no parameter itself.
pub struct Members<P>(PhantomData<P>);

/// Has an inherent constant if the locals in the parameter `P` are known to be `Clone`.
pub struct Locals<P: ?Sized>(PhantomData<P>);

impl<P: CloneLocals> Locals<P> {
    /// Lists what clones them.
    pub const CLONERS: ListCloners = P::list;
}

/// What [`Locals`] falls back on.
pub trait NoCloners {
    /// Lists nothing.
    const CLONERS: ListCloners = |_| {};
}

impl<P: ?Sized> NoCloners for Locals<P> {}

struct Slot {
    value: Value,
    ty: TypeId,
    name: &'static str,
}

/// The locals of one function.
#[derive(Default)]
pub(crate) struct LocalValues {
    slots: Vec<Slot>,
    pub(super) cloners: Vec<Cloner>,
}

impl LocalValues {
    /// Adds a value, and gives its position.
    pub(super) fn add<T: Send + Sync + 'static>(&mut self, value: T) -> usize {
        self.slots.push(Slot {
            value: Box::new(PlanCell::new(value)),
            ty: TypeId::of::<T>(),
            name: type_name::<T>(),
        });
        self.slots.len() - 1
    }

    pub(super) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// The address of a value, which lasts until the next restore.
    #[inline]
    pub(super) fn get(&self, position: usize) -> *mut () {
        self.slots[position].value.as_ptr().cast()
    }

    /// # Safety
    /// The function is not running.
    pub(super) unsafe fn save(&self, system: &'static str) -> Result<SavedLocals, Error> {
        let save = |slot: &Slot| {
            let cloner = self.cloners.iter().find(|it| it.ty == slot.ty);
            let cloner = *cloner.ok_or_else(|| Error::LocalNotClone {
                system,
                name: slot.name,
            })?;
            // SAFETY: only a run of the function writes the value.
            Ok((cloner, (cloner.clone)(unsafe { slot.value.read() })))
        };
        self.slots
            .iter()
            .map(save)
            .collect::<Result<_, _>>()
            .map(SavedLocals)
    }

    /// Runs no user code, and leaves the old values in `saved`.
    pub(super) fn restore(&mut self, saved: &mut SavedLocals) {
        for (slot, (cloner, value)) in self.slots.iter_mut().zip(&mut saved.0) {
            (cloner.swap)(slot.value.get_mut(), &mut **value);
        }
    }
}

/// What a snapshot holds of a [`LocalValues`]. That of a `transient` system is empty.
#[derive(Default)]
pub(super) struct SavedLocals(Vec<(Cloner, Box<dyn Any + Send + Sync>)>);

impl Clone for SavedLocals {
    fn clone(&self) -> Self {
        let clone = |(cloner, value): &(Cloner, Box<dyn Any + Send + Sync>)| {
            (*cloner, (cloner.clone)(&**value))
        };
        Self(self.0.iter().map(clone).collect())
    }
}
