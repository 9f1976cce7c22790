//! Runs the Circles model of FLAME GPU 2, and prints its statistic beside the published one.

use ecs_examples::circles::{STEPS, build, crowding, published};
use std::num::NonZero;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const USAGE: &str = "Usage: circles [WIDTH]

Moves WIDTH³ agents. WIDTH is from 1 to 255, and 22 by default.
There are published figures for 22, 40 and 100.";

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let width = arguments.next().unwrap_or("22".into()).parse();
    let (Ok(width), None) = (width.map(NonZero::<u8>::get), arguments.next()) else {
        eprintln!("{USAGE}");
        return Ok(ExitCode::FAILURE);
    };

    let (mut world, mut solver) = build(width, 0)?;
    let (mut sum, mut updating) = (0.0, Duration::ZERO);
    for _ in 0..STEPS {
        sum += crowding(&world, width);
        let start = Instant::now();
        solver.update(&mut world)?;
        updating += start.elapsed();
    }

    let (agents, step) = (world.len(), updating / STEPS);
    println!("Ran {STEPS} steps of {agents} agents: {step:.2?} per step.");
    println!("Mean number of agents in the 27 cells around each:");
    println!("  here       {:.4}", sum / f64::from(STEPS));
    match published(width) {
        Some(figure) => println!("  FLAME GPU  {figure:.4}"),
        None => println!("  FLAME GPU  none for this width; try 22, 40 or 100"),
    }
    Ok(ExitCode::SUCCESS)
}
