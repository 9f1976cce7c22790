//! The names of systems that outlast a build, as keys. The streams of `Random` depend on them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::meta::key::Key;
use crate::meta::system::SystemDesc;

/// The system's bare name or its option `name`, with its generic arguments.
pub(super) fn bare_key(system: &SystemDesc) -> Key {
    system.ty.name_key(system.ty.saved_name())
}

/// The key of a namesake: the name with the module and a number.
pub(super) fn numbered_key(system: &SystemDesc, number: u128) -> Key {
    bare_key(system).text(system.ty.module).word(number)
}

/// The first key that is not taken: the name, the name with the module, or that with a number.
pub(super) fn free_key(system: &SystemDesc, is_taken: impl Fn(Key) -> bool) -> Key {
    let numbered = (0..).map(|number| numbered_key(system, number));
    let mut keys = [bare_key(system)].into_iter().chain(numbered);
    keys.find(|key| !is_taken(*key))
        .expect("numbers never run out")
}

/// The keys of the systems of one solver. Namesakes all go by their modules, so their order does not count.
pub(crate) fn keys_of<'a>(systems: impl Iterator<Item = &'a SystemDesc> + Clone) -> Vec<Key> {
    let mut counts = FxHashMap::<Key, u32>::default();
    (systems.clone()).for_each(|system| *counts.entry(bare_key(system)).or_default() += 1);
    let shared = counts.into_iter().filter(|(_, count)| *count > 1);
    let mut taken: FxHashSet<Key> = shared.map(|(key, _)| key).collect();
    let next = |system| {
        let key = free_key(system, |key| taken.contains(&key));
        taken.insert(key);
        key
    };
    systems.map(next).collect()
}
