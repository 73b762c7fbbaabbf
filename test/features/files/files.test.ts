import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openConsole } from '../../console/driver.js';
import { lastUserText } from '../../fakes/openai.js';
import { succeeds } from '../../ops/backup/support.js';
import { sharedBrowser } from '../../support/browser.js';
import { Client } from '../../support/client.js';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';
import { hasChromium, scratchFolder } from '../../support/storage.js';
import { startSite, widgetOn } from '../../surfaces/web/site.js';
import { connectWeb, newChat, Visitor } from '../../surfaces/web/visitor.js';
import {
  bytesAt,
  CREATE,
  defineWithPhoto,
  jpeg,
  MIB,
  pdf,
  png,
  post,
  productWithPhoto,
  upload,
} from './setup.js';

const world = sharedWorld({ env: { TURNO_TRANSCRIPTION_MODEL: 'ears', TURNO_FILE_STORAGE_MIB: '4' } });
const PLACE = { latitude: 19.43, longitude: -99.13, name: 'Clínica Sol', address: 'Reforma 1' };
const FILE = 'id name mimeType url status transcript contactId problem { code }';
const DELETE = 'mutation ($file: ID!) { deleteFile(file: $file) }';
const REPLY = `mutation ($id: ID!, $files: [ID!], $location: LocationInput) {
  sendReply(conversation: $id, files: $files, location: $location) { id } }`;

const document = (bot, bytes, file_name = 'recibo.pdf') => ({
  document: { ...bot.files.add(bytes), file_name },
});
const customersFiles = async (admin) =>
  (await admin.graphql(`{ files(ofCustomers: true) { nodes { ${FILE} } } }`)).files.nodes.reverse();
const conversationIds = async (admin) =>
  (await admin.graphql('{ conversations { nodes { id } } }')).conversations.nodes
    .map(({ id }) => id)
    .reverse();
const transcript = async (admin, id) =>
  (await admin.graphql(`{ transcript(conversation: "${id}") { text files { ${FILE} } location { name } } }`))
    .transcript;
const codeOf = ({ issues, problem }) => issues?.[0]?.code ?? problem.code;
const settled = (admin, count) =>
  eventually(async () => {
    const files = await customersFiles(admin);
    expect(files.filter(({ status }) => status !== 'PENDING')).toHaveLength(count);
    return files;
  });

async function newShop(fields = { fallback_mode: 'message' }) {
  const admin = await world.root.newTenant();
  return { admin, ...(await world.botWith(fields, admin)) };
}

describe('serving', () => {
  test('gives back the bytes of several slices, whole and by range, to a token and to a link', async () => {
    const admin = await world.root.newTenant();
    const bytes = jpeg(2 * MIB + 5);
    const { id, url } = await upload(admin, 'año "1".jpg', bytes);
    const headers = { authorization: `Bearer ${admin.token}` };
    const whole = await fetch(`${world.gateway.url}/api/tenants/${admin.tenant}/files/${id}`, { headers });
    expect(Buffer.from(await whole.arrayBuffer()).equals(bytes)).toBe(true);
    expect(Object.fromEntries(whole.headers)).toMatchObject({
      'content-type': 'image/jpeg',
      'content-disposition': `inline; filename="a_o _1_.jpg"; filename*=UTF-8''a%C3%B1o%20%221%22.jpg`,
    });
    const part = await fetch(url, { headers: { range: `bytes=${MIB - 2}-${MIB + 1}` } });
    expect([part.status, Buffer.from(await part.arrayBuffer())]).toEqual([
      206,
      bytes.subarray(MIB - 2, MIB + 2),
    ]);
    expect((await fetch(url, { headers: { range: `bytes=${3 * MIB}-` } })).status).toBe(416);
  });

  test('makes a download of whatever a browser could run', async () => {
    const admin = await world.root.newTenant();
    for (const [name, type] of [
      ['a.html', 'text/html'],
      ['a.svg', 'image/svg+xml'],
      ['a.js', 'text/javascript'],
      ['a.png', 'image/png'],
    ]) {
      const { headers } = await fetch((await upload(admin, name, '<script>alert(1)</script>', { type })).url);
      expect(Object.fromEntries(headers)).toMatchObject({
        'content-type': 'application/octet-stream',
        'content-disposition': expect.stringMatching(/^attachment;/),
        'content-security-policy': expect.stringMatching(/^sandbox; default-src 'none'/),
        'x-content-type-options': 'nosniff',
      });
    }
  });

  test('takes a link for its own file only, and not once it has expired', async () => {
    const admin = await world.root.newTenant();
    const [one, other] = [await upload(admin, 'a.pdf', pdf()), await upload(admin, 'b.pdf', pdf())];
    for (const url of [
      one.url.replace(one.id, other.id),
      one.url.replace('expires=', 'expires=1'),
      one.url.split('?')[0],
    ])
      expect((await fetch(url)).status).toBe(403);
    await world.gateway.jumpClock(2 * 3_600_000);
    const late = await fetch(one.url);
    await world.gateway.jumpClock(-2 * 3_600_000);
    expect([late.status, (await fetch(one.url)).status]).toEqual([403, 200]);
  });
});

