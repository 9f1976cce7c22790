//! Events, against a model that gives each reader a queue of its own.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use ecs::prelude::*;
use ecs_tests::{Token, Tokens, seeded};
use proptest::prelude::*;

#[event]
struct Numbered(
    u32,
    #[expect(dead_code, reason = "it is only dropped")] Token,
);

/// The readers, by where they stand.
const BEFORE: usize = 0;
const GATED: usize = 1;
const SWITCHED: usize = 2;
const FIXED: usize = 3;
const GROUP: usize = 4;
const HOST: usize = 5;

#[configuration]
#[derive(Clone, Debug)]
struct Frame {
    from_host: u32,
    from_job: u32,
    /// The most that a reader takes in one run.
    appetite: usize,
    open: bool,
    enabled: bool,
    steps: u64,
    group: bool,
    host: bool,
}

#[resource(default)]
#[derive(Default)]
struct Source(u32, Tokens);

impl Source {
    fn next(&mut self) -> Numbered {
        self.0 += 1;
        Numbered(self.0, self.1.issue())
    }
}

#[resource(default)]
#[derive(Default)]
struct Heard([Vec<u32>; 6]);

#[condition]
fn open(frame: Res<Frame>) -> bool {
    frame.open
}

#[system]
fn send(frame: Res<Frame>, mut source: ResMut<Source>, mut events: EventWriter<Numbered>) {
    events.send_batch((0..frame.from_job).map(|_| source.next()));
}

#[system]
fn hear<const N: usize>(
    frame: Res<Frame>,
    mut events: EventReader<Numbered>,
    mut heard: ResMut<Heard>,
) {
    heard.0[N].extend(events.read().take(frame.appetite).map(|it| it.0));
}

solver! {
    Game {
        needs(&Frame)
        jobs { hear::<0>, send, when(open) { hear::<1> }, hear::<2>, fixed(1) { hear::<3> } }
        group seldom { hear::<4> }
    }
}

#[derive(Default)]
struct Model {
    sent: u32,
    queues: [VecDeque<u32>; 6],
    /// For each reader, the last event of the last update in which it was on.
    kept: [u32; 6],
    heard: [Vec<u32>; 6],
}

impl Model {
    fn send(&mut self, count: u32) {
        for queue in &mut self.queues {
            queue.extend(self.sent + 1..=self.sent + count);
        }
        self.sent += count;
    }

    fn read(&mut self, reader: usize, most: usize) {
        let queue = &mut self.queues[reader];
        self.heard[reader].extend(queue.drain(..most.min(queue.len())));
    }

    fn update(&mut self, frame: &Frame) {
        self.send(frame.from_host);
        self.read(BEFORE, frame.appetite);
        self.send(frame.from_job);
        for (reader, listens) in [(GATED, frame.open), (SWITCHED, frame.enabled)] {
            if listens {
                self.read(reader, frame.appetite);
                self.kept[reader] = self.sent;
            } else {
                self.queues[reader].retain(|event| *event <= self.kept[reader]);
            }
        }
        self.read(FIXED, frame.appetite * frame.steps as usize);
    }
}

prop_compose! {
    fn frame()(
        (from_host, from_job, appetite, steps) in (0..3_u32, 0..4_u32, 0..12_usize, 0..3_u64),
        [open, enabled, group, host] in any::<[bool; 4]>(),
    ) -> Frame {
        Frame { from_host, from_job, appetite, open, enabled, steps, group, host }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_reader_hears_what_the_model_does_and_little_else_is_kept(
        frames in prop::collection::vec(frame(), 1..40),
        executor in prop::sample::select(&[Executor::Serial, Executor::Parallel, Executor::Auto]),
    ) {
        let (mut world, mut model) = (World::new(), Model::default());
        world.insert_resource(frames[0].clone());
        let (mut game, mut host) = (Game::new(&mut world).unwrap(), world.event_reader::<Numbered>());
        game.set_executor(executor);
        let mut most_awaited = 0;
        for frame in frames {
            if frame.enabled {
                game.enable::<hear<SWITCHED>>();
            } else {
                game.disable::<hear<SWITCHED>>();
            }
            world.insert_resource(frame.clone());
            if frame.group {
                game.seldom(&mut world).unwrap();
                model.read(GROUP, frame.appetite);
            }
            if frame.host {
                let read = Vec::from_iter(host.read(&world).take(frame.appetite).map(|it| it.0));
                world.resource_mut::<Heard>().unwrap().0[HOST].extend(read);
                model.read(HOST, frame.appetite);
            }
            for _ in 0..frame.from_host {
                let event = world.resource_mut::<Source>().unwrap().next();
                world.send(event);
            }
            world.advance_time(Duration::from_secs(frame.steps));
            game.update(&mut world).unwrap();
            model.update(&frame);

            prop_assert_eq!(&world.resource::<Heard>().unwrap().0, &model.heard);
            let awaited = BTreeSet::from_iter(model.queues.iter().flatten()).len();
            let live = world.resource::<Source>().unwrap().1.live();
            most_awaited = awaited.max(most_awaited);
            let has_gap = |queue: &VecDeque<u32>| queue.front().is_some_and(|first| first + queue.len() as u32 <= model.sent);
            // Behind a gap, events are freed only when their number has doubled.
            let slack = if model.queues.iter().any(has_gap) { 2 * most_awaited } else { 0 };
            prop_assert!((awaited..=awaited + slack).contains(&live), "{live} are kept, {awaited} awaited");
        }
    }
}
