import type { AuthenticationCreds, AuthenticationState, SignalKeyStore } from '@whiskeysockets/baileys';
import type { ChannelHost } from '../../src/sdk/channel.js';
import { keyName, keyOwners } from './key-owners.js';
import type { Baileys } from './library.js';
import { retryUntil } from './waiting.js';

const CREDS = 'creds';

/** A linked device's credentials and keys, kept in the channel's store. */
export interface Auth {
  /** Baileys changes the credentials in place. */
  readonly state: AuthenticationState;
  paired(): boolean;
  save(): void;
  /** Resolves once every save so far is over. Never rejects. */
  saved(): Promise<void>;
}

/** The stored credentials and Signal keys, or new ones if no phone is paired. */
export async function loadAuth(
  baileys: Baileys,
  { store, warn }: ChannelHost,
  signal: AbortSignal,
): Promise<Auth> {
  const { BufferJSON, initAuthCreds, makeCacheableSignalKeyStore, proto } = baileys;
  const write = (value: unknown): string => JSON.stringify(value, BufferJSON.replacer);
  // Baileys waits with us, and so decrypts and acknowledges nothing more while the database is away.
  const patiently = <Result>(work: () => Promise<Result>): Promise<Result> =>
    retryUntil(work, () => signal.aborted, warn);

  const stored = (await store.get([CREDS]))[CREDS];
  // Keys that an abandoned pairing left belong to other credentials.
  if (!stored) await store.clear();
  const creds: AuthenticationCreds = stored ? JSON.parse(stored, BufferJSON.reviver) : initAuthCreds();

  const keys: SignalKeyStore = {
    async get(type, ids) {
      const found = await patiently(() => store.get(ids.map((id) => keyName({ type, id }))));
      const entries = ids.flatMap((id) => {
        const text = found[keyName({ type, id })];
        if (text === undefined) return [];
        const value = JSON.parse(text, BufferJSON.reviver);
        return [
          [id, type === 'app-state-sync-key' ? proto.Message.AppStateSyncKeyData.fromObject(value) : value],
        ];
      });
      return Object.fromEntries(entries);
    },
    set(data) {
      const changed = Object.entries(data).flatMap(([type, values]) =>
        Object.entries(values).map(([id, value]) => ({ type, id, text: value ? write(value) : null })),
      );
      const values = Object.fromEntries(changed.map((key) => [keyName(key), key.text]));
      return patiently(async () => store.set(values, await keyOwners(changed, store)));
    },
  };

  // `registered` is set only by pairing with a code, and `me` as soon as a code is asked for.
  const paired = (): boolean => Boolean(creds.account);
  let saving = Promise.resolve();
  return {
    state: { creds, keys: makeCacheableSignalKeyStore(keys) },
    paired,
    save() {
      // Half-paired credentials would make the next socket log in, and fail, in place of pairing.
      if (paired())
        saving = saving
          .then(() => patiently(() => store.set({ [CREDS]: write(creds) })))
          .catch((error: unknown) =>
            warn("The device's newest credentials were not stored, so it may need pairing again", error),
          );
    },
    saved: () => saving,
  };
}
