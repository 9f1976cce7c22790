// Runs the module that this package builds: node run.mjs ecs_wasm.wasm
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));
assert.deepEqual(WebAssembly.Module.imports(module), [], "it asks the host for nothing");
const { play, count_in_group, read_clock } = new WebAssembly.Instance(module).exports;

const entities = 10_000;
for (const [number, executor] of ["Auto", "Serial", "Parallel"].entries()) {
  // Each entity moves 3 units a second for 2 seconds, and ages by 11 in each of 4 updates.
  assert.equal(play(number, entities), entities * (6 + 44), executor);
  console.log(`${executor}: ok`);
}
assert.equal(count_in_group(), 1, "no position overflows 32 bits");
assert.throws(read_clock, WebAssembly.RuntimeError, "reading a clock traps");
