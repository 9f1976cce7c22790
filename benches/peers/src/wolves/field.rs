//! What the other contenders keep beside their animals: the grass, a grid of sheep, and the births and deaths.

use crate::components::components;
use fastrand::Rng;
use workloads::wolves::{Animal, Cell, Fate, Grass, Meadow, Species};

components! { Place(Cell), Energy(f32), Sheep, Wolf }

/// The state of a run but for its animals, which go by ids of type `E`.
pub struct Field<E> {
    pub meadow: Meadow,
    pub grass: Grass,
    pub rng: Rng,
    pub born: Vec<Animal>,
    pub dead: Vec<E>,
    /// For each cell, the number of its last sheep in `penned`, counted from 1.
    pens: Vec<u32>,
    /// Each sheep, and the number of the one before it on its cell.
    penned: Vec<(E, u32)>,
}

impl<E: Copy> Field<E> {
    pub fn new(meadow: Meadow, grass: Grass, seed: u64) -> Self {
        Self {
            meadow,
            grass,
            rng: Rng::with_seed(seed),
            born: Vec::new(),
            dead: Vec::new(),
            pens: vec![0; meadow.cells()],
            penned: Vec::new(),
        }
    }

    #[inline]
    pub fn wander(&mut self, cell: &mut Cell, energy: &mut f32) {
        self.meadow.wander(cell, energy, || self.rng.u32(..));
    }

    /// Like [`wander`](Self::wander) for any thread: each animal draws from a stream that its id picks.
    pub fn wanderer(&mut self) -> impl Fn(u64, &mut Cell, &mut f32) + Copy + Send + Sync + use<E> {
        let (meadow, seed) = (self.meadow, self.rng.u64(..));
        move |id, cell, energy| {
            let mut rng = Rng::with_seed(seed ^ id.wrapping_mul(0x9e37_79b9_7f4a_7c15));
            meadow.wander(cell, energy, || rng.u32(..));
        }
    }

    #[inline]
    fn age(&mut self, species: Species, id: E, cell: Cell, energy: &mut f32) {
        match species.fate(energy, || self.rng.u32(..)) {
            Fate::Dies => self.dead.push(id),
            Fate::Breeds => self.born.push((cell, *energy)),
            Fate::Lives => {}
        }
    }

    /// A sheep eats if it can, and meets its fate.
    #[inline]
    pub fn graze(&mut self, id: E, cell: Cell, energy: &mut f32) {
        self.grass.feed(&self.meadow, cell, energy);
        self.age(self.meadow.sheep, id, cell, energy);
    }

    /// Fills the grid anew.
    #[inline]
    pub fn pen(&mut self, sheep: impl Iterator<Item = (E, Cell)>) {
        self.pens.fill(0);
        self.penned.clear();
        sheep.for_each(|(id, cell)| {
            let last = &mut self.pens[self.meadow.index(cell)];
            self.penned.push((id, *last));
            *last = self.penned.len() as u32;
        });
    }

    /// A wolf eats a sheep of its cell if one is left, and meets its fate.
    #[inline]
    pub fn hunt(&mut self, id: E, cell: Cell, energy: &mut f32) {
        let last = &mut self.pens[self.meadow.index(cell)];
        if let Some(index) = last.checked_sub(1) {
            let (prey, before) = self.penned[index as usize];
            *last = before;
            *energy += self.meadow.wolves.meal;
            self.dead.push(prey);
        }
        self.age(self.meadow.wolves, id, cell, energy);
    }
}
