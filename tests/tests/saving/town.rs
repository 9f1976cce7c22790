//! A game with every kind of state. Version 1 of the format is pinned to it, so its saved names and
//! fields must stay.

use std::time::Duration;

use ecs::prelude::*;
use ecs::transform::{LocalTransform, Transforms};
use ecs::{Name, Timer};
use rand::RngExt;

use crate::saved;

saved! {
    #[entity_kind] pub struct Person {}
    #[component(requires(Mood))] pub struct Health { pub now: u32, pub max: u32 }
    #[component] #[derive(Default)] pub struct Mood(pub i8);
    #[component(sparse, on(Person))] pub struct Burning(pub Timer);
    #[component] pub struct Guild(pub u8);
    #[component(cleanup)] pub struct Grave(pub String);
    #[relation(one_target, acyclic, despawn_with_target)] pub struct Serves { pub wage: u16 }
    #[relation(symmetric)] pub struct Friends(pub f32);
    #[tuple(Guild, Guild, unordered, key = (|a| a.0, |b| b.0))] #[derive(Default)] pub struct Peers(pub u32);
    #[event] pub struct Bell(pub u32);
    #[event] pub struct Hit { #[target] pub to: Entity, pub amount: u32 }
    #[resource(default)] #[derive(Default)] pub struct Journal(pub Vec<String>);
    #[resource(default)] #[derive(Default)] pub struct Night(pub bool);
    #[state] #[derive(Copy, Default)] pub enum Screen { #[default] Menu, Play }
    #[state(within = Screen::Play)] #[derive(Copy, Default)] pub enum Speed { #[default] Slow, Fast }
    #[derive(Default)] pub struct Clerk { pub days: u32 }
}

#[component(transient)]
#[derive(Default)]
pub struct Path(pub u32);

/// The solver does not know it.
#[component]
#[derive(Clone)]
pub struct Visitor;

macro_rules! note {
    ($journal:ident, $($text:tt)*) => { $journal.0.push(format!($($text)*)) };
}

#[system]
fn found(mut journal: ResMut<Journal>) {
    note!(journal, "founded");
}

#[system]
fn open(mut commands: Commands) {
    commands.spawn((Name::new("banner"), DespawnOnExit(Screen::Play)));
}

#[system]
fn suffer(me: Entity, health: &mut Health, hits: Inbox<Hit>, mut commands: Commands) {
    health.now = health
        .now
        .saturating_sub(hits.iter().map(|it| it.amount).sum());
    if health.now == 0 {
        commands.despawn(me);
    }
}

#[system]
fn burn(
    me: Entity,
    burning: &mut Burning,
    time: Res<Time>,
    mut random: Random,
    mut hits: EventWriter<Hit>,
) {
    if burning.0.tick(time.delta()) > 0 {
        let amount = random.random_range(1..4);
        hits.send(Hit { to: me, amount });
    }
}

#[system]
fn breed(mut random: Random, mut commands: Commands, people: Query<Entity, With<Person>>) {
    let child = commands.spawn((
        Person {},
        Health { now: 30, max: 30 },
        Guild(random.random_range(0..3)),
    ));
    if let Some(master) = people.iter().next() {
        commands.link(child, master, Serves { wage: 1 });
        commands.insert(child, Burning(Timer::repeating(Duration::from_millis(70))));
    }
}

#[system]
fn meet(mut peers: Pairs<&mut Peers, (), ()>) {
    peers.for_each(|peers, (), ()| peers.0 += 1);
}

#[system]
fn ring(mut rung: Local<u32>, mut bells: EventWriter<Bell>) {
    *rung += 1;
    bells.send(Bell(*rung));
}

/// It reads one bell at a time, so others wait.
#[system]
fn listen(mut bells: EventReader<Bell>, mut journal: ResMut<Journal>) {
    note!(journal, "heard {:?}", bells.read().next());
}

#[system]
fn wake(mut journal: ResMut<Journal>) {
    note!(journal, "woke");
}

#[system]
fn dusk(mut journal: ResMut<Journal>) {
    note!(journal, "dusk");
}

