//! Wolves and sheep in hecs.

use super::field::{Energy, Field, Place, Sheep, Wolf};
use crate::Threads;
use crate::hecs::{NAME, Visit};
use hecs::{Component, Entity, PreparedQuery, World};
use workloads::Contender;
use workloads::wolves::{Animal, Cell, Meadow, Model, Start};

struct Game {
    world: World,
    field: Field<Entity>,
    threads: Threads,
}

fn spawn<Kind: Component + Default>(world: &mut World, animals: impl Iterator<Item = Animal>) {
    world.spawn_batch(animals.map(|(cell, energy)| (Kind::default(), Place(cell), Energy(energy))));
}

impl Game {
    fn new(start: Start, threads: Threads) -> Self {
        let mut world = World::new();
        spawn::<Sheep>(&mut world, start.sheep.into_iter());
        spawn::<Wolf>(&mut world, start.wolves.into_iter());
        let field = Field::new(start.meadow, start.grass, start.seed);
        Self {
            world,
            field,
            threads,
        }
    }

    fn wander(&mut self) {
        if self.threads == Threads::Off {
            let animals = self.world.query_mut::<(&mut Place, &mut Energy)>();
            return (animals.into_iter()).for_each(|(p, e)| self.field.wander(&mut p.0, &mut e.0));
        }
        let wander = self.field.wanderer();
        let mut animals = PreparedQuery::<(Entity, &mut Place, &mut Energy)>::new();
        Visit::Batches.each(&mut self.world, &mut animals, move |(id, p, e)| {
            wander(id.to_bits().get(), &mut p.0, &mut e.0);
        });
    }

    /// Lets each animal of a kind act, and applies the deaths and the births.
    fn act<Kind: Component + Default>(
        &mut self,
        act: impl Fn(&mut Field<Entity>, Entity, Cell, &mut f32),
    ) {
        let animals = self.world.query_mut::<(Entity, &Place, &mut Energy)>();
        let animals = animals.with::<&Kind>().into_iter();
        animals.for_each(|(id, p, e)| act(&mut self.field, id, p.0, &mut e.0));
        for entity in self.field.dead.drain(..) {
            self.world.despawn(entity).expect("it dies once");
        }
        spawn::<Kind>(&mut self.world, self.field.born.drain(..));
    }

    fn cells<Kind: Component>(&mut self) -> Vec<Cell> {
        let places = self.world.query_mut::<&Place>().with::<&Kind>();
        places.into_iter().map(|place| place.0).collect()
    }
}

impl Model for Game {
    fn step(&mut self) {
        self.wander();
        self.act::<Sheep>(Field::graze);
        let sheep = self.world.query_mut::<(Entity, &Place)>().with::<&Sheep>();
        self.field.pen(sheep.into_iter().map(|(id, p)| (id, p.0)));
        self.act::<Wolf>(Field::hunt);
        self.field.grass.grow();
    }

    fn census(&mut self) -> [Vec<Cell>; 2] {
        [self.cells::<Sheep>(), self.cells::<Wolf>()]
    }
}

pub fn wolves(meadow: Meadow) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            meadow.trial(move |start| Game::new(start, threads))
        })
    })
}
