//! Items that are declared inside a function.

use ecs::prelude::*;

/// Plays one frame, and gives its total.
///
/// # Errors
/// If the solver fails.
pub fn play() -> Result<Option<u32>, ecs::Error> {
    #[contract]
    trait Counted {
        fn count(&self) -> u32;
    }
    #[entity_kind]
    struct Ball;
    #[derive(Keyed)]
    struct Plain;
    #[component(implements(Counted), on(Ball))]
    struct Mass<T>(u32, T);
    impl<T> Counted for Mass<T> {
        fn count(&self) -> u32 {
            self.0
        }
    }
    #[derive(Resource)]
    struct Total(u32);
    #[configuration]
    struct Steps(u32);
    #[event]
    struct Hit(u32);
    #[tuple(Ball, dyn Counted)]
    #[derive(Default)]
    struct Touch;
    #[derive(Bundle)]
    struct Body(Ball, Mass<Plain>);
    #[derive(QueryData)]
    struct Mover<'a>(&'a mut Mass<Plain>);
    #[system]
    fn grow(mover: Mover<'_>) {
        mover.0.0 += 1;
    }
    #[system]
    fn hit(it: &dyn Counted, mut hits: EventWriter<'_, Hit>) {
        hits.send(Hit(it.count()));
    }
    #[solver_action]
    fn report(mut hits: EventReader<'_, Hit>, mut total: ResMut<'_, Total>) {
        total.0 = hits.read().map(|it| it.0).sum();
    }
    #[condition]
    fn steps(steps: Res<'_, Steps>) -> u32 {
        steps.0
    }
    const TWICE: u32 = 2;
    schedule! { Growth { repeat(steps) { repeat(TWICE) { grow } } } }
    solver! { Game { needs(Steps, Total) jobs { recheck::<Touch>, Growth, hit } on_jobs_complete { report } } }

    let mut world = World::new();
    let _ = world.spawn(Body(Ball, Mass(1, Plain)));
    Game::new(&mut world, Steps(3), Total(0))?.update(&mut world)?;
    Ok(world.resource::<Total>().map(|total| total.0))
}

#[test]
fn items_can_be_declared_inside_a_function() {
    assert_eq!(play().unwrap(), Some(7));
}

#[test]
fn namesakes_in_two_blocks_are_two_types() {
    let mut world = World::new();
    let entity = {
        #[component]
        struct Twin;
        world.spawn(Twin)
    };
    {
        #[component]
        struct Twin;
        assert!(!world.has::<Twin>(entity));
        assert_eq!(world.query::<&Twin>().count(), 0);
    }
}
