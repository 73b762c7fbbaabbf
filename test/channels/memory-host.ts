import { vi } from 'vitest';

/** A channel's host with no gateway behind it. It keeps the store and the aliases, and notes every other call. */
export function memoryHost() {
  const stored = new Map();
  const senders = new Map();
  const heard = new Map();
  const accepted = [];
  const noted = ['moveChat', 'report', 'warn', 'ownerReplied', 'deliveryFailed', 'receipts', 'file'];
  return {
    ...Object.fromEntries(noted.map((name) => [name, vi.fn(async () => null)])),
    accepted,
    async accept(messages) {
      accepted.push(...messages);
      for (const { chat } of messages) heard.set(chat, new Date());
    },
    lastHeardFrom: async (chat) => heard.get(chat) ?? null,
    async identify(ids) {
      const sender = ids.map((id) => senders.get(id)).find(Boolean) ?? ids[0];
      for (const id of ids) senders.set(id, sender);
      return sender;
    },
    aliasesOf: async (id) => [
      ...new Set([id, ...[...senders.keys()].filter((other) => senders.get(other) === senders.get(id))]),
    ],
    store: {
      get: async (keys) =>
        Object.fromEntries(keys.flatMap((key) => (stored.get(key) ? [[key, stored.get(key)]] : []))),
      async set(values) {
        for (const [key, value] of Object.entries(values)) stored.set(key, value);
      },
    },
  };
}
