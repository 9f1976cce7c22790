//! A wrapper around any deserializer, which limits nesting and lengths, and notices unknown fields.

use core::cell::{Cell, RefCell};
use core::fmt;
use std::collections::BTreeSet;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

/// How many structs, sequences, maps, enums and options may lie inside one another.
const MAX_DEPTH: u8 = 128;
/// A greater length is not passed on, so that nobody allocates on its word.
const TRUSTED_LENGTH: usize = 4096;

/// What the guards of one input share.
#[derive(Default)]
pub(super) struct Findings<'de> {
    /// An unknown field is an error.
    is_strict: bool,
    ignored: RefCell<BTreeSet<&'de str>>,
    is_buffered: Cell<bool>,
    /// The last text that was read. When a value is passed over, that is its field's name.
    text: Cell<&'de str>,
}

impl<'de> Findings<'de> {
    pub(super) fn strict() -> Self {
        Self {
            is_strict: true,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn read<T, D>(&self, input: D) -> Result<T, D::Error>
    where
        T: Deserialize<'de>,
        D: Deserializer<'de>,
    {
        T::deserialize(Guard {
            inner: input,
            findings: self,
            fields: &[],
            depth: 0,
            is_skipping: false,
        })
    }

    pub(super) fn add_to(self, ignored: &mut BTreeSet<String>, is_buffered: &mut bool) {
        ignored.extend(self.ignored.take().into_iter().map(String::from));
        *is_buffered |= self.is_buffered.get();
    }

    #[cold]
    fn pass_over<E: Error>(&self, fields: &'static [&'static str]) -> Result<(), E> {
        let name = self.text.get();
        if !fields.contains(&name) {
            if self.is_strict {
                return Err(E::unknown_field(name, fields));
            }
            self.ignored.borrow_mut().insert(name);
        }
        Ok(())
    }
}

/// Stands in for a deserializer, a visitor, a seed or an access, and wraps each one that it passes on.
struct Guard<'a, 'de, T> {
    inner: T,
    findings: &'a Findings<'de>,
    /// Those of the innermost struct.
    fields: &'static [&'static str],
    depth: u8,
    /// It is inside a value that is passed over.
    is_skipping: bool,
}

impl<'a, 'de, T> Guard<'a, 'de, T> {
    #[inline(always)]
    fn wrap<U>(&self, inner: U) -> Guard<'a, 'de, U> {
        Guard {
            inner,
            findings: self.findings,
            fields: self.fields,
            depth: self.depth,
            is_skipping: self.is_skipping,
        }
    }

    #[inline(always)]
    fn enter<U, E: Error>(&self, inner: U) -> Result<Guard<'a, 'de, U>, E> {
        #[cold]
        fn too_deep<E: Error>() -> E {
            E::custom(format_args!(
                "it is nested more than {MAX_DEPTH} levels deep"
            ))
        }
        if self.depth == MAX_DEPTH {
            return Err(too_deep());
        }
        let mut guard = self.wrap(inner);
        guard.depth += 1;
        Ok(guard)
    }
}

macro_rules! with_visitor {
    ($error:ty: $($method:ident($($name:ident: $ty:ty),*))*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($name: $ty,)* visitor: V) -> Result<V::Value, $error> {
            let visitor = self.wrap(visitor);
            self.inner.$method($($name,)* visitor)
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Guard<'_, 'de, D> {
    type Error = D::Error;

    with_visitor! {
        D::Error:
        deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map() deserialize_identifier()
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.findings.is_buffered.set(true);
        let visitor = self.wrap(visitor);
        self.inner.deserialize_any(visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.fields = fields;
        let visitor = self.wrap(visitor);
        self.inner.deserialize_struct(name, fields, visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(
        mut self,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        if !core::mem::replace(&mut self.is_skipping, true) {
            self.findings.pass_over(self.fields)?;
        }
        let visitor = self.wrap(visitor);
        self.inner.deserialize_ignored_any(visitor)
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }
}

macro_rules! visit_plain {
    ($($method:ident($($ty:ty)?))*) => {$(
        visit_plain!(@one $method $(value: $ty)?);
    )*};
    (@one $method:ident $($value:ident: $ty:ty)?) => {
        #[inline]
        fn $method<E: Error>(self $(, $value: $ty)?) -> Result<V::Value, E> {
            self.inner.$method($($value)?)
        }
    };
}

macro_rules! visit_nested {
    ($($method:ident($bound:ident))*) => {$(
        #[inline]
        fn $method<A: $bound<'de>>(self, parts: A) -> Result<V::Value, A::Error> {
            let parts = self.enter(parts)?;
            self.inner.$method(parts)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Guard<'_, 'de, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    visit_plain! {
        visit_bool(bool) visit_char(char) visit_f32(f32) visit_f64(f64) visit_none() visit_unit()
        visit_i8(i8) visit_i16(i16) visit_i32(i32) visit_i64(i64) visit_i128(i128)
        visit_u8(u8) visit_u16(u16) visit_u32(u32) visit_u64(u64) visit_u128(u128)
        visit_str(&str) visit_string(String)
        visit_bytes(&[u8]) visit_borrowed_bytes(&'de [u8]) visit_byte_buf(Vec<u8>)
    }

    visit_nested! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess)
    }

    #[inline]
    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<V::Value, E> {
        self.findings.text.set(text);
        self.inner.visit_borrowed_str(text)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Guard<'_, 'de, S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<S::Value, D::Error> {
        let input = self.wrap(input);
        self.inner.deserialize(input)
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Guard<'_, 'de, A> {
    type Error = A::Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_element_seed(self.wrap(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint().filter(|it| *it <= TRUSTED_LENGTH)
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Guard<'_, 'de, A> {
    type Error = A::Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_key_seed(self.wrap(seed))
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(self.wrap(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint().filter(|it| *it <= TRUSTED_LENGTH)
    }
}

impl<'a, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Guard<'a, 'de, A> {
    type Error = A::Error;
    type Variant = Guard<'a, 'de, A::Variant>;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        let (around, seed) = (self.wrap(()), self.wrap(seed));
        let (name, variant) = self.inner.variant_seed(seed)?;
        Ok((name, around.wrap(variant)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Guard<'_, 'de, A> {
    type Error = A::Error;

    with_visitor!(A::Error: tuple_variant(len: usize));

    #[inline]
    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        let seed = self.wrap(seed);
        self.inner.newtype_variant_seed(seed)
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(
        mut self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.fields = fields;
        let visitor = self.wrap(visitor);
        self.inner.struct_variant(fields, visitor)
    }
}
