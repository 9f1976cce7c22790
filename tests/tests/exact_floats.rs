//! Fused, split and vectorised runs give the bits of plain loops over a `Vec`.
//!
//! Only release builds have vector code, so run this with `--release` too.

use ecs::prelude::*;
use ecs_tests::{seeded, with_threads};
use proptest::prelude::*;

#[component]
struct Position([f32; 3]);
#[component]
struct Velocity([f32; 3]);
#[component]
struct Heat(f32);
#[component(sparse)]
struct Boost(f32);
#[component]
struct Pinned;
#[configuration]
struct Setting {
    step: f32,
    windy: bool,
}
#[resource(default)]
#[derive(Default)]
struct Total(f32);

#[condition]
fn windy(setting: Res<Setting>) -> bool {
    setting.windy
}

#[system(changed(Heat))]
fn expand(position: &mut Position) {
    position.0[2] += 0.37;
}

#[system(without(Pinned))]
fn fall(velocity: &mut Velocity, setting: Res<Setting>) {
    velocity.0[1] -= 9.81 * setting.step;
}

#[system]
fn push(velocity: &mut Velocity, boost: &mut Boost) {
    velocity.0[0] += boost.0;
    boost.0 *= 0.9;
}

#[system]
fn drag(velocity: &mut Velocity) {
    let [x, y, z] = velocity.0;
    let factor = 1.0 / (1.0 + 0.01 * (x * x + y * y + z * z).sqrt());
    velocity.0 = [x * factor, y * factor, z * factor];
}

#[system]
fn advance(position: &mut Position, velocity: &Velocity, setting: Res<Setting>) {
    for axis in 0..3 {
        position.0[axis] += velocity.0[axis] * setting.step;
    }
}

#[system(without(Boost))]
fn rub(mut heat: Mut<Heat>, position: &Position) {
    if position.0[1] < -40.0 {
        heat.0 += position.0[0] * 0.1;
    }
}

#[system(changed(Heat))]
fn glow(velocity: &mut Velocity, heat: &Heat, boost: Option<&Boost>) {
    velocity.0[2] += heat.0 * boost.map_or(0.3, |it| it.0);
}

#[system]
fn stir(mut all: Query<(&mut Position, Option<&Heat>)>) {
    all.par_for_each(|(position, heat)| {
        position.0[0] = position.0[0] * 0.99 + heat.map_or(0.1, |it| it.0)
    });
}

#[system]
fn sum(position: &Position, mut total: ResMut<Total>) {
    total.0 = total.0 * 0.5 + position.0[0];
}

solver! {
    Game {
        needs(Setting)
        jobs { expand, fall, push, drag, advance, rub, glow, when(windy) { stir, drag.again() }, sum }
    }
}

/// One entity of the plain version.
#[derive(Clone)]
struct Row {
    position: [f32; 3],
    velocity: Option<[f32; 3]>,
    heat: Option<f32>,
    boost: Option<f32>,
    pinned: bool,
    /// Whether `expand` and `glow` have yet to see a change to the heat.
    news: [bool; 2],
}

impl Row {
    fn new(index: u32, trial: &Trial) -> Self {
        let hash = |salt: u32| {
            (index ^ trial.seed)
                .wrapping_add(salt)
                .wrapping_mul(0x9e37_79b9)
                .rotate_left(salt)
                .wrapping_mul(0x85eb_ca6b)
                >> 8
        };
        let number = |salt| hash(salt) as f32 / 167_772.0 - 50.0;
        let has = |which: usize| hash(7 + which as u32) % 100 < trial.percents[which];
        Self {
            position: [1, 2, 3].map(number),
            velocity: has(0).then(|| [4, 5, 6].map(number)),
            heat: has(1).then(|| number(11)),
            boost: has(2).then(|| number(12)),
            pinned: has(3),
            news: [true; 2],
        }
    }

