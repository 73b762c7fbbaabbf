import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Interruption } from './scope.mjs';

const STOP_TIMEOUT_MS = 20_000;
const LOG_TAIL_LINES = 15;

/** Starts a process that lives until the scope closes. An earlier exit fails the benchmark. */
export function startChild(scope, { name, command, args, folder, env }) {
  // A file and not a pipe, so that the driver spends no time on a subject's log.
  const logPath = join(folder, `${name}.log`);
  const log = openSync(logPath, 'w');
  const child = spawn(command, args, {
    cwd: folder,
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', log, log],
    // Out of the terminal's process group, so that Ctrl-C stops the children in order, through us.
    detached: true,
  });
  closeSync(log);

  let stopping = false;
  const closed = new Promise((resolve) => child.once('close', resolve));

  child.on('error', (error) => {
    scope.fail(new Error(`Could not run ${command} (${error.code}); check that it is on PATH.`));
  });
  child.on('exit', (code, signal) => {
    if (!stopping) scope.fail(new Error(`${name} exited early, with ${signal ?? `code ${code}`}.`));
  });

  const stop = async () => {
    stopping = true;
    child.kill('SIGTERM');
    const timer = setTimeout(() => {
      console.error(`${name} still ran ${STOP_TIMEOUT_MS / 1000} s after SIGTERM, and was killed.`);
      child.kill('SIGKILL');
    }, STOP_TIMEOUT_MS);
    await closed;
    clearTimeout(timer);
  };
  scope.defer(async () => {
    await stop();
    if (scope.signal.aborted && !(scope.signal.reason instanceof Interruption)) showLogTail(name, logPath);
  });

  /** Linux's `VmRSS` is what is resident now, and `VmHWM` the most that ever was. */
  const megabytes = (field) => {
    const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
    return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1]) * 1024) / 1e6;
  };
  return {
    pid: child.pid,
    stop,
    megabytes: () => megabytes('VmRSS'),
    peakMegabytes: () => megabytes('VmHWM'),
  };
}

function showLogTail(name, path) {
  const log = readFileSync(path, 'utf8').trimEnd();
  if (log) console.error(`\nEnd of ${name}'s log:\n${log.split('\n').slice(-LOG_TAIL_LINES).join('\n')}`);
}

/** A port for a child that has to be told where to listen. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
