//! Finding the unknown fields under `flatten`, `untagged` and `tag`, which serde drops without a word.

use std::collections::BTreeSet;

use rmpv::Value;

/// How many fields are tried. Any further ones count as lost.
const MOST_TRIALS: usize = 64;

/// The keys that lead to a field. Positions in sequences do not count.
type Path = Vec<String>;

/// The names of the fields in `saved` that their type makes no use of. `rewrite` decodes bytes as values
/// of that type, and encodes those again.
///
/// A field that does not come back may still be an alias. It is lost only if its value does not matter.
pub(crate) fn lost_fields(saved: &[u8], rewrite: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Vec<String> {
    let Some(again) = rewrite(saved).filter(|it| it != saved) else {
        return Vec::new();
    };
    let (mut values, kept) = (parse(saved), paths(&mut parse(&again)));
    let mut lost: Vec<Path> = Vec::new();
    for (trial, path) in paths(&mut values).difference(&kept).enumerate() {
        if lost.last().is_some_and(|outer| path.starts_with(outer)) {
            continue;
        }
        let is_unused = || {
            let rewritten = rewrite(&spoil(values.clone(), path));
            rewritten.is_some_and(|it| paths(&mut parse(&it)) == kept)
        };
        if trial >= MOST_TRIALS || is_unused() {
            lost.push(path.clone());
        }
    }
    lost.into_iter().filter_map(|mut it| it.pop()).collect()
}

fn parse(mut bytes: &[u8]) -> Value {
    let next = || rmpv::decode::read_value_with_max_depth(&mut bytes, 300).ok();
    Value::Array(core::iter::from_fn(next).collect())
}

/// The bytes of `values`, with something at `path` that no type accepts.
fn spoil(mut values: Value, path: &Path) -> Vec<u8> {
    walk(&mut values, &mut Path::new(), &mut |here, value| {
        if here == path {
            *value = Value::Ext(0, Vec::new());
        }
    });
    let mut bytes = Vec::new();
    for value in values.as_array().into_iter().flatten() {
        rmpv::encode::write_value(&mut bytes, value).expect("a vector takes any bytes");
    }
    bytes
}

fn paths(values: &mut Value) -> BTreeSet<Path> {
    let mut paths = BTreeSet::new();
    walk(values, &mut Path::new(), &mut |path, _| {
        if !paths.contains(path) {
            paths.insert(path.clone());
        }
    });
    paths
}

fn walk(value: &mut Value, path: &mut Path, visit: &mut impl FnMut(&Path, &mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| walk(it, path, visit)),
        Value::Map(entries) => {
            for (key, value) in entries {
                let Some(name) = key.as_str() else {
                    walk(value, path, visit);
                    continue;
                };
                path.push(name[..name.floor_char_boundary(80)].to_owned());
                visit(path, value);
                walk(value, path, visit);
                path.pop();
            }
        }
        _ => {}
    }
}
