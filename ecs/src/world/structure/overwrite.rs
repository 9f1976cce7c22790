//! Replacing a component whose type is known only at run time.

use core::ptr;

use super::erased::ErasedComponents;
use crate::error::Error;
use crate::meta::data::Role;
use crate::meta::entity::Entity;
use crate::meta::term::Change;
use crate::storage::boxed::Boxed;
use crate::storage::ticks::Writers;
use crate::world::World;
use crate::world::component::ComponentInfo;

impl World {
    /// Puts `value` in place of the component of its type, which `entity` has. That is a write, or for a
    /// `read_only` component an insertion.
    pub(crate) fn overwrite(&mut self, entity: Entity, value: Boxed) -> Result<(), Error> {
        let ty = value.ty();
        let info: &ComponentInfo = ty.data.info().expect("it is a component");
        let (options, size, component) = (info.options(), ty.layout.size(), (ty.name)());
        if options.role == Role::Managed || options.role == Role::Kind && options.read_only {
            return Err(Error::Reserved { entity, component });
        }
        if options.read_only {
            self.require_present(entity, component)?;
            let mut values = ErasedComponents::default();
            // SAFETY: the column holds a value of this type, and does not drop it.
            unsafe {
                let value = value.into_column();
                values.push(info, |room| {
                    ptr::copy_nonoverlapping(value.data(), room, size)
                });
            }
            return self.insert_erased(entity, values);
        }
        let id = self.storage.id_of(ty.id());
        let cell = id.and_then(|id| self.storage.cell_of(entity, id));
        let (column, row) = cell.expect("the entity has one");
        if let Some(stamps) = column.stamps(Change::Changed) {
            stamps.set(row, self.storage.now(), Writers::OneTick);
        }
        // SAFETY: both are live values of one type, and `&mut self` bars other borrows of the cell.
        unsafe { ptr::swap_nonoverlapping(column.at(row), value.as_ptr(), size) };
        Ok(())
    }
}
