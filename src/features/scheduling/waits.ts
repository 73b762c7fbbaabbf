import { type Caller, requireRole } from '../../core/access/caller.js';
import type { ContactDirectory } from '../../core/contacts/directory.js';
import type { Database } from '../../platform/database.js';
import { invalidField, notFound } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { contactOf, waitInput } from './booking-input.js';
import { Diary } from './diary.js';
import { Offer, Wait } from './entities.js';
import type { BookingNotifier } from './notifier.js';
import { type WaitingList, waiting } from './waiting-list.js';

/** What staff do with the waiting list. */
export class Waits {
  constructor(
    private readonly database: Database,
    private readonly contacts: ContactDirectory,
    private readonly waitingList: WaitingList,
    private readonly notifier: BookingNotifier,
  ) {}

  async list(caller: Caller, page: PageRequest): Promise<Page<Wait>> {
    requireRole(caller, 'operator');
    return findPage(this.database.em(), Wait, waiting(caller.tenantId), page);
  }

  /** The times that are held for these places right now. */
  async heldFor(caller: Caller, ids: readonly string[]): Promise<Offer[]> {
    requireRole(caller, 'operator');
    const where = { tenantId: caller.tenantId, waitId: { $in: [...ids] }, expiresAt: { $gt: new Date() } };
    return this.database.em().find(Offer, where);
  }

  async add(caller: Caller, input: Input<typeof waitInput>): Promise<Wait> {
    requireRole(caller, 'operator');
    const checked = parseInput(waitInput, input);
    return this.database.transaction(async (em) => {
      const contact = await contactOf(this.contacts, em, caller.tenantId, checked);
      if (!contact) throw invalidField('phone', 'required', 'is required');
      const owner = { ...(await this.notifier.originOfContact(em, contact)), contactId: contact.id };
      return this.waitingList.join(em, await Diary.read(em, caller.tenantId), owner, checked);
    });
  }

  async remove(caller: Caller, id: string): Promise<Wait> {
    requireRole(caller, 'operator');
    return this.database.transaction(async (em) => {
      const [wait] = await this.waitingList.close(em, caller.tenantId, { id: idOrNothing(id) });
      if (!wait) throw notFound('waiting list entry', id);
      return wait;
    });
  }
}
