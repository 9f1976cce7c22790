//! A system with its state, for one world.

use core::any::TypeId;
use core::ops::Range;
use core::ptr;

use super::context::Context;
use super::function::{SystemFn, report_failure};
use crate::error::SystemError;
use crate::meta::key::Key;
use crate::meta::system::{Call, SystemDesc};
use crate::meta::type_info::TypeInfo;
use crate::storage::boxed::Boxed;
use crate::world::World;
use crate::world::frames::FrameCount;
use crate::world::resource::Claim;

/// A system's functions and its own state.
///
/// This type is `Send + Sync`, but the state of an action need not be. So an owner must take its own
/// auto traits from the state's type, or accept only thread-safe systems.
#[repr(C)]
pub(crate) struct Instance {
    pub(crate) desc: &'static SystemDesc,
    /// One for each function of `desc`, and for a condition one for each place where it is used. They
    /// keep the address of `state`, so its value never moves.
    pub(crate) functions: Box<[SystemFn]>,
    /// Whether `activate`, and not `deactivate`, was the last to have its turn.
    pub(crate) active: bool,
    /// Whether `desc` has several functions.
    has_methods: bool,
    /// The frame in which `run_system` last ran the system.
    pub(super) last_frame: FrameCount,
    pub(super) state: Option<Boxed>,
    /// Its [name](super::names).
    pub(super) key: Key,
}

impl Instance {
    /// Sets up `copies` of each function. A condition has one for each of its places.
    pub(crate) fn new(
        desc: &'static SystemDesc,
        key: Key,
        copies: usize,
        world: &mut World,
        claim: Option<&Claim>,
    ) -> Self {
        let state = desc
            .state
            .and_then(|ty| ty.downcast_ref::<TypeInfo>())
            .and_then(Boxed::default_of);
        let address = state.as_ref().map_or(ptr::null_mut(), Boxed::as_ptr);
        let mut functions = Vec::with_capacity(copies * desc.functions.len());
        for copy in 0..copies {
            for function in desc.functions {
                let stream = key.text(function.method).word(copy as u128);
                functions.push(SystemFn::new(
                    (desc, function),
                    stream,
                    address,
                    world,
                    claim,
                ));
            }
        }
        Self {
            desc,
            functions: functions.into(),
            key,
            state,
            active: false,
            has_methods: desc.functions.len() > 1,
            last_frame: FrameCount::default(),
        }
    }

    /// Whether the functions in `due` may run now. A system runs whole or not at all, so it must be
    /// active, and no parameter of any of its methods may skip or fail.
    ///
    /// # Safety
    /// The context is for its world, and grants the accesses of the functions in `due`.
    #[inline(always)]
    pub(crate) unsafe fn is_ready(
        &mut self,
        due: Range<usize>,
        context: Context,
        errors: &mut Vec<SystemError>,
    ) -> bool {
        // SAFETY: the caller's context is for this world, and grants the accesses of `due`.
        !self.has_methods || unsafe { self.check_methods(due, context, errors) }
    }

    /// # Safety
    /// The context is for the system's world, and grants the accesses of the functions in `due`.
    unsafe fn check_methods(
        &mut self,
        due: Range<usize>,
        context: Context,
        errors: &mut Vec<SystemError>,
    ) -> bool {
        if (self.desc.functions.get(due.start)).is_some_and(|it| it.call.is_switch()) {
            return true;
        }
        let others = (0..self.functions.len()).filter(|index| !due.contains(index));
        self.active
            && due.clone().chain(others).all(|index| {
                let function = &mut self.functions[index];
                let is_due = due.contains(&index);
                let is_switch = self.desc.functions[index].call.is_switch();
                // A change filter has its answer only at the method's own turn.
                if is_switch || !is_due && function.meta().missed.is_watching() {
                    return true;
                }
                // SAFETY: the function is due, and so has its accesses, or it has no change filter.
                match unsafe { function.check(context) } {
                    Ok(()) => true,
                    // A failure is reported once, at the turn of the method that has it.
                    Err(error) if is_due => {
                        report_failure(error, errors);
                        false
                    }
                    Err(_) => false,
                }
            })
    }

    pub(crate) fn has_change_filters(&self) -> bool {
        self.functions
            .iter()
            .any(|it| it.meta().missed.is_watching())
    }

    /// Records the changes to disabled entities that the latest runs could not see. No job may be
    /// running.
    pub(crate) fn note_hidden_changes(&mut self, world: &mut World) {
        for function in &mut self.functions {
            function.meta_mut().missed.note_hidden(world);
        }
    }

    /// The tuples, and contracts of tuples, that the system names.
    pub(crate) fn tuples(&self) -> impl Iterator<Item = TypeId> {
        (self.functions.iter()).flat_map(|function| function.meta().tuples.iter().copied())
    }

    pub(crate) fn state_mut<S: 'static>(&mut self) -> Option<&mut S> {
        self.state.as_mut()?.downcast_mut()
    }
}

/// The positions of the functions that are called at one time. `#[system]` lists them together.
pub(crate) fn functions_for(desc: &SystemDesc, call: Call) -> Range<usize> {
    let calls = desc.functions.iter().map(|function| function.call);
    let start = calls.clone().take_while(|it| *it != call).count();
    start..start + calls.filter(|it| *it == call).count()
}
