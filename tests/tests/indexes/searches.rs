//! The searches of `Near` against a scan, on points of every layout.

use ecs::prelude::*;
use ecs_tests::sorted;
use fastrand::Rng;

use crate::spaces::{Point, SPACES, Search, Spot};
use crate::{Tile, on_line};

/// Sizes on both sides of those at which a tree is likely to gain a level.
const SIZES: [usize; 11] = [0, 1, 2, 9, 31, 32, 33, 65, 256, 257, 1100];

type Layout = fn(&mut Rng) -> Point;

fn cloud(rng: &mut Rng) -> Point {
    [(); 3].map(|()| rng.f64() * 20.0 - 10.0)
}

fn lattice(rng: &mut Rng) -> Point {
    [(); 3].map(|()| f64::from(rng.i32(-5..5)))
}

fn line(rng: &mut Rng) -> Point {
    [3.0, f64::from(rng.i32(-100..100)) * 0.1, -1.0]
}

fn diagonal(rng: &mut Rng) -> Point {
    [cloud(rng)[0]; 3]
}

fn plane(rng: &mut Rng) -> Point {
    [0.0, lattice(rng)[1], cloud(rng)[2]]
}

fn one_place(_: &mut Rng) -> Point {
    [0.1, -7.0, 2.5]
}

/// Clusters inside clusters, down to where squares underflow.
fn nested(rng: &mut Rng) -> Point {
    let scale = 0.5_f64.powi(rng.i32(0..140));
    cloud(rng).map(|it| it * scale)
}

/// A cloud in which some points have one of these on an axis.
fn spoilt(rng: &mut Rng, odd: &[f64]) -> Point {
    let mut point = cloud(rng);
    while rng.u8(..6) == 0 {
        point[rng.usize(..3)] = odd[rng.usize(..odd.len())] * [1.0, -1.0][rng.usize(..2)];
    }
    point
}

fn outliers(rng: &mut Rng) -> Point {
    spoilt(rng, &[1e6, 1e12, 1e30, f32::MAX.into(), f64::MAX, 0.0])
}

fn broken(rng: &mut Rng) -> Point {
    spoilt(rng, &[f64::NAN, f64::INFINITY])
}

fn scene(rng: &mut Rng, layout: Layout, count: usize) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let all = world.spawn_batch((0..count).map(|number| Spot(layout(rng), number)));
    (world, all)
}

fn any_search(rng: &mut Rng, layout: Layout, count: usize) -> Search {
    let from = [layout, layout, cloud, outliers][rng.usize(..4)](rng);
    let radii = [0.0, 1e-20, 0.3, 1.0, 2.0, 5.0, 12.0, 1e13, 1e25];
    let counts = [0, 1, 1, 2, 7, 40, count, usize::MAX];
    match rng.bool() {
        true => Search::Within(from, radii[rng.usize(..radii.len())]),
        false => Search::Nearest(from, counts[rng.usize(..counts.len())]),
    }
}

fn agrees(layout: Layout) {
    let (rng, mut found) = (&mut Rng::with_seed(1), 0);
    for count in SIZES {
        let (mut world, _) = scene(rng, layout, count);
        for space in &SPACES {
            for _ in 0..if count < 1000 { 10 } else { 4 } {
                found += space.check(&mut world, any_search(rng, layout, count));
            }
            let radii = [-1.0, 0.0, 0.3, 2.0, 12.0, 1e25, f64::INFINITY, f64::NAN];
            for _ in 0..3 {
                let from = [layout, cloud, broken][rng.usize(..3)](rng);
                let radius = radii[rng.usize(..radii.len())];
                found += space.check(&mut world, Search::NearestWithin(from, radius));
            }
        }
    }
    assert!(found > 2000, "the searches found only {found}");
}

macro_rules! layouts {
    ($($test:ident: $layout:ident,)*) => {$(
        #[test]
        fn $test() {
            agrees($layout);
        }
    )*};
}

layouts! {
    searches_of_a_cloud_agree_with_a_scan: cloud,
    searches_of_a_lattice_agree_with_a_scan: lattice,
    searches_of_a_line_agree_with_a_scan: line,
    searches_of_a_diagonal_agree_with_a_scan: diagonal,
    searches_of_a_plane_agree_with_a_scan: plane,
    searches_of_one_place_agree_with_a_scan: one_place,
    searches_of_nested_clusters_agree_with_a_scan: nested,
    searches_among_outliers_agree_with_a_scan: outliers,
    searches_among_points_that_are_not_finite_agree_with_a_scan: broken,
}

#[test]
fn searches_agree_with_a_scan_while_few_or_many_points_move_come_and_go() {
    let rng = &mut Rng::with_seed(2);
    for space in &SPACES {
        let (mut world, mut all) = scene(rng, cloud, 3000);
        for changes in [0, 1, 1, 5, 100, 2000, 1] {
            let layout = [cloud, lattice, outliers, broken][rng.usize(..4)];
            for _ in 0..changes {
                let (at, spot) = (rng.usize(..all.len()), Spot(layout(rng), rng.usize(..)));
                match rng.u8(..4) {
                    0 => all.push(world.spawn(spot)),
                    1 => world.despawn(all.swap_remove(at)).unwrap(),
                    _ => *world.get_mut(all[at]).unwrap() = spot,
                }
            }
            space.check(&mut world, Search::Within(cloud(rng), 15.0));
            space.check(&mut world, Search::Nearest(cloud(rng), 20));
        }
    }
}

