//! What a world keeps for one index, and the step that brings it up to date.

use core::any::TypeId;
use core::marker::PhantomData;
use core::mem;
use std::sync::Arc;

use super::declare::Definition;
use super::source::{Reader, Source};
use crate::error::SystemError;
use crate::meta::entity::Entity;
use crate::meta::system::{Access, Call, Function, Shape, SystemDesc, SystemKind};
use crate::meta::term::{Change, Term};
use crate::meta::type_info::TypeInfo;
use crate::plan::hidden::{assert_system, check_system};
use crate::storage::cell::PlanCell;
use crate::storage::ticks::Tick;
use crate::storage::watch::Watch;
use crate::system::dyn_function::DynSystemFn;
use crate::system::param::{ParamError, Run, Setup};
use crate::system::signature::Factory;
use crate::world::World;
use crate::world::buffers::Shrink;
use crate::world::cell::UnsafeWorldCell;
use crate::world::dirty::DirtyList;

/// The results of an index's function, arranged for searches.
pub trait Contents<O>: Default + Send + Sync {
    /// Replaces all that it holds.
    fn rebuild(&mut self, reader: &Reader<'_, O>);

    /// Follows changes to `entities`, of which some may not match, or be dead. No other has changed.
    fn update(&mut self, reader: &Reader<'_, O>, entities: &[Entity]);
}

/// An index of either kind.
pub trait AnyIndex: Sized + 'static {
    /// What the function returns.
    type Output: Send + 'static;
    /// What readers search.
    type Contents: Contents<Self::Output>;
    /// What the macro has declared.
    const DEFINITION: Definition<Self::Output>;

    /// The function as a per-entity system. Running that system brings the index up to date.
    const UPKEEP: &'static SystemDesc = &SystemDesc {
        ty: Self::DEFINITION.names.ty,
        kind: SystemKind::Index,
        generic: Self::DEFINITION.names.generic,
        functions: &[Function {
            method: "",
            call: Call::Body,
            shape: Shape::Either,
            names: Self::DEFINITION.names.params,
            params: Self::DEFINITION.params,
            filter: Self::DEFINITION.filter,
            fallible: false,
            runtime: &Factory(Upkeep::<Self>::make),
        }],
        ..*SystemDesc::NOBODY
    };

    /// The access of a reader. A mistake that the index has reported itself keeps its readers silent.
    const ACCESS: Access = match Self::DEFINITION.params {
        [Access::Wrong] => Access::Wrong,
        _ if !Self::UPKEEP.generic && check_system(Self::UPKEEP).is_some() => Access::Wrong,
        _ => Access::Index(Self::UPKEEP),
    };
}

/// A world extension.
///
/// Invariant: `contents` is written only when an entity that matches, or did match, has changed since
/// the last update. That takes a step that conflicts with every reader, and each reader follows an
/// update. So no reader is running then, though an update that finds nothing may overlap readers.
pub(super) struct Store<I: AnyIndex> {
    contents: PlanCell<I::Contents>,
    tracker: PlanCell<Tracker<I::Output>>,
}

/// A store as its world keeps it.
type Kept<I> = Arc<PlanCell<Store<I>>>;

/// The next update builds the index anew, as after a restore.
impl<I: AnyIndex> Shrink for Store<I> {
    fn shrink_to_fit(&mut self) {
        let tracker = self.tracker.get_mut();
        (tracker.is_void, tracker.changed) = (true, Vec::new());
        mem::take(self.contents.get_mut());
    }
}

/// What finds the entities that have changed.
struct Tracker<O> {
    source: Box<dyn Source<O>>,
    /// The components and contracts whose values the function reads.
    read: Vec<TypeId>,
    dirty: DirtyList,
    /// The tick of the last update.
    since: Tick,
    /// Whether the next update must start afresh. It is set during one, so a panic leaves it set.
    is_void: bool,
    /// Scratch for an update.
    changed: Vec<Entity>,
}

impl<I: AnyIndex> Store<I> {
    /// Makes `world` keep the index from now on.
    pub(super) fn add(world: &mut World) {
        const {
            if I::UPKEEP.generic {
                assert_system(I::UPKEEP);
            }
        }
        if world.extensions.get::<Kept<I>>().is_some() {
            return;
        }
        let (mut terms, mut read) = (vec![*I::DEFINITION.filter], Vec::new());
        for param in I::DEFINITION.params {
            let Access::Row(term) = param else { continue };
            terms.push(**term);
            term.for_each_leaf(&mut |leaf| {
                if let Term::Borrow(data, _) | Term::Each(data, _) = leaf {
                    world.storage.watch(Watch::Of(data.ty.id, Change::Changed));
                    read.push(data.ty.id);
                }
            });
        }
        let tracker = PlanCell::new(Tracker {
            source: (I::DEFINITION.make)(),
            read,
            dirty: DirtyList::new(world, &terms),
            since: Tick::NEVER,
            is_void: false,
            changed: Vec::new(),
        });
        let contents = PlanCell::default();
        let store: Kept<I> = world.shrinkable(Self { contents, tracker });
        world.extensions.get_or_insert_with(|| store);
    }

