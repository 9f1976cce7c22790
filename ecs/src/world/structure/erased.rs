//! Component values whose types are known only at run time.

use core::mem::ManuallyDrop;
use core::ptr;

use super::bundle::{Bundle, types_of};
use crate::storage::boxed::Boxed;
use crate::storage::column::Column;
use crate::storage::insert::Values;
use crate::storage::owned::Owned;
use crate::world::component::ComponentInfo;

/// One component value that is on no entity.
///
/// Invariant: `value` has the type that `info` describes.
pub(in crate::world) struct ErasedComponent {
    info: &'static ComponentInfo,
    value: Boxed,
}

impl ErasedComponent {
    pub(super) fn new(info: &'static ComponentInfo, value: Boxed) -> Self {
        assert!(info.value.id() == value.ty().id());
        Self { info, value }
    }

    /// Takes `bundle` apart.
    pub(super) fn all_of<B: Bundle>(bundle: Owned<'_, B>) -> Vec<Self> {
        let mut types = types_of::<B>().into_iter();
        let mut all = Vec::with_capacity(types.len());
        Bundle::visit(ManuallyDrop::new(bundle).get_mut(), &mut |value, size| {
            let info = types.next().expect("a bundle describes each of its values");
            // SAFETY: the value has this type, and the bundle is forgotten.
            let value = unsafe {
                Boxed::with(Column::packed(&info.value), |room| {
                    ptr::copy_nonoverlapping(value, room, size)
                })
            };
            all.push(Self { info, value });
        });
        all
    }

    pub(super) fn info(&self) -> &'static ComponentInfo {
        self.info
    }
}

/// Values on their way out of their boxes.
///
/// Invariant: owns the one value in each column.
pub(super) struct Unboxed<'a>(&'a [Column]);

impl<'a> Unboxed<'a> {
    /// Takes over `components`, in their order. Their memory goes to `memory`, which outlasts the move.
    pub(super) fn new(
        components: impl IntoIterator<Item = ErasedComponent>,
        memory: &'a mut Vec<Column>,
    ) -> Self {
        memory.clear();
        memory.extend(components.into_iter().map(|it| it.value.into_column()));
        Self(memory)
    }
}

// SAFETY: the invariant. The memory belongs to someone else.
unsafe impl Values for Unboxed<'_> {
    fn visit(&mut self, visitor: &mut impl FnMut(*mut u8, usize)) {
        self.0
            .iter()
            .for_each(|column| visitor(column.data(), column.size()));
    }
}

impl Drop for Unboxed<'_> {
    fn drop(&mut self) {
        for column in self.0 {
            // SAFETY: `self` owns the column's one value, and is not used again.
            unsafe { column.drop_rows(0, 1) };
        }
    }
}
