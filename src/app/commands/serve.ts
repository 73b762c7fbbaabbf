import { setFlagsFromString } from 'node:v8';
import { createLog } from '../../platform/log.js';
import type { Config } from '../config.js';
import { type App, startApp } from '../start.js';
import { explain, fail, orFail, readSettings } from './settings.js';

/** A turn, and then time for its reply. */
const STOP_LIMIT_MS = 75_000;

/** `turno serve`: runs the gateway until a signal stops it. */
export async function serve(flags: { demo?: boolean; newSecretKey?: boolean }): Promise<void> {
  // Where memory is plentiful, V8 lets the heap reach four times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=70');
  const stopRequested = stopSignal();
  const app = await orFail(
    async () => {
      const config = readSettings();
      const log = createLog(config.TURNO_LOG_LEVEL);
      // A library's stray rejection, as on a socket that has closed, must not end every tenant's conversations.
      process.on('unhandledRejection', (error) =>
        log.error({ err: error }, 'A promise was rejected unheard'),
      );
      const started = await startApp(config, { ...flags, onFatal: fail });
      console.log(banner(started, config));
      return started;
    },
    (error) => explain('The start', error),
  );

  await stopRequested;
  console.log('Stopping. Turns that are running finish first.');
  setTimeout(
    () => fail('Could not finish in time. What is left is taken up at the next start.'),
    STOP_LIMIT_MS,
  );
  await orFail(app.close, (error) => explain('The stop', error));
  process.exit(0);
}

function stopSignal(): Promise<void> {
  let firstAt: number | undefined;
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) {
      process.on(signal, () => {
        // Under npm one Ctrl-C arrives twice, so only a later signal means "stop now".
        if (firstAt !== undefined && performance.now() - firstAt > 1000)
          fail('Stopped at once. Running turns are taken up at the next start.');
        firstAt ??= performance.now();
        resolve();
      });
    }
  });
}

function banner({ url, demo, firstLink }: App, config: Config): string {
  const { adminTokenFile, DATABASE_URL, REDIS_URL } = config;
  const storage = DATABASE_URL
    ? `PostgreSQL${REDIS_URL ? ' and Redis' : ', as its only process'}`
    : 'the embedded database';
  const lines = [
    `Turno is running at ${url}, on ${storage}.`,
    '',
    `  Console      ${url}/console`,
    `  Playground   ${url}/graphql`,
    `  Admin token  in ${adminTokenFile ?? 'TURNO_ADMIN_TOKEN'}`,
    `  Model        ${modelLine(config)}`,
    `  Time zone    ${zoneLine()}`,
  ];
  if (firstLink)
    lines.push(
      '',
      'Make the first account, which owns this server, within a day:',
      '',
      `  ${config.TURNO_PUBLIC_URL ?? url}${firstLink}`,
    );
  if (demo?.state === 'skipped')
    lines.push('', `The demo was not installed, because the default tenant already has ${demo.reason}.`);
  if (demo?.state === 'ready') {
    const token = adminTokenFile
      ? `$(cat '${adminTokenFile.replaceAll("'", `'\\''`)}')`
      : '$TURNO_ADMIN_TOKEN';
    const headers = `-H "Authorization: Bearer ${token}" -H "Content-Type: application/json"`;
    lines.push(
      '',
      'Talk to the demo agent, a clinic with sample doctors and hours:',
      '',
      ...(demo.chatPath ? [`  ${url}${demo.chatPath}`, ''] : []),
      `  curl -sS ${url}/api/tenants/default/agents/${demo.slug}/run ${headers} -d '{"message": "hola"}'`,
    );
  }
  return `${lines.join('\n')}\n`;
}

function modelLine({ OPENAI_API_KEY, OPENAI_BASE_URL, TURNO_MODEL }: Config): string {
  const reachable = Boolean(OPENAI_API_KEY ?? OPENAI_BASE_URL);
  if (reachable && TURNO_MODEL) return TURNO_MODEL;
  const missing = [!reachable && 'OPENAI_API_KEY', !TURNO_MODEL && 'TURNO_MODEL'].filter(Boolean);
  return `none; set ${missing.join(' and ')} to let one answer what no rule does`;
}

/** A container has UTC unless it is told otherwise, and new agents would quietly take that. */
function zoneLine(): string {
  const zone: string | undefined = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const mend = 'set TZ to a name such as America/Mexico_City';
  if (!zone) return `UTC for new agents, since the zone is not a known one; ${mend}`;
  return process.env.TZ
    ? `${zone} for new agents, from TZ`
    : `${zone} for new agents, from the system; for another, ${mend}`;
}
