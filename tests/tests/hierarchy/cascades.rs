//! `Cascade`, with a value that is no transform.

use ecs::prelude::*;
use ecs::{Cascade, Kinship};
use ecs_tests::on_every_executor;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[component]
struct Toll(u64);
/// The sum of the tolls from the root down to here.
#[component]
struct Fare(u64);
#[resource(default)]
#[derive(Default)]
struct Visits(AtomicUsize);

#[system]
fn add_up(
    mut cascade: Local<Cascade>,
    kinship: Query<Kinship<Fare>>,
    attached: Query<Entity, Changed<Parent>>,
    detached: Left<With<Parent>>,
    changed: Query<Entity, Changed<Toll>>,
    mut fares: Query<(&Toll, &mut Fare)>,
    visits: Res<Visits>,
) {
    cascade.reorder(attached.iter().chain(detached.read()), &kinship);
    changed.iter().for_each(|entity| cascade.mark(entity));
    cascade.run(
        &mut fares,
        0,
        |(_, fare)| fare.0,
        |(toll, fare), above| {
            fare.0 = above + toll.0;
            visits.0.fetch_add(1, Relaxed);
        },
    );
}

solver! { Roads { jobs { add_up } } }

fn assert_fares(world: &World) {
    for (entity, toll, fare) in world.query::<(Entity, &Toll, &Fare)>() {
        let above = world.ancestors(entity).find_map(|it| world.get::<Fare>(it));
        assert_eq!(fare.0, above.map_or(0, |it| it.0) + toll.0, "{entity:?}");
    }
}

#[test]
fn values_pass_down_a_large_tree_and_only_below_what_has_changed() {
    on_every_executor(|executor| {
        let mut world = World::new();
        let mut roads = Roads::new(&mut world).unwrap();
        roads.set_executor(executor);
        let towns = world.spawn_batch((0..3000).map(|toll| (Toll(toll), Fare(0))));
        for (index, town) in towns.iter().enumerate().skip(1) {
            (world.set_parent(*town, Some(towns[(index - 1) / 3]))).unwrap();
        }
        world.remove::<Fare>(towns[2]).unwrap();
        world.spawn((Toll(5), Fare(0)));
        roads.update(&mut world).unwrap();
        assert_fares(&world);

        world.insert_resource(Visits::default());
        world.get_mut::<Toll>(towns[40]).unwrap().0 += 1;
        world.set_parent(towns[50], Some(towns[7])).unwrap();
        world.set_parent(towns[60], None).unwrap();
        roads.update(&mut world).unwrap();
        assert_fares(&world);
        let subtrees = [40, 50, 60].map(|it| 1 + world.descendants(towns[it]).count());
        let visits = world.resource::<Visits>().unwrap().0.load(Relaxed);
        assert_eq!(visits, subtrees.iter().sum());
    });
}
