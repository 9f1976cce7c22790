//! The relationships of bevy_ecs.

use crate::Threads;
use crate::bevy::{App, NAME};
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::Relationship;
use workloads::links::{Fate, HOLDERS, ITEMS, assign, digest};
use workloads::{Contender, Trial};

#[derive(Component)]
struct Weight(u32);

#[derive(Component)]
struct Load(u32);

/// Declares a relationship, and the list at its other end.
macro_rules! relationship {
    ($link:ident, $list:ident, $storage:literal $(, $option:ident)?) => {
        #[derive(Component)]
        #[component(storage = $storage)]
        #[relationship(relationship_target = $list)]
        struct $link(Entity);

        #[derive(Component)]
        #[component(storage = $storage)]
        #[relationship_target(relationship = $link $(, $option)?)]
        struct $list(Vec<Entity>);
    };
}

relationship!(HeldBy, Holds, "Table");
relationship!(SparselyHeldBy, SparselyHolds, "SparseSet");
relationship!(PartOf, Parts, "Table", linked_spawn);

fn count<R: Relationship>(world: &mut World) -> usize {
    world.query::<&R>().iter(world).count()
}

fn weigh<R: Relationship>(
    mut holders: Query<(&R::RelationshipTarget, &mut Load)>,
    weights: Query<&Weight>,
) {
    holders.par_iter_mut().for_each(|(items, mut load)| {
        let weights = items.iter().filter_map(|item| weights.get(item).ok());
        load.0 = weights.map(|it| it.0).sum();
    });
}

fn cycled<R: Relationship>(batched: bool) -> Trial<App> {
    let mut world = World::new();
    let items: Vec<_> = world.spawn_batch((0..ITEMS).map(Weight)).collect();
    let holders: Vec<_> = world.spawn_batch((0..HOLDERS).map(|_| Load(0))).collect();
    let links = assign(&items, &holders);
    let link = move |app: &mut App| {
        let links = links.iter().map(|&(item, to)| (item, R::from(to)));
        if batched {
            app.world.insert_batch(links);
        } else {
            links.for_each(|(item, link)| _ = app.world.entity_mut(item).insert(link));
        }
        app.world.flush();
    };
    let app = App::new(world, Threads::Off, weigh::<R>);
    Trial::new(app, link, |App { world, .. }| {
        let links = count::<R>(world);
        digest(links, world.query::<&Load>().iter(world).map(|it| it.0))
    })
    .then(App::update)
    .then(move |app| {
        for item in &items {
            app.world.entity_mut(*item).remove::<R>();
        }
    })
    .prepared_by(|app| app.world.clear_trackers())
}

pub fn cycle() -> Vec<Contender> {
    vec![
        Contender::peer(NAME, "tables", || cycled::<HeldBy>(false)),
        Contender::peer(NAME, "tables, batch", || cycled::<HeldBy>(true)),
        Contender::peer(NAME, "sparse", || cycled::<SparselyHeldBy>(false)),
        Contender::peer(NAME, "sparse, batch", || cycled::<SparselyHeldBy>(true)),
    ]
}

fn despawned<R: Relationship>(fate: Fate) -> Trial<(World, Entity)> {
    let mut items = Vec::new();
    let checksum = |(world, _): &mut (World, Entity)| {
        let links = count::<R>(world);
        digest(links, world.query::<&Weight>().iter(world).map(|it| it.0))
    };
    Trial::new((World::new(), Entity::PLACEHOLDER), |_| {}, checksum)
        .then(|(world, hub)| _ = world.despawn(*hub))
        .prepared_by(move |(world, hub)| {
            world.clear_trackers();
            if items.is_empty() || fate == Fate::Despawned {
                items = world.spawn_batch((0..ITEMS).map(Weight)).collect();
            }
            *hub = world.spawn(Load(0)).add_related::<R>(&items).id();
        })
}

pub fn hub(fate: Fate) -> Vec<Contender> {
    match fate {
        Fate::Despawned => vec![Contender::peer(NAME, "", move || despawned::<PartOf>(fate))],
        Fate::Unlinked => vec![
            Contender::peer(NAME, "tables", move || despawned::<HeldBy>(fate)),
            Contender::peer(NAME, "sparse", move || despawned::<SparselyHeldBy>(fate)),
        ],
    }
}
