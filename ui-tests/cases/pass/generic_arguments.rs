//! The common types of `std` and glam are generic arguments, and each has an identity of its own.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, LazyLock, OnceLock, Weak, atomic, mpsc};
use std::time::{Instant, SystemTime};
use std::{cmp, fmt, io, net, ops, path};

use ecs::prelude::*;
use ecs::transform::glam::{DAffine3, DMat4, DQuat, DVec3};

#[component]
struct Last<T>(Option<T>);

#[entity_kind]
struct Vessel<T>(T);

#[component(on(Vessel<Instant>))]
struct Sail;

#[system]
fn forget<T: Keyed + Send + Sync>(last: &mut Last<T>) {
    last.0 = None;
}

type Repeatable = BuildHasherDefault<DefaultHasher>;

/// Two types with one key would stand twice in the `parallel` block.
macro_rules! game {
    ($($ty:ty),* $(,)?) => { solver! { Game { jobs { parallel { $(forget::<$ty>),* } } } } };
}

game! {
    DVec3, DQuat, DMat4, DAffine3,
    Instant, SystemTime, net::SocketAddr, Arc<path::Path>, Box<dyn Any + Send + Sync>,
    HashMap<u32, u32>, HashMap<u32, u32, Repeatable>, HashSet<u32, Repeatable>,
    Weak<u32>, OnceLock<u32>, LazyLock<u32>, mpsc::Sender<u32>, atomic::AtomicU16,
    cmp::Reverse<u32>, cmp::Ordering, ops::RangeFrom<u32>, ops::RangeFull, ops::Bound<u32>,
    io::Error, fmt::Error, fn(u8) -> u16, fn(u16) -> u8, fn(u8, u16), std::borrow::Cow<str>,
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let ship = world.spawn((Last(Some(DVec3::Y)), Last(Some(Instant::now())), Last(Some(1_u8))));
    world.spawn((Vessel(Instant::now()), Sail));
    Game::new(&mut world)?.update(&mut world)?;
    assert_eq!(world.get::<Last<DVec3>>(ship).unwrap().0, None);
    assert_eq!(world.get::<Last<Instant>>(ship).unwrap().0, None);
    assert_eq!(world.get::<Last<u8>>(ship).unwrap().0, Some(1));
    assert!(Game::PLAN.systems().any(|it| it.name() == "forget<fn(u8, u16) -> ()>"));
    Ok(())
}
