import { describe, expect, onTestFinished, test } from 'vitest';
import { passTest, startProvider } from '../fakes/openai.js';
import { DESKTOP, PHONE, sharedBrowser } from '../support/browser.js';
import { eventually, sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

const rule = (pattern, response) => ({ type: 'contains', pattern: [pattern], response });
const say = (id, text, more) => ({ id, type: 'say', text, ...more });
const flowOf = (...nodes) => ({ entry_node_id: nodes[0].id, nodes });
const SPANISH_PHONE = { ...PHONE, locale: 'es-MX' };

describe.skipIf(!hasChromium)("an agent's editor", { timeout: 180_000 }, () => {
  const world = sharedWorld({ model: false, env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
  const browser = sharedBrowser();
  const stored = (admin, { id }) => admin.rest('GET', `/v1/agents/${id}`);
  const patch = (admin, { id }, changes) => admin.rest('PATCH', `/v1/agents/${id}`, changes);

  test('on a phone, an unanswered message gets an answer, another becomes its example, and the intent is renamed', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent({ fallback_mode: 'message', language: 'es' });
    for (const message of ['tienen estacionamiento?', 'Tienen estacionamiento', 'dónde dejo el coche'])
      await admin.run(agent, message);
    const { page, press, submit, field, go, sees, accessibilityFaults } = await openConsole(
      browser,
      admin,
      `/agents/${agent.slug}/unanswered`,
      SPANISH_PHONE,
    );
    await sees('Veces: 2');
    await press('Escribir la respuesta');
    await field('Respuesta').fill('Detrás de la clínica.');
    await submit('Guardar');
    await press('Usar como ejemplo');
    await field('Intención').selectOption({ index: 1 });
    await submit('Guardar');
    expect((await admin.run(agent, 'dónde dejo el coche')).response).toBe('Detrás de la clínica.');
    expect(await accessibilityFaults()).toEqual([]);

    await go('Intenciones');
    await press('Editar');
    await field('Nombre').fill('aparcar');
    await submit('Guardar');
    await press('Cambiar su respuesta');
    await page.getByText('Archivos y ubicación').click();
    await field('Subir un archivo').setInputFiles({
      name: 'cómo llegar.txt',
      mimeType: 'text/plain',
      buffer: Buffer.from('Por detrás'),
    });
    await sees('cómo llegar.txt');
    await field('Enviar un lugar en el mapa').check();
    await field('Latitud').fill('-34.6');
    await field('Longitud').fill('-58.4');
    expect(await accessibilityFaults()).toEqual([]);
    await submit('Guardar');
    expect((await stored(admin, agent)).config.rules).toMatchObject([
      { pattern: ['aparcar'], files: [expect.any(String)], location: { latitude: -34.6, longitude: -58.4 } },
    ]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
  });

  test("two admins' rules, nodes and names are merged or named, and a draft is reset without a change for customers", async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent({
      rules: [rule('hours', 'Nine')],
      flow: flowOf(say('one', 'A'), say('two', 'B'), say('three', 'C')),
    });
    const { page, press, submit, field, go, sees } = await openConsole(
      browser,
      admin,
      `/agents/${agent.slug}/rules`,
      DESKTOP,
    );
    await press('Edit');
    await field('Reply').fill('Ten');
    await patch(admin, agent, { rules: [rule('price', 'Free'), rule('hours', 'Nine')] });
    await submit('Save');
    expect((await stored(admin, agent)).config.rules).toMatchObject([
      { response: 'Free' },
      { response: 'Ten' },
    ]);

    await go('Settings');
    await field('Name').fill('Mine');
    await patch(admin, agent, { name: 'Theirs' });
    await press('Save draft');
    await sees('Someone else renamed this agent to “Theirs”');
    await go('Flow');
    for (const id of ['one', 'three']) {
      await field('Go to a node').selectOption(id);
      await field('Text').fill('Mine');
    }
    await patch(admin, agent, {
      flow: flowOf(say('one', 'A'), say('two', 'Theirs'), say('three', 'Theirs')),
    });
    await press('Lay my changes over it');
    await sees('You both changed: Name (Theirs), Flow › three.');
    expect(await page.getByRole('button', { name: 'Undo' }).isDisabled()).toBe(true);
    await press('Keep theirs there');
    await press('Save draft');
    await eventually(async () =>
      expect(await stored(admin, agent)).toMatchObject({
        name: 'Theirs',
        config: { flow: { nodes: [{ text: 'Mine' }, { text: 'Theirs' }, { text: 'Theirs' }] } },
      }),
    );

    await go('Versions');
    await sees('Never published');
    expect(await page.getByRole('button', { name: 'Roll back' }).count()).toBe(0);
    await press('Copy to the draft');
    await submit('Confirm');
    await sees('Restored from 4');
    expect((await admin.run(agent, 'hours')).response).toBe('Nine');

    await press('Reset the draft');
    await sees('The unpublished draft is replaced.');
    await submit('Confirm');
    await sees('Version 7 is published');
    expect((await stored(admin, agent)).config.rules).toMatchObject([{ response: 'Nine' }]);

    await press('Roll back');
    await patch(admin, agent, { system_prompt: 'Theirs', publish: true });
    await press('Confirm');
    await sees('Someone else saved this agent meanwhile.');
  });

  test('a connected question waits, either of two words is enough, and a booking text is changed', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent({
      schedules_enabled: true,
      flow: flowOf(say('start', 'How can I help?'), say('bye', 'Bye')),
    });
    const { press, submit, field, sees } = await openConsole(
      browser,
      admin,
      `/agents/${agent.slug}/flow`,
      DESKTOP,
    );
    await press('Bookings');
    await field('Change a text').selectOption('confirm_cancel');
    await field('English').fill('Cancel it?');
    await sees('ust hold {{booking}}');
    await field('English').fill('Cancel {{booking}}?');
    await press('Question');
    await field('Text').fill('Your email?');
    await field('The answer must be').selectOption('email');
    await field('If the answer does not fit').fill('That has no @.');
    await field('Connect to').selectOption('$end');
    await field('Go to a node').selectOption('start');
    await field('Connect to').selectOption('booking_1');
    await field('Go to a node').selectOption('bye');
    await field('Connect to').selectOption('$restart');
    await field('Go to a node').selectOption('start');
    await field('Connect to').selectOption('ask_1');
    await field('Value').fill('news\noffers');
    await press('Make any one enough');
    await press('Publish');
    await submit('Publish now');

    const { response, session_id } = await admin.run(agent, 'hi');
    expect(response).toBe('How can I help?');
    expect((await admin.run(agent, 'any offers', { session_id })).response).toBe('Your email?');
    expect((await admin.run(agent, 'no', { session_id })).response).toContain('That has no @.');
    expect((await stored(admin, agent)).config.flow.nodes[2].texts.confirm_cancel.en).toBe(
      'Cancel {{booking}}?',
    );
  });

  test("changed shared instructions are taken up, a web chat keeps its settings, and a provider's test is forgotten", async () => {
    const admin = await world.root.newTenant();
    const provider = await startProvider({ apiKey: null });
    onTestFinished(() => provider.close());
    provider.answer((body) => passTest(body) ?? 'Hello');
    await admin.graphql(
      'mutation { createPromptTemplate(input: { name: "Tone", prompt: "Be kind." }) { id } }',
    );
    const agent = await admin.createAgent({ prompt_template: 'tone' });
    const { connectWeb } = await admin.graphql(`mutation {
      updatePromptTemplate(template: "tone", input: { prompt: "Be brief." }) { id }
      createProvider(input: { name: "Local", baseUrl: "${provider.url}", chatModel: "test-model" }) { id }
      connectWeb(agent: "${agent.id}", input: { title: "Smile", allowedOrigins: ["https://example.com"] }) { channel { id } }
    }`);
    await admin.graphql(`mutation { disconnectChannel(channel: "${connectWeb.channel.id}") { id } }`);
    const { page, press, submit, field, go, sees } = await openConsole(
      browser,
      admin,
      `/agents/${agent.slug}`,
      DESKTOP,
    );
    await press('Bring them into the draft');
    await page.getByText('Old shared instructions').waitFor({ state: 'detached' });
    expect(
      await admin.graphql(`{ agentVersion(agent: "${agent.id}", version: 2) { sharedPrompt } }`),
    ).toEqual({
      agentVersion: { sharedPrompt: 'Be brief.' },
    });

    await go('Channels');
    await press('Connect: Web chat');
    await submit('Connect');
    expect(
      (await admin.graphql(`{ webChat(agent: "${agent.id}") { title allowedOrigins } }`)).webChat,
    ).toEqual({
      title: 'Smile',
      allowedOrigins: ['https://example.com'],
    });

    await go('Model providers');
    await press('Test the connection');
    await sees('It works.');
    await press('Edit');
    await field('API key').fill('another');
    await submit('Save');
    await page.getByText('It works.').waitFor({ state: 'detached' });
  });
});
