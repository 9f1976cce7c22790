//! Bounds, `where` clauses, defaults, constants and lifetimes.

use std::marker::PhantomData;
use std::ops::AddAssign;

use ecs::prelude::*;

/// A plain argument.
#[derive(Keyed, Default, Clone, Debug)]
pub struct Team<const RED: bool = true, const LETTER: char = 'a'>;

/// A contract with parameters.
#[contract]
pub trait Gives<T = u32, const N: usize = 1>: Send
where
    T: Copy,
{
    /// What it gives.
    fn give(&self) -> [T; N];

    /// Not part of the object.
    fn consume(self)
    where
        Self: Sized,
    {
    }
}

/// A constant before a type, defaults, and `Self` in a bound.
#[component(implements(Gives<T, N>), clone, debug)]
#[derive(Clone, Debug)]
pub struct Stock<const N: usize = 1, T: Copy = u32>(pub [T; N])
where
    Self: Sized,
    for<'a> &'a T: Sized;

impl<const N: usize, T: Copy + Send> Gives<T, N> for Stock<N, T> {
    fn give(&self) -> [T; N] {
        self.0
    }
}

/// A marker of a type that may have no size.
#[derive(Component)]
pub struct Boxed<T: ?Sized> {
    _marker: PhantomData<fn(&T)>,
}

/// A kind.
#[entity_kind]
pub enum Side<T> {
    /// Ours.
    Ours(T),
}

/// A resource.
#[resource(default)]
#[derive(Default)]
pub struct Sum<T>(pub T)
where
    T: Default;

/// A configuration.
#[configuration]
pub struct Limit<const N: i8>;

/// An event.
#[event]
pub struct Sent<T: Copy>(pub T);

/// A tuple.
#[tuple(Side<T>, dyn Gives<u32, N>, when = |_, it| !it.give().contains(&0))]
#[derive(Default)]
pub struct Trade<T, const N: usize>(pub Option<T>)
where
    T: Keyed + Send + Sync;

/// A relation.
#[relation(one_source, clone, debug)]
#[derive(Clone, Debug)]
pub struct Owes<T = u8, const N: usize = 1>(pub [T; N])
where
    T: Copy;

/// A bundle.
#[derive(Bundle)]
pub struct Squad<T, B: Bundle = (), const N: usize = 1>
where
    T: Copy,
{
    /// What it has.
    pub stock: Stock<N, T>,
    /// The rest.
    pub rest: B,
}

/// Query data.
#[derive(QueryData)]
pub struct Row<'w, T: Component = Stock, const N: usize = 1>
where
    T: Send,
    Self: Sized,
{
    /// Any component.
    pub any: &'w mut T,
    /// The side.
    pub side: Option<&'w Side<Team>>,
    /// Whether it has a stock.
    pub stocked: Has<Stock<N, u8>>,
}

/// Nothing to spawn.
#[derive(Bundle)]
pub struct Empty;

/// Nothing to read.
#[derive(QueryData)]
pub struct Blank {}

/// Lifetimes, types and constants.
#[system(with(Side<Team>))]
pub fn gather<'a, T, const N: usize>(
    source: &'a (dyn Gives<T, N> + 'a),
    mut sum: ResMut<'a, Sum<T>>,
) where
    T: Copy + Default + AddAssign + Keyed + Send + Sync,
{
    for it in source.give() {
        sum.0 += it;
    }
}

/// Only a constant.
#[system(before(gather::<u32, 1>))]
pub fn add<const N: u32>(row: Row<'_>) {
    row.any.0[0] += N;
}

/// An action whose argument is a bundle.
#[solver_action]
pub fn recruit<B: Bundle + Default>(mut commands: Commands<'_>) {
    let _ = commands.spawn(B::default());
}

/// A condition whose argument is query data.
#[condition]
#[must_use]
pub fn any<D: ecs::ReadOnlyQueryData + 'static>(query: Query<'_, D>) -> bool {
    !query.is_empty()
}

/// A stateful system.
#[derive(Default, Clone)]
pub struct Counter<T, const STEP: u32>(PhantomData<T>, u32);

#[system(clone)]
impl<T, const STEP: u32> Counter<T, STEP>
where
    T: Default + Clone,
{
    fn for_each(&mut self, _: &Side<T>) {
        self.1 += STEP;
    }
}

impl Default for Squad<u32, ()> {
    fn default() -> Self {
        Self {
            stock: Stock([0]),
            rest: (),
        }
    }
}

solver! {
    /// Names them with arguments.
    pub Game {
        needs(Limit<-1>, Limit<{ 1 + 1 }>)
        on_start { recruit::<Squad<u32>> }
        jobs {
            add::<1>,
            add::<{ 5 * 2 }>,
            when(any::<Blank>) { gather::<u32, 1> },
            Counter<Team, 3>,
            recheck::<Trade<Team, 1>>,
        }
    }
}

#[test]
fn each_set_of_arguments_is_its_own_relation() {
    let mut world = World::new();
    let (a, b) = (world.spawn(()), world.spawn(()));
    world.link(a, b, Owes([1_u8])).unwrap();
    world.link(a, b, Owes([2_u8, 3])).unwrap();
    assert_eq!(world.links::<Owes>().get(a, b).unwrap().0, [1]);
    assert_eq!(world.relations().count(), 2);
}

#[test]
fn each_set_of_arguments_is_its_own_type_or_system() {
    let mut world = World::new();
    let _ = world.spawn(Squad::<u32, Side<Team>> {
        stock: Stock([100]),
        rest: Side::Ours(Team),
    });
    let mut game = Game::new(&mut world, Limit, Limit).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(world.len(), 2);
    assert_eq!(world.resource::<Sum<u32>>().unwrap().0, 111);
    assert_eq!(game.system_mut::<Counter<Team, 3>>().1, 3);
}

/// Clippy would call `T` unused, and the parameters too many.
#[cfg(test)]
mod only_in_options {
    use ecs::prelude::*;

    #[component]
    struct Tag;

    #[system(with(T))]
    fn reap<T: Component>(
        me: Entity,
        mut commands: Commands<'_>,
        _: Random<'_>,
        _: Random<'_>,
        _: Random<'_>,
        _: Random<'_>,
        _: Random<'_>,
        _: Random<'_>,
    ) {
        commands.despawn(me);
    }

    #[test]
    fn a_type_parameter_may_be_only_a_filter() {
        let mut world = World::new();
        let (_, other) = (world.spawn(Tag), world.spawn(()));
        world.run_system::<reap<Tag>>(()).unwrap();
        assert!(world.entities().eq([other]));
    }
}
