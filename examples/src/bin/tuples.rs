//! A tuple keeps state for each matching pair of entities, from when they meet until one goes.
//!
//! ```text
//! frame 1
//!   Ada has watched Bo for 1
//! frame 2
//!   Ada has watched Bo for 2
//!   Ada has watched Di for 1
//! ```

use ecs::prelude::*;

#[component]
struct Guard {
    name: &'static str,
    floor: u8,
}
#[component]
struct Thief {
    name: &'static str,
    floor: u8,
}

#[tuple(Guard, Thief, when = |guard, thief| guard.floor == thief.floor)]
#[derive(Default)]
struct Watch {
    frames: u32,
}

#[system]
fn watch(mut pairs: Pairs<&mut Watch, (), ()>) {
    pairs.for_each(|watch, (), ()| watch.frames += 1);
}

#[solver_action]
fn report(mut pairs: Pairs<&Watch, &Guard, &Thief>) {
    pairs.for_each(|watch, guard, thief| {
        println!(
            "  {} has watched {} for {}",
            guard.name, thief.name, watch.frames
        );
    });
}

solver! {
    Heist {
        jobs { watch }
        on_jobs_complete { report }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    world.spawn(Guard {
        name: "Ada",
        floor: 1,
    });
    world.spawn(Thief {
        name: "Cy",
        floor: 2,
    });
    let mut heist = Heist::new(&mut world)?;
    for (frame, name) in [(1, "Bo"), (2, "Di")] {
        println!("frame {frame}");
        world.spawn(Thief { name, floor: 1 });
        heist.update(&mut world)?;
    }
    Ok(())
}
