import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/storage.js';
import { check } from './checker.js';
import { BUILD, runChaos } from './run.js';
import { CONTESTED, STORIES_ALONE } from './scenarios.js';

/** A throwaway copy of the build, with each text replaced in its file. */
function patchedBuild(patches) {
  const root = scratchFolder();
  const build = join(root, 'dist');
  cpSync(BUILD, build, { recursive: true });
  cpSync(join(BUILD, '../package.json'), join(root, 'package.json'));
  for (const folder of ['node_modules', 'integrations'])
    symlinkSync(join(BUILD, '..', folder), join(root, folder));
  for (const [file, text, replacement] of patches) {
    const path = join(build, 'src', file);
    const parts = readFileSync(path, 'utf8').split(text);
    if (parts.length !== 2) throw new Error(`${file} does not have this exactly once: ${text}`);
    writeFileSync(path, parts.join(replacement));
  }
  return build;
}

const brokenWith = async (scenario, patches) => check(await runChaos(scenario, patchedBuild(patches))).broken;

test.for([
  ['contested locks', CONTESTED],
  ["the patients' stories", STORIES_ALONE],
])('with nothing taken out, the checker passes %s', async ([, scenario]) => {
  expect(await brokenWith(scenario, [])).toEqual({});
});

test('without the fence, it finds doubled bookings', async () => {
  const broken = await brokenWith(CONTESTED, [
    ['turns/sql/record-steps.js', 'and revision = $2', 'and $2::int is not null'],
    ['turns/sql/commit.js', 'and c.revision = turn.revision', ''],
  ]);
  expect(broken[3]).toContainEqual(expect.stringMatching(/made 2 bookings/));
});

test.for([
  {
    fault: 'no dedupe',
    patch: ['turns/inbox.js', 'message.dedupeKey && storableId(message.dedupeKey)', 'null'],
    scenario: { ...STORIES_ALONE, patients: 0 },
    promise: 3,
    finds: /64 messages left 128 runs/,
  },
  {
    fault: 'marks that get lost',
    patch: [
      'turns/outbox.js',
      'this.markSent(sent, work.tenantId)',
      'Math.random() < 0.7 && this.markSent(sent, work.tenantId)',
    ],
    scenario: { ...CONTESTED, faults: 2, seconds: 8 },
    promise: 4,
    finds: /no fault fell between its send and its mark/,
  },
  {
    fault: 'a question that outlives a notice',
    patch: ['engine/flow/state.js', 'if (noticeSeq === null ||', 'if (true ||'],
    promise: 9,
    finds: /who answersLate, had a booking cancelled for .* with no yes/,
  },
  {
    fault: 'a failed reply that ends the wait',
    patch: ['features/handoff/failed-replies.js', '[lock, SENT_AGAIN, WAIT_AGAIN]', '[lock]'],
    promise: 10,
    finds: /who cannotBeReached, left the queue/,
  },
  {
    fault: 'refusals marked as sent',
    patch: ['turns/outbox.js', "if (result.outcome === 'sent') {", "if (result.outcome !== 'retry') {"],
    promise: 11,
    finds: /"Can you read this\?" shown as SENT/,
  },
  {
    fault: 'webhooks that are tried once',
    patch: [
      'features/webhooks/sender.js',
      "retry ? 'pending' : outcome.problem ? 'failed' : 'delivered'",
      "'delivered'",
    ],
    promise: 12,
    finds: /happened 1 times, and was reported 0 times/,
  },
  {
    fault: 'an opt-out that is only confirmed',
    patch: ['features/campaigns/opt-outs.js', 'await record(false)', ''],
    promise: 'consent',
    finds: /who optsOut, got the broadcast/,
  },
])('with $fault, it finds $promise broken', async ({ patch, scenario = STORIES_ALONE, promise, finds }) => {
  expect((await brokenWith(scenario, [patch]))[promise]).toContainEqual(expect.stringMatching(finds));
});
