//! The attributes and derives never panic, whatever their tokens.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::{
    bundle, component, contract, keyed, query_data, relation, resource, system, system_param, tuple,
};

type Macro = fn(TokenStream, TokenStream) -> syn::Result<TokenStream>;

const DATA: &str = "#[derive(Clone, Keyed)] pub struct A<T: ?Sized = u8, const N: usize = 1> \
    where T: Send { #[cfg(x)] pub r#a: [Box<T>; N], b: (u8, fn(&u8)) }";
const FUNCTION: &str = "pub fn r#f<'a, T: A, const N: u8>(#[cfg_attr(x, cfg(y))] (a, b): (&'a T, Entity), \
    c: In<&(dyn A + 'a)>, d: InMut<C<'_>>) -> Result<(), E> where T: 'a {}";
const METHODS: &str = "impl<'a, T> a::S<T> where T: A { const X: u8 = 1; fn pre(self: &Self) {} \
    fn for_each(&mut self, a: &A, i: In<u8>) {} #[solver_action(on_scheduling, with(A))] fn b(&self) {} }";

/// Each macro, with options and an item that it accepts.
const CALLS: &[(Macro, &str, &str)] = &[
    (
        |options, item| component::attribute(component::Macro::Component, options, item),
        "implements(A, dyn b::B<u8>), on(K), requires(R), sparse, on_insert = |a, b, c| {}, crate = ::e",
        DATA,
    ),
    (
        |options, item| component::attribute(component::Macro::EntityKind, options, item),
        "clone, transient",
        "#[component(read_only)] enum E { A = 1, B(u8) }",
    ),
    (
        |options, item| resource::attribute(resource::Macro::Configuration, options, item),
        "default, debug",
        DATA,
    ),
    (
        |options, item| resource::attribute(resource::Macro::Event, options, item),
        "clone",
        DATA,
    ),
    (
        contract::attribute,
        "extends(A<T>), excludes(dyn B), read_only",
        "pub trait C<T: Copy = u8>: A<T> where T: Send { type X where Self: Sized; fn f(&self); }",
    ),
    (
        relation::attribute,
        "symmetric, one_target, implements(C, dyn D<T>), transient, clone, crate = e",
        DATA,
    ),
    (
        tuple::attribute,
        "(Entity, A), dyn C, when = |a, b| true, key = (|a| 1, f), bounds = g, unordered, implements(C)",
        DATA,
    ),
    (
        |options, item| system::attribute(system::Macro::System, options, item),
        "with(A), any_of(B, dyn C), after(a::<T>, ?b), order = -1, reactive",
        "fn f<'a, T>(a: &'a mut T, c: In<&dyn A>, _: Query<(&A, Option<&B>)>) {}",
    ),
    (
        |options, item| system::attribute(system::Macro::SolverAction, options, item),
        "changed(A), before(b), clone",
        METHODS,
    ),
    (
        |options, item| system::attribute(system::Macro::Condition, options, item),
        "crate = e",
        FUNCTION,
    ),
    (
        |_, item| component::derive(item),
        "",
        "#[component(cleanup, implements(C))] struct A<T>(T) where T: Send;",
    ),
    (|_, item| resource::derive(item), "", DATA),
    (|_, item| keyed::derive(item), "", DATA),
    (|_, item| bundle::derive(item), "", DATA),
    (
        |_, item| query_data::derive(item),
        "",
        "#[query_data(crate = e)] pub struct Q<'a, T: 'a = A>(pub &'a mut T, Has<B>) where Self: Sized;",
    ),
    (
        |_, item| query_data::derive(item),
        "",
        "struct Q<'a, D: QueryData + 'a, E> where for<'x> &'x D: A { d: Option<D>, e: (E, &'a B) }",
    ),
    (
        |_, item| system_param::derive(item),
        "",
        "#[system_param(crate = e)] pub struct S<'w, P: SystemParam + for<'x> A<'x>, T: ?Sized = A, const N: u8 = 1> \
         where T: 'w { pub r#p: Option<P>, q: Query<'w, (&'w T, Has<B<N>>)>, c: Commands<'w> }",
    ),
    (
        |_, item| system_param::derive(item),
        "",
        "struct S<'w>(Res<'w, A>, Random<'w>);",
    ),
    (
        |options, item| resource::attribute(resource::Macro::Event, options, item),
        "max_backlog = 2",
        "enum E<T> { A(T, #[target] Entity), B { #[target] to: Entity } }",
    ),
    (
        |options, item| system::attribute(system::Macro::System, options, item),
        "clone, name = \"g\"",
        "fn f<T, U>(a: Local<Vec<T>>, b: ParamSet<(Cache<U>, Res<T>)>) {}",
    ),
];

