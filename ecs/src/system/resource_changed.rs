//! The condition `resource_changed`.

use super::param::res::Res;
use crate::macros::condition;
use crate::world::resource::Resource;

/// A condition: whether the resource `R` was inserted or written since this place last asked.
///
/// The first time it holds if the world has an `R`. It never holds while the world has none.
///
/// ```
/// # use ecs::prelude::*;
/// #[resource] struct Volume(f32);
///
/// #[system]
/// fn tell_mixer(volume: Res<Volume>) {
///     println!("{}", volume.0);
/// }
///
/// solver! { Game { needs(Volume) jobs { when(resource_changed::<Volume>) { tell_mixer } } } }
/// ```
#[condition(name = "ecs::resource_changed")]
#[doc(alias = "resource_exists_and_changed")]
pub fn resource_changed<R: Resource>(resource: Option<Res<R>>) -> bool {
    resource.is_some_and(|it| it.is_changed())
}