#[test]
fn a_large_scene_on_a_line_and_at_one_place_with_an_outlier_is_searched_rightly() {
    let rng = &mut Rng::with_seed(3);
    let (mut world, _) = scene(rng, |rng| [line, one_place][rng.usize(..2)](rng), 100_000);
    world.spawn(Spot([1e30; 3], 0));
    let (space, place) = (&SPACES[2], one_place(rng));
    assert!(space.check(&mut world, Search::Within(place, 0.0)) > 45_000);
    assert_eq!(space.check(&mut world, Search::Nearest(line(rng), 3)), 3);
}

/// Eighths, on which wrapping is exact. Some lie outside the world, and many at its edges.
fn eighths(rng: &mut Rng) -> Point {
    [(); 3].map(|()| match rng.u8(..10) {
        0 => [0.0, 0.125, 7.875, 8.0, 12.0][rng.usize(..5)],
        1 => f64::from(rng.i32(-800..800)) / 8.0,
        _ => f64::from(rng.i32(0..96)) / 8.0,
    })
}

fn eighths_inside(rng: &mut Rng) -> Point {
    [(); 3].map(|()| f64::from(rng.i32(0..64)) / 8.0)
}

#[test]
fn wrapped_searches_agree_with_a_scan_for_any_radius_and_size() {
    let (rng, mut found) = (&mut Rng::with_seed(4), 0);
    let radii = [0.0, 0.125, 1.0, 2.5, 4.0, 4.5, 7.0, 13.0, f64::INFINITY];
    let odd = [0.5, 3.0, 0.0, -8.0, f64::NAN, f64::INFINITY];
    for count in SIZES {
        for layout in [eighths, eighths_inside] {
            let (mut world, _) = scene(rng, layout, count);
            world.spawn(Spot([f64::NAN, 1.0, 1.0], 0));
            world.spawn(Spot([1.0, f64::INFINITY, 1.0], 0));
            for space in &SPACES {
                for _ in 0..if count < 1000 { 10 } else { 4 } {
                    let size = [(); 3].map(|()| match rng.usize(..30) {
                        at @ ..6 => odd[at],
                        at => [8.0, 12.0][at % 2],
                    });
                    let radius = radii[rng.usize(..radii.len())];
                    found += space.check(&mut world, Search::Wrapped(eighths(rng), radius, size));
                }
            }
        }
    }
    assert!(found > 10_000, "the searches found only {found}");
}

#[test]
fn points_at_zero_and_just_under_the_size_are_neighbours_once() {
    let (size, mut world) = (f64::from(0.7_f32), World::new());
    let under = f64::from(0.7_f32.next_down());
    let corners = [[0.0; 3], [under; 3], [0.0, under, 0.0], [under, 0.0, under]];
    let all = world.spawn_batch(corners.map(|it| Spot(it, 0)));
    for space in &SPACES {
        for (from, radius) in corners.into_iter().zip([1e-6, 0.36, 0.8, 9.0]) {
            let found = (space.search)(&mut world, Search::Wrapped(from, radius, [size; 3]));
            assert_eq!(sorted(found.iter().map(|it| it.entity)), all);
            assert!(found.iter().all(|it| it.distance_squared < 1e-12));
        }
    }
}

#[test]
fn a_negative_or_nan_radius_finds_nothing_and_an_infinite_one_all() {
    let (mut world, _) = scene(&mut Rng::with_seed(5), lattice, 300);
    world.spawn_batch([Spot([0.0; 3], 0), Spot([f32::MAX.into(); 3], 0)]);
    let nothing = [-1.0, -1e-30, f64::NEG_INFINITY, f64::NAN].map(|it| (it, 0));
    for space in &SPACES {
        for (radius, count) in nothing.into_iter().chain([(f64::INFINITY, 302)]) {
            let wrapped = Search::Wrapped([0.0; 3], radius, [4.0; 3]);
            for search in [Search::Within([0.0; 3], radius), wrapped] {
                assert_eq!(
                    (space.search)(&mut world, search).len(),
                    count,
                    "{search:?}"
                );
            }
        }
    }
}

#[test]
fn nothing_is_near_a_point_that_is_not_finite() {
    let (mut world, _) = scene(&mut Rng::with_seed(6), lattice, 100);
    for odd in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let (from, radius) = ([0.0, odd, 0.0], f64::INFINITY);
        for search in [
            Search::Within(from, radius),
            Search::Wrapped(from, radius, [4.0; 3]),
            Search::Nearest(from, 5),
        ] {
            for space in &SPACES {
                assert_eq!((space.search)(&mut world, search), [], "{search:?}");
            }
        }
    }
}

#[test]
fn a_neighbour_on_the_rim_is_found_and_its_offset_points_from_the_query_to_it() {
    let mut world = World::new();
    let [rim, _] = [5, 6].map(|it| world.spawn(Tile(it)));
    let near = world.near::<on_line>();
    let found = near.within([2.0, 4.0], 5.0);
    assert_eq!(
        Vec::from_iter(found.map(|it| (it.entity, it.point, it.offset, it.distance_squared))),
        [(rim, [5.0, 0.0], [3.0, -4.0], 25.0)]
    );
}

#[test]
fn a_search_gives_the_same_by_next_as_by_fold_and_may_run_inside_another() {
    let mut world = World::new();
    crate::crowd(&mut world, 200);
    let near = world.near::<on_line>();
    let (mut search, mut pulled) = (near.within([20.0, 0.0], 9.0), Vec::new());
    for one in search.by_ref().take(37) {
        assert_eq!(near.within(one.point, 0.0).count(), 5);
        pulled.push(one.entity);
    }
    search.for_each(|it| pulled.push(it.entity));
    let mut pushed = Vec::new();
    (near.within([20.0, 0.0], 9.0)).for_each(|it| pushed.push(it.entity));
    assert_eq!((pulled.len(), pulled), (19 * 5, pushed));
}
