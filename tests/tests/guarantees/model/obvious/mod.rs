//! The manual, written as plainly as can be. It takes its ids from the real world.

mod jobs;
mod ties;
mod trees;

use std::collections::{BTreeMap, BTreeSet};

use ecs::Entity;

pub use self::ties::Ties;
use super::data::{Part, Reaction, Set, reactions};
use super::look::{Looks, Pairing};
use super::operations::Change;
use super::witness::{self, Hook};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// The entity is dead or despawned. For a command that is no failure.
    Gone,
    Other,
}

pub type Outcome = Result<(), Refusal>;

#[derive(Clone, Copy, Default)]
struct Cell {
    value: u32,
    /// The watcher has not yet seen this.
    added: bool,
    changed: bool,
}

#[derive(Clone, Default)]
struct Thing {
    cells: BTreeMap<Part, Cell>,
    parent: Option<Entity>,
    children: Vec<Entity>,
    disabled: bool,
    lingering: bool,
}

#[derive(Clone, Default)]
pub struct Obvious {
    things: BTreeMap<Entity, Thing>,
    /// Every id that was ever handed out.
    pub ids: Vec<Entity>,
    pub score: Option<u32>,
    pairs: Vec<Pairing>,
    pub ties: Ties,
    /// The sources whose target was despawned in this change.
    doomed: Vec<Entity>,
    /// How many of those have died.
    pub cascades: usize,
    /// The losses of components since the last update. A replacement is none.
    removed: Vec<(Part, Entity)>,
    pings: Vec<u32>,
    mail: BTreeMap<Entity, Vec<u32>>,
    pub seed: u64,
    pub rolls: u32,
    /// Changes with each panic, after which it is not known how often each system has run.
    pub era: usize,
    /// The enabled entities with a `Wide`, at the last update.
    wide: BTreeSet<Entity>,
    updates: u32,
    /// The commands of hooks, each with the id that it spawns.
    queue: Vec<(Change<Entity>, Option<Entity>)>,
}

impl Obvious {
    /// Takes over a world in which nothing is hidden or lingers, just after an update.
    pub fn adopt(
        entities: BTreeMap<Entity, Looks>,
        pairs: Vec<Pairing>,
        score: Option<u32>,
        updates: u32,
        ids: &[Entity],
    ) -> Self {
        let mut model = Self {
            pairs,
            score,
            updates,
            ids: ids.to_vec(),
            ..Self::default()
        };
        for (
            entity,
            Looks {
                values,
                parent,
                children,
                ..
            },
        ) in entities
        {
            let cells = values
                .into_iter()
                .map(|(part, value)| {
                    (
                        part,
                        Cell {
                            value,
                            ..Cell::default()
                        },
                    )
                })
                .collect();
            model.things.insert(
                entity,
                Thing {
                    cells,
                    parent,
                    children,
                    ..Thing::default()
                },
            );
            model.ids.extend((!ids.contains(&entity)).then_some(entity));
        }
        model.wide = model.visible(Part::Wide).collect();
        model
    }

    pub fn alive(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.things.keys().copied()
    }

    pub fn entities(&self) -> BTreeMap<Entity, Looks> {
        let looks = |entity, thing: &Thing| Looks {
            values: thing
                .cells
                .iter()
                .map(|(part, cell)| (*part, cell.value))
                .collect(),
            parent: thing.parent,
            children: thing.children.clone(),
            hidden: self.is_hidden(entity),
            lingering: thing.lingering,
        };
        self.things
            .iter()
            .map(|(entity, thing)| (*entity, looks(*entity, thing)))
            .collect()
    }

    fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(entity), |entity| self.things[entity].parent)
    }

    fn is_hidden(&self, entity: Entity) -> bool {
        self.lineage(entity).any(|it| self.things[&it].disabled)
    }

    fn value(&self, entity: Entity, part: Part) -> Option<u32> {
        Some(self.things.get(&entity)?.cells.get(&part)?.value)
    }

    fn visible(&self, part: Part) -> impl Iterator<Item = Entity> {
        self.alive()
            .filter(move |it| self.value(*it, part).is_some() && !self.is_hidden(*it))
    }

    fn thing(&mut self, entity: Entity) -> Result<&mut Thing, Refusal> {
        self.things.get_mut(&entity).ok_or(Refusal::Gone)
    }

    fn present(&mut self, entity: Entity) -> Result<&mut Thing, Refusal> {
        self.things
            .get_mut(&entity)
            .filter(|thing| !thing.lingering)
            .ok_or(Refusal::Gone)
    }

    /// Makes one change, and then those that its hooks ask for.
    pub fn change(&mut self, change: Change<Entity>, id: Option<Entity>) -> Outcome {
        let outcome = self.change_alone(change, id);
        while let Some(source) = self.doomed.pop() {
            let dies = self.change_alone(Change::DespawnHierarchy(source), None);
            self.cascades += usize::from(dies.is_ok());
        }
        self.follow_hooks();
        outcome
    }

    /// The same through `Commands`, where a dead target may take its source along.
    pub fn command(&mut self, change: Change<Entity>, id: Option<Entity>) -> Outcome {
        if let Change::Link(bond, a, b, _) = change
            && bond.is("despawn_with_target")
            && self.present(b).is_err()
        {
            self.doomed.push(a);
        }
        self.change(change, id)
    }

    pub fn follow_hooks(&mut self) {
        for (change, id) in std::mem::take(&mut self.queue) {
            assert_ne!(self.change(change, id), Err(Refusal::Other));
        }
    }

    fn change_alone(&mut self, change: Change<Entity>, id: Option<Entity>) -> Outcome {
        match change {
            Change::Spawn(set, value) => {
                self.spawn(id.expect("a spawn has an id"), set.parts(), value)
            }
            Change::Insert(entity, set, value) => self.insert(entity, set.parts(), value)?,
            Change::InsertIfNew(entity, set, value) => {
                let is_wanted = |it: &Part| *it == Part::Kind || self.value(entity, *it).is_none();
                let parts = Vec::from_iter(set.parts().iter().copied().filter(is_wanted));
                self.insert(entity, &parts, value)?;
            }
            Change::SpawnChild(parent, set, value) => {
                self.present(parent)?;
                let child = id.expect("a spawn has an id");
                self.spawn(child, set.parts(), value);
                self.set_parent(child, Some(parent))?;
            }
            Change::Remove(entity, set) => self.remove(entity, set.parts())?,
            Change::Despawn(entity) => self.despawn(entity)?,
            Change::DespawnHierarchy(entity) => {
                for child in self.thing(entity)?.children.clone() {
                    self.change_alone(Change::DespawnHierarchy(child), None)?;
                }
                self.despawn(entity)?;
            }
            Change::SetParent(child, parent) => self.set_parent(child, parent)?,
            Change::Disable(entity) => self.present(entity)?.disabled = true,
            Change::Enable(entity) => self.present(entity)?.disabled = false,
            Change::Send(value) => self.pings.push(value),
            Change::Mail(to, value) => self.mail.entry(to).or_default().push(value),
            Change::SetScore(value) => self.score = Some(value),
            Change::Link(bond, a, b, value) => {
                self.present(a)?;
                self.present(b)?;
                if !self.ties.link(bond, a, b, value) {
                    return Err(Refusal::Other);
                }
            }
            Change::Unlink(bond, a, b) => {
                self.present(a)?;
                self.present(b)?;
                self.ties.unlink(bond, a, b);
            }
        }
        Ok(())
    }

    /// Requires that the real world called this hook too.
    fn call(&mut self, hook: Hook, entity: Entity) {
        let Some(value) = self.value(entity, Part::Hooked) else {
            return;
        };
        let call = witness::with(|witness| {
            let position = witness
                .calls
                .iter()
                .position(|it| (it.hook, it.entity, it.value) == (hook, entity, value));
            position.map(|position| witness.calls.remove(position))
        });
        let call = call.unwrap_or_else(|| panic!("no hook for {hook:?} of {value} on {entity:?}"));
        for reaction in reactions(hook, value) {
            let change = match reaction {
                Reaction::Despawn => Change::Despawn(entity),
                Reaction::InsertSparse => Change::Insert(entity, Set::Sparse, value),
                Reaction::RemoveHooked => Change::Remove(entity, Set::Hooked),
                Reaction::Replace => Change::Insert(entity, Set::Hooked, value - 1),
                Reaction::Spawn => Change::Spawn(Set::Dense, value),
            };
            self.queue.push((change, call.spawned));
        }
    }

    pub fn spawn(&mut self, entity: Entity, parts: &[Part], value: u32) {
        assert!(!self.ids.contains(&entity), "{entity:?} came back");
        self.ids.push(entity);
        self.things.insert(entity, Thing::default());
        self.put(entity, parts, value);
    }

    fn insert(&mut self, entity: Entity, parts: &[Part], value: u32) -> Outcome {
        self.thing(entity)?;
        if parts.contains(&Part::Kind) {
            return Err(Refusal::Other);
        }
        if !self.present(entity)?.cells.contains_key(&Part::Kind) && parts.contains(&Part::OnKind) {
            return Err(Refusal::Other);
        }
        self.put(entity, parts, value);
        Ok(())
    }

    fn put(&mut self, entity: Entity, parts: &[Part], value: u32) {
        for &part in parts {
            let added = self.lose(entity, part).is_none_or(|old| old.added);
            let cells = &mut self.thing(entity).unwrap().cells;
            cells.insert(
                part,
                Cell {
                    value,
                    added,
                    changed: true,
                },
            );
            match part {
                Part::Wide => _ = cells.entry(Part::Required).or_default(),
                Part::Hooked => self.call(Hook::Insert, entity),
                _ => {}
            }
        }
    }

    fn lose(&mut self, entity: Entity, part: Part) -> Option<Cell> {
        if part == Part::Hooked {
            self.call(Hook::Remove, entity);
        }
        self.pairs.retain(|pair| {
            ![(pair.a, Part::Dense), (pair.b, pair.implementer)].contains(&(entity, part))
        });
        self.thing(entity).unwrap().cells.remove(&part)
    }

    fn strip(&mut self, entity: Entity, part: Part) {
        if self.lose(entity, part).is_some() {
            self.removed.push((part, entity));
        }
    }

    fn remove(&mut self, entity: Entity, parts: &[Part]) -> Outcome {
        self.thing(entity)?;
        if parts.contains(&Part::Kind) {
            return Err(Refusal::Other);
        }
        parts.iter().for_each(|part| self.strip(entity, *part));
        if self.things[&entity].lingering && self.things[&entity].cells.is_empty() {
            self.things.remove(&entity);
        }
        Ok(())
    }

    pub fn take(&mut self, entity: Entity, part: Part) -> Option<u32> {
        let value = self.value(entity, part);
        self.remove(entity, &[part]).ok().and(value)
    }

    pub fn write(&mut self, entity: Entity) {
        if let Some(cell) = self
            .things
            .get_mut(&entity)
            .and_then(|thing| thing.cells.get_mut(&Part::Dense))
        {
            (cell.value, cell.changed) = (cell.value + 2, true);
        }
    }

    fn despawn(&mut self, entity: Entity) -> Outcome {
        if self.thing(entity)?.lingering {
            return Ok(());
        }
        self.doomed.extend(self.ties.sever(entity));
        for orphan in [vec![entity], self.things[&entity].children.clone()].concat() {
            self.set_parent(orphan, None)?;
        }
        Part::ALL
            .iter()
            .filter(|part| **part != Part::Cleanup)
            .for_each(|part| self.strip(entity, *part));
        let thing = self.thing(entity)?;
        (thing.lingering, thing.disabled) = (true, false);
        self.remove(entity, &[])
    }

    pub fn clear(&mut self) {
        for entity in self.alive().collect::<Vec<_>>() {
            Part::ALL.iter().for_each(|part| self.strip(entity, *part));
        }
        self.things.clear();
        self.pairs.clear();
        self.ties.end(|_| true);
    }

    fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Outcome {
        let old = self.present(child)?.parent;
        if let Some(parent) = parent {
            self.present(parent)?;
            if self.lineage(parent).any(|it| it == child) {
                return Err(Refusal::Other);
            }
        }
        if old != parent {
            old.into_iter()
                .for_each(|old| self.thing(old).unwrap().children.retain(|it| *it != child));
            parent
                .into_iter()
                .for_each(|new| self.thing(new).unwrap().children.push(child));
            self.thing(child)?.parent = parent;
        }
        Ok(())
    }

    /// What a restore of this moment gives.
    pub fn saved(&self) -> Self {
        let mut saved = self.clone();
        saved.ties = self.ties.saved();
        for cell in saved
            .things
            .values_mut()
            .filter_map(|thing| thing.cells.get_mut(&Part::Transient))
        {
            cell.value = 0;
        }
        saved
    }
}
