//! Each reader gets each event once, however seldom it runs.
//!
//! ```text
//! bang: red
//! bang: green
//! bang: blue
//! so far: ["red", "green", "blue"]
//! ```

use ecs::prelude::*;

#[component]
struct Firework {
    colour: &'static str,
    fuse: u32,
}
#[event]
struct Burst(&'static str);

#[system]
fn burn(
    entity: Entity,
    firework: &mut Firework,
    mut bursts: EventWriter<Burst>,
    mut commands: Commands,
) {
    firework.fuse -= 1;
    if firework.fuse == 0 {
        bursts.send(Burst(firework.colour));
        commands.despawn(entity);
    }
}

#[solver_action]
fn bang(mut bursts: EventReader<Burst>) {
    for burst in bursts.read() {
        println!("bang: {}", burst.0);
    }
}

#[solver_action]
fn recall(mut bursts: EventReader<Burst>) {
    let colours: Vec<_> = bursts.read().map(|burst| burst.0).collect();
    println!("so far: {colours:?}");
}

solver! {
    Show {
        jobs { burn }
        on_jobs_complete { bang }
        group summary { recall }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    for (colour, fuse) in [("blue", 9), ("red", 1), ("green", 4)] {
        world.spawn(Firework { colour, fuse });
    }
    let mut show = Show::new(&mut world)?;
    while !world.is_empty() {
        show.update(&mut world)?;
    }
    show.summary(&mut world)?;
    Ok(())
}
