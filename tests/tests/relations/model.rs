//! Random histories, against a plain `Vec` of links.

use std::collections::VecDeque;

use ecs::prelude::*;
use ecs_tests::seeded;
use proptest::prelude::*;

use crate::*;

/// One relation's options, and the calls that name its type.
struct Kind {
    options: &'static str,
    link: fn(&mut World, Entity, Entity, u32) -> bool,
    unlink: fn(&mut World, Entity, Entity) -> Option<u32>,
    check: fn(&mut World, &mut Model, usize),
}

const fn kind<T: Numbered>(options: &'static str) -> Kind {
    Kind {
        options,
        link: |world, a, b, number| world.link(a, b, T::new(number)).is_ok(),
        unlink: |world, a, b| world.unlink::<T>(a, b).unwrap().map(|it| it.number()),
        check: check::<T>,
    }
}

const KINDS: [Kind; 9] = [
    kind::<Likes>(""),
    kind::<Follows>("one_target"),
    kind::<Owns>("one_source"),
    kind::<Rides>("one_target one_source"),
    kind::<Knows>("symmetric"),
    kind::<Married>("symmetric one_target"),
    kind::<Needs>("acyclic"),
    kind::<PartOf>("despawn_with_target"),
    kind::<Inside>("one_target acyclic despawn_with_target"),
];

fn has(kind: usize, option: &str) -> bool {
    KINDS[kind].options.contains(option)
}

#[derive(Clone, Copy)]
struct Link {
    kind: usize,
    a: Entity,
    b: Entity,
    number: u32,
}

#[derive(Clone, Default)]
struct Model {
    alive: Vec<Entity>,
    links: Vec<Link>,
    reports: [Reports; KINDS.len()],
}

impl Model {
    fn find(&self, kind: usize, a: Entity, b: Entity) -> Option<usize> {
        let joins =
            |it: &Link| (it.a, it.b) == (a, b) || (it.b, it.a) == (a, b) && has(kind, "symmetric");
        (self.links.iter()).position(|it| it.kind == kind && joins(it))
    }

    fn end(&mut self, mut ends: impl FnMut(&Link) -> bool) -> Vec<Link> {
        let ended = Vec::from_iter(self.links.extract_if(.., |it| ends(it)));
        (ended.iter()).for_each(|it| self.reports[it.kind].ended.push((it.a, it.b)));
        ended
    }

    fn leads(&self, kind: usize, from: Entity, to: Entity) -> bool {
        let mut reached = vec![from];
        let is_next = |it: &&Link, reached: &[Entity]| {
            it.kind == kind && reached.contains(&it.a) && !reached.contains(&it.b)
        };
        while let Some(link) = self.links.iter().find(|it| is_next(it, &reached)) {
            reached.push(link.b);
        }
        reached.contains(&to)
    }

    fn link(&mut self, kind: usize, a: Entity, b: Entity, number: u32) -> bool {
        if a == b || has(kind, "acyclic") && self.leads(kind, b, a) {
            return false;
        }
        if let Some(at) = self.find(kind, a, b) {
            self.links[at].number = number;
            return true;
        }
        let is_symmetric = has(kind, "symmetric");
        let (a, b) = if is_symmetric {
            (a.min(b), a.max(b))
        } else {
            (a, b)
        };
        self.end(|it| {
            let touches = [it.a, it.b].iter().any(|end| [a, b].contains(end));
            it.kind == kind
                && (has(kind, "one_target") && (it.a == a || is_symmetric && touches)
                    || has(kind, "one_source") && it.b == b)
        });
        self.links.push(Link { kind, a, b, number });
        self.reports[kind].began.push((a, b));
        true
    }

    fn unlink(&mut self, kind: usize, a: Entity, b: Entity) -> Option<u32> {
        let number = self.links[self.find(kind, a, b)?].number;
        Some(self.end(|it| it.number == number)[0].number)
    }

