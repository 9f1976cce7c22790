//! One history, played on both worlds.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use ecs::Error;
use ecs::prelude::*;

use super::data::{Cleanup, Dense};
use super::draws::{Draws, Stream};
use super::game::{self, Answer, Answers, Game, Score, Script};
use super::indexes::Indexed;
use super::look;
use super::obvious::{Obvious, Refusal, Ties};
use super::operations::{Change, Operation, Pick, Route, Step};
use super::relations::{self, Tie};
use super::trees::{Sketch, Traced, trace};
use super::witness::{self, Site, Witness};

/// What the histories have reached, so that a generator that stops reaching something is noticed.
#[derive(Debug, Default)]
pub struct Tally {
    pub operations: usize,
    pub refusals: usize,
    pub restores: usize,
    pub pairs: usize,
    pub links: usize,
    /// Links that were made again, or unlinked.
    pub revisits: usize,
    /// Sources that died with their targets.
    pub cascades: usize,
    /// Entities that builders have spawned below a root.
    pub branches: usize,
    pub clones: usize,
    pub cloned_links: usize,
    pub moves: usize,
    pub removals: usize,
    pub indexed: usize,
    pub answers: usize,
    /// Draws from a stream that a restore has brought back.
    pub redraws: usize,
    pub copies: BTreeMap<Route, usize>,
    pub panics: BTreeMap<Site, usize>,
}

/// A snapshot, with what it must bring back.
struct Moment {
    snapshot: Snapshot,
    model: Obvious,
    rows: Vec<Entity>,
}

pub struct Trial<'t> {
    world: World,
    game: Game,
    model: Obvious,
    moments: Vec<Moment>,
    draws: Draws,
    tally: &'t mut Tally,
}

impl<'t> Trial<'t> {
    const KEPT_MOMENTS: usize = 4;

    pub fn run(steps: &[Step], tally: &'t mut Tally) {
        witness::with(|witness| *witness = Witness::default());
        let (world, game) = fresh();
        let mut trial = Self {
            world,
            game,
            model: Obvious::default(),
            moments: Vec::new(),
            draws: Draws::default(),
            tally,
        };
        let mut panicked = false;
        for (operation, fuse) in steps {
            trial.tally.operations += 1;
            if let Err(site) = trial.play(operation, *fuse) {
                panicked = true;
                *trial.tally.panics.entry(site).or_default() += 1;
                if !matches!(
                    operation,
                    Operation::Snapshot
                        | Operation::Restore(_)
                        | Operation::Copy(_)
                        | Operation::AskIndexes
                ) {
                    trial.recover();
                }
            }
            trial.compare();
        }
        drop(trial);
        let (leaked, dropped_twice) =
            witness::with(|witness| (witness.alive.len(), witness.dropped_twice));
        assert!(!dropped_twice);
        assert!(panicked || leaked == 0, "{leaked} values leaked");
    }

    fn compare(&mut self) {
        self.model.follow_hooks();
        assert_eq!(look::entities(&self.world), self.model.entities());
        assert_eq!(self.sides(), self.model.ties.sides());
        self.tally.cascades += std::mem::take(&mut self.model.cascades);
        assert_eq!(self.score(), self.model.score);
        assert_eq!(self.world.seed(), self.model.seed);
        let unexpected = witness::with(|witness| std::mem::take(&mut witness.calls));
        assert!(unexpected.is_empty(), "{unexpected:?}");
    }

    fn sides(&self) -> [Vec<Tie>; 2] {
        relations::sides(&self.world, &ecs_tests::sorted(look::rows(&self.world)))
    }

    fn score(&self) -> Option<u32> {
        self.world.resource::<Score>().map(|score| score.0.get())
    }

    fn entity(&self, Pick(pick): Pick) -> Entity {
        let (index, mut alive, ids) = (usize::from(pick), self.model.alive(), &self.model.ids);
        let chosen = match pick {
            ..232 => alive.nth(index % alive.len().max(1)),
            _ => ids.iter().rev().nth(index - 232).copied(),
        };
        chosen.unwrap_or(Entity::PLACEHOLDER)
    }

