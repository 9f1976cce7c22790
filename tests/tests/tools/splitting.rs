//! The plan and the timings say whether a job splits, and if not, why.

use ecs::Thread;
use ecs::plan::Splitting;
use ecs::prelude::*;

use crate::item;

#[component]
struct Sheep;
#[event]
struct Call {
    #[target]
    to: Entity,
}
#[resource(default)]
#[derive(Default)]
struct Score(u32);

impl Merge for Score {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[system]
fn live(
    _: &mut Sheep,
    _: Commands,
    _: EventWriter<Call>,
    _: Reduce<Score>,
    _: Random,
    _: Scratch<u8>,
) {
}

#[system]
fn listen(_: Inbox<Call>) {}

#[system]
fn count(_: &Sheep, _: Res<Time>, mut score: ResMut<Score>, _later: Local<u32>) {
    score.0 += 1;
}

#[system]
fn remember(_: &Sheep, _seen_: Local<u32>) {}

#[system]
fn whole(_: Query<&Sheep>) {}

#[solver_action]
fn draw(_: &Sheep) {}

#[derive(Default)]
struct Shear;

#[system]
impl Shear {
    fn pre(&mut self, _: ResMut<Score>) {}
    fn for_each(&self, _: &mut Sheep) {}
    #[solver_action(on_jobs_complete)]
    fn show(&self, _: &Sheep) {}
}

#[derive(Default)]
struct Herd;

#[system]
impl Herd {
    fn for_each(&mut self, _: &Sheep) {}
}

#[derive(Default)]
struct Fence;

#[system]
impl Fence {
    fn for_each(&self, _: &Sheep) {}
    fn post(&self, _world: &mut World) {}
}

#[derive(Default)]
struct Gate;

#[system]
impl Gate {
    fn update(&self) {}
    #[solver_action(on_jobs_complete)]
    fn show(&self, _: &Sheep) {}
}

solver! {
    Farm {
        jobs { live, listen, count, remember, whole, Shear, Herd, Fence, Gate }
        group graphics { draw }
    }
}

fn splitting(name: &str) -> Option<Splitting> {
    item::<Farm>(name).splitting()
}

fn stopped_by(parameter: &str) -> Option<Splitting> {
    let parameter = parameter.to_owned();
    Some(Splitting::OneThread { parameter })
}

#[test]
fn a_job_splits_whatever_its_effects_and_whatever_pre_writes() {
    for name in ["live", "listen", "Shear"] {
        assert_eq!(splitting(name), Some(Splitting::Splits), "{name}");
    }
}

#[test]
fn the_first_parameter_that_stops_a_split_is_named() {
    assert_eq!(splitting("count"), stopped_by("score"));
    assert_eq!(splitting("remember"), stopped_by("_seen_"));
    assert_eq!(splitting("Herd"), stopped_by("self"));
}

#[test]
fn the_whole_world_in_another_method_stops_a_split() {
    assert_eq!(splitting("Fence"), stopped_by("_world"));
}

#[test]
fn only_the_per_entity_body_of_a_job_has_an_answer() {
    for name in ["whole", "draw", "Gate"] {
        assert_eq!(splitting(name), None, "{name}");
    }
    let sections = Farm::PLAN.sections();
    let of_step = |label| {
        let mut steps = sections.iter().flat_map(|section| section.steps());
        let step = steps.find(|step| step.label() == label).unwrap();
        step.splitting()
    };
    assert_eq!(of_step("Shear"), Some(Splitting::Splits));
    assert_eq!(of_step("Shear::show"), None);
    assert_eq!(of_step("apply commands of live"), None);
}

#[test]
fn the_text_and_the_diagrams_say_it_and_names_stay_text() {
    let plan = Farm::PLAN;
    for (text, parts) in [
        (
            plan.to_string(),
            ["live [splits]", "remember [one thread: `_seen_`]"],
        ),
        (
            plan.to_dot(),
            ["live\\n (splits)", "remember\\n (one thread: `_seen_`)"],
        ),
        (
            plan.to_mermaid(),
            [
                "live<br>(splits)",
                "remember<br>(one thread#58; #96;#95;seen#95;#96;)",
            ],
        ),
    ] {
        assert!(parts.iter().all(|part| text.contains(part)), "{text}");
        assert_eq!(text.matches("splits").count(), 3, "{text}");
    }
}

#[test]
fn the_timings_agree_with_the_plan_and_a_stopped_job_has_one_thread() {
    let mut world: World = (0..100).map(|_| Sheep).collect();
    let mut farm = Farm::new(&mut world).unwrap();
    farm.set_executor(Executor::Parallel);
    farm.start_timings();
    farm.update(&mut world).unwrap();
    let timings = farm.timings();
    let timing = |name| timings.of(item::<Farm>(name)).unwrap();
    assert_eq!(timing("live").splitting(), Some(Splitting::Splits));
    assert_eq!(timing("whole").splitting(), None);
    assert_eq!(timings.update().unwrap().splitting(), None);
    for stopped in ["count", "remember", "Herd", "Fence"] {
        let timing = timing(stopped);
        assert_eq!(timing.splitting(), splitting(stopped));
        assert_ne!(timing.thread(), Thread::Several, "{stopped}");
    }

    let table = timings.to_string();
    for (name, end) in [
        ("live", " splits"),
        ("count", " one thread: `score`"),
        ("whole", " -"),
    ] {
        let line = table.lines().find(|line| line.starts_with(name));
        assert!(line.unwrap().ends_with(end), "{table}");
    }
}
