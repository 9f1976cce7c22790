//! A plain serial run of a solver, on `Vec`s. It uses nothing of `ecs`.

use std::collections::{BTreeMap, BTreeSet};

use crate::checker::Verdict;
use crate::support::{
    COMPONENTS, Change, EVENTS, IMPLEMENTERS, RESOURCES, UPDATES, Values, brood, mix, some, sum,
};
use crate::syntax::{Entry, Filter, Head, Mode, Param, Query, Solver, System, Term, Test};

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
    memories: Vec<Memory>,
    /// What each condition last gave, by its path.
    answers: BTreeMap<Vec<usize>, bool>,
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
        memories: vec![Memory::default(); systems.len()],
        answers: BTreeMap::new(),
        now: 0,
        seen: 0,
        crowded: BTreeSet::new(),
    };
    (0..solver.entities).for_each(|seed| run.spawn_now(seed));
    for _ in 0..UPDATES {
        let commands = run.entry(&solver.root, &[]);
        run.apply(commands);
        run.switch_entities();
    }
    Outcome {
        hash: mix(mix(run.digest(), run.links()), run.seen),
        crowded: run.crowded,
    }
}

impl Run<'_> {
    /// Gives the commands that are left for the block around it.
    fn entry(&mut self, entry: &Entry, path: &[usize]) -> Vec<Command> {
        match entry.head {
            Head::System(_) if entry.disabled => Vec::new(),
            Head::System(index) => self.system(index),
            Head::List | Head::Schedule(_) | Head::Parallel => self.block(entry, path),
            Head::Repeat(times) => {
                for _ in 0..times {
                    let commands = self.block(entry, path);
                    self.apply(commands);
                }
                Vec::new()
            }
            Head::Guard(test, resource) => {
                let is = !self.resources[resource].is_multiple_of(3);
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
                Command::Change(at, seed) => match (&mut self.rows[at], Change::from_seed(seed)) {
                    (row, Some(Change::Despawn)) => *row = None,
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

    fn system(&mut self, index: usize) -> Vec<Command> {
        self.now += 1;
        let (now, mut effects) = (self.now, Effects::default());
        match &self.systems[index].each {
            None => self.call(index, None, &[], index as u64, &mut effects),
            Some(query) => {
                let mut calls = 0;
                for (row, mail) in self.candidates(index) {
                    if let Some(hash) = self.visit(index, query, row, index as u64) {
                        self.call(index, Some(row), &mail, hash, &mut effects);
                        calls += 1;
                    }
                }
                self.crowded.extend((calls >= 64).then_some(index));
            }
        }
        for (log, sent) in self.events.iter_mut().zip(effects.events) {
            log.extend(sent);
        }
        let memory = &mut self.memories[index];
        let hidden = |at: usize| self.rows[at].as_ref().filter(|row| row.values.disabled);
        memory.missed.retain(|(at, _)| hidden(*at).is_some());
        for component in self.systems[index].watched() {
            let is_new = |row: &Row| (memory.last_run + 1..now).contains(&row.changed[component]);
            let rows = (0..self.rows.len()).filter(|at| hidden(*at).is_some_and(is_new));
            memory.missed.extend(rows.map(|at| (at, component)));
        }
        memory.last_run = self.now;
        effects.commands
    }

    /// The rows that a per-entity system is called for if they match, each with its mail.
    fn candidates(&mut self, index: usize) -> Vec<(usize, Vec<u64>)> {
        let Some(event) = self.systems[index].inbox() else {
            return (0..self.rows.len()).map(|row| (row, Vec::new())).collect();
        };
        let (log, mut mail) = (&self.events[event], BTreeMap::<_, Vec<_>>::new());
        let first = std::mem::replace(&mut self.memories[index].mail_read, log.len());
        for event in &log[first..] {
            if let Some(row) = event.to {
                mail.entry(row).or_default().push(event.value);
            }
        }
        mail.into_iter().collect()
    }

    fn call(
        &mut self,
        index: usize,
        row: Option<usize>,
        mail: &[u64],
        mut hash: u64,
        effects: &mut Effects,
    ) {
        let mut to = row;
        for (position, param) in self.systems[index].params.iter().enumerate() {
            match *param {
                Param::Query(ref query) => {
                    let rows = 0..self.rows.len();
                    let hashes = rows.filter_map(|row| self.visit(index, query, row, hash));
                    hash = mix(hash, sum(hashes));
                }
                Param::Resource(Mode::Write, it) if row.is_some() => {
                    self.resources[it] = self.resources[it].wrapping_add(hash);
                }
                Param::Reduce(it) => self.resources[it] = self.resources[it].wrapping_add(hash),
                Param::Resource(mode, it) => {
                    hash = mix(hash, self.resources[it]);
                    if mode == Mode::Write {
                        self.resources[it] = hash;
                    }
                }
                Param::Event(Mode::Write, it) => {
                    effects.events[it].extend(some(hash).map(|value| Event { value, to }));
                }
                Param::Event(Mode::Read, it) => {
                    let read = self.memories[index].events_read.entry(position);
                    let first = std::mem::replace(read.or_default(), self.events[it].len());
                    hash = mix(
                        hash,
                        sum(self.events[it][first..].iter().map(|it| it.value)),
                    );
                }
                Param::Inbox(_) => hash = mail.iter().copied().fold(hash, mix),
                Param::World(mode) => {
                    hash = mix(hash, self.digest());
                    if mode == Mode::Write {
                        self.spawn_now(hash);
                    }
                }
                Param::Commands => match row {
                    Some(row) => {
                        to = Some(self.breed_later(&mut effects.commands, row, hash));
                        effects.commands.push(Command::Change(row, hash));
                    }
                    None => to = Some(self.spawn_later(&mut effects.commands, hash)),
                },
                Param::Scratch => hash = some(hash).fold(hash, mix),
                Param::Local if row.is_none() => {
                    hash = mix(hash, self.memories[index].local);
                    self.memories[index].local = hash;
                }
                // These change only the trace.
                Param::Local | Param::Random => {}
            }
        }
        self.seen = self.seen.wrapping_add(hash);
    }

    /// Reads and writes a row's terms, if it matches.
    fn visit(&mut self, system: usize, query: &Query, row: usize, mut hash: u64) -> Option<u64> {
        let (at, memory) = (row, &self.memories[system]);
        let row = self.rows[at].as_mut()?;
        let Values {
            kind,
            disabled,
            components,
        } = row.values;
        if disabled != query.filters.contains(&Filter::Disabled) {
            return None;
        }
        let was_missed = |it| !disabled && memory.missed.contains(&(at, it));
        let has = |it: usize| components[it].is_some();
        let passes = |filter: &Filter| match *filter {
            Filter::With(it) => has(it),
            Filter::Without(it) => !has(it),
            Filter::Changed(it) => has(it) && (row.changed[it] > memory.last_run || was_missed(it)),
            Filter::Disabled => true,
            Filter::AnyOf(a, b) => has(a) || has(b),
            Filter::Kind(it) => kind == Some(it),
        };
        let is_there = |term: &Term| match *term {
            Term::Plain(_, it) => has(it),
            Term::Contract(_, it) => IMPLEMENTERS[it].iter().copied().any(has),
            Term::Optional(..) | Term::Has(_) => true,
        };
        if !query.filters.iter().all(passes) || !query.terms.iter().all(is_there) {
            return None;
        }
        for term in &query.terms {
            let (mode, components) = match term {
                Term::Plain(mode, it) | Term::Optional(mode, it) => (mode, &[*it][..]),
                Term::Contract(mode, it) => (mode, IMPLEMENTERS[*it]),
                Term::Has(it) => {
                    hash = mix(hash, u64::from(!has(*it)));
                    continue;
                }
            };
            for &it in components {
                if let Some(value) = &mut row.values.components[it] {
                    hash = mix(hash, *value);
                    if *mode == Mode::Write {
                        (*value, row.changed[it]) = (hash, self.now);
                    }
                }
            }
        }
        Some(hash)
    }

    fn links(&self) -> u64 {
        sum(self.rows.iter().flatten().filter_map(|from| {
            let to = self.rows[from.link?].as_ref()?;
            Some(mix(from.values.digest(), to.values.digest()))
        }))
    }

    fn digest(&self) -> u64 {
        let entities = sum(self.rows.iter().flatten().map(|row| row.values.digest()));
        self.resources.into_iter().fold(entities, mix)
    }
}
