//! An update takes an input, and a group is a second method with an input of its own.
//!
//! ```text
//! .@...#
//! ...@.#
//! ..@..#
//! ```

use ecs::prelude::*;

#[component]
struct Position(usize);
#[component]
struct Glyph(char);
#[component]
struct Player;

type Line = [char; 6];

#[system(with(Player))]
fn walk(position: &mut Position, steps: In<isize>) {
    position.0 = position.0.saturating_add_signed(*steps);
}

#[solver_action]
fn draw(position: &Position, glyph: &Glyph, mut line: InMut<Line>) {
    line[position.0] = glyph.0;
}

solver! {
    Game {
        jobs(isize) { walk }
        group graphics(&mut Line) { draw }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    world.spawn((Position(0), Glyph('@'), Player));
    world.spawn((Position(5), Glyph('#')));
    let mut game = Game::new(&mut world)?;
    for steps in [1, 2, -1] {
        let mut line = ['.'; 6];
        game.update(&mut world, steps)?;
        game.graphics(&mut world, &mut line)?;
        println!("{}", String::from_iter(line));
    }
    Ok(())
}
