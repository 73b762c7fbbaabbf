import { createRequire } from 'node:module';
import { expect, test, vi } from 'vitest';
import { loadBaileys } from '../../../channels/whatsapp/library.js';

test("libsignal's printing of a session, with its keys, is dropped", async () => {
  const info = vi.spyOn(console, 'info').mockImplementation(() => {});
  const fromBaileys = createRequire(createRequire(import.meta.url).resolve('@whiskeysockets/baileys'));
  const { SessionRecord } = fromBaileys('libsignal');
  const closeSession = () =>
    new SessionRecord().closeSession(
      Object.assign(SessionRecord.createEntry(), {
        indexInfo: { closed: -1 },
        currentRatchet: { rootKey: 'secret' },
      }),
    );
  closeSession();
  expect(info).toHaveBeenCalledOnce();

  await loadBaileys();
  closeSession();
  console.info('anything else');
  expect(info.mock.calls.slice(1)).toEqual([['anything else']]);
});
