//! Systems and solvers as Rust, each on one line, so that an error's line says whose it is.

use crate::syntax::{
    CONDITIONS, Entry, Filter, Head, INDEXES, Mode, Name, Param, Query, Rule, SECTIONS, Side,
    Solver, System, Term, Test, condition, indexed, is_conjunction, is_spatial, operands,
};

fn join<T>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> String) -> String {
    items.into_iter().map(each).collect()
}

fn pick<T>(mode: Mode, read: T, write: T) -> T {
    match mode {
        Mode::Read => read,
        Mode::Write => write,
    }
}

/// What a program starts with.
pub fn preamble() -> String {
    let support = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/generated/support/mod.rs"
    );
    let conditions = join(0..CONDITIONS, |it| {
        let (ty, body) = param(&condition(it), false);
        format!(
            "#[condition] fn is_{it}(it: {ty}) -> bool {{ \
             let (mut hash, mut trace) = (0, 0); {body} hash % 3 != 0 }} "
        )
    });
    let indexes = join(0..INDEXES, index);
    format!(
        "#![allow(unused)] #[path = {support:?}] mod support; \
         use ecs::prelude::*; use ecs::rand_core::Rng; use support::*; {indexes}{conditions}"
    )
}

fn index(index: usize) -> String {
    let query = indexed(index);
    let (options, terms, body) = (
        join(&query.filters, filter_option),
        terms(&query),
        visit(&query),
    );
    let (name, ty, result) = match is_spatial(index) {
        true => ("spatial_index", "([f32; 2], u64)", "(point(hash), hash)"),
        false => ("index", "u64", "hash % KEYS"),
    };
    format!(
        "#[{name}({options})] fn i{index}({terms}) -> {ty} {{ let mut hash = 0; {body} {result} }} "
    )
}

/// The terms of a query as parameters.
fn terms(query: &Query) -> String {
    join(query.terms.iter().enumerate(), |(at, term)| {
        format!("t{at}: {}, ", term_type(term))
    })
}

/// The `main` that runs the solvers of these numbers.
pub fn main(solvers: impl Iterator<Item = usize>) -> String {
    let plays = join(solvers, |it| format!("case_{it}::CASE, "));
    format!("fn main() {{ report(&[{plays}]); }}")
}

fn term_type(term: &Term) -> String {
    let borrow = |mode| pick(mode, "&", "&mut ");
    match *term {
        Term::Plain(mode, it) => format!("{}C{it}", borrow(mode)),
        Term::Optional(mode, it) => format!("Option<{}C{it}>", borrow(mode)),
        Term::Contract(mode, it) => format!("Each<{}dyn T{it}>", borrow(mode)),
        Term::Has(it) => format!("Has<C{it}>"),
    }
}

/// Stirs the number in `it` into `hash`, and writes the result back if it may.
fn touch(mode: Mode) -> String {
    let write = pick(mode, "", "it.0 = hash;");
    format!("hash = mix(hash, it.0); {write}")
}

fn visit(query: &Query) -> String {
    join(query.terms.iter().enumerate(), |(at, term)| match *term {
        Term::Plain(mode, _) => format!("let it = t{at}; {}", touch(mode)),
        Term::Optional(mode, _) => format!("if let Some(it) = t{at} {{ {} }}", touch(mode)),
        Term::Contract(mode, _) => {
            let write = pick(mode, "", "it.set(hash);");
            format!("for it in t{at} {{ hash = mix(hash, it.get()); {write} }}")
        }
        Term::Has(_) => format!("hash = mix(hash, u64::from(!t{at}));"),
    })
}

fn filter_type(filter: &Filter) -> String {
    match filter {
        Filter::With(it) => format!("With<C{it}>, "),
        Filter::Without(it) => format!("Without<C{it}>, "),
        Filter::Changed(it) => format!("Changed<C{it}>, "),
        Filter::AnyOf(a, b) => format!("Or<(With<C{a}>, With<C{b}>)>, "),
        Filter::Kind(it) => format!("With<K{it}>, "),
        Filter::Disabled => "With<Disabled>, ".into(),
    }
}

