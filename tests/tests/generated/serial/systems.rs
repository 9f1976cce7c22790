//! What one run of a system does in the serial model.

use std::collections::BTreeMap;

use super::stores::Indexed;
use super::{Command, Effects, Event, Row, Run};
use crate::support::{IMPLEMENTERS, Values, mix, some, sum};
use crate::syntax::{Filter, Mode, Param, Query, Term, indexed, is_spatial};

impl Run<'_> {
    /// Brings an index up to date.
    pub(super) fn index(&mut self, index: usize) {
        let query = indexed(index);
        let hashes = (0..self.rows.len()).filter_map(|row| self.visit(0, &query, row, 0));
        self.indexes[index] = Indexed::new(hashes.collect());
    }

    pub(super) fn search(&self, index: usize, hash: u64) -> u64 {
        match is_spatial(index) {
            true => mix(hash, self.indexes[index].around(hash)),
            false => mix(hash, self.indexes[index].count(hash)),
        }
    }

    pub(super) fn system(&mut self, index: usize) -> Vec<Command> {
        for param in &self.systems[index].params {
            if let Param::Index(it) = *param {
                self.index(it);
            }
        }
        self.now += 1;
        let (now, mut effects) = (self.now, Effects::default());
        match &self.systems[index].each {
            None => self.call(index, None, &[], index as u64, &mut effects),
            Some(query) => {
                let mut calls = 0;
                for (row, mail) in self.candidates(index) {
                    if let Some(hash) = self.visit(index, query, row, index as u64) {
                        self.call(index, Some(row), &mail, hash, &mut effects);
                        calls += 1;
                    }
                }
                self.crowded.extend((calls >= 64).then_some(index));
            }
        }
        for (log, sent) in self.events.iter_mut().zip(effects.events) {
            log.extend(sent);
        }
        let memory = &mut self.memories[index];
        let hidden = |at: usize| self.rows[at].as_ref().filter(|row| row.values.disabled);
        memory.missed.retain(|(at, _)| hidden(*at).is_some());
        for component in self.systems[index].watched() {
            let is_new = |row: &Row| (memory.last_run + 1..now).contains(&row.changed[component]);
            let rows = (0..self.rows.len()).filter(|at| hidden(*at).is_some_and(is_new));
            memory.missed.extend(rows.map(|at| (at, component)));
        }
        memory.last_run = self.now;
        effects.commands
    }

    /// The rows that a per-entity system is called for if they match, each with its mail.
    fn candidates(&mut self, index: usize) -> Vec<(usize, Vec<u64>)> {
        let Some(event) = self.systems[index].inbox() else {
            return (0..self.rows.len()).map(|row| (row, Vec::new())).collect();
        };
        let (log, mut mail) = (&self.events[event], BTreeMap::<_, Vec<_>>::new());
        let first = std::mem::replace(&mut self.memories[index].mail_read, log.len());
        for event in &log[first..] {
            if let Some(row) = event.to {
                mail.entry(row).or_default().push(event.value);
            }
        }
        mail.into_iter().collect()
    }

    fn call(
        &mut self,
        index: usize,
        row: Option<usize>,
        mail: &[u64],
        mut hash: u64,
        effects: &mut Effects,
    ) {
        let (mut to, mut peer) = (row, None);
        for (position, param) in self.systems[index].params.iter().enumerate() {
            match *param {
                Param::Query(ref query) => {
                    let rows = 0..self.rows.len();
                    let hashes = rows.filter_map(|row| self.visit(index, query, row, hash));
                    hash = mix(hash, sum(hashes));
                }
                Param::Resource(Mode::Write, it) if row.is_some() => {
                    self.resources[it] = self.resources[it].wrapping_add(hash);
                }
                Param::Reduce(it) => self.resources[it] = self.resources[it].wrapping_add(hash),
                Param::Resource(mode, it) => {
                    hash = mix(hash, self.resources[it]);
                    if mode == Mode::Write {
                        self.resources[it] = hash;
                    }
                }
                Param::Event(Mode::Write, it) => {
                    effects.events[it].extend(some(hash).map(|value| Event { value, to }));
                }
                Param::Event(Mode::Read, it) => {
                    let read = self.memories[index].events_read.entry(position);
                    let first = std::mem::replace(read.or_default(), self.events[it].len());
                    hash = mix(
                        hash,
                        sum(self.events[it][first..].iter().map(|it| it.value)),
                    );
                }
                Param::Inbox(_) => hash = mail.iter().copied().fold(hash, mix),
                Param::World(mode) => {
                    hash = mix(hash, self.digest());
                    if mode == Mode::Write {
                        self.spawn_now(hash);
                    }
                }
                Param::Commands => match row {
                    Some(row) => {
                        let youngest = self.breed_later(&mut effects.commands, row, hash);
                        to = Some(youngest);
                        effects
                            .commands
                            .push(Command::Relink(row, peer.unwrap_or(youngest), hash));
                        effects.commands.push(Command::Change(row, hash));
                    }
                    None => to = Some(self.spawn_later(&mut effects.commands, hash)),
                },
                Param::Index(it) => hash = self.search(it, hash),
                Param::Links(mode, it) => {
                    let links = &mut self.relations[it];
                    let Some(row) = row else {
                        hash = mix(hash, links.count() as u64);
                        continue;
                    };
                    hash = links.targets(row).iter().map(|it| it.1).fold(hash, mix);
                    peer = links.targets(row).first().map(|it| it.0);
                    match (mode, peer) {
                        (Mode::Read, _) => hash = mix(hash, links.incoming(row)),
                        (Mode::Write, Some(peer)) => links.set(row, peer, Some(hash)),
                        (Mode::Write, None) => {}
                    }
                }
                Param::Scratch => hash = some(hash).fold(hash, mix),
                Param::Local if row.is_none() => {
                    hash = mix(hash, self.memories[index].local);
                    self.memories[index].local = hash;
                }
                // These change only the trace.
                Param::Local | Param::Random => {}
            }
        }
        self.seen = self.seen.wrapping_add(hash);
    }

    /// Reads and writes a row's terms, if it matches.
    fn visit(&mut self, system: usize, query: &Query, row: usize, mut hash: u64) -> Option<u64> {
        let (at, memory) = (row, &self.memories[system]);
        let row = self.rows[at].as_mut()?;
        let Values {
            kind,
            disabled,
            components,
        } = row.values;
        if disabled != query.filters.contains(&Filter::Disabled) {
            return None;
        }
        let was_missed = |it| !disabled && memory.missed.contains(&(at, it));
        let has = |it: usize| components[it].is_some();
        let passes = |filter: &Filter| match *filter {
            Filter::With(it) => has(it),
            Filter::Without(it) => !has(it),
            Filter::Changed(it) => has(it) && (row.changed[it] > memory.last_run || was_missed(it)),
            Filter::Disabled => true,
            Filter::AnyOf(a, b) => has(a) || has(b),
            Filter::Kind(it) => kind == Some(it),
        };
        let is_there = |term: &Term| match *term {
            Term::Plain(_, it) => has(it),
            Term::Contract(_, it) => IMPLEMENTERS[it].iter().copied().any(has),
            Term::Optional(..) | Term::Has(_) => true,
        };
        if !query.filters.iter().all(passes) || !query.terms.iter().all(is_there) {
            return None;
        }
        for term in &query.terms {
            let (mode, components) = match term {
                Term::Plain(mode, it) | Term::Optional(mode, it) => (mode, &[*it][..]),
                Term::Contract(mode, it) => (mode, IMPLEMENTERS[*it]),
                Term::Has(it) => {
                    hash = mix(hash, u64::from(!has(*it)));
                    continue;
                }
            };
            for &it in components {
                if let Some(value) = &mut row.values.components[it] {
                    hash = mix(hash, *value);
                    if *mode == Mode::Write {
                        (*value, row.changed[it]) = (hash, self.now);
                    }
                }
            }
        }
        Some(hash)
    }
}
