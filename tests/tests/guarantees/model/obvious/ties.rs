//! The links of the obvious world: one list, oldest first.

use ecs::Entity;

use crate::model::relations::{Bond, Report, Tie};

#[derive(Clone, Default)]
pub struct Ties {
    pub all: Vec<Tie>,
    began: Vec<Report>,
    ended: Vec<Report>,
}

impl Bond {
    pub fn is(self, option: &str) -> bool {
        self.options().contains(&option)
    }

    /// The two ends as `Pairs` gives them.
    fn ends(self, a: Entity, b: Entity) -> (Entity, Entity) {
        match self.is("symmetric") {
            true => (a.min(b), a.max(b)),
            false => (a, b),
        }
    }
}

impl Tie {
    fn report(&self) -> Report {
        (self.bond, self.a, self.b)
    }

    fn touches(&self, entity: Entity) -> bool {
        self.a == entity || self.b == entity
    }

    fn reversed(mut self) -> Self {
        (self.a, self.b) = (self.b, self.a);
        self
    }
}

impl Ties {
    /// Takes over links that have all been reported.
    pub fn adopt(all: Vec<Tie>) -> Self {
        Self {
            all,
            ..Self::default()
        }
    }

    fn leads(&self, bond: Bond, from: Entity, to: Entity) -> bool {
        let mut next = (self.all.iter()).filter(|it| it.bond == bond && it.a == from);
        from == to || next.any(|it| self.leads(bond, it.b, to))
    }

    /// Tells whether the link was accepted.
    pub fn link(&mut self, bond: Bond, a: Entity, b: Entity, value: u32) -> bool {
        if a == b || bond.is("acyclic") && self.leads(bond, b, a) {
            return false;
        }
        let (a, b) = bond.ends(a, b);
        if let Some(old) = self.all.iter_mut().find(|it| it.report() == (bond, a, b)) {
            old.value = value;
            return true;
        }
        let is_rival = |old: &Tie| match bond.is("symmetric") {
            true => bond.is("one_target") && (old.touches(a) || old.touches(b)),
            false => bond.is("one_target") && old.a == a || bond.is("one_source") && old.b == b,
        };
        self.end(|old| old.bond == bond && is_rival(old));
        self.all.push(Tie { bond, a, b, value });
        self.began.push((bond, a, b));
        true
    }

    pub fn unlink(&mut self, bond: Bond, a: Entity, b: Entity) {
        let (a, b) = bond.ends(a, b);
        self.end(|it| it.report() == (bond, a, b));
    }

    /// Ends the links of an entity that is despawned, and gives the sources that die with it.
    pub fn sever(&mut self, entity: Entity) -> Vec<Entity> {
        let ended = self.end(|it| it.touches(entity)).into_iter();
        let fatal = ended.filter(|it| it.b == entity && it.bond.is("despawn_with_target"));
        fatal.map(|it| it.a).collect()
    }

    pub fn end(&mut self, ends: impl Fn(&Tie) -> bool) -> Vec<Tie> {
        let ended = Vec::from_iter(self.all.extract_if(.., |it| ends(it)));
        self.ended.extend(ended.iter().map(Tie::report));
        ended
    }

    /// What began, by relation and then in order, and what ended, sorted.
    pub fn take_reports(&mut self) -> [Vec<Report>; 2] {
        self.began.sort_by_key(|it| it.0);
        self.ended.sort();
        [&mut self.began, &mut self.ended].map(std::mem::take)
    }

    /// The targets and the sources, by relation and then by entity.
    pub fn sides(&self) -> [Vec<Tie>; 2] {
        [std::convert::identity, Tie::reversed].map(|turn| {
            let mut side = Vec::new();
            for &tie in &self.all {
                side.push(turn(tie));
                side.extend(tie.bond.is("symmetric").then_some(turn(tie).reversed()));
            }
            side.sort_by_key(|it| (it.bond, it.a));
            side
        })
    }

    /// What a restore of this moment gives.
    pub fn saved(&self) -> Self {
        let mut saved = self.clone();
        let transient = saved.all.iter_mut().filter(|it| it.bond.is("transient"));
        transient.for_each(|it| it.value = 0);
        saved
    }
}
