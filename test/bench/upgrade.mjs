// Times the first start on a million messages that the last release stored, and compares its memory with a later start's.
// node test/bench/upgrade.mjs postgres|embedded [messages]. test/upgrade must have run once, since it builds the release.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PGlite } from '@electric-sql/pglite';
import { createDatabase, query } from './postgres.mjs';
import { inScope } from './scope.mjs';

const [storage = 'postgres', count = '1000000'] = process.argv.slice(2);
const RELEASE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'turno/releases/bf0deb5');
const TODAY = fileURLToPath(new URL('../..', import.meta.url));
const CHATS = Number(count) / 10;

// Every customer's message has a run with one reply, and every tenth chat has an operator's message too.
const FILL = `
  create temporary table chat as
    select gen_random_uuid() as id, number, tenant_id, agents.id as agent_id, now() - number * interval '1 minute' as at
    from (select * from agents limit 1) agents, generate_series(1, ${CHATS}) number;
  create temporary table turn as
    select chat.*, seq, gen_random_uuid() as message_id, at + seq * interval '1 s' as said_at
    from chat, generate_series(1, 10) seq;
  insert into contacts (id, tenant_id, external_type, sender, name, minute_started_at, minute_count, created_at)
    select id, tenant_id, 'telegram', number, 'Ana', at, 1, at from chat;
  insert into conversations (id, tenant_id, agent_id, external_type, external_ref, audience, last_seq, session_id)
    select id, tenant_id, agent_id, 'telegram', number, 'customer', 10, id from chat;
  insert into sessions (id, tenant_id, agent_id, conversation_id, contact_id, turn_count, flows, last_message_at, created_at)
    select id, tenant_id, agent_id, id, id, 10, '{}', at, at from chat;
  insert into messages (id, tenant_id, conversation_id, seq, contact_id, channel_id, dedupe_key, text, pressed_button,
      attachments, throttled, created_at)
    select message_id, tenant_id, id, seq, id, agent_id, message_id, 'When are you open?', false, '[]', false, said_at from turn;
  insert into runs (id, tenant_id, agent_id, version, session_id, seq, contact_id, audience, path, status, input_message,
      replies, steps, steps_used, input_tokens, output_tokens, duration_ms, created_at)
    select message_id, tenant_id, agent_id, 1, id, seq, id, 'customer', 'rule', 'success', 'When are you open?',
      '[{"text": "From nine to five, Monday to Friday.", "buttons": []}]', '[]', 0, 0, 0, 1, said_at from turn;
  insert into notices (id, tenant_id, conversation_id, author, reply, created_at)
    select id, tenant_id, id, 'Desk', '{"text": "Anything else?", "buttons": []}', at + interval '20 s'
    from chat where number % 10 = 0;
  analyze`;

async function sql(env, text) {
  if (env.DATABASE_URL) return query(env.DATABASE_URL, text);
  const database = await PGlite.create(join(env.TURNO_DATA_DIR, 'database'));
  const results = await database.exec(text);
  await database.close();
  return results.at(-1).rows;
}

/** Gives the time until it serves, and the most memory that it held until then. */
async function start(build, env, ...flags) {
  const began = performance.now();
  const settings = {
    cwd: env.TURNO_DATA_DIR,
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  };
  const child = spawn(process.execPath, [join(build, 'dist/src/main.js'), 'serve', ...flags], settings);
  const exited = once(child, 'exit');
  await new Promise((resolve, reject) => {
    child.stdout.on('data', (text) => String(text).includes('running at') && resolve());
    exited.then(() => reject(new Error('Turno did not start')));
  });
  const seconds = (performance.now() - began) / 1000;
  const peak = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1];
  child.kill();
  await exited;
  return `${seconds.toFixed(1)} s, ${Math.round(peak / 1024)} MB`;
}

await inScope(async (scope) => {
  const env = {
    PORT: '0',
    TURNO_DATA_DIR: scope.folder(),
    TURNO_ADMIN_TOKEN: 'the-token-of-this-measurement',
    TURNO_SECRET_KEY: '0123456789abcdef'.repeat(4),
    ...(storage === 'postgres' && { DATABASE_URL: await createDatabase(scope) }),
  };
  await start(RELEASE, env, '--demo');
  await sql(env, FILL);
  console.log(`The start that migrates: ${await start(TODAY, env)}`);
  console.log(`The next start: ${await start(TODAY, env)}`);
  const [{ stored }] = await sql(env, 'select count(*)::int as stored from outgoing');
  if (stored !== CHATS * 10 + CHATS / 10) throw new Error(`The history has ${stored} outgoing messages`);
});
