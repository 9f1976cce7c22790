//! Drawing the map from above, with the census over it.

use super::census::{Census, History};
use super::data::*;
use super::life::ADULT;
use crate::canvas::{Align, Canvas, Font, Shape};
use crate::{SCREEN, color::Color};
use ecs::prelude::*;
use ecs::transform::glam::{Vec2, vec2};

const INK: Color = Color::hex(0x10160f);
const PAPER: Color = Color::hex(0xfdf6e3);
const BERRY: Color = Color::hex(0xe8467c);
const TIMBER: Color = Color::hex(0xc98f4a);
const FIRE: Color = Color::hex(0xffb020);
const RAIDER: Color = Color::hex(0xd01818);
/// The height of the strip that shows the census.
const STRIP: f32 = 26.0;

schedule! {
    /// Everything on the screen, from the back to the front.
    pub Picture(&mut Canvas) {
        clear,
        during(Screen::Menu) { draw_menu },
        during(Screen::Play) {
            draw_tiles, draw_bushes, draw_trees, draw_buildings, draw_stores, draw_walkers, draw_things,
            draw_census,
        },
        during(Mode::Paused) { draw_pause },
    }
}

/// Fits the map to the screen.
#[derive(SystemParam)]
struct View<'w> {
    map: Res<'w, Map>,
}

impl View<'_> {
    /// Screen units to a tile.
    fn zoom(&self) -> f32 {
        (SCREEN / self.map.size().as_vec2()).min_element()
    }

    /// Where the place that lies `offset` from `position` is on the screen.
    fn at(&self, position: &Position, offset: Vec2) -> Vec2 {
        (position.0 + offset - self.map.size().as_vec2() / 2.0) * self.zoom() + SCREEN / 2.0
    }

    fn circle(&self, position: &Position, offset: Vec2, radius: f32) -> Shape {
        Shape::circle(self.at(position, offset), radius * self.zoom())
    }

    /// A polygon whose corners lie `size` times these offsets from `position`.
    fn polygon<const N: usize>(
        &self,
        position: &Position,
        size: f32,
        corners: [[f32; 2]; N],
    ) -> Shape {
        Shape::polygon(corners.map(|it| self.at(position, Vec2::from(it) * size)))
    }
}

#[solver_action]
fn clear(mut canvas: InMut<Canvas>) {
    canvas.clear(INK, Color::hex(0x24401f));
}

#[solver_action]
fn draw_tiles(terrain: &Terrain, position: &Position, view: View, mut canvas: InMut<Canvas>) {
    let color = Color::hex(match terrain {
        Terrain::Meadow => 0x6b9a4a,
        Terrain::Heath => 0x7c8f4e,
        Terrain::Forest => 0x3f7040,
        Terrain::Lake => 0x3f7fb5,
    });
    let shade = (position.tile().element_sum() % 2) as f32 * 0.04;
    let [min, max] = [-0.5, 0.5].map(|it| view.at(position, Vec2::splat(it)));
    canvas.fill_box(min, max, color.mix(INK, shade));
}

#[solver_action(with(Bush))]
fn draw_bushes(stock: &Stock, position: &Position, view: View, mut canvas: InMut<Canvas>) {
    canvas.fill(
        &view.circle(position, Vec2::ZERO, 0.36),
        Color::hex(0x4c6b2f),
    );
    let berries = [vec2(-0.14, 0.08), vec2(0.14, -0.1)].into_iter();
    for offset in berries.take(stock.food.div_ceil(2) as usize) {
        canvas.fill(&view.circle(position, offset, 0.1), BERRY);
    }
}

#[solver_action(with(Tree))]
fn draw_trees(stock: &Stock, position: &Position, view: View, mut canvas: InMut<Canvas>) {
    let size = 0.3 + 0.08 * stock.wood as f32;
    let crown = view.polygon(position, size, [[0.0, -1.2], [0.8, 0.8], [-0.8, 0.8]]);
    canvas.fill(&crown, Color::hex(0x1d4629));
}

