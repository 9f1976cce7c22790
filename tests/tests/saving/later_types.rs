//! A later program, whose types have changed.

use ecs::SaveErrorKind::{Invalid, Unknown, Value, Version};
use ecs::prelude::*;

use crate::{assert_fails, bytes, fresh, loaded, saved};

mod old {
    use super::*;

    saved! {
        #[component] pub struct Hp(pub u32);
        #[component] pub struct Armour { pub front: u8, pub back: u8 }
        #[component(sparse)] pub struct Fire(pub u8);
        #[component(cleanup)] pub struct Handle {}
        #[relation] pub struct Follows {}
        #[resource] pub struct Gold(pub u8);
        #[event] pub struct Rang {}
        #[state] #[derive(Default)] pub enum Screen { #[default] Menu, Play }
    }

    #[system]
    fn greet(_: Query<Entity, (Added<Hp>, Added<Fire>)>) {}

    solver! { pub Game { stores(Armour, Handle, Follows, Gold, Rang, Screen) jobs { greet } } }

    /// A save, and its entities: one with all components, one with `Hp`, one with `Armour` too, and one
    /// that lingers.
    pub fn save() -> (Vec<u8>, [Entity; 4]) {
        let (mut world, mut game) = fresh!(Game);
        let armour = || Armour { front: 3, back: 1 };
        let all = [
            world.spawn((Hp(10), armour(), Fire(1), DespawnOnExit(Screen::Play))),
            world.spawn(Hp(20)),
            world.spawn((Hp(30), armour())),
            world.spawn(Handle {}),
        ];
        world.despawn(all[3]).unwrap();
        world.link(all[0], all[1], Follows {}).unwrap();
        world.link(all[0], all[2], Follows {}).unwrap();
        world.insert_resource(Gold(5));
        world.set_state(Screen::Play);
        game.update(&mut world).unwrap();
        world.insert(all[1], Fire(2)).unwrap();
        world.send(Rang {});
        (bytes(&game, &world), all)
    }
}

/// Declares `Game`, which has the types of the old one that are not declared here.
macro_rules! later {
    ($($item:item)*) => {
        #[allow(unused_imports, reason = "a test may replace them all")]
        use old::*;
        $($item)*
        solver! { Game { stores(Hp, Armour, Fire, Handle, Follows, Gold, Rang, Screen) } }
    };
}

#[test]
fn a_type_may_be_renamed_and_upgraded() {
    saved! {
        #[component(version = 3, upgrades(1 = old::Hp, 2 = (u32, u32)), alias("Life", "Hp"))]
        struct Health { now: u32, max: u32 }
        #[resource(name = "Gold")] struct Purse(u64);
        #[state(alias("Screen"))] #[derive(Default)] enum Page { Intro, #[default] Menu, Play }
    }
    impl From<old::Hp> for Health {
        fn from(old::Hp(now): old::Hp) -> Self {
            Self { now, max: 100 }
        }
    }
    impl From<(u32, u32)> for Health {
        fn from((now, max): (u32, u32)) -> Self {
            Self { now, max }
        }
    }
    later! { type Hp = Health; type Gold = Purse; type Screen = Page; }

    let (save, [a, ..]) = old::save();
    let (world, game) = loaded!(Game, save);
    // The second load finds the present version.
    for world in [loaded!(Game, bytes(&game, &world)).0, world] {
        assert_eq!(world.get(a), Some(&Health { now: 10, max: 100 }));
        assert_eq!(
            (world.resource(), world.resource()),
            (Some(&Purse(5)), Some(&Page::Play))
        );
        assert_eq!(world.get(a), Some(&DespawnOnExit(Page::Play)));
    }
}

