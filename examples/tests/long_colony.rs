//! The colony at its full size, for a long time. It counts allocations, so it is alone in its binary.

use ecs::prelude::*;
use ecs_examples::colony::{Census, Colony, History, build};
use peak_alloc::PeakAlloc;
use std::time::Duration;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

fn play(world: &mut World, colony: &mut Colony, frames: u32) {
    colony.set_executor(Executor::Parallel);
    for _ in 0..frames {
        world.advance_time(Duration::from_secs_f64(1.0 / 60.0));
        colony.update(world).unwrap();
    }
}

fn on_threads<T: Send>(threads: usize, body: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.build().unwrap().install(body)
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs `--release`")]
fn ten_thousand_frames_have_flat_memory_and_one_checksum() {
    let expected = on_threads(2, || {
        let (mut world, mut colony) = build(1).unwrap();
        let bytes = [(); 10].map(|()| {
            play(&mut world, &mut colony, 1_000);
            MEMORY.current_usage()
        });
        println!("Bytes after each 1,000 frames: {bytes:?}");
        assert!(bytes[9] < bytes[3] + bytes[3] / 20, "{bytes:?}");

        // A colony that had died out would prove nothing.
        let (census, history) = (
            world.resource::<Census>().unwrap(),
            world.resource::<History>().unwrap(),
        );
        println!("{census:?} {history:?}");
        assert!((1_500..2_500).contains(&census.colonists), "{census:?}");
        let History {
            born,
            died,
            slain,
            built,
            burnt,
        } = *history;
        assert!(
            born.min(died) > 2_000 && slain.min(built) > 200 && burnt > 0,
            "{history:?}"
        );
        colony.checksum(&world).unwrap()
    });

    let alone = on_threads(1, || {
        let (mut world, mut colony) = build(1).unwrap();
        play(&mut world, &mut colony, 10_000);
        colony.checksum(&world).unwrap()
    });
    assert_eq!(alone, expected, "on one thread");

    let resumed = on_threads(8, || {
        let ((mut world, mut colony), mut save) = (build(1).unwrap(), Vec::new());
        play(&mut world, &mut colony, 4_321);
        colony.save(&world, &mut save).unwrap();
        let (mut world, mut colony) = build(2).unwrap();
        colony.load(&mut world, save.as_slice()).unwrap();
        play(&mut world, &mut colony, 10_000 - 4_321);
        colony.checksum(&world).unwrap()
    });
    assert_eq!(resumed, expected, "on eight threads, across a save");
}
