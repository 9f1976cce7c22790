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
        let mut systems = inside.filter_map(|step| match graph.steps[step].op {
            Op::Run { system, .. } => Some(graph.systems[system.index()].desc),
            _ => None,
        });
        Some((
            index,
            kind,
            systems
                .find(|it| it.kind != SystemKind::Index)
                .map(|it| it.ty),
        ))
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
        let mut systems = Vec::new();
        for (position, slot) in self.saved_systems() {
            let saved = SavedSystem {
                system: slot.instance.save(world, saver, ids)?,
                enabled: slot.enabled,
                owes_start: slot.owes_start,
                muted: saver.record(|| core::mem::take(&mut muted[position])),
            };
            let is_blank = saved.system.is_blank() && saved.enabled && !saved.owes_start;
            systems.extend((saver.purpose != Purpose::Checksum || !is_blank).then_some(saved));
        }
        let blocks = blocks_of(graph)
            .into_iter()
            .map(|(step, kind, first)| SavedBlock {
                kind,
                first: first.map(SavedName::System),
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
        let starters = self.graph.starters();
        let (mut all, mut systems): (Vec<_>, _) =
            (saved.systems.into_iter().map(Some).collect(), Vec::new());
        for ((position, slot), found) in own.into_iter().zip(pairing.found) {
            let SavedSystem {
                system,
                enabled,
                owes_start,
                muted,
            } = found
                .and_then(|it| all[it].take())
                .unwrap_or_else(|| SavedSystem {
                    system: SavedInstance::new(slot.instance.desc),
                    enabled: self.graph.systems[position].enabled,
                    owes_start: saved.started && !self.start.has_run,
                    muted: Vec::new(),
                });
            let flags = SystemFlags {
                enabled,
                owes_start: owes_start && starters.contains(&position),
                muted,
            };
            systems.push((position, system.revive(&slot.instance, loader)?, flags));
        }

        let own = blocks_of(self.graph);
        let pairing = Pairing::new(own.len(), saved.blocks.len(), |own_at, it| {
            let ((_, kind, first), it) = (own[own_at], &saved.blocks[it]);
            kind == it.kind
                && match (first, &it.first) {
                    (Some(first), Some(name)) => name.is(first),
                    (first, name) => first.is_none() && name.is_none(),
                }
        });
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
