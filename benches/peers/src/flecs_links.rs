//! The pairs of flecs: with a table for each target, and with `DontFragment`.

use flecs_ecs::prelude::*;
use flecs_ecs::sys::ecs_get_id;
use workloads::links::{Fate, HOLDERS, ITEMS, assign, digest};
use workloads::{Contender, Trial};

#[derive(Component, Clone)]
struct Weight(u32);

#[derive(Component, Clone)]
struct Load(u32);

/// A world, and a relationship in which a source has one target.
fn staged(fragments: bool, fate: Fate) -> (World, Entity) {
    let world = World::new();
    world.component::<Weight>();
    world.component::<Load>();
    let held_by = world.entity().add(flecs::Exclusive::ID);
    if !fragments {
        held_by.add(flecs::DontFragment::ID);
    }
    if fate == Fate::Despawned {
        held_by.add((flecs::OnDeleteTarget::ID, flecs::Delete::ID));
    }
    let held_by = held_by.id();
    (world, held_by)
}

fn spawn_items(world: &World) -> Vec<Entity> {
    let weights = Vec::from_iter((0..ITEMS).map(Weight));
    world.entity_bulk(ITEMS).set(&weights).build()
}

/// The number of links, and the weight of each item.
fn survey(world: &World, held_by: Entity) -> (usize, Vec<u32>) {
    let (mut links, mut weights) = (0, Vec::new());
    world.new_query::<&Weight>().each_entity(|item, weight| {
        links += usize::from(item.target(held_by, 0).is_some());
        weights.push(weight.0);
    });
    (links, weights)
}

/// Calls the C function for a weight: without the borrow checks, `EntityView::get` crashes.
fn cycled(fragments: bool) -> Trial<World> {
    let (world, held_by) = staged(fragments, Fate::Unlinked);
    let holders = Vec::from_iter((0..HOLDERS).map(|_| world.entity().set(Load(0)).id()));
    let links = assign(&spawn_items(&world), &holders);
    let unlinks = links.clone();
    let link = move |world: &mut World| {
        for &(item, holder) in &links {
            world.entity_from_id(item).add((held_by, holder));
        }
    };
    Trial::new(world, link, move |world| {
        let mut loads = Vec::new();
        world.new_query::<&Load>().each(|load| loads.push(load.0));
        digest(survey(world, held_by).0, loads)
    })
    .then(move |world| {
        let id = *world.component_id::<Weight>();
        world.new_query::<&mut Load>().each_entity(|holder, load| {
            load.0 = 0;
            holder.each_child_of(held_by, |item| {
                // SAFETY: the world and the item are alive, `id` names `Weight` in this world, and
                // nothing writes a weight while the reference lasts.
                let weight = unsafe {
                    ecs_get_id(world.ptr_mut(), *item.id(), id)
                        .cast::<Weight>()
                        .as_ref()
                };
                load.0 += weight.map_or(0, |it| it.0);
            });
        });
    })
    .then(move |world| {
        for &(item, holder) in &unlinks {
            world.entity_from_id(item).remove((held_by, holder));
        }
    })
}

fn despawned(fragments: bool, fate: Fate) -> Trial<(World, Entity)> {
    let (world, held_by) = staged(fragments, fate);
    let mut items = Vec::new();
    let checksum = move |(world, _): &mut (World, Entity)| {
        let (links, weights) = survey(world, held_by);
        digest(links, weights)
    };
    Trial::new((world, Entity::null()), |_| {}, checksum)
        .then(|(world, hub)| world.entity_from_id(*hub).destruct())
        .prepared_by(move |(world, hub)| {
            if items.is_empty() || fate == Fate::Despawned {
                items = spawn_items(world);
            }
            *hub = world.entity().set(Load(0)).id();
            for item in &items {
                world.entity_from_id(*item).add((held_by, *hub));
            }
        })
}

fn both<S: 'static>(setup: impl Fn(bool) -> Trial<S> + Copy + 'static) -> Vec<Contender> {
    vec![
        Contender::peer("flecs", "tables", move || setup(true)),
        Contender::peer("flecs", "DontFragment", move || setup(false)),
    ]
}

pub fn cycle() -> Vec<Contender> {
    both(cycled)
}

pub fn hub(fate: Fate) -> Vec<Contender> {
    both(move |fragments| despawned(fragments, fate))
}
