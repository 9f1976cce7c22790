use ecs::prelude::*;

#[component]
struct Body;

#[contract]
trait Shape {}

#[relation(symmetric, one_target)]
struct Married;

#[relation(one_target, one_source, acyclic, despawn_with_target)]
struct HeldBy;

#[relation(symmetric)]
struct Spring(std::sync::Mutex<f32>);

#[tuple(Body, Body)]
#[derive(Default)]
struct Contact;

#[system]
fn touch(body: Entity, contacts: Links<&Contact>, mut commands: Commands) {
    for (other, _) in contacts.targets(body) {
        commands.link(body, other, Married);
    }
}

#[system]
fn tune(_: ParamSet<(Pairs<&Spring, Each<&dyn Shape>, ()>, Links<&mut Spring>)>) {}

#[system]
fn pull(_: Links<&Spring>, _: Began<Spring>, _: Links<&mut HeldBy>) {}

solver! { Game { jobs { recheck::<Contact>, parallel { touch, tune, pull.after(tune) } } } }

fn main() {
    let mut world = World::new();
    let (a, b) = (world.spawn(Body), world.spawn(Body));
    world.link(a, b, HeldBy).unwrap();
    Game::new(&mut world).unwrap().update(&mut world).unwrap();
    let partner = world.links::<Married>().target(b);
    assert_eq!(partner.unwrap().0, a);
}
