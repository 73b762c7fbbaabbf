import { expect, test } from 'vitest';
import { hasServers } from '../../support/storage.js';
import { check } from './checker.js';
import { runChaos } from './run.js';
import { SHORT } from './scenarios.js';

test.skipIf(!hasServers)(
  'the twelve promises hold through every kind of fault',
  { timeout: 400_000 },
  async () => {
    const { broken, counts } = check(await runChaos(SHORT));
    expect(broken).toEqual({});
    for (const kind of ['moves', 'reminders', 'waitingListOffers', 'broadcastMessages', 'files', 'events'])
      expect(counts[kind], kind).toBeGreaterThan(0);
    expect(counts.floodAnswers).toBeGreaterThan(0);
  },
);
