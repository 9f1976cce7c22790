//! A plain serial run of a solver, on `Vec`s. It uses nothing of `ecs`.

mod stores;
mod systems;

use std::collections::{BTreeMap, BTreeSet};

use self::stores::{Indexed, Relation};
use crate::checker::Verdict;
use crate::support::{
    COMPONENTS, Change, EVENTS, RELATIONS, RESOURCES, UPDATES, Values, brood, first_links, mix,
    relinking, sum,
};
use crate::syntax::{
    ENTERING, Entry, GROUP, Head, INDEXES, LEAVING, Param, Solver, System, Test, condition,
    is_conjunction, operands,
};

struct Row {
    values: Values,
    changed: [u64; COMPONENTS],
    link: Option<usize>,
}

#[derive(Clone, Copy)]
struct Event {
    value: u64,
    to: Option<usize>,
}

enum Command {
    Spawn(usize, u64),
    Change(usize, u64),
    Link(usize, usize),
    Relink(usize, usize, u64),
}

/// What a run of a system hands over when it ends.
#[derive(Default)]
struct Effects {
    commands: Vec<Command>,
    events: [Vec<Event>; EVENTS],
}

#[derive(Clone, Default)]
struct Memory {
    last_run: u64,
    /// The rows and components that changed while disabled.
    missed: BTreeSet<(usize, usize)>,
    /// How many events each reader has read, by its position among the parameters.
    events_read: BTreeMap<usize, usize>,
    mail_read: usize,
    local: u64,
}

struct Run<'a> {
    systems: &'a [System],
    verdict: &'a Verdict,
    /// `None` until spawned, and once despawned.
    rows: Vec<Option<Row>>,
    resources: [u64; RESOURCES],
    events: [Vec<Event>; EVENTS],
    relations: [Relation; RELATIONS],
    /// Each as it was when its last reader started.
    indexes: [Indexed; INDEXES],
    memories: Vec<Memory>,
    /// What each condition last gave, by its path.
    answers: BTreeMap<Vec<usize>, bool>,
    is_even: bool,
    now: u64,
    seen: u64,
    crowded: BTreeSet<usize>,
}

/// What an accepted solver does.
pub struct Outcome {
    /// The number that the generated program must print.
    pub hash: u64,
    /// The systems that were called so often in one run that each of 32 batches has several rows.
    pub crowded: BTreeSet<usize>,
}

pub fn outcome(systems: &[System], solver: &Solver, verdict: &Verdict) -> Outcome {
    let mut run = Run {
        systems,
        verdict,
        rows: Vec::new(),
        resources: [0, 1, 2],
        events: Default::default(),
        relations: Default::default(),
        indexes: Default::default(),
        memories: vec![Memory::default(); systems.len()],
        answers: BTreeMap::new(),
        is_even: true,
        now: 0,
        seen: 0,
        crowded: BTreeSet::new(),
    };
    (0..solver.entities).for_each(|seed| run.spawn_now(seed));
    for (relation, a, b) in first_links(run.rows.len()) {
        run.relations[relation].set(a, b, Some(b as u64));
    }
    for update in 0..UPDATES {
        run.is_even = update % 2 == 0;
        let change = if run.is_even { ENTERING } else { LEAVING };
        for section in [change].into_iter().chain(0..=GROUP) {
            // A `leaving` runs on the old value.
            run.is_even ^= section == LEAVING;
            let commands = run.entry(&solver.root.entries[section], &[section]);
            run.apply(commands);
            run.is_even ^= section == LEAVING;
        }
        run.switch_entities();
    }
    Outcome {
        hash: [run.links(), run.relations(), run.seen]
            .into_iter()
            .fold(run.digest(), mix),
        crowded: run.crowded,
    }
}

