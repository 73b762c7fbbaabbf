// Measures Turno beside its peers, in the trials that are named or else in all. Exits with 1 if a target is missed.
import { machine, report } from './report.mjs';
import { inScope } from './scope.mjs';
import { history } from './trials/history.mjs';
import { idle, memory } from './trials/memory.mjs';
import { neighbour } from './trials/neighbour.mjs';
import { alone, embedded, model, rules } from './trials/races.mjs';
import { bookings, businesses, processes } from './trials/sizing.mjs';
import { waiting } from './trials/waiting.mjs';

const TRIALS = {
  rules,
  model,
  alone,
  embedded,
  bookings,
  processes,
  businesses,
  waiting,
  neighbour,
  memory,
  idle,
  history,
};

const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(TRIALS, name));
if (unknown) {
  console.error(`"${unknown}" is not a trial. Choose among ${Object.keys(TRIALS).join(', ')}.`);
  process.exit(2);
}

console.log(machine());
for (const name of named.length > 0 ? named : Object.keys(TRIALS)) {
  const result = await inScope(TRIALS[name]);
  console.log(`\n${report(name, result)}`);
  if (!result.targets.every(({ met }) => met)) process.exitCode = 1;
}
