use ecs::prelude::*;

#[system]
fn idle() {}

macro_rules! nest {
    ($last:ident) => { schedule! { $last { idle } } };
    ($outer:ident $inner:ident $($rest:ident)*) => {
        schedule! { $outer { $inner } }
        nest!($inner $($rest)*);
    };
}

schedule! { Outer { Middle } }
schedule! { Middle { Deep } }
schedule! { Deep { S0 } } //~ ECS17 | `Deep` | more than 48 deep

nest! {
    S0 S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15 S16 S17 S18 S19
    S20 S21 S22 S23 S24 S25 S26 S27 S28 S29 S30 S31 S32 S33 S34 S35 S36 S37 S38 S39
    S40 S41 S42 S43 S44 S45 S46 S47 S48
}

solver! { Game { jobs { Outer } } }

fn main() {}
