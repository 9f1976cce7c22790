//! Single cases of the rules for schedules.

use super::build::*;
use crate::plan::graph::{Op, Part, Rule};
use crate::plan::hidden::Mode::{Read, Write};
use crate::plan::hidden::*;

fn idle(name: &str) -> Item {
    run(job(name, &[]))
}

fn spawner(name: &str) -> Item {
    run(job(name, &[Access::Commands]))
}

fn writer(name: &str) -> Item {
    run(job(name, &[row("V", Write)]))
}

fn ordered(name: &str, order: i32) -> Item {
    run(SystemDesc {
        order: Some(order),
        ..job(name, &[])
    })
}

fn list(items: &[Item]) -> Item {
    block(Block::List, items)
}

fn parallel(items: &[Item]) -> Item {
    block(Block::Parallel, items)
}

fn twice(items: &[Item]) -> Item {
    block(Block::Repeat(Times::Constant(2)), items)
}

#[track_caller]
fn program(items: &[Item]) -> String {
    listing(&jobs(items).unwrap())
}

/// The code of the error, such as `ECS02`.
#[track_caller]
fn refusal(items: &[Item]) -> String {
    jobs(items).unwrap_err().1[1..6].to_owned()
}

#[test]
fn commands_in_a_list_apply_before_the_next_entry_or_when_deferred_at_its_end() {
    let deferred = spawner("s").with(Modifier::Deferred);
    assert_eq!(
        program(&[spawner("s"), idle("a"), spawner("t")]),
        "s ! a t !"
    );
    assert_eq!(
        program(&[list(&[deferred, idle("a")]), idle("b")]),
        "s a ! b"
    );
    assert_eq!(
        program(&[twice(&[deferred, idle("a")]), idle("b")]),
        "loop..4 s a ! b"
    );
}

#[test]
fn deferred_commands_pass_the_points_where_others_apply() {
    let plan = jobs(&[
        spawner("s").with(Modifier::Deferred),
        spawner("t"),
        idle("a"),
    ])
    .unwrap();
    assert_eq!(listing(&plan), "s t ! a !");
    let apply_at = |step: usize| match plan.graph().steps[step].op {
        Op::Run { apply_at, .. } => apply_at.map(|step| step.index()),
        _ => None,
    };
    assert_eq!(
        [apply_at(0), apply_at(1), apply_at(3)],
        [Some(4), Some(2), None]
    );
}

#[test]
fn commands_that_end_a_member_apply_at_the_end_of_the_parallel_block() {
    let members = [
        when("c", &[], &[spawner("s")]),
        list(&[idle("a"), spawner("t")]),
        idle("b"),
    ];
    assert_eq!(program(&[parallel(&members), idle("z")]), "c? s a t b ! z");
}

#[test]
fn a_member_whose_commands_apply_early_conflicts_with_every_sibling() {
    assert_eq!(
        refusal(&[parallel(&[list(&[spawner("s"), idle("a")]), idle("b")])]),
        "ECS02"
    );
    assert_eq!(
        refusal(&[parallel(&[idle("b"), twice(&[spawner("s")])])]),
        "ECS02"
    );
    assert_eq!(
        refusal(&[parallel(&[spawner("s"), idle("a").after("s"), idle("b")])]),
        "ECS02"
    );
    let deferred = spawner("s").with(Modifier::Deferred);
    assert_eq!(
        program(&[parallel(&[deferred, idle("a").after("s"), idle("b")])]),
        "s a b !"
    );
}

#[test]
fn a_conflict_is_found_across_the_stages_of_a_parallel_block() {
    assert_eq!(
        refusal(&[parallel(&[twice(&[writer("a")]), twice(&[writer("b")])])]),
        "ECS02"
    );
    let reads = [query(&[Term::Borrow(component("V", &[]), Read)])];
    assert_eq!(
        refusal(&[parallel(&[writer("a"), when("c", &reads, &[idle("b")])])]),
        "ECS02"
    );
}

