//! Type identity that constant evaluation can compare and print.
//!
//! A `TypeId` can be stored in a constant but not compared there, so the planner compares [`Key`]s.
//! Two types may in theory share a key; whoever acts on a proof checks keys against `TypeId`s first.

use core::any::TypeId;
use core::fmt;

/// A 128-bit hash of where a type was declared, and of its generic arguments. The streams of `Random`
/// are seeded with such hashes too, so a change to the function changes them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub(crate) u128);

impl Key {
    const EMPTY: Self = Self(1);

    /// Every bit of the result depends on every bit of `word`.
    pub(crate) const fn word(self, word: u128) -> Self {
        /// The first 128 bits of the golden ratio's fraction, made odd.
        const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
        let hash = (self.0 ^ word ^ word >> 64).wrapping_mul(ODD);
        Self(hash ^ hash >> 64)
    }

    /// Takes eight bytes at a time, since calls and turns of a loop are what a constant pays for.
    pub(crate) const fn text(mut self, text: &str) -> Self {
        let mut bytes = text.as_bytes();
        while let [a, b, c, d, e, f, g, h, ref rest @ ..] = *bytes {
            self = self.word(u64::from_le_bytes([a, b, c, d, e, f, g, h]) as u128);
            bytes = rest;
        }
        // The first byte is in no text, so this marks the end.
        let mut last = 0xff;
        while let [byte, ref rest @ ..] = *bytes {
            last = last << 8 | byte as u128;
            bytes = rest;
        }
        self.word(last)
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
    /// The name, a tuple of parameters and a result, as in `fn(A, B) -> R`.
    Function,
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
    /// The option `name`.
    stated: Option<&'static str>,
    /// The option `alias`.
    pub(crate) aliases: &'static [&'static str],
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
        let mut key = Key::EMPTY.text(module).text(name).text(site);
        let mut rest = arguments;
        while let [argument, tail @ ..] = rest {
            key = key.word(match argument {
                Argument::Type(ty) => ty.key.0,
                Argument::Value(value) => *value as u128,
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
            stated: None,
            aliases: &[],
        }
    }

    /// The same type, with the options `name` and `alias`.
    pub const fn named(
        &self,
        stated: Option<&'static str>,
        aliases: &'static [&'static str],
    ) -> Self {
        Self {
            stated,
            aliases,
            ..*self
        }
    }

    /// What saves call it, without its arguments.
    pub(crate) const fn saved_name(&self) -> &'static str {
        match self.stated {
            Some(name) => name,
            None => self.name,
        }
    }

    /// A hash of `name` and of the saved names of the arguments, which is the same in every build.
    pub(crate) const fn name_key(&self, name: &str) -> Key {
        let (mut key, mut rest) = (Key::EMPTY.text(name), self.arguments);
        while let [argument, tail @ ..] = rest {
            key = key.word(match argument {
                Argument::Type(ty) => ty.name_key(ty.saved_name()).text(ty.punctuation().0).0,
                Argument::Value(value) => *value as u128,
            });
            rest = tail;
        }
        key
    }

    /// Whether both have the same key.
    pub(crate) const fn is(&self, other: &Self) -> bool {
        self.key.0 == other.key.0
    }

    /// What is written before, between and after the arguments.
    pub(crate) const fn punctuation(&self) -> (&'static str, &'static str, &'static str) {
        match (self.form, self.arguments) {
            (Form::Named, []) | (Form::Prefix, _) => ("", "", ""),
            (Form::Named, _) => ("<", ", ", ">"),
            (Form::Tuple, [_]) => ("(", "", ",)"),
            (Form::Tuple, _) => ("(", ", ", ")"),
            (Form::Function, _) => ("", " -> ", ""),
            (Form::Array, _) => ("[", "; ", "]"),
        }
    }

    /// Writes it with its arguments, and each type under the name that `name_of` gives.
    pub(crate) fn write(
        &self,
        f: &mut fmt::Formatter<'_>,
        name_of: fn(&Self) -> &'static str,
    ) -> fmt::Result {
        let (open, separator, close) = self.punctuation();
        write!(f, "{}{open}", name_of(self))?;
        for (index, argument) in self.arguments.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { separator })?;
            match argument {
                Argument::Type(ty) => ty.write(f, name_of)?,
                Argument::Value(value) => write!(f, "{value}")?,
            }
        }
        f.write_str(close)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, |ty| ty.name)
    }
}
