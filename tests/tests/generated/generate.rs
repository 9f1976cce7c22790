//! Random systems and solvers.
//!
//! A solver grows by random edits that the checker accepts. A wrong one then gets one edit that it
//! refuses, so both kinds lie close to the line between them.

use fastrand::Rng;

use crate::checker::{Mistake, check};
use crate::support::{COMPONENTS, EVENTS, IMPLEMENTERS, KINDS, RELATIONS, RESOURCES};
use crate::syntax::{
    CONDITIONS, Entry, Filter, GROUP, Head, INDEXES, JOBS, Mode, Name, Param, Query, Rule,
    SECTIONS, Side, Solver, System, Term, Test,
};

const MOST_SYSTEMS: usize = 40;

fn chance(rng: &mut Rng, percent: u32) -> bool {
    rng.u32(..100) < percent
}

fn mode(rng: &mut Rng, percent_writes: u32) -> Mode {
    if chance(rng, percent_writes) {
        Mode::Write
    } else {
        Mode::Read
    }
}

fn rule(rng: &mut Rng, target: Name) -> Rule {
    Rule {
        side: [Side::After, Side::Before][rng.usize(..2)],
        target,
        optional: chance(rng, 50),
    }
}

/// One that can match: its filters name different components, and forbid none that a term names.
fn query(rng: &mut Rng, percent_writes: u32, may_watch: bool) -> Query {
    let mut spare: Vec<_> = (0..COMPONENTS).collect();
    rng.shuffle(&mut spare);
    let mut filters = Vec::new();
    if chance(rng, 40) {
        filters.extend(spare.pop().map(Filter::Without));
    }
    if chance(rng, 30) {
        filters.push(Filter::Kind(rng.usize(..KINDS)));
    }
    if chance(rng, 25) {
        filters.push(Filter::Disabled);
    }
    match rng.u32(..10) {
        0 | 1 => filters.push(Filter::With(spare[0])),
        2 | 3 | 5 if may_watch => filters.push(Filter::Changed(spare[0])),
        4 => filters.push(Filter::AnyOf(spare[0], spare[1])),
        _ => {}
    }
    let terms = (0..rng.u32(1..=2)).map(|_| {
        let (mode, component) = (mode(rng, percent_writes), spare[rng.usize(..spare.len())]);
        match rng.u32(..10) {
            0 => Term::Contract(mode, rng.usize(..IMPLEMENTERS.len())),
            1 => Term::Optional(mode, component),
            2 => Term::Has(component),
            _ => Term::Plain(mode, component),
        }
    });
    Query {
        terms: terms.collect(),
        filters,
    }
}

/// A system whose parameters may conflict. Its rules name only systems with a lower number.
pub fn system(rng: &mut Rng, index: usize) -> System {
    let (is_per_entity, has_commands) = (chance(rng, 60), chance(rng, 22));
    let mut each = is_per_entity.then(|| query(rng, 50, !has_commands));
    let count = rng.u32(..2) + u32::from(!is_per_entity);
    // The result must not depend on the order of rows, so a per-entity system writes no other row.
    let percent_writes = if is_per_entity { 0 } else { 50 };
    let params = (0..count).map(|_| match rng.u32(..20) {
        0..8 => Param::Query(query(rng, percent_writes, !has_commands)),
        8..14 => Param::Resource(mode(rng, 40), rng.usize(..RESOURCES)),
        14..18 => Param::Event(mode(rng, 100 - percent_writes), rng.usize(..EVENTS)),
        _ => Param::World(mode(rng, if has_commands { 0 } else { percent_writes })),
    });
    let mut params: Vec<_> = params.collect();
    // `Links` comes before `Commands`, which then changes a link to the peer that it has found.
    if chance(rng, if has_commands { 50 } else { 12 }) {
        params.push(Param::Links(mode(rng, 35), rng.usize(..RELATIONS)));
    }
    if chance(rng, 25) {
        params.insert(0, Param::Index(rng.usize(..INDEXES)));
    }
    params.extend(has_commands.then_some(Param::Commands));
    if let Some(each) = &mut each
        && chance(rng, 20)
    {
        params.push(Param::Inbox(rng.usize(..EVENTS)));
        // An inbox is enough to make a system per-entity.
        if chance(rng, 25) {
            each.terms.clear();
        }
    }
    add_effects(rng, &mut params);
    let structs = structs(rng, params.len());
    let target = (index > 0 && chance(rng, 25)).then(|| Name::System(rng.usize(..index)));
    System {
        is_action: chance(rng, 8),
        each,
        params,
        structs,
        rules: target.map(|it| rule(rng, it)).into_iter().collect(),
        order: chance(rng, 15).then(|| rng.i32(-2..=2)),
    }
}

fn structs(rng: &mut Rng, params: usize) -> Vec<usize> {
    let percent = if chance(rng, 40) { 60 } else { 0 };
    (0..params).filter(|_| chance(rng, percent)).collect()
}

