//! The systems that `run_system` keeps in a world, as a snapshot or a save holds them.

use core::any::{Any, TypeId};

use super::instance::{RevivedInstance, SavedKept};
#[cfg(feature = "serde")]
use super::pending::{Pending, PendingSystems};
use crate::error::Error;
use crate::meta::key::Key;
use crate::meta::saved_name::SavedName;
use crate::storage::loader::Loader;
use crate::storage::saver::{HAS_FILES, Purpose, Saver};
use crate::storage::ticks::Tick;
use crate::system::instance::Instance;
use crate::world::World;
use crate::world::frames::FrameCount;
use crate::world::log::saved::{ReaderIds, RestoredReaders};

/// What one restore makes of those systems.
#[derive(Default)]
pub(crate) struct RevivedSystems {
    /// Each with its instance, if the world has none yet.
    named: Vec<(TypeId, Option<Instance>, RevivedInstance, FrameCount)>,
    #[cfg(feature = "serde")]
    pending: Vec<Pending>,
}

const ONLY_INSTANCES: &str = "only instances are kept there";

pub(in crate::system) fn instances(world: &World) -> impl Iterator<Item = &Instance> {
    (world.systems.values()).map(|it| it.downcast_ref().expect(ONLY_INSTANCES))
}

impl SavedKept {
    pub(crate) fn add_landmarks(world: &World, landmarks: &mut Vec<Tick>) {
        instances(world).for_each(|it| it.add_landmarks(landmarks));
        #[cfg(feature = "serde")]
        PendingSystems::of(world)
            .iter()
            .for_each(|it| it.add_landmarks(landmarks));
    }

    /// All that `world` has, in the order of their names.
    pub(crate) fn all(
        world: &World,
        saver: &mut Saver<'_>,
        ids: &mut ReaderIds,
    ) -> Result<Vec<Self>, Error> {
        enum Source<'w> {
            Named(&'w Instance),
            #[cfg(feature = "serde")]
            Pending(&'w Pending),
        }
        let order = |it: &Instance| (SavedName::System(it.desc.ty).text(), it.key.0);
        let mut sources: Vec<_> = instances(world)
            .map(|it| (order(it), Source::Named(it)))
            .collect();
        #[cfg(feature = "serde")]
        sources.extend(
            PendingSystems::of(world)
                .iter()
                .map(|it| (it.order(), Source::Pending(it))),
        );
        if HAS_FILES {
            sources.sort_by(|a, b| a.0.cmp(&b.0));
        }
        let mut all = Vec::new();
        for (_, source) in sources {
            let saved = match source {
                Source::Named(instance) => Self {
                    system: instance.save(world, saver, ids)?,
                    key: saver.record(|| instance.key.0),
                    last_frame: saver.record(|| instance.last_frame),
                    desc: Some(instance.desc),
                },
                #[cfg(feature = "serde")]
                Source::Pending(pending) => pending.save(saver, ids),
            };
            all.extend(
                (saver.purpose != Purpose::Checksum || !saved.system.is_blank()).then_some(saved),
            );
        }
        Ok(all)
    }

    /// Sets up the systems that are known and that `world` lacks.
    pub(crate) fn revive(
        all: Vec<Self>,
        world: &mut World,
        loader: &mut Loader<'_>,
    ) -> Result<RevivedSystems, Error> {
        let mut revived = RevivedSystems::default();
        let (mut missing, mut free): (Vec<_>, Vec<_>) = (Vec::new(), instances(world).collect());
        for saved in all {
            let is_it = |it: &&Instance| saved.system.name.is(it.desc.ty) && saved.fits(it);
            match (
                free.iter().position(is_it).map(|it| free.swap_remove(it)),
                saved.desc,
            ) {
                (Some(instance), _) => {
                    let new = saved.system.revive(instance, loader)?;
                    revived
                        .named
                        .push((instance.desc.ty.id, None, new, saved.last_frame));
                }
                (None, Some(desc)) => missing.push((desc, saved)),
                #[cfg(feature = "serde")]
                (None, None) => revived.pending.push(Pending::new(saved, loader)?),
                #[cfg(not(feature = "serde"))]
                (None, None) => unreachable!("only a file lacks descriptions"),
            }
        }
        // This comes last, since it can change the world.
        for (desc, saved) in missing {
            let instance = Instance::new(desc, Key(saved.key), 1, world, None);
            let new = saved.system.revive(&instance, loader)?;
            revived
                .named
                .push((desc.ty.id, Some(instance), new, saved.last_frame));
        }
        Ok(revived)
    }

    /// Whether `instance`, which has its name, can become it. Its streams cannot change.
    fn fits(&self, instance: &Instance) -> bool {
        let is_namesake = self.system.module != instance.desc.ty.module;
        !is_namesake && (instance.key.0 == self.key || instance.desc.transient)
    }
}

impl RevivedSystems {
    /// Comes before a restore of `world`.
    pub(crate) fn start_over(&self, world: &World) {
        for (ty, instance, ..) in &self.named {
            let own = || world.systems[ty].downcast_ref().expect(ONLY_INSTANCES);
            instance.as_ref().unwrap_or_else(own).start_over();
        }
    }

    /// Follows a restore of `world`. It runs no user code, and gives what it displaced. A system that the
    /// description lacks is removed, unless it is `transient`.
    #[must_use = "dropping it runs user code"]
    pub(crate) fn restore(
        mut self,
        world: &mut World,
        readers: &mut RestoredReaders,
    ) -> impl Sized + use<> {
        let mut old = core::mem::take(&mut world.systems);
        for (ty, instance, revived, last_frame) in &mut self.named {
            let new = instance
                .take()
                .map(|it| -> Box<dyn Any + Send + Sync> { Box::new(it) });
            let mut system = new
                .or_else(|| old.remove(ty))
                .expect("it was found in the world");
            let instance: &mut Instance = system.downcast_mut().expect(ONLY_INSTANCES);
            instance.restore(revived, world, readers);
            instance.last_frame = *last_frame;
            world.systems.insert(*ty, system);
        }
        let is_transient = |system: &dyn Any| {
            system
                .downcast_ref::<Instance>()
                .is_some_and(|it| it.desc.transient)
        };
        for (ty, mut system) in old.extract_if(|_, system| is_transient(&**system)) {
            // A replay draws the same random numbers, though the state stays.
            let instance: &mut Instance = system.downcast_mut().expect(ONLY_INSTANCES);
            (instance.functions.iter_mut()).for_each(|it| it.meta_mut().runs = 0);
            world.systems.insert(ty, system);
        }
        #[cfg(feature = "serde")]
        PendingSystems::replace(world, core::mem::take(&mut self.pending), readers);
        (self, old)
    }
}
