//! Reading a prefab, and checking all that spawning it would.

use core::any::TypeId;
use std::collections::HashMap;

use serde::Deserialize;

use super::blueprint::{Blueprint, Template};
use crate::codec::ids::{Translation, find_label};
use crate::codec::suggest;
use crate::error::{Error, SaveError, SaveErrorKind};
use crate::meta::data::{Data, Namespace, Role};
use crate::meta::saved_name::SavedName;
use crate::meta::type_info::TypeInfo;
use crate::pairs::declare::{Origin, Rules};
use crate::pairs::relations::saved::{find_breach, find_cycle};
use crate::save::catalog::Catalog;
use crate::save::text::{Item, Text};
use crate::world::World;
use crate::world::component::ComponentInfo;
use crate::world::hierarchy::Parent;
use crate::world::structure::disable::Disabled;
use crate::world::structure::tree::Node;

const BUILT_IN: &str = "ecs::";

/// One entity, as it is written.
struct Entry<'a> {
    label: Item<'a>,
    parts: Vec<(&'static Data, Item<'a>)>,
    /// The position of its parent's entry.
    parent: Option<usize>,
}

/// A link, as it is written.
struct Link<'a> {
    rules: &'static Rules,
    ends: [usize; 2],
    template: Template,
    item: Item<'a>,
}

/// The component or relation that a prefab calls `name`.
pub(super) fn find_type(catalog: &Catalog, name: &str) -> Option<&'static Data> {
    (catalog.find(Namespace::Component, name))
        .or_else(|| catalog.find(Namespace::Relation, name))
        .or_else(|| catalog.find(Namespace::Component, &format!("{BUILT_IN}{name}")))
}

/// The shortest name by which a prefab finds `data`.
pub(super) fn short_name(catalog: &Catalog, data: &'static Data) -> String {
    let name = catalog.name(data).to_string();
    let short = name.strip_prefix(BUILT_IN);
    let short = short.filter(|it| find_type(catalog, it).is_some_and(|it| it.ty.id == data.ty.id));
    short.unwrap_or(&name).to_owned()
}

pub(super) fn blueprint(catalog: &Catalog, whole: &str) -> Result<Blueprint, Error> {
    let text = Text::new(whole, SaveErrorKind::Prefab)?;
    let (entries, mut labels) = entries(catalog, &text, whole)?;
    let order = parents_first(&text, &entries)?;
    let mut positions = vec![0; order.len()];
    (order.iter().zip(0..)).for_each(|(entry, position)| positions[*entry] = position);
    labels.values_mut().for_each(|it| *it = positions[*it]);

    let (mut components, mut links, world) = (Vec::new(), Vec::new(), World::new());
    Translation::Parse(labels.clone()).apply(|| {
        for (entry, source) in entries.iter().zip(&positions) {
            let own: &mut Vec<_> = components.push_mut(Vec::new());
            for (data, item) in &entry.parts {
                if let Some(rules) = data.info::<Rules>() {
                    for target in targets(&text, item)? {
                        let position = find_label(&labels, &target.name)
                            .map_err(|it| text.mistake(&target, it))?;
                        links.push(Link {
                            rules,
                            ends: [*source, position],
                            template: template(&text, &rules.value, &target)?,
                            item: target,
                        });
                    }
                } else if let Some(info) = data
                    .info::<ComponentInfo>()
                    .filter(|it| it.options().role != Role::Managed)
                {
                    own.push((info, template(&text, &info.value, item)?));
                }
            }
            let fits = world.check_spawn(own.iter().map(|(info, _)| *info));
            fits.map_err(|error| text.mistake(&entry.label, error))?;
        }
        Ok::<_, SaveError>(())
    })?;
    check_links(catalog, &text, &links)?;

    let mut blueprint = Blueprint::default();
    for position in order {
        let entry = &entries[position];
        blueprint.nodes.push(Node {
            parent: entry.parent.map(|it| positions[it]),
            components: components[position].len(),
            is_disabled: entry.part::<Disabled>().is_some(),
        });
        blueprint.components.append(&mut components[position]);
    }
    blueprint.links = links
        .into_iter()
        .map(|it| (it.rules, it.ends, it.template))
        .collect();
    Ok(blueprint)
}

impl<'a> Entry<'a> {
    fn part<T: 'static>(&self) -> Option<&Item<'a>> {
        let mut parts = self.parts.iter();
        parts.find_map(|(data, item)| (data.ty.id == TypeId::of::<T>()).then_some(item))
    }
}

