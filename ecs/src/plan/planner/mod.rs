//! Turns a [`Layout`] into steps and edges, or finds its first mistake.
//!
//! The passes, in order: `size` measures, `phases` collects the phases that nested entries bring,
//! `flatten` lists the entries, with `slots` for what fills those, `order` resolves stated orders and sorts `parallel` blocks, `emit`
//! writes the steps, with `indexes` for their upkeep, `usage` checks resources and tuples, and `edges` connects the steps. Each takes
//! about linear time, since constants are evaluated by an interpreter.

mod blame;
pub(super) mod buffers;
mod edges;
mod emit;
mod flatten;
mod forest;
mod indexes;
mod order;
mod phases;
pub(super) mod size;
mod slots;
#[cfg(test)]
mod tests;
mod usage;

use super::buffer::{Buffer, Heap, KeyMap, NONE, attempt};
use super::conflict::{AccessEntry, AccessSet, Place};
use super::graph::{Rule, Section, Step, StepId, SystemId};
use super::message::Message;
use super::registry::Region;
use super::tree::{Block, Layout, Modifier, Node, Site};
use crate::meta::key::Type;
use crate::meta::system::SystemDesc;
use crate::meta::term::Mode;

/// Planning has stopped, and [`Planner::fault`] says why.
struct Stop;

type Outcome = Result<(), Stop>;

