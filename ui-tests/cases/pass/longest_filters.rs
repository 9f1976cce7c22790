//! Filter options with as many types as ECS17 allows.

use ecs::prelude::*;

#[component]
struct Health(u32);
#[component]
struct Tag<const ROW: u8, const COLUMN: u8>;

/// Declares the systems, each with a filter for every row and column: 999 in all.
macro_rules! systems {
    ([] $columns:tt $($tag:ty,)*) => {
        #[system(without($($tag),*))]
        fn heal_untagged(health: &mut Health) {
            health.0 += 1;
        }

        #[system(any_of($($tag),*))]
        fn heal_tagged(health: &mut Health) {
            health.0 += 10;
        }
    };
    ([$row:tt $($rest:tt)*] [$($column:tt)*] $($tag:ty,)*) => {
        systems!([$($rest)*] [$($column)*] $($tag,)* $(Tag<$row, $column>,)*);
    };
}

systems!(
    [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26]
    [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36]
);

solver! { Game { jobs { heal_untagged, heal_tagged } } }

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let all = [
        world.spawn(Health(0)),
        world.spawn((Health(0), Tag::<0, 0>)),
        world.spawn((Health(0), Tag::<26, 36>)),
    ];
    Game::new(&mut world)?.update(&mut world)?;
    assert_eq!(all.map(|it| world.get::<Health>(it).unwrap().0), [1, 10, 10]);
    Ok(())
}
