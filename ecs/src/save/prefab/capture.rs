//! Writing a subtree of a world as the text of a prefab.

use std::collections::{HashMap, HashSet};

use ron::ser::PrettyConfig;

use super::parse::short_name;
use crate::codec::ids::Translation;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::meta::type_info::TypeInfo;
use crate::pairs::relations::prefab::links_from;
use crate::save::catalog::Catalog;
use crate::storage::encoded::{codec_of, unfit};
use crate::world::World;
use crate::world::component::Component;
use crate::world::hierarchy::Parent;
use crate::world::name::Name;
use crate::world::structure::disable::Disabled;

const ACTION: &str = "in a prefab";

pub(super) fn text_of(catalog: &Catalog, world: &World, root: Entity) -> Result<String, Error> {
    world.require_present(root, "Prefab::capture")?;
    let entities: Vec<_> = [root].into_iter().chain(world.descendants(root)).collect();
    let labels = labels(world, &entities);
    let writer = Writer {
        catalog,
        world,
        labels: &labels,
    };
    let entries = Translation::Print(labels.clone()).apply(|| {
        let entries = entities.iter().map(|it| writer.entry(*it, *it == root));
        entries.collect::<Result<String, _>>()
    })?;
    Ok(format!("{{\n{entries}}}\n"))
}

/// For the bits of each id, its name. One that has none, or the name of an earlier one, gets a number.
fn labels(world: &World, entities: &[Entity]) -> HashMap<u64, String> {
    let mut taken = HashSet::from(["PLACEHOLDER".to_owned()]);
    let label = |(position, entity): (usize, &Entity)| {
        let name = world.get::<Name>(*entity).map(Name::as_str);
        let numbered = (position..).map(|it| format!("{} {it}", name.unwrap_or("entity")));
        let mut labels = name.map(String::from).into_iter().chain(numbered);
        (
            entity.to_bits(),
            labels
                .find(|it| taken.insert(it.clone()))
                .expect("numbers never run out"),
        )
    };
    entities.iter().enumerate().map(label).collect()
}

fn quoted(text: &str) -> String {
    ron::to_string(text).expect("any text can be a string")
}

fn refusal(ty: &TypeInfo, reason: impl core::fmt::Display) -> Error {
    unfit(&ty.data.ty.to_string(), ACTION, reason)
}

struct Writer<'a> {
    catalog: &'a Catalog,
    world: &'a World,
    labels: &'a HashMap<u64, String>,
}

impl Writer<'_> {
    fn entry(&self, entity: Entity, is_root: bool) -> Result<String, Error> {
        let mut parts = Vec::new();
        if let Some(parent) = self.world.parent_of(entity).filter(|_| !is_root) {
            parts.push((Parent::DATA, quoted(&self.labels[&parent.to_bits()])));
        }
        if self.world.get(entity).is_some_and(Disabled::is_own) {
            parts.push((Disabled::DATA, "()".to_owned()));
        }
        for (info, value) in self.world.copied_values(entity) {
            // SAFETY: the value is a live one of this type, and no job writes beside a `&World`.
            parts.push((info.value.data, unsafe { self.value(&info.value, value) }?));
        }
        for (ty, links) in links_from(self.world, entity, &|it| {
            self.labels.contains_key(&it.to_bits())
        }) {
            let link = |(other, state): (Entity, *const u8)| {
                let label = self.labels.get(&other.to_bits());
                let outside = || {
                    refusal(
                        ty,
                        format_args!(
                            "it links {entity:?} with {other:?}, which is outside the subtree"
                        ),
                    )
                };
                let label = quoted(label.ok_or_else(outside)?);
                // SAFETY: the state is a live one of this type, and no job writes beside a `&World`.
                let data = unsafe { self.value(ty, state) }?;
                Ok(format!("{label}: {data}"))
            };
            let links: Vec<_> = links.into_iter().map(link).collect::<Result<_, Error>>()?;
            parts.push((ty.data, format!("{{ {} }}", links.join(", "))));
        }
        let line = |(data, value)| {
            format!(
                "        {}: {value},\n",
                quoted(&short_name(self.catalog, data))
            )
        };
        let lines: String = parts.into_iter().map(line).collect();
        Ok(format!(
            "    {}: {{\n{lines}    }},\n",
            quoted(&self.labels[&entity.to_bits()])
        ))
    }

    /// # Safety
    /// `value` is a live value of `ty`, which nothing writes.
    unsafe fn value(&self, ty: &TypeInfo, value: *const u8) -> Result<String, Error> {
        self.catalog.require(&[ty], ACTION)?;
        if ty.vtable.transient {
            return Ok("()".to_owned());
        }
        let codec = codec_of(ty, &ty.data.ty.to_string(), ACTION)?;
        let (mut text, style) = (String::new(), PrettyConfig::new().depth_limit(0));
        // SAFETY: the caller's promise, and the codec is that of `ty`.
        unsafe { (codec.print)(value, &mut text, style) }.map_err(|reason| refusal(ty, reason))?;
        Ok(text)
    }
}