fn filter_option(filter: &Filter) -> String {
    match filter {
        Filter::With(it) => format!("with(C{it}), "),
        Filter::Without(it) => format!("without(C{it}), "),
        Filter::Changed(it) => format!("changed(C{it}), "),
        Filter::AnyOf(a, b) => format!("any_of(C{a}, C{b}), "),
        Filter::Kind(it) => format!("with(K{it}), "),
        Filter::Disabled => "with(Disabled), ".into(),
    }
}

/// The type of a parameter, and the statements that use it as `it`.
fn param(param: &Param, is_per_entity: bool) -> (String, String) {
    match *param {
        Param::Query(ref query) => {
            let terms = join(&query.terms, |term| term_type(term) + ", ");
            let filters = join(&query.filters, filter_type);
            let names = join(0..query.terms.len(), |at| format!("t{at}, "));
            let body = format!(
                "let rows = it.iter_mut().map(|({names})| {{ let mut hash = hash; {} hash }}); \
                 let rows = sum(rows); hash = mix(hash, rows);",
                visit(query)
            );
            (format!("Query<({terms}), ({filters})>"), body)
        }
        Param::Resource(Mode::Write, it) if is_per_entity => (
            format!("ResMut<R{it}>"),
            "it.0 = it.0.wrapping_add(hash);".into(),
        ),
        Param::Resource(mode, it) => (
            format!("{}<R{it}>", pick(mode, "Res", "ResMut")),
            touch(mode) + "trace = mix(trace, it.1.trace());",
        ),
        Param::Reduce(it) => (
            format!("Reduce<R{it}>"),
            "it.0 = it.0.wrapping_add(hash); it.1.add(hash);".into(),
        ),
        Param::Event(Mode::Write, it) => (
            format!("EventWriter<E{it}>"),
            format!("for value in some(hash) {{ it.send(E{it}(value, to)); }}"),
        ),
        Param::Event(Mode::Read, it) => (
            format!("EventReader<E{it}>"),
            "let mut total = 0u64; for it in it.read() { total = total.wrapping_add(it.0); \
             trace = mix(mix(trace, it.0), it.1.to_bits()); } hash = mix(hash, total);"
                .into(),
        ),
        Param::Inbox(it) => (
            format!("Inbox<E{it}>"),
            "for it in it { hash = mix(hash, it.0); trace = mix(trace, it.1.to_bits()); }".into(),
        ),
        Param::World(mode) => (
            pick(mode, "&World", "&mut World").into(),
            "hash = mix(hash, digest(it));".to_owned() + pick(mode, "", "spawn_now(it, hash);"),
        ),
        Param::Commands if is_per_entity => (
            "Commands".into(),
            "to = breed_later(&mut it, entity, hash); relink_later(&mut it, entity, peer.unwrap_or(to), hash); \
             change_later(&mut it, entity, hash);"
                .into(),
        ),
        Param::Commands => ("Commands".into(), "to = spawn_later(&mut it, hash);".into()),
        Param::Index(it) if is_spatial(it) => (
            format!("Near<i{it}>"),
            "let mut total = 0u64; for it in it.within(point(hash), RADIUS) { \
             total = total.wrapping_add(*it.value); trace = mix(trace, it.entity.to_bits()); } \
             hash = mix(hash, total);"
                .into(),
        ),
        Param::Index(it) => (
            format!("Lookup<i{it}>"),
            "let key = hash % KEYS; let mut all = it.get(&key); hash = mix(hash, all.len() as u64); \
             trace = mix(trace, all.next().map_or(0, Entity::to_bits));"
                .into(),
        ),
        Param::Links(mode, it) => (
            format!("Links<{}L{it}>", pick(mode, "&", "&mut ")),
            links(mode, is_per_entity),
        ),
        Param::Random => ("Random".into(), "trace = mix(trace, it.next_u64());".into()),
        Param::Scratch => (
            "Scratch<u64>".into(),
            "for value in some(hash) { it.push(value); } for &it in &*it { hash = mix(hash, it); }"
                .into(),
        ),
        Param::Local if is_per_entity => (
            "Local<u64>".into(),
            "*it = mix(*it, hash); trace = mix(trace, *it);".into(),
        ),
        Param::Local => (
            "Local<u64>".into(),
            "hash = mix(hash, *it); *it = hash;".into(),
        ),
    }
}