describe('limits', () => {
  test('name the cause of a refused upload, and uploads side by side do not pass the limit', async () => {
    const admin = await world.root.newTenant();
    expect(codeOf((await post(admin, ' ', pdf())).body.error)).toBe('blank');
    expect(codeOf((await post(admin, 'a.pdf', '')).body.error)).toBe('empty_upload');
    const tries = await Promise.all([1, 2, 3].map((n) => post(admin, `${n}.jpg`, jpeg(1.5 * MIB))));
    expect(tries.map(({ status }) => status).sort()).toEqual([201, 201, 413]);
    expect(await admin.graphql('{ files { totalCount } fileStorage { usedBytes } }')).toEqual({
      files: { totalCount: 2 },
      fileStorage: { usedBytes: 3 * MIB + 6 },
    });
  });

  test("cost a customer's file but not their message, and leave room for staff", async () => {
    const { admin, bot } = await newShop({
      rules: [{ type: 'contains', pattern: 'pago', response: 'Gracias' }],
    });
    await upload(admin, 'big.jpg', jpeg(3.5 * MIB));
    await bot.post(bot.message(1, { ...document(bot, jpeg(0.3 * MIB)), caption: 'Mi pago' }));
    expect(await textsSent(bot, 1, 1)).toEqual(['Gracias']);
    expect(await settled(admin, 1)).toMatchObject([
      { status: 'LOST', url: null, problem: { code: 'storage_full' } },
    ]);
    await upload(admin, 'small.jpg', jpeg(0.3 * MIB));

    await admin.graphql(DELETE, { file: 'big.jpg' });
    await admin.graphql(`mutation { fetchFileAgain(file: "${(await customersFiles(admin))[0].id}") { id } }`);
    expect(await settled(admin, 1)).toMatchObject([{ status: 'KEPT', problem: null }]);
  });
});

