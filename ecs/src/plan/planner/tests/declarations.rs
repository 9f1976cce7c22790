//! Single cases of the rules for one system, one bundle or one declaration.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::build::*;
use crate::plan::hidden::Mode::{Read, Write};
use crate::plan::hidden::*;
use crate::plan::message::{Code, Word};

/// The code of the system's mistake and its parameter, as in `ECS01 at 1`.
pub(super) fn check_code(system: SystemDesc) -> String {
    check_system(&system).map_or("sound".to_owned(), |finding| {
        format!(
            "{} at {}",
            &finding.message.as_str()[1..6],
            finding.param.map_or(-1, |at| at as i32)
        )
    })
}

pub(super) fn check(params: &[Access]) -> String {
    check_code(job("job", params))
}

/// The code that `assertion` panics with.
fn raised(assertion: impl FnOnce()) -> Option<String> {
    let panic = catch_unwind(AssertUnwindSafe(assertion)).err()?;
    Some(panic.downcast_ref::<String>()?[1..6].to_owned())
}

pub(super) fn tuple(sides: [&[&'static Data]; 2]) -> &'static Data {
    let sides = sides.map(|side| &*side.to_vec().leak());
    data(
        "Contact",
        DataKind::Tuple(TupleData {
            relation: false,
            sides,
            bounded: false,
            implements: &[],
        }),
    )
}

fn only_on(name: &str, kind: &Data, role: Role) -> &'static Data {
    data(
        name,
        DataKind::Component(ComponentData {
            on: leak([kind.ty]),
            role,
            ..PLAIN
        }),
    )
}

#[test]
fn a_conflict_is_reported_at_the_later_parameter() {
    let all = query(&[Term::Borrow(component("V", &[]), Read)]);
    assert_eq!(
        check(&[all, Access::Commands, row("V", Write)]),
        "ECS01 at 2"
    );
    assert_eq!(check(&[row("V", Write), all]), "ECS01 at 1");
}

#[test]
fn a_mutable_world_conflicts_with_all_but_input_and_state() {
    let world = Access::World(Write);
    assert_eq!(
        check(&[Access::State(Write), Access::Input(Write), world]),
        "sound"
    );
    let others = [
        Access::Row(&Term::Entity),
        Access::Commands,
        query(&[]),
        Access::Membership(&Term::All(&[])),
    ];
    for other in others {
        assert_eq!(
            [check(&[world, other]), check(&[other, world])],
            ["ECS01 at 1"; 2]
        );
    }
}

#[test]
fn members_of_a_param_set_may_conflict_only_with_each_other() {
    let writes = query(&[Term::Borrow(component("V", &[]), Write)]);
    let set = Access::OneOf(leak([writes, writes, Access::World(Write)]));
    assert_eq!(check(&[set]), "sound");
    assert_eq!(check(&[set, Access::Commands]), "ECS01 at 1");
    let aliased = query(&[Term::Borrow(component("V", &[]), Write); 2]);
    assert_eq!(check(&[Access::OneOf(leak([aliased]))]), "ECS01 at 0");
}

#[test]
fn the_sides_of_pairs_may_overlap_each_other_and_nothing_else() {
    let points = component("V", &[]);
    let (contact, side) = (tuple([&[points]; 2]), leak(Term::Borrow(points, Write)));
    let pairs = |sides| Access::Pairs {
        tuple: contact,
        mode: Write,
        sides,
    };
    assert_eq!(check(&[pairs([side, side])]), "sound");
    assert_eq!(
        check(&[pairs([side, leak(Term::All(leak([*side, *side])))])]),
        "ECS01 at 0"
    );
    assert_eq!(check(&[pairs([side, side]), row("V", Read)]), "ECS01 at 1");
    assert_eq!(
        check(&[pairs([side, side]), Access::PairReader(contact)]),
        "ECS01 at 1"
    );
    assert_eq!(
        check(&[Access::Recheck(contact), row("V", Write)]),
        "ECS01 at 1"
    );
}

#[test]
fn a_contract_of_tuples_never_conflicts_with_the_same_contract_of_components() {
    let body = contract("dyn Body", &[], &[]);
    let pairs = Access::Pairs {
        tuple: body,
        mode: Write,
        sides: [&Term::Entity; 2],
    };
    assert_eq!(check(&[pairs, query(&[Term::Each(body, Write)])]), "sound");
}

#[test]
fn a_bare_contract_is_allowed_once_per_entity_or_for_its_own_side() {
    let (body, lit) = (
        contract("dyn Body", &[], &[]),
        contract("dyn Lit", &[], &[]),
    );
    let [bare, other] = [body, lit].map(|contract| leak(Term::Borrow(contract, Read)));
    assert_eq!(check(&[Access::Row(bare)]), "sound");
    assert_eq!(
        check(&[Access::Row(bare), Access::Row(other)]),
        "ECS11 at 1"
    );
    assert_eq!(
        check(&[Access::Row(leak(Term::Optional(bare)))]),
        "ECS13 at 0"
    );
    assert_eq!(check(&[query(&[*bare])]), "ECS13 at 0");
    let pairs = |sides| Access::Pairs {
        tuple: tuple([&[body], &[lit]]),
        mode: Read,
        sides,
    };
    assert_eq!(
        [
            check(&[pairs([bare, other])]),
            check(&[pairs([other, bare])])
        ],
        ["sound", "ECS13 at 0"]
    );
}

#[test]
fn an_or_never_matches_only_if_none_of_its_branches_can() {
    let (a, b) = (component("A", &[]), component("B", &[]));
    let either = Term::Any(leak([Term::With(a), Term::With(b)]));
    assert_eq!(check(&[query(&[either, Term::Without(a)])]), "sound");
    let never = query(&[either, Term::Without(a), Term::Without(b)]);
    assert_eq!(check(&[never]), "ECS12 at 0");
    assert_eq!(
        check_code(SystemDesc {
            generic: true,
            ..job("job", &[never])
        }),
        "sound"
    );
}

#[test]
fn a_component_never_matches_a_kind_that_cannot_carry_it() {
    let (cloth, rope) = (kind("Cloth"), kind("Rope"));
    let weave = Term::With(only_on("Weave", cloth, Role::Plain));
    assert_eq!(check(&[query(&[weave, Term::With(cloth)])]), "sound");
    for other in [
        Term::With(rope),
        Term::Without(cloth),
        Term::With(only_on("Knot", rope, Role::Plain)),
    ] {
        assert_eq!(check(&[query(&[weave, other])]), "ECS12 at 0");
    }
    let lingering = Term::With(only_on("Handle", cloth, Role::Cleanup));
    assert_eq!(check(&[query(&[lingering, Term::Without(cloth)])]), "sound");
}

#[test]
fn only_actions_and_action_methods_write_a_configuration() {
    let gravity = data(
        "Gravity",
        DataKind::Resource(ResourceData {
            configuration: true,
            supplied: true,
            state: None,
        }),
    );
    let params = [Access::OptionalResource(gravity, Write)];
    assert_eq!(check(&params), "ECS07 at 0");
    assert_eq!(
        check_code(SystemDesc {
            kind: SystemKind::Action,
            ..job("job", &params)
        }),
        "sound"
    );
    let functions = leak([function(Call::OnScheduling, &params)]);
    assert_eq!(
        check_code(SystemDesc {
            functions,
            ..job("job", &[])
        }),
        "sound"
    );
}

#[test]
fn a_system_with_hundreds_of_terms_is_checked_and_one_with_thousands_refused() {
    let terms: Vec<_> = (0..2000)
        .map(|n| Term::Borrow(component(&format!("C{n}"), &[]), Write))
        .collect();
    assert_eq!(
        check(&[query(&terms[..200]), row("C199", Read)]),
        "ECS01 at 1"
    );
    assert_eq!(check(&[query(&terms)]), "ECS17 at -1");
}

#[test]
fn a_bundle_has_each_type_once_and_suits_its_kind() {
    let (cloth, rope) = (kind("Cloth"), kind("Rope"));
    let weave = only_on("Weave", cloth, Role::Plain);
    let bundle = |a, b| Parts::All(leak([Parts::One(a), Parts::All(leak([Parts::One(b)]))]));
    let spawn = |a, b| raised(|| assert_spawnable(&bundle(a, b)));
    assert_eq!(spawn(weave, cloth), None);
    assert_eq!(spawn(cloth, cloth).as_deref(), Some("ECS14"));
    for (a, b) in [(cloth, rope), (weave, rope), (weave, component("A", &[]))] {
        assert_eq!(spawn(a, b).as_deref(), Some("ECS15"));
        assert_eq!(raised(|| assert_bundle(&bundle(a, b))), None);
    }
}

#[test]
fn declarations_keep_the_promises_of_their_contracts() {
    let body = contract("dyn Body", &[], &[]);
    let (soft, ghost) = (
        contract("dyn Soft", &[body], &[]),
        contract("dyn Ghost", &[], &[body]),
    );
    assert_eq!(
        raised(|| assert_declaration(component("Cloth", &[soft, body]))),
        None
    );
    let frozen = ComponentData {
        read_only: true,
        implements: leak([body]),
        ..PLAIN
    };
    let wrong = [
        component("Cloth", &[soft, ghost]),
        contract("dyn Both", &[ghost, soft], &[]),
        data("Frozen", DataKind::Component(frozen)),
        tuple([&[body], &[soft, body]]),
    ];
    for data in wrong {
        assert_eq!(
            raised(|| assert_declaration(data)).as_deref(),
            Some("ECS13")
        );
    }
}

#[test]
fn a_long_message_is_cut_between_characters() {
    let message = Message::new(Code::Cycle, "x{0}", &[Word::Text(&"é".repeat(9000))]);
    assert!(message.as_str().starts_with("[ECS04] xé") && message.as_str().ends_with('é'));
}
