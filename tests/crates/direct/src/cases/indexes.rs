//! `#[index]` and `#[spatial_index]`, in each of the ways that the other modules use the other macros.
#![allow(clippy::non_minimal_cfg)]

use ecs::prelude::*;

/// A component.
#[component]
pub struct Cell(pub u8);

/// A generic one.
#[component]
pub struct Label<T>(pub T);

#[component]
struct Secret;

#[derive(PartialEq, Eq, Hash)]
struct Code(u8);

type Row<'w> = (&'w Cell, Option<&'w Label<u8>>);
type Placed<T> = ([f64; 3], T);
type Cells<'w> = Lookup<'w, guarded>;

/// Its options are private.
#[index(with(Secret), without(Label<bool>), any_of(Secret, Label<u8>))]
#[must_use]
pub fn guarded(cell: &Cell) -> u8 {
    cell.0
}

/// So are those of a generic one.
#[spatial_index(with(Secret))]
#[must_use]
pub fn labelled<T, const Z: u8>(cell: &Cell, label: &Label<T>) -> Placed<T>
where
    T: Keyed + Clone + Send + Sync,
{
    ([cell.0, 0, Z].map(f64::from), label.0.clone())
}

/// Its filter is a generic argument.
#[index(with(T))]
#[must_use]
pub fn having<T: Component>(Cell(number): &Cell) -> u8 {
    *number
}

/// Its term and its key are private.
#[index]
fn coded(_: &Secret, (cell, label): Row<'_>) -> Code {
    Code(cell.0 + label.map_or(0, |it| it.0))
}

/// Its name is raw, and so is that of its term.
#[index]
#[inline]
#[must_use]
pub fn r#match(r#in: &Cell) -> (u8, bool) {
    (r#in.0, true)
}

/// What `cfg` removes takes no part.
#[cfg_attr(all(), spatial_index)]
#[must_use]
pub fn configured<#[cfg(any())] Missing>(
    #[cfg(any())] missing: &Missing,
    #[cfg(all())] cell: &Cell,
) -> ([f32; 2], ()) {
    ([cell.0.into(); 2], ())
}

#[index]
#[cfg(any())]
fn absent(missing: &Missing) -> Missing {}

/// Nothing warns until it is used.
#[index]
#[deprecated]
#[must_use]
pub fn retired(cell: &Cell) -> u8 {
    cell.0
}

macro_rules! make {
    ($name:ident, $term:ty, $key:ty, |$it:ident| $body:expr) => {
        /// A macro made it.
        #[index]
        #[must_use]
        pub fn $name($it: $term) -> $key {
            $body
        }
    };
}

make!(made, &Cell, u16, |cell| cell.0.into());

mod hostile {
    #![no_implicit_prelude]

    macro_rules! shadow {
        ($($name:ident)*) => {$(
            #[allow(dead_code, non_camel_case_types)]
            struct $name;
        )*};
    }

    shadow!(Vec Option Some None Result Ok Err Box Default Clone Copy Send Sync Sized Hash Eq);
    shadow!(World Entity Keyed Component Index SpatialIndex Key Point Value Lookup Near Query);
    shadow!(u32 u64 usize f64 bool str core std ecs);

    /// Its terms have names that an expansion might use.
    #[::ecs::index(with(super::Secret))]
    pub(super) fn key(item: &super::Cell, entity: ::ecs::Entity) -> (u8, ::ecs::Entity) {
        (item.0, entity)
    }

    #[::ecs::spatial_index]
    pub(super) fn point<T: ::ecs::Component>(point: &super::Cell, _: &T) -> ([f32; 2], u8) {
        ([0.0; 2], point.0)
    }
}

/// Indexes among the fields of a parameter.
#[derive(SystemParam)]
pub struct Finders<'w, T: Component> {
    having: Lookup<'w, having<T>>,
    coded: Lookup<'w, coded>,
    raw: Lookup<'w, r#match>,
    made: Lookup<'w, made>,
}

#[system]
fn by_key(
    me: Entity,
    cells: Cells<'_>,
    finders: Finders<'_, Secret>,
    key: Lookup<'_, hostile::key>,
    cell: &mut Cell,
) {
    let found = [
        cells.single(&3),
        finders.having.single(&3),
        finders.coded.single(&Code(7)),
        finders.raw.single(&(3, true)),
        finders.made.single(&3),
        key.single(&(3, me)),
    ];
    assert_eq!(found.map(Result::ok), [Some(me); 6]);
    cell.0 += 1;
}

#[system]
fn by_place(
    cell: &mut Cell,
    labels: Near<'_, labelled<u8, 9>>,
    plain: Near<'_, configured>,
    hostile: Near<'_, hostile::point<Secret>>,
) {
    cell.0 = labels.within([4.0, 0.0, 9.0], 0.0).map(|it| it.value).sum();
    cell.0 += hostile.nearest([0.0; 2], 1).map(|it| it.value).sum::<u8>();
    assert_eq!(plain.within([4.0; 2], 0.0).count(), 1);
}

solver! {
    /// Some of its indexes are private.
    pub Game { jobs { by_key, by_place } }
}

#[test]
fn an_index_can_be_declared_in_any_way_that_a_system_can() {
    #[index]
    fn local(cell: &Cell) -> u8 {
        cell.0
    }
    let mut world = World::new();
    let entity = world.spawn((Cell(3), Label(4_u8), Secret));
    Game::new(&mut world).unwrap().update(&mut world).unwrap();
    assert_eq!(world.lookup::<local>().single(&8).unwrap(), entity);
}
