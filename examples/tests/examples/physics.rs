//! The formulas of the soft-body library, against values worked out from its model.

use crate::Run;
use ecs::prelude::*;
use ecs::transform::glam::{Vec2, vec2};
use ecs_examples::pbd::*;
use ecs_examples::soft_bodies::{Balloon, keep_air};
use std::time::Duration;

/// The default substep: an eighth of 0.01667 seconds.
const H: f32 = 0.002_083_75;
const HALF: Stiffness = Stiffness {
    factor: 0.5,
    compliance: 0.0,
};

solver! {
    pub Laboratory {
        jobs { Physics { constraints { keep_air } } }
    }
}

fn laboratory(mut world: World) -> Run<Laboratory> {
    let solver = Laboratory::new(&mut world);
    Run::new(solver.map(|solver| (world, solver)), Laboratory::update)
}

fn points(positions: &[(f32, f32)]) -> Points {
    Points::new(positions.iter().map(|&position| (position.into(), 1.0)))
}

#[track_caller]
fn assert_within(tolerance: f32, actual: &[Vec2], expected: &[(f32, f32)]) {
    let near = actual
        .iter()
        .zip(expected)
        .all(|(a, &b)| a.abs_diff_eq(b.into(), tolerance));
    assert!(
        near && actual.len() == expected.len(),
        "got {actual:?}, expected {expected:?}"
    );
}

#[track_caller]
fn assert_near(actual: &[Vec2], expected: &[(f32, f32)]) {
    assert_within(1e-5, actual, expected);
}

#[test]
fn a_substep_predicts_with_damping_and_ends_with_the_distance_gone() {
    let mut body = points(&[(0.0, 10.0)]);
    body.velocity[0] = vec2(3.0, 0.0);
    body.predict(vec2(0.0, -10.0), 2.0, 0.1);
    assert_near(&body.velocity, &[(2.4, -1.0)]);
    assert_near(&body.previous, &[(0.0, 10.0)]);
    assert_near(&body.position, &[(0.24, 9.9)]);

    body.position[0] = vec2(0.5, 9.8);
    body.derive_velocities(0.1);
    assert_near(&body.velocity, &[(5.0, -2.0)]);
}

#[test]
fn a_free_point_follows_a_parabola() {
    let mut world = World::new();
    let mut thrown = points(&[(0.0, 0.0)]);
    thrown.velocity[0] = Vec2::X;
    let body = world.spawn((Rope, thrown, Dynamics::default()));
    let mut run = laboratory(world);
    run.frames(60);
    let landed = run.world.get::<Points>(body).unwrap();
    assert_within(0.005, &landed.position, &[(1.0002, -4.9172)]);
    assert_within(0.005, &landed.velocity, &[(1.0, -9.8120)]);
}

fn solve_short_edge(inverse_mass: [f32; 2], stiffness: Stiffness) -> Vec<Vec2> {
    let mut body = Points {
        inverse_mass: inverse_mass.into(),
        ..points(&[(1.1, 0.0), (1.9, 0.0)])
    };
    body.solve_edge_lengths(
        &[EdgeLength {
            ends: [0, 1],
            length: 1.0,
        }],
        stiffness,
        H,
    );
    body.position
}

#[test]
fn an_edge_of_half_stiffness_corrects_half_its_error() {
    assert_near(
        &solve_short_edge([1.0, 1.0], HALF),
        &[(1.05, 0.0), (1.95, 0.0)],
    );
}

#[test]
fn an_edge_leaves_an_immovable_end_alone() {
    assert_near(
        &solve_short_edge([0.0, 1.0], Stiffness::FULL),
        &[(1.1, 0.0), (2.1, 0.0)],
    );
}

#[test]
fn a_compliant_edge_gives_way() {
    let ends = solve_short_edge([1.0, 1.0], Stiffness::compliant(0.01));
    assert_within(1e-6, &ends, &[(1.099_913_2, 0.0), (1.900_086_8, 0.0)]);
}

