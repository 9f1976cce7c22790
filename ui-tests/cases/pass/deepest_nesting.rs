//! Schedules and blocks as deep as ECS17 allows.

use ecs::prelude::*;

#[component]
struct Health(u32);
#[entity_kind]
struct Hero;

#[system]
fn heal<const BY: u32>(health: &mut Health, _: &Hero) {
    health.0 += BY;
}

#[condition]
fn always() -> bool {
    true
}

macro_rules! nest {
    ($last:ident) => { schedule! { $last { heal::<1> } } };
    ($outer:ident $inner:ident $($rest:ident)*) => {
        schedule! { $outer { $inner } }
        nest!($inner $($rest)*);
    };
}

// It comes first, so that rustc has evaluated no schedule yet.
solver! { Schedules { jobs { S0 } } }

nest! {
    S0 S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15 S16 S17 S18 S19 S20 S21 S22 S23
    S24 S25 S26 S27 S28 S29 S30 S31 S32 S33 S34 S35 S36 S37 S38 S39 S40 S41 S42 S43 S44 S45 S46 S47
}

/// Puts four blocks around the entry for each token in the brackets.
macro_rules! blocks {
    ([] $($entry:tt)*) => { solver! { Blocks { jobs { $($entry)* } } } };
    ([$first:tt $($rest:tt)*] $($entry:tt)*) => {
        blocks!([$($rest)*] parallel { repeat(1) { when(always) { { $($entry)* } } } });
    };
}

blocks!([1 2 3 4 5 6 7 8 9 10 11 12] heal::<10>);

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let hero = world.spawn((Health(0), Hero));
    Schedules::new(&mut world)?.update(&mut world)?;
    Blocks::new(&mut world)?.update(&mut world)?;
    assert_eq!(world.get::<Health>(hero).unwrap().0, 11);
    Ok(())
}
