// Runs an entry point of the script that bundle.ts wrote, with the code that V8 compiled in an earlier start.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cachedDataVersionTag, setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

// Optimising the embedded database's WebAssembly costs seconds, which so short a life never wins back.
setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');

const [filename, entry] = process.argv.splice(2, 2);
const cache = `${filename}.${cachedDataVersionTag()}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });

const bundled = {};
script.runInThisContext()(bundled, createRequire(import.meta.url), (name) => import(name));
const { started } = await bundled.exports[entry]();
await started;

// After the start, because V8 compiles a function only at its first call.
if (!cachedData && entry === 'probed') {
  writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
  renameSync(`${cache}.${process.pid}`, cache);
}
