//! A serializer whose bytes are the same for equal values on every target, for checksums.

use core::fmt;

use serde::ser::{self, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// Why a value cannot be serialized.
#[derive(Debug)]
pub struct Refusal(Box<str>);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

impl ser::Error for Refusal {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string().into())
    }
}

/// Where [`Canonical`] puts its bytes.
pub(super) trait Output {
    fn put(&mut self, bytes: &[u8]);

    /// Starts a `Some`.
    fn some(&mut self) {
        self.put(&[1]);
    }

    /// Adds a `None` or a `()`.
    fn nothing(&mut self) -> Result<(), Refusal> {
        self.put(&[0]);
        Ok(())
    }

    fn position(&self) -> usize;

    /// Takes back the bytes from `position` on, and gives their hash.
    fn hash_from(&mut self, position: usize) -> u64;
}

/// Writes the bytes that fit in `room`, and counts all. It never grows, so a loop keeps it in registers.
struct Buffer<'a> {
    room: &'a mut [u8],
    len: usize,
    /// The greatest length from which bytes were taken back.
    peak: usize,
}

impl Output for Buffer<'_> {
    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        let end = self.len + bytes.len();
        if let Some(room) = self.room.get_mut(self.len..end) {
            room.copy_from_slice(bytes);
        }
        self.len = end;
    }

    fn position(&self) -> usize {
        self.len
    }

    fn hash_from(&mut self, position: usize) -> u64 {
        let hash = self.room.get(position..self.len).map_or(0, xxh3_64);
        (self.peak, self.len) = (self.peak.max(self.len), position);
        hash
    }
}

/// Keeps no bytes, and refuses the values that MessagePack would turn into others. For a type with no
/// `Option` in it, that compiles to nothing.
#[derive(Default)]
pub(super) struct NoOutput {
    is_in_some: bool,
}

impl Output for NoOutput {
    #[inline(always)]
    fn put(&mut self, _: &[u8]) {
        self.is_in_some = false;
    }

    #[inline(always)]
    fn some(&mut self) {
        self.is_in_some = true;
    }

    #[inline(always)]
    fn nothing(&mut self) -> Result<(), Refusal> {
        if self.is_in_some {
            let reason = "it holds a `Some(None)` or a `Some(())`, which would load as `None`. Use an \
                          enum there";
            return Err(Refusal(reason.into()));
        }
        Ok(())
    }

    fn position(&self) -> usize {
        0
    }

    fn hash_from(&mut self, _: usize) -> u64 {
        0
    }
}

/// The serializer. All NaNs give the same bytes, as do both zeros, and the order of a map's entries does
/// not count.
#[derive(Default)]
pub(super) struct Canonical<O>(O);

/// A hash of values, which it takes a buffer at a time.
#[derive(Default)]
pub struct Digest {
    room: Vec<u8>,
    hasher: Xxh3Default,
}

impl Digest {
    #[inline]
    pub(crate) fn add_all<T: Serialize>(&mut self, values: &[T]) -> Result<(), Refusal> {
        self.add_each(values, |it| it)
    }

    /// Adds what `part` gives for each of `values`.
    #[inline]
    pub(crate) fn add_each<'a, T, P: Serialize>(
        &mut self,
        values: &'a [T],
        part: impl Fn(&'a T) -> P,
    ) -> Result<(), Refusal> {
        for chunk in values.chunks(512) {
            // A chunk that does not fit is written again, into more room.
            loop {
                let room = &mut self.room[..];
                let mut output = Canonical(Buffer {
                    room,
                    len: 0,
                    peak: 0,
                });
                for value in chunk {
                    part(value).serialize(&mut output)?;
                }
                let Buffer { len, peak, .. } = output.0;
                if len.max(peak) <= self.room.len() {
                    self.hasher.update(&self.room[..len]);
                    break;
                }
                self.room = vec![0; 2 * len.max(peak)];
            }
        }
        Ok(())
    }

    /// The hash of what was added since the last call.
    pub(crate) fn finish(&mut self) -> u64 {
        let hash = self.hasher.digest();
        self.hasher.reset();
        hash
    }
}

macro_rules! integers {
    ($($method:ident: $ty:ty),*) => {$(
        #[inline(always)]
        fn $method(self, value: $ty) -> Result<(), Refusal> {
            self.0.put(&value.to_le_bytes());
            Ok(())
        }
    )*};
}

macro_rules! floats {
    ($($method:ident: $ty:ty => $integer:ident),*) => {$(
        #[inline(always)]
        fn $method(self, value: $ty) -> Result<(), Refusal> {
            // Adding zero turns a negative zero into a positive one.
            self.$integer(if value.is_nan() { !0 } else { (value + 0.0).to_bits() })
        }
    )*};
}

