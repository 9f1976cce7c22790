//! Every option against brute force over all pairs, under random changes and rollbacks.

use std::collections::BTreeMap;

use ecs::prelude::*;
use ecs_tests::seeded;
use proptest::collection::vec;
use proptest::prelude::*;

#[contract]
trait Valued {
    /// Which component this is, in name order.
    fn part(&self) -> usize;
    fn value(&self) -> u8;
}

macro_rules! parts {
    ($($name:ident $part:literal $($option:ident)?),*) => {$(
        #[component(implements(Valued) $(, $option)?)]
        #[derive(Clone)]
        struct $name(u8);

        impl Valued for $name {
            fn part(&self) -> usize {
                $part
            }

            fn value(&self) -> u8 {
                self.0
            }
        }
    )*};
}
parts!(Cyan 2, Blue 1 sparse, Amber 0);

macro_rules! with_part {
    ($part:expr, $T:ident => $body:expr) => {
        with_part!($part, $T => $body; 0 Amber 1 Blue 2 Cyan)
    };
    ($part:expr, $T:ident => $body:expr; $($index:literal $name:ident)*) => {
        match $part {
            $($index => {
                use self::$name as $T;
                $body
            })*
            _ => unreachable!(),
        }
    };
}

#[derive(Clone, Debug)]
enum Op {
    Spawn([Option<u8>; 3]),
    Insert(usize, usize, u8),
    Write(usize, usize, u8),
    Remove(usize, usize),
    Despawn(usize),
    Show(usize, bool),
    Shrink,
    Update,
    Save,
    Restore,
}

fn ops() -> impl Strategy<Value = Vec<Op>> {
    let (who, part, value) = (0..64usize, 0..3usize, 0..8u8);
    let maybe = proptest::option::weighted(0.7, value.clone());
    let op = prop_oneof![
        5 => proptest::array::uniform3(maybe).prop_map(Op::Spawn),
        2 => (who.clone(), part.clone(), value.clone()).prop_map(|(a, b, c)| Op::Insert(a, b, c)),
        8 => (who.clone(), part.clone(), value).prop_map(|(a, b, c)| Op::Write(a, b, c)),
        1 => (who.clone(), part).prop_map(|(a, b)| Op::Remove(a, b)),
        2 => who.clone().prop_map(Op::Despawn),
        4 => (who, proptest::bool::weighted(0.6)).prop_map(|(a, b)| Op::Show(a, b)),
        8 => Just(Op::Update),
        1 => Just(Op::Shrink),
        1 => Just(Op::Save),
        1 => Just(Op::Restore),
    ];
    vec(op, 0..150)
}

/// The two entities, and the part of each that is the member.
type Id = ([Entity; 2], [usize; 2]);

/// What each tuple here keeps: the parts that `init` saw, and how many updates it has lived through.
#[derive(Clone, Copy)]
struct State([usize; 2], u32);

fn state(a: &dyn Valued, b: &dyn Valued) -> State {
    State([a.part(), b.part()], 0)
}

/// A tuple, and what it means.
trait Subject: Tuple {
    /// For each side, the parts that are members, and those that the side lists as well.
    const SIDES: [(&[usize], &[usize]); 2];
    const UNORDERED: bool;
    fn holds(a: u8, b: u8) -> bool;
    fn state(&mut self) -> &mut State;
}

#[derive(Clone, Default)]
struct Model {
    parts: BTreeMap<Entity, [Option<u8>; 3]>,
    hidden: Vec<Entity>,
    /// Each with its age.
    pairs: Vec<(Id, u32)>,
    ended: Vec<[Entity; 2]>,
}

impl Model {
    fn end_where(&mut self, ends: impl Fn(&Id) -> bool) {
        let ending = self.pairs.extract_if(.., |(id, _)| ends(id));
        self.ended.extend(ending.map(|(id, _)| id.0));
    }

    fn set<T: Subject>(&mut self, entity: Entity, part: usize, value: Option<u8>) {
        self.parts.get_mut(&entity).unwrap()[part] = value;
        self.end_where(|(entities, parts)| {
            (0..2).any(|side| {
                entities[side] == entity
                    && (parts[side] == part || T::SIDES[side].1.contains(&part))
            })
        });
    }

    fn visible_members<T: Subject>(&self, side: usize) -> Vec<(Entity, usize, u8)> {
        let (own, listed) = T::SIDES[side];
        let fitting = self.parts.iter().filter(|(entity, values)| {
            !self.hidden.contains(entity) && listed.iter().all(|part| values[*part].is_some())
        });
        let members = fitting.flat_map(|(entity, values)| {
            own.iter()
                .filter_map(|part| Some((*entity, *part, values[*part]?)))
        });
        members.collect()
    }

