//! Structs of parameters, and of query terms, in each shape and generic in each way.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::Deref;

use ecs::prelude::*;
use ecs::rand_core::Rng;

/// A contract.
#[contract]
pub trait Grows {
    /// Adds one.
    fn grow(&mut self);
}

/// A component.
#[component(implements(Grows))]
#[derive(Clone, Debug)]
pub struct Size(pub u32);

impl Grows for Size {
    fn grow(&mut self) {
        self.0 += 1;
    }
}

/// Marks one entity.
#[component]
#[derive(Clone)]
pub struct Chief;

/// A resource.
#[resource(default)]
#[derive(Clone, Debug, Default)]
pub struct Total(pub u32);

impl Merge for Total {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[resource(default)]
#[derive(Clone, Default)]
struct Secret(u32);

/// An event with an address.
#[event]
#[derive(Clone)]
pub struct Gift(pub u32, #[target] pub Entity);

#[cfg(test)]
fn total(world: &World) -> u32 {
    world.resource::<Total>().unwrap().0
}

/// It has no fields.
#[derive(SystemParam)]
pub struct Nothing;

/// It has no lifetime.
#[derive(SystemParam)]
pub struct Nothings(pub Nothing, #[cfg(any())] Missing, pub Nothing);

#[derive(SystemParam)]
struct Hidden<'w> {
    secret: ResMut<'w, Secret>,
    r#loop: Local<'w, u32>,
}

type Sizes<'w> = Query<'w, &'w Size, Without<Chief>>;

/// Its fields are private, and so is the type of one.
#[derive(SystemParam)]
pub struct Nested<'a> {
    hidden: Hidden<'a>,
    sizes: Sizes<'a>,
    chief: Single<'a, &'a mut Size, With<Chief>>,
    total: Option<Res<'a, Total>>,
    _nothings: Nothings,
}

/// Takes structs in a struct.
#[system]
pub fn nested(mut it: Nested<'_>) {
    *it.hidden.r#loop += 1;
    it.hidden.secret.0 += 10;
    let others: u32 = it.sizes.iter().map(|size| size.0).sum();
    it.chief.0 = others + it.hidden.secret.0 + *it.hidden.r#loop + it.total.map_or(0, |it| it.0);
}

#[test]
fn structs_nest_and_a_single_among_their_fields_skips_the_system() {
    let mut world = World::new();
    let _ = world.spawn(Size(100));
    world.run_system::<nested>(()).unwrap();
    let chief = world.spawn((Size(0), Chief));
    world.run_system::<nested>(()).unwrap();
    world.run_system::<nested>(()).unwrap();
    assert_eq!(world.get::<Size>(chief).unwrap().0, 122);
}

/// It writes through a contract, which makes its type invariant.
#[derive(SystemParam)]
pub struct Garden<'w> {
    set: ParamSet<'w, (Query<'w, Each<&'w mut dyn Grows>>, Sizes<'w>)>,
    total: ResMut<'w, Total>,
}

/// Uses each member in turn.
#[system]
pub fn tend(mut garden: Garden<'_>) {
    for plant in garden.set.p0().iter_mut().flatten() {
        plant.grow();
    }
    garden.total.0 = garden.set.p1().iter().map(|size| size.0).sum();
}

#[test]
fn a_field_may_be_a_param_set_that_writes_through_a_contract() {
    let mut world: World = [Size(1), Size(2)].into_iter().collect();
    world.run_system::<tend>(()).unwrap();
    assert_eq!(total(&world), 5);
}

macro_rules! many {
    ($($name:ident)*) => {
        /// More fields than a tuple of parameters has.
        #[derive(SystemParam)]
        pub struct Many<'w> { $($name: Local<'w, u32>,)* total: ResMut<'w, Total> }

        /// Counts in each.
        #[system]
        pub fn count(mut many: Many<'_>) {
            $(*many.$name += 1;)*
            many.total.0 = [$(*many.$name),*].iter().sum();
        }
    };
}
many!(a b c d e f g h i j k l m n o p q r s t);

