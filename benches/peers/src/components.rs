//! The components, declared once for all peers. gecs, hecs, legion and sky_ecs take any type.

use workloads::Checksum;
use workloads::data::Body;

macro_rules! components {
    ($($name:ident $(($field:ty))?),*) => {
        $(
            #[derive(Clone, Default, bevy_ecs::component::Component, flecs_ecs::macros::Component, ::shipyard::Component)]
            pub struct $name $((pub $field))?;
        )*
    };
}
pub(crate) use components;

components! {
    Position([f32; 3]), Velocity([f32; 3]), Drag(f32), Age(f32), Points(Vec<[f32; 3]>), Charge(f32),
    Tag0, Tag1, Tag2, Tag3, Tag4, Tag5, Tag6, Tag7, Tag8, Tag9
}

/// Evaluates `$body` with `$tag` bound to the tag whose number is `$number`.
macro_rules! with_tag {
    ($number:expr, |$tag:ident| $body:expr) => {
        with_tag!($number, $tag, $body, 0 Tag0, 1 Tag1, 2 Tag2, 3 Tag3, 4 Tag4, 5 Tag5, 6 Tag6, 7 Tag7, 8 Tag8, 9 Tag9)
    };
    ($number:expr, $tag:ident, $body:expr, $($bit:literal $name:ident),*) => {
        match $number {
            $($bit => {
                let $tag = $crate::components::$name;
                $body;
            })*
            _ => panic!("the peers have tags for 1,024 tables"),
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

/// One `Vec` for each component of a body.
pub type Columns = (Vec<Position>, Vec<Velocity>, Vec<Drag>, Vec<Age>);

#[inline]
pub fn columns(bodies: impl Iterator<Item = Body> + Clone) -> Columns {
    (
        bodies.clone().map(|it| Position(it.position)).collect(),
        bodies.clone().map(|it| Velocity(it.velocity)).collect(),
        bodies.clone().map(|it| Drag(it.drag)).collect(),
        bodies.map(|it| Age(it.age)).collect(),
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