    /// Ends the visible pairs that no longer hold, and gives those that are missing, sorted.
    fn recheck<T: Subject>(&mut self) -> Vec<Id> {
        let mut holding = Vec::new();
        for a in self.visible_members::<T>(0) {
            for b in self.visible_members::<T>(1) {
                if (a.0 < b.0 || a.0 > b.0 && !T::UNORDERED) && T::holds(a.2, b.2) {
                    holding.push(([a.0, b.0], [a.1, b.1]));
                }
            }
        }
        let hidden = self.hidden.clone();
        self.end_where(|id| !holding.contains(id) && !id.0.iter().any(|it| hidden.contains(it)));
        holding.retain(|id| self.pairs.iter().all(|(known, _)| known != id));
        sorted(holding)
    }
}

fn sorted<T: Ord>(mut all: Vec<T>) -> Vec<T> {
    all.sort();
    all
}

#[resource(default)]
#[derive(Clone, Default)]
struct Heard([Vec<[Entity; 2]>; 2]);

#[system]
fn listen<T: Tuple>(mut began: Began<T>, mut ended: Ended<T>, mut heard: ResMut<Heard>) {
    let entities = |pair: &Pair| [pair.a, pair.b];
    heard.0 = [began.read(), ended.read()].map(|news| news.map(entities).collect());
}

/// Compares the world with the model, after an update.
fn compare<T: Subject>(world: &mut World, model: &mut Model) {
    type Any = (Entity, Has<Disabled>);
    let missing = model.recheck::<T>();
    let (mut found, mut pairs) = (Vec::new(), world.pairs::<&mut T, Any, Any>().unwrap());
    pairs.for_each(|tuple, a, b| {
        let state = tuple.state();
        found.push((([a.0, b.0], state.0), state.1));
        state.1 += 1;
    });
    for (([a, b], _), _) in &found {
        let first = found.iter().find(|(id, _)| id.0 == [*a, *b]).unwrap();
        assert_eq!(pairs.get(*a, *b).unwrap().0.state().0, first.0.1);
    }

    let (old, new) = found.split_at(model.pairs.len().min(found.len()));
    assert_eq!(old, model.pairs);
    assert_eq!(
        sorted(new.to_vec()),
        Vec::from_iter(missing.iter().map(|id| (*id, 0)))
    );
    // New members are paired when the update starts, and changed ones in the recheck.
    assert!(new.chunk_by(|x, y| x < y).count() <= 2, "{new:?}");
    let [began, ended] = world.resource::<Heard>().unwrap().0.clone();
    assert_eq!(began, Vec::from_iter(new.iter().map(|(id, _)| id.0)));
    assert_eq!(sorted(ended), sorted(std::mem::take(&mut model.ended)));

    model.pairs = found.into_iter().map(|(id, age)| (id, age + 1)).collect();
}

fn change<T: Subject>(world: &mut World, model: &mut Model, op: &Op) -> Option<()> {
    let pick = |who: usize| {
        model
            .parts
            .keys()
            .nth(who % model.parts.len().max(1))
            .copied()
    };
    match *op {
        Op::Spawn(values) => {
            let entity = world.spawn(());
            model.parts.insert(entity, values);
            for (part, value) in (0..3).filter_map(|part| Some((part, values[part]?))) {
                with_part!(part, P => world.insert(entity, P(value))).unwrap();
            }
        }
        Op::Insert(who, part, value) => {
            let entity = pick(who)?;
            with_part!(part, P => world.insert(entity, P(value))).unwrap();
            model.set::<T>(entity, part, Some(value));
        }
        Op::Write(who, part, value) => {
            let entity = pick(who)?;
            with_part!(part, P => world.get_mut::<P>(entity)?.0 = value);
            model.parts.get_mut(&entity)?[part] = Some(value);
        }
        Op::Remove(who, part) => {
            let entity = pick(who)?;
            with_part!(part, P => world.remove::<P>(entity)).unwrap();
            model.set::<T>(entity, part, None);
        }
        Op::Despawn(who) => {
            let entity = pick(who)?;
            world.despawn(entity).unwrap();
            model.parts.remove(&entity);
            model.end_where(|id| id.0.contains(&entity));
        }
        Op::Show(who, visible) => {
            let entity = pick(who)?;
            model.hidden.retain(|it| *it != entity);
            if visible {
                world.enable(entity).unwrap();
            } else {
                world.disable(entity).unwrap();
                model.hidden.push(entity);
            }
        }
        Op::Shrink => world.shrink_to_fit(),
        Op::Update | Op::Save | Op::Restore => unreachable!("these need the solver"),
    }
    Some(())
}

