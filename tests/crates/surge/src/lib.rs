//! A library that fills a slot of another library, and has a private resource of its own.

use ecs::prelude::*;
use ecs_tests_plugin::{Charge, Grid};

#[resource]
struct Factor(u32);

#[solver_action]
fn calibrate(mut commands: Commands) {
    commands.insert_resource(Factor(10));
}

#[system]
fn multiply(charge: &mut Charge, factor: Res<Factor>) {
    charge.0 *= factor.0;
}

schedule! {
    /// Multiplies each charge by ten.
    pub Spike {
        provides(Factor)
        on_start { calibrate }
        jobs { multiply }
    }

    /// The [`Grid`] with a [`Spike`] in its slot.
    pub Surge { Grid { surge { Spike, slot(after_spike) } } }
}
