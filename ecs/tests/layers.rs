//! The rules on imports that `docs/architecture.md` states.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A second copy of `transform`, which here can name only public paths and call only public methods.
#[cfg(feature = "transform")]
#[allow(
    dead_code,
    unused_imports,
    unreachable_pub,
    reason = "this crate exports nothing"
)]
#[path = "../src/transform/mod.rs"]
mod plug_in;

/// From the bottom up. A module may name its own layer's folder, and those in earlier rows.
const LAYERS: &[&[&str]] = &[
    &["codec"],
    &["macros", "meta", "parallel", "tuples"],
    &["error", "plan"],
    &["storage"],
    &["spatial", "world"],
    &["query"],
    &["system"],
    &["solver"],
    &["cascade", "index", "pairs"],
    &["snapshot", "state"],
    &["save"],
    &["prelude"],
    &["transform"],
    &["private", "transform_impls"],
];

type Module = Vec<String>;

/// The code of each module below `folder`, without comments and unit tests.
fn read_modules(folder: &Path, parent: &Module, modules: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.clone();
        module.extend((name != "mod").then(|| name.to_owned()));
        if name == "tests" || name == "lib" {
            continue;
        } else if path.is_dir() {
            read_modules(&path, &module, modules);
        } else {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code: Vec<_> = lines.filter_map(|line| line.split("//").next()).collect();
            modules.insert(module, code.join("\n"));
        }
    }
}

/// Each module, with the paths that its code starts with `crate`, `super` or `self`, made absolute.
fn paths() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut modules = BTreeMap::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    read_modules(&source, &Vec::new(), &mut modules);
    let resolve = |from: &Module, path: &str| {
        let mut absolute = from.clone();
        let (first, _) = path.split_once("::")?;
        ["crate", "super", "self"].contains(&first).then_some(())?;
        for segment in path.split("::") {
            match segment {
                "crate" => absolute.clear(),
                "super" => _ = absolute.pop(),
                "self" | "" => {}
                name => absolute.push(name.to_owned()),
            }
        }
        Some(absolute)
    };
    let named = |(module, code): (Module, String)| {
        let code = code.replace("pub(in crate::", "pub(in ");
        let words = code.split(|it: char| !(it.is_alphanumeric() || it == '_' || it == ':'));
        let paths = words.filter_map(|word| resolve(&module, word)).collect();
        (module, paths)
    };
    modules.into_iter().map(named).collect()
}

#[test]
fn imports_point_down() {
    let level = |name: &str| LAYERS.iter().position(|row| row.contains(&name));
    let mut seen = 0;
    for (module, paths) in paths() {
        let own = level(&module[0]).unwrap_or_else(|| panic!("`{}` has no layer", module[0]));
        let folders = paths.iter().filter_map(|path| path.first());
        for folder in folders.filter(|folder| **folder != module[0]) {
            let name = module.join("::");
            assert!(level(folder) < Some(own), "`{name}` names `{folder}`");
            seen += 1;
        }
    }
    assert!(seen > 100, "only {seen} imports were found");
}

#[test]
fn no_two_files_import_each_other() {
    let paths = paths();
    let imports = |from: &Module| -> BTreeSet<&Module> {
        let file_of = |path: &Module| {
            let mut prefixes = (1..=path.len()).rev().map(|len| &path[..len]);
            prefixes.find_map(|prefix| Some(paths.get_key_value(prefix)?.0))
        };
        paths[from].iter().filter_map(file_of).collect()
    };
    let mut rings = Vec::new();
    for first in paths.keys() {
        for second in imports(first) {
            if first < second && imports(second).contains(first) {
                rings.push([first.join("::"), second.join("::")]);
            }
        }
    }
    assert!(rings.is_empty(), "these import each other: {rings:?}");
}

#[cfg(feature = "transform")]
#[test]
fn transform_works_from_another_crate() {
    use ecs::prelude::*;
    use plug_in::{LocalToWorld, LocalTransform, Transforms};

    solver! { Scene { jobs { Transforms } } }
    let mut world = World::new();
    let [ship, turret] = [10.0, 1.0].map(|x| world.spawn(LocalTransform::from_xyz(x, 0.0, 0.0)));
    world.set_parent(turret, Some(ship)).unwrap();
    Scene::new(&mut world).unwrap().update(&mut world).unwrap();
    assert_eq!(
        world.get::<LocalToWorld>(turret).unwrap().position().x,
        11.0
    );
}
