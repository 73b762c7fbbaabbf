import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { MAIN } from '../../support/gateway.js';
import { scratchFolder } from '../../support/storage.js';

/** Runs the shipped entry point with only these variables. They must lead to a server or port of the test's own. */
export async function turno(args, { env, cwd = scratchFolder(), input = '' }) {
  const child = spawn(process.execPath, [MAIN, ...args], { env, cwd });
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, code };
}

/** The CLI with a client's server and token, in a folder of its own. */
export function cliOf(client) {
  const cwd = scratchFolder();
  const base = { TURNO_URL: client.target.url, TURNO_TOKEN: client.token };
  const attempt = (args, { env = {}, input } = {}) => turno(args, { env: { ...base, ...env }, cwd, input });
  /** What a command that must succeed prints. */
  const run = async (args, options?) => {
    const { code, stdout, stderr } = await attempt(args, options);
    if (code !== 0) throw new Error(`turno ${args.join(' ')}: exit ${code}\n${stderr}`);
    return stdout;
  };
  return {
    cwd,
    attempt,
    run,
    json: async (args, options?) => JSON.parse(await run([...args, '--json'], options)),
    write(name, content) {
      writeFileSync(join(cwd, name), content);
      return name;
    },
  };
}
