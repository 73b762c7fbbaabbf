import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const KEY = 'sk-made-up-7Hq2x9';
export const ORDER = {
  order: { status: 'shipped', eta: 'Friday', cost: 12, items: [{ name: 'Kettle', margin: 4 }] },
};

/** A shop's own system on loopback. It has the order A1, and wants `KEY`, until `answer` says otherwise. */
export async function orderServer() {
  const requests = [];
  let respond = ({ url, headers }) => {
    if (headers.authorization !== `Bearer ${KEY}`) return { status: 401 };
    return url.startsWith('/orders/A1')
      ? { body: ORDER }
      : { status: 404, body: { message: 'No such order' } };
  };
  const server = createServer(async (request, response) => {
    const seen = {
      method: request.method,
      url: request.url,
      headers: request.headers,
      body: await text(request),
    };
    requests.push(seen);
    const { status = 200, headers = {}, body = '' } = await respond(seen);
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    answer(next) {
      respond = next;
    },
  };
}
