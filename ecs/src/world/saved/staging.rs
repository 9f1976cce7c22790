//! Building the entities of a file in a world of their own, where they can be checked.
//!
//! A table that still fits its types is taken as it is. If a type is unknown or has changed its storage,
//! the rows are put in one at a time, as those of sparse sets always are.

use core::any::TypeId;

use rustc_hash::FxHashSet;

use crate::error::Error;
use crate::meta::data::{Data, Namespace, Role};
use crate::meta::entity::Entity;
use crate::meta::saved_name::SavedName;
use crate::meta::type_info::TypeInfo;
use crate::storage::loader::{Loader, check, invalid};
use crate::storage::paged::most_pages;
use crate::storage::rows::saved::{RevivedRows, SavedRows};
use crate::storage::saved::{Place, RevivedStorage, SavedStorage};
use crate::world::World;
use crate::world::component::{Component, ComponentInfo};
use crate::world::structure::despawn::Despawned;
use crate::world::structure::planning::add_required;

/// Tells whether the first component required the second when the file was written.
pub(crate) type Required<'a> = &'a dyn Fn(&'static Data, &'static Data) -> bool;

impl SavedStorage {
    /// How many pages of slots its ids may touch.
    pub(crate) fn most_pages(&self) -> usize {
        most_pages(self.len() + self.free_ids.entries())
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.tables
            .iter()
            .flat_map(|it| it.entities.iter().copied())
    }
}

/// The tables or the sets of a file, sorted into those that fit and those that do not.
#[derive(Default)]
struct Sorted {
    places: Vec<Place>,
    misfits: Vec<RevivedRows>,
}

impl Sorted {
    fn of(all: Vec<SavedRows>, are_sets: bool, loader: &mut Loader<'_>) -> Result<Self, Error> {
        let (mut sorted, mut taken) = (Self::default(), FxHashSet::default());
        for rows in all {
            let find = |name: &SavedName| {
                loader
                    .find(Namespace::Component, name)?
                    .info::<ComponentInfo>()
            };
            let infos: Vec<_> = rows.columns.iter().map(|it| find(&it.name)).collect();
            let mut ids: Vec<TypeId> = infos.iter().flatten().map(|it| it.value.id()).collect();
            ids.sort_unstable();
            let are_distinct = ids.is_sorted_by(|a, b| a < b);
            check(
                !are_sets || infos.len() == 1,
                "a sparse set has no column, or several",
            )?;
            let fits = are_distinct
                && infos
                    .iter()
                    .all(|it| it.is_some_and(|it| it.options().sparse == are_sets))
                && taken.insert(ids);
            if !fits && rows.entities.is_empty() {
                (sorted.places).push(Place::Awaited(
                    rows.columns.iter().map(|it| it.name.text()).collect(),
                ));
                continue;
            }
            check(are_distinct, "a table has one component twice")?;
            let types: Vec<Option<&TypeInfo>> =
                infos.iter().map(|it| it.map(|it| &it.value)).collect();
            let rows = rows.revive(&types, loader)?;
            if fits && !are_sets {
                sorted.places.push(Place::Rows(rows));
            } else {
                // The entities of a set can be checked only once the tables are there.
                sorted
                    .places
                    .extend(fits.then(|| Place::Rows(rows.without_rows())));
                sorted.misfits.push(rows);
            }
        }
        Ok(sorted)
    }
}

