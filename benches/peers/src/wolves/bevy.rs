//! Wolves and sheep in bevy_ecs, as bare calls of cached queries.

use super::field::{Energy, Field, Place, Sheep, Wolf};
use crate::Threads;
use crate::bevy::NAME;
use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use workloads::Contender;
use workloads::wolves::{Animal, Cell, Meadow, Model, Start};

/// The query for the animals of one kind.
struct Herd<Kind: Component>(QueryState<(Entity, &'static Place, &'static mut Energy), With<Kind>>);

impl<Kind: Component + Default> Herd<Kind> {
    fn new(world: &mut World, animals: Vec<Animal>) -> Self {
        Self::spawn(world, animals.into_iter());
        Self(world.query_filtered())
    }

    fn spawn(world: &mut World, animals: impl Iterator<Item = Animal>) {
        world.spawn_batch(animals.map(|(cell, it)| (Kind::default(), Place(cell), Energy(it))));
    }

    /// Lets each animal act, and applies the deaths and the births.
    fn act(
        &mut self,
        world: &mut World,
        field: &mut Field<Entity>,
        act: impl Fn(&mut Field<Entity>, Entity, Cell, &mut f32),
    ) {
        let animals = self.0.iter_mut(world);
        animals.for_each(|(id, p, mut e)| act(field, id, p.0, &mut e.bypass_change_detection().0));
        for entity in field.dead.drain(..) {
            world.despawn(entity);
        }
        Self::spawn(world, field.born.drain(..));
    }

    fn cells(&mut self, world: &World) -> impl Iterator<Item = (Entity, Cell)> {
        self.0.iter(world).map(|(id, place, _)| (id, place.0))
    }
}

struct Game {
    world: World,
    field: Field<Entity>,
    threads: Threads,
    animals: QueryState<(Entity, &'static mut Place, &'static mut Energy)>,
    sheep: Herd<Sheep>,
    wolves: Herd<Wolf>,
}

impl Game {
    fn new(start: Start, threads: Threads) -> Self {
        ComputeTaskPool::get_or_init(TaskPool::default);
        let mut world = World::new();
        Self {
            field: Field::new(start.meadow, start.grass, start.seed),
            threads,
            animals: world.query(),
            sheep: Herd::new(&mut world, start.sheep),
            wolves: Herd::new(&mut world, start.wolves),
            world,
        }
    }

    fn wander(&mut self) {
        if self.threads == Threads::Off {
            let animals = self.animals.iter_mut(&mut self.world);
            return animals.for_each(|(_, mut p, mut e)| {
                let (place, energy) = (p.bypass_change_detection(), e.bypass_change_detection());
                self.field.wander(&mut place.0, &mut energy.0);
            });
        }
        let wander = self.field.wanderer();
        let animals = self.animals.par_iter_mut(&mut self.world);
        animals.for_each(|(id, mut p, mut e)| {
            let (place, energy) = (p.bypass_change_detection(), e.bypass_change_detection());
            wander(id.to_bits(), &mut place.0, &mut energy.0);
        });
    }
}

impl Model for Game {
    fn step(&mut self) {
        self.wander();
        let (world, field) = (&mut self.world, &mut self.field);
        self.sheep.act(world, field, Field::graze);
        field.pen(self.sheep.cells(world));
        self.wolves.act(world, field, Field::hunt);
        field.grass.grow();
    }

    fn census(&mut self) -> [Vec<Cell>; 2] {
        [
            self.sheep.cells(&self.world).map(|it| it.1).collect(),
            self.wolves.cells(&self.world).map(|it| it.1).collect(),
        ]
    }
}

pub fn wolves(meadow: Meadow) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            meadow.trial(move |start| Game::new(start, threads))
        })
    })
}
