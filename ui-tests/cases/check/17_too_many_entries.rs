use ecs::prelude::*;

#[system]
fn idle() {}

macro_rules! tenfold {
    ($name:ident, $inner:ident) => {
        tenfold!($name, $inner, $inner, $inner, $inner, $inner, $inner, $inner, $inner, $inner, $inner);
    };
    ($name:ident, $($inner:ident),*) => {
        schedule! { $name { $($inner.again()),* } }
    };
}

tenfold!(Ten, idle);
tenfold!(Hundred, Ten);
tenfold!(Thousand, Hundred);
tenfold!(Myriad, Thousand); //~ ECS17 | `Myriad` | 10000

fn main() {}