/// Reads the links from the entity, and takes the first target as `peer`. Then it reads the links to the
/// entity, or writes the one to `peer`.
fn links(mode: Mode, is_per_entity: bool) -> String {
    if !is_per_entity {
        return "hash = mix(hash, it.count() as u64);".into();
    }
    let read = "hash = mix(hash, sum(it.sources(entity).map(|it| it.1.0))); \
                for it in it.sources(entity) { trace = mix(trace, it.0.to_bits()); }";
    let write = "if let Some(peer) = peer { it.get_mut(entity, peer).unwrap().0 = hash; }";
    format!(
        "for it in it.targets(entity) {{ hash = mix(hash, it.1.0); }} \
         let peer = it.target(entity).map(|it| it.0); {}",
        pick(mode, read, write)
    )
}

/// A parameter's type with its lifetimes written out.
fn as_field(ty: &str) -> String {
    let ty = ty.replace('&', "&'w ");
    match ty.split_once('<') {
        Some((name, rest)) => format!("{name}<'w, {rest}"),
        None if ty.starts_with('&') => ty,
        None => format!("{ty}<'w>"),
    }
}

fn rule(rule: &Rule) -> String {
    let side = match rule.side {
        Side::After => "after",
        Side::Before => "before",
    };
    let mark = if rule.optional { "?" } else { "" };
    match rule.target {
        Name::System(it) => format!("{side}({mark}s{it})"),
        Name::Schedule(it) => format!("{side}({mark}S{it})"),
    }
}

/// The body sends its events `to` the entity that it has spawned last, or else to its own.
pub fn system(index: usize, system: &System) -> String {
    let mut options = join(&system.rules, |it| rule(it) + ", ");
    options.extend(system.order.map(|order| format!("order = {order}, ")));
    let (mut params, mut body) = (String::new(), String::new());
    if let Some(each) = &system.each {
        options += &join(&each.filters, filter_option);
        params = terms(each);
        body = visit(each);
        let needs_entity =
            |it: &Param| matches!(it, Param::Commands | Param::Event(..) | Param::Links(..));
        if system.params.iter().any(needs_entity) {
            params += "entity: Entity, ";
            body += "to = entity; let peer = None::<Entity>;";
        }
    }
    if system.writes_disabled() {
        body += "dawdle();";
    }
    let mut types = Vec::new();
    for (at, it) in system.params.iter().enumerate() {
        let (ty, statements) = param(it, system.each.is_some());
        types.push((format!("p{at}"), ty));
        body += &format!("let mut it = p{at}; {statements} ");
    }
    let mut structs = String::new();
    for &first in system.structs.iter().rev() {
        let (name, fields) = (format!("P{index}_{first}"), types.split_off(first));
        let names = join(&fields, |(field, _)| format!("{field}, "));
        let fields = join(&fields, |(field, ty)| {
            format!("{field}: {}, ", as_field(ty))
        });
        structs += &format!("#[derive(SystemParam)] struct {name}<'w> {{ {fields}}} ");
        body = format!("let {name} {{ {names}}} = rest; {body}");
        types.push(("rest".into(), name));
    }
    params += &join(types, |(name, ty)| format!("{name}: {ty}, "));
    let name = if system.is_action {
        "solver_action"
    } else {
        "system"
    };
    format!(
        "{structs}#[{name}({options})] fn s{index}({params}) {{ \
         let (mut hash, mut trace, mut to) = ({index}, 0, NOBODY); {body} seen(hash, trace); }}"
    )
}

