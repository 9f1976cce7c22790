//! A solver, as a snapshot or a save holds it.

use std::borrow::Cow;

use super::blocks::BlockState;
use super::readers::Places;
use super::start::Start;
use super::state::ScheduleState;
use super::steps::SystemSlot;
use crate::error::Error;
use crate::meta::key::Type;
use crate::meta::saved_name::SavedName;
use crate::meta::system::SystemKind;
use crate::plan::graph::{Graph, Op, Phase, Repetition, Test};
use crate::storage::loader::{Loader, Pairing};
use crate::storage::saver::{Purpose, Saver};
use crate::storage::ticks::Tick;
use crate::system::saved::instance::{RevivedInstance, SavedInstance};
use crate::world::World;
use crate::world::frames::FrameCount;
use crate::world::log::saved::{ReaderIds, RestoredReaders};
use crate::world::resource::Claim;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedSolver {
    started: bool,
    /// Without the indexes, which are caches.
    systems: Vec<SavedSystem>,
    blocks: Vec<SavedBlock>,
    /// For an update, whose name is empty, and for each group.
    last_frames: Vec<(Cow<'static, str>, FrameCount)>,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedSystem {
    system: SavedInstance,
    enabled: bool,
    /// See [`SystemSlot::owes_start`].
    owes_start: bool,
    /// For each of its steps that has readers, whether that was last under a false `when`.
    muted: Vec<bool>,
    /// For a condition, the system that follows each of its places.
    #[cfg_attr(feature = "serde", serde(default))]
    places: Vec<Anchor>,
}

/// The job or action by which a block, or the place of a condition, is found again.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Anchor {
    first: Option<SavedName>,
    module: Cow<'static, str>,
}

impl Anchor {
    fn of(system: Option<&'static Type>) -> Self {
        Self {
            first: system.map(SavedName::System),
            module: system.map_or("", |it| it.module).into(),
        }
    }

    /// Pairs each of `own` with one of `saved` that has its name and `fits` it, and if it can, its module.
    fn pair_up(
        own: &[Option<&Type>],
        saved: &[Self],
        fits: impl Fn(usize, usize) -> bool,
    ) -> Pairing {
        let is_named = |at: usize, it: usize| match (own[at], &saved[it].first) {
            (Some(system), Some(name)) => name.is(system) && fits(at, it),
            (system, name) => system.is_none() && name.is_none() && fits(at, it),
        };
        let by_module = |at: usize, it: usize| {
            own[at].is_some_and(|system| system.module == saved[it].module) && is_named(at, it)
        };
        Pairing::new(own.len(), saved.len(), by_module).or(is_named)
    }
}

/// The blocks that remember something.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum BlockKind {
    Fixed,
    Substeps,
    OnEnter,
    OnExit,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedBlock {
    kind: BlockKind,
    first: Option<SavedName>,
    #[cfg_attr(feature = "serde", serde(default))]
    module: Cow<'static, str>,
    state: BlockState,
}

/// Its owner answers for the state of actions, which dropping it reaches.
pub(crate) struct RevivedSolver {
    started: bool,
    /// By position in the solver.
    systems: Vec<(usize, RevivedInstance, SystemFlags)>,
    blocks: Vec<(usize, BlockState)>,
    last_frames: Box<[FrameCount]>,
}

struct SystemFlags {
    enabled: bool,
    owes_start: bool,
    muted: Vec<bool>,
}

/// The first job or action of these steps.
fn first_system(graph: &Graph, steps: impl Iterator<Item = usize>) -> Option<&'static Type> {
    let mut systems = steps.filter_map(|step| match graph.steps[step].op {
        Op::Run { system, .. } => Some(graph.systems[system.index()].desc),
        _ => None,
    });
    Some(systems.find(|it| it.kind != SystemKind::Index)?.ty)
}

/// The step of each block that remembers something, with its kind and its first job or action.
fn blocks_of(graph: &Graph) -> Vec<(usize, BlockKind, Option<&'static Type>)> {
    let block = |(index, op): (usize, Op)| {
        let (kind, end) = match op {
            Op::Loop {
                repetition: Repetition::Fixed { .. },
                end,
            } => (BlockKind::Fixed, Some(end)),
            Op::Loop {
                repetition: Repetition::Substeps(_),
                end,
            } => (BlockKind::Substeps, Some(end)),
            Op::Test(_, Test::OnEnter) | Op::Decide(_, Test::OnEnter) => (BlockKind::OnEnter, None),
            Op::Test(_, Test::OnExit) | Op::Decide(_, Test::OnExit) => (BlockKind::OnExit, None),
            _ => return None,
        };
        let inside = (index + 1..end.map_or(graph.steps.len(), |it| it.index()))
            .filter(|step| end.is_some() || graph.guards_of(*step).any(|it| it == index));
        Some((index, kind, first_system(graph, inside)))
    };
    graph
        .steps
        .iter()
        .map(|it| it.op)
        .enumerate()
        .filter_map(block)
        .collect()
}

