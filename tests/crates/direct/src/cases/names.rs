//! Raw names, and names that an expansion might use itself.
#![allow(non_camel_case_types)]

use ecs::prelude::*;

#[contract]
trait r#trait {
    fn r#in(&self) -> u32;
}

#[component(implements(r#trait))]
struct r#type(u32);

impl r#trait for r#type {
    fn r#in(&self) -> u32 {
        self.0
    }
}

#[entity_kind]
struct r#gen;

#[derive(Keyed)]
struct r#dyn;

#[event]
struct r#yield<r#as>(r#as);

#[resource]
struct r#static(u32);

/// Its name in snake case is a keyword.
#[configuration]
pub struct Type;

/// Its name in snake case is the first argument of `new`.
#[resource]
pub struct Input;

/// Its sides are raw.
#[tuple(r#type, dyn r#trait)]
#[derive(Default)]
pub struct r#where;

#[derive(Bundle)]
struct r#struct {
    r#ref: r#type,
    r#gen: r#gen,
}

#[component]
struct CameraView(u32);

/// Its field's type has the name that its own view would get.
#[derive(QueryData)]
struct Camera<'a> {
    r#mut: &'a mut CameraView,
    r#ref: &'a r#type,
}

#[system]
fn r#move(r#in: Camera<'_>, mut r#for: EventWriter<'_, r#yield<r#dyn>>) {
    r#in.r#mut.0 += r#in.r#ref.0;
    r#for.send(r#yield(r#dyn));
}

#[system(after(r#move))]
fn world(view: &CameraView, it: &dyn r#trait, mut total: ResMut<'_, r#static>) {
    total.0 += view.0 * it.r#in();
}

#[derive(Default)]
struct r#impl(u32);

#[solver_action]
impl r#impl {
    fn r#update(&mut self, mut total: ResMut<'_, r#static>) {
        self.0 += 1;
        total.0 += self.0;
    }
}

#[condition]
fn r#if() -> bool {
    true
}

#[condition]
fn input() -> u32 {
    1
}

schedule! { r#loop { when(r#if) { r#move }, repeat(input) { world } } }

solver! {
    r#match {
        needs(r#static, Type, Input)
        jobs { r#loop }
        group r#box { r#impl }
    }
}

/// Plays one frame, and gives its total and its systems' names.
///
/// # Errors
/// If the solver fails.
pub fn play() -> Result<(Option<u32>, Vec<String>), ecs::Error> {
    let mut world = World::new();
    let parts = r#struct {
        r#ref: r#type(3),
        r#gen,
    };
    let _ = world.spawn((parts, CameraView(1)));
    let mut game = r#match::new(&mut world, r#static(0), Type, Input)?;
    game.update(&mut world)?;
    game.r#box(&mut world)?;
    let names = r#match::PLAN.systems().map(|it| it.name().to_string());
    Ok((world.resource::<r#static>().map(|it| it.0), names.collect()))
}

#[test]
fn raw_names_work_and_are_shown_plain() {
    let (total, mut names) = play().unwrap();
    names.sort();
    assert_eq!(total, Some(13));
    assert_eq!(names, ["if", "impl", "input", "move", "world"]);
}