#[test]
fn each_of_twenty_locals_is_separate() {
    let mut world = World::new();
    world.run_system::<count>(()).unwrap();
    world.run_system::<count>(()).unwrap();
    assert_eq!(total(&world), 40);
}

/// All that a job may take and still split.
#[derive(SystemParam)]
pub struct Effects<'w> {
    gifts: Inbox<'w, Gift>,
    returned: EventWriter<'w, Gift>,
    random: Random<'w>,
    commands: Commands<'w>,
    total: Reduce<'w, Total>,
    sorted: Scratch<'w, u32>,
}

/// Its only term is the inbox.
#[system(with(Size))]
pub fn unwrap(mut it: Effects<'_>) {
    it.sorted.extend(it.gifts.iter().map(|gift| gift.0));
    it.total.0 += it.sorted.iter().sum::<u32>();
    let child = it.commands.spawn((Chief, Size(it.random.next_u32())));
    it.returned.send(Gift(1, child));
}

#[test]
fn fields_are_made_for_the_entity_that_has_mail() {
    let mut world = World::new();
    let (a, b, c) = (world.spawn(Size(0)), world.spawn(Size(0)), world.spawn(()));
    let _ = world.spawn(Size(0));
    for gift in [Gift(1, a), Gift(20, b), Gift(300, a), Gift(4000, c)] {
        world.send(gift);
    }
    world.run_system::<unwrap>(()).unwrap();
    let children = world.query_filtered::<&Size, With<Chief>>();
    let drawn: Vec<_> = children.iter().map(|size| size.0).collect();
    assert!(matches!(drawn[..], [first, second] if first != second));
    assert_eq!(total(&world), 321);
    world.run_system::<unwrap>(()).unwrap();
    assert_eq!(total(&world), 323);
}

/// Over a component, with a bound, a default and a constant.
#[derive(SystemParam)]
pub struct All<'w, T: Component = Size, const N: usize = 2>
where
    T: Debug,
    Self: Sized,
{
    values: Query<'w, &'w mut T>,
    recent: Local<'w, Vec<[u8; N]>>,
}

/// Over terms and a filter.
#[derive(SystemParam)]
pub struct Found<'w, D: QueryData, F: QueryFilter = ()>(Query<'w, D, F>);

/// Over the terms of a `Single`.
#[derive(SystemParam)]
pub struct One<'w, D: QueryData>(Single<'w, D, With<Chief>>);

/// Over a value, with no bounds.
#[derive(SystemParam)]
pub struct Cache<'w, T> {
    last: Local<'w, T>,
    _secret: Res<'w, Secret>,
}

/// Over a type that no parameter names.
#[derive(SystemParam)]
pub struct Marked<T: ?Sized>(PhantomData<T>);

/// Over another parameter.
#[derive(SystemParam)]
pub struct Both<'w, P> {
    inner: P,
    calls: Local<'w, u32>,
}

/// Over parameters that it passes on, with bounds of its own.
#[derive(SystemParam)]
pub struct Outer<'w, P: SystemParam + Deref<Target = Total>, Q, T>
where
    Q: SystemParam,
{
    both: Both<'w, P>,
    set: ParamSet<'w, (Q, Found<'w, &'w Size>)>,
    cache: Cache<'w, T>,
    fixed: Both<'w, Found<'w, &'w Chief>>,
}

type Sum<'w, 'a> = Outer<'w, ResMut<'w, Total>, All<'a>, u32>;

/// Takes each generic struct.
#[system]
pub fn generic(mut it: Sum<'_, '_>, _: Marked<str>) {
    let mut all = it.set.p0();
    all.values.for_each(|size| size.0 += 1);
    all.recent.push([0; 2]);
    *it.cache.last += u32::try_from(all.recent.len()).unwrap_or(0);
    *it.both.calls += u32::from(!it.fixed.inner.0.is_empty());
    let sizes: u32 = it.set.p1().0.iter().map(|size| size.0).sum();
    it.both.inner.0 = 100 * sizes + 10 * *it.cache.last + *it.both.calls;
}

