//! Orders that hold only indirectly, only once, or only if both sides are there.

use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Log(String);

macro_rules! letters {
    ($($name:ident($($option:tt)*)),*) => {$(
        #[system($($option)*)]
        fn $name(mut log: ResMut<Log>) {
            log.0.push_str(stringify!($name));
        }
    )*};
}

letters!(a(before(b)), b(), c(after(b, ?absent)), d(order = 1), e(after(Inner)), absent());
letters!(f(order = -1));

schedule! { Inner { parallel { d, c, b.disabled(), a } } }

solver! {
    Game {
        on_start { a }
        jobs { Inner, e, c.again() }
        group extra { c, f, d, f.again() }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    game.update(&mut world)?;
    game.extra(&mut world)?;
    assert_eq!(world.resource::<Log>().unwrap().0, "aacdeccfdf");
    Ok(())
}
