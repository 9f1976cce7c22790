//! Items that `macro_rules!` makes, from each kind of fragment.

use ecs::prelude::*;

macro_rules! declare {
    ($($(#[$attribute:meta])* $vis:vis $name:ident($field:ty);)*) => {$(
        /// Made by a macro.
        $(#[$attribute])*
        $vis struct $name(pub $field);
    )*};
}

declare! {
    #[entity_kind] pub Ball(());
    #[derive(Component, Default)] #[component(sparse)] pub Trail(u8);
    #[derive(Default)] #[resource(default)] pub Total(u32);
    #[configuration] pub Steps(u32);
    #[event] pub Hit(u32);
    #[tuple(Ball, Trail)] #[derive(Default)] pub Touch(u8);
    #[derive(Keyed)] pub Plain([u8; 2]);
    #[derive(Bundle)] pub Body((Ball, Mass));
}

macro_rules! wrap {
    ($(#[$name:ident($($option:meta),*)] $item:item)*) => { $(#[$name($($option),*)] $item)* };
}

wrap! {
    #[contract(read_only)]
    /// Made by a macro.
    pub trait Counted {
        /// Its number.
        fn count(&self) -> u32;
    }

    #[condition()]
    fn steps(steps: Res<'_, Steps>) -> u32 {
        steps.0
    }

    #[solver_action(with(Ball), order = 2)]
    fn report(it: &dyn Counted, mut total: ResMut<'_, Total>) {
        total.0 += it.count();
    }
}

macro_rules! data {
    ($name:ident: $contract:path, $kind:ty, $flag:ident, $hook:expr, $row:ident<$life:lifetime>($term:ty)) => {
        /// Made by a macro.
        #[component(implements($contract), on($kind), $flag, on_insert = $hook)]
        pub struct $name(u32);

        impl $contract for $name {
            fn count(&self) -> u32 {
                self.0
            }
        }

        #[derive(QueryData)]
        struct $row<$life> {
            term: $term,
        }
    };
}

data!(Mass: Counted, Ball, sparse, |_, entity, commands| commands.insert(entity, Trail(1)), Row<'a>(&'a mut Mass));

macro_rules! tuple_of {
    ($a:ty, $contract:path, $option:meta, $when:expr, $key:expr) => {
        /// Made by a macro.
        #[tuple($a, dyn $contract, $option, when = $when, key = $key)]
        #[derive(Default)]
        pub struct Link;
    };
}

tuple_of!(
    (Entity, Trail),
    Counted,
    max_pairs = 9,
    |_, it| it.count() > 0,
    (|(_, a)| u32::from(a.0), |b| b.count())
);

macro_rules! systems {
    ($name:ident($($(#[$attribute:meta])* $pattern:pat => $ty:ty),*) $body:block, $order:expr, $state:ty, $method:item) => {
        #[system(order = $order * 2)]
        fn $name($($(#[$attribute])* $pattern: $ty),*) $body

        #[system(after($name))]
        impl $state {
            $method
        }
    };
}

#[derive(Default)]
struct Frames(u32);

systems!(
    grow(Row { term } => Row<'_>, by => In<'_, u32>, #[cfg(any())] missing => Missing) {
        term.0 += *by;
    },
    1 - 2,
    Frames,
    fn update(&mut self) {
        self.0 += 1;
    }
);

macro_rules! game {
    ($vis:vis $name:ident, $need:ty, $input:ty, $first:path, $second:ty, $count:expr, $condition:path, $group:ident, $($rest:tt)*) => {
        schedule! { Growth($input) { repeat($condition) { repeat($count) { $first } } } }
        solver! {
            /// Made by a macro.
            $vis $name {
                needs($need)
                jobs($input) { Growth, $second.after($first) }
                group $group { $($rest)* }
            }
        }
    };
}

game!(pub Game, Steps, &u32, grow, Frames, 1 + 1, steps, finish, report);

#[test]
fn items_can_be_made_by_macro_rules() {
    let mut world = World::new();
    let entity = world.spawn(Body((Ball(()), Mass(1))));
    let mut game = Game::new(&mut world, Steps(3)).unwrap();
    game.update(&mut world, &10).unwrap();
    game.finish(&mut world).unwrap();
    assert!(world.has::<Trail>(entity));
    assert_eq!(world.resource::<Total>().unwrap().0, 61);
    assert_eq!(game.system_mut::<Frames>().0, 1);
}
