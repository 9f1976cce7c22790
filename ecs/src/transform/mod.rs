//! Where entities are in space: local transforms, and the world matrices that follow from them.
//!
//! Give entities a [`LocalTransform`], list [`Transforms`] after the jobs that move them, and read
//! [`LocalToWorld`] after that.
//!
//! ```
//! use ecs::prelude::*;
//! use ecs::transform::{LocalToWorld, LocalTransform, Transforms, glam::Vec3};
//!
//! solver! { Scene { jobs { Transforms } } }
//!
//! let mut world = World::new();
//! let ship = world.spawn(LocalTransform::from_xyz(10.0, 0.0, 0.0).with_scale(2.0));
//! let turret = world.spawn(LocalTransform::from_xyz(0.0, 1.0, 0.0));
//! world.set_parent(turret, Some(ship))?;
//!
//! Scene::new(&mut world)?.update(&mut world)?;
//! assert_eq!(world.get::<LocalToWorld>(turret).unwrap().position(), Vec3::new(10.0, 2.0, 0.0));
//! # Ok::<(), ecs::Error>(())
//! ```
//!
//! Space is right-handed: +X is right, +Y is up, and -Z is forward.

// This module uses only the public API. `tests/layers.rs` compiles it as part of another crate.

pub(crate) mod in_place;
mod local;
mod math;
mod matrices;
mod systems;

pub use glam;

pub use self::local::LocalTransform;
pub use self::matrices::{LocalToWorld, PostTransformMatrix};
pub(crate) use self::systems::{TransformOrder, TransformTurn};
pub use self::systems::{Transforms, local_to_world_system, parent_system};
