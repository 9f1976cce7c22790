//! The short examples print what their first comment says.

use std::process::Command;

fn check(program: &str, source: &str) {
    let comment = source.lines().filter_map(|line| line.strip_prefix("//! "));
    let block = comment.skip_while(|line| *line != "```text").skip(1);
    let stated: Vec<&str> = block.take_while(|line| *line != "```").collect();
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success() && !stated.is_empty(), "{program}");
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.lines().collect::<Vec<_>>(), stated, "{program}");
}

macro_rules! check {
    ($($name:literal),*) => {$(
        check(
            env!(concat!("CARGO_BIN_EXE_", $name)),
            include_str!(concat!("../../src/bin/", $name, ".rs")),
        );
    )*};
}

#[test]
fn each_short_example_prints_what_its_comment_says() {
    check!(
        "changes",
        "commands",
        "contracts",
        "effects",
        "events",
        "fixed_steps",
        "groups",
        "hello",
        "parallel_jobs",
        "saving",
        "stateful",
        "tuples"
    );
}
