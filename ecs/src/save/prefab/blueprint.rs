//! A prefab that was read and checked, and how an instance is made of it.

use std::collections::HashMap;

use crate::codec::Decoded;
use crate::codec::ids::Translation;
use crate::error::{Error, SaveError, SaveErrorKind};
use crate::meta::entity::Entity;
use crate::meta::type_info::TypeInfo;
use crate::pairs::declare::Rules;
use crate::pairs::relations::prefab::link_new;
use crate::storage::boxed::Boxed;
use crate::world::World;
use crate::world::component::ComponentInfo;
use crate::world::link_upkeep::LinkCopy;
use crate::world::structure::erased::ErasedComponents;
use crate::world::structure::tree::{Node, Tree};

/// What each instance makes one of its values from.
pub(super) enum Template {
    /// The default of a `transient` type.
    Default,
    /// A value to clone. Invariant: its type is `Clone`.
    Plain(Boxed),
    /// MessagePack, with stand-ins for ids.
    Encoded(Vec<u8>),
}

impl Template {
    /// A value is cloned only if it names no entity and owns nothing, so that instances share nothing.
    pub(super) fn of(value: Boxed) -> Result<Self, Error> {
        let ty = value.ty();
        // With no labels, printing fails at the first id.
        let names_no_entity =
            || (Translation::Print(HashMap::new()).apply(|| value.encode())).is_ok();
        if ty.vtable.clone.is_some() && ty.drop.is_none() && names_no_entity() {
            return Ok(Self::Plain(value));
        }
        Translation::None
            .apply(|| value.encode())
            .map(Self::Encoded)
    }
}

/// Invariant: the world accepts the components of each node, and the links keep their relations' options.
#[derive(Default)]
pub(super) struct Blueprint {
    pub(super) nodes: Vec<Node>,
    /// Those of each node in turn.
    pub(super) components: Vec<(&'static ComponentInfo, Template)>,
    /// Each with the positions of its source and its target.
    pub(super) links: Vec<(&'static Rules, [usize; 2], Template)>,
}

/// Writes the value of `template` to `room`, unless it fails.
///
/// # Safety
/// `template` was made for `ty`, and `room` is aligned room for a value of it.
#[inline]
unsafe fn instantiate(ty: &TypeInfo, template: &Template, room: *mut u8) -> Result<(), Error> {
    // SAFETY: the functions and the template belong to `ty`, and the caller vouches for the room.
    let made = unsafe {
        match (template, ty.vtable.codec, ty.vtable.default) {
            (Template::Plain(value), ..) => {
                ty.copy(value.as_ptr(), room);
                Ok(())
            }
            (Template::Encoded(bytes), Some(codec), _) => {
                (codec.decode)(bytes, 1, room, &mut Decoded::default())
            }
            (Template::Default, _, Some(default)) => {
                default(room);
                Ok(())
            }
            _ => unreachable!("the template was made by the type"),
        }
    };
    made.map_err(|reason| {
        let message = format_args!("`{}` cannot be spawned from a prefab: {reason}", ty.data.ty);
        SaveError::new(SaveErrorKind::Value, message).into()
    })
}

impl Blueprint {
    /// Makes the reserved `root` alive, or gives its id up. It leaves the commands of hooks queued.
    pub(super) fn spawn(&self, world: &mut World, root: Entity) -> Result<(), Error> {
        let others = (1..self.nodes.len()).map(|_| world.storage.entities.allocator.take());
        let ids: Vec<_> = [root].into_iter().chain(others).collect();
        let mut translation = Translation::Instance(ids.iter().map(|it| it.to_bits()).collect());
        let made = translation.apply(|| self.values(&ids));
        let (components, links) = made.inspect_err(|_| {
            ids.iter()
                .rev()
                .for_each(|it| world.storage.entities.release(*it))
        })?;
        let nodes = self.nodes.clone();
        Tree { nodes, components }.spawn(world, ids);
        for ((rules, ..), link) in self.links.iter().zip(links) {
            link_new(world, rules, link);
        }
        Ok(())
    }

    fn values(&self, ids: &[Entity]) -> Result<(ErasedComponents, Vec<LinkCopy>), Error> {
        let bytes = self
            .components
            .iter()
            .map(|(info, _)| info.value.layout.size())
            .sum();
        let mut components = ErasedComponents::with_capacity(self.components.len(), bytes);
        for (info, template) in &self.components {
            // SAFETY: the room is for a value of this type, which is written unless that fails.
            unsafe { components.try_push(info, |room| instantiate(&info.value, template, room)) }?;
        }
        let link = |(rules, ends, template): &(&'static Rules, [usize; 2], _)| {
            // SAFETY: the same.
            let data = unsafe {
                Boxed::try_with(&rules.value, |room| {
                    instantiate(&rules.value, template, room)
                })
            }?;
            Ok((ends.map(|it| ids[it]), data))
        };
        Ok((
            components,
            self.links.iter().map(link).collect::<Result<_, Error>>()?,
        ))
    }
}