#[system]
fn dawn(mut journal: ResMut<Journal>) {
    note!(journal, "dawn");
}

#[system(reactive, without(Path))]
fn greet(name: &Name, time: Res<Time>, mut journal: ResMut<Journal>) {
    note!(journal, "met {name} in substep {}", time.frame());
}

#[system]
fn step(time: Res<Time>, mut journal: ResMut<Journal>) {
    note!(journal, "step {} at {:?}", time.frame(), time.elapsed());
}

#[condition]
fn is_night(night: Res<Night>) -> bool {
    night.0
}

#[system]
impl Clerk {
    #[allow(clippy::too_many_arguments, reason = "one for each kind of change")]
    fn update(
        &mut self,
        changed: Query<Entity, Changed<Health>>,
        added: Query<Entity, Added<Burning>>,
        entered: Entered<With<Person>>,
        left: Left<With<Person>>,
        mut removed: Removed<Burning>,
        mut began: Began<Peers>,
        mut ended: Ended<Serves>,
        night: Res<Night>,
        mut journal: ResMut<Journal>,
    ) {
        self.days += 1;
        let lists: [Vec<_>; 7] = [
            changed.iter().collect(),
            added.iter().collect(),
            entered.read().collect(),
            left.read().collect(),
            removed.read().collect(),
            began.read().flat_map(|it| [it.a, it.b]).collect(),
            ended.read().flat_map(|it| [it.a, it.b]).collect(),
        ];
        note!(
            journal,
            "day {} {lists:?} {}",
            self.days,
            night.is_changed()
        );
    }
}

#[system]
pub fn plague(mut journal: ResMut<Journal>) {
    note!(journal, "plague");
}

#[system]
fn draw(_: Query<&Health, Changed<Health>>) {}

/// The host runs it by itself.
#[system]
pub fn audit(mut audits: Local<u32>, mut bells: EventReader<Bell>, mut journal: ResMut<Journal>) {
    *audits += 1;
    let bells: Vec<_> = bells.read().map(|it| it.0).collect();
    note!(journal, "audit {} {bells:?}", *audits);
}

solver! {
    pub Town {
        stores(Grave, Friends, Path, Speed)
        on_start { found }
        entering(Screen::Play) { open }
        jobs {
            Clerk,
            when(any_event::<Bell>) { wake },
            when(!is_night) { listen },
            on_enter(is_night) { dusk },
            on_exit(is_night) { dawn },
            substeps(2) { greet },
            suffer,
            during(Screen::Play) { burn, fixed(20) { step, breed } },
            meet,
            ring,
            plague,
            Transforms,
        }
        group graphics { draw }
        group census { recheck::<Peers> }
    }
}

pub const FRAME: Duration = Duration::from_millis(30);

pub fn frame(game: &mut Town, world: &mut World) {
    world.advance_time(FRAME);
    game.update(world).unwrap();
}

pub fn named(world: &World, name: &str) -> Entity {
    let all = world.query::<(Entity, &Name, Has<Disabled>)>();
    let found = all.iter().find(|(_, it, _)| it.as_str() == name);
    found.unwrap_or_else(|| panic!("there is no {name}")).0
}

