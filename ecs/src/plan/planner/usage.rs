//! Gives each piece of data a slot, and checks that the solver provides what its systems use.

use super::{DataSlot, Outcome, Planner};
use crate::meta::data::{Data, DataKind};
use crate::plan::buffer::{NONE, attempt, each};
use crate::plan::conflict::{AccessEntry, AccessSource, Place};
use crate::plan::message::Word::{Name, Text};
use crate::plan::message::{Code, Message, holds_namesake};
use crate::plan::tree::{LayoutKind, Site};

/// The slot of the group's input.
const INPUT: usize = 0;
/// The slot of `&World`.
pub(super) const WORLD: usize = 1;

impl Planner<'_> {
    pub(super) const fn declare_needs(&mut self) -> Outcome {
        self.slots.push(DataSlot::of(Place::Input));
        self.slots.push(DataSlot::of(Place::World));
        each!(for provided in self.layout.provides {
            attempt!(self.refuse_state(provided, "provides"));
        });
        each!(for need in self.layout.needs {
            attempt!(self.refuse_state(need, "needs"));
            let slot = self.slot(Place::Global(need.0));
            if core::mem::replace(&mut self.slots.items[slot].provided, true) {
                let template = "`{0}` is twice in `needs`.\nRemove one.";
                let message = Message::new(Code::Misuse, template, &[Name(need.0.ty)]);
                return self.fail_at(need.1, message);
            }
        });
        Ok(())
    }

    const fn refuse_state(&mut self, &(data, site): &(&Data, Site), list: &str) -> Outcome {
        if data.state().is_none() {
            return Ok(());
        }
        let template = "`{0}` is a state, which a solver creates by itself.\n\
                        Remove it from `{1}`. To start with another value, call `set_state`.";
        self.fail_at(
            site,
            Message::new(Code::ReadOnly, template, &[Name(data.ty), Text(list)]),
        )
    }

    /// Notes that the plan has the resource `data`, with no need of the host.
    pub(super) const fn provide(&mut self, data: &'static Data) {
        let slot = self.slot(Place::Global(data));
        self.slots.items[slot].provided = true;
    }

    const fn slot(&mut self, place: Place) -> usize {
        let (key, place) = match place {
            Place::Column(data) | Place::Structure(Some(data)) => {
                (data.ty.key.0, Place::Column(data))
            }
            // One type may be several kinds of data, and one contract may list both components and
            // tuples. Those never overlap, so each gets a key of its own.
            Place::Global(data) if matches!(data.kind, DataKind::Event) => {
                (data.ty.key.0 ^ 1, place)
            }
            Place::Global(data) => (data.ty.key.0 ^ 2, place),
            Place::TupleState(data) => (!data.ty.key.0, place),
            Place::Index(_) => return NONE,
            Place::Input => return INPUT,
            Place::World => return WORLD,
            Place::Structure(None) | Place::State | Place::Own | Place::Commands => return NONE,
        };
        let slot = self.slot_keys.index(key, self.slots.len);
        if slot == self.slots.len {
            self.slots.push(DataSlot::of(place));
        }
        slot
    }

    /// Finds the slots of the accesses from `start` on, which `entry` made.
    pub(super) const fn record_usage(&mut self, entry: usize, start: usize) {
        each!(for index in (start..self.access_set.accesses.len) {
            let AccessEntry { place, source, .. } = self.access_set.accesses.items[index];
            let slot = self.slot(place);
            match (place, source) {
                (Place::Structure(_), _) => continue,
                (Place::TupleState(_), AccessSource::Recheck) => {
                    self.slots.items[slot].provided = true
                }
                (
                    Place::Global(_) | Place::TupleState(_),
                    AccessSource::Borrow | AccessSource::Reduce,
                ) if self.slots.items[slot].first_user == NONE => {
                    self.slots.items[slot].first_user = entry;
                }
                _ => {}
            }
            self.forest.nodes[index].slot = slot;
        });
    }

    /// Whether a `Reduce` adds to this resource. That has no optional form.
    const fn is_reduced(&self, resource: &Data) -> bool {
        each!(for access in self.access_set.accesses.as_slice() {
            if let (Place::Global(data), AccessSource::Reduce) = (access.place, access.source)
                && data.ty.is(resource.ty)
            {
                return true;
            }
        });
        false
    }

    /// A schedule leaves this to the solvers that nest it.
    pub(super) const fn check_usage(&mut self) -> Outcome {
        let LayoutKind::Solver = self.layout.author else {
            return Ok(());
        };
        each!(for index in (0..self.slots.len) {
            let slot = &self.slots.items[index];
            if slot.provided || slot.first_user == NONE {
                continue;
            }
            let Some(data) = slot.whole.data() else {
                continue;
            };
            let template = match &data.kind {
                DataKind::Resource(resource) if !resource.supplied && self.is_reduced(data) => {
                    "{0} uses the resource `{1}`, and nothing provides it.\nDeclare it with \
                     `#[{2}(default)]`, or add `needs({1})` to the solver."
                }
                DataKind::Resource(resource) if !resource.supplied => {
                    "{0} uses the resource `{1}`, and nothing provides it.\nAdd `needs({1})` to \
                     the solver, declare it with `#[{2}(default)]`, or take `Option<Res<{1}>>`."
                }
                DataKind::Tuple(tuple) if tuple.bounded => {
                    "{0} uses the tuple `{1}`, which has `bounds` and so gains pairs only when it \
                     is rechecked.\nAdd the job `recheck::<{1}>` to the solver."
                }
                _ => continue,
            };
            let attribute = if data.is_configuration() {
                "configuration"
            } else {
                "resource"
            };
            // The template leaves this word out, but it makes the message give the module.
            let mut namesake = Text("");
            each!(for need in self.layout.needs {
                if holds_namesake(need.0.ty, data.ty) {
                    namesake = Name(need.0.ty);
                }
            });
            let user = self.caller(slot.first_user);
            let words = [user, Name(data.ty), Text(attribute), namesake];
            let site = self.entries.items[slot.first_user].site;
            return self.fail_at(site, Message::new(Code::Missing, template, &words));
        });
        Ok(())
    }
}
