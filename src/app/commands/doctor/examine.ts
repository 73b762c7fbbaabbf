import { Agent, request } from 'undici';
import { z } from 'zod';
import { codeOf } from '../../../platform/errors.js';
import { Api } from '../../../surfaces/cli/api.js';
import { Failure } from '../../../surfaces/cli/failure.js';
import type { Server } from '../../../surfaces/cli/find-server.js';
import { PAGE_INFO } from '../../../surfaces/cli/graphql.js';
import type { Row } from './command.js';

const READY_LIMIT_MS = 20_000;
/** Tests that run at once. Each may wait long for a service that is down. */
const AT_ONCE = 6;

const readiness = z.object({ database: z.boolean(), locks: z.boolean(), reason: z.string().optional() });

/** Runs the doctor's checks. A running gateway does them itself, since only it knows its settings and can open an embedded database. */
export async function examine(server: Server, tenant: string | undefined): Promise<Row[]> {
  const ready = await readinessOf(server);
  if ('fault' in ready) {
    const own = server.isLocal ? await (await import('./without-gateway.js')).checkWithoutGateway() : [];
    return [
      { check: 'gateway', status: 'failed', message: ready.fault },
      ...own,
      notChecked(
        server.isLocal ? "The public URL, channels and tenants' providers" : 'The rest',
        'the gateway answers',
      ),
    ];
  }

  const rows: Row[] = [{ check: 'gateway', status: 'ok', message: `Running at ${server.url}` }];
  const storeFails = (check: string, advice: string): Row => ({
    check,
    status: 'failed',
    message: `${(ready.reason ?? 'It does not answer').replace(/\.$/, '')}. ${advice}`,
  });
  if (!ready.database) {
    const database = storeFails(
      'database',
      'No message is accepted until it is back; check the server behind DATABASE_URL, or the disk.',
    );
    const redis: Row[] = ready.locks
      ? []
      : [
          {
            check: 'redis',
            status: 'failed',
            message: 'It takes no locks. Check the server behind REDIS_URL.',
          },
        ];
    return [...rows, database, ...redis, notChecked('The rest', 'the database works')];
  }
  const stores: Row[] = [
    { check: 'database', status: 'ok', message: 'It takes messages' },
    ready.locks
      ? { check: 'redis', status: 'ok', message: 'Locks work' }
      : storeFails('redis', 'Messages wait until it is back.'),
  ];

  const api = new Api(server, tenant);
  try {
    const own = await serverRows(api);
    // The gateway's own rows say which storage it has, and `/readyz` whether that works.
    const named = stores.map(
      (store) => (store.status === 'ok' && own?.find(({ check }) => check === store.check)) || store,
    );
    const rest = own?.filter(({ check }) => !stores.some((store) => store.check === check));
    rows.push(
      ...named,
      ...(rest ?? [
        notChecked("The clock, zone, public URL and the server's provider", 'the root token is given'),
      ]),
    );

    const tenants =
      own && !tenant
        ? await api.list(
            `query ($first: Int, $after: String) { result: tenants(first: $first, after: $after) { nodes { slug } ${PAGE_INFO} } }`,
          )
        : [await api.graphql('{ result: tenant { slug } }')];
    const tests: Test[] = [];
    for (const { slug } of tenants) tests.push(...(await testsOf(own ? new Api(server, slug) : api, slug)));
    rows.push(...(await runAll(tests)));
    if (!rows.some(({ check }) => check === 'channel')) {
      rows.push({
        check: 'channel',
        status: 'warning',
        message: 'None is connected. See "turno channels connect --help".',
      });
    }
    return rows;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const failed: Row = { check: 'access', status: 'failed', message: error.message };
    return [...rows, ...(rows.length === 1 ? stores : []), failed, notChecked('The rest', 'that is mended')];
  }
}

