//! Which solvers must compile, by the manual's rules. It shares no code with the planner.

use std::collections::{BTreeMap, BTreeSet};

use crate::conflicts;
use crate::syntax::{
    CONDITIONS, Entry, GROUP, Head, JOBS, Param, Rule, Side, Solver, System, Test, condition,
    operands,
};

/// A mistake, whose number is that of its error code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mistake {
    Parameters = 1,
    Unordered = 2,
    Contradiction = 3,
    Cycle = 4,
    Unscheduled = 5,
    NotNeeded = 6,
    Twice = 9,
    ActionAmongJobs = 10,
    NeverTurns = 18,
}

impl Mistake {
    pub const OF_SOLVERS: [Self; 8] = [
        Self::Unordered,
        Self::Contradiction,
        Self::Cycle,
        Self::Unscheduled,
        Self::NotNeeded,
        Self::Twice,
        Self::ActionAmongJobs,
        Self::NeverTurns,
    ];
}

type Path = Vec<usize>;

/// How a `parallel` block runs.
#[derive(Default)]
pub struct Sorted {
    pub order: Vec<usize>,
    /// The members that a sibling is `after`, unless they are `deferred`.
    pub awaited: BTreeSet<usize>,
}

#[derive(Default)]
pub struct Verdict {
    pub mistakes: BTreeSet<Mistake>,
    /// By the block's path.
    pub blocks: BTreeMap<Path, Sorted>,
}

pub fn check(systems: &[System], solver: &Solver) -> Verdict {
    let mut checker = Checker::new(systems, &solver.root);
    checker.check_order(|a, b| a[0] == b[0] || a[0].max(b[0]) < GROUP);
    checker.check_names(&solver.needs);
    for (section, list) in solver.root.entries.iter().enumerate() {
        checker.check_places(list, section == JOBS, false, &mut BTreeSet::new());
    }
    // A schedule must also be right by itself.
    for (_, entry) in solver.root.walk() {
        if let Head::Schedule(_) = entry.head {
            let list = Entry::new(Head::List, entry.unfilled(0).entries);
            let root = Entry::new(Head::List, vec![list]);
            let mut alone = Checker::new(systems, &root);
            alone.check_order(|_, _| true);
            alone.check_places(&root, false, false, &mut BTreeSet::new());
            checker.verdict.mistakes.extend(alone.verdict.mistakes);
        }
    }
    checker.verdict
}

struct Checker<'a> {
    systems: &'a [System],
    root: &'a Entry,
    all: Vec<(Path, &'a Entry)>,
    verdict: Verdict,
}

impl<'a> Checker<'a> {
    fn new(systems: &'a [System], root: &'a Entry) -> Self {
        Self {
            systems,
            root,
            all: root.walk(),
            verdict: Verdict::default(),
        }
    }

    fn note(&mut self, mistake: Mistake, holds: bool) {
        self.verdict.mistakes.extend(holds.then_some(mistake));
    }