    fn despawn(&mut self, entity: Entity) {
        let mut doomed = VecDeque::from([entity]);
        while let Some(entity) = doomed.pop_front() {
            self.alive.retain(|it| *it != entity);
            let mut ended = self.end(|it| it.a == entity || it.b == entity);
            ended.retain(|it| it.b == entity && has(it.kind, "despawn_with_target"));
            doomed.extend(ended.iter().map(|it| it.a));
        }
    }
}

fn check<T: Numbered>(world: &mut World, model: &mut Model, kind: usize) {
    assert_eq!(
        reports::<T>(world),
        std::mem::take(&mut model.reports[kind])
    );
    let own = Vec::from_iter(model.links.iter().filter(|it| it.kind == kind));
    assert_eq!(
        pairs::<T>(world),
        Vec::from_iter(own.iter().map(|it| (it.a, it.b)))
    );
    let (links, both) = (world.links::<T>(), has(kind, "symmetric"));
    assert_eq!(links.count(), own.len());
    for it in &own {
        assert_eq!(links.get(it.a, it.b).map(T::number), Some(it.number));
    }
    for &entity in &model.alive {
        for (found, is_source) in [
            (links.targets(entity), true),
            (links.sources(entity), false),
        ] {
            let expected = own.iter().filter_map(|it| match entity {
                _ if it.a == entity && (is_source || both) => Some((it.b, it.number)),
                _ if it.b == entity && (!is_source || both) => Some((it.a, it.number)),
                _ => None,
            });
            let found = found.map(|(other, it)| (other, it.number()));
            assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
        }
    }
}

fn play(seed: u64, entities: usize, kinds: &[usize]) {
    let (mut world, mut model) = (World::new(), Model::default());
    let (mut idle, mut random) = (
        Idle::new(&mut world).unwrap(),
        fastrand::Rng::with_seed(seed),
    );
    let check_all = |world: &mut World, model: &mut Model| {
        assert!(world.entities().eq(ecs_tests::sorted(model.alive.clone())));
        (kinds.iter()).for_each(|&kind| (KINDS[kind].check)(world, model, kind));
    };
    check_all(&mut world, &mut model);
    let mut saved = (idle.snapshot(&world).unwrap(), model.clone());
    for number in 0..1000 {
        model
            .alive
            .extend(world.spawn_batch(vec![(); entities - model.alive.len()]));
        let kind = *random.choice(kinds).unwrap();
        let [a, b] = [(); 2].map(|()| *random.choice(&model.alive).unwrap());
        match random.u16(..1000) {
            0 => {
                world.clear();
                model.end(|_| true);
                model.alive.clear();
            }
            1..4 => {
                idle.restore(&mut world, &saved.0).unwrap();
                model = saved.1.clone();
            }
            4..20 => saved = (idle.snapshot(&world).unwrap(), model.clone()),
            20..45 => {
                world.despawn(a).unwrap();
                model.despawn(a);
            }
            45..70 => check_all(&mut world, &mut model),
            70..80 => world.shrink_to_fit(),
            80..250 => assert_eq!(
                (KINDS[kind].unlink)(&mut world, a, b),
                model.unlink(kind, a, b)
            ),
            _ => assert_eq!(
                (KINDS[kind].link)(&mut world, a, b, number),
                model.link(kind, a, b, number)
            ),
        }
    }
    check_all(&mut world, &mut model);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn relations_side_by_side_agree_with_a_list_of_links(
        seed: u64,
        entities in 3..16usize,
        kinds in proptest::sample::subsequence(Vec::from_iter(0..KINDS.len()), 1..=5),
    ) {
        play(seed, entities, &kinds);
    }

    #[test]
    fn a_dense_relation_agrees_with_a_list_of_links(
        seed: u64,
        kind in proptest::sample::select(&[0, 4, 6]),
    ) {
        play(seed, 22, &[kind]);
    }
}
