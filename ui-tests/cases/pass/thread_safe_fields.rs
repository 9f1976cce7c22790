//! A stored type is judged as a whole, and checking its fields adds no error or warning.
#![deny(warnings)]

use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::Mutex;

use ecs::prelude::*;

#[component]
struct Vouched(PhantomData<*mut u8>);

// SAFETY: it holds nothing.
unsafe impl Send for Vouched {}
// SAFETY: as above.
unsafe impl Sync for Vouched {}

/// Whether it is thread-safe depends on whether `T` is a component.
pub struct Handle<T: Component>(PhantomData<*const T>);

// SAFETY: it holds nothing.
unsafe impl<T: Component> Send for Handle<T> {}
// SAFETY: as above.
unsafe impl<T: Component> Sync for Handle<T> {}

#[component]
pub struct Node(pub Handle<Node>, pub Option<Box<Self>>);

#[deprecated]
pub struct Old;

#[resource]
#[expect(deprecated)]
pub enum State {
    Guarded(Mutex<RefCell<u8>>, Old),
    #[cfg(any())]
    Absent(std::rc::Rc<Missing>),
    Partly(#[cfg(any())] Missing, #[cfg_attr(all(), cfg(any()))] Missing),
}

#[component]
struct Unread(#[expect(dead_code)] Mutex<u8>);

fn main() {
    let mut world = World::new();
    let node = Node(Handle(PhantomData), None);
    let entity = world.spawn((Vouched(PhantomData), node, Unread(Mutex::new(0))));
    assert_eq!(world.components_of(entity).count(), 3);
}
