//! Rebuilding a relation from its links, and checking those against its options.

use rustc_hash::FxHashMap;

use super::table::LinkTable;
use super::upkeep::AllRelations;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::pairs::declare::{LinkRules, Rules};
use crate::pairs::edges::Edges;
use crate::pairs::edges::members::{Members, present_row};
use crate::pairs::edges::saved::SavedLinks;
use crate::storage::Storage;
use crate::storage::loader::{Loader, check, invalid};
use crate::storage::saver::HAS_FILES;
use crate::world::World;

/// `storage` has the entities of a file.
pub(in crate::pairs) fn revive(
    saved: &SavedLinks,
    (rules, options): (&'static Rules, LinkRules),
    storage: &Storage,
    loader: &mut Loader<'_>,
) -> Result<(LinkTable, Edges), Error> {
    if HAS_FILES && loader.is_file() {
        let is_present = |it: &Entity| present_row(storage, *it).is_some();
        check(
            saved.ends.iter().flatten().all(is_present),
            "it has a link to a dead entity",
        )?;
        let ends: Vec<_> = saved.ends.iter().map(|it| it.map(Entity::index)).collect();
        if let Some((_, reason)) = find_breach(&ends, options, rules.unordered) {
            return Err(invalid(format_args!(
                "a link of `{}` {reason}",
                rules.value.data.ty
            )));
        }
    }
    let mut members = Members::default();
    let ids = saved
        .ends
        .iter()
        .map(|it| rules.orient(*it).map(|it| members.find_or_add(it)));
    let ids = ids.collect();
    let edges = saved.revive(&rules.value, members, ids, loader)?;
    Ok((LinkTable::of(options, rules.unordered, &edges), edges))
}

/// Lets despawns and clones find the links that `world` is given.
pub(in crate::pairs) fn expect_links(world: &mut World) {
    world.link_upkeep = Some(&AllRelations);
}

/// The position of a link that `link` would refuse, or that would end another, and why. An entity may
/// have any number.
pub(crate) fn find_breach(
    links: &[[usize; 2]],
    options: LinkRules,
    symmetric: bool,
) -> Option<(usize, &'static str)> {
    let repeated = |mut keys: Vec<([usize; 2], usize)>| {
        keys.sort_unstable();
        keys.windows(2)
            .find(|it| it[0].0 == it[1].0)
            .map(|it| it[1].1)
    };
    let at_most_one = |sides: &[usize]| {
        let ends = sides
            .iter()
            .flat_map(|side| links.iter().map(|it| [it[*side], 0]).zip(0..));
        repeated(ends.collect())
    };
    let pairs = links
        .iter()
        .map(|&[a, b]| if symmetric && a > b { [b, a] } else { [a, b] });
    let sources: &[usize] = if symmetric { &[0, 1] } else { &[0] };
    let because = |reason| move |position| (position, reason);
    (links
        .iter()
        .position(|[a, b]| a == b)
        .map(because("leads from an entity to itself")))
    .or_else(|| repeated(pairs.zip(0..).collect()).map(because("is there twice")))
    .or_else(|| {
        options
            .one_target
            .then(|| at_most_one(sources))?
            .map(because("breaks `one_target`"))
    })
    .or_else(|| {
        options
            .one_source
            .then(|| at_most_one(&[1]))?
            .map(because("breaks `one_source`"))
    })
    .or_else(|| {
        options
            .acyclic
            .then(|| find_cycle(links))?
            .map(because("is part of a cycle"))
    })
}

/// The position of a link that lies on a cycle.
pub(crate) fn find_cycle(links: &[[usize; 2]]) -> Option<usize> {
    // Entities that lead nowhere are taken away, until each that is left leads to another.
    let (mut onward, mut incoming) = (
        FxHashMap::<usize, usize>::default(),
        FxHashMap::<_, Vec<_>>::default(),
    );
    for &[source, target] in links {
        *onward.entry(source).or_default() += 1;
        incoming.entry(target).or_default().push(source);
    }
    let mut ends: Vec<_> = incoming
        .keys()
        .copied()
        .filter(|it| !onward.contains_key(it))
        .collect();
    while let Some(end) = ends.pop() {
        for source in incoming.remove(&end).unwrap_or_default() {
            let left = onward.get_mut(&source).expect("a source has a count");
            *left -= 1;
            if *left == 0 {
                onward.remove(&source);
                ends.push(source);
            }
        }
    }
    let left = || (0..links.len()).filter(|it| onward.contains_key(&links[*it][1]));
    let next: FxHashMap<_, _> = left().map(|it| (links[it][0], it)).collect();
    // After as many steps as there are entities, a walk is on its cycle.
    Some((0..next.len()).fold(left().next()?, |link, _| next[&links[link][1]]))
}
