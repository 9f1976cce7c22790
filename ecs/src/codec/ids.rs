//! How serde writes an entity's id: as its 64 bits, but as a label in a prefab, and as it prints for a tool.
//!
//! serde gives a field no context, so the thread keeps the translation that is in force.

use core::cell::RefCell;
use std::collections::HashMap;

use serde::{Deserialize, Deserializer, Serializer, de, ser};

use super::suggest;

const PLACEHOLDER: u64 = u64::MAX;
const PLACEHOLDER_LABEL: &str = "PLACEHOLDER";

/// What stands in place of ids. A prefab's values hold *stand-ins*, which number its entries.
#[derive(Default)]
pub(crate) enum Translation {
    #[default]
    None,
    /// Reads each label as the stand-in of the entry at this position.
    Parse(HashMap<String, usize>),
    /// Reads each stand-in as the id at its position.
    Instance(Vec<u64>),
    /// Writes each id as its label.
    Print(HashMap<u64, String>),
    /// Writes and reads each id as it prints, as in `"12v1"`.
    Readable,
}

thread_local! {
    static CURRENT: RefCell<Translation> = const { RefCell::new(Translation::None) };
}

impl Translation {
    /// Calls `body` with this translation in force.
    #[inline]
    pub(crate) fn apply<R>(&mut self, body: impl FnOnce() -> R) -> R {
        struct Swapped<'a>(&'a mut Translation);
        impl Drop for Swapped<'_> {
            fn drop(&mut self) {
                CURRENT.with_borrow_mut(|current| core::mem::swap(current, self.0));
            }
        }
        CURRENT.with_borrow_mut(|current| core::mem::swap(current, self));
        let _swapped = Swapped(self);
        body()
    }
}

/// The position of the entry with this label, or what to say if there is none.
pub(crate) fn find_label(labels: &HashMap<String, usize>, label: &str) -> Result<usize, String> {
    labels.get(label).copied().ok_or_else(|| {
        let nearest = suggest(label, labels.keys().map(String::as_str));
        format!("no entry has the label `{label}`{nearest}")
    })
}

#[inline]
pub(crate) fn serialize<S: Serializer>(bits: u64, output: S) -> Result<S::Ok, S::Error> {
    CURRENT.with_borrow(|current| match current {
        Translation::Print(labels) => serialize_label(labels, bits, output),
        Translation::Readable => serialize_readable(bits, output),
        _ => output.serialize_u64(bits),
    })
}

#[cold]
fn serialize_label<S: Serializer>(
    labels: &HashMap<u64, String>,
    bits: u64,
    output: S,
) -> Result<S::Ok, S::Error> {
    match labels.get(&bits) {
        Some(label) => output.serialize_str(label),
        None if bits == PLACEHOLDER => output.serialize_str(PLACEHOLDER_LABEL),
        None => Err(ser::Error::custom(format_args!(
            "it names Entity({}), which is outside the subtree",
            readable(bits)
        ))),
    }
}

#[cold]
fn serialize_readable<S: Serializer>(bits: u64, output: S) -> Result<S::Ok, S::Error> {
    output.serialize_str(&readable(bits))
}

fn readable(bits: u64) -> String {
    match bits {
        PLACEHOLDER => PLACEHOLDER_LABEL.to_owned(),
        _ => format!("{}v{}", bits >> 32, bits as u32),
    }
}

#[inline]
pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
    CURRENT.with_borrow(|current| match current {
        Translation::Parse(labels) => deserialize_label(labels, input),
        Translation::Instance(ids) => {
            let bits = u64::deserialize(input)?;
            Ok(ids.get((bits >> 32) as usize).copied().unwrap_or(bits))
        }
        Translation::Readable => deserialize_readable(input),
        Translation::None | Translation::Print(_) => u64::deserialize(input),
    })
}

#[cold]
fn deserialize_label<'de, D: Deserializer<'de>>(
    labels: &HashMap<String, usize>,
    input: D,
) -> Result<u64, D::Error> {
    let label = String::deserialize(input)?;
    match find_label(labels, &label) {
        Ok(position) => Ok((position as u64) << 32 | 1),
        Err(_) if label == PLACEHOLDER_LABEL => Ok(PLACEHOLDER),
        Err(message) => Err(de::Error::custom(message)),
    }
}

#[cold]
fn deserialize_readable<'de, D: Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
    let text = String::deserialize(input)?;
    let halves = text.split_once('v').map(<[&str; 2]>::from);
    match halves.map(|it| it.map(str::parse::<u32>)) {
        Some([Ok(index), Ok(generation)]) => Ok(u64::from(index) << 32 | u64::from(generation)),
        _ if text == PLACEHOLDER_LABEL => Ok(PLACEHOLDER),
        _ => Err(de::Error::custom(format_args!(
            "`{text}` is not the id of an entity, such as `12v1`"
        ))),
    }
}
