//! What pairing and the jobs of an update do to the obvious world.

use std::collections::BTreeSet;

use ecs::Entity;

use super::{Cell, Obvious};
use crate::model::data::{Part, are_paired};
use crate::model::game::{Answer, Seen};
use crate::model::indexes::Indexed;
use crate::model::look::Pairing;
use crate::model::relations::{Bond, Tie};

impl Obvious {
    /// Pairs the enabled members that lack a pair, and gives the pairs of enabled entities.
    pub fn pair(&mut self) -> Vec<Pairing> {
        let mut shapes: Vec<_> = [Part::Dense, Part::Sparse]
            .into_iter()
            .flat_map(|part| self.visible(part).map(move |it| (it, part)))
            .collect();
        shapes.sort();
        let known: BTreeSet<_> = self
            .pairs
            .iter()
            .map(|pair| (pair.a, pair.b, pair.implementer))
            .collect();
        for a in self.visible(Part::Dense).collect::<Vec<_>>() {
            for &(b, implementer) in &shapes {
                let (state, other) = (
                    self.value(a, Part::Dense).unwrap(),
                    self.value(b, implementer).unwrap(),
                );
                if a != b && are_paired(state, other) && !known.contains(&(a, b, implementer)) {
                    self.pairs.push(Pairing {
                        a,
                        b,
                        implementer,
                        state,
                    });
                }
            }
        }
        self.pairs
            .iter()
            .filter(|pair| self.is_shown(pair))
            .copied()
            .collect()
    }

    fn is_shown(&self, pair: &Pairing) -> bool {
        !self.is_hidden(pair.a) && !self.is_hidden(pair.b)
    }

    /// The links of enabled entities, by relation and then oldest first.
    pub fn visited_links(&self) -> Vec<Tie> {
        let mut all = self.ties.all.clone();
        all.retain(|it| !self.is_hidden(it.a) && !self.is_hidden(it.b));
        all.sort_by_key(|it| it.bond);
        all
    }

    /// Requires that just the entities with mail have answered, and does what they did.
    pub fn answer(&mut self, answers: &[Answer]) {
        let mut mail = std::mem::take(&mut self.mail);
        mail.retain(|to, _| self.visible(Part::Dense).any(|it| it == *to));
        for answer in answers {
            assert_eq!(mail.remove(&answer.entity).as_ref(), Some(&answer.mail));
            self.pings.extend(&answer.mail);
            self.spawn(answer.spawned, &[Part::Dense], answer.mail[0]);
        }
        assert!(mail.is_empty(), "nobody got {mail:?}");
    }

    /// The jobs that follow the commands of an update.
    pub fn run_jobs(&mut self) -> Seen {
        self.visible(Part::Sparse)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|entity| self.write(entity));
        for index in 0..self.pairs.len() {
            self.pairs[index].state += u32::from(self.is_shown(&self.pairs[index]));
        }
        let mut sources = BTreeSet::from_iter(self.alive().filter(|it| !self.is_hidden(*it)));
        for tie in &mut self.ties.all {
            tie.value += u32::from(tie.bond == Bond::Likes && sources.remove(&tie.a));
        }
        let wide = self.visible(Part::Wide).collect();
        let before = std::mem::replace(&mut self.wide, wide);
        self.updates += 1;
        let removed = std::mem::take(&mut self.removed).into_iter();
        let is_read = |it: &(Part, _)| matches!(it.0, Part::Dense | Part::Sparse | Part::Cleanup);
        Seen {
            changed: self.news(Part::Dense, |cell| &mut cell.changed),
            added: self.news(Part::Sparse, |cell| &mut cell.added),
            entered: self.wide.difference(&before).copied().collect(),
            left: before.difference(&self.wide).copied().collect(),
            removed: ecs_tests::sorted(removed.filter(is_read)),
            pings: std::mem::take(&mut self.pings),
            updates: self.updates,
            links: self.ties.take_reports(),
            indexed: Indexed::scan(&self.entities()),
        }
    }

    fn news(&mut self, part: Part, flag: fn(&mut Cell) -> &mut bool) -> Vec<Entity> {
        let mut entities: Vec<_> = self.visible(part).collect();
        entities.retain(|it| {
            std::mem::take(flag(self.thing(*it).unwrap().cells.get_mut(&part).unwrap()))
        });
        entities
    }
}
