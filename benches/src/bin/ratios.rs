//! Measures `ecs` beside its peers, and prints the ratios.

fn main() -> anyhow::Result<()> {
    harness::main(ecs_benches::rows())
}
