//! The tuples and relations of a world, as a snapshot or a save holds them.

use std::sync::Arc;

use super::declare::{Origin, Rules};
use super::edges::Edges;
use super::edges::saved::{SavedLinks, SavedReports};
use super::registry::{StoreId, awaited, replace_awaited, stores};
use super::relations::saved as relation;
use super::store::{Source, Store};
use super::tuples::saved::SavedMatcher;
use crate::error::Error;
use crate::meta::data::Namespace;
use crate::meta::saved_name::{Awaited, SavedName};
use crate::storage::Storage;
use crate::storage::loader::{Loader, check};
use crate::storage::saver::{HAS_FILES, Purpose, Saver};
use crate::storage::ticks::Tick;
use crate::world::World;
use crate::world::log::saved::{ReaderIds, RestoredReaders};

/// One tuple or relation.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedStore {
    kind: Namespace,
    name: SavedName,
    links: SavedLinks,
    reports: SavedReports,
    /// `None` for a relation, and for a tuple that nothing has named.
    matcher: Option<SavedMatcher>,
}

type Contents = (Source, Edges);

/// What one restore puts in place.
#[derive(Default)]
pub(crate) struct RevivedStores {
    /// A store with no contents starts anew.
    known: Vec<(&'static Rules, Option<Contents>, SavedReports)>,
    awaited: Vec<(Arc<str>, Namespace, SavedReports)>,
    is_file: bool,
}

impl SavedStore {
    pub(crate) fn add_landmarks(world: &World, purpose: Purpose, landmarks: &mut Vec<Tick>) {
        for store in stores(&world.extensions)
            .iter()
            .map(|(_, id)| id.get(world))
        {
            store.edges.add_landmarks(landmarks);
            if let (Source::Rule(matcher), Purpose::File) = (&store.source, purpose) {
                matcher.add_landmarks(landmarks);
            }
        }
    }

    pub(crate) fn all(
        world: &World,
        saver: &mut Saver<'_>,
        readers: &ReaderIds,
    ) -> Result<Vec<Self>, Error> {
        let known = stores(&world.extensions).iter();
        let known = known.map(|(rules, id)| (saver.name(rules.value.data), Ok(id.get(world))));
        let awaited = awaited(&world.extensions).map(|(name, it)| (name, Err(it)));
        let mut all = Vec::new();
        for (name, store) in saver.in_order(known.chain(awaited)) {
            let saved = match store {
                Ok(store) => Self::of(name, store, &world.storage, saver, readers)?,
                Err((kind, logs)) => Self {
                    kind: *kind,
                    name,
                    links: SavedLinks::default(),
                    reports: SavedReports::of(logs, saver, readers),
                    matcher: None,
                },
            };
            let is_blank =
                saved.links.ends.is_empty() && saved.reports.is_blank() && saved.matcher.is_none();
            all.extend((!is_blank).then_some(saved));
        }
        Ok(all)
    }

    fn of(
        name: SavedName,
        store: &Store,
        storage: &Storage,
        saver: &mut Saver<'_>,
        readers: &ReaderIds,
    ) -> Result<Self, Error> {
        let data = store.rules.value.data;
        // SAFETY: stores are described through a `&World`, beside which no job writes.
        let (links, reports) = unsafe { store.edges.save(saver, readers) }?;
        let matcher = match &store.source {
            Source::Rule(matcher) if !store.dormant && saver.keeper.knows(data) => {
                // SAFETY: the same, and these are the matcher's own edges and storage.
                saver.record(|| Some(unsafe { matcher.save(&store.edges, storage, saver) }))
            }
            _ => None,
        };
        Ok(Self {
            kind: data.namespace(),
            name,
            links,
            reports,
            matcher,
        })
    }

    /// `storage` has met the components of a copy, and has the entities of a file.
    pub(crate) fn revive(
        all: Vec<Self>,
        world: &World,
        storage: &Storage,
        loader: &mut Loader<'_>,
    ) -> Result<RevivedStores, Error> {
        let (mut revived, mut births) = (RevivedStores::default(), Vec::new());
        revived.is_file = loader.is_file();
        for saved in all {
            saved.reports.check()?;
            let is_free = |rules: &Rules| {
                revived
                    .known
                    .iter()
                    .all(|(it, ..)| it.value.id() != rules.value.id())
            };
            let Some(rules) = loader
                .find(saved.kind, &saved.name)
                .and_then(|it| it.info::<Rules>())
            else {
                if !saved.links.ends.is_empty() {
                    loader.pass_over(&saved.name);
                }
                let mut met = stores(&world.extensions).iter().map(|(rules, _)| *rules);
                match met.find(|it| saved.name.is(it.value.data.ty) && is_free(it)) {
                    Some(rules) => revived.known.push((rules, None, saved.reports)),
                    None => revived
                        .awaited
                        .push((saved.name.text(), saved.kind, saved.reports)),
                }
                continue;
            };
            check(is_free(rules), "it has one tuple or relation twice")?;
            let contents = match (&rules.origin, saved.matcher) {
                (Origin::Hand(options), _) => {
                    let (table, edges) =
                        relation::revive(&saved.links, (rules, *options), storage, loader)?;
                    if HAS_FILES && revived.is_file {
                        births.extend(edges.links().iter().map(|it| it.born));
                    }
                    Some((Source::Hand(table), edges))
                }
                (Origin::Rule(matching), Some(matcher)) => {
                    let (matcher, edges) =
                        matcher.revive(&saved.links, (rules, matching), storage, loader)?;
                    Some((Source::Rule(Box::new(matcher)), edges))
                }
                (Origin::Rule(_), None) => {
                    check(
                        saved.links.ends.is_empty(),
                        "a tuple has pairs and no members",
                    )?;
                    None
                }
            };
            revived.known.push((rules, contents, saved.reports));
        }
        if HAS_FILES {
            births.sort_unstable();
            check(
                births.is_sorted_by(|a, b| a < b),
                "two links were made at one time",
            )?;
        }
        Ok(revived)
    }
}

impl RevivedStores {
    /// Follows a restore of `world`. It runs no user code, and gives the states that it displaced.
    #[must_use = "dropping it runs user code"]
    pub(crate) fn restore(
        mut self,
        world: &mut World,
        readers: &mut RestoredReaders,
    ) -> impl Sized + use<> {
        replace_awaited(world, Awaited::default());
        for (rules, ..) in &self.known {
            StoreId::find_or_add(world, rules);
            if rules.declared().relation {
                relation::expect_links(world);
            }
        }
        let mut displaced = Vec::new();
        for (rules, id) in stores(&world.extensions).iter().copied() {
            let position = self
                .known
                .iter()
                .position(|(it, ..)| it.value.id() == rules.value.id());
            let (_, contents, reports) = position
                .map_or((rules, None, SavedReports::default()), |it| {
                    self.known.swap_remove(it)
                });
            let store = id.get_mut(&mut world.observers);
            store.dormant = contents.is_none() && !store.claims.any();
            let (source, edges) = contents
                .unwrap_or_else(|| (Source::new(rules, &world.storage), Edges::new(&rules.value)));
            store.source = source;
            displaced.push(store.edges.restore(edges, reports, self.is_file, readers));
        }
        let restore = |(name, kind, reports): (_, _, SavedReports)| {
            let mut logs = Default::default();
            reports.restore(&mut logs, readers);
            (name, (kind, logs))
        };
        replace_awaited(
            world,
            Awaited(self.awaited.into_iter().map(restore).collect()),
        );
        displaced
    }
}
