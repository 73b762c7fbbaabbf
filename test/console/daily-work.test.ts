import { describe, expect, test } from 'vitest';
import { always, anywhere, ask, flowOf, say, set, when } from '../engine/flow/nodes.js';
import { DESKTOP, sharedBrowser } from '../support/browser.js';
import { eventually, sharedWorld, textsSent } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

const HOURS = { type: 'contains', pattern: 'horario', response: 'De nueve a cinco' };
const SPANISH = { locale: 'es-MX' };

describe.skipIf(!hasChromium)("a manager's daily work", { timeout: 120_000 }, () => {
  const world = sharedWorld({ model: false });
  const browser = sharedBrowser();

  test('whoever wrote last heads the inbox with their message, and a test chat is not in it', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent();
    for (const customer of ['first', 'second']) await admin.run(agent, 'Hello', { external_ref: customer });
    const { page, sees } = await openConsole(browser, admin, '/inbox');
    const names = () => page.locator('.conversations a strong').allInnerTexts();
    await eventually(async () => expect(await names()).toEqual(['second', 'first']));

    await admin.graphql(`mutation { tryAgent(agent: "${agent.id}", message: "A trial") { id } }`);
    await admin.run(agent, 'Me again', { external_ref: 'first' });
    await sees('Me again');
    expect(await names()).toEqual(['first', 'second']);
  });

  test('a reply that did not leave says so in the open conversation, and can be dismissed', async () => {
    const admin = await world.root.newTenant();
    const { bot } = await world.botWith({ fallback_mode: 'message' }, admin);
    await bot.post(bot.text(1, 'Hello'));
    const offer = await textsSent(bot, 1, 1).then(() => bot.messages(1).at(-1));
    await bot.post(bot.text(1, 'This one', { reply_to_message: offer }));
    const [{ id }] = (await admin.graphql('{ conversations { nodes { id } } }')).conversations.nodes;
    const { page, sees, press, go } = await openConsole(browser, admin, `/inbox/all/${id}`);
    await sees("In answer to: Sorry, I didn't understand");
    await textsSent(bot, 1, 2);

    bot.block(1);
    await admin.graphql(`mutation { sendReply(conversation: "${id}", text: "Still there?") { id } }`);
    await sees(/Not delivered: /);
    expect(await page.locator('.message.failed .bubble').allInnerTexts()).toEqual(['Still there?']);
    await go('Not delivered');
    await press('Dismiss');
    await sees('No reply has failed');
  });

  test('a preset is installed beside an agent that already answers, and its channel is the next step', async () => {
    const admin = await world.root.newTenant();
    const { id } = await admin.createAgent();
    await admin.graphql(`mutation { connectWeb(agent: "${id}") { pageUrl } }`);
    const { press, submit, sees } = await openConsole(browser, admin);
    await press('Install another preset');
    await press('Choose: Clinic');
    await submit('Install');
    await sees('“Reception” is ready.');
    await press('Connect: Web chat');
    await submit('Connect');
    expect((await admin.graphql('{ agent(agent: "clinica") { channels { kind } } }')).agent.channels).toEqual(
      [{ kind: 'web' }],
    );
  });

  test("a preset's long way through its flow leaves the test chat's answer in sight", async () => {
    const admin = await world.root.newTenant();
    await admin.graphql('mutation { installPreset(preset: "clinica", language: "en") { agent { id } } }');
    const { page, press, field, sees } = await openConsole(browser, admin, '/agents/clinica', DESKTOP);
    await field('Write a test message').fill('Book an appointment');
    await press('Send');
    await sees('Find free times');
    expect(await page.locator('.thread').evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
  });

  test("a large flow draws a node's cross edges only once it is selected, and an edge opens from its label", async () => {
    const admin = await world.root.newTenant();
    const others = Array.from({ length: 12 }, (_, index) => say(`n${index}`, [always('start')]));
    const start = set('start', {}, [
      when('booking', 'model_available', 'eq', true),
      ...others.map(({ id }) => when(id, 'reply', 'eq', id)),
    ]);
    const { slug } = await admin.createAgent({
      flow: flowOf(start, say('booking', [when('n0', 'reply', 'exists'), always('n1')]), ...others),
    });
    const { page, field, sees } = await openConsole(browser, admin, `/agents/${slug}/flow`);
    // The label is above its target, which is out of sight until it is gone to.
    await field('Go to a node').selectOption('booking');
    await page
      .locator('.react-flow__edge-textwrapper', { hasText: /^with a model$/ })
      .first()
      .click();
    expect(await field('Variable').inputValue()).toBe('model_available');

    const edges = page.locator('.react-flow__edge[data-id^="booking "]');
    expect(await edges.count()).toBe(0);
    await field('Go to a node').selectOption('booking');
    await sees('Where it goes next');
    await eventually(async () => expect(await edges.count()).toBe(await page.locator('.exit').count()));
  });

  test('the canvas shows questions, booking nodes, intents and endings, and an edit loses none of their fields', async () => {
    const admin = await world.root.newTenant();
    const flow = flowOf(
      ask('size', 'choice', [always('booking')], { buttons: ['S', 'L'], retry_text: 'Pardon?' }),
      { id: 'booking', type: 'booking', texts: { menu: { es: 'Hola' } }, edges: [always('$restart')] },
      anywhere({ type: 'intent', name: 'leave' }, say('bye', [always('$end')])),
    );
    const agent = await admin.createAgent({
      flow,
      schedules_enabled: true,
      intents: [{ name: 'leave', examples: ['forget it'] }],
    });
    const { field, press, sees } = await openConsole(browser, admin, `/agents/${agent.slug}/flow`, DESKTOP);
    for (const text of ['Books, lists, moves', 'Restarts', 'Ends']) await sees(text);
    for (const node of [...flow.nodes, ...flow.global_nodes]) {
      await field('Go to a node').selectOption(node.id);
      node.name = `The ${node.id}`;
      await field('Title').fill(node.name);
    }
    await press('Save draft');
    await eventually(async () =>
      expect((await admin.rest('GET', `/v1/agents/${agent.id}`)).config.flow).toEqual(flow),
    );
  });

  test("the browser's Back asks before it drops unsaved changes, and an edit that is taken back is none", async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent();
    const { page, field, go } = await openConsole(browser, admin, '/agents');
    await go(agent.name);
    await field('Instructions').fill('Be brief.');
    const asked = page.waitForEvent('dialog');
    await page.evaluate(() => setTimeout(() => history.back()));
    await (await asked).dismiss();
    await page.waitForURL(`**/agents/${agent.slug}`);
    expect(await field('Instructions').inputValue()).toBe('Be brief.');

    await field('Instructions').fill('');
    await page.getByRole('button', { name: 'Save draft' }).waitFor({ state: 'detached' });
  });

  test("the gateway's faults are told in Spanish", async () => {
    const admin = await world.root.newTenant();
    const checks = [
      { name: 'Precio', turns: [{ message: 'horario', expect: { contains: 'gratis', path: 'flow' } }] },
    ];
    const flow = { entry_node_id: 'one', nodes: [{ id: 'one', type: 'say', text: 'Hola' }] };
    const agent = await admin.createAgent({ rules: [HOURS], checks, flow });
    const { page, press, field, go, sees } = await openConsole(
      browser,
      admin,
      `/agents/${agent.slug}/checks`,
      SPANISH,
    );
    await press('Comprobar');
    await sees('se esperaba «gratis» en la respuesta, pero fue «De nueve a cinco»');
    await sees('debía responder el flujo, pero respondió una regla');

    await go('Flujo');
    await press('Mensaje');
    await sees('Texto: no puede quedar en blanco');
    await field('Texto').fill('Adiós');
    await sees('no se llega a este nodo');

    page.once('dialog', (question) => question.accept());
    await go('Canales');
    await press('Conectar: Telegram');
    await field('Token del bot').fill('mistaken');
    await press('Conectar');
    await sees('Eso no es el token de un bot.');
  });

  test("a flow's tool is picked by its title, and a field's key is made from its label", async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent({ schedules_enabled: true });
    const { press, submit, field, go, sees } = await openConsole(
      browser,
      admin,
      `/agents/${agent.slug}/flow`,
    );
    await press('Tool');
    await field('Tool').selectOption({ label: 'Find free times' });
    await press('Save draft');
    await sees('Unpublished changes');
    const { config } = await admin.rest('GET', `/v1/agents/${agent.id}`);
    expect(config.flow.nodes).toMatchObject([{ tool: 'query_available_slots' }]);

    await go('Records');
    await press('New entity');
    await field('Name').fill('pets');
    await field('Label').fill('Año de adopción');
    await submit('Save');
    expect((await admin.graphql('{ entity(entity: "pets") { fields { key } } }')).entity.fields).toEqual([
      { key: 'ano_de_adopcion' },
    ]);
  });

  test('a receptionist is given a key, and is signed out when it is revoked', async () => {
    const admin = await world.root.newTenant();
    const { page, press, submit, field } = await openConsole(browser, admin, '/team/keys');
    await press('New key');
    await field('Name').fill('Front desk');
    await submit('Create');
    const desk = await openConsole(browser, { target: admin.target, token: await field('Key').inputValue() });
    await desk.sees('No conversations yet');
    expect(await desk.page.getByRole('link', { name: 'Agents' }).count()).toBe(0);

    await page.getByRole('row', { name: 'Front desk' }).getByRole('button', { name: 'Revoke' }).click();
    await submit('Confirm');
    await desk.sees('Access token');
  });
});
