//! One type may be several kinds of data, in any order and form, and they do not conflict.
#![deny(warnings)]

use ecs::prelude::*;

#[component]
#[resource]
#[event]
struct Tint(u32);

#[system]
fn paint(own: &mut Tint) {
    own.0 += 1;
}

#[system]
fn fade(mut ambient: ResMut<Tint>) {
    ambient.0 += 2;
}

#[system]
fn announce(mut tints: EventWriter<Tint>) {
    tints.send(Tint(100));
}

#[system]
fn mix(mut all: Query<&mut Tint>, ambient: Res<Tint>, mut tints: EventReader<Tint>) {
    let sent: u32 = tints.read().map(|tint| tint.0).sum();
    for own in all.iter_mut() {
        own.0 += ambient.0 + sent;
    }
}

solver! { Game { needs(Tint) jobs { parallel { paint, fade, announce }, mix } } }

#[component]
pub struct Body;

/// Declares each struct, and checks that it has these traits.
macro_rules! all_are {
    ($first:ident + $second:ident: $($(#[$($attribute:tt)*])* $name:ident;)*) => {
        pub const fn check<T: $first + $second + Keyed>() {}
        $(
            $(#[$($attribute)*])*
            #[derive(Default)]
            pub struct $name;
            const _: () = check::<$name>();
        )*
    };
}

pub mod both {
    use super::*;

    all_are! { Component + Resource:
        #[resource(default)] #[component(sparse)] ResourceFirst;
        #[entity_kind] #[ecs::configuration] KindAndConfiguration;
        #[derive(Component, Resource)] OneDerive;
        #[derive(Resource, Component)] #[component(sparse)] #[resource(default)] OneDeriveWithOptions;
        #[derive(Component, Resource)] #[component(sparse)] OptionsOfTheComponent;
        #[derive(Component, Resource)] #[resource(default)] OptionsOfTheResource;
        #[derive(Resource)] #[derive(Component)] TwoDerives;
        #[derive(Component)] #[resource] DeriveAboveAttribute;
        #[derive(Component)] #[component(sparse)] #[resource] OptionsAboveAttribute;
        #[derive(Resource)] #[resource(default)] #[component] OptionsAboveComponent;
        #[component] #[derive(Resource)] AttributeAboveDerive;
        #[resource] #[configuration] #[derive(Component, Keyed)] ManyAboveDerive;
    }

    pub mod namesakes {
        use super::*;

        all_are! { Resource + Send:
            #[derive(Resource)] OneDerive;
        }
    }
}

pub mod events {
    use super::*;

    all_are! { Event + Bundle:
        #[event] #[component] EventFirst;
        #[derive(Component)] #[event] DeriveFirst;
        #[event] #[derive(Bundle)] AlsoABundle;
        #[tuple(Body, Body)] #[event] #[component] AlsoATuple;
    }
}

#[derive(Component, Resource)]
struct Stock<T>(T);

#[resource]
#[component]
struct Last<T>(T);

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let lamp = world.spawn((Tint(0), Stock(Last(1_u8))));
    Game::new(&mut world, Tint(10))?.update(&mut world)?;
    assert_eq!(world.get::<Tint>(lamp).unwrap().0, 113);
    assert_eq!(world.resource::<Tint>().unwrap().0, 12);

    #[derive(Component, Resource)]
    struct Local(u8);
    world.insert_resource(Stock(Last(Local(2))));
    assert_eq!(world.resource::<Stock<Last<Local>>>().unwrap().0.0.0, 2);
    assert_eq!(world.get::<Stock<Last<u8>>>(lamp).unwrap().0.0, 1);
    Ok(())
}