impl World {
    /// A world with the entities of a file and nothing else. It has first met the components of `self`.
    pub(super) fn stage(
        &self,
        saved: SavedStorage,
        required: Required<'_>,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Error> {
        loader.most_pages = saved.most_pages();
        loader.check_spread(saved.entities())?;
        check(
            saved.free_ids.agree_with(saved.entities()),
            "it has an id twice, or has lost its free ids",
        )?;
        let tables = Sorted::of(saved.tables, false, loader)?;
        let sets = Sorted::of(saved.sparse, true, loader)?;

        let mut staged = self.with_same_components();
        for rows in tables.misfits.iter().chain(&sets.misfits) {
            staged.meet_all(rows);
        }
        let revived = RevivedStorage {
            free_ids: saved.free_ids,
            now: loader.now(),
            tables: tables.places,
            sparse: sets.places,
        };
        let stand_in = staged.meet_places(&revived);
        // SAFETY: the storage is new. The ids were checked, `Sorted` lets no components come twice, and
        // its sets are empty.
        drop(unsafe { staged.storage.restore(revived, stand_in, false) });
        for (rows, spawns) in (tables.misfits.into_iter().map(|it| (it, true)))
            .chain(sets.misfits.into_iter().map(|it| (it, false)))
        {
            staged.storage.pour(rows, spawns)?;
        }
        staged.link_hierarchy()?;
        staged.fill_in_required(required);
        staged.check_all_kinds()?;
        staged.bury_clean();
        Ok(staged)
    }

    pub(in crate::world) fn holders<T: Component>(&self) -> Vec<Entity> {
        let id = self.storage.id_of(TypeId::of::<T>());
        id.map(|id| self.storage.entities_with(id))
            .unwrap_or_default()
    }

    /// Gives entities the components that theirs have come to require since the file was written.
    fn fill_in_required(&mut self, required: Required<'_>) {
        let mut infos = self.components.clone();
        infos.sort_by_cached_key(|it| SavedName::Data(it.value.data).text());
        let mut work: Vec<(_, Vec<_>)> = Vec::new();
        for info in infos {
            let gained = info
                .requires
                .iter()
                .filter(|it| !required(info.value.data, (it.info)().value.data));
            let (mut all, mut defaults): (Vec<_>, Vec<_>) = (Vec::new(), Vec::new());
            for gained in gained {
                if !all
                    .iter()
                    .any(|it: &&ComponentInfo| it.value.id() == (gained.info)().value.id())
                {
                    all.push((gained.info)());
                    defaults.push(gained.default);
                }
            }
            if !all.is_empty() {
                defaults.extend(add_required(&mut all));
                let holder = self.component_id(info);
                let mut entities = self.storage.entities_with(holder);
                entities.retain(|it| !self.has::<Despawned>(*it));
                work.push((
                    entities,
                    all.iter()
                        .map(|it| self.component_id(it))
                        .zip(defaults)
                        .collect(),
                ));
            }
        }
        for (entities, defaults) in work {
            self.storage.fill_in(&entities, &defaults);
        }
    }

    /// An entity that lingers has lost its kind, and keeps what was on it.
    fn check_all_kinds(&self) -> Result<(), Error> {
        for table in self
            .storage
            .tables()
            .iter()
            .filter(|it| it.len() > 0 && !it.has::<Despawned>())
        {
            let infos: Vec<_> = table.components().iter().map(|id| self.info(*id)).collect();
            let entity = table.rows.entities()[0];
            let at = self.storage.entities.locate(entity).expect("it has a row");
            self.check_kinds(Some((entity, at.table)), &infos)
                .map_err(invalid)?;
        }
        let sets = self
            .storage
            .sparse_sets()
            .iter()
            .map(|set| (set, self.info(set.component())));
        for (set, info) in sets.filter(|(_, info)| !info.options().on.is_empty()) {
            for &entity in set
                .rows()
                .entities()
                .iter()
                .filter(|it| !self.has::<Despawned>(**it))
            {
                let at = self
                    .storage
                    .entities
                    .locate(entity)
                    .expect("a set has live entities");
                self.check_kinds(Some((entity, at.table)), &[info])
                    .map_err(invalid)?;
            }
        }
        Ok(())
    }

    /// Ends the entities that linger for components which were skipped, or are no longer `cleanup`.
    fn bury_clean(&mut self) {
        for entity in self.holders::<Despawned>() {
            if !self
                .component_ids(entity)
                .any(|id| self.info(id).options().role == Role::Cleanup)
            {
                self.storage.despawn(entity);
            }
        }
    }
}
