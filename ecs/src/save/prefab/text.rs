//! The pieces of a prefab's text, and the lines of its mistakes.

use core::fmt;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};

use crate::codec::suggest;
use crate::error::SaveError;

/// The whole text, with the extensions of RON that it turns on.
pub(super) struct Text<'a> {
    whole: &'a str,
    options: ron::Options,
}

/// A key of a map and its value. Both are parts of the whole text.
pub(super) struct Item<'a> {
    pub(super) name: String,
    pub(super) key: &'a str,
    pub(super) value: &'a str,
}

/// The keys and values of a map, unparsed, in their order and with any repeats.
struct RawMap<'a>(Vec<[&'a RawValue; 2]>);

impl<'de> Deserialize<'de> for RawMap<'de> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for RawMap<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.0.push([key, value]);
        }
        Ok(self)
    }
}

impl<'a> Text<'a> {
    pub(super) fn new(whole: &'a str) -> Result<Self, SaveError> {
        let mut text = Self {
            whole,
            options: ron::Options::default(),
        };
        let start =
            ron::Deserializer::from_str(whole).map_err(|it| text.ron_mistake(whole, "", it))?;
        text.options = text.options.with_default_extension(start.extensions());
        Ok(text)
    }

    /// The line on which `part` of the text starts.
    fn line(&self, part: &str) -> usize {
        let before = &self.whole[..part.as_ptr().addr() - self.whole.as_ptr().addr()];
        before.matches('\n').count() + 1
    }

    /// A mistake at the key of `item`.
    pub(super) fn mistake(&self, item: &Item<'_>, reason: impl fmt::Display) -> SaveError {
        SaveError::in_prefab(self.line(item.key), reason)
    }

    fn ron_mistake(&self, part: &str, subject: &str, error: ron::error::SpannedError) -> SaveError {
        let reason = match &error.code {
            ron::Error::NoSuchStructField {
                expected, found, ..
            } => {
                format!(
                    "there is no field `{found}`{}",
                    suggest(found, expected.iter().copied())
                )
            }
            ron::Error::NoSuchEnumVariant {
                expected, found, ..
            } => {
                format!(
                    "there is no variant `{found}`{}",
                    suggest(found, expected.iter().copied())
                )
            }
            other => other.to_string(),
        };
        let last = self.whole.matches('\n').count();
        let line = (self.line(part) + error.span.end.line - 1).min(last);
        match subject {
            "" => SaveError::in_prefab(line, reason),
            _ => SaveError::in_prefab(line, format_args!("in `{subject}`: {reason}")),
        }
    }

    /// Lets `read` take all of `part`, which is about `subject`.
    pub(super) fn read<T>(
        &self,
        part: &'a str,
        subject: &str,
        read: impl FnOnce(&mut ron::Deserializer<'a>) -> ron::Result<T>,
    ) -> Result<T, SaveError> {
        let outcome =
            ron::Deserializer::from_str_with_options(part, &self.options).and_then(|mut input| {
                let value = read(&mut input).and_then(|value| input.end().map(|()| value));
                value.map_err(|error| input.span_error(error))
            });
        outcome.map_err(|error| self.ron_mistake(part, subject, error))
    }

    pub(super) fn string(&self, part: &'a str, subject: &str) -> Result<String, SaveError> {
        self.read(part, subject, |input| String::deserialize(input))
    }

    /// The items of `part`, which is a map whose keys are strings.
    pub(super) fn map(&self, part: &'a str, subject: &str) -> Result<Vec<Item<'a>>, SaveError> {
        let RawMap(items) = self.read(part, subject, |input| RawMap::deserialize(input))?;
        let item = |raw: [&'a RawValue; 2]| {
            let [key, value] = raw.map(|it| it.trim().get_ron());
            let name = self.string(key, subject)?;
            Ok(Item { name, key, value })
        };
        items.into_iter().map(item).collect()
    }
}
