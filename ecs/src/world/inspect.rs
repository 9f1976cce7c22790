//! Looking at a world whose types are not known in advance.

use core::any::TypeId;
use core::fmt;
use core::marker::PhantomData;

use super::World;
use crate::meta::data::Role;
use crate::meta::entity::Entity;
use crate::meta::type_info::TypeInfo;
use crate::storage::rows::Rows;
use crate::storage::sparse_set::SparseSet;

/// A stored value of any type, borrowed from a world.
///
/// `Display` prints the name of its type. `Debug` prints the value where its type has `Debug`, and
/// the name elsewhere.
#[derive(Clone, Copy)]
pub struct ValueRef<'w> {
    ty: &'static TypeInfo,
    /// Invariant: a live value of `ty`, which nothing writes during `'w`.
    value: *const u8,
    world: PhantomData<&'w World>,
}

impl ValueRef<'_> {
    /// # Safety
    /// `value` is a live value of `ty`, which nothing writes while the result is in use.
    pub(crate) unsafe fn new(ty: &'static TypeInfo, value: *const u8) -> Self {
        let world = PhantomData;
        Self { ty, value, world }
    }

    /// The name of its type, with generic arguments and without module paths.
    pub fn name(&self) -> String {
        self.to_string()
    }

    /// The module that declares its type, which tells namesakes apart.
    pub fn module(&self) -> &'static str {
        self.ty.data.ty.module
    }

    /// Whether `Debug` prints the value, and not only the name.
    pub fn has_debug(&self) -> bool {
        self.ty.vtable.debug.is_some()
    }

    /// Whether it is the value of a [state](crate::State).
    pub fn is_state(&self) -> bool {
        self.ty.data.state().is_some()
    }

    /// The id of its type.
    pub fn type_id(&self) -> TypeId {
        self.ty.id()
    }

    /// Its type and its address, which holds a live value that nothing writes while `self` is in use.
    #[cfg(feature = "serde")]
    pub(crate) fn parts(&self) -> (&'static TypeInfo, *const u8) {
        (self.ty, self.value)
    }

    /// Whether it is a `T`.
    pub fn is<T: 'static>(&self) -> bool {
        self.ty.id() == TypeId::of::<T>()
    }
}

impl fmt::Display for ValueRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ty.data.ty.fmt(f)
    }
}

impl fmt::Debug for ValueRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ty.vtable.debug {
            // SAFETY: `value` is a live, borrowed value of the type that `debug` belongs to.
            Some(debug) => unsafe { debug(self.value, f) },
            None => fmt::Display::fmt(self, f),
        }
    }
}

/// A table, which holds the entities that have one set of components, or the store of one `sparse`
/// component. [`World::tables`] lists them.
#[derive(Clone, Copy)]
#[doc(alias = "Archetype")]
pub struct TableRef<'w> {
    rows: &'w Rows,
    sparse: Option<&'w SparseSet>,
}

impl<'w> TableRef<'w> {
    /// The names of its components, as [`ValueRef::name`] gives them.
    pub fn components(&self) -> impl Iterator<Item = String> + use<'w> {
        self.rows
            .columns()
            .iter()
            .map(|column| column.ty().data.ty.to_string())
    }

    /// Its entities, in row order.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = Entity> + use<'w> {
        self.rows.entities().iter().copied()
    }

    /// Whether it is the store of a `sparse` component. Its entities are each in a table as well.
    pub fn is_sparse(&self) -> bool {
        self.sparse.is_some()
    }

    /// The memory that it has allocated for ids and components, spare rows included, and for the
    /// index of a sparse one. Change records, and what components allocate themselves, are left out.
    pub fn bytes(&self) -> usize {
        let values: usize = self.rows.columns().iter().map(|column| column.size()).sum();
        self.rows.capacity() * (size_of::<Entity>() + values)
            + self.sparse.map_or(0, SparseSet::index_bytes)
    }
}

impl fmt::Debug for TableRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sparse = if self.is_sparse() { "sparse " } else { "" };
        let components = self.components().collect::<Vec<_>>().join(", ");
        write!(
            f,
            "{sparse}({components}) x {} in {} bytes",
            self.rows.len(),
            self.bytes()
        )
    }
}

impl World {
    /// All live entities in ascending order, disabled and lingering ones included.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.storage.entities.iter()
    }

    /// The components of `entity`, with the `sparse` ones last. A dead entity has none.
    pub fn components_of(&self, entity: Entity) -> impl Iterator<Item = ValueRef<'_>> {
        let location = self.storage.entities.locate(entity);
        let cells = location
            .into_iter()
            .flat_map(|location| self.storage.cells(location));
        cells.map(|(_, column, row)| ValueRef {
            ty: column.ty(),
            value: column.at(row),
            world: PhantomData,
        })
    }

    /// The `#[entity_kind]` of `entity`, if it is alive and has one.
    pub fn kind_of(&self, entity: Entity) -> Option<ValueRef<'_>> {
        self.components_of(entity).find(|value| {
            value
                .ty
                .data
                .component()
                .is_some_and(|it| it.role == Role::Kind)
        })
    }

    /// All resources and configurations, in name order.
    pub fn resources(&self) -> impl Iterator<Item = ValueRef<'_>> {
        let values = self.resources.values().map(|boxed| ValueRef {
            ty: boxed.ty(),
            value: boxed.as_ptr(),
            world: PhantomData,
        });
        let mut values: Vec<_> = values.collect();
        values.sort_by_cached_key(|value| (value.name(), (value.ty.name)()));
        values.into_iter()
    }

    /// The tables, oldest first, and then the stores of `sparse` components. One that has lost all its
    /// entities stays in the list.
    pub fn tables(&self) -> impl Iterator<Item = TableRef<'_>> {
        let tables = (self.storage.table_ids()).filter(|id| !self.storage.is_awaited(*id));
        let dense = tables.map(|id| TableRef {
            rows: &self.storage.table(id).rows,
            sparse: None,
        });
        let sets = self.storage.sparse_sets().iter();
        let sets = sets.filter(|set| self.storage.find_sparse(set.column().ty().id()).is_some());
        let sparse = sets.map(|set| TableRef {
            rows: set.rows(),
            sparse: Some(set),
        });
        dense.chain(sparse)
    }
}

/// A summary that does not grow with the number of entities: the tables that have any, and the names
/// of the resources. The text may change between releases.
impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tables = self.tables().filter(|table| table.entities().len() > 0);
        let resources = self
            .resources()
            .map(|value| fmt::from_fn(move |f| write!(f, "{value}")));
        f.debug_struct("World")
            .field("entities", &self.len())
            .field("tables", &tables.collect::<Vec<_>>())
            .field("resources", &resources.collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
