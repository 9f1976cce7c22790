//! `#[state]`, its patterns, combined conditions and slots, in the ways that the other modules use the other macros.
#![allow(clippy::non_minimal_cfg)]

use ecs::prelude::*;

/// Its attribute stands below the derives, and `cfg` removes a variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(all(), state)]
pub enum Screen {
    /// The first.
    #[default]
    Menu,
    /// One with a field.
    Level(u8),
    #[cfg(any())]
    Missing,
}

type Alias = Screen;

impl Screen {
    const LAST: Self = Self::Level(9);
}

/// A generic substate, whose parent goes by an alias and a constant.
#[state(within = Alias::Level(0..=3) | Screen::LAST, debug)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice<T>(pub Option<T>);

/// A state that is also a component, and has one value.
#[component]
#[state]
#[derive(Clone, Default, PartialEq, Eq)]
pub enum Only {
    /// That value.
    #[default]
    One,
}

#[system]
fn idle() {}

#[condition]
fn answer() -> bool {
    true
}

macro_rules! made {
    ($name:ident, $pattern:pat, $path:path, $condition:ident, $slot:ident) => {
        schedule! {
            /// A macro has made it.
            pub $name {
                entering($pattern) { idle }
                #[cfg(any())]
                leaving(Screen::Missing) { idle }
                jobs { during($path) { when($condition && !$condition) { slot($slot) } } }
            }
        }
    };
}

made!(
    Made,
    Screen::Menu | Screen::Level(_),
    Only::One,
    answer,
    r#loop
);

solver! {
    /// It names a generic state.
    pub Game {
        leaving(Choice::<u8>(Some(_))) { idle }
        jobs {
            Made { r#loop { idle, #[cfg(any())] missing } },
            repeat_while(answer || answer, max = 2) { idle.again() },
        }
    }
}

/// No prelude, and the standard names mean other things.
#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types, unused_macros)]
pub mod hostile {
    struct bool;
    struct usize;
    struct Option;
    struct Some;
    struct None;
    struct state;
    struct answer;
    macro_rules! matches {
        () => {};
    }

    /// A substate.
    #[::ecs::state(within = super::Screen::Menu)]
    #[derive(
        ::core::clone::Clone, ::core::default::Default, ::core::cmp::PartialEq, ::core::cmp::Eq,
    )]
    pub struct Tab(pub u8);

    ::ecs::schedule! {
        /// It uses each new block.
        pub Tabs {
            entering(Tab(0)) { super::idle }
            jobs { during(Tab(1)) { when(super::answer || !super::answer) { slot(extra) } } }
        }
    }
}
