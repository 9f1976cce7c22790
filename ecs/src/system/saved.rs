//! Systems, as a snapshot holds them.

use core::any::{Any, TypeId};
use core::mem;

use super::instance::Instance;
use super::locals::SavedLocals;
use super::meta::SystemMeta;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::meta::key::Key;
use crate::meta::system::SystemDesc;
use crate::query::missed_changes::SavedMissedChanges;
use crate::storage::boxed::Boxed;
use crate::storage::paged::Paged;
use crate::storage::ticks::Tick;
use crate::world::World;
use crate::world::cursor::SavedCursor;
use crate::world::frames::FrameCount;

#[derive(Clone)]
struct SavedMeta {
    since: Tick,
    runs: u64,
    locals: SavedLocals,
    missed: SavedMissedChanges,
    cursors: Vec<SavedCursor>,
    members: Vec<Paged<Option<Entity>>>,
    rewritten: Vec<Tick>,
}

impl SavedMeta {
    fn of(meta: &SystemMeta, system: &SystemDesc) -> Result<Self, Error> {
        Ok(Self {
            since: meta.since,
            runs: meta.runs,
            locals: match system.transient {
                true => SavedLocals::default(),
                // SAFETY: a function runs only while its instance is borrowed mutably.
                false => unsafe { meta.locals.save(system.ty.name) }?,
            },
            missed: meta.missed.save(),
            cursors: meta.cursors.iter().map(|it| it.save()).collect(),
            members: meta.trackers.iter().map(|it| it.members.clone()).collect(),
            rewritten: meta.rewritten.iter().map(|it| it.get()).collect(),
        })
    }

    /// Runs no user code, and keeps the old locals.
    fn restore(&mut self, meta: &mut SystemMeta) {
        (meta.since, meta.runs) = (self.since, self.runs);
        meta.locals.restore(&mut self.locals);
        meta.missed.restore(mem::take(&mut self.missed));
        for (cursor, position) in meta.cursors.iter().zip(self.cursors.drain(..)) {
            cursor.restore(position);
        }
        for (tracker, members) in meta.trackers.iter_mut().zip(self.members.drain(..)) {
            tracker.members = members;
        }
        for (rewritten, tick) in meta.rewritten.iter().zip(&self.rewritten) {
            rewritten.set(*tick);
        }
    }
}

/// What a snapshot holds of an [`Instance`].
///
/// This type is `Send + Sync`, but the state of an action need not be. So an owner must take its own
/// auto traits from the state's type, or accept only thread-safe systems.
pub(crate) struct SavedInstance {
    desc: &'static SystemDesc,
    key: Key,
    /// `None` if the system has no state, or if that is `transient`.
    state: Option<Boxed>,
    active: bool,
    last_frame: FrameCount,
    functions: Vec<SavedMeta>,
}

impl Clone for SavedInstance {
    fn clone(&self) -> Self {
        Self {
            state: self.state.as_ref().map(Boxed::duplicate),
            functions: self.functions.clone(),
            ..*self
        }
    }
}

impl Instance {
    pub(crate) fn save(&self) -> Result<SavedInstance, Error> {
        let metas = self
            .functions
            .iter()
            .map(|it| SavedMeta::of(it.meta(), self.desc));
        Ok(SavedInstance {
            desc: self.desc,
            key: self.key,
            state: self.state.as_ref().map_or(Ok(None), Boxed::save)?,
            active: self.active,
            last_frame: self.last_frame,
            functions: metas.collect::<Result<_, _>>()?,
        })
    }

    /// Restores the system after its world. This runs no user code, and leaves the old state in
    /// `saved`.
    pub(crate) fn restore(&mut self, saved: &mut SavedInstance) {
        if let (Some(state), Some(saved)) = (&mut self.state, &mut saved.state) {
            state.swap_values(saved);
        }
        self.active = saved.active;
        self.last_frame = saved.last_frame;
        for (function, meta) in self.functions.iter_mut().zip(&mut saved.functions) {
            meta.restore(function.meta_mut());
        }
    }
}

const ONLY_INSTANCES: &str = "only instances are kept there";

/// The systems that `run_system` keeps in a world.
#[derive(Clone)]
pub(crate) struct SavedSystems(Vec<(TypeId, SavedInstance)>);

impl SavedSystems {
    pub(crate) fn of(world: &World) -> Result<Self, Error> {
        let mut systems: Vec<(&TypeId, &Instance)> = world
            .systems
            .iter()
            .map(|(ty, it)| (ty, it.downcast_ref().expect(ONLY_INSTANCES)))
            .collect();
        systems.sort_by_cached_key(|(_, it)| (it.desc.ty.to_string(), it.desc.ty.module));
        let saved = systems
            .into_iter()
            .map(|(ty, instance)| Ok((*ty, instance.save()?)));
        saved.collect::<Result<_, _>>().map(Self)
    }

    /// Sets up again the systems that the restore of an older snapshot took from `world`.
    pub(crate) fn set_up_missing(
        &self,
        world: &mut World,
    ) -> Vec<(TypeId, Box<dyn Any + Send + Sync>)> {
        let mut missing: Vec<(_, Box<dyn Any + Send + Sync>)> = Vec::new();
        for (ty, saved) in &self.0 {
            if !world.systems.contains_key(ty) {
                missing.push((
                    *ty,
                    Box::new(Instance::new(saved.desc, saved.key, 1, world, None)),
                ));
            }
        }
        missing
    }

    /// Restores the systems after `world`, which has all of them. This runs no user code, and gives
    /// what it displaced. A system that is younger than the snapshot is removed, unless it is
    /// `transient`.
    #[must_use = "dropping it runs user code"]
    pub(crate) fn restore(mut self, world: &mut World) -> impl Sized + use<> {
        let mut younger = Vec::new();
        for (ty, mut system) in mem::take(&mut world.systems) {
            let instance: &mut Instance = system.downcast_mut().expect(ONLY_INSTANCES);
            match self.0.iter_mut().find(|(saved, _)| *saved == ty) {
                Some((_, saved)) => instance.restore(saved),
                // A replay draws the same random numbers, though the state stays.
                None if instance.desc.transient => {
                    (instance.functions.iter_mut()).for_each(|it| it.meta_mut().runs = 0);
                }
                None => {
                    younger.push(system);
                    continue;
                }
            }
            world.systems.insert(ty, system);
        }
        (self, younger)
    }
}
