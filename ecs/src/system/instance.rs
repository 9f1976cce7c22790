//! A system with its state, for one world.

use core::ops::Range;
use core::ptr;

use super::callable::Callable;
use crate::plan::system::{Call, SystemDesc};
use crate::storage::boxed::Boxed;
use crate::storage::value::ValueType;
use crate::world::World;
use crate::world::resource::Claim;

/// It is `Send` and `Sync` to the compiler, but its owner answers for the state of an action.
#[repr(C)]
pub(crate) struct Instance {
    pub(crate) desc: &'static SystemDesc,
    /// One for each of the description's functions. They keep the state's address, so it never moves.
    pub(crate) functions: Box<[Callable]>,
    pub(super) state: Option<Boxed>,
    /// Whether `activate`, and not `deactivate`, was the last to be due.
    pub(crate) active: bool,
}

impl Instance {
    pub(crate) fn new(desc: &'static SystemDesc, world: &mut World, claim: Option<&Claim>) -> Self {
        let state = desc
            .state
            .and_then(|ty| ty.downcast_ref::<ValueType>())
            .and_then(Boxed::default_of);
        let address = state.as_ref().map_or(ptr::null_mut(), Boxed::as_ptr);
        let functions = desc
            .functions
            .iter()
            .map(|function| Callable::new(function, address, world, claim))
            .collect();
        Self {
            desc,
            functions,
            state,
            active: false,
        }
    }

    pub(crate) fn state_mut<S: 'static>(&mut self) -> Option<&mut S> {
        self.state.as_mut()?.downcast_mut()
    }
}

/// The positions of the functions that are called at one time. `#[system]` lists them together.
pub(crate) fn functions_for(desc: &SystemDesc, call: Call) -> Range<usize> {
    let start = desc
        .functions
        .iter()
        .take_while(|function| function.call != call)
        .count();
    start
        ..start
            + desc.functions[start..]
                .iter()
                .take_while(|function| function.call == call)
                .count()
}
