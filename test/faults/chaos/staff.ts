import { AUDIENCE, DOCTOR } from './business.js';
import { SLOT_MINUTES } from './services.js';

/** 30 days, which is further ahead than any patient books. */
const LONGEST_REMINDER_MINUTES = 43_200;
const TRY_FOR_MS = 180_000;

/** A business's receptionist, who tries again on the other process when a request fails. */
export class Staff {
  private reminders = 0;

  constructor(
    private readonly stage,
    private readonly business,
  ) {}

  private async persist(what: string, request) {
    const { processes, wait } = this.stage;
    const failures = [];
    for (const since = Date.now(); ; ) {
      try {
        return await request(this.business.client.on(processes[failures.length % processes.length]));
      } catch (error) {
        if (!(error instanceof TypeError || /unavailable/i.test(error.message))) throw error;
        failures.push(`At ${Date.now() - since} ms: ${error.cause?.message ?? error.message}`);
        if (Date.now() - since > TRY_FOR_MS) throw new Error(`Gave up on ${what}\n${failures.join('\n')}`);
        await wait(300);
      }
    }
  }

  /** `alreadyDone` is the refusal that a repeat gets, when a fault hid that the first try had worked. */
  private async graphql(query, variables = {}, alreadyDone?: RegExp) {
    try {
      return await this.persist(query, (client) => client.graphql(query, variables));
    } catch (error) {
      if (!alreadyDone?.test(error.message)) throw error;
    }
  }

  /** The ids of the contact and the conversation of a patient's present chat. */
  async find({ account, chat }) {
    const { conversations } = await this.graphql(
      'query ($search: String) { conversations(search: $search) { nodes { id externalRef contact { id } } } }',
      { search: account.name },
    );
    const { id, contact } = conversations.nodes.find(({ externalRef }) => externalRef.endsWith(chat));
    return { conversation: id, contact: contact.id };
  }

  /** A change of the reminders' time makes one due at once for each booking that has had none. */
  remind() {
    const minutes = LONGEST_REMINDER_MINUTES - (this.reminders++ % 1000);
    return this.graphql(
      `mutation { updateResource(resource: "${DOCTOR}", input: { reminderMinutes: ${minutes} }) { id } }`,
    );
  }

  addToWaitlist(contact, slot) {
    const [from, to] = [slot, slot + SLOT_MINUTES * 60_000].map((time) => new Date(time).toISOString());
    return this.graphql('mutation ($input: WaitlistInput!) { addToWaitlist(input: $input) { id } }', {
      input: { contact, resource: DOCTOR, from, to },
    });
  }

  write(contact, text) {
    return this.graphql(
      `mutation { sendMessage(input: { agent: "${this.business.clinic.id}", contact: "${contact}", text: "${text}",
        idempotencyKey: "${contact}" }) { id } }`,
    );
  }

  merge(keep, merge) {
    return this.graphql(
      `mutation { mergeContacts(keep: "${keep}", merge: "${merge}") { id } }`,
      {},
      /same_contact/,
    );
  }

  takeOver(conversation) {
    return this.graphql(`mutation { takeOver(conversation: "${conversation}") { id } }`);
  }

  async reply({ conversation, contact }, text, file?: string) {
    const path = `/api/tenants/${this.business.client.tenant}/files?name=results.txt&contact=${contact}`;
    const upload = (client) => client.rest('POST', path, file, { 'content-type': 'text/plain' });
    const files = file ? [(await this.persist(path, upload)).id] : [];
    return this.graphql(
      `mutation ($files: [ID!]) { sendReply(conversation: "${conversation}", text: "${text}", files: $files) { id } }`,
      { files },
    );
  }

  subscribe(contact) {
    return this.graphql(`mutation {
      updateContact(contact: "${contact}", input: { tags: ["${AUDIENCE}"] }) { id }
      setConsent(contact: "${contact}", granted: true, source: "At the desk") { id } }`);
  }

  startBroadcast() {
    return this.graphql(
      `mutation { startBroadcast(broadcast: "${this.business.broadcast}") { id } }`,
      {},
      /broadcast_status/,
    );
  }
}
