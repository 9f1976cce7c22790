//! The events of a world, as a snapshot or a save holds them.

use core::any::Any;
use std::sync::Arc;

use super::{AnyLog, EventInfo, Events};
use crate::error::Error;
use crate::meta::data::Namespace;
use crate::meta::saved_name::SavedName;
use crate::storage::TypeMap;
use crate::storage::blob_vec::BlobVec;
use crate::storage::loader::{Loader, check};
use crate::storage::saver::{Purpose, Saver, ValuesId};
use crate::world::log::Log;
use crate::world::log::saved::{ReaderIds, RestoredReaders, SavedLog};

/// The events of one type.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::world) struct SavedEvents {
    name: SavedName,
    values: Option<ValuesId>,
    log: SavedLog,
}

#[derive(Default)]
pub(in crate::world) struct RevivedEvents {
    logs: Vec<(&'static EventInfo, SavedLog, BlobVec)>,
    awaited: Vec<(Arc<str>, SavedLog)>,
}

impl Events {
    /// # Safety
    /// Nothing sends events.
    pub(in crate::world) unsafe fn save(
        &self,
        saver: &mut Saver<'_>,
        readers: &ReaderIds,
    ) -> Result<Vec<SavedEvents>, Error> {
        // SAFETY: the caller keeps senders away from every log.
        let logs = self.logs.iter().map(|log| unsafe { log.read() });
        let logs = logs.map(|log| (saver.name(log.info().value.data), Ok(log)));
        let awaited = self.awaited.iter().map(|(name, log)| (name, Err(log)));
        let mut all = Vec::new();
        for (name, log) in saver.in_order(logs.chain(awaited)) {
            let (values, log) = match log {
                Ok(log) => {
                    let only_for = (saver.purpose == Purpose::Checksum).then_some(readers);
                    (
                        saver.values(log.values(only_for))?,
                        saver.record(|| log.save(readers)),
                    )
                }
                Err(awaited) => (None, saver.record(|| awaited.save(readers))),
            };
            let log = if values.is_some() {
                log
            } else {
                log.without_items()
            };
            all.extend(
                (values.is_some() || !log.is_blank()).then_some(SavedEvents { name, values, log }),
            );
        }
        Ok(all)
    }

    pub(in crate::world) fn revive(
        &mut self,
        saved: Vec<SavedEvents>,
        loader: &mut Loader<'_>,
    ) -> Result<RevivedEvents, Error> {
        let mut revived = RevivedEvents::default();
        let met: Vec<_> = self.iter_mut().map(|log| log.info()).collect();
        for SavedEvents { name, values, log } in saved {
            let is_free = |info: &EventInfo| {
                revived
                    .logs
                    .iter()
                    .all(|(it, ..)| it.value.id() != info.value.id())
            };
            let known = loader
                .find(Namespace::Event, &name)
                .and_then(|it| it.info::<EventInfo>());
            check(known.is_none_or(is_free), "it has one type of event twice")?;
            let items = match known {
                Some(info) => loader.take(values, info.value, 0)?,
                None => {
                    values.inspect(|_| loader.pass_over(&name));
                    None
                }
            };
            let log = if items.is_some() {
                log
            } else {
                log.without_items()
            };
            log.check(items.as_ref().map_or(0, BlobVec::len))?;
            let met = || {
                met.iter()
                    .copied()
                    .find(|it| name.is(it.value.data.ty) && is_free(it))
            };
            match known.or_else(met) {
                Some(info) => revived.logs.push((
                    info,
                    log,
                    items.unwrap_or_else(|| BlobVec::new(info.value)),
                )),
                None => revived.awaited.push((name.text(), log)),
            }
        }
        Ok(revived)
    }

    /// Gives the events that it displaced.
    pub(in crate::world) fn restore(
        &mut self,
        revived: RevivedEvents,
        readers: &mut RestoredReaders,
    ) -> Vec<Box<dyn Any>> {
        self.awaited.0.clear();
        let mut by_type: TypeMap<_> = TypeMap::default();
        for (info, log, items) in revived.logs {
            (info.add_log)(self);
            by_type.insert(info.value.id(), (log, items));
        }
        for (name, saved) in revived.awaited {
            let mut log = Log::default();
            log.restore(saved, Vec::new(), readers);
            self.awaited.0.push((name, log));
        }
        let restore = |log: &mut dyn AnyLog| {
            let ty = log.info().value;
            let (saved, items) = by_type
                .remove(&ty.id())
                .unwrap_or_else(|| (SavedLog::default(), BlobVec::new(ty)));
            log.restore(saved, items, readers)
        };
        self.iter_mut().map(restore).collect()
    }
}
