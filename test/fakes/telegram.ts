import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { FakeBot } from './telegram-bot.js';
import { Refusal } from './telegram-refusal.js';
import { readParams } from './telegram-uploads.js';

/** A Bot API server on 127.0.0.1 that refuses what Telegram refuses. */
export async function startTelegram() {
  const bots = new Map<string, FakeBot>();

  const server = createServer(async (request, response) => {
    const hungUp = new AbortController();
    response.on('close', () => response.writableEnded || hungUp.abort());
    try {
      const [, isFile, token, id, method] = /^(\/file)?\/bot((\d+):[^/]+)\/(.+)$/.exec(request.url) ?? [];
      if (!token) throw new Refusal(404, 'Not Found');
      const bot = bots.get(id);
      if (bot?.token !== token) throw new Refusal(401, 'Unauthorized');
      if (isFile) return bot.files.serve(method, response);

      const result = await bot.call(
        method,
        readParams(request.headers['content-type'], await buffer(request)),
        hungUp.signal,
        request.headers,
      );
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ ok: true, result }));
    } catch (error) {
      const {
        code = 500,
        message: description,
        parameters,
      } = error instanceof Refusal ? error : { message: `${error}` };
      response.writeHead(code, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ ok: false, error_code: code, description, parameters }));
    }
  });
  // Node's default of 5 s would make clients reconnect in the middle of a slow test.
  server.keepAliveTimeout = 75_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    addBot() {
      const bot = new FakeBot();
      bots.set(String(bot.id), bot);
      return bot;
    },
    async close() {
      for (const bot of bots.values()) bot.stop();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
