//! Wolves, sheep and grass, after `JuliaDynamics/ABMFrameworksComparison`. Animals find each other through indexes.

use crate::executors::on_each;
use ecs::prelude::*;
use harness::Row;
use rand::Rng;
use workloads::wolves::{self, Cell, Fate, Meadow, Model, Start};

#[component]
#[derive(Clone, Copy)]
struct Place(Cell);

#[component]
#[derive(Clone, Copy)]
struct Energy(f32);

#[component]
struct Sheep;

#[component]
struct Wolf;

#[configuration]
struct Rules(Meadow);

#[resource]
struct Grass(wolves::Grass);

#[index(with(Sheep))]
fn sheep_by_cell(place: &Place) -> Cell {
    place.0
}

#[index(with(Wolf))]
fn wolves_by_cell(place: &Place) -> Cell {
    place.0
}

#[system]
fn wander(place: &mut Place, energy: &mut Energy, rules: Res<Rules>, mut random: Random) {
    let draw = || random.next_u32();
    rules.0.wander(&mut place.0, &mut energy.0, draw);
}

#[system(with(Sheep))]
fn graze(place: &Place, energy: &mut Energy, rules: Res<Rules>, mut grass: ResMut<Grass>) {
    grass.0.feed(&rules.0, place.0, &mut energy.0);
}

#[system(with(Sheep))]
fn age_sheep(
    me: Entity,
    place: &Place,
    energy: &mut Energy,
    rules: Res<Rules>,
    mut random: Random,
    mut commands: Commands,
) {
    match rules.0.sheep.fate(&mut energy.0, || random.next_u32()) {
        Fate::Dies => commands.despawn(me),
        Fate::Breeds => _ = commands.spawn((Sheep, *place, *energy)),
        Fate::Lives => {}
    }
}

/// The first wolf of a cell eats its first sheep, the second its second, and so on.
#[system(with(Wolf))]
fn hunt(
    me: Entity,
    place: &Place,
    energy: &mut Energy,
    rules: Res<Rules>,
    sheep: Lookup<sheep_by_cell>,
    wolves: Lookup<wolves_by_cell>,
    mut commands: Commands,
) {
    let mut pairs = sheep.get(&place.0).zip(wolves.get(&place.0));
    if let Some((prey, _)) = pairs.find(|&(_, wolf)| wolf == me) {
        energy.0 += rules.0.wolves.meal;
        commands.despawn(prey);
    }
}

#[system(with(Wolf))]
fn age_wolves(
    me: Entity,
    place: &Place,
    energy: &mut Energy,
    rules: Res<Rules>,
    mut random: Random,
    mut commands: Commands,
) {
    match rules.0.wolves.fate(&mut energy.0, || random.next_u32()) {
        Fate::Dies => commands.despawn(me),
        Fate::Breeds => _ = commands.spawn((Wolf, *place, *energy)),
        Fate::Lives => {}
    }
}

#[system]
fn grow(mut grass: ResMut<Grass>) {
    grass.0.grow();
}

solver! { Step { needs(Rules, Grass) jobs { wander, graze, age_sheep, hunt, age_wolves, grow } } }

struct Game {
    world: World,
    solver: Step,
}

impl Game {
    fn new(start: Start, executor: Executor) -> Self {
        let mut world = World::new();
        world.set_seed(start.seed);
        let (sheep, wolves) = (start.sheep.into_iter(), start.wolves.into_iter());
        world.spawn_batch(sheep.map(|(cell, energy)| (Sheep, Place(cell), Energy(energy))));
        world.spawn_batch(wolves.map(|(cell, energy)| (Wolf, Place(cell), Energy(energy))));
        let mut solver = Step::new(&mut world, Rules(start.meadow), Grass(start.grass))
            .expect("it has what it needs");
        solver.set_executor(executor);
        Self { world, solver }
    }
}

impl Model for Game {
    fn step(&mut self) {
        self.solver
            .update(&mut self.world)
            .expect("no system fails");
    }

    fn census(&mut self) -> [Vec<Cell>; 2] {
        let sheep = self.world.query_filtered::<&Place, With<Sheep>>();
        let wolves = self.world.query_filtered::<&Place, With<Wolf>>();
        [
            sheep.iter().map(|place| place.0).collect(),
            wolves.iter().map(|place| place.0).collect(),
        ]
    }
}

pub fn rows() -> Vec<Row> {
    let row = |id, title, meadow: Meadow| {
        let ours = on_each(move |executor| meadow.trial(move |start| Game::new(start, executor)));
        Row::new(id, title).with(ours).with(peers::wolves(meadow))
    };
    // Each row compares 100 plots: a hundred seeds of one plot, or one seed of a hundred.
    vec![
        row(
            "wolves-1",
            "Wolves, sheep and grass, as published",
            Meadow::PUBLISHED,
        )
        .compared_by_means(100)
        .target(1.0),
        row(
            "wolves-100",
            "Wolves, sheep and grass, 100 times that",
            Meadow::HUNDREDFOLD,
        )
        .compared_by_means(1)
        .target(1.5),
    ]
}
