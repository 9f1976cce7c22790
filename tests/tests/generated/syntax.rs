//! Systems and solvers as data. Components, resources and the rest go by their numbers in `support`.

use crate::support::RESOURCES;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Term {
    Plain(Mode, usize),
    Optional(Mode, usize),
    Contract(Mode, usize),
    Has(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filter {
    With(usize),
    Without(usize),
    Changed(usize),
    AnyOf(usize, usize),
    Kind(usize),
    Disabled,
}

#[derive(Clone)]
pub struct Query {
    pub terms: Vec<Term>,
    pub filters: Vec<Filter>,
}

pub const INDEXES: usize = 4;

/// The terms and filters of an index.
pub fn indexed(index: usize) -> Query {
    let read = |it| Term::Plain(Mode::Read, it);
    let (terms, filters) = match index {
        0 => (vec![read(0), Term::Has(5)], vec![]),
        1 => (
            vec![read(3), Term::Optional(Mode::Read, 4)],
            vec![Filter::Without(2)],
        ),
        2 => (vec![Term::Contract(Mode::Read, 2)], vec![Filter::Kind(0)]),
        _ => (vec![read(5)], vec![Filter::Disabled, Filter::AnyOf(1, 4)]),
    };
    Query { terms, filters }
}

/// Whether an index is taken as a `Near`, and not as a `Lookup`.
pub fn is_spatial(index: usize) -> bool {
    index % 2 == 1
}

pub const CONDITIONS: usize = RESOURCES + INDEXES;

/// The conditions of a guard. Numbers from [`CONDITIONS`] on stand for two, joined by operators.
pub fn operands(number: usize) -> Vec<usize> {
    match number / CONDITIONS {
        0 => vec![number],
        other => vec![number % CONDITIONS, other - 1],
    }
}

/// Whether the two [`operands`] are joined as `a && !b`, and not as `a || b`.
pub fn is_conjunction(number: usize) -> bool {
    number.is_multiple_of(2)
}

/// The one parameter of a condition.
pub fn condition(number: usize) -> Param {
    (number.checked_sub(RESOURCES)).map_or(Param::Resource(Mode::Read, number), Param::Index)
}

#[derive(Clone)]
pub enum Param {
    Query(Query),
    Resource(Mode, usize),
    Event(Mode, usize),
    World(Mode),
    Commands,
    Reduce(usize),
    Inbox(usize),
    Random,
    Scratch,
    Local,
    Index(usize),
    Links(Mode, usize),
}

/// What an `after` or a `before` can name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Name {
    System(usize),
    Schedule(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    After,
    Before,
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub side: Side,
    pub target: Name,
    pub optional: bool,
}

#[derive(Clone)]
pub struct System {
    pub is_action: bool,
    /// The terms and filters of a per-entity system.
    pub each: Option<Query>,
    pub params: Vec<Param>,
    /// The positions in `params` at which a `SystemParam` struct begins. Each holds all that follow, so
    /// they nest. They change neither the accesses nor the result.
    pub structs: Vec<usize>,
    pub rules: Vec<Rule>,
    pub order: Option<i32>,
}

impl System {
    pub fn has_commands(&self) -> bool {
        self.params.iter().any(|it| matches!(it, Param::Commands))
    }

    /// Whether it looks at all entities for each one.
    pub fn is_quadratic(&self) -> bool {
        let scans = |it: &Param| match *it {
            Param::Index(index) => is_spatial(index),
            _ => matches!(it, Param::Query(_) | Param::World(_)),
        };
        self.each.is_some() && self.params.iter().any(scans)
    }

    /// Whether threads may divide its rows, given that a per-entity system writes no other row.
    pub fn splits(&self) -> bool {
        let is_unshared = |it: &Param| {
            matches!(
                it,
                Param::Local | Param::Resource(Mode::Write, _) | Param::Links(Mode::Write, _)
            )
        };
        self.each.is_some() && !self.is_action && !self.params.iter().any(is_unshared)
    }

    pub fn reads_events(&self) -> bool {
        (self.params.iter()).any(|it| matches!(it, Param::Event(Mode::Read, _) | Param::Inbox(_)))
    }

    /// The event that its `Inbox` takes.
    pub fn inbox(&self) -> Option<usize> {
        self.params.iter().find_map(|it| match *it {
            Param::Inbox(event) => Some(event),
            _ => None,
        })
    }

    /// Whether its one parameter is a query that writes disabled entities.
    pub fn writes_disabled(&self) -> bool {
        matches!(&self.params[..], [Param::Query(Query { terms, filters })]
            if matches!(terms[..], [Term::Plain(Mode::Write, _)]) && filters.contains(&Filter::Disabled))
    }

    /// The components that its `Changed` filters name.
    pub fn watched(&self) -> impl Iterator<Item = usize> {
        let queries = self.params.iter().filter_map(|it| match it {
            Param::Query(query) => Some(query),
            _ => None,
        });
        let filters = queries.chain(&self.each).flat_map(|it| &it.filters);
        filters.filter_map(|it| match *it {
            Filter::Changed(component) => Some(component),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    When,
    WhenNot,
    OnEnter,
    OnExit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Head {
    System(usize),
    /// A `schedule!` of its own.
    Schedule(usize),
    List,
    Parallel,
    /// With the number of its [`operands`].
    Guard(Test, usize),
    /// Whether it is for the updates that have an even number.
    During(bool),
    /// A slot of the schedule around it, with what that is filled with.
    Slot(usize),
    Repeat(u32),
}

#[derive(Clone)]
pub struct Entry {
    pub head: Head,
    pub entries: Vec<Entry>,
    pub rules: Vec<Rule>,
    pub again: bool,
    pub deferred: bool,
    pub disabled: bool,
}

impl Entry {
    pub fn new(head: Head, entries: Vec<Self>) -> Self {
        Self {
            head,
            entries,
            rules: Vec::new(),
            again: false,
            deferred: false,
            disabled: false,
        }
    }

    pub fn name(&self) -> Option<Name> {
        match self.head {
            Head::System(index) => Some(Name::System(index)),
            Head::Schedule(index) => Some(Name::Schedule(index)),
            _ => None,
        }
    }

    /// The entry at a path of positions.
    pub fn at(&self, path: &[usize]) -> &Self {
        path.iter().fold(self, |entry, &at| &entry.entries[at])
    }

    pub fn at_mut(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |entry, &at| &mut entry.entries[at])
    }

    /// This entry and all inside it, as written, each with its path.
    pub fn walk(&self) -> Vec<(Vec<usize>, &Self)> {
        let (mut all, mut stack) = (Vec::new(), vec![(Vec::new(), self)]);
        while let Some((path, entry)) = stack.pop() {
            for (position, inner) in entry.entries.iter().enumerate().rev() {
                stack.push(([&path[..], &[position]].concat(), inner));
            }
            all.push((path, entry));
        }
        all
    }

    /// How many more schedules than slots are around the entries of this one.
    pub fn deepens(&self) -> i32 {
        match self.head {
            Head::Schedule(_) => 1,
            Head::Slot(_) => -1,
            _ => 0,
        }
    }

    /// This entry without the slots that are filled outside `depth` schedules around it.
    pub fn unfilled(&self, depth: i32) -> Self {
        let depth = depth + self.deepens();
        let kept = self.entries.iter().filter(|it| depth + it.deepens() > 0);
        Self {
            entries: kept.map(|it| it.unfilled(depth)).collect(),
            rules: self.rules.clone(),
            ..*self
        }
    }

    /// A stated `order` holds from inside a block, but a schedule keeps its own to itself.
    pub fn stated_orders(&self, systems: &[System]) -> Vec<i32> {
        self.orders_where(systems, |_| true)
    }

    /// The stated orders that must rise in a list, from which runs marked `again` are exempt.
    pub fn rising_orders(&self, systems: &[System]) -> Vec<i32> {
        self.orders_where(systems, |it| !it.again)
    }

    fn orders_where(&self, systems: &[System], counts: fn(&Self) -> bool) -> Vec<i32> {
        match self.head {
            _ if !counts(self) => Vec::new(),
            Head::System(index) => Vec::from_iter(systems[index].order),
            Head::Schedule(_) => Vec::new(),
            _ => (self.entries.iter())
                .flat_map(|it| it.orders_where(systems, counts))
                .collect(),
        }
    }

    /// The number of each system that stands in it, once for each run.
    pub fn systems(&self) -> Vec<usize> {
        match self.head {
            Head::System(index) => vec![index],
            _ => self.entries.iter().flat_map(Self::systems).collect(),
        }
    }
}

pub const SECTIONS: [&str; 6] = [
    "on_scheduling",
    "jobs",
    "on_jobs_complete",
    "group extra",
    "leaving(Turn::Even)",
    "entering(Turn::Even)",
];
pub const JOBS: usize = 1;
pub const GROUP: usize = 3;
pub const LEAVING: usize = 4;
pub const ENTERING: usize = 5;

#[derive(Clone)]
pub struct Solver {
    /// How many its world starts with.
    pub entities: u64,
    pub needs: Vec<usize>,
    /// A list that has a list for each of [`SECTIONS`].
    pub root: Entry,
}
