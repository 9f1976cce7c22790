//! The trait `Persist`.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use super::catalog::Catalog;
use super::checksum::{Outcome, checksum, for_replay};
use super::file::{Save, load};
use super::replace::replace_file;
use crate::error::{Error, RunError, SaveError, SaveErrorKind};
use crate::parallel::tuner::Executor;
use crate::snapshot::copy::WorldCopy;
use crate::solver::api::Solver;
use crate::world::World;

/// Saves and checksums, which every [`Solver`] has with the feature `serde`.
///
/// A save holds what a [snapshot](crate::Rollback::snapshot) holds. Any solver of this type can load it,
/// in any process, and so can a later version of the program.
///
/// ```
/// # use ecs::prelude::*;
/// use serde::{Deserialize, Serialize};
///
/// #[component]
/// #[derive(Serialize, Deserialize)]
/// struct Age(u32);
///
/// #[system]
/// fn grow(age: &mut Age) {
///     age.0 += 1;
/// }
///
/// solver! { Game { jobs { grow } } }
///
/// let mut world = World::new();
/// let game = Game::new(&mut world)?;
/// let tree = world.spawn(Age(7));
/// let mut bytes = Vec::new();
/// game.save(&world, &mut bytes)?;
///
/// let mut later = World::new();
/// Game::new(&mut later)?.load(&mut later, bytes.as_slice())?;
/// assert_eq!(later.get::<Age>(tree).unwrap().0, 7);
/// # Ok::<(), ecs::Error>(())
/// ```
#[doc(alias("serialize", "scene"))]
pub trait Persist: Solver {
    /// Writes the world and this solver to `output`. It holds the whole save in memory first.
    ///
    /// # Errors
    /// Fails by name, and writes nothing, for a value that it could not load again: one whose type the
    /// solver does not know, has no serde, or does not decode. Also fails where `snapshot` does for another
    /// reason than `Clone`, if two types have one name, and if `output` does.
    fn save(&self, world: &World, output: impl Write) -> Result<(), Error>;

    /// Saves to the file at `path`, and replaces that all at once or not at all.
    ///
    /// # Errors
    /// Fails where [`save`](Self::save) does, and the old file is then as it was.
    fn save_file(&self, world: &World, path: impl AsRef<Path>) -> Result<(), Error>;

    /// Replaces the contents of the world, and the state of this solver, with one save. It reads no
    /// further than that, calls no hook, and treats `transient` values as a restore does.
    ///
    /// # Errors
    /// Fails, and changes nothing, if `input` is no whole and sound save, or has a type, a field, a
    /// version or a system with state that the solver does not know. Also fails if `world` is not this solver's.
    fn load(&mut self, world: &mut World, input: impl Read) -> Result<(), Error>;

    /// Loads the file at `path`.
    ///
    /// # Errors
    /// Fails where [`load`](Self::load) does, or if the file cannot be opened.
    fn load_file(&mut self, world: &mut World, path: impl AsRef<Path>) -> Result<(), Error>;

    /// Like [`load`](Self::load), but skips unknown types, fields and systems. It gives their names, in
    /// alphabetical order, and a field as `Type.field`.
    ///
    /// # Errors
    /// Fails where `load` does for any other reason.
    fn load_lossy(&mut self, world: &mut World, input: impl Read) -> Result<Vec<String>, Error>;

    /// A number for peers to compare, which is the same for equal worlds on every target.
    ///
    /// It covers what a save holds, less change records and the places of readers. All NaNs count alike,
    /// as do both zeros, and the order of a map's entries does not count. That of a `HashSet` does.
    /// The number may change between releases.
    ///
    /// # Errors
    /// Fails for a value that has no serde and is not `transient`, or if `world` is not this solver's.
    #[doc(alias("hash", "desync"))]
    fn checksum(&self, world: &World) -> Result<u64, Error>;

    /// Says why two worlds have different [checksums](Self::checksum), as in ``"`Health` of Entity(3v1) differs"``,
    /// or gives `None` if they do not. To name a desync, load the saves that two peers made of one frame.
    ///
    /// # Errors
    /// Fails where `checksum` does, for either.
    #[doc(alias("diff", "compare"))]
    fn first_difference(
        &self,
        world: &World,
        other: &Self,
        other_world: &World,
    ) -> Result<Option<String>, Error>;