describe("a customer's files", () => {
  test('are kept during a handoff, with a transcript, and staff answer with a file that is not another customer’s', async () => {
    const { admin, bot } = await newShop();
    for (const chat of [1, 2]) await bot.post(bot.text(chat, 'hola'));
    await Promise.all([textsSent(bot, 1, 1), textsSent(bot, 2, 1)]);
    const [ana, ben] = await conversationIds(admin);
    await admin.graphql(`mutation { takeOver(conversation: "${ana}") { id } }`);
    const receipt = bot.message(1, document(bot, pdf('paid')));
    for (const update of [receipt, receipt]) await bot.post(update);
    await bot.post(
      bot.message(1, { voice: { ...bot.files.add(Buffer.from('Ya pagué')), mime_type: 'audio/ogg' } }),
    );

    const [file] = (await transcript(admin, ana))[2].files;
    expect(await bytesAt(file.url)).toEqual(pdf('paid'));
    await eventually(async () =>
      expect((await transcript(admin, ana)).slice(2)).toMatchObject([
        { files: [{ name: 'recibo.pdf', mimeType: 'application/pdf' }] },
        { text: 'Ya pagué', files: [{ name: 'voice.ogg', transcript: 'Ya pagué', status: 'KEPT' }] },
      ]),
    );
    expect(codeOf(await admin.graphqlError(REPLY, { id: ben, files: [file.id] }))).toBe('file_of_another');
    await upload(admin, 'menu.pdf', pdf());
    await admin.graphql(REPLY, { id: ana, files: ['menu.pdf', file.id], location: PLACE });
    await eventually(() =>
      expect(bot.sent(1).slice(1)).toMatchObject([
        { file: { bytes: pdf() } },
        { file: { bytes: pdf('paid') } },
        { location: { latitude: 19.43 } },
      ]),
    );
    expect((await transcript(admin, ana)).at(-1)).toMatchObject({
      files: [{ name: 'menu.pdf' }, { id: file.id }],
      location: { name: PLACE.name },
    });
  });

  test('are acknowledged when they have no caption, and the model later knows of them', async () => {
    const { bot } = await newShop({});
    world.provider.answer(() => 'Noted');
    await bot.post(bot.message(1, document(bot, pdf())));
    expect(await textsSent(bot, 1, 1)).toEqual([expect.stringContaining('your file has arrived')]);
    await bot.post(bot.text(1, 'That is my payment'));
    await textsSent(bot, 1, 2);
    expect(JSON.stringify(world.provider.requests.at(-1).body.messages)).toContain('recibo.pdf');
  });

  test("go by sendMessage to their owner only, beside the business's own", async () => {
    const { admin, agent, bot } = await newShop();
    for (const chat of [1, 2]) await bot.post(bot.message(chat, document(bot, pdf(`of ${chat}`))));
    const [[mine, theirs]] = await Promise.all([settled(admin, 2), textsSent(bot, 1, 1)]);
    await upload(admin, 'menu.pdf', pdf());
    const SEND = 'mutation ($input: SendMessageInput!) { sendMessage(input: $input) { id files { name } } }';
    const send = (files) => ({
      input: { agent: agent.id, contact: mine.contactId, files, idempotencyKey: 'a' },
    });
    expect(codeOf(await admin.graphqlError(SEND, send([theirs.id])))).toBe('file_of_another');
    const sent = await admin.graphql(SEND, send(['menu.pdf', mine.id]));
    expect(sent.sendMessage.files).toEqual([{ name: 'menu.pdf' }, { name: 'recibo.pdf' }]);
    expect(await admin.graphql(SEND, send(['menu.pdf', mine.id]))).toEqual(sent);
    await eventually(() =>
      expect(bot.sent(1).slice(1)).toMatchObject([
        { file: { bytes: pdf() } },
        { file: { bytes: pdf('of 1') } },
      ]),
    );
  });

  test('reach no other customer by a change of their record or of its entity', async () => {
    const { admin, bot } = await newShop();
    for (const chat of [1, 2]) await bot.post(bot.message(chat, document(bot, pdf(`of ${chat}`))));
    const [{ id: photo, contactId: ana }, { contactId: ben }] = await settled(admin, 2);
    await upload(admin, 'menu.pdf', pdf());
    await defineWithPhoto(admin, 'claims', 'CUSTOMER');
    const { id } = (await admin.graphql(CREATE, { entity: 'claims', data: { photo } })).createRecord;
    const ASSIGN = `mutation ($to: ID) { assignRecord(entity: "claims", record: "${id}", contact: $to) { id } }`;
    const SHARE = 'mutation { updateEntity(entity: "claims", input: { access: SHARED }) { id } }';

    expect((await admin.graphqlError(SHARE)).message).toContain(`${id} holds a customer's file`);
    await admin.graphql(ASSIGN, { to: ana });
    expect(codeOf(await admin.graphqlError(ASSIGN, { to: ben }))).toBe('file_of_another');
    const imported = await admin.request(
      'POST',
      `/api/tenants/${admin.tenant}/entities/claims/import`,
      `id,contact_id\n${id},${ben}`,
      { 'content-type': 'text/csv' },
    );
    expect(imported.body.error.message).toContain("is a customer's file");

    await admin.graphql(
      `mutation { updateRecord(entity: "claims", record: "${id}", data: { photo: "menu.pdf" }) { id } }`,
    );
    await admin.graphql(ASSIGN, { to: ben });
    await admin.graphql(ASSIGN, { to: null });
    await admin.graphql(SHARE);
  });

  test('follow a merge, are exported, and are erased from the records that hold them', async () => {
    const { admin, bot } = await newShop();
    for (const chat of [1, 2]) await bot.post(bot.message(chat, document(bot, pdf(`of ${chat}`))));
    const [first, second] = await settled(admin, 2);
    const results = await upload(admin, 'results.pdf', pdf(), { contact: second.contactId });
    const menu = await upload(admin, 'menu.pdf', pdf());
    await defineWithPhoto(admin, 'claims', 'CUSTOMER');
    const claim = { entity: 'claims', data: { photo: second.id } };
    expect(codeOf(await admin.graphqlError(CREATE, { ...claim, contact: first.contactId }))).toBe(
      'file_of_another',
    );
    await admin.graphql(CREATE, claim);

    await admin.graphql(
      `mutation { mergeContacts(keep: "${first.contactId}", merge: "${second.contactId}") { id } }`,
    );
    const { exportContact } = await admin.graphql(`{ exportContact(contact: "${first.contactId}") }`);
    expect(await Promise.all(exportContact.files.map(({ url }) => bytesAt(url)))).toEqual([
      pdf('of 1'),
      pdf('of 2'),
      pdf(),
    ]);
    await admin.graphql(`mutation { eraseContact(contact: "${first.contactId}") { messages } }`);
    const ids = [first.id, second.id, results.id, menu.id];
    expect(await world.gateway.sql('select file_id from file_slices where file_id = any($1)', [ids])).toEqual(
      [{ file_id: menu.id }],
    );
    expect((await admin.graphql('{ records(entity: "claims") { nodes { data } } }')).records.nodes).toEqual([
      { data: { name: null, photo: null } },
    ]);
  });
});

