import type { EntityManager } from '@mikro-orm/postgresql';

/** Contacts' consent to broadcasts, as their import and export need it. A feature keeps it. */
export interface ConsentBook {
  /** Each contact's latest choice. One who has made none is left out. */
  standing(em: EntityManager, tenantId: string, contactIds: string[]): Promise<Map<string, boolean>>;
  /** Those of these phones whose owners had withdrawn when they were erased. */
  withdrawnAndErased(em: EntityManager, tenantId: string, phones: string[]): Promise<Set<string>>;
  record(
    em: EntityManager,
    tenantId: string,
    choices: { contactId: string; granted: boolean; via: 'import'; source: string; author: string }[],
  ): Promise<void>;
}