    /// Calls `run`, goes back to before it, and calls it again on another executor. The world and the
    /// solver are left as the second run left them, with the executor that the solver had.
    ///
    /// # Errors
    /// Fails if the two runs give different checksums, and names the first type and entity that differ.
    /// Also fails if `run` or [`checksum`](Self::checksum) does.
    #[doc(alias("determinism", "sync_test"))]
    fn check_replay(
        &mut self,
        world: &mut World,
        run: impl FnMut(&mut Self, &mut World) -> Result<(), RunError>,
    ) -> Result<(), Error>;
}

impl<S: Solver> Persist for S {
    fn save(&self, world: &World, mut output: impl Write) -> Result<(), Error> {
        let save = Save::of(&Catalog::of::<S>()?, &self.solver_state().schedule, world)?;
        Ok(save
            .write(&mut output)
            .map_err(|it| SaveError::io("write the save", it))?)
    }

    fn save_file(&self, world: &World, path: impl AsRef<Path>) -> Result<(), Error> {
        let (save, path) = (
            Save::of(&Catalog::of::<S>()?, &self.solver_state().schedule, world)?,
            path.as_ref(),
        );
        let written = replace_file(path, |file| save.write(file));
        Ok(written.map_err(|it| SaveError::io(format_args!("write `{}`", path.display()), it))?)
    }

    fn load(&mut self, world: &mut World, mut input: impl Read) -> Result<(), Error> {
        let solver = &mut self.solver_state_mut().schedule;
        load(&Catalog::of::<S>()?, solver, world, &mut input, false).map(drop)
    }

    fn load_file(&mut self, world: &mut World, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let file = File::open(path)
            .map_err(|it| SaveError::io(format_args!("open `{}`", path.display()), it))?;
        Persist::load(self, world, BufReader::new(file)).map_err(|error| match error {
            Error::Save(error) => error.in_file(path).into(),
            other => other,
        })
    }

    fn load_lossy(
        &mut self,
        world: &mut World,
        mut input: impl Read,
    ) -> Result<Vec<String>, Error> {
        let solver = &mut self.solver_state_mut().schedule;
        load(&Catalog::of::<S>()?, solver, world, &mut input, true)
    }

    fn checksum(&self, world: &World) -> Result<u64, Error> {
        checksum(&self.solver_state().schedule, world)
    }

    fn first_difference(
        &self,
        world: &World,
        other: &Self,
        other_world: &World,
    ) -> Result<Option<String>, Error> {
        let ours = Outcome::of(&self.solver_state().schedule, world)?;
        Ok(ours.difference(&Outcome::of(&other.solver_state().schedule, other_world)?))
    }

    fn check_replay(
        &mut self,
        world: &mut World,
        mut run: impl FnMut(&mut Self, &mut World) -> Result<(), RunError>,
    ) -> Result<(), Error> {
        let start = WorldCopy::of(&self.solver_state().schedule, world, for_replay)?;
        let executor = Solver::executor(self);
        run(self, world)?;
        let first = Outcome::of(&self.solver_state().schedule, world)?;
        start.restore(&mut self.solver_state_mut().schedule, world)?;
        let is_parallel = executor == Executor::Parallel;
        Solver::set_executor(
            self,
            if is_parallel {
                Executor::Serial
            } else {
                Executor::Parallel
            },
        );
        let replayed = panic::catch_unwind(AssertUnwindSafe(|| run(self, world)));
        Solver::set_executor(self, executor);
        replayed.unwrap_or_else(|payload| panic::resume_unwind(payload))?;
        let second = Outcome::of(&self.solver_state().schedule, world)?;
        let Some(difference) = first.difference(&second) else {
            return Ok(());
        };
        let message = format_args!(
            "two runs from one state gave different results: {difference}. Look for a system that reads a \
             static, a clock or `transient` data, or that follows the order of a hash map"
        );
        Err(SaveError::new(SaveErrorKind::Replay, message).into())
    }
}