describe('an agent', () => {
  test('is saved only with files of its tenant, which then cannot be deleted', async () => {
    const [admin, other] = [await world.root.newTenant(), await world.root.newTenant()];
    const foreign = await upload(other, 'menu.pdf', pdf());
    const rule = (files) => ({ type: 'exact', pattern: 'menu', response: 'Here', files, location: PLACE });
    const flow = { entry_node_id: 'a', nodes: [{ id: 'a', type: 'say', text: 'Hi', files: ['menu.pdf'] }] };
    const refused = await admin.request('POST', `/api/tenants/${admin.tenant}/agents-config`, {
      name: 'A',
      rules: [rule([foreign.id])],
      flow,
    });
    expect(refused.body.error.issues.map(({ path }) => path)).toEqual([
      'rules[0].files[0]',
      'flow.nodes[0].files[0]',
    ]);

    const menu = await upload(admin, 'menu.pdf', pdf('ours'));
    const agent = await admin.createAgent({ rules: [rule(['menu.pdf'])], flow });
    const { replies } = await (await admin.newKey('RUN')).run(agent, 'menu');
    expect(replies).toMatchObject([
      { text: 'Here', files: [{ id: menu.id, name: 'menu.pdf' }], location: PLACE },
    ]);
    expect(await bytesAt(replies[0].files[0].url)).toEqual(pdf('ours'));
    expect((await admin.run(agent, 'hello')).replies).toMatchObject([
      { text: 'Hi', files: [{ id: menu.id }] },
    ]);

    expect(codeOf(await admin.graphqlError(DELETE, { file: menu.id }))).toBe('used_by_agents');
    await admin.rest('PATCH', `/v1/agents/${agent.id}`, { rules: [], flow: null, publish: true });
    await admin.graphql(DELETE, { file: 'menu.pdf' });
    expect((await fetch(menu.url)).status).toBe(404);
    const rollback = await admin.request('POST', `/api/agents-config/${agent.id}/rollback/1`);
    expect(codeOf(rollback.body.error)).toBe('unknown_file');
  });

  test('sends by model or by variable only its own files and those of records that the customer may see', async () => {
    const admin = await world.root.newTenant();
    const { photo, record } = await productWithPhoto(admin);
    expect(record.data.photo).toBe(photo.id);
    expect(codeOf(await admin.graphqlError(DELETE, { file: photo.id }))).toBe('file_in_records');
    await defineWithPhoto(admin, 'claims', 'CUSTOMER');
    const [menu, payroll] = [
      await upload(admin, 'menu.pdf', pdf(), { description: 'Lunch' }),
      await upload(admin, 'payroll.pdf', pdf()),
    ];
    const tools_scope = { products: ['query'], claims: ['query', 'create'] };
    const agent = await admin.createAgent({ files: ['menu.pdf'], tools_scope });
    // The model does whatever the message says.
    world.provider.answer((body) => {
      const [name, given] = JSON.parse(/\[".*\]/.exec(lastUserText(body))[0]);
      const last = body.messages.at(-1);
      return last.role === 'tool' ? last.content : { calls: [{ name, arguments: given }] };
    });
    const call = (external_ref, name, given, fields = {}) =>
      admin.run(agent, JSON.stringify([name, given]), { external_ref, ...fields });
    const sent = async (customer, file) =>
      (await call(customer, 'send_file', { file })).replies[0].files?.map(({ id }) => id);

    const { id } = await upload(await admin.newKey('RUN'), 'dent.jpg', jpeg());
    expect(
      JSON.parse((await call('ana', 'create_claims', { photo: 'latest' }, { files: [id] })).response).photo,
    ).toBe(id);
    expect(JSON.stringify(world.provider.requests.at(-1).body.tools)).toContain('menu.pdf (Lunch)');
    expect([await sent('ben', menu.id), await sent('ben', photo.id), await sent('ana', id)]).toEqual([
      [menu.id],
      [photo.id],
      [id],
    ]);
    expect([await sent('ben', id), await sent('ben', payroll.id), await sent('ben', 'payroll.pdf')]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    for (const taken of [id, payroll.id, 'latest'])
      expect((await call('ben', 'create_claims', { photo: taken })).response).toContain('"error"');

    const echo = await admin.createAgent({
      tools_scope,
      flow: { entry_node_id: 'a', nodes: [{ id: 'a', type: 'say', text: 'Here', files: ['{{reply}}'] }] },
    });
    const answers = await Promise.all([photo.id, payroll.id, id].map((text) => admin.run(echo, text)));
    expect(answers.map(({ replies }) => replies[0].files?.length)).toEqual([1, undefined, undefined]);
  });

  test("puts the file that a flow asked for in the customer's record", async () => {
    const admin = await world.root.newTenant();
    await defineWithPhoto(admin, 'claims', 'CUSTOMER');
    const to = (id) => [{ to: id, condition: { type: 'always' } }];
    const nodes = [
      {
        id: 'ask',
        type: 'ask',
        text: 'The receipt?',
        variable: 'receipt',
        expects: 'file',
        edges: to('save'),
      },
      {
        id: 'save',
        type: 'tool',
        tool: 'create_claims',
        arguments: { photo: '{{receipt}}' },
        edges: to('done'),
      },
      { id: 'done', type: 'say', text: 'Saved {{create_claims.photo}}' },
    ];
    const { bot } = await world.botWith(
      { tools_scope: { claims: ['create'] }, flow: { entry_node_id: 'ask', nodes } },
      admin,
    );
    await bot.post(bot.text(1, 'hola'));
    await bot.post(bot.message(1, document(bot, pdf())));
    expect((await textsSent(bot, 1, 2))[1]).toBe(`Saved ${(await settled(admin, 1))[0].id}`);
  });
});

test("a file that staff sent with no text is words in the model's history", async () => {
  const { admin, bot } = await newShop({});
  world.provider.answer(() => 'Hello');
  await bot.post(bot.text(1, 'hola'));
  await textsSent(bot, 1, 1);
  const [id] = await conversationIds(admin);
  await admin.graphql(REPLY, { id, files: [(await upload(admin, 'menu.pdf', pdf())).id] });
  await admin.graphql(`mutation { handBack(conversation: "${id}") { id } }`);
  await bot.post(bot.text(1, 'gracias'));
  await textsSent(bot, 1, 3);
  expect(JSON.stringify(world.provider.requests.at(-1).body.messages)).toContain('sent a file');
});

test('the CLI uploads, lists, downloads and deletes a file', async () => {
  const admin = await world.root.newTenant();
  const [given, saved] = [join(scratchFolder(), 'menú.pdf'), join(scratchFolder(), 'copy.pdf')];
  writeFileSync(given, pdf());
  const turno = (...words) =>
    succeeds({ TURNO_URL: world.gateway.url, TURNO_TOKEN: admin.token }, 'files', ...words);
  await turno('upload', given);
  expect(await turno('list')).toMatch(/menú\.pdf +application\/pdf/);
  await turno('download', 'menú.pdf', '-o', saved);
  expect(readFileSync(saved)).toEqual(pdf());
  await turno('delete', 'menú.pdf', '--yes');
  expect((await admin.graphql('{ files { totalCount } }')).files.totalCount).toBe(0);
});

test('the run API takes an upload once, also when the call is repeated, and a run key can name no other file', async () => {
  const admin = await world.root.newTenant();
  const [agent, runner] = [await admin.createAgent({ fallback_mode: 'message' }), await admin.newKey('RUN')];
  const [voice, own] = [await upload(runner, 'note.mp3', 'hola'), await upload(admin, 'own.pdf', pdf())];
  const run = (client, files, key) =>
    client.request('POST', client.runPath(agent), { message: '', files }, { 'idempotency-key': key });
  const first = await run(runner, [voice.id], 'a');
  expect((await run(runner, [voice.id], 'a')).body.run_id).toBe(first.body.run_id);
  for (const id of [voice.id, own.id])
    expect(codeOf((await run(runner, [id], 'b')).body.error)).toBe('not_an_upload');
  expect((await run(admin, [own.id], 'c')).status).toBe(200);
  expect(await customersFiles(admin)).toMatchObject([
    { id: voice.id, transcript: 'hola' },
    { name: 'own.pdf' },
  ]);
});

describe('a visitor', () => {
  const attach = (visitor, bytes) =>
    new Client(world.gateway, visitor.token).request('POST', `${visitor.path}/files?name=a.pdf`, bytes, {
      'content-type': 'application/pdf',
    });

  test("uploads within the chat's limits, and attaches only their own uploads", async () => {
    const { admin, agent, path } = await newChat(
      world,
      { fallback_mode: 'silent' },
      { addressFilesPerHour: 1 },
    );
    const [ana, ben] = [await Visitor.arrive(world.gateway, path), await Visitor.arrive(world.gateway, path)];
    const { id } = (await attach(ana, pdf())).body;
    expect((await attach(ben, pdf())).status).toBe(429);
    expect((await ben.post({ text: '', files: [id] })).status).toBe(400);
    for (const _ of [1, 2]) await ana.say('', { key: 'once', files: [id] });
    expect((await ana.listen()).entries()[0].files).toMatchObject([{ id, kind: 'document' }]);
    await connectWeb(admin, agent, { allowFiles: false });
    expect((await attach(ana, pdf())).status).toBe(403);
  });

  describe.skipIf(!hasChromium)('in a browser', () => {
    const browser = sharedBrowser();

    test("has their file opened by staff from the console's inbox", async () => {
      const { admin, path } = await newChat(world, { fallback_mode: 'silent' });
      const visitor = await Visitor.arrive(world.gateway, path);
      await visitor.say('My receipt', { files: [(await attach(visitor, pdf('paid'))).body.id] });
      const { page } = await openConsole(browser, admin, `/inbox/all/${(await conversationIds(admin))[0]}`);
      const link = await page.getByRole('link', { name: 'a.pdf', exact: true }).getAttribute('href');
      expect(await bytesAt(link)).toEqual(pdf('paid'));
    });

    test('attaches a photo, and sees an image, a document and a place', async () => {
      const [admin, site] = [await world.root.newTenant(), await startSite()];
      await upload(admin, 'front.png', png(300, 140));
      await upload(admin, '<b>Precios.pdf', pdf());
      const rules = [
        {
          type: 'contains',
          pattern: 'where',
          response: 'Here we are.',
          files: ['front.png', '<b>Precios.pdf'],
          location: PLACE,
        },
      ];
      site.embed(
        (await connectWeb(admin, await admin.createAgent({ rules }), { allowedOrigins: [site.url] })).snippet,
        'en',
      );
      const page = await browser.newPage({ reducedMotion: 'reduce' });
      await page.goto(site.url);
      const widget = widgetOn(page);
      await widget.open();
      await page.locator('input[type=file]').setInputFiles([
        { name: 'mine.png', mimeType: 'image/png', buffer: png(120, 70) },
        { name: 'film.mp4', mimeType: 'video/mp4', buffer: Buffer.alloc(10 * MIB + 1) },
      ]);
      await page.getByText('film.mp4: It is over 10 MB.').waitFor();
      await widget.say('Where is this?');
      await page.getByRole('link', { name: '<b>Precios.pdf' }).waitFor();
      const widths = () =>
        page.locator('.photo img').evaluateAll((images) => images.map((image) => image.naturalWidth));
      await eventually(async () => expect(await widths()).toEqual([120, 300]));
      expect(await page.getByRole('link', { name: PLACE.name }).getAttribute('href')).toContain(
        '19.43%2C-99.13',
      );
      expect(await customersFiles(admin)).toMatchObject([{ name: 'mine.png', mimeType: 'image/png' }]);
    });
  });
});

test("retention deletes customers' old files that no record holds, and unused uploads go after a day", async () => {
  const { admin, bot } = await newShop();
  for (const name of ['old.pdf', 'held.pdf', 'new.pdf'])
    await bot.post(bot.message(1, document(bot, pdf(), name)));
  const [old, held, recent] = await settled(admin, 3);
  await defineWithPhoto(admin, 'claims', 'CUSTOMER');
  await admin.graphql(CREATE, { entity: 'claims', data: { photo: held.id }, contact: held.contactId });
  const [menu, unused] = [
    await upload(admin, 'menu.pdf', pdf()),
    await upload(await admin.newKey('RUN'), 'unused.pdf', pdf()),
  ];
  const aged = [old.id, held.id, menu.id, unused.id];
  await world.gateway.sql(
    "update files set created_at = created_at - interval '31 days' where id = any($1)",
    [aged],
  );
  await admin.graphql('mutation { updateTenant(input: { retentionDays: 30 }) { id } }');
  await world.gateway.stop();
  await world.gateway.start();
  const left = () =>
    world.gateway.sql('select name from files where id = any($1) order by 1', [[...aged, recent.id]]);
  await eventually(async () =>
    expect((await left()).map(({ name }) => name)).toEqual(['held.pdf', 'menu.pdf', 'new.pdf']),
  );
});

test('an upload that repeats its Idempotency-Key is stored once, and a refusal is repeated too', async () => {
  const admin = await world.root.newTenant();
  const send = (key, bytes) =>
    admin.request('POST', `/api/tenants/${admin.tenant}/files?name=menu.pdf`, bytes, {
      'idempotency-key': key,
    });
  const [first, second] = await Promise.all([send('a', pdf()), send('a', pdf())]);
  expect([first.status, second.status, second.body.id]).toEqual([201, 201, first.body.id]);
  expect((await send('a', pdf('other'))).body.error.problem.code).toBe('request_key_reused');
  for (const _ of [1, 2])
    expect((await send('b', Buffer.alloc(0))).body.error.problem.code).toBe('empty_upload');
  expect((await admin.graphql('{ files { totalCount } }')).files.totalCount).toBe(1);
});
