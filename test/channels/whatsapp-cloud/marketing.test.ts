import { expect, test } from 'vitest';
import { NOTE } from '../../../channels/whatsapp-cloud/notes.js';
import { cloudWorld, TEMPLATE } from './setup.js';

const { world, setUp } = cloudWorld();

/** A customer whose 24-hour window has closed, so that every reply needs the template. */
async function lateCustomer(category = 'MARKETING') {
  const setup = await setUp({}, TEMPLATE, { templates: [{ name: 'notice', language: 'es_MX', category }] });
  const { number, ana } = setup;
  return {
    ...setup,
    templatesTried: () => number.attempts.filter(({ template }) => template).length,
    async sayLate(text) {
      const message = number.text(ana, text);
      ana.heardAt = 0;
      await number.post(message);
    },
  };
}

test.each([
  ['a status', ({ ana }) => Object.assign(ana, { optedOut: true })],
  ['a refusal', ({ number }) => number.failNext(null, 131050)],
])('an opt-out, learned from %s, is not retried, even when an admin asks', async (_, optOut) => {
  const setup = await lateCustomer();
  const { sayLate, failed, retry, templatesTried } = setup;
  optOut(setup);
  await sayLate('uno');
  const [delivery] = await failed(1);
  expect(delivery.reason).toMatch(/131050.*stopped marketing messages/);

  await retry(delivery);
  await sayLate('dos');
  for (const { reason } of await failed(2)) expect(reason).toMatch(/^The customer has stopped marketing/);
  expect(templatesTried()).toBe(1);
});

test('the preferences webhook stops templates until the customer resumes, in whatever order it comes', async () => {
  const { number, ana, say, sayLate, sent, failed, retry, templatesTried } = await lateCustomer();
  await say('hola');
  await sent(1);
  await number.post(number.preference(ana, 'stop', 200));
  await number.post(number.preference(ana, 'resume', 100));
  await say('an answer is not marketing');
  await sent(2);
  await sayLate('uno');
  const [delivery] = await failed(1);
  expect([delivery.reason, templatesTried()]).toEqual([expect.stringContaining('stopped marketing'), 0]);

  await number.post(number.preference(ana, 'resume', 300));
  await retry(delivery);
  expect((await sent(3))[2]).toMatchObject({ kind: 'template', text: 'echo: uno' });
});

test('a utility template still reaches a customer who stopped marketing', async () => {
  const { number, ana, say, sayLate, sent, check } = await lateCustomer('UTILITY');
  await say('hola');
  await sent(1);
  await number.post(number.preference(ana, 'stop'));
  await sayLate('uno');
  expect((await sent(2))[1].kind).toBe('template');
  expect(await check()).toEqual({ ok: true, problem: null });
});

test("Meta's limit on marketing holds templates back for a day", async () => {
  const { number, ana, sayLate, failed, retry, templatesTried, check } = await lateCustomer();
  expect(await check()).toEqual({ ok: true, problem: expect.stringContaining('as marketing') });
  const yesterday = number.status(
    { id: 'wamid.1', person: ana, callbackData: crypto.randomUUID() },
    'failed',
    131049,
  );
  yesterday.value.statuses[0].timestamp -= 24 * 60 * 60 + 5;
  expect(await number.post(yesterday)).toBe(200);
  ana.capped = true;
  await sayLate('uno');
  const [delivery] = await failed(1);
  expect(delivery.reason).toMatch(/131049.*US numbers. Wait a day/);

  await retry(delivery);
  await sayLate('dos');
  await failed(2);
  expect(templatesTried()).toBe(1);
});

test('erasing a contact erases their choice, and none is kept for a stranger', async () => {
  const { admin, number, ana, say, sent } = await lateCustomer();
  await say('hola');
  await sent(1);
  await number.post(number.preference(ana, 'stop'));
  const kept = () =>
    world.gateway.sql('select from channel_store where key = $1', [NOTE.marketingChoice(ana.phone)]);
  expect(await kept()).toHaveLength(1);
  const { contacts } = await admin.graphql('{ contacts { nodes { id } } }');
  await admin.graphql('mutation ($id: ID!) { eraseContact(contact: $id) { runs } }', contacts.nodes[0]);
  await number.post(number.preference(ana, 'stop'));
  expect(await kept()).toEqual([]);
});