/// Takes them in a set, where their arguments borrow.
#[system]
pub fn in_a_set(mut set: ParamSet<'_, (Both<'_, Res<'_, Total>>, One<'_, &mut Size>)>) {
    let total = set.p0().inner.0;
    set.p1().0.0 = total;
}

#[test]
fn a_struct_may_be_generic_in_every_way() {
    let mut world = World::new();
    let chief = world.spawn((Size(1), Chief));
    world.run_system::<generic>(()).unwrap();
    world.run_system::<generic>(()).unwrap();
    world.run_system::<in_a_set>(()).unwrap();
    assert_eq!(world.get::<Size>(chief).unwrap().0, 332);
}

/// Its locals are known where it is declared.
#[system]
pub fn concrete(mut a: Cache<'_, u8>, mut b: Both<'_, Local<'_, u16>>, mut sum: ResMut<'_, Total>) {
    (*a.last, *b.inner, *b.calls) = (*a.last + 1, *b.inner + 1, *b.calls + 1);
    sum.0 = u32::from(*a.last) + u32::from(*b.inner) + *b.calls;
}

/// Only the option says that its locals are `Clone`. `C` need not be.
#[system(clone)]
pub fn open<T, U, C: Component>(
    mut list: Local<'_, Vec<T>>,
    mut set: ParamSet<'_, (Cache<'_, Vec<U>>, Query<'_, &C>)>,
    mut sum: ResMut<'_, Total>,
) where
    T: Default + Send + Sync + 'static,
    U: Default + Send + Sync + 'static,
{
    list.push(T::default());
    set.p0().last.push(U::default());
    sum.0 += 100 * u32::try_from(list.len() + set.p0().last.len()).unwrap_or(0);
}

/// It is not `Clone`.
#[component]
pub struct Unique;

solver! {
    /// Has locals in structs.
    pub Game { jobs { concrete, open::<u32, u64, Unique> } }
}

#[test]
fn a_snapshot_holds_the_locals_of_structs_and_of_generic_systems() {
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    game.update(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    for _ in 0..2 {
        game.update(&mut world).unwrap();
        assert_eq!(total(&world), 406);
        game.restore(&mut world, &snapshot).unwrap();
    }
}

#[component]
struct Weight(u32);

/// Query data over other terms, beside a private one.
#[derive(QueryData)]
pub struct Weighed<'w, D: QueryData = Entity, T: Component = Chief>
where
    T: Send,
{
    weight: &'w Weight,
    inner: D,
    marked: Has<T>,
}

/// Query data with no lifetime and no bounds.
#[derive(QueryData)]
pub struct Either<A, B>(A, Option<B>);

/// Query data that passes its terms on.
#[derive(QueryData)]
pub struct Passed<'w, D: ecs::ReadOnlyQueryData>(Weighed<'w, D>);

/// Writes through a generic term.
#[system]
pub fn weigh(row: Weighed<'_, Either<&mut Size, &Chief>>) {
    row.inner.0.0 = row.weight.0 + u32::from(row.inner.1.is_some()) + u32::from(*row.marked);
}

/// Shares a query that writes through one.
#[system]
pub fn add_up(rows: Query<'_, Weighed<'_, &mut Size>>, mut total: ResMut<'_, Total>) {
    total.0 = rows.iter().map(|row| row.inner.0).sum();
}

#[test]
fn query_data_may_be_generic_over_terms() {
    let mut world = World::new();
    let _ = world.spawn((Weight(10), Size(0), Chief));
    let _ = world.spawn((Weight(100), Size(0)));
    world.run_system::<weigh>(()).unwrap();
    world.run_system::<add_up>(()).unwrap();
    assert_eq!(total(&world), 112);
    let rows = world.query::<Passed<'_, &Size>>();
    assert_eq!(rows.iter().map(|row| row.0.inner.0).max(), Some(100));
}
