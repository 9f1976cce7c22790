//! The limit: the plain loops, run tile by tile, compiled for AVX2, and shared among threads.

use crate::Threads;
use crate::plain::{Rows, costly_trial, motion_trial};
use rayon::prelude::*;
use workloads::motion::{Scene, Systems, delta, relax};
use workloads::{Checksum, Contender, Side, Trial, effects};

/// Rows in a tile: all four columns of one fit the first-level cache.
pub const TILE: usize = 512;

/// Runs `work`, compiled for AVX2 if the processor has it. `work` must be `#[inline(always)]`.
#[inline]
pub fn vectorised(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        // SAFETY: the processor has AVX2, as was just checked.
        return unsafe { with_avx2(work) };
    }
    work();
}

/// Does the first part on this thread, which is awake, and the others on rayon's.
pub fn share<T: Send>(mut parts: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
    let work = &work;
    rayon::in_place_scope(|scope| {
        let own = parts.next();
        parts.for_each(|part| scope.spawn(move |_| work(part)));
        own.into_iter().for_each(work);
    });
}

/// How many of `items` each thread gets.
fn portion(items: usize) -> usize {
    items.div_ceil(rayon::current_num_threads())
}

#[inline(always)]
fn run_tiles(mut rows: Rows, systems: Systems, delta: f32) {
    if systems == Systems::One {
        return rows.run(Systems::One, delta);
    }
    while let Some(mut tile) = rows.take(TILE) {
        tile.run(systems, delta);
    }
}

pub fn motion(scene: Scene) -> Vec<Contender> {
    let Scene { systems, .. } = scene;
    let delta = delta();
    let serial = move || {
        motion_trial(scene, move |tables| {
            vectorised(
                #[inline(always)]
                move || {
                    for table in tables {
                        run_tiles(table.rows(), systems, delta);
                    }
                },
            );
        })
    };
    let threads = move || {
        motion_trial(scene, move |tables| {
            let portion = portion(scene.entities);
            let parts = tables.iter_mut().flat_map(|table| {
                let mut rows = table.rows();
                std::iter::from_fn(move || rows.take(portion))
            });
            share(parts, |rows| {
                vectorised(
                    #[inline(always)]
                    move || run_tiles(rows, systems, delta),
                );
            });
        })
    };
    vec![
        Contender::new(Side::Tuned, "tuned", "serial", serial),
        Contender::new(Side::Tuned, "tuned", "threads", threads),
    ]
}

pub fn costly() -> Vec<Contender> {
    fn relax_all(clouds: &mut [Vec<[f32; 3]>]) {
        vectorised(
            #[inline(always)]
            move || {
                for points in clouds {
                    relax(points, delta());
                }
            },
        );
    }
    Threads::both(|threads, variant| {
        Contender::new(Side::Tuned, "tuned", variant, move || {
            costly_trial(move |clouds| match threads {
                Threads::Off => relax_all(clouds),
                Threads::On => {
                    let portion = portion(clouds.len());
                    share(clouds.chunks_mut(portion), relax_all);
                }
            })
        })
    })
}

/// The work of the rows with effects, and no effect: the most that threads can gain on it.
pub fn work_alone() -> Contender {
    Contender::new(Side::Tuned, "rayon", "with no effect", || {
        let states: Vec<u64> = (1..=effects::ENTITIES).collect();
        let step = |states: &mut Vec<u64>| {
            (states.par_iter_mut()).for_each(|state| *state = effects::work(*state));
        };
        Trial::new(states, step, |states| Checksum::of(states[0]))
    })
    .sized(1, "with no effect")
}
