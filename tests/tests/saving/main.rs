//! Saves, checksums, forks and prefabs.

mod checksums;
mod crafted;
mod damage;
mod edits;
mod files;
mod forks;
mod format;
mod fuzz;
mod kept_systems;
mod later_systems;
mod later_types;
mod prefab_mistakes;
mod prefabs;
mod refusals;
mod replays;
mod resuming;
mod starting;
mod surgery;
mod town;
mod values;

use ecs::prelude::*;
use ecs::{Error, SaveErrorKind};

/// Gives each item `Clone`, `Debug`, `PartialEq` and serde.
#[macro_export]
macro_rules! saved {
    ($($(#[$attribute:meta])* $vis:vis $kind:ident $name:ident $body:tt $(;)?)*) => {
        $($crate::saved!(@one [$(#[$attribute])*] $vis $kind $name $body);)*
    };
    (@one [$($attribute:tt)*] $vis:vis $kind:ident $name:ident ($($fields:tt)*)) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $($attribute)* $vis $kind $name($($fields)*);
    };
    (@one [$($attribute:tt)*] $vis:vis $kind:ident $name:ident $body:tt) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $($attribute)* $vis $kind $name $body
    };
}

/// A new world, and a solver of this type for it.
#[macro_export]
macro_rules! fresh {
    ($solver:ty) => {{
        let mut world = ::ecs::World::new();
        let game = <$solver>::new(&mut world).unwrap();
        (world, game)
    }};
}

/// The same, with this save loaded.
#[macro_export]
macro_rules! loaded {
    ($solver:ty, $bytes:expr) => {{
        let (mut world, mut game) = $crate::fresh!($solver);
        ::ecs::Persist::load(&mut game, &mut world, &$bytes[..]).unwrap();
        (world, game)
    }};
}

fn bytes(game: &impl Solver, world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    game.save(world, &mut bytes).unwrap();
    bytes
}

fn kind(error: &Error) -> SaveErrorKind {
    match error {
        Error::Save(error) => error.kind(),
        other => panic!("not an error of saving: {other}"),
    }
}

/// Asserts that `outcome` is an error of this kind, whose message has all of `words`.
#[track_caller]
fn assert_fails<T>(outcome: Result<T, Error>, expected: SaveErrorKind, words: &[&str]) {
    let Err(error) = outcome else {
        panic!("expected {expected:?}")
    };
    assert_eq!(kind(&error), expected, "{error}");
    for word in words {
        assert!(
            error.to_string().contains(word),
            "`{word}` is not in: {error}"
        );
    }
}