/// The methods that start a value whose parts have a fixed number.
macro_rules! fixed {
    ($($method:ident($($ignored:ty),* $(; $variant:ident, $name:ty, $len:ty)?)),*) => {$(
        #[inline(always)]
        fn $method(self, $(_: $ignored,)* $($variant: u32, _: $name, _: $len)?) -> Result<Self, Refusal> {
            self.0.put(&[]);
            $(self.0.put(&$variant.to_le_bytes());)?
            Ok(self)
        }
    )*};
}

impl<'a, O: Output> ser::Serializer for &'a mut Canonical<O> {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Entries<'a, O>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    integers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    integers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128);
    floats!(serialize_f32: f32 => serialize_u32, serialize_f64: f64 => serialize_u64);
    fixed! {
        serialize_seq(Option<usize>),
        serialize_tuple(usize),
        serialize_tuple_struct(&'static str, usize),
        serialize_struct(&'static str, usize),
        serialize_tuple_variant(&'static str; variant, &'static str, usize),
        serialize_struct_variant(&'static str; variant, &'static str, usize)
    }

    #[inline(always)]
    fn serialize_bool(self, value: bool) -> Result<(), Refusal> {
        self.serialize_u8(value.into())
    }

    fn serialize_char(self, value: char) -> Result<(), Refusal> {
        self.serialize_u32(value.into())
    }

    fn serialize_str(self, value: &str) -> Result<(), Refusal> {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<(), Refusal> {
        self.serialize_u64(value.len() as u64)?;
        self.0.put(value);
        Ok(())
    }

    #[inline(always)]
    fn serialize_none(self) -> Result<(), Refusal> {
        self.0.nothing()
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Refusal> {
        self.0.some();
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_unit(self) -> Result<(), Refusal> {
        self.0.nothing()
    }

    #[inline(always)]
    fn serialize_unit_struct(self, _: &'static str) -> Result<(), Refusal> {
        self.0.put(&[]);
        Ok(())
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: &str, variant: u32, _: &str) -> Result<(), Refusal> {
        self.serialize_u32(variant)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T>(self, _: &str, value: &T) -> Result<(), Refusal>
    where
        T: Serialize + ?Sized,
    {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T>(
        self,
        _: &str,
        variant: u32,
        _: &str,
        value: &T,
    ) -> Result<(), Refusal>
    where
        T: Serialize + ?Sized,
    {
        self.serialize_u32(variant)?;
        value.serialize(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Entries<'a, O>, Refusal> {
        self.0.put(&[]);
        Ok(Entries {
            start: self.0.position(),
            digest: self,
            sum: 0,
        })
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// A sequence need not say its length first, so each element and the end have a mark.
impl<O: Output> ser::SerializeSeq for &mut Canonical<O> {
    type Ok = ();
    type Error = Refusal;

    #[inline(always)]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        self.0.put(&[1]);
        value.serialize(&mut **self)
    }

    #[inline(always)]
    fn end(self) -> Result<(), Refusal> {
        self.0.put(&[0]);
        Ok(())
    }
}

macro_rules! parts {
    ($($name:ident: $method:ident($($key:ty)?) $($skip:ident)?),*) => {$(
        impl<O: Output> ser::$name for &mut Canonical<O> {
            type Ok = ();
            type Error = Refusal;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result<(), Refusal> {
                value.serialize(&mut **self)
            }

            $(fn $skip(&mut self, name: &'static str) -> Result<(), Refusal> {
                name.serialize(&mut **self)
            })?

            #[inline(always)]
            fn end(self) -> Result<(), Refusal> {
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeTuple: serialize_element(),
    SerializeTupleStruct: serialize_field(),
    SerializeTupleVariant: serialize_field(),
    SerializeStruct: serialize_field(&'static str) skip_field,
    SerializeStructVariant: serialize_field(&'static str) skip_field
}

/// A map, which stands for the sum of its entries' hashes.
pub(super) struct Entries<'a, O> {
    digest: &'a mut Canonical<O>,
    start: usize,
    sum: u64,
}

impl<O: Output> ser::SerializeMap for Entries<'_, O> {
    type Ok = ();
    type Error = Refusal;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Refusal> {
        key.serialize(&mut *self.digest)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        value.serialize(&mut *self.digest)?;
        self.sum = self.sum.wrapping_add(self.digest.0.hash_from(self.start));
        Ok(())
    }

    fn end(self) -> Result<(), Refusal> {
        self.sum.serialize(self.digest)
    }
}
