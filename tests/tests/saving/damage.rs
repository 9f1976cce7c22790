//! Files that are cut short, damaged, or no saves at all.

use ecs::SaveErrorKind::*;
use ecs::prelude::*;

use crate::surgery::{assemble, frames};
use crate::town::{Town, busy, outcome};
use crate::{assert_fails, bytes, fresh, kind, saved};

saved! { #[component] struct Coin(u8); }
solver! { Small { stores(Coin) } }

/// A small save, and a world of other contents with its own.
fn small() -> (Vec<u8>, World, Small, Vec<u8>) {
    let (mut world, game) = fresh!(Small);
    world.spawn(Coin(1));
    let save = bytes(&game, &world);
    world.spawn(Coin(2));
    let own = bytes(&game, &world);
    (save, world, game, own)
}

#[test]
fn every_prefix_is_cut_short() {
    let (save, mut world, mut game, own) = small();
    for len in 0..save.len() {
        assert_fails(
            game.load(&mut world, &save[..len]),
            CutShort,
            &["cut short"],
        );
    }
    assert!(bytes(&game, &world) == own);
}

#[test]
fn every_flipped_byte_is_noticed() {
    let (save, mut world, mut game, own) = small();
    for position in 0..save.len() {
        let mut flipped = save.clone();
        flipped[position] ^= [0xff, 1, 0x80][position % 3];
        let error = game.load(&mut world, &flipped[..]).unwrap_err();
        assert_eq!(
            kind(&error),
            if position < 8 { NotASave } else { Damaged },
            "at {position}"
        );
    }
    assert!(bytes(&game, &world) == own);
}

#[test]
fn other_files_and_later_formats_are_told_apart() {
    let (save, mut world, mut game, _) = small();
    for other in [
        &b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..],
        b"{}",
        b"\x89ECS\n\x1a\n\x01\0\0\0\0\0\0\0",
    ] {
        assert_fails(game.load(&mut world, other), NotASave, &["not a save"]);
    }
    let frames = frames(&save);
    let later = assemble(2, frames.iter().map(|it| (it.len() as u64, &it[..])));
    assert_fails(
        game.load(&mut world, &later[..]),
        NewerFormat,
        &["version 2", "newer"],
    );
}

#[test]
fn a_length_is_not_trusted() {
    let (_, mut world, mut game, _) = small();
    for len in [1 << 40, u64::MAX] {
        let save = assemble(1, [(len, &b"little"[..])]);
        assert_fails(game.load(&mut world, &save[..]), CutShort, &[]);
    }
}

#[test]
fn a_world_goes_on_after_a_failed_load_as_if_there_had_been_none() {
    let (mut world, mut game) = busy();
    let expected = outcome(&mut game, &mut world, 0..11);
    let later = bytes(&game, &world);

    let (mut world, mut game): (_, Town) = busy();
    assert_fails(
        game.load(&mut world, &later[..later.len() - 1]),
        CutShort,
        &[],
    );
    assert_eq!(outcome(&mut game, &mut world, 0..11), expected);
}