/// What no call above has, or has seldom.
const ODD_TOKENS: &str = "self Self super crate _ impl union unsafe async extern for mut ref r#fn é \
    ! ? * + . ; $ @ # 0 1.5 \"text\" 'static () [] {}";

fn tokens(source: &str) -> TokenStream {
    source.parse().unwrap()
}

/// Each run of one to three tokens in the calls, at any depth.
fn pieces() -> Vec<TokenStream> {
    let sources = CALLS.iter().flat_map(|&(_, options, item)| [options, item]);
    let mut streams: Vec<_> = sources.chain([ODD_TOKENS]).map(tokens).collect();
    let mut pieces = vec![TokenStream::new(); 200];
    while let Some(stream) = streams.pop() {
        let trees: Vec<_> = stream.into_iter().collect();
        let runs = (1..=3).flat_map(|length| trees.windows(length));
        pieces.extend(runs.map(|run| run.iter().cloned().collect()));
        streams.extend(trees.iter().filter_map(|tree| match tree {
            TokenTree::Group(group) => Some(group.stream()),
            _ => None,
        }));
    }
    pieces
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Replace,
    Insert,
    /// Wraps the token as a fragment of a `macro_rules!` would be.
    Wrap,
}

/// Makes the edit at the token that `countdown` counts to, depth first.
fn edited(
    stream: TokenStream,
    countdown: &mut isize,
    edit: Edit,
    new: &TokenStream,
) -> TokenStream {
    let each = |tree: TokenTree| -> TokenStream {
        *countdown -= 1;
        match (*countdown, edit, tree) {
            (-1, Edit::Replace, _) => new.clone(),
            (-1, Edit::Insert, tree) => new.clone().into_iter().chain([tree]).collect(),
            (-1, Edit::Wrap, tree) => {
                TokenTree::from(Group::new(Delimiter::None, tree.into())).into()
            }
            (.., TokenTree::Group(group)) => {
                let inner = edited(group.stream(), countdown, edit, new);
                TokenTree::from(Group::new(group.delimiter(), inner)).into()
            }
            (.., tree) => tree.into(),
        }
    };
    stream.into_iter().map(each).collect()
}

fn count(stream: &TokenStream) -> usize {
    let each = |tree| match tree {
        TokenTree::Group(group) => 1 + count(&group.stream()),
        _ => 1,
    };
    stream.clone().into_iter().map(each).sum()
}

fn answers(expand: Macro, options: TokenStream, item: TokenStream) -> bool {
    let output = expand(options, item).unwrap_or_else(syn::Error::into_compile_error);
    !output.is_empty()
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

#[test]
fn the_undamaged_calls_are_accepted() {
    for (expand, options, item) in CALLS {
        let output = expand(tokens(options), tokens(item)).unwrap();
        assert!(!output.to_string().contains("compile_error"), "{output}");
        syn::parse2::<syn::File>(output).unwrap();
    }
}

#[test]
fn a_system_expands_while_its_body_does_not_parse() {
    for item in [
        "fn f(a: &A) { let = a. }",
        "impl S { fn update(&self) { if self. } }",
    ] {
        let output = system::attribute(system::Macro::System, TokenStream::new(), tokens(item));
        let output = output.unwrap().to_string();
        assert!(
            output.contains("Entry for") && !output.contains("compile_error"),
            "{output}"
        );
    }
}

#[test]
fn arbitrary_tokens_give_an_error_or_an_expansion() {
    let pieces = pieces();
    proptest!(seeded(300), |(soup in vec(any::<Index>(), 0..8))| {
        let soup: TokenStream = soup.iter().map(|it| it.get(&pieces).clone()).collect();
        for &(expand, options, item) in CALLS {
            prop_assert!(answers(expand, soup.clone(), tokens(item)));
            prop_assert!(answers(expand, tokens(options), soup.clone()));
        }
    });
}

#[test]
fn a_damaged_call_gives_an_error_or_an_expansion() {
    let pieces = pieces();
    let edit = proptest::sample::select(&[Edit::Replace, Edit::Insert, Edit::Wrap][..]);
    let edits = vec((any::<bool>(), any::<Index>(), edit, any::<Index>()), 1..3);
    proptest!(seeded(10_000), |(call in any::<Index>(), edits in edits)| {
        let &(expand, options, item) = call.get(CALLS);
        let (mut options, mut item) = (tokens(options), tokens(item));
        for (in_item, place, edit, piece) in edits {
            let target = if in_item || options.is_empty() { &mut item } else { &mut options };
            let mut countdown = place.index(count(target).max(1)).cast_signed();
            *target = edited(target.clone(), &mut countdown, edit, piece.get(&pieces));
        }
        prop_assert!(answers(expand, options, item));
    });
}
