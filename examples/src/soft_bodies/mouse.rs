//! Dragging bodies with the mouse.

use super::from_screen;
use crate::input::Input;
use crate::pbd::{Pin, Points, PositionSoftConstraints, Stiffness};
use ecs::prelude::*;
use ecs::transform::glam::Vec2;
use serde::{Deserialize, Serialize};

/// How near to a point the mouse must be to grab it.
const REACH: f32 = 0.8;
/// The longest that the spring gets, so that it cannot pull one body through another.
const LEASH: f32 = 0.4;

/// A spring from one point of a body towards the mouse.
#[component(implements(PositionSoftConstraints))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grab(pub Pin);

impl PositionSoftConstraints for Grab {
    fn pins(&self) -> &[Pin] {
        std::slice::from_ref(&self.0)
    }

    fn stiffness(&self) -> Stiffness {
        Stiffness::compliant(2e-3)
    }
}

/// Grabs the nearest point while the button is down, moves the grab, and lets go.
#[solver_action]
pub fn drag_with_mouse(
    input: Option<Res<Input>>,
    mut held: Query<(Entity, &Points, &mut Grab)>,
    bodies: Query<(Entity, &Points)>,
    mut commands: Commands,
) {
    let mouse = input.and_then(|input| input.drag).map(from_screen);
    match (mouse, held.single_mut()) {
        (Some(mouse), Ok((_, points, Grab(pin)))) => {
            let point = points.position[pin.point];
            pin.target = point + (mouse - point).clamp_length_max(LEASH);
        }
        (Some(mouse), Err(_)) => {
            if let Some((body, pin)) = nearest_point(&bodies, mouse) {
                commands.insert(body, Grab(pin));
            }
        }
        (None, Ok((body, ..))) => commands.remove::<Grab>(body),
        (None, Err(_)) => {}
    }
}

fn nearest_point(bodies: &Query<(Entity, &Points)>, mouse: Vec2) -> Option<(Entity, Pin)> {
    let pins = bodies.iter().flat_map(|(body, points)| {
        let places = points.position.iter().enumerate();
        places.map(move |(point, &target)| (body, Pin { point, target }))
    });
    let distance = |(_, pin): &(Entity, Pin)| pin.target.distance(mouse);
    pins.filter(|pin| distance(pin) < REACH)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