    /// Sets up a parameter that reads the index.
    pub(super) fn add_reader(setup: &mut Setup<'_>) {
        Self::add(setup.world);
        setup.meta.indexes.push(|world| _ = Self::current(world));
    }

    fn of(world: UnsafeWorldCell<'_>) -> &Self {
        let store = world.extensions().get::<Kept<I>>();
        // SAFETY: only a shrink borrows the whole store mutably, and that has a `&mut World`.
        unsafe { (store.expect("a world keeps an index once it is named")).read() }
    }

    /// Brings the index up to date, and gives it.
    pub(super) fn current(world: &mut World) -> &I::Contents {
        Self::add(world);
        // A system that this call is inside learns from the tick that its later writes need a newer one.
        let now = world.storage.take_ticks(1);
        let world = world.as_cell();
        // SAFETY: `&mut World` bars all other steps for as long as the result lives, and the tick is new.
        unsafe {
            Self::of(world).update(world, now);
            Self::read(world)
        }
    }

    /// # Safety
    /// The caller has the access of a reader, and an update has ended since the last step that conflicts
    /// with it.
    pub(super) unsafe fn read(world: UnsafeWorldCell<'_>) -> &I::Contents {
        // SAFETY: by the invariant nothing writes the contents until a step has run that conflicts
        // with the caller.
        unsafe { Self::of(world).contents.read() }
    }

    /// # Safety
    /// The store is that of `world`. The caller has the accesses of the function, no other update of
    /// this index is running, and writes to what the function reads have a tick after `now` only if they
    /// come after this call.
    unsafe fn update(&self, world: UnsafeWorldCell<'_>, now: Tick) {
        let storage = world.storage();
        // SAFETY: only an update uses the tracker, and no other is running.
        let tracker = unsafe { self.tracker.write() };
        // SAFETY: the source is this world's, the check of the index has refused terms that write, and
        // the caller may read what they name.
        let reader = unsafe { Reader::new(&mut *tracker.source, storage) };
        let (changed, since) = (&mut tracker.changed, mem::replace(&mut tracker.since, now));
        changed.clear();
        let is_complete = tracker.dirty.drain_into(world, changed);
        if mem::replace(&mut tracker.is_void, true) || !is_complete {
            // SAFETY: the world's structure has changed since the last update that ended, or none has. By
            // the invariant no reader is running.
            unsafe { self.contents.write() }.rebuild(&reader);
        } else {
            let noted = changed.len();
            let is_read = |ty: &TypeInfo| tracker.read.iter().any(|id| ty.answers_to(*id));
            let push = |entity, _| changed.push(entity);
            storage.for_each_written(reader.tables(), is_read, since, push);
            // Other jobs may be writing the rows that a sparse component keeps from matching.
            if noted > 0 || changed.iter().any(|entity| reader.contains(*entity)) {
                // SAFETY: the world's structure or a matching entity has changed, so by the invariant no
                // reader is running.
                unsafe { self.contents.write() }.update(&reader, changed);
            }
        }
        tracker.is_void = false;
    }
}

/// What runs in place of the function of [`AnyIndex::UPKEEP`].
struct Upkeep<I>(PhantomData<fn() -> I>);

impl<I: AnyIndex> Upkeep<I> {
    fn make(setup: &mut Setup<'_>) -> Box<dyn DynSystemFn> {
        Store::<I>::add(setup.world);
        Box::new(Self(PhantomData))
    }
}

impl<I: AnyIndex> DynSystemFn for Upkeep<I> {
    unsafe fn check(&mut self, _: &Run) -> Result<(), ParamError> {
        Ok(())
    }

    unsafe fn call(&mut self, run: &Run, _: &mut Vec<SystemError>) -> Result<u32, ParamError> {
        // SAFETY: the run grants the accesses of the function. The updates of one index are runs of one
        // system, which take turns, and steps that conflict have their ticks in the order of running.
        unsafe {
            let world = run.world();
            Store::<I>::of(world).update(world, run.context().now);
        }
        Ok(0)
    }
}
