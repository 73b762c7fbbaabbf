import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { botApi } from '../../../channels/telegram/bot-api.js';
import { readFailure } from '../../../channels/telegram/failure.js';

const TOKEN = `7:${'A'.repeat(35)}`;

async function apiAt(handle, path = '') {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return botApi(TOKEN, `http://127.0.0.1:${server.address().port}${path}`, 1);
}

// The first goes straight to the connection pool, and the second through grammY.
describe.for(['sendMessage', 'sendLocation'])('%s', (method) => {
  const failureOf = (api) => api.raw[method]({ chat_id: 5 }).catch((error) => readFailure(error, TOKEN));

  test.for([
    ['never answers', () => {}, 'timed out'],
    ['stops in the middle of its answer', (_, response) => response.write('{"ok":'), 'timed out'],
    ['hangs up', (request) => request.socket.destroy(), 'UND_ERR_SOCKET'],
    [
      'answers with a page',
      (_, response) => response.end('<html>'),
      'the answer was not from a Bot API server',
    ],
    ['answers with null', (_, response) => response.end('null'), 'the answer was not from a Bot API server'],
  ])('is an outage when the server %s', async ([, handle, description]) => {
    expect(await failureOf(await apiAt(handle))).toEqual({ code: null, description });
  });

  test('keeps the path of a Bot API server that has one', async () => {
    const echo = ({ url }, response) => response.end(JSON.stringify({ ok: true, result: url }));
    expect(await (await apiAt(echo, '/telegram')).raw[method]({ chat_id: 5 })).toBe(
      `/telegram/bot${TOKEN}/${method}`,
    );
  });
});
