//! The names that outlast a build: those by which saves know types and systems.

use core::fmt;
use std::sync::Arc;

use super::data::Data;
use super::key::{Argument, Type};

/// What a snapshot or a save calls a type or a system. In a file it is always text.
#[derive(Clone)]
pub(crate) enum SavedName {
    Data(&'static Data),
    System(&'static Type),
    Text(Arc<str>),
}

impl SavedName {
    /// Whether it is the name of `ty`, or one of its aliases.
    pub(crate) fn is(&self, ty: &Type) -> bool {
        match self {
            Self::Data(Data { ty: own, .. }) | Self::System(own) => own.id == ty.id && own.is(ty),
            Self::Text(text) => ty.is_called(text),
        }
    }

    pub(crate) fn text(&self) -> Arc<str> {
        match self {
            Self::Text(text) => text.clone(),
            _ => self.to_string().into(),
        }
    }
}

impl fmt::Display for SavedName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Data(Data { ty, .. }) | Self::System(ty) => ty.write(f, Type::saved_name),
            Self::Text(text) => f.write_str(text),
        }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for SavedName {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(&self.text())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for SavedName {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input).map(|text| Self::Text(text.into()))
    }
}

impl Type {
    /// Its saved name and its aliases, without arguments.
    pub(crate) fn saved_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.saved_name()]
            .into_iter()
            .chain(self.aliases.iter().copied())
    }

    /// Whether `text` is one of its saved names with its arguments, perhaps after its module.
    pub(crate) fn is_called(&self, text: &str) -> bool {
        let bare = (text.strip_prefix(self.module)).and_then(|it| it.strip_prefix("::"));
        let mut forms = [text].into_iter().chain(bare);
        forms.any(|it| self.starts(it, &mut |rest| rest.is_empty()))
    }

    /// Whether `text` is a name of this type, followed by something that `then` accepts.
    fn starts(&self, text: &str, then: &mut dyn FnMut(&str) -> bool) -> bool {
        let open = self.punctuation().0;
        let mut rests =
            (self.saved_names()).filter_map(|it| text.strip_prefix(it)?.strip_prefix(open));
        rests.any(|rest| self.arguments_start(0, rest, then))
    }

    fn arguments_start(
        &self,
        first: usize,
        text: &str,
        then: &mut dyn FnMut(&str) -> bool,
    ) -> bool {
        let (_, separator, close) = self.punctuation();
        let Some(argument) = self.arguments.get(first) else {
            return text.strip_prefix(close).is_some_and(then);
        };
        let mut next = |rest: &str| self.arguments_start(first + 1, rest, then);
        let text = text.strip_prefix(if first == 0 { "" } else { separator });
        text.is_some_and(|text| match argument {
            Argument::Type(ty) => ty.starts(text, &mut next),
            Argument::Value(value) => text.strip_prefix(&value.to_string()).is_some_and(next),
        })
    }
}

/// What a save has of types that the program has not named since, each under the type's name.
pub(crate) struct Awaited<T>(pub(crate) Vec<(Arc<str>, T)>);

impl<T> Default for Awaited<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Awaited<T> {
    /// Takes what waits for `ty`.
    pub(crate) fn take(&mut self, ty: &Type) -> Option<T> {
        let position = self.0.iter().position(|(name, _)| ty.is_called(name))?;
        Some(self.0.remove(position).1)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (SavedName, &T)> {
        (self.0.iter()).map(|(name, it)| (SavedName::Text(name.clone()), it))
    }
}
