// Usage: node --no-warnings scripts/wasi.mjs PROGRAM.wasm [ARGUMENT...]
// Runs a WASI program with this process's environment and standard streams, and no files.
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { WASI } from "node:wasi";

// Node crashes if a WASI call that V8 makes by its fast path starts a garbage collection.
setFlagsFromString("--no-turbo-fast-api-calls");

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, env: process.env, returnOnExit: true });
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), imports);
process.exitCode = wasi.start(instance);