#[test]
fn a_version_that_cannot_be_converted_fails_by_name() {
    later! { saved! { #[component(version = 2)] struct Hp(u32); } }
    let (mut world, mut game) = fresh!(Game);
    let save = old::save().0;
    assert_fails(
        game.load_lossy(&mut world, &save[..]),
        Version,
        &["`Hp`", "upgrades(1 = "],
    );
    world.spawn(Hp(1));
    let (newer, (mut world, mut game)) = (bytes(&game, &world), fresh!(old::Game));
    assert_fails(
        game.load(&mut world, &newer[..]),
        Version,
        &["`Hp`", "later program"],
    );
}

#[test]
fn fields_go_by_name() {
    later! {
        saved! {
            #[component] struct Armour { #[serde(default)] side: u8, #[serde(alias = "back")] rear: u16, front: u8 }
        }
    }
    let (save, [a, ..]) = old::save();
    let expected = Armour {
        side: 0,
        rear: 1,
        front: 3,
    };
    assert_eq!(loaded!(Game, save).0.get(a), Some(&expected));
}

#[test]
fn a_new_field_with_no_default_fails_by_name() {
    later! { saved! { #[component] struct Armour { front: u8, back: u8, side: u8 } } }
    let (mut world, mut game) = fresh!(Game);
    assert_fails(
        game.load_lossy(&mut world, &old::save().0[..]),
        Value,
        &["`Armour`", "`side`"],
    );
}

#[test]
fn a_value_of_another_type_fails_with_the_fix() {
    later! { saved! { #[component] struct Armour(u8); } }
    let (mut world, mut game) = fresh!(Game);
    assert_fails(
        game.load_lossy(&mut world, &old::save().0[..]),
        Value,
        &["`Armour`", "has another type", "`upgrades`"],
    );
}

#[test]
fn an_unknown_field_fails_or_is_skipped() {
    later! { saved! { #[component] struct Armour { front: u8 } } }
    let ((save, [a, ..]), (mut world, mut game)) = (old::save(), fresh!(Game));
    assert_fails(
        game.load(&mut world, &save[..]),
        Unknown,
        &["`Armour.back`", "load_lossy"],
    );
    assert!(world.is_empty());
    assert_eq!(
        game.load_lossy(&mut world, &save[..]).unwrap(),
        ["Armour.back"]
    );
    assert_eq!(world.get(a), Some(&Armour { front: 3 }));
}

#[test]
fn an_unknown_field_is_noticed_under_flatten_too() {
    later! {
        saved! {
            #[component] struct Armour { #[serde(flatten)] plates: Plates }
            struct Plates { #[serde(alias = "front", default)] chest: u8 }
        }
    }
    let (mut world, mut game) = fresh!(Game);
    assert_eq!(
        game.load_lossy(&mut world, &old::save().0[..]).unwrap(),
        ["Armour.back"]
    );
}

#[test]
fn unknown_types_fail_or_are_skipped() {
    solver! { Game { stores(old::Hp) } }
    let ((save, [a, b, c, lingering]), (mut world, mut game)) = (old::save(), fresh!(Game));
    assert_fails(
        game.load(&mut world, &save[..]),
        Unknown,
        &["`Armour`", "`Gold`", "stores(..)"],
    );
    let skipped = game.load_lossy(&mut world, &save[..]).unwrap();
    let expected = [
        "Armour",
        "Fire",
        "Follows",
        "Gold",
        "Handle",
        "Rang",
        "Screen",
        "ecs::DespawnOnExit<Screen>",
    ];
    assert_eq!(skipped, expected);
    assert_eq!(
        [a, b, c].map(|it| world.get::<old::Hp>(it).unwrap().0),
        [10, 20, 30]
    );
    assert!(world.len() == 3 && !world.contains(lingering));
    assert!(game.load_lossy(&mut World::new(), &save[..]).is_err());
    loaded!(Game, bytes(&game, &world));
}

#[test]
fn a_type_may_change_its_storage_and_keeps_its_change_records() {
    saved! {
        #[component(sparse)] struct Hp(u32);
        #[component] struct Fire(u8);
    }
    #[resource(default, transient)]
    #[derive(Default)]
    struct Greeted([Vec<Entity>; 2]);
    #[system]
    fn greet(
        hp: Query<Entity, Added<Hp>>,
        fire: Query<Entity, Added<Fire>>,
        mut greeted: ResMut<Greeted>,
    ) {
        greeted.0 = [hp.iter().collect(), fire.iter().collect()];
    }
    use old::{Armour, Follows, Gold, Handle, Rang, Screen};
    solver! { Game { stores(Armour, Handle, Follows, Gold, Rang, Screen) jobs { greet } } }

    let (save, [a, b, c, _]) = old::save();
    let (mut world, mut game) = loaded!(Game, save);
    let values = [a, b, c].map(|it| {
        (
            world.get::<Hp>(it).unwrap().0,
            world.get::<Fire>(it).map(|it| it.0),
        )
    });
    assert_eq!(values, [(10, Some(1)), (20, Some(2)), (30, None)]);
    assert_eq!(world.query::<(&Hp, &Fire)>().iter().count(), 2);
    game.update(&mut world).unwrap();
    assert_eq!(world.resource::<Greeted>().unwrap().0, [vec![], vec![b]]);
}

#[test]
fn a_gained_requires_is_filled_in_and_one_that_was_removed_stays_away() {
    later! {
        saved! {
            #[component(requires(Shield))] struct Hp(u32);
            #[component(sparse, requires(Smoke))] struct Fire(u8);
            #[component(requires(Weight))] #[derive(Default)] struct Shield {}
            #[component(sparse)] #[derive(Default)] struct Weight {}
            #[component] #[derive(Default)] struct Smoke {}
        }
    }
    let (save, [a, b, c, _]) = old::save();
    let (mut world, game) = loaded!(Game, save);
    assert!(
        [a, b, c]
            .iter()
            .all(|it| world.has::<Shield>(*it) && world.has::<Weight>(*it))
    );
    assert_eq!(
        [a, b, c].map(|it| world.has::<Smoke>(it)),
        [true, true, false]
    );

    world.remove::<Shield>(a).unwrap();
    assert!(!loaded!(Game, bytes(&game, &world)).0.has::<Shield>(a));
}

#[test]
fn a_type_may_become_transient_but_not_stop_being_so() {
    later! {
        #[component(transient)] #[derive(Default)] struct Hp(u32);
        #[resource(transient)] struct Gold;
        #[event(transient)] struct Rang;
    }
    let (save, [a, ..]) = old::save();
    let (world, game) = loaded!(Game, save);
    assert!(world.get::<Hp>(a).unwrap().0 == 0 && world.resource::<Gold>().is_none());
    let (mut other, mut first) = fresh!(old::Game);
    assert_fails(
        first.load(&mut other, &bytes(&game, &world)[..]),
        Value,
        &["`Hp`", "transient"],
    );
}

#[test]
fn links_that_break_a_new_option_fail_by_name() {
    later! { saved! { #[relation(one_target)] struct Follows {} } }
    let (mut world, mut game) = fresh!(Game);
    assert_fails(
        game.load(&mut world, &old::save().0[..]),
        Invalid,
        &["`Follows`", "one_target"],
    );
}

#[test]
fn a_tuple_whose_sides_have_changed_pairs_by_the_new_ones() {
    mod first {
        use super::*;
        saved! { #[tuple(old::Hp, old::Armour)] #[derive(Default)] pub struct Meets {} }
        #[system]
        fn meet(_: Pairs<&Meets, (), ()>) {}
        solver! { pub Game { stores(old::Fire) jobs { meet } } }
    }
    saved! { #[tuple(old::Hp, old::Fire)] #[derive(Default)] struct Meets {} }
    solver! { Game { stores(Meets, old::Armour) } }

    let (mut world, mut game) = fresh!(first::Game);
    let (hero, fire) = (world.spawn(old::Hp(1)), world.spawn(old::Fire(1)));
    world.spawn(old::Armour { front: 0, back: 0 });
    game.update(&mut world).unwrap();
    let (mut world, _) = loaded!(Game, bytes(&game, &world));
    let mut pairs = Vec::new();
    world
        .pairs::<&Meets, Entity, Entity>()
        .unwrap()
        .for_each(|_, a, b| pairs.push((a, b)));
    assert_eq!(pairs, [(hero, fire)]);
}
