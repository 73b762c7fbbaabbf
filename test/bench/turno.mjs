import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { freePort, startChild } from './child.mjs';
import { ANSWER, BOT_TOKEN, QUESTION } from './workload.mjs';

const MAIN = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));

const CREATE_AGENT = `mutation {
  createAgent(input: {
    name: "Bench"
    fallbackMode: SILENT
    rules: [{ type: EXACT, pattern: ["${QUESTION}"], response: "${ANSWER}" }]
  }) { id }
}`;
const CONNECT_TELEGRAM = `mutation { connectTelegram(agent: "bench", botToken: "${BOT_TOKEN}") { id } }`;

/** Starts the built Turno with default settings, and gives it an agent with one rule and a bot. */
export async function startTurno(scope, { folder, apiRoot, databaseUrl, redisUrl, profile }) {
  if (!existsSync(MAIN)) throw new Error('Turno is not built; run `npm run build`.');

  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const token = randomBytes(32).toString('hex');
  const profiling = profile ? ['--cpu-prof', `--cpu-prof-dir=${profile}`] : [];

  startChild(scope, {
    name: 'turno',
    command: process.execPath,
    args: [...profiling, MAIN, 'serve'],
    folder,
    env: {
      PORT: String(port),
      HOST: '127.0.0.1',
      DATABASE_URL: databaseUrl,
      REDIS_URL: redisUrl,
      TURNO_ADMIN_TOKEN: token,
      TURNO_SECRET_KEY: randomBytes(32).toString('hex'),
      TURNO_PUBLIC_URL: url,
      TURNO_TELEGRAM_API_ROOT: apiRoot,
    },
  });
  await scope.waitFor('turno to be ready', () => isReady(url));

  for (const query of [CREATE_AGENT, CONNECT_TELEGRAM]) {
    const response = await fetch(`${url}/graphql`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ query }),
      signal: scope.signal,
    });
    const body = await response.text();
    if (!response.ok || JSON.parse(body).errors) {
      throw new Error(`turno refused its set-up with status ${response.status}: ${body}\n${query}`);
    }
  }
}

async function isReady(url) {
  try {
    const response = await fetch(`${url}/readyz`, { signal: AbortSignal.timeout(2000) });
    await response.arrayBuffer();
    return response.status === 200;
  } catch {
    return false;
  }
}
