// Measures Turno and its peers on one workload, and exits with 1 if Turno misses its target.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Driver } from './driver.mjs';
import { startFakeTelegram } from './fake-telegram.mjs';
import { readOptions } from './options.mjs';
import { createDatabase } from './postgres.mjs';
import { startRedis } from './redis.mjs';
import { report } from './report.mjs';
import { Interruption, Scope } from './scope.mjs';
import { SUBJECTS } from './subjects.mjs';
import { CHATS } from './workload.mjs';

async function measure(scope, options) {
  const folder = await mkdtemp(join(tmpdir(), 'turno-bench-'));
  scope.defer(() => rm(folder, { recursive: true, force: true }));

  const postgres = await createDatabase(scope);
  const redisUrl = await startRedis(scope, folder);
  const setting = { folder, databaseUrl: postgres.url, redisUrl, profile: options.profile };

  const subjects = [];
  for (const name of options.only) {
    // A fake for each subject, so that a late or repeated reply is blamed on the one that sent it.
    const telegram = await startFakeTelegram(scope, name);
    const driver = new Driver(scope, name, telegram);
    await SUBJECTS[name].start(scope, { ...setting, apiRoot: telegram.url });
    await scope.waitFor(`${name} to call setWebhook`, () => telegram.webhook);
    subjects.push({ name, driver, rounds: [] });
  }

  // The warm-up reaches every chat, so that no measured turn is the first of its conversation.
  for (const { name, driver } of subjects) {
    progress('warm-up', name, await driver.run(Math.max(options.turns, CHATS), options.concurrency));
  }

  for (let round = 0; round < options.rounds; round++) {
    for (let place = 0; place < subjects.length; place++) {
      const { name, driver, rounds } = subjects[(round + place) % subjects.length];
      const result = await driver.run(options.turns, options.concurrency);
      rounds.push(result);
      progress(`round ${round + 1}`, name, result);
    }
  }

  return report(subjects, options, postgres);
}

function progress(stage, name, { rate }) {
  console.error(`${stage.padEnd(9)} ${name.padEnd(7)} ${rate.toFixed(0).padStart(6)} turns/s`);
}

const scope = new Scope();
let outcome;

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => scope.fail(new Interruption(`Stopped by ${signal}.`)));
}
process.on('uncaughtException', (error) => scope.fail(new Error(error.stack)));

try {
  outcome = await measure(scope, readOptions(process.argv.slice(2)));
} catch (error) {
  scope.fail(error);
}

// Closing comes first: a subject that repeats a reply while it shuts down has no figures to show.
await scope.close();

if (scope.signal.aborted) {
  console.error(`\nThe benchmark failed. ${scope.signal.reason.message}`);
  process.exitCode = 1;
} else {
  console.log(`\n${outcome.markdown}`);
  process.exitCode = outcome.passed ? 0 : 1;
}
