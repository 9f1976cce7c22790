//! Whole programs that use many features together.

use std::time::Duration;

use ecs::prelude::*;
use ecs_tests::on_every_executor;

#[component]
#[derive(Debug, Clone, PartialEq)]
struct Position(f32);
#[derive(Component, Default)]
#[component(requires(Trail))]
struct Velocity(f32);
#[component]
#[derive(Default)]
struct Trail(u32);
#[component(sparse)]
struct Frozen;
#[configuration]
struct Gravity(f32);
#[resource(default)]
#[derive(Default)]
struct Notes(Vec<String>);
#[event]
struct Landed(Entity);
#[entity_kind]
struct Ball;
#[contract]
trait Named {
    fn name(&self) -> &str;
}
#[contract(extends(Named))]
trait Heavy: Named {
    fn grow(&mut self);
}
#[component(implements(Heavy), on(Ball), on_insert = greet)]
struct Stone(String);

impl Named for Stone {
    fn name(&self) -> &str {
        &self.0
    }
}
impl Heavy for Stone {
    fn grow(&mut self) {
        self.0.push('!');
    }
}

fn greet(_: &Stone, entity: Entity, commands: &mut Commands) {
    commands.insert(entity, Trail(100));
}

#[derive(Bundle)]
struct Body {
    position: Position,
    velocity: Velocity,
}
#[derive(QueryData)]
struct Mover<'a> {
    position: &'a mut Position,
    velocity: &'a Velocity,
    frozen: Has<Frozen>,
}
#[derive(QueryData)]
struct Seen<'a>(Entity, &'a Position);
struct Canvas<'a>(&'a mut Vec<f32>);

#[system(without(Frozen))]
fn fall(velocity: &mut Velocity, gravity: Res<Gravity>, time: Res<Time>) {
    velocity.0 += gravity.0 * time.delta_secs();
}

#[system(after(fall))]
fn advance(mover: Mover, time: Res<Time>) {
    if !mover.frozen {
        mover.position.0 += mover.velocity.0 * time.delta_secs();
    }
}

#[system(changed(Position))]
fn land(
    entity: Entity,
    position: &Position,
    mut events: EventWriter<Landed>,
    mut commands: Commands,
) {
    if position.0 < 0.0 {
        events.send(Landed(entity));
        commands.despawn(entity);
    }
}

#[system]
fn grow(heavy: &mut dyn Heavy) {
    heavy.grow();
}

#[system]
fn count<T: Component>(
    query: Query<&T>,
    seen: Query<Seen>,
    #[cfg(any())] gone: u32,
) -> Result<(), String> {
    if query.count()
        <= seen
            .iter()
            .filter(|seen| seen.1.0.is_finite() && seen.0.to_bits() > 0)
            .count()
    {
        Ok(())
    } else {
        Err("too many".into())
    }
}

#[derive(Default)]
struct Tally(usize);

#[system(after(land))]
impl Tally {
    fn update(&mut self, mut events: EventReader<Landed>, left: Left<With<Position>>) {
        assert!(
            events
                .read()
                .map(|landed| landed.0)
                .all(|entity| left.read().any(|it| it == entity))
        );
        self.0 += left.read().count();
    }

    #[solver_action(on_jobs_complete)]
    fn report(&self, mut notes: ResMut<Notes>, names: Query<Each<&dyn Named>>) {
        notes.0 = names
            .iter()
            .flatten()
            .map(|it| format!("{} {}", it.name(), self.0))
            .collect();
    }
}

#[condition]
fn running(time: Res<Time>) -> bool {
    time.frame() > 1
}

#[solver_action]
fn draw(position: &Position, mut canvas: InMut<Canvas<'_>>) {
    canvas.0.push(position.0);
}

schedule! { Physics { substeps(2) { fall, advance } } }

solver! {
    Game {
        needs(Gravity)
        jobs { when(running) { Physics }, land, parallel { Tally, grow, count::<Velocity> } }
        group graphics(&mut Canvas<'_>) { draw }
    }
}

#[test]
fn a_game_with_most_features_has_one_result() {
    let (notes, drawn) = on_every_executor(|executor| {
        let mut world = World::new();
        world.spawn_batch((0..5000).map(|index| Body {
            position: Position(index as f32),
            velocity: Velocity(0.0),
        }));
        let stone = world.spawn((
            Ball,
            Stone("stone".into()),
            Position(0.5),
            Velocity(0.0),
            Frozen,
        ));
        assert_eq!(world.get::<Trail>(stone).unwrap().0, 100);
        let mut game = Game::new(&mut world, Gravity(-8.0)).unwrap();
        game.set_executor(executor);
        for _ in 0..3 {
            world.advance_time(Duration::from_secs(1));
            game.update(&mut world).unwrap();
        }
        let mut drawn = Vec::new();
        game.graphics(&mut world, &mut Canvas(&mut drawn)).unwrap();
        assert_eq!(
            world
                .query_mut::<Mover>()
                .iter()
                .filter(|mover| mover.frozen)
                .count(),
            1
        );
        (world.resource::<Notes>().unwrap().0.clone(), drawn)
    });
    // Four half seconds at 4, 8, 12 and 16 units a second.
    assert_eq!(notes, ["stone!!! 20"]);
    assert_eq!(drawn.len(), 4981);
}