    /// Fails with the place where user code panicked.
    fn play(&mut self, operation: &Operation, fuse: Option<u8>) -> Result<(), Site> {
        match *operation {
            Operation::Direct(change) => self.direct(change.map(|pick| self.entity(pick)), fuse)?,
            Operation::Revisit {
                link,
                value,
                reversed,
                by_command,
            } => {
                let all = &self.model.ties.all;
                let Some(&Tie { bond, a, b, .. }) = all.get(link % all.len().max(1)) else {
                    return Ok(());
                };
                let (a, b) = if reversed { (b, a) } else { (a, b) };
                let change = value.map_or(Change::Unlink(bond, a, b), |it| {
                    Change::Link(bond, a, b, it)
                });
                self.tally.revisits += 1;
                match by_command {
                    true => self.update(vec![change.map(Some)], fuse)?,
                    false => self.direct(change, fuse)?,
                }
            }
            Operation::SpawnBatch(set, ref values) => {
                // A filter hides the length, and a short hint makes the batch grow.
                let items = values
                    .iter()
                    .copied()
                    .filter(|_| true)
                    .inspect(|_| witness::pass(Site::Iterator));
                let entities = risk(fuse, || set.spawn(&mut self.world, items))?;
                assert_eq!(entities.len(), values.len());
                entities
                    .into_iter()
                    .zip(values)
                    .for_each(|(it, value)| self.model.spawn(it, set.parts(), *value));
            }
            Operation::Build(ref sketch, value) => self.build(sketch, value, fuse)?,
            Operation::Clone(pick) => self.copy(self.entity(pick), fuse)?,
            Operation::MoveChild(pick, index) => {
                let child = self.entity(pick);
                let outcome = self.world.move_child(child, index).map_err(refusal);
                self.tally.moves += usize::from(outcome.is_ok());
                assert_eq!(outcome, self.model.move_child(child, index));
            }
            Operation::Take(pick, part) => {
                let entity = self.entity(pick);
                assert_eq!(
                    risk(fuse, || part.take(&mut self.world, entity))?,
                    self.model.take(entity, part)
                );
            }
            Operation::Write(pick) => {
                let entity = self.entity(pick);
                self.world
                    .get_mut::<Dense>(entity)
                    .into_iter()
                    .for_each(|dense| dense.0.add(2));
                self.model.write(entity);
            }
            Operation::Edit(pick) => {
                let (entity, ty) = (self.entity(pick), std::any::TypeId::of::<Dense>());
                let value = self.world.get::<Dense>(entity).map(|it| it.0.get() + 2);
                let text = format!("({})", value.unwrap_or(0));
                let edited = risk(fuse, || self.world.edit_component(entity, ty, &text))?;
                assert_eq!(edited.is_ok(), value.is_some());
                self.model.write(entity);
            }
            Operation::Clear => {
                risk(fuse, || self.world.clear())?;
                self.model.clear();
            }
            Operation::Shrink => self.world.shrink_to_fit(),
            Operation::SetSeed(seed) => {
                self.world.set_seed(seed);
                self.model.seed = seed;
            }
            Operation::Update(ref commands) => {
                let resolve = |pick: Option<Pick>| pick.map(|pick| self.entity(pick));
                self.update(commands.iter().map(|it| it.map(resolve)).collect(), fuse)?;
            }
            Operation::AskIndexes => {
                let indexed = risk(fuse, || Indexed::ask(&mut self.world))?;
                self.tally.indexed += indexed.keys.len().min(indexed.points.len());
                assert_eq!(indexed, Indexed::scan(&self.model.entities()));
            }
            Operation::Pairs => {
                let pairs = risk(fuse, || look::pairs(&mut self.world))?;
                self.tally.pairs += pairs.len();
                assert_eq!(pairs, self.model.pair());
                let links = relations::visited(&mut self.world);
                self.tally.links += links.len();
                assert_eq!(links, self.model.visited_links());
            }
            Operation::Snapshot => {
                let snapshot = risk(fuse, || self.game.snapshot(&self.world).unwrap())?;
                self.moments.insert(
                    0,
                    Moment {
                        snapshot,
                        model: self.model.saved(),
                        rows: look::rows(&self.world),
                    },
                );
                self.moments.truncate(Self::KEPT_MOMENTS);
            }
            Operation::Restore(index) => self.restore(index, fuse)?,
            Operation::Copy(route) => self.go_on_in_copy(route, fuse)?,
        }
        Ok(())
    }

