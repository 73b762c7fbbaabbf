import type { ChannelStore } from '../../src/sdk/channel.js';
import { addressKey } from './chats.js';
import { personId } from './people.js';

/** `<digits>.<device>` for a phone number. A LID has `_1` after its digits, or `_129` on a hosted device. */
const ADDRESS = /^(?:.*::)?(\d+)(_1|_129|_128)?(?:\.|::)\d+$/;

export interface SignalKey {
  type: string;
  id: string;
}

export function keyName({ type, id }: SignalKey): string {
  return `signal:${type}:${id}`;
}

/** Whom each key is about, by the key's name, so that erasing a contact takes theirs. The account's own are left out. */
export async function keyOwners(keys: SignalKey[], store: ChannelStore): Promise<Record<string, string>> {
  // A device list is named by bare digits, which are a LID's only where something else says so.
  const lists = keys.filter(({ type }) => type === 'device-list');
  const stored = lists.length > 0 ? await store.get(lists.flatMap(({ id }) => signsOfLid(id))) : {};
  const known = new Set([...Object.keys(stored), ...keys.map(keyName)]);
  const isLid = (digits: string): boolean => signsOfLid(digits).some((name) => known.has(name));

  const owners = keys.map((key) => [keyName(key), ownerOf(key, isLid)]);
  return Object.fromEntries(owners.filter(([, owner]) => owner));
}

function signsOfLid(digits: string): string[] {
  return [keyName({ type: 'lid-mapping', id: `${digits}_reverse` }), addressKey(`${digits}@lid`)];
}

function ownerOf({ type, id }: SignalKey, isLid: (digits: string) => boolean): string | null {
  switch (type) {
    case 'session':
    case 'identity-key':
    case 'sender-key': {
      const [, digits, domain] = ADDRESS.exec(id) ?? [];
      if (!digits) return null;
      return domain === '_1' || domain === '_129' ? `${digits}@lid` : digits;
    }
    case 'lid-mapping':
      return id.replace(/_reverse$/, '@lid');
    case 'device-list':
      return isLid(id) ? `${id}@lid` : id;
    case 'tctoken':
      return personId(id);
    default:
      return null;
  }
}
