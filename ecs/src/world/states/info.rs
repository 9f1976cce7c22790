//! What `#[state]` tells a world about a type.

use core::any::Any;

use crate::meta::data::Data;
use crate::meta::type_info::TypeInfo;
use crate::world::World;

/// All that a world needs to know of a state type.
pub struct StateInfo {
    pub(crate) value: &'static TypeInfo,
    /// For a substate, the values of its parent in which it exists.
    pub(crate) within: Option<&'static StatePattern>,
    /// Despawns the entities whose `DespawnOnExit` equals the present value.
    pub(crate) despawn_scoped: fn(&mut World),
    /// Its `DespawnOnExit`.
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only saves ask"))]
    pub(crate) scope: &'static Data,
}

/// Some values of one state.
pub struct StatePattern {
    pub(crate) state: &'static StateInfo,
    /// Whether the state exists and has one of them.
    pub(crate) matches: fn(&World) -> bool,
}

impl StateInfo {
    /// The description of `ty`, if that is a state.
    pub(crate) fn of(ty: &TypeInfo) -> Option<&'static Self> {
        let info: &dyn Any = ty.data.state()?();
        info.downcast_ref()
    }

    /// The outermost state that this one is within, or itself.
    pub(super) fn root(&'static self) -> &'static Self {
        self.within.map_or(self, |within| within.state.root())
    }
}
