//! `Keyed` for the types of the language and of the standard library, which users cannot give it.

use core::any::Any;
use core::error::Error;
use core::num::NonZero;
use std::borrow::Cow;

use super::{Keyed, keyed};
use crate::meta::key::{Argument, Form, Type};

/// Implements [`Keyed`] for types of one module of `std`. The module tells namesakes apart.
macro_rules! keyed_in {
    ($($first:ident $(::$second:ident)? { $($name:ident $(<$($param:ident $(: ?$sized:ident)?),+>)?),* })*) => {$(
        const _: () = {
            use std::$first$(::$second)?::{$($name),*};
            const MODULE: &str = concat!("std::", stringify!($first) $(, "::", stringify!($second))?);
            keyed!(MODULE: $($name $(<$($param $(: ?$sized)?),+>)?),*);
        };
    )*};
}

keyed!("core": bool, char, str, f32, f64, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
keyed!("std": String, Option<T>, Result<T, E>, Box<T: ?Sized>, Vec<T>);

keyed_in! {
    any { TypeId }
    cell { Cell<T: ?Sized>, OnceCell<T>, RefCell<T: ?Sized>, UnsafeCell<T: ?Sized>, LazyCell<T, F> }
    cmp { Ordering, Reverse<T> }
    collections {
        BTreeMap<K, V>, BTreeSet<T>, BinaryHeap<T>, HashMap<K, V, S>, HashSet<T, S>, LinkedList<T>, VecDeque<T>
    }
    convert { Infallible }
    ffi { CStr, CString, OsStr, OsString }
    fmt { Error }
    fs { File }
    hash { BuildHasherDefault<H>, DefaultHasher, RandomState }
    io { Cursor<T>, Error, ErrorKind }
    marker { PhantomData<T: ?Sized>, PhantomPinned }
    mem { Discriminant<T>, ManuallyDrop<T: ?Sized>, MaybeUninit<T> }
    net {
        IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6, TcpListener, TcpStream, UdpSocket
    }
    num { ParseFloatError, ParseIntError, Saturating<T>, TryFromIntError, Wrapping<T> }
    ops {
        Bound<T>, ControlFlow<B, C>, Range<T>, RangeFrom<T>, RangeFull, RangeInclusive<T>, RangeTo<T>,
        RangeToInclusive<T>
    }
    path { Path, PathBuf }
    pin { Pin<P> }
    process { Child, ExitCode, ExitStatus }
    ptr { NonNull<T: ?Sized> }
    rc { Rc<T: ?Sized>, Weak<T: ?Sized> }
    sync {
        Arc<T: ?Sized>, Barrier, Condvar, LazyLock<T, F>, Mutex<T: ?Sized>, Once, OnceLock<T>, RwLock<T: ?Sized>,
        Weak<T: ?Sized>
    }
    sync::atomic {
        AtomicBool, AtomicI8, AtomicI16, AtomicI32, AtomicI64, AtomicIsize, AtomicPtr<T>, AtomicU8, AtomicU16,
        AtomicU32, AtomicU64, AtomicUsize
    }
    sync::mpsc { Receiver<T>, Sender<T>, SyncSender<T> }
    task { Poll<T>, Waker }
    thread { JoinHandle<T>, Thread, ThreadId }
    time { Duration, Instant, SystemTime }
}

macro_rules! keyed_as {
    ($([$($generics:tt)*] $ty:ty => $name:literal, $form:ident, [$($argument:expr),*];)*) => {$(
        // SAFETY: `TYPE` is made by `Type::new::<Self>`, so it holds the `TypeId` of `Self`.
        unsafe impl<$($generics)*> Keyed for $ty {
            const TYPE: &'static Type = &Type::new::<Self>("core", $name, stringify!($form), Form::$form, &[$($argument),*]);
        }
    )*};
}

keyed_as! {
    [T: Keyed + ?Sized] &'static T => "&", Prefix, [Argument::Type(T::TYPE)];
    [T: Keyed + ?Sized] &'static mut T => "&mut ", Prefix, [Argument::Type(T::TYPE)];
    [T: Keyed + ToOwned + ?Sized] Cow<'static, T> => "Cow", Named, [Argument::Type(T::TYPE)];
    [T: Keyed + ?Sized] *const T => "*const ", Prefix, [Argument::Type(T::TYPE)];
    [T: Keyed + ?Sized] *mut T => "*mut ", Prefix, [Argument::Type(T::TYPE)];
    [] dyn Any => "dyn Any", Named, [];
    [] dyn Any + Send => "dyn Any + Send", Named, [];
    [] dyn Any + Send + Sync => "dyn Any + Send + Sync", Named, [];
    [] dyn Error => "dyn Error", Named, [];
    [] dyn Error + Send + Sync => "dyn Error + Send + Sync", Named, [];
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
        keyed_as! {
            [R: Keyed, $($T: Keyed),*] fn($($T),*) -> R
                => "fn", Function, [Argument::Type(<($($T,)*)>::TYPE), Argument::Type(R::TYPE)];
        }
    };
}
for_tuples!(keyed_tuple);
