import { describe, expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { eventually, sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

const UNREACHABLE = 'Turno cannot be reached.';

describe.skipIf(!hasChromium)("the console's data", { timeout: 120_000 }, () => {
  const world = sharedWorld({ model: false });
  const browser = sharedBrowser();

  /** Records the requests for an operation from now on, and leaves them unanswered. */
  async function hold(page, operation) {
    const held = [];
    await page.route('**/graphql', (route) =>
      route.request().postDataJSON().query.startsWith(operation) ? held.push(route) : route.fallback(),
    );
    return held;
  }

  test("the next login sees nothing of the last one's while its own data loads", async () => {
    const [first, second] = [await world.root.newTenant(), await world.root.newTenant()];
    await first.createAgent({ name: 'Front desk' });
    const { page, press, field, sees } = await openConsole(browser, first);
    await sees('“Front desk” is ready.');
    await press('Sign out');
    const held = await hold(page, 'query Progress');
    await field('Access token').fill(second.token);
    await press('Sign in');
    await eventually(() => expect(held).not.toEqual([]));
    expect(await page.locator('body').innerText()).not.toContain('Front desk');
  });

  test('an editor that is opened again starts from what is stored now', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent({ system_prompt: 'Old' });
    const { field, go, sees } = await openConsole(browser, admin, `/agents/${agent.slug}`);
    expect(await field('Instructions').inputValue()).toBe('Old');
    await go('Agents');
    await sees('No channel connected');
    await admin.graphql(
      `mutation { updateAgent(agent: "${agent.id}", input: { systemPrompt: "New" }) { id } }`,
    );
    await go(agent.name);
    expect(await field('Instructions').inputValue()).toBe('New');
  });

  test('offline, a read and a change each fail after one request, and the change is not sent later', async () => {
    const admin = await world.root.newTenant();
    const { page, press, field, go, sees } = await openConsole(browser, admin, '/records');
    await sees('No entities yet');
    const sent = [];
    page.on('request', (request) => sent.push(/^\w+ (\w+)/.exec(request.postDataJSON()?.query)?.[1]));
    await page.context().setOffline(true);
    await go('Team');
    await go('Keys');
    await sees(UNREACHABLE);
    await press('New key');
    await field('Name').fill('Front desk');
    await press('Create');
    await sees(UNREACHABLE);
    await press('Cancel');

    await page.context().setOffline(false);
    await press('Try again');
    await page.getByRole('table').waitFor();
    expect(sent.filter((name) => name?.includes('Key'))).toEqual(['Keys', 'CreateKey', 'Keys']);
  });

  test('an error stays on screen during the next poll, and polling rests while the tab is hidden', async () => {
    const admin = await world.root.newTenant();
    const { page, go, sees } = await openConsole(browser, admin, '/records');
    await sees('No entities yet');
    await page.clock.install();
    const held = await hold(page, 'query Undelivered');
    await go('Inbox');
    await go('Not delivered');
    await eventually(() => expect(held).toHaveLength(1));
    await held[0].abort();
    await sees(UNREACHABLE);

    const setVisibility = (value) =>
      page.evaluate((value) => {
        Object.defineProperty(document, 'visibilityState', { value, configurable: true });
      }, value);
    await setVisibility('hidden');
    await page.clock.runFor(30_000);
    // A request that was sent after any poll has come back, so that poll would have been seen.
    await page.evaluate(() => fetch('/readyz').then(() => null));
    expect(held).toHaveLength(1);

    await setVisibility('visible');
    await page.clock.runFor(10_000);
    await eventually(() => expect(held).toHaveLength(2));
    expect(await page.getByRole('alert').innerText()).toContain(UNREACHABLE);
  });
});
