//! The two macros never panic, and always give Rust that parses.

use proc_macro2::TokenStream;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{schedule, solver};

const WORDS: &str = "a b::c r#fn Self self crate _ 'a '_ 0 1.5 \"text\" , , , ; . :: < > ! ? & = # mut dyn pub \
    needs jobs on_start on_scheduling on_jobs_complete group parallel when on_enter on_exit repeat \
    during entering leaving slot provides repeat_while max && || | substeps fixed max_steps after before disabled again deferred new #[cfg(x)] #[doc=\"x\"] #[ecs]";

/// Every form of the syntax. Spaces mark the places where it may be damaged.
const SOLVER: &str = "crate = ecs ; pub Game { needs ( A , & B < u8 > ) on_start { a } entering ( S :: A ( _ ) | S :: B ) { a } jobs ( & mut C < '_ > ) \
    { parallel { a . after ( ? b , c ) , { b } . again ( ) } , when ( ! c ) { fixed ( 60 , max_steps = 2 ) \
    { d :: < u8 > } } repeat ( N ) { } substeps ( 2 + 2 ) { e } } group draw ( & dyn D ) { f } }";
const SCHEDULE: &str = "pub S ( & mut C < & u8 > ) { a , on_enter ( c ) { b . deferred ( ) } , repeat ( m :: n ) { } \
    slot ( x ) , T { y { slot ( z ) } } during ( S :: A ) { } repeat_while ( a && ! ( b || c ) , max = 3 ) { } }";

fn word() -> impl Strategy<Value = String> {
    select(
        WORDS
            .split_whitespace()
            .map(str::to_owned)
            .collect::<Vec<_>>(),
    )
}

fn soup() -> impl Strategy<Value = String> {
    word().prop_recursive(4, 40, 8, |inner| {
        (
            vec(inner, 0..8),
            select(&[("{", "}"), ("(", ")"), ("[", "]"), ("", "")][..]),
        )
            .prop_map(|(parts, (open, close))| format!("{open} {} {close}", parts.join(" ")))
    })
}

fn expands(source: &str) -> Result<(), TestCaseError> {
    let tokens: TokenStream = source.parse().expect("brackets are balanced");
    for output in [schedule(tokens.clone()), solver(tokens)] {
        prop_assert!(!output.is_empty());
        prop_assert!(syn::parse2::<syn::File>(output).is_ok(), "{source}");
    }
    Ok(())
}

#[test]
fn every_form_of_the_syntax_is_accepted() {
    for output in [
        solver(SOLVER.parse().unwrap()),
        schedule(SCHEDULE.parse().unwrap()),
    ] {
        assert!(!output.to_string().contains("compile_error"), "{output}");
    }
}

#[test]
fn the_crate_can_be_named_in_any_natural_way() {
    let spellings = [
        "crate = my::ecs; Game {}",
        "crate = my::ecs, Game {}",
        "crate = \"my::ecs\" pub Game {}",
        "/** Docs. */ crate = my::ecs; Game {}",
        "#[ecs(crate = my::ecs)] Game {}",
        "Game { crate = my::ecs, jobs {} }",
    ];
    for source in spellings {
        let output = solver(source.parse().unwrap()).to_string();
        assert!(!output.contains("compile_error"), "{source}");
        assert_eq!(
            output.matches("my :: ecs ::").count(),
            output.matches(" ecs ::").count(),
            "{source}"
        );
    }
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn arbitrary_tokens_give_an_error_or_an_expansion(head in soup(), body in soup()) {
        expands(&format!("{head} {body}"))?;
        expands(&format!("Game {{ {head} jobs {{ {body} }} }}"))?;
    }

    #[test]
    fn a_damaged_declaration_gives_an_error_or_an_expansion(
        source in select(&[SOLVER, SCHEDULE][..]),
        edits in vec((any::<usize>(), proptest::option::of(soup())), 1..3),
    ) {
        let original: Vec<_> = source.split_whitespace().collect();
        let mut words: Vec<_> = original.iter().map(ToString::to_string).collect();
        for (position, replacement) in edits {
            let position = position % words.len();
            let bracket = if "(){}".contains(original[position]) { original[position] } else { "" };
            words[position] = format!("{} {bracket}", replacement.unwrap_or_default());
        }
        expands(&words.join(" "))?;
    }
}
