//! A system on an `impl` block keeps state, which its methods and the host share.
//!
//! ```text
//! the scales are on
//! 3 kg
//! 7 kg
//! the scales are off
//! they still show 7 kg
//! ```

use ecs::prelude::*;

#[component]
struct Mass(u32);

#[derive(Default)]
struct Scales {
    total: u32,
}

#[system]
impl Scales {
    fn activate(&self) {
        println!("the scales are on");
    }

    fn deactivate(&self) {
        println!("the scales are off");
    }

    fn pre(&mut self) {
        self.total = 0;
    }

    fn for_each(&mut self, mass: &Mass) {
        self.total += mass.0;
    }

    #[solver_action(on_jobs_complete)]
    fn show(&self) {
        println!("{} kg", self.total);
    }
}

solver! {
    Shop {
        jobs { Scales }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let mut shop = Shop::new(&mut world)?;
    for mass in [3, 4] {
        world.spawn(Mass(mass));
        shop.update(&mut world)?;
    }
    shop.disable::<Scales>();
    world.spawn(Mass(100));
    shop.update(&mut world)?;
    println!("they still show {} kg", shop.system_mut::<Scales>().total);
    Ok(())
}
