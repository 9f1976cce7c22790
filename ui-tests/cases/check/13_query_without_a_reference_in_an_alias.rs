use ecs::prelude::*;

#[component]
struct Health(u32);

type Healths<'w> = Query<'w, (Entity, Health)>;

#[derive(Default)]
struct Doctor;

#[system]
impl Doctor {
    fn update(&mut self, mut healths: Healths) { //~ ECS13 | `Health` is not a query term | `&Health` | `&mut Health`
        for (_, health) in &mut healths {
            health.0 += 1;
        }
    }
}

solver! { Game { jobs { Doctor } } }

fn main() {}
