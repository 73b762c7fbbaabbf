import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import axe from 'axe-core';
import { expect, onTestFinished } from 'vitest';
import { eventually } from '../../support/gateway.js';

const originOf = (server) => `http://127.0.0.1:${server.address().port}`;

/** A business's site, on an origin of its own. Its styles are unkind, and its policy allows only what it must. */
export async function startSite() {
  let page = { html: '', policy: '' };
  const server = createServer(({ url }, response) => {
    if (url === '/site.css') {
      response.writeHead(200, { 'content-type': 'text/css' });
      response.end('html { font-size: 40px } * { letter-spacing: 4px } button, textarea { display: none }');
    } else {
      response.writeHead(200, {
        'content-type': 'text/html; charset=utf-8',
        'content-security-policy': page.policy,
      });
      response.end(page.html);
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return {
    url: originOf(server),
    embed(tag, language = 'en') {
      const gateway = new URL(/src="([^"]+)"/.exec(tag)[1]).origin;
      page = {
        policy: `default-src 'none'; style-src 'self'; img-src 'self' ${gateway}; script-src ${gateway}; connect-src ${gateway}; require-trusted-types-for 'script'`,
        html: `<!doctype html><html lang="${language}"><meta name="viewport" content="width=device-width, initial-scale=1">
          <title>A site</title><link rel="stylesheet" href="/site.css">${tag}<main><h1>A site</h1></main></html>`,
      };
    },
  };
}

/** A load balancer. `pointAt` cuts every connection, and sends new ones to that gateway, or nowhere. */
export async function startBalancer(gateway) {
  let target = gateway;
  const sockets = new Set();
  const server = createTcpServer((near) => {
    if (!target) return near.destroy();
    const far = connect(Number(new URL(target.url).port), '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('error', () => to.destroy()).pipe(to);
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const pointAt = (next) => {
    target = next;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    pointAt(null);
    server.close();
  });
  return { url: originOf(server), pointAt };
}

/** The widget on a page, as a person uses it. */
export function widgetOn(page) {
  const bubbles = page.locator('.message:not(.draft) .bubble');
  const press = (name) => page.getByRole('button', { name, exact: true }).first().click();
  return {
    press,
    open: () => page.locator('.launcher').click(),
    async say(text) {
      await page.getByRole('textbox').fill(text);
      await page.getByRole('textbox').press('Enter');
    },
    /** The messages after the welcome. */
    shows: (texts) => eventually(async () => expect((await bubbles.allInnerTexts()).slice(1)).toEqual(texts)),
    announced: () => page.getByRole('log').locator('p').allTextContents(),
    focused: () =>
      page.evaluate(() => document.querySelector('turno-chat').shadowRoot.activeElement?.ariaLabel),
    async accessibilityFaults() {
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => window.axe.run());
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    },
  };
}