/// What an [`Entry`] is.
#[derive(Clone, Copy)]
enum What {
    /// A phase or a group: the root of a tree of entries.
    Section,
    Block(&'static Block),
    /// A nested schedule's `jobs`, or one of its other phases where that joins the solver's.
    Schedule(&'static Type),
    System(&'static SystemDesc),
    /// The action method at this position in the system's functions.
    Method(&'static SystemDesc, u32),
    /// One of the conditions of the block that it is in.
    Operand(&'static SystemDesc),
}

/// One place in the layout. Entries are kept in written order, each before those inside it, and
/// refer to each other by position or [`NONE`].
#[derive(Clone, Copy)]
struct Entry {
    what: What,
    modifiers: Option<&'static [Modifier]>,
    /// Where the macro call being planned names this entry, or the nested schedule around it.
    site: Site,
    section: usize,
    parent: usize,
    /// The first entry that is not inside it.
    end: usize,
    /// Its first child and its next sibling, in running order.
    first: usize,
    next: usize,
    /// Its system or schedule, or a block's condition.
    subject: usize,
    /// The previous place where its subject stands.
    previous: usize,
    again: bool,
    deferred: bool,
    /// Whether it is a slot whose list the macro call being planned has written.
    is_own_filling: bool,
    /// The lowest `order` that it states, or that is stated in it outside nested schedules.
    order: Option<i32>,
    /// The heads of two lists of stated orders: those that this entry waits for, and those that
    /// sort other members after it.
    incoming: usize,
    outgoing: usize,
    sorting: SortState,
    steps: IndexRange,
}

impl Entry {
    const BLANK: Self = Self {
        what: What::Section,
        modifiers: None,
        site: 0,
        section: 0,
        parent: NONE,
        end: 0,
        first: NONE,
        next: NONE,
        subject: NONE,
        previous: NONE,
        again: false,
        deferred: false,
        is_own_filling: false,
        order: None,
        incoming: NONE,
        outgoing: NONE,
        sorting: SortState::BLANK,
        steps: IndexRange::EMPTY,
    };

    const fn is_parallel(&self) -> bool {
        matches!(self.what, What::Block(Block::Parallel))
    }

    /// The entry's sort key in a `parallel` block: its `order`, or zero.
    const fn rank(&self) -> i32 {
        if let Some(order) = self.order {
            order
        } else {
            0
        }
    }
}

/// A range of positions.
#[derive(Clone, Copy)]
struct IndexRange {
    start: usize,
    end: usize,
}

impl IndexRange {
    const EMPTY: Self = Self { start: 0, end: 0 };
}

/// A system, a schedule or an index. All entries that name it share one `Subject`.
#[derive(Clone, Copy)]
struct Subject {
    /// The last entry where it stands, and the last without `.again()`.
    last: usize,
    last_plain: usize,
    hoisted: Option<HoistedPhases>,
    /// Whether the planner has already run, or skipped, the check of this system.
    checked: bool,
    enabled: bool,
    id: Option<SystemId>,
    last_step: usize,
    /// For an index: the step of its last upkeep, and the steps after that which are known to leave it current.
    upkeep: IndexRange,
}

impl Subject {
    const NEW: Self = Self {
        last: NONE,
        last_plain: NONE,
        hoisted: None,
        checked: false,
        enabled: true,
        id: None,
        last_step: NONE,
        upkeep: IndexRange {
            start: NONE,
            end: NONE,
        },
    };
}

/// A nested schedule's phases, or a system's action methods, which join the solver's phases.
#[derive(Clone, Copy)]
struct HoistedPhases {
    node: &'static Node,
    site: Site,
    /// What its first place puts in its slots.
    scope: usize,
    disabled: bool,
    /// The node is only in groups, so nothing has checked it against the input of `jobs`.
    only_in_groups: bool,
}

/// A stated order between two entries.
#[derive(Clone, Copy)]
struct StatedOrder {
    /// The two entries, in the stated order.
    earlier: usize,
    later: usize,
    /// `earlier` and `later`, or the members that hold them if they meet in a `parallel` block.
    from: usize,
    to: usize,
    rule: Rule,
    /// Whether this order sorts a `parallel` block.
    sorts: bool,
    /// The next stated order with the same `to`, and the next that sorts with the same `from`.
    next_incoming: usize,
    next_outgoing: usize,
}

impl StatedOrder {
    const BLANK: Self = Self {
        earlier: 0,
        later: 0,
        from: 0,
        to: 0,
        rule: Rule::After,
        sorts: false,
        next_incoming: NONE,
        next_outgoing: NONE,
    };
}

/// What is known of a member of a `parallel` block.
#[derive(Clone, Copy)]
struct SortState {
    /// Its position among the members, as written.
    index: usize,
    /// Where its bits start in `Planner::reach`.
    row: usize,
    /// How many of the members that it comes after are not yet sorted.
    waiting: usize,
    /// The stated order by which the search for a cycle left this member.
    trail: usize,
    /// The steps of the members with the next lower `order`.
    lower_rank: IndexRange,
}

impl SortState {
    const BLANK: Self = Self {
        index: 0,
        row: 0,
        waiting: 0,
        trail: NONE,
        lower_rank: IndexRange::EMPTY,
    };
}

/// What the later passes need to know of a step.
#[derive(Clone, Copy)]
struct StepNotes {
    /// The entry whose system or condition the step calls, or for which it updates an index.
    entry: usize,
    /// The subject that the step calls.
    subject: usize,
    accesses: IndexRange,
    /// The first step of the outermost `parallel` block around it.
    parallel_start: usize,
    has_commands: bool,
    /// Whether the step is a per-entity job that can run on any part of its rows.
    tiles: bool,
    /// Whether the step is the last of a loop, and so of its stage.
    ends_loop: bool,
    /// The last step that has an edge from this one.
    last_successor: usize,
}

impl StepNotes {
    const BLANK: Self = Self {
        entry: NONE,
        subject: NONE,
        accesses: IndexRange::EMPTY,
        parallel_start: NONE,
        has_commands: false,
        tiles: false,
        ends_loop: false,
        last_successor: NONE,
    };
}

/// Something that changes the whole world, so that it conflicts with every sibling.
#[derive(Clone, Copy)]
struct SyncPoint {
    step: usize,
    /// The job that causes it.
    entry: usize,
    /// A template that says how.
    reason: &'static str,
}

/// What the `emit` pass carries from one entry to the next.
struct EmitState<'a> {
    /// The steps whose commands have no place to apply yet.
    pending: Buffer<'a, usize>,
    guard: Option<StepId>,
    parallel_start: usize,
    /// The system with the highest stated `order` so far, in this section or nested schedule.
    highest: usize,
    sync_point: Option<SyncPoint>,
}

/// One piece of data that steps access.
#[derive(Clone, Copy)]
struct DataSlot {
    /// An unfiltered write of the data.
    whole: AccessEntry,
    /// Whether the data is a contract or implements one, and so may overlap other slots.
    related: bool,
    /// The first entry that requires the data.
    first_user: usize,
    /// Whether the data is in `needs` or `provides`, or is a tuple that is rechecked.
    provided: bool,
}

impl DataSlot {
    const BLANK: Self = Self::of(Place::Input);

    const fn of(place: Place) -> Self {
        let whole = AccessEntry {
            place,
            mode: Mode::Write,
            ..AccessEntry::BLANK
        };
        let related =
            matches!(whole.data(), Some(data) if data.is_contract() || !data.parents().is_empty());
        Self {
            whole,
            related,
            first_user: NONE,
            provided: false,
        }
    }
}

/// The state of all passes, in memory that `PlanBuffers::new` lends.
struct Planner<'a> {
    layout: &'a Layout,
    fault: Option<(Site, Message)>,
    subject_keys: KeyMap<'a>,
    subjects: Buffer<'a, Subject>,
    entries: Buffer<'a, Entry>,
    scopes: Buffer<'a, slots::Scope>,
    stated_orders: Buffer<'a, StatedOrder>,
    ready: Heap<'a>,
    /// For each member of a `parallel` block, a bit for each sibling that it comes after.
    reach: Buffer<'a, u128>,
    cursor: EmitState<'a>,
    /// What is known of each step beside the step itself.
    notes: Buffer<'a, StepNotes>,
    access_set: AccessSet<'a>,
    slot_keys: KeyMap<'a>,
    slots: Buffer<'a, DataSlot>,
    forest: forest::Forest<'a>,
    systems: Buffer<'a, Option<(&'static SystemDesc, bool)>>,
    steps: Buffer<'a, Step>,
    edges: Buffer<'a, u64>,
    sections: Buffer<'a, Section>,
    regions: Buffer<'a, Region>,
}

impl Planner<'_> {
    const fn run(&mut self) -> Outcome {
        attempt!(self.declare_needs());
        attempt!(self.collect_hoisted_phases());
        attempt!(self.flatten());
        attempt!(self.resolve_orders());
        attempt!(self.emit_sections());
        attempt!(self.connect());
        self.check_usage()
    }

    /// The position of `ty` among the subjects.
    const fn subject(&mut self, ty: &Type) -> usize {
        let index = self.subject_keys.index(ty.key.0, self.subjects.len);
        if index == self.subjects.len {
            self.subjects.push(Subject::NEW);
        }
        index
    }

    /// The children of the innermost entry around both `a` and `b` that hold each of them. None if
    /// they are in different sections, or one holds the other.
    const fn siblings(&self, mut a: usize, mut b: usize) -> Option<(usize, usize)> {
        let entries = &*self.entries.items;
        while entries[a].parent != entries[b].parent {
            // Parents come first, so the later parent cannot be around the other entry.
            match (entries[a].parent, entries[b].parent) {
                (NONE, _) | (_, NONE) => return None,
                (x, y) if x > y => a = x,
                (_, y) => b = y,
            }
        }
        if a == b || entries[a].parent == NONE {
            None
        } else {
            Some((a, b))
        }
    }
}
