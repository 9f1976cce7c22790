//! The procedural macros of `ecs`. Depend on `ecs`, which re-exports them.
#![forbid(unsafe_code)]
#![allow(
    rustdoc::broken_intra_doc_links,
    reason = "`ecs` gives the targets of links to its items, where it re-exports each macro"
)]

mod bundle;
mod cfg;
mod component;
mod contract;
mod deprecated;
mod item;
mod keyed;
mod lending;
mod lifetimes;
mod nesting;
mod options;
mod pattern;
mod query_data;
mod relation;
mod resource;
mod saving;
mod schedule;
mod spans;
mod state;
mod stored;
mod system;
mod system_param;
mod target;
mod terms;
#[cfg(test)]
mod tests;
mod text;
mod tuple;
mod walk;

use proc_macro::TokenStream;

/// The expansion of an attribute, or else its error beside the item as it was.
fn attribute(
    name: &str,
    options: TokenStream,
    item: TokenStream,
    expand: impl FnOnce(
        proc_macro2::TokenStream,
        proc_macro2::TokenStream,
    ) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let options = options.into();
    if let Some(both) = cfg::decide_generic(name, &options, &item.clone().into()) {
        return both.into();
    }
    match expand(options, item.clone().into()) {
        Ok(expansion) => deprecated::allow_in(expansion, item.into()).into(),
        Err(error) => [error.into_compile_error().into(), item]
            .into_iter()
            .collect(),
    }
}

