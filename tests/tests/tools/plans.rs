//! `PLAN`'s registries and printed forms.

use ecs::plan::{DataInfo, StepKind};
use ecs::prelude::*;

#[component]
struct Tank<T>(Option<T>);

#[component]
struct Pump;

#[component]
struct Sealed;

#[configuration]
struct Pressure;

#[resource]
struct Unused;

#[event]
struct Leak;

#[tuple(Pump, Pump)]
#[derive(Default)]
struct Pipe;

#[system(without(Sealed))]
fn refill<T: Keyed + Send + Sync>(_: &mut Tank<T>, _: Res<Pressure>) {}

#[system]
fn _burst_(_: Pairs<&Pipe, Entity, Entity>, _: EventWriter<Leak>, _: Commands) {}

mod spare {
    #[ecs::solver_action]
    pub fn _burst_() {}
}

solver! {
    Plant {
        needs(&Pressure, &Unused)
        jobs { repeat(2) { refill::<Vec<&'static str>> }, _burst_, refill::<[u8; 3]>.disabled() }
        group inspect { spare::_burst_ }
    }
}

fn names(items: impl Iterator<Item = DataInfo>) -> Vec<&'static str> {
    items.map(|item| item.name()).collect()
}

#[test]
fn registries_name_each_type_once_with_its_arguments() {
    let plan = Plant::PLAN;
    let systems: Vec<_> = plan.systems().map(|system| system.name()).collect();
    assert_eq!(
        systems,
        ["refill<Vec<&str>>", "_burst_", "refill<[u8; 3]>", "_burst_"]
    );
    assert_eq!(
        names(plan.components()),
        ["Sealed", "Tank<Vec<&str>>", "Pump", "Tank<[u8; 3]>"]
    );
    assert_eq!(names(plan.resources()), ["Pressure", "Unused"]);
    assert_eq!(names(plan.events()), ["Leak"]);
    assert_eq!(names(plan.tuples()), ["Pipe"]);
}

#[test]
fn sections_show_loops_command_points_and_groups() {
    use StepKind::*;
    let [jobs, inspect] = &Plant::PLAN.sections()[..] else {
        panic!("empty phases are left out")
    };
    let kinds: Vec<_> = jobs.steps().iter().map(|step| step.kind()).collect();
    assert_eq!(kinds, [LoopStart, Job, LoopEnd, Job, Commands, Job]);
    let block = &jobs.blocks()[0];
    assert_eq!((block.label(), block.steps()), ("repeat(2)", 0..3));
    assert!(inspect.is_group() && inspect.name() == "inspect");
    assert_eq!(inspect.steps()[0].label(), "tools::plans::spare::_burst_");
}

#[test]
fn names_stay_text_in_every_format() {
    let plan = Plant::PLAN;
    assert!(
        plan.to_string()
            .contains("refill<[u8; 3]> [splits, starts disabled]")
    );
    assert!(plan.to_dot().contains("label=\"refill<Vec<&amp;str>>\\n"));
    let mermaid = plan.to_mermaid();
    assert!(mermaid.contains("[\"refill#60;Vec#60;#38;str#62;#62;<br>"));
    assert!(mermaid.contains("#95;burst#95;") && !mermaid.contains("_burst_"));
}
