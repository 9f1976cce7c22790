//! Cleanup components: a despawned entity lingers until a system has given back what it held.

use ecs::prelude::*;

#[component]
struct Engine;

/// A channel of the mixer. It outlives `despawn`, so no way of despawning can leak it.
#[component(cleanup)]
struct Channel(u8);

#[resource]
struct Mixer {
    free: Vec<u8>,
}

#[system(with(Engine), without(Channel))]
fn start_sound(entity: Entity, mut mixer: ResMut<Mixer>, mut commands: Commands) {
    if let Some(channel) = mixer.free.pop() {
        println!("  {entity} plays on channel {channel}");
        commands.insert(entity, Channel(channel));
    }
}

#[system(with(Despawned))]
fn stop_sound(entity: Entity, channel: &Channel, mut mixer: ResMut<Mixer>, mut commands: Commands) {
    println!("  {entity} gives back channel {}", channel.0);
    mixer.free.push(channel.0);
    commands.remove::<Channel>(entity);
}

solver! { Audio { needs(Mixer) jobs { stop_sound, start_sound } } }

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let mut audio = Audio::new(&mut world, Mixer { free: vec![2, 1] })?;
    let plane = world.spawn(());
    for engine in world.spawn_batch([Engine, Engine]) {
        world.set_parent(engine, Some(plane))?;
    }
    println!("A plane takes off:");
    audio.update(&mut world)?;

    world.despawn_hierarchy(plane)?;
    println!("It is despawned, and {} entities linger:", world.len());
    audio.update(&mut world)?;
    println!("Now {} are left.", world.len());
    Ok(())
}
