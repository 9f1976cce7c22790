//! `#[tuple]` on Rust as people write it.

use ecs::prelude::*;

#[component]
#[derive(Clone)]
pub struct Level(u8);

fn count<T: Tuple>() -> usize {
    let mut world = World::new();
    world.spawn_batch((0..3).map(Level));
    world.spawn(());
    world.run_system::<recheck<T>>(()).unwrap();
    world.pairs::<&T, (), ()>().unwrap().count()
}

mod bare {
    #![no_implicit_prelude]
    #![deny(warnings)]

    use ::ecs as renamed;

    #[renamed::component(crate = renamed)]
    struct Private;

    /// A public tuple may have a private side.
    #[renamed::tuple(Private, super::Level, crate = renamed, init = |_, _| Self, max_pairs = 2 * 4,)]
    pub struct Public;

    #[renamed::tuple(super::Level, super::Level, crate = renamed, unordered, key = |it| it.0 / 2, bounds = |_| ([0.0], [0.0]))]
    #[derive(::core::default::Default)]
    pub enum Mood {
        #[default]
        Calm,
    }
}

#[test]
fn it_needs_no_prelude_and_takes_a_renamed_crate() {
    assert_eq!((count::<bare::Public>(), count::<bare::Mood>()), (0, 1));
}

#[test]
fn a_side_may_be_an_alias_or_any_entity_and_a_closure_may_be_a_function() {
    use ecs::Entity as Id;

    type Ranked = (Id, Level);
    fn outranks((_, a): (Id, &Level), b: &Level) -> bool {
        a.0 > b.0
    }
    #[tuple(Ranked, Level, when = outranks)]
    #[derive(Default)]
    struct Above;
    #[derive(Default)]
    #[tuple(Level, Id)]
    struct Sees;

    assert_eq!((count::<Above>(), count::<Sees>()), (3, 9));
}

#[test]
fn a_generic_tuple_has_pairs_of_its_own_for_each_argument() {
    #[component]
    struct Absent;
    #[tuple(A, Level, clone, init = |_, b| Self(b.0, None))]
    #[derive(Clone)]
    struct Link<A>(u8, Option<A>)
    where
        A: Component;
    #[tuple(A, A, unordered, init = |_, _| Self(std::marker::PhantomData))]
    struct Twin<A: Component>(std::marker::PhantomData<A>);

    assert_eq!((count::<Twin<Level>>(), count::<Twin<Absent>>()), (3, 0));
    let mut world = World::new();
    let [a, b] = [4, 5].map(|level| world.spawn(Level(level)));
    let mut pairs = world.pairs::<&Link<Level>, (), ()>().unwrap();
    assert!(matches!(pairs.get(a, b), Some((Link(5, None), (), ()))));
}

#[test]
fn a_side_may_pass_through_a_macro() {
    macro_rules! declare {
        ($name:ident, $side:ty, $key:expr) => {
            #[tuple($side, $side, unordered, key = $key)]
            #[derive(Default)]
            struct $name;
        };
    }
    declare!(Peers, (Entity, Level), (|a| a.1.0 / 2, |b| b.1.0 / 2));

    assert_eq!(count::<Peers>(), 1);
}
