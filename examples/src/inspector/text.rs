//! Numbers and values as short text.

use ecs::ValueRef;
use indicatif::{HumanBytes, HumanCount};
use std::fmt::{self, Write};
use std::time::Duration;

pub(super) fn count(count: usize) -> String {
    HumanCount(count as u64).to_string()
}

pub(super) fn bytes(bytes: usize) -> String {
    HumanBytes(bytes as u64).to_string()
}

pub(super) fn duration(time: Duration) -> String {
    match time.as_secs_f64() * 1e6 {
        micros @ ..99.95 => format!("{micros:.1} µs"),
        micros @ ..999.5 => format!("{micros:.0} µs"),
        micros @ ..99_950.0 => format!("{:.1} ms", micros / 1e3),
        micros => format!("{:.0} ms", micros / 1e3),
    }
}

/// The start of the `Debug` text of `value`. Formatting stops at `limit` bytes, so a component with a
/// million items costs no more than a small one.
pub(super) fn value(value: ValueRef<'_>, limit: usize) -> String {
    struct Limited(String, usize);

    impl Write for Limited {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let fits = text.floor_char_boundary(self.1 - self.0.len());
            self.0.push_str(&text[..fits]);
            if fits == text.len() {
                Ok(())
            } else {
                Err(fmt::Error)
            }
        }
    }

    if !value.has_debug() {
        return "(no Debug)".to_owned();
    }
    let mut text = Limited(String::new(), limit);
    if write!(text, "{value:?}").is_err() {
        text.0.push('…');
    }
    text.0
}
