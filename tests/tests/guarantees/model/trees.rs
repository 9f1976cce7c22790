//! Trees of builders, and how the ids of a tree or a clone are learnt.

use std::cell::RefCell;

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::data::Part;

thread_local! {
    static TRACED: RefCell<Vec<Entity>> = const { RefCell::new(Vec::new()) };
}

/// Reports its entity, which the commands of another hook may despawn before the call returns.
#[component(on_insert = |_, entity, _| TRACED.with_borrow_mut(|all| all.push(entity)))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Traced;

/// Runs `call`, and also gives the entities that got a [`Traced`] in it, in order.
pub fn trace<T>(call: impl FnOnce() -> T) -> (T, Vec<Entity>) {
    TRACED.take();
    (call(), TRACED.take())
}

/// The components of an entity, and its children.
#[derive(Clone, Debug)]
pub struct Sketch(pub Vec<Part>, pub Vec<Sketch>);

impl Sketch {
    pub fn builder(&self, value: u32) -> EntityBuilder {
        let mut builder = EntityBuilder::new().with(Traced);
        self.0.iter().for_each(|part| part.add(&mut builder, value));
        let children = self.1.iter().map(|child| child.builder(value));
        children.fold(builder, EntityBuilder::with_child)
    }

    pub fn is_sound(&self) -> bool {
        (self.0.contains(&Part::Kind) || !self.0.contains(&Part::OnKind))
            && self.1.iter().all(Self::is_sound)
    }
}
