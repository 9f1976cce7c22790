//! `Removed`.

use core::iter::Copied;
use core::marker::PhantomData;

use super::events::backlog_methods;
use super::{Param, ParamError, Run, Setup, Visit, detach};
use crate::meta::entity::Entity;
use crate::meta::system::Access;
use crate::query::filter::{QueryFilter, With};
use crate::world::component::Component;
use crate::world::cursor::Cursor;
use crate::world::log::{Log, Unread};
use crate::world::removals::RemovalReader;

/// A parameter for the entities that lost a `T`, by removal or despawn: each time, and in order.
///
/// Replacing the component or disabling the entity is no loss. An entity may be dead by now, or have a
/// `T` again. For the net change take [`Left`](crate::Left).
///
/// It reports the losses since its solver was made, or since the first `run_system` began. They wait for
/// it as events do: a system that is disabled, or under a false `when`, misses those that happen meanwhile.
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Enemy;
/// #[resource(default)] #[derive(Default)] struct Defeated(Vec<Entity>);
///
/// #[system]
/// fn list(mut gone: Removed<Enemy>, mut defeated: ResMut<Defeated>) {
///     defeated.0.extend(gone.read());
/// }
/// ```
#[doc(alias("RemovedComponents"))]
pub struct Removed<'w, T> {
    log: &'w Log<Entity>,
    cursor: &'w Cursor,
    component: PhantomData<fn() -> T>,
}

impl<T: Component> Removed<'_, T> {
    /// The entities that this system has not yet read, in the order of their losses. Those that the
    /// iterator does not yield arrive again on the next run.
    #[inline]
    pub fn read(&mut self) -> Copied<Unread<'_, Entity>> {
        self.log.read(self.cursor).copied()
    }
}

backlog_methods!(Removed<T: Component> reads "losses");

// SAFETY: only a `&mut World` writes the log, and `ACCESS` conflicts with that.
unsafe impl<T: Component> Param for Removed<'_, T> {
    const ACCESS: Access = Access::Membership(&<With<T>>::TERM);
    type Terms = ();
    type State = RemovalReader;
    type Lease = (&'static Log<Entity>, &'static Cursor);
    type Item<'a> = Removed<'a, T>;

    fn init(setup: &mut Setup<'_>) -> RemovalReader {
        let reader = RemovalReader::new(setup.world, &T::INFO.value, setup.system);
        setup.meta.cursors.push(reader.cursor.clone());
        reader
    }

    #[inline]
    unsafe fn lease(reader: &mut RemovalReader, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: the function is running, and the lease ends with the next use of `&mut World`. The
        // state keeps the cursor alive for as long as the lease.
        Ok(unsafe { (reader.log(run.world()), detach(&*reader.cursor)) })
    }

    #[inline(always)]
    unsafe fn item<'a>((log, cursor): Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        Removed {
            log,
            cursor,
            component: PhantomData,
        }
    }
}
