//! Fountains of sparks that fall, slow down, bounce and burn out. Each spark is an entity.
//!
//! Positions are in [screen units](crate::SCREEN).

mod graphics;

use crate::{canvas::Canvas, color::Color, input::Input};
use ecs::prelude::*;
use ecs::transform::glam::{Vec2, vec2};
use rand::RngExt;
use serde::{Deserialize, Serialize};

solver! {
    /// The jobs of a frame, and a group that draws it.
    pub Particles {
        needs(Air, Obstacles)
        jobs {
            parallel { fall, slow_down.after(fall), attract.after(slow_down), grow_older },
            advance,
            bounce,
            parallel { burn_out, emit },
        }
        group graphics(&mut Canvas) { graphics::Picture }
    }
}

/// A world that holds about 200,000 particles once it has run for two seconds, and its solver.
pub fn build(seed: u64) -> Result<(World, Particles), ecs::Error> {
    build_with_population(seed, 200_000)
}

/// As [`build`], for another number of particles.
pub fn build_with_population(seed: u64, population: u32) -> Result<(World, Particles), ecs::Error> {
    let mut world = World::new();
    world.set_seed(seed);
    // Place, aim and sway in degrees, speed, and the colours of a new and an old spark.
    let fountains = [
        (vec2(70.0, FLOOR), 19.0, 7.0, 1290.0, [0x35d6ff, 0x3a62ff]),
        (
            vec2(890.0, FLOOR),
            -19.0,
            -7.0,
            1290.0,
            [0xff5fb0, 0xa040ff],
        ),
        (vec2(480.0, FLOOR), 0.0, 11.0, 1400.0, [0xffc04a, 0xff4a1c]),
    ];
    let rate = population as f32 / (SHORTEST_LIFE.midpoint(LONGEST_LIFE) * fountains.len() as f32);
    for (place, aim, sway, speed, colors) in fountains {
        let (aim, sway) = (f32::to_radians(aim), f32::to_radians(sway));
        let tint = Tint(colors.map(Color::hex));
        world.spawn(Emitter {
            place,
            aim,
            sway,
            speed,
            rate,
            tint,
            due: 0.0,
        });
    }

    let air = Air {
        gravity: vec2(0.0, 1900.0),
        drag: 0.25,
    };
    let balls = [(vec2(345.0, 320.0), 44.0), (vec2(615.0, 320.0), 44.0)];
    let balls = balls
        .map(|(center, radius)| Ball { center, radius })
        .to_vec();
    let solver = Particles::new(
        &mut world,
        air,
        Obstacles {
            floor: FLOOR,
            balls,
            bounciness: 0.6,
        },
    )?;
    Ok((world, solver))
}

const FLOOR: f32 = 490.0;
const SHORTEST_LIFE: f32 = 1.6;
const LONGEST_LIFE: f32 = 2.0;

/// Where a particle is.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Position(pub Vec2);

/// How far a particle moves in a second.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Velocity(pub Vec2);

/// How long a particle has lived, and how long it will, in seconds.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Life {
    age: f32,
    span: f32,
}

/// A particle's colour at its birth and at its end.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tint([Color; 2]);

/// A nozzle that sways from side to side.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Emitter {
    place: Vec2,
    /// The mean direction, in radians to the right of straight up.
    aim: f32,
    sway: f32,
    speed: f32,
    /// Particles a second.
    rate: f32,
    tint: Tint,
    /// The fraction of a particle that the last frame left over.
    due: f32,
}

/// The forces on every particle.
#[configuration]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Air {
    /// The acceleration.
    pub gravity: Vec2,
    /// The rate, per second, at which speed is lost.
    pub drag: f32,
}

/// What particles bounce off.
#[configuration]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Obstacles {
    /// The y of the floor.
    pub floor: f32,
    /// The balls that hang in the air.
    pub balls: Vec<Ball>,
    /// The share of its speed into a surface that a particle gets back.
    pub bounciness: f32,
}

/// A round obstacle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ball {
    /// Where it is.
    pub center: Vec2,
    /// How big it is.
    pub radius: f32,
}

#[system]
fn fall(velocity: &mut Velocity, air: Res<Air>, time: Res<Time>) {
    velocity.0 += air.gravity * time.delta_secs();
}

#[system]
fn slow_down(velocity: &mut Velocity, air: Res<Air>, time: Res<Time>) {
    velocity.0 *= 1.0 / (1.0 + air.drag * time.delta_secs());
}

/// Pulls every particle towards the mouse while its button is down.
#[system]
fn attract(
    mut particles: Query<(&Position, &mut Velocity)>,
    input: Option<Res<Input>>,
    time: Res<Time>,
) {
    let Some(mouse) = input.and_then(|input| input.drag) else {
        return;
    };
    let pull = 5000.0 * time.delta_secs();
    particles.par_for_each(|(position, velocity)| {
        velocity.0 += (mouse - position.0).normalize_or_zero() * pull;
    });
}

#[system]
fn grow_older(life: &mut Life, time: Res<Time>) {
    life.age += time.delta_secs();
}

#[system]
fn advance(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    position.0 += velocity.0 * time.delta_secs();
}

#[system]
fn bounce(position: &mut Position, velocity: &mut Velocity, obstacles: Res<Obstacles>) {
    let mut rebound = |position: &mut Position, normal: Vec2, depth: f32| {
        let push = (1.0 + obstacles.bounciness) * normal;
        position.0 += push * depth;
        velocity.0 -= push * velocity.0.dot(normal).min(0.0);
    };
    for ball in &obstacles.balls {
        let offset = position.0 - ball.center;
        if offset.length_squared() < ball.radius * ball.radius {
            rebound(
                position,
                offset.normalize_or(Vec2::NEG_Y),
                ball.radius - offset.length(),
            );
        }
    }
    let depth = position.0.y - obstacles.floor;
    if depth > 0.0 {
        rebound(position, Vec2::NEG_Y, depth);
    }
}

#[system]
fn burn_out(entity: Entity, life: &Life, mut commands: Commands) {
    if life.age >= life.span {
        commands.despawn(entity);
    }
}

#[system]
fn emit(
    emitter: &mut Emitter,
    air: Res<Air>,
    time: Res<Time>,
    mut random: Random,
    mut commands: Commands,
) {
    // After a long pause, most of the particles that are due would be dead already.
    let dt = time.delta_secs().min(LONGEST_LIFE);
    let due = emitter.due + emitter.rate * dt;
    emitter.due = due.fract();
    for _ in 0..due as u32 {
        // Each is born at its own moment in the frame, or the jet would come out in bands.
        let age = random.random::<f32>() * dt;
        let birth = time.elapsed().as_secs_f32() - age;
        let mut scatter = || {
            let [a, b, c]: [f32; 3] = random.random();
            (a - b) * c
        };
        let angle = emitter.aim + emitter.sway * (birth * 11.0).sin() + 0.06 * scatter();
        let velocity = vec2(angle.sin(), -angle.cos()) * emitter.speed * (1.0 + 0.06 * scatter());
        commands.spawn((
            Position(emitter.place + velocity * age),
            Velocity(velocity + air.gravity * age),
            Life {
                age,
                span: random.random_range(SHORTEST_LIFE..LONGEST_LIFE),
            },
            emitter.tint,
        ));
    }
}
