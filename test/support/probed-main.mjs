// The gateway as `turno serve` starts it, with test tools, an injected resolver, a way to run SQL, and no way to WhatsApp.
import pg from 'pg';
import { loadConfig } from '../../dist/src/app/config.js';
import { startApp } from '../../dist/src/app/start.js';
import { Database } from '../../dist/src/platform/database.js';
import '../fakes/baileys-socket.mjs';
import { testTools } from './test-tools.mjs';

const { testTools: withTools, dns = {}, ...options } = JSON.parse(process.argv[2]);

let database;
const { open } = Database;
Database.open = async (...args) => {
  database = await open.apply(Database, args);
  return database;
};

let statements = null;
const { query } = pg.Client.prototype;
pg.Client.prototype.query = function (statement, ...rest) {
  statements?.push(statement.name ? `-- prepared\n${statement.text}` : (statement.text ?? statement));
  return query.call(this, statement, ...rest);
};

// Stands in for setting the system's clock, which leaves timers and `performance.now()` alone too.
let clockAheadMs = 0;
const { now } = Date;
Date.now = () => now() + clockAheadMs;
globalThis.Date = new Proxy(Date, {
  construct: (Real, given, target) =>
    Reflect.construct(Real, given.length > 0 ? given : [Date.now()], target),
});

// In a function, since the bundle of this file is a script, which cannot await at its top level.
async function main() {
  const app = await startApp(loadConfig(process.env), {
    ...options,
    toolSources: withTools ? [testTools(() => database)] : [],
    async resolve(hostname) {
      if (!dns[hostname]) throw new Error(`getaddrinfo ENOTFOUND ${hostname}`);
      return [{ address: dns[hostname], family: dns[hostname].includes(':') ? 6 : 4 }];
    },
    onFatal(reason) {
      console.error(reason);
      process.exit(1);
    },
  });
  if (withTools) await database.query('create table if not exists test_notes (contact_id uuid, text text)');

  process.on('message', async ({ id, text, values, statements: watch, jumpMs = 0 }) => {
    clockAheadMs += jumpMs;
    try {
      const result = text ? await database.query(text, values) : statements;
      if (!text) statements = watch ? [] : null;
      process.send({ id, result });
    } catch (error) {
      process.send({ id, error: error.message });
    }
  });
  process.on('SIGTERM', () => app.close().then(() => process.exit(0)));
  process.on('disconnect', () => process.exit(1));
  console.log(`Turno is running at ${app.url}`);
}

await main();