fn derive(
    item: TokenStream,
    expand: fn(proc_macro2::TokenStream) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    expand(item.clone().into())
        .map(|expansion| deprecated::allow_in(expansion, item.into()))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Declares data on an entity: a struct or an enum that is `Send + Sync + 'static`.
///
/// | Option | Meaning |
/// |---|---|
/// | `requires(T, ..)` | Inserting it also inserts `T::default()` where `T` is absent. |
/// | `sparse` | Kept outside the tables: quick to add and remove, and slower to iterate. |
/// | `read_only` | Can be inserted and removed, but never borrowed mutably. |
/// | `on_insert = f`, `on_remove = f` | `f(&Self, Entity, &mut Commands)` is called at once. Its commands apply before the world's call returns. Replacing a value calls both. |
/// | `on(Kind, ..)` | Can be attached only to entities of these [kinds](macro@entity_kind). |
/// | `implements(C, ..)` | Visible through these [contracts](macro@contract). |
/// | `cleanup` | Survives `despawn`. The entity lingers until it is removed. |
/// | `transient` | Left out of snapshots and saves, and restored as its `Default`. |
/// | `clone`, `debug` | Lets snapshots clone, and tools print, a generic type. Others need neither. |
/// | `serde` | Lets saves hold a generic type. Others need only `Serialize` and `Deserialize`. |
/// | `name = "text"`, `alias("text", ..)` | Its name in saves and prefabs, in place of its own, and others under which it is found. |
/// | `version = n`, `upgrades(1 = Old, ..)` | Its version in saves, which is 1 unless stated. A load reads an older one as an `Old`, and converts that with `From`. |
/// | `crate = path` | Where `ecs` is, if it is renamed or re-exported. |
///
/// The arguments of a generic component must be [`Keyed`].
///
/// ```
/// # use ecs::prelude::*;
/// #[component]
/// #[derive(Default)]
/// struct Velocity(f32);
///
/// #[component(requires(Velocity), sparse)]
/// struct Falling;
///
/// let mut world = World::new();
/// let stone = world.spawn(Falling);
/// assert!(world.has::<Velocity>(stone));
/// ```
#[proc_macro_attribute]
pub fn component(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("component", options, item, |options, item| {
        component::attribute(component::Macro::Component, options, item)
    })
}

/// Declares a component that is also its entity's kind. An entity has at most one, from spawn to
/// despawn: `insert` and `remove` refuse it. So queries that require different kinds never conflict.
///
/// It may hold data. It takes the options of [`#[component]`](macro@component), except `on`, `cleanup`
/// and `sparse`.
///
/// ```
/// # use ecs::prelude::*;
/// #[entity_kind] struct Ship;
/// #[entity_kind] struct Rock;
/// #[component(on(Ship))] struct Shield;
///
/// let mut world = World::new();
/// world.spawn((Ship, Shield));
/// let rock = world.spawn(Rock);
/// assert!(world.insert(rock, Shield).is_err());
/// ```
#[proc_macro_attribute]
pub fn entity_kind(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("entity_kind", options, item, |options, item| {
        component::attribute(component::Macro::EntityKind, options, item)
    })
}

/// Declares a value of which a world has at most one. Systems take it as [`Res`] or
/// [`ResMut`].
///
/// | Option | Meaning |
/// |---|---|
/// | `default` | A solver creates it if it is absent. Without this, the solver lists it in `needs`. |
/// | `transient` | Left out of snapshots and saves, and left as it is by a restore or a load. |
/// | `serde`, `name`, `alias`, `version`, `upgrades` | For saves, as for a [component](macro@component). |
/// | `clone`, `debug`, `crate = path` | As for a [component](macro@component). |
///
/// ```
/// # use ecs::prelude::*;
/// #[resource(default)]
/// #[derive(Default)]
/// struct Frames(u32);
///
/// #[system]
/// fn count(mut frames: ResMut<Frames>) {
///     frames.0 += 1;
/// }
///
/// let mut world = World::new();
/// world.run_system::<count>(())?;
/// assert_eq!(world.resource::<Frames>().unwrap().0, 1);
/// # Ok::<(), ecs::Error>(())
/// ```
#[proc_macro_attribute]
pub fn resource(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("resource", options, item, |options, item| {
        resource::attribute(resource::Macro::Resource, options, item)
    })
}

/// Declares a resource that jobs can only read. Actions and the host may change it.
///
/// It takes the options of [`#[resource]`](macro@resource).
///
/// ```
/// # use ecs::prelude::*;
/// #[configuration] struct Gravity(f32);
/// #[component] struct Velocity(f32);
///
/// #[system]
/// fn fall(velocity: &mut Velocity, gravity: Res<Gravity>) {
///     velocity.0 += gravity.0;
/// }
///
/// solver! { Game { needs(Gravity) jobs { fall } } }
/// ```
#[proc_macro_attribute]
pub fn configuration(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("configuration", options, item, |options, item| {
        resource::attribute(resource::Macro::Configuration, options, item)
    })
}

/// Declares a state, such as the screen that a game shows. It must be `Clone + Default + PartialEq`.
///
/// A state is a resource that a solver creates, that systems read as [`Res`], and that only
/// [`World::set_state`] changes. A [`solver!`] reacts to it with `entering`, `leaving` and `during`, and
/// [`DespawnOnExit`] ties an entity to one of its values.
///
/// | Option | Meaning |
/// |---|---|
/// | `within = Screen::Play` | It is a substate, and exists while its parent matches this pattern. Each change of the parent leaves it, and enters it anew at its `Default`. While it is absent, `Res` of it skips the system. |
/// | `serde`, `name`, `alias`, `version`, `upgrades` | For saves, as for a [component](macro@component). |
/// | `debug`, `crate = path` | As for a [component](macro@component). |
///
/// ```
/// # use ecs::prelude::*;
/// #[state]
/// #[derive(Clone, Copy, Default, PartialEq)]
/// enum Screen { #[default] Menu, Play }
///
/// #[system]
/// fn spawn_level(mut commands: Commands) {
///     commands.spawn(DespawnOnExit(Screen::Play));
/// }
///
/// solver! { Game { entering(Screen::Play) { spawn_level } } }
///
/// let mut world = World::new();
/// let mut game = Game::new(&mut world)?;
/// for (screen, entities) in [(Screen::Play, 1), (Screen::Menu, 0)] {
///     world.set_state(screen);
///     game.update(&mut world)?;
///     assert_eq!(world.len(), entities);
/// }
/// # Ok::<(), ecs::Error>(())
/// ```
#[proc_macro_attribute]
pub fn state(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("state", options, item, state::attribute)
}

/// Declares a message between systems, for [`EventWriter`] and
/// [`EventReader`].
///
/// | Option | Meaning |
/// |---|---|
/// | `max_backlog = n` | A reader may hold back `n` events from before the previous update, and loses the oldest beyond that. It is 1,000,000 unless stated. |
/// | `transient` | Left out of snapshots and saves. |
/// | `serde`, `name`, `alias`, `version`, `upgrades` | For saves, as for a [component](macro@component). |
/// | `clone`, `debug`, `crate = path` | As for a [component](macro@component). |
///
/// ```
/// # use ecs::prelude::*;
/// #[event]
/// struct Scored(u32);
///
/// let mut world = World::new();
/// let mut reader = world.event_reader::<Scored>();
/// world.send(Scored(3));
/// assert_eq!(reader.read(&world).next().unwrap().0, 3);
/// ```
///
/// `#[target]` on one `Entity` field makes that the event's address, to which an [`Inbox`] delivers it. An
/// enum has one in each variant.
///
/// ```
/// # use ecs::prelude::*;
/// #[event]
/// struct Damage { #[target] to: Entity, amount: u32 }
///
/// #[event]
/// enum Order { Halt(#[target] Entity), Follow { #[target] unit: Entity, leader: Entity } }
/// ```
#[proc_macro_attribute]
pub fn event(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("event", options, item, |options, item| {
        resource::attribute(resource::Macro::Event, options, item)
    })
}

/// Declares a trait that systems query in place of a concrete type. A component joins it with the
/// option `implements`.
///
/// A per-entity system may take one `&dyn C` or `&mut dyn C`, and is called for each implementer on the
/// entity, in name order. A query takes [`Each`], and `With<dyn C>` filters. Two contracts
/// may share an implementer, so a write through one conflicts with the other.
///
/// | Option | Meaning |
/// |---|---|
/// | `extends(A, ..)` | Its implementers are listed under these contracts too. |
/// | `excludes(A, ..)` | Nothing implements both, so the two do not conflict. |
/// | `read_only` | Never borrowed mutably, so `read_only` components may implement it. |
/// | `crate = path` | Where `ecs` is, if it is renamed or re-exported. |
///
/// ```
/// # use ecs::prelude::*;
/// #[contract]
/// trait Shape {
///     fn area(&self) -> f32;
/// }
///
/// #[component(implements(Shape))]
/// struct Square(f32);
///
/// impl Shape for Square {
///     fn area(&self) -> f32 {
///         self.0 * self.0
///     }
/// }
///
/// let mut world = World::new();
/// world.spawn(Square(3.0));
/// let shapes = world.query::<Each<&dyn Shape>>();
/// assert_eq!(shapes.iter().flatten().map(|shape| shape.area()).sum::<f32>(), 9.0);
/// ```
#[doc(alias("trait query", "trait_query"))]
#[proc_macro_attribute]
pub fn contract(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("contract", options, item, contract::attribute)
}

/// Declares state that is kept for each matching pair of entities: `#[tuple(A, B, options..)]`.
///
/// A side is a component, `dyn C` for a contract, whose implementers are each a member, or a list such
/// as `(Entity, Hull, dyn C)` with at most one contract. The closures get `&A`, or a tuple for a list.
/// Systems visit the pairs with [`Pairs`].
///
/// | Option | Meaning |
/// |---|---|
/// | `when = \|a, b\| ..` | Only members for which this holds are paired. |
/// | `unordered` | For equal sides: one pair for two members, with the lower entity first. |
/// | `init = \|a, b\| ..` | Builds the state, in place of `Default`. |
/// | `key = (\|a\| .., \|b\| ..)` | Only members with equal keys are candidates. One closure alone serves both sides. |
/// | `bounds = (\|a\| .., \|b\| ..)` | Only members whose boxes `(min, max)`, each `[f32; N]`, touch or overlap are candidates. Pairs begin only in [`recheck`]. |
/// | `max_pairs = n` | Passing it is an error. It is 10 million unless stated. |
/// | `implements(C, ..)` | Visible through these contracts. |
/// | `serde`, `name`, `alias`, `version`, `upgrades` | For saves, as for a [component](macro@component). |
/// | `transient`, `clone`, `debug`, `crate = path` | As for a component. |
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Guard { floor: u8, sight: f32 }
/// #[component] struct Thief { floor: u8, noise: f32 }
///
/// #[tuple(Guard, Thief, key = (|g| g.floor, |t| t.floor), when = |g, t| g.sight * t.noise > 1.0)]
/// #[derive(Default)]
/// struct Suspicion(f32);
///
/// let mut world = World::new();
/// world.spawn(Guard { floor: 1, sight: 2.0 });
/// world.spawn(Thief { floor: 1, noise: 0.9 });
/// world.spawn(Thief { floor: 2, noise: 0.9 });
/// assert_eq!(world.pairs::<&Suspicion, (), ()>()?.count(), 1);
/// # Ok::<(), ecs::Error>(())
/// ```
#[doc(alias = "pair")]
#[proc_macro_attribute]
pub fn tuple(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("tuple", options, item, tuple::attribute)
}

/// Declares the data of a link from one entity, the source, to another, the target.
///
/// [`World::link`] and `Commands` make links, and [`Links`], [`Pairs`], [`Began`] and [`Ended`] read them. A
/// source has at most one link to each target. A link ends when either entity is despawned.
///
/// | Option | Meaning |
/// |---|---|
/// | `one_target`, `one_source` | A source has one target, or a target one source. A new link ends the old one. |
/// | `symmetric` | One link serves both ways. With `one_target`, each entity has one partner. It excludes `one_source`, `acyclic` and `despawn_with_target`. |
/// | `acyclic` | A link that would close a cycle is refused. |
/// | `despawn_with_target` | When any of its targets is despawned, so is a source, with its descendants. |
/// | `implements(C, ..)` | Visible to [`Pairs`] through these [contracts](macro@contract). |
/// | `transient` | A restore brings its links back with their `Default` data, so it need not be `Clone`. |
/// | `serde`, `name`, `alias`, `version`, `upgrades` | For saves, as for a [component](macro@component). |
/// | `clone`, `debug`, `crate = path` | As for a [component](macro@component). |
///
/// ```
/// # use ecs::prelude::*;
/// #[relation(one_target, despawn_with_target)]
/// struct HeldBy { equipped: bool }
///
/// let mut world = World::new();
/// let (hero, sword) = (world.spawn(()), world.spawn(()));
/// world.link(sword, hero, HeldBy { equipped: true })?;
/// assert!(world.links::<HeldBy>().get(sword, hero).unwrap().equipped);
///
/// world.despawn(hero)?;
/// assert!(!world.contains(sword));
/// # Ok::<(), ecs::Error>(())
/// ```
#[doc(alias = "relationship")]
#[proc_macro_attribute]
pub fn relation(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("relation", options, item, relation::attribute)
}

/// Declares a job: a system that may run on any thread, beside those that it does not conflict with.
///
/// | Form | Written as | Called |
/// |---|---|---|
/// | Per entity | A function with a query term, such as `&mut T` or `Entity`, among its parameters | Once for each match |
/// | Per entity, with mail | A function with an [`Inbox`] | Once for each match that has mail |
/// | Whole | A function with neither | Once |
/// | Stateful | An `impl` block of a `Default` type | `update`, or any of `pre`, `for_each` and `post` |
///
/// A function stays callable, and gains a type of the same name. A stateful system may also have
/// `activate` and `deactivate`, which run after it is switched, and
/// [action methods](macro@solver_action).
///
/// Its other parameters are [`Query`], [`Single`],
/// [`Pairs`], [`Links`], [`Lookup`], [`Near`], [`ParamSet`], [`Res`],
/// [`ResMut`], [`In`], [`InMut`],
/// [`Commands`], [`EventReader`],
/// [`EventWriter`], [`Reduce`], [`Random`], [`Scratch`], [`Local`], [`Began`], [`Ended`], [`Entered`],
/// [`Left`], [`Removed`], `&World`, `&mut World`, and structs that derive [`SystemParam`](macro@SystemParam).
/// It returns `()` or `Result<(), E>`; an `Err` stops nothing, and is listed in the
/// update's [`RunError`].
///
/// | Option | Meaning |
/// |---|---|
/// | `with(A, ..)`, `without(A, ..)`, `any_of(A, ..)` | Visits only entities that have all, none, or at least one of these. |
/// | `added(A, ..)`, `changed(A, ..)` | Visits only entities that pass [`Added`] or [`Changed`] for each. |
/// | `reactive` | Visits only entities that had any component inserted or replaced since its last run. |
/// | `after(a, ?b)`, `before(a, ?b)` | Sorts a `parallel` block, and checks a list. `?` means "if it is scheduled". |
/// | `order = n` | In `parallel`, lower runs first. The default is 0. |
/// | `name = "text"` | Stands for the system's name in saves and in the streams of [`Random`], so that a renaming keeps them. |
/// | `alias("text", ..)` | Other names under which a load finds it. |
/// | `version = n`, `upgrades(1 = Old, ..)` | The version of its state in saves, as for a [component](macro@component). |
/// | `transient` | Its state and its [`Local`]s are left out of snapshots and saves, and left as they are by a restore or a load. |
/// | `clone` | Lets snapshots clone the state and the `Local`s of a generic system. Others need no option. |
/// | `serde` | Lets saves hold those of a generic system. Others need only `Serialize` and `Deserialize`. |
/// | `debug` | Lets tools print the state of a generic system. |
/// | `crate = path` | Where `ecs` is, if it is renamed or re-exported. |
///
/// ```
/// # use ecs::prelude::*;
/// # #[component] struct Health(u32);
/// # #[component] struct Undead;
/// #[system(without(Undead))]
/// fn heal(health: &mut Health) {
///     health.0 += 1;
/// }
///
/// #[derive(Default)]
/// struct Census(usize);
///
/// #[system(after(heal))]
/// impl Census {
///     fn update(&mut self, all: Query<&Health>) {
///         self.0 = all.iter().filter(|health| health.0 > 0).count();
///     }
/// }
///
/// solver! { Game { jobs { heal, Census } } }
/// ```
#[proc_macro_attribute]
pub fn system(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("system", options, item, |options, item| {
        system::attribute(system::Macro::System, options, item)
    })
}

/// Declares an action: a system that runs alone, in written order, on the calling thread.
///
/// So it may write a [configuration](macro@configuration), and have state or input that is not
/// thread-safe. It stands in a group or in any phase but `jobs`, and never in `parallel`. It has the
/// forms and options of [`#[system]`](macro@system).
///
/// On a method of a stateful system it takes `on_scheduling` or `on_jobs_complete`, and filter options.
/// The method then runs in that phase, shares the system's state, and is switched with it.
///
/// ```
/// # use ecs::prelude::*;
/// # #[component] struct Position(f32);
/// #[solver_action]
/// fn report(entity: Entity, position: &Position) {
///     println!("{entity:?} is at {}", position.0);
/// }
///
/// solver! { Game { on_jobs_complete { report } } }
/// ```
#[doc(alias("exclusive system", "NonSend"))]
#[proc_macro_attribute]
pub fn solver_action(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("solver_action", options, item, |options, item| {
        system::attribute(system::Macro::SolverAction, options, item)
    })
}

/// Declares a function that decides whether, or how often, a block of a [`solver!`] runs.
///
/// Its parameters only read the world, but it may take [`Local`], [`Random`] and [`Scratch`]. It returns
/// `bool` for `when`, `on_enter`, `on_exit` and `repeat_while`, or `u32` for `repeat` and `substeps`. Its options are
/// `name`, `alias`, `transient`, `clone`, `serde` and `crate = path`, as for a [system](macro@system).
///
/// ```
/// # use ecs::prelude::*;
/// # #[component] struct Enemy;
/// # #[system] fn next_wave() {}
/// #[condition]
/// fn cleared(enemies: Query<&Enemy>) -> bool {
///     enemies.is_empty()
/// }
///
/// solver! { Game { jobs { on_enter(cleared) { next_wave } } } }
/// ```
#[doc(alias("run_if", "run condition"))]
#[proc_macro_attribute]
pub fn condition(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("condition", options, item, |options, item| {
        system::attribute(system::Macro::Condition, options, item)
    })
}

/// Declares an index by key: a function of one entity's components, whose result a [`Lookup`] finds the
/// entity by. It is never stale, and needs no place in a schedule.
///
/// The function takes query terms that only read, with [`Each`] for a contract. It returns an owned key that
/// is `Hash + Eq`, and depends on nothing but its arguments. It stays callable, and gains a type of the same
/// name. Disabled entities are left out, unless it names `Disabled`.
///
/// Its options are `with`, `without`, `any_of` and `crate = path`, as for a [system](macro@system).
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Account(String);
/// #[component] struct Banned;
///
/// #[index(without(Banned))]
/// fn by_account(account: &Account) -> String {
///     account.0.to_lowercase()
/// }
///
/// let mut world = World::new();
/// let ada = world.spawn(Account("Ada".into()));
/// assert_eq!(world.lookup::<by_account>().single("ada")?, ada);
/// # Ok::<(), ecs::Error>(())
/// ```
#[proc_macro_attribute]
pub fn index(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("index", options, item, |options, item| {
        system::attribute(system::Macro::Index, options, item)
    })
}

/// Declares an index by place, which a [`Near`] searches by distance. It is never stale, and has no size to tune.
///
/// The function returns a point and a value to keep beside it, which may be `()`. A point is `[f32; N]` or
/// `[f64; N]`, with `N` 2 or 3. Its parameters and options are those of an [index by key](macro@index).
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Position([f32; 2]);
/// #[component] struct Well;
///
/// #[spatial_index(with(Well))]
/// fn wells(position: &Position) -> ([f32; 2], ()) {
///     (position.0, ())
/// }
///
/// let mut world = World::new();
/// let [_, near] = [9.0, 4.0].map(|x| world.spawn((Well, Position([x, 0.0]))));
/// assert_eq!(world.near::<wells>().nearest([0.0, 0.0], 1).next().unwrap().entity, near);
/// ```
#[proc_macro_attribute]
pub fn spatial_index(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute("spatial_index", options, item, |options, item| {
        system::attribute(system::Macro::SpatialIndex, options, item)
    })
}

/// Does what [`#[component]`](macro@component) does. Options go in `#[component(..)]`, below the derive.
///
/// ```
/// # use ecs::prelude::*;
/// #[derive(Component, Clone)]
/// #[component(read_only)]
/// struct Name(String);
/// ```
#[proc_macro_derive(Component, attributes(component))]
pub fn derive_component(item: TokenStream) -> TokenStream {
    derive(item, component::derive)
}

/// Does what [`#[resource]`](macro@resource) does. Options go in `#[resource(..)]`, below the derive.
///
/// ```
/// # use ecs::prelude::*;
/// #[derive(Resource, Default)]
/// #[resource(default)]
/// struct Score(u32);
/// ```
#[proc_macro_derive(Resource, attributes(resource))]
pub fn derive_resource(item: TokenStream) -> TokenStream {
    derive(item, resource::derive)
}

/// Makes a struct of components, or of other bundles, a [`Bundle`].
///
/// Its only option is `#[bundle(crate = path)]`.
///
/// ```
/// # use ecs::prelude::*;
/// # #[component] struct Health(u32);
/// # #[component] struct Speed(f32);
/// #[derive(Bundle)]
/// struct Creature {
///     health: Health,
///     speed: Speed,
/// }
///
/// let mut world = World::new();
/// let wolf = world.spawn(Creature { health: Health(8), speed: Speed(2.0) });
/// assert!(world.has::<Speed>(wolf));
/// ```
#[proc_macro_derive(Bundle, attributes(bundle))]
pub fn derive_bundle(item: TokenStream) -> TokenStream {
    derive(item, bundle::derive)
}

/// Makes a struct of query terms a term itself, for a [`Query`] or a per-entity system.
/// It has at most one lifetime. A type parameter that stands for other terms has the bound `QueryData`.
///
/// Its only option is `#[query_data(crate = path)]`.
///
/// ```
/// # use ecs::prelude::*;
/// # #[component] struct Position(f32);
/// # #[component] struct Velocity(f32);
/// #[derive(QueryData)]
/// struct Mover<'a> {
///     position: &'a mut Position,
///     velocity: &'a Velocity,
/// }
///
/// #[system]
/// fn advance(mover: Mover) {
///     mover.position.0 += mover.velocity.0;
/// }
/// ```
#[proc_macro_derive(QueryData, attributes(query_data))]
pub fn derive_query_data(item: TokenStream) -> TokenStream {
    derive(item, query_data::derive)
}

/// Makes a struct of system parameters a parameter itself. It has at most one lifetime.
///
/// A field is any parameter but a query term, [`In`] and [`InMut`], or else a `PhantomData`. Fields may be
/// private, and so may their types. The struct has the access of its fields, and lets its job split
/// across threads if they all do. An [`Inbox`] among them makes the system per-entity.
///
/// Two fields that conflict are an error at the struct, or at the system if the struct is generic.
/// Its only option is `#[system_param(crate = path)]`.
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Health(u32);
/// #[resource(default)] #[derive(Default)] struct Difficulty(u32);
///
/// #[derive(SystemParam)]
/// struct Spawner<'w> {
///     difficulty: Res<'w, Difficulty>,
///     commands: Commands<'w>,
/// }
///
/// impl Spawner<'_> {
///     fn goblin(&mut self) -> Entity {
///         self.commands.spawn(Health(10 + self.difficulty.0))
///     }
/// }
///
/// #[system]
/// fn ambush(mut spawner: Spawner) {
///     spawner.goblin();
/// }
///
/// let mut world = World::new();
/// world.run_system::<ambush>(())?;
/// assert_eq!(world.len(), 1);
/// # Ok::<(), ecs::Error>(())
/// ```
///
/// A generic struct need not state the bounds of its fields. A type parameter that stands for another
/// system parameter needs the bound [`SystemParam`], unless it is a field's whole type.
///
/// ```
/// # use ecs::prelude::*;
/// #[derive(SystemParam)]
/// struct Counted<'w, P> { inner: P, calls: Local<'w, u32> }
///
/// #[derive(SystemParam)]
/// struct Timed<'w, P: SystemParam> { counted: Counted<'w, P>, time: Res<'w, Time> }
///
/// #[system]
/// fn tick(mut timed: Timed<Commands>) {
///     *timed.counted.calls += 1;
/// }
/// ```
#[proc_macro_derive(SystemParam, attributes(system_param))]
pub fn derive_system_param(item: TokenStream) -> TokenStream {
    derive(item, system_param::derive)
}

/// Lets a plain type be the generic argument of a component or a system. See
/// [`Keyed`] for the types that already can.
///
/// Its options go in `#[keyed(..)]`: `name = "text"`, `alias("text", ..)` and `crate = path`, as for a
/// [component](macro@component). An argument is part of a generic type's name in saves.
///
/// ```
/// # use ecs::prelude::*;
/// #[derive(Keyed)] struct Wood;
/// #[component] struct Stock<T>(Vec<T>);
///
/// World::new().spawn(Stock(vec![Wood]));
/// ```
#[proc_macro_derive(Keyed, attributes(keyed))]
pub fn derive_keyed(item: TokenStream) -> TokenStream {
    derive(item, keyed::derive)
}

/// Names a list of entries, which a [`solver!`] or another schedule can nest, also in another crate.
///
/// It may declare an input after its name, as in `Draw(&mut Canvas) { .. }`. It may have phases in place
/// of a bare list: they join those of the solver that nests it, ahead of the solver's own. It has no
/// `needs` and no groups. Entries and `crate = path` are as for [`solver!`].
///
/// | Written | Meaning |
/// |---|---|
/// | `provides(R, ..)`, beside its phases | Its `on_start` inserts these resources, which may be private, so a solver does not need them. |
/// | `stores(T, ..)`, beside its phases | A solver that nests it knows these types in saves and prefabs. |
/// | `slot(name)`, as an entry | A place that whoever nests the schedule may fill: `Physics { name { a, b } }`. The list is planned as if it were written there. |
///
/// ```
/// # use ecs::prelude::*;
/// # #[system] fn predict() {} #[system] fn collide() {} #[system] fn mix() {}
/// # #[solver_action] fn open_device() {}
/// schedule! {
///     /// Moves every body.
///     pub Physics { substeps(4) { predict, collide } }
///
///     pub Audio { on_start { open_device } jobs { mix } }
/// }
///
/// solver! { Game { jobs { parallel { Physics, Audio } } } }
/// ```
#[doc(alias("Plugin", "SystemSet"))]
#[proc_macro]
pub fn schedule(tokens: TokenStream) -> TokenStream {
    schedule::schedule(tokens.into()).into()
}

/// Declares a type that runs systems on one world, by a plan that `cargo` makes and checks.
///
/// The type has `new(&mut world, needs..)`, `update(&mut world)` and a method for each group, and
/// implements [`Solver`]. Write `crate = path,` first if `ecs` is renamed or re-exported.
///
/// | Section | Meaning |
/// |---|---|
/// | `needs(A, &B)` | Resources: `A` is an argument of `new`, and `B` must be in the world already. |
/// | `stores(A, B)` | Types that saves and prefabs hold, and that no system names: those that only the host uses, or that are seen only through a contract. |
/// | `on_start { .. }` | Runs first, in the first update only. |
/// | `entering(pattern) { .. }`, `leaving(pattern) { .. }` | Run next, for each change of a [state](macro@state) that matches. |
/// | `on_scheduling { .. }`, `jobs { .. }`, `on_jobs_complete { .. }` | Run in this order in each update. `jobs` holds no actions. |
/// | `group name { .. }` | Runs when the host calls `name`. |
///
/// `jobs` and a group may declare an input, `(T)`, `(&T)` or `(&mut T)`, which becomes the call's last
/// argument. An entry is a system, a [`schedule!`] or a block.
///
/// | Block | Runs its entries |
/// |---|---|
/// | `{ a, b }` | With the result of running them top to bottom. Commands apply before the next entry. |
/// | `parallel { a, b }` | Sorted by `after`, `before` and `order`. Two that conflict need an order. Commands apply at the end. |
/// | `when(c) { .. }` | While the [condition](macro@condition) holds. Conditions combine with `&&`, `\|\|`, `!` and brackets, and all are evaluated. |
/// | `during(pattern) { .. }` | While a [state](macro@state) matches. |
/// | `on_enter(c) { .. }`, `on_exit(c) { .. }` | When it turns true (at first, too), or false. |
/// | `repeat(n) { .. }` | `n` times, where `n` is a constant or a condition. |
/// | `repeat_while(c, max = n) { .. }` | For as long as `c` holds before a round, and at most `n` times. |
/// | `substeps(n) { .. }` | `n` times, with the delta of [`Time`] divided by `n`. |
/// | `fixed(hz) { .. }`, `fixed(hz, max_steps = n) { .. }` | Once for each `1 / hz` seconds. One call takes at most `n` steps, or by default 8 or an eighth of a second, whichever is more. It drops the rest. |
///
/// | After an entry | Meaning |
/// |---|---|
/// | `.after(x)`, `.before(x)` | An order, against a system or a schedule. |
/// | `.disabled()` | It starts switched off. |
/// | `.again()` | It is a second run in one phase or group, on purpose. |
/// | `.deferred()` | Its commands wait for the end of the list. |
///
/// ```
/// # use ecs::prelude::*;
/// # #[configuration] struct Gravity(f32);
/// # #[condition] fn playing() -> bool { true }
/// # #[system] fn think() {} #[system] fn mix() {} #[system] fn fall(_: Res<Gravity>) {}
/// # #[solver_action] fn load() {} #[solver_action] fn draw(_: InMut<String>) {}
/// solver! {
///     pub Game {
///         needs(Gravity)
///         on_start { load }
///         jobs {
///             parallel { think, mix.after(think) },
///             when(playing) { fixed(60) { fall } },
///         }
///         group graphics(&mut String) { draw }
///     }
/// }
///
/// let mut world = World::new();
/// let mut game = Game::new(&mut world, Gravity(-9.81))?;
/// game.update(&mut world)?;
/// game.graphics(&mut world, &mut String::new())?;
/// # Ok::<(), ecs::Error>(())
/// ```
#[doc(alias("add_systems", "App"))]
#[proc_macro]
pub fn solver(tokens: TokenStream) -> TokenStream {
    schedule::solver(tokens.into()).into()
}