    fn system(&self, entry: &Entry) -> Option<&'a System> {
        match entry.head {
            Head::System(index) => Some(&self.systems[index]),
            _ => None,
        }
    }

    fn rules(&self, entry: &Entry) -> Vec<Rule> {
        let own = self.system(entry).map_or(&[][..], |system| &system.rules);
        [own, &entry.rules].concat()
    }

    /// All that an entry accesses, conditions included.
    fn params(&self, entry: &Entry) -> Vec<Param> {
        let mut params = match entry.head {
            Head::System(index) => conflicts::params(&self.systems[index]),
            Head::Guard(_, it) => (operands(it).into_iter())
                .filter_map(|it| conflicts::plain(&condition(it)))
                .collect(),
            _ => Vec::new(),
        };
        params.extend(entry.entries.iter().flat_map(|it| self.params(it)));
        params
    }

    fn check_names(&mut self, needs: &[usize]) {
        let stands = |name| self.all.iter().any(|(_, it)| it.name() == Some(name));
        let mut rules = self.all.iter().flat_map(|(_, entry)| self.rules(entry));
        let unscheduled = rules.any(|rule| !rule.optional && !stands(rule.target));
        self.note(Mistake::Unscheduled, unscheduled);
        let is_missing = |it: &Param| matches!(it, Param::Resource(_, it) if !needs.contains(it));
        let missing = self.params(self.root).iter().any(is_missing);
        self.note(Mistake::NotNeeded, missing);
    }

    fn check_places(
        &mut self,
        entry: &Entry,
        only_jobs: bool,
        again: bool,
        earlier: &mut BTreeSet<usize>,
    ) {
        let (only_jobs, again) = (
            only_jobs || entry.head == Head::Parallel,
            again || entry.again,
        );
        if let Head::System(index) = entry.head {
            let is_action = self.systems[index].is_action;
            self.note(Mistake::ActionAmongJobs, only_jobs && is_action);
            self.note(Mistake::Twice, !again && !earlier.insert(index));
        }
        if let Head::Guard(_, outer @ ..CONDITIONS) = entry.head {
            let waits_for_a_turn = |(path, inner): &(Path, &Entry)| {
                !path.is_empty()
                    && matches!(inner.head, Head::Guard(Test::OnEnter | Test::OnExit, it) if it == outer)
            };
            self.note(
                Mistake::NeverTurns,
                entry.walk().iter().any(waits_for_a_turn),
            );
        }
        for inner in &entry.entries {
            self.check_places(inner, only_jobs, again, earlier);
        }
    }

    /// `together` says whether two entries stand in one update, group or change of state.
    fn check_order(&mut self, together: fn(&[usize], &[usize]) -> bool) {
        let mut edges = BTreeMap::<Path, Vec<(usize, usize)>>::new();
        let all = self.all.clone();
        for (path, entry) in &all {
            for rule in self.rules(entry) {
                let (mut stands, mut holds) = (false, false);
                for (other, target) in &all {
                    if target.name() != Some(rule.target) || !together(path, other) {
                        continue;
                    }
                    let Some(depth) = path.iter().zip(other).position(|(a, b)| a != b) else {
                        continue;
                    };
                    let (first, second) = match rule.side {
                        Side::After => (other[depth], path[depth]),
                        Side::Before => (path[depth], other[depth]),
                    };
                    let is_parallel = self.root.at(&path[..depth]).head == Head::Parallel;
                    if is_parallel {
                        let block = edges.entry(path[..depth].to_vec());
                        block.or_default().push((first, second));
                    }
                    stands = true;
                    holds |= is_parallel || first < second;
                }
                self.note(Mistake::Contradiction, stands && !holds);
            }
        }
        for (_, list) in all.iter().skip(1) {
            if list.head != Head::Parallel {
                let orders: Vec<_> = list
                    .entries
                    .iter()
                    .map(|it| it.rising_orders(self.systems))
                    .collect();
                let falls = |at: usize| {
                    let mut later = orders[at + 1..].iter().flatten();
                    later.any(|later| orders[at].iter().any(|it| it > later))
                };
                self.note(Mistake::Contradiction, (0..orders.len()).any(falls));
            }
        }
        // Inner blocks come first, since what they apply early matters to those around them.
        for (path, block) in all.iter().rev() {
            if block.head == Head::Parallel {
                self.check_block(path, block, &edges.remove(path).unwrap_or_default());
            }
        }
    }

    fn check_block(&mut self, path: &Path, block: &Entry, edges: &[(usize, usize)]) {
        let members = &block.entries;
        let all = || 0..members.len();
        let pairs = || all().flat_map(|a| all().map(move |b| (a, b)));
        let stated = members
            .iter()
            .map(|it| it.stated_orders(self.systems).pop());
        let orders: Vec<_> = stated.map(|order| order.unwrap_or(0)).collect();
        let mut precedes: BTreeSet<_> = pairs().filter(|&(a, b)| orders[a] < orders[b]).collect();
        precedes.extend(edges);
        for via in all() {
            for (a, b) in pairs() {
                if precedes.contains(&(a, via)) && precedes.contains(&(via, b)) {
                    precedes.insert((a, b));
                }
            }
        }
        let mut sorted = Sorted {
            order: Vec::new(),
            awaited: (edges.iter().map(|&(first, _)| first))
                .filter(|&first| !members[first].deferred)
                .collect(),
        };
        while let Some(next) = all().find(|b| {
            let is_placed = |a| sorted.order.contains(&a);
            !is_placed(*b) && all().all(|a| is_placed(a) || !precedes.contains(&(a, *b)))
        }) {
            sorted.order.push(next);
        }
        self.note(Mistake::Cycle, sorted.order.len() < members.len());

        let params: Vec<_> = members.iter().map(|it| self.params(it)).collect();
        let applies_early = |member: usize| {
            self.applies_inside(&[&path[..], &[member]].concat())
                || (sorted.awaited.contains(&member) && self.has_commands(&members[member]))
        };
        let conflict = |a: usize, b: usize| {
            let others = members[b].systems();
            // A member that is only an empty slot has no step that could notice.
            let is_frame = |it: &Entry| {
                matches!(
                    it.head,
                    Head::List | Head::Parallel | Head::Slot(_) | Head::Schedule(_)
                )
            };
            applies_early(a) && !members[b].walk().iter().all(|(_, it)| is_frame(it))
                || members[a].systems().iter().any(|it| others.contains(it))
                || (params[a].iter()).any(|x| params[b].iter().any(|y| conflicts::between(x, y)))
        };
        let unordered = pairs().any(|(a, b)| {
            a != b && !precedes.contains(&(a, b)) && !precedes.contains(&(b, a)) && conflict(a, b)
        });
        self.note(Mistake::Unordered, unordered);
        self.verdict.blocks.insert(path.clone(), sorted);
    }

    fn has_commands(&self, entry: &Entry) -> bool {
        (entry.systems().into_iter()).any(|index| self.systems[index].has_commands())
    }

    /// Whether some commands must apply before the entry at `path` has ended.
    fn applies_inside(&self, path: &[usize]) -> bool {
        let block = self.root.at(path);
        block.entries.iter().enumerate().any(|(position, inner)| {
            let is_awaited = match block.head {
                Head::Parallel => self.verdict.blocks[path].awaited.contains(&position),
                Head::Repeat(_) => true,
                _ => position + 1 < block.entries.len() && !inner.deferred,
            };
            (is_awaited && self.has_commands(inner))
                || self.applies_inside(&[path, &[position]].concat())
        })
    }
}
