//! Values as text in RON, for tools that do not know their types.

use core::any::TypeId;
use core::fmt;

use ron::ser::PrettyConfig;

use super::text::{Text, normalised};
use crate::codec::Codec;
use crate::codec::ids::Translation;
use crate::error::{Error, SaveError, SaveErrorKind};
use crate::meta::entity::Entity;
use crate::meta::type_info::TypeInfo;
use crate::storage::boxed::Boxed;
use crate::storage::encoded::unfit;
use crate::world::World;
use crate::world::inspect::ValueRef;
use crate::world::states::StateInfo;

impl ValueRef<'_> {
    /// Whether its type has `Serialize` and `Deserialize`, so that a tool can [edit](World::edit_component) it.
    pub fn has_serde(&self) -> bool {
        self.parts().0.vtable.codec.is_some()
    }

    /// Writes the value in [RON](https://docs.rs/ron), with a line for each field. An `Entity` is written
    /// as it prints, as in `"12v1"`.
    ///
    /// # Errors
    /// Fails if the type has no serde, or if its `Serialize` or `output` fails.
    pub fn write_ron(&self, output: &mut impl fmt::Write) -> Result<(), Error> {
        const ACTION: &str = "written as text";
        let (ty, value) = self.parts();
        let (codec, style) = (codec(ty, ACTION)?, PrettyConfig::new().indentor("  "));
        // SAFETY: the codec is that of the value, which is live and which nothing writes.
        let print = || unsafe { (codec.print)(value, output, style.compact_arrays(true)) };
        (Translation::Readable.apply(print)).map_err(|reason| unfit(&self.name(), ACTION, reason))
    }
}

impl World {
    /// Gives the component of this type a new value, from text such as [`ValueRef::write_ron`] writes.
    ///
    /// That counts as a write through [`get_mut`](Self::get_mut). A `read_only` component is replaced as
    /// by [`insert`](Self::insert), with its hooks.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[component]
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Health { now: u32 }
    ///
    /// let mut world = World::new();
    /// let hero = world.spawn(Health { now: 3 });
    /// let ty = world.components_of(hero).next().unwrap().type_id();
    /// world.edit_component(hero, ty, "(now: 10)")?;
    /// assert!(world.edit_component(hero, ty, "(now: -1)").is_err());
    /// assert_eq!(world.get::<Health>(hero).unwrap().now, 10);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails, and changes nothing, if `entity` has no such component, if that has no serde, or if the text
    /// is no value of it. Also fails for one that neither `get_mut` nor `insert` could change.
    pub fn edit_component(&mut self, entity: Entity, ty: TypeId, text: &str) -> Result<(), Error> {
        self.locate(entity, "edit_component")?;
        let present = self.components_of(entity).find(|it| it.type_id() == ty);
        let absent = || absent(format_args!("{entity:?} has no component"));
        let value = parse(present.ok_or_else(absent)?.parts().0, text)?;
        self.overwrite(entity, value)
    }

    /// Like [`edit_component`](Self::edit_component), for a resource or a configuration. For a state it
    /// asks for a change, as [`set_state`](Self::set_state) does.
    ///
    /// # Errors
    /// Fails, and changes nothing, if there is no such resource, if it has no serde, or if the text is no
    /// value of it.
    pub fn edit_resource(&mut self, ty: TypeId, text: &str) -> Result<(), Error> {
        let present = self.resources.find(ty);
        let info = (present.ok_or_else(|| absent("the world has no resource"))?).ty();
        let mut value = parse(info, text)?;
        match StateInfo::of(info) {
            Some(state) => self.request_state(state, value),
            None => (self.mark_resource_changed(ty).as_mut())
                .expect("parsing cannot reach the world")
                .swap_values(&mut value),
        }
        Ok(())
    }
}

fn absent(what: impl fmt::Display) -> SaveError {
    SaveError::new(SaveErrorKind::Edit, format_args!("{what} of this type"))
}

fn codec(ty: &TypeInfo, action: &str) -> Result<&'static Codec, Error> {
    let reason =
        "derive `Serialize` and `Deserialize` for it. A generic type also needs the option `serde`";
    (ty.vtable.codec).ok_or_else(|| unfit(&ty.data.ty.to_string(), action, reason))
}

fn parse(ty: &'static TypeInfo, text: &str) -> Result<Boxed, Error> {
    codec(ty, "edited")?;
    let (whole, name) = (normalised(text), ty.data.ty.to_string());
    let text = Text::new(&whole, SaveErrorKind::Edit)?;
    Ok(Translation::Readable.apply(|| text.value(&whole, &name, ty))?)
}