/// Adds some of the parameters that keep buffers or values of their own.
fn add_effects(rng: &mut Rng, params: &mut Vec<Param>) {
    // A writer that follows `Commands` sends the new ids, and one that follows a reader feeds it.
    let event = match params.last() {
        Some(Param::Commands) => Some(rng.usize(..EVENTS)),
        Some(Param::Event(Mode::Read, it) | Param::Inbox(it)) => Some(*it),
        _ => None,
    };
    params.extend((event.filter(|_| chance(rng, 60))).map(|it| Param::Event(Mode::Write, it)));
    let reduce = Param::Reduce(rng.usize(..RESOURCES));
    for param in [reduce, Param::Random, Param::Scratch, Param::Local] {
        if chance(rng, 14) {
            params.insert(rng.usize(..=params.len()), param);
        }
    }
}

/// Two systems that may overlap, and that meet only in entities that are enabled later: a writer of
/// disabled entities, and a watcher whose filter rules those out.
pub fn writer_and_watcher(rng: &mut Rng) -> [System; 2] {
    let mut components: Vec<_> = (0..COMPONENTS).collect();
    rng.shuffle(&mut components);
    let (written, tag) = (components[0], components[1]);
    let parts = [
        (Mode::Write, vec![Filter::Disabled, Filter::Without(tag)]),
        (
            Mode::Read,
            vec![Filter::Changed(written), Filter::With(tag)],
        ),
    ];
    parts.map(|(mode, filters)| System {
        is_action: false,
        each: None,
        params: vec![Param::Query(Query {
            terms: vec![Term::Plain(mode, written)],
            filters,
        })],
        structs: Vec::new(),
        rules: Vec::new(),
        order: None,
    })
}

/// Two jobs that split and match most entities, one of which sends mail to the other. Between them
/// they have each parameter that works by batches, and links and a `Lookup`.
pub fn sender_and_receiver(rng: &mut Rng, event: usize) -> [System; 2] {
    let writer = Param::Event(Mode::Write, event);
    let parts = [
        vec![
            Param::Links(Mode::Read, event % RELATIONS),
            Param::Commands,
            writer.clone(),
            Param::Random,
        ],
        vec![Param::Inbox(event), Param::Index(2), Param::Scratch, writer],
    ];
    parts.map(|mut params| {
        params.push(Param::Reduce(rng.usize(..RESOURCES)));
        let terms = vec![Term::Plain(mode(rng, 50), rng.usize(..COMPONENTS))];
        System {
            is_action: false,
            each: Some(Query {
                terms,
                filters: Vec::new(),
            }),
            structs: structs(rng, params.len()),
            params,
            rules: Vec::new(),
            order: None,
        }
    })
}

/// Makes solvers from the systems whose numbers are `usable`.
pub struct Generator<'a> {
    pub rng: &'a mut Rng,
    pub systems: &'a [System],
    pub usable: &'a [usize],
    pub entities: u64,
}

