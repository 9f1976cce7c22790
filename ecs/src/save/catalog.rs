//! The types that a solver knows, by the names that they have in saves.

use core::any::TypeId;
use std::collections::{BTreeSet, HashMap};

use rustc_hash::FxHashSet;

use crate::error::{Error, SaveError, SaveErrorKind};
use crate::meta::data::{Data, DataKind, Namespace};
use crate::meta::key::{Argument, Type};
use crate::meta::saved_name::SavedName;
use crate::meta::type_info::TypeInfo;
use crate::pairs::declare::Rules;
use crate::solver::api::Solver;
use crate::world::component::ComponentInfo;
use crate::world::event::EventInfo;
use crate::world::states::StateInfo;

pub(super) struct Catalog {
    pub(super) solver: &'static str,
    /// In the order in which they were found.
    pub(super) all: Vec<&'static Data>,
    known: FxHashSet<(Namespace, TypeId)>,
    /// `None` for a name that only types which saves cannot hold have, and several of them.
    by_name: HashMap<(Namespace, String), Option<&'static Data>>,
}

/// How the values of a type are stored.
pub(super) fn value_type(data: &Data) -> Option<&'static TypeInfo> {
    match data.kind {
        DataKind::Component(_) => data.info::<ComponentInfo>().map(|it| &it.value),
        DataKind::Resource(_) => data.info(),
        DataKind::Event => data.info::<EventInfo>().map(|it| it.value),
        DataKind::Tuple(_) => data.info::<Rules>().map(|it| &it.value),
        DataKind::Contract(_) => None,
    }
}

/// The components that one requires by its own option.
pub(super) fn required_by(data: &Data) -> impl Iterator<Item = &'static Data> + use<> {
    let required = data
        .info::<ComponentInfo>()
        .map_or(&[][..], |it| it.requires);
    required.iter().map(|it| (it.info)().value.data)
}

/// Each text that `ty` is called by.
fn names_of(ty: &Type) -> Vec<String> {
    let (open, separator, close) = ty.punctuation();
    let mut names: Vec<_> = ty.saved_names().map(|it| format!("{it}{open}")).collect();
    for (position, argument) in ty.arguments.iter().enumerate() {
        let separator = if position == 0 { "" } else { separator };
        let forms = match argument {
            Argument::Type(ty) => names_of(ty),
            Argument::Value(value) => vec![value.to_string()],
        };
        let longer = names.iter().flat_map(|start| {
            forms
                .iter()
                .map(move |it| format!("{start}{separator}{it}"))
        });
        names = longer.collect();
    }
    names.into_iter().map(|it| it + close).collect()
}

impl Catalog {
    /// Fails if two types that saves can hold have one name.
    pub(super) fn of<S: Solver>() -> Result<Self, Error> {
        let mut types: Vec<_> = S::PLAN
            .all_data()
            .chain(S::BUILT_IN.iter().copied())
            .collect();
        types.extend(S::PLAN.graph().transitions().map(|(it, _)| it.state));
        S::LAYOUT.for_each_layout(&mut |it| types.extend(it.stores.iter().flatten().flatten()));
        Self::new(S::PLAN.name(), types)
    }

    fn new(solver: &'static str, mut pending: Vec<&'static Data>) -> Result<Self, Error> {
        let mut catalog = Self {
            solver,
            all: Vec::new(),
            known: FxHashSet::default(),
            by_name: HashMap::new(),
        };
        pending.reverse();
        while let Some(data) = pending.pop() {
            let Some(ty) = value_type(data).filter(|_| !catalog.knows(data)) else {
                continue;
            };
            catalog.add(data)?;
            pending.extend(required_by(data));
            if let DataKind::Tuple(tuple) = data.kind {
                pending.extend(tuple.sides.into_iter().flatten());
            }
            if let Some(state) = StateInfo::of(ty) {
                pending.push(state.scope);
                pending.extend(state.within.map(|it| it.state.value.data));
            }
        }
        Ok(catalog)
    }

    fn add(&mut self, data: &'static Data) -> Result<(), Error> {
        let namespace = data.namespace();
        self.all.push(data);
        self.known.insert((namespace, data.ty.id));
        for name in names_of(data.ty) {
            if !data.is_saved {
                let key = (namespace, format!("{}::{name}", data.ty.module));
                self.by_name.entry(key).or_insert(Some(data));
            }
            let entry = self
                .by_name
                .entry((namespace, name.clone()))
                .or_insert(Some(data));
            match *entry {
                Some(other) if other.ty.id == data.ty.id => {}
                Some(other) if other.is_saved && data.is_saved => {
                    return Err(same_name(&name, other, data));
                }
                Some(other) if other.is_saved => {}
                _ => *entry = data.is_saved.then_some(data),
            }
        }
        Ok(())
    }

    pub(super) fn knows(&self, data: &Data) -> bool {
        self.known.contains(&(data.namespace(), data.ty.id))
    }

    pub(super) fn find(&self, namespace: Namespace, name: &str) -> Option<&'static Data> {
        *self.by_name.get(&(namespace, name.to_owned()))?
    }

    /// The name of a type in a save. One that has no values may have a namesake, and then has its module too.
    pub(super) fn name(&self, data: &'static Data) -> SavedName {
        let name = SavedName::Data(data).to_string();
        match self.by_name.get(&(data.namespace(), name.clone())) {
            Some(other) if other.is_none_or(|it| it.ty.id != data.ty.id) => {
                SavedName::Text(format!("{}::{name}", data.ty.module).into())
            }
            _ => SavedName::Text(name.into()),
        }
    }

    /// Fails unless the solver knows all these types, whose values are to be `action`.
    pub(super) fn require(&self, types: &[&TypeInfo], action: &str) -> Result<(), Error> {
        let unknown = || types.iter().filter(|it| !self.knows(it.data));
        let Some(first) = unknown().next() else {
            return Ok(());
        };
        let names: BTreeSet<_> = unknown().map(|it| it.data.ty.to_string()).collect();
        let message = format_args!(
            "`{}` cannot be {action}, because `{}` does not know it: add `stores({})` to the solver",
            (first.name)(),
            self.solver,
            Vec::from_iter(names).join(", ")
        );
        Err(SaveError::new(SaveErrorKind::Unknown, message).into())
    }
}

fn same_name(name: &str, first: &Data, second: &Data) -> Error {
    let [first, second] = [first, second].map(|it| format!("{}::{}", it.ty.module, it.ty));
    let message = format_args!(
        "`{first}` and `{second}` are both called `{name}` in saves: give one of them the option `name = \"..\"`"
    );
    SaveError::new(SaveErrorKind::SameName, message).into()
}
