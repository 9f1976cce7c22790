#!/usr/bin/env python3
"""Checks what rust-analyzer makes of the macros, through its protocol. See docs/testing.md."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = (HERE / "sample.rs").read_text()

# A place is some text of the sample, with `$` for the cursor.

# The place, and what a hover there must show.
HOVERS = {
    "#[$component]": "Declares data on an entity",
    "#[$entity_kind]": "its entity's kind",
    "#[$resource(": "at most one",
    "#[$configuration]": "jobs can only read",
    "#[$event]": "message between systems",
    "#[$contract]": "Declares a trait",
    "#[$tuple(": "each matching pair",
    "derive($QueryData)": "a term itself",
    "#[$system]\npub fn": "Declares a job",
    "#[$system]\nimpl": "Declares a job",
    "#[$solver_action]": "Declares an action",
    "#[$condition]": "decides whether",
    "$schedule!": "Names a list of entries",
    "$solver!": "runs systems on one world",
    "fn $heal": "pub fn heal(health: &mut Health, score: Res<",
    "fn $survey": "pub fn survey(",
    "fn $for_each": "fn for_each(&mut self, member: &Health)",
    "{ $heal,": "fn heal(health: &mut Health, score: Res<Score>)",
    "after($heal)": "Mends a little.",
    "when($anyone)": "fn anyone(patients: Query<Patient>) -> bool",
    "heal($health": "health: &mut Health",
    "mut $everyone": "everyone: Query<",
    "score: $Res<": "reads a resource",
}

# The place, and the one place that it is defined.
DEFINITIONS = {
    "{ $heal,": "fn $heal",
    "after($heal)": "fn $heal",
    "fn $heal": "fn $heal",
    "when($anyone)": "fn $anyone",
    "{ $report }": "fn $report",
    "{ $Care,": "pub $Care",
    "Care, $Census": "struct $Census",
    "impl $Census": "struct $Census",
    "fn $for_each": "fn $for_each",
    "needs($Gravity)": "struct $Gravity",
    "pub $Game": "pub $Game",
    "pub $Care": "pub $Care",
    "health: &mut $Health": "struct $Health",
    "member: &$Health": "struct $Health",
    "on($Player)": "struct $Player",
    "implements($Burns)": "trait $Burns",
    "extends($Burns)": "trait $Burns",
    "repeat($ROUNDS)": "const $ROUNDS",
    "tuple($Health": "struct $Health",
    "struct $Health": "struct $Health",
    "struct $Bond": "struct $Bond",
    "struct $Patient": "struct $Patient",
    "trait $Burns": "trait $Burns",
    "pub $wounds": "pub $wounds",
    "Query<$Patient>": "struct $Patient",
    "$health.points": "heal($health",
    "heal($health": "heal($health",
    "$everyone.for_each": "mut $everyone",
    "mut $everyone": "mut $everyone",
    "score: $Res<": None,
    "everyone: $Query<": None,
}

# A comment of the sample, what is typed in its place, and what must be offered.
COMPLETIONS = [
    ("// in heal", "health.$", "points"),
    ("// in heal", "if health.$ { let = ", "points"),
    ("// in heal", "let x = 1 +; sco$", "score"),
    ("// in survey", "everyone.$", "iter_mut"),
    ("// in survey", "for it in &everyone { match it.$ }", "points"),
    ("// in report", "let a = 1 +; hero.$", "points"),
    ("// in anyone", "for it in &patients { it.$ }", "wounds"),
    ("// in for_each", "let = self.$", "heads"),
    ("// in host", "world.query::<&Health>().single().unwrap().$", "points"),
]

INTERNALS = ["__", "ecs_", "Suspect", "Declared", "Listed", "Verdict", "arguments"]


def position(text, offset):
    before = text[:offset]
    return {"line": before.count("\n"), "character": offset - before.rfind("\n") - 1}


def find(place):
    return position(SOURCE, SOURCE.index(place.replace("$", "")) + place.index("$"))


class Editor:
    def __init__(self, program, crate):
        self.server = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.document = {"uri": (crate / "src/lib.rs").as_uri()}
        self.count = 0
        capabilities = {
            "experimental": {"serverStatusNotification": True},
            "textDocument": {"hover": {"contentFormat": ["markdown"]}},
        }
        options = {"checkOnSave": False, "cachePriming": {"enable": False}}
        start = {"rootUri": crate.as_uri(), "capabilities": capabilities, "initializationOptions": options}
        self.ask("initialize", start)
        self.send("initialized", {})
        while not (self.receive().get("params") or {}).get("quiescent"):
            pass
        opened = {**self.document, "languageId": "rust", "version": 0, "text": SOURCE}
        self.send("textDocument/didOpen", {"textDocument": opened})

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self):
        header = self.server.stdout.readline()
        if not header:
            sys.exit("rust-analyzer has stopped")
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(int(header.split(b":")[1])))

    def ask(self, method, params):
        self.count += 1
        self.send(method, params, id=self.count)
        while "method" in (message := self.receive()) or message["id"] != self.count:
            pass
        content_modified = message.get("error", {}).get("code") == -32801
        return self.ask(method, params) if content_modified else message.get("result")

    def at(self, method, place):
        return self.ask(f"textDocument/{method}", {"textDocument": self.document, "position": place})

    def edit(self, text):
        self.count += 1
        document = {**self.document, "version": self.count}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def close(self):
        self.ask("shutdown", None)
        self.send("exit", None)
        self.server.wait()


def failures(editor):
    for place, expected in HOVERS.items():
        hover = editor.at("hover", find(place))
        shown = hover["contents"]["value"] if hover else ""
        leaks = "ecs_macros" not in shown and any(word in shown for word in INTERNALS)
        if shown.count(expected) != 1 or leaks:
            yield f"hover at {place!r} shows:\n{shown}"
    for place, expected in DEFINITIONS.items():
        found = [it["range"]["start"] for it in editor.at("definition", find(place)) or []]
        if len(found) != 1 or expected and found != [find(expected)]:
            yield f"definition of {place!r} is at {found}"
    renaming = {"textDocument": editor.document, "position": find("fn $heal"), "newName": "mend"}
    changes = (editor.ask("textDocument/rename", renaming) or {}).get("documentChanges", [])
    renamed = [it["range"]["start"] for change in changes for it in change["edits"]]
    if renamed != [find(it) for it in ["fn $heal", "after($heal)", "{ $heal,"]]:
        yield f"renaming `heal` changes {renamed}"
    for comment, typed, expected in COMPLETIONS:
        text = SOURCE.replace(comment, typed)
        editor.edit(text.replace("$", ""))
        offered = editor.at("completion", position(text, text.index("$"))) or {"items": []}
        if not any(it.get("filterText", it["label"]) == expected for it in offered["items"]):
            yield f"completion of {typed!r} does not offer {expected!r}"


def main():
    checkout = HERE.parent.parent
    os.environ.setdefault("CARGO_TARGET_DIR", str(checkout / "target/editor"))
    with tempfile.TemporaryDirectory() as folder:
        crate = Path(folder)
        (crate / "src").mkdir()
        (crate / "src/lib.rs").write_text(SOURCE)
        (crate / "Cargo.lock").write_text((checkout / "Cargo.lock").read_text())
        (crate / "Cargo.toml").write_text(
            '[package]\nname = "sample"\nedition = "2024"\n[dependencies]\n'
            f'ecs = {{ path = {json.dumps(str(checkout / "ecs"))}, default-features = false }}\n'
        )
        subprocess.run(["cargo", "check", "--quiet"], cwd=crate, check=True)
        editor = Editor(sys.argv[1] if sys.argv[1:] else "rust-analyzer", crate)
        found = list(failures(editor))
        editor.close()
    print(*found, sep="\n\n")
    print(f"{len(found)} checks failed")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
