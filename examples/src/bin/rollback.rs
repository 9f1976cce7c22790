//! Rollback netcode on ggrs: two processes race over UDP, with packets that come late or never.
//!
//! The first process starts the two peers, and talks to each in lines of text. It passes on their addresses,
//! hears their reports, asks both to save one frame, and compares the two saves.

use anyhow::{Context, bail, ensure};
use clap::{Parser, value_parser};
use ecs::prelude::*;
use ecs_examples::rollback::{Conditions, LossySocket, Netplay, Peer, RATE};
use ggrs::{DesyncDetection, Frame, PlayerType, SessionBuilder};
use std::io::{BufRead, BufReader, Lines, Write, stdin};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

/// Two processes race over UDP on the loopback interface, and check that their worlds stay equal.
#[derive(Parser)]
#[command(name = "rollback")]
struct Options {
    /// The length of the race, at 60 frames a second
    #[arg(long, value_name = "N", default_value_t = 180, value_parser = value_parser!(i32).range(1..=1_000_000))]
    frames: i32,

    /// The mean delay of a packet
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 50, value_parser = value_parser!(u64).range(..=1_000))]
    latency: u64,

    /// How many of a hundred packets are lost
    #[arg(long, value_name = "PERCENT", default_value_t = 10, value_parser = value_parser!(u32).range(..=50))]
    loss: u32,

    /// Let a system read the machine's clock in frame 30, so that the worlds drift apart
    #[arg(long)]
    desync: bool,

    /// Use one process and no network: ggrs runs each frame again, and compares the checksums
    #[arg(long, conflicts_with_all = ["latency", "loss"])]
    sync_test: bool,

    /// Be the peer of this player
    #[arg(long, hide = true, requires = "save", value_parser = value_parser!(u8).range(..2))]
    player: Option<u8>,

    /// Where that peer saves
    #[arg(long, hide = true)]
    save: Option<PathBuf>,
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    match (options.player, &options.save) {
        (Some(player), Some(save)) => be_peer(&options, player.into(), save),
        _ if options.sync_test => sync_test(&options),
        _ => referee(&options),
    }
}

fn sync_test(options: &Options) -> anyhow::Result<()> {
    let session = SessionBuilder::<Netplay>::new().with_check_distance(7);
    let mut peer = Peer::new(options.desync)?;
    peer.play_alone(session.start_synctest_session()?, options.frames)?;
    println!(
        "All {} frames agreed, over {} rollbacks.",
        options.frames, peer.rollbacks
    );
    Ok(())
}

fn be_peer(options: &Options, player: usize, save: &Path) -> anyhow::Result<()> {
    let conditions = Conditions {
        latency: Duration::from_millis(options.latency),
        loss: options.loss,
    };
    let socket = LossySocket::bind(conditions, player as u64)?;
    println!("{}", socket.address()?);
    let mut session = SessionBuilder::<Netplay>::new()
        .with_fps(RATE as usize)?
        .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
        .with_disconnect_timeout(Duration::from_secs(30))
        .add_player(PlayerType::Local, player)?
        .add_player(PlayerType::Remote(read_line()?.parse()?), 1 - player)?
        .start_p2p_session(socket)?;

    let mut peer = Peer::new(options.desync)?;
    peer.play(&mut session, options.frames)?;
    let desync = peer.desync.map_or(String::new(), |it| it.to_string());
    println!("{}\n{desync}", peer.rollbacks);

    // The other peer may still lack some inputs, so this one goes on answering.
    let request = thread::spawn(read_line);
    while !request.is_finished() {
        session.poll_remote_clients();
        thread::sleep(Duration::from_millis(5));
    }
    peer.rewind(request.join().expect("reading does not panic")?.parse()?)?;
    Ok(peer.race.save_file(&peer.world, save)?)
}

fn read_line() -> anyhow::Result<String> {
    Ok(stdin()
        .lines()
        .next()
        .context("the first process has gone")??)
}

/// A peer, as the first process sees it.
struct Process {
    child: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    save: PathBuf,
}

impl Process {
    fn start(player: u8, folder: &Path) -> anyhow::Result<Self> {
        let save = folder.join(player.to_string());
        let mut child = Command::new(env::current_exe()?)
            .args(env::args_os().skip(1))
            .args(["--player", &player.to_string(), "--save"])
            .arg(&save)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        Ok(Self {
            input: child.stdin.take().expect("it is piped"),
            output: BufReader::new(child.stdout.take().expect("it is piped")).lines(),
            child,
            save,
        })
    }

    fn hear(&mut self) -> anyhow::Result<String> {
        Ok(self.output.next().context("a peer has failed")??)
    }

    /// Its world at the start of `frame`.
    fn finish(mut self, frame: Frame) -> anyhow::Result<Peer> {
        writeln!(self.input, "{frame}")?;
        ensure!(self.child.wait()?.success(), "a peer has failed");
        let mut peer = Peer::new(false)?;
        peer.race.load_file(&mut peer.world, &self.save)?;
        Ok(peer)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

fn referee(options: &Options) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let (mut a, mut b) = (
        Process::start(0, folder.path())?,
        Process::start(1, folder.path())?,
    );
    writeln!(a.input, "{}", b.hear()?)?;
    writeln!(b.input, "{}", a.hear()?)?;

    let mut frame = options.frames;
    for (player, process) in [&mut a, &mut b].into_iter().enumerate() {
        println!("Peer {player} rolled back {} times.", process.hear()?);
        if let Ok(desync) = process.hear()?.parse() {
            println!("ggrs told it of a desync at frame {desync}.");
            frame = frame.min(desync);
        }
    }

    let (a, b) = (a.finish(frame)?, b.finish(frame)?);
    if let Some(difference) = a.race.first_difference(&a.world, &b.race, &b.world)? {
        bail!("at frame {frame}, {difference}");
    }
    let checksum = a.race.checksum(&a.world)?;
    println!("At frame {frame}, both worlds have the checksum {checksum:016x}.");
    Ok(())
}
