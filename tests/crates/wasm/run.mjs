// Runs the module that this package builds: node run.mjs ecs_wasm.wasm FOLDER
// The folder is one that the program `write_saves` has filled.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));
assert.deepEqual(WebAssembly.Module.imports(module), [], "it asks the host for nothing");
const wasm = new WebAssembly.Instance(module).exports;
const { play, count_in_group, read_clock } = wasm;

const entities = 10_000;
for (const [number, executor] of ["Auto", "Serial", "Parallel"].entries()) {
  // Each entity moves 3 units a second for 2 seconds, and ages by 11 in each of 4 updates.
  assert.equal(play(number, entities), entities * (6 + 44), executor);
  console.log(`${executor}: ok`);
}
assert.equal(count_in_group(), 1, "no position overflows 32 bits");

// A call may grow the memory, so each view of it is made afresh.
const buffer = () => Buffer.from(wasm.memory.buffer, wasm.buffer_start(), wasm.buffer_length());
const read = (name) => readFileSync(join(process.argv[3], name));
const succeed = (isOk) => assert.ok(isOk, isOk ? "" : buffer().toString());

function load(bytes) {
  wasm.resize_buffer(bytes.length);
  buffer().set(bytes);
  return wasm.load_colony();
}

function save() {
  succeed(wasm.save_colony());
  return buffer();
}

function checksum() {
  succeed(wasm.checksum_colony());
  return buffer().toString();
}

// The order of a hash map's entries varies, and with it the bytes of a save.
for (const [world, hasFixedBytes] of [["plain", true], ["mapped", false]]) {
  const [first, ...later] = read(`${world}.checksums`).toString().trim().split("\n");
  assert.equal(new Set([first, ...later]).size, later.length + 1, "each update changes the world");
  assert.ok(later.length > 0);

  succeed(load(read(`${world}.first`)));
  assert.equal(checksum(), first, `${world}: the checksum after the load`);
  if (hasFixedBytes) assert.ok(save().equals(read(`${world}.first`)), "the bytes after the load");
  for (const [update, expected] of later.entries()) {
    succeed(wasm.update_colony());
    assert.equal(checksum(), expected, `${world}: the checksum after update ${update + 1}`);
  }
  if (hasFixedBytes) assert.ok(save().equals(read(`${world}.last`)), "the bytes after the updates");
  console.log(`The ${world} save: ok`);
}

const before = checksum();
assert.ok(!load(read("wide.first")), "a `usize` beyond 32 bits is not cut short");
assert.match(buffer().toString(), /Ledger/);
console.log(`The wide save is refused: ${buffer()}`);
assert.equal(checksum(), before, "a load that fails changes nothing");

assert.throws(read_clock, WebAssembly.RuntimeError, "reading a clock traps");
