//! What can go wrong with a save, a checksum, a prefab or an edit.

use core::fmt;
use std::io;
use std::path::Path;

/// Why a call of [`Persist`](crate::Persist) or [`Prefab`](crate::Prefab) failed, or an [edit](crate::World::edit_component).
pub struct SaveError(Box<Details>);

struct Details {
    kind: SaveErrorKind,
    message: String,
    line: Option<usize>,
    source: Option<io::Error>,
}

/// The causes of a [`SaveError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SaveErrorKind {
    /// Reading or writing failed. The error's `source` is the [`io::Error`].
    Io,
    /// The file is of another kind.
    NotASave,
    /// The file has a later format than this release reads.
    NewerFormat,
    /// The file ends before the save does.
    CutShort,
    /// The file does not match its checksums.
    Damaged,
    /// The file matches its checksums, and describes a world that cannot exist.
    Invalid,
    /// The solver does not know a type, a field or a system with state.
    Unknown,
    /// Two types have one name.
    SameName,
    /// A type was saved in a version that it cannot convert.
    Version,
    /// A value has no serde, or cannot be encoded or decoded.
    Value,
    /// The text of a prefab has a mistake.
    Prefab,
    /// The two runs of `check_replay` differ.
    Replay,
    /// The text of an edit has a mistake, or its value is not there.
    Edit,
}

impl SaveError {
    pub(crate) fn new(kind: SaveErrorKind, message: impl fmt::Display) -> Self {
        const MAX_BYTES: usize = 2000;

        // A file can put any text into a message.
        let mut message = message.to_string();
        if message.len() > MAX_BYTES {
            message.truncate(message.floor_char_boundary(MAX_BYTES));
            message.push_str("..");
        }
        Self(Box::new(Details {
            kind,
            message,
            line: None,
            source: None,
        }))
    }

    /// `action` is what could not be done, as in "read the save".
    pub(crate) fn io(action: impl fmt::Display, source: io::Error) -> Self {
        let mut error = Self::new(SaveErrorKind::Io, format_args!("cannot {action}"));
        error.0.source = Some(source);
        error
    }

    pub(crate) fn invalid(reason: impl fmt::Display) -> Self {
        let message =
            format_args!("the save is invalid, although its checksums are right: {reason}");
        Self::new(SaveErrorKind::Invalid, message)
    }

    /// The error of a load that met these `names`.
    pub(crate) fn unknown(names: impl IntoIterator<Item = String>) -> Self {
        let names: Vec<_> = names.into_iter().take(20).collect();
        let message = format_args!(
            "the save has `{}`, which this program does not know: list a type in `stores(..)`, give what was \
             renamed an `alias`, or skip it with `load_lossy`",
            names.join("`, `")
        );
        Self::new(SaveErrorKind::Unknown, message)
    }

    /// A mistake in the text of a prefab or an edit.
    pub(crate) fn on_line(kind: SaveErrorKind, line: usize, reason: impl fmt::Display) -> Self {
        let text = match kind {
            SaveErrorKind::Prefab => "prefab",
            _ => "edit",
        };
        let mut error = Self::new(kind, format_args!("line {line} of the {text}: {reason}"));
        error.0.line = Some(line);
        error
    }

    /// Says which file could not be loaded.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.message = format!("cannot load `{}`: {}", path.display(), self.0.message);
        self
    }

    /// Its cause.
    pub fn kind(&self) -> SaveErrorKind {
        self.0.kind
    }

    /// The line of a mistake in a prefab or an edit, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `unwrap` and `main` show no chain of sources.
        fmt::Display::fmt(self, f)?;
        (self.0.source.iter()).try_for_each(|source| write!(f, ": {source}"))
    }
}

impl std::error::Error for SaveError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_ref()?)
    }
}
