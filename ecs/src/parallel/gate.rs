//! Getting help from the rayon pool without ever depending on it.
//!
//! A rayon scope waits for tasks that have not started, and a worker that waits runs other people's
//! tasks. So here the caller does the work itself, and invites helpers with `spawn`. A helper comes in
//! through a [`Gate`], and leaves at once if that is closed. The caller closes it when the work has run
//! out, and waits only for those who are inside.

use core::any::Any;
use core::cell::RefCell;
use core::mem;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicUsize};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};

use super::threads::Threads;

/// The bit of [`Gate::inside`] that closes the gate.
const CLOSED: usize = 1 << (usize::BITS - 1);
/// How often a thread looks for work before it sleeps or leaves. Waking costs more than most waits last.
const SPINS: usize = 4000;
/// While a pool is busy, invitations pile up in its queue. No more than this many do.
const MAX_UNANSWERED: usize = 1 << 16;

thread_local! {
    /// The gate whose work this thread is doing.
    static CURRENT: RefCell<Option<Arc<Gate>>> = const { RefCell::new(None) };
    /// Each invitation that this thread has sent holds a clone, until a worker takes it up.
    static UNANSWERED: Arc<()> = Arc::default();
}

/// Why a thread is doing a gate's work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It opened the gate.
    Caller,
    /// It is a worker that was invited.
    Helper,
    /// It is waiting at the gate around this one.
    Visitor,
}

/// What each thread runs. It must return soon once there is nothing left to do, or the gate [is over](Gate::is_over).
type Work<'a> = dyn Fn(&Arc<Gate>, Role) + Sync + 'a;

/// Invariant: `work` is valid until the gate is closed and nobody is inside.
pub(super) struct Gate {
    work: &'static Work<'static>,
    /// The number of helpers and visitors inside, and the bit [`CLOSED`].
    inside: AtomicUsize,
    caller: Thread,
    has_panicked: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    /// Gates that were opened by those inside this one. A thread that waits here helps there.
    nested: Mutex<Vec<Arc<Gate>>>,
    has_nested: AtomicBool,
}

/// The caller's hold on a gate. Dropping it closes the gate and waits for those inside.
pub(super) struct OpenGate {
    gate: Arc<Gate>,
    outer: Option<Arc<Gate>>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl OpenGate {
    /// # Safety
    /// The result is dropped or [closed](Self::close), and not leaked, while `work` is still borrowed.
    pub(super) unsafe fn new(work: &Work<'_>) -> Self {
        let gate = Arc::new(Gate {
            // SAFETY: only the lifetimes change. `enter` uses the reference only while it counts as
            // inside an open gate, and `drop`, which the caller promises to run, waits for that to end.
            work: unsafe { mem::transmute::<&Work<'_>, &'static Work<'static>>(work) },
            inside: AtomicUsize::new(0),
            caller: thread::current(),
            has_panicked: AtomicBool::new(false),
            panic: Mutex::default(),
            nested: Mutex::default(),
            has_nested: AtomicBool::new(false),
        });
        let outer = CURRENT.replace(Some(gate.clone()));
        if let Some(outer) = &outer {
            let mut nested = lock(&outer.nested);
            nested.retain(|gate| !gate.is_over());
            nested.push(gate.clone());
            outer.has_nested.store(true, Relaxed);
            outer.wake_caller();
        }
        Self { gate, outer }
    }

    pub(super) fn gate(&self) -> &Arc<Gate> {
        &self.gate
    }

    /// Waits for those inside, and passes on the first panic that one of them had.
    pub(super) fn close(self) {
        let gate = self.gate.clone();
        drop(self);
        if let Some(payload) = lock(&gate.panic).take() {
            panic::resume_unwind(payload);
        }
    }
}

impl Drop for OpenGate {
    fn drop(&mut self) {
        self.gate.inside.fetch_or(CLOSED, Relaxed);
        (self.gate).wait_until(Role::Caller, || self.gate.inside.load(Acquire) == CLOSED);
        CURRENT.set(self.outer.take());
    }
}

impl Gate {
    /// Asks one worker of the current pool to come in, and tells whether it did ask.
    pub(super) fn invite(self: &Arc<Self>) -> bool {
        let ticket = UNANSWERED.with(Arc::clone);
        let has_room = Arc::strong_count(&ticket) < MAX_UNANSWERED;
        if has_room {
            let gate = self.clone();
            rayon_core::spawn(move || {
                drop(ticket);
                gate.enter(Role::Helper);
            });
        }
        has_room
    }

    fn enter(self: &Arc<Self>, role: Role) {
        let admit = |inside: usize| (inside & CLOSED == 0).then_some(inside + 1);
        if self.inside.fetch_update(Acquire, Relaxed, admit).is_err() {
            return;
        }
        let _threads = Threads::Pool.enter();
        let outer = CURRENT.replace(Some(self.clone()));
        if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| (self.work)(self, role))) {
            self.has_panicked.store(true, Relaxed);
            // Dropping a later payload could panic in turn, and the caller would wait for ever.
            match &mut *lock(&self.panic) {
                first @ None => *first = Some(payload),
                Some(_) => mem::forget(payload),
            }
        }
        CURRENT.set(outer);
        self.inside.fetch_sub(1, Release);
        self.wake_caller();
    }

    /// Whether no more work may start: the caller has closed the gate, or a thread has panicked.
    pub(super) fn is_over(&self) -> bool {
        self.inside.load(Relaxed) & CLOSED != 0 || self.has_panicked.load(Relaxed)
    }

    pub(super) fn wake_caller(&self) {
        self.caller.unpark();
    }

    /// Waits for `is_done`, and meanwhile helps at nested gates. The caller sleeps after a while, until
    /// it is woken. Any other thread gives up then, and gets `false`.
    pub(super) fn wait_until(&self, role: Role, is_done: impl Fn() -> bool) -> bool {
        let mut spins = 0;
        while !is_done() {
            spins += 1;
            if let Some(nested) = self.take_nested() {
                nested.enter(Role::Visitor);
                spins = 0;
            } else if spins >= SPINS {
                if role != Role::Caller {
                    return false;
                }
                thread::park();
            } else if spins % 64 == 0 {
                // The system may have woken a helper on this very core.
                thread::yield_now();
            } else {
                core::hint::spin_loop();
            }
        }
        true
    }

    fn take_nested(&self) -> Option<Arc<Self>> {
        if !self.has_nested.load(Relaxed) {
            return None;
        }
        let mut nested = lock(&self.nested);
        self.has_nested.store(nested.len() > 1, Relaxed);
        nested.pop()
    }
}
