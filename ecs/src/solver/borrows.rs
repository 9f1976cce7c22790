//! Borrow flags, which check the planner's proof in debug builds.
//!
//! The planner reasons about types and filters. This check looks at the real tables, and at the task
//! graph that threads will follow. It sets a flag for each column that a parameter borrows, in plan
//! order, and panics if a conflicting flag is held by a step that need not have ended. So it does not
//! wait for a race to happen: it fires on any executor, the first time that such a table exists.
//!
//! Queries that name a sparse component or a contract set no flags, since a table does not tell which
//! of its rows they match.

use core::any::TypeId;
use core::mem::{Discriminant, discriminant};
use core::ops::Range;

use rustc_hash::FxHashMap;

use crate::meta::data::{Data, DataKind};
use crate::meta::system::Access;
use crate::meta::term::{Mode, Term};
use crate::parallel::task_graph::TaskGraph;
use crate::plan::graph::Graph;
use crate::storage::Storage;
use crate::storage::table::Table;

/// The units of a stage, and the edges between them.
type Units<'a> = (&'a [Range<usize>], &'a TaskGraph);

/// How far the tables of a world have been checked for one stage: an epoch, and a number of tables.
#[derive(Default)]
pub(super) struct BorrowFlags(Option<(u64, usize)>);

/// One borrow, by one parameter.
#[derive(Clone, Copy)]
struct Flag {
    step: usize,
    /// The positions of the function and of the parameter. All terms of a per-entity function count as one.
    param: (usize, Option<usize>),
    mode: Mode,
}

/// The flags that are set on each type, in one table or outside all tables. One type may be several
/// kinds of data.
type Flags = FxHashMap<(TypeId, Discriminant<DataKind>), Vec<(Flag, &'static str)>>;

impl BorrowFlags {
    pub(super) fn check(&mut self, plan: &Graph, groupings: [Units<'_>; 2], storage: &Storage) {
        let (epoch, tables) = (storage.version().epoch, storage.tables());
        let checked = self
            .0
            .filter(|(it, _)| *it == epoch)
            .map(|(_, count)| count);
        if checked == Some(tables.len()) {
            return;
        }
        let orders = groupings.map(Order::new);
        let globals = self.0.is_none().then_some(None);
        for table in globals
            .into_iter()
            .chain(tables[checked.unwrap_or(0)..].iter().map(Some))
        {
            let steps = groupings[0].0.iter().cloned().flatten();
            for flags in set_flags(plan, steps, table).values() {
                for (index, &(b, name)) in flags.iter().enumerate() {
                    // What is ordered before a write is also ordered before all that follows it.
                    let is_write = |(it, _): &(Flag, _)| it.mode == Mode::Write;
                    let first = flags[..index].iter().rposition(is_write).unwrap_or(0);
                    for &(a, _) in &flags[first..index] {
                        let system = |it: Flag| {
                            plan.steps[it.step]
                                .callee()
                                .map(|(id, _)| plan.systems[id.index()].name)
                        };
                        assert!(
                            (a.mode, b.mode) == (Mode::Read, Mode::Read)
                                || orders.iter().all(|it| it.keeps_apart(a, b)),
                            "`{name}` is borrowed by `{}` and by `{}` at once, and one writes it. This is a fault in `ecs`.",
                            system(a).unwrap_or_default(),
                            system(b).unwrap_or_default(),
                        );
                    }
                }
            }
        }
        self.0 = Some((epoch, tables.len()));
    }
}

/// Which units of a stage end before which.
struct Order<'a> {
    units: &'a [Range<usize>],
    /// For each unit, a bit for each unit that a path of edges leads to.
    successors: Vec<Vec<u64>>,
}

impl<'a> Order<'a> {
    fn new((units, graph): Units<'a>) -> Self {
        let mut successors = vec![vec![0; units.len().div_ceil(64)]; units.len()];
        for &(from, to) in graph.edges().iter().rev() {
            let (earlier, later) = successors.split_at_mut(to);
            earlier[from]
                .iter_mut()
                .zip(&later[0])
                .for_each(|(own, theirs)| *own |= theirs);
            earlier[from][to / 64] |= 1 << (to % 64);
        }
        Self { units, successors }
    }

    /// Whether the borrow `a` has ended on a row when the later borrow `b` begins there.
    fn keeps_apart(&self, a: Flag, b: Flag) -> bool {
        let [from, to] = [a, b].map(|it| self.units.partition_point(|unit| unit.end <= it.step));
        if a.step == b.step {
            a.param.0 != b.param.0 || a.param == b.param
        } else if from == to {
            a.param.1.is_none() && b.param.1.is_none()
        } else {
            self.successors[from][to / 64] >> (to % 64) & 1 == 1
        }
    }
}

/// The flags that `steps` set on the columns of `table`, or with `None` on resources, events and tuples.
fn set_flags(plan: &Graph, steps: impl Iterator<Item = usize>, table: Option<&Table>) -> Flags {
    let mut setter = Setter {
        flags: Flags::default(),
        table,
    };
    for step in steps {
        for (position, function) in plan.functions_of(step).enumerate() {
            let mut rows = vec![*function.filter];
            let flag = |param| Flag {
                step,
                param: (position, param),
                mode: Mode::Read,
            };
            for (param, access) in function.params.iter().enumerate() {
                match access {
                    Access::Row(term) => rows.push(**term),
                    other => setter.access(other, flag(Some(param))),
                }
            }
            setter.query(&rows, flag(None));
        }
    }
    setter.flags
}

struct Setter<'a> {
    flags: Flags,
    table: Option<&'a Table>,
}

