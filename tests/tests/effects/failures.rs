//! An `Err` or a panic in the middle of a split job.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use ecs::prelude::*;
use ecs_tests::{Token, Tokens, panic_of};

use crate::{Hit, Number, Ping, Red, Run, Trail, crowd, hit};

#[test]
fn a_row_that_fails_keeps_its_commands_events_and_part() {
    #[system]
    fn act(
        number: &Number,
        mut commands: Commands,
        mut pings: EventWriter<Ping>,
        mut trail: Reduce<Trail>,
    ) -> Result<(), &'static str> {
        commands.spawn(());
        pings.send(Ping(number.0));
        trail.0.push(number.0);
        (number.0 % 50 != 7).then_some(()).ok_or("unlucky")
    }
    on_every_route!(act, |world, run| {
        let (all, mut pings) = (crowd(world, 400), world.event_reader::<Ping>());
        let error = run(world).unwrap_err();
        let failed = error.failures().iter().map(|it| it.entity().unwrap());
        assert!(failed.eq(all.into_iter().skip(7).step_by(50)));
        assert!(pings.read(world).map(|it| it.0).eq(0..400));
        assert!((0..400).eq(Trail::take(world)));
        assert_eq!(world.len(), 800);
    });
}

const ROWS: u64 = 200;

/// The code that panics in one run.
#[derive(Clone, Copy, Default, PartialEq)]
enum Trap {
    #[default]
    None,
    Row,
    Merge,
    RowAndMerge,
    ScratchDrop,
}

#[resource(default)]
#[derive(Default)]
struct Setting {
    tokens: Tokens,
    trap: Trap,
    reserved: Mutex<Vec<Entity>>,
}

