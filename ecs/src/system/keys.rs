//! Checks that equal keys mean equal types, which every proof of the planner assumes.

use core::any::TypeId;

use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::meta::data::{Data, DataKind};
use crate::meta::key::{Key, Type};
use crate::meta::system::{Access, SystemDesc};
use crate::meta::term::Term;
use crate::plan::hidden::{Layout, Node};

/// The types that were seen so far, by key.
#[derive(Default)]
pub(crate) struct Keys(FxHashMap<Key, TypeId>);

impl Keys {
    /// Checks every entry as it was written. A plan will not do: it has merged those of one key.
    pub(crate) fn layout(&mut self, layout: &Layout) -> Result<(), Error> {
        self.resources(layout)?;
        let mut outcome = Ok(());
        for item in layout.sections.iter().flat_map(|(_, items)| *items) {
            item.node.for_each(&mut |node| {
                if outcome.is_ok() {
                    outcome = self.node(node);
                }
            });
        }
        outcome
    }

    fn node(&mut self, node: &Node) -> Result<(), Error> {
        match node {
            Node::System(system) => self.system(system),
            Node::Schedule(ty, layout) => self.ty(ty).and_then(|()| self.resources(layout)),
            Node::Block(..) | Node::Filled(..) | Node::Operand(_) | Node::Broken => Ok(()),
        }
    }

    fn resources(&mut self, layout: &Layout) -> Result<(), Error> {
        let mut resources = layout.needs.iter().chain(layout.provides);
        resources.try_for_each(|(data, _)| self.data(data))
    }

    pub(crate) fn system(&mut self, system: &SystemDesc) -> Result<(), Error> {
        self.ty(system.ty)?;
        system
            .after
            .iter()
            .chain(system.before)
            .try_for_each(|target| self.ty(target.ty))?;
        for function in system.functions {
            self.term(function.filter)?;
            function
                .params
                .iter()
                .try_for_each(|access| self.access(access))?;
        }
        Ok(())
    }

    pub(crate) fn access(&mut self, access: &Access) -> Result<(), Error> {
        match *access {
            Access::Row(term) | Access::Membership(term) => self.term(term),
            Access::Query(selection) => self
                .term(selection.terms)
                .and_then(|()| self.term(selection.filter)),
            Access::Pairs { tuple, sides, .. } => self
                .data(tuple)
                .and_then(|()| sides.iter().try_for_each(|side| self.term(side))),
            Access::Recheck(data) | Access::PairReader(data) | Access::Event(data, _) => {
                self.data(data)
            }
            Access::Index(index) => self.system(index),
            Access::Reduce(data) | Access::Inbox(data) => self.data(data),
            Access::Resource(data, _) | Access::OptionalResource(data, _) => self.data(data),
            Access::OneOf(members) | Access::All(members, _) => {
                members.iter().try_for_each(|access| self.access(access))
            }
            Access::Input(_)
            | Access::Own(_)
            | Access::HiddenInput
            | Access::Wrong
            | Access::State(_)
            | Access::Commands
            | Access::World(_) => Ok(()),
        }
    }

    fn term(&mut self, term: &Term) -> Result<(), Error> {
        let mut outcome = Ok(());
        term.for_each_leaf(&mut |leaf| {
            if let (Ok(()), Some(data)) = (&outcome, leaf.data()) {
                outcome = self.data(data);
            }
        });
        outcome
    }

    pub(crate) fn data(&mut self, data: &Data) -> Result<(), Error> {
        self.ty(data.ty)?;
        let (types, related): (&[&Type], [&[&Data]; 3]) = match data.kind {
            DataKind::Component(it) => (it.on, [it.implements, &[], &[]]),
            DataKind::Contract(it) => (it.excludes, [it.extends, &[], &[]]),
            DataKind::Tuple(it) => (&[], [it.implements, it.sides[0], it.sides[1]]),
            DataKind::Resource(_) | DataKind::Event => return Ok(()),
        };
        types.iter().try_for_each(|ty| self.ty(ty))?;
        related
            .into_iter()
            .flatten()
            .try_for_each(|data| self.data(data))
    }

    pub(crate) fn ty(&mut self, ty: &Type) -> Result<(), Error> {
        if *self.0.entry(ty.key).or_insert(ty.id) == ty.id {
            Ok(())
        } else {
            Err(Error::SameKey { name: ty.name })
        }
    }
}
