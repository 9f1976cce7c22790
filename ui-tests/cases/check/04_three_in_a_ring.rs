use ecs::prelude::*;

#[system]
fn idle() {}

#[system(after(c))]
fn a() {}

#[system(after(a), before(c))]
fn b() {}

#[system]
fn c() {}

solver! {
    Game {
        jobs {
            parallel {
                a,
                b,
                c, //~ ECS04 | cycle: `a` -> `b` -> `c` -> `a`.
                idle.after(b),
            }
        }
    }
}

fn main() {}
