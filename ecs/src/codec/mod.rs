//! What serde does for one type, behind function pointers: bytes for saves, digests, and text for prefabs and tools.

pub(crate) mod digest;
mod guard;
pub(crate) mod ids;
pub(crate) mod lost_fields;

use core::{fmt, slice};
use std::collections::BTreeSet;

use ron::ser::PrettyConfig;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::digest::{Canonical, Digest, NoOutput, Refusal};
use self::guard::Findings;

/// A type that can be in a save.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` has the option `serde`, and lacks `Serialize` or `Deserialize`",
    label = "cannot be saved",
    note = "write `#[derive(Serialize, Deserialize)]` on its definition"
)]
pub trait Serde: Serialize + DeserializeOwned {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> Serde for T {}

/// What a [`DecodeFn`] has done so far.
#[derive(Default)]
pub struct Decoded {
    /// The number of values that it has written.
    pub(crate) count: usize,
    /// The fields that the type has passed over.
    pub(crate) ignored: BTreeSet<String>,
    /// Whether the type has read something without saying what it expects, as `flatten` and `untagged` do.
    /// It may then have passed over fields that are not in `ignored`.
    pub(crate) is_buffered: bool,
}

/// Reads `count` values from MessagePack. It counts each in `decoded` once that is written.
///
/// # Safety
/// `room` is aligned room for `count` values of the function's type.
pub type DecodeFn = unsafe fn(
    bytes: &[u8],
    count: usize,
    room: *mut u8,
    decoded: &mut Decoded,
) -> Result<(), String>;

/// The functions of one type. Each takes the address of live values of that type, which nothing writes,
/// or of aligned room for one.
pub struct Codec {
    /// Adds the first of these values to the bytes, and further ones until there are `enough` bytes.
    /// Gives their number.
    pub(crate) encode: unsafe fn(*const u8, usize, &mut Vec<u8>, usize) -> Result<usize, String>,
    pub(crate) decode: DecodeFn,
    pub(crate) digest: unsafe fn(*const u8, usize, &mut Digest) -> Result<(), Refusal>,
    /// Writes a value if it succeeds.
    pub(crate) parse: unsafe fn(&mut ron::Deserializer<'_>, *mut u8) -> ron::Result<()>,
    pub(crate) print: unsafe fn(*const u8, &mut dyn fmt::Write, PrettyConfig) -> ron::Result<()>,
}

impl Codec {
    pub(crate) const fn of<T: Serde>() -> Self {
        Self {
            encode: encode::<T>,
            decode: decode::<T, T>,
            digest: |first, count, digest| {
                // SAFETY: the caller passes `count` live values of `T`.
                digest.add_all(unsafe { slice::from_raw_parts(first.cast::<T>(), count) })
            },
            parse: |text, room| {
                let value: T = Findings::strict().read(text)?;
                // SAFETY: the caller passes room for a `T`.
                unsafe { room.cast::<T>().write(value) };
                Ok(())
            },
            print: |value, output, style| {
                // SAFETY: the caller passes a live `T`.
                ron::ser::to_writer_pretty(output, unsafe { &*value.cast::<T>() }, style)
            },
        }
    }
}

/// # Safety
/// `first` starts `count` live values of `T`, which nothing writes.
unsafe fn encode<T: Serialize>(
    first: *const u8,
    count: usize,
    bytes: &mut Vec<u8>,
    enough: usize,
) -> Result<usize, String> {
    // SAFETY: the caller's promise.
    let values = unsafe { slice::from_raw_parts(first.cast::<T>(), count) };
    for (position, value) in values.iter().enumerate() {
        (value.serialize(&mut Canonical::<NoOutput>::default())).map_err(|it| it.to_string())?;
        rmp_serde::encode::write_named(bytes, value).map_err(|it| it.to_string())?;
        if bytes.len() >= enough {
            return Ok(position + 1);
        }
    }
    Ok(count)
}

/// The [`DecodeFn`] of `T`, for values that were saved as an `Old`.
///
/// # Safety
/// `room` is aligned room for `count` values of `T`.
pub(crate) unsafe fn decode<Old: DeserializeOwned, T: From<Old>>(
    bytes: &[u8],
    count: usize,
    room: *mut u8,
    decoded: &mut Decoded,
) -> Result<(), String> {
    let mut input = rmp_serde::Deserializer::from_read_ref(bytes);
    let findings = Findings::default();
    for position in 0..count {
        let old: Old = findings.read(&mut input).map_err(reason)?;
        // SAFETY: the caller passes room for `count` values.
        unsafe { room.cast::<T>().add(position).write(old.into()) };
        decoded.count += 1;
    }
    findings.add_to(&mut decoded.ignored, &mut decoded.is_buffered);
    Ok(())
}

/// Reads a value of the format's own from MessagePack. A field that it does not have is an error.
pub(crate) fn decode_strictly<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let mut input = rmp_serde::Deserializer::from_read_ref(bytes);
    (Findings::strict().read(&mut input)).map_err(|it| it.to_string())
}

/// The end of a sentence that says `name` is unknown, with the nearest of `known` if one is near.
pub(crate) fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    // A distance takes time in the product of two lengths.
    let short = |text: &'a str| &text[..text.floor_char_boundary(80)];
    let name = &name[..name.floor_char_boundary(80)];
    let distances = (known.into_iter()).map(|it| (strsim::osa_distance(short(it), name), it));
    // A name that has less than half in common is no help.
    let nearest = distances
        .filter(|(distance, it)| 2 * distance <= it.len().max(name.len()) + 1)
        .min();
    nearest.map_or_else(String::new, |(_, it)| format!(". Did you mean `{it}`?"))
}

/// The decoder's own words for a value of another type are those of its encoding.
#[cold]
fn reason(error: rmp_serde::decode::Error) -> String {
    match error {
        rmp_serde::decode::Error::TypeMismatch(_) => "the saved value has another type".to_owned(),
        other => other.to_string(),
    }
}
