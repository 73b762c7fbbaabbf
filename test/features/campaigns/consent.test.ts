import { expect, test } from 'vitest';
import { storedRows } from '../../support/audit.js';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { STOPPED, shop, TEMPLATE } from './setup.js';

const world = sharedWorld();

const RESUMED = expect.stringMatching(/offers and news again|volverás a recibir/);
const OWN_RULE = { rules: [{ type: 'exact', pattern: 'baja', response: 'Call us to end your plan.' }] };
const asking = (ask) => ({
  flow: {
    entry_node_id: 'ask',
    nodes: [
      {
        id: 'ask',
        type: 'ask',
        variable: 'said',
        ...ask,
        edges: [{ to: 'end', condition: { type: 'always' } }],
      },
      { id: 'end', type: 'say', text: 'Got {{said}}' },
    ],
  },
});

test('an opt-out is logged and confirmed, answers go on, and there is a way back in', async () => {
  const { customer } = await shop(world);
  const ana = await customer();
  expect(await ana.say('dar de baja el turno')).toEqual(['What?']);
  expect(await ana.say('cancelar')).toEqual(['What?']);
  expect(await ana.say('basta')).toEqual(['What?']);
  expect(await ana.say('Baja.')).toEqual([STOPPED]);
  expect(await ana.say('/start')).toEqual(['What?']);
  expect(await ana.say('alta')).toEqual([expect.stringContaining('volverás a recibir')]);
  expect(await ana.log()).toEqual([
    { granted: true, via: 'MESSAGE', source: 'alta' },
    { granted: false, via: 'MESSAGE', source: 'Baja.' },
    { granted: true, via: 'STAFF', source: 'Form at the desk' },
  ]);
});

test('an opt-out among other words is logged and confirmed, and the agent answers the rest', async () => {
  const rules = [{ type: 'contains', pattern: 'open', response: 'From 9 to 5.' }];
  const { customer } = await shop(world, { rules, language: 'es' });
  const ana = await customer();
  expect(await ana.say('pls stop texting me, and when do you open?')).toEqual([
    expect.stringContaining('no more offers'),
    'From 9 to 5.',
  ]);
  expect(await ana.granted()).toBe(false);
  expect(await (await customer()).say('pls stop texting me')).toEqual([
    expect.stringContaining('no more offers'),
  ]);
});

test("the agent's own rule answers someone who never agreed, and only them", async () => {
  const { customer } = await shop(world, OWN_RULE);
  const [agreed, never] = [await customer(), await customer({ agreed: false })];
  expect(await agreed.say('BAJA')).toEqual([STOPPED]);
  expect(await never.say('alta')).toEqual(['What?']);
  expect(await never.say('BAJA')).toEqual(['Call us to end your plan.']);
  expect(await never.say('BAJA')).toEqual(['Call us to end your plan.']);
  expect(await never.say('unsubscribe')).toEqual([STOPPED]);
  expect(await never.granted()).toBe(false);
});

test('an opt-out counts while a person has the conversation, who keeps it', async () => {
  const rules = [{ type: 'exact', pattern: 'help', response: 'Wait.', action: { type: 'handoff' } }];
  const { customer } = await shop(world, { rules, handoff_enabled: true });
  const ana = await customer();
  await ana.say('help');
  expect(await ana.say('STOP!!')).toEqual([STOPPED]);
  expect([await ana.granted(), await ana.say('hola?')]).toEqual([false, []]);
});

test("an opt-out is no answer to a flow's question, which stays open", async () => {
  const { customer } = await shop(world, asking({ text: 'Which floor?', expects: 'text' }));
  const [ana, never] = [await customer(), await customer({ agreed: false })];
  expect(await ana.say('stop por favor')).toEqual([STOPPED]);
  expect(await ana.say('third')).toEqual(['Got third']);
  expect([await never.say('baja'), await never.log()]).toEqual([['Got baja'], []]);
});

test('START undoes an opt-out while a person has the conversation, unless it may answer them', async () => {
  const rules = [{ type: 'exact', pattern: 'help', response: 'Wait.', action: { type: 'handoff' } }];
  const { admin, customer, answered } = await shop(world, { rules, handoff_enabled: true });
  const ana = await customer();
  for (const text of ['help', 'STOP', 'oops']) await ana.say(text);
  expect([await ana.say('START'), await ana.granted()]).toEqual([[RESUMED], true]);

  await ana.say('STOP');
  const [{ id }] = (await admin.graphql('{ conversations { nodes { id } } }')).conversations.nodes;
  await admin.graphql(`mutation { sendReply(conversation: "${id}", text: "¿Temporada alta?") { id } }`);
  await answered();
  expect([await ana.say('alta'), await ana.granted()]).toEqual([[], false]);
});

