//! A later program, whose systems and blocks have changed.

use std::time::Duration;

use ecs::SaveErrorKind::Unknown;
use ecs::prelude::*;

use crate::town::{Bell, Journal, Mood, Serves};
use crate::{assert_fails, bytes, fresh, loaded, saved};

/// Declares a system that adds `$step` to its local, and notes the sum.
macro_rules! counter {
    ($(#[$options:meta])? $name:ident, $step:expr) => {
        $(#[$options])?
        pub fn $name(mut sum: ::ecs::Local<u32>, mut journal: ::ecs::ResMut<crate::town::Journal>) {
            *sum += $step;
            journal.0.push(sum.to_string());
        }
    };
}

/// What `$solver` notes in the next update.
macro_rules! next {
    ($game:expr, $world:expr) => {{
        $world.resource_mut::<Journal>().unwrap().0.clear();
        $world.advance_time(Duration::from_millis(60));
        $game.update(&mut $world).unwrap();
        $world.resource::<Journal>().unwrap().0.join(" ")
    }};
}

/// A save after one update.
macro_rules! after_one {
    ($solver:ty) => {{
        let (mut world, mut game) = fresh!($solver);
        next!(game, world);
        bytes(&game, &world)
    }};
}

mod a {
    counter!(
        #[ecs::system]
        tick,
        1
    );
}
mod b {
    counter!(
        #[ecs::system]
        tick,
        100
    );
}

solver! { OnlyA { jobs { a::tick } } }
solver! { OnlyB { jobs { b::tick } } }
solver! { Both { jobs { a::tick, b::tick } } }

#[test]
fn a_system_may_move_or_be_renamed_and_a_new_one_starts_afresh() {
    counter!(
        #[system(alias("tick"))]
        beat,
        1
    );
    counter!(
        #[system]
        other,
        1000
    );
    solver! { Renamed { jobs { other, beat } } }
    let (mut world, mut game) = loaded!(OnlyB, after_one!(OnlyA));
    assert_eq!(next!(game, world), "101");
    let (mut world, mut game) = loaded!(Renamed, after_one!(OnlyA));
    assert_eq!(next!(game, world), "1000 2");
    // It starts afresh in a solver that has run it, too.
    game.load(&mut world, &after_one!(OnlyA)[..]).unwrap();
    assert_eq!(next!(game, world), "1000 2");
}

#[test]
fn namesakes_go_by_their_modules() {
    solver! { Swapped { jobs { b::tick, a::tick } } }
    let (mut world, mut game) = loaded!(Swapped, after_one!(Both));
    assert_eq!(next!(game, world), "200 2");
    let (mut world, mut game) = loaded!(Both, after_one!(OnlyB));
    assert_eq!(next!(game, world), "1 200");
    let (mut world, mut game) = fresh!(OnlyB);
    assert_eq!(
        game.load_lossy(&mut world, &after_one!(Both)[..]).unwrap(),
        ["tick"]
    );
    assert_eq!(next!(game, world), "200");
}

#[test]
fn a_system_that_is_gone_is_unknown_only_if_it_had_state() {
    #[system]
    fn plain(_: Random, _: EventReader<Bell>, _: ResMut<Journal>) {}
    solver! { Stateless { jobs { when(any_event::<Bell>) { plain } } } }
    solver! { Nothing { stores(Journal) } }
    let (mut world, mut game) = fresh!(Nothing);
    game.load(&mut world, &after_one!(Stateless)[..]).unwrap();
    assert_fails(
        game.load(&mut world, &after_one!(OnlyA)[..]),
        Unknown,
        &["`tick`"],
    );
}

#[test]
fn a_local_goes_by_the_name_of_its_parameter() {
    macro_rules! later {
        ($($name:ident),* => $expected:expr, $skipped:expr) => {{
            #[system]
            fn tick($($name: Local<u32>,)* mut journal: ResMut<Journal>) {
                journal.0.extend([$($name.to_string()),*]);
            }
            solver! { Game { jobs { tick } } }
            let (mut world, mut game) = fresh!(Game);
            assert_eq!(game.load_lossy(&mut world, &after_one!(OnlyA)[..]).unwrap().join(" "), $skipped);
            assert_eq!(next!(game, world), $expected);
        }};
    }
    later!(new, sum => "0 1", "");
    later!(renamed => "1", "");
    later!(one, other => "0 0", "tick.sum");
}

#[test]
fn the_state_of_a_system_has_versions() {
    mod first {
        crate::saved! { #[derive(Default)] pub struct Clock(pub u8); }
        #[ecs::system]
        impl Clock {
            fn update(&mut self, _: ecs::ResMut<crate::town::Journal>) {
                self.0 += 7;
            }
        }
        ecs::solver! { pub Game { jobs { Clock } } }
    }
    saved! { #[derive(Default)] struct Clock { minutes: u32 } }
    impl From<u8> for Clock {
        fn from(hours: u8) -> Self {
            let minutes = 60 * u32::from(hours);
            Self { minutes }
        }
    }
    #[system(version = 2, upgrades(1 = u8))]
    impl Clock {
        fn update(&self, _: Res<Journal>) {}
    }
    solver! { Game { jobs { Clock } } }
    assert_eq!(
        loaded!(Game, after_one!(first::Game))
            .1
            .system_mut::<Clock>()
            .minutes,
        420
    );
}

#[test]
fn a_block_goes_by_its_kind_and_its_first_system() {
    #[system]
    fn physics(time: Res<Time>, mut journal: ResMut<Journal>) {
        journal.0.push(format!("physics {}", time.frame()));
    }
    #[system]
    fn sound(time: Res<Time>, mut journal: ResMut<Journal>) {
        journal.0.push(format!("sound {}", time.frame()));
    }
    solver! { First { jobs { fixed(25) { physics } } } }
    solver! { Later { jobs { fixed(25) { sound }, fixed(25) { physics } } } }
    let (mut world, mut game) = loaded!(Later, after_one!(First));
    assert_eq!(next!(game, world), "sound 1 physics 2 physics 3");
}

#[test]
fn a_new_reader_starts_as_on_its_first_run() {
    solver! { First { stores(Journal, Bell, Mood, Serves) } }
    #[system]
    fn watch(
        mut bells: EventReader<Bell>,
        added: Query<Entity, Added<Mood>>,
        entered: Entered<With<Mood>>,
        mut began: Began<Serves>,
        mut journal: ResMut<Journal>,
    ) {
        let counts = [
            added.iter().count(),
            entered.read().len(),
            began.read().count(),
        ];
        journal
            .0
            .push(format!("{:?} {counts:?}", Vec::from_iter(bells.read())));
    }
    solver! { Later { jobs { watch } } }

    let (mut world, mut game) = fresh!(First);
    let [a, b] = [world.spawn(Mood(0)), world.spawn(Mood(0))];
    world.link(a, b, Serves { wage: 0 }).unwrap();
    world.send(Bell(1));
    game.update(&mut world).unwrap();
    world.send(Bell(2));
    let save = bytes(&game, &world);
    let (mut world, mut game) = fresh!(Later);
    for _ in 0..2 {
        game.load(&mut world, &save[..]).unwrap();
        assert_eq!(
            [next!(game, world), next!(game, world)],
            ["[Bell(2)] [2, 2, 1]", "[] [0, 0, 0]"]
        );
    }
}

#[test]
fn blocks_whose_first_systems_share_a_name_keep_their_own_clocks() {
    solver! { Before { jobs { fixed(10) { a::tick }, fixed(50) { b::tick } } } }
    solver! { After { jobs { fixed(50) { b::tick }, fixed(10) { a::tick } } } }
    let (mut world, mut game) = loaded!(After, after_one!(Before));
    assert_eq!(next!(game, world), "400 500 600 1");
}

#[test]
fn the_places_of_a_condition_go_by_the_systems_that_follow_them() {
    #[condition]
    fn first_time(mut asked: Local<u32>) -> bool {
        *asked += 1;
        *asked == 1
    }
    solver! { Before { jobs { when(first_time) { a::tick } } } }
    solver! { Added { jobs { when(first_time) { b::tick }, when(first_time) { a::tick } } } }
    solver! { Refilled { jobs { when(first_time) { b::tick, a::tick } } } }
    let (mut world, mut game) = loaded!(Added, after_one!(Before));
    assert_eq!(next!(game, world), "100");
    let (mut world, mut game) = loaded!(Refilled, after_one!(Before));
    assert_eq!(next!(game, world), "");
}

#[test]
fn a_state_that_is_new_is_entered_and_one_that_is_gone_is_unknown() {
    #[state]
    #[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
    enum Season {
        #[default]
        Spring,
    }
    solver! { Seasonal { entering(Season::Spring) { b::tick } jobs { a::tick } } }

    let (mut world, mut game) = loaded!(Seasonal, after_one!(OnlyA));
    assert_eq!(next!(game, world), "100 2");

    let (save, (mut world, mut game)) = (bytes(&game, &world), fresh!(Both));
    assert_fails(game.load(&mut world, &save[..]), Unknown, &["Season"]);
    assert_eq!(game.load_lossy(&mut world, &save[..]).unwrap(), ["Season"]);
}
