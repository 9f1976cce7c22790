//! All of serde's data model, and types as people write them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::marker::PhantomData;

use ecs::SaveErrorKind::Value;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{assert_fails, bytes, fresh, loaded, saved};

saved! {
    #[component] struct Maps(HashMap<(i8, String), Vec<u8>>, BTreeMap<Entity, Entity>, HashSet<char>);
    #[component] struct Numbers(u128, i128, isize, usize, u64);
    #[component] struct Floats(Vec<f32>, Vec<f64>);
    #[component] struct Options(Option<Option<u8>>, Option<()>, Option<PhantomData<u8>>, Option<Vec<Option<u8>>>);
    #[component] struct Flat { id: Entity, #[serde(flatten)] rest: Inner, #[serde(flatten)] more: BTreeMap<String, u8> }
    struct Inner { friend: Option<Entity>, size: f32 }
    #[component] #[serde(untagged)] enum Loose { Id(Entity), Text(String), Fields { a: u8 }, Wide(Vec<u128>) }
    #[component] #[serde(tag = "type")] enum Tagged { Plain, With(Inner) }
    #[component] enum Shapes { Unit, One(u8), Two(u8, u8), Named { a: u8 } }
    #[component] #[repr(align(256))] struct Aligned(u8);
    #[component] struct Deep(Vec<Deep>);
}

#[component]
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Unit;

solver! { Game { stores(Maps, Numbers, Floats, Options, Flat, Loose, Tagged, Shapes, Aligned, Deep, Unit) } }

fn round_trip<T: Component>(value: T) -> Result<T, ecs::Error> {
    let (mut world, game) = fresh!(Game);
    let (entity, mut save) = (world.spawn(value), Vec::new());
    game.save(&world, &mut save)
        .inspect_err(|_| assert!(save.is_empty()))?;
    Ok(loaded!(Game, save).0.take(entity).unwrap())
}

#[track_caller]
fn comes_back<T: Component + Clone + PartialEq + std::fmt::Debug>(
    values: impl IntoIterator<Item = T>,
) {
    values
        .into_iter()
        .for_each(|it| assert_eq!(round_trip(it.clone()).unwrap(), it));
}

#[test]
fn each_value_comes_back_as_it_was() {
    let (id, none) = (World::new().spawn(()), Entity::PLACEHOLDER);
    let inner = || Inner {
        friend: Some(id),
        size: 0.1,
    };
    comes_back([Maps(
        [((-1, "é\0".into()), vec![0, 255])].into(),
        [(none, id), (id, none)].into(),
        ['a', '🦀'].into(),
    )]);
    comes_back([
        Numbers(u128::MAX, i128::MIN, isize::MIN, usize::MAX, u64::MAX),
        Numbers(0, 1, -1, 0, 0),
    ]);
    comes_back([
        Options(Some(Some(1)), None, Some(PhantomData), Some(vec![None])),
        Options(None, None, None, None),
    ]);
    comes_back([Flat {
        id,
        rest: inner(),
        more: [("other".into(), 1)].into(),
    }]);
    comes_back([
        Loose::Id(id),
        Loose::Text("a".into()),
        Loose::Fields { a: 1 },
    ]);
    comes_back([Tagged::Plain, Tagged::With(inner())]);
    comes_back([
        Shapes::Unit,
        Shapes::One(1),
        Shapes::Two(1, 2),
        Shapes::Named { a: 1 },
    ]);
    comes_back([Aligned(3)]);
    assert_eq!(round_trip(Unit).unwrap(), Unit);
}

#[test]
fn floats_keep_their_bits() {
    let singles = [
        f32::NAN,
        -f32::NAN,
        f32::from_bits(0x7f80_0001),
        f32::INFINITY,
        -0.0,
        f32::MIN_POSITIVE / 2.0,
    ];
    let doubles = [f64::NAN, f64::NEG_INFINITY, -0.0, 0.1];
    let Floats(a, b) = round_trip(Floats(singles.into(), doubles.into())).unwrap();
    assert!(
        a.into_iter()
            .map(f32::to_bits)
            .eq(singles.map(f32::to_bits))
    );
    assert!(
        b.into_iter()
            .map(f64::to_bits)
            .eq(doubles.map(f64::to_bits))
    );
}

