//! The program that writes a Chrome trace.

use std::process::Command;

#[test]
fn the_trace_has_a_bar_for_each_run_of_a_system() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trace.json");
    let mut trace = Command::new(env!("CARGO_BIN_EXE_trace"));
    let output = trace
        .args(["--frames", "3", "--out"])
        .arg(&path)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");

    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.starts_with('[') && text.trim_end().ends_with(']'));
    for name in ["SoftBodies", "drag_with_mouse"] {
        let events = text
            .lines()
            .filter(|line| line.contains(&format!(r#""name":"{name}""#)));
        assert_eq!(
            events.filter(|line| line.contains(r#""ph":"B""#)).count(),
            3,
            "{name}"
        );
    }
}
