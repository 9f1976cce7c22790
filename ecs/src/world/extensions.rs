//! Values that the layers above keep in a world, one of each type.

use core::any::{Any, TypeId};

use crate::storage::TypeMap;

/// A snapshot holds none of these, and a restore leaves them alone. So each is a cache, or a list of
/// what the world has met. One that jobs write keeps that part in a `PlanCell`.
#[derive(Default)]
pub(crate) struct Extensions(TypeMap<Box<dyn Any + Send + Sync>>);

impl Extensions {
    #[inline]
    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    pub(crate) fn get_or_insert_with<T: Any + Send + Sync>(
        &mut self,
        make: impl FnOnce() -> T,
    ) -> &mut T {
        let entry = self.0.entry(TypeId::of::<T>());
        let value = entry.or_insert_with(|| Box::new(make()));
        value.downcast_mut().expect("a value is kept by its type")
    }
}
