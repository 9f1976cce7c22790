use ecs::prelude::*;

#[contract(extends(Body))]
trait Solid {}

#[contract(extends(Solid))] //~ ECS19 | `Body` extends `Solid`, which extends `Body`
trait Body {}

#[component(implements(Solid))]
struct Rock;

impl Solid for Rock {}
impl Body for Rock {}

#[system]
fn touch(_: &dyn Solid) {}

solver! { Game { jobs { touch } } }

fn main() {}
