//! `fork`.

use ecs::Error;
use ecs::prelude::*;

use crate::fresh;
use crate::town::{busy, outcome, play};

#[test]
fn a_fork_from_any_frame_goes_on_alike_and_apart() {
    let (mut world, mut game) = busy();
    let expected = outcome(&mut game, &mut world, 0..20);
    let (mut world, mut game) = busy();
    for number in 0..20 {
        let (mut other, mut fork) = game.fork(&world).unwrap();
        assert_eq!(
            outcome(&mut fork, &mut other, number..20),
            expected,
            "from frame {number}"
        );
        assert!(game.update(&mut other).is_err());
        play(&mut game, &mut world, number);
    }
    assert_eq!(outcome(&mut game, &mut world, 0..0), expected);
}

#[test]
fn a_transient_value_is_cloned_or_else_is_its_default() {
    macro_rules! both {
        ($($(#[$attribute:meta])? $cloned:ident $reset:ident)*) => {$(
            $(#[$attribute])? #[derive(Clone, Default)] struct $cloned(u8);
            $(#[$attribute])? #[derive(Default)] struct $reset(u8);
        )*};
    }
    both! {
        #[component(transient)] Mesh Buffer
        #[resource(transient)] Theme Device
        Tally Handle
    }
    #[resource(transient)]
    struct Socket;
    #[system(transient)]
    fn count(mut tally: Local<Tally>, mut handle: Local<Handle>, mut seen: InMut<(u8, u8)>) {
        (tally.0, handle.0) = (tally.0 + 1, handle.0 + 1);
        *seen = (tally.0, handle.0);
    }
    solver! { Game { jobs(&mut (u8, u8)) { count } } }

    let ((mut world, mut game), mut seen) = (fresh!(Game), (0, 0));
    let entity = world.spawn((Mesh(1), Buffer(1)));
    world.insert_resource(Theme(1));
    world.insert_resource(Device(1));
    world.insert_resource(Socket);
    game.set_executor(Executor::Serial);
    game.update(&mut world, &mut seen).unwrap();

    let (mut world, mut game) = game.fork(&world).unwrap();
    game.update(&mut world, &mut seen).unwrap();
    assert_eq!((seen, game.executor()), ((2, 1), Executor::Serial));
    assert_eq!(
        [
            world.get::<Mesh>(entity).unwrap().0,
            world.get::<Buffer>(entity).unwrap().0
        ],
        [1, 0]
    );
    assert_eq!(
        [
            world.resource::<Theme>().unwrap().0,
            world.resource::<Device>().unwrap().0
        ],
        [1, 0]
    );
    assert!(world.resource::<Socket>().is_none());
}

#[test]
fn a_value_that_cannot_be_copied_fails_by_name() {
    #[component]
    struct Unique;
    #[resource(transient)]
    struct Socket;
    solver! { Plain {} }
    solver! { Online { needs(Socket) } }

    let (mut world, game) = fresh!(Plain);
    let online = Online::new(&mut world, Socket).unwrap();
    assert!(
        matches!(online.fork(&world), Err(Error::NotClone { name, .. }) if name.ends_with("Socket"))
    );
    world.spawn(Unique);
    assert!(
        matches!(game.fork(&world), Err(Error::NotClone { name, .. }) if name.ends_with("Unique"))
    );
}

#[test]
fn forks_run_on_other_threads() {
    let (world, game) = busy();
    let outcomes = std::thread::scope(|scope| {
        let forks = [1, 1, 2].map(|seed| {
            let (mut world, mut game) = game.fork(&world).unwrap();
            world.set_seed(seed);
            scope.spawn(move || outcome(&mut game, &mut world, 0..9))
        });
        forks.map(|it| it.join().unwrap())
    });
    assert!(outcomes[0] == outcomes[1] && outcomes[0] != outcomes[2]);
}
