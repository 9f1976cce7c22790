//! `Reduce` and `Merge`.

use super::reference::reference;
use super::res::{find, missing, require};
use super::{Param, ParamError, Run, Setup, Visit, batch_of};
use crate::meta::system::Access;
use crate::system::context::Context;
use crate::system::effects::{Buffers, Effect, EffectId, Split};
use crate::world::buffers::Shrink;
use crate::world::resource::{Resource, ResourceId};

/// A value that can take in another, for [`Reduce`].
///
/// Merging `Self::default()` must change nothing. The order need not be free: parts come in row order.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `Reduce` cannot merge parts of `{Self}`",
    label = "not `Merge`",
    note = "write `impl Merge for {Self} {{ fn merge(&mut self, other: Self) {{ .. }} }}`, or take `ResMut<{Self}>`"
)]
pub trait Merge {
    /// Adds `other`, which comes from later rows.
    fn merge(&mut self, other: Self);
}

reference! {
    /// A parameter that adds to a resource from any number of threads, with one result.
    ///
    /// It derefs to a part, which starts as `R::default()` and is shared by neighbouring rows. After the
    /// last row the parts are [merged](Merge) into the resource, in row order. It counts as a write of
    /// `R`, and resets nothing.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[component] struct Mass(f64);
    /// #[resource(default)] #[derive(Default)] struct Total(f64);
    ///
    /// impl Merge for Total {
    ///     fn merge(&mut self, other: Self) { self.0 += other.0 }
    /// }
    ///
    /// #[system]
    /// fn weigh(mass: &Mass, mut total: Reduce<Total>) {
    ///     total.0 += mass.0;
    /// }
    ///
    /// let mut world: World = [Mass(1.5), Mass(2.0)].into_iter().collect();
    /// world.run_system::<weigh>(())?;
    /// assert_eq!(world.resource::<Total>().unwrap().0, 3.5);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    #[doc(alias("Parallel", "fold", "sum"))]
    Reduce<R> mut
}

/// The part of each batch that has had a row.
pub struct Parts<R> {
    resource: ResourceId,
    parts: Buffers<Option<R>>,
    /// Whether the function has `&mut World`.
    can_nest: bool,
}

impl<R: Resource> Shrink for Parts<R> {
    fn shrink_to_fit(&mut self) {
        self.parts = Buffers::default();
    }
}

impl<R: Resource + Merge> Effect for Parts<R> {
    fn shows_batches(&self) -> bool {
        true
    }

    fn split(&mut self, split: Split) {
        self.parts.set_count(split.batches);
    }

    unsafe fn flush(&mut self, context: Context) {
        let parts = self.parts.in_use().iter_mut();
        for part in parts.filter_map(|it| it.as_mut().take()) {
            let total = context.world.resource(self.resource);
            let total = total.expect("the lease has found the resource");
            let writes = context.world.resource_writes(self.resource);
            // SAFETY: the id is that of `R`, and the context grants the write of it and of its record.
            let (total, writes) = unsafe { (total.cast::<R>().as_mut(), writes.write()) };
            writes.record(context.write_tick(self.can_nest));
            total.merge(part);
        }
        self.parts.set_count(1);
    }
}

// SAFETY: an item is the function's own part. `ACCESS` states the write that merges it.
unsafe impl<R: Resource + Merge + Default> Param for Reduce<'_, R> {
    const ACCESS: Access = Access::Reduce(R::DATA);
    type Terms = ();
    type State = (ResourceId, EffectId<Parts<R>>);
    type Lease = *const Parts<R>;
    type Item<'a> = Reduce<'a, R>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        let resource = require(setup, R::VALUE);
        let parts = Parts {
            resource,
            parts: Buffers::default(),
            can_nest: setup.function.params.iter().any(Access::writes_world),
        };
        (resource, setup.meta.effects.add(setup.world, parts))
    }

    #[inline]
    unsafe fn lease(
        (resource, id): &mut Self::State,
        run: &Run,
    ) -> Result<Self::Lease, ParamError> {
        // SAFETY: `init` took the id for `R` from the world of `run`, which is running.
        unsafe { find::<R>(*resource, run) }.ok_or_else(|| missing(R::VALUE))?;
        Ok(run.meta.effects.get(id))
    }

    #[inline(always)]
    unsafe fn item<'a>(lease: Self::Lease, visit: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        // SAFETY: the buffers outlast the lease, and change only while no item is in use. Items of one
        // batch come in turn, and each batch has a part of its own.
        let part = unsafe { &mut *(*lease).parts.of(batch_of(&visit)) };
        Reduce(part.get_or_insert_default())
    }
}
