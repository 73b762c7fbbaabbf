import { createHash } from 'node:crypto';
import { ModelError, type ModelRequest } from '../engine/model.js';

const MAX_LENGTH = 64;
const HASH_LENGTH = 10;
const ACCEPTED = new RegExp(`^[A-Za-z_][\\w-]{0,${MAX_LENGTH - 1}}$`);
const HASHED = new RegExp(`_[0-9a-f]{${HASH_LENGTH}}$`);

/**
 * A name that every provider accepts. It depends on nothing but `name`, so it stays the same as other tools
 * come and go, and a provider's prompt cache stays valid.
 */
export function wireName(name: string): string {
  // A name that only looks hashed is hashed too, or it could be the wire name of another tool.
  if (ACCEPTED.test(name) && !HASHED.test(name)) return name;

  const readable = name
    .normalize('NFKD')
    .replace(/\p{Mark}/gu, '')
    .replaceAll(':', '__')
    .replace(/[^\w-]+/g, '_')
    .replace(/^(?![A-Za-z_])/, '_')
    .slice(0, MAX_LENGTH - HASH_LENGTH - 1);
  // UTF-8 would give all lone surrogates the same bytes.
  const hash = createHash('sha256').update(name, 'utf16le').digest('hex');
  return `${readable}_${hash.slice(0, HASH_LENGTH)}`;
}

/** Tool names by wire name. It covers history too, since a model may repeat a call to a withdrawn tool. */
export function namesByWireName(request: Pick<ModelRequest, 'tools' | 'messages'>): Map<string, string> {
  const names = new Map<string, string>();

  for (const { name } of request.tools) {
    const wire = wireName(name);
    if (names.has(wire)) throw new ModelError(`two tools go by the name "${name}"; rename one of them`);
    names.set(wire, name);
  }

  for (const message of request.messages) {
    if (message.role !== 'assistant') continue;
    for (const { name } of message.calls) {
      const wire = wireName(name);
      if (!names.has(wire)) names.set(wire, name);
    }
  }
  return names;
}
