// Sends input at the documented limits to a gateway with a 512 MB heap, and prints the longest piece of work of each.
// Usage: node test/bench/stalls/run.mjs [part of a trial's name]. DATABASE_URL and REDIS_URL are passed on.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TRIALS } from './trials.mjs';

const TOKEN = 'the-root-token-of-this-benchmark';
const main = process.env.TURNO_MAIN ?? new URL('../../../dist/src/main.js', import.meta.url);
const folder = mkdtempSync(join(tmpdir(), 'turno-stalls-'));
const { DATABASE_URL, REDIS_URL } = process.env;

async function start() {
  const child = fork(main, ['serve'], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    execArgv: ['--max-old-space-size=512', '--import', new URL('./watch.mjs', import.meta.url).href],
    env: { DATABASE_URL, REDIS_URL, PORT: '0', TURNO_ADMIN_TOKEN: TOKEN, TURNO_SECRET_KEY: TOKEN },
  });
  const url = await new Promise((resolve, reject) => {
    child.once('exit', () => reject(new Error('Turno did not start')));
    child.stdout.on('data', (text) => {
      const found = /running at (http:[^\s,]+)/.exec(text);
      if (found) resolve(found[1]);
    });
  });
  return { child, url };
}

function clientOf({ child, url }) {
  const send = async (method, path, body, type = 'application/json') => {
    const response = await fetch(url + path, {
      method,
      body: typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body,
      headers: { authorization: `Bearer ${TOKEN}`, 'content-type': type },
    });
    return `${response.status} ${await response.text()}`;
  };
  const sinceLast = async () => {
    child.send('report');
    return (await once(child, 'message'))[0];
  };
  return {
    rest: (method, path, ...rest) => send(method, `/api/tenants/default/${path}`, ...rest),
    change: (agent, body) => send('PATCH', `/v1/agents/${agent}`, body),
    graphql: (query, variables) => send('POST', '/graphql', { query, variables }),
    async measure(name, work) {
      await sinceLast();
      const started = performance.now();
      const answer = String(await work());
      const seconds = ((performance.now() - started) / 1000).toFixed(1);
      const { ms, heap } = await sinceLast();
      const figures = `${Math.round(ms)} ms | ${Math.round(heap / 2 ** 20)} MB | ${seconds} s`;
      console.log(`${name} | ${figures} | ${answer.slice(0, 110).replace(/\s+/g, ' ')}`);
    },
  };
}

console.log('input | longest piece | heap | in all | answer');
let gateway;
for (const [name, trial] of Object.entries(TRIALS)) {
  if (!new RegExp(process.argv[2] ?? '').test(name)) continue;
  gateway ??= await start();
  await trial(clientOf(gateway)).catch((error) => {
    console.log(`${name} | failed: ${error.message}`);
    gateway.child.kill('SIGKILL');
    gateway = undefined;
  });
}
if (gateway?.child.kill('SIGKILL')) await once(gateway.child, 'exit');
rmSync(folder, { recursive: true, force: true });