#[test]
fn one_condition_may_guard_two_members_but_one_job_may_not_be_two() {
    let guarded = [when("c", &[], &[idle("a")]), when("c", &[], &[idle("b")])];
    let plan = jobs(&[parallel(&guarded)]).unwrap();
    assert!(
        plan.graph()
            .edges
            .iter()
            .any(|edge| edge.rule == Rule::SameSystem)
    );
    let again = idle("a").with(Modifier::Again);
    assert_eq!(refusal(&[parallel(&[idle("a"), again])]), "ECS02");
    assert_eq!(program(&[parallel(&[again.after("a"), idle("a")])]), "a a");
}

#[test]
fn a_job_is_never_fused_with_its_own_earlier_run() {
    let again = writer("a").with(Modifier::Again);
    assert_eq!(
        program(&[writer("a"), writer("b"), again, writer("c")]),
        "a +b a +c"
    );
}

#[test]
fn jobs_that_can_fail_or_have_several_functions_are_not_fused() {
    let body = function(Call::Body, &[row("V", Write)]);
    for functions in [
        vec![Function {
            fallible: true,
            ..body
        }],
        vec![body, function(Call::Body, &[])],
    ] {
        let system = SystemDesc {
            functions: functions.leak(),
            ..job("b", &[])
        };
        assert_eq!(program(&[writer("a"), run(system), writer("c")]), "a b c");
    }
}

#[test]
fn in_a_list_one_earlier_run_satisfies_an_after() {
    let again = idle("a").with(Modifier::Again);
    assert_eq!(
        program(&[idle("a"), idle("b").after("a").before("a"), again]),
        "a b a"
    );
    assert_eq!(refusal(&[idle("b").after("a"), idle("a"), again]), "ECS03");
}

#[test]
fn an_order_is_checked_across_the_phases_of_an_update_but_not_across_groups() {
    let solver = |phase| {
        layout(
            LayoutKind::Solver,
            &[
                (Phase::Jobs, &[idle("b").after("a")]),
                (phase, &[idle("a")]),
            ],
        )
    };
    assert!(plan(&solver(Phase::OnScheduling)).is_ok());
    assert!(plan(&solver(Phase::Group("draw"))).is_ok());
    assert!(
        plan(&solver(Phase::OnJobsComplete))
            .unwrap_err()
            .1
            .starts_with("[ECS03]")
    );
}

#[test]
fn stated_orders_are_compared_through_blocks_but_not_into_schedules() {
    assert_eq!(
        refusal(&[list(&[ordered("a", 2)]), idle("x"), ordered("b", 1)]),
        "ECS03"
    );
    assert_eq!(
        program(&[parallel(&[
            list(&[ordered("a", 2)]),
            ordered("b", 1),
            idle("x")
        ])]),
        "x b a"
    );
    assert_eq!(
        program(&[
            schedule("S", &[(Phase::Jobs, &[ordered("a", 2)])]),
            ordered("b", 1)
        ]),
        "a b"
    );
}

#[test]
fn a_cycle_is_named_without_what_hangs_off_it() {
    let members = [
        idle("tail").after("c").at(1),
        idle("a").after("c").after("head").at(2),
        idle("b").after("a").before("c").at(3),
        idle("c").at(4),
        idle("head").at(5),
    ];
    let (site, text) = jobs(&[parallel(&members)]).unwrap_err();
    assert_eq!(site, 4);
    assert!(
        text.contains("cycle: `a` -> `b` -> `c` -> `a`.\n"),
        "{text}"
    );
}

#[test]
fn an_order_after_a_long_schedule_needs_few_edges_and_still_holds() {
    let many = |prefix: &str| {
        (0..30)
            .map(|n| idle(&format!("{prefix}{n}")))
            .collect::<Vec<_>>()
    };
    let plan = jobs(&[
        schedule("S", &[(Phase::Jobs, &many("a"))]),
        list(&many("b")).after("S"),
    ])
    .unwrap();
    let edges: Vec<_> = plan
        .graph()
        .edges
        .iter()
        .map(|edge| (edge.from.index(), edge.to.index()))
        .collect();
    assert_eq!(
        edges,
        (0..30)
            .map(|a| (a, 30))
            .chain((31..60).map(|b| (30, b)))
            .collect::<Vec<_>>()
    );
}