/// A town with something pending in every place.
pub fn busy() -> (World, Town) {
    let (mut world, mut game) = crate::fresh!(Town);
    world.set_seed(7);
    let visitor = world.spawn((Visitor, Mood(1)));
    let person = |name, now, guild| {
        (
            Person {},
            Name::new(name),
            Health { now, max: 90 },
            Guild(guild),
            Path(5),
        )
    };
    let [ann, bob, cy, di, ed] = [
        ("ann", 90, 7),
        ("bob", 80, 7),
        ("cy", 70, 8),
        ("di", 60, 9),
        ("ed", 50, 7),
    ]
    .map(|(name, now, guild)| world.spawn(person(name, now, guild)));
    let cart = world.spawn((Name::new("cart"), LocalTransform::from_xyz(1.0, 2.0, 3.0)));
    world
        .spawn_child(
            cart,
            (Name::new("wheel"), LocalTransform::from_xyz(0.5, 0.0, 0.0)),
        )
        .unwrap();
    let hat = world.spawn_child(di, Name::new("hat")).unwrap();
    world.spawn_child(di, Name::new("boot")).unwrap();
    world.move_child(hat, 1).unwrap();
    world.insert(ed, Grave("ed".into())).unwrap();
    world.link(cy, ann, Serves { wage: 3 }).unwrap();
    world.link(bob, ann, Serves { wage: 2 }).unwrap();
    world.link(ed, bob, Serves { wage: 9 }).unwrap();
    world.link(cy, bob, Friends(0.5)).unwrap();
    world.despawn(visitor).unwrap();
    world.run_system::<audit>(()).unwrap();
    game.disable::<plague>();
    world.set_state(Screen::Play);
    frame(&mut game, &mut world);

    // The clerk misses this change until `di` is enabled.
    world.disable(di).unwrap();
    world.get_mut::<Health>(di).unwrap().now = 59;
    world
        .insert(ed, Burning(Timer::once(Duration::from_secs(9))))
        .unwrap();
    world.send(Bell(100));
    world.send(Bell(101));
    frame(&mut game, &mut world);
    world.resource_mut::<Night>().unwrap().0 = true;
    frame(&mut game, &mut world);
    frame(&mut game, &mut world);
    world.run_system::<audit>(()).unwrap();
    frame(&mut game, &mut world);
    game.graphics(&mut world).unwrap();

    let passer = world.spawn(Mood(0));
    world.despawn(passer).unwrap();
    world.insert(cart, Mood(3)).unwrap();
    world.despawn(ed).unwrap();
    world
        .insert(bob, Burning(Timer::repeating(Duration::from_secs(5))))
        .unwrap();
    world.get_mut::<Guild>(cy).unwrap().0 = 7;
    world.send(Hit { to: ann, amount: 4 });
    world.set_state(Speed::Fast);
    world.resource_mut::<Journal>().unwrap().0 = vec!["so far".into()];
    (world, game)
}

/// What a host might do in frame `number`, and then that frame.
pub fn play(game: &mut Town, world: &mut World, number: u32) {
    let people: Vec<_> = world
        .query_filtered::<(Entity, Has<Disabled>), With<Person>>()
        .iter()
        .map(|it| it.0)
        .collect();
    let someone = people
        .get(number as usize * 7 % people.len().max(1))
        .copied();
    match (number % 9, someone) {
        (0, _) => _ = world.spawn((Guild(8), Visitor, Mood(2))),
        (1, _) => {
            let visitors: Vec<_> = world
                .query_filtered::<Entity, With<Visitor>>()
                .iter()
                .collect();
            visitors
                .into_iter()
                .for_each(|it| world.remove::<Visitor>(it).unwrap());
        }
        (2, _) => world.resource_mut::<Night>().unwrap().0 ^= true,
        (3, _) => people.iter().for_each(|it| world.enable(*it).unwrap()),
        (4, _) => world.run_system::<audit>(()).unwrap(),
        (5, Some(it)) => world
            .get_mut::<Guild>(it)
            .into_iter()
            .for_each(|it| it.0 = it.0.wrapping_add(1)),
        (6, _) => game.census(world).unwrap(),
        (7, Some(it)) => world.disable(it).unwrap(),
        _ => game.graphics(world).unwrap(),
    }
    frame(game, world);
}

/// The journal, the rows and the checksum after these frames.
pub fn outcome(
    game: &mut Town,
    world: &mut World,
    frames: std::ops::Range<u32>,
) -> (Vec<String>, Vec<Entity>, u64) {
    frames.for_each(|number| play(game, world, number));
    let rows = world
        .query::<(Entity, Has<Disabled>)>()
        .iter()
        .map(|it| it.0)
        .collect();
    (
        world.resource::<Journal>().unwrap().0.clone(),
        rows,
        game.checksum(world).unwrap(),
    )
}
