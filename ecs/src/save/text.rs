//! The pieces of a text in RON, and the lines of its mistakes.

use core::fmt;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};

use crate::codec::suggest;
use crate::error::{SaveError, SaveErrorKind};
use crate::meta::type_info::TypeInfo;
use crate::storage::boxed::Boxed;

/// `text` without a byte-order mark, with Unix line ends, and with one after a last comment, as RON wants.
pub(super) fn normalised(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end();
    text.replace("\r\n", "\n").replace('\r', "\n") + "\n"
}

/// The whole text, with the extensions of RON that it turns on.
pub(super) struct Text<'a> {
    whole: &'a str,
    options: ron::Options,
    /// That of its mistakes.
    kind: SaveErrorKind,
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
    /// `whole` is [`normalised`].
    pub(super) fn new(whole: &'a str, kind: SaveErrorKind) -> Result<Self, SaveError> {
        let mut text = Self {
            whole,
            options: ron::Options::default(),
            kind,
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
        SaveError::on_line(self.kind, self.line(item.key), reason)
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
            ron::Error::MissingStructField { field, .. } => {
                format!("the field `{field}` is missing")
            }
            ron::Error::ExpectedComma if is_in_number(part, error.span.end) => {
                "expected a whole number".to_owned()
            }
            other => other.to_string(),
        };
        let last = self.whole.matches('\n').count();
        let line = (self.line(part) + error.span.end.line - 1).min(last);
        match subject {
            "" => SaveError::on_line(self.kind, line, reason),
            _ => SaveError::on_line(self.kind, line, format_args!("in `{subject}`: {reason}")),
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

    /// Reads `part` as a value of `ty`, which has serde.
    pub(super) fn value(
        &self,
        part: &'a str,
        subject: &str,
        ty: &'static TypeInfo,
    ) -> Result<Boxed, SaveError> {
        let codec = ty.vtable.codec.expect("the type has serde");
        self.read(part, subject, |input| {
            // SAFETY: the room is for a value of `ty`, which its codec writes unless it fails.
            unsafe { Boxed::try_with(ty, |room| (codec.parse)(input, room)) }
        })
    }

    /// The one value between the parentheses of `part`, or else all of it.
    pub(super) fn unwrapped(&self, part: &'a str) -> &'a str {
        let inner = self.read(part, "", |input| <(&RawValue,)>::deserialize(input));
        inner.map_or(part, |(it,)| it.trim().get_ron())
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

/// Whether RON has stopped at the point of a number with a fraction.
fn is_in_number(part: &str, end: ron::error::Position) -> bool {
    let line = part
        .lines()
        .nth(end.line.saturating_sub(1))
        .unwrap_or_default();
    let mut around = line.chars().skip(end.col.saturating_sub(2));
    around.next().is_some_and(|it| it.is_ascii_digit()) && around.next() == Some('.')
}
