import type { ExternalType } from '../sdk/message.js';
import type { References } from './references.js';

/** What an agent may know of the person whom it answers. Staff's notes are not among it. */
export interface ContactFacts {
  name: string | null;
  phone: string | null;
  email: string | null;
  tags: string[];
}

/** Who writes, and from where. A dry run or a check has neither. */
export interface Customer {
  contact?: ContactFacts | null;
  channel?: ExternalType;
  message?: Pick<References, 'about'>;
}

const NOBODY: ContactFacts = { name: null, phone: null, email: null, tags: [] };

/** The variables `$contact`, `$channel` and `$broadcast`. A name is the customer's own text, so it is kept to one line with no tag. */
export function customerVariables({ contact, channel = 'api', message }: Customer): Record<string, unknown> {
  const facts = contact ?? NOBODY;
  return {
    $contact: { ...facts, name: facts.name?.replace(/[\s<>]+/g, ' ').trim() || null },
    $channel: channel,
    $broadcast: message?.about?.broadcast ?? null,
  };
}
