//! Watches user code: which values are alive, which hooks ran, and when to panic.

use std::cell::RefCell;
use std::collections::HashSet;

use ecs::Entity;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A kind of user code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    Drop,
    Clone,
    Default,
    Hook,
    Pairing,
    System,
    Iterator,
    Merge,
    Index,
    Hash,
    Encode,
    Decode,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    Insert,
    Remove,
}

/// One call of a hook, with the id that it reserved.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub hook: Hook,
    pub entity: Entity,
    pub value: u32,
    pub spawned: Option<Entity>,
}

#[derive(Default)]
pub struct Witness {
    pub alive: HashSet<u64>,
    made: u64,
    pub dropped_twice: bool,
    pub calls: Vec<Call>,
    /// How many more times user code runs before it panics.
    pub fuse: Option<u8>,
}

thread_local!(static WITNESS: RefCell<Witness> = RefCell::default());

pub fn with<T>(look: impl FnOnce(&mut Witness) -> T) -> T {
    WITNESS.with_borrow_mut(look)
}

/// Panics, quietly and with `site` as the payload, if the fuse has burnt down.
pub fn pass(site: Site) {
    // Merges are rare and come late in an update, so they burn more of it.
    let burns = if site == Site::Merge { 32 } else { 1 };
    let blows = with(|witness| {
        let blows = witness.fuse.is_some_and(|left| left < burns);
        witness.fuse = witness.fuse.and_then(|left| left.checked_sub(burns));
        blows
    });
    if blows {
        std::panic::resume_unwind(Box::new(site));
    }
}

/// A number that knows whether it was dropped.
#[derive(Debug)]
pub struct Tracked {
    serial: u64,
    value: u32,
}

impl Tracked {
    pub fn new(value: u32) -> Self {
        with(|witness| {
            witness.made += 1;
            witness.alive.insert(witness.made);
            Self {
                serial: witness.made,
                value,
            }
        })
    }

    pub fn get(&self) -> u32 {
        assert!(
            with(|witness| witness.alive.contains(&self.serial)),
            "{self:?} is not alive"
        );
        self.value
    }

    pub fn add(&mut self, amount: u32) {
        self.value = self.get() + amount;
    }
}

impl Default for Tracked {
    fn default() -> Self {
        pass(Site::Default);
        Self::new(0)
    }
}

impl Clone for Tracked {
    fn clone(&self) -> Self {
        pass(Site::Clone);
        Self::new(self.get())
    }
}

impl Serialize for Tracked {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        pass(Site::Encode);
        self.get().serialize(output)
    }
}

impl<'de> Deserialize<'de> for Tracked {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        pass(Site::Decode);
        u32::deserialize(input).map(Self::new)
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        with(|witness| witness.dropped_twice |= !witness.alive.remove(&self.serial));
        pass(Site::Drop);
    }
}
