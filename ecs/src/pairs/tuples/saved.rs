//! The members of a tuple and its pending work, as a snapshot or a save holds them.

use std::sync::Arc;

use super::index::{PairCode, PairIndex};
use super::matcher::{Matcher, Note, PendingWork, Scratch};
use super::rules::PairRules;
use crate::error::Error;
use crate::meta::data::Namespace;
use crate::meta::entity::Entity;
use crate::meta::saved_name::SavedName;
use crate::pairs::declare::{Matching, Rules};
use crate::pairs::edges::Edges;
use crate::pairs::edges::members::{
    MemberId, MemberSet, MemberSide, Members, Status, members_of, present_row,
};
use crate::pairs::edges::saved::SavedLinks;
use crate::spatial::broad_phase::KeyHashes;
use crate::storage::Storage;
use crate::storage::loader::{Loader, check};
use crate::storage::saver::{HAS_FILES, Purpose, SavedTick, Saver};
use crate::storage::ticks::Tick;

/// The most members that a file may give one entity.
const MOST_MEMBERS: usize = 1024;

const HIDDEN: u8 = 1;
const PAIRED: u8 = 2;
const UNPAIRED: u8 = 4;
const CHANGED: u8 = 8;
/// A part of it was removed or replaced, so it ends when the world next settles.
const VOID: u8 = 16;

/// An entity, a position among the components, a side, and flags.
type SavedMember = (Entity, Option<u32>, MemberSide, u8);

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::pairs) struct SavedMatcher {
    components: Vec<SavedName>,
    /// By id.
    members: Vec<Option<SavedMember>>,
    /// The ids of each link's members.
    links: Vec<[u32; 2]>,
    checked: SavedTick,
    refused: bool,
    /// The members whose keys have changed since they were last paired, and under which they are still found.
    stale: Vec<(u32, KeyHashes)>,
    /// A copy has these, and a load works them out again.
    #[cfg_attr(feature = "serde", serde(skip))]
    caches: Option<Arc<Caches>>,
}

struct Caches {
    pair_rules: Box<dyn PairRules>,
    notes: Vec<Note>,
}

impl Matcher {
    pub(in crate::pairs) fn add_landmarks(&self, landmarks: &mut Vec<Tick>) {
        landmarks.push(self.pending.checked);
    }

    /// # Safety
    /// `edges` and `storage` are this matcher's, and nothing writes the parts of the sides during the call.
    pub(in crate::pairs) unsafe fn save(
        &self,
        edges: &Edges,
        storage: &Storage,
        saver: &Saver<'_>,
    ) -> SavedMatcher {
        let PendingWork {
            notes,
            unpaired,
            changed,
            void,
            checked,
            refused,
        } = &self.pending;
        let (all, is_copy) = (&edges.members, saver.purpose == Purpose::Copy);
        let mut void = void.clone();
        if HAS_FILES && !is_copy {
            self.add_void(all, storage, &mut void);
        }
        let mut components = Vec::new();
        let save = |id: MemberId| {
            let member = Some(all[id]).filter(|it| it.status != Status::Gone)?;
            let component = member.component.filter(|_| !void.contains(id)).map(|own| {
                let known = components.iter().position(|it| *it == own);
                known.unwrap_or_else(|| {
                    components.push(own);
                    components.len() - 1
                }) as u32
            });
            let flags = [
                (member.status == Status::Hidden, HIDDEN),
                (member.paired, PAIRED),
                (unpaired.contains(id), UNPAIRED),
                (changed.contains(id), CHANGED),
                (void.contains(id), VOID),
            ];
            let flags = flags
                .iter()
                .map(|(is_set, flag)| u8::from(*is_set) * flag)
                .sum();
            Some((member.entity, component, member.side, flags))
        };
        let members = all.ids().map(save).collect();
        let mut stale = Vec::new();
        // With `bounds`, only `recheck` pairs, and that first updates what has changed.
        if HAS_FILES && !is_copy && self.matching.selective && !self.rules.declared().bounded {
            let settled = |it: &MemberId| !void.contains(*it) && !unpaired.contains(*it);
            let ids: Vec<_> = all
                .ids()
                .filter(|it| all[*it].status == Status::Visible)
                .filter(settled)
                .collect();
            let mut current = (self.matching.judge)();
            // SAFETY: the rules are new, and the caller keeps writers away.
            unsafe { current.update_bounds(storage, all, &ids) };
            let keys = ids.iter().map(|it| (*it, self.pair_rules.key_hashes(*it)));
            stale.extend(
                keys.filter(|(id, it)| *it != current.key_hashes(*id))
                    .map(|(id, it)| (id.index() as u32, it)),
            );
        }
        SavedMatcher {
            members,
            components: components
                .iter()
                .map(|it| saver.name(storage.ty(*it).data))
                .collect(),
            links: edges
                .live_links()
                .map(|it| it.ids.map(|id| id.index() as u32))
                .collect(),
            checked: saver.tick(*checked),
            refused: *refused,
            stale,
            caches: is_copy.then(|| {
                Arc::new(Caches {
                    pair_rules: self.pair_rules.duplicate(),
                    notes: notes.clone(),
                })
            }),
        }
    }

