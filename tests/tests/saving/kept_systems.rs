//! What `run_system` keeps.

use ecs::prelude::*;
use rand::RngExt;

use crate::town::{Journal, Mood};
use crate::{bytes, fresh, loaded, saved};

solver! { Game { stores(Journal, Mood) } }

fn noted<S: System>(world: &mut World) -> String
where
    (): ecs::InputOf<S>,
{
    world.run_system::<S>(()).unwrap();
    world.resource_mut::<Journal>().unwrap().0.pop().unwrap()
}

#[test]
fn a_system_misses_nothing_between_a_load_and_its_first_run() {
    // The solver knows none of these.
    saved! {
        #[event] struct Knock(u8);
        #[component] struct Guest {}
        #[relation] struct Knows {}
    }
    #[system]
    fn watch(
        mut knocks: EventReader<Knock>,
        moods: Query<Entity, Changed<Mood>>,
        guests: Query<Entity, Added<Guest>>,
        mut gone: Removed<Guest>,
        mut ended: Ended<Knows>,
        mut journal: ResMut<Journal>,
    ) {
        let counts = [
            moods.iter().count(),
            guests.iter().count(),
            gone.read().len(),
            ended.read().len(),
        ];
        journal
            .0
            .push(format!("{:?} {counts:?}", Vec::from_iter(knocks.read())));
    }

    let (mut world, mut game) = fresh!(Game);
    let all = world.spawn_batch([Mood(0), Mood(0), Mood(0)]);
    world.send(Knock(1));
    assert_eq!(noted::<watch>(&mut world), "[Knock(1)] [3, 0, 0, 0]");
    world.get_mut::<Mood>(all[0]).unwrap().0 = 1;
    let early = world.spawn(Guest {});
    world.despawn(early).unwrap();
    game.update(&mut world).unwrap();

    let save = bytes(&game, &world);
    let (other, second) = loaded!(Game, save);
    assert!(bytes(&second, &other) == save);
    assert_eq!(
        second.checksum(&other).unwrap(),
        game.checksum(&world).unwrap()
    );
    for (mut world, mut game) in [second.fork(&other).unwrap(), (other, second), (world, game)] {
        world.insert(all[0], Guest {}).unwrap();
        let guest = world.spawn(Guest {});
        world.link(guest, all[1], Knows {}).unwrap();
        world.despawn(guest).unwrap();
        world.send(Knock(2));
        (0..3).for_each(|_| game.update(&mut world).unwrap());
        assert_eq!(noted::<watch>(&mut world), "[Knock(2)] [1, 1, 2, 1]");
    }
}

macro_rules! rolling {
    ($($module:ident)*) => {$(
        mod $module {
            use super::*;
            #[system]
            pub fn roll(mut rolls: Local<u32>, mut random: Random, mut journal: ResMut<Journal>) {
                *rolls += 1;
                journal.0.push(format!("{} {}", *rolls, random.random::<u64>()));
            }
        }
    )*};
}
rolling!(a b);

#[test]
fn namesakes_keep_their_own_state_and_streams_in_any_order() {
    let (mut world, game) = fresh!(Game);
    noted::<a::roll>(&mut world);
    noted::<a::roll>(&mut world);
    noted::<b::roll>(&mut world);
    let (mut other, loaded) = loaded!(Game, bytes(&game, &world));
    assert_eq!(noted::<b::roll>(&mut other), noted::<b::roll>(&mut world));
    assert_eq!(
        loaded.checksum(&other).unwrap(),
        game.checksum(&world).unwrap()
    );
    assert!(bytes(&loaded, &other) == bytes(&game, &world));
    assert_eq!(noted::<a::roll>(&mut other), noted::<a::roll>(&mut world));
}

#[test]
fn a_system_may_move_and_can_be_forgotten_before_it_is_named() {
    let (mut world, game) = fresh!(Game);
    noted::<a::roll>(&mut world);
    let save = bytes(&game, &world);
    assert_eq!(
        noted::<b::roll>(&mut loaded!(Game, save).0),
        noted::<a::roll>(&mut world)
    );
    let (mut world, _) = loaded!(Game, save);
    assert_eq!(
        [(); 2].map(|()| world.forget_system::<a::roll>()),
        [true, false]
    );
    assert!(noted::<a::roll>(&mut world).starts_with("1 "));
}

#[test]
fn state_that_does_not_fit_fails_the_run_and_is_not_lost() {
    #[system]
    fn roll(rolls: Local<String>) {
        unreachable!("{}", *rolls);
    }
    let (mut world, game) = fresh!(Game);
    noted::<a::roll>(&mut world);
    let (mut world, _) = loaded!(Game, bytes(&game, &world));
    let error = world.run_system::<roll>(()).unwrap_err().to_string();
    assert!(error.contains("`roll.rolls` cannot be loaded"), "{error}");
    assert!(noted::<a::roll>(&mut world).starts_with("2 "));
}
