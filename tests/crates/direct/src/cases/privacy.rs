//! Public items that name private ones only where Rust lets them.

use ecs::prelude::*;

#[contract]
trait Secret {}

#[entity_kind]
#[derive(Default)]
struct Hidden;

#[component]
#[derive(Default)]
struct Count(u32);

#[component]
struct Wrapped<T>(T);

#[resource]
struct Store(u32);

/// Its options are private.
#[component(implements(Secret), on(Hidden), requires(Count))]
#[derive(Default)]
pub struct Open;

impl Secret for Open {}

/// So are those of a generic one.
#[component(implements(Secret), requires(Count))]
pub struct Generic<T>(pub T);

impl<T> Secret for Generic<T> {}

/// Its sides are private.
#[tuple(Count, dyn Secret, when = |count, _| count.0 > 0)]
#[derive(Default)]
pub struct Link;

/// It excludes a private contract.
#[contract(excludes(Secret))]
pub trait Public {}

/// Its fields are private.
#[derive(Bundle, Default)]
pub struct Parts(Hidden, Open);

/// So are those of a generic one.
#[derive(Bundle)]
pub struct GenericParts<T>(Wrapped<T>);

/// Its fields are private.
#[derive(QueryData)]
pub struct Row<'a>(&'a mut Count);

/// Its private field is generic.
#[derive(QueryData)]
pub struct WrappedRow<'a, T: Keyed + Send + Sync> {
    _wrapped: &'a Wrapped<T>,
}

/// It is generic, and a private field is not.
#[derive(QueryData)]
pub struct GenericRow<'a, T: Component> {
    count: &'a mut Count,
    _other: &'a T,
    _maybe: Has<T>,
}

#[system]
fn first(count: &mut Count) {
    count.0 += 1;
}

/// Its options are private.
#[system(with(Hidden), changed(Count), after(first))]
pub fn second(row: Row<'_>) {
    row.0.0 *= 10;
}

/// So are those of a generic one.
#[system(with(Hidden), after(first))]
pub fn third<T: Component>(row: GenericRow<'_, T>) {
    row.count.0 += 2;
}

/// Its methods are private.
#[derive(Default)]
pub struct Tally(u32);

#[system]
impl Tally {
    fn for_each(&mut self, count: &Count, mut store: ResMut<'_, Store>) {
        self.0 += count.0;
        store.0 = self.0;
    }
}

#[condition]
fn stored(store: Option<Res<'_, Store>>) -> bool {
    store.is_some()
}

schedule! {
    /// Its entries are private.
    pub Work { first, second, third::<Open>, when(stored) { Tally } }
}

solver! {
    /// What it needs is private.
    pub Game { needs(&Store) jobs { Work } }
}

#[test]
fn public_items_can_keep_their_parts_private() {
    let mut world = World::new();
    world.insert_resource(Store(0));
    let _ = world.spawn(Parts::default());
    Game::new(&mut world).unwrap().update(&mut world).unwrap();
    assert_eq!(world.resource::<Store>().unwrap().0, 12);
}