#[test]
fn a_triangle_converges_on_its_area() {
    let mut body = points(&[(0.0, 0.0), (2.0, 0.0), (0.0, 2.0)]);
    let triangle = [TriangleArea {
        corners: [0, 1, 2],
        double_area: 1.0,
    }];
    body.solve_triangle_areas(&triangle, Stiffness::FULL, H);
    assert_near(
        &body.position,
        &[(0.375, 0.375), (1.625, 0.0), (0.0, 1.625)],
    );
    for _ in 1..5 {
        body.solve_triangle_areas(&triangle, Stiffness::FULL, H);
    }
    assert!((double_area(body.position.try_into().unwrap()) - 1.0).abs() < 1e-5);
}

#[test]
fn shape_matching_pulls_towards_the_best_rigid_fit() {
    let weighted = |positions| Points {
        inverse_mass: vec![0.5, 1.0, 1.0],
        ..points(positions)
    };
    let rest = Rigid::new(&weighted(&[(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)]));
    let mut body = weighted(&[(3.0, 4.0), (3.0, 6.0), (1.0, 4.0)]);
    body.match_shape(&rest.offsets, 0.5);
    assert_near(
        &body.position,
        &[(2.875, 4.125), (2.875, 5.625), (1.375, 4.125)],
    );
}

#[test]
fn a_soft_pin_pulls_part_of_the_way() {
    let mut body = points(&[(1.0, 1.0)]);
    let stiffness = Stiffness {
        factor: 0.5,
        compliance: 9.0,
    };
    body.solve_soft_pins(
        &[Pin {
            point: 0,
            target: Vec2::ZERO,
        }],
        stiffness,
        1.0,
    );
    assert_near(&body.position, &[(0.95, 0.95)]);
}

#[test]
fn friction_with_the_ground_takes_back_at_most_the_slip() {
    for (friction, x) in [(0.0, 1.0), (1.0, 0.0), (100.0, -10.0)] {
        let mut body = Points {
            previous: vec![vec2(-10.0, 0.0)],
            ..points(&[(1.0, -1.0)])
        };
        let floor = Ground::new(Vec2::ZERO, Vec2::Y);
        body.collide_with_line(
            floor.line,
            Touch {
                distance: 0.0,
                friction,
            },
            H,
        );
        assert_near(&body.position, &[(x, 0.0)]);
    }
}

#[test]
fn a_conveyor_belt_drags_a_point_along() {
    let mut body = Points {
        previous: vec![Vec2::ZERO],
        ..points(&[(0.0, -1.0)])
    };
    let belt = Ground::new(Vec2::ZERO, Vec2::Y).moving(10.0);
    body.collide_with_line(
        belt.line,
        Touch {
            distance: 0.0,
            friction: 1.0,
        },
        1.0,
    );
    assert_near(&body.position, &[(1.0, 0.0)]);
}

/// Finds the candidates between two bodies of one edge and radius 1, and solves them once.
fn collide_capsules(a: &mut Points, b: &mut Points, friction: f32) {
    let outline = &Outline::new(vec![[0, 1]]);
    let hull_a = Hull {
        points: a,
        bounds: &Bounds::of(a, 1.0, 8.0 * H),
        outline,
    };
    let hull_b = Hull {
        points: b,
        bounds: &Bounds::of(b, 1.0, 8.0 * H),
        outline,
    };
    let (mut a_against_b, mut b_against_a) = (Vec::new(), Vec::new());
    hull_a.find_candidates(hull_b, &mut a_against_b);
    hull_b.find_candidates(hull_a, &mut b_against_a);
    let touch = Touch {
        distance: 2.0,
        friction,
    };
    a.collide_with_edges(b, &a_against_b, touch);
    b.collide_with_edges(a, &b_against_a, touch);
}