    fn build(&mut self, sketch: &Sketch, value: u32, fuse: Option<u8>) -> Result<(), Site> {
        let (root, ids) = risk(fuse, || {
            trace(|| sketch.builder(value).spawn(&mut self.world).ok())
        })?;
        self.tally.branches += ids.len().saturating_sub(1);
        let ids = &mut ids.into_iter();
        let expected = (sketch.is_sound()).then(|| self.model.build(sketch, value, ids));
        assert_eq!((root, ids.next()), (expected, None));
        Ok(())
    }

    fn copy(&mut self, root: Entity, fuse: Option<u8>) -> Result<(), Site> {
        let originals = self.model.subtree(root);
        (originals.iter()).for_each(|it| self.world.insert(*it, Traced).unwrap());
        let (copy, ids) = risk(fuse, || trace(|| self.world.clone_entity(root).ok()))?;
        assert_eq!(copy.as_ref(), ids.first());
        self.tally.clones += ids.len();
        self.tally.cloned_links += self.model.copy(&originals, &ids);
        Ok(())
    }

    fn direct(&mut self, change: Change<Entity>, fuse: Option<u8>) -> Result<(), Site> {
        let mut spawned = Vec::new();
        let outcome = risk(fuse, || game::change(&mut self.world, change, &mut spawned))?;
        self.tally.refusals += usize::from(outcome.is_err());
        assert_eq!(
            outcome.map_err(refusal),
            self.model.change(change, spawned.pop())
        );
        Ok(())
    }

    fn update(
        &mut self,
        commands: Vec<Change<Option<Entity>>>,
        fuse: Option<u8>,
    ) -> Result<(), Site> {
        let mut script = Script {
            commands,
            ..Script::default()
        };
        let outcome = risk(fuse, || self.game.update(&mut self.world, &mut script))?;

        self.model.pair();
        let (mut spawned, mut last, mut failures) = (script.spawned.into_iter(), None, 0);
        for change in script.commands {
            let change = change.map(|entity| entity.or(last).unwrap_or(Entity::PLACEHOLDER));
            if let Change::Spawn(..) | Change::SpawnChild(..) = change {
                last = spawned.next();
            }
            failures += usize::from(self.model.command(change, last) == Err(Refusal::Other));
        }
        self.model.pair();
        self.check_effects(script.roll);
        self.model.pair();
        assert_eq!(
            outcome.map_or_else(|error| error.failures().len(), |()| 0),
            failures
        );
        self.tally.removals += script.seen.removed.len();
        assert_eq!(script.seen, self.model.run_jobs());
        Ok(())
    }

    fn take_answers(&mut self) -> Vec<Answer> {
        std::mem::take(&mut self.world.resource_mut::<Answers>().unwrap().0)
    }

    /// Checks what `roll` and `answer` did in an update.
    fn check_effects(&mut self, (rolls, draw): (u32, u64)) {
        let answers = self.take_answers();
        self.tally.answers += answers.len();
        let mut rows = look::rows(&self.world).into_iter();
        assert!(answers.iter().all(|it| rows.any(|row| row == it.entity)));
        self.model.answer(&answers);
        self.model.rolls += 1;
        assert_eq!(rolls, self.model.rolls);
        let draws = answers.iter().map(|it| (Some(it.entity), it.draw));
        for (entity, draw) in draws.chain([(None, draw)]) {
            let (era, seed) = (self.model.era, self.model.seed);
            let stream = Stream {
                era,
                seed,
                rolls,
                entity,
            };
            self.tally.redraws += usize::from(self.draws.check(stream, draw));
        }
    }

