//! No code in the README or the manual escapes the doctests.

use std::fs;
use std::path::Path;

/// The README and each page in `docs`, by its path from the root, with its text.
fn pages() -> Vec<(String, String)> {
    let (root, mut pages) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), Vec::new());
    for folder in ["", "docs/"] {
        for entry in fs::read_dir(root.join(folder)).unwrap() {
            let page = format!("{folder}{}", entry.unwrap().file_name().display());
            if page == "README.md" || page.starts_with("docs/") && page.ends_with(".md") {
                let text = fs::read_to_string(root.join(&page)).unwrap();
                pages.push((page, text));
            }
        }
    }
    assert!(!pages.is_empty());
    pages
}

#[test]
fn every_page_is_listed_for_the_doctests() {
    for (page, _) in pages() {
        let line = format!("#[doc = include_str!(\"../../{page}\")]");
        let lists = [
            include_str!("../../src/docs.rs"),
            include_str!("../../../examples/src/lib.rs"),
        ];
        let listed = lists.iter().flat_map(|it| it.lines()).any(|it| it == line);
        assert!(
            listed,
            "add `{line}` and an empty module to tests/src/docs.rs"
        );
    }
}

#[test]
fn no_code_block_is_ignored() {
    for (page, text) in pages() {
        let mut fences = text.lines().filter(|line| line.trim().starts_with("```"));
        assert_eq!(fences.find(|it| it.contains("ignore")), None, "in {page}");
    }
}
