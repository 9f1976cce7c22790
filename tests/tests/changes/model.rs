//! Change filters, `Entered`, `Left` and groups, against a model that keeps a set for each reader.

use std::collections::{BTreeMap, BTreeSet};

use ecs::prelude::*;
use ecs_tests::{seeded, sorted};
use proptest::prelude::*;
use proptest::sample::Index;

#[component]
struct Dense(u32);
#[component(sparse)]
struct Sparse(u32);
#[component]
struct Tag;

const DENSE: usize = 0;
const SPARSE: usize = 1;
const TAG: usize = 2;
const READERS: usize = 3;

/// What each reader was last told, by the name of the question.
#[resource(default)]
#[derive(Default)]
struct Told([BTreeMap<&'static str, Vec<Entity>>; READERS]);

#[resource(default)]
#[derive(Default)]
struct Due(bool);

#[condition]
fn due(due: Res<Due>) -> bool {
    due.0
}

type Either = Or<(Changed<Dense>, Added<Sparse>)>;
type Both = (Changed<Dense>, Changed<Sparse>, Without<Tag>);
type Plain = (With<Dense>, Without<Sparse>);
type Loose = Or<(With<Sparse>, Without<Tag>)>;

#[system]
#[expect(clippy::too_many_arguments, reason = "one for each question")]
fn ask<const N: usize>(
    added_dense: Query<Entity, Added<Dense>>,
    added_sparse: Query<Entity, Added<Sparse>>,
    changed_dense: Query<Entity, Changed<Dense>>,
    mut changed_sparse: Query<Entity, Changed<Sparse>>,
    either: Query<Entity, Either>,
    both: Query<Entity, Both>,
    hidden_too: Query<(Entity, Has<Disabled>), Changed<Dense>>,
    all: Query<Entity>,
    entered_plain: Entered<Plain>,
    left_plain: Left<Plain>,
    entered_loose: Entered<Loose>,
    left_loose: Left<Loose>,
    mut told: ResMut<Told>,
) {
    let mut by_closure = Vec::new();
    changed_sparse.for_each(|entity| by_closure.push(entity));
    assert_eq!(
        changed_dense.count(),
        all.iter()
            .filter(|it| changed_dense.get(*it).is_ok())
            .count()
    );
    told.0[N] = BTreeMap::from([
        ("added dense", sorted(added_dense)),
        ("added sparse", sorted(added_sparse)),
        ("changed dense", sorted(changed_dense)),
        ("changed sparse", sorted(by_closure)),
        ("either", sorted(either)),
        ("both", sorted(both)),
        ("hidden too", sorted(hidden_too.iter().map(|it| it.0))),
        ("entered plain", sorted(entered_plain.read())),
        ("left plain", sorted(left_plain.read())),
        ("entered loose", sorted(entered_loose.read())),
        ("left loose", sorted(left_loose.read())),
        ("reactive", Vec::new()),
    ]);
}

#[system(reactive)]
fn react<const N: usize>(entity: Entity, _: &Dense, mut told: ResMut<Told>) {
    let seen = told.0[N].entry("reactive").or_default();
    seen.insert(seen.partition_point(|it| *it < entity), entity);
}

#[system(without(Sparse))]
fn write_all(dense: &mut Dense) {
    dense.0 += 1;
}

#[system]
fn write_some(
    entity: Entity,
    sparse: Option<Mut<Sparse>>,
    dense: Option<Mut<Dense>>,
    chosen: In<Vec<Entity>>,
) {
    if chosen.contains(&entity) {
        sparse.into_iter().for_each(|mut it| it.0 += 1);
        dense.into_iter().for_each(|mut it| it.0 += 1);
    }
}

// Reader 0 skips frames under `when`, reader 1 is switched, and reader 2 belongs to `run_system`.
solver! { Game { jobs { when(due) { ask::<0>, react::<0> }, ask::<1>, react::<1> } } }

#[derive(Clone, Copy, Default)]
struct Row {
    has: [bool; 3],
    disabled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum News {
    Added(usize),
    Changed(usize),
    /// A change to `Dense`, for the query that sees disabled entities.
    ChangedAnywhere,
    Inserted,
}

#[derive(Default)]
struct Reader {
    unseen: BTreeSet<(Entity, News)>,
    members: [BTreeSet<Entity>; 2],
}

#[derive(Default)]
struct Model {
    rows: BTreeMap<Entity, Row>,
    readers: [Reader; READERS],
}

impl Model {
    fn tell(&mut self, entity: Entity, news: News) {
        for reader in &mut self.readers {
            reader.unseen.insert((entity, news));
        }
    }

    fn write(&mut self, entity: Entity, component: usize) {
        if self.rows.get(&entity).is_some_and(|row| row.has[component]) {
            self.tell(entity, News::Changed(component));
            if component == DENSE {
                self.tell(entity, News::ChangedAnywhere);
            }
        }
    }

    fn insert(&mut self, entity: Entity, component: usize) {
        let Some(row) = self.rows.get_mut(&entity) else {
            return;
        };
        if !std::mem::replace(&mut row.has[component], true) {
            self.tell(entity, News::Added(component));
        }
        self.tell(entity, News::Inserted);
        self.write(entity, component);
    }

    fn visible(&self, test: impl Fn([bool; 3]) -> bool) -> Vec<Entity> {
        let rows = self
            .rows
            .iter()
            .filter(|(_, row)| !row.disabled && test(row.has));
        rows.map(|(entity, _)| *entity).collect()
    }

    fn run(&mut self, reader: usize) -> BTreeMap<&'static str, Vec<Entity>> {
        let unseen = &self.readers[reader].unseen;
        let news = |news, component: usize| {
            let mut found = self.visible(|has| has[component]);
            found.retain(|entity| unseen.contains(&(*entity, news)));
            BTreeSet::from_iter(found)
        };
        let [added_dense, added_sparse] = [DENSE, SPARSE].map(|it| news(News::Added(it), it));
        let [changed_dense, changed_sparse] = [DENSE, SPARSE].map(|it| news(News::Changed(it), it));
        let untagged = BTreeSet::from_iter(self.visible(|has| !has[TAG]));
        let hidden_too = self.rows.iter().filter(|(entity, row)| {
            row.has[DENSE] && unseen.contains(&(**entity, News::ChangedAnywhere))
        });
        let plain = BTreeSet::from_iter(self.visible(|has| has[DENSE] && !has[SPARSE]));
        let loose = BTreeSet::from_iter(self.visible(|has| has[SPARSE] || !has[TAG]));
        let [was_plain, was_loose] = &self.readers[reader].members;
        let answers = [
            ("either", &changed_dense | &added_sparse),
            ("both", &(&changed_dense & &changed_sparse) & &untagged),
            ("added dense", added_dense),
            ("added sparse", added_sparse),
            ("changed dense", changed_dense),
            ("changed sparse", changed_sparse),
            (
                "hidden too",
                hidden_too.map(|(entity, _)| *entity).collect(),
            ),
            ("entered plain", &plain - was_plain),
            ("left plain", was_plain - &plain),
            ("entered loose", &loose - was_loose),
            ("left loose", was_loose - &loose),
            ("reactive", news(News::Inserted, DENSE)),
        ];
        self.readers[reader].members = [plain, loose];
        self.readers[reader].unseen.retain(|(entity, news)| {
            *news != News::ChangedAnywhere && self.rows.get(entity).is_some_and(|row| row.disabled)
        });
        answers
            .into_iter()
            .map(|(name, set)| (name, sorted(set)))
            .collect()
    }
}

#[derive(Clone, Debug)]
enum Step {
    Spawn { count: usize, sparse: bool },
    Insert(Index, usize),
    Remove(Index, usize),
    Write(Index, usize),
    Despawn(Index),
    Hide(Index, bool),
    WriteAll,
    WriteSome(Vec<Index>),
    Shrink,
    Clear,
    Frame([bool; READERS]),
}

fn step() -> impl Strategy<Value = Step> {
    let entity = any::<Index>;
    let count = prop_oneof![20 => 1..3_usize, 1 => 60..150_usize];
    prop_oneof![
        6 => (count, any::<bool>()).prop_map(|(count, sparse)| Step::Spawn { count, sparse }),
        16 => (entity(), 0..3_usize).prop_map(|(it, which)| Step::Insert(it, which)),
        8 => (entity(), 0..3_usize).prop_map(|(it, which)| Step::Remove(it, which)),
        8 => (entity(), 0..2_usize).prop_map(|(it, which)| Step::Write(it, which)),
        4 => entity().prop_map(Step::Despawn),
        16 => (entity(), any::<bool>()).prop_map(|(it, hide)| Step::Hide(it, hide)),
        2 => Just(Step::WriteAll),
        4 => prop::collection::vec(entity(), 0..4).prop_map(Step::WriteSome),
        2 => Just(Step::Shrink),
        1 => Just(Step::Clear),
        20 => any::<[bool; READERS]>().prop_map(Step::Frame),
    ]
}

struct Trial {
    world: World,
    model: Model,
    /// Made at the first frame, so that watching starts in a world that has a past.
    game: Option<Game>,
    executor: Executor,
}

impl Trial {
    /// A live entity. Half the picks fall on the first few, so that they meet often.
    fn pick(&self, index: &Index) -> Entity {
        let all = Vec::from_iter(self.model.rows.keys().copied());
        *index.get(if index.index(1009).is_multiple_of(2) {
            &all[..all.len().min(3)]
        } else {
            &all
        })
    }

    fn take(&mut self, step: Step) {
        if self.model.rows.is_empty() {
            self.model.rows.insert(self.world.spawn(()), Row::default());
        }
        match step {
            Step::Spawn { count, sparse } => {
                let all = match sparse {
                    true => self
                        .world
                        .spawn_batch((0..count).map(|_| (Dense(0), Sparse(0)))),
                    false => self.world.spawn_batch((0..count).map(|_| Dense(0))),
                };
                for entity in all {
                    self.model.rows.insert(entity, Row::default());
                    (DENSE..=usize::from(sparse)).for_each(|it| self.model.insert(entity, it));
                }
            }
            Step::Insert(index, which) => {
                let entity = self.pick(&index);
                self.model.insert(entity, which);
                match which {
                    DENSE => self.world.insert(entity, Dense(0)).unwrap(),
                    SPARSE => self.world.insert(entity, Sparse(0)).unwrap(),
                    _ => self.world.insert(entity, Tag).unwrap(),
                }
            }
            Step::Remove(index, which) => {
                let entity = self.pick(&index);
                self.model.rows.get_mut(&entity).unwrap().has[which] = false;
                match which {
                    DENSE => self.world.remove::<Dense>(entity).unwrap(),
                    SPARSE => self.world.remove::<Sparse>(entity).unwrap(),
                    _ => self.world.remove::<Tag>(entity).unwrap(),
                }
            }
            Step::Write(index, which) => {
                let entity = self.pick(&index);
                self.model.write(entity, which);
                match which {
                    DENSE => _ = self.world.get_mut::<Dense>(entity),
                    _ => _ = self.world.get_mut::<Sparse>(entity),
                }
            }
            Step::Despawn(index) => {
                let entity = self.pick(&index);
                self.model.rows.remove(&entity);
                self.world.despawn(entity).unwrap();
            }
            Step::Hide(index, hide) => {
                let entity = self.pick(&index);
                self.model.rows.get_mut(&entity).unwrap().disabled = hide;
                let switch = if hide { World::disable } else { World::enable };
                switch(&mut self.world, entity).unwrap();
            }
            Step::WriteAll => {
                for entity in self.model.visible(|has| !has[SPARSE]) {
                    self.model.write(entity, DENSE);
                }
                self.world.run_system::<write_all>(()).unwrap();
            }
            Step::WriteSome(indices) => {
                let chosen = Vec::from_iter(indices.iter().map(|it| self.pick(it)));
                for entity in self
                    .model
                    .visible(|_| true)
                    .into_iter()
                    .filter(|it| chosen.contains(it))
                {
                    self.model.write(entity, DENSE);
                    self.model.write(entity, SPARSE);
                }
                self.world.run_system::<write_some>(chosen).unwrap();
            }
            Step::Shrink => self.world.shrink_to_fit(),
            Step::Clear => {
                self.model.rows.clear();
                self.world.clear();
            }
            Step::Frame(runs) => self.frame(runs),
        }
    }

    fn frame(&mut self, runs: [bool; READERS]) {
        let world = &mut self.world;
        let game = self.game.get_or_insert_with(|| Game::new(world).unwrap());
        game.set_executor(self.executor);
        world.insert_resource(Due(runs[0]));
        world.insert_resource(Told::default());
        if runs[1] {
            game.enable::<ask<1>>();
            game.enable::<react<1>>();
        } else {
            game.disable::<ask<1>>();
            game.disable::<react<1>>();
        }
        game.update(world).unwrap();
        if runs[2] {
            world.run_system::<ask<2>>(()).unwrap();
            world.run_system::<react<2>>(()).unwrap();
        }
        for (reader, told) in world.resource::<Told>().unwrap().0.iter().enumerate() {
            let expected = if runs[reader] {
                self.model.run(reader)
            } else {
                BTreeMap::new()
            };
            assert_eq!(told.len(), expected.len());
            for (question, answer) in told {
                assert_eq!(
                    *answer, expected[question],
                    "{question}, of reader {reader}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn readers_and_groups_agree_with_the_model(
        steps in prop::collection::vec(step(), 0..120),
        executor in prop::sample::select(&[Executor::Serial, Executor::Parallel, Executor::Auto]),
    ) {
        let mut trial = Trial { world: World::new(), model: Model::default(), game: None, executor };
        let filter = Filter::new().any_of::<(Dense, Tag)>().none_of::<Sparse>();
        let group = trial.world.component_group(filter.clone());
        for step in steps.into_iter().chain([Step::Frame([true; READERS])]) {
            trial.take(step);
            let expected = trial.model.visible(|has| (has[DENSE] || has[TAG]) && !has[SPARSE]);
            prop_assert_eq!(group.len(&trial.world), expected.len());
            prop_assert_eq!(&sorted(group.entities(&trial.world)), &expected);
            prop_assert_eq!(&sorted(trial.world.matching(&filter)), &expected);
        }
    }
}