fn run<T: Subject, S: Solver>(
    ops: &[Op],
    new: fn(&mut World) -> Result<S, ecs::Error>,
    update: fn(&mut S, &mut World) -> Result<(), ecs::RunError>,
) {
    let (mut world, mut model, mut saved) = (World::new(), Model::default(), None);
    let mut solver = new(&mut world).unwrap();
    for op in ops {
        match op {
            Op::Update => {
                update(&mut solver, &mut world).unwrap();
                compare::<T>(&mut world, &mut model);
            }
            Op::Save => saved = Some((solver.snapshot(&world).unwrap(), model.clone())),
            Op::Restore => {
                if let Some((snapshot, then)) = &saved {
                    solver.restore(&mut world, snapshot).unwrap();
                    model = then.clone();
                }
            }
            op => _ = change::<T>(&mut world, &mut model, op),
        }
    }
}

fn span(from: u8, length: u8) -> ([f32; 1], [f32; 1]) {
    ([from.into()], [(from + length).into()])
}

const AMBER: (&[usize], &[usize]) = (&[0], &[]);
const BLUE: (&[usize], &[usize]) = (&[1], &[]);
const ANY: (&[usize], &[usize]) = (&[0, 1, 2], &[]);

macro_rules! subjects {
    ($($test:ident: #[$tuple:meta] $sides:expr, $unordered:literal, $holds:expr;)*) => {$(
        #[test]
        fn $test() {
            #[$tuple]
            #[derive(Clone)]
            struct Tested(State);

            impl Subject for Tested {
                const SIDES: [(&[usize], &[usize]); 2] = $sides;
                const UNORDERED: bool = $unordered;

                fn holds(a: u8, b: u8) -> bool {
                    let holds: fn(u8, u8) -> bool = $holds;
                    holds(a, b)
                }

                fn state(&mut self) -> &mut State {
                    &mut self.0
                }
            }

            solver! { Game { jobs { recheck::<Tested>, listen::<Tested> } } }
            proptest!(seeded(40), |(ops in ops())| run::<Tested, _>(&ops, Game::new, Game::update));
        }
    )*};
}

subjects! {
    a_plain_tuple_pairs_all_members:
        #[tuple(Amber, Blue, init = |a, b| Self(state(a, b)))]
        [AMBER, BLUE], false, |_, _| true;
    an_unordered_tuple_of_a_contract_pairs_each_two_implementers_once:
        #[tuple(dyn Valued, dyn Valued, unordered, init = |a, b| Self(state(a, b)))]
        [ANY, ANY], true, |_, _| true;
    when_decides_each_direction_apart:
        #[tuple(Amber, Amber, when = |a, b| a.0 > b.0, init = |a, b| Self(state(a, b)))]
        [AMBER, AMBER], false, |a, b| a > b;
    a_list_is_replaced_with_any_of_its_parts:
        #[tuple((Entity, Cyan, dyn Valued), Blue, when = |a, b| a.2.value() < b.0, init = |a, b| Self(state(a.2, b)))]
        [(&[0, 1, 2], &[2]), BLUE], false, |a, b| a < b;
    keys_join_different_sides:
        #[tuple(Amber, dyn Valued, key = (|a| a.0.to_string(), |b| (b.value() / 2).to_string()), init = |a, b| Self(state(a, b)))]
        [AMBER, ANY], false, |a, b| a == b / 2;
    keys_join_a_side_with_itself_where_when_holds:
        #[tuple(dyn Valued, dyn Valued, unordered, key = |it| it.value() % 3, when = |a, b| a.value() != b.value(), init = |a, b| Self(state(a, b)))]
        [ANY, ANY], true, |a, b| a % 3 == b % 3 && a != b;
    bounds_join_different_sides:
        #[tuple(dyn Valued, Blue, bounds = (|a| span(a.value(), 2), |b| span(b.0, 0)), init = |a, b| Self(state(a, b)))]
        [ANY, BLUE], false, |a, b| (a..=a + 2).contains(&b);
    bounds_join_a_side_with_itself_in_both_directions:
        #[tuple(Amber, Amber, bounds = |it| span(it.0, 1), init = |a, b| Self(state(a, b)))]
        [AMBER, AMBER], false, |a, b| a.abs_diff(b) <= 1;
    an_unordered_tuple_gives_the_lower_entity_the_first_closures:
        #[tuple(Amber, Amber, unordered, bounds = (|a| span(a.0, a.0 / 6 * 3), |b| span(b.0, 0)), init = |a, b| Self(state(a, b)))]
        [AMBER, AMBER], true, |a, b| (a..=a + a / 6 * 3).contains(&b);
    bounds_key_and_when_must_all_agree:
        #[tuple(dyn Valued, dyn Valued, unordered, bounds = |it| span(it.value(), 4), key = |it| it.value() % 2, when = |a, _| a.value() != 3, init = |a, b| Self(state(a, b)))]
        [ANY, ANY], true, |a, b| a.abs_diff(b) <= 4 && a % 2 == b % 2 && a != 3;
}
