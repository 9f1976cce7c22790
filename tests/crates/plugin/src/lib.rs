//! A library as a third party would write it. It knows `ecs` as `engine`, and keeps most of its
//! systems, their state and one resource private.

use engine::prelude::*;

/// How much an entity has.
#[component(crate = engine)]
pub struct Charge(pub u32);

/// The charge that each pass adds.
#[configuration(crate = engine)]
pub struct Rate(pub u32);

/// What the library and its user have done, in order.
#[resource(crate = engine, default)]
#[derive(Default)]
pub struct Diary(pub Vec<String>);

/// An entity has reached a charge of 10.
#[event(crate = engine)]
pub struct Full(pub Entity);

#[resource(crate = engine, default)]
#[derive(Default)]
struct Frames(u32);

#[condition(crate = engine)]
fn passes() -> u32 {
    2
}

/// Adds the [`Rate`].
#[system(crate = engine)]
pub fn charge(charge: &mut Charge, rate: Res<Rate>) {
    charge.0 += rate.0;
}

#[system(crate = engine, after(charge))]
fn discharge(entity: Entity, charge: &mut Charge, mut full: EventWriter<Full>) {
    if charge.0 >= 10 {
        charge.0 = 0;
        full.send(Full(entity));
    }
}

#[solver_action(crate = engine)]
fn open(mut diary: ResMut<Diary>) {
    diary.0.push("plugin starts".into());
}

#[solver_action(crate = engine)]
fn count(mut frames: ResMut<Frames>, mut diary: ResMut<Diary>) {
    frames.0 += 1;
    diary.0.push(format!("plugin frame {}", frames.0));
}

#[derive(Default)]
struct Meter(usize);

#[system(crate = engine)]
impl Meter {
    fn update(&mut self, mut full: EventReader<Full>) {
        self.0 += full.read().count();
    }

    #[solver_action(on_jobs_complete)]
    fn report(&self, mut diary: ResMut<Diary>) {
        diary.0.push(format!("plugin saw {}", self.0));
    }
}

/// Notes how many entities have a `T`, which may be a type of the user's.
#[system(crate = engine)]
pub fn census<T: Component>(all: Query<&T>, mut diary: ResMut<Diary>) {
    diary.0.push(format!("census {}", all.count()));
}

#[solver_action(crate = engine)]
fn plot(charge: &Charge, mut plotted: InMut<Vec<u32>>) {
    plotted.push(charge.0);
}

#[resource(crate = engine)]
struct Fuse(u32);

#[solver_action(crate = engine)]
fn wire(mut commands: Commands, mut diary: ResMut<Diary>) {
    commands.insert_resource(Fuse(20));
    diary.0.push("grid is up".into());
}

#[system(crate = engine)]
fn limit(charge: &mut Charge, fuse: Res<Fuse>) {
    charge.0 = charge.0.min(fuse.0);
}

schedule! {
    crate = engine,

    Charging { repeat(passes) { charge }, discharge }

    /// The whole library, with phases.
    pub Batteries {
        on_start { open }
        on_scheduling { count }
        jobs { Charging, Meter }
    }

    /// Charges, runs what is in the slot `surge`, and limits each charge to 20.
    pub Grid {
        provides(Fuse)
        on_start { wire }
        jobs { charge, slot(surge), limit }
    }

    /// Lists every charge.
    pub Plot(&mut Vec<u32>) { plot }
}
