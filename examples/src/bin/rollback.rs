//! Rollback networking: two worlds get each other's input late, guess it meanwhile, and end equal.
//!
//! When an input shows that a guess was wrong, a peer restores the snapshot from before that frame
//! and simulates again. That works because the same state and input always give the same result.

use ecs::prelude::*;
use std::collections::VecDeque;
use std::time::Duration;

const FRAMES: usize = 40;
/// How many frames a message takes from each player to the other.
const LATENCY: [usize; 2] = [3, 5];

#[component]
#[derive(Clone, Debug, PartialEq)]
struct Runner {
    player: usize,
    position: f32,
    speed: f32,
}

/// Left behind by a runner who brakes, so a wrong guess also gets entities and their ids wrong.
#[component]
#[derive(Clone, Debug, PartialEq)]
struct SkidMark(f32);

/// How hard each player pushes in this frame.
#[configuration(default)]
#[derive(Clone, Copy, Default, PartialEq)]
struct Pushes([f32; 2]);

#[system]
fn run(runner: &mut Runner, pushes: Res<Pushes>, time: Res<Time>) {
    runner.speed += pushes.0[runner.player] * time.delta_secs();
    runner.position += runner.speed * time.delta_secs();
}

#[system]
fn skid(runner: &Runner, pushes: Res<Pushes>, mut commands: Commands) {
    if pushes.0[runner.player] < 0.0 {
        commands.spawn(SkidMark(runner.position));
    }
}

solver! {
    Race {
        jobs { run, skid }
    }
}

struct Peer {
    world: World,
    race: Race,
    /// Each player's input for every frame, as far as it is known here.
    inputs: [Vec<f32>; 2],
    /// The frames that rest on a guess: the state before each, and the input that it was given.
    unconfirmed: VecDeque<(Snapshot, Pushes)>,
    /// How many frames come before those.
    confirmed: usize,
}

impl Peer {
    fn new() -> Result<Self, ecs::Error> {
        let mut world = World::new();
        world.spawn_batch((0..2).map(|player| Runner {
            player,
            position: 0.0,
            speed: 0.0,
        }));
        let race = Race::new(&mut world)?;
        Ok(Self {
            world,
            race,
            inputs: Default::default(),
            unconfirmed: VecDeque::new(),
            confirmed: 0,
        })
    }

    /// The input of a frame. Where it has not arrived, the guess is that the player held on.
    fn pushes(&self, frame: usize) -> Pushes {
        Pushes(
            self.inputs
                .each_ref()
                .map(|known| *known.get(frame).or(known.last()).unwrap_or(&0.0)),
        )
    }

    /// Brings the world to the start of frame `now`, and returns how many frames it had to undo.
    fn catch_up(&mut self, now: usize) -> Result<usize, ecs::Error> {
        let mut frames = self.unconfirmed.iter().zip(self.confirmed..);
        let mut undone = 0;
        if let Some(wrong) = frames.position(|((_, used), frame)| *used != self.pushes(frame)) {
            self.race
                .restore(&mut self.world, &self.unconfirmed[wrong].0)?;
            undone = self.unconfirmed.len() - wrong;
            self.unconfirmed.truncate(wrong);
        }
        for frame in self.confirmed + self.unconfirmed.len()..now {
            let pushes = self.pushes(frame);
            self.unconfirmed
                .push_back((self.race.snapshot(&self.world)?, pushes));
            self.world.insert_resource(pushes);
            self.world.advance_time(Duration::from_millis(100));
            self.race.update(&mut self.world)?;
        }
        // A frame whose whole input is known will never be undone.
        let known = self.inputs[0].len().min(self.inputs[1].len());
        self.unconfirmed.drain(..known - self.confirmed);
        self.confirmed = known;
        Ok(undone)
    }

    fn state(&self) -> (Vec<&Runner>, Vec<(Entity, &SkidMark)>) {
        let runners = self.world.query::<&Runner>().into_iter().collect();
        (
            runners,
            self.world
                .query::<(Entity, &SkidMark)>()
                .into_iter()
                .collect(),
        )
    }
}

/// What a player really does.
fn push(player: usize, frame: usize) -> f32 {
    [3.0, -1.0, 2.0, -2.0][frame / (9 + 3 * player) % 4]
}

fn main() -> Result<(), ecs::Error> {
    let mut peers = [Peer::new()?, Peer::new()?];
    for tick in 0..FRAMES + LATENCY[0].max(LATENCY[1]) {
        for (me, peer) in peers.iter_mut().enumerate() {
            for (player, known) in peer.inputs.iter_mut().enumerate() {
                let delay = if player == me { 0 } else { LATENCY[player] };
                let arrived = tick.checked_sub(delay).filter(|&frame| frame < FRAMES);
                known.extend(arrived.map(|frame| push(player, frame)));
            }
            let undone = peer.catch_up(FRAMES.min(tick + 1))?;
            if undone > 0 {
                println!(
                    "tick {tick:2}: peer {me} guessed wrong, and simulates {undone} frames again"
                );
            }
        }
    }

    for (me, peer) in peers.iter().enumerate() {
        let (runners, marks) = peer.state();
        let positions: Vec<_> = runners.iter().map(|runner| runner.position).collect();
        println!(
            "peer {me}: runners at {positions:?}, {} skid marks",
            marks.len()
        );
    }
    assert_eq!(peers[0].state(), peers[1].state());
    println!("Both worlds are equal.");
    Ok(())
}
