use ecs::prelude::*;

// A program's own items may have the names that the prelude and the macros have gained.
mod own {
    use ecs::prelude::*;

    #[component]
    pub struct Links;

    #[system]
    pub fn state(_: &Links) {}

    #[condition]
    pub fn any_event() -> bool {
        true
    }
}

use own::{Links, any_event, state};

macro_rules! components {
    ($($name:ident)*) => {
        $(#[component] struct $name;)*

        #[system]
        fn takes_all(_: Query<($(&$name,)*)>, _: &Links) {}
    };
}

mod first {
    use crate::own::Links;
    use ecs::prelude::*;
    components!(DespawnOnExit Inbox Local Lookup Merge Name Near Neighbour Random);
}

components!(Persist Prefab Reduce Relation Removed Scratch State SystemId SystemList Timer);

macro_rules! systems {
    ($($name:ident)*) => { $(#[system] fn $name(_: &State) {})* };
}

systems!(during entering index leaving provides relation repeat_while slot spatial_index stores);

#[condition]
fn resource_changed() -> bool {
    true
}

schedule! {
    First { entering, leaving }
    Second { provides }
}

solver! {
    Game {
        jobs {
            First, Second, stores, slot, during, repeat_while, state,
            when(any_event && resource_changed) { index, relation, spatial_index },
        }
    }
}

fn main() {}
