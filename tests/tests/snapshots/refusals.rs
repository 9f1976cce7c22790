//! A snapshot or a restore that fails changes nothing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ecs::Error;
use ecs::prelude::*;

use super::{A, Idle, idle, rows};

#[test]
fn a_value_that_is_not_clone_fails_the_snapshot_by_name() {
    #[component]
    struct Dense;
    #[component(sparse)]
    struct Sparse;
    #[resource]
    struct Device;
    #[event]
    struct Message;
    #[derive(Default)]
    struct Stubborn;
    #[system]
    impl Stubborn {
        fn update(&self) {}
    }
    solver! { WithState { jobs { Stubborn } } }

    let refusal = |name: &str, add: fn(&mut World)| {
        let (mut world, game) = idle();
        add(&mut world);
        let error = game.snapshot(&world).unwrap_err();
        assert!(
            matches!(error, Error::NotClone { .. }) && error.to_string().contains(name),
            "{error}"
        );
    };
    refusal("Dense", |world| _ = world.spawn(Dense));
    refusal("Sparse", |world| _ = world.spawn(Sparse));
    refusal("Device", |world| world.insert_resource(Device));
    refusal("Message", |world| world.send(Message));
    refusal("Stubborn", |world| {
        world.run_system::<Stubborn>(()).unwrap()
    });

    let mut world = World::new();
    let error = WithState::new(&mut world)
        .unwrap()
        .snapshot(&world)
        .unwrap_err();
    assert!(error.to_string().contains("Stubborn"));
}

#[test]
fn a_type_that_has_no_values_left_does_not_matter() {
    #[component]
    struct Unique;
    let (mut world, mut game) = idle();
    let entity = world.spawn(Unique);
    world.despawn(entity).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    world.spawn(Unique);
    game.restore(&mut world, &snapshot).unwrap();
    assert!(world.query::<&Unique>().is_empty());
}

#[test]
fn another_world_or_solver_is_refused() {
    let ((mut world, mut game), (mut far, mut stranger)) = (idle(), idle());
    let mut twin = Idle::new(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    world.spawn(A(1));
    far.spawn(A(2));
    assert!(matches!(game.snapshot(&far), Err(Error::WrongWorld { .. })));
    assert!(matches!(
        game.restore(&mut far, &snapshot),
        Err(Error::WrongWorld { .. })
    ));
    assert!(matches!(
        stranger.restore(&mut far, &snapshot),
        Err(Error::WrongSnapshot { .. })
    ));
    assert!(matches!(
        twin.restore(&mut world, &snapshot),
        Err(Error::WrongSnapshot { .. })
    ));
    assert_eq!((world.len(), far.len()), (1, 1));
}

#[test]
fn a_clone_that_panics_changes_nothing_and_leaks_nothing() {
    #[derive(Default)]
    struct Touchy(Arc<AtomicBool>);
    impl Clone for Touchy {
        fn clone(&self) -> Self {
            assert!(!self.0.load(Relaxed), "no more clones");
            Self(self.0.clone())
        }
    }
    #[system]
    impl Touchy {
        fn update(&self) {}
    }
    #[component]
    #[derive(Clone)]
    struct Counted(#[expect(dead_code, reason = "only counted")] Arc<()>);
    solver! { Game { jobs { Touchy } } }

    let (mut world, counter) = (World::new(), Arc::new(()));
    let mut game = Game::new(&mut world).unwrap();
    world.spawn((A(1), Counted(counter.clone())));
    let snapshot = game.snapshot(&world).unwrap();
    world.spawn(A(2));
    let before = rows(&world);
    game.system_mut::<Touchy>().0.store(true, Relaxed);

    assert!(catch_unwind(AssertUnwindSafe(|| game.restore(&mut world, &snapshot))).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| game.snapshot(&world))).is_err());
    assert_eq!(rows(&world), before);
    assert_eq!(Arc::strong_count(&counter), 3);
}
