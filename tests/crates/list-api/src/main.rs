//! `ecs-list-api JSON LISTING` fails with a diff unless the listing is current.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [json, listing] = [1, 2].map(|it| std::env::args().nth(it).expect("two paths are given"));
    let api = public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .build()?;
    // These say nothing to a stable program.
    let is_noise = |item: &String| {
        ["__private", "::Freeze ", "::UnsafeUnpin "]
            .iter()
            .any(|it| item.contains(it))
    };
    let items = api.items().map(|it| format!("{it}\n"));
    expect_test::expect_file![listing]
        .assert_eq(&items.filter(|it| !is_noise(it)).collect::<String>());
    Ok(())
}
