import { Kind, parse } from 'graphql';
import { describe, expect, test } from 'vitest';
import { EXAMPLES } from '../../schema/server/examples.js';
import { sharedBrowser } from '../support/browser.js';
import { sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';

const world = sharedWorld({ model: false });

test('its example operations work from top to bottom', async () => {
  const admin = await world.root.newTenant();
  const names = parse(EXAMPLES)
    .definitions.filter(({ kind }) => kind === Kind.OPERATION_DEFINITION)
    .map(({ name }) => name.value);
  const results = {};
  for (const operationName of names) {
    const { data, errors } = await admin.rest('POST', '/graphql', { query: EXAMPLES, operationName });
    expect(errors).toBeUndefined();
    Object.assign(results, data);
  }
  expect(results).toMatchObject({
    testAgent: { path: 'RULE' },
    runAgent: { path: 'RULE' },
    runs: { totalCount: 1 },
  });
});

describe.skipIf(!hasChromium)('in a browser', () => {
  const browser = sharedBrowser();

  test('it opens on the examples with nothing from elsewhere, and runs one once the token is pasted', async () => {
    const page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'] });
    const origins = new Set();
    page.on(
      'request',
      (request) => request.url().startsWith('http') && origins.add(new URL(request.url()).origin),
    );
    await page.goto(`${world.gateway.url}/graphql`);

    await page.getByText('<your token>').click();
    await page.keyboard.press('ControlOrMeta+A');
    await page.evaluate(
      (text) => navigator.clipboard.writeText(text),
      JSON.stringify({ Authorization: `Bearer ${world.root.token}` }),
    );
    await page.keyboard.press('ControlOrMeta+V');
    await page.getByText(world.root.token).waitFor();
    await page.locator('.graphiql-execute-button').click();
    await page.getByRole('menuitem', { name: 'CreateAgent' }).click();

    await page.locator('.result-window').getByText('front-desk').waitFor();
    await page.getByRole('button', { name: /Re-fetch GraphQL schema/ }).click();
    await page.getByRole('button', { name: 'Show Documentation Explorer' }).click();
    await page.getByRole('link', { name: 'AgentConfig' }).waitFor();
    expect(await page.evaluate(() => JSON.stringify({ ...localStorage }))).not.toContain(world.root.token);
    expect([...origins]).toEqual([world.gateway.url]);
  });
});