#[test]
fn it_is_the_save_that_fails_for_a_value_which_would_not_come_back() {
    assert_fails(
        round_trip(Options(Some(None), None, None, None)),
        Value,
        &["`Options`", "Some(None)"],
    );
    assert_fails(
        round_trip(Options(None, Some(()), None, None)),
        Value,
        &["`Options`", "Some(())"],
    );
    assert_fails(
        round_trip(Loose::Wide(vec![u128::MAX])),
        Value,
        &["`Loose`", "does not decode"],
    );
    let deep = |levels| (1..levels).fold(Deep(Vec::new()), |inner, _| Deep(vec![inner]));
    comes_back([deep(64)]);
    assert_fails(round_trip(deep(65)), Value, &["`Deep`", "128 levels"]);
}

#[test]
fn many_values_and_large_ones_span_frames() {
    let (mut world, game) = fresh!(Game);
    let all = world.spawn_batch((0..9000).map(|it| Numbers(it, 0, 0, 0, 0)));
    let large = world.spawn(Loose::Text("x".repeat(200_000)));
    let (other, _) = loaded!(Game, bytes(&game, &world));
    assert!(
        all.iter()
            .zip(0..)
            .all(|(entity, it)| other.get::<Numbers>(*entity).unwrap().0 == it)
    );
    assert_eq!(other.get::<Loose>(large), world.get(large));
}

#[test]
fn generic_types_and_systems_go_by_their_arguments() {
    #[component(serde)]
    #[derive(Serialize, Deserialize)]
    struct Tank<T, const N: usize>(T);
    type Pair = Tank<(u8, String), 2>;

    #[resource(default, transient)]
    #[derive(Default)]
    struct Total(u32);
    #[derive(SystemParam)]
    struct Counter<'w, T: Default + Send + Sync + 'static>(Local<'w, T>);
    #[system(serde)]
    fn count<
        T: Default + Copy + Into<u32> + From<u8> + std::ops::AddAssign + Send + Sync + 'static,
    >(
        mut own: Local<T>,
        mut set: ParamSet<(Counter<T>, ResMut<Total>)>,
    ) {
        *own += 1.into();
        *set.p0().0 += 10.into();
        let sum = Into::<u32>::into(*own) + Into::<u32>::into(*set.p0().0);
        set.p1().0 += sum;
    }
    solver! { Tanks { stores(Tank<u8, 1>, Tank<u8, 2>, Pair) jobs { count::<u8>, count::<u16> } } }

    let (mut world, mut game) = fresh!(Tanks);
    let entity = world.spawn((
        Tank::<u8, 1>(1),
        Tank::<u8, 2>(2),
        Tank::<_, 2>((3_u8, String::new())),
    ));
    game.update(&mut world).unwrap();
    let (mut world, mut game) = loaded!(Tanks, bytes(&game, &world));
    game.update(&mut world).unwrap();
    assert_eq!(world.resource::<Total>().unwrap().0, 44);
    let tanks = [
        world.get::<Tank<u8, 1>>(entity).unwrap().0,
        world.get::<Tank<u8, 2>>(entity).unwrap().0,
    ];
    assert_eq!((tanks, world.get::<Pair>(entity).unwrap().0.0), ([1, 2], 3));
}

#[test]
fn one_type_may_be_of_several_kinds_and_a_schedule_may_store_it() {
    #[component]
    #[resource(name = "Other")]
    #[event]
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Both(u8);
    schedule! { Plugin { stores(Both, #[cfg(any())] Absent) } }
    solver! { Host { jobs { Plugin } group save { } group load { } } }

    let (mut world, game) = fresh!(Host);
    let entity = world.spawn(Both(1));
    world.insert_resource(Both(2));
    world.send(Both(3));
    let (mut world, _) = loaded!(Host, bytes(&game, &world));
    assert_eq!(
        (world.get(entity), world.resource()),
        (Some(&Both(1)), Some(&Both(2)))
    );
    assert!(world.event_reader::<Both>().read(&world).eq([&Both(3)]));
}

#[test]
fn one_error_names_all_that_lack_serde() {
    #[component]
    struct Socket;
    #[resource]
    struct Window;
    solver! { Host { stores(Socket, Window) } }

    let (mut world, game) = fresh!(Host);
    world.spawn(Socket);
    world.insert_resource(Window);
    crate::assert_fails(
        game.save(&world, Vec::new()),
        ecs::SaveErrorKind::Value,
        &["`Socket`", "`Window`"],
    );
}

#[test]
fn a_group_named_save_runs_by_its_path_and_one_named_load_as_a_method() {
    #[system]
    fn add(mut commands: Commands) {
        commands.spawn(());
    }
    solver! { Host { group save { add } group load { add } } }

    let (mut world, mut game) = fresh!(Host);
    Host::save(&mut game, &mut world).unwrap();
    game.load(&mut world).unwrap();
    assert_eq!(world.len(), 2);
}
