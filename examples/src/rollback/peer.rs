//! The glue between a solver and a session of ggrs.

use super::{RATE, Race, gust, push};
use anyhow::{Context, bail, ensure};
use ecs::prelude::*;
use ggrs::{Frame, GgrsEvent, GgrsRequest, P2PSession, SessionState, SyncTestSession};
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// For how many frames a snapshot is kept, so that a desync that is reported late can still be looked into.
const MEMORY: Frame = 600;
/// How long a peer waits for the other to make any progress.
const PATIENCE: Duration = Duration::from_secs(30);

/// The types that a session deals in.
#[derive(Debug)]
pub struct Netplay;

impl ggrs::Config for Netplay {
    type Input = i8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Arc<Snapshot>;
    type Address = SocketAddr;
}

/// One player's copy of the race.
pub struct Peer {
    /// The runners and their marks.
    pub world: World,
    /// Its solver.
    pub race: Race,
    /// How often a guess was wrong.
    pub rollbacks: u32,
    /// The first frame for which ggrs has reported two checksums.
    pub desync: Option<Frame>,
    /// The state at the start of each recent frame. After a desync, those around it stay.
    recent: BTreeMap<Frame, Arc<Snapshot>>,
}

impl Peer {
    /// A race that has not started. A faulty one has [`gust`] enabled.
    pub fn new(is_faulty: bool) -> Result<Self, ecs::Error> {
        let mut world = World::new();
        let mut race = Race::new(&mut world)?;
        if is_faulty {
            race.enable::<gust>();
        }
        Ok(Self {
            world,
            race,
            rollbacks: 0,
            desync: None,
            recent: BTreeMap::new(),
        })
    }

    /// Does what a session asks for.
    fn serve(&mut self, requests: Vec<GgrsRequest<Netplay>>) -> anyhow::Result<()> {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let snapshot = Arc::new(self.race.snapshot(&self.world)?);
                    let checksum = self.race.checksum(&self.world)?;
                    if self.desync.is_none() {
                        self.recent.insert(frame, snapshot.clone());
                        self.recent.remove(&(frame - MEMORY));
                    }
                    cell.save(frame, Some(snapshot), Some(checksum.into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let snapshot = cell.load().context("the frame was never saved")?;
                    self.race.restore(&mut self.world, &snapshot)?;
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.world.advance_time(Duration::from_secs(1) / RATE);
                    self.race
                        .update(&mut self.world, [inputs[0].0, inputs[1].0])?;
                }
            }
        }
        Ok(())
    }

    /// Goes back to the start of a recent frame.
    pub fn rewind(&mut self, frame: Frame) -> anyhow::Result<()> {
        let snapshot = self.recent.get(&frame).context("that frame is not kept")?;
        Ok(self.race.restore(&mut self.world, snapshot)?)
    }

    /// Plays both sides for so many frames. The session runs each frame again, and compares the checksums.
    pub fn play_alone(
        &mut self,
        mut session: SyncTestSession<Netplay>,
        frames: Frame,
    ) -> anyhow::Result<()> {
        for frame in 0..frames {
            for player in [0, 1] {
                session.add_local_input(player, push(player, frame))?;
            }
            let requests = match session.advance_frame() {
                Err(ggrs::GgrsError::MismatchedChecksum {
                    mismatched_frames, ..
                }) => {
                    let frame = mismatched_frames[0];
                    let report = format!("ggrs reports a desync at frame {frame}");
                    self.replay(frame - 1).context(report.clone())?;
                    bail!(report);
                }
                requests => requests?,
            };
            self.serve(requests)?;
        }
        Ok(())
    }

    /// Runs one frame twice, and fails with what differs.
    fn replay(&mut self, frame: Frame) -> anyhow::Result<()> {
        self.rewind(frame)?;
        Ok(self.race.check_replay(&mut self.world, |race, world| {
            world.advance_time(Duration::from_secs(1) / RATE);
            race.update(world, [0, 1].map(|player| push(player, frame)))
        })?)
    }

    /// Plays one side in real time, until so many frames rest on no guess.
    pub fn play(&mut self, session: &mut P2PSession<Netplay>, frames: Frame) -> anyhow::Result<()> {
        let (player, mut progress) = (session.local_player_handles()[0], Instant::now());
        loop {
            session.poll_remote_clients();
            for event in session.events() {
                match event {
                    GgrsEvent::DesyncDetected { frame, .. } => {
                        self.desync = Some(self.desync.map_or(frame, |it| it.min(frame)));
                    }
                    GgrsEvent::Disconnected { .. } => bail!("the other peer has gone"),
                    _ => {}
                }
            }
            if session.current_state() == SessionState::Running {
                let frame = session.current_frame();
                // All that is left then is for the call below to undo its wrong guesses.
                let is_last = session.confirmed_frame() >= frames && frame > frames;
                session.add_local_input(player, push(player, frame))?;
                self.serve(session.advance_frame()?)?;
                if is_last {
                    return Ok(());
                }
                if session.current_frame() > frame {
                    progress = Instant::now();
                }
            }
            ensure!(
                progress.elapsed() < PATIENCE,
                "the other peer does not answer"
            );
            sleep(Duration::from_secs(1) / RATE);
        }
    }
}
