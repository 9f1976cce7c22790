//! Lends the planner its memory, and cuts what it wrote to size.

use super::edges::unpack;
use super::forest::{Forest, ForestNode};
use super::size::{MAX_ENTRIES, Obstacle, Size};
use super::slots::Scope;
use super::{DataSlot, EmitState, Entry, Planner, StatedOrder, StepNotes, Subject};
use crate::meta::data::Data;
use crate::meta::key::Type;
use crate::meta::system::SystemDesc;
use crate::plan::buffer::{Buffer, Heap, KeyMap, NONE, each};
use crate::plan::conflict::{AccessEntry, AccessSet, FilterConstraint};
use crate::plan::graph::{Edge, Phase, Scheduled, Section, Step, StepId};
use crate::plan::message::Word::{Number, Text};
use crate::plan::message::{Code, Message, write_type};
use crate::plan::nesting::{Nesting, Relation, too_deep};
use crate::plan::registry::{DataInfo, Region, RegionKind};
use crate::plan::tree::{Layout, Site};

/// Whether a layout could be planned.
#[derive(Clone, Copy, Debug)]
pub struct PlanResult {
    sound: bool,
    pub(super) fault: Option<(Site, Message)>,
}

impl PlanResult {
    /// Where the mistake to report is. There is none if a nested schedule has reported it.
    pub const fn site(&self) -> Option<Site> {
        if let Some((site, _)) = &self.fault {
            Some(*site)
        } else {
            None
        }
    }

    /// Fails the constant that is being evaluated, at the caller's line, if there is a mistake.
    #[track_caller]
    pub const fn raise(&self) {
        if let Some((_, message)) = &self.fault {
            message.raise();
        }
    }

    /// Whether there is no mistake, in the layout or in a schedule that it nests.
    pub const fn is_sound(&self) -> bool {
        self.sound
    }

    /// The result of checking `nesting` alone.
    pub const fn of(nesting: &Nesting) -> Self {
        Self {
            sound: nesting.health.is_sound(),
            fault: nesting.fault(),
        }
    }

    /// This result if it has a mistake to report, and else `other`.
    pub const fn or(&'static self, other: &'static Self) -> &'static Self {
        if self.fault.is_some() { self } else { other }
    }
}

/// The lengths of a finished plan's arrays, each named after its method of [`PlanBuffers`]. All are zero
/// unless the layout is sound.
#[derive(Clone, Copy, Debug)]
pub struct Lengths {
    pub systems: usize,
    pub steps: usize,
    pub edges: usize,
    pub sections: usize,
    pub regions: usize,
    pub data: usize,
    pub text: usize,
}

