//! The text of compile errors, built during constant evaluation.

use super::buffer::{Buffer, each};
use super::composite::{member_with, members};
use crate::meta::key::{Argument, Form, Type};
use crate::meta::system::Access;

/// The number that starts a message, and names its section in `docs/errors.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Code {
    Aliasing = 1,
    Ambiguous = 2,
    Contradiction = 3,
    Cycle = 4,
    UnknownTarget = 5,
    Missing = 6,
    ReadOnly = 7,
    Input = 8,
    Twice = 9,
    MisplacedAction = 10,
    PerEntity = 11,
    NeverMatches = 12,
    Misuse = 13,
    TwiceInBundle = 14,
    WrongKind = 15,
    NotScheduled = 16,
    TooLarge = 17,
    NeverTurns = 18,
    Ring = 19,
    Slot = 20,
    SameName = 21,
}

/// What stands for `{0}` to `{9}` in a template.
#[derive(Clone, Copy)]
pub(super) enum Word<'a> {
    Text(&'a str),
    Number(i128),
    /// A type's name, with its module if another word of the template is its namesake.
    Name(&'a Type),
    /// A system's name, and its method's unless that is empty.
    Method(&'a Type, &'a str),
    /// A parameter's name, and the fields that lead to one node of its access.
    Field(&'a str, &'a Access, u32),
    /// A name in backticks, and the nested schedule that it stands in.
    Placed(&'a Type, Option<&'a Type>),
}

const CAPACITY: usize = 8192;

/// A compile error's text.
#[derive(Clone, Copy)]
pub struct Message {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl Message {
    pub(super) const fn new(code: Code, template: &str, words: &[Word<'_>]) -> Self {
        let mut message = Self {
            bytes: [0; CAPACITY],
            len: 0,
        };
        let (tens, ones) = (code as i128 / 10, code as i128 % 10);
        message.append("[ECS{0}{1}] ", &[Word::Number(tens), Word::Number(ones)]);
        message.append(template, words);
        message
    }

    /// Adds to the text. What does not fit is cut off.
    pub(super) const fn append(&mut self, template: &str, words: &[Word<'_>]) {
        let mut out = Buffer::new(&mut self.bytes);
        out.len = self.len;
        let mut rest = template.as_bytes();
        loop {
            match rest {
                [b'{', digit @ b'0'..=b'9', b'}', tail @ ..] => {
                    write_word(&mut out, &words[(*digit - b'0') as usize], words);
                    rest = tail;
                }
                [byte, tail @ ..] => {
                    out.push(*byte);
                    rest = tail;
                }
                [] => break,
            }
        }
        self.len = if out.overflowed() { CAPACITY } else { out.len };
    }

    /// The text.
    pub const fn as_str(&self) -> &str {
        let mut len = self.len;
        loop {
            match str::from_utf8(self.bytes.split_at(len).0) {
                Ok(text) => return text,
                Err(cut) => len = cut.valid_up_to(),
            }
        }
    }

    /// Fails the constant that is being evaluated, at the caller's line.
    #[track_caller]
    pub const fn raise(&self) -> ! {
        panic!("{}", self.as_str())
    }
}

impl core::fmt::Debug for Message {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(self.as_str())
    }
}

const fn write_word(out: &mut Buffer<'_, u8>, word: &Word<'_>, words: &[Word<'_>]) {
    match word {
        Word::Text(text) => write_text(out, text),
        Word::Number(number) => write_number(out, *number),
        Word::Name(ty) => write_type(out, ty, words),
        Word::Method(ty, method) => {
            write_type(out, ty, words);
            if !method.is_empty() {
                write_text(out, "::");
                write_text(out, method);
            }
        }
        Word::Field(name, access, node) => {
            write_text(out, name);
            write_fields(out, access, *node);
        }
        Word::Placed(ty, schedule) => {
            write_text(out, "`");
            write_type(out, ty, words);
            if let Some(schedule) = schedule {
                write_text(out, "` (in `");
                write_type(out, schedule, words);
            }
            write_text(out, if schedule.is_some() { "`)" } else { "`" });
        }
    }
}

const fn write_text(out: &mut Buffer<'_, u8>, text: &str) {
    each!(for byte in text.as_bytes() {
        out.push(*byte);
    });
}

/// Writes the way to `node` as a user would, as in `.senses.level` or `.p1().level`.
const fn write_fields(out: &mut Buffer<'_, u8>, access: &Access, node: u32) {
    let Some((position, before)) = member_with(access, node) else {
        return;
    };
    if let Access::All(_, names) = access {
        write_text(out, ".");
        write_text(out, names[position]);
    } else if node > before + 1 {
        write_text(out, ".p");
        write_number(out, position as i128);
        write_text(out, "()");
    }
    write_fields(out, &members(access)[position], node - before);
}

const fn write_number(out: &mut Buffer<'_, u8>, number: i128) {
    if number < 0 {
        out.push(b'-');
    }
    let magnitude = number.unsigned_abs();
    let mut unit = 1;
    while magnitude / unit >= 10 {
        unit *= 10;
    }
    while unit > 0 {
        out.push(b'0' + (magnitude / unit % 10) as u8);
        unit /= 10;
    }
}

/// Writes `ty` with its arguments, and with the module of each part that has a namesake in `beside`.
pub(super) const fn write_type(out: &mut Buffer<'_, u8>, ty: &Type, beside: &[Word<'_>]) {
    let mut name = ty.name;
    each!(for word in beside {
        if let Word::Name(other) | Word::Method(other, _) | Word::Placed(other, _) = word
            && holds_namesake(other, ty)
        {
            if let [b'd', b'y', b'n', b' ', ..] = name.as_bytes() {
                write_text(out, "dyn ");
                name = name.split_at(4).1;
            }
            write_text(out, ty.module);
            write_text(out, "::");
            break;
        }
    });
    write_text(out, name);
    let (open, separator, close) = ty.punctuation();
    write_text(out, open);
    each!(for index in (0..ty.arguments.len()) {
        write_text(out, if index == 0 { "" } else { separator });
        match ty.arguments[index] {
            Argument::Type(argument) => write_type(out, argument, beside),
            Argument::Value(value) => write_number(out, value),
        }
    });
    write_text(out, close);
}

/// Whether `outer` or one of its arguments has the name of `ty`, in another module.
pub(super) const fn holds_namesake(outer: &Type, ty: &Type) -> bool {
    each!(for argument in outer.arguments {
        if let Argument::Type(inner) = argument
            && holds_namesake(inner, ty)
        {
            return true;
        }
    });
    matches!(ty.form, Form::Named) && same(outer.name, ty.name) && !same(outer.module, ty.module)
}

pub(super) const fn same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_tail @ ..], [y, b_tail @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (a_tail, b_tail);
    }
    a.is_empty() && b.is_empty()
}
