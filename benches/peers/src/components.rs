//! The components, declared once for all peers. hecs and legion take any type.

use bevy_ecs::component::Component as Bevy;
use flecs_ecs::macros::Component as Flecs;
use shipyard::Component as Shipyard;
use workloads::Checksum;
use workloads::data::Body;

macro_rules! components {
    ($($name:ident $(($field:ty))?),*) => {
        $(#[derive(Clone, Default, Bevy, Flecs, Shipyard)] pub struct $name $((pub $field))?;)*
    };
}

components! {
    Position([f32; 3]), Velocity([f32; 3]), Drag(f32), Age(f32), Points(Vec<[f32; 3]>), Charge(f32),
    Tag0, Tag1, Tag2, Tag3, Tag4, Tag5
}

/// Evaluates `$body` with `$tag` bound to the tag whose number is `$number`.
macro_rules! with_tag {
    ($number:expr, |$tag:ident| $body:expr) => {
        with_tag!($number, $tag, $body, 0 Tag0, 1 Tag1, 2 Tag2, 3 Tag3, 4 Tag4, 5 Tag5)
    };
    ($number:expr, $tag:ident, $body:expr, $($bit:literal $name:ident),*) => {
        match $number {
            $($bit => {
                let $tag = $crate::components::$name;
                $body;
            })*
            _ => panic!("the peers have tags for 64 tables"),
        }
    };
}
pub(crate) use with_tag;

/// The length of a frame in seconds.
#[derive(bevy_ecs::resource::Resource, shipyard::Unique)]
pub struct Delta(pub f32);

pub type Parts = (Position, Velocity, Drag, Age);
pub type PartRefs<'a> = (&'a Position, &'a Velocity, &'a Drag, &'a Age);

#[inline]
pub fn parts(body: Body) -> Parts {
    (
        Position(body.position),
        Velocity(body.velocity),
        Drag(body.drag),
        Age(body.age),
    )
}

pub fn digest((position, velocity, drag, age): PartRefs) -> Checksum {
    Body {
        position: position.0,
        velocity: velocity.0,
        drag: drag.0,
        age: age.0,
    }
    .checksum()
}

pub fn digest_points(points: &Points) -> Checksum {
    Checksum::of_floats(points.0.as_flattened())
}

pub fn digest_charge(charge: &Charge) -> Checksum {
    Checksum::of_floats(&[charge.0])
}
