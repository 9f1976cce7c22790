//! What `on_start` and `activate` do after a load.

use ecs::prelude::*;

use crate::{bytes, fresh, loaded, saved};

/// It is passed as the input, so that no system needs a resource to note itself.
type Notes = Vec<&'static str>;

#[resource(default, transient)]
#[derive(Default)]
struct Window;

#[resource(transient)]
struct Tables;

saved! { #[resource] struct Prices {} }

macro_rules! starters {
    ($(#[$options:meta] $name:ident($($parameter:ident: $ty:ty),*) { $($body:tt)* })*) => {$(
        #[$options]
        fn $name(mut notes: InMut<Notes>, $(#[allow(unused_mut, reason = "some use it")] mut $parameter: $ty),*) {
            notes.push(stringify!($name));
            $($body)*
        }
    )*};
}

starters! {
    #[system] build() {}
    #[system] newcomer() {}
    #[system(transient)] connect() {}
    #[system] open(_window: ResMut<Window>) {}
    #[system] tabulate(commands: Commands) { commands.insert_resource(Tables) }
    #[system] price(commands: Commands) { commands.insert_resource(Prices {}) }
}

#[condition]
fn first_time(mut asked: Local<u32>) -> bool {
    *asked += 1;
    *asked == 1
}

schedule! { Combat(&mut Notes) { provides(Tables) on_start { tabulate } } }
schedule! { Market(&mut Notes) { provides(Prices) on_start { price } } }
solver! { Game { on_start { when(first_time) { build }, connect, open } jobs(&mut Notes) { Combat, Market } } }
solver! { Later { on_start { when(first_time) { build }, newcomer } jobs(&mut Notes) { Market } } }

macro_rules! next {
    ($game:expr, $world:expr) => {{
        let mut notes = Notes::new();
        $game.update(&mut $world, &mut notes).unwrap();
        notes.sort();
        notes.join(" ")
    }};
}

fn started() -> (World, Game, Vec<u8>) {
    let (mut world, mut game) = fresh!(Game);
    assert_eq!(next!(game, world), "build connect open price tabulate");
    let save = bytes(&game, &world);
    (world, game, save)
}

#[test]
fn a_new_solver_runs_only_what_a_save_cannot_hold() {
    let (mut first, mut original, save) = started();
    let (mut world, mut game) = loaded!(Game, save);
    assert!(bytes(&game, &world) == save);
    assert_eq!(
        [next!(game, world), next!(game, world)],
        ["connect open tabulate", ""]
    );
    assert_eq!([next!(original, first), next!(original, first)], ["", ""]);
    assert_eq!(
        game.checksum(&world).unwrap(),
        original.checksum(&first).unwrap()
    );
}

#[test]
fn a_solver_that_has_started_runs_nothing_again() {
    let (mut world, mut game, save) = started();
    game.load(&mut world, &save[..]).unwrap();
    assert_eq!(next!(game, world), "");
}

#[test]
fn a_save_from_before_the_start_runs_it_all() {
    let ((mut world, mut game, _), (unstarted, other)) = (started(), fresh!(Game));
    game.load(&mut world, &bytes(&other, &unstarted)[..])
        .unwrap();
    assert_eq!(next!(game, world), "build connect open price tabulate");
}

#[test]
fn a_system_that_the_save_does_not_know_runs_once_however_often_it_is_saved_first() {
    let (world, game) = loaded!(Later, started().2);
    let (mut world, mut game) = loaded!(Later, bytes(&game, &world));
    let snapshot = game.snapshot(&world).unwrap();
    assert_eq!([next!(game, world), next!(game, world)], ["newcomer", ""]);
    let (mut other, mut again) = loaded!(Later, bytes(&game, &world));
    assert_eq!(next!(again, other), "");
    game.restore(&mut world, &snapshot).unwrap();
    assert_eq!(next!(game, world), "newcomer");
}

#[test]
fn only_a_system_whose_state_did_not_come_along_is_activated_again() {
    saved! { #[derive(Default)] struct Saved(u8); }
    #[derive(Default)]
    struct Unsaved(u8);
    #[system]
    impl Saved {
        fn activate(&mut self) {
            self.0 += 1;
        }
        fn update(&self) {}
    }
    #[system(transient)]
    impl Unsaved {
        fn activate(&mut self) {
            self.0 += 1;
        }
        fn update(&self) {}
    }
    solver! { Pair { jobs { Saved, Unsaved } } }

    let (mut world, mut game) = fresh!(Pair);
    game.update(&mut world).unwrap();
    let save = bytes(&game, &world);
    game.load(&mut world, &save[..]).unwrap();
    for (mut world, mut game) in [
        loaded!(Pair, save),
        game.fork(&world).unwrap(),
        (world, game),
    ] {
        game.update(&mut world).unwrap();
        assert_eq!(
            (game.system_mut::<Saved>().0, game.system_mut::<Unsaved>().0),
            (1, 1)
        );
    }
}

#[test]
fn what_fills_a_slot_in_the_on_start_of_a_provider_runs_again_too() {
    schedule! { Open(&mut Notes) { provides(Tables) on_start { slot(load) } } }
    schedule! { Outer(&mut Notes) { on_start { slot(first) } jobs { Open { load { slot(passed_on) } } } } }
    solver! { Nested { jobs(&mut Notes) { Outer { first { build } passed_on { tabulate } } } } }
    let (mut world, mut game) = fresh!(Nested);
    assert_eq!(next!(game, world), "build tabulate");
    let (mut world, mut game) = loaded!(Nested, bytes(&game, &world));
    assert_eq!(next!(game, world), "tabulate");
}
