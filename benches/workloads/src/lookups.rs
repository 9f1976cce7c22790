//! Units on the tiles of a map, of which a few move in each frame.

use fastrand::Rng;

/// A column and a row.
pub type Tile = (i32, i32);

/// The number of units, and of tiles.
pub const UNITS: usize = 1_000_000;
/// How many units move in a frame, and how many tiles are then looked up.
pub const MOVES: usize = 1_000;

fn any_tile(rng: &mut Rng) -> Tile {
    let side = UNITS.isqrt() as i32;
    (rng.i32(..).rem_euclid(side), rng.i32(..).rem_euclid(side))
}

/// Where each unit starts.
pub fn tiles() -> impl Iterator<Item = Tile> {
    let mut rng = Rng::with_seed(8);
    (0..UNITS).map(move |_| any_tile(&mut rng))
}

/// Gives each frame's moves: a unit, and its new tile. The frame then counts the units on those tiles.
pub fn moves() -> impl FnMut() -> Vec<(usize, Tile)> {
    let mut rng = Rng::with_seed(9);
    move || Vec::from_iter((0..MOVES).map(|_| (rng.usize(..UNITS), any_tile(&mut rng))))
}
