//! The program `rollback`, over real sockets on the loopback interface.

use crate::host::{printed, run};
use tempfile::tempdir;

fn rollback(arguments: &str) -> std::process::Output {
    run(
        env!("CARGO_BIN_EXE_rollback"),
        &tempdir().unwrap(),
        arguments,
    )
}

/// What it prints, and its error.
fn failure(arguments: &str) -> [String; 2] {
    let output = rollback(arguments);
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap())
}

#[test]
fn a_bad_connection_causes_rollbacks_and_leads_to_the_world_of_a_good_one() {
    let [bad, good] = ["--latency 60 --loss 15", "--latency 0 --loss 0"]
        .map(|network| printed(rollback(&format!("--frames 60 {network}"))));
    assert_eq!(bad.matches("rolled back").count(), 2, "{bad}");
    assert!(
        !bad.contains("back 0 times") && !bad.contains("desync"),
        "{bad}"
    );
    assert!(
        bad.contains("At frame 60, both worlds have the checksum"),
        "{bad}"
    );
    assert_eq!(bad.lines().last(), good.lines().last());
}

#[test]
fn a_desync_is_caught_and_named() {
    let [report, error] = failure("--frames 90 --loss 0 --desync");
    assert!(
        report.contains("ggrs told it of a desync at frame 30."),
        "{report}"
    );
    assert!(
        error.contains("at frame 30, `Runner` of Entity(1v1) differs"),
        "{error}"
    );
}

#[test]
fn the_sync_test_passes_and_names_a_system_that_is_not_repeatable() {
    let text = printed(rollback("--sync-test --frames 100"));
    assert_eq!(text, "All 100 frames agreed, over 92 rollbacks.\n");
    let [_, error] = failure("--sync-test --desync");
    assert!(
        error.contains("desync at frame 30") && error.contains("`Runner` of Entity(1v1) differs"),
        "{error}"
    );
}
