//! Prefabs as people type them.

use ecs::prelude::*;
use ecs::{Error, SaveErrorKind};

use crate::prefabs::{Game, KNIGHT, spawn};

/// What `text` spawns, as text in one form.
fn spawned(text: &str) -> String {
    let mut world = World::new();
    let root = spawn(&mut world, text);
    Prefab::capture::<Game>(&world, root).unwrap().to_string()
}

#[test]
fn the_form_of_the_text_changes_nothing() {
    let commented = KNIGHT
        .replace(",\n", ", // so \"it\" goes }\n")
        .replace(": (", ": /* ( */ (");
    let forms = [
        commented.replace('\n', "\r\n"),
        commented.replace('\n', "\r"),
        format!("\u{feff}// A knight.\n\n{commented}\n\n// The end"),
        KNIGHT
            .replace("    ", "\t")
            .replace(": ", "\t:\t")
            .replace('\n', "  \n\n"),
        KNIGHT.replace([' ', '\n'], "").replace("},}", "}}"),
        KNIGHT
            .replace("10)", "10,)")
            .replace(" }", ", }")
            .replace("\")", "\",)"),
        KNIGHT
            .replace("knight", "chevalier à l’épée")
            .replace("sword", "剣"),
        KNIGHT
            .replace("1.0", "1")
            .replace("(now: 10, max: 10)", "Health(max: 1_0, now: 0xa)"),
        KNIGHT
            .replace("\"Parent\": \"knight\"", "\"ecs::Parent\": (r#\"knight\"#)")
            .replace("()", "Blade"),
        format!(
            "#![enable(unwrap_newtypes)]\n{}",
            KNIGHT
                .replace("(\"sword\")", "\"sword\"")
                .replace("(1.0)", "1.0")
        ),
    ];
    for form in forms {
        assert_eq!(spawned(&form), spawned(KNIGHT), "{form}");
    }
}

#[test]
fn line_ends_inside_a_string_change_nothing() {
    let text = "{ \"a\": { \"Name\": \"two\nlines\" } }";
    assert_eq!(spawned(&text.replace('\n', "\r\n")), spawned(text));
}

