//! The rules for `Inbox`, `Reduce`, and the parameters that reach only their function's own data.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::build::*;
use super::composite::{all, one_of};
use super::declarations::{check, check_code};
use super::properties::seeded;
use crate::plan::check::check_function;
use crate::plan::hidden::Mode::{Read, Write};
use crate::plan::hidden::*;

fn inbox(name: &str) -> Access {
    Access::Inbox(event(name))
}

fn configuration() -> &'static Data {
    let options = ResourceData {
        configuration: true,
        supplied: true,
        state: None,
    };
    data("Gravity", DataKind::Resource(options))
}

fn system(kind: SystemKind, shape: Shape, filtered: bool, params: &[Access]) -> SystemDesc {
    let mut function = function(Call::Body, params);
    function.shape = shape;
    if filtered {
        function.filter = leak(Term::With(component("Tag", &[])));
    }
    SystemDesc {
        kind,
        functions: leak([function]),
        ..job("job", &[])
    }
}

#[test]
fn an_inbox_makes_its_function_per_entity_also_as_a_field() {
    for inbox in [inbox("E"), all(&[all(&[]), all(&[inbox("E")])])] {
        let check_as = |shape| check_code(system(SystemKind::Job, shape, true, &[inbox]));
        assert_eq!(
            [Shape::Either, Shape::PerEntity, Shape::Whole].map(check_as),
            ["sound", "sound", "ECS13 at 0"]
        );
        assert_eq!(
            check(&[Access::Event(event("F"), Read), inbox]),
            "ECS11 at 0"
        );
    }
}

#[test]
fn a_function_has_one_inbox_and_never_in_a_param_set() {
    let (e, f) = (inbox("E"), inbox("F"));
    assert_eq!(check(&[e, e]), "ECS11 at 1");
    assert_eq!(check(&[all(&[e]), all(&[all(&[f])])]), "ECS11 at 1");
    assert_eq!(check(&[all(&[all(&[e]), f])]), "ECS11 at 0");
    for set in [one_of(&[e]), one_of(&[all(&[e])]), all(&[one_of(&[e])])] {
        assert_eq!(check(&[row("V", Read), set]), "ECS13 at 1");
    }
}

#[test]
fn a_function_may_read_what_it_sends_but_has_one_writer() {
    let writer = Access::Event(event("E"), Write);
    for reader in [inbox("E"), Access::Event(event("E"), Read)] {
        assert_eq!(check(&[reader, writer]), "sound");
        assert_eq!(check(&[all(&[writer, reader])]), "sound");
        assert_eq!(check(&[reader, writer, all(&[writer])]), "ECS01 at 2");
    }
}

#[test]
fn a_condition_may_keep_its_own_data_but_not_sum_or_have_mail() {
    let condition =
        |params: &[_]| check_code(system(SystemKind::Test, Shape::Whole, false, params));
    let own = [Own::Local, Own::Local, Own::Random, Own::Scratch].map(Access::Own);
    assert_eq!([condition(&own), condition(&[all(&own)])], ["sound"; 2]);
    assert_eq!(
        condition(&[Access::Reduce(resource("R", true))]),
        "ECS07 at 0"
    );
    assert_eq!(condition(&[inbox("E")]), "ECS13 at 0");
}

#[test]
fn a_reduce_needs_its_resource_and_writes_it() {
    assert_eq!(check(&[Access::Reduce(configuration())]), "ECS07 at 0");
    let sum = run(job("sum", &[Access::Reduce(resource("R", false))]));
    let (_, message) = jobs(&[sum]).unwrap_err();
    assert!(message.starts_with("[ECS06]") && !message.contains("Option"));
}

fn any_access() -> impl Strategy<Value = Access> {
    let leaves = vec![
        row("V", Write),
        inbox("E"),
        inbox("F"),
        Access::Event(event("E"), Read),
        Access::Event(event("E"), Write),
        Access::Resource(resource("R", true), Read),
        Access::Reduce(resource("R", true)),
        Access::Reduce(configuration()),
        Access::Own(Own::Local),
        Access::Own(Own::Random),
        Access::Own(Own::Scratch),
        Access::Commands,
    ];
    select(leaves).prop_recursive(2, 6, 2, |inner| {
        (vec(inner, 0..3), select(vec![all, one_of])).prop_map(|(members, join)| join(&members))
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_quick_check_changes_no_verdict(
        params in vec(any_access(), 0..4),
        kind in select(vec![SystemKind::Job, SystemKind::Action, SystemKind::Test]),
        shape in select(vec![Shape::Either, Shape::PerEntity, Shape::Whole]),
        filtered in any::<bool>(),
    ) {
        let system = system(kind, shape, filtered, &params);
        let text = |finding: Option<Finding>| finding.map(|it| it.message.as_str().to_owned());
        prop_assert_eq!(text(check_system(&system)), text(check_function(&system, 0)));
    }

    #[test]
    fn a_struct_that_is_refused_would_be_in_every_system(fields in vec(any_access(), 0..4)) {
        let Access::All(fields, names) = all(&fields) else { unreachable!() };
        let is_refused = matches!(FieldCheck::of("Senses", fields, names).access(), Access::Wrong);
        let action = system(SystemKind::Action, Shape::Either, false, &[all(fields)]);
        prop_assert_eq!(is_refused, check_system(&action).is_some());
    }
}