test("START undoes an opt-out at a flow's question, unless that was asked since", async () => {
  const { customer } = await shop(world, asking({ text: 'Which season?', expects: 'text' }));
  const ana = await customer();
  await ana.say('BAJA');
  expect([await ana.say('ALTA'), await ana.granted()]).toEqual([[RESUMED], true]);
  expect(await ana.say('summer')).toEqual(['Got summer']);

  await ana.say('BAJA');
  expect(await ana.say('hola')).toEqual(['Which season?']);
  expect([await ana.say('alta'), await ana.granted()]).toEqual([['Got alta'], false]);
});

test('a flow asks for consent, and logs the answer with its question', async () => {
  const text = 'May we send you offers, {{$contact.name}}?';
  const { customer } = await shop(world, asking({ text, expects: 'consent' }));
  const [yes, no] = [await customer({ agreed: false }), await customer({ name: 'Luz' })];
  expect(await yes.say('maybe')).toEqual([expect.stringContaining('yes or no')]);
  expect([await yes.say('sí, dale'), await no.say('No')]).toEqual([['Got true'], ['Got false']]);
  expect(await yes.log()).toEqual([{ granted: true, via: 'FLOW', source: 'May we send you offers, Ana?' }]);
  expect(await no.granted()).toBe(false);
});

test('a button that is called "Baja" is no opt-out', async () => {
  const { customer } = await shop(
    world,
    asking({ text: 'Priority?', expects: 'choice', buttons: ['Alta', 'Baja'] }),
  );
  const ana = await customer();
  expect([await ana.say('baja'), await ana.granted()]).toEqual([['Got Baja'], true]);
});

test('an opt-out is not lost in a burst of messages', async () => {
  const { customer } = await shop(world, { burst_window_ms: 400 });
  const ana = await customer();
  await ana.write('otra vez?');
  await ana.say('BAJA');
  expect(ana.got()).toEqual(['What?', STOPPED]);
});

test.each([
  ['the first', 60],
  ['a later', 65],
])('an opt-out counts as %s message over the limit of a minute, and is confirmed once', async (_, sent) => {
  const { customer, draft } = await shop(world);
  const ana = await customer();
  await world.gateway.sql(`update identities set minute_count = ${sent} where contact_id = '${ana.id}'`);
  expect(await ana.say('BAJA')).toEqual([STOPPED]);
  expect([await ana.say('STOP'), await ana.say('alta')]).toEqual([[], []]);
  expect((await ana.log()).map(({ source }) => source)).toEqual(['BAJA', 'Form at the desk']);
  expect((await (await draft()).send()).recipients).toBe(0);
});

test('a turn that is no opt-out asks nothing about consent', async () => {
  const { customer } = await shop(world);
  const ana = await customer();
  const during = async (text) => (await world.gateway.statementsDuring(() => ana.say(text))).join();
  expect(await during('dar de baja el turno')).not.toContain('consent');
  expect(await during('baja')).toContain('consent');
});

test.each([
  ['kept', true],
  ['merged', false],
])('a withdrawal by the %s contact outlasts a later consent of the other', async (_, keepsHer) => {
  const { customer, merge, logOf, draft } = await shop(world);
  const withdrew = await customer();
  await withdrew.say('stop');
  const agreed = await customer();
  await (keepsHer ? merge(withdrew, agreed) : merge(agreed, withdrew));
  expect((await logOf(agreed.id)).map(({ via }) => via)).toEqual(['MERGE', 'STAFF', 'MESSAGE', 'STAFF']);
  expect((await (await draft()).send()).recipients).toBe(0);
});

test("a merge keeps a consent that the other contact lacked, and the customer's own later word", async () => {
  const { customer, merge, draft } = await shop(world);
  const [silent, withdrew, returned] = [
    await customer({ agreed: false }),
    await customer(),
    await customer(),
  ];
  await withdrew.say('stop');
  await returned.say('stop');
  await returned.say('start');
  await merge(withdrew, returned);
  await merge(silent, withdrew);
  expect(await (await draft()).send()).toMatchObject({ recipients: 1, sent: 1 });
});