impl ScheduleState {
    pub(crate) fn claim(&self) -> &Claim {
        &self.claim
    }

    pub(crate) fn name(&self) -> &'static str {
        self.graph.name
    }

    pub(crate) fn check_world(&self, world: &World) -> Result<(), Error> {
        let solver = self.graph.name;
        (world.id == self.world)
            .then_some(())
            .ok_or(Error::WrongWorld { solver })
    }

    fn saved_systems(&self) -> impl Iterator<Item = (usize, &SystemSlot)> {
        (self.systems().enumerate()).filter(|(_, it)| it.instance.desc.kind != SystemKind::Index)
    }

    /// For each system, the job or action that follows each of its places as a condition.
    fn condition_places(&self) -> Vec<Vec<Option<&'static Type>>> {
        let (graph, mut places) = (self.graph, vec![Vec::new(); self.graph.systems.len()]);
        for (step, slot) in self.steps.slots.iter().enumerate() {
            if let Some(callee) = &slot.callee
                && matches!(
                    graph.systems[callee.system].desc.kind,
                    SystemKind::Test | SystemKind::Count
                )
            {
                places[callee.system].push(first_system(graph, step..graph.steps.len()));
            }
        }
        places
    }

    fn call_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let groups = self.graph.groups().iter().filter_map(|it| match it.phase {
            Phase::Group(name) => Some(name),
            _ => None,
        });
        [""].into_iter().chain(groups)
    }

    pub(crate) fn add_landmarks(&self, landmarks: &mut Vec<Tick>) {
        self.saved_systems()
            .for_each(|(_, it)| it.instance.add_landmarks(landmarks));
    }

    pub(crate) fn save(
        &self,
        world: &World,
        saver: &mut Saver<'_>,
        ids: &mut ReaderIds,
    ) -> Result<SavedSolver, Error> {
        let Self {
            graph,
            steps,
            start,
            last_frames,
            // A restore sets this, and the others are caches, or are the host's to choose.
            switched: _,
            layout: _,
            world: _,
            claim: _,
            stages: _,
            transitions: _,
            executor: _,
            recorder: _,
        } = self;
        // SAFETY: steps are written only during a run, which borrows the solver mutably.
        let state = |step: usize| unsafe { steps.slots[step].state.read() };
        let mut muted = vec![Vec::new(); graph.systems.len()];
        for (step, slot) in steps.slots.iter().enumerate() {
            let reader = slot.callee.as_ref().filter(|it| it.has_readers);
            reader.inspect(|it| muted[it.system].push(state(step).muted));
        }
        let (mut systems, places) = (Vec::new(), self.condition_places());
        for (position, slot) in self.saved_systems() {
            let saved = SavedSystem {
                system: slot.instance.save(world, saver, ids)?,
                enabled: slot.enabled,
                owes_start: slot.owes_start,
                muted: saver.record(|| core::mem::take(&mut muted[position])),
                places: saver.record(|| places[position].iter().copied().map(Anchor::of).collect()),
            };
            let is_blank = saved.system.is_blank() && saved.enabled && !saved.owes_start;
            systems.extend((saver.purpose != Purpose::Checksum || !is_blank).then_some(saved));
        }
        let blocks = blocks_of(graph)
            .into_iter()
            .map(|(step, kind, first)| SavedBlock {
                kind,
                first: first.map(SavedName::System),
                module: saver.record(|| Anchor::of(first).module),
                state: *state(step).block,
            });
        Ok(SavedSolver {
            started: start.is_done,
            systems,
            blocks: blocks.collect(),
            last_frames: saver.record(|| {
                self.call_names()
                    .map(Cow::from)
                    .zip(last_frames.iter().copied())
                    .collect()
            }),
        })
    }

    pub(crate) fn revive(
        &self,
        saved: SavedSolver,
        loader: &mut Loader<'_>,
    ) -> Result<RevivedSolver, Error> {
        let own: Vec<_> = self.saved_systems().collect();
        let descs: Vec<_> = own.iter().map(|(_, it)| it.instance.desc).collect();
        let pairing = SavedInstance::pair_up(
            &descs,
            &Vec::from_iter(saved.systems.iter().map(|it| &it.system)),
        );
        pairing
            .left_over()
            .for_each(|it| saved.systems[it].system.pass_over(loader));
        let (starters, own_places) = (self.graph.starters(), self.condition_places());
        let (mut all, mut systems): (Vec<_>, _) =
            (saved.systems.into_iter().map(Some).collect(), Vec::new());
        for ((position, slot), found) in own.into_iter().zip(pairing.found) {
            let SavedSystem {
                mut system,
                enabled,
                owes_start,
                mut muted,
                places,
            } = found
                .and_then(|it| all[it].take())
                .unwrap_or_else(|| SavedSystem {
                    system: SavedInstance::new(slot.instance.desc),
                    enabled: self.graph.systems[position].enabled,
                    owes_start: saved.started && !self.start.has_run,
                    muted: Vec::new(),
                    places: Vec::new(),
                });
            if !places.is_empty() {
                // Places whose systems have changed pair up in their order.
                let pairing =
                    Anchor::pair_up(&own_places[position], &places, |_, _| true).or(|_, _| true);
                system.move_places(&pairing, slot.instance.desc);
                if muted.len() == places.len() {
                    muted = (pairing.found.iter())
                        .map(|it| it.is_some_and(|it| muted[it]))
                        .collect();
                }
            }
            let flags = SystemFlags {
                enabled,
                owes_start: owes_start && starters.contains(&position),
                muted,
            };
            systems.push((position, system.revive(&slot.instance, loader)?, flags));
        }

        let own = blocks_of(self.graph);
        let anchors = saved.blocks.iter().map(|it| Anchor {
            first: it.first.clone(),
            module: it.module.clone(),
        });
        let pairing = Anchor::pair_up(
            &Vec::from_iter(own.iter().map(|(.., first)| *first)),
            &Vec::from_iter(anchors),
            |at, it| own[at].1 == saved.blocks[it].kind,
        );
        let state =
            |found: Option<usize>| found.map_or(BlockState::NEW, |it| saved.blocks[it].state);
        let last_frame = |name| {
            saved
                .last_frames
                .iter()
                .find(|(it, _)| it == name)
                .map(|(_, it)| *it)
        };
        Ok(RevivedSolver {
            started: saved.started,
            systems,
            blocks: own
                .iter()
                .map(|(step, ..)| *step)
                .zip(pairing.found.into_iter().map(state))
                .collect(),
            last_frames: self
                .call_names()
                .map(|it| last_frame(it).unwrap_or_default())
                .collect(),
        })
    }

    /// Comes before a restore of its world.
    pub(crate) fn start_over(&self) {
        self.systems().for_each(|it| it.instance.start_over());
    }

    /// Follows a restore of `world`. It runs no user code, and leaves the old states in `revived`.
    pub(crate) fn restore(
        &mut self,
        revived: &mut RevivedSolver,
        world: &mut World,
        readers: &mut RestoredReaders,
    ) {
        let mut muted = vec![[].iter(); self.graph.systems.len()];
        for (position, instance, flags) in &mut revived.systems {
            let system = self.steps.systems[*position].get_mut();
            system.instance.restore(instance, world, readers);
            (system.enabled, system.owes_start) = (flags.enabled, flags.owes_start);
            system.places.iter_mut().for_each(Places::unmute);
            muted[*position] = flags.muted.iter();
        }
        for slot in &mut self.steps.slots {
            if let Some(callee) = slot.callee.as_ref().filter(|it| it.has_readers) {
                let is_muted = muted[callee.system].next() == Some(&true);
                slot.state.get_mut().muted = is_muted;
                let places = &mut self.steps.systems[callee.system].get_mut().places;
                (places[callee.functions.clone()].iter_mut())
                    .for_each(|it| it.count_muted(is_muted));
            }
        }
        for (step, state) in &revived.blocks {
            *self.steps.slots[*step].state.get_mut().block = *state;
        }
        self.steps.switch_indexes();
        self.switched = true;
        self.start = Start {
            is_done: revived.started,
            has_run: self.start.has_run,
            is_due: !revived.started
                || !self.start.has_run
                || self.systems().any(|it| it.owes_start),
        };
        self.last_frames = core::mem::take(&mut revived.last_frames);
    }
}
