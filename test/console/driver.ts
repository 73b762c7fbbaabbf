import axe from 'axe-core';
import { expect, onTestFinished } from 'vitest';

/** Opens the console at `path` and signs in, with a client's token or with `{ target, email, password }`. The test fails if the page breaks its own content policy. */
export async function openConsole(browser, client, path = '', options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(20_000);
  const violations = [];
  page.on(
    'console',
    (line) => line.text().includes('Content Security Policy') && violations.push(line.text()),
  );
  onTestFinished(() => expect(violations).toEqual([]));
  await page.goto(`${client.target.url}/console${path}`);
  await page.locator('input[type=password]').waitFor();
  const email = page.locator('input[type=email]');
  if ((await email.count()) !== Number(Boolean(client.email)))
    await page.locator('.other-way button').last().click();
  if (client.email) await email.fill(client.email);
  await page.locator('input[type=password]').fill(client.password ?? client.token);
  await page.keyboard.press('Enter');
  await page.locator('.shell, [role=alert]').first().waitFor();
  return driverOf(page);
}

export function driverOf(page) {
  // While a dialog is open, the rest of the page cannot be used.
  const top = page.locator('body:not(:has(dialog)), dialog').last();
  const press = (name) => top.getByRole('button', { name, exact: true }).first().click();
  const field = (label) => top.getByLabel(label, { exact: true }).last();
  return {
    page,
    press,
    field,
    go: (name) => page.getByRole('link', { name }).first().click(),
    sees: (text) => top.getByText(text).first().waitFor(),
    async submit(name) {
      await press(name);
      await page.locator('dialog').waitFor({ state: 'detached' });
    },
    async accessibilityFaults() {
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => window.axe.run({ runOnly: ['wcag2a', 'wcag2aa'] }));
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    },
  };
}
