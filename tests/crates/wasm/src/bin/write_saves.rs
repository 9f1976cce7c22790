//! Fills a folder for `run.mjs`. For each world it writes a save, the checksums at that save and after
//! each later update, and a save at the end.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use ecs::prelude::*;
use ecs_wasm::colony::{Ledger, Meals, UPDATES_TO_WINTER, assert_has_wintered, build, step};

fn write(stem: &Path, prepare: fn(&mut World)) -> Result<(), Box<dyn Error>> {
    let (mut world, mut colony) = build()?;
    prepare(&mut world);
    for _ in 0..UPDATES_TO_WINTER / 2 {
        step(&mut world, &mut colony)?;
    }
    colony.save_file(&world, stem.with_extension("first"))?;
    let mut checksums = vec![colony.checksum(&world)?.to_string()];
    for _ in 0..UPDATES_TO_WINTER {
        step(&mut world, &mut colony)?;
        checksums.push(colony.checksum(&world)?.to_string());
    }
    assert_has_wintered(&world);
    colony.save_file(&world, stem.with_extension("last"))?;
    fs::write(stem.with_extension("checksums"), checksums.join("\n"))?;
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder")?);
    fs::create_dir_all(&folder)?;
    write(&folder.join("plain"), |_| {})?;
    write(&folder.join("mapped"), |world| {
        world.insert_resource(Meals::default());
    })?;
    write(&folder.join("wide"), |world| {
        world.resource_mut::<Ledger>().unwrap().highest = usize::MAX;
    })
}