fn formula(number: usize) -> String {
    match operands(number)[..] {
        [a, b] if is_conjunction(number) => format!("(is_{a} && !is_{b})"),
        [a, b] => format!("(is_{a} || is_{b})"),
        _ => format!("is_{number}"),
    }
}

/// A list in braces. Its schedules are declared in `schedules`, and `fillings` has those of each schedule
/// that the list is written in.
fn list(entries: &[Entry], schedules: &mut String, fillings: &mut Vec<String>) -> String {
    let entries = join(entries, |entry| {
        let owner = matches!(entry.head, Head::Slot(_)).then(|| fillings.pop().unwrap());
        fillings.extend(matches!(entry.head, Head::Schedule(_)).then(String::new));
        let inner = list(&entry.entries, schedules, fillings);
        let head = match entry.head {
            Head::System(it) => format!("s{it}"),
            Head::Schedule(it) => {
                *schedules += &format!("schedule! {{ S{it} {inner} }} ");
                match &*fillings.pop().unwrap() {
                    "" => format!("S{it}"),
                    own => format!("S{it} {{ {own}}}"),
                }
            }
            Head::Slot(it) => {
                fillings.push(format!("{}k{it} {inner} ", owner.unwrap()));
                format!("slot(k{it})")
            }
            Head::List => inner,
            Head::Parallel => format!("parallel {inner}"),
            Head::Guard(Test::When, it) => format!("when({}) {inner}", formula(it)),
            Head::Guard(Test::WhenNot, it) => format!("when(!{}) {inner}", formula(it)),
            Head::Guard(Test::OnEnter, it) => format!("on_enter({}) {inner}", formula(it)),
            Head::Guard(Test::OnExit, it) => format!("on_exit({}) {inner}", formula(it)),
            Head::During(true) => format!("during(Turn::Even) {inner}"),
            Head::During(false) => format!("during(Turn::Odd) {inner}"),
            Head::Repeat(times) => format!("repeat({times}) {inner}"),
        };
        let rules = join(&entry.rules, |it| format!(".{}", rule(it)));
        let flags = [
            (entry.again, ".again()"),
            (entry.deferred, ".deferred()"),
            (entry.disabled, ".disabled()"),
        ];
        let flags = join(flags.iter().filter(|(set, _)| *set), |it| it.1.into());
        format!("{head}{rules}{flags}, ")
    });
    format!("{{ {entries}}}")
}

/// Its run on threads goes on in a fork, after one of the updates.
pub fn solver(index: usize, solver: &Solver) -> String {
    let (mut schedules, entities) = (String::new(), solver.entities);
    let needs = join(&solver.needs, |it| format!("&R{it}, "));
    let stores = if index.is_multiple_of(8) {
        "stores(Link) "
    } else {
        ""
    };
    let sections = join(SECTIONS.iter().zip(&solver.root.entries), |(name, it)| {
        format!(
            "{name} {} ",
            list(&it.entries, &mut schedules, &mut Vec::new())
        )
    });
    format!(
        "mod case_{index} {{ use super::*; {schedules}solver! {{ Game {{ needs({needs}) {stores}{sections}}} }} \
         pub const CASE: (Play, u64) = (play, {entities}); \
         fn play(world: &mut World, executor: Executor) {{ \
         let mut game = Game::new(world).unwrap(); game.set_executor(executor); \
         for update in 0..UPDATES {{ world.set_state([Turn::Even, Turn::Odd][update % 2]); \
         game.update(world).unwrap(); game.extra(world).unwrap(); switch_entities(world); \
         if executor == Executor::Parallel && update == {index} % UPDATES {{ \
         (*world, game) = game.fork(world).unwrap(); game.set_executor(executor); }} }} }} }}"
    )
}