impl Generator<'_> {
    /// A solver of 5 to 40 systems, with that mistake or with none.
    pub fn solver(&mut self, mistake: Option<Mistake>) -> Solver {
        for _ in 0..100 {
            let solver = self.right_solver();
            let Some(mistake) = mistake else {
                return solver;
            };
            let edits = (0..200).filter_map(|_| self.edited(&solver));
            let edits: Vec<_> = edits.collect();
            let has_it = |it: &Solver| check(self.systems, it).mistakes.into_iter().eq([mistake]);
            if let Some(wrong) = edits.into_iter().find(has_it) {
                return wrong;
            }
        }
        // These systems may not allow the mistake, as when none of them is an action.
        self.right_solver()
    }

    fn right_solver(&mut self) -> Solver {
        let sections = SECTIONS.map(|_| Entry::new(Head::List, Vec::new()));
        let mut solver = Solver {
            entities: self.entities,
            needs: (0..RESOURCES).collect(),
            root: Entry::new(Head::List, sections.into()),
        };
        let size = self.rng.usize(5..=MOST_SYSTEMS);
        while solver.root.systems().len() < size {
            if let Some(next) = self.edited(&solver)
                && check(self.systems, &next).mistakes.is_empty()
            {
                solver = next;
            }
        }
        solver
    }

    fn edited(&mut self, solver: &Solver) -> Option<Solver> {
        let (mut next, all) = (solver.clone(), solver.root.walk());
        let section = if chance(self.rng, 75) {
            JOBS
        } else {
            self.rng.usize(..SECTIONS.len())
        };
        let mut places: Vec<_> = (all.iter().map(|(path, _)| path))
            .filter(|path| path.first() == Some(&section))
            .collect();
        // The members of `parallel` blocks count three times, since most rules are about them.
        let is_member = |path: &&Vec<usize>| solver.root.at(parent(path)).head == Head::Parallel;
        let members: Vec<_> = places.iter().copied().filter(is_member).collect();
        places.extend(members.repeat(2));
        let path = self.rng.choice(places)?;
        let is_section = path.len() == 1;
        match self.rng.u32(..100) {
            0..55 => self.insert(&mut next.root, path),
            55 => next.needs.retain(|&it| it != path.len() % RESOURCES),
            _ if is_section => return None,
            56..72 => self.wrap(&mut next.root, path, all.len()),
            72..92 => self.add_rule(&mut next.root, path),
            92..97 => next.root.at_mut(path).deferred = true,
            _ => next.root.at_mut(path).disabled = true,
        }
        self.is_specified(&next.root).then_some(next)
    }

    /// Puts a system into the block at `path`, or beside the system there.
    fn insert(&mut self, root: &mut Entry, path: &[usize]) {
        let (index, standing) = (
            self.usable[self.rng.usize(..self.usable.len())],
            root.at(&path[..1]).systems(),
        );
        let mut entry = Entry::new(Head::System(index), Vec::new());
        entry.again = standing.contains(&index) && chance(self.rng, 60);
        let is_system = matches!(root.at(path).head, Head::System(_));
        let path = if is_system { parent(path) } else { path };
        let block = root.at_mut(path);
        let position = self.rng.usize(..=block.entries.len());
        block.entries.insert(position, entry);
        // A writer of disabled entities brings the next system along, which may be its watcher.
        if self.systems[index].writes_disabled() && self.usable.contains(&(index + 1)) {
            let watcher = Entry::new(Head::System(index + 1), Vec::new());
            block.entries.insert(position + 1, watcher);
        }
        if block.head == Head::Parallel {
            for _ in 0..self.rng.u32(..3) {
                self.add_rule(root, &[path, &[position]].concat());
            }
        }
    }

    /// Puts the entry at `path`, and perhaps some after it, into a new block.
    fn wrap(&mut self, root: &mut Entry, path: &[usize], fresh_number: usize) {
        let tests = [Test::When, Test::WhenNot, Test::OnEnter, Test::OnExit];
        let test = tests[self.rng.usize(..4)];
        let head = match self.rng.u32(..16) {
            _ if depth(root, path) > 0 && chance(self.rng, 50) => Head::Slot(fresh_number),
            0..7 => Head::Parallel,
            7 => Head::List,
            8..11 => Head::Schedule(fresh_number),
            11 => Head::Repeat(self.rng.u32(2..=3)),
            12 => Head::During(self.rng.bool()),
            13 => Head::Guard(test, CONDITIONS + self.rng.usize(..CONDITIONS * CONDITIONS)),
            _ => Head::Guard(test, self.rng.usize(..CONDITIONS)),
        };
        let (list, first) = (&mut root.at_mut(parent(path)).entries, path[path.len() - 1]);
        let end = list.len().min(first + self.rng.usize(1..=3));
        let inner = list.drain(first..end).collect();
        list.insert(first, Entry::new(head, inner));
    }

    /// Orders the entry at `path` against a neighbour, or against any system.
    fn add_rule(&mut self, root: &mut Entry, path: &[usize]) {
        let around = if chance(self.rng, 75) {
            root.at(parent(path))
        } else {
            &*root
        };
        let mut names: Vec<_> = (around.walk().iter())
            .filter_map(|(_, it)| it.name())
            .collect();
        if chance(self.rng, 25) {
            names.extend(self.rng.choice(self.usable).map(|&it| Name::System(it)));
        }
        let rule = self.rng.choice(names).map(|it| rule(self.rng, it));
        root.at_mut(path).rules.extend(rule);
    }

    /// Whether the manual says what this means, and the serial model covers it.
    fn is_specified(&self, root: &Entry) -> bool {
        let (all, runs) = (root.walk(), root.systems());
        let is_specified = |(path, entry): &(Vec<usize>, &Entry)| {
            let around = || (0..path.len()).map(|depth| root.at(&path[..depth]));
            let names_itself = |rule: &Rule| {
                let mut related = around().chain(entry.walk().into_iter().map(|(_, it)| it));
                related.any(|it| it.name() == Some(rule.target))
            };
            let has_two_orders = |member: &Entry| {
                let orders = member.stated_orders(self.systems);
                orders.iter().any(|&it| it != orders[0])
            };
            if entry.rules.iter().any(names_itself)
                || depth(root, path) + entry.deepens() < 0
                || entry.head == Head::Parallel && entry.entries.iter().any(has_two_orders)
            {
                return false;
            }
            let Head::System(index) = entry.head else {
                return !entry.disabled;
            };
            let is_guarded = path[0] > GROUP
                || around().any(|it| matches!(it.head, Head::Guard(..) | Head::During(_)));
            let stands_twice = runs.iter().filter(|&&it| it == index).count() > 1;
            let misses_events = self.systems[index].reads_events() && is_guarded;
            !(misses_events || entry.disabled && stands_twice)
        };
        runs.len() <= MOST_SYSTEMS && all.iter().all(is_specified)
    }
}

/// How many schedules the entry at `path` is written in, where a filling is written outside its schedule.
fn depth(root: &Entry, path: &[usize]) -> i32 {
    (0..path.len())
        .map(|it| root.at(&path[..it]).deepens())
        .sum()
}

fn parent(path: &[usize]) -> &[usize] {
    &path[..path.len() - 1]
}