    fn spawn(&self, world: &mut World) -> Entity {
        let entity = world.spawn(Position(self.position));
        let results = [
            self.velocity.map(|it| world.insert(entity, Velocity(it))),
            self.heat.map(|it| world.insert(entity, Heat(it))),
            self.boost.map(|it| world.insert(entity, Boost(it))),
            self.pinned.then(|| world.insert(entity, Pinned)),
        ];
        results.into_iter().flatten().for_each(Result::unwrap);
        entity
    }

    fn drag(&mut self) {
        if let Some([x, y, z]) = self.velocity {
            let factor = 1.0 / (1.0 + 0.01 * (x * x + y * y + z * z).sqrt());
            self.velocity = Some([x * factor, y * factor, z * factor]);
        }
    }

    /// One frame. No system here reads another row, so each row can go through all of them.
    fn update(&mut self, frame: &Frame) {
        let [expands, falls, pushes, drags, advances, rubs, glows] = frame.enabled;
        if expands && std::mem::take(&mut self.news[0]) && self.heat.is_some() {
            self.position[2] += 0.37;
        }
        if let Some(velocity) = &mut self.velocity {
            if falls && !self.pinned {
                velocity[1] -= 9.81 * frame.step;
            }
            if pushes && let Some(boost) = &mut self.boost {
                velocity[0] += *boost;
                *boost *= 0.9;
            }
        }
        if drags {
            self.drag();
        }
        if advances && let Some(velocity) = self.velocity {
            self.position = [0, 1, 2].map(|axis| self.position[axis] + velocity[axis] * frame.step);
        }
        if rubs
            && self.boost.is_none()
            && self.position[1] < -40.0
            && let Some(heat) = &mut self.heat
        {
            *heat += self.position[0] * 0.1;
            self.news = [true; 2];
        }
        if glows
            && std::mem::take(&mut self.news[1])
            && let (Some(velocity), Some(heat)) = (&mut self.velocity, self.heat)
        {
            velocity[2] += heat * self.boost.unwrap_or(0.3);
        }
        if frame.windy {
            self.position[0] = self.position[0] * 0.99 + self.heat.unwrap_or(0.1);
            if drags {
                self.drag();
            }
        }
    }
}

type Bits = ([u32; 3], Option<[u32; 3]>, Option<u32>, Option<u32>);

fn bits(
    position: [f32; 3],
    velocity: Option<[f32; 3]>,
    heat: Option<f32>,
    boost: Option<f32>,
) -> Bits {
    let vector = |it: [f32; 3]| it.map(f32::to_bits);
    (
        vector(position),
        velocity.map(vector),
        heat.map(f32::to_bits),
        boost.map(f32::to_bits),
    )
}

#[derive(Clone, Debug)]
struct Frame {
    step: f32,
    windy: bool,
    enabled: [bool; 7],
    executor: Executor,
    /// The host changes every entity whose index is a multiple of this.
    stride: usize,
}

#[derive(Clone, Debug)]
struct Trial {
    entities: u32,
    seed: u32,
    /// How many in a hundred have a velocity, heat, a boost and a pin.
    percents: [u32; 4],
    frames: Vec<Frame>,
}

fn switch<S: System>(game: &mut Game, enabled: bool) {
    if enabled {
        game.enable::<S>()
    } else {
        game.disable::<S>()
    }
}