/// The entries, and the position of each label among them.
fn entries<'a>(
    catalog: &Catalog,
    text: &Text<'a>,
    whole: &'a str,
) -> Result<(Vec<Entry<'a>>, HashMap<String, usize>), SaveError> {
    let (mut entries, mut labels) = (Vec::new(), HashMap::new());
    for label in text.map(whole, "")? {
        if labels.insert(label.name.clone(), entries.len()).is_some() {
            return Err(text.mistake(
                &label,
                format_args!("the label `{}` is there twice", label.name),
            ));
        }
        let mut parts: Vec<(&'static Data, _)> = Vec::new();
        for item in text.map(label.value, &label.name)? {
            let data = part_type(catalog, &item.name).map_err(|it| text.mistake(&item, it))?;
            if parts
                .iter()
                .any(|(it, _)| (it.ty.id, it.namespace()) == (data.ty.id, data.namespace()))
            {
                return Err(text.mistake(
                    &item,
                    format_args!("`{}` has `{}` twice", label.name, item.name),
                ));
            }
            parts.push((data, item));
        }
        let parent = None;
        entries.push(Entry {
            label,
            parts,
            parent,
        });
    }
    for entry in &mut entries {
        if let Some(item) = entry.part::<Disabled>() {
            text.read(item.value, &item.name, |input| {
                <[(); 0]>::deserialize(input)
            })?;
        }
        if let Some(item) = entry.part::<Parent>() {
            let label = text.string(text.unwrapped(item.value), &item.name)?;
            entry.parent = Some(find_label(&labels, &label).map_err(|it| text.mistake(item, it))?);
        }
    }
    Ok((entries, labels))
}

fn part_type(catalog: &Catalog, name: &str) -> Result<&'static Data, String> {
    let is_part = |data: &Data| {
        let is_free = data.component().is_some_and(|it| it.role != Role::Managed);
        is_free
            || data.is_relation()
            || [TypeId::of::<Parent>(), TypeId::of::<Disabled>()].contains(&data.ty.id)
    };
    match find_type(catalog, name) {
        Some(data) if is_part(data) => Ok(data),
        Some(_) => Err(format!(
            "the world keeps `{name}` itself. Give each child a `Parent`"
        )),
        None => {
            let known = catalog.all.iter().filter(|it| is_part(it));
            let known: Vec<_> = known.map(|it| short_name(catalog, it)).collect();
            let (solver, nearest) = (
                catalog.solver,
                suggest(name, known.iter().map(String::as_str)),
            );
            Err(format!(
                "`{solver}` knows no component or relation `{name}`. If the name is right, list the type in \
                 `stores(..)`{nearest}"
            ))
        }
    }
}

/// The positions of the entries: each root in turn, with its descendants depth first.
fn parents_first(text: &Text<'_>, entries: &[Entry<'_>]) -> Result<Vec<usize>, SaveError> {
    let parent_item = |child: usize| entries[child].part::<Parent>().expect("it has a parent");
    let links: Vec<_> = (entries.iter().zip(0..))
        .filter_map(|(it, child)| Some([child, it.parent?]))
        .collect();
    if let Some(link) = find_cycle(&links) {
        let [child, _] = links[link];
        let reason = format_args!(
            "`{}` is its own ancestor, which makes a cycle",
            entries[child].label.name
        );
        return Err(text.mistake(parent_item(child), reason));
    }
    match entries.first() {
        None => {
            return Err(SaveError::on_line(
                SaveErrorKind::Prefab,
                1,
                "it has no entry, and needs one for its root",
            ));
        }
        Some(first) if first.parent.is_some() => {
            let reason =
                "the first entry is the root, and has no `Parent`: move that parent to the top";
            return Err(text.mistake(parent_item(0), reason));
        }
        Some(_) => {}
    }
    let mut children = vec![Vec::new(); entries.len()];
    links
        .iter()
        .for_each(|[child, parent]| children[*parent].push(*child));
    let mut pending: Vec<_> = (0..entries.len())
        .rev()
        .filter(|it| entries[*it].parent.is_none())
        .collect();
    let next = || {
        pending
            .pop()
            .inspect(|it| pending.extend(children[*it].iter().rev()))
    };
    Ok(core::iter::from_fn(next).collect())
}

/// The links that `item` lists.
fn targets<'a>(text: &Text<'a>, item: &Item<'a>) -> Result<Vec<Item<'a>>, SaveError> {
    match text.string(text.unwrapped(item.value), "") {
        Ok(label) => Err(text.mistake(
            item,
            format_args!("a relation maps each target to its data: write `{{ {label:?}: () }}`"),
        )),
        Err(_) => text.map(item.value, &item.name),
    }
}

fn template<'a>(
    text: &Text<'a>,
    ty: &'static TypeInfo,
    item: &Item<'a>,
) -> Result<Template, SaveError> {
    if ty.vtable.transient
        && text
            .read(item.value, "", |it| <[(); 0]>::deserialize(it))
            .is_ok()
    {
        return Ok(Template::Default);
    }
    let name = SavedName::Data(ty.data).to_string();
    if ty.vtable.codec.is_none() {
        let advice = match ty.vtable.transient {
            true => "write `()` for its default, or derive both",
            false => "derive both. A generic type also needs the option `serde`",
        };
        let reason = format_args!("`{name}` lacks `Serialize` or `Deserialize`: {advice}");
        return Err(text.mistake(item, reason));
    }
    let parse = |part| text.value(part, &name, ty);
    // A built-in type that wraps one value may be written with parentheses or without.
    let is_bare = matches!(ty.data.ty.saved_name(), "ecs::Name" | "ecs::DespawnOnExit");
    let value = parse(item.value).or_else(|error| {
        if is_bare {
            parse(text.unwrapped(item.value))
        } else {
            Err(error)
        }
    })?;
    Template::of(value).map_err(|it| text.mistake(item, it))
}

fn check_links(catalog: &Catalog, text: &Text<'_>, links: &[Link<'_>]) -> Result<(), SaveError> {
    for rules in catalog.all.iter().filter_map(|it| it.info::<Rules>()) {
        let Origin::Hand(options) = rules.origin else {
            continue;
        };
        let own: Vec<_> = links
            .iter()
            .filter(|it| it.rules.value.id() == rules.value.id())
            .collect();
        let ends: Vec<_> = own.iter().map(|it| it.ends).collect();
        if let Some((position, reason)) = find_breach(&ends, options, rules.unordered) {
            let (item, relation) = (&own[position].item, rules.value.data.ty);
            return Err(text.mistake(
                item,
                format_args!("the `{relation}` link to `{}` {reason}", item.name),
            ));
        }
    }
    Ok(())
}
