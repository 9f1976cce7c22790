//! Conditions joined by operators, `any_event` and `repeat_while`.

use ecs::prelude::*;
use ecs_tests::{Log, on_every_executor};

#[resource(default)]
#[derive(Clone, Default)]
struct Bits(u8);

#[condition]
fn bit<const N: u8>(bits: Res<Bits>) -> bool {
    bits.0 >> N & 1 == 1
}

#[system]
fn say<const C: char>(mut log: ResMut<Log>) {
    log.note(C);
}

#[event]
#[derive(Clone)]
struct Ping;

fn frame(
    world: &mut World,
    update: impl FnOnce(&mut World) -> Result<(), ecs::RunError>,
) -> String {
    update(world).unwrap();
    Log::take(world).replace(' ', "")
}

#[test]
fn operators_bind_as_in_rust() {
    solver! {
        Game {
            jobs {
                when(bit::<0> && !bit::<1> || bit::<2>) { say::<'a'> },
                when(bit::<0> && !(bit::<1> || bit::<2>)) { say::<'b'> },
                when(bit::<0> || bit::<1> && !!bit::<2>) { say::<'c'> },
                when(((bit::<1>)) || !bit::<1> && bit::<0>,) { say::<'d'> },
            }
        }
    }
    for bits in 0..8 {
        let [x, y, z] = [0, 1, 2].map(|it| bits >> it & 1 == 1);
        let holds = [x && !y || z, x && !(y || z), x || y && z, y || x];
        let expected =
            String::from_iter("abcd".chars().zip(holds).filter(|it| it.1).map(|it| it.0));
        let found = on_every_executor(|executor| {
            let mut world = World::new();
            world.insert_resource(Bits(bits));
            let mut game = Game::new(&mut world).unwrap();
            game.set_executor(executor);
            frame(&mut world, |world| game.update(world))
        });
        assert_eq!(found, expected, "{bits:03b}");
    }
}

#[test]
fn all_operands_are_evaluated_from_left_to_right() {
    #[resource(default)]
    #[derive(Default)]
    struct Asked(std::sync::Mutex<String>);
    #[condition]
    fn answer<const C: char>(asked: Res<Asked>) -> bool {
        asked.0.lock().unwrap().push(C);
        C == 'y'
    }
    solver! { Game { jobs { when(answer::<'y'> || answer::<'n'> && answer::<'m'>) { say::<'a'> } } } }
    let order = on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        assert_eq!(frame(&mut world, |world| game.update(world)), "a");
        let asked = world.resource::<Asked>().unwrap();
        asked.0.lock().unwrap().clone()
    });
    assert_eq!(order, "ynm");
}

#[test]
fn on_enter_and_on_exit_see_the_whole_expression_turn() {
    solver! {
        Game {
            jobs {
                on_enter(bit::<0> || bit::<1>) { say::<'+'> },
                on_exit(bit::<0> || bit::<1>) { say::<'-'> },
                on_enter(!bit::<0>) { say::<'!'> },
            }
        }
    }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let frames = [0, 1, 3, 2, 0, 2].map(|bits| {
        world.insert_resource(Bits(bits));
        frame(&mut world, |world| game.update(world))
    });
    assert_eq!(frames, ["!", "+", "", "!", "-", "+"]);
}

#[test]
fn a_disabled_operand_is_false() {
    solver! { Game { jobs { when(bit::<0> && !bit::<1>) { say::<'a'> } } } }
    let mut world = World::new();
    world.insert_resource(Bits(3));
    let mut game = Game::new(&mut world).unwrap();
    assert_eq!(frame(&mut world, |world| game.update(world)), "");
    game.disable::<bit<1>>();
    assert_eq!(frame(&mut world, |world| game.update(world)), "a");
}

#[test]
fn each_place_of_any_event_sees_each_event_once_also_after_a_restore() {
    #[system]
    fn ping(mut pings: EventWriter<Ping>) {
        pings.send(Ping);
    }
    solver! {
        Game {
            jobs {
                when(any_event::<Ping>) { say::<'a'> },
                when(bit::<0>) { ping },
                when(bit::<1> || any_event::<Ping>) { say::<'b'> },
            }
        }
    }
    let frames = on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        let snapshot = game.snapshot(&world).unwrap();
        [(); 2].map(|()| {
            game.restore(&mut world, &snapshot).unwrap();
            [0, 1, 0, 0, 3, 0].map(|bits| {
                world.insert_resource(Bits(bits));
                frame(&mut world, |world| game.update(world))
            })
        })
    });
    assert_eq!(frames, [["", "b", "a", "", "b", "a"]; 2]);
}

#[test]
fn any_event_holds_no_event_back_and_still_knows_of_it() {
    #[event]
    struct Parcel(#[expect(dead_code)] ecs_tests::Token);
    solver! { Game { jobs { when(bit::<0>) { when(any_event::<Parcel>) { say::<'a'> } } } } }
    let (mut world, tokens) = (World::new(), ecs_tests::Tokens::default());
    let mut game = Game::new(&mut world).unwrap();
    world.send(Parcel(tokens.issue()));
    (0..3).for_each(|_| game.update(&mut world).unwrap());
    assert_eq!(tokens.live(), 0);
    world.insert_resource(Bits(1));
    assert_eq!(frame(&mut world, |world| game.update(world)), "a");
}

#[component]
struct Brick;

#[condition]
fn is_low(wall: Query<&Brick>) -> bool {
    wall.count() < 5
}

#[system]
fn lay(mut commands: Commands) {
    commands.spawn(Brick);
}

#[test]
fn repeat_while_asks_after_the_commands_of_each_round_and_stops_at_its_limit() {
    const MOST: u32 = 3;
    solver! { Game { jobs { repeat_while(is_low && !bit::<0>, max = MOST) { lay.deferred() } } } }
    let heights = on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        [1, 0, 0, 0].map(|bits| {
            world.insert_resource(Bits(bits));
            game.update(&mut world).unwrap();
            world.len()
        })
    });
    assert_eq!(heights, [0, 3, 5, 5]);
}

#[test]
fn repeat_while_nests_and_a_limit_of_zero_runs_nothing() {
    solver! {
        Game {
            jobs {
                repeat_while(is_low, max = 0) { say::<'z'> },
                repeat_while(is_low, max = 9) { say::<'a'>, repeat_while(is_low, max = 2) { lay, say::<'b'> } },
                say::<'c'>,
            }
        }
    }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    assert_eq!(frame(&mut world, |world| game.update(world)), "abbabbabc");
}

#[test]
fn the_plan_shows_an_expression_as_it_was_written() {
    solver! { Game { jobs { when(is_low && !(bit::<0> || is_low)) { lay } } } }
    let text = Game::PLAN.to_string();
    assert!(
        text.contains("when(is_low && !(bit<0> || is_low))"),
        "{text}"
    );
}
