// With no argument, times a search of 20,000 passages. With the path of a question set, measures what is found.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Interruption, Scope } from '../scope.mjs';
import { measureRecall } from './recall.mjs';
import { measureSpeed } from './speed.mjs';

const [questionSet] = process.argv.slice(2);
const scope = new Scope();
for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => scope.fail(new Interruption('Stopped.')));

const folder = mkdtempSync(join(tmpdir(), 'turno-bench-'));
scope.defer(() => rmSync(folder, { recursive: true, force: true }));
console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0]?.model}`);

try {
  await (questionSet ? measureRecall(scope, folder, questionSet) : measureSpeed(scope, folder));
} catch (error) {
  scope.fail(error);
}
await scope.close();
if (scope.signal.aborted) {
  console.error(scope.signal.reason.message);
  process.exitCode = 1;
}
