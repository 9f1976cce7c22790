//! Relations.

use ecs::prelude::*;
use harness::{Claim, Row};
use workloads::links::{Fate, HOLDERS, ITEMS, assign, digest};
use workloads::{Contender, Trial};

#[component]
struct Weight(u32);

#[component]
struct Load(u32);

#[relation(one_target)]
struct HeldBy;

#[relation(one_target, despawn_with_target)]
struct PartOf;

#[system]
fn weigh(holder: Entity, load: &mut Load, held: Links<&HeldBy>, weights: Query<&Weight>) {
    let items = held.sources(holder);
    let weights = items.filter_map(|(item, _)| weights.get(item).ok());
    load.0 = weights.map(|it| it.0).sum();
}

solver! { Weighing { jobs { weigh } } }

fn cycled() -> Trial<World> {
    let mut world = World::new();
    let items = world.spawn_batch((0..ITEMS).map(Weight));
    let holders = world.spawn_batch((0..HOLDERS).map(|_| Load(0)));
    let links = assign(&items, &holders);
    let unlinks = links.clone();
    let mut solver = Weighing::new(&mut world).expect("it needs nothing");
    let link = move |world: &mut World| {
        for &(item, holder) in &links {
            world.link(item, holder, HeldBy).expect("both live");
        }
    };
    Trial::new(world, link, |world| {
        let links = world.links::<HeldBy>().count();
        digest(links, world.query::<&Load>().into_iter().map(|it| it.0))
    })
    .then(move |world| solver.update(world).expect("no system fails"))
    .then(move |world| {
        for &(item, holder) in &unlinks {
            world.unlink::<HeldBy>(item, holder).expect("both live");
        }
    })
}

/// The first step does nothing, so that the checksum also covers the hub while it lives.
fn despawned(fate: Fate) -> Trial<(World, Option<Entity>)> {
    let mut items = Vec::new();
    let checksum = |(world, _): &mut (World, _)| {
        let links = world.links::<HeldBy>().count() + world.links::<PartOf>().count();
        digest(links, world.query::<&Weight>().into_iter().map(|it| it.0))
    };
    Trial::new((World::new(), None), |_| {}, checksum)
        .then(|(world, hub)| _ = world.despawn(hub.expect("it is prepared")))
        .prepared_by(move |(world, hub)| {
            if items.is_empty() || fate == Fate::Despawned {
                items = world.spawn_batch((0..ITEMS).map(Weight));
            }
            let hub = *hub.insert(world.spawn(Load(0)));
            for &item in &items {
                let linked = match fate {
                    Fate::Despawned => world.link(item, hub, PartOf),
                    Fate::Unlinked => world.link(item, hub, HeldBy),
                };
                linked.expect("both live");
            }
        })
}

pub fn rows() -> Vec<Row> {
    let hub = |id, title, fate| {
        Row::new(id, title)
            .with([Contender::ours("", move || despawned(fate))])
            .with(peers::hub(fate))
    };
    let rows = [
        Row::new("links-cycle", "Link, walk and unlink 100,000")
            .with([Contender::ours("", cycled)])
            .with(peers::links()),
        hub(
            "links-hub",
            "Despawn a hub and its 100,000 sources",
            Fate::Despawned,
        ),
        hub(
            "links-hub-alone",
            "Despawn a hub whose 100,000 sources stay",
            Fate::Unlinked,
        ),
    ];
    let against_both = |row: Row| {
        row.claim(Claim::as_fast("ecs", "bevy_ecs").target(1.5))
            .claim(Claim::as_fast("ecs", "flecs").target(1.5))
    };
    rows.map(against_both).into()
}