impl Setter<'_> {
    fn access(&mut self, access: &Access, flag: Flag) {
        match *access {
            Access::Row(term) => self.query(&[*term], flag),
            Access::Query(query) => self.query(&[*query.terms, *query.filter], flag),
            Access::Pairs { tuple, mode, sides } => {
                self.global(tuple, Flag { mode, ..flag });
                sides
                    .into_iter()
                    .for_each(|side| self.query(&[*side], flag));
            }
            Access::Recheck(tuple) => {
                self.global(
                    tuple,
                    Flag {
                        mode: Mode::Write,
                        ..flag
                    },
                );
                if let DataKind::Tuple(tuple) = tuple.kind {
                    for part in tuple.sides.into_iter().flatten() {
                        self.query(&[Term::Borrow(part, Mode::Read)], flag);
                    }
                }
            }
            // An index has read its terms before the function starts, as if in another function.
            Access::Index(index) => {
                let function = &index.functions[0];
                let mut terms = vec![*function.filter];
                for param in function.params {
                    if let Access::Row(term) = param {
                        terms.push(**term);
                    }
                }
                let param = (usize::MAX / 2, flag.param.1);
                self.query(&terms, Flag { param, ..flag });
            }
            Access::PairReader(data) | Access::Inbox(data) => self.global(data, flag),
            Access::Reduce(data) => self.access(&Access::Resource(data, Mode::Write), flag),
            // A writer reaches the log only when its function has ended, as if it were the next function.
            Access::Event(data, mode @ Mode::Write) => {
                let param = (usize::MAX - flag.param.0, flag.param.1);
                self.global(
                    data,
                    Flag {
                        param,
                        mode,
                        ..flag
                    },
                );
            }
            Access::Resource(data, mode)
            | Access::OptionalResource(data, mode)
            | Access::Event(data, mode) => {
                self.global(data, Flag { mode, ..flag });
            }
            Access::OneOf(members) | Access::All(members, _) => {
                members.iter().for_each(|member| self.access(member, flag))
            }
            // These borrow no stored value by its type.
            Access::Membership(_)
            | Access::Input(_)
            | Access::Own(_)
            | Access::HiddenInput
            | Access::State(_)
            | Access::Commands
            | Access::World(_)
            | Access::Wrong => {}
        }
    }

    fn set(&mut self, data: &Data, flag: Flag) {
        let flags = self.flags.entry((data.ty.id, discriminant(&data.kind)));
        flags.or_default().push((flag, data.ty.name));
    }

    fn global(&mut self, data: &Data, flag: Flag) {
        if self.table.is_none() {
            self.set(data, flag);
        }
    }

    fn query(&mut self, terms: &[Term], flag: Flag) {
        let Some(table) = self.table else { return };
        let (mut borrows, mut is_exact) = (Vec::new(), true);
        for term in terms {
            term.for_each_leaf(&mut |leaf| {
                is_exact &= leaf.data().is_none_or(is_column);
                match *leaf {
                    Term::Borrow(data, mode) | Term::Each(data, mode) => borrows.push((data, mode)),
                    Term::Changed(data, _) => borrows.push((data, Mode::Read)),
                    _ => {}
                }
            });
        }
        if is_exact && terms.iter().all(|term| matches(term, table)) {
            borrows.retain(|(data, _)| table.find(data.ty.id).is_some());
            for (data, mode) in borrows {
                self.set(data, Flag { mode, ..flag });
            }
        }
    }
}

/// Whether the rows of `table` match a term that names only columns, if disabled entities count.
fn matches(term: &Term, table: &Table) -> bool {
    match *term {
        Term::Borrow(data, _) | Term::Each(data, _) | Term::Changed(data, _) | Term::With(data) => {
            table.find(data.ty.id).is_some()
        }
        Term::Without(data) => table.find(data.ty.id).is_none(),
        Term::All(terms) => terms.iter().all(|it| matches(it, table)),
        Term::Any(terms) => terms.iter().any(|it| matches(it, table)),
        Term::Entity | Term::Optional(_) | Term::Has(_) | Term::Reactive => true,
    }
}

/// Whether each table has this type in all its rows or in none.
fn is_column(data: &Data) -> bool {
    data.component().is_some_and(|it| !it.sparse)
}
