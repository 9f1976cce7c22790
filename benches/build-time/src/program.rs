//! Writes one program for either library.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Library {
    Ecs,
    #[value(name = "bevy_ecs")]
    Bevy,
}

impl Library {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ecs => "ecs",
            Self::Bevy => "bevy_ecs",
        }
    }

    /// The manifest of a program that depends on this library alone, with its default features.
    pub fn manifest(self) -> String {
        let dependency = match self {
            Self::Ecs => format!(
                "ecs = {{ path = '{}/../../ecs' }}",
                env!("CARGO_MANIFEST_DIR")
            ),
            Self::Bevy => "bevy_ecs = '0.20'".into(),
        };
        // Cargo builds what comes from a registry or from git without incremental state, and a path with it.
        let profile = "[profile.dev.package.'*']\nincremental = false";
        format!(
            "[package]\nname = 'program'\nedition = '2024'\n\n[dependencies]\n{dependency}\n\n{profile}\n\n[workspace]\n"
        )
    }
}

/// A program of `systems` systems in one list, over a quarter as many components. Each system
/// writes one component and reads another. It runs one frame and prints a sum of all values.
pub fn source(library: Library, systems: usize) -> String {
    let components = (systems / 4).max(2);
    let each_component =
        |line: &dyn Fn(usize) -> String| (0..components).map(line).collect::<String>();
    let functions: String = (0..systems)
        .map(|index| system(library, index, components))
        .collect();
    let names: Vec<_> = (0..systems).map(|index| format!("s{index}")).collect();
    let sum = each_component(&|n| {
        format!("    sum = sum.wrapping_add(world.get::<C{n}>(entity).unwrap().0);\n")
    });

    let (library, attribute, schedule, spawn, inserts, update) = match library {
        Library::Ecs => (
            "ecs",
            "#[component]",
            format!("solver! {{ Game {{ jobs {{ {} }} }} }}", names.join(", ")),
            "world.spawn(())",
            each_component(&|n| format!("    world.insert(entity, C{n}({n})).unwrap();\n")),
            "Game::new(&mut world).unwrap().update(&mut world).unwrap();",
        ),
        Library::Bevy => (
            "bevy_ecs",
            "#[derive(Component)]",
            bevy_schedule(&names),
            "world.spawn_empty().id()",
            each_component(&|n| format!("    world.entity_mut(entity).insert(C{n}({n}));\n")),
            "game().run(&mut world);",
        ),
    };
    let types = each_component(&|n| format!("{attribute} struct C{n}(u32);\n"));
    format!(
        "use {library}::prelude::*;

{types}
{functions}
{schedule}

fn main() {{
    let mut world = World::new();
    let entity = {spawn};
{inserts}    {update}
    let mut sum = 0u32;
{sum}    println!(\"{{sum}}\");
}}
"
    )
}

fn system(library: Library, index: usize, components: usize) -> String {
    let written = index % components;
    let read = (written + 1 + (index / components * 7) % (components - 1)) % components;
    let body = format!("a.0 = a.0.wrapping_mul(31).wrapping_add(b.0 ^ {index});");
    match library {
        Library::Ecs => {
            format!("#[system] fn s{index}(a: &mut C{written}, b: &C{read}) {{ {body} }}\n")
        }
        Library::Bevy => format!(
            "fn s{index}(mut q: Query<(&mut C{written}, &C{read})>) {{ for (mut a, b) in &mut q {{ {body} }} }}\n"
        ),
    }
}

/// bevy_ecs takes tuples of at most 20, so a long chain is a chain of chains.
fn bevy_schedule(names: &[String]) -> String {
    let mut chains = names.to_vec();
    while chains.len() > 1 {
        chains = chains
            .chunks(20)
            .map(|links| format!("({},).chain()", links.join(", ")))
            .collect();
    }
    format!(
        "fn game() -> Schedule {{ let mut game = Schedule::default(); game.add_systems({}); game }}",
        chains.concat()
    )
}
