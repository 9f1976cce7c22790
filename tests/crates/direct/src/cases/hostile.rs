//! No prelude, no imports, and the standard names mean something else.
#![no_implicit_prelude]

macro_rules! shadow {
    ($($name:ident)*) => {$(
        #[allow(dead_code, non_camel_case_types)]
        struct $name;
    )*};
}

shadow!(Vec Option Some None Result Ok Err Box String Default Clone Copy Debug Send Sync Sized);
shadow!(Fn FnMut FnOnce Into From PhantomData World Entity Commands Keyed Component Error V G);
shadow!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize i128 f64 bool str core std ecs);

macro_rules! shadow_macros {
    ($($name:ident)*) => {$(
        #[allow(unused_macros)]
        macro_rules! $name { () => {}; }
    )*};
}

shadow_macros!(panic assert concat file line column module_path stringify unreachable vec);

type Number = ::core::primitive::u32;

#[::ecs::contract]
trait Counted {
    fn count(&self) -> Number;
}

#[::ecs::contract(extends(Counted))]
trait Heavy: Counted {}

#[::ecs::entity_kind]
struct Ball;

#[::ecs::component(implements(Counted), on(Ball), requires(Trail), on_insert = greet)]
struct Mass(Number);

impl Counted for Mass {
    fn count(&self) -> Number {
        self.0
    }
}

fn greet(_: &Mass, entity: ::ecs::Entity, commands: &mut ::ecs::Commands<'_>) {
    commands.insert(entity, Tagged::<Plain, 2>(Plain));
}

#[derive(::ecs::Component, ::core::default::Default)]
#[component(sparse, transient)]
struct Trail;

#[derive(::ecs::Keyed)]
struct Plain;

#[::ecs::component]
struct Tagged<T, const N: ::core::primitive::usize>(T);

#[::ecs::resource(default)]
#[derive(::core::default::Default)]
struct Total(Number);

#[derive(::ecs::Resource)]
struct Level;

#[::ecs::configuration]
struct Steps(Number);

#[::ecs::event]
struct Hit(Number);

/// An event with an address.
#[::ecs::event]
pub enum Poke {
    /// The only kind.
    Once(#[target] ::ecs::Entity),
}

#[derive(::ecs::Bundle)]
struct Body {
    ball: Ball,
    mass: Mass,
}

#[derive(::ecs::QueryData)]
struct Mover<'a> {
    mass: &'a mut Mass,
    _marker: &'a Tagged<Plain, 2>,
}

#[::ecs::tuple((::ecs::Entity, Ball), dyn Counted, when = |_, it| it.count() > 0, max_pairs = 9)]
#[derive(::core::default::Default)]
struct Touch;

#[::ecs::tuple(Mass, Mass, unordered, init = |_, _| Near, key = (|a| a.0, |b| b.0))]
#[tuple(bounds = (|_| ([0.0], [1.0]), |_| ([0.0], [1.0])))]
struct Near;

#[::ecs::relation(one_target, acyclic, implements(Counted))]
#[relation(transient)]
#[derive(::core::default::Default)]
struct Chases(Number);

impl Counted for Chases {
    fn count(&self) -> Number {
        self.0
    }
}

#[::ecs::system(with(Ball), any_of(Trail, Ball), order = 1)]
fn grow(mover: Mover<'_>, _: ::ecs::Links<'_, &Chases>, by: ::ecs::In<'_, Number>) {
    mover.mass.0 += *by;
}

#[::ecs::system(after(grow), changed(Mass))]
fn hit<T: ::ecs::Component>(it: &dyn Counted, _: &T, mut hits: ::ecs::EventWriter<'_, Hit>) {
    hits.send(Hit(it.count()));
}

#[derive(::core::default::Default)]
struct Tally(Number);

#[::ecs::system]
impl Tally {
    fn update(&mut self, mut hits: ::ecs::EventReader<'_, Hit>) {
        for event in hits.read() {
            self.0 += event.0;
        }
    }

    #[::ecs::solver_action(on_jobs_complete)]
    fn report(&self, mut total: ::ecs::ResMut<'_, Total>) {
        total.0 = self.0;
    }
}

#[derive(::ecs::SystemParam)]
struct Totals<'w>(::ecs::Res<'w, Total>);

#[derive(::ecs::SystemParam)]
struct Counting<'w, P: ::ecs::SystemParam, T> {
    inner: P,
    _calls: ::ecs::Local<'w, T>,
}

#[::ecs::solver_action(name = "display")]
fn show(totals: Counting<'_, Totals<'_>, Number>, mut shown: ::ecs::InMut<'_, Number>) {
    *shown = totals.inner.0.0;
}

#[::ecs::condition]
fn steps(steps: ::ecs::Res<'_, Steps>) -> Number {
    steps.0
}

#[::ecs::condition]
fn never() -> ::core::primitive::bool {
    false
}

const ONCE: Number = 1;

::ecs::schedule! { Growth(&Number) { repeat(steps) { substeps(ONCE) { grow } } } }

::ecs::solver! {
    Game {
        needs(Steps, &Level)
        jobs(&Number) {
            when(!never) { repeat(1) { Growth } },
            parallel { Tally.after(hit::<Ball>), hit::<Ball> },
            ::ecs::recheck::<Near>,
            ::ecs::recheck::<Touch>,
            fixed(60, max_steps = 2) {},
        }
        group display(&mut Number) { show }
    }
}

/// Plays one frame, and gives its total.
///
/// # Errors
/// If the solver fails.
pub fn play() -> ::core::result::Result<Number, ::ecs::Error> {
    let (mut world, mut shown) = (::ecs::World::new(), 0);
    world.insert_resource(Level);
    let _ = world.spawn(Body {
        ball: Ball,
        mass: Mass(1),
    });
    let mut game = Game::new(&mut world, Steps(2))?;
    game.update(&mut world, &10)?;
    game.display(&mut world, &mut shown)?;
    ::core::result::Result::Ok(shown)
}

#[test]
fn macros_need_nothing_from_the_scope_around_them() {
    ::core::assert_eq!(play().unwrap(), 21);
}
