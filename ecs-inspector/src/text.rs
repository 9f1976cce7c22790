//! Numbers and values as short text.

use std::fmt::{self, Write};
use std::time::Duration;

use bytesize::ByteSize;
use ecs::ValueRef;
use thousands::Separable;

pub(crate) fn count(count: usize) -> String {
    count.separate_with_commas()
}

pub(crate) fn bytes(bytes: usize) -> String {
    ByteSize(bytes as u64).to_string()
}

pub(crate) fn duration(time: Duration) -> String {
    match time.as_secs_f64() * 1e6 {
        micros @ ..99.95 => format!("{micros:.1} µs"),
        micros @ ..999.5 => format!("{micros:.0} µs"),
        micros @ ..99_950.0 => format!("{:.1} ms", micros / 1e3),
        micros => format!("{:.0} ms", micros / 1e3),
    }
}

/// `text` on one line, with its control characters escaped.
pub(crate) fn one_line(text: &str) -> String {
    let escaped = |it: char| match it.is_control() {
        true => it.escape_debug().to_string(),
        false => it.to_string(),
    };
    text.chars().map(escaped).collect()
}

/// The start of a text. Writing stops at the limit, so a value with a million items costs no more than a
/// small one.
pub(crate) struct Excerpt {
    pub(crate) text: String,
    pub(crate) is_cut: bool,
    limit: usize,
}

impl Excerpt {
    fn new(limit: usize) -> Self {
        Self {
            text: String::new(),
            is_cut: false,
            limit,
        }
    }

    /// Up to `limit` bytes of `text`.
    pub(crate) fn of(text: impl fmt::Display, limit: usize) -> Self {
        let mut excerpt = Self::new(limit);
        excerpt.is_cut = write!(excerpt, "{text}").is_err();
        excerpt
    }

    /// Up to `limit` bytes of `value` in RON.
    pub(crate) fn ron(value: ValueRef<'_>, limit: usize) -> Result<Self, ecs::Error> {
        let mut excerpt = Self::new(limit);
        match value.write_ron(&mut excerpt) {
            Err(error) if !excerpt.is_cut => Err(error),
            _ => Ok(excerpt),
        }
    }
}

impl Write for Excerpt {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(self.limit - self.text.len());
        self.text.push_str(&text[..fits]);
        self.is_cut |= fits < text.len();
        if self.is_cut { Err(fmt::Error) } else { Ok(()) }
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.text, if self.is_cut { "…" } else { "" })
    }
}

/// The start of a value on one line, without the name of its type.
pub(crate) fn summary(value: ValueRef<'_>) -> String {
    const LIMIT: usize = 200;
    if value.has_debug() {
        let start = Excerpt::of(format_args!("{value:?}"), LIMIT).to_string();
        return one_line(
            start
                .strip_prefix(&value.name())
                .unwrap_or(&start)
                .trim_start(),
        );
    }
    match Excerpt::ron(value, LIMIT) {
        Ok(start) => Vec::from_iter(start.to_string().lines().map(str::trim)).join(" "),
        Err(_) => "(no Debug)".to_owned(),
    }
}