#[component]
struct Carrier(#[expect(dead_code, reason = "it is only dropped")] Token);
#[event]
struct Parcel(
    u64,
    #[expect(dead_code, reason = "it is only dropped")] Token,
);

/// The rows of a part, each with whether it makes the merge panic.
#[resource(default)]
#[derive(Default)]
struct Pile(Vec<(u64, bool, Token)>);

impl Merge for Pile {
    fn merge(&mut self, other: Self) {
        assert!(other.0.iter().all(|it| !it.1), "in a merge");
        self.0.extend(other.0);
    }
}

struct Bomb(
    bool,
    #[expect(dead_code, reason = "it is only dropped")] Token,
);

impl Drop for Bomb {
    fn drop(&mut self) {
        assert!(!self.0, "in a drop");
    }
}

#[system]
fn produce(
    number: &Number,
    setting: Res<Setting>,
    mut commands: Commands,
    mut pile: Reduce<Pile>,
    mut kept: Scratch<Bomb>,
    mut parcels: EventWriter<Parcel>,
) {
    let (Setting { tokens, trap, .. }, number) = (&*setting, number.0);
    assert!(kept.is_empty());
    let entity = commands.spawn(Carrier(tokens.issue()));
    setting.reserved.lock().unwrap().push(entity);
    parcels.send(Parcel(number, tokens.issue()));
    let spoils = matches!(trap, Trap::Merge | Trap::RowAndMerge) && number % 60 == 0;
    pile.0.push((number, spoils, tokens.issue()));
    let explodes = *trap == Trap::ScratchDrop && number == ROWS - 1;
    kept.push(Bomb(explodes, tokens.issue()));
    let fails = matches!(trap, Trap::Row | Trap::RowAndMerge) && number == 120;
    assert!(!fails, "in a row");
}

/// Springs the trap, and checks that the next run is as if there had been none.
fn recovers(world: &mut World, run: &mut Run, trap: Trap, message: &str) {
    let tokens = Tokens::default();
    crowd(world, ROWS);
    let mut parcels = world.event_reader::<Parcel>();
    let set = |world: &mut World, trap| {
        let (tokens, reserved) = (tokens.clone(), Mutex::default());
        world.insert_resource(Setting {
            tokens,
            trap,
            reserved,
        });
    };
    set(world, trap);
    assert_eq!(panic_of(|| run(world)), message);

    let reserved = &world.resource::<Setting>().unwrap().reserved;
    let reserved = reserved.lock().unwrap().clone();
    let sent = Vec::from_iter(parcels.read(world).map(|it| it.0));
    assert!(sent.is_sorted() && sent.len() == reserved.len());
    let merged = std::mem::take(&mut world.resource_mut::<Pile>().unwrap().0);
    assert!(merged.is_sorted_by_key(|it| it.0));
    if !matches!(trap, Trap::Merge | Trap::RowAndMerge) {
        assert_eq!(merged.len(), sent.len());
    }
    drop(merged);
    assert_eq!((world.len(), tokens.live()), (ROWS as usize, sent.len()));

    set(world, Trap::None);
    run(world).unwrap();
    assert!(parcels.read(world).map(|it| it.0).eq(0..ROWS));
    let merged = &world.resource::<Pile>().unwrap().0;
    assert!(merged.iter().map(|it| it.0).eq(0..ROWS));
    assert_eq!(world.len(), 2 * ROWS as usize);
    assert!(reserved.iter().all(|it| !world.contains(*it)));
    *world = World::new();
    assert_eq!(tokens.live(), 0);
}

#[test]
fn a_panic_in_a_row_drops_the_commands_and_leaves_nothing_stale() {
    on_every_route!(produce, |world, run| recovers(
        world,
        run,
        Trap::Row,
        "in a row"
    ));
}

#[test]
fn merges_that_panic_leave_nothing_stale() {
    on_every_route!(produce, |world, run| recovers(
        world,
        run,
        Trap::Merge,
        "in a merge"
    ));
}

#[test]
fn of_a_panic_in_a_row_and_one_in_a_merge_the_first_reaches_the_caller() {
    on_every_route!(produce, |world, run| recovers(
        world,
        run,
        Trap::RowAndMerge,
        "in a row"
    ));
}

#[test]
fn a_panic_in_the_drop_of_a_scratch_value_leaves_nothing_stale() {
    on_every_route!(produce, |world, run| recovers(
        world,
        run,
        Trap::ScratchDrop,
        "in a drop"
    ));
}

#[test]
fn a_default_that_panics_leaves_nothing_stale() {
    /// Only this test uses it, and its routes come in turn.
    static FUSE: AtomicUsize = AtomicUsize::new(0);
    #[resource(default)]
    struct Count(u64);
    impl Default for Count {
        fn default() -> Self {
            let fuse = FUSE.fetch_update(SeqCst, SeqCst, |it| it.checked_sub(1));
            assert!(fuse != Ok(1), "in a default");
            Self(0)
        }
    }
    impl Merge for Count {
        fn merge(&mut self, other: Self) {
            self.0 += other.0;
        }
    }
    #[system]
    fn act(_: &Number, setting: Res<Setting>, mut commands: Commands, mut count: Reduce<Count>) {
        commands.spawn(Carrier(setting.tokens.issue()));
        count.0 += 1;
    }
    on_every_route!(act, |world, run| {
        crowd(world, ROWS);
        world.insert_resource(Count(0));
        FUSE.store(9, SeqCst);
        assert_eq!(panic_of(|| run(world)), "in a default");
        assert_eq!(world.resource::<Setting>().unwrap().tokens.live(), 0);
        world.insert_resource(Count(0));
        run(world).unwrap();
        assert_eq!(world.resource::<Count>().unwrap().0, ROWS);
        assert_eq!(world.len(), 2 * ROWS as usize);
    });
}

#[test]
fn mail_that_made_a_system_panic_does_not_come_again() {
    #[system]
    fn open(_: &Red, hits: Inbox<Hit>, mut trail: Reduce<Trail>) {
        assert!(hits.iter().all(|hit| hit.amount > 0), "a letter bomb");
        trail.0.extend(hits.iter().map(|hit| hit.amount));
    }
    on_every_route!(open, |world, run| {
        let all = world.spawn_batch([Red, Red]);
        hit(world, all[0], 0);
        assert_eq!(panic_of(|| run(world)), "a letter bomb");
        hit(world, all[1], 5);
        run(world).unwrap();
        assert_eq!(Trail::take(world), [5]);
    });
}