fn compare(trial: &Trial) {
    let mut world = World::new();
    let mut rows = Vec::from_iter((0..trial.entities).map(|index| Row::new(index, trial)));
    let entities = Vec::from_iter(rows.iter().map(|row| row.spawn(&mut world)));
    let mut game = Game::new(
        &mut world,
        Setting {
            step: 0.0,
            windy: false,
        },
    )
    .unwrap();
    let mut total = 0.0_f32;
    for frame in &trial.frames {
        let switches = [
            switch::<expand>,
            switch::<fall>,
            switch::<push>,
            switch::<drag>,
            switch::<advance>,
            switch::<rub>,
            switch::<glow>,
        ];
        for (switch, enabled) in switches.into_iter().zip(frame.enabled) {
            switch(&mut game, enabled);
        }
        for (row, &entity) in rows.iter_mut().zip(&entities).step_by(frame.stride) {
            if row.boost.take().is_some() {
                world.remove::<Boost>(entity).unwrap();
            } else {
                (row.heat, row.news) = (Some(frame.step), [true; 2]);
                world.insert(entity, Heat(frame.step)).unwrap();
            }
        }
        world.insert_resource(Setting {
            step: frame.step,
            windy: frame.windy,
        });
        game.set_executor(frame.executor);
        game.update(&mut world).unwrap();

        let query = world.query::<(&Position, Option<&Velocity>, Option<&Heat>, Option<&Boost>)>();
        for (row, &entity) in rows.iter_mut().zip(&entities) {
            row.update(frame);
            let (position, velocity, heat, boost) = query.get(entity).unwrap();
            let found = bits(
                position.0,
                velocity.map(|it| it.0),
                heat.map(|it| it.0),
                boost.map(|it| it.0),
            );
            assert_eq!(
                found,
                bits(row.position, row.velocity, row.heat, row.boost),
                "{entity:?}"
            );
        }
        total = query
            .iter()
            .fold(total, |total, row| total * 0.5 + row.0.0[0]);
        assert_eq!(
            world.resource::<Total>().unwrap().0.to_bits(),
            total.to_bits()
        );
    }
}

prop_compose! {
    fn frame()(
        step in 0.001..0.5_f32,
        windy in any::<bool>(),
        enabled in prop::array::uniform7(prop::bool::weighted(0.8)),
        executor in prop::sample::select(&[Executor::Serial, Executor::Parallel, Executor::Auto]),
        stride in 2..700_usize,
    ) -> Frame {
        Frame { step, windy, enabled, executor, stride }
    }
}

prop_compose! {
    fn trial()(
        entities in prop_oneof![1 => 0..600_u32, 1 => 600..4000_u32, 3 => 4097..9000_u32],
        seed in any::<u32>(),
        percents in prop::array::uniform4(prop::sample::select(&[0, 3, 50, 97, 100])),
        frames in prop::collection::vec(frame(), 2..7),
    ) -> Trial {
        Trial { entities, seed, percents, frames }
    }
}

#[test]
fn the_plan_of_these_jobs_fuses_them() {
    let sections = Game::PLAN.sections();
    let fused = sections[0]
        .steps()
        .iter()
        .filter(|step| step.fusion().is_some());
    assert!(fused.count() >= 7, "{}", Game::PLAN);
}

proptest! {
    #![proptest_config(seeded(if cfg!(debug_assertions) { 32 } else { 400 }))]

    #[test]
    fn every_executor_gives_the_bits_of_plain_loops(
        trial in trial(),
        threads in prop::sample::select(&[1, 2, 8]),
    ) {
        with_threads(threads, || compare(&trial));
    }
}

#[test]
fn few_rows_are_each_visited_once_and_count_as_changed() {
    #[system(without(Pinned))]
    fn warm(heat: &mut Heat) -> Result<(), &'static str> {
        heat.0 += 1.0;
        (heat.0 != 3.0).then_some(()).ok_or("three")
    }
    #[system(changed(Heat))]
    fn tally(heat: &Heat, mut total: ResMut<Total>) {
        total.0 += heat.0;
    }
    solver! { Few { jobs { warm } group count { tally } } }

    let mut world = World::new();
    world.spawn((Heat(0.0), Pinned));
    let mut few = Few::new(&mut world).unwrap();
    let mut all = Vec::new();
    // Each round adds a row, so the column moves now and then.
    for rows in 1..=20_usize {
        all.push(world.spawn(Heat(0.0)));
        few.count(&mut world).unwrap();
        world.insert_resource(Total(0.0));
        let failed = few
            .update(&mut world)
            .err()
            .map(|error| Vec::from_iter(error.failures().iter().map(|it| it.entity())));
        assert_eq!(failed, rows.checked_sub(3).map(|at| vec![Some(all[at])]));
        few.count(&mut world).unwrap();
        let total = world.resource::<Total>().unwrap().0;
        assert_eq!(total, (rows * (rows + 1) / 2) as f32);
    }
    world.clear();
    few.update(&mut world).unwrap();
}