#[test]
fn parallel_capsules_part_evenly() {
    let mut a = points(&[(0.0, 0.0), (10.0, 0.0)]);
    let mut b = points(&[(0.0, 1.0), (10.0, 1.0)]);
    collide_capsules(&mut a, &mut b, 0.0);
    assert_near(&a.position, &[(0.0, -0.5), (10.0, -0.5)]);
    assert_near(&b.position, &[(0.0, 1.5), (10.0, 1.5)]);
}

#[test]
fn rough_capsules_drag_each_other() {
    let mut a = points(&[(0.0, 0.0), (10.0, 0.0)]);
    let mut b = points(&[(5.0, 1.0), (5.0, 10.0)]);
    a.previous = vec![vec2(-1.0, 0.0), vec2(9.0, 0.0)];
    b.previous[0] = vec2(5.0, 2.0);
    collide_capsules(&mut a, &mut b, 100.0);
    assert_near(
        &a.position,
        &[(-1.0 / 3.0, -1.0 / 3.0), (29.0 / 3.0, -1.0 / 3.0)],
    );
    assert_near(&b.position, &[(17.0 / 3.0, 5.0 / 3.0), (5.0, 10.0)]);
}

pub fn stack<B: Bundle>(body: fn(&Topology) -> B) -> Run<Laboratory> {
    let mut world = World::new();
    world.spawn(Ground::new(Vec2::ZERO, Vec2::Y));
    for (width, bottom) in [(3.0, 0.2), (2.0, 1.6), (1.0, 3.0)] {
        world.spawn(body(&Topology::rectangle(
            vec2(-width / 2.0, bottom),
            vec2(width, 1.0),
        )));
    }
    laboratory(world)
}

pub fn stiff_body(shape: &Topology) -> (Mesh, Body, Edges, Areas) {
    soft_body(shape, Stiffness::FULL)
}

#[test]
fn a_stack_of_three_boxes_comes_to_rest_whether_soft_or_rigid() {
    for mut run in [stack(stiff_body), stack(rigid_body)] {
        run.frames(300);
        let mut bodies: Vec<_> = run.world.query::<(Entity, &Points)>().into_iter().collect();
        bodies.sort_by_key(|(entity, _)| *entity);
        assert_eq!(bodies.len(), 3);
        for ((_, body), height) in bodies.into_iter().zip([0.6, 1.8, 3.0]) {
            let center = body.center_of_mass();
            assert!(
                (center.y - height).abs() <= 0.01 && center.x.abs() <= 0.2,
                "{center}"
            );
            assert!(body.top_speed() < 0.05, "{}", body.top_speed());
        }
    }
}

/// A box at rest on a wide one, which rests on the ground. Gives the ground and the boxes, lowest first.
fn settled_pile() -> (Run<Laboratory>, [Entity; 3]) {
    let mut world = World::new();
    let ground = world.spawn(Ground::new(Vec2::ZERO, Vec2::Y));
    let [lower, upper] = [(6.0, 0.1), (1.0, 1.3)].map(|(width, bottom)| {
        let shape = Topology::rectangle(vec2(-width / 2.0, bottom), vec2(width, 1.0));
        world.spawn(rigid_body(&shape))
    });
    let mut run = laboratory(world);
    run.frames(20);
    (run, [ground, lower, upper])
}

fn center(run: &Run<Laboratory>, body: Entity) -> Vec2 {
    run.world.get::<Points>(body).unwrap().center_of_mass()
}

/// How far `body` goes in half a second, once it is pushed at 2 m/s.
fn slide(run: &mut Run<Laboratory>, body: Entity) -> f32 {
    let start = center(run, body).x;
    let points = run.world.get_mut::<Points>(body).unwrap();
    points.velocity.fill(vec2(2.0, 0.0));
    run.frames(30);
    center(run, body).x - start
}

#[test]
fn a_change_of_friction_takes_effect_for_pairs_that_exist() {
    for on_ground in [true, false] {
        let distance = |friction| {
            let (mut run, [ground, lower, upper]) = settled_pile();
            run.world.get_mut::<Collider>(lower).unwrap().friction = friction;
            run.world.get_mut::<Collider>(upper).unwrap().friction = friction;
            if on_ground {
                run.world.get_mut::<Ground>(ground).unwrap().friction = friction;
            }
            slide(&mut run, if on_ground { lower } else { upper })
        };
        let (rough, smooth) = (distance(1.0), distance(0.0));
        assert!(rough < 0.5 && smooth > 0.9, "{rough} {smooth}");
    }
}