fn draw_hut(view: &View, position: &Position, size: f32, roof: Color, canvas: &mut Canvas) {
    let walls = [[-0.8, 0.0], [0.8, 0.0], [0.8, 0.9], [-0.8, 0.9]];
    canvas.fill(&view.polygon(position, size, walls), Color::hex(0xd9c49a));
    canvas.fill(
        &view.polygon(position, size, [[0.0, -1.0], [1.1, 0.1], [-1.1, 0.1]]),
        roof,
    );
}

#[solver_action(any_of(House, Site))]
fn draw_buildings(
    position: &Position,
    is_built: Has<House>,
    view: View,
    mut canvas: InMut<Canvas>,
) {
    if *is_built {
        return draw_hut(&view, position, 0.55, Color::hex(0x7a3f24), &mut canvas);
    }
    let frame = view.polygon(
        position,
        0.4,
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]],
    );
    canvas.stroke(&frame, 0.15 * view.zoom(), TIMBER);
}

#[solver_action(with(Village))]
fn draw_stores(position: &Position, view: View, mut canvas: InMut<Canvas>) {
    draw_hut(&view, position, 1.1, Color::hex(0x34468a), &mut canvas);
}

#[solver_action(with(Walker))]
fn draw_walkers(
    position: &Position,
    colonist: Option<&Colonist>,
    view: View,
    mut canvas: InMut<Canvas>,
) {
    let (radius, color) = match colonist {
        Some(colonist) if colonist.age < ADULT => (0.13, PAPER),
        Some(_) => (0.18, PAPER),
        None => (0.28, RAIDER),
    };
    canvas.fill(&view.circle(position, Vec2::ZERO, radius), color);
}

#[solver_action]
fn draw_things(
    mut things: Pairs<&CarriedBy, Option<&Load>, &Position>,
    view: View,
    mut canvas: InMut<Canvas>,
) {
    things.for_each(|_, load, carrier| {
        let color = match load {
            Some(Load(Good::Food)) => BERRY,
            Some(Load(Good::Wood)) => TIMBER,
            None => FIRE,
        };
        canvas.fill(&view.circle(carrier, vec2(0.16, -0.2), 0.13), color);
    });
}

fn write(canvas: &mut Canvas, text: &str, place: Vec2, align: Align, size: f32) {
    canvas.text(text, place, align, Font { size, color: PAPER });
}

#[solver_action]
fn draw_census(census: Res<Census>, history: Res<History>, mut canvas: InMut<Canvas>) {
    let strip = Shape::rectangle(Vec2::ZERO, vec2(SCREEN.x, STRIP));
    canvas.fill(&strip, INK.with_alpha(0.85));
    let Census {
        colonists,
        raiders,
        houses,
        food,
    } = *census;
    let History {
        born,
        died,
        slain,
        burnt,
        ..
    } = *history;
    let now = format!("{colonists} colonists   {houses} houses   {food} food   {raiders} raiders");
    let past = format!("{born} born   {died} died   {burnt} houses burnt   {slain} raiders slain");
    write(&mut canvas, &now, vec2(10.0, 18.0), Align::Left, 14.0);
    write(
        &mut canvas,
        &past,
        vec2(SCREEN.x - 10.0, 18.0),
        Align::Right,
        14.0,
    );
}

fn draw_notice(canvas: &mut Canvas, title: &str, keys: &str) {
    write(canvas, title, SCREEN / 2.0, Align::Center, 72.0);
    write(
        canvas,
        keys,
        SCREEN / 2.0 + vec2(0.0, 50.0),
        Align::Center,
        20.0,
    );
}

#[solver_action]
fn draw_menu(mut canvas: InMut<Canvas>) {
    draw_notice(
        &mut canvas,
        "colony",
        "Space starts a game, and P pauses it.",
    );
}

#[solver_action]
fn draw_pause(mut canvas: InMut<Canvas>) {
    canvas.fill(&Shape::rectangle(Vec2::ZERO, SCREEN), INK.with_alpha(0.6));
    draw_notice(&mut canvas, "paused", "P goes on, and space ends the game.");
}
