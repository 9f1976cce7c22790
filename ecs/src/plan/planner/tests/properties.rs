//! Random systems and schedules, checked against the model.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::build::{block, jobs, run, when};
use super::model::{Job, Param, any_job, disjoint, filtered_job, sound_job};
use crate::plan::check::check_function;
use crate::plan::graph::{Op, Rule};
use crate::plan::hidden::*;

pub(super) fn seeded(cases: u32) -> Config {
    let cases = if cfg!(miri) { 2 } else { cases };
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

/// `result[a][b]` says that a path leads from `a` to `b`.
fn closure(len: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Vec<Vec<bool>> {
    let mut path = vec![vec![false; len]; len];
    edges
        .into_iter()
        .for_each(|(from, to)| path[from][to] = true);
    for via in 0..len {
        for (from, to) in pairs(len)
            .flat_map(|(a, b)| [(a, b), (b, a)])
            .chain((0..len).map(|a| (a, a)))
        {
            path[from][to] |= path[from][via] && path[via][to];
        }
    }
    path
}

fn pairs(len: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..len).flat_map(|later| (0..later).map(move |earlier| (earlier, later)))
}

/// The number in the name of the job that each step runs.
fn numbers(plan: &Plan) -> Vec<Option<usize>> {
    let steps = plan.graph().steps.iter();
    steps
        .map(|step| {
            if let Op::Run { system, .. } = step.op {
                plan.system(system).name().parse().ok()
            } else {
                None
            }
        })
        .collect()
}

/// The jobs in a list, with runs of them wrapped in blocks as `shapes` says.
fn nest(all: &[Job], shapes: &[(usize, u8)]) -> Vec<Item> {
    let mut items: Vec<_> = all
        .iter()
        .enumerate()
        .map(|(n, job)| run(job.describe(&n.to_string())))
        .collect();
    for (number, &(at, shape)) in shapes.iter().enumerate() {
        let start = at % items.len();
        let inner: Vec<_> = items.drain(start..items.len().min(start + 3)).collect();
        let wrapped = match shape {
            0 => block(Block::List, &inner),
            1 => block(Block::List, &inner).with(Modifier::Deferred),
            2 => block(Block::Repeat(Times::Constant(2)), &inner),
            _ => when(&format!("c{number}"), &[], &inner),
        };
        items.insert(start, wrapped);
    }
    items
}

/// For each step, a number that only those of its stage share.
fn stages(plan: &Plan) -> Vec<usize> {
    let steps = plan.graph().steps;
    let ends_loop = |index| {
        steps
            .iter()
            .any(|step| matches!(step.op, Op::Loop { end, .. } if end.index() == index))
    };
    let starts = |index: usize| {
        index == 0 || steps[index].alone || steps[index - 1].alone || ends_loop(index)
    };
    (0..steps.len())
        .map(|index| (0..=index).filter(|earlier| starts(*earlier)).count())
        .collect()
}

fn any_list() -> impl Strategy<Value = (Vec<Job>, Vec<(usize, u8)>)> {
    // Without `Commands`, stages are long enough to exercise the forest.
    let list = (vec(sound_job(), 1..24), any::<bool>()).prop_map(|(mut all, keep)| {
        all.iter_mut()
            .for_each(|job| job.0.retain(|param| keep || *param != Param::Commands));
        all
    });
    (
        prop_oneof![list, vec(filtered_job(), 1..24)],
        vec((0..24usize, 0..4u8), 0..4),
    )
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_system_is_refused_exactly_when_it_aliases_never_matches_or_has_two_inboxes(job in any_job()) {
        let system = job.describe("job");
        let code = |finding: Option<Finding>| finding.map(|finding| finding.message.as_str()[..7].to_owned());
        let never = job.0.iter().filter_map(Param::terms).any(|terms| disjoint(terms, terms));
        let expected = if job.has_two_inboxes() { Some("[ECS11]") } else if job.aliases() { Some("[ECS01]") } else { never.then_some("[ECS12]") };
        let expected = expected.map(str::to_owned);
        prop_assert_eq!(&code(check_function(&system, 0)), &expected);
        prop_assert_eq!(&code(check_system(&system)), &expected, "the quick check");
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn edges_join_all_steps_that_conflict_and_no_others((all, shapes) in any_list()) {
        let plan = jobs(&nest(&all, &shapes)).unwrap();
        let (graph, numbers, stages) = (plan.graph(), numbers(&plan), stages(&plan));
        prop_assert!(numbers.iter().flatten().copied().eq(0..all.len()), "a list keeps its order");
        prop_assert!(graph.edges.is_sorted_by_key(|edge| edge.to));
        let reason = |from: usize, to: usize| match (numbers[from], numbers[to]) {
            _ if stages[from] != stages[to] => None,
            (Some(a), Some(b)) if all[a].conflicts(&all[b]) => Some(Rule::Access),
            (Some(a), Some(b)) if all[a].has(&Param::Commands) && all[b].has(&Param::Commands) => Some(Rule::Commands),
            _ => graph.steps[to].guard.filter(|guard| guard.index() == from).map(|_| Rule::Guard),
        };
        for edge in graph.edges {
            prop_assert!(reason(edge.from.index(), edge.to.index()).is_some(), "{edge:?} has no reason");
        }
        let path = closure(numbers.len(), graph.edges.iter().map(|edge| (edge.from.index(), edge.to.index())));
        for (from, to) in pairs(numbers.len()) {
            prop_assert!(path[from][to] || reason(from, to).is_none(), "{from} and {to} may overlap");
        }
    }

    #[test]
    fn a_step_is_fused_exactly_when_the_rule_allows((all, shapes) in any_list()) {
        let plan = jobs(&nest(&all, &shapes)).unwrap();
        let (steps, numbers, stages) = (plan.graph().steps, numbers(&plan), stages(&plan));
        let is_rows = |param: &Param| matches!(param, Param::Rows(_));
        let tiles = |job: &Job| job.0.iter().any(is_rows) && job.0.iter().all(|param| is_rows(param) || !(param.writes() || param.keeps_state()));
        let only_rows = |a: &Job, b: &Job| a.0.iter().all(|a| b.0.iter().all(|b| !a.conflicts(b) || (is_rows(a) && is_rows(b))));
        let mut group: Vec<&Job> = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let job = numbers[index].map(|number| &all[number]).filter(|job| tiles(job));
            let expected = job.is_some_and(|job| {
                !group.is_empty()
                    && (stages[index], step.guard) == (stages[index - 1], steps[index - 1].guard)
                    && group.iter().all(|member| only_rows(member, job))
            });
            prop_assert_eq!(matches!(step.op, Op::Run { fused: true, .. }), expected, "step {}", index);
            if !expected {
                group.clear();
            }
            group.extend(job);
        }
    }

    #[test]
    fn shown_edges_all_have_a_cause_and_none_is_implied((all, shapes) in any_list()) {
        let plan = jobs(&nest(&all, &shapes)).unwrap();
        let section = &plan.sections()[0];
        let path = closure(section.steps().len(), section.edges().iter().map(|edge| (edge.from(), edge.to())));
        for edge in section.edges() {
            prop_assert!(!edge.cause().is_empty());
            prop_assert!(!(0..path.len()).any(|via| path[edge.from()][via] && path[via][edge.to()]));
        }
        let job = |step: usize| section.steps()[step].label().parse().ok().map(|number: usize| &all[number]);
        for (from, to) in pairs(path.len()) {
            let conflict = job(from).zip(job(to)).is_some_and(|(a, b)| a.conflicts(b));
            prop_assert!(path[from][to] || !conflict);
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_parallel_block_is_sorted_or_refused_as_the_model_says(
        members in vec((sound_job(), proptest::option::weighted(0.3, -1..3i32)), 1..6),
        stated in vec((0..6usize, 0..6usize, any::<bool>()), 0..6),
    ) {
        let len = members.len();
        let stated: Vec<_> = stated.iter().map(|&(a, b, after)| (a % len, b % len, after)).filter(|(a, b, _)| a != b).collect();
        let mut items: Vec<_> = (members.iter().enumerate())
            .map(|(n, (job, order))| run(SystemDesc { order: *order, ..job.describe(&n.to_string()) }))
            .collect();
        for &(first, then, after) in &stated {
            if after {
                items[then] = items[then].after(&first.to_string());
            } else {
                items[first] = items[first].before(&then.to_string());
            }
        }
        let result = jobs(&[block(Block::Parallel, &items)]);

        let rank = |member: usize| members[member].1.unwrap_or(0);
        let by_rank = pairs(len).flat_map(|(a, b)| [(a, b), (b, a)]).filter(|(a, b)| rank(*a) < rank(*b));
        let path = closure(len, stated.iter().map(|&(a, b, _)| (a, b)).chain(by_rank));
        let early = |member: usize| members[member].0.has(&Param::Commands) && stated.iter().any(|edge| edge.0 == member);
        let exclusive = |member: usize| early(member) || members[member].0.has(&Param::World(true));
        let conflict = |a: usize, b: usize| exclusive(a) || exclusive(b) || members[a].0.conflicts(&members[b].0);
        if (0..len).any(|member| path[member][member]) {
            prop_assert!(result.unwrap_err().1.starts_with("[ECS04]"));
        } else if pairs(len).any(|(a, b)| conflict(a, b) && !path[a][b] && !path[b][a]) {
            prop_assert!(result.unwrap_err().1.starts_with("[ECS02]"));
        } else {
            let mut sorted = Vec::new();
            while let Some(next) = (0..len).find(|b| !sorted.contains(b) && (0..len).all(|a| !path[a][*b] || sorted.contains(&a))) {
                sorted.push(next);
            }
            let plan = result.unwrap();
            let (numbers, stages) = (numbers(&plan), stages(&plan));
            prop_assert_eq!(numbers.iter().flatten().copied().collect::<Vec<_>>(), sorted);
            let kept = closure(numbers.len(), plan.graph().edges.iter().map(|edge| (edge.from.index(), edge.to.index())));
            for (from, to) in pairs(numbers.len()).filter(|(from, to)| stages[*from] == stages[*to]) {
                let ordered = numbers[from].zip(numbers[to]).is_some_and(|(a, b)| path[a][b]);
                prop_assert!(kept[from][to] || !ordered, "{from} and {to} may overlap");
            }
            let applies = numbers.iter().filter(|number| number.is_none()).count();
            let late = (0..len).any(|member| members[member].0.has(&Param::Commands) && !early(member));
            prop_assert_eq!(applies, (0..len).filter(|member| early(*member)).count() + usize::from(late));
        }
    }
}