#[test]
fn nested_phases_and_action_methods_join_once_ahead_of_the_solvers_own() {
    let methods = [function(Call::Body, &[]), function(Call::OnScheduling, &[])];
    let stateful = run(SystemDesc {
        functions: methods.to_vec().leak(),
        ..job("S", &[])
    });
    let inner = schedule(
        "Inner",
        &[
            (Phase::OnScheduling, &[idle("i")]),
            (Phase::Jobs, &[stateful]),
        ],
    );
    let outer = schedule(
        "Outer",
        &[(Phase::OnScheduling, &[idle("o")]), (Phase::Jobs, &[inner])],
    );
    let jobs = [
        when("c", &[], &[outer.with(Modifier::Disabled)]),
        inner.with(Modifier::Again),
    ];
    let plan = plan(&layout(
        LayoutKind::Solver,
        &[(Phase::Jobs, &jobs), (Phase::OnScheduling, &[idle("own")])],
    ))
    .unwrap();
    assert_eq!(listing(&plan), "S i o own c? S S");
    let graph = plan.graph();
    assert!(
        matches!(
            graph.steps[0].op,
            Op::Run {
                part: Part::Method(1),
                ..
            }
        ) && graph.steps[0].alone
    );
    assert!(graph.steps[..4].iter().all(|step| step.guard.is_none()));
    let enabled: Vec<_> = graph
        .systems
        .iter()
        .filter(|system| system.enabled)
        .map(|system| system.name)
        .collect();
    assert_eq!(enabled, ["own", "c"]);
}

#[test]
fn a_phase_that_takes_input_is_refused_only_if_its_owner_is_in_no_update() {
    let owner = schedule(
        "S",
        &[(Phase::OnStart, &[run(job("a", &[Access::Input(Read)]))])],
    );
    let group = (Phase::Group("draw"), &[owner][..]);
    assert!(
        plan(&layout(LayoutKind::Solver, &[group]))
            .unwrap_err()
            .1
            .starts_with("[ECS08]")
    );
    assert!(
        plan(&layout(
            LayoutKind::Solver,
            &[group, (Phase::Jobs, &[owner])]
        ))
        .is_ok()
    );
}

#[test]
fn a_schedule_leaves_resources_and_absent_targets_to_the_solver() {
    let reader = run(job("a", &[Access::Resource(resource("R", false), Read)]));
    for (entry, code) in [(reader, "ECS06"), (idle("a").after("b"), "ECS05")] {
        assert!(plan(&layout(LayoutKind::List, &[(Phase::Jobs, &[entry])])).is_ok());
        assert_eq!(refusal(&[entry]), code);
    }
}

#[test]
fn a_resource_that_only_activate_takes_must_be_provided_too() {
    let functions = [
        function(Call::Body, &[]),
        function(
            Call::Activate,
            &[Access::Resource(resource("R", false), Read)],
        ),
    ];
    assert_eq!(
        refusal(&[run(SystemDesc {
            functions: functions.to_vec().leak(),
            ..job("S", &[])
        })]),
        "ECS06"
    );
}

#[test]
fn namesakes_are_told_apart_by_their_modules() {
    let (_, text) = jobs(&[parallel(&[writer("ai::step"), writer("physics::step")])]).unwrap_err();
    assert!(
        text.contains("`ai::step` and `physics::step` conflict"),
        "{text}"
    );
}

#[test]
fn a_plan_that_is_too_large_is_refused_without_being_expanded() {
    let doubled = (0..40).fold(idle("a"), |inner, _| list(&[inner, inner]));
    assert_eq!(refusal(&[doubled]), "ECS17");
    assert_eq!(
        refusal(&[(0..49).fold(idle("a"), |inner, _| list(&[inner]))]),
        "ECS17"
    );
    assert_eq!(
        program(&[(0..48).fold(idle("a"), |inner, _| list(&[inner]))]),
        "a"
    );
}

#[test]
fn counts_and_rates_out_of_range_are_refused() {
    let rates = [0.0, -1.0, f64::NAN, f64::INFINITY].map(|hz| Block::Fixed(hz, None));
    let counts = [
        Block::Fixed(60.0, Some(0)),
        Block::Repeat(Times::Constant(-1)),
        Block::Substeps(Times::Constant(1 << 32)),
    ];
    for wrong in rates.into_iter().chain(counts) {
        assert_eq!(refusal(&[block(wrong, &[idle("a")])]), "ECS13");
    }
}