#[test]
fn a_change_of_radius_takes_effect_for_pairs_that_exist() {
    let (mut run, [_, lower, upper]) = settled_pile();
    run.world.get_mut::<Collider>(lower).unwrap().radius = 0.05;
    run.frames(60);
    let heights = [lower, upper].map(|body| center(&run, body).y);
    assert!(
        Vec2::from(heights).abs_diff_eq(vec2(0.55, 1.7), 0.01),
        "{heights:?}"
    );
}

#[test]
fn a_frame_that_takes_no_time_moves_nothing() {
    let mut run = stack(stiff_body);
    run.frames(3);
    let state = |world: &World| format!("{:?}", Vec::from_iter(world.query::<&Points>()));
    let before = state(&run.world);
    run.delta = Duration::ZERO;
    run.frames(1);
    assert_eq!(state(&run.world), before);
}

#[test]
fn a_unit_box_has_the_stated_parts_and_mass() {
    let shape = Topology::rectangle(Vec2::ZERO, Vec2::ONE).with_density(3.0);
    let masses = shape.points().inverse_mass.into_iter().map(f32::recip);
    let parts = (
        masses.len(),
        shape.edge_lengths().len(),
        shape.triangles().len(),
    );
    assert_eq!((parts, shape.outline().edges.len()), ((9, 16, 8), 8));
    assert!((masses.sum::<f32>() - 3.0).abs() < 1e-5);
}

#[test]
fn a_rope_swings_from_its_pin_and_keeps_its_length() {
    let mut world = World::new();
    let shape = Topology::rope((0..=4).map(|point| vec2(point as f32 / 4.0, 0.0)));
    let body = world.spawn(rope(&shape, &[0]));
    let mut run = laboratory(world);
    run.frames(30);
    let swung = &run.world.get::<Vertices>(body).unwrap().0;
    let length: f32 = swung.windows(2).map(|edge| edge[0].distance(edge[1])).sum();
    assert_eq!(swung[0], Vec2::ZERO);
    assert!(
        swung[4].y < -0.8 && (length - 1.0).abs() < 0.01,
        "{swung:?}"
    );
}

#[test]
fn a_programs_own_constraint_holds_up_a_ring_that_would_collapse() {
    let mut world = World::new();
    world.spawn(Ground::new(Vec2::ZERO, Vec2::Y));
    let ring = |x| {
        Topology::ring(
            (0..12).map(|i| vec2(x, 1.2) + Vec2::from_angle((30.0 * i as f32).to_radians())),
        )
    };
    let empty = world.spawn(rope(&ring(-5.0), &[]));
    let full = world.spawn((rope(&ring(5.0), &[]), Balloon::new(&ring(5.0).points())));
    let mut run = laboratory(world);
    run.frames(60);
    let height = |body| run.world.get::<Points>(body).unwrap().center_of_mass().y;
    assert!(
        height(empty) < 0.4 && height(full) > 0.9,
        "{} {}",
        height(empty),
        height(full)
    );
}

#[test]
fn gravity_that_is_not_finite_leaves_the_last_in_force() {
    let mut world = World::new();
    let line = Topology::ring([Vec2::ZERO, Vec2::X, Vec2::Y]);
    let body = world.spawn(rope(&line, &[]));
    let mut run = laboratory(world);
    for gravity in [Vec2::X, Vec2::NAN] {
        run.world.insert_resource(Gravity(gravity));
        run.frames(30);
    }
    let center = run.world.get::<Points>(body).unwrap().center_of_mass();
    assert_within(0.02, &[center], &[(1.0 / 3.0 + 0.5, 1.0 / 3.0)]);
}