    /// Adds the members that will end when the notes are read, and any that do not fit their side.
    fn add_void(&self, members: &Members, storage: &Storage, void: &mut MemberSet) {
        let sides = self.rules.declared().sides;
        for (entity, component) in &self.pending.notes {
            for id in members
                .at(*entity)
                .filter(|it| members[*it].entity == *entity)
            {
                if component
                    .is_some_and(|it| members[id].has(storage, members[id].side.parts(sides), it))
                {
                    void.insert(id);
                }
            }
        }
        for id in members
            .ids()
            .filter(|it| members[*it].status != Status::Gone)
        {
            let (member, mut fits) = (members[id], false);
            if let Some(row) = present_row(storage, member.entity) {
                members_of(row, member.side.parts(sides), |it| {
                    fits |= it == member.component
                });
            }
            if !fits || self.pair_rules.is_mirrored() != (member.side == MemberSide::Either) {
                void.insert(id);
            }
        }
    }
}

impl SavedMatcher {
    /// `storage` has met the components of a copy, and has the entities of a file.
    pub(in crate::pairs) fn revive(
        self,
        links: &SavedLinks,
        (rules, matching): (&'static Rules, &'static Matching),
        storage: &Storage,
        loader: &mut Loader<'_>,
    ) -> Result<(Matcher, Edges), Error> {
        let (members, mut pending) = self.revive_members(storage, loader)?;
        let id = |id: u32| Some(self.members.get(id as usize)?.as_ref()?.0);
        let is_its_own = |(ids, ends): (&[u32; 2], &[Entity; 2])| {
            ids.map(id) == ends.map(Some) && ends[0].index() != ends[1].index()
        };
        check(
            self.links.iter().zip(&links.ends).all(is_its_own),
            "a pair has the wrong members",
        )?;
        let ids: Vec<_> = self.links.iter().map(|it| it.map(MemberId::at)).collect();
        let mut edges = links.revive(&rules.value, members, ids, loader)?;
        for ids in &self.links {
            ids.iter()
                .for_each(|id| edges.members[MemberId::at(*id)].paired = true);
        }
        let codes = edges.links().iter().map(|it| PairCode::of(it.ids));
        let index = PairIndex::of(codes, edges.members.id_bound());
        check(
            index.codes().is_sorted_by(|a, b| a < b),
            "it has a pair twice",
        )?;

        pending
            .notes
            .extend(self.caches.iter().flat_map(|it| &it.notes));
        let mut matcher = Matcher {
            rules,
            matching,
            pair_rules: (self.caches.as_ref())
                .map_or_else(matching.judge, |it| it.pair_rules.duplicate()),
            index,
            pending,
            last_birth: edges.links().last().map_or(Tick::NEVER, |it| it.born),
            scratch: Scratch::default(),
        };
        if HAS_FILES && self.caches.is_none() {
            self.rebuild_caches(&mut matcher, &edges.members, storage);
        }
        Ok((matcher, edges))
    }

    fn revive_members(
        &self,
        storage: &Storage,
        loader: &Loader<'_>,
    ) -> Result<(Members, PendingWork), Error> {
        loader.check_spread(self.members.iter().flatten().map(|it| it.0))?;
        let find = |name| storage.id_of(loader.find(Namespace::Component, name)?.ty.id);
        let components: Vec<_> = self.components.iter().map(find).collect();
        let (mut members, mut pending) = (Members::default(), PendingWork::default());
        for member in &self.members {
            let Some((entity, component, side, flags)) = *member else {
                members.add_gone();
                continue;
            };
            let component = component.and_then(|it| *components.get(it as usize)?);
            if HAS_FILES && loader.is_file() {
                let is_other = |it: MemberId| {
                    let other = members[it];
                    other.entity == entity
                        && (flags & VOID != 0
                            || pending.void.contains(it)
                            || (other.side, other.component) != (side, component))
                };
                let holds =
                    members.at(entity).all(is_other) && members.at(entity).count() < MOST_MEMBERS;
                check(holds, "a tuple has a member twice")?;
            }
            let id = members.add(storage, entity, component, side);
            members[id].paired = flags & PAIRED != 0;
            if flags & HIDDEN == 0 {
                members.set_status(id, Status::Visible);
            }
            let sets = [
                (UNPAIRED, &mut pending.unpaired),
                (CHANGED, &mut pending.changed),
                (VOID, &mut pending.void),
            ];
            sets.into_iter()
                .filter(|(flag, _)| flags & flag != 0)
                .for_each(|(_, set)| set.insert(id));
        }
        members.release_gone();
        (pending.checked, pending.refused) = (loader.tick(self.checked), self.refused);
        Ok((members, pending))
    }

    /// Notes every entity that may be a member, and gives those that stay their proxies.
    fn rebuild_caches(&self, matcher: &mut Matcher, members: &Members, storage: &Storage) {
        let mut void = core::mem::take(&mut matcher.pending.void);
        matcher.add_void(members, storage, &mut void);
        matcher.note_all(storage);
        let ids = || {
            members
                .ids()
                .filter(|it| members[*it].status != Status::Gone)
        };
        (matcher.pending.notes).extend(ids().map(|it| (members[it].entity, None)));
        let ids: Vec<_> = ids()
            .filter(|it| members[*it].status == Status::Visible && !void.contains(*it))
            .collect();
        // SAFETY: the rules are new, and nobody else has the storage of a file yet.
        unsafe { matcher.pair_rules.update_bounds(storage, members, &ids) };
        let stale = self
            .stale
            .iter()
            .map(|(id, keys)| (MemberId::at(*id), *keys));
        let stale = stale.filter(|(id, _)| ids.binary_search(id).is_ok());
        matcher.pair_rules.set_key_hashes(&stale.collect());
        // The copy is tied to no storage.
        matcher.pair_rules = matcher.pair_rules.duplicate();
        matcher.pending.void = void;
    }
}
