//! One way to do a workload.

use crate::trial::Several;
use crate::{Running, Trial};
use std::fmt;

/// Whose code a contender is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// `ecs`.
    Ours,
    /// Another library.
    Peer,
    /// Plain code with no library.
    Plain,
    /// Code tuned by hand: the limit.
    Tuned,
}

/// A contender's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    /// Whose code it is.
    pub side: Side,
    /// Such as `hecs`.
    pub library: &'static str,
    /// Such as `threads`. Empty if the library has only one.
    pub variant: &'static str,
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.variant {
            "" => f.write_str(self.library),
            variant => write!(f, "{} {variant}", self.library),
        }
    }
}

/// One way to do a workload. Making one is free: nothing is set up until [`Contender::start`].
pub struct Contender {
    /// Its name.
    pub label: Label,
    /// Which size of its workload it does. Contenders of one size must give one checksum.
    pub size: usize,
    setup: Box<dyn Fn() -> Box<dyn Running>>,
}

impl Contender {
    /// A contender that is set up by `setup`.
    pub fn new<S: 'static>(
        side: Side,
        library: &'static str,
        variant: &'static str,
        setup: impl Fn() -> Trial<S> + 'static,
    ) -> Self {
        Self {
            label: Label {
                side,
                library,
                variant,
            },
            size: 0,
            setup: Box::new(move || Box::new(setup())),
        }
    }

    /// A contender written with `ecs`.
    pub fn ours<S: 'static>(variant: &'static str, setup: impl Fn() -> Trial<S> + 'static) -> Self {
        Self::new(Side::Ours, "ecs", variant, setup)
    }

    /// A contender written with another library.
    pub fn peer<S: 'static>(
        library: &'static str,
        variant: &'static str,
        setup: impl Fn() -> Trial<S> + 'static,
    ) -> Self {
        Self::new(Side::Peer, library, variant, setup)
    }

    /// A contender written as plain loops over `Vec`s.
    pub fn plain<S: 'static>(setup: impl Fn() -> Trial<S> + 'static) -> Self {
        Self::new(Side::Plain, "Vec", "", setup)
    }

    /// Marks it as doing one of several sizes in a row, and names the variant after that size.
    pub fn sized(mut self, size: usize, variant: &'static str) -> Self {
        self.size = size;
        self.label.variant = variant;
        self
    }

    /// One whose frame is a frame of each of `count` such contenders in turn. Together they crowd the
    /// caches and the allocator as one of `count` times the size does.
    pub fn times(self, count: usize) -> Self {
        let setup = self.setup;
        Self {
            setup: Box::new(move || Box::new(Several((0..count).map(|_| setup()).collect()))),
            ..self
        }
    }

    /// Sets the workload up.
    pub fn start(&self) -> Box<dyn Running> {
        (self.setup)()
    }
}
