//! `crate = path` on every macro, in a crate where `::ecs` names nothing.

/// The path comes as tokens, as one fragment, or as `$crate`.
macro_rules! every_macro {
    ($test:ident, $($path:tt)*) => {
        #[test]
        fn $test() {
            use engine::prelude::*;

            #[contract(crate = $($path)*)]
            trait Counted {
                fn count(&self) -> u32;
            }
            #[entity_kind(crate = $($path)*)]
            struct Ball;
            #[derive(Keyed)]
            #[keyed(crate = $($path)*)]
            struct Plain;
            #[component(implements(Counted), crate = $($path)*)]
            struct Mass(u32);
            impl Counted for Mass {
                fn count(&self) -> u32 {
                    self.0
                }
            }
            #[derive(Component)]
            #[component(crate = $($path)*)]
            struct Tagged<T>(T);
            #[resource(crate = $($path)*)]
            struct Total(u32);
            #[derive(Resource)]
            #[resource(crate = $($path)*)]
            struct Level;
            #[configuration(crate = $($path)*)]
            struct Steps(u32);
            #[event(crate = $($path)*)]
            struct Hit(u32);
            #[tuple(Ball, dyn Counted, crate = $($path)*)]
            #[derive(Default)]
            struct Touch;
            #[index(crate = $($path)*)]
            fn by_mass(mass: &Mass) -> u32 {
                mass.0
            }
            #[spatial_index(crate = $($path)*)]
            fn balls(_: &Ball) -> ([f32; 2], ()) {
                ([0.0; 2], ())
            }
            #[relation(one_target, crate = $($path)*)]
            struct Chases;
            #[derive(Bundle)]
            #[bundle(crate = $($path)*)]
            struct Body(Ball, Mass, Tagged<Plain>);
            #[derive(QueryData)]
            #[query_data(crate = $($path)*)]
            struct Mover<'a>(&'a mut Mass);
            #[system(crate = $($path)*)]
            fn grow(mover: Mover, #[cfg(any())] missing: Missing) {
                mover.0.0 += 1;
            }
            #[derive(SystemParam)]
            #[system_param(crate = $($path)*)]
            struct Hits<'a>(EventWriter<'a, Hit>);
            #[solver_action(crate = $($path)*)]
            fn hit(it: &dyn Counted, mut hits: Hits) {
                hits.0.send(Hit(it.count()));
            }
            #[derive(Default)]
            struct Tally(u32);
            #[system(crate = $($path)*)]
            impl Tally {
                fn update(&mut self, mut hits: EventReader<Hit>) {
                    self.0 = hits.read().map(|it| it.0).sum();
                }
                #[solver_action(on_jobs_complete)]
                fn report(&self, mut total: ResMut<Total>) {
                    total.0 = self.0;
                }
            }
            #[condition(crate = $($path)*)]
            fn steps(steps: Res<Steps>) -> u32 {
                steps.0
            }
            schedule! { crate = $($path)*; Growth { repeat(steps) { grow } } }
            solver! {
                crate = $($path)*;
                Game { needs(Steps, Total, Level) on_scheduling { Growth, hit } jobs { recheck::<Touch>, Tally } }
            }

            let mut world = World::new();
            let (ball, dog) = (world.spawn(Body(Ball, Mass(1), Tagged(Plain))), world.spawn(()));
            world.link(dog, ball, Chases).unwrap();
            let mut game = Game::new(&mut world, Steps(3), Total(0), Level).unwrap();
            game.update(&mut world).unwrap();
            assert_eq!(world.resource::<Total>().unwrap().0, 4);
            assert_eq!(world.lookup::<by_mass>().get(&4).len(), 1);
            assert_eq!(world.near::<balls>().within([0.0; 2], 1.0).count(), 1);
        }
    };
}

macro_rules! through_fragment {
    ($test:ident, $path:path) => {
        every_macro!($test, $path);
    };
}

macro_rules! through_own_crate {
    ($test:ident) => {
        every_macro!($test, $crate::reexported);
    };
}

use facade::ecs as reexported;

every_macro!(a_renamed_dependency_can_be_named, engine);
through_fragment!(a_reexport_can_be_named, ::facade::ecs);
through_own_crate!(a_macro_can_name_the_reexport_of_its_own_crate);
