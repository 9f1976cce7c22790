//! The panels, used as a person would.

use std::collections::HashMap;

use ecs::prelude::*;
use ecs_inspector::Inspector;
use egui::{Key, Modifiers, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde::{Deserialize, Serialize};

const SIZE: egui::Vec2 = vec2(1600.0, 900.0);

#[entity_kind]
#[derive(Debug)]
struct Ship;
#[component]
#[derive(Debug, Serialize, Deserialize)]
struct Distance(u32);
#[component(sparse)]
struct Burning;
#[component]
#[derive(Debug)]
struct Cargo(#[expect(dead_code, reason = "only shown")] Vec<u32>);
#[configuration]
#[derive(Serialize, Deserialize)]
struct Speed(u32);
#[component]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Log {
    note: String,
    depth: f32,
    is_open: bool,
    serial: u64,
}

#[system]
fn sail(distance: &mut Distance, speed: Res<Speed>) {
    distance.0 += speed.0;
}

#[system]
fn survey(distance: &Distance, mut farthest: Local<u32>) {
    *farthest = distance.0.max(*farthest);
}

#[solver_action]
fn wake() {}

#[solver_action]
fn report() {}

solver! {
    Fleet {
        needs(Speed)
        on_scheduling { wake }
        jobs { sail, survey }
        on_jobs_complete { report }
    }
}

struct Program {
    world: World,
    solver: Fleet,
    inspector: Inspector<Fleet>,
    ship: Entity,
}

/// The panels around a world with one ship, and whatever `fill` adds.
fn open<T>(fill: impl FnOnce(&mut World, Entity) -> T) -> (Harness<'static, Program>, T) {
    let mut world = World::new();
    let ship = world.spawn((Ship, Distance(0)));
    let filled = fill(&mut world, ship);
    let mut solver = Fleet::new(&mut world, Speed(1)).unwrap();
    let inspector = Inspector::new(&mut solver);
    let frame = |ui: &mut egui::Ui, it: &mut Program| {
        if it.inspector.next_frame().advances() {
            it.solver.update(&mut it.world).unwrap();
        }
        it.inspector.show(ui, &mut it.world, &mut it.solver, |_| {});
    };
    let program = Program {
        world,
        solver,
        inspector,
        ship,
    };
    (
        Harness::builder()
            .with_size(SIZE)
            .build_ui_state(frame, program),
        filled,
    )
}

fn click<T>(harness: &mut Harness<'_, T>, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(3);
}

fn search(harness: &mut Harness<'_, Program>, text: &str) {
    harness.get_by_label("Search").focus();
    harness.run_steps(1);
    harness.get_by_label("Search").type_text(text);
    harness.run_steps(2);
}

fn shows<T>(harness: &Harness<'_, T>, text: &str) -> bool {
    harness.query_all_by_label_contains(text).next().is_some()
}

fn distance(harness: &Harness<'_, Program>) -> u32 {
    harness
        .state()
        .world
        .get::<Distance>(harness.state().ship)
        .unwrap()
        .0
}

/// How far the ship goes in three frames.
fn progress(harness: &mut Harness<'_, Program>) -> u32 {
    let before = distance(harness);
    harness.run_steps(3);
    distance(harness) - before
}

#[test]
fn pause_stops_the_world_and_a_step_is_one_update() {
    let (mut harness, ()) = open(|_, _| ());
    assert_eq!(progress(&mut harness), 3);
    click(&mut harness, "Pause");
    assert_eq!(progress(&mut harness), 0);
    let before = distance(&harness);
    click(&mut harness, "Step");
    assert_eq!(
        (progress(&mut harness), distance(&harness)),
        (0, before + 1)
    );
    click(&mut harness, "Resume");
    assert_eq!(progress(&mut harness), 3);
}

#[test]
fn a_switch_disables_and_enables_its_system() {
    let (mut harness, ()) = open(|_, _| ());
    click(&mut harness, "sail");
    assert_eq!(progress(&mut harness), 0);
    assert!(harness.state().solver.is_enabled::<survey>());
    click(&mut harness, "sail");
    assert_eq!(progress(&mut harness), 3);
}

#[test]
fn steps_are_listed_in_order_and_say_why_they_wait() {
    let (mut harness, ()) = open(|_, _| ());
    let tops =
        ["sail", "survey", "wake", "report"].map(|name| harness.get_by_label(name).rect().top());
    assert!(tops.is_sorted_by(|a, b| a < b), "{tops:?}");
    harness.get_by_label("survey").hover();
    harness.run_steps(3);
    assert!(shows(&harness, "waits for sail: Distance"));
}

#[test]
fn a_job_says_that_it_splits_or_which_parameter_stops_it() {
    let (harness, ()) = open(|_, _| ());
    for (job, note) in [("sail", "splits"), ("survey", "one thread: `farthest`")] {
        let [job, note] = [job, note].map(|label| harness.get_by_label(label).rect());
        assert!(job.y_range().contains(note.center().y), "{job} {note}");
    }
}

/// Replaces all the text of the widget with this label.
fn retype<T>(harness: &mut Harness<'_, T>, label: &str, text: &str) {
    harness.get_by_label(label).focus();
    harness.run_steps(2);
    harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    harness.run_steps(1);
    harness.event(egui::Event::Text(text.to_owned()));
    harness.run_steps(2);
}

fn enter<T>(harness: &mut Harness<'_, T>, label: &str, number: &str) {
    retype(harness, label, number);
    harness.key_press(Key::Enter);
    harness.run_steps(3);
}

/// Drags the widget with this label to the right, over several frames.
fn drag<T>(harness: &mut Harness<'_, T>, label: &str) {
    let start = harness.get_by_label(label).rect().center();
    harness.hover_at(start);
    harness.drag_at(start);
    for step in 1..=8 {
        harness.hover_at(start + vec2(10.0 * step as f32, 0.0));
        harness.run_steps(1);
    }
    harness.drop_at(start + vec2(80.0, 0.0));
    harness.run_steps(2);
}

/// The panels, with `component` on the ship and open.
fn open_component(component: impl Bundle, name: &str) -> (Harness<'static, Program>, Entity) {
    let (mut harness, ship) =
        open(|world, ship| world.insert(ship, component).map(|()| ship).unwrap());
    let program = harness.state_mut();
    program.inspector.select(&program.world, ship);
    harness.run_steps(2);
    click(&mut harness, &format!("all of {name}"));
    (harness, ship)
}

fn log() -> Log {
    Log {
        note: "<b>7</b>, \"8\" \n true".to_owned(),
        depth: 0.1,
        is_open: false,
        serial: u64::MAX - 1,
    }
}

#[test]
fn a_number_of_a_resource_is_typed_in_and_a_bad_one_changes_nothing() {
    let (mut harness, ()) = open(|_, _| ());
    enter(&mut harness, "Speed 1", "10");
    assert_eq!(progress(&mut harness), 30);
    for bad in ["-1", "2.5", "5000000000"] {
        enter(&mut harness, "Speed 1", bad);
        assert!(shows(&harness, "line 1 of the edit: in `Speed`"), "{bad}");
        assert_eq!(progress(&mut harness), 30);
        enter(&mut harness, "Speed 1", "9");
        enter(&mut harness, "Speed 1", "10");
        assert!(!shows(&harness, "of the edit"));
    }
}

#[test]
fn a_widget_changes_its_own_field_and_numbers_in_strings_stay_text() {
    let (mut harness, ship) = open_component(log(), "Log");
    assert!(shows(&harness, r#"note: "<b>7</b>, \"8\" \n true","#));
    assert!(harness.query_by_label("Log 3").is_none());
    enter(&mut harness, "Log 1", "2.5");
    click(&mut harness, "Log 2");
    let expected = Log {
        depth: 2.5,
        is_open: true,
        ..log()
    };
    assert_eq!(harness.state().world.get(ship), Some(&expected));
}

#[test]
fn a_visit_to_a_number_changes_nothing() {
    let (mut harness, _) = open_component((), "Distance");
    let before = distance(&harness);
    harness.get_by_label("Distance 1").focus();
    harness.run_steps(5);
    harness.key_press(Key::Enter);
    harness.run_steps(2);
    assert!(distance(&harness) >= before + 7);
}

#[test]
fn a_drag_stays_on_its_entry_of_a_hash_map() {
    #[component]
    #[derive(Serialize, Deserialize)]
    struct Prices(HashMap<u32, u32>);

    let prices = Prices((0..8).map(|it| (it, 100)).collect());
    let (mut harness, ship) = open_component(prices, "Prices");
    drag(&mut harness, "Prices 1");
    let Prices(prices) = harness.state().world.get(ship).unwrap();
    let changed = Vec::from_iter(prices.values().filter(|it| **it != 100));
    assert!(
        prices.len() == 8 && matches!(changed[..], [(120..)]),
        "{prices:?}"
    );
}

#[test]
fn bad_text_gets_an_error_and_stays_to_be_mended() {
    let (mut harness, ship) = open_component(log(), "Log");
    click(&mut harness, "edit Log");
    let text = |field| format!("(note: \"new\", {field}: 3, is_open: true, serial: 1)");
    retype(&mut harness, "text of Log", &text("dept"));
    click(&mut harness, "Apply");
    assert!(shows(&harness, "Did you mean `depth`?"));
    assert_eq!(harness.state().world.get(ship), Some(&log()));
    assert_eq!(
        harness.get_by_label("text of Log").value(),
        Some(text("dept"))
    );

    retype(&mut harness, "text of Log", &text("depth"));
    click(&mut harness, "Apply");
    assert_eq!(harness.state().world.get::<Log>(ship).unwrap().note, "new");
    assert!(!shows(&harness, "Did you mean") && !shows(&harness, "Apply"));
}

#[test]
fn a_long_value_keeps_its_end_when_its_start_is_edited() {
    #[component]
    #[derive(Serialize, Deserialize)]
    struct Hold(Vec<u32>);

    let (mut harness, ship) = open_component(Hold((0..40_000).collect()), "Hold");
    enter(&mut harness, "Hold 1", "7");
    let Hold(hold) = harness.state().world.get(ship).unwrap();
    assert!(hold.iter().copied().eq([7].into_iter().chain(1..40_000)));
    harness.get_by_label("edit Hold").click_accesskit();
    harness.run_steps(2);
    assert!(shows(&harness, "too long"));
}

#[test]
fn the_window_has_a_tab_for_each_panel_and_leaves_the_programs_style_alone() {
    let mut world = World::new();
    world.spawn((Ship, ecs::Name::new("Argo\n<i>")));
    let mut solver = Fleet::new(&mut world, Speed(1)).unwrap();
    let mut inspector = Inspector::new(&mut solver);
    let mut harness = Harness::builder().with_size(SIZE).build_ui(|ui| {
        let style = ui.ctx().global_style();
        inspector.window(ui.ctx(), &mut world, &mut solver);
        assert!(ui.ctx().global_style() == style);
    });
    let tabs = [
        ("Schedule", "survey"),
        ("World", r"Argo\n<i>"),
        ("Data", "Speed"),
    ];
    for (open, _) in tabs {
        click(&mut harness, open);
        for (tab, text) in tabs {
            assert_eq!(shows(&harness, text), tab == open, "{text} in {open}");
        }
    }
}

#[test]
fn the_tree_opens_to_a_child_whose_values_are_shown_until_it_dies() {
    let (mut harness, (ship, child)) = open(|world, ship| {
        let child = world.spawn((Cargo(vec![4, 2]), Burning));
        world.set_parent(child, Some(ship)).unwrap();
        (ship, child)
    });
    assert!(!shows(&harness, &format!("Entity {child}")));
    click(&mut harness, &format!("children of {ship}"));
    click(&mut harness, &format!("Entity {child}"));
    assert!(shows(&harness, "([4, 2])") && shows(&harness, "(no Debug)"));

    harness.state_mut().world.despawn(child).unwrap();
    harness.run_steps(1);
    assert!(
        shows(&harness, &format!("{child} is gone"))
            && !shows(&harness, &format!("Entity {child}"))
    );
}

#[test]
fn links_are_counted_and_lead_to_their_other_end() {
    #[relation]
    #[derive(Debug)]
    struct Tows(#[expect(dead_code, reason = "only shown")] u32);

    let (mut harness, (ship, barge)) = open(|world, ship| {
        let barge = world.spawn(());
        world.link(ship, barge, Tows(70)).unwrap();
        (ship, barge)
    });
    assert!(shows(&harness, "Relations") && shows(&harness, "Tows") && !shows(&harness, "(70)"));
    click(&mut harness, &format!("Ship {ship}"));
    assert!(shows(&harness, "(70)"));
    click(&mut harness, &format!("to Entity {barge}"));
    assert!(shows(&harness, &format!("from Ship {ship}")));
}

#[test]
fn a_name_labels_its_entity_and_a_search_finds_it() {
    let (mut harness, named) = open(|world, _| world.spawn((Ship, ecs::Name::new("Argo"))));
    assert!(shows(&harness, &format!("Argo {named}")));
    search(&mut harness, "ship arg");
    assert!(shows(&harness, "1 found") && shows(&harness, &format!("Argo {named}")));
}

#[test]
fn states_have_a_list_of_their_own() {
    #[state]
    #[derive(Clone, Debug, Default, PartialEq)]
    enum Tide {
        #[default]
        Ebb,
        Flood,
    }
    let (harness, ()) = open(|world, _| world.set_state(Tide::Ebb));
    assert!(shows(&harness, "States") && shows(&harness, "Ebb"));
    assert!(!shows(&open(|_, _| Tide::Flood).0, "States"));
}

#[test]
fn a_search_finds_the_entities_that_match_every_word() {
    let (mut harness, wreck) = open(|world, ship| {
        world.spawn(Burning);
        let wreck = world.spawn((Ship, Burning));
        world.set_parent(wreck, Some(ship)).unwrap();
        world.disable(wreck).unwrap();
        wreck
    });
    search(&mut harness, "SHIP");
    assert!(shows(&harness, "2 found"));
    search(&mut harness, " burn");
    assert!(shows(&harness, "1 found") && shows(&harness, &format!("Ship {wreck}")));
    search(&mut harness, " dist");
    assert!(shows(&harness, "0 found"));
}

#[test]
fn of_a_large_world_only_what_is_in_view_is_laid_out() {
    let (mut harness, last) = open(|world, _| {
        world.spawn_batch((0..100_000).map(Distance));
        world.spawn(Cargo((0..1_000_000).collect()))
    });
    assert!(harness.query_all_by_role(Role::Button).count() < 100);
    search(&mut harness, &last.to_string());
    click(&mut harness, &format!("Entity {last}"));
    click(&mut harness, "all of Cargo");
    let text = harness
        .get_by_label_contains("Cargo([0, 1, 2,")
        .value()
        .unwrap();
    assert!(text.ends_with('…') && text.len() < 5000);
}