    /// A panic while it clones changes nothing, and one while it drops comes after it is done.
    fn restore(&mut self, index: usize, fuse: Option<u8>) -> Result<(), Site> {
        let Some(moment) = self.moments.get(index) else {
            return Ok(());
        };
        let outcome = risk(fuse, || {
            self.game
                .restore(&mut self.world, &moment.snapshot)
                .unwrap()
        });
        if let Ok(()) | Err(Site::Drop) = outcome {
            self.tally.restores += 1;
            self.model = moment.model.clone();
            assert_eq!(look::rows(&self.world), moment.rows);
        }
        outcome
    }

    /// Panics leave what those of a restore leave.
    fn go_on_in_copy(&mut self, route: Route, fuse: Option<u8>) -> Result<(), Site> {
        let (rows, checksum) = (
            look::rows(&self.world),
            self.game.checksum(&self.world).unwrap(),
        );
        let mut file = Vec::new();
        // Most fuses are left to the copy.
        let saving = fuse.filter(|it| it % 3 == 0);
        risk(saving, || self.game.save(&self.world, &mut file).unwrap())?;
        let outcome = risk(fuse, || match route {
            Route::Fork => Some(self.game.fork(&self.world).unwrap()),
            Route::LoadIntoFresh => {
                let (mut world, mut game) = fresh();
                game.load(&mut world, &file[..]).unwrap();
                Some((world, game))
            }
            Route::LoadIntoSame => {
                self.game.load(&mut self.world, &file[..]).unwrap();
                None
            }
        });
        let outcome = match outcome {
            Ok(Some(copy)) => {
                (self.world, self.game) = copy;
                self.game.set_executor(Executor::Serial);
                self.moments.clear();
                Ok(())
            }
            Ok(None) => Ok(()),
            Err(Site::Drop) if route == Route::LoadIntoSame => Err(Site::Drop),
            Err(site) => return Err(site),
        };
        *self.tally.copies.entry(route).or_default() += 1;
        if route != Route::Fork {
            self.model = self.model.saved();
        }
        assert_eq!(look::rows(&self.world), rows);
        assert_eq!(self.game.checksum(&self.world).unwrap(), checksum);
        outcome
    }

    /// How far a call got before its panic is not promised, only that the world is consistent and
    /// usable. So this checks that, and goes on from what the world has.
    fn recover(&mut self) {
        look::entities(&self.world);
        self.sides();
        // Any structural call applies the commands that hooks had queued.
        self.world.spawn(());
        for (entity, looks) in look::entities(&self.world) {
            match looks.lingering {
                true => self.world.remove::<Cleanup>(entity).unwrap(),
                false => self.world.enable(entity).unwrap(),
            }
        }
        let mut script = Script::default();
        self.game.update(&mut self.world, &mut script).unwrap();
        let (entities, pairs) = (look::entities(&self.world), look::pairs(&mut self.world));
        assert!(
            entities
                .values()
                .all(|looks| !looks.hidden && !looks.lingering)
        );
        assert_eq!(script.seen.indexed, Indexed::scan(&entities));
        self.take_answers();
        let seed = self.model.seed;
        self.model = Obvious::adopt(
            entities,
            pairs.clone(),
            self.score(),
            script.seen.updates,
            &self.model.ids,
        );
        (self.model.seed, self.model.rolls) = (seed, script.roll.0);
        self.model.ties = Ties::adopt(relations::visited(&mut self.world));
        self.model.era = self.tally.operations;
        assert_eq!(self.model.pair(), pairs, "a pair is missing");
        witness::with(|witness| witness.calls.clear());
    }
}

fn fresh() -> (World, Game) {
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    // The witness belongs to this thread.
    game.set_executor(Executor::Serial);
    (world, game)
}

/// Calls the real world, with the fuse lit.
fn risk<T>(fuse: Option<u8>, call: impl FnOnce() -> T) -> Result<T, Site> {
    witness::with(|witness| witness.fuse = fuse);
    let outcome = catch_unwind(AssertUnwindSafe(call));
    witness::with(|witness| witness.fuse = None);
    outcome.map_err(|payload| {
        *payload
            .downcast()
            .unwrap_or_else(|other| resume_unwind(other))
    })
}

fn refusal(error: Error) -> Refusal {
    match error {
        Error::DeadEntity { .. } | Error::Despawned { .. } => Refusal::Gone,
        _ => Refusal::Other,
    }
}
