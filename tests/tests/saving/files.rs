//! `save_file`, `load_file`, and streams that fail.

use std::error::Error as _;
use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::{env, fs};

use ecs::SaveErrorKind::{Io, Unknown};
use ecs::prelude::*;

use crate::town::{Grave, Town, Visitor, busy};
use crate::{assert_fails, bytes, fresh};

#[test]
fn a_file_is_replaced_and_nothing_is_left_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("één.save");
    let ((world, game), (mut other, mut loader)) = (busy(), fresh!(Town));
    loader.save_file(&other, &path).unwrap();
    game.save_file(&world, &path).unwrap();
    loader.load_file(&mut other, &path).unwrap();
    assert!(bytes(&loader, &other) == bytes(&game, &world));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_save_that_is_refused_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, (mut world, game)) = (folder.path().join("save"), busy());
    fs::write(&path, "old").unwrap();
    world.spawn(Visitor);
    assert_fails(game.save_file(&world, &path), Unknown, &["Visitor"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
}

#[test]
fn a_path_that_cannot_be_used_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (path, (mut world, mut game)) = (folder.path().join("absent").join("save"), busy());
    assert_fails(game.save_file(&world, &path), Io, &["absent"]);
    assert_fails(game.save_file(&world, folder.path()), Io, &[]);
    let error = game.load_file(&mut world, &path).unwrap_err();
    let source = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
    assert_eq!(source.kind(), io::ErrorKind::NotFound);
    assert_fails::<()>(Err(error), Io, &["absent"]);
}

#[test]
fn streams_may_fail_or_take_a_byte_at_a_time() {
    struct Slow(Vec<u8>, usize);
    impl Write for Slow {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.1 = self.1.checked_sub(1).ok_or(io::ErrorKind::StorageFull)?;
            self.0.write(&bytes[..1])
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    impl Read for Slow {
        fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
            self.1 += 1;
            bytes[0] = *self
                .0
                .get(self.1 - 1)
                .ok_or(io::ErrorKind::ConnectionReset)?;
            Ok(1)
        }
    }
    let (mut world, mut game) = busy();
    let save = bytes(&game, &world);
    let mut output = Slow(Vec::new(), save.len());
    game.save(&world, &mut output).unwrap();
    game.load(&mut world, output).unwrap();
    assert_fails(
        game.save(&world, Slow(Vec::new(), save.len() - 1)),
        Io,
        &["write"],
    );
    assert_fails(
        game.load(&mut world, Slow(save[..99].to_vec(), 0)),
        Io,
        &["read"],
    );
    assert!(bytes(&game, &world) == save);
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_of_a_file_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let ([path, link], (world, game)) = (["save", "link"].map(|it| folder.path().join(it)), busy());
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&path, &link).unwrap();
    game.save_file(&world, &link).unwrap();
    assert!(link.is_symlink() && fs::read(&path).unwrap() == bytes(&game, &world));
    assert_eq!(
        fs::metadata(&path).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

/// The test runs itself with a limit on the size of files. Passing that kills a process, or else fails
/// its write as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_killed_process_leaves_the_old_file_whole() {
    let (mut world, game) = busy();
    if let Some(path) = env::var_os("ECS_LARGE_SAVE") {
        world.spawn(Grave("x".repeat(1 << 20)));
        return assert_fails(game.save_file(&world, path), Io, &["write"]);
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save");
    game.save_file(&world, &path).unwrap();
    for (signals, survives) in [("trap '' XFSZ", true), (":", false)] {
        let mut child = Command::new("sh");
        child.arg("-c").arg(format!(
            "ulimit -c 0; ulimit -f 100; {signals}; exec \"$0\" a_full_disk"
        ));
        child
            .arg(env::current_exe().unwrap())
            .env("ECS_LARGE_SAVE", &path);
        let status = child
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .unwrap();
        assert_eq!(status.code(), survives.then_some(0));
        assert!(fs::read(&path).unwrap() == bytes(&game, &world));
        // Only a process that is killed leaves its unfinished file.
        assert_eq!(
            fs::read_dir(&folder).unwrap().count(),
            2 - usize::from(survives)
        );
    }
}

#[test]
fn an_error_that_ends_main_names_the_file_and_the_cause() {
    ecs::solver! { Empty {} }
    let ((mut world, mut game), folder) = (crate::fresh!(Empty), tempfile::tempdir().unwrap());
    let path = folder.path().join("slot");
    let mut printed = || format!("{:?}", game.load_file(&mut world, &path).unwrap_err());
    assert!(
        printed().contains("slot`: ") && printed().contains("os error"),
        "{}",
        printed()
    );
    std::fs::write(&path, "some text that is long enough").unwrap();
    assert!(
        printed().contains("slot`: the file is not a save"),
        "{}",
        printed()
    );
}