test('an import carries consent, undoes no withdrawal and says so, and an export has it', async () => {
  const { admin, agree, logOf } = await shop(world);
  const path = `/api/tenants/${admin.tenant}/contacts`;
  const upload = (rows, to = 'import') =>
    admin.request('POST', `${path}/${to}`, `Nombre;Teléfono;Acepta ofertas;consent_source\n${rows}`, {
      'content-type': 'text/csv',
    });
  const file =
    'Ana;+34612000001;SÍ;Web form\nBea;+34612000002;sí;\nEva;+34612000003;;\nLuz;+34612000004;No;\nLuz;+34612000004;Sí;\n';
  expect((await upload(file)).body).toEqual({ created: 4, updated: 0, unchanged: 0 });
  expect(await Promise.all(['Ana', 'Bea', 'Eva', 'Luz'].map(logOf))).toEqual([
    [{ granted: true, via: 'IMPORT', source: 'Web form' }],
    [{ granted: true, via: 'IMPORT', source: 'Acepta ofertas: sí' }],
    [],
    [{ granted: false, via: 'IMPORT', source: 'Acepta ofertas: No' }],
  ]);

  await agree('Bea', false);
  const again = file.replace('3;;', '3;yes;');
  const counts = { created: 0, updated: 1, unchanged: 3, kept_withdrawn: 1 };
  expect((await upload(again, 'import/preview')).body).toMatchObject(counts);
  expect(await logOf('Eva')).toEqual([]);
  expect((await upload(again)).body).toEqual(counts);
  expect([(await logOf('Ana')).length, (await logOf('Bea'))[0].granted]).toEqual([1, false]);
  expect((await upload('Sol;+34612000005;quizás;')).body.error.message).toMatch(/row 2.*must be yes or no/);
  expect(await admin.rest('GET', `${path}/export`)).toMatch(
    /Luz.*,no,.*\s+.*Eva.*,yes,.*\s+.*Bea.*,no,.*\s+.*Ana.*,yes,/,
  );
});

test("WhatsApp's own switch withdraws and restores consent, also of someone who has never written", async () => {
  const { whatsApp, logOf, draft, agree, answered } = await shop(world);
  const { number, known } = await whatsApp();
  const [writer, silent, struckOff] = [await known(), await known(), await known()];
  await number.post(number.text(writer, 'hola'));
  await answered();
  await agree(struckOff.id, false);
  for (const person of [writer, silent, struckOff]) await number.post(number.preference(person, 'stop', 100));
  await number.post(number.preference(writer, 'stop', 100));
  await eventually(() => expect(writer.got()).toEqual(['What?', STOPPED]));
  expect((await logOf(silent.id))[0]).toMatchObject({ granted: false, via: 'SERVICE' });

  for (const person of [silent, struckOff]) await number.post(number.preference(person, 'resume', 200));
  expect(await (await draft({ template: TEMPLATE })).send()).toMatchObject({ recipients: 1, sent: 1 });
  expect(silent.got()).toEqual(['Eva']);
});

test("the export has the log and the contact's broadcasts, and an erasure leaves neither", async () => {
  const { admin, customer, draft } = await shop(world);
  const ana = await customer();
  await (await draft()).send();
  await ana.say('basta');
  const { exportContact } = await admin.graphql(`{ exportContact(contact: "${ana.id}") }`);
  expect(exportContact).toMatchObject({
    consent: [
      { granted: true, source: 'Form at the desk' },
      { granted: false, source: 'basta' },
    ],
    broadcasts: [{ name: 'Sale', status: 'sent', opted_out: true }],
  });
  await admin.graphql(`mutation { eraseContact(contact: "${ana.id}") { runs } }`);
  expect((await storedRows(world.gateway)).filter((row) => row.includes(ana.id))).toEqual([]);
});

test('a file does not sign up again someone who withdrew and was erased, until they agree anew', async () => {
  const [{ admin, agree, logOf }, other] = [await shop(world), await shop(world)];
  const upload = async (to, phone = '+52 55 1234 5678') =>
    (
      await to.request(
        'POST',
        `/api/tenants/${to.tenant}/contacts/import`,
        `name,phone,consent\nSol,${phone},yes`,
        {
          'content-type': 'text/csv',
        },
      )
    ).body;
  const erase = () => admin.graphql('mutation { eraseContact(contact: "Sol") { runs } }');
  await upload(admin);
  await agree('Sol', false);
  await erase();
  expect((await storedRows(world.gateway)).filter((row) => row.includes('5512345678'))).toEqual([]);
  expect(await upload(admin, '+5215512345678')).toMatchObject({ created: 1, kept_withdrawn: 1 });
  expect(await upload(admin)).toMatchObject({ unchanged: 1, kept_withdrawn: 1 });
  expect(await logOf('Sol')).toEqual([]);
  await erase();
  expect(await upload(admin)).toMatchObject({ kept_withdrawn: 1 });
  expect(await upload(other.admin)).toEqual({ created: 1, updated: 0, unchanged: 0 });

  await agree('Sol');
  await erase();
  await upload(admin);
  expect(await logOf('Sol')).toMatchObject([{ granted: true }]);
});

test('a test message is refused for someone who has opted out', async () => {
  const { admin, customer, draft } = await shop(world);
  const [ana, { id }] = [await customer(), await draft()];
  await ana.say('BAJA');
  const refused = await admin.graphqlError(
    `mutation { testBroadcast(broadcast: "${id}", contact: "Ana") { id } }`,
  );
  expect(refused.message).toContain('has opted out');
});
