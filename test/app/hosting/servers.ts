import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { turno } from '../../ops/backup/support.js';
import { eventually } from '../../support/gateway.js';
import { findProgram, onPostgres } from '../../support/machine.js';
import { freePort, scratchFolder } from '../../support/storage.js';

export const PASSWORD = 'hunter2-of-the-tests';
export const SECRETS = { PORT: '0', TURNO_ADMIN_TOKEN: 'token', TURNO_SECRET_KEY: 'k'.repeat(32) };
/** No name may have so long a label, so the look-up fails without asking a server. */
export const UNKNOWN_HOST = `${'x'.repeat(64)}.invalid`;

const idOfNobody = (flag) => Number(execFileSync('id', [flag, 'nobody']));
/** PostgreSQL and PgBouncer refuse to run as root. */
const USER = process.getuid?.() === 0 ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : {};

/** The command must fail with one line, which holds no password. */
export async function expectRefusal(env, cli, line) {
  const { code, output } = await turno({ ...SECRETS, ...env }, ...cli);
  expect(output.trimEnd().split('\n')).toEqual([expect.stringMatching(line)]);
  expect(output).not.toContain(PASSWORD);
  expect(code).toBe(1);
}

/** A self-signed certificate. `names` is as OpenSSL writes them: `DNS:localhost,IP:127.0.0.1`. */
export function certificate(names, subject = 'test') {
  const folder = scratchFolder();
  const [certFile, keyFile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = 'req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' ');
  const details = ['-subj', `/CN=${subject}`, '-addext', `subjectAltName=${names}`];
  execFileSync('openssl', [...request, ...details, '-out', certFile, '-keyout', keyFile], { stdio: 'pipe' });
  return { certFile, keyFile, cert: readFileSync(certFile, 'utf8'), key: readFileSync(keyFile, 'utf8') };
}

/** A folder that a server's user may use, which the tests' own scratch folder is not. */
function serverFolder() {
  const path = mkdtempSync(join(tmpdir(), 'turno-server-'));
  const own = (file) => USER.uid && chownSync(file, USER.uid, USER.gid);
  own(path);
  return {
    path,
    write(name, text) {
      const file = join(path, name);
      writeFileSync(file, text, { mode: 0o600 });
      own(file);
      return file;
    },
  };
}

async function run(program, args, folder, isReady, signal = 'SIGKILL') {
  const child = spawn(findProgram(program), args, { ...USER, cwd: folder.path });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const stop = async () => {
    if (child.kill(signal)) await once(child, 'exit');
    rmSync(folder.path, { recursive: true, force: true, maxRetries: 5 });
  };
  await eventually(isReady).catch(async () => {
    await stop();
    throw new Error(`${program} did not start:\n${output}`);
  });
  return stop;
}

async function listens(port) {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect');
  socket.destroy();
}

const tool = (program, args, folder) =>
  promisify(execFile)(findProgram(program), args, { ...USER, cwd: folder.path });

async function runPostgres(folder, settings) {
  const port = await freePort();
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', fsync: 'off', ...settings };
  const flags = Object.entries(all).map(([name, value]) => `--${name}=${value}`);
  const sql = (text, database = 'postgres') =>
    onPostgres(text, `postgres://postgres@127.0.0.1:${port}/${database}`);
  const stop = await run('postgres', ['-D', 'data', ...flags], folder, () => sql('select'), 'SIGQUIT');
  return { port, sql, stop };
}

/** A PostgreSQL with TLS. `postgres` is let in as it is, and everyone else by the lines of `admitted`. */
export async function startPostgres({ cert, key }, clientAuthority, admitted) {
  const folder = serverFolder();
  await tool('initdb', ['-D', 'data', '-U', 'postgres', '-E', 'UTF8', '--locale=C', '--no-sync'], folder);
  const own = ['host all postgres 127.0.0.1/32 trust', 'host replication postgres 127.0.0.1/32 trust'];
  folder.write('data/pg_hba.conf', [...own, ...admitted].join('\n'));
  return runPostgres(folder, {
    ssl: 'on',
    ssl_cert_file: folder.write('cert.pem', cert),
    ssl_key_file: folder.write('key.pem', key),
    ssl_ca_file: folder.write('clients.pem', clientAuthority.cert),
  });
}

/** A standby of that server, with no TLS. */
export async function startStandby({ port }) {
  const folder = serverFolder();
  const source = ['-h', '127.0.0.1', '-p', String(port), '-U', 'postgres'];
  await tool('pg_basebackup', [...source, '-D', 'data', '-R', '--checkpoint=fast', '--no-sync'], folder);
  return runPostgres(folder, {});
}

/** PgBouncer before that server, for the user `turno`. Each entry of `pools` is a line of its `[databases]`. */
export async function startPgBouncer(server, pools) {
  const [folder, port] = [serverFolder(), await freePort()];
  const lines = [
    '[databases]',
    ...Object.entries(pools).map(([name, rest]) => `${name} = host=127.0.0.1 port=${server.port} ${rest}`),
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = scram-sha-256',
    `auth_file = ${folder.write('users', `"turno" "${PASSWORD}"\n`)}`,
  ];
  const settings = folder.write('pgbouncer.ini', `${lines.join('\n')}\n`);
  return { port, stop: await run('pgbouncer', [settings], folder, () => listens(port)) };
}

/**
 * Tinyproxy, with a password. It hands every request to a stand-in for the internet, which notes what was asked
 * for and connects to that port of 127.0.0.1, whatever the host.
 */
export async function startTinyproxy() {
  const asked = [];
  const internet = createServer().on('connect', ({ url }, client) => {
    asked.push(url);
    const target = connect(Number(url.split(':').at(-1)), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(target).pipe(client);
    });
    target.on('error', () => client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n'));
    client.on('error', () => {}).on('close', () => target.destroy());
  });
  await once(internet.listen(0, '127.0.0.1'), 'listening');

  const [folder, port] = [serverFolder(), await freePort()];
  const lines = [
    `Port ${port}`,
    'Listen 127.0.0.1',
    'Timeout 60',
    'MaxClients 50',
    `BasicAuth turno ${PASSWORD}`,
    `Upstream http 127.0.0.1:${internet.address().port}`,
  ];
  const settings = folder.write('tinyproxy.conf', `${lines.join('\n')}\n`);
  const stop = await run('tinyproxy', ['-d', '-c', settings], folder, () => listens(port));
  return {
    url: `http://turno:${PASSWORD}@127.0.0.1:${port}`,
    asked,
    async stop() {
      await stop();
      internet.close();
    },
  };
}
