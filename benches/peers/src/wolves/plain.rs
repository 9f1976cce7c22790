//! Wolves and sheep in `Vec`s. The others are checked against this form, so it shares no [`super::field`] with them.

use fastrand::Rng;
use workloads::Contender;
use workloads::wolves::{Animal, Cell, Fate, Meadow, Model, Species, Start};

struct Game {
    state: Start,
    rng: Rng,
    /// For each cell, the sheep that no wolf has picked.
    spared: Vec<u16>,
}

/// Lets each animal meet its fate.
fn age(animals: &mut Vec<Animal>, species: Species, rng: &mut Rng) {
    // From the back, so that whatever takes the place of a dead animal is newborn or has had its turn.
    for index in (0..animals.len()).rev() {
        match species.fate(&mut animals[index].1, || rng.u32(..)) {
            Fate::Dies => _ = animals.swap_remove(index),
            Fate::Breeds => animals.push(animals[index]),
            Fate::Lives => {}
        }
    }
}

/// Takes one from `count` if it can.
fn take(count: &mut u16) -> bool {
    let had_one = *count > 0;
    *count -= u16::from(had_one);
    had_one
}

impl Model for Game {
    fn step(&mut self) {
        let Self { state, rng, spared } = self;
        let meadow = state.meadow;
        for (cell, energy) in state.sheep.iter_mut().chain(&mut state.wolves) {
            meadow.wander(cell, energy, || rng.u32(..));
        }
        for (cell, energy) in &mut state.sheep {
            state.grass.feed(&meadow, *cell, energy);
        }
        age(&mut state.sheep, meadow.sheep, rng);
        for (cell, _) in &state.sheep {
            spared[meadow.index(*cell)] += 1;
        }
        for (cell, energy) in &mut state.wolves {
            if take(&mut spared[meadow.index(*cell)]) {
                *energy += meadow.wolves.meal;
            }
        }
        // This leaves every count at 0 for the next step.
        (state.sheep).retain(|(cell, _)| take(&mut spared[meadow.index(*cell)]));
        age(&mut state.wolves, meadow.wolves, rng);
        state.grass.grow();
    }

    fn census(&mut self) -> [Vec<Cell>; 2] {
        [&self.state.sheep, &self.state.wolves]
            .map(|animals| animals.iter().map(|it| it.0).collect())
    }
}

pub fn wolves(meadow: Meadow) -> Contender {
    Contender::plain(move || {
        meadow.trial(move |state| Game {
            rng: Rng::with_seed(state.seed),
            spared: vec![0; meadow.cells()],
            state,
        })
    })
}
