//! Random requests, against the rules written out for one family of states.

use ecs::prelude::*;
use fastrand::Rng;

use crate::{Mode, Page, Screen, frame, started};

/// The values of `Screen`, `Mode` and `Page`, as far as they exist, and the scoped entities by value.
#[derive(Clone)]
struct Model {
    values: Vec<String>,
    scoped: Vec<(Entity, String)>,
}

impl Model {
    fn change(&mut self, depth: usize, mut value: String, log: &mut Vec<String>) {
        if depth >= self.values.len() {
            return;
        }
        for left in self.values.split_off(depth).iter().rev() {
            log.push(format!("-{left}"));
            self.scoped.retain(|it| it.1 != *left);
        }
        loop {
            log.push(format!("+{value}"));
            self.values.push(value);
            value = match self.values.last().unwrap().as_str() {
                "Play" | "Level(1)" | "Level(2)" => "Running".into(),
                "Paused" => "Map".into(),
                _ => return,
            };
        }
    }
}

/// Scopes a new entity to one of `values`, and asks for one.
fn ask<S: State + Copy + std::fmt::Debug>(
    values: &[S],
    rng: &mut Rng,
    world: &mut World,
    model: &mut Model,
) -> String {
    let [scope, request] = [(); 2].map(|()| *rng.choice(values).unwrap());
    let entity = world.spawn(DespawnOnExit(scope));
    model.scoped.push((entity, format!("{scope:?}")));
    world.set_state(request);
    format!("{request:?}")
}

#[test]
fn changes_and_despawns_follow_the_rules_also_after_restores() {
    let screens = [
        Screen::Menu,
        Screen::Play,
        Screen::Level(1),
        Screen::Level(2),
    ];
    let (mut rng, (mut world, mut game)) = (Rng::with_seed(16), started(Screen::Menu));
    let mut model = Model {
        values: vec!["Menu".into()],
        scoped: Vec::new(),
    };
    let mut saved = (game.snapshot(&world).unwrap(), model.clone());
    for _ in 0..2000 {
        let mut requests = [None, None, None];
        for _ in 0..rng.usize(..4) {
            let depth = rng.usize(..5).div_ceil(2);
            let (rng, world, model) = (&mut rng, &mut world, &mut model);
            requests[depth] = Some(match depth {
                0 => ask(&screens, rng, world, model),
                1 => ask(&[Mode::Running, Mode::Paused], rng, world, model),
                _ => ask(&[Page::Map, Page::Bag], rng, world, model),
            });
        }
        let mut log = Vec::new();
        for (depth, request) in requests.into_iter().enumerate() {
            (request.into_iter()).for_each(|value| model.change(depth, value, &mut log));
        }
        assert_eq!(frame!(game, world), log.join(" "));
        assert_eq!(world.len(), model.scoped.len());
        assert!(model.scoped.iter().all(|it| world.contains(it.0)));
        match rng.usize(..20) {
            0 => saved = (game.snapshot(&world).unwrap(), model.clone()),
            1 => {
                game.restore(&mut world, &saved.0).unwrap();
                model = saved.1.clone();
            }
            _ => {}
        }
    }
}
