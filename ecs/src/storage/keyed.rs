//! Types that the planner can tell apart.

use core::cell::{Cell, RefCell};
use core::marker::PhantomData;
use core::num::{NonZero, Saturating, Wrapping};
use core::ops::{Range, RangeInclusive};
use core::sync::atomic;
use core::time::Duration;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::RandomState;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};

use super::entity::Entity;
use crate::plan::key::{Argument, Form, Type};

/// A type that can be the generic argument of a component, a resource or a system.
///
/// Components, resources, events, tuples, primitives, arrays, tuples of keyed types and the standard
/// containers are keyed already. For a plain type, write `#[derive(Keyed)]`.
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a generic argument here, because it is not `Keyed`",
    label = "not `Keyed`",
    note = "write `#[derive(Keyed)]` on `{Self}`, or wrap it in a type of your own that has it"
)]
pub unsafe trait Keyed: 'static {
    #[doc(hidden)]
    const TYPE: &'static Type;
}

/// Implements [`Keyed`] for types of other crates, each written with its type parameters.
macro_rules! keyed {
    ($module:literal: $($name:ident $(<$($param:ident $(: ?$sized:ident)?),+>)?),* $(,)?) => {$(
        // SAFETY: it describes `Self`.
        unsafe impl $(<$($param: $crate::Keyed $(+ ?$sized)?),+>)? $crate::Keyed for $name $(<$($param),+>)? {
            const TYPE: &'static $crate::plan::key::Type = &$crate::plan::key::Type::new::<Self>(
                $module,
                stringify!($name),
                "",
                $crate::plan::key::Form::Named,
                &[$($($crate::plan::key::Argument::Type($param::TYPE)),+)?],
            );
        }
    )*};
}
pub(crate) use keyed;

keyed!("core": bool, char, str, f32, f64, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
keyed!("std": String, PathBuf, Duration, RandomState, Option<T>, Result<T, E>, Range<T>, RangeInclusive<T>);
keyed!("std": Wrapping<T>, Saturating<T>, PhantomData<T: ?Sized>, Cell<T: ?Sized>, RefCell<T: ?Sized>);
keyed!("std": Box<T: ?Sized>, Rc<T: ?Sized>, Arc<T: ?Sized>, Mutex<T: ?Sized>, RwLock<T: ?Sized>);
keyed!("std": Vec<T>, VecDeque<T>, LinkedList<T>, BinaryHeap<T>, BTreeSet<T>, BTreeMap<K, V>, HashSet<T>, HashMap<K, V>);
keyed!("ecs": Entity);

mod atomics {
    use super::atomic::{
        AtomicBool, AtomicI32, AtomicIsize, AtomicU8, AtomicU32, AtomicU64, AtomicUsize,
    };
    keyed!("std": AtomicBool, AtomicI32, AtomicIsize, AtomicU8, AtomicU32, AtomicU64, AtomicUsize);
}

macro_rules! keyed_as {
    ($([$($generics:tt)*] $ty:ty => $name:literal, $form:ident, [$($argument:expr),*];)*) => {$(
        // SAFETY: it describes `Self`.
        unsafe impl<$($generics)*> Keyed for $ty {
            const TYPE: &'static Type = &Type::new::<Self>("core", $name, stringify!($form), Form::$form, &[$($argument),*]);
        }
    )*};
}

keyed_as! {
    [T: Keyed + ?Sized] &'static T => "&", Prefix, [Argument::Type(T::TYPE)];
    [T: Keyed + ?Sized] &'static mut T => "&mut ", Prefix, [Argument::Type(T::TYPE)];
    [T: Keyed + ToOwned + ?Sized] Cow<'static, T> => "Cow", Named, [Argument::Type(T::TYPE)];
    [T: Keyed] [T] => "", Array, [Argument::Type(T::TYPE)];
    [T: Keyed, const N: usize] [T; N] => "", Array, [Argument::Type(T::TYPE), Argument::Value(N as i128)];
}

macro_rules! keyed_non_zero {
    ($($int:ident)*) => { keyed_as! { $([] NonZero<$int> => "NonZero", Named, [Argument::Type($int::TYPE)];)* } };
}
keyed_non_zero!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! keyed_tuple {
    ($($T:ident $index:tt),*) => {
        keyed_as! { [$($T: Keyed),*] ($($T,)*) => "", Tuple, [$(Argument::Type($T::TYPE)),*]; }
    };
}
for_tuples!(keyed_tuple);
