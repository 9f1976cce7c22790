//! Parameters that are made of others: `Access::All`, alone and with `Access::OneOf`.

use proptest::collection::vec;
use proptest::prelude::*;

use super::build::*;
use super::declarations::{check, tuple};
use super::properties::seeded;
use crate::plan::check::check_function;
use crate::plan::hidden::Mode::{Read, Write};
use crate::plan::hidden::*;

pub(super) fn all(members: &[Access]) -> Access {
    Access::All(
        members.to_vec().leak(),
        &["w", "x", "y", "z"][..members.len()],
    )
}

pub(super) fn one_of(members: &[Access]) -> Access {
    Access::OneOf(members.to_vec().leak())
}

fn res(name: &str, mode: Mode) -> Access {
    Access::Resource(resource(name, true), mode)
}

#[test]
fn members_of_an_all_may_not_conflict() {
    let (v, tag) = (
        Term::Borrow(component("V", &[]), Write),
        component("T", &[]),
    );
    for member in [query(&[v]), res("R", Write), Access::Commands] {
        assert_eq!(check(&[all(&[member])]), "sound");
        assert_eq!(check(&[all(&[member, member])]), "ECS01 at 0");
    }
    let disjoint = [Term::With(tag), Term::Without(tag)].map(|filter| query(&[v, filter]));
    assert_eq!(check(&[all(&disjoint), all(&[])]), "sound");
}

#[test]
fn the_innermost_composite_around_two_members_decides() {
    let (r, s) = (res("R", Write), res("S", Write));
    assert_eq!(check(&[one_of(&[all(&[r, s]), all(&[r, s])])]), "sound");
    assert_eq!(check(&[one_of(&[s, all(&[r, r])])]), "ECS01 at 0");
    assert_eq!(check(&[all(&[one_of(&[r, r]), s])]), "sound");
    assert_eq!(check(&[all(&[one_of(&[r, s]), r])]), "ECS01 at 0");
    assert_eq!(check(&[all(&[one_of(&[r]), one_of(&[r])])]), "ECS01 at 0");
}

#[test]
fn the_sides_of_pairs_may_overlap_inside_an_all() {
    let points = component("V", &[]);
    let side = leak(Term::Borrow(points, Write));
    let pairs = Access::Pairs {
        tuple: tuple([&[points]; 2]),
        mode: Write,
        sides: [side; 2],
    };
    assert_eq!(check(&[all(&[Access::Commands, pairs])]), "sound");
    assert_eq!(check(&[all(&[query(&[*side]), pairs])]), "ECS01 at 0");
}

#[test]
fn an_all_hides_no_member_from_the_rules_for_parameters() {
    let reader = all(&[Access::Membership(&Term::All(&[]))]);
    assert_eq!(check(&[row("V", Read), reader]), "ECS11 at 1");
    assert_eq!(check(&[all(&[row("V", Read)])]), "ECS13 at 0");
    for member in [Access::Input(Read), Access::State(Read)] {
        assert_eq!(check(&[all(&[member])]), check(&[Access::HiddenInput]));
    }
}

#[test]
fn an_all_conflicts_with_other_systems_as_its_members_do() {
    let members = [res("R", Read), res("S", Write), Access::Commands];
    let others = [("R", Read), ("R", Write), ("S", Read), ("T", Write)];
    let refused = others.map(|(name, mode)| {
        let [nested, flat] = [&[all(&members)][..], &members].map(|params| {
            let items = [run(job("a", params)), run(job("b", &[res(name, mode)]))];
            let edges = jobs(&items).unwrap().graph().edges.len();
            (
                edges,
                jobs(&[block(Block::Parallel, &items)]).map(|it| listing(&it)),
            )
        });
        assert_eq!(nested, flat);
        nested.1.is_err()
    });
    assert_eq!(refused, [false, true, true, false]);
}

fn message(params: &[Access]) -> String {
    let finding = check_system(&job("job", params)).unwrap();
    finding.message.as_str().to_owned()
}

#[test]
fn a_message_gives_the_way_to_each_field() {
    let (r, s) = (res("R", Write), res("S", Write));
    let names =
        |params: &[Access]| message(params).split(" conflict").next().unwrap()[8..].to_owned();
    let nested = all(&[all(&[s]), all(&[all(&[]), r])]);
    assert_eq!(names(&[r, nested]), "`a` and `b.x.x` of `job`");
    assert_eq!(names(&[all(&[r, s, r])]), "`a.w` and `a.y` of `job`");
    assert_eq!(
        names(&[one_of(&[s, all(&[r])]), all(&[one_of(&[r])])]),
        "`a.p1().w` and `b.w` of `job`"
    );
}

#[test]
fn a_struct_with_a_mistake_keeps_all_around_it_silent() {
    let r = res("R", Write);
    let access = |fields: [Access; 2]| FieldCheck::of("Senses", leak(fields), &["w", "x"]).access();
    assert!(matches!(
        access([r, Access::Commands]),
        Access::All([_, _], _)
    ));
    for second in [r, row("V", Read), Access::HiddenInput] {
        assert!(matches!(access([r, second]), Access::Wrong));
    }
    assert_eq!(check(&[r, r, one_of(&[all(&[Access::Wrong])])]), "sound");
}

fn any_access() -> impl Strategy<Value = Access> {
    let leaf = (0..5, any::<bool>())
        .prop_map(|(n, writes)| res(&format!("R{n}"), if writes { Write } else { Read }));
    leaf.prop_recursive(3, 12, 3, |inner| {
        (vec(inner, 0..4), any::<bool>()).prop_map(|(members, at_once)| {
            if at_once {
                all(&members)
            } else {
                one_of(&members)
            }
        })
    })
}

/// The resources in `access` and how each is borrowed, or `None` if two alias.
fn borrows(access: &Access) -> Option<Vec<(&'static str, Mode)>> {
    let members = match *access {
        Access::Resource(data, mode) => return Some(vec![(data.ty.name, mode)]),
        Access::All(members, _) | Access::OneOf(members) => members,
        _ => unreachable!("`any_access` makes no other"),
    };
    let mut held: Vec<(&str, Mode)> = Vec::new();
    for member in members {
        let new = borrows(member)?;
        let aliases = |a: &(&str, Mode)| {
            held.iter()
                .any(|b| a.0 == b.0 && (a.1, b.1) != (Read, Read))
        };
        if matches!(access, Access::All(..)) && new.iter().any(aliases) {
            return None;
        }
        held.extend(new);
    }
    Some(held)
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn both_checks_refuse_exactly_the_trees_that_alias(params in vec(any_access(), 1..3)) {
        let system = job("job", &params);
        let aliases = borrows(&all(&params)).is_none();
        prop_assert_eq!(check_function(&system, 0).is_some(), aliases);
        prop_assert_eq!(check_system(&system).is_some(), aliases, "the quick check");
    }
}
