//! Type identity that constant evaluation can compare and print.
//!
//! A `TypeId` can be stored in a constant but not compared there, so the planner compares [`Key`]s.
//! Two types may in theory share a key; whoever acts on a proof checks keys against `TypeId`s first.

use core::any::TypeId;
use core::fmt;

/// A 128-bit FNV-1a hash of where a type was declared, and of its generic arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub(crate) u128);

impl Key {
    const EMPTY: Self = Self(0x6c62_272e_07bb_0142_62b8_2175_6295_c58d);
    const PRIME: u128 = (1 << 88) + 0x13b;

    const fn bytes(self, mut bytes: &[u8]) -> Self {
        let mut hash = self.0;
        while let [byte, rest @ ..] = bytes {
            hash = (hash ^ *byte as u128).wrapping_mul(Self::PRIME);
            bytes = rest;
        }
        Self((hash ^ 0xff).wrapping_mul(Self::PRIME))
    }
}

/// How a type's name and arguments are written.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// `Name`, or `Name<A, B>`.
    Named,
    /// `(A, B)`.
    Tuple,
    /// `[A]`, or `[A; N]`.
    Array,
    /// The name and then the one argument, as in `&A`.
    Prefix,
}

/// A generic argument.
#[derive(Clone, Copy, Debug)]
pub enum Argument {
    /// A type.
    Type(&'static Type),
    /// A constant: an integer, or a `bool` or `char` cast to one.
    Value(i128),
}

/// The identity and the name of a type.
#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub(crate) key: Key,
    pub(crate) id: TypeId,
    /// The name without its arguments. A contract's starts with `dyn `.
    pub(crate) name: &'static str,
    /// The module that declares it, which tells namesakes apart.
    pub(crate) module: &'static str,
    pub(crate) form: Form,
    pub(crate) arguments: &'static [Argument],
}

impl Type {
    /// Describes `T`. `site` is any text that differs between namesakes of one module.
    pub const fn new<T: ?Sized + 'static>(
        module: &'static str,
        name: &'static str,
        site: &str,
        form: Form,
        arguments: &'static [Argument],
    ) -> Self {
        let mut key = Key::EMPTY
            .bytes(module.as_bytes())
            .bytes(name.as_bytes())
            .bytes(site.as_bytes());
        let mut rest = arguments;
        while let [argument, tail @ ..] = rest {
            key = key.bytes(&match argument {
                Argument::Type(ty) => ty.key.0.to_le_bytes(),
                Argument::Value(value) => value.to_le_bytes(),
            });
            rest = tail;
        }
        Self {
            key,
            id: TypeId::of::<T>(),
            name,
            module,
            form,
            arguments,
        }
    }

    /// Whether both have the same key.
    pub(crate) const fn is(&self, other: &Self) -> bool {
        self.key.0 == other.key.0
    }

    /// What is written before, between and after the arguments.
    pub(super) const fn punctuation(&self) -> (&'static str, &'static str, &'static str) {
        match (self.form, self.arguments) {
            (Form::Named, []) | (Form::Prefix, _) => ("", "", ""),
            (Form::Named, _) => ("<", ", ", ">"),
            (Form::Tuple, [_]) => ("(", "", ",)"),
            (Form::Tuple, _) => ("(", ", ", ")"),
            (Form::Array, _) => ("[", "; ", "]"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (open, separator, close) = self.punctuation();
        write!(f, "{}{open}", self.name)?;
        for (index, argument) in self.arguments.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { separator })?;
            match argument {
                Argument::Type(ty) => write!(f, "{ty}")?,
                Argument::Value(value) => write!(f, "{value}")?,
            }
        }
        f.write_str(close)
    }
}
