use ecs::prelude::*;

#[relation]
struct Owes(String);

fn settle(mut debts: Links<&mut Owes>, a: Entity, b: Entity) {
    let old = debts.targets(a);
    debts.get_mut(a, b).unwrap().0.clear(); //~ E0502
    println!("{}", old.count());
}

fn main() {}