/// A plan in arrays that have room to spare. Its parameters are fields of the layout's [`Size`].
#[derive(Debug)]
pub struct PlanBuffers<const ENTRIES: usize, const ACCESSES: usize, const EDGES: usize> {
    /// Whether planning succeeded.
    pub verdict: PlanResult,
    /// How much of each array is used.
    pub len: Lengths,
    pub(super) systems: [Option<(&'static SystemDesc, bool)>; ENTRIES],
    pub(super) steps: [Step; ENTRIES],
    pub(super) edges: [u64; EDGES],
    pub(super) sections: [Section; ENTRIES],
    pub(super) regions: [Region; ENTRIES],
    pub(super) data: [Option<&'static Data>; ACCESSES],
}

impl<const ENTRIES: usize, const ACCESSES: usize, const EDGES: usize>
    PlanBuffers<ENTRIES, ACCESSES, EDGES>
{
    /// Plans `layout`. No parameter may be less than its field in `size`.
    pub const fn new<const CONSTRAINTS: usize, const WORDS: usize>(
        layout: &Layout,
        size: &Size,
    ) -> Self {
        let (start, end) = (StepId(0), StepId(0));
        let mut buffers = Self {
            verdict: PlanResult {
                sound: false,
                fault: None,
            },
            len: Lengths {
                systems: 0,
                steps: 0,
                edges: 0,
                sections: 0,
                regions: 0,
                data: 0,
                text: 0,
            },
            systems: [None; ENTRIES],
            steps: [Step::APPLY; ENTRIES],
            edges: [0; EDGES],
            sections: [Section {
                phase: Phase::Jobs,
                start,
                end,
            }; ENTRIES],
            regions: [Region {
                kind: RegionKind::Parallel,
                start,
                end,
            }; ENTRIES],
            data: [None; ACCESSES],
        };
        match size.obstacle {
            None => buffers.plan::<CONSTRAINTS, WORDS>(layout),
            Some(obstacle) => buffers.verdict.fault = refuse(layout, obstacle),
        }
        buffers
    }

    const fn plan<const CONSTRAINTS: usize, const WORDS: usize>(&mut self, layout: &Layout) {
        let (mut subject_keys, mut slot_keys) =
            ([KeyMap::VACANT; ENTRIES], [KeyMap::VACANT; ACCESSES]);
        let mut accesses = [AccessEntry::BLANK; ACCESSES];
        let mut filters = [FilterConstraint::End; ACCESSES];
        let (mut subjects, mut scopes) = ([Subject::NEW; ENTRIES], [Scope::BLANK; ENTRIES]);
        let (mut entries, mut notes) = ([Entry::BLANK; ENTRIES], [StepNotes::BLANK; ENTRIES]);
        let (mut stated_orders, mut reach) = ([StatedOrder::BLANK; CONSTRAINTS], [0; WORDS]);
        let (mut ready, mut pending) = ([0; ENTRIES], [0; ENTRIES]);
        let (mut slots, mut nodes) = ([DataSlot::BLANK; ACCESSES], [ForestNode::BLANK; ACCESSES]);
        let (mut stack, mut hits) = ([0; ACCESSES], [0; ACCESSES]);
        let mut planner = Planner {
            layout,
            fault: None,
            subject_keys: KeyMap::new(&mut subject_keys),
            subjects: Buffer::new(&mut subjects),
            entries: Buffer::new(&mut entries),
            scopes: Buffer::new(&mut scopes),
            stated_orders: Buffer::new(&mut stated_orders),
            ready: Heap(Buffer::new(&mut ready)),
            reach: Buffer::new(&mut reach),
            cursor: EmitState {
                pending: Buffer::new(&mut pending),
                guard: None,
                parallel_start: NONE,
                highest: NONE,
                sync_point: None,
            },
            notes: Buffer::new(&mut notes),
            access_set: AccessSet::new(&mut accesses, &mut filters),
            slot_keys: KeyMap::new(&mut slot_keys),
            slots: Buffer::new(&mut slots),
            forest: Forest {
                nodes: &mut nodes,
                last: ACCESSES - 1,
                stack: Buffer::new(&mut stack),
                hits: Buffer::new(&mut hits),
            },
            systems: Buffer::new(&mut self.systems),
            steps: Buffer::new(&mut self.steps),
            edges: Buffer::new(&mut self.edges),
            sections: Buffer::new(&mut self.sections),
            regions: Buffer::new(&mut self.regions),
        };
        if planner.run().is_err() {
            self.verdict.fault = planner.fault;
            return;
        }
        let mut data = Buffer::new(&mut self.data);
        each!(for slot in planner.slots.as_slice() {
            if let named @ Some(_) = slot.whole.data() {
                data.push(named);
            }
        });
        self.len = Lengths {
            systems: planner.systems.len,
            steps: planner.steps.len,
            edges: planner.edges.len,
            sections: planner.sections.len,
            regions: planner.regions.len,
            data: data.len,
            text: 0,
        };
        self.len.text = self.write_names(&mut []);
        self.verdict.sound = true;
    }

    /// Writes the names that have generic arguments, each ended by a zero, and returns their length.
    const fn write_names(&self, text: &mut [u8]) -> usize {
        let mut out = Buffer::new(text);
        each!(for index in (0..self.len.systems + self.len.data) {
            let ty = if index < self.len.systems {
                self.systems[index].expect("the length is right").0.ty
            } else {
                self.data[index - self.len.systems]
                    .expect("the length is right")
                    .ty
            };
            if let [_, ..] = ty.arguments {
                write_type(&mut out, ty, &[]);
                out.push(0);
            }
        });
        out.len
    }

    /// The names of generic systems and data, for [`Self::systems`] and [`Self::data`].
    pub const fn text<const N: usize>(&self) -> [u8; N] {
        let mut text = [0; N];
        self.write_names(&mut text);
        text
    }

    /// The systems.
    pub const fn systems<const N: usize>(&self, mut text: &'static [u8]) -> [Scheduled; N] {
        let mut systems = [Scheduled {
            desc: SystemDesc::NOBODY,
            name: "",
            enabled: true,
        }; N];
        each!(for index in (0..N) {
            let (desc, enabled) = self.systems[index].expect("the length is right");
            systems[index] = Scheduled {
                desc,
                name: take_name(desc.ty, &mut text),
                enabled,
            };
        });
        systems
    }

    /// The components, contracts, resources, events and tuples.
    pub const fn data<const N: usize>(&self, mut text: &'static [u8]) -> [DataInfo; N] {
        each!(for index in (0..self.len.systems) {
            let (desc, _) = self.systems[index].expect("the length is right");
            take_name(desc.ty, &mut text);
        });
        let mut list = [DataInfo::NOTHING; N];
        each!(for index in (0..N) {
            let data = self.data[index].expect("the length is right");
            list[index] = DataInfo {
                data,
                name: take_name(data.ty, &mut text),
            };
        });
        list
    }

    /// The resources in `needs`.
    pub const fn needs<const N: usize>(&self, layout: &Layout) -> [&'static Data; N] {
        let mut needs = [DataInfo::NOTHING.data; N];
        each!(for index in (0..N) {
            needs[index] = layout.needs[index].0;
        });
        needs
    }

    /// The edges.
    pub const fn edges<const N: usize>(&self) -> [Edge; N] {
        let mut edges = [unpack(0); N];
        each!(for index in (0..N) {
            edges[index] = unpack(self.edges[index]);
        });
        edges
    }

    /// The steps.
    pub const fn steps<const N: usize>(&self) -> [Step; N] {
        *self.steps.first_chunk().expect("the length is right")
    }

    /// The sections.
    pub const fn sections<const N: usize>(&self) -> [Section; N] {
        *self.sections.first_chunk().expect("the length is right")
    }

    /// The blocks and nested schedules.
    pub const fn regions<const N: usize>(&self) -> [Region; N] {
        *self.regions.first_chunk().expect("the length is right")
    }
}

/// The name of `ty`, from the front of `text` if it has arguments.
const fn take_name(ty: &Type, text: &mut &'static [u8]) -> &'static str {
    let [_, ..] = ty.arguments else {
        return ty.name;
    };
    let mut len = 0;
    while text[len] != 0 {
        len += 1;
    }
    let name = text.split_at(len).0;
    *text = text.split_at(len + 1).1;
    if let Ok(name) = str::from_utf8(name) {
        name
    } else {
        ty.name
    }
}

const fn refuse(layout: &Layout, obstacle: Obstacle) -> Option<(Site, Message)> {
    let message = match obstacle {
        Obstacle::BrokenSchedule => return None,
        Obstacle::TooMany => Message::new(
            Code::TooLarge,
            "`{0}` has more than {1} entries, counting those of nested schedules wherever they \
             stand.\nSplit it into several solvers, or use `repeat` in place of copies.",
            &[Text(layout.name), Number(MAX_ENTRIES as i128)],
        ),
        Obstacle::TooDeep => too_deep(Relation::Nests, layout.name),
    };
    Some((0, message))
}