impl Run<'_> {
    /// Gives the commands that are left for the block around it.
    fn entry(&mut self, entry: &Entry, path: &[usize]) -> Vec<Command> {
        match entry.head {
            Head::System(_) if entry.disabled => Vec::new(),
            Head::System(index) => self.system(index),
            Head::During(is_even) if is_even != self.is_even => Vec::new(),
            Head::List | Head::Schedule(_) | Head::Slot(_) | Head::During(_) | Head::Parallel => {
                self.block(entry, path)
            }
            Head::Repeat(times) => {
                for _ in 0..times {
                    let commands = self.block(entry, path);
                    self.apply(commands);
                }
                Vec::new()
            }
            Head::Guard(test, number) => {
                let answers = Vec::from_iter(operands(number).into_iter().map(|it| self.ask(it)));
                let is = match answers[..] {
                    [a, b] if is_conjunction(number) => a && !b,
                    _ => answers.contains(&true),
                };
                let was = self.answers.insert(path.to_vec(), is) == Some(true);
                let passes = match test {
                    Test::When => is,
                    Test::WhenNot => !is,
                    Test::OnEnter => is && !was,
                    Test::OnExit => was && !is,
                };
                if passes {
                    self.block(entry, path)
                } else {
                    Vec::new()
                }
            }
        }
    }

    fn ask(&mut self, number: usize) -> bool {
        let hash = match condition(number) {
            Param::Index(it) => {
                self.index(it);
                self.search(it, 0)
            }
            _ => mix(0, self.resources[number]),
        };
        !hash.is_multiple_of(3)
    }

    fn block(&mut self, block: &Entry, path: &[usize]) -> Vec<Command> {
        let (sorted, mut left) = (self.verdict.blocks.get(path), Vec::new());
        for turn in 0..block.entries.len() {
            let position = sorted.map_or(turn, |sorted| sorted.order[turn]);
            let inner = &block.entries[position];
            let commands = self.entry(inner, &[path, &[position]].concat());
            let is_awaited = match sorted {
                Some(sorted) => sorted.awaited.contains(&position),
                None => turn + 1 < block.entries.len() && !inner.deferred,
            };
            if is_awaited {
                self.apply(commands);
            } else {
                left.extend(commands);
            }
        }
        left
    }

    fn apply(&mut self, commands: Vec<Command>) {
        self.now += 1;
        for command in commands {
            match command {
                Command::Spawn(at, seed) => {
                    self.rows[at] = Some(Row {
                        values: Values::from_seed(seed),
                        changed: [self.now; COMPONENTS],
                        link: None,
                    });
                }
                Command::Link(from, to) => {
                    if let Some(row) = &mut self.rows[from] {
                        row.link = Some(to);
                    }
                }
                Command::Relink(from, to, seed) => {
                    if from != to && self.rows[from].is_some() && self.rows[to].is_some() {
                        let (relation, data) = relinking(seed);
                        self.relations[relation].set(from, to, data);
                    }
                }
                Command::Change(at, seed) => match (&mut self.rows[at], Change::from_seed(seed)) {
                    (row, Some(Change::Despawn)) => {
                        *row = None;
                        self.relations.iter_mut().for_each(|it| it.despawn(at));
                    }
                    (Some(row), Some(Change::Insert(it))) => {
                        (row.values.components[it], row.changed[it]) = (Some(seed), self.now);
                    }
                    (Some(row), Some(Change::SetDisabled(it))) => row.values.disabled = it,
                    (Some(row), Some(Change::Remove(it))) => row.values.components[it] = None,
                    _ => {}
                },
            }
        }
    }

    /// Gives the row that the entity will have.
    fn spawn_later(&mut self, commands: &mut Vec<Command>, seed: u64) -> usize {
        commands.push(Command::Spawn(self.rows.len(), seed));
        self.rows.push(None);
        self.rows.len() - 1
    }

    fn spawn_now(&mut self, seed: u64) {
        let mut commands = Vec::new();
        self.spawn_later(&mut commands, seed);
        self.apply(commands);
    }

    fn breed_later(&mut self, commands: &mut Vec<Command>, parent: usize, seed: u64) -> usize {
        let youngest = brood(seed).fold(parent, |elder, seed| {
            let child = self.spawn_later(commands, seed);
            commands.push(Command::Link(child, elder));
            child
        });
        commands.extend((youngest != parent).then_some(Command::Link(parent, youngest)));
        youngest
    }

    fn switch_entities(&mut self) {
        self.now += 1;
        for row in self.rows.iter_mut().flatten() {
            if let Some(index) = row.values.switch() {
                let component = &mut row.values.components[index];
                *component = component.xor(Some(1));
                (row.values.disabled, row.changed[index]) = (!row.values.disabled, self.now);
            }
        }
    }

    fn links(&self) -> u64 {
        sum(self.rows.iter().flatten().filter_map(|from| {
            let to = self.rows[from.link?].as_ref()?;
            Some(mix(from.values.digest(), to.values.digest()))
        }))
    }

    fn relations(&self) -> u64 {
        let digest = |at: usize| self.rows[at].as_ref().unwrap().values.digest();
        sum((0..self.rows.len()).filter_map(|from| {
            let targets = self.relations.iter().flat_map(|it| it.targets(from));
            let each = targets.map(|&(to, data)| mix(data, digest(to)));
            Some(mix(each.reduce(mix)?, digest(from)))
        }))
    }

    fn digest(&self) -> u64 {
        let entities = sum(self.rows.iter().flatten().map(|row| row.values.digest()));
        self.resources.into_iter().fold(entities, mix)
    }
}
