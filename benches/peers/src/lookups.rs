//! A map from tiles to units that is rebuilt in each frame.

use rustc_hash::FxHashMap;
use std::iter::successors;
use workloads::lookups::{Tile, moves, tiles};
use workloads::{Checksum, Contender, Side, Trial};

/// The units of a tile form a chain, so a rebuild allocates nothing.
#[derive(Default)]
struct Board {
    tiles: Vec<Tile>,
    moves: Vec<(usize, Tile)>,
    last: FxHashMap<Tile, u32>,
    earlier: Vec<Option<u32>>,
    met: usize,
}

impl Board {
    fn update(&mut self) {
        for &(unit, tile) in &self.moves {
            self.tiles[unit] = tile;
        }
        self.last.clear();
        self.earlier.clear();
        let units = self.tiles.iter().zip(0..);
        let replaced = units.map(|(tile, unit)| self.last.insert(*tile, unit));
        self.earlier.extend(replaced);
        for (_, tile) in &self.moves {
            let last = self.last.get(tile).copied();
            self.met += successors(last, |unit| self.earlier[*unit as usize]).count();
        }
    }
}

/// Moves some units, refills a map that has a quick hash and keeps its memory, and looks tiles up.
pub fn rebuilt_map() -> Contender {
    Contender::new(Side::Plain, "HashMap", "", || {
        let board = Board {
            tiles: tiles().collect(),
            ..Board::default()
        };
        let mut moves = moves();
        Trial::new(board, Board::update, |it| Checksum::of(it.met as u64))
            .prepared_by(move |board| board.moves = moves())
    })
}
