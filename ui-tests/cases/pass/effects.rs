//! The correct programs nearest to the mistakes with inboxes, sums, locals and structs of parameters.

use ecs::prelude::*;

#[component]
struct Health(u32);
#[component]
struct Undead;

#[event]
struct Hit(#[target] Entity);

#[resource(default)]
#[derive(Default)]
struct Level(u32);

impl Merge for Level {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[system(without(Undead), name = "echo")]
fn pass_on(hits: Inbox<Hit>, mut again: EventWriter<Hit>) {
    again.send_batch(hits.iter().map(|hit| Hit(hit.0)));
}

const NAME: &str = "relay";

#[system(name = NAME)]
fn relay(mut hits: EventReader<Hit>, _again: EventWriter<Hit>) {
    hits.clear();
}

#[derive(SystemParam)]
struct Wounds<'w> {
    hits: Inbox<'w, Hit>,
    level: Reduce<'w, Level>,
}

#[derive(Default)]
struct Medic(u32);

#[system]
impl Medic {
    fn for_each(&self, mut wounds: Wounds) {
        wounds.level.0 += wounds.hits.len() as u32;
    }

    fn post(&mut self, level: Res<Level>) {
        self.0 = level.0;
    }
}

#[derive(SystemParam)]
struct Copier<'w, A, B> {
    from: Query<'w, &'w A>,
    to: Query<'w, &'w mut B>,
}

#[system]
fn curse(mut copier: Copier<Undead, Health>) {
    let undead = copier.from.count() as u32;
    copier.to.for_each(|health| health.0 -= undead);
}

#[condition(name = "first", transient)]
fn is_first(mut runs: Local<u32>, _: Random, _: Scratch<u8>) -> bool {
    *runs += 1;
    *runs == 1
}

solver! { Game { jobs { pass_on, relay, Medic, when(is_first) { curse } } } }

fn main() {
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let (living, undead) = (world.spawn(Health(5)), world.spawn(Undead));
    world.send(Hit(living));
    world.send(Hit(undead));
    game.update(&mut world).unwrap();
    assert_eq!(game.system_mut::<Medic>().0, 3);
    game.update(&mut world).unwrap();
    assert_eq!(world.get::<Health>(living).unwrap().0, 4);
}
