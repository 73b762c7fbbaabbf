import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { phoneKey, servicePhone, whatsappIds } from '../../engine/phone.js';
import type { Database } from '../../platform/database.js';
import { isUniqueViolation } from '../../platform/database-errors.js';
import { codeOf, TurnoError } from '../../platform/errors.js';
import type { Log } from '../../platform/log.js';
import { forTenant } from '../../platform/tenant-work.js';
import type { ExternalType } from '../../sdk/message.js';
import { type Contact, Identity } from './entities.js';
import { holderOf, requireContact, seizeContacts, withEmail } from './find-contact.js';
import type { ContactMerger } from './merger.js';
import type { ContactStore } from './store.js';

const MAX_TRIES = 4;
const DEADLOCK = '40P01';

/** A service's word that the sender has this number or email. Nothing that a customer typed is one. */
export interface Proof {
  tenantId: string;
  externalType: ExternalType;
  sender: string;
  name?: string;
  language?: string;
  /** With its country code. */
  phone?: string;
  email?: string;
}

/** Another transaction changed whose the identity or the number is. */
class Overtaken extends Error {}

/** Turno may have written first to another of the number's ids. The answer belongs in that conversation. */
const READDRESS = `
  update conversations set external_ref = $2 where id in (
    select distinct on (agent_id) c.id from agents join conversations c on agent_id = agents.id
    where agents.tenant_id = $1 and external_type = 'whatsapp' and external_ref = any($3) and audience = 'customer'
      and not exists (select from identities where (tenant_id, external_type, sender) = ($1, 'whatsapp', c.external_ref))
      and not exists (select from conversations
        where (agent_id, external_type, external_ref, audience) = (c.agent_id, 'whatsapp', $2, 'customer')))`;

/** Joins an identity to the contact who has the number or email that its service vouches for. */
export class Proofs {
  constructor(
    private readonly database: Database,
    private readonly store: ContactStore,
    private readonly merger: ContactMerger,
    private readonly log: Log,
  ) {}

  /** Call it before the sender's message is accepted. It gives the id of their contact. */
  async record(given: Proof): Promise<string | undefined> {
    const proof = { ...given, phone: given.phone && servicePhone(given.phone) };
    for (let tries = 1; ; tries++) {
      try {
        return await forTenant(proof, () => this.database.transaction((em) => this.join(em, proof)));
      } catch (error) {
        if (error instanceof TurnoError && error.code === 'conflict') {
          // The message is still answered, and staff can merge the two once the obstacle is gone.
          this.log.warn({ tenant: proof.tenantId }, `Two contacts could not be merged: ${error.message}`);
          return (await identityOf(this.database.em(), proof))?.contactId;
        }
        const raced = error instanceof Overtaken || isUniqueViolation(error) || codeOf(error) === DEADLOCK;
        if (!(raced || error instanceof TurnoError) || tries === MAX_TRIES) throw error;
      }
    }
  }

  private async join(em: EntityManager, proof: Proof): Promise<string> {
    const { tenantId, externalType, sender, name, language, phone, email } = proof;
    const identity = await identityOf(em, proof);
    if (identity && phone && identity.verifiedPhone !== phone)
      await em.nativeUpdate(Identity, { tenantId, externalType, sender }, { verifiedPhone: phone });
    const holder = phone && (await holderOf(em, tenantId, phone));
    // A family may share an email, so it only finds a newcomer's contact, and never merges two.
    const [addressee, other] = email && !identity && !holder ? await withEmail(em, tenantId, email) : [];
    const known = [
      ...new Set([holder, !other && addressee?.id, identity?.contactId].flatMap((id) => id || [])),
    ];
    if (identity && (!phone || holder === identity.contactId)) return identity.contactId;

    const [keep, ...rest] = known.length > 0 ? await seizeContacts(em, tenantId, known) : [];
    if (new Set([keep, ...rest]).size < known.length) throw new Overtaken();
    const id = keep?.id ?? uuid();
    if (keep)
      for (const merged of rest) await this.merger.merge(em, await requireContact(em, tenantId, id), merged);
    if ((await this.store.claimPhones(em, tenantId, [{ id, phone }])).size > 0) throw new Overtaken();
    if (!keep)
      await this.store.insert(em, tenantId, [{ id, externalType, sender, name, language, phone, email }]);
    else {
      await this.database.query(
        `update contacts set external_type = coalesce(external_type, $2), sender = coalesce(sender, $3),
           phone = coalesce(phone, $4), email = coalesce(email, $5) where id = $1`,
        [id, externalType, sender, phone, email],
        em,
      );
    }
    if (!identity)
      await em.insert(Identity, {
        tenantId,
        externalType,
        sender,
        contactId: id,
        name,
        verifiedPhone: phone,
        createdAt: new Date(),
      });
    if (phone && keep && externalType === 'whatsapp')
      await this.database.query(READDRESS, [tenantId, sender, whatsappIds(phone)], em);
    return id;
  }
}

/** A number of the contact's that a service vouched for: their main one if it is such. One that staff typed is not. */
export async function verifiedPhoneOf(
  em: EntityManager,
  { id, tenantId, phone }: Contact,
): Promise<string | null> {
  const identities = await em.find(Identity, { tenantId, contactId: id }, { orderBy: { createdAt: 'desc' } });
  const proved = identities.flatMap(({ verifiedPhone }) => verifiedPhone ?? []);
  const main = proved.filter((one) => phone && phoneKey(one) === phoneKey(phone));
  // Staff may since have given the number to someone else.
  for (const one of new Set([...main, ...proved])) if ((await holderOf(em, tenantId, one)) === id) return one;
  return null;
}

function identityOf(em: EntityManager, { tenantId, externalType, sender }: Proof): Promise<Identity | null> {
  return em.findOne(Identity, { tenantId, externalType, sender }, { disableIdentityMap: true });
}