#[track_caller]
fn mistake(text: &str, line: usize, words: &[&str]) {
    for text in [
        text.to_owned(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
    ] {
        let Err(Error::Save(error)) = Prefab::parse::<Game>(&text) else {
            panic!("there is no mistake in {text}");
        };
        assert_eq!(
            (error.kind(), error.line()),
            (SaveErrorKind::Prefab, Some(line)),
            "{error}"
        );
        for word in words.iter().copied().chain([&*format!("line {line}")]) {
            assert!(
                error.to_string().contains(word),
                "`{word}` is not in: {error}"
            );
        }
    }
}

/// A prefab whose third entry has these parts, on line 6.
fn third(parts: &str) -> String {
    format!(
        "{}    \"third\": {{\n// A note.\n{parts}\n}} }}",
        KNIGHT.trim_end_matches('}')
    )
}

#[test]
fn a_misspelt_name_has_its_line_and_the_nearest_right_one() {
    mistake(
        &third(r#""Helth": (now: 1, max: 1)"#),
        6,
        &["`Helth`", "Did you mean `Health`?"],
    );
    mistake(
        &third(r#""parent": "knight""#),
        6,
        &["Did you mean `Parent`?"],
    );
    mistake(
        &third("\"Health\": (\nnow: 1,\nmxa: 1)"),
        8,
        &["`Health`", "`mxa`", "Did you mean `max`?"],
    );
    mistake(&third(r#""Stance": Gaurd"#), 6, &["Did you mean `Guard`?"]);
    mistake(
        &third(r#""Stance": Charge(ta: None)"#),
        6,
        &["Did you mean `at`?"],
    );
    mistake(
        &third(r#""Parent": "knigt""#),
        6,
        &["`knigt`", "Did you mean `knight`?"],
    );
    mistake(
        &third(r#""Wields": ("Sword")"#),
        6,
        &["Did you mean `sword`?"],
    );
    mistake(
        &third("\"HeldBy\": {\n\"night\": (equipped: true) }"),
        7,
        &["Did you mean `knight`?"],
    );
    mistake(
        &third(r#""HeldBy": { "knight": (equiped: true) }"#),
        6,
        &["`HeldBy`", "Did you mean `equipped`?"],
    );
}

#[test]
fn a_value_that_is_wrong_has_its_line() {
    mistake(&third(r#""Health": (now: 1)"#), 6, &["`Health`", "`max`"]);
    mistake(&third(r#""Health": (now: -1, max: 1)"#), 6, &["`Health`"]);
    mistake(
        &third(r#""Health": (now: 1, now: 2, max: 1)"#),
        6,
        &["`now`"],
    );
    mistake(&third(r#""Wields": (4294967297)"#), 6, &["`Wields`"]);
    mistake(&third(r#""Speed": (1,5)"#), 6, &["`Speed`"]);
    mistake(&third(r#""Socket": ()"#), 6, &["`Socket`", "Serialize"]);
    mistake(
        &third(r#""Children": ["knight"]"#),
        6,
        &["`Children`", "`Parent`"],
    );
    mistake(&third(r#""Disabled": false"#), 6, &["`Disabled`"]);
    mistake(&third("\"Blade\": ()\n\"Speed\": (1)"), 7, &["comma"]);
    mistake(&third("“Blade”: ()"), 6, &[]);
}

#[test]
fn what_is_doubled_or_makes_a_cycle_has_its_line() {
    mistake(
        &third("").replace("third", "sword"),
        4,
        &["`sword`", "twice"],
    );
    mistake(
        &third("\"Blade\": (),\n\"Blade\": ()"),
        7,
        &["`Blade` twice"],
    );
    mistake(&third(r#""Parent": "third""#), 6, &["cycle"]);
    mistake(
        &KNIGHT.replace("\"Speed\": (1.0)", "\"Parent\": \"sword\""),
        2,
        &["cycle"],
    );
    mistake(
        &KNIGHT.replace(
            "\"Speed\": (1.0)",
            "\"HeldBy\": { \"sword\": (equipped: true) }",
        ),
        2,
        &["`HeldBy`", "cycle"],
    );
    mistake(
        &third(r#""Tied": { "third": ("third") }"#),
        6,
        &["`Tied`", "itself"],
    );
    let two = "\"HeldBy\": { \"knight\": (equipped: true),\n\"sword\": (equipped: true) }";
    mistake(&third(two), 7, &["one_target"]);
    mistake(&third(r#""Saddle": ()"#), 4, &["Saddle", "Horse"]);
    mistake(
        "{ \"a\": {\n\"Parent\": \"b\" }, \"b\": {} }",
        2,
        &["first entry is the root"],
    );
}

#[test]
fn text_that_is_no_prefab_is_refused() {
    mistake("", 1, &[]);
    mistake("{}", 1, &["no entry"]);
    mistake("[1]", 1, &["`{`"]);
    mistake(&KNIGHT[..KNIGHT.len() - 2], 3, &[]);
    mistake(&format!("{KNIGHT}\n{KNIGHT}"), 5, &[]);
    for bracket in ["(", "[", "{", "Some(", "/*"] {
        let text = format!("{{ \"a\": {{ \"Speed\": {}", bracket.repeat(20_000));
        mistake(&text, 1, &[]);
    }
}

#[test]
fn commas_and_comments_inside_the_parentheses_of_built_in_parts_change_nothing() {
    let clean = r#""Parent": "knight", "Name": "Bo", "Path": ()"#;
    let typed =
        "\"Parent\": (\n\"knight\",\n), \"Name\": (\"Bo\", /* c */), \"Path\": (/* later */)";
    assert_eq!(spawned(&third(typed)), spawned(&third(clean)));
}

#[test]
fn advice_fits_the_mistake() {
    mistake(
        &third(r#""HeldBy": "knight""#),
        6,
        &[r#"`{ "knight": () }`"#],
    );
    mistake(
        &third(r#""Health": (now: 4.0, max: 4)"#),
        6,
        &["a whole number"],
    );
    mistake(
        &third(r#""Health": (now: 4)"#),
        6,
        &["the field `max` is missing"],
    );
    let distant = Prefab::parse::<Game>(&third(r#""Inventory": ()"#))
        .unwrap_err()
        .to_string();
    assert!(
        distant.ends_with("list the type in `stores(..)`"),
        "{distant}"
    );
}
