//! One system over 64 tables in gecs. It tells tables apart by name, so they need no tags.

use crate::components::*;
use crate::gecs::{NAME, sum};
use gecs::prelude::*;
use workloads::data::bodies;
use workloads::motion::{self, Scene, Systems, delta};
use workloads::{Contender, Trial};

macro_rules! tables {
    ($($table:ident)*) => {
        ecs_world! { $(ecs_archetype!($table, 20, Position, Velocity, Drag, Age);)* }
        const SPAWNS: &[fn(&mut EcsWorld, Parts)] = &[$(|world, parts| _ = world.create::<$table>(parts)),*];
    };
}

tables! {
    Taa Tab Tac Tad Tae Taf Tag Tah Tba Tbb Tbc Tbd Tbe Tbf Tbg Tbh
    Tca Tcb Tcc Tcd Tce Tcf Tcg Tch Tda Tdb Tdc Tdd Tde Tdf Tdg Tdh
    Tea Teb Tec Ted Tee Tef Teg Teh Tfa Tfb Tfc Tfd Tfe Tff Tfg Tfh
    Tga Tgb Tgc Tgd Tge Tgf Tgg Tgh Tha Thb Thc Thd The Thf Thg Thh
}

pub fn motion(scene: Scene) -> Contender {
    Contender::peer(NAME, "", move || {
        assert_eq!((scene.systems, scene.tables), (Systems::One, SPAWNS.len()));
        let mut world = EcsWorld::default();
        for (body, spawn) in bodies(scene.entities).zip(SPAWNS.iter().cycle()) {
            spawn(&mut world, parts(body));
        }
        let frame = |world: &mut EcsWorld| {
            let dt = delta();
            ecs_iter!(world, |p: &mut Position, v: &Velocity| motion::advance(
                &mut p.0, &v.0, dt
            ));
        };
        Trial::new(world, frame, |world| {
            sum!(world, |p: &Position, v: &Velocity, d: &Drag, a: &Age| {
                digest((p, v, d, a))
            })
        })
    })
}