function notChecked(what: string, until: string): Row {
  return {
    check: 'others',
    status: 'skipped',
    message: `${what} could not be checked. Run this again once ${until}.`,
  };
}

async function readinessOf({ url, isLocal }: Server): Promise<z.infer<typeof readiness> | { fault: string }> {
  const dispatcher = new Agent();
  try {
    const { statusCode, body } = await request(`${url}/readyz`, {
      dispatcher,
      signal: AbortSignal.timeout(READY_LIMIT_MS),
    });
    const fault = `${url} answers with HTTP ${statusCode}, and not as Turno does. Stop the program there, or correct PORT or TURNO_URL.`;
    return readiness.safeParse(await body.json().catch(() => null)).data ?? { fault };
  } catch (error) {
    const code = codeOf(error);
    return {
      fault:
        isLocal && code === 'ECONNREFUSED'
          ? `Nothing is running at ${url}. Mend any failure below, and start it with "turno serve".`
          : `${url} does not answer (${typeof code === 'string' ? code : 'time-out'}). Check the gateway and its log, and TURNO_URL.`,
    };
  } finally {
    await dispatcher.destroy();
  }
}

/** The gateway's checks of itself. Null for a tenant's key, which may not run them. */
function serverRows(api: Api): Promise<Row[] | null> {
  return api.graphql('mutation { result: testServer { check status message } }').catch((error: unknown) => {
    if (error instanceof Failure && error.code === 'forbidden') return null;
    throw error;
  });
}

interface Test {
  subject: Pick<Row, 'check' | 'tenant' | 'name'>;
  run(): Promise<Pick<Row, 'status' | 'message'>>;
}

/** A test for each of a tenant's providers and channels, except the channels that an admin disconnected. */
async function testsOf(api: Api, tenant: string): Promise<Test[]> {
  const providers = await api.graphql('{ result: providers { id slug } }');
  const channels = await api.list(
    `query ($first: Int, $after: String) { result: channels(first: $first, after: $after) { nodes { id kind name state } ${PAGE_INFO} } }`,
  );
  return [
    ...providers.map(
      ({ id, slug }): Test => ({
        subject: { check: 'provider', tenant, name: slug },
        run: () => testProvider(api, id),
      }),
    ),
    ...channels
      .filter(({ state }) => state !== 'disconnected')
      .map(
        ({ id, kind, name }): Test => ({
          subject: { check: 'channel', tenant, name: `${kind} ${name}` },
          run: () => testChannel(api, id),
        }),
      ),
  ];
}

async function testProvider(api: Api, id: string): ReturnType<Test['run']> {
  const { ok, message } = await api.graphql(
    'mutation ($id: ID!) { result: testProvider(provider: $id) { ok message } }',
    { id },
  );
  return ok
    ? { status: 'ok', message: `It called a tool and answered: ${message}` }
    : {
        status: 'failed',
        message: `${message.replace(/\.$/, '')}. Change it under Providers in the console, or with updateProvider.`,
      };
}

async function testChannel(api: Api, id: string): ReturnType<Test['run']> {
  const { ok, problem } = await api.graphql(
    'mutation ($id: ID!) { result: testChannel(channel: $id) { ok problem } }',
    { id },
  );
  if (!ok) return { status: 'failed', message: problem ?? 'It does not work. Connect it again.' };
  return problem ? { status: 'warning', message: problem } : { status: 'ok', message: 'Connected' };
}

/** Runs the tests, several at once, and keeps their order. A test that the gateway refuses is a failure, and stops no other. */
async function runAll(tests: Test[]): Promise<Row[]> {
  const rows: Row[] = [];
  const queue = tests.entries();
  const work = async (): Promise<void> => {
    for (const [index, { subject, run }] of queue) {
      const result = await run().catch((error: unknown) => {
        if (!(error instanceof Failure)) throw error;
        return { status: 'failed' as const, message: error.message };
      });
      rows[index] = { ...subject, ...result };
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return rows;
}
