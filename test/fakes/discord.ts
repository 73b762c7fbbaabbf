import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const WEBHOOK = 'https://discord.com/api/webhooks/123456789012345678/Made-Up_t0ken-of-the-fake';

/** A strict webhook endpoint on loopback. Its `fetch` sends there what was meant for Discord. */
export async function startDiscord() {
  const requests = [];
  const queued = [];
  function decide({ url, headers, body }) {
    if (!headers['user-agent']?.startsWith('DiscordBot (') && url.pathname.includes('/v10/'))
      return [403, '<html>'];
    if (url.pathname.replace('/v10', '') !== new URL(WEBHOOK).pathname) return [404, { code: 10015 }];
    if (!body) return [200, { id: '123456789012345678' }];
    const { content = '', embeds = [] } = body;
    const texts = embeds.flatMap((embed) => [
      embed.title,
      embed.description,
      embed.footer?.text,
      ...(embed.fields ?? []).flatMap(({ name, value }) => [name, value]),
    ]);
    if (content.length > 2000 || texts.join('').length > 6000) return [400, { code: 50035 }];
    if (!(content + texts.join('')).trim()) return [400, { code: 50006 }];
    if (body.thread_name && url.searchParams.has('thread_id')) return [400, { code: 220002 }];
    return url.searchParams.get('wait') === 'true' ? [200, { id: 'm1' }] : [204, ''];
  }
  const server = createServer(async (request, response) => {
    const seen = {
      url: new URL(request.url, 'http://fake'),
      headers: request.headers,
      body: JSON.parse((await text(request)) || 'null'),
    };
    requests.push(seen);
    const [status, body, headers] = queued.shift() ?? decide(seen);
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    requests,
    next: (...answer) => queued.push(answer),
    fetch(url, init) {
      const { pathname, search } = new URL(url);
      return fetch(`http://127.0.0.1:${server.address().port}${pathname}${search}`, init);
    },
    close: () => server.close().closeAllConnections(),
  };
}
